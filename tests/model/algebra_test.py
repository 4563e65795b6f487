"""Holds convolve, matmul, matpow and linsolve to Python's fractions, at the sizes at which each
arithmetic changes its method."""

import random
import re
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

from random_test import written
from solvers import apply, convolve, matpow

FORMS = ["fraction", "double", "significant:9", "significant:40", "mod:998244353", "mod:7681",
         "mod:1000000007", f"mod:{2**61 - 1}", f"mod:{2**89 - 1}", "mod:11", f"mod:{11 * 13}"]


def listed(value):
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(listed, value))}]"
    return f"{value.numerator} / {value.denominator}"


class Algebra(unittest.TestCase):
    def setUp(self):
        self.chance = random.Random(1)

    def numbers(self, count, least=-99):
        return [Fraction(self.chance.randint(least, 99), self.chance.randint(1, 10))
                for _ in range(count)]

    def check(self, code, expected, forms=FORMS):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "m.prob")
            path.write_text(f"output {{ }}\nsolver {{\n{code}\n}}\n")
            for form in forms:
                with self.subTest(form=form, code=re.sub(r"\[.{80,}\]", "[...]", code)):
                    run = subprocess.run(["./probity", "solve", path, "--engine", "solver",
                                          "--as", form], capture_output=True, text=True)
                    self.assertEqual(run.stdout.split(), [written(x, form) for x in expected],
                                     run.stderr)

    def test_convolutions(self):
        for left, right in [(2, 9), (3, 3), (40, 5), (256, 257), (257, 257), (300, 420)]:
            a, b = self.numbers(left, 1), self.numbers(right, 1)
            self.check(f"print convolve({listed(a)}, {listed(b)})", convolve(a, b))

    def test_convolution_of_unlike_sizes_with_cancellation(self):
        a = [x / 2 ** (i * i // 99) for i, x in enumerate(self.numbers(270))]
        b = [x * (-1) ** i for i, x in enumerate(a)]
        self.check(f"print convolve({listed(a)}, {listed(b)})", convolve(a, b))

    def test_convolution_before_an_item_without_a_residue(self):
        a, b = self.numbers(300), self.numbers(300)
        a[280] = b[290] = Fraction(1, 7681)
        code = f"print convolve({listed(a)}, {listed(b)})[2..281]"
        self.check(code, convolve(a, b)[:280], ["mod:7681"])

    def test_products(self):
        for rows, inner, columns in [(1, 2, 3), (7, 5, 1), (20, 30, 9), (201, 202, 203)]:
            items = self.numbers(97, 1)
            a, b = ([[items[(i * j + j * step) % 97] for j in range(width)] for i in range(height)]
                    for height, width, step in [(rows, inner, 1), (inner, columns, 5)])
            code = f"""var items = {listed(items)}
                fn make(height, width, step) {{
                    return [[items[(i * j + j * step) % 97 + 1] for j in 0..width - 1]
                            for i in 0..height - 1]
                }}
                print matmul(make({rows}, {inner}, 1), make({inner}, {columns}, 5))[{rows}]"""
            self.check(code, apply(zip(*b), a[-1]))

    def test_powers(self):
        for size, exponent in [(1, 5), (2, 100), (6, 13), (9, 1)]:
            a = [self.numbers(size) for _ in range(size)]
            self.check(f"print matpow({listed(a)}, {exponent})",
                       [x for row in matpow(a, exponent) for x in row])

    def test_systems(self):
        """The solution comes first, so that it has a residue where the determinant's is 0."""
        for size in [1, 4, 5, 6, 11, 12, 70]:
            a, x = [self.numbers(size) for _ in range(size)], self.numbers(size, 1)
            a[0][0] *= size == 1
            self.check(f"print linsolve({listed(a)}, {listed(apply(a, x))})", x)

    def test_system_that_is_nearly_singular(self):
        a = [[Fraction(1, 2 ** (i * j)) for j in range(16)] for i in range(16)]
        x = self.numbers(16)
        self.check(f"print linsolve({listed(a)}, {listed(apply(a, x))})", x)


if __name__ == "__main__":
    unittest.main()
