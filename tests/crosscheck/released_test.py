"""Certificates that release 0.1.0 wrote must recheck for good, each with the output beside it.

The files are never written anew. misread.cert holds a model whose `&` and `1/4` do not mean what
their author did: what it proves is what that release made of them.
"""

import unittest
from pathlib import Path

from certifying import TRUE, probity

RELEASED = Path(__file__).with_name("released")


class Released(unittest.TestCase):
    def test_each_certificate_proves_its_output(self):
        certificates = sorted(RELEASED.glob("*.cert"))
        self.assertEqual([path.stem for path in certificates], ["duel", "game", "misread"])
        for path in certificates:
            with self.subTest(path.name):
                done = probity("recheck", path)
                self.assertEqual((done.returncode, done.stderr), (TRUE, ""))
                *output, verdict = done.stdout.splitlines(keepends=True)
                self.assertEqual("".join(output), path.with_suffix(".out").read_text())
                self.assertRegex(verdict, "^verified: .* and is the model's$")


if __name__ == "__main__":
    unittest.main()
