"""Running the searches of one statement."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from time import monotonic

import finite_robust as fr
from proofs_check.statement import Part, Statement

_INSTANCES = 40_000
_EXAMPLES, _DEEP_EXAMPLES = 200, 2000
_DEEP_SECONDS = 30
_WEAKEST_FIRST = (
    "refuted",
    "inconclusive",
    "vacuous",
    "numerically empty",
    "sampled",
    "unrefuted",
    "proved",
)

_PREMISE_WORDS = {"needed": "needs", "redundant": "does not need", "undecided": "may need"}


@dataclass(frozen=True)
class Result:
    statement: Statement
    verdicts: tuple[fr.Verdict, ...]
    twins: tuple[fr.Verdict, ...]
    premises: Mapping[str, str] = field(default_factory=dict)
    """The status of each premise of the proved parts."""
    seconds: float = 0
    failure: str = ""
    """Why there are no verdicts, if a worker was lost."""

    @property
    def outcome(self) -> str:
        """That of the weakest part."""
        if self.failure:
            return "inconclusive"
        outcomes: list[str] = []
        for part, verdict in zip(self.statement.parts, self.verdicts, strict=True):
            if not (part.illustrates and verdict.outcome == "unrefuted"):
                outcomes.append(verdict.outcome)
            if part.probability and (verdict.least_bound is None or verdict.least_bound >= 1):
                outcomes.append("numerically empty")
        return min(outcomes, key=_WEAKEST_FIRST.index)

    @property
    def surviving_twins(self) -> list[str]:
        return [twin.claim for twin in self.twins if twin.outcome != "refuted"]

    @property
    def as_expected(self) -> bool:
        if self.statement.expect == "refuted":
            return self.outcome == "refuted"
        return self.outcome in ("sampled", "unrefuted", "proved") and not self.surviving_twins

    @property
    def scopes(self) -> list[str]:
        named = len(self.verdicts) > 1
        scopes = [f"{v.claim}: {v.scope}" if named else v.scope for v in self.verdicts]
        for status, words in _PREMISE_WORDS.items():
            if names := [name for name, found in self.premises.items() if found == status]:
                scopes.append(f"{words}: {'; '.join(names)}")
        scopes += filter(None, [self.failure])
        return scopes + [f"the broken twin {name} was NOT refuted" for name in self.surviving_twins]

    @property
    def tightest_verdict(self) -> fr.Verdict | None:
        """The one with the least slack. A tie goes to the later part: a known tight case."""
        slacks = [(t.rhs - t.lhs, v) for v in self.verdicts if (t := v.tightest) is not None]
        return min(reversed(slacks), key=itemgetter(0), default=(0, None))[1]

    @property
    def tightest(self) -> fr.AtMost | None:
        return None if (verdict := self.tightest_verdict) is None else verdict.tightest


def run(statement: Statement, *, deep: bool = False) -> Result:
    start, parts = monotonic(), statement.parts
    verdicts = tuple(_search(part.claim, part, deep) for part in parts)
    twins = tuple(_search(part.broken, part, deep) for part in parts if part.broken is not None)
    premises: dict[str, str] = {}
    for part, verdict in zip(parts, verdicts, strict=True):
        if verdict.outcome == "proved" and verdict.met < verdict.tried:
            over = None if part.over is None else part.over()
            found = fr.check_premises(part.claim, verdict=verdict, over=over)
            premises |= {name: premise.status for name, premise in found.items()}
    return Result(statement, verdicts, twins, premises, monotonic() - start)


def _search(claim: fr.Claim, part: Part, deep: bool) -> fr.Verdict:
    over = None if part.over is None else part.over()
    if part.points is not None:
        verdict = fr.check(claim, over=over, points=part.points)
    elif deep:
        verdict = fr.check(claim, over=over, examples=_DEEP_EXAMPLES, seconds=_DEEP_SECONDS)
    else:
        with fr.limits(instances=_INSTANCES):
            verdict = fr.check(claim, over=over, examples=_EXAMPLES)
    if verdict.interrupted:
        raise KeyboardInterrupt
    return verdict
