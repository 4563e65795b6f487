"""Runs probity beside the textbook programs, and holds it to its targets of speed and memory.

Exits with 1 if an answer differs, a call fails or a target is missed. Use an idle machine.
"""

import argparse
import fnmatch
import functools
import importlib.util
import json
import random
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Optional, Union

MEGABYTE = 1 << 20
MODULUS = 998244353
REACH_SECONDS = 10.0
TEXTBOOK_PROGRAMS = {"fraction": "textbook-exact", "mod": "textbook-modular"}
ICEPOOL_SCRIPT = """
import time
from icepool import d
start = time.perf_counter()
law = {}
print(time.perf_counter() - start, *filter(None, law.probabilities()))
"""


@dataclass(frozen=True)
class Call:
    problem: str
    input: str
    form: str
    engine: str = "auto"


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    memory: int

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.memory / MEGABYTE:6.0f} MB"


class CallFailed(Exception):
    pass


@dataclass(frozen=True)
class Repeats:
    """A call is repeated until it reaches either limit."""

    count: int = 40
    seconds: float = 8


def measure(build: Path, command: tuple[str, ...], text: str) -> Run:
    done = subprocess.run(
        [build / "bench/measure", *command], input=text, capture_output=True, text=True
    )
    *messages, figures = done.stderr.splitlines()
    if done.returncode:
        raise CallFailed(f"exit {done.returncode}: {' '.join(messages)}")
    seconds, memory = figures.split()
    return Run(done.stdout, float(seconds), int(memory))


@functools.cache
def measure_fastest(
    build: Path, command: tuple[str, ...], text: str, repeats: Repeats = Repeats()
) -> Run:
    runs: list[Run] = []
    while len(runs) < repeats.count and sum(run.seconds for run in runs) < repeats.seconds:
        runs.append(measure(build, command, text))
    if len({run.output for run in runs}) > 1:
        raise CallFailed("the answer changes from run to run")
    return replace(min(runs, key=lambda run: run.seconds), memory=max(run.memory for run in runs))


def run_textbook(build: Path, call: Call) -> Run:
    program = build / "bench" / TEXTBOOK_PROGRAMS[call.form]
    return measure_fastest(build, (str(program), call.problem), call.input)


def run_probity(build: Path, call: Call, repeats: Repeats = Repeats()) -> Run:
    options = ("--as", call.form, "--engine", call.engine)
    command = (str(build / "probity"), "solve", call.problem, *options)
    return measure_fastest(build, command, call.input, repeats)


def require_equal(ours: Run, textbook: Run) -> None:
    if ours.output != textbook.output:
        raise CallFailed("the answer differs from the textbook's")


@dataclass(frozen=True)
class AgainstTextbook:
    call: Call
    speedup: float
    memory_saving: Optional[float] = None
    megabytes: Optional[float] = None

    def run(self, build: Path) -> tuple[str, bool]:
        ours, textbook = run_probity(build, self.call), run_textbook(build, self.call)
        require_equal(ours, textbook)
        speedup, saving = textbook.seconds / ours.seconds, textbook.memory / ours.memory
        report = f"{ours}  textbook {textbook}  speed {speedup:.1f}x (target {self.speedup:g}x)"
        report += f", memory {1 / saving:.3f}x"
        met = speedup >= self.speedup
        if self.memory_saving:
            report += f" (target {1 / self.memory_saving:g}x)"
            met &= saving >= self.memory_saving
        if self.megabytes:
            report += f" (target {self.megabytes:g} MB)"
            met &= ours.memory <= self.megabytes * MEGABYTE
        return report, met


