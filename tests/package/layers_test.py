"""Holds the includes of src/ to the order of the folders in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)


def included_folders(folder):
    sources = list((ROOT / "src" / folder).rglob("*.[ch]"))
    return {
        (name, source.name)
        for source in sources
        for name in re.findall(r'^#include "(\w+)/', source.read_text(), re.MULTILINE)
    }


class Layers(unittest.TestCase):
    def assert_includes_only(self, folder, allowed):
        strays = [pair for pair in included_folders(folder) if pair[0] not in allowed]
        self.assertEqual(strays, [], f"in src/{folder}")

    def test_every_folder_is_described(self):
        folders = {source.parent.name for source in (ROOT / "src").glob("*/*.c")}
        self.assertIn("base", folders)
        self.assertLessEqual(folders, set(LAYERS))

    def test_includes_point_upwards(self):
        for place, folder in enumerate(LAYERS):
            self.assert_includes_only(folder, LAYERS[: place + 1])

    def test_the_two_routes_to_an_answer_are_independent(self):
        self.assert_includes_only("solvers", ["base", "number", "solvers"])
        self.assert_includes_only("engine", ["base", "number", "chain", "engine"])


if __name__ == "__main__":
    unittest.main()
