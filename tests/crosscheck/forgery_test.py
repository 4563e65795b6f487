"""`recheck` refuses certificates that were made to deceive, and names the claim that is false."""

import re
import unittest

import forgeries
from certifying import FALSE, SAMPLES, TRUE, CertificateTest, recheck

MODEL = """read n in 1..3
var cash = 0, x = uniform(1, n)
x = (x + pick([0, 2], [1, 3])) % 3
cash += 2 * chance(1/3)
observe x != 0
output { print prob(x == 1), expect(3 * cash) + 1 }
"""
GAME = "var x = choose([1, 2, 3])\nx = x % 2\noutput { print max_prob(x == 1) }\n"
CASES = "cases until eof\nread n\noutput { print answer(n) }\n"
WIDE = "var x = uniform(0, 1)\nx += uniform(0, 63)\nx = x // 32\noutput { print prob(x == 0) }\n"

# The certificate of a model and an input, a change to those, and what recheck must say.
SUBSTITUTIONS = [
    (MODEL, "3", "input |3", "input |2", "another position or value"),
    (MODEL, "3", "input |3", "input |4", "no answer to its input"),
    (MODEL, "3", "read n", "reed n", "no answer to its input"),
    (MODEL, "3", "[1, 3]", "[1, 4]", "another position or value"),
    (MODEL, "3", "2 * chance", "4 * chance", "other increments"),
    (MODEL, "3", "chance(1/3)", "chance(1/4)", "other increments"),
    (MODEL, "3", "x != 0", "x != 9", "another position or value"),
    (MODEL, "3", "prob(x == 1)", "prob(x == 2)", "other scores"),
    (MODEL, "3", "prob(x == 1)", "prob(x >= 1)", "other scores"),
    (MODEL, "3", "prob(x == 1)", "prob(x == 5)", "other scores"),
    (MODEL, "3", "3 * cash", "5 * cash", "other factors"),
    (MODEL, "3", "expect(3", "variance(3", "another question"),
    (MODEL, "3", "+ 1 }", "+ 2 }", "answer 2 is not the model's"),
    (MODEL, "3", "+ 1 }", "+ 1, prob(x == 2) }", "more queries"),
    (MODEL, "3", "+ 1 }", "+ 1, answer(1) }", "output is not"),
    (MODEL, "3", "output {", "output decimal 1 {", "output is not"),
    (GAME, "", "choose([", "oppose([", "another kind"),
    (GAME, "", "[1, 2, 3]", "[1, 3, 3]", "another position or value"),
    (GAME, "", "max_prob", "min_prob", "another question"),
    (GAME, "", "max_prob(x == 1)", "x == 1 ? 0 : 0", "no answer to its input"),
    (GAME, "", "max_prob(x == 1)", "false ? max_prob(x == 1) : answer(1)", "fewer queries"),
    (CASES, "1 2", "input |1 2", "input |1", "no such case"),
    (CASES, "1 2", "input |1 2", "input |1 2 3", "a further case"),
    (WIDE, "", "uniform(0, 63)", "uniform(0, 64)", "no part of this draw"),
    (WIDE, "", "uniform(0, 63)", "uniform(1, 64)", "another position or value"),
    (WIDE, "", "x // 32", "x // 31", "another position or value"),
]

# A part that puts its draw off for ever, one of a list, and one that starts within an outcome.
PART = "state 1 chance 1 |part:1:9; edge 2 1; state 2 end 0 |end"
FALSE_PARTS = [
    ("uniform(1, 2)", "state 0 chance never |1:9; edge 1 1; state 1 chance never |part:1:9; "
     "edge 1 1", "the whole draw"),
    ("pick([5, 6, 7])", f"state 0 chance 1 |1:9; edge 1 2; edge 2 1; {PART}", "no part"),
    ("uniform(1, 3)", f"state 0 chance 1 |1:9; edge 2 1; edge 1 4; edge 2 1; {PART}", "no part"),
]


class Forgeries(CertificateTest):
    def assert_false(self, text, reason, *options):
        status, report = recheck(text, *options)
        self.assertEqual(status, FALSE, text)
        self.assertIn(reason, report["reason"], text)
        self.assertEqual((report["verified"], report["answers"]), (False, []))

    def assert_foreign(self, text, reason):
        self.assertEqual(recheck(text, "--arithmetic")[0], TRUE, text)
        self.assert_false(text, reason)

    def test_every_condition_is_needed(self):
        for condition, case in forgeries.WITHOUT_DECISIONS + forgeries.WITH_DECISIONS:
            with self.subTest(case):
                self.assert_false(forgeries.certificate(case), f"(condition {condition})",
                                  "--arithmetic")

    def test_the_proof_of_another_model(self):
        for model, given, old, new, reason in SUBSTITUTIONS:
            with self.subTest(new):
                text = self.certify(self.save_model(model), given)
                self.assert_foreign(text.replace(old, new), reason)

    def test_names_without_values_hide_nothing(self):
        text = re.sub(r" x=\d+", "", self.certify(self.save_model(MODEL), "3"))
        self.assertEqual(recheck(text)[0], TRUE)
        self.assert_foreign(text.replace("prob(x == 1)", "prob(x == 2)"), "other scores")

    def test_parts_that_are_not_the_draws(self):
        for draw, case, reason in FALSE_PARTS:
            model = rf"model |var x = {draw}\noutput {{ print prob(x > 1) }}"
            self.assert_foreign(forgeries.certificate(case).replace("model |", model), reason)

    def test_a_state_that_no_run_reaches(self):
        text = SAMPLES["duel"].replace("query 0 prob", "state 13 end 0 |end\nquery 0 prob")
        self.assert_foreign(text.replace("term 0", "value 13 0\nterm 0"), "no run reaches it")


if __name__ == "__main__":
    unittest.main()
