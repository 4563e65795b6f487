"""Doubles as input, tolerances in ulps, irrational functions and quantiles, against Python."""

import decimal
import itertools
import math
import random
import subprocess
import tempfile
import unittest
from fractions import Fraction as F
from pathlib import Path

from oracle_test import PROBITY, audit, ulp

PRECISE = decimal.Context(prec=120)
FUNCTIONS = {"sqrt": PRECISE.sqrt, "exp": PRECISE.exp, "log": PRECISE.ln,
             "expm1": lambda x: PRECISE.subtract(PRECISE.exp(x), 1),
             "log1p": lambda x: PRECISE.ln(PRECISE.add(x, 1))}
ECHO = "read p in 0..1 as double\noutput { print p }"


class ProbityTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, command, model, *arguments, status=0, given=""):
        (self.folder / "model.prob").write_text(model)
        done = subprocess.run([PROBITY, command, "model.prob", *arguments], cwd=self.folder,
                              input=given, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def solve(self, model, *arguments, status=0):
        return self.call("solve", model, *arguments, status=status)


class FunctionTest(ProbityTest):
    def test_every_digit(self):
        rng = random.Random(3)
        numbers = [f"{rng.randint(1, 99999)}e{rng.randint(-25, -3)}" for _ in range(30)]
        for name, function in FUNCTIONS.items():
            model = f"output {{ for x in [{', '.join(numbers)}] {{ print {name}(x) }} }}"
            truths = [function(decimal.Decimal(number)) for number in numbers]
            self.assertEqual([float(x) for x in self.solve(model, "--as", "double").split()],
                             [float(truth) for truth in truths])
            self.assertEqual([F(x) for x in self.solve(model, "--as", "significant:50").split()],
                             [F(decimal.Context(prec=50).plus(truth)) for truth in truths])

    def test_rational_results_have_every_form(self):
        model = ("var x = 3 * uniform(0, 1)\noutput { print sqrt(variance(x)), log(prob(true)), "
                 "exp(0), floor(sqrt(99)), sqrt(2) < 3/2, max(sqrt(2), 3/2) }")
        self.assertEqual(self.solve(model), "3/2 0 1 9 1 3/2\n")
        self.assertEqual(self.solve(model, "--as", "mod:7"), "5 0 1 9 1 5\n")
        self.assertEqual(self.solve(model, "--as", "decimal:0"), "2 0 1 9 1 2\n")

    def test_refusals(self):
        for code, form, status, message in [
                ("1 + sqrt(1/2)", "fraction", 2, "sqrt that is irrational"),
                ("log(expect(x))", "mod", 2, "log that is irrational"),
                ("matmul([[sqrt(2)]], [1])", "fraction", 2, "irrational"),
                ("sqrt(1 - expect(x))", "decimal", 2, "sqrt needs a number of 0 or more"),
                ("log(prob(x == 9))", "decimal", 2, "log needs a number above 0"),
                ("log(2 * expect(x) - 3)", "decimal", 2, "log needs a number above 0"),
                ("expect(log(x))", "decimal", 2, "irrational function"),
                ("exp(1e30)", "decimal", 3, "limit"),
                ("sqrt(2) * sqrt(2) == 2", "decimal", 3, "cannot be settled"),
                ("sqrt(2) * sqrt(2) / 4", "decimal:0", 3, "cannot be settled")]:
            with self.subTest(code):
                model = f"var x = uniform(1, 2)\noutput {{ print {code} }}"
                self.assertIn(message, self.solve(model, "--as", form, status=status))

    def test_a_solver_is_compared_and_verified(self):
        model = ("read n in 1..1e9\nvar x = binomial(n, 1/2)\n"
                 "output decimal 6 { print sqrt(variance(x)) }\nsolver { print sqrt(%s) / 2 }")
        self.assertEqual(self.solve(model % "n", "-i", "200000000"), "7071.067812\n")
        self.assertIn("differs", self.solve(model % "n + 1e-20", "-i", "5", status=2))
        self.call("verify", model % "n", "-i", "5")
        self.call("verify", model % "n", "-i", "5", "--engine", "general")
        self.assertIn("irrational",
                      self.call("verify", model % "n", "-i", "5", "--certificate", "c", status=2))

    def test_the_cures_work(self):
        for bad, cure, good in [("1 - (1 - x) ** 999", "-expm1(n * log1p(-x))",
                                 "-expm1(999 * log1p(-x))"),
                                ("exp(x) - 1", "expm1(x)", "expm1(x)"),
                                ("log(1 + x)", "log1p(x)", "log1p(x)"),
                                ("sqrt(4 + x) - 2", "conjugate", "x / (sqrt(4 + x) + 2)")]:
            before, after = (audit(f"read x in 0..1 as double\noutput {{ print {code} }}\n",
                                   "-i", "1e-12", "--ulps", "3") for code in (bad, good))
            self.assertIn(cure, " ".join(before["advice"]))
            self.assertEqual([each["methods"]["binary64"]["failed"] for each in (before, after)],
                             [1, 0])
            for method in [*before["methods"].values(), *after["methods"].values()]:
                worst = method["worst"]
                self.assertLessEqual(worst["absolute_error"], worst["bound"] or math.inf)


class QuantileTest(ProbityTest):
    def test_against_sorting(self):
        rolls = list(itertools.product(range(1, 5), repeat=2))
        for code, values in [("a * b", [F(a * b) for a, b in rolls]),
                             ("a / b given a != 2", [F(a, b) for a, b in rolls if a != 2])]:
            found = self.solve("var a = uniform(1, 4), b = uniform(1, 4)\n"
                               f"output {{ print [quantile({code}, k / 48) for k in 0..48] }}")
            self.assertEqual([F(x) for x in found.split()],
                             [sorted(values)[max(math.ceil(F(k, 48) * len(values)) - 1, 0)]
                              for k in range(49)])

    def test_refusals(self):
        trap = "var x = uniform(1, 4)\nwhile x == 1 { }\noutput { print quantile(x, %s) }"
        self.assertIn("4\n", self.solve(trap % "3/4"))
        self.assertIn("no value", self.solve(trap % "4/5", status=2))
        self.assertIn("0..1", self.solve(trap % "50", status=2))
        self.assertIn("no quantiles",
                      self.solve("var x = choose(1, 2)\noutput { print quantile(x, 1) }", status=2))


class UlpTest(ProbityTest):
    def test_the_verdict_is_exact(self):
        for truth in [F(1, 3), F(1), 1 - F(1, 2 ** 70), F(-7, 10 ** 9), F(3, 2 ** 1076), F(0)]:
            value = float(truth)
            for _ in range(3):
                value = math.nextafter(value, -math.inf)
            for _ in range(3):
                error = abs(F(value) - truth) / ulp(truth, "binary64")
                for ulps in {error, error * (1 - F(1, 10 ** 30))}:
                    self.call("check", f"output {{ print answer({truth}) }}", "-i", "",
                              "--ulps", str(ulps), given=repr(value), status=int(ulps < error))
                for _ in range(3):
                    value = math.nextafter(value, math.inf)

    def test_a_solution_is_measured_as_a_double(self):
        report = audit("output { print 1 / 3 }\n", "--ulps", "0.5", "--", "echo", repr(1 / 3))
        self.assertEqual(float(report["methods"]["solution"]["worst"]["ulps"]), 0.333)

    def test_bad_options(self):
        for options in (["--ulps", "-1"], ["--ulps", "1", "--tolerance", "1e-9"]):
            self.assertIn("--ulps", self.call("check", ECHO, "-i", "1", *options, status=2))


class InputTest(ProbityTest):
    def test_the_nearest_double(self):
        for text in ["0.1", "1e-320", "1e-400", "1", "0.999999999999999999", "0x1.8p-3", "0X.8P0"]:
            value = float.fromhex(text) if "x" in text.lower() else float(text)
            self.assertEqual(F(self.solve(ECHO, "-i", text)), F(value))
            self.call("validate", ECHO, given=text + "\n")
        for text in ["1.0000000000000002", "-1e-300", "1e999", "0x", "0x1p", "nan", "0x1.8p-3z"]:
            self.assertIn(f"value {text} of p", self.solve(ECHO, "-i", text, status=2))
        self.solve("read p in 1e-18..1e-3 as double\noutput { print p }", "-i", "0.001")

    def generate(self, *options):
        self.call("gen", ECHO, "--count", "200", "--out", "tests", *options)
        inputs = sorted((self.folder / "tests").glob("*.in"))
        for path in inputs:
            self.assertEqual(F(path.with_suffix(".ans").read_text()), F(float(path.read_text())))
        return [float(path.read_text()) for path in inputs]

    def test_values_of_every_magnitude(self):
        values = self.generate()
        for low, high in [(1e-323, 1e-100), (1e-20, 1e-10), (0.1, 0.9), (1 - 1e-9, 1 - 1e-16)]:
            self.assertGreater(sum(low <= value <= high for value in values), 3, (low, high))
        self.assertEqual((min(values), max(values)), (0, 1))

    def test_a_narrowed_range(self):
        values = self.generate("--set", "p=1e-18..1e-3")
        self.assertEqual((min(values), max(values)), (1e-18, 1e-3))
        self.assertGreater(len({math.floor(math.log10(value)) for value in values}), 12)

    def test_stress_shrinks_to_a_double(self):
        found = self.call("stress", ECHO, "--ulps", "0", "--", "awk",
                          '{ printf "%.17g", $1 < 0.25 ? $1 : 0 }', status=1)
        self.assertRegex(found, r"\b0\.2(5|4999)")


if __name__ == "__main__":
    unittest.main()
