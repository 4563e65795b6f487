"""Exported checkers against `check`, on right outputs and on their mutations."""

import random
import re
import unittest
from collections import Counter
from decimal import Decimal
from fractions import Fraction

from programs import ExportTest, has_testlib, main, mutated, run

PIECES = [
    *b"0 1 2 7 -1 - + . , / e 0.5 00 2/4 1/0 /1 .0 e0 E+0 nan -nan inf 0x1p-1 % = A b yes".split(),
    *[b"1e999999999999999999999", b"e-999999999", b"9" * 60, b"", b" ", b"\n", b"\r\n", b"\0"],
    *[b"\xff"],
    *(text.encode() for text in ["\u00a0", "\u2212", "é"]),
]

MODEL = """cases in 1..3
read n in 1..6, name of "a-z0-9."
var x = uniform(1, n)
fn show(k) { if k > 1 { print "k={k}"; return }; print answer(k) }
fn chain(k) { if k > 0 { print k, prob(x == k); chain(k - 1) } }
output FORMAT {
    print "Case #{case}:", n * 1000000, expect(x) * 1000000 / 7
    if n == 2 { print -1 } else { print -prob(x == 1) }
    print [[k, prob(x <= k)] for k in 1..n // 2], "v1.5"
    print "{100 * prob(x == 1)}% ({expect(x)},{n},{variance(x)}) {n}/{n + 1} {name}"
    var verdict = n > 3 ? "Yes={1 / n}" : "no"
    print verdict, ["a", "b 2.5"][n % 2 + 1]
    show(n)
    print "p={1 / n:14}|{-1 / n:<14}|{n:3}|{2 / n:<12} end"
    chain(n % 3)
}
"""
INPUTS = [b"2\n1 a\n6 0.25\n", b"1\n2 b7\n", b"3\n3 x\n4 y\n5 z\n"]


def respelled(text, chance):
    """With one number written in another way, or moved by about the tolerance."""
    found = chance.choice(list(re.finditer(rb"-?\d+(\.\d+)?(e[-+]\d+)?", text)))
    number, nudge = Decimal(found[0].decode()), Decimal(chance.choice(["7e-7", "-7e-7", "3e-6"]))
    spelling = chance.choice([
        f"{number + nudge:f}", f"{number * (1 + nudge):f}", f"{number:e}", f"{number:.20f}",
        f"{number:+f}", f"0{number:f}", f"{number:.7f}", f"{number:.3f}", f"{number + 1}",
        f"{Fraction(number)}", f"{float(number):.17g}",
    ])
    return text[:found.start()] + spelling.encode() + text[found.end():]


class CheckerTest(ExportTest):
    def prepare(self, text, options=()):
        """Returns the right output, and leaves the input and its answer file as `gen` has it."""
        written = self.probity("gen", "-", "--out", self.folder, "--force", *options, stdin=text)
        self.assertEqual(written.returncode, 0, written.stderr)
        self.input, self.answer = self.folder / "01.in", self.folder / "01.ans"
        self.output = self.folder / "output"
        return self.probity("solve", self.input, *options).stdout

    def outputs(self, options, count):
        chance = random.Random(1)
        for text in INPUTS:
            right = self.prepare(text, options)
            yield from [right, self.answer.read_bytes(), b"", right.upper(), right + b"0"]
            yield re.sub(rb" +\|", b"|", re.sub(rb"([=|]) +-", rb"\1-", right))
            for _ in range(count):
                yield respelled(right, chance)
                yield mutated(right, chance, PIECES)

    def agree(self, form, options=(), flags=("case_sensitive",)):
        self.model.write_text(MODEL.replace("FORMAT", form))
        program, statuses = self.build("checker", "kattis", *options), Counter()
        for output in self.outputs(options, 25):
            call = [self.input, self.answer, self.folder, *flags]
            expected = self.probity("check", "--protocol", "kattis", *options, *call, stdin=output)
            reason = (self.folder / "judgemessage.txt").read_bytes()
            found = run(program, *call, stdin=output)
            self.assertEqual(found.returncode, expected.returncode, (output, reason, found.stderr))
            statuses[found.returncode] += 1
        self.assertEqual(set(statuses), {42, 43})
        return program

    def test_a_tolerance(self):
        program = self.agree("decimal 9 tolerance 10 ** -6")
        output = self.prepare(b"1\n3 a\n").replace(b"-0.333333333", b"-0.333")
        for flags, status in [
            ("", 43), ("float_tolerance 1e-3", 42), ("float_relative_tolerance 9e-4", 43),
            ("float_tolerance 1e-9 float_absolute_tolerance 1e-3", 42), ("float_tolerance 1", 2),
            ("float_tolerance", 2), ("float_tolerance -1", 2), ("quickly", 2),
        ]:
            call = [self.input, self.answer, self.folder, *flags.split()]
            expected = self.probity("check", "--protocol", "kattis", *call, stdin=output)
            found = run(program, *call, stdin=output)
            self.assertEqual((found.returncode, expected.returncode), (status, status), flags)

    def test_rounded_digits_in_any_case(self):
        self.agree("scientific 3", flags=())

    def test_residues(self):
        self.agree("mod 1000000007")

    def test_fractions(self):
        self.agree("", flags=["case_sensitive", "space_change_sensitive"])

    def test_doubles(self):
        self.agree("", ["--as", "double"])

    def test_the_edge_of_the_tolerance_and_other_answer_files(self):
        self.model.write_text(
            "read n in 1..9\noutput decimal 3 tolerance 1e-6 relative { print n, n / 2 }\n"
        )
        program = self.build("checker", "cms")
        self.prepare(b"2\n")
        for answer, output, score in [
            ("2 1.000", "2 1.000001", b"1.0\n"),
            ("2 1.000", "2 0.999999", b"1.0\n"),
            ("2 1.000", "2 1.000001" + "0" * 100000 + "1", b"0.0\n"),
            ("2 1.000", "2 0.999998" + "9" * 100000, b"0.0\n"),
            ("2 1.000", "2.0000001 1", b"0.0\n"),
            ("2 1.000", "2 nan", b"0.0\n"),
            ("2 0.000", "2 1e-999999999999", b"0.0\n"),
            ("2 1", "2 1.0000005", b"1.0\n"),
            ("2.000 1.000", "2 1.0000005", b"1.0\n"),
            ("2.000 1.000", "2.0000001 1", b"0.0\n"),
            ("2 nan", "2 nan", b""),
            ("", "", b""),
        ]:
            self.answer.write_text(answer)
            self.output.write_text(output)
            found = run(program, self.input, self.answer, self.output)
            self.assertEqual((found.stdout, found.returncode), (score, 0 if score else 2), output)

    @unittest.skipUnless(has_testlib(), "testlib.h is not installed")
    def test_testlib(self):
        self.model.write_text(MODEL.replace("FORMAT", "decimal 9 tolerance 1e-6"))
        program = self.build("checker", "testlib")
        for output in self.outputs([], 15):
            self.output.write_bytes(output)
            call = [self.input, self.output, self.answer]
            expected = self.probity("check", "--protocol", "testlib", *call)
            found = run(program, *call)
            self.assertEqual(found.returncode, expected.returncode, (expected.stderr, found.stderr))


if __name__ == "__main__":
    main()
