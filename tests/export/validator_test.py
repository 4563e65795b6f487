"""Exported validators against `validate`, on valid inputs and on their mutations."""

import random
import unittest
from collections import Counter

from programs import ExportTest, has_testlib, main, mutated, run

PIECES = [
    *(b"%d" % number for number in [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 9, 10, -1, 2**31, 2**63, 10**30]),
    *b"-0 +1 01 1. .5 0.5 0.50 0.25 1e0 1/2 2/4 1/0 1/02 -0.0 0x1 a b ab ba z , . # end".split(),
    *[b"", b" ", b"\n", b"\r", b"\t", b"\0", b"\xb1", b"\xe1", b"\xff", b"\xc1\xa1"],
    *(text.encode() for text in ["\u00a0", "\u2212", "\ufeff", "é"]),
]

# Each is the body of a case, and inputs that it takes.
LAYOUTS = {
    "read a in -3..3, b in a..10 ** 30; require a * b % 7 != 5": ["-1 3", f"2 {10**30}"],
    "read x; read y in 0.00..1.00, z in 1e-9..1; require x + y != z": ["-7/2\n0.25 0.000000001"],
    "read p in 0..1 places 0..2, q places 1, r in 0..5 / 2 places 0": ["0.5 2.0 2", "1 -0.5 0"],
    "read n in 0..4, a[i in 0..n - 1] in i..5 distinct; read b[1..n] increasing": [
        "3 1 4 2\n1/2 0.75 3", "0\n"],
    "read h, w in 0..2, t[1..h][1..w] in 0..9 distinct, k in 1..2": ["2 2 1 2\n3 4\n1", "0 1 2"],
    'read h in 1..2; read g[1..h][0..1] of ".#é"; require g[1] != "##"': ["2\n.é\n##"],
    'read s of "a-c" distinct, t of "a-z0-9-" increasing; require s < t or len(s) == 2': ["ab -1z"],
    'read "n =", n in 0..2, a[1..n] in 0..9, ",", s of "ab", "b.", x, ". "': [
        "n = 0 ,a b. 1.5. ", "n =2 1 2, ab b.0.5 . "],
    'read k in 1..9, "d", s[1..2] of "ab", "a\\"??/\\\\"': ['2daba"??/\\'],
    "read n in 1..5; read u[i], v[i] in 1..n for i in 1..n - 1; require tree(n, u, v)": [
        "4\n1 2\n3 2\n2 4", "1"],
    "read m in 0..4; read u[i], v[i] in 0..4 for i in 1..m\n"
    "require simple(u, v) and connected(0..3, u, v) and acyclic(0..3, u, v)": [
        "4\n0 1\n1 2\n0 2\n3 2"],
    "read u[i] in 1..3 distinct, v[i] in 1..3 for i in 0..1; var adj = neighbours(3, u, v)\n"
    "require len(adj[2]) == 2 and adj[2][1] != 3": ["1 2\n2 3"],
    "read k in 0..2, a[i][1..k] in 1..3 increasing, s[i] of \"ab\" for i in 1..2": [
        "2 1 3 ab\n0 b"],
    "read c[i][j] in i..j + 2 distinct for i in 1..2 for j in 1..i": ["1\n2\n3"],
    "line { read k in 0..2; repeat k { term() } }; line { }": ["2 +d8 -d3\n", "0\n"],
    "var e[1..3] = 0; for i in 3..1 by -1 { read e[i] in 1..4 increasing; if e[i] == 3 { break } }":
        ["1\n2\n4", "1\n3"],
    "read n in 0..3; if n == 0 { stop }; read m in 1..n; require sum_over_cases(m) < 4": [
        "0", "3\n2"],
    "read n in 1..3; if n == 1 { var x = uniform(1, 2) } else { read m in 1..depth(n) }": [
        "1", "3\n3"],
    'read op of "a-z"; require op in ["a", "end"]; if op == "a" { read x in 1..case }': [
        "a\n1", "end"],
    "read a, b in 0..5; require 6 // (a - 3) != b; assert b != 4": ["1 1", "5 0"],
}

FUNCTIONS = """
fn term() { read sign[1..1] of "+-", "d", sides in 1..20 }
fn depth(n) { return n == 0 ? 0 : 1 + depth(n - 1) }
"""


