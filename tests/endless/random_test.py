"""Holds random endless models to a plain evaluation, which follows every run in floats until what
is left is far below the printed digits. A refusal is allowed, but must be rare.

An argument gives another range of seeds, as in `random_test.py 100 500`."""

import random
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

SEEDS = range(*map(int, sys.argv[1:3])) if len(sys.argv) > 2 else range(20)
NEGLIGIBLE = 1e-19
LIMIT = 3

# Each piece of code reads alike in both languages. `r` is the turn's roll.
CONDITIONS = ["r == 1", "r > 1", "x < 3", "y >= 2", "x % 2 == 0", "y % 3 != 1", "x > y",
              "abs(y) <= 1", "x == 2 or r == 2", "y in [0, 4]", "x + y < 5", "max(x, y) > 2"]
CHANGES = ["x += 1", "x += r", "y += 2", "y -= 1", "y += r - 2", "y += x", "y = x", "y = -y",
           "x, y = y, x", "y = max(y, x)", "y = min(y + 2, 5)", "x = x // 2", "y = (y + r) % 4",
           "y = abs(y - r)", "x = 0", "t += r", "t -= x", "t += y * r"]
VALUES = ["x", "y", "t", "x * y", "x * x - y", "abs(y)", "max(x, y)", "min(x, 4)", "x % 3",
          "y // 2", "2 * t + x", "x / (1 + y * y)"]
EVENTS = [each for each in CONDITIONS if "r =" not in each and "r >" not in each]


class Model:
    """A walk `w` drifts towards 0 and ends the loop there, or else a coin does."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.sides = rng.randint(2, 3)
        self.steps = rng.choice([None, None, [-1, -1, -1, -1, -1, -1, -1, -1, -2, -2, -2, 1]])
        self.body = [(rng.choice(CONDITIONS + ["1"] * 6), rng.choice(CHANGES))
                     for _ in range(rng.randint(1, 3))]
        self.body.insert(0, ("1", "x += 1"))
        self.observed = rng.choice([None] * 5 + ["r > 1 or x != 2"])
        self.queries = []
        for kind in rng.choices(["prob", "expect", "variance"], k=2):
            given = rng.choice([None] * 4 + ["x > 1", "y % 2 == 0"])
            self.queries.append((kind, rng.choice(EVENTS if kind == "prob" else VALUES), given))

    def text(self):
        lines = [f"if {condition} {{ {change} }}" for condition, change in self.body]
        lines += [f"observe {self.observed}"] if self.observed else []
        lines += [f"w += pick({self.steps})" if self.steps else "w = chance(1/5)"]
        asked = [f"{kind}({value}{f' given {given}' if given else ''})"
                 for kind, value, given in self.queries]
        return "\n".join(["var x = 0, y = 1, t = 0, w = 1", "while w > 0 {",
                          f"var r = uniform(1, {self.sides})", *lines, "}",
                          f"output {{ print {', '.join(asked)} }}"])

    def endings(self):
        turn = compile("\n".join(f"if {condition}: {change}" for condition, change in self.body)
                       + f"\nkept = {self.observed or True}", "turn", "exec")
        going, ended = {(0, 1, 0, 1): 1.0}, defaultdict(float)
        while going:
            later = defaultdict(float)
            for ((x, y, t, w), mass), r in ((item, r) for item in going.items()
                                            for r in range(1, self.sides + 1)):
                names = {"x": x, "y": y, "t": t, "r": r}
                exec(turn, names)
                walks = [w + step for step in self.steps] if self.steps else [1, 0, 0, 0, 0]
                for after in walks if names["kept"] else []:
                    state = names["x"], names["y"], names["t"], max(after, 0)
                    (later if after > 0 else ended)[state] += mass / self.sides / len(walks)
            going = {state: mass for state, mass in later.items()
                     if mass * (1 + sum(map(abs, state)))**4 > NEGLIGIBLE}
            if len(going) > 3000 or any(abs(y) > 10**6 for _, y, _, _ in going):
                return None
        return ended

    def answers(self):
        ended, answers = self.endings(), []
        for kind, value, given in self.queries if ended else []:
            score = eval(f"lambda x, y, t, w: ({given or True}) and [{value}]")
            scores = [(score(*state)[0], mass) for state, mass in ended.items() if score(*state)]
            if not scores:
                return None
            total, first, second = (sum(v**k * mass for v, mass in scores) for k in range(3))
            answers.append(second / total - (first / total)**2 if kind == "variance"
                           else first / total)
        return answers


class RandomModels(unittest.TestCase):
    def test_digits_and_fractions(self):
        statuses = {"decimal:8": [], "fraction": []}
        for seed in SEEDS:
            model = Model(seed)
            wanted = model.answers()
            for form in statuses if wanted else []:
                with self.subTest(seed=seed, form=form), tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, "m.prob")
                    path.write_text(model.text())
                    limits = ["--max-work", "2e8" if form == "fraction" else "3e9"]
                    run = subprocess.run(["./probity", "solve", path, "--as", form, *limits,
                                          "--max-states", "1e6"], text=True, capture_output=True)
                    self.assertIn(run.returncode, (0, LIMIT), model.text() + run.stderr)
                    statuses[form].append(run.returncode)
                    for word, value in zip(run.stdout.split(), wanted):
                        slack = (0 if form == "fraction" else 5e-9) + 1e-11 * max(1, abs(value))
                        self.assertAlmostEqual(float(Fraction(word)), value, delta=slack,
                                               msg=model.text())
        print({form: f"{found.count(0)} of {len(found)}" for form, found in statuses.items()})
        self.assertGreater(statuses["decimal:8"].count(0), 0.6 * len(SEEDS))
        self.assertGreater(statuses["fraction"].count(0), 0.2 * len(SEEDS))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
