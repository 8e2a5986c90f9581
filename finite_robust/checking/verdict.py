"""The result of a check. It never says more than was done."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import finite_robust
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.claims import Claim
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, UndecidedError
from finite_robust.formatting.tables import Block, instance_blocks
from finite_robust.formatting.views import Viewable, as_html

if TYPE_CHECKING:
    from finite_robust.checking.why.reasons import Reason

Outcome: TypeAlias = Literal["proved", "unrefuted", "sampled", "refuted", "vacuous", "inconclusive"]


@dataclass(frozen=True, repr=False)
class Verdict(Viewable):
    """What a check found. It is true if the claim survived, and false if it was refuted.

    `outcome` is one of:

    - "proved": true on every finite space, for the labels, premises and values in `scope`;
    - "unrefuted": true on every instance of up to `points` points, or on all that were listed
      (lists of any length are covered up to 3 items, and sampled beyond);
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
    premises: tuple[str, ...] = ()
    """The names of the premises, with those of the lemmas that the claim calls."""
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
    nearest: AtMost | None = None
    """Of those with a positive rhs, the one with the greatest lhs / rhs."""
    nearest_instance: dict[str, Any] | None = field(default=None, hash=False)
    least_bound: Fraction | int | None = None
    """The least rhs among the inequalities."""
    interrupted: bool = False
    """Whether Ctrl-C ended the search."""
    no_proof_because: str = ""
    """Why the solver gave no proof, where it was asked."""
    proof: Any = field(default=None, compare=False)
    """The proof, if there is one. It prints, and has `to_latex`, `to_lean` and `verify`."""
    is_complete: bool = False
    """Whether every instance that was asked for is ruled out, by a proof or one by one."""
    _claim: Claim | None = field(default=None, compare=False)
    _supremum: tuple[Fraction, dict[str, Any], bool] | None = field(default=None, compare=False)
    """Of an objective: the proved value, an instance, and whether that has the value."""

    @cached_property
    def reason(self) -> Reason | None:
        """What the claim does on the counterexample, or else on the tightest instance."""
        from finite_robust.checking.why.reasons import reason_for

        if self._claim is None or self._instance is None:
            return None
        return reason_for(self._claim, self._instance)

    @property
    def why(self) -> str:
        """The reason in words: which points and attacks make the claim fail."""
        return "" if self.reason is None else str(self.reason)

    @property
    def _instance(self) -> dict[str, Any] | None:
        return self.tightest_instance if self.counterexample is None else self.counterexample

    def explore(self) -> Any:
        """A workbench on the counterexample, or else on the tightest instance."""
        return finite_robust.explore(self)

    def __getstate__(self) -> dict[str, Any]:
        # A claim may be a lambda, which cannot be pickled.
        reason = self.reason if self.counterexample is not None else None
        return {**vars(self), "reason": reason, "_claim": None}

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
        return str(self.proof.to_smtlib())

    def __bool__(self) -> bool:
        if self.outcome in ("vacuous", "inconclusive"):
            raise UndecidedError(f"{self.claim} is {self.outcome}, not true or false: {self.scope}")
        return self.outcome != "refuted"

    def _repr_html_(self) -> str:
        """A notebook has room for the reason too."""
        return as_html([*self._view(), *([self.why] if self.counterexample else [])])

    def _view(self) -> list[Block]:
        lines: list[Block] = [f"{self.claim}: {self.outcome}", self.scope]
        if self.counterexample is not None:
            lines += instance_blocks(self.counterexample)
            if self.violated is not None:
                lines.append(str(self.violated))
        elif self.tightest is not None:
            lines.append(f"tightest: {self.tightest}")
        return [line for line in lines if line]


def to_explore(verdict: Verdict) -> tuple[Claim, dict[str, Any], Space | None]:
    """The claim, the instance and the space that a workbench starts from."""
    if verdict._instance is None:
        raise InvalidInputError(
            f"{verdict.claim} is {verdict.outcome}, with no instance to explore"
        )
    if verdict._claim is None:
        raise InvalidInputError(
            "a copy of a verdict has no claim: use fr.explore(claim, **verdict.counterexample)"
        )
    return verdict._claim, verdict._instance, verdict.space
