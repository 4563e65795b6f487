"""Goes past every limit in the table of docs/limits.md, also with little address space."""

import os
import re
import resource
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

PROBITY = Path(os.environ.get("PROBITY", "./probity")).resolve()
PAGE = Path(__file__).resolve().parents[2] / "docs/limits.md"
KIBIBYTE = 1024
# Far above what any refusal takes: a call that starts the work instead fails and does not hang.
CPU_SECONDS = 120
# Sanitizers reserve terabytes of address space.
IS_SANITIZED = re.search(rb"__[amt]san_init", PROBITY.read_bytes()) is not None


class Call(NamedTuple):
    model: str
    arguments: str = "solve m.prob"
    digits: int = 0  # that standard input has
    message: str = ""  # if it is not the documented value


def printing(expression):
    return Call(f"output {{ print {expression} }}")


def drawing(draw, options="", message=""):
    model = f"var x = {draw}\noutput {{ print prob(x * x % 3 == 0) }}"
    return Call(model, f"solve m.prob {options}", message=message)


def declaring(bounds):
    return Call(f"var a{bounds} = 0\noutput {{ print len(a) }}")


def chain_of_functions(first, rule, count):
    rest = "".join(f"fn f{k + 1}() {{ return {rule.format(f'f{k}()')} }}\n" for k in range(count))
    return f"fn f0() {{ return {first} }}\n{rest}var x = f{count}()\noutput {{ print prob(x) }}"


def padded(size):
    return Call("output { print 1 } #".ljust(size, "."))


SPRAWLING = "var x = 1\nwhile x { x = (3 * x + uniform(0, 1)) % (2 ** 61 - 1) }\noutput { print 1 }"
ECHO = "read x\noutput { print x > 0 }"
DESCENT = "fn f(n) {{ return n == 1 ? 0 : 1 + f(n - 1) }}\noutput {{ print f({}) }}"
LONG_TEXT = 'output {\nvar t = "x"\nrepeat 20 { t = "{t}{t}" }\nprint "' + "{t}" * 96 + '"\n}'
WIDE_STATE = (
    "var a[1..3e6] = 1e15\nrepeat 2 { a[uniform(1, 2)] = 1 }\noutput { print prob(sum(a) % 2) }"
)
LONG_RACE = "race -i '10000000 0 0 6 6' --as fraction"
WRITERS = ["verify m.prob --certificate out", "gen m.prob --out out", "audit m.prob --html out"]
SOLVING = ["solve m.prob", "explain m.prob", "check m.prob - /dev/null", *WRITERS]


def everywhere(option, message):
    return [Call(SPRAWLING, f"{command} {option}", message=message) for command in SOLVING]


FEW_STATES = "--max-states 1e4 --no-reductions"
PAST = {
    "states": [
        *everywhere("--max-states 1e4", "10000 (--max-states raises it)"),
        # Listing these outcomes first would pass the memory limit.
        drawing("uniform(1, 1e8)", f"{FEW_STATES} --max-memory 50M", "--max-states raises it"),
        drawing("shuffled(1..20)[1]", FEW_STATES, "--max-states raises it"),
    ],
    "work": [
        *everywhere("--max-work 1e5", "100000 steps (--max-work raises it)"),
        Call("", f"solve {LONG_RACE} --max-memory 100T"),
    ],
    "work without a draw": [
        Call("var step = 3 ** 1e5, x = 0\nwhile x >= 0 { x += step }\noutput { print x }")
    ],
    "memory": [
        *everywhere("--max-memory 4M", " MB (--max-memory raises it)"),
        drawing("binomial(1e6, 1/3)", message="--max-memory raises it"),
        Call("", f"solve {LONG_RACE} --max-work 1e18", message="--max-memory raises it"),
        Call("", "solve duel /dev/zero --max-memory 4M", message="--max-memory raises it"),
    ],
    "time": everywhere("--timeout 0.05", "0.05 s (--timeout raises it)"),
    "bytes in a model": [padded(2**20 + 1), Call("", "solve /dev/zero --max-memory 16M")],
    "nesting": [
        printing("(" * 100000 + "1" + ")" * 100000),
        printing("[" * 100000),
        printing("-" * 100000 + "1"),
        printing('"{' * 100000),
        printing("1 ? 1 : " * 100000 + "1"),
        Call("if true { " * 100000),
    ],
    "operations inside one another": [
        printing("1" + " + 1" * 100000),
        Call(chain_of_functions("1", "{} + 1", 10000), message="limit of 2000 "),
    ],
    "instructions": [Call(chain_of_functions("chance(1/2)", "{0} + {0}", 60))],
    "depth of recursion": [Call(DESCENT.format(10**6 + 1))],
    "characters in a number": [
        Call(ECHO, digits=10**8 + 1),
        Call("", "compare - /dev/null", digits=10**8 + 1),
    ],
    "exponents": [
        printing("1e1000001"),
        Call(ECHO, "solve m.prob -i 1e-99999999999999999999"),
        Call("", "convert 1e1000001"),
    ],
    "bits in a number": [
        printing("10 ** 10 ** 10"),
        printing("denominator((1/3) ** 1e9)"),
        printing("factorial(1e9)"),
        printing("binom(1e9, 5e8)"),
        printing("1 << 2 ** 26"),
        Call("var x = 2\nrepeat 100 { x *= x }\noutput { print x }"),
    ],
    "digits to print": [
        Call("", "solve duel -i '1 2 1 2' --as decimal:1000000000"),
        Call("", "convert 1/3 --as significant:10000001"),
        Call("output decimal 1000000000 { print answer(1) }"),
    ],
    "a `scientific` answer's exponent": [Call("output scientific 3 { print 0.1 ** 1e16 }")],
    "an audited answer's binary exponent": [
        Call("output { var a = answer(1/3); repeat 40 { a *= a }; print a }", "audit m.prob")
    ],
    "array cells": [
        declaring("[1..1e12]"),
        declaring("[0..1e8]"),
        declaring("[1..1e6][1..1e6]"),
        printing("sum(1..1e15)"),
        Call("read n, a[1..n]\noutput { print a }", "solve m.prob -i '1e12 1'"),
    ],
    "array dimensions": [declaring("[1..1]" * 33)],
    "bytes in a text": [Call(LONG_TEXT)],
    "one variable in a state": [Call(WIDE_STATE)],
    "outcomes of a draw": [
        drawing("uniform(0, 1e8)"),
        drawing("dice(1e9, 6)"),
        drawing("binomial(1e9, 1/2)"),
    ],
}

