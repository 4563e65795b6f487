"""Runs the commands of a transcript (.t) or of a Markdown page, and compares what they print.

    # A comment, at the start or after a blank line.
    $ a shell command
    > its next line
    a line of standard output
    ! a line of standard error
    [exit 2]

In what is expected, `...` stands for any text, and a line of just `...` for any lines.

A page's `console` blocks are transcripts that show both streams together, as a terminal does.
Its `prob` blocks that start with a comment like `# dice.prob` are saved under that name.
Commands run in a scratch folder that has `models/` and `examples/`, with `probity` on the path.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

SOURCE_ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 120
SKIPPED = 77


@dataclass
class Outcome:
    output: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    status: int = 0

    def __str__(self) -> str:
        errors = [f"! {line}" for line in self.errors]
        return "\n".join([*self.output[:100], *errors[:100], f"[exit {self.status}]"])


@dataclass
class Step:
    line: int
    command: str
    expected: Outcome = field(default_factory=Outcome)

    def expect(self, line: str) -> None:
        if line.split(" ")[0] == ">" and self.expected == Outcome():
            self.command += "\n" + line[2:]
        elif line.split(" ")[0] == "!":
            self.expected.errors.append(line[2:])
        elif status := re.fullmatch(r"\[exit (\d+)\]", line):
            self.expected.status = int(status[1])
        else:
            self.expected.output.append(line)


def parse_transcript(text: str, first_line: int) -> list[Step]:
    steps: list[Step] = []
    blank_lines = 0
    for number, line in enumerate(text.splitlines(), first_line):
        if line.startswith("$ "):
            steps.append(Step(number, line[2:]))
            blank_lines = 0
        elif not line:
            blank_lines += 1
        elif line.startswith("#") and (blank_lines or not steps):
            continue
        elif steps:
            for expected in [""] * blank_lines + [line]:
                steps[-1].expect(expected)
            blank_lines = 0
        else:
            sys.exit(f"line {number}: output without a command")
    return steps


def parse_page(text: str, folder: Path) -> Iterator[Step]:
    """Saves each model when it is reached, so that a later one may replace it."""
    for block in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        language, body = block.groups()
        if language == "console":
            yield from parse_transcript(body, text.count("\n", 0, block.start(2)) + 1)
        elif language == "prob" and (name := re.match(r"# ([\w-]+\.prob)\b", body)):
            (folder / name[1]).write_text(body, encoding="utf-8")


def matches(expected: list[str], actual: list[str]) -> bool:
    def pattern(line: str) -> str:
        if line == "...":
            return r"(?:.*\n)*"
        return ".*".join(map(re.escape, line.split("..."))) + r"\n"

    text = "".join(line + "\n" for line in actual)
    return re.fullmatch("".join(map(pattern, expected)), text) is not None


def split_lines(printed: Optional[str]) -> list[str]:
    *lines, unfinished = (printed or "").split("\n")
    return lines + [f"{unfinished} [no line end]"] * bool(unfinished)


def run(command: str, folder: Path, merge_streams: bool) -> Outcome:
    with subprocess.Popen(
        ["sh", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merge_streams else subprocess.PIPE,
        encoding="utf-8",
        errors="backslashreplace",
        start_new_session=True,
    ) as shell:
        try:
            output, errors = shell.communicate(timeout=TIMEOUT_SECONDS)
        except BaseException:
            os.killpg(shell.pid, signal.SIGKILL)
            raise
    return Outcome(split_lines(output), split_lines(errors), shell.returncode)


def furnish(folder: Path, probity: Path, models: Path) -> None:
    (folder / "models").symlink_to(models.resolve())
    (folder / "examples").symlink_to(SOURCE_ROOT / "examples")
    for link in (folder / "bin/probity", folder / "scripts/run"):
        link.parent.mkdir()
        link.symlink_to(probity.resolve())


def check_file(path: Path, folder: Path) -> int:
    text = path.read_text(encoding="utf-8")
    is_page = path.suffix == ".md"
    passed = failed = 0
    for step in parse_page(text, folder) if is_page else parse_transcript(text, 1):
        expected, actual = step.expected, run(step.command, folder, merge_streams=is_page)
        if (
            actual.status == expected.status
            and matches(expected.output, actual.output)
            and matches(expected.errors, actual.errors)
        ):
            passed += 1
        else:
            failed += 1
            print(f"{path}:{step.line}: $ {step.command}")
            print(f"--- expected\n{expected}\n--- actual\n{actual}\n")
    print(f"{path}: {passed} of {passed + failed} commands did as expected")
    return 1 if failed else 0 if passed else SKIPPED


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--probity", type=Path, default=SOURCE_ROOT / "build/probity")
    parser.add_argument("--models", type=Path, default=SOURCE_ROOT / "models")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        furnish(Path(folder), arguments.probity, arguments.models)
        return check_file(arguments.file, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
