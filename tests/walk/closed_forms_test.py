"""Walks that are too long to list, against sums of binomial coefficients."""
import subprocess
import tempfile
import unittest
from fractions import Fraction
from math import comb
from pathlib import Path

PRIME = 998244353

SERIES = """
read n
var home = 0, away = 0, games = 0
while max(home, away) < n {
    games += 1
    var result = pick(1..3, [3, 2, 4])
    if result == 1 { home += 1 } else if result == 2 { away += 1 }
}
output { print prob(home == n), expect(games), variance(home - away) }
"""

BARRIER = """
read n, depth
var lead = 0, fell = false
for k in 1..n { lead += pick([-1, 1]); if lead == -depth { fell = true; break } }
output { print prob(fell), prob(lead > depth given not fell) }
"""

HOLE = """
read size, column, row
var x = 0, y = 0, fell = false
while x < size or y < size {
    if y == size or (x < size and chance(1/2)) { x += 1 } else { y += 1 }
    if x == column and y == row { fell = true; stop }
}
output { print prob(fell) }
"""


def written(value, form):
    if form == "mod":
        return str(value.numerator * pow(value.denominator, -1, PRIME) % PRIME)
    places = int(form.partition(":")[2])
    scaled = round(value * 10**places)
    return f"{scaled // 10**places}.{scaled % 10**places:0{places}}"


def binomials(n):
    row = [1]
    for k in range(n):
        row.append(row[-1] * (n - k) // (k + 1))
    return row


class Walks(unittest.TestCase):
    def check(self, model, numbers, forms, values):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "walk.prob")
            path.write_text(model)
            for form in forms:
                # So few states leave no route but the walk.
                call = ["./probity", "solve", path, "-i", numbers, "--max-states", "500"]
                run = subprocess.run([*call, "--as", form], capture_output=True, text=True)
                expected = [written(value, form) for value in values]
                self.assertEqual(run.stdout.split(), expected, run.stderr)

    def test_a_series_with_draws(self):
        n, ways = 4000, 1
        won = games = gap = square = 0
        for lost in range(n):
            home, away = (
                ways * p**n * q**lost * 5 ** (n - lost) for p, q in ((3, 2), (2, 3))
            )
            won += home
            games += (home + away) * (n + lost)
            gap += (home - away) * (n - lost)
            square += (home + away) * (n - lost) ** 2
            ways = ways * (n + lost) // (lost + 1)
        total = 25**n
        spread = Fraction(square, total) - Fraction(gap, total) ** 2
        values = [Fraction(won, total), Fraction(9 * games, 5 * total), spread]
        self.check(SERIES, str(n), ["mod", "decimal:9"], values)

    def test_a_barrier_by_reflection(self):
        n, depth = 8000, 50
        row = binomials(n) + [0] * depth
        free = {2 * k - n: row[k] - row[k + depth] for k in range(n + 1) if 2 * k - n > -depth}
        above = sum(ways for lead, ways in free.items() if lead > depth)
        values = [1 - Fraction(sum(free.values()), 2**n), Fraction(above, sum(free.values()))]
        self.check(BARRIER, f"{n} {depth}", ["mod", "decimal:12"], values)

    def test_a_hole_far_from_the_start(self):
        value = Fraction(comb(60100, 30000), 2**60100)
        self.check(HOLE, "100000 30000 30100", ["decimal:12", "decimal:17"], [value])

    def test_a_tie_needs_only_the_turns_before_the_hole(self):
        self.check(HOLE, "1000000000 10 0", ["decimal:9"], [Fraction(1, 1024)])


if __name__ == "__main__":
    unittest.main()
