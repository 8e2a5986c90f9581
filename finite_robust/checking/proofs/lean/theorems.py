"""A whole Lean file. Its last theorem is the claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from finite_robust.checking.proofs.lean.conclusions import Conclusion
from finite_robust.checking.proofs.lean.stated_theorems import PartTheorems, theorem
from finite_robust.checking.proofs.lean.statement import wrapped
from finite_robust.checking.proofs.lean.syntax import identifier, only_used, prelude
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.solver.logic.obligations import Induction, Unknown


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
