"""Runs the fuzz targets in turn, from a build folder. What they learn and find stays in fuzz/."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGETS = sorted(folder.name for folder in (HERE / "corpus").iterdir())


def example_models() -> list[str]:
    models = [path.read_text(encoding="utf-8") for path in ROOT.glob("models/*.prob")]
    for page in ROOT.glob("docs/*.md"):
        models += re.findall(r"(?ms)^```prob\n(.*?)^```$", page.read_text(encoding="utf-8"))
    for transcript in ROOT.glob("tests/model/*.t"):
        models += re.findall(r"(?m)^\$ model '(.*?)'", transcript.read_text(encoding="utf-8"))
    return models


def fuzz(target: str, seconds: int) -> bool:
    learned = Path("fuzz", target)
    learned.mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={learned}-", "-print_final_stats=1"]
    flags += ["-max_len=2000", "-timeout=20", "-malloc_limit_mb=256"]
    if target == "model":
        flags.append(f"-dict={HERE / 'model.dict'}")
        for number, model in enumerate(example_models()):
            (learned / f"example-{number}").write_text(model, encoding="utf-8")
    command = ["tests/fuzz/fuzzer", *flags, str(learned), str(HERE / "corpus" / target)]
    return subprocess.run(command, env={**os.environ, "FUZZ_TARGET": target}).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=f"of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments = parser.parse_args()
    broken = [target for target in arguments.targets if not fuzz(target, arguments.seconds)]
    if broken:
        print(f"findings in: {', '.join(broken)}", file=sys.stderr)
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
