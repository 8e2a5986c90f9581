"""Running the searches of one statement."""

from dataclasses import dataclass

import finite_robust as fr
from proofs_check.statement import Part, Statement

_INSTANCES = 40_000
_EXAMPLES, _DEEP_EXAMPLES = 200, 2000
_DEEP_SECONDS = 30
_WEAKEST_FIRST = ("refuted", "inconclusive", "vacuous", "numerically empty", "sampled", "unrefuted")


@dataclass(frozen=True)
class Result:
    statement: Statement
    verdicts: tuple[fr.Verdict, ...]
    twins: tuple[fr.Verdict, ...]

    @property
    def outcome(self) -> str:
        """That of the weakest part."""
        outcomes: list[str] = [verdict.outcome for verdict in self.verdicts]
        for part, verdict in zip(self.statement.parts, self.verdicts, strict=True):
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
        return self.outcome in ("sampled", "unrefuted") and not self.surviving_twins

    @property
    def scopes(self) -> list[str]:
        named = len(self.verdicts) > 1
        scopes = [f"{v.claim}: {v.scope}" if named else v.scope for v in self.verdicts]
        return scopes + [f"the broken twin {name} was NOT refuted" for name in self.surviving_twins]

    @property
    def tightest(self) -> fr.AtMost | None:
        """The inequality with the least slack. A tie goes to the later part: a known tight case."""
        found = [v.tightest for v in reversed(self.verdicts) if v.tightest is not None]
        return min(found, key=lambda inequality: inequality.rhs - inequality.lhs, default=None)

    @property
    def seconds(self) -> float:
        return sum(verdict.seconds for verdict in self.verdicts + self.twins)


def run(statement: Statement, *, deep: bool = False) -> Result:
    parts = statement.parts
    return Result(
        statement,
        tuple(_search(part.claim, part, deep) for part in parts),
        tuple(_search(part.broken, part, deep) for part in parts if part.broken is not None),
    )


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
