"""The proved checker and `recheck --arithmetic` give the same verdict on good and on tampered
certificates. `make proofs` runs this in the build folder."""
import collections
import re
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "crosscheck"))
import borderlines  # noqa: E402
import forgeries  # noqa: E402
from certifying import FALSE, MALFORMED, ROOT, SAMPLES, TRUE, CertificateTest, recheck  # noqa: E402
from tampering import tamper  # noqa: E402

CHECKER = "coq/proved-checker"
NOT_JUDGED = 3
STATUSES = {"true": TRUE, "false": FALSE, "malformed": MALFORMED, "not judged": NOT_JUDGED}

MODELS = {"coupon_collector": "6", "craps": "", "dice_pool": "3 4 2", "penney": "3 THH HHT",
          "gamblers_ruin": "10 5 18/37"}
KEYWORDS = ("cell lost visits ending factor value square residue nearest float never discard prob "
            "expect variance constant add subtract multiply divide up unchecked").split()


def has_decisions(text):
    return re.search(r"^state \d+ (choose|oppose)", text, re.MULTILINE)


class Agreement(CertificateTest):
    def good_certificates(self):
        stored = [text for text in SAMPLES.values() if not has_decisions(text)]
        return stored + [self.certify(ROOT / "models" / f"{name}.prob", given)
                         for name, given in MODELS.items()]

    def verdicts(self, text):
        """Of the proved checker and of recheck."""
        path = self.folder / "judged.cert"
        path.write_bytes(text.encode())
        proved = subprocess.run([CHECKER, path], capture_output=True, text=True)
        # OCaml also exits with 2 when it crashes.
        self.assertEqual(STATUSES[proved.stdout.split(":")[1].strip()], proved.returncode)
        return proved.returncode, recheck(text, "--arithmetic")[0]

    def test_good_certificates(self):
        texts = self.good_certificates()
        self.assertEqual(set(KEYWORDS) - set("".join(texts).split()), set())
        for text in texts:
            untidy = "\ufeff" + text.replace("\n", "\r\n\n").replace("\nedge ", "\n edge\t")
            self.assertEqual(self.verdicts(text), (TRUE, TRUE), text[:2000])
            self.assertEqual(self.verdicts(untidy), (TRUE, TRUE), untidy[:2000])

    def test_tampered_certificates(self):
        seen = collections.Counter()
        for number, text in enumerate(self.good_certificates()):
            for spoilt in tamper(text, 2):
                proved, plain = self.verdicts(spoilt.text)
                with self.subTest(certificate=number, kind=spoilt.kind, line=spoilt.line):
                    self.assertEqual(proved, plain)
                    self.assertIn(proved, spoilt.effect.arithmetic)
                seen[proved] += 1
        print(f"tampered: {seen[FALSE]} false, {seen[MALFORMED]} malformed,",
              f"{seen[TRUE]} still consistent")
        self.assertGreater(min(seen[FALSE], seen[MALFORMED]), 100)

    def test_forgeries(self):
        for _, case in forgeries.WITHOUT_DECISIONS:
            self.assertEqual(self.verdicts(forgeries.certificate(case)), (FALSE, FALSE), case)

    def test_forms_at_the_borderline(self):
        for text, is_true in borderlines.every_case():
            verdict = TRUE if is_true else FALSE
            self.assertEqual(self.verdicts(text), (verdict, verdict), text)

    def test_decisions_are_not_judged(self):
        for name in ("contest", "detours"):
            self.assertEqual(self.verdicts(SAMPLES[name]), (NOT_JUDGED, TRUE))


if __name__ == "__main__":
    unittest.main()