class ValidatorTest(ExportTest):
    def agree(self, program, inputs, flags=()):
        """Returns how often each status came up. An error in the model is 2 for both."""
        statuses = Counter()
        for text in inputs:
            expected = self.probity("validate", "--protocol", "kattis", *flags, stdin=text)
            found = run(program, *flags, stdin=text)
            status = expected.returncode if expected.returncode in (42, 43) else 2
            self.assertEqual(found.returncode, status, (text, expected.stderr, found.stderr))
            statuses[status] += 1
        return statuses

    def try_mutations(self, program, valid, count, flags=()):
        chance = random.Random(1)
        inputs = [mutated(chance.choice(valid), chance, PIECES) for _ in range(count)]
        statuses = self.agree(program, inputs, flags)
        self.assertTrue(statuses[42] and statuses[43], statuses)

    def test_every_way_to_read(self):
        branches = [f"if kind == {kind} {{ {body} }}" for kind, body in enumerate(LAYOUTS)]
        self.model.write_text(
            f"cases until eof\n{FUNCTIONS}read kind in 0..{len(LAYOUTS) - 1}\n"
            + " else ".join(branches) + "\noutput { print 0 }\n"
        )
        program = self.build("validator", "kattis")
        valid = [
            f"{kind}\n{text}\n".encode()
            for kind, texts in enumerate(LAYOUTS.values()) for text in texts
        ]
        for text in valid:
            self.assertEqual(self.agree(program, [text]), {42: 1}, text)
        self.agree(program, [b"", b"\n", *(text + text for text in valid)])
        self.try_mutations(program, valid, 700)

    def test_a_mark_ends_the_cases_and_subtasks_narrow_them(self):
        self.model.write_text(
            'cases until n == 0 and s == "z"\nread n in 1..5, s of "ab" distinct\n'
            'read a[1..n] in 1..9, w[1..n] of "ab"\noutput { print n }\n'
        )
        program = self.build("validator", "kattis")
        valid = [b"2 ab\n3 4 aa\n1 a\n5 b\n0 z\n", b"0 z\n", b"1 b\n2 a\n0 z\n"]
        self.try_mutations(program, valid, 100)
        for settings in "n=1 s=1..1", "a=2..4 cases=1..2", "s=2..3 s=1", "cases=0 n=1e0..5/2":
            flags = [part for setting in settings.split() for part in ("--set", setting)]
            flags.append("case_sensitive")
            self.assertEqual(set(self.agree(program, valid, flags)), {42, 43}, flags)
        for flags in ["--set", "w=1"], ["--set", "n=2..1"], ["--set=n"], ["--set"], ["--fast"]:
            self.assertEqual(self.agree(program, valid[:1], flags), {2: 1})

    def test_cms_takes_a_file_and_keeps_the_ranges_of_the_export(self):
        self.model.write_text("cases in 1..3\nread n in 1..100\noutput { print n }\n")
        program = self.build("validator", "cms", "--set", "n=0x2..50", "--set", "cases=1..2")
        file = self.folder / "input.txt"
        for text, status in (b"2\n2\n50\n", 0), (b"1\n51\n", 1), (b"3\n2\n2\n2\n", 1), (b"0\n", 1):
            file.write_bytes(text)
            self.assertEqual(run(program, file, 1).returncode, status)
            self.assertEqual(run(program, stdin=text).returncode, status)
        self.assertEqual(run(program, self.folder / "absent").returncode, 2)
        message = run(program, stdin=b"2\n2\n101\n").stderr
        self.assertEqual(message, b"invalid: line 3: n = 101 is outside 2..50\n")

    @unittest.skipUnless(has_testlib(), "testlib.h is not installed")
    def test_testlib(self):
        self.model.write_text(
            'read LF in 1..5, inf[1..LF] in 0..9, ensure of "ab"\noutput { print LF }\n'
        )
        program, chance = self.build("validator", "testlib"), random.Random(1)
        for text in (mutated(b"2 1 9 ab\n", chance, PIECES) for _ in range(100)):
            expected = self.probity("validate", "--protocol", "testlib", stdin=text)
            found = run(program, "--group", 1, stdin=text)
            self.assertEqual(found.returncode, expected.returncode, text)
        log = self.folder / "log"
        run(program, "--testOverviewLogFileName", log, stdin=b"1 9 a\n")
        self.assertIn('"LF": min-value-hit\n"inf": max-value-hit\n', log.read_text())


if __name__ == "__main__":
    main()
