"""Holds the 17th digit of double words to Python's fractions. A compiler that fuses a product with
the sum after it loses just that digit, and the enclosure does not know."""

import subprocess
import tempfile
import unittest
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path

EXPRESSIONS = ["i / j", "i / j * (j / 7)", "i / 3 + j / 7", "i / 3 - 1 / j / 7", "1 / (i / j + 1)"]


class LastDigits(unittest.TestCase):
    def test_each_operation(self):
        rounding = Context(prec=17)
        for expression in EXPRESSIONS:
            loops = "for i in 1..60 for j in 101..160"
            with self.subTest(expression), tempfile.TemporaryDirectory() as folder:
                model = Path(folder, "m.prob")
                model.write_text(f"output significant 17 {{ print [{expression} {loops}] }}")
                printed = subprocess.check_output(["./probity", "solve", model], text=True).split()
                pairs = [(Fraction(i), Fraction(j)) for i in range(1, 61) for j in range(101, 161)]
                values = [eval(expression, {"i": i, "j": j}) for i, j in pairs]
                wanted = [rounding.divide(value.numerator, value.denominator) for value in values]
                wrong = [pair for pair in zip(printed, wanted) if Decimal(pair[0]) != pair[1]]
                self.assertEqual((len(printed), wrong[:3]), (len(wanted), []))

    def test_decimals_at_and_beside_ties(self):
        expression = "s * (i / 7 * 7 / 2 + j / 10 ** k) / 10 ** places"
        ranges = {"s": (1, -1), "i": (1, 3, 999999999, 10**17 + 1), "j": (-1, 0, 1), "k": range(40)}
        loops = " ".join(f"for {name} in {list(items)}" for name, items in ranges.items())
        for places in 0, 1, 9, 18, 19:
            with self.subTest(places), tempfile.TemporaryDirectory() as folder:
                model = Path(folder, "m.prob")
                model.write_text(f"var places = {places}\n"
                                 f"output decimal {places} {{ print [{expression} {loops}] }}")
                printed = subprocess.check_output(["./probity", "solve", model], text=True).split()
                wanted = [round(s * (Fraction(i, 2) + Fraction(j, 10**k)))
                          for s, i, j, k in product(*ranges.values())]
                self.assertEqual([Fraction(text) * 10**places for text in printed], wanted)


if __name__ == "__main__":
    unittest.main()
