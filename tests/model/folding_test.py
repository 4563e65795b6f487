"""Draws that the explorer folds into one transition, against a recurrence over subsets."""

import os
import subprocess
import tempfile
import unittest
from fractions import Fraction
from functools import cache
from itertools import permutations
from pathlib import Path

PROBITY = os.environ.get("PROBITY", "./probity")
PLAYERS = 11
KNOCKOUT = """
var alive[1..%d] = true, upsets = 0, fees = 0
while count(alive) > 1 {
    var i, j = sample((k for k in 1..len(alive) if alive[k]), 2)
    %s
    if chance(i / (i + j)) { alive[j] = false } else { alive[i] = false; upsets += i }
}
output { print prob(alive[1]), expect(upsets), expect(fees) }
"""


@cache
def knockout(alive):
    """The chance that player 1 is left, the expected upsets, and the expected sum of i * j."""
    if len(alive) == 1:
        return Fraction(1 in alive), 0, 0
    sums = [Fraction(0)] * 3
    for i, j in permutations(alive, 2):
        for loser, weight, upset in (j, i, 0), (i, j, i):
            gains = 0, upset, i * j
            for k, later in enumerate(knockout(alive - {loser})):
                sums[k] += Fraction(weight, i + j) * (later + gains[k])
    return [total / (len(alive) * (len(alive) - 1)) for total in sums]


class Folding(unittest.TestCase):
    def solve(self, before_the_chance, threads):
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "knockout.prob"
            model.write_text(KNOCKOUT % (PLAYERS, before_the_chance))
            command = [PROBITY, "solve", model, "-i", "", "--as", "fraction", "--threads", threads]
            return list(map(Fraction, subprocess.check_output(command, text=True).split()))

    def test_arms_that_are_entered_alike(self):
        survival, upsets, _ = knockout(frozenset(range(1, PLAYERS + 1)))
        for threads in "1", "3":
            self.assertEqual(self.solve("", threads), [survival, upsets, 0])

    def test_a_gain_before_the_arms_keeps_them_apart(self):
        expected = knockout(frozenset(range(1, PLAYERS + 1)))
        self.assertEqual(self.solve("fees += i * j", "2"), expected)


if __name__ == "__main__":
    unittest.main()