WITHIN = [
    (padded(2**20), "1"),
    (printing("(" * 190 + "1" + ")" * 190), "1"),
    (printing("1" + " + 1" * 990), "991"),
    (Call(DESCENT.format(10**6)), "999999"),
    (Call(ECHO, "solve m.prob -i 1e-1000000"), "1"),
    (printing("popcount(1 << 2 ** 26 - 64)"), "1"),
    (declaring("[1..1]" * 32), "1"),
    (Call("var x = uniform(1, 1e12)\noutput { print expect(2 * x) }"), "1000000000001"),
]


def documented_limits():
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \|[^|]*\|[^|]*\|$", PAGE.read_text(), re.MULTILINE)
    return {name: value.replace(",", "") for name, value in rows[1:]}


class LimitsTest(unittest.TestCase):
    resources = {}

    def run_call(self, call, resources=None):
        def confine():
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            for kind, size in (resources or self.resources).items():
                resource.setrlimit(kind, (size, size))

        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "m.prob").write_text(call.model)
            result = subprocess.run(
                [PROBITY, *shlex.split(call.arguments)],
                cwd=folder,
                input="1" * call.digits,
                capture_output=True,
                text=True,
                preexec_fn=confine,
            )
            written = [path.name for path in Path(folder).rglob("*") if path.is_file()]
        self.assertEqual(written, ["m.prob"])
        return result

    def test_each_limit_is_refused_by_name(self):
        values = documented_limits()
        self.assertEqual(list(values), list(PAST))
        for name, calls in PAST.items():
            for call in calls:
                with self.subTest(limit=name, model=call.model[:60], arguments=call.arguments):
                    result = self.run_call(call)
                    self.assertEqual(result.returncode, 3, result.stderr)
                    wanted = re.escape(call.message) or rf"(limit of |\.\.){values[name]}\b"
                    self.assertRegex(result.stderr, wanted)
                    if not call.arguments.startswith("explain"):
                        self.assertEqual(result.stdout, "")

    def test_what_is_just_within_is_solved(self):
        for call, answer in WITHIN:
            with self.subTest(model=call.model[:60]):
                result = self.run_call(call)
                self.assertEqual((result.stdout, result.stderr), (answer + "\n", ""))


@unittest.skipIf(IS_SANITIZED, "sanitizers cannot run under ulimit -v")
class ConfinedLimitsTest(LimitsTest):
    resources = {resource.RLIMIT_AS: 1000000 * KIBIBYTE}

    def test_the_default_budget_follows_the_resource_limits(self):
        for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            result = self.run_call(Call(SPRAWLING), {kind: 150 << 20})
            self.assertEqual(result.returncode, 3)
            self.assertIn("the limit of 100 MB (--max-memory raises it)", result.stderr)

    def test_a_budget_that_the_system_denies_is_a_limit_too(self):
        power = "output { print answer(1/3) ** 1e9 }"  # where it is GMP that asks
        for model in (SPRAWLING, power):
            call = Call(model, "solve m.prob --max-memory 1T --max-work 1e15")
            result = self.run_call(call, {resource.RLIMIT_AS: 100 << 20})
            self.assertEqual(result.returncode, 3)
            self.assertIn("the system refuses", result.stderr)

    def test_threads_leave_room_for_the_budget(self):
        board = "8 " + " ".join(f"{k} {k + 7}" for k in range(1, 9))
        result = self.run_call(Call("", f"solve frenzy -i '{board}' --threads 64"))
        self.assertEqual((result.returncode, result.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()
