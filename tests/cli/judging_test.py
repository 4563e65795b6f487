"""Verdicts against Python's fractions, and on outputs too large for a transcript."""

import contextlib
import itertools
import json
import math
import os
import random
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

PROBITY = os.environ.get("PROBITY", "./probity")
MEBIBYTE = 1 << 20


def spell(value, places, chance):
    """A multiple of 10 ** -places, with its point anywhere and an exponent to make up for that."""
    digits = str(abs(value) * 10**places)
    sign = "-" if value < 0 else chance.choice(["", "", "+"])
    after = chance.choice([places, chance.randrange(places + 5)])
    digits = digits.zfill(after + chance.randrange(2))
    split = len(digits) - after
    exponent = f"e{after - places}" if after != places else ""
    return f"{sign}{digits[:split]}.{digits[split:]}{'0' * chance.randrange(3)}{exponent}"


def near(point, chance):
    places = chance.choice([0, 1, 3, 9, 18, 70, 600])
    value = round(point, places) + Fraction(chance.randint(-1, 1), 10**places)
    return value, spell(value, places, chance)


class JudgingTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.exact = Path(folder.name, "exact.txt")

    def judge(self, call, pieces):
        """Writes the pieces for as long as probity wants them."""
        with subprocess.Popen(
            [PROBITY, *call, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as process:
            with contextlib.suppress(BrokenPipeError):
                for piece in pieces:
                    process.stdin.write(piece)
            process.stdin.close()
            verdict = json.load(process.stdout)
        self.assertEqual(process.returncode, 0 if verdict["accepted"] else 1)
        return verdict

    def assert_verdicts(self, trials):
        counts = [0, 0]
        for call, token, right in trials:
            self.assertEqual(self.judge(call, [token.encode()])["accepted"], right, (call, token))
            counts[right] += 1
        self.assertGreater(min(counts), sum(counts) // 8)

    def test_tolerances_at_their_boundaries(self):
        def trial(chance):
            exact = Fraction(chance.randint(-50, 50), chance.choice([1, 3, 7, 8, 1000, 10**12]))
            size = Fraction(chance.choice(["0", "1e-9", "1e-3", "1/3", "0.999"]))
            option, scale = chance.choice(
                [("--absolute", 1), ("--relative", abs(exact)), ("--tolerance", max(1, abs(exact)))]
            )
            value, token = near(exact + chance.choice([-1, 1]) * size * scale, chance)
            self.exact.write_text(str(exact))
            call = ["compare", self.exact, option, str(size)]
            return call, token, abs(value - exact) <= size * scale

        self.assert_verdicts(trial(random.Random(seed)) for seed in range(300))

    def test_rounded_digits(self):
        def trial(chance):
            exact = Fraction(chance.randint(-5000, 5000), chance.choice([3, 7, 16, 2000]))
            places = chance.randrange(5)
            value, token = near(round(exact, places), chance)
            self.exact.write_text(str(exact))
            call = ["compare", self.exact, "--as", f"decimal:{places}"]
            return call, token, value == round(exact, places)

        self.assert_verdicts(trial(random.Random(seed)) for seed in range(100))

    def test_doubles_around_their_ties(self):
        def trial(chance):
            power = chance.choice([-1074, -1060, -1022, -30, 0, 53, 1023])
            right = math.ldexp(chance.choice([1, -1, chance.uniform(1, 2)]), power)
            beside = math.nextafter(right, chance.choice([-math.inf, math.inf]))
            places = chance.choice([1075, 1076, 1200])
            value = (Fraction(right) + Fraction(beside)) / 2
            value += Fraction(chance.randint(-1, 1), 10**places)
            token = spell(value, places, chance)
            self.exact.write_text(right.hex())
            return ["compare", self.exact, "--as", "double"], token, float(token) == right

        self.assert_verdicts(trial(random.Random(seed)) for seed in range(150))

    def test_enclosures_give_way_at_the_boundary(self):
        def trial(chance):
            engine = chance.choice(["auto", "general"])
            problem, given, exact = chance.choice(
                [("duel", "1 2 1 2", Fraction(11, 27)), ("race", "6 3 2 5 4", Fraction(351, 400))]
            )
            value, token = near(exact + chance.choice([-1, 1]) * Fraction(1, 10**9), chance)
            call = ["check", problem, "-i", given, "--engine", engine, "--as", "decimal"]
            return [*call, "--absolute", "1e-9"], token, abs(value - exact) * 10**9 <= 1

        self.assert_verdicts(trial(random.Random(seed)) for seed in range(100))

    def test_characters_that_straddle_two_reads(self):
        numbers = [f"-{k}" for k in range(1, 40000)]
        self.exact.write_text(" ".join(numbers))
        typeset = "\u00a0\r\n".join([*numbers, "0"]).replace("-", "\u2212")
        for encoding in ("utf-8", "utf-16"):
            verdict = self.judge(["compare", self.exact], [typeset.encode(encoding)])
            self.assertEqual((verdict["verdict"], verdict["line"]), ("extra_output", 40000))

    def judge_duel(self, *parts, form="decimal"):
        call = ["check", "duel", "-i", "1 2 1 2", "--as", form, "--absolute", "1e-9"]
        return self.judge([*call, "--max-memory", "64M"], itertools.chain(*parts))

    def test_an_endless_output_gets_a_verdict(self):
        for piece, kind in [(b"4", "wrong_format"), (b"0.407407407\n", "extra_output")]:
            self.assertEqual(self.judge_duel(itertools.repeat(piece * MEBIBYTE))["verdict"], kind)

    def test_a_gigabyte_is_read_to_its_end(self):
        blanks = itertools.repeat(b" \n" * (MEBIBYTE // 2), 1024)
        verdict = self.judge_duel([b"0.407407407"], blanks, [b"x"])
        self.assertEqual((verdict["found"], verdict["line"]), ("x", 512 * MEBIBYTE + 1))

    def test_millions_of_digits(self):
        self.assertTrue(self.judge_duel([b"0.", b"407" * 5 * MEBIBYTE])["accepted"])
        # These are the digits of 11/27 + 1e-9, up to the last.
        boundary = [b"0.407407408", b"407" * 100000]
        self.assertTrue(self.judge_duel(boundary, [b"407"])["accepted"])
        self.assertFalse(self.judge_duel(boundary, [b"408"])["accepted"])
        long_fraction = [b"11" * MEBIBYTE, b"/", b"27" * MEBIBYTE]
        self.assertIn("1000000 digits", self.judge_duel(long_fraction, form="fraction")["message"])


if __name__ == "__main__":
    unittest.main()
