"""The code of a model means the same in its exported validator, which must take the results that
`solve` prints, and no others. For a longer run, set SEEDS to a range such as 100..200."""

import os
import random
import re
import sys
from fractions import Fraction
from pathlib import Path

from programs import ExportTest, main, run

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/model"))

from expressions import EDGES, Scope  # noqa: E402
from processes import KINDS, Processes  # noqa: E402
from syntax import statement_text  # noqa: E402

FIRST_SEED, LAST_SEED = map(int, os.environ.get("SEEDS", "1..2").split(".."))
OPERATIONS = [f"a {symbol} b" for symbol in "+ - * / // % < ==".split()]
OPERATIONS += "floor(a) ceil(a) abs(a) numerator(a) denominator(a) a**(k-9) min(a,b,k)".split()
OPERATIONS += [f"floor(a) {symbol} floor(b)" for symbol in ("&", "|", "xor")]
OPERATIONS += ["floor(a) << 7 * k", "floor(a) >> 7 * k", "gcd(floor(a), floor(b))", "len(a..b)"]
OPERATIONS += ["popcount(abs(floor(a)))", "binom(floor(a), k)", "factorial(2 * k)"]
OPERATIONS += ["count(i == k or a < i < b for i in 1..9)", "product(a - i for i in 1..2)"]
OPERATIONS += ["(a in 0..a + 1 by b)", "1 / 3 + 2000000000 * 2000000000 * 5 + -7 // 2 + -7 % 2"]


def random_number(chance):
    """Often near where the runtime changes how it holds a number, or with limbs of all nines."""
    size = chance.choice([*EDGES, 0, 10**9, 10**18, 4 * 10**18, 3 * 10**9, 10**45, 5 * 10**26])
    size = chance.choice([size, size, chance.randint(0, size), size * chance.choice(EDGES)])
    return chance.choice([1, -1]) * (size + chance.randint(-2, 2)) or 1


class MeaningTest(ExportTest):
    def results(self, code, values, inputs):
        self.model.write_text(f"{code}\noutput {{ print {', '.join(values)} }}\n")
        solved = self.probity("solve", "--max-work", "1e7", stdin=inputs.encode())
        return solved.stdout.decode().splitlines() if solved.returncode == 0 else None

    def insist(self, code, values, inputs, **options):
        """The code reads one line. Then each value must be what the input claims."""
        lines = self.results(code, values, "\n".join(inputs))
        claims = [f"read claim{i}; require claim{i} == ({value})" for i, value in enumerate(values)]
        self.model.write_text("\n".join([code, *claims, "output { print 0 }"]))
        program = self.build("validator", "kattis", **options)
        text = "".join("\n".join([a, *b.split(), ""]) for a, b in zip(inputs, lines))
        found = run(program, stdin=text.encode())
        self.assertEqual(found.returncode, 42, (found.stderr, self.model.read_text()))
        right, last = text[:-1].rsplit("\n", 1)
        wrong = f"{right}\n{Fraction(last) + 1}\n"
        self.assertEqual(run(program, stdin=wrong.encode()).returncode, 43)

    def test_arithmetic_is_exact(self):
        chance = random.Random(FIRST_SEED)

        def number():
            return Fraction(random_number(chance), chance.choice([1, 1, random_number(chance)]))

        inputs = [f"{number()} {number()} {chance.randrange(20)}" for _ in range(300)]
        self.insist("cases until eof\nread a, b, k in -1e200..1e200 + 1 / 2", OPERATIONS, inputs)

    def test_any_name_will_do(self):
        sources = [*ROOT.glob("src/export/cpp/*.c"), *ROOT.glob("src/export/runtime/*pp")]
        words = set(re.findall(r"\b[a-zA-Z]\w*", " ".join(map(Path.read_text, sources))))
        words |= {"EOF", "NULL", "_", "__LINE_", "_x", "u_x_u", "int_", "held_1", "f_fn", "n_local"}
        words -= set(
            "and assert break continue else false fn for if in loop not observe or output print "
            "read repeat require return stop true var while xor f n claim0".split()
        )
        names = sorted(words)
        code = "read n in 1..9\nfn f(k) { var n = n + k; return n }\n"
        code += "".join(f"var {name} = {i} + n\n" for i, name in enumerate(names))
        self.insist(code, [f"[{', '.join(names)}][n] + f(1) // 2 ** 1 + [[n]][1][1..1][1]"], ["3"])

    def test_random_programs(self):
        for seed in range(FIRST_SEED, LAST_SEED + 1):
            with self.subTest(seed):
                self.insist(*self.invent(random.Random(seed)), ["2"], warnings=[])

    def invent(self, chance):
        """Keeps the statements with which the program still runs."""
        maker, scope = Processes(chance), Scope(effects=frozenset(["write"]))
        maker.has_cycles, maker.has_decisions, maker.first_local = False, False, 0
        maker.call_weight = 10
        code = "read n in 1..9"
        steps = [maker.declaration] * 8 + [maker.meddler] * 3 + [maker.function] * 4
        for step in steps + [lambda inner: maker.statement(inner, 2)] * 60:
            variables, functions = list(scope.variables), list(scope.functions)
            longer = f"{code}\n{statement_text(*step(scope))}"
            if self.results(longer, ["0", *map(str, scope.variables)], "2"):
                code = longer
            else:
                scope.variables[:], scope.functions[:] = variables, functions
        flat = {
            "integer": "{}", "rational": "{}", "array": "weigh({})", "list": "weigh({})",
            "grid": "weigh([weigh(r) for r in {}])", "shelf": "weigh([weigh(r) for r in {}])",
        }
        code += "\nfn weigh(a) { var total = len(a); for x in a { total = 3 * total + x }"
        code += "; return total }"
        return code, [flat[v.kind].format(v) for v in maker.readable(scope, *KINDS)]


if __name__ == "__main__":
    main()
