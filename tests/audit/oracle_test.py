"""Holds audit's figures to recurrences that are written out here and rounded in fractions."""

import json
import math
import os
import subprocess
import tempfile
import unittest
from decimal import Context, Decimal
from fractions import Fraction as F
from pathlib import Path

PROBITY = Path(os.environ.get("PROBITY", "probity")).resolve()
HERE = Path(__file__).resolve().parent
MODELS = HERE.parents[1] / "models"
# The bits of the significand, and the exponent of the least subnormal.
TYPES = {"binary32": (24, -149), "binary64": (53, -1074), "x87": (64, -16445),
         "binary128": (113, -16494)}


def ulp(value, name):
    bits, least = TYPES[name]
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    exponent += abs(value) >= F(2) ** exponent
    return F(2) ** (max(exponent - bits, least) if value else least)


def rounder(name):
    return lambda value: round(value / ulp(F(value), name)) * ulp(F(value), name)


def exactly(value):
    return F(value)


def figure(value):
    return Context(prec=3).divide(Decimal(value.numerator), Decimal(value.denominator))


def errors(found, truth, name="binary64"):
    error = abs(F(found) - truth)
    return {"absolute_error": figure(error), "relative_error": figure(error / abs(truth)),
            "ulps": figure(error / ulp(truth, name))}


def audit(model, *arguments, status=0):
    with tempfile.TemporaryDirectory() as folder:
        if "\n" in str(model):
            Path(folder, "model.prob").write_text(model)
            model = "model.prob"
        done = subprocess.run([PROBITY, "audit", model, "--json", *arguments], cwd=folder,
                              capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout, parse_float=Decimal)


class AuditTest(unittest.TestCase):
    def assert_errors(self, figures, expected):
        self.assertEqual({key: figures[key] for key in expected}, expected)

    def assert_types(self, report, recurrence):
        truth = recurrence(exactly)
        for name in TYPES:
            with self.subTest(name):
                found, worst = recurrence(rounder(name)), report["methods"][name]["worst"]
                self.assert_errors(worst, errors(found, truth, name))
                if worst["bound"] is not None:
                    self.assertGreaterEqual(F(worst["bound"]), abs(found - truth))


STREAK = """read n in 1..20000
var all = true
for i in 1..n { if not chance(1/3) { all = false
    stop } }
output decimal 9 tolerance 1e-9 relative { print prob(all) }
"""


def streak(r, n):
    value = F(1)
    for _ in range(n):
        value = r(r(F(1, 3)) * value)
    return value


def birthday(r, people, days):
    value = F(0)
    for taken in reversed(range(people)):
        value = r(r(F(taken, days)) + r(r(1 - F(taken, days)) * value))
    return value


HADDAD_MONMEGE = """read n in 1..1000
var x = n
while 0 < x < 2 * n {
    if x == n { x += chance(7/10) ? -1 : 1 }
    else if chance(1/2) { x += x < n ? -1 : 1 }
    else { x = n }
}
output decimal 9 tolerance 1e-6 { print prob(x == 0) }
"""


