"""What the default tests of gen contain, as Python finds it in their files."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path

PROBITY = os.path.abspath(os.environ.get("PROBITY", "./probity"))
N = 300
EDGES = "read u[i], v[i] in 1..n for i in 1..n - 1\nrequire tree(n, u, v)"
BY_HAND = """var boss[1..n] = 0
fn root(x) { while boss[x] { x = boss[x] }; return x }
repeat n - 1 { read u, v in 1..n; require root(u) != root(v); boss[root(u)] = root(v) }"""
COSTLY = """read n in 1..1000
var x = 0
repeat n { x += uniform(0, 1) }
output decimal 1 { print expect(x) + prob(gcd(x, n) < 0) }
"""


def shape(edges):
    """The largest degree, and the number of leaves."""
    degrees = Counter(end for edge in edges for end in edge).values()
    return max(degrees), sum(degree == 1 for degree in degrees)


class StrengthTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def gen(self, model, *options, status=0):
        (self.folder / "m.prob").write_text(model)
        call = [PROBITY, "gen", "m.prob", "--out", "t", "--force", "--no-reductions", *options]
        done = subprocess.run(call, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def inputs(self, reads, output="output { print 2 }"):
        tests = json.loads(self.gen(f"{reads}\n{output}\n", "--json").stdout)["tests"]
        self.assertEqual(len(tests), 20)
        return [[list(map(int, line.split())) for line in t["input"].splitlines()] for t in tests]

    def test_trees_have_every_shape_however_they_are_read(self):
        for reads in (EDGES, BY_HAND, "read p[i in 2..n] in 1..i - 1"):
            large = [t[1:] for t in self.inputs(f"read n in 2..{N}\n{reads}") if t[0] == [N]]
            shapes = {shape(t if len(t) > 1 else list(enumerate(t[0], 2))) for t in large}
            path, star, broom = (2, 2), (N - 1, N - 1), (N // 2 + 1, N // 2 + 1)
            self.assertLessEqual({path, star, broom, (3, N // 2)}, shapes, reads)

    def test_graphs_are_sparse_and_dense(self):
        tests = self.inputs(
            "read n, m in 1..435\nread u[i], v[i] in 1..n for i in 1..m\n"
            "require simple(u, v) and connected(n, u, v)"
        )
        self.assertLessEqual({(30, 435), (435, 434), (435, 435)}, {tuple(t[0]) for t in tests})

    def test_requirements_hide_no_end_of_a_range(self):
        for reads, ends in (
            ("read a, b, c in 1..1e9\nrequire a < b < c", [(k, 10**9 - 3 + k) for k in (1, 2, 3)]),
            ("read a, b, c in 0..100\nrequire a + b + c == 100", [(0, 100)] * 3),
            ("read n, m in 1..1e5\nrequire n * m <= 1e6", [(1, 10**5)] * 2),
            ("read n\nrequire 1 <= n <= 5000 and n % 7 == 3", [(3, 4994)]),
        ):
            columns = zip(*(test[0] for test in self.inputs(reads)))
            self.assertEqual([(min(values), max(values)) for values in columns], ends)

    def test_totals_are_used_up(self):
        tests = self.inputs(f"read n in 1..{N}\nread a[1..n] in 1..1e9\nrequire sum(a) <= 1e9")
        large = [a for (n,), a in tests if n == N]
        self.assertIn(10**9, map(sum, large))
        self.assertIn([10**9], [a for _, a in tests])
        varied = [a for a in large if len(set(a)) > N // 2]
        self.assertTrue(any(a == sorted(a) for a in varied))
        self.assertTrue(any(a == sorted(a, reverse=True) for a in varied))
        tests = self.inputs(
            "read n in 1..50\nvar total = 0\n"
            "repeat n { read k in 1..99, a[1..k] in 1..9; total += k }\nrequire total <= 200"
        )
        self.assertIn((50, 200), [(t[0][0], sum(row[0] for row in t[1:])) for t in tests])

    def test_a_sum_over_cases_goes_to_one_and_to_all(self):
        tests = self.inputs("cases in 1..50\nread n in 1..1000\nrequire sum_over_cases(n) <= 1000")
        self.assertIn([[1], [1000]], tests)
        self.assertIn([[50]] + [[20]] * 50, tests)

    def test_ties_of_both_directions(self):
        tests = self.inputs("read a, b in 1..1000", "output decimal 2 { print a / b }")
        doubled = [Fraction(200 * a, b) for ((a, b),) in tests]
        self.assertLessEqual({1, 3}, {value % 4 for value in doubled})

    def test_dull_answers_give_way(self):
        output = "output { print sum(a) % 2 ? 1 : 2 }"
        tests = self.inputs("read n in 1..9\nread a[1..n] in 1..1e9", output)
        self.assertLessEqual(sum(sum(a) % 2 for _, a in tests[3:]), 3)

    def test_the_set_that_is_named_works(self):
        message = self.gen(COSTLY, "--max-states", "500", status=3).stderr
        self.assertIn("`solver` block", message)
        self.assertEqual(list((self.folder / "t").iterdir()), [])
        self.gen(COSTLY, "--max-states", "500", *re.search(r"--set \S+", message)[0].split())

    def test_a_reference_gives_what_is_out_of_reach(self):
        call = ["--max-states", "500", "--max-work", "1e6", "--json", "--", "awk"]
        done = self.gen(COSTLY, *call, '{ printf "%.1f\\n", $1 / 2 }')
        tests = {int(test["input"]): test for test in json.loads(done.stdout)["tests"]}
        self.assertEqual([tests[1000][key] for key in ("exact", "answers")], [False, None])
        self.assertEqual((tests[1000]["output"], tests[1]["exact"]), ("500.0\n", True))
        done = self.gen(COSTLY, *call, '{ printf "%.1f\\n", $1 % 7 / 2 }', status=1)
        self.assertEqual(json.loads(done.stdout)["failure"]["input"], "7\n")
        done = self.gen(COSTLY, *call, '{ printf "%.1f\\n", $1 / 2; exit $1 == 1000 }', status=1)
        self.assertIn("the command fails test 02: exit status 1", done.stdout)

    def test_samples_come_first_and_stay_the_setters(self):
        (self.folder / "t").mkdir()
        (self.folder / "t/05.in").write_text("7\n")
        model = "read n in 1..99\noutput { print n }\n"
        tests = json.loads(self.gen(model, "t/05.in", "--count", "2", "--json").stdout)["tests"]
        listed = [(test["name"], test["output"]) for test in tests]
        self.assertEqual(listed, [("05", "7\n"), ("06", "1\n"), ("07", "99\n")])
        self.gen(model, "--count", "1")
        self.assertEqual(sorted(p.name for p in self.folder.glob("t/*.in")), ["01.in", "05.in"])


if __name__ == "__main__":
    unittest.main()
