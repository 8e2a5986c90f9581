"""A proof, as a user gets it."""

from dataclasses import dataclass

from finite_robust.checking.solver.back.export import problems
from finite_robust.checking.solver.logic.arguments import Argument, Induction, Unknown


@dataclass(frozen=True, repr=False)
class Proof:
    name: str
    unknowns: tuple[Unknown, ...]
    arguments: tuple[Argument, ...]
    inductions: tuple[Induction, ...]

    def to_smtlib(self) -> str:
        """The proof as SMT-LIB problems, each of which any solver should find unsatisfiable."""
        steps = dict.fromkeys(step for argument in self.arguments for step in problems(argument))
        return "\n(reset)\n".join(steps) + "\n"
