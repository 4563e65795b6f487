"""What the tests of certificates share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROBITY = os.environ.get("PROBITY", "./probity")
ROOT = Path(__file__).resolve().parents[2]
TRUE, FALSE, MALFORMED = range(3)

# Every later release must accept these, so they are never written anew.
SAMPLES = {path.stem: path.read_text()
           for path in sorted(Path(__file__).with_name("certificates-v1").glob("*.cert"))}


def probity(*arguments, stdin=""):
    return subprocess.run([PROBITY, *arguments], input=stdin, capture_output=True,
                          encoding="utf-8", errors="replace")


def recheck(text, *options):
    """The exit status, and the report unless the certificate is malformed."""
    done = probity("recheck", "-", "--json", *options, stdin=text)
    # A sanitizer also exits with 1, but leaves no report.
    return done.returncode, None if done.returncode == MALFORMED else json.loads(done.stdout)


def exact_answers(report):
    return [answer["exact"] for answer in report["answers"]]


class CertificateTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save_model(self, model):
        path = self.folder / "model.prob"
        path.write_text(model, encoding="utf-8")
        return path

    def certify(self, problem, given="", *options):
        path = self.folder / "written.cert"
        done = probity("verify", problem, "--certificate", path, *options, stdin=given)
        self.assertEqual(done.returncode, 0, (problem, given, done.stderr))
        return path.read_text()

    def assert_proves_the_solution(self, text, problem, given="", *options):
        status, report = recheck(text)
        self.assertEqual((status, report and report["reason"]), (TRUE, None), (problem, given))
        self.assertEqual(report["output"], probity("solve", problem, *options, stdin=given).stdout)
        return report
