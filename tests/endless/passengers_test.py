"""Holds seeded bounded loops, whose variables change affinely and steer nothing, to a recurrence
for their second moments."""

import random
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

MODULUS = 998244353
LOOPS = ["repeat {n} {{ {body} }}", "for day in 1..{n} {{ {body} }}",
         "var left = {n}; while left > 0 {{ left -= 1; {body} }}",
         "fn step() {{ {body} }}; repeat {n} {{ step() }}"]


def run(command, text):
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "m.prob")
        model.write_text(text)
        return subprocess.run(["./probity", command, model, "--max-memory", "1G"], text=True,
                              capture_output=True)


def random_map(rng):
    """A matrix on (x, y, 1)."""
    factors = [0, 1, 1, -1, 2, Fraction(1, 2), Fraction(-2, 3)]
    return [[rng.choice(factors[1:]), rng.choice(factors), rng.randint(1, 9)],
            [rng.choice(factors), rng.choice(factors[1:]), rng.randint(-9, -1)], [0, 0, 1]]


def assignment(matrix):
    return "x, y = " + ", ".join(f"({a}) * x + ({b}) * y + ({c})" for a, b, c in matrix[:2])


def transformed(moments, matrix):
    half = [[sum(row[k] * moments[k][j] for k in range(3)) for j in range(3)] for row in matrix]
    return [[sum(left[k] * row[k] for k in range(3)) for row in matrix] for left in half]


def second_moments(maps, chances, turns):
    """By the last flip: the means of the products of (x, y, 1), over the runs that end so."""
    moments = [[[Fraction(1)] * 3] * 3, [[Fraction(0)] * 3] * 3]
    for _ in range(turns):
        moments = [transformed([[sum((p if flip else 1 - p) * old[i][j]
                                     for p, old in zip(chances, moments))
                                 for j in range(3)] for i in range(3)], maps[flip])
                   for flip in (0, 1)]
    return moments


class Passengers(unittest.TestCase):
    def test_affine_loops(self):
        for seed in range(12):
            rng = random.Random(seed)
            maps, turns = [random_map(rng), random_map(rng)], rng.randint(60, 150)
            chances = [Fraction(rng.randint(1, 6), 7) for _ in maps]
            body = (f"up = chance(up ? {chances[1]} : {chances[0]})\n"
                    f"if up {{ {assignment(maps[1])} }} else {{ {assignment(maps[0])} }}")
            model = ("var x = 1, y = 1, up = false\n" + LOOPS[seed % 4].format(n=turns, body=body)
                     + f"\noutput {['', f'mod {MODULUS}', 'decimal 9'][seed % 3]} "
                     "{ print expect(x * y), variance(x), expect(y given up), prob(up) }\n")
            down, up = second_moments(maps, chances, turns)
            wanted = [down[0][1] + up[0][1], down[0][0] + up[0][0] - (down[0][2] + up[0][2])**2,
                      up[1][2] / up[2][2], up[2][2]]
            wanted = [[w, w.numerator * pow(w.denominator, -1, MODULUS) % MODULUS,
                       round(w, 9)][seed % 3] for w in wanted]
            solved = run("solve", model)
            self.assertEqual([Fraction(word) for word in solved.stdout.split()], wanted,
                             model + solved.stderr)
            self.assertIn("moments", run("explain", model).stdout, model)

    def test_an_error_in_a_late_turn(self):
        solved = run("solve", "var x = 1\n"
                              "for i in 1..500 { x = x * uniform(1, 3) + 1 / (i - 400) }\n"
                              "output { print expect(x) }\n")
        self.assertEqual((solved.returncode, solved.stdout), (2, ""))
        self.assertIn("division by zero", solved.stderr)


if __name__ == "__main__":
    unittest.main()
