"""Proofs, for every finite space, that no instance takes any of some paths."""

from __future__ import annotations

from collections.abc import Sequence
from time import monotonic
from typing import Any

from finite_robust.checking.solver.encoding import (
    ARITHMETIC,
    Cells,
    Unbounded,
    conjunction,
    is_nonlinear,
    some,
)
from finite_robust.checking.solver.paths import Path
from finite_robust.checking.solver.session import Session, Undecided
from finite_robust.checking.solver.terms import Term, reachable
from finite_robust.checking.solver.trace import Literal
from finite_robust.checking.solver.unknowns import Unknown

Conditions = tuple[Literal, ...]


class NoProof(Exception):  # noqa: N818
    """The formulas have a model, though perhaps an infinite one. More time would not help."""


class Prover:
    """Each step is an SMT-LIB problem with no model. Together they rule the paths out."""

    def __init__(
        self, session: Session, unknowns: Sequence[Unknown], paths: Sequence[Path]
    ) -> None:
        self._session, self._unknowns = session, unknowns
        self._steps: list[str] = []
        self._matching = True
        self._cells_so_far: dict[Conditions, list[frozenset[Term]]] = {}
        self._open: dict[Conditions, list[Conditions]] = {}
        for path in paths:
            logic = tuple(c for c in path.conditions if c[0].op not in ARITHMETIC)
            self._open.setdefault(logic, []).append(
                tuple(c for c in path.conditions if c not in logic)
            )

    def finish(self, deadline: float, patience: float) -> list[str]:
        """The steps, or `NoProof`. After `Undecided`, another call goes on from there."""
        self._deadline, self._patience = deadline, patience
        for logic in list(self._open):
            self._rule_out(logic, self._open[logic])
            del self._open[logic]
        return list(dict.fromkeys(self._steps))

    def _step(self, comment: str, text: str) -> None:
        self._steps.append(f"; {comment}\n{text}\n(check-sat)")

    def _rule_out(self, logic: Conditions, alternatives: Sequence[Conditions]) -> None:
        """No instance meets `logic` together with any of the conditions on masses."""
        sums = [term for conditions in alternatives for term, _ in conditions]
        terms = reachable([*sums, *(term for term, _ in logic)])
        supports = [term for term in terms if term.op == "support"]
        witnessed = [t.args[0] for t, truth in logic if truth and t.op == "some" and supports]
        massive = [term.args[1] for term in terms if term.op == "mass"]
        regions = list(dict.fromkeys([*massive, *supports, *witnessed]))
        cells = self._cells(logic, regions)
        if not cells:
            return
        if not regions:
            raise NoProof
        masses = Cells(cells, self._unknowns, sums)
        facts = [some(map(conjunction, alternatives))]
        facts += [*map(masses.is_support, supports), *map(masses.inhabited, witnessed)]
        text = masses.text(*facts)
        # Disjoint unions keep every formula, so cells that are possible are possible together.
        if self._ask(self._session.solver(text, nonlinear=is_nonlinear(sums))) is not None:
            raise NoProof
        self._step("No masses on those cells make the claim fail.", text)

    def _ask(self, solver: Any) -> Any:
        solver.set(ematching=self._matching)
        try:
            return self._session.model(solver, min(self._deadline, monotonic() + self._patience))
        except Undecided:
            # Matching quantifiers against terms is often the fast way, and sometimes never ends.
            self._matching = not self._matching
            raise

    def _cells(self, logic: Conditions, regions: Sequence[Term]) -> list[frozenset[Term]]:
        """The combinations of the regions that a point can lie in. None, if `logic` is absurd."""
        encoding = Unbounded([*regions, *(term for term, _ in logic)])
        encoding.lines.append("(declare-const p Point)")
        for i, region in enumerate(regions):
            encoding.lines.append(f"(declare-const in_{i} Bool)")
            encoding.lines.append(f"(assert (= in_{i} {encoding.at(region, 'p')}))")
        cells = self._cells_so_far.setdefault(logic, [])

        def other_than(cell: frozenset[Term]) -> str:
            return some(f"(not in_{i})" if r in cell else f"in_{i}" for i, r in enumerate(regions))

        solver = self._session.solver(encoding.text(conjunction(logic), *map(other_than, cells)))
        while (model := self._ask(solver)) is not None:
            inside = (r for i, r in enumerate(regions) if self._session.holds(model, f"in_{i}"))
            cells.append(frozenset(inside))
            solver.from_string(f"(assert {other_than(cells[-1])})")
        comment = "Every point lies in one of these cells." if cells else "Nothing takes this path."
        self._step(comment, encoding.text(conjunction(logic), *map(other_than, cells)))
        return cells
