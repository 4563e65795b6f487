"""Holds long-running solvers, which probity turns into machine code, to the same loops in Python.

A solver's numbers are tame until the code has been made. Then come those at the edges of a machine
word, long ones and fractions, which the code must hand back to the interpreter.

    python3 ../tests/model/native_test.py --first 1000 --count 1000
"""

import argparse
import random
import subprocess
import sys
import tempfile
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

TURNS, TAME_TURNS = 240, 150
TAME = [0, 1, 2, 3, 5, 7, -1, -2, -9, 61, 62, 63, 64, 100, 4096, 998244353, 998244352, -998244353]
WILD = [2**62 - 1, -(2**62), 2**62, 2**61, -(2**61) - 1, 2**31, 2**32, 3**50, -(2**31), 10**18]
FORMS = ["mod:998244353", "mod:4294967291", "mod:1009", "decimal:6", "fraction"]
INTEGERS, DATA = "abcd", "xyz"

# Each is written once for both languages. I is an integer, D any number, and K an index.
INTEGER_FORMS = [
    *(f"(I {sign} I)" for sign in "+-*&|"),
    *(f"(I {sign} {divisor})" for sign in ("//", "%") for divisor in ("(I | 1)", 1, 8, 10, 2**31)),
    *(f"(I {sign} (I % 70))" for sign in ("<<", ">>")),
    *(f"truth(I {sign} I)" for sign in ("<", "<=", "==", "!=", ">=", ">")),
    "min(I, I)", "max(I, I)", "abs(I)", "(-I)", "popcount(abs(I))", "exclusive(I, I)",
    "row[K]", "table[K][K]", "len(heap)", "len(table[K])", "walk(I % 4, I)",
    "((I % 9) ** (I % 30))",
]  # fmt: skip
DATA_FORMS = [
    *(f"(D {sign} D)" for sign in "+-*"),
    "(D * I)", "(I - D)", "(I * I)", "divide(D, I % 50 + 1)", "divide(I, 2)", "(-D)", "cells[K][K]",
    "binom(I % 90, I % 50)", "factorial(I % 40)", "((I % 5 + 2) ** (I % 99))", "mix(I % 3, D)",
    "sum(kept)",
]  # fmt: skip
STATEMENTS = [
    *["i = I % 2 ** 65 - 2 ** 64 * truth(I % 7 == 0)", "i = I % 1000"] * 2,
    *["i = I // 2 ** 40 % 2 ** 66"] * 2,
    "row[K] = I % 2 ** 63", "table[K][K] = I % 2 ** 63", "table[K] = copy(row)",
    "row = copy(table[K])", "heap = copy([I % 99 for k in span(1, I % 20)])",
    "kept = copy([D, I])", "cells[K] = copy(cells[K])",
    *["d = D", "total = total + D", "cells[K][K] = D"] * 2,
    "best = max(best, divide(I, 3 ** 50))", "low = low + divide(1, 3 ** 45) * (I % 3 - 1)",
]  # fmt: skip
CONDITIONS = ["I % 2", "not I % 3", "I < I", "I >= I and I != I", "low > 0", "low == 0"]

PRELUDE = """
var a = 1, b = 2, c = 3, d = 4, x = 0, y = 0, z = 0, total = 0, hash = 0, best = 0, low = 0
var row[0..3] = 1, table[0..3][0..3] = 2, cells[0..3][0..3] = 0, heap = [1], kept = [0]
fn truth(v) { return v }
fn copy(v) { return v }
fn divide(u, v) { return u / v }
fn exclusive(u, v) { return u xor v }
fn walk(n, v) { return n ? walk(n - 1, v + n) - v + walk(n // 2, row[n]) : v }
fn mix(n, v) { return n ? mix(n - 1, v / 3) + v : v }
"""
PYTHON_PRELUDE = """
from math import comb as binom, factorial
a, b, c, d, x, y, z, total, hash, best, low = 1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0
row, heap, kept = [1] * 4, [1], [0]
table, cells = [[2] * 4 for _ in range(4)], [[0] * 4 for _ in range(4)]
truth, divide, exclusive = int, Fraction, int.__xor__
span, popcount = lambda u, v: range(u, v + 1), lambda v: bin(v).count("1")
walk = lambda n, v: walk(n - 1, v + n) - v + walk(n // 2, row[n]) if n else v
mix = lambda n, v: mix(n - 1, Fraction(v, 3)) + v if n else v
"""


