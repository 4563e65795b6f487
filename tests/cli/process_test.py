"""What a transcript cannot show: terminals, signals, and input that never comes."""

import os
import pty
import select
import signal
import subprocess
import unittest

PROBITY = os.environ.get("PROBITY", "./probity")
BOARD = "10 " + " ".join(f"{k} {k + 9}" for k in range(1, 11))
LONG_CALL = [PROBITY, "solve", "frenzy", "-i", BOARD, "--threads", "1", "--max-work", "1e15"]
ERASE_LINE = b"\r\x1b[K"


class ProcessTest(unittest.TestCase):
    def start(self, call, **streams):
        process = subprocess.Popen(
            call,
            env={**os.environ, "TERM": "xterm"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **streams,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def open_ends(self, ends):
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def read_until(self, screen, ending):
        shown = b""
        while not shown.endswith(ending):
            self.assertTrue(select.select([screen], [], [], 60)[0], shown)
            shown += os.read(screen, 4096)
        return shown

    def test_an_interrupt_erases_the_progress_line(self):
        screen, terminal = self.open_ends(pty.openpty())
        process = self.start(LONG_CALL, stderr=terminal)
        self.assertRegex(self.read_until(screen, b" s)\x1b[K"), rb"^\r\w")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.read_until(screen, ERASE_LINE)

    def test_the_timeout_fires_where_nothing_polls_it(self):
        silent, _ = self.open_ends(os.pipe())
        call = [PROBITY, "solve", "frenzy", "--timeout", "0.05"]
        process = self.start(call, stdin=silent, stderr=subprocess.PIPE)
        self.assertIn(b"0.05 s (--timeout raises it)", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 3)

    def test_a_model_without_input_does_not_wait_for_any(self):
        silent, _ = self.open_ends(os.pipe())
        model = os.path.join(os.path.dirname(__file__), "../../models/craps.prob")
        process = self.start([PROBITY, "solve", model], stdin=silent, stdout=subprocess.PIPE)
        self.assertIn(b"244/495", process.communicate(timeout=60)[0])


if __name__ == "__main__":
    unittest.main()
