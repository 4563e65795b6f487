"""Compiles all the headers of src/ in one file, so that no name has two meanings."""

import os
import shlex
import subprocess
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
INCLUDES = "".join(f'#include "{header}"\n' for header in sorted(SOURCES.rglob("*.h")))


def compile_text(text):
    """With the command that `make check` passes on."""
    command = [*shlex.split(os.environ["COMPILE"]), "-fsyntax-only", "-x", "c", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True)


class Headers(unittest.TestCase):
    def test_all_compile_together(self):
        done = compile_text(INCLUDES)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_second_meaning_is_found(self):
        done = compile_text(INCLUDES + "typedef struct { int other; } pb_run;\n")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("pb_run", done.stderr)


if __name__ == "__main__":
    unittest.main()
