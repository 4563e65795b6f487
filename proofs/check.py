"""Compiles a folder of Coq files, prints what each theorem assumes, and fails if any result assumes
more than the standard library's reals do."""
import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Exactly what the standard library's logarithm assumes.
AXIOMS_OF_THE_REALS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}
STATEMENT = re.compile(r"\b(Theorem|Lemma|Corollary|Fact|Remark|Example|Instance)\s+([\w']+)")
COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
OTHER_RESULTS = "every lemma"


def coq(program: str, out: Path, *arguments: str) -> str:
    command = [program, "-Q", ".", "Probity", *arguments]
    return subprocess.run(command, cwd=out, check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_all(sources: list[Path], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    # An old object could stand in for a source that is gone.
    for stale in out.glob("*.vo"):
        stale.unlink()
    for source in sources:
        shutil.copyfile(source, out / source.name)
    for name in coq("coqdep", out, "-sort", *(source.name for source in sources)).split():
        print(f"  COQC     {Path(name).name}", flush=True)
        print(coq("coqc", out, "-q", name), end="")


def subjects(sources: list[Path]) -> dict[str, list[str]]:
    """Each theorem alone, and then all the other results together, which is much quicker."""
    theorems, others = {}, []
    for source in sources:
        for kind, name in STATEMENT.findall(COMMENT.sub("", source.read_text())):
            if kind == "Theorem":
                theorems[f"{source.stem}.{name}"] = [f"Probity.{source.stem}.{name}"]
            else:
                others.append(f"Probity.{source.stem}.{name}")
    return theorems | {OTHER_RESULTS: others}


def assumptions(sources: list[Path], out: Path) -> dict[str, list[str]]:
    audited = subjects(sources)
    script = [f"Require Probity.{source.stem}." for source in sources]
    for number, names in enumerate(audited.values()):
        uses = "".join(f"let _ := @{name} in " for name in names)
        script += [f"Definition subject{number} := {uses}tt.",
                   f'Redirect "subject{number}" Print Assumptions subject{number}.']
    (out / "Assumptions.v").write_text("\n".join(script) + "\n")
    coq("coqc", out, "-q", "Assumptions.v")
    return {title: names_in((out / f"subject{number}.out").read_text())
            for number, title in enumerate(audited)}


def names_in(report: str) -> list[str]:
    """Any line that is neither a heading nor the rest of a type counts as an assumption."""
    headings = {"Axioms:", "Closed under the global context"}
    return sorted(line.split()[0] for line in report.splitlines()
                  if line[:1].strip() and line not in headings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder of .v files")
    parser.add_argument("out", type=Path, help="the folder to compile them in")
    options = parser.parse_args()
    sources = sorted(options.sources.glob("*.v"))
    if not sources:
        parser.error(f"{options.sources} has no .v file")
    try:
        compile_all(sources, options.out)
        found = assumptions(sources, options.out)
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is missing; on Debian, install coq and libcoq-flocq")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{' '.join(error.cmd)} failed in {options.out}")
    for title, names in found.items():
        print(f"{title} assumes {', '.join(name.split('.')[-1] for name in names) or 'nothing'}")
    forbidden = sorted({name for names in found.values() for name in names} - AXIOMS_OF_THE_REALS)
    if forbidden:
        sys.exit(f"assumed beyond the standard library's reals: {', '.join(forbidden)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
