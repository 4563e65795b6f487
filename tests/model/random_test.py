"""Holds probity to a plain evaluation of random models, in every arithmetic.

Each seed gives one model. For a longer run than that of `make check`, from the build folder:

    python3 ../tests/model/random_test.py --first 1000 --count 10000
"""

import argparse
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from builtin import Array, Fault
from graph import NoValue, Vertex
from outputs import Models
from plain import Interpreter, TooLarge
from syntax import model_text

PROCESS_BUDGET = 30000
OUTPUT_BUDGET = 20000
ATTEMPTS = 20  # at a model that is not refused as misread
MODULI = [2, 6, 7, 11, 1009, 998244353, 2**61 - 1, 2**63 - 25, 2**64 - 59, 2**89 - 1, 77**20]

# Enough for the explorer to start its threads and to run through places where runs do not meet.
BALLAST_EDGES = 300000
LONGEST_DELAY = 16


@dataclass
class Model:
    opening: list
    rest: list
    output: list
    input: str
    printed: list  # lines of (value, whether it is an answer)
    edges: int
    reaches_last_line: bool

    def text(self):
        return model_text(self.opening + self.rest, self.output)

    def ballasted(self, claim="ballast"):
        """A draw that stays in the state multiplies the chain, and changes no answer. The copies
        start one after another, so that what the explorer learns from some applies to others."""
        before = f"var ballast = uniform(1, {BALLAST_EDGES // (self.edges + LONGEST_DELAY) + 1})"
        before += f"\nrepeat ballast % {LONGEST_DELAY} {{ assert chance(1) }}"
        process = [*self.opening, ("text", before), *self.rest, ("text", f"assert {claim}")]
        return model_text(process, self.output)


def write_output(models, scope, interpreter):
    """Keeps the statements that have a value, but few of those that print only 0 and 1. No query
    may name a variable that some run has not declared."""
    endings = interpreter.graph.endings
    scope = scope.pure()
    scope.variables = [v for v in scope.variables if all(e[v.slot] is not None for e in endings)]
    statements = [models.output_statement(scope) for _ in range(16)]
    padding = (None,) * (models.slots - len(endings[0]))
    for vertex in interpreter.graph.vertices:
        vertex.memory = vertex.memory and vertex.memory + padding
    interpreter.graph.endings = [ending + padding for ending in endings]
    fixed = {variable.slot for variable in scope.variables if variable.is_fixed}
    memory = tuple(x if slot in fixed else None for slot, x in enumerate(endings[0] + padding))
    kept = []
    for statement in statements:
        interpreter.budget, lines = OUTPUT_BUDGET, len(interpreter.printed)
        try:
            interpreter.execute(statement, [(memory, Vertex())], {})
            values = {value for line in interpreter.printed[lines:] for value, _ in line}
            if values - {0, 1} or models.odds(0.3):
                kept.append(statement)
                continue
        except (Fault, NoValue, TooLarge):
            pass
        del interpreter.printed[lines:]
    return kept


def invent(chance):
    while True:
        models, interpreter = Models(chance), Interpreter(PROCESS_BUDGET)
        opening, rest, scope = models.process()
        try:
            finishers = interpreter.run_process(opening + rest, models.slots)
        except (Fault, TooLarge):
            continue
        graph = interpreter.graph
        if graph.endings and (len(graph.endings) > 2 or chance.random() < 0.15):
            output = write_output(models, scope, interpreter)
            given = " ".join(map(str, models.input))
            edges = sum(map(len, graph.rows))
            return Model(opening, rest, output, given, interpreter.printed, edges, finishers > 0)


def decimal(value, places):
    scaled = round(Fraction(value) * Fraction(10) ** places)
    if places <= 0:
        return str(scaled * 10**-places)
    digits = str(abs(scaled)).zfill(places + 1)
    return f"{'-' * (scaled < 0)}{digits[:-places]}.{digits[-places:]}"


def significant(value, count):
    if not value:
        return "0"
    places = count + len(str(value.denominator)) - len(str(abs(value.numerator))) + 1
    while abs(round(value * Fraction(10) ** places)) >= 10**count:
        places -= 1
    return decimal(value, places)


def written(value, form):
    """Raises ValueError or OverflowError if the value has no such form."""
    kind, _, parameter = form.partition(":")
    if kind == "mod":
        return str(value.numerator * pow(value.denominator, -1, int(parameter)) % int(parameter))
    if kind == "double":
        return repr(float(value) or 0.0).removesuffix(".0")
    if kind == "fraction":
        return str(value)
    return (decimal if kind == "decimal" else significant)(value, int(parameter))


def flattened(value):
    if not isinstance(value, Array):
        return [value]
    return [number for item in value.items for number in flattened(item)]


def printed_numbers(line):
    """Each with whether it is sure to be an answer. An integer may be one through another path."""
    return [
        (number, is_answer or number.denominator > 1)
        for value, is_answer in line
        for number in flattened(value)
    ]


