"""Holds `strategy` to values that are worked out here, and its rules to its single states."""

import functools
import itertools
import json
import os
import random
import subprocess
import tempfile
import unittest
from fractions import Fraction as F
from pathlib import Path

PROBITY = Path(os.environ.get("PROBITY", "probity")).resolve()
PIG = (Path(__file__).resolve().parents[2] / "models/pig.prob").read_text()


def run(model, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.prob").write_text(model)
        return subprocess.run([PROBITY, "strategy", "game.prob", *arguments], cwd=folder,
                              capture_output=True, text=True)


def listing(model, *arguments):
    done = run(model, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["queries"]


def rules(query):
    return [(table, rule) for table in query["decisions"] for rule in table["rules"]]


def best(rule):
    return [option["option"] for option in rule["options"] if option["best"]]


def solve_linear(rows):
    for i in range(len(rows)):
        pivot = next(k for k in range(i, len(rows)) if rows[k][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [item / rows[i][i] for item in rows[i]]
        rows = [row if k == i else [a - row[i] * b for a, b in zip(row, rows[i])]
                for k, row in enumerate(rows)]
    return [row[-1] for row in rows]


def reach(moves, plan):
    """The chances of reaching -1, when state s goes to either of moves[s][plan[s]]."""
    size, alive = len(moves), {-1}
    for _ in moves:
        alive |= {s for s in range(size) if alive & set(moves[s][plan[s]])}
    rows = [[F(s == k) for k in range(size + 1)] for s in range(size)]
    for s in alive - {-1}:
        for target in moves[s][plan[s]]:
            if target == -1:
                rows[s][size] += F(1, 2)
            elif target < size:
                rows[s][target] -= F(1, 2)
    return solve_linear(rows) + [F(0), F(1)]


class ValueTest(unittest.TestCase):
    def test_games_with_cycles_against_every_plan(self):
        rng, ties = random.Random(1), 0
        for _ in range(40):
            size = rng.randint(2, 4)
            moves = [[[rng.randint(-1, size) for _ in "ht"] for _ in range(3)] for _ in range(size)]
            moves[0][0] = [0, 0]
            goal = rng.choice([max, min])
            [query] = listing(
                f"var moves = {moves}, s = uniform(0, {size - 1})\nwhile 0 <= s < {size} {{\n"
                "var move = choose(1..3)\ns = pick(moves[s + 1][move]) }\n"
                f"output {{ print {goal.__name__}_prob(s == -1) }}", "--each")
            plans = [reach(moves, plan) for plan in itertools.product(range(3), repeat=size)]
            values = [goal(column) for column in zip(*plans)]
            played = []
            for s, (_, rule) in enumerate(rules(query)):
                worths = [(values[a] + values[b]) / 2 for a, b in moves[s]]
                self.assertEqual(rule["at"], [str(s)])
                self.assertEqual([F(option["value"]) for option in rule["options"]], worths)
                self.assertEqual(best(rule),
                                 [str(k + 1) for k in range(3) if worths[k] == goal(worths)])
                played.append(int(rule["play"]) - 1)
                ties += len(best(rule)) > 1
            self.assertEqual(reach(moves, played), values)
        self.assertGreater(ties, 20)

    def test_two_players_and_an_accumulator_in_every_form(self):
        model = """var cost = 0, left = 9
            while left > 0 {
                cost += 1
                var take = left % 2 ? choose(1, 2, 3) : oppose(1, 2, 3)
                cost += take * take / 3
                left -= take + uniform(0, 2)
            }
            output { print min_expect(2 * cost) }"""

        @functools.cache
        def worths(left):
            return [F(2 * take * take, 3) + sum(value(left - take - k) for k in range(3)) / 3
                    for take in (1, 2, 3)]

        def value(left):
            return 2 + (min if left % 2 else max)(worths(left)) if left > 0 else F(0)

        forms = {"fraction": F, "decimal:6": lambda x: round(x, 6), "double": float,
                 "decimal:40": lambda x: round(x, 40),
                 "mod:101": lambda x: x.numerator * pow(x.denominator, -1, 101) % 101}
        for form, write in forms.items():
            read = float if form == "double" else F
            [query] = listing(model, "--each", "--as", form)
            # The start is the first decision, and its cost of 1 is the accumulator's first value.
            self.assertEqual(read(query["value"]), write(value(9)))
            self.assertEqual(len(rules(query)), 9)
            for _, rule in rules(query):
                self.assertEqual([read(option["value"]) for option in rule["options"]],
                                 [write(2 + worth) for worth in worths(int(rule["at"][0]))])

    def test_a_near_tie_is_no_tie(self):
        [query] = listing("var p = choose(1/3, 1/3 + 1e-60, 2/6 - 1e-60)\nvar won = chance(p)\n"
                          "output decimal 3 { print max_prob(won) }")
        [(_, rule)] = rules(query)
        self.assertEqual([option["best"] for option in rule["options"]], [False, True, False])

    def test_options_without_a_value(self):
        [query] = listing("var x = choose(1, 2)\nwhile x == 1 { }\noutput { print min_expect(x) }")
        [(_, rule)] = rules(query)
        self.assertEqual([option["value"] for option in rule["options"]], ["endless", "2"])
        self.assertEqual(best(rule), ["2"])


class RuleTest(unittest.TestCase):
    def assert_rules_cover(self, model, *arguments):
        [merged], [single] = listing(model, *arguments), listing(model, "--each", *arguments)
        for table, states in zip(merged["decisions"], single["decisions"]):
            for state in states["rules"]:
                [rule] = [rule for rule in table["rules"]
                          if all(int(low) <= int(at) <= int(high) for low, at, high
                                 in zip(rule["from"], state["at"], rule["to"]))]
                self.assertEqual((best(rule), rule["play"]), (best(state), state["play"]))
                if rule["at"] == state["at"]:
                    self.assertEqual(rule["options"], state["options"])
            self.assertEqual(sum(rule["states"] for rule in table["rules"]), len(states["rules"]))
        return len(rules(merged)), len(rules(single))

    def test_each_state_of_pig_is_in_one_rule(self):
        merged, single = self.assert_rules_cover(PIG, "-i", "16")
        self.assertLess(10 * merged, single)

    def test_states_with_gaps_and_random_moves(self):
        rng = random.Random(2)
        for _ in range(20):
            points = [[rng.randint(0, 4), rng.randint(-3, 3), rng.randint(0, 3)] for _ in range(40)]
            self.assert_rules_cover(
                f"var a, b, c = pick({points})\nvar x = choose(0, 1)\noutput {{ print max_expect("
                f"x * (a * {rng.randint(-2, 2)} + b * b - c * {rng.randint(1, 3)})) }}")

    def test_the_filter_agrees_with_python(self):
        states = [[int(cell) for cell in rule["at"]]
                  for _, rule in rules(listing(PIG, "-i", "9", "--each")[0])]
        for condition in ["points > 3 and not banked[1] == 0", "1 < points % 4 <= 2 or player == 2",
                          "sum(banked) + max(points, 4) < goal", "abs(-points) in [2, 5]",
                          "min(banked) * len(banked) == points // 2"]:
            [query] = listing(PIG, "-i", "9", "--each", "--where", condition)
            python = condition.replace("[1]", "[0]")
            self.assertEqual(
                [[int(cell) for cell in rule["at"]] for _, rule in rules(query)],
                [s for s in states
                 if eval(python, {"banked": s[:2], "player": s[2], "points": s[3], "goal": 9})])

    def test_bad_calls(self):
        for arguments, message in [(["--where", "pionts > 1"], "one lacks pionts"),
                                   (["--where", "points == 1 or 2"], "a constant, not a test"),
                                   (["--where", "chance(1/2)"], "can have only variables"),
                                   (["--where", "points >"], "--where"),
                                   (["--where", "1), (2"], "one condition"),
                                   (["--where", "banked[3] > 0"], "--where: "),
                                   (["--query", "2"], "1..1")]:
            done = run(PIG, "-i", "9", *arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(message, done.stderr)
        self.assertIn("no strategy",
                      run("var x = uniform(1, 2)\noutput { print expect(x) }").stderr)


if __name__ == "__main__":
    unittest.main()