@dataclass(frozen=True)
class AgainstContestant:
    """A solver on a seeded input, beside the same algorithm in C. Start-up is all that a time below
    the least one shows."""

    problem: str
    draw: Callable[[random.Random], list[int]]
    form: str = "mod"
    most_slowdown: float = 10
    least_seconds: float = 0.02
    megabytes: float = 1024

    def run(self, build: Path) -> tuple[str, bool]:
        text = " ".join(map(str, self.draw(random.Random(1)))) + "\n"
        path = Path(__file__).parent / "solvers" / f"{self.problem}.prob"
        repeats = Repeats(seconds=3)
        ours = run_probity(build, Call(str(path), text, self.form, "solver"), repeats)
        command = (str(build / "bench/contestant"), self.problem, self.form)
        theirs = measure_fastest(build, command, text, repeats)
        require_equal(ours, theirs)
        ratio = max(ours.seconds, self.least_seconds) / max(theirs.seconds, self.least_seconds)
        report = f"{ours}  contestant {theirs}  time {ratio:.1f}x (at most {self.most_slowdown:g}x)"
        return report, ratio <= self.most_slowdown and ours.memory <= self.megabytes * MEGABYTE


@dataclass(frozen=True)
class BeyondTextbook:
    call: Call
    published: Optional[str] = None

    def run(self, build: Path) -> tuple[str, bool]:
        ours = run_probity(build, self.call)
        if self.published and ours.output.strip() != self.published:
            raise CallFailed("the answer differs from the published one")
        return f"{ours}  (target {REACH_SECONDS:g} s)", ours.seconds <= REACH_SECONDS


@dataclass(frozen=True)
class AgainstTable:
    """A plain model with no reductions, beside the table that a contestant would write in C."""

    problem: str
    input: str
    program: str = "tables"
    most_slowdown: float = 10
    least_seconds: float = 0.02
    megabytes: float = 200

    def run(self, build: Path) -> tuple[str, bool]:
        path = model(self.problem, "").problem if self.program == "tables" else self.problem
        command = (str(build / "probity"), "solve", path, "--engine", "general", "--no-reductions")
        repeats = Repeats(seconds=3)
        ours = measure_fastest(build, command, self.input, repeats)
        table = (str(build / "bench" / self.program), self.problem)
        theirs = measure_fastest(build, table, self.input, repeats)
        require_equal(ours, theirs)
        ratio = max(ours.seconds, self.least_seconds) / max(theirs.seconds, self.least_seconds)
        report = f"{ours}  table {theirs}  time {ratio:.1f}x (at most {self.most_slowdown:g}x)"
        return report, ratio <= self.most_slowdown and ours.memory <= self.megabytes * MEGABYTE