def expected_output(model, form):
    """The exit status, and a pattern for the text."""

    def pattern(number, is_answer):
        spellings = {written(number, form), *([] if is_answer else [str(number)])}
        return f"({'|'.join(map(re.escape, sorted(spellings)))})"

    try:
        lines = [[pattern(*number) for number in printed_numbers(line)] for line in model.printed]
    except (ValueError, OverflowError):
        return 2, ""
    return 0, "".join(" ".join(line) + "\n" for line in lines)


def is_among(some, others):
    rest = iter(others)
    return all(item in rest for item in some)


class Disagreement(Exception):
    pass


class Trial:
    def __init__(self, probity, path, model, tally):
        self.probity, self.path, self.model, self.tally = probity, path, model, tally

    def run(self, *arguments):
        self.tally["runs"] += 1
        command = [self.probity, *map(str, arguments), "--max-states", "3e6", "--timeout", "100"]
        self.last = subprocess.run(command, capture_output=True, text=True)
        return self.last.returncode, self.last.stdout

    def run_model(self, command, *options):
        return self.run(command, self.path, "-i", self.model.input, *options)

    def insist(self, holds, expected):
        if not holds:
            raise Disagreement(
                f"{self.path.read_text()}\n$ {' '.join(self.last.args)}\n{self.last.stdout}"
                f"{self.last.stderr}[exit {self.last.returncode}]\nexpected:\n{expected}"
            )

    def is_misread(self):
        """Random code may well throw work away, or look like a slip."""
        self.path.write_text(self.model.text())
        self.run_model("validate")
        return bool(re.search(r": error: .*\bwrite ", self.last.stderr))

    def solve(self, form, threads=1, engine="auto"):
        expected = expected_output(self.model, form)
        found = self.run_model("solve", "--as", form, "--threads", threads, "--engine", engine)
        holds = found[0] == expected[0] and re.fullmatch(expected[1], found[1])
        self.insist(holds, f"{expected[1]}[exit {expected[0]}]")

    def fail_assertion(self):
        """The message retraces the draws, and the same ones with any number of threads."""
        messages = set()
        for threads in (1, 3):
            found = self.run_model("solve", "--threads", threads)
            messages.add(self.last.stderr)
            self.insist(found == (2, "") and "fails in some run" in self.last.stderr, "an error")
        self.insist(len(messages) == 1, messages)

    def verify(self, modulus):
        certificate = self.path.with_suffix(".cert")
        options = ["--json", "--as", f"mod:{modulus}", "--certificate", certificate]
        status, report = self.run_model("verify", *options)
        self.insist(status in (0, 1), "a report")
        numbers = [number for line in self.model.printed for number in printed_numbers(line)]
        answers = json.loads(report)["answers"]
        values = [Fraction(answer["exact"]) for answer in answers]
        self.insist(is_among([number for number, is_sure in numbers if is_sure], values), numbers)
        self.insist(is_among(values, [number for number, _ in numbers]), numbers)
        for answer, value in zip(answers, values):
            self.insist("disagrees" not in answer.values(), "no comparison that disagrees")
            if answer["residue"] is not None:
                self.insist(answer["residue"] == written(value, f"mod:{modulus}"), value)
            if answer["float"] is not None and math.isfinite(answer["bound"]):
                error = abs(Fraction(float(answer["float"])) - value)
                self.insist(error <= Fraction(float(answer["bound"])), value)
        self.tally["answers"] += len(values)
        status, report = self.run("recheck", certificate)
        expected = expected_output(self.model, "fraction")[1]
        self.insist(status == 0 and re.match(expected, report), expected)


def check_seed(seed, probity, path, tally):
    chance = random.Random(seed)
    for _ in range(ATTEMPTS):
        model = invent(chance)
        trial = Trial(probity, path, model, tally)
        if not trial.is_misread():
            break
        tally["misread"] += 1
    forms = ["fraction", "double", *(f"mod:{modulus}" for modulus in chance.sample(MODULI, 2))]
    forms.append(f"decimal:{chance.choice([0, 1, 2, 12, 40])}")
    forms.append(f"significant:{chance.choice([1, 3, 25])}")
    for form in forms:
        trial.solve(form)
    for form in "fraction", chance.choice(forms[1:]):
        trial.solve(form, engine="reduced")
    trial.verify(chance.choice(MODULI))
    if seed % 4 == 0:
        path.write_text(model.ballasted())
        for threads in (1, 3):
            trial.solve(chance.choice(forms), threads)
    if seed % 4 == 2 and model.reaches_last_line:
        path.write_text(model.ballasted("not ballast"))
        trial.fail_assertion()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--probity", default="./probity")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--count", type=int, default=80)
    arguments = parser.parse_args()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(arguments.first, arguments.first + arguments.count):
            try:
                check_seed(seed, arguments.probity, Path(folder, "random.prob"), tally)
            except Disagreement as disagreement:
                tally["failed"] += 1
                print(f"FAILED: seed {seed}\n{disagreement}\n", flush=True)
    print(
        f"{tally['failed']} of {arguments.count} models failed, "
        f"with {tally['answers']} answers in {tally['runs']} runs; "
        f"{tally['misread']} more were refused as misread"
    )
    return bool(tally["failed"])


if __name__ == "__main__":
    sys.exit(main())