class Types(AuditTest):
    def test_a_plain_recurrence(self):
        report = audit(MODELS / "birthday.prob", "-i", "23 365")
        self.assert_types(report, lambda r: birthday(r, 23, 365))

    def test_worst_median_and_worst_input(self):
        report = audit(MODELS / "birthday.prob", "--count", "21", "--set", "people=5..40",
                       "--set", "days=100..400")
        texts = [entry["input"] for entry in report["inputs"]]
        self.assertEqual(len(set(texts)), 21)
        for name in TYPES:
            found = [errors(*(birthday(r, *map(int, text.split()))
                              for r in (rounder(name), exactly)), name) for text in texts]
            method = report["methods"][name]
            for key in found[0]:
                ranked = sorted(entry[key] for entry in found)
                self.assertEqual((method["median"][key], method["worst"][key]),
                                 (ranked[10], ranked[20]))
            if name != "binary32":
                self.assertEqual(found[texts.index(method["worst_input"])]["absolute_error"],
                                 method["worst"]["absolute_error"])

    def test_cancellation_in_the_output(self):
        report = audit("var miss = chance(1 - 1 / 3**20)\n"
                       "output decimal 9 tolerance 1e-9 relative { print 1 - prob(miss) }")
        self.assert_types(report, lambda r: r(1 - r(1 - F(1, 3**20))))
        self.assertEqual([report["methods"][name]["failed"] for name in TYPES], [1, 1, 0, 0])
        self.assertEqual(report["methods"]["binary32"]["vanished"], 1)

    def test_a_power_is_rounded_once(self):
        for exponent in 500, -500:
            report = audit(f"output {{ print answer(100 / 101) ** {exponent} }}\n")
            self.assert_types(report, lambda r: r(r(F(100, 101)) ** exponent))

    def test_a_long_power_is_within_half_an_ulp(self):
        report = audit("output decimal 15 tolerance 1e-15 {\n"
                       "print answer(1 - 2 ** -30) ** 1000000 }")
        self.assertLessEqual(report["methods"]["binary64"]["worst"]["ulps"], 0.5)
        self.assertEqual([report["methods"][name]["failed"] for name in TYPES], [1, 0, 0, 0])

    def test_cancellation_in_a_variance(self):
        def variance(r):
            p, q, low, high = r(F(1, 3)), r(F(2, 3)), F(10**6), F(10**6 + 1)
            mean = r(r(p * high) + r(q * low))
            return r(r(r(p * r(high * high)) + r(q * r(low * low))) - r(mean * mean))
        report = audit("var x = chance(1/3) ? 1000001 : 1000000\n"
                       "output { print variance(x), prob(x == 0) }")
        self.assert_types(report, variance)

    def test_the_complement_cancels(self):
        opposite = 0.0
        for _ in range(30):
            opposite = 2 / 3 + 1 / 3 * opposite
        method = audit(STREAK, "-i", "30")["methods"]["complement"]
        self.assert_errors(method["worst"], errors(1 - opposite, F(1, 3**30)))
        self.assertEqual(method["failed"], 1)

    def test_underflow(self):
        for n, underflows, vanished in ((70, 0, 0), (90, 1, 0), (670, 2, 1), (700, 2, 2)):
            report = audit(STREAK, "-i", str(n))
            self.assert_types(report, lambda r: streak(r, n))
            for key, count in (("underflows", underflows), ("vanished", vanished)):
                self.assertEqual([report["methods"][name][key] for name in TYPES],
                                 [1] * count + [0] * (4 - count))

    def test_an_error_beyond_every_type(self):
        worst = audit(STREAK, "-i", "12000")["methods"]["binary128"]["worst"]
        self.assert_errors(worst, errors(0, F(1, 3**12000), "binary128"))

    def test_a_cycle(self):
        report = audit("loop { var k = uniform(1, 3000)\n if k <= 2 { break } }\n"
                       "var won = chance(1/3)\noutput { print prob(won) }")

        # The start is a state of its own, one step before the cycle.
        def step(r, cycle):
            return r(r(r(F(2, 3000)) * r(F(1, 3))) + r(r(F(2998, 3000)) * cycle))
        self.assert_types(report, lambda r: step(r, r(step(r, 0) / r(1 - r(F(2998, 3000))))))
        for key, threshold in (("iterate_1e-6", 1e-6), ("iterate_1e-12", 1e-12)):
            last, value = -1.0, 0.0
            while value - last > threshold:
                last, value = value, 2 / 3000 * (1 / 3) + 2998 / 3000 * value
            found = step(rounder("binary64"), F(value))
            self.assert_errors(report["methods"][key]["worst"], errors(found, F(1, 3)))

    def test_iteration_stops_far_from_the_truth(self):
        methods = audit(HADDAD_MONMEGE, "-i", "50")["methods"]
        for key in ("iterate_1e-6", "iterate_1e-12"):
            self.assertEqual(methods[key]["worst"]["absolute_error"], Decimal("0.7"))
            self.assertEqual(methods[key]["unfinished"], 0)
        self.assertEqual(methods["summed_pivots"]["failed"], 0)

    def test_a_choice_and_an_observation(self):
        report = audit("var safe = choose(0, 1)\nvar won = chance(safe ? 3/7 : 1/3)\n"
                       "output { print max_prob(won) }")
        self.assert_types(report, lambda r: r(F(3, 7)))
        report = audit("var x = uniform(1, 7)\nvar one = x == 1\nobserve x <= 3\n"
                       "output { print prob(one) }")
        self.assert_types(report, lambda r: r(r(F(1, 7)) / r(r(F(1, 7)) + r(F(2, 7)))))

    def test_an_error_of_just_the_tolerance_passes(self):
        model = "var hit = chance(1/3)\noutput { print prob(hit) }"
        error = F(1, 3) - F(1 / 3)
        for tolerance, failed in ((error, 0), (error - F(1, 10**90), 1)):
            report = audit(model, "--absolute", str(tolerance))
            self.assertEqual(report["methods"]["binary64"]["failed"], failed)

    def test_near_ties(self):
        model = "read k in 0..30\nvar hit = chance(0.145 + (k < 3 ? k / 1000 : 1 / 10**k))\n" \
                "output decimal 2 { print prob(hit) }"
        for form in ("decimal:2", "significant:2"):
            report = audit(model, "--count", "31", "--as", form)
            distances = {int(report["inputs"][tie["index"]]["input"]): tie["distance"]
                         for tie in report["near_ties"]}
            inputs = [int(entry["input"]) for entry in report["inputs"]]
            # Half an ulp at 0.145 is 1.4e-17.
            self.assertLessEqual({0, *range(17, 31)} & set(inputs), set(distances))
            for k, distance in distances.items():
                self.assertTrue(k == 0 or k >= 16)
                self.assertEqual(distance, Decimal(10) ** -k if k else 0)
            truths = [F(145, 1000) + (F(k, 1000) if k < 3 else F(1, 10**k)) for k in inputs]
            wrong = sum(round(F(float(truth)), 2) != round(truth, 2) for truth in truths)
            self.assertGreater(wrong, 0)
            self.assertEqual(report["methods"]["binary64"]["failed"], wrong)

    def test_the_gallery_keeps_within_its_bounds(self):
        for model in sorted(MODELS.glob("*.prob")):
            reads = "\nread " in model.read_text()
            report = audit(model, *(["--count", "6", "--max-work", "5e6"] if reads else []))
            for entry in report["inputs"]:
                for key, trial in entry["methods"].items():
                    with self.subTest(model=model.name, input=entry["input"], method=key):
                        if trial["bound"] is not None:
                            self.assertLessEqual(trial["absolute_error"], trial["bound"])
                        if key == "binary128":
                            self.assertLess(trial["relative_error"], 1e-25)

    def test_threads_change_nothing(self):
        call = ("duel", "--count", "40", "--max-work", "2e6", "--threads")
        report = audit(*call, "1")
        self.assertIn("stand-in", [entry["origin"] for entry in report["inputs"]])
        self.assertEqual(report, audit(*call, "3"))

    def test_the_stored_sample_still_reads_the_same(self):
        def assert_kept(old, new):
            if isinstance(old, dict):
                for key in old.keys() - {"advice"}:
                    assert_kept(old[key], new[key])
            elif isinstance(old, list):
                self.assertEqual(len(old), len(new))
                for pair in zip(old, new):
                    assert_kept(*pair)
            else:
                self.assertEqual(old, new)
        stored = json.loads((HERE / "version-1.json").read_text(), parse_float=Decimal)
        assert_kept(stored, audit(MODELS / "birthday.prob", "-i", "2 40", "--as", "decimal:2"))