@dataclass(frozen=True)
class ManyQueries:
    """The distribution function of a uniform, and the same for a tenth of the values."""

    size: int = 200000
    most_growth: float = 20
    megabytes: float = 200

    def measure(self, build: Path, size: int) -> Run:
        call = replace(model("cumulative", str(size)), form="mod")
        run = run_probity(build, call, Repeats(count=5))
        share = pow(size, -1, MODULUS)
        if run.output.split() != [str(k * share % MODULUS) for k in range(1, size + 1)]:
            raise CallFailed("the answers differ from k / n")
        return run

    def run(self, build: Path) -> tuple[str, bool]:
        small, large = self.measure(build, self.size // 10), self.measure(build, self.size)
        growth = large.seconds / small.seconds
        report = f"{large}  a tenth  {small}  time {growth:.1f}x (at most {self.most_growth:g}x)"
        return report, growth <= self.most_growth and large.memory <= self.megabytes * MEGABYTE


@dataclass(frozen=True)
class AgainstIcepool:
    """A plain model of a dice pool, beside icepool's expression for the same law. That is run if
    Python finds icepool, and its time leaves out its start-up and printing."""

    call: Call
    expression: str

    def run(self, build: Path) -> tuple[str, bool]:
        ours = run_probity(build, self.call)
        if not importlib.util.find_spec("icepool"):
            return f"{ours}  icepool is not installed", True
        script = ICEPOOL_SCRIPT.format(self.expression)
        runs = [measure(build, (sys.executable, "-c", script), "").output.split() for _ in range(3)]
        if runs[0][1:] != [number for number in ours.output.split() if number != "0"]:
            raise CallFailed("the answer differs from icepool's")
        seconds = min(float(run[0]) for run in runs)
        report = f"{ours}  icepool {seconds:8.3f} s  speed {seconds / ours.seconds:.1f}x"
        return f"{report} (target 1x)", ours.seconds < seconds


@dataclass(frozen=True)
class Audit:
    problem: str
    inputs: int = 200
    seconds: float = 60

    def run(self, build: Path) -> tuple[str, bool]:
        options = ("--count", str(self.inputs), "--json")
        run = measure(build, (str(build / "probity"), "audit", self.problem, *options), "")
        inputs = json.loads(run.output)["inputs"]
        largest = max(entry["transitions"] for entry in inputs)
        stand_ins = sum(entry["origin"] == "stand-in" for entry in inputs)
        report = f"{run}  {len(inputs)} inputs, {stand_ins} of them stand-ins"
        report += f", up to {largest} transitions (target {self.seconds:g} s)"
        # The climb in each size adds inputs to those that were asked for.
        return report, len(inputs) >= self.inputs and run.seconds <= self.seconds


@dataclass(frozen=True)
class StressRate:
    """Against starting the same small C program as often, with nothing drawn, solved or judged."""

    count: int = 3000
    least_share: float = 0.5

    def run(self, build: Path) -> tuple[str, bool]:
        solution, count = str(build / "bench/solution"), str(self.count)
        options = ("--count", count, "--set", "W=1..10", "--set", "A=1..10", "--set", "B=1..10")
        stress = (str(build / "probity"), "stress", "race", *options, "--", solution)
        starts = (str(build / "bench/repeat"), count, "6 3 2 5 4", solution)
        pairs = [(measure(build, stress, ""), measure(build, starts, "")) for _ in range(3)]
        if any(run.output != f"passed: {count} inputs\n" for run, _ in pairs):
            raise CallFailed("not every input was run")
        ours, bare = (self.count / min(run.seconds for run in runs) for runs in zip(*pairs))
        report = f"{ours:8.0f} inputs/s  bare starts {bare:.0f}/s  rate {ours / bare:.2f}x"
        return f"{report} (target {self.least_share:g}x)", ours / bare >= self.least_share


def frenzy(minions: list[tuple[int, int]]) -> Call:
    lines = [str(len(minions))] + [f"{attack} {health}" for attack, health in minions]
    return Call("frenzy", "\n".join(lines), "fraction")


def ladder(count: int) -> Call:
    return frenzy([(attack, attack + 6) for attack in range(1, count + 1)])


def general(call: Call) -> Call:
    return replace(call, engine="general")


def model(name: str, text: str) -> Call:
    return Call(str(Path(__file__).parent / "models" / f"{name}.prob"), text, "fraction")


def counted(size: int, count: int, low: int, high: int) -> Callable[[random.Random], list[int]]:
    return lambda chance: [size, *(chance.randint(low, high) for _ in range(count))]


def draw_ranges(chance: random.Random, size: int = 200000) -> list[int]:
    numbers = [size, size]
    for _ in range(size):
        numbers += [*sorted(chance.randint(1, size) for _ in range(2)), chance.randint(0, 10**9)]
    return numbers


RACE = Call("race", "1000 1 1 6 6", "fraction")
DUEL = Call("duel", "6 300 6 300", "fraction")
SKILLS = [1 + 17 * k % 50 for k in range(18)]
PRIZES = [1 + 377 * k % 1000 for k in range(18)]

Row = Union[
    AgainstContestant,
    AgainstIcepool,
    AgainstTable,
    AgainstTextbook,
    Audit,
    BeyondTextbook,
    ManyQueries,
    StressRate,
]
ROWS: dict[str, Row] = {
    "race-fraction": AgainstTextbook(RACE, 1000),
    "race-mod": AgainstTextbook(Call("race", "30000 1 1 6 6", "mod"), 100),
    "duel-fraction": AgainstTextbook(DUEL, 50),
    "duel-mod": AgainstTextbook(Call("duel", "10 20000 10 20000", "mod"), 10),
    "frenzy-7": AgainstTextbook(ladder(7), 15, memory_saving=5),
    "frenzy-8": AgainstTextbook(ladder(8), 20, memory_saving=10),
    "general-race": AgainstTextbook(general(RACE), 15, megabytes=400),
    "general-duel": AgainstTextbook(general(DUEL), 10),
    "general-frenzy": AgainstTextbook(general(ladder(7)), 3, memory_saving=1),
    "beyond-race-fraction": BeyondTextbook(Call("race", "30000 1 1 6 6", "fraction")),
    "beyond-race-mod": BeyondTextbook(Call("race", "1000000 1 1 6 6", "mod")),
    "beyond-race-wide-mod": BeyondTextbook(Call("race", "1000000 1 1 1000 999", "mod")),
    "beyond-duel-mod": BeyondTextbook(Call("duel", "10 100000 10 100000", "mod")),
    "beyond-race-decimal": BeyondTextbook(Call("race", "100000 1 1 6 6", "decimal")),
    "beyond-duel-decimal": BeyondTextbook(Call("duel", "10 10000 10 10000", "decimal")),
    "beyond-frenzy-14-alike": BeyondTextbook(frenzy([(2, 3), (3, 2), (4, 5)] * 4 + [(6, 6)] * 2)),
    "beyond-frenzy-14-rising": BeyondTextbook(frenzy([(1 + k % 6, 1 + k % 6) for k in range(14)])),
    # These answers are Storm's, from the Quantitative Verification Benchmark Set (CC BY 4.0).
    "protocol-herman": BeyondTextbook(model("herman", "11"), "192/11"),
    "protocol-crowds": BeyondTextbook(
        model("crowds", "6 20"),
        "2424588943513688408580233534610158569961/20125016430285324800000000000000000000000",
    ),
    "solver-collector": AgainstContestant("collector", lambda _: [4000000]),
    "solver-coins": AgainstContestant("coins", counted(10000, 10000, 1, 99)),
    "solver-coins-decimal": AgainstContestant("coins", counted(3000, 3000, 1, 99), "decimal:9"),
    "solver-inversions": AgainstContestant("inversions", counted(10**6, 10**6, 1, 10**6)),
    "solver-matching": AgainstContestant("matching", counted(22, 22 * 22, 0, 1)),
    "solver-heads": AgainstContestant("heads", lambda _: [10**6]),
    "solver-ranges": AgainstContestant("ranges", draw_ranges),
    "pool-highest": AgainstIcepool(model("highest", "100 20 50"), "d(20).highest(100, 50)"),
    "pool-exploding": AgainstIcepool(
        model("exploding", "20 10"), "d(10).explode(depth=4).highest(20, 10)"
    ),
    "pool-opposed": AgainstIcepool(
        model("opposed", "20"), "d(6).pool(20).sort_pair('>', d(6).pool(20)).size()"
    ),
    "audit-duel": Audit("duel"),
    "audit-frenzy": Audit("frenzy"),
    "audit-race": Audit("race"),
    "table-majority": AgainstTable("majority", "15000"),
    "table-flags": AgainstTable("flags", "15 1000"),
    "table-race": AgainstTable("race", "6000 1 1 6 6", "textbook-modular", most_slowdown=15),
    "table-sushi": AgainstTable("sushi", "300" + " 3" * 300),
    "table-gauntlet": AgainstTable("gauntlet", " ".join(map(str, [18, *SKILLS, *PRIZES]))),
    "table-cumulative": ManyQueries(),
    "stress-rate": StressRate(),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="rows: " + " ".join(ROWS))
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--answers-only", action="store_true", help="let missed targets pass")
    parser.add_argument("rows", nargs="*", default=["*"], help="names, or patterns like 'race-*'")
    arguments = parser.parse_args()
    names: list[str] = []
    for pattern in arguments.rows:
        names += fnmatch.filter(ROWS, pattern) or parser.error(f"no row matches '{pattern}'")
    all_passed = True
    for name in dict.fromkeys(names):
        try:
            report, met = ROWS[name].run(arguments.build.resolve())
            verdict = "met" if met else "MISSED"
            all_passed &= met or arguments.answers_only
        except CallFailed as failure:
            report, verdict, all_passed = str(failure), "FAILED", False
        print(f"{name:23} {verdict:6} {report}", flush=True)
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
