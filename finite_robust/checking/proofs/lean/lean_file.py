"""A whole Lean file, whose last theorem is the claim, and what Lean says of it."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence

from finite_robust.checking.proofs.lean.conclusions import Conclusion
from finite_robust.checking.proofs.lean.stated_theorems import PartTheorems, theorem
from finite_robust.checking.proofs.lean.statement import wrapped
from finite_robust.checking.proofs.lean.syntax import identifier, only_used, prelude
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.solver.logic.obligations import Induction, Unknown
from finite_robust.errors import FiniteRobustError, OutOfTimeError


def lean_file(
    name: str,
    unknowns: Sequence[Unknown],
    reasonings: Sequence[Reasoning],
    inductions: Sequence[Induction],
) -> str:
    parts = PartTheorems(unknowns, reasonings)
    conclusions = (each for each in parts.reasonings if each.kind == "conclusion")
    cases = [Conclusion(parts, each, inductions).written() for each in conclusions]
    theorems = [*_theorems(identifier(name), cases)]
    steps = [written() for written in parts.pending]
    sections = [
        "/- The claim is the last theorem. The first two sections define its words. -/",
        prelude("Notions.lean").strip(),
        "/-! ## Definitions, generated from the claim and the library -/",
        f"section\nvariable {parts.show.types()}",
        *only_used([*parts.show.declarations()], "\n".join([*steps, *theorems])),
        "end\n\n/-! ## The proof, which Lean checks and nobody need read -/",
        parts.lemmas.section(parts.sorts),
        *steps,
        "/-! ## The claim -/\n\nnamespace Claim",
        *theorems,
        f"#print axioms Claim.{identifier(name)}\n",
    ]
    return "\n\n".join(sections)


def _theorems(name: str, cases: Sequence[tuple[list[str], str, list[str]]]) -> Iterator[str]:
    if len(cases) == 1:
        yield theorem(name, *cases[0])
        return
    for i, case in enumerate(cases, 1):
        yield theorem(f"case'{i}", *case)
    statements = [
        "\n".join(["    (∀", *(wrapped(line, 6) for line in head)]) + f",\n{wrapped(goal, 6)})"
        for head, goal, _ in cases
    ]
    proofs = ", ".join(f"@case'{i}" for i in range(1, len(cases) + 1))
    yield f"theorem {name} :\n" + " ∧\n".join(statements) + f" :=\n  ⟨{proofs}⟩"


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
    report = re.search(r"depends on axioms: \[([^]]*)]|does not depend on any axioms", run.stdout)
    axioms = {*re.findall(r"[\w.]+", report[1] or "")} if report else None
    if run.returncode == 0 and axioms is not None and axioms <= _STANDARD_AXIOMS:
        return ""
    return (run.stdout + run.stderr).strip() or f"Lean ended with status {run.returncode}"
