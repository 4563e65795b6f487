"""What `verify --certificate` writes, now or in an earlier release, `recheck` accepts."""

import collections
import random
import re
import unittest

from certifying import ROOT, SAMPLES, TRUE, CertificateTest, exact_answers, probity, recheck

GALLERY = {
    "birthday": "5 12", "coupon_collector": "6", "craps": "", "dice_pool": "3 4 2",
    "duel": "60 70 50 80", "frenzy": "4 1 2 2 3 3 1 2 2", "gamblers_ruin": "30 5 18/37",
    "monty_hall": "3", "penney": "3 THH HHT", "pig": "8", "race": "70 1 2 50 6",
    "frenzy_keywords": "3  1 2 0 1  3 4 1 0  0 3 1 1", "risk": "4 3", "secretary": "6",
    "snakes_and_ladders": "", "yahtzee": "2",
}
BUILT_INS = [("duel", "0 1 0 1"), ("duel", "3 0 2 0"), ("duel", "0 5 2 4"), ("race", "1 0 0 1 1"),
             ("race", "20 3 0 6 6"), ("frenzy", "1 0 1"), ("frenzy", "2 7 3 3 3")]

# The input is the chain: each place's kind, payoff and three moves.
TABLE = """
read n, kind[1..n], payoff[1..n], target[1..n][1..3], reward[1..n][1..3]
var place = 1, total = 0
while kind[place] != 0 {
    var move = 0
    if kind[place] == 1 { move = uniform(1, 2) }
    else if kind[place] == 2 { move = pick(1..3, [1, 2, 1]) }
    %s
    total += reward[place][move]
    place = target[place][move]
}
output { print %s }
"""
DECIDING = "else if kind[place] == 3 { move = choose(1..3) }\nelse { move = oppose(1..2) }"
OBSERVING = "else { move = uniform(1, 3); observe kind[place] == 3 or move != 3 }"
PAYOFF = "total + payoff[place]"


def random_table(draw):
    """Small numbers, so that ties, stalling and fair gambles are common."""
    size = draw.randint(3, 9)
    rewards = draw.choice([(0,), (0, 0, 0, 1, -1), (0, 1, -1), (0, 0, 1), (0, 0, -1)])
    kinds = draw.choice([(1, 2, 3), (1, 3, 4), (1, 2, 3, 3, 4, 4), (3, 4)])
    numbers = [size, *draw.choices(kinds, k=size - 2), 0, 0]
    numbers += [draw.randint(-2, 3) for _ in range(size)]
    numbers += [draw.randint(1, size) for _ in range(3 * size)]
    return " ".join(map(str, numbers + draw.choices(rewards, k=3 * size)))


class Written(CertificateTest):
    def test_the_gallery(self):
        for name, given in GALLERY.items():
            model = ROOT / "models" / f"{name}.prob"
            self.assert_proves_the_solution(self.certify(model, given), model, given)

    def test_built_ins_at_their_edges(self):
        for name, given in BUILT_INS:
            self.assert_proves_the_solution(self.certify(name, given), name, given)

    def test_stored_samples_and_their_models(self):
        self.assertGreaterEqual(len(SAMPLES), 10)
        for name, text in SAMPLES.items():
            with self.subTest(name):
                status, stored = recheck(text)
                self.assertEqual((status, stored["reason"]), (TRUE, None))
                call = self.save_model(stored["model"]), stored["input"]
                call += ("--unchecked",) * stored["unchecked"]
                fresh = self.assert_proves_the_solution(self.certify(*call), *call)
                self.assertEqual(exact_answers(fresh), exact_answers(stored))
                self.assertEqual(fresh["output"], stored["output"])

    def certify_tables(self, moves, queries, count):
        """Counts the words of the certificates of those tables that have an answer."""
        model, draw = self.save_model(TABLE % (moves, queries)), random.Random(queries)
        words = collections.Counter()
        for given in (random_table(draw) for _ in range(count)):
            solved = probity("solve", model, stdin=given)
            if solved.returncode:
                self.assertRegex(solved.stderr, "never end|optimum|discards every run")
                continue
            text = self.certify(model, given)
            status, report = recheck(text)
            self.assertEqual((status, report["output"]), (TRUE, solved.stdout), given)
            words.update(set(re.sub(r"\|.*", "", text).split()))
        return words

    def test_random_chains(self):
        words = self.certify_tables(OBSERVING, "prob(payoff[place] > 0), prob(true)", 40)
        words += self.certify_tables(OBSERVING, f"expect({PAYOFF}), variance({PAYOFF})", 40)
        for word in ("never", "lost", "visits", "square"):
            self.assertGreater(words[word], 0, word)

    def test_random_games(self):
        words = self.certify_tables(
            DECIDING, "max_prob(payoff[place] > 0), min_prob(payoff[place] > 0)", 60)
        words += self.certify_tables(DECIDING, f"max_expect({PAYOFF})", 120)
        words += self.certify_tables(DECIDING, f"min_expect({PAYOFF})", 120)
        for word in ("oppose", "endless", "boundless"):
            self.assertGreater(words[word], 0, word)


class Independence(unittest.TestCase):
    def test_the_arithmetic_includes_no_engine_and_no_flint(self):
        folder = "crosscheck/certificate/arithmetic/"
        pending = [f"{folder}{path.name}" for path in (ROOT / "src" / folder).glob("*.c")]
        reached = set()
        while pending:
            name = pending.pop()
            if name not in reached and (ROOT / "src" / name).exists():
                pending += re.findall(r'#include ["<](.*)[">]', (ROOT / "src" / name).read_text())
            reached.add(name)
        self.assertIn("gmp.h", reached)
        foreign = [name for name in reached
                   if re.search("/|arb|mpfr", name) and not name.startswith((folder, "base/"))]
        self.assertEqual(foreign, [])


if __name__ == "__main__":
    unittest.main()
