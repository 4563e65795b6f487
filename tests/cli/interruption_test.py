"""Ctrl-C, a closed pipe and a full disk: every command ends, fails, and leaves no partial file."""

import contextlib
import os
import resource
import shlex
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROBITY = Path(os.environ.get("PROBITY", "./probity")).resolve()
PATIENCE = 60
OLDER = "an older file\n"
DUEL = "duel -i '1 2 1 2'"
PRINTERS = [
    f"solve {DUEL}",
    f"verify {DUEL} --certificate new.cert",
    "recheck stored.cert",
    f"check {DUEL} /dev/null",
    "compare 1.in 1.in",
    f"validate {DUEL}",
    f"gen {DUEL} --out tests --force",
    f"stress {DUEL} -- echo 0.407407407407",
    f"audit {DUEL} --html new.html",
    f"explain {DUEL}",
    "convert 1/3",
    "show duel",
    "--help",
    "check duel --protocol cms 1.in /dev/null /dev/null",
]


class InterruptionTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        (self.folder / "1.in").write_text("1 2 1 2\n")
        (self.folder / "old").write_text(OLDER)

    def start(self, call, largest_file=None, stdout=subprocess.DEVNULL):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if largest_file is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

        process = subprocess.Popen(
            [PROBITY, *shlex.split(call)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        errors = process.communicate(timeout=PATIENCE)[1]
        return process.returncode, errors

    def new_files(self):
        self.assertEqual((self.folder / "old").read_text(), OLDER)
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return sorted(path for path in files if path.name not in ("1.in", "old"))

    def print_everything(self, stdout):
        self.assertEqual(self.finish(self.start(f"verify {DUEL} --certificate stored.cert"))[0], 0)
        return [(call, *self.finish(self.start(call, stdout=stdout))) for call in PRINTERS]

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for call, status, errors in self.print_everything(writing):
            self.assertEqual((status, errors), (-signal.SIGPIPE, ""), call)

    def test_a_full_disk_under_standard_output(self):
        with open("/dev/full", "w") as full:
            for call, status, errors in self.print_everything(full):
                self.assertEqual(status, 2, call)
                self.assertIn("cannot write the output", errors)

    def test_a_disk_that_fills_during_a_file(self):
        testlib = "check duel --protocol testlib 1.in /dev/null /dev/null"
        for call, largest_file, status, name in [
            (f"verify {DUEL} --force --certificate old", 100, 2, "old"),
            ("verify duel -i '6 30 6 30' --certificate new", 100000, 2, "new"),
            (f"audit {DUEL} --force --html old", 100, 2, "old"),
            ("gen duel 1.in --out tests", 10, 2, "1.ans"),
            ("gen race --set W=1..9 --out tests", 1000, 2, "manifest.json"),
            (f"{testlib} old", 10, 3, "old"),
            ("check duel --protocol kattis 1.in /dev/null .", 10, 2, "judgemessage.txt"),
        ]:
            with self.subTest(call):
                actual, errors = self.finish(self.start(call, largest_file))
                self.assertRegex(errors, f"cannot write .*{name}: file too large")
                self.assertEqual((actual, self.new_files()), (status, []))

    def interrupt(self, call, is_under_way):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except (AttributeError, OSError):
            self.skipTest("without nameless files, a hidden draft may stay")
        process = self.start(call)
        deadline = time.monotonic() + PATIENCE
        while not is_under_way(Path(f"/proc/{process.pid}")):
            self.assertIsNone(process.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process), (-signal.SIGINT, ""))

    def has_begun_a_draft(self, process):
        with contextlib.suppress(FileNotFoundError):
            for file in (process / "fd").iterdir():
                if file.readlink().parent == self.folder and file.stat().st_size:
                    return True
        return False

    def test_an_interrupt_inside_a_certificate(self):
        call = "verify duel -i '6 150 6 150' --force --certificate old"
        self.interrupt(call, self.has_begun_a_draft)
        self.assertEqual(self.new_files(), [])

    def test_an_interrupt_before_a_page(self):
        def has_run_its_solution(_):
            return (self.folder / "ran").exists()

        solution = "sh -c ': > ran; exec sleep 600'"
        call = f"audit {DUEL} --force --html old --time-limit 600 -- {solution}"
        self.interrupt(call, has_run_its_solution)
        self.assertEqual(self.new_files(), [self.folder / "ran"])

    def test_an_interrupt_among_generated_tests(self):
        call = "gen race --set W=1..1000 --count 100000 --out tests --threads 4"
        self.interrupt(call, lambda _: len(list(self.folder.glob("tests/*.ans"))) > 20)
        for file in self.new_files():
            shape = {".in": r"(\d+ ){4}\d+\n", ".ans": r"\d+\n"}.get(file.suffix)
            self.assertIsNotNone(shape, file)
            self.assertRegex(file.read_text(), rf"\A{shape}\Z")


if __name__ == "__main__":
    unittest.main()
