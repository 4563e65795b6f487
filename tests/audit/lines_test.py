"""Holds the audit of a solver to the same program in C, and its culprits to known answers."""

import os
import random
import shutil
import subprocess
import tempfile
import unittest
from fractions import Fraction as F
from itertools import accumulate
from math import comb, log10
from pathlib import Path

from oracle_test import audit, figure, rounder

CC = shutil.which(os.environ.get("REFERENCE_CC", "cc"))
C_TYPES = {"binary32": ("float", "f", 24), "binary64": ("double", "", 53),
           "x87": ("long double", "L", 64), "binary128": ("__float128", "Q", 113)}
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
static T most(T a, T b) { return a < b ? b : a; }
static T least(T a, T b) { return b < a ? b : a; }
static T square(T a) { return a * a; }
static T size(T a) { return a < 0 ? -a : a; }
static void show(T x) {
    for (int i = 0; i < 3; i++) { printf("%a ", (double)x); x -= (double)x; }
    printf("\\n");
}
"""


def real(rng, depth):
    """An expression that is no integer, in the model's language and in C."""
    if depth == 0 or rng.random() < 0.15:
        digits = rng.choice(["0.1", "0.3", "0.7", "1e-9", "0.999", "1.25", "1e-12"])
        over, under = rng.choice([1, 2, 13]), rng.choice([3, 7, 11])
        return rng.choice([(digits, f"N({digits})"),
                           (f"({over} / {under})", f"((T){over} / {under})"),
                           ("(k / n)", "((T)k / n)"), *[(name, name) for name in "pxy"]])
    (a, c), (b, d) = real(rng, depth - 1), real(rng, depth - 1)
    return rng.choice([(f"({a} + {b})", f"({c} + {d})"), (f"({a} - {b})", f"({c} - {d})"),
                       (f"({a} * {b})", f"({c} * {d})"), (f"(1 - {a})", f"(1 - {c})"),
                       (f"({a} / (abs({b}) + 0.3))", f"({c} / (size({d}) + N(0.3)))"),
                       (f"({a} * (k + 1) / n)", f"({c} * (k + 1) / n)"),
                       (f"max({a}, {b})", f"most({c}, {d})"),
                       (f"min({a}, {b})", f"least({c}, {d})"),
                       (f"(({a}) ** 2)", f"square({c})"), (f"(-{a})", f"(-{c})")])


def programs(count):
    rng = random.Random(18)
    model, code = "", ""
    for which in range(count):
        (a, c), (b, d), (e, f) = real(rng, 3), real(rng, 3), real(rng, 2)
        model += (f"if which == {which} {{ for k in 1..n {{ x = {a}; x = x / (1 + x * x)\n"
                  f"y = {b}; y /= 1 + abs(y); if y * 0 < 1 {{ s += y }} else {{ s = 0 }}\n"
                  f"s += x * {e} }} }}\n")
        code += (f"if (which == {which}) for (long k = 1; k <= n; k++) {{ x = {c}; "
                 f"x = x / (1 + x * x); y = {d}; y /= 1 + size(y); s += y; s += x * {f}; }}\n")
    return ("read which in 0..99, n in 1..99, p in 0.000..1.000\n"
            "output decimal 9 tolerance 1e-9 { print answer(0) }\n"
            f"solver {{ var x = 0.1, y = 2 / 3, s = 0.7\n{model}print s }}\n",
            f"{PRELUDE}int main(void) {{ for (long which = 0; which < {count}; which++) {{\n"
            f"long n = 7; T p = N(0.123), x = N(0.1), y = (T)2 / 3, s = N(0.7);\n"
            f"{code}show(s); }} }}\n")


def run_c(code, name):
    """None if the compiler lacks the type."""
    kind, suffix, bits = C_TYPES[name]
    head = (f"typedef {kind} T;\n#define N(x) x{'##' if suffix else ''}{suffix}\n"
            f'_Static_assert(sizeof(T) <= 8 || {bits} == 113 || __LDBL_MANT_DIG__ == 64, "x87");\n')
    with tempfile.TemporaryDirectory() as folder:
        built = subprocess.run([CC, "-ffp-contract=off", "-xc", "-", "-o", f"{folder}/a"],
                               input=head + code, text=True, capture_output=True)
        if built.returncode:
            assert bits > 53, built.stderr
            return None
        lines = subprocess.check_output([f"{folder}/a"], text=True).splitlines()
    return [sum(F(float.fromhex(part)) for part in line.split()) for line in lines]


def trace(code, n):
    report = audit(f"read n in 1..1e6\noutput decimal 12 tolerance 1e-12 relative {{\n{code}\n}}\n",
                   "-i", str(n))
    return report["trace"] and report["trace"]["lines"], report


class RealCTest(unittest.TestCase):
    @unittest.skipUnless(CC, "needs a C compiler")
    def test_every_type_gives_the_bits_of_c(self):
        count = 40
        model, code = programs(count)
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{which}.in") for which in range(count)]
            for which, path in enumerate(paths):
                path.write_text(f"{which} 7 0.123\n")
            report = audit(model, "--engine", "solver", *paths)
        for name in C_TYPES:
            found = [rounder(name)(F(entry["methods"][name]["found"]))
                     for entry in report["inputs"]]
            with self.subTest(name):
                self.assertEqual(len(set(found)), count)
                self.assertEqual(found, run_c(code, name) or self.skipTest("no such type"))

    def test_constants_and_divisors_are_rounded(self):
        for code, value in [("print 1 - (1 - 1e-9)", 1 - (1 - 1e-9)),
                            ("print 1 / (1 - n / 1000 - 0.99)", 1 / (1 - 9 / 1000 - 0.99)),
                            ("print 0.1 + 0.2 - 0.25", 0.1 + 0.2 - 0.25)]:
            _, report = trace(code, 9)
            self.assertEqual(float(report["inputs"][0]["methods"]["binary64"]["found"]), value)


