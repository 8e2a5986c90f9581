"""The result of a check. It never says more than was done."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from finite_robust.checking.assertions import AtMost
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, UndecidedError
from finite_robust.formatting.tables import Block, instance_blocks
from finite_robust.formatting.views import Viewable

Outcome: TypeAlias = Literal["proved", "unrefuted", "sampled", "refuted", "vacuous", "inconclusive"]


@dataclass(frozen=True, repr=False)
class Verdict(Viewable):
    """What a check found. It is true if the claim survived, and false if it was refuted.

    `outcome` is one of:

    - "proved": true on every finite space, for the claim's number of labels and listed values;
    - "unrefuted": true on every instance of up to `points` points, or on all that were listed;
    - "sampled": true on the instances tried (a grid of masses is a sample);
    - "refuted": false on `counterexample`;
    - "vacuous": nothing tried met the premises;
    - "inconclusive": stopped before the scope that was asked for was covered.

    The last two raise `UndecidedError` when used as a truth value.
    """

    claim: str
    """The name of the claim."""
    outcome: Outcome
    scope: str
    """What was searched, in words."""
    engine: str
    """The engine that answered: "solver", "exhaustive" or "random"."""
    points: int
    """The size of the counterexample, or of the largest instance if sampled. Otherwise, the size
    up to which every instance was tried."""
    tried: int
    met: int
    """How many of the instances tried met the premises."""
    seconds: float = field(compare=False)
    counterexample: dict[str, Any] | None = field(default=None, hash=False)
    """The arguments by name, so that `the_claim(**counterexample)` is false."""
    space: Space | None = None
    """The space of the counterexample, or else of the tightest instance."""
    marked: dict[str, Any] = field(default_factory=dict, hash=False)
    """The arguments of that instance that are points, by name."""
    smallest: bool = False
    """Whether counterexamples with fewer points are ruled out."""
    violated: AtMost | None = None
    """The inequality at the counterexample, if the claim returned one."""
    tightest: AtMost | None = None
    """Of the inequalities that the claim returned, the one with the least rhs − lhs."""
    tightest_instance: dict[str, Any] | None = field(default=None, hash=False)
    least_bound: Fraction | int | None = None
    """The least rhs among those inequalities."""
    interrupted: bool = False
    """Whether Ctrl-C ended the search."""
    no_proof_because: str = ""
    """Why the solver gave no proof, where it was asked."""
    _whole: bool = False
    """Whether the instances asked for were finitely many, and all were covered."""
    _proof: tuple[str, ...] = field(default=(), compare=False)

    def to_python(self) -> str:
        """Source code that rebuilds the counterexample, with a variable for each argument."""
        from finite_robust.storage import assignments

        if self.counterexample is None:
            raise InvalidInputError(f"{self.claim} is {self.outcome}, and has no counterexample")
        return assignments(self.counterexample)

    def to_smtlib(self) -> str:
        """The proof as SMT-LIB problems, each of which any solver should find unsatisfiable."""
        if self.outcome != "proved":
            raise InvalidInputError(f"{self.claim} is {self.outcome}, and has no proof")
        steps = self._proof or ("; Boolean algebra alone shows it.\n(assert false)\n(check-sat)",)
        return "\n(reset)\n".join(f"(set-logic ALL)\n{step}" for step in steps) + "\n"

    def __bool__(self) -> bool:
        if self.outcome in ("vacuous", "inconclusive"):
            raise UndecidedError(f"{self.claim} is {self.outcome}, not true or false: {self.scope}")
        return self.outcome != "refuted"

    def _view(self) -> list[Block]:
        lines: list[Block] = [f"{self.claim}: {self.outcome}", self.scope]
        if self.counterexample is not None:
            lines += instance_blocks(self.counterexample)
            if self.violated is not None:
                lines.append(str(self.violated))
        elif self.tightest is not None:
            lines.append(f"tightest: {self.tightest}")
        return [line for line in lines if line]
