"""A proof, as a user gets it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from finite_robust.checking.proofs.reading.typesetting import Page, as_html, as_latex, as_text
from finite_robust.checking.solver.back.export import problems
from finite_robust.checking.solver.back.session import Session
from finite_robust.checking.solver.logic.arguments import Argument, Induction, Unknown

if TYPE_CHECKING:
    from finite_robust.checking.proofs.reasoning import Reasoning


@dataclass(frozen=True, repr=False)
class Proof:
    """Why a claim holds on every finite space. It prints as a lemma with its proof."""

    name: str
    unknowns: tuple[Unknown, ...]
    arguments: tuple[Argument, ...]
    inductions: tuple[Induction, ...]

    @cached_property
    def _reasonings(self) -> list[Reasoning]:
        from finite_robust.checking.proofs.reasoning import Reasoning

        found: list[Reasoning] = []
        for argument in self.arguments:
            found.append(Reasoning(argument, tuple(found)))
        return found

    @cached_property
    def _page(self) -> Page:
        from finite_robust.checking.proofs.reading.lemma import page

        return page(self.name, self.unknowns, self._reasonings, self.inductions)

    def __repr__(self) -> str:
        return as_text(self._page)

    def _repr_html_(self) -> str:
        return as_html(self._page)

    def to_latex(self) -> str:
        """A `lemma` and a `proof`, for a paper that uses amsthm."""
        return as_latex(self._page)

    def verify(self, *, lean: bool = False) -> bool:
        """Whether the proof stands a second check."""
        from finite_robust.checking.proofs.lean.running import complaints
        from finite_robust.checking.proofs.rechecking import is_right

        with Session() as session:
            if not all(is_right(reasoning, session) for reasoning in self._reasonings):
                return False
        return not (lean and complaints(self.to_lean()))

    def to_lean(self) -> str:
        """One Lean 4 file that needs no library. Its last theorem is the claim."""
        from finite_robust.checking.proofs.lean.theorems import LeanFile

        return LeanFile(self.name, self.unknowns, self._reasonings, self.inductions).source()

    def to_smtlib(self) -> str:
        """The proof as SMT-LIB problems, each of which any solver should find unsatisfiable."""
        steps = dict.fromkeys(step for argument in self.arguments for step in problems(argument))
        return "; For cvc5, give --full-saturate-quant.\n" + "\n(reset)\n".join(steps) + "\n"
