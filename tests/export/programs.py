"""Exports, compiles and runs programs. CXX names the compiler, and TESTLIB a folder that has
testlib.h if the compiler does not find it by itself."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROBITY = os.path.abspath(os.environ.get("PROBITY", "./probity"))
COMPILER = [*shlex.split(os.environ.get("CXX") or "c++"), "-std=c++17"]
COMPILER += ["-isystem", os.environ["TESTLIB"]] if "TESTLIB" in os.environ else []
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SKIPPED = 77


def run(*call, stdin=b""):
    return subprocess.run([*map(str, call)], input=stdin, capture_output=True, timeout=120)


def has_testlib():
    return not run(*COMPILER, "-E", "-x", "c++", "-", stdin=b'#include "testlib.h"').returncode


def mutated(text, chance, pieces):
    """With up to two of its bytes, tokens or lines changed. `pieces` are what may be put in."""
    for _ in range(chance.choice([1, 1, 1, 2])):
        separator = chance.choice([None, b" ", b" ", b"\n"])
        parts = text.split(separator) if separator else [bytes([byte]) for byte in text] or [b""]
        at, other = chance.randrange(len(parts)), chance.choice(parts)
        piece = chance.choice(pieces)
        head, newline, tail = parts[at].partition(b"\n")
        parts[at:at + 1] = chance.choice([
            [], [other], [other, parts[at]], [piece], [piece + newline + tail],
            [piece + newline + tail], [piece + parts[at]], [head + piece + newline + tail],
        ])
        text = (separator or b"").join(parts)
    return text


class ExportTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.model = self.folder / "model.prob"

    def probity(self, command, *arguments, stdin=b""):
        return run(PROBITY, command, self.model, *arguments, stdin=stdin)

    def build(self, role, protocol, *options, warnings=WARNINGS):
        exported = self.probity("export", role, "--protocol", protocol, *options)
        self.assertEqual(exported.returncode, 0, exported.stderr.decode())
        program = self.folder / f"{protocol}_{role}"
        compiled = run(*COMPILER, *warnings, "-x", "c++", "-o", program, "-", stdin=exported.stdout)
        self.assertEqual(compiled.returncode, 0, compiled.stderr.decode()[:4000])
        return program


def main():
    if not shutil.which(COMPILER[0]):
        sys.exit(SKIPPED)
    unittest.main()
