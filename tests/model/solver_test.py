"""Holds random solvers to a plain evaluation in Python, in every arithmetic. Every third seed puts
its code in `output` instead, where it works on queries and gets a certificate.

For a longer run than that of `make check`, from the build folder:

    python3 ../tests/model/solver_test.py --first 1000 --count 10000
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
from fractions import Fraction
from pathlib import Path

from random_test import MODULI, Disagreement, is_among, written
from solvers import HELPERS, RUNTIME, Code, Unfit, Writer, block, fill, name, number

MOST_LINES = 400
MOST_PYTHON_LINES = 20000


def evaluate(python):
    """The lines that the code shows, each as its numbers and whether they must be answers."""
    left = [MOST_PYTHON_LINES]

    def count(frame, event, argument):
        left[0] -= 1
        if left[0] < 0:
            raise Unfit
        return count if frame.f_code.co_filename == "<string>" else None

    def enter(frame, event, argument):
        return count if frame.f_code.co_filename == "<string>" else None

    space = {**RUNTIME, "lines": []}
    sys.settrace(enter)
    try:
        exec(python, space)
    except ZeroDivisionError as error:
        raise Unfit from error
    finally:
        sys.settrace(None)
    if len(space["lines"]) > MOST_LINES:
        raise Unfit
    return [(x if isinstance(x, tuple) else (x,), is_answer) for x, is_answer in space["lines"]]


def joined(codes):
    return Code(*("\n".join(texts) for texts in zip(*codes)))


class Model:
    """Its main loop runs long enough for a solver to get machine code."""

    def __init__(self, chance, is_solver):
        self.is_solver = is_solver
        self.plain = chance.choice(["print 0", ""])  # without it, all that it prints is answers
        writer, size = Writer(chance), chance.choice([1, 2, 2, 3, 3, 5, 6])
        scope = [("start", "l", False), ("unit", "m", False), ("ones", "v", False)]
        start = [number(Fraction(chance.randint(-9, 9), chance.randint(1, 9))) for _ in "abc"]
        early = [
            fill("var size = {0}", "size = {0}", number(size)),
            fill("var start = [{0}, {1}, {2}]", "start = ({0}, {1}, {2})", *start),
            Code("var ones[1..size] = 1", "ones = (F(1),) * int(size)"),
            HELPERS,
            Code("var unit = square([0], 1)", "unit = square((F(0),), F(1))"),
            *(writer.declaration(scope, sort) for sort in chance.sample("xxxzl", 3)),
        ]
        opening = []
        if not is_solver:
            scope = [(text, sort, False) for text, sort, _ in scope]
            early += [writer.function(scope) for _ in range(chance.randrange(3))]
            for limit in chance.sample(range(8), 2):
                scope += [(writer.new_name("x"), "x", True)] * 2
                opening.append(fill(f"var {{0}} = prob(roll <= {limit})",
                                    f"{{0}} = F({limit}, 7)", name(scope[-1][0])))
        opening += [writer.declaration(scope, sort) for sort in "xxzl"]
        if is_solver:
            opening += [writer.function(scope) for _ in range(chance.randrange(4))]
            opening += [writer.procedure(scope) for _ in range(chance.randrange(2))]
        rounds = chance.choice([1, 3, 12, 30]) if is_solver else chance.choice([1, 3])
        self.write_loop(writer, scope, early, opening, rounds)

    def write_loop(self, writer, scope, early, opening, rounds):
        """Each round starts again from the first values, so that the numbers stay short."""
        changing = sorted({text for text, _, may_change in scope if may_change})
        opening += [fill("var first_{0} = {0}", "first_{0} = {0}", name(text)) for text in changing]
        body = [fill("{0} = first_{0}", None, name(text)) for text in changing]
        body.append(Code("var turn = lap % 8", "turn = lap % 8"))
        scope += [("turn", "k", False)] * 2 + [("lap", "z", False), ("lap", "x", False)]

        def code(count):
            loop = fill("for lap in 1..{0} {1}", "for lap in span(1, {0}){1}", number(count),
                        block(body))
            return joined([*opening, loop])

        evaluate(joined([*early, code(1)]).python)
        for step in range(11):
            trial = list(scope)
            body.append(writer.statement(trial, 2, True) if step < 8 else writer.showing(trial))
            try:
                evaluate(joined([*early, code(1)]).python)
                scope = trial
            except Unfit:
                body.pop()
        self.lines = evaluate(joined([*early, code(rounds)]).python)
        main = block([name("var line = 0"), code(rounds)]).model
        self.text = f"{joined(early).model}\nread shown[1..{len(self.lines)}] in 0..1\n" + (
            f"output {{ {self.plain} }}\nsolver {main}\n" if self.is_solver
            else f"var roll = uniform(1, 7)\noutput {main}\n"
        )


def line_pattern(line, form):
    """None if some number has no such form. An integer may be an answer for another path's sake."""
    numbers, is_answer = line
    try:
        spellings = [{written(x, form), *([str(x)] * (not is_answer and x.denominator == 1))}
                     for x in numbers]
    except (ValueError, OverflowError):
        return None
    return " ".join(f"({'|'.join(map(re.escape, sorted(each)))})" for each in spellings) + "\n"


