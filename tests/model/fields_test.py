"""Holds fields to Python's `format`, and `scientific` to its `decimal`. `check` must accept what
`solve` prints, and reject it with an answer changed."""

import decimal
import random
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

from random_test import written


def scientific(value, places):
    context = decimal.Context(prec=places + 1, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    digits, exponent = f"{context.divide(value.numerator, value.denominator):.{places}e}".split("e")
    return f"{digits}e{int(exponent) if value else 0:+03}"


def shown(value, form):
    kind, _, places = form.partition(":")
    return scientific(value, int(places)) if kind == "scientific" else written(value, form)


def run(command, lines, form, output=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "m.prob")
        path.write_text("output {\n" + "".join(f'print "{line}"\n' for line in lines) + "}\n")
        return subprocess.run(["./probity", command, path, "-i", "", "--as", form], input=output,
                              stdout=subprocess.PIPE, text=True)


class Fields(unittest.TestCase):
    def test_layouts(self):
        chance = random.Random(1)
        for form in ["fraction", "mod:101", "mod:998244353", "decimal:0", "decimal:3",
                     "scientific:1"]:
            lines, expected, wrong = [], [], []
            for _ in range(200):
                lines.append("")
                expected.append("")
                for _ in range(chance.randint(1, 4)):
                    value = Fraction(chance.randint(-99, 99), chance.randint(1, 9))
                    side, width = chance.choice(["", "<", ">"]), chance.randint(0, 10)
                    text = chance.choice(["", "", "", " ", "=", "%", "|", "/", "0", "e", "."])
                    lines[-1] += f"{{{value.numerator} / {value.denominator}:{side}{width}}}{text}"
                    if len(lines) <= 3:
                        changed = f"{shown(value + 50, form):{side or '>'}{width}}{text}"
                        wrong.append((len(lines), expected[-1] + changed))
                    expected[-1] += f"{shown(value, form):{side or '>'}{width}}{text}"
            with self.subTest(form=form):
                output = run("solve", lines, form).stdout
                self.assertEqual(output.splitlines(), expected)
                verdict = run("check", lines, form, output)
                self.assertEqual(verdict.returncode, 0, verdict.stdout)
                for number, line in wrong:
                    output = "\n".join(expected[:number - 1] + [line] + expected[number:])
                    self.assertEqual(run("check", lines, form, output).returncode, 1, line)

    def test_exponents(self):
        chance = random.Random(2)
        powers = [(Fraction(chance.randint(-30, 30) or 1, chance.choice([1, 2, 7, 10, 20])),
                   chance.randint(-3000, 3000)) for _ in range(200)]
        lines = [f"{{({base.numerator} / {base.denominator}) ** {power}}}"
                 for base, power in powers]
        for places in [0, 3, 40]:
            self.assertEqual(run("solve", lines, f"scientific:{places}").stdout.splitlines(),
                             [scientific(base ** power, places) for base, power in powers])


if __name__ == "__main__":
    unittest.main()
