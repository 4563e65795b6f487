"""Right solvers are used by every command, and wrong ones by none."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

PROBITY = os.path.abspath(os.environ.get("PROBITY", "./probity"))

COINS = """read n in 1..1e9, p in 0.00..1.00
var heads = 0
repeat n { heads += chance(p) }
output decimal 6 { print expect(heads) }
"""
PAIRS = """read n in 1..100000
read a[1..n] in -1e9..1e9
var x = pick(a)
output mod 998244353 { print expect(x) }
"""
ORDER = """cases in 1..1000
read n in 1..100000
read p[1..n] in 1..n distinct
var i = uniform(1, n)
output { print "Case {case}:", prob(p[i] == i) }
"""
TREE = """read n in 2..100000
var boss[1..n] = 0, degree[1..n] = 0
fn root(x) { var r = x; while boss[r] != 0 { r = boss[r] }; return r }
for i in 1..n - 1 {
    read u, v in 1..n
    require root(u) != root(v)
    boss[root(v)] = root(u)
    degree[u] += 1
    degree[v] += 1
}
var at = uniform(1, n)
output { print expect(degree[at]) }
"""
# No input of this has few states.
BIRTHDAYS = """read n in 30..1000
var taken[1..365] = false
repeat n { taken[uniform(1, 365)] = true }
output decimal 9 { print QUERY }
"""
ALL_DIFFER = BIRTHDAYS.replace("QUERY", "prob(count(taken) == n)")
DAYS = BIRTHDAYS.replace("QUERY", "expect(count(taken))")
LABELLED = """read n in 1..1e9
var x = uniform(1, n)
output mod 998244353 { print n % 2, expect(x) * 2 - n }
"""


class SolverTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, command, model, solver, *more):
        (self.folder / "m.prob").write_text(f"{model}solver {{ {solver} }}\n")
        # These tests need processes that are soon out of reach.
        arguments = [PROBITY, command, "m.prob", "--no-reductions", *more]
        return subprocess.run(arguments, cwd=self.folder, input="0\n",
                              capture_output=True, text=True, timeout=300)

    def assert_prints(self, expected, model, solver, text, *more):
        done = self.call("solve", model, solver, "-i", text, *more)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, expected + "\n", ""))

    def assert_refused(self, status, words, model, solver, text, *more):
        done = self.call("solve", model, solver, "-i", text, *more)
        self.assertEqual((done.returncode, done.stdout), (status, ""), solver)
        self.assertIn(words, done.stderr, solver)

    def verify(self, model, solver, text, *more):
        done = self.call("verify", model, solver, "-i", text, "--json", *more)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, int(not report["verified"]))
        return report

    def test_the_smallest_wrong_input_is_shown(self):
        for solver, smallest in [
            ("print (n + 1) * p", "1 0.01"),
            ("print min(n, 20) * p", "21 0.01"),
            ("print n * p + (n > 2 ** 5 * 3) * 1e-40", "97 0.00"),
            ("print n * p + (n * n == 144 and p * 50 == 1)", "12 0.02"),
            ("print n == 777 ? 0 : n * p", "777 0.01"),
            ("print p == 0.37 ? 0 : n * p", "1 0.37"),
            ("print n * p - floor(p)", "1 1.00"),
            ("print n * p + 0 / (n - 7)", "7 0.00"),
            ("var a[1..50] = p; print n * a[n]", "51 0.00"),
            ("print n * p; print 0", "1 0.00"),
        ]:
            self.assert_refused(2, f"input:\n  {smallest}\n", COINS, solver, "1000000000 0.5")

    def test_a_difference_that_the_modulus_hides_is_found(self):
        self.assert_refused(2, "differs", PAIRS, "print sum(a) / n + 998244353", "1 5")
        self.assert_refused(2, "no `% M`", PAIRS, "print sum(a) / n + 998244353", "1 5")

    def test_arrays_cases_and_trees_are_generated(self):
        for model, right, wrong, text, expected in [
            (PAIRS, "print sum(a) / n", "print sum(abs(y) for y in a) / n", "2 1 3", "2"),
            (PAIRS, "print sum(a) / n", "print sum(min(y, 2 ** 29) for y in a) / n", "1 7", "7"),
            (ORDER, 'print "Case {case}:", count(p[k] == k for k in 1..n) / n',
             'print "Case 1:", count(p[k] == k for k in 1..n) / n', "1 2 1 2", "Case 1: 1"),
            (TREE, "print 2 - 2 / n", "print 2 - 2 / min(n, 10 ** 2 + 50)", "2 1 2", "1"),
        ]:
            self.assert_prints(expected, model, right, text)
            self.assert_refused(2, "differs", model, wrong, text)

    def test_the_given_input_is_compared(self):
        solver = "print n * p + (n * p * 100 == 4321 * 13)"
        self.assert_refused(2, "input:\n  4321 0.13\n", COINS, solver, "4321 0.13")

    def test_inputs_without_an_answer_raise_no_alarm_and_get_none(self):
        model = "read p in 0..100\nvar t = 1\nwhile not chance(p / 100) { t += 1 }\n" \
                "output { print expect(t) }\n"
        self.assert_prints("4", model, "print 100 / max(p, 1)", "25")
        self.assert_refused(2, "never end", model, "print 100 / max(p, 1)", "0")

    def test_integers_are_answers_where_the_process_prints_nothing_else(self):
        solver = "if p == 1 { print n } else { print n * p }"
        self.assert_prints("1000000000.000000", COINS, solver, "1000000000 1")

    def test_a_plain_integer_passes_only_where_no_size_can_change_its_text(self):
        self.assert_prints("0 1", LABELLED, "print n % 2, 1", "1000000000")
        self.assert_refused(2, "plain integer 1", LABELLED, "print n % 2, 1", "4", "--as=decimal")
        model = LABELLED.replace(" - n", "")
        self.assert_refused(2, "plain integer 2", model, "print n % 2, n + 1", "1000000000")
        self.assert_prints("0 1000000001", model, "print n % 2, n + 1", "1000000000",
                           "--as=fraction")

    def test_the_calls_limits_are_not_the_comparisons(self):
        limits = "--max-states=1", "--max-work=10000"
        self.assert_prints("500.000000", COINS, "print n * p", "1000 0.5", *limits)
        self.assert_refused(2, "21 0.01", COINS, "print min(n, 20) * p", "1000 0.5", *limits)

    def test_a_solver_with_large_tables_is_compared(self):
        tables = "var f = [factorial(k) for k in 1..200000]; "
        self.assert_prints("2", PAIRS, tables + "print sum(a) / n * f[1]", "2 1 3")
        self.assert_refused(2, "differs", PAIRS, tables + "print sum(a) / f[1]", "1 1")

    def test_a_named_engine_is_not_compared(self):
        self.assert_prints("7.000000", COINS, "print 7", "2 0.5", "--engine=solver")
        self.assert_prints("1.000000", COINS, "print 7", "2 0.5", "--engine=general")

    def test_a_process_that_solves_nothing_is_simulated(self):
        right = "var q = 1; for k in 1..n { q *= (366 - k) / 365 }; print q"
        self.assert_prints("0.029626420", ALL_DIFFER, right, "50")
        self.assert_refused(2, "differs", ALL_DIFFER, right.replace("366", "365"), "50")
        days = 365 * (1 - Fraction(364, 365) ** 50)
        right = "print 365 * (1 - (364 / 365) ** n)"
        self.assert_prints(f"{float(days):.9f}", DAYS, right, "50")
        self.assert_refused(2, "not confirmed", DAYS, right.replace("** n", "** (n - 1)"), "50")

    def test_an_endless_process_is_solved_for_the_comparison(self):
        tosses = "var x = 1\nwhile chance(1/2) { x += 1 }\noutput decimal 6 { print QUERY }\n"
        exact = tosses.replace("QUERY", "prob(x > 2)")
        enclosed = tosses.replace("QUERY", "expect(1 / x)")
        self.assert_prints("0.250000", exact, "print 1 / 4", "")
        self.assert_refused(2, "differs", exact, "print 0.251", "")
        self.assert_prints("0.693147", enclosed, "print sum(1 / 2 ** k / k for k in 1..200)", "")
        self.assert_refused(2, "not confirmed", enclosed, "print 0.8", "")

    def test_a_trivial_input_does_not_spare_the_others_a_simulation(self):
        model = DAYS.replace("30..1000", "0..1").replace("repeat n", "repeat 50 * n")
        self.assert_refused(2, "input:\n  1\n", model, "print 50 * n", "0")

    def test_what_cannot_be_compared_is_refused(self):
        model = DAYS.replace("uniform(1, 365)", "choose(1..365)").replace("expect", "min_expect")
        self.assert_refused(3, "--engine solver", model, "print 1", "50")

    def test_a_solver_that_never_ends_is_named(self):
        solver = "var k = 0; while n > 0 { k += 1 }; print k"
        self.assert_refused(3, "steps for the input '1 0.00'", COINS, solver, "5 0.5")

    def test_an_input_that_sampling_cannot_find_is_compared_itself(self):
        n = 123456789
        model = f"read n in 1..1e9\nrequire n * 48271 % 2147483647 == {n * 48271 % 2147483647}\n" \
                "var x = uniform(0, 1)\noutput { print expect(x * n) }\n"
        self.assert_prints(f"{n}/2", model, "print n / 2", str(n))
        self.assert_refused(2, "differs", model, "print n / 3", str(n))

    def test_every_command_that_takes_an_engine_compares_and_then_uses_the_solver(self):
        large = "-i", "1000000000 0.50", "--max-states=100"
        arguments = {"gen": (*large, "--out", "tests"), "stress": (*large, "--", "echo", "5e8")}
        listing = subprocess.run([PROBITY, "--help"], capture_output=True, text=True).stdout
        commands = [
            name for name in re.findall(r"^  ([a-z]+) ", listing, re.M)
            if re.search(r"^ +--engine", subprocess.run(
                [PROBITY, name, "--help"], capture_output=True, text=True).stdout, re.M)
        ]
        self.assertGreaterEqual(len(commands), 7)
        for command in commands:
            more = arguments.get(command, large)
            wrong = self.call(command, COINS, "print min(n, 20) * p", *more)
            self.assertEqual(wrong.returncode, 1 if command == "verify" else 2, command)
            self.assertIn("21 0.01", wrong.stdout if command == "verify" else wrong.stderr)
            right = self.call(command, COINS, "print n * p", *more)
            self.assertIn(right.returncode, (0, 1) if command in ("check", "stress") else (0,))
            self.assertEqual(right.stderr, "", command)

    def test_gen_reaches_the_largest_input(self):
        model = "read n in 1..1e18\nvar a[1..n] = 0\na[uniform(1, n)] = 1\n" \
                "output { print prob(a[1] == 1) }\n"
        self.call("gen", model, "print 1 / n", "--out", "tests", "--count", "3")
        self.assertEqual((self.folder / "tests/02.ans").read_text(), f"1/{10 ** 18}\n")

    def test_verify_keeps_proved_apart_from_tested(self):
        small = self.verify(COINS, "print n * p", "10 0.5", "--certificate", "c.cert")
        self.assertEqual((small["routes"], small["solver"]["proved"]), ("agree", True))
        self.assertGreater(int(small["solver"]["tested"]["sizes"][0]["largest"]), 1000)
        recheck = subprocess.run([PROBITY, "recheck", "c.cert"], cwd=self.folder,
                                 capture_output=True)
        self.assertEqual(recheck.returncode, 0)
        blind = self.verify(COINS, "print 7", "10 0.5", "--engine=solver")
        self.assertEqual((blind["routes"], blind["solver"]["status"]), (None, "not compared"))

    def test_verify_simulates_the_given_input(self):
        model = "read n in 2..1000\nvar seen[1..n] = false, draws = 0\n" \
                "while not all(seen) { seen[uniform(1, n)] = true; draws += 1 }\n" \
                "output { print expect(draws) }\n"
        right = self.verify(model, "print sum(n / k for k in 1..n)", "100")
        self.assertEqual((right["verified"], right["solver"]["proved"]), (True, False))
        self.assertGreaterEqual(right["solver"]["tested"]["runs_on_this_input"], 500)
        wrong = self.verify(model, "print sum(n / k for k in 1..min(n, 30))", "100")
        self.assertEqual(wrong["solver"]["status"], "doubted")
        self.assertEqual(wrong["solver"]["counterexample"]["input"], "100")

    def test_verify_does_without_a_fraction_that_is_out_of_reach(self):
        report = self.verify(COINS, "print (1 - p / n) ** n", "1000000000 0.5", "--engine=solver")
        answer, = report["answers"]
        self.assertEqual((report["verified"], answer["exact"]), (True, None))
        self.assertEqual((answer["residue_status"], answer["float_status"]), ("agrees", "agrees"))
        base = (2 * 10**9 - 1) * pow(2 * 10**9, -1, 998244353)
        self.assertEqual(int(answer["residue"]), pow(base, 10**9, 998244353))


if __name__ == "__main__":
    unittest.main()
