"""Running Lean on a file."""

import re
import shutil
import subprocess

from finite_robust.errors import FiniteRobustError, OutOfTimeError

_STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
_MOST_SECONDS = 600


def complaints(source: str) -> str:
    """What Lean has against the file. Empty if it accepts it, from its standard axioms alone."""
    if (lean := shutil.which("lean")) is None:
        raise FiniteRobustError(
            "there is no `lean` on the PATH. Install Lean 4.33 with elan "
            "(https://lean-lang.org/install), or as the conda package lean4."
        )
    try:
        run = subprocess.run(
            [lean, "--stdin"],
            input=source,
            capture_output=True,
            encoding="utf-8",
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise OutOfTimeError(f"Lean gave no answer in {_MOST_SECONDS} seconds") from None
    report = re.search(
        r"depends on axioms: \[(.*?)\]|does not depend on any axioms", run.stdout, re.DOTALL
    )
    if (
        run.returncode == 0
        and report
        and {*re.findall(r"[\w.]+", report[1] or "")} <= _STANDARD_AXIOMS
    ):
        return ""
    return (run.stdout + run.stderr).strip() or f"Lean ended with status {run.returncode}"