class CulpritTest(unittest.TestCase):
    def assert_culprits(self, code, n, expected, cure=None):
        lines, report = trace(code, n)
        self.assertEqual([(line["line"], line["code"], line["cause"]) for line in lines], expected)
        if cure:
            self.assertIn(cure, " ".join(report["advice"]))
        return lines

    def test_a_power_near_one(self):
        lines = self.assert_culprits(
            "var q = 1 - 1e-12\nvar all = q ** n\nprint 1 - all", 1000,
            [(3, "1 - 1e-12", "absorption"), (4, "q ** n", "amplification"),
             (5, "1 - all", "cancellation")], "-expm1(n * log1p(-x))")
        self.assertEqual([line["digits_lost"] for line in lines], [12, 3, 9])
        self.assertEqual(lines[2]["worst_moment"], f"1 - {(1 - 1e-12) ** 1000!r}")
        moved = F(1 - 1e-12) ** 1000 - (1 - F(1e-12)) ** 1000
        self.assertEqual(lines[0]["effect"], figure(abs(moved)))

    def test_a_large_local_error_that_does_not_matter_is_not_named(self):
        self.assert_culprits("var noise = (1 + 1e-17) - 1\nprint noise * 1e-9 + (1000.1 - 1000)", 1,
                             [(4, "1000.1", "conversion"), (4, "1000.1 - 1000", "cancellation")])

    def test_a_compensated_sum_is_not_traced(self):
        plain = "var s = 0\nfor k in 1..n { s += 1 / k }\nprint s"
        self.assert_culprits(plain, 50000, [(4, "s += 1 / k", "absorption")], "Kahan")
        kahan = ("var s = 0, c = 0\nfor k in 1..n { var y = 1 / k - c, t = s + y\n"
                 "c = (t - s) - y; s = t }\nprint s")
        self.assertIsNone(trace(kahan, 50000)[0])

    def test_an_alternating_sum_loses_digits_until_its_end(self):
        code = "print sum((-1) ** j * binom(50, j) * (1 - j / 50) ** n for j in 0..50)"
        lines, _ = trace(code, 60)
        sums = list(accumulate((-1) ** j * comb(50, j) * (1 - F(j, 50)) ** 60 for j in range(51)))
        lost = [line["digits_lost"] for line in lines if line["cause"] == "cancellation"]
        self.assertEqual(lost, [round(log10(max(map(abs, sums)) / sums[-1]))])

    def test_numbers_out_of_range(self):
        self.assert_culprits("print binom(n, n // 2) * 0.5 ** n", 5000,
                             [(3, "binom(n, n // 2)", "overflow")], "logarithms")
        self.assert_culprits("print 1e300 / factorial(n)", 171, [(3, "factorial(n)", "overflow")])
        self.assert_culprits("var p = 0.5 ** n\nfor k in 1..n // 2 { p = p * (n - k + 1) / k }\n"
                             "print p", 30000, [(3, "0.5 ** n", "underflow")])

    def test_a_division_by_zero_is_followed_to_its_divisor(self):
        self.assert_culprits("var q = 1 - 1e-20\nprint n / (1 - q)", 1,
                             [(4, "n / (1 - q)", "undefined"), (3, "1 - 1e-20", "absorption"),
                              (4, "1 - q", "cancellation")])

    def test_the_true_values_get_the_precision_that_they_need(self):
        self.assert_culprits("print (1 + 1e-200 * n) - 1", 3,
                             [(3, "1 + 1e-200 * n", "absorption"),
                              (3, "(1 + 1e-200 * n) - 1", "cancellation")])

    def test_queries_are_sources_too(self):
        report = audit("var x = 1000000 + uniform(1, 3)\n"
                       "output decimal 9 { print expect(x * x) - expect(x) ** 2 }")
        lines = report["trace"]["lines"]
        self.assertIn(("expect(x * x)", "query"), [(line["code"], line["cause"]) for line in lines])
        self.assertIn("variance", lines[-1]["cure"])

    def test_a_branch_that_floats_would_miss(self):
        _, report = trace("var s = 0, t = 0\nwhile s < 1 { s += 0.1; t += 1 / 3 }\nprint t", 1)
        self.assertEqual(report["inputs"][0]["wrong_branches"], 1)
        self.assertIn("Line 4: binary64 gets `s < 1` wrong", report["advice"][-1])
        _, report = trace("print floor(0.29 * (100 * n)) / 3", 1)
        self.assertEqual(report["inputs"][0]["wrong_branches"], 1)

    def test_the_worst_error_is_traced_to_its_case(self):
        report = audit("cases in 1..9\nread n in 1..1e12\n"
                       'output decimal 9 tolerance 1e-9 relative {'
                       ' print 1 / 4, "x{1 - (1 - 1 / n)}" }',
                       "-i", "3\n7\n30000000000\n11\n")
        place = {key: value for key, value in report["trace"].items()
                 if key not in ("index", "lines")}
        self.assertEqual(place, {"case": 2, "case_input": "30000000000", "answer": 2,
                                 "expression": "1 - (1 - 1 / n)"})


if __name__ == "__main__":
    unittest.main()
