"""Runs probity beside the textbook programs, and holds it to its targets of speed and memory.

Exits with 1 if an answer differs, a call fails or a target is missed. Use an idle machine.
"""

import argparse
import fnmatch
import functools
import json
import math
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional, Union

MEGABYTE = 1 << 20
REACH_SECONDS = 10.0
TEXTBOOK_PROGRAMS = {"fraction": "textbook-exact", "mod": "textbook-modular"}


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
class BeyondTextbook:
    call: Call
    published: Optional[str] = None

    def run(self, build: Path) -> tuple[str, bool]:
        ours = run_probity(build, self.call)
        if self.published and ours.output.strip() != self.published:
            raise CallFailed("the answer differs from the published one")
        return f"{ours}  (target {REACH_SECONDS:g} s)", ours.seconds <= REACH_SECONDS


@dataclass(frozen=True)
class Scaling:
    """The large call has ten times the states of the small one."""

    small: Call
    large: Call
    most_growth: float = 15

    def run(self, build: Path) -> tuple[str, bool]:
        # Equally many runs of each: a first run is slower, and a time limit would leave the large
        # call no other.
        repeats = Repeats(count=5, seconds=math.inf)
        small = run_probity(build, self.small, repeats)
        large = run_probity(build, self.large, repeats)
        for call, run in ((self.small, small), (self.large, large)):
            require_equal(run, run_textbook(build, call))
        time, memory = large.seconds / small.seconds, large.memory / small.memory
        report = f"{large}  a tenth  {small}  time {time:.1f}x, memory {memory:.1f}x"
        return f"{report} (at most {self.most_growth:g}x)", max(time, memory) <= self.most_growth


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
        return report, len(inputs) == self.inputs and run.seconds <= self.seconds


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


RACE = Call("race", "1000 1 1 6 6", "fraction")
DUEL = Call("duel", "6 300 6 300", "fraction")
RACE_MOD = replace(RACE, form="mod")

ROWS: dict[str, Union[AgainstTextbook, Audit, BeyondTextbook, Scaling, StressRate]] = {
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
    "audit-duel": Audit("duel"),
    "audit-frenzy": Audit("frenzy"),
    "audit-race": Audit("race"),
    # The states of a race grow with the square of its length.
    "scaling": Scaling(general(RACE_MOD), general(replace(RACE_MOD, input="3160 1 1 6 6"))),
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
