"""The result of a check. It never says more than was done."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from finite_robust.checking.assertions import AtMost
from finite_robust.errors import UndecidedError
from finite_robust.tables import instance_table

Outcome: TypeAlias = Literal["unrefuted", "sampled", "refuted", "vacuous", "inconclusive"]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. It is true if the claim survived, and false if it was refuted.

    `outcome` is one of:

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
    points: int
    """The size of the counterexample, or of the largest instance if sampled. Otherwise, the size
    up to which every instance was tried."""
    tried: int
    met: int
    """How many of the instances tried met the premises."""
    seconds: float = field(compare=False)
    counterexample: dict[str, Any] | None = field(default=None, hash=False)
    """The arguments by name, so that `the_claim(**counterexample)` is false."""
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

    def __bool__(self) -> bool:
        if self.outcome in ("vacuous", "inconclusive"):
            raise UndecidedError(f"{self.claim} is {self.outcome}, not true or false: {self.scope}")
        return self.outcome != "refuted"

    def __repr__(self) -> str:
        lines = [f"{self.claim}: {self.outcome}", self.scope]
        if self.counterexample is not None:
            lines.append(instance_table(self.counterexample))
            if self.violated is not None:
                lines.append(str(self.violated))
        elif self.tightest is not None:
            lines.append(f"tightest: {self.tightest}")
        return "\n".join(filter(None, lines))
