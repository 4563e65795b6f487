"""Holds seeded families of endless processes to their closed forms, on both sides of the point at
which a mean stops being finite."""

import random
import subprocess
import tempfile
import unittest
from fractions import Fraction
from math import comb
from pathlib import Path

PLACES = 12
NO_ANSWER = 2


def solve(process, values, form):
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "m.prob")
        model.write_text(f"{process}\noutput {form} {{ print {values} }}\n")
        return subprocess.run(["./probity", "solve", model, "--max-memory", "1G"], text=True,
                              capture_output=True)


def chances(seed, count, low=1, high=19):
    return [Fraction(k, 20) for k in random.Random(seed).sample(range(low, high + 1), count)]


def rank_reaches(n, rank, sides, t):
    """The chance that the rank-th lowest of n exploding dice shows t or more."""
    explosions, rest = divmod(t - 1, sides)
    p = Fraction(sides - rest, sides**(explosions + 1))
    return sum(comb(n, k) * p**k * (1 - p)**(n - k) for k in range(n - rank + 1, n + 1))


class Families(unittest.TestCase):
    def assert_fractions(self, process, values, wanted):
        run = solve(process, values, "")
        self.assertEqual([Fraction(word) for word in run.stdout.split()], wanted, run.stderr)

    def assert_digits(self, process, values, wanted):
        run = solve(process, values, f"decimal {PLACES}")
        self.assertEqual([Fraction(word) for word in run.stdout.split()],
                         [round(value, PLACES) for value in wanted], process + run.stderr)

    def assert_no_value(self, process, value, reason):
        run = solve(process, value, "decimal 3")
        self.assertEqual((run.returncode, run.stdout), (NO_ANSWER, ""), process + run.stderr)
        self.assertRegex(run.stderr, reason)

    def test_geometric_sums(self):
        for p, k in zip(chances(1, 5), [1, 4, 17, 60, 300]):
            q = 1 - p
            self.assert_fractions(
                f"var n = 0; while chance({p}) {{ n += 1 }}",
                f"prob(n >= {k}), prob(n % 3 == 1), expect(n ** 3), variance(n given n > {k})",
                [p**k, p * q / (1 - p**3), p * (1 + 4 * p + p * p) / q**3, p / q**2])

    def test_growing_prizes(self):
        tiny = Fraction(1, 10**30)
        for factor in Fraction(2), Fraction(3), Fraction(7, 5):
            for p in 1 / factor**2 - tiny, 1 / factor**2, 1 / factor - tiny, 1 / factor + tiny:
                process = f"var prize = 1; while chance({p}) {{ prize *= {factor} }}"
                if p * factor >= 1:
                    self.assert_no_value(process, "expect(prize)", "no finite mean")
                    continue
                mean = (1 - p) / (1 - p * factor)
                self.assert_fractions(process, "expect(prize)", [mean])
                if p * factor**2 >= 1:
                    self.assert_no_value(process, "variance(prize)", "no finite variance")
                else:
                    self.assert_fractions(process, "variance(prize)",
                                          [(1 - p) / (1 - p * factor**2) - mean**2])

    def test_games_won_by_two(self):
        for p, goal in zip(chances(2, 3), [4, 7, 11]):
            q, tied = 1 - p, goal - 1
            early = sum(comb(tied + lost, lost) * p**goal * q**lost for lost in range(tied))
            late = comb(2 * tied, tied) * (p * q)**tied * p * p / (p * p + q * q)
            self.assert_fractions(
                f"var a = 0, b = 0\nwhile max(a, b) < {goal} or abs(a - b) < 2 "
                f"{{ if chance({p}) {{ a += 1 }} else {{ b += 1 }} }}", "prob(a > b)",
                [early + late])

    def test_pools(self):
        rng = random.Random(5)
        fills = ["var p = sorted([die() for i in 1..{n}])",
                 "var p[1..{n}] = 0; for i in 1..{n} {{ p[i] = die() }}; p = sorted(p)",
                 "var p = []; repeat {n} {{ p = concat(p, [die()]) }}; p = sorted(p)"]
        for fill in fills:
            sides, n = rng.randint(3, 8), rng.randint(6, 12)
            high, low = rng.sample(range(1, n + 1), 2)
            process = (f"fn die() {{ var t = 0; loop {{ var r = uniform(1, {sides}); t += r\n"
                       f"if r < {sides} {{ return t }} }} }}\n" + fill.format(n=n))
            tails = {rank: [rank_reaches(n, rank, sides, t) for t in range(1, 50 * sides)]
                     for rank in (high, low)}
            mean = sum(tails[high])
            square = sum((2 * t + 1) * tail for t, tail in enumerate(tails[high]))
            self.assert_digits(process,
                               f"expect(2 * p[{high}] - p[{low}] + 1), variance(p[{high}])",
                               [2 * mean - sum(tails[low]) + 1, square - mean**2])

    def test_walks(self):
        near = [Fraction(49, 100), Fraction(1, 2), Fraction(51, 100)]
        for p, start in zip(chances(3, 5) + near, [1, 2, 30, 5, 3, 2, 4, 7]):
            q = 1 - p
            process = (f"var x = {start}, t = 0\n"
                       f"while x != 0 {{ x += chance({p}) ? 1 : -1; t += 1 }}")
            if p < q:
                self.assert_digits(process, "expect(t), variance(t)",
                                   [start / (q - p), 4 * start * p * q / (q - p)**3])
            else:
                self.assert_no_value(process, "expect(t)", "no finite mean" if p == q else "never")
            if p != q:
                self.assert_digits(process, "prob(true)", [min(q / p, Fraction(1))**start])

    def test_a_walk_just_past_fair(self):
        process = "var x = 1, t = 0; while x > 0 { x += chance(1/2 + 1e-40) ? 1 : -1; t += 1 }"
        self.assert_no_value(process, "expect(t)", "never end|no finite mean")

    def test_branching(self):
        for p in chances(4, 2, 2, 7) + [Fraction(1, 2)] + chances(4, 2, 14, 18):
            for step in (f"alive += chance({p}) ? 1 : -1; born += 1",
                         f"born += alive; alive = 2 * binomial(alive, {p})"):
                process = f"var alive = 1, born = 0; while alive > 0 {{ {step} }}"
                if 2 * p < 1:
                    self.assert_digits(process, "expect(born)", [1 / (1 - 2 * p)])
                else:
                    self.assert_no_value(process, "expect(born)", "never end|no finite mean")
                if 2 * p > 1:
                    self.assert_digits(process, "prob(alive == 0)", [(1 - p) / p])


if __name__ == "__main__":
    unittest.main()