class Trial:
    def __init__(self, probity, path, model, tally):
        self.probity, self.path, self.model, self.tally = probity, path, model, tally
        path.write_text(model.text)

    def run(self, *arguments):
        self.tally["runs"] += 1
        command = [self.probity, *map(str, arguments), "--timeout", "100"]
        self.last = subprocess.run(command, capture_output=True, text=True)
        return self.last.returncode, self.last.stdout

    def run_model(self, command, shown, *options):
        given = " ".join(str(int(i in shown)) for i in range(len(self.model.lines)))
        engine = ["--engine", "solver"] * (self.model.is_solver and command != "validate")
        return self.run(command, self.path, "-i", given, *engine, *options)

    def insist(self, holds, expected):
        if not holds:
            raise Disagreement(
                f"{self.model.text}\n$ {' '.join(self.last.args)}\n{self.last.stdout}"
                f"{self.last.stderr}[exit {self.last.returncode}]\nexpected:\n{expected}"
            )

    def is_misread(self):
        self.run_model("validate", [])
        return bool(re.search(r": error: .*\bwrite ", self.last.stderr))

    def solve(self, form, chance):
        """One answer that needs its fraction gives all the others theirs, so a few are asked for
        alone too."""
        patterns = [line_pattern(line, form) for line in self.model.lines]
        possible = [i for i, pattern in enumerate(patterns) if pattern]
        for shown in (possible, sorted(chance.sample(possible, min(len(possible), 3)))):
            status, text = self.run_model("solve", shown, "--as", form)
            found = text.splitlines(keepends=True)
            self.insist(status == 0 and len(found) == len(shown), f"{len(shown)} lines")
            for i, line in zip(shown, found):
                self.insist(re.fullmatch(patterns[i], line), f"as line {i + 1}: {patterns[i]}")
            self.tally["lines"] += len(shown)
        lacking = [i for i, line in enumerate(self.model.lines) if line[1] and not patterns[i]]
        if lacking:
            self.insist(self.run_model("solve", [chance.choice(lacking)], "--as", form) == (2, ""),
                        "an error")

    def verify(self, modulus):
        lines, certificate = self.model.lines, self.path.with_suffix(".cert")
        options = ["--certificate", certificate, "--force"] * (not self.model.is_solver)
        status, report = self.run_model("verify", range(len(lines)), "--json", "--as",
                                        f"mod:{modulus}", *options)
        self.insist(status in (0, 1), "a report")
        answers = json.loads(report)["answers"]
        values = [Fraction(answer["exact"]) for answer in answers]
        self.insist(is_among([numbers[0] for numbers, is_sure in lines if is_sure], values), lines)
        self.insist(is_among(values, [x for numbers, _ in lines for x in numbers]), lines)
        for answer, value in zip(answers, values):
            self.insist("disagrees" not in answer.values(), "no comparison that disagrees")
            if answer["residue"] is not None:
                self.insist(answer["residue"] == written(value, f"mod:{modulus}"), value)
            if None not in (answer["float"], answer["bound"]) and math.isfinite(answer["bound"]):
                error = abs(Fraction(float(answer["float"])) - value)
                self.insist(error <= Fraction(float(answer["bound"])), value)
        if options:
            status, report = self.run("recheck", certificate)
            expected = "".join(line_pattern(line, "fraction") for line in lines)
            self.insist(status == 0 and re.match(expected, report), expected)


def check_seed(seed, probity, path, tally):
    chance = random.Random(seed)
    while True:
        try:
            trial = Trial(probity, path, Model(chance, seed % 3 != 0), tally)
        except Unfit:
            continue
        if trial.model.lines and not trial.is_misread():
            break
        tally["misread"] += 1
    forms = ["fraction", "double", "mod:998244353"]
    forms += [f"mod:{modulus}" for modulus in chance.sample([*MODULI, 4294967291, 2**32], 2)]
    forms.append(f"decimal:{chance.choice([0, 2, 2, 9, 40])}")
    forms.append(f"significant:{chance.choice([1, 3, 12, 25])}")
    for form in forms:
        trial.solve(form, chance)
    trial.verify(chance.choice(MODULI))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--probity", default="./probity")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--count", type=int, default=40)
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
        f"with {tally['lines']} lines in {tally['runs']} runs; "
        f"{tally['misread']} more were refused as misread"
    )
    return bool(tally["failed"])


if __name__ == "__main__":
    sys.exit(main())
