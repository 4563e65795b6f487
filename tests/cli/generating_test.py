"""gen against Python's fractions and under GNU parallel, and what stress leaves running."""

import decimal
import json
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

PROBITY = os.path.abspath(os.environ.get("PROBITY", "./probity"))
HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 60

POWERS = """cases in 1..3
read a in -999..999, n in 1..60, k in 0..400
var x = uniform(1, n)
output mod 1000000007 { print a * prob(x == 1) ** k, expect(x) }
"""
# Half of the inputs have no residue, and there are so few that stand-ins often coincide.
CROWDED = """read n in 1..90
var x = uniform(1, n)
output mod 2 { print prob(x == 1) }
"""


class GeneratingTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_here(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def generate(self, model, out, *options):
        (self.folder / "model.prob").write_text(model)
        return json.loads(
            self.run_here(PROBITY, "gen", "model.prob", "--out", out, "--json", *options)
        )

    def read_tests(self, out):
        return {path.name: path.read_bytes() for path in (self.folder / out).glob("[0-9]*")}

    def assert_forms(self, answer, value, modulus):
        self.assertEqual(answer["exact"], str(value))
        self.assertEqual(answer["modulus"], str(modulus))
        residue = value.numerator * pow(value.denominator, -1, modulus) % modulus
        self.assertEqual(answer["residue"], str(residue))
        rounded = decimal.Context(prec=30).divide(value.numerator, value.denominator)
        self.assertEqual(decimal.Decimal(answer["decimal"]), rounded)
        self.assertEqual(answer["double"], float(value))
        self.assertEqual(float.fromhex(answer["hex"]), float(value))

    def test_every_form_of_every_answer(self):
        manifest = self.generate(POWERS, "tests", "--count", "150")
        self.assertEqual(len({test["input"] for test in manifest["tests"]}), 150)
        for test in manifest["tests"]:
            for key, file in (("input", "input_file"), ("output", "answer_file")):
                self.assertEqual(test[key], (self.folder / "tests" / test[file]).read_text())
            expected = []
            for case, line in enumerate(test["input"].splitlines()[1:], 1):
                a, n, k = map(int, line.split())
                expected += [(case, Fraction(a, n**k)), (case, Fraction(n + 1, 2))]
            self.assertEqual(test["output"].split(), [a["residue"] for a in test["answers"]])
            self.assertEqual(len(test["answers"]), len(expected))
            for answer, (case, value) in zip(test["answers"], expected):
                self.assertEqual(answer["case"], case)
                self.assert_forms(answer, value, 1000000007)

    def only_answer(self, model, text, out):
        (test,) = self.generate(model, out, "-i", text)["tests"]
        return test["answers"][0]

    def test_a_subnormal_double(self):
        answer = self.only_answer(POWERS, "1 -3 7 375", "tests")
        self.assert_forms(answer, Fraction(-3, 7**375), 1000000007)
        self.assertTrue(answer["hex"].startswith("-0x0.0"))

    def test_forms_that_do_not_exist_are_null(self):
        model = "read n\nvar x = uniform(0, 1)\noutput { print prob(x == 1) * 10 ** 400 / n }"
        answer = self.only_answer(model, "998244353", "tests")
        self.assertEqual(answer["exact"], str(Fraction(10**400, 2 * 998244353)))
        self.assertEqual([answer[key] for key in ("residue", "double", "hex")], [None] * 3)

    def test_a_costly_form_is_null_though_memory_would_run_out_too(self):
        call = ["gen", "race", "-i", "200000 0 0 6 6", "--max-memory", "200M", "--out", "long"]
        (test,) = json.loads(self.run_here(PROBITY, *call, "--json"))["tests"]
        self.assertIsNone(test["answers"][0]["exact"])
        self.assertEqual(test["answers"][0]["residue"], test["output"].strip())

    def test_the_stored_manifest_is_written_again(self):
        self.generate(CROWDED, "tests", "--count", "5", "--seed", "7", "--set", "n=3..50")
        written = (self.folder / "tests/manifest.json").read_text()
        self.assertEqual(written, (HERE / "manifest-2.json").read_text())

    def test_the_stored_manifest_still_lists_its_tests(self):
        for stored in ("manifest-1.json", "manifest-2.json"):
            (self.folder / stored).mkdir()
            shutil.copyfile(HERE / stored, self.folder / stored / "manifest.json")
            for name in ("04.in", "04.ans", "06.in"):
                (self.folder / stored / name).write_text("1\n")
            self.generate(CROWDED, stored, "--count", "1", "--force")
            self.assertEqual(sorted(self.read_tests(stored)), ["01.ans", "01.in", "06.in"])

    def test_threads_change_nothing_and_seeds_do(self):
        runs = [
            (self.generate(CROWDED, threads, "--threads", threads), self.read_tests(threads))
            for threads in ("1", "5")
        ]
        self.assertEqual(runs[0], runs[1])
        self.generate(CROWDED, "other", "--seed", "2")
        self.assertNotEqual(self.read_tests("other"), runs[0][1])

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_shards_hold_the_tests_of_the_whole_run(self):
        whole = self.generate(CROWDED, "whole", "--count", "40")
        self.assertGreater(len(whole["replaced"]), 10)
        self.assertEqual(len({test["input"] for test in whole["tests"]}), len(whole["tests"]))
        shards = "12345"
        call = [PROBITY, "gen", "model.prob", "--count", "40", "--out", "parts", "--shard", "{}/5"]
        self.run_here("env", f"HOME={self.folder}", "parallel", "-q", "-j2", *call, ":::", *shards)
        self.assertEqual(self.read_tests("parts"), self.read_tests("whole"))
        parts = [json.loads((self.folder / f"parts/manifest.{k}.json").read_text()) for k in shards]
        for key in ("tests", "replaced"):
            joined = [item for part in parts for item in part[key]]
            self.assertEqual(sorted(joined, key=lambda item: item["name"]), whole[key])

    def test_shards_side_by_side_leave_nothing_of_earlier_runs(self):
        chance = random.Random(1)
        out = self.folder / "out"
        out.mkdir()
        (out / "mine.in").write_text("1\n")
        for _ in range(25):
            model = f"read n in 1..12\nobserve n % {chance.randint(2, 5)} * uniform(1, 2) > 0\n"
            (self.folder / "model.prob").write_text(model + "output { print prob(true) }\n")
            count, is_complete = chance.randint(1, 5), chance.random() < 0.7
            call = [PROBITY, "gen", "model.prob", "--out", "out", "--force"]
            call += ["--count", str(chance.randint(6, 14))]
            call += ["--layout", chance.choice(["plain", "oj"])]
            shards = chance.sample(range(1, count + 1), count if is_complete else 1)
            running = [
                subprocess.Popen(
                    [*call, "--json", "--shard", f"{k}/{count}"],
                    cwd=self.folder,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
                for k in shards
            ]
            tests = [test for run in running for test in json.loads(run.communicate()[0])["tests"]]
            if is_complete:
                wanted = {test[key] for test in tests for key in ("input_file", "answer_file")}
                wanted |= {"." * ("oj" in call) + f"manifest.{k}.json" for k in shards}
                self.assertEqual(set(os.listdir(out)), wanted | {"mine.in"})

    def stress_with_children(self, script, *options):
        """The solution's descendants inherit a pipe, which ends only when all of them have."""
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        child = f"import os, time; os.setsid(); os.write({writer}, b'x'); print(); time.sleep(300)"
        script = 'sleep 300 & { "$0" -uc "$1" & } | read started; ' + script
        call = ["stress", "duel", "-i", "0 0 0 0", *options]
        process = subprocess.Popen(
            [PROBITY, *call, "--", "sh", "-c", script, sys.executable, child],
            pass_fds=[writer],
            stdout=subprocess.DEVNULL,
        )
        os.close(writer)
        self.assertEqual(self.next_byte(reader), b"x")
        return process, reader

    def next_byte(self, reader):
        self.assertTrue(select.select([reader], [], [], PATIENCE_SECONDS)[0], "a process is left")
        return os.read(reader, 1)

    @unittest.skipUnless(sys.platform == "linux", "needs a subreaper")
    def test_stress_leaves_no_process(self):
        for script, limit, status in (("echo 0", 50, 0), ("wait", 2, 1), ("wait", 200, -9)):
            with self.subTest(status=status):
                process, reader = self.stress_with_children(script, "--time-limit", str(limit))
                if status < 0:
                    process.send_signal(signal.SIGKILL)
                self.assertEqual(process.wait(PATIENCE_SECONDS), status)
                self.assertEqual(self.next_byte(reader), b"")


if __name__ == "__main__":
    unittest.main()
