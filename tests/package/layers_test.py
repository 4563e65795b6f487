"""Holds the includes of src/ to the order of the folders in docs/architecture.md, and
the modules of a folder to some order of their own."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)

# The folders in which some modules still need each other.
TANGLED = {"audit", "cli", "judge", "model", "number"}


def included_folders(folder):
    sources = list((ROOT / "src" / folder).rglob("*.[ch]"))
    return {
        (name, source.name)
        for source in sources
        for name in re.findall(r'^#include "(\w+)/', source.read_text(), re.MULTILINE)
    }


def module_needs(texts):
    """By module, the others that it needs. `texts` has a folder's files by their names in includes.

    A module is a header with its source. A source without a header of its own belongs to the header
    that declares its functions. A header needs what it includes, and whoever defines its functions.
    """

    def functions(text, ending):
        signature = r"^(?!static|typedef)\w[\w *]*\b(\w+)\([^;{]*\)"
        return set(re.findall(signature + ending, text, re.M))

    headers = {name[:-2]: functions(text, ";") for name, text in texts.items() if name[-1] == "h"}
    needs = {}
    for name, text in texts.items():
        defined = functions(text, r"\s*\{")
        declaring = [header for header in sorted(headers) if headers[header] & defined]
        module = name[:-2] if name[:-2] in headers or not declaring else declaring[0]
        included = re.findall(r'^#include "(.+)\.h"', text, re.M)
        needs.setdefault(module, set()).update(set(included) & set(headers))
        for header in declaring:
            needs.setdefault(header, set()).add(module)
    return {module: others - {module} for module, others in needs.items()}


def find_circle(texts):
    try:
        graphlib.TopologicalSorter(module_needs(texts)).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


class Circles(unittest.TestCase):
    def test_the_modules_of_a_folder_form_layers(self):
        for folder in sorted(set(LAYERS) - TANGLED):
            files = (ROOT / "src" / folder).rglob("*.[ch]")
            texts = {str(file.relative_to(ROOT / "src")): file.read_text() for file in files}
            with self.subTest(folder):
                self.assertEqual(find_circle(texts), [])

    def test_a_circle_of_includes_is_found(self):
        texts = {"a.h": "", "b.h": '#include "a.h"', "b.c": '#include "b.h"'}
        self.assertEqual(find_circle(texts), [])
        self.assertEqual(set(find_circle({**texts, "a.c": '#include "b.h"'})), {"a", "b"})

    def test_a_shared_header_hides_no_circle(self):
        texts = {"a.h": "void f(void);", "b.h": '#include "a.h"'}
        for source in "b.c", "c.c":
            definition = {source: '#include "b.h"\nvoid f(void)\n{\n}'}
            self.assertEqual(set(find_circle({**texts, **definition})), {"a", "b"})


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
        self.assert_includes_only("built_ins", ["base", "number", "built_ins"])
        self.assert_includes_only("engine", ["base", "number", "chain", "engine"])


def syntax_in(text):
    """What a text uses of the syntax tree: headers, declared names, and fields that lead there."""
    declared = set(re.findall(r"\b(?:pb|PB)_\w+", (ROOT / "src/model/syntax/tree.h").read_text()))
    of_syntax = re.compile(r"pb_(node|symbol|tree|function)(_\w+)?|PB_NODE_\w+")
    names = {name for name in declared if of_syntax.fullmatch(name)}
    return [
        *re.findall(r'#include "model/(?:syntax|check)/', text),
        *sorted(names & set(re.findall(r"\w+", text))),
        *re.findall(r"(?:->|\w\.)(?:tree|node|symbol|origins|mentions)\b", text),
    ]


class Syntax(unittest.TestCase):
    def test_later_layers_see_no_syntax(self):
        for folder in LAYERS[LAYERS.index("model") + 1:]:
            for source in (ROOT / "src" / folder).rglob("*.[ch]"):
                # The first two cannot include model/ at all, and the third translates it.
                if folder not in ("engine", "built_ins", "export"):
                    self.assertEqual(syntax_in(source.read_text()), [], source)

    def test_each_way_to_reach_it_is_found(self):
        for text in '#include "model/syntax/tree.h"', "PB_NODE_NAME", "item->node", "program.tree":
            self.assertEqual(len(syntax_in(text)), 1, text)


if __name__ == "__main__":
    unittest.main()
