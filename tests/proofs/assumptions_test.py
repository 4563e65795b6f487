"""proofs/check.py refuses every way to leave a result unproved. `make proofs` runs this."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "proofs" / "check.py"


def check(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Sample.v").write_text(text)
        return subprocess.run([sys.executable, CHECK, folder, Path(folder, "out")],
                              capture_output=True, text=True)


class Assumptions(unittest.TestCase):
    def assert_refused(self, text, culprit):
        result = check(text)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertIn(culprit, result.stderr.splitlines()[-1])

    def test_a_whole_proof_passes(self):
        result = check("Theorem plain : True. Proof. exact I. Qed.")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("Sample.plain assumes nothing", result.stdout)

    def test_a_wrong_proof(self):
        self.assert_refused("Theorem wrong : False. Proof. exact I. Qed.", "Sample.v failed")

    def test_an_admitted_lemma_that_nothing_uses(self):
        self.assert_refused("Lemma unused : False. Admitted.", "Sample.unused")

    def test_an_axiom_with_a_permitted_name(self):
        self.assert_refused("Module Classical_Prop. Axiom classic : False. End Classical_Prop.\n"
                            "Theorem wrong : False. Proof. exact Classical_Prop.classic. Qed.",
                            "Sample.Classical_Prop.classic")

    def test_another_axiom_of_the_standard_library(self):
        self.assert_refused("Require Import ProofIrrelevance.\n"
                            "Theorem same (a b : True) : a = b. apply proof_irrelevance. Qed.",
                            "proof_irrelevance")

    def test_unchecked_recursion(self):
        self.assert_refused("Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n.\n"
                            "Set Guard Checking. Theorem wrong : False. exact (loop 0). Qed.",
                            "Sample.loop")


if __name__ == "__main__":
    unittest.main()