SHARE = "read n in 2..100000\nvar hit = chance(1 / n)\n" \
        "output decimal 12 tolerance 1e-9 { print prob(hit) }"


def awk(program):
    return ("--", "awk", "{" + program + "}")


class Solutions(AuditTest):
    def test_printing_and_computing_are_told_apart(self):
        report = audit(SHARE, "-i", "7", "--search", "0",
                       *awk('printf "%.6f", 1 / $1 + 0.00002'), status=1)
        printed, truth = F("0.142877"), F(1, 7)
        for key, value in (("solution", printed), ("printing", F("0.142857")),
                           ("computing", printed - F("0.0000005"))):
            self.assert_errors(report["methods"][key]["worst"], errors(value, truth))
        self.assertEqual(report["printed_places"], 6)

    def test_dropped_zeros_are_no_excuse(self):
        report = audit(SHARE, "--set", "n=2..9", "--search", "0",
                       *awk('printf "%.12g", $1 == 3 ? 0.3 : 1 / $1'), status=1)
        self.assertEqual(report["printed_digits"], 12)
        self.assertEqual([report["methods"][key]["failed"] for key in report["methods"]], [1, 0, 1])
        self.assertEqual(report["methods"]["computing"]["worst_input"], "3\n")

    def test_a_right_solution(self):
        report = audit(SHARE, "--count", "20", "--search", "0", *awk('printf "%.17g", 1 / $1'))
        self.assertTrue(report["accepted"])
        for entry in report["inputs"]:
            n = int(entry["input"])
            self.assert_errors(entry["methods"]["solution"], errors(f"{1 / n:.17g}", F(1, n)))

    def test_any_spelling_of_the_right_double(self):
        for digits, status in (17, 0), (25, 0), (15, 1):
            audit(SHARE, "--set", "n=2..30", "--as", "double", "--search", "0",
                  *awk(f'printf "%.{digits}g", 1 / $1'), status=status)

    def test_no_double_is_blamed_for_its_range(self):
        thirds = 'p = 1; for (k = 0; k < $1; k++) p /= 3; '
        for n, printed, status in ((1000, "p", 0), (670, "p", 0), (670, "0", 1), (670, "3 * p", 1),
                                   (1000, "1e-300", 1)):
            with self.subTest(n=n, printed=printed):
                report = audit(STREAK, "-i", str(n), "--search", "0",
                               *awk(thirds + f'printf "%.17g", {printed}'), status=status)
                self.assertEqual(report["methods"]["solution"]["failed"], status)
                if not status:
                    self.assertIn("too small for any double", " ".join(report["advice"]))
                    self.assertNotIn("too few", " ".join(report["advice"]))
        self.assertEqual(audit(STREAK, "-i", "1000")["methods"]["binary64"]["failed"], 0)
        self.assertEqual(audit(STREAK, "-i", "200")["methods"]["binary32"]["failed"], 1)

    def test_an_excused_answer_hides_no_later_fault(self):
        audit(STREAK, "-i", "1000", "--search", "0", "--", "echo", "0", "0", status=1)

    def test_enough_digits_are_not_called_too_few(self):
        inputs = ("--set", "n=1..60", "--search", "0")
        report = audit(STREAK, *inputs, *awk('printf "%.17g", ($1 > 40 ? 0 : 3 ^ -$1)'), status=1)
        self.assertEqual(report["methods"]["printing"]["failed"], 0)
        self.assertGreater(report["methods"]["computing"]["failed"], 0)
        stripped = 's = sprintf("%.13f", 3 ^ -$1); sub(/0+$/, "", s); print s "0"'
        advice = " ".join(audit(STREAK, *inputs, *awk(stripped), status=1)["advice"])
        self.assertRegex(advice, r"up to 14 places, too few.* at least 11 significant digits")

    def test_the_search_climbs_to_a_failure(self):
        model = SHARE.replace("100000", "12")
        drifting = awk('printf "%.15f", 1 / $1 + $1 * 1.1e-10')
        audit(model, "-i", "5", "--search", "0", *drifting)
        # It ends when the neighbours run out, long before the time does.
        report = audit(model, "-i", "5", "--search", "600", *drifting, status=1)
        self.assertEqual(report["methods"]["solution"]["worst_input"], "12\n")
        self.assertEqual(report["methods"]["solution"]["median"]["absolute_error"],
                         Decimal("5.5e-10"))

    def test_a_fraction_too_large_to_write(self):
        # Fighter 2 falls at the millionth hit, and each round is a hit with probability 1/2.
        report = audit("duel", "-i", "1 1000000 1 1000000", "--search", "0", "--", "echo", "0.5",
                       status=1)
        gap = float(report["methods"]["solution"]["worst"]["absolute_error"])
        self.assertAlmostEqual(gap, 1 / math.sqrt(8 * math.pi * 1e6) / 2, delta=1e-6)


if __name__ == "__main__":
    unittest.main()
