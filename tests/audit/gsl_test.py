"""Runs the commands of examples/gsl/README.md, where the GNU Scientific Library is installed."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77

if subprocess.run("echo '#include <gsl/gsl_cdf.h>' | cc -E -", shell=True,
                  capture_output=True).returncode:
    print("This test needs the GNU Scientific Library.")
    sys.exit(SKIPPED)
sys.exit(subprocess.call([sys.executable, ROOT / "tests/cli/transcript.py", "--probity",
                          os.environ.get("PROBITY", "probity"), ROOT / "examples/gsl/README.md"]))
