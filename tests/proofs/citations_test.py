"""Every Coq result that the code or a page cites exists, and proofs/README.md states every theorem.
A citation is `File.name`, for a name in proofs/coq/File.v. This needs no Coq."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CITATION = re.compile(r"\b[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*\.[a-z][a-z0-9]*(?:_[a-z0-9]+)+\b")


def declared(kinds):
    return {f"{path.stem}.{name}" for path in ROOT.glob("proofs/coq/*.v")
            for name in re.findall(rf"^ *(?:{kinds}) (\w+)", path.read_text(), re.MULTILINE)}


def cited(*patterns):
    return {(name, str(path.relative_to(ROOT))) for pattern in patterns
            for path in ROOT.glob(pattern) for name in CITATION.findall(path.read_text())}


class Citations(unittest.TestCase):
    def assert_all_among(self, citations, names):
        self.assertTrue(citations)
        self.assertEqual([each for each in sorted(citations) if each[0] not in names], [])

    def test_code_cites_results_that_exist(self):
        self.assert_all_among(cited("src/**/*.[ch]"), declared("Theorem|Lemma"))

    def test_pages_cite_names_that_exist(self):
        self.assert_all_among(cited("proofs/*.md", "docs/certificates.md", "docs/verify.md"),
                              declared("Theorem|Lemma|Definition"))

    def test_the_readme_states_every_theorem(self):
        self.assert_all_among({(name, "proofs/README.md") for name in declared("Theorem")},
                              {name for name, _ in cited("proofs/README.md")})


if __name__ == "__main__":
    unittest.main()