def expand(chance, text, depth):
    def part(letter):
        if letter == "K":
            return f"{part('I')} % 4"
        if letter not in "ID":
            return letter
        if depth == 0 or chance.random() < 0.3:
            constants = [f"({chance.choice(TAME)})", "u", "v"]
            return chance.choice([*INTEGERS, *constants] if letter == "I" else DATA)
        forms = INTEGER_FORMS if letter == "I" else DATA_FORMS
        return expand(chance, chance.choice(forms), depth - 1)

    return "".join(map(part, text))


def invent(chance):
    """The solver, and the same in Python. The data start afresh in each turn, to stay short."""
    numbers = [chance.choice(TAME + WILD * (k >= TAME_TURNS)) for k in range(TURNS + 1)]
    body = [
        (None, f"x, y, z = u, divide(v, {chance.choice([1, 7])}), 3 ** 50"),
        (None, "kept = [v]"),
        *((None, f"cells[{k // 4}][{k % 4}] = turn") for k in range(16)),
    ]
    for _ in range(14):
        statement = chance.choice(STATEMENTS)
        target = {"i ": chance.choice(INTEGERS) + " ", "d ": chance.choice(DATA) + " "}
        statement = target.get(statement[:2], statement[:2]) + expand(chance, statement[2:], 2)
        condition = expand(chance, chance.choice(CONDITIONS), 1) if chance.random() < 0.4 else None
        body.append((condition, statement))
    body.append((None, "hash = (3 * hash + a + 5 * b - c + d + sum(row) + sum(heap)) % 2 ** 61"))
    body.append((None, "total = total + x + y * z + sum(cells[turn % 4])"))
    first = "u, v = numbers[turn], numbers[turn + 1]"
    lines = [f"if {when} {{ {what} }}" if when else what for when, what in body]
    solver = "\n".join(lines).replace("span(1, ", "1..(")
    solver = (
        f"output {{ print 0 }}\nsolver {{{PRELUDE}var numbers = {numbers}\n"
        f"for turn in 1..{TURNS} {{\n"
        f"var {first}\n{solver}\n}}\nprint hash, answer(total), answer(best), answer(low)\n}}\n"
    )
    lines = [first, *(f"if {when}: {what}" if when else what for when, what in body)]
    python = "".join(f"    {line}\n" for line in lines)
    return solver, f"numbers = {[0, *numbers]}\nfor turn in span(1, {TURNS}):\n{python}"


def written(value, form):
    kind, _, parameter = form.partition(":")
    if kind == "mod":
        return str(value.numerator * pow(value.denominator, -1, int(parameter)) % int(parameter))
    if kind == "fraction":
        return str(value)
    scaled = round(value * 10**6)
    return f"{'-' * (scaled < 0)}{abs(scaled) // 10**6}.{abs(scaled) % 10**6:06}"


def agrees(seed, probity, path):
    """None if the solver is refused as misread, as random code may be."""
    solver, python = invent(random.Random(seed))
    found = {"Fraction": Fraction, "copy": deepcopy}
    exec(PYTHON_PRELUDE + python, found)
    path.write_text(solver)
    for form in FORMS:
        answers = [written(Fraction(found[name]), form) for name in ("total", "best", "low")]
        command = [probity, "solve", path, "--engine", "solver", "--as", form]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode == 2 and "write " in run.stderr:
            return None
        if run.stdout.split() != [str(found["hash"]), *answers]:
            print(f"FAILED: seed {seed}, {form}\n{solver}{run.stdout}{run.stderr}")
            print("expected:", found["hash"], *answers)
            return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probity", default="./probity")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--count", type=int, default=120)
    arguments = parser.parse_args()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    seeds = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory() as folder:
        results = [agrees(seed, arguments.probity, Path(folder, "loop.prob")) for seed in seeds]
    print(f"{results.count(True)} agree, {results.count(False)} do not, of {len(results)}")
    return False in results or 2 * results.count(True) < len(results)


if __name__ == "__main__":
    sys.exit(main())
