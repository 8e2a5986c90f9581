"""A proof, as a user gets it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from finite_robust.checking.proofs.printing.typesetting import ProofText, as_html, as_latex, as_text
from finite_robust.checking.solver.back.export import problems
from finite_robust.checking.solver.back.session import Session
from finite_robust.checking.solver.logic.obligations import Argument, Induction, Unknown
from finite_robust.errors import FiniteRobustError

if TYPE_CHECKING:
    from finite_robust.checking.proofs.reasoning import Reasoning

_PARTS = {
    "conclusion": "the conclusion",
    "entry": "the invariant on entry",
    "step": "the step of the induction",
    "defined": "the part that shows the claim to be defined",
}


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
    def _page(self) -> ProofText:
        from finite_robust.checking.proofs.printing.lemma import page

        return page(self.name, self.unknowns, self._reasonings, self.inductions)

    def __repr__(self) -> str:
        return as_text(self._page)

    def _repr_html_(self) -> str:
        return as_html(self._page)

    def to_latex(self) -> str:
        """A `lemma` and a `proof`. They need no package, and use the paper's own environments."""
        return as_latex(self._page)

    def verify(self, *, lean: bool = False) -> bool:
        """Whether the proof stands a second check.

        Each fact is put to a new z3 solver. The last step, a sum of products of the facts, is
        checked in fractions by code that does no search. Where no such sum is found, a new solver
        decides that step too, and the printed proof says so.

        With `lean`, the program `lean` must also accept `to_lean()` from its three standard axioms.
        """
        from finite_robust.checking.proofs.lean.lean_file import complaints
        from finite_robust.checking.proofs.rechecking import is_right

        with Session() as session:
            if not all(is_right(reasoning, session) for reasoning in self._reasonings):
                return False
        return not (lean and complaints(self.to_lean()))

    def to_lean(self) -> str:
        """One file of Lean 4.33 that needs no library. Its last theorem is the claim.

        Its definitions are generated from the code that the claim ran. Numbers are rational, and a
        choice among equals holds for every way to break ties. A loop's variables are sequences that
        meet its recurrence. That Python raises nothing is no part of the theorem.

        If some step cannot be written, it raises an error that names the step.
        """
        from finite_robust.checking.proofs.lean.fact_lemmas import NoExport
        from finite_robust.checking.proofs.lean.lean_file import lean_file
        from finite_robust.checking.proofs.printing.lemma import in_words

        try:
            return lean_file(self.name, self.unknowns, self._reasonings, self.inductions)
        except NoExport as failure:
            step, obligation = failure.args
            what = step if isinstance(step, str) else in_words(step, obligation, self.unknowns)
            raise FiniteRobustError(
                f"the proof of {self.name} cannot be written for Lean: {_PARTS[obligation.kind]} "
                f"needs {what}"
            ) from None

    def to_smtlib(self) -> str:
        """The proof as SMT-LIB problems, each of which any solver should find unsatisfiable."""
        steps = dict.fromkeys(step for argument in self.arguments for step in problems(argument))
        return "; For cvc5, give --full-saturate-quant.\n" + "\n(reset)\n".join(steps) + "\n"
