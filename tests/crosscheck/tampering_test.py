"""`recheck` refuses a certificate in which any kind of field has changed, or which is cut short."""

import unittest

import borderlines
from certifying import FALSE, MALFORMED, SAMPLES, TRUE, exact_answers, recheck
from tampering import FIELDS, changed_fields, changed_lines, truncations


class Tampering(unittest.TestCase):
    def judge(self, name, spoilt, truth):
        """Returns whether it is refused. What is still accepted must still be true."""
        with self.subTest(sample=name, kind=spoilt.kind, line=spoilt.line):
            status, report = recheck(spoilt.text)
            self.assertIn(status, spoilt.effect.full)
            if len(spoilt.effect.full) > 1 or status == FALSE:
                self.assertIn(recheck(spoilt.text, "--arithmetic")[0], spoilt.effect.arithmetic)
            if status == TRUE:
                self.assertEqual(exact_answers(report), exact_answers(truth))
            return status != TRUE

    def never_refused(self, few, many):
        """Judges all of the few changes to each sample, and the many until a kind is refused."""
        seen, refused = set(), set()
        for name, text in SAMPLES.items():
            truth = recheck(text)[1]
            refused |= {spoilt.kind for spoilt in few(text) if self.judge(name, spoilt, truth)}
            for spoilt in many(text):
                seen.add(spoilt.kind)
                if spoilt.kind not in refused and self.judge(name, spoilt, truth):
                    refused.add(spoilt.kind)
        return seen, seen - refused

    def test_every_kind_of_field(self):
        seen, accepted = self.never_refused(lambda text: changed_fields(text, 1),
                                            lambda text: changed_fields(text, 12))
        self.assertEqual(seen, {f"{field[0]} {field[2]}" for field in FIELDS})
        self.assertEqual(accepted, set())

    def test_every_kind_of_line(self):
        _, accepted = self.never_refused(lambda text: (), changed_lines)
        # These leave a true certificate.
        self.assertEqual(accepted, {"residue dropped", "nearest dropped", "float dropped"})

    def test_truncation(self):
        for name, text in SAMPLES.items():
            for spoilt in truncations(text, 100 if name == "cases" else 4):
                self.assertEqual(recheck(spoilt.text)[0], MALFORMED, (name, len(spoilt.text)))

    def test_forms_at_the_borderline(self):
        for text, is_true in borderlines.every_case():
            self.assertEqual(recheck(text, "--arithmetic")[0], TRUE if is_true else FALSE, text)


if __name__ == "__main__":
    unittest.main()
