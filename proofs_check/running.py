"""Running the searches of one statement."""

from collections.abc import Iterator
from time import monotonic
from typing import Any

import finite_robust as fr
from proofs_check.results import Finding, Result, Variant
from proofs_check.statement import Part, Statement

_INSTANCES = 40_000
_DEEP_EXAMPLES = 2000
_DEEP_SECONDS = 30


def run(statement: Statement, *, deep: bool = False, lean: bool = False) -> Result:
    """Check every part and twin. A claim that raises makes its statement inconclusive."""
    start, findings = monotonic(), []
    for part in statement.parts:
        try:
            findings.append(examine(part, deep=deep, lean=lean))
        except Exception as error:
            failure = f"{part.claim.name} or its twin raised {type(error).__name__}: {error}"
            return Result(statement, (), monotonic() - start, failure)
    return Result(statement, tuple(findings), monotonic() - start)


def examine(part: Part, *, deep: bool = False, lean: bool = False) -> Finding:
    verdict = _search(part.claim, part, deep)
    variants = tuple(_variants(part, deep))
    premises: dict[str, str] = {}
    if deep and verdict.outcome == "proved" and verdict.met < verdict.tried:
        found = fr.check_premises(part.claim, verdict=verdict, over=_listed(part), effort="short")
        premises = {name: premise.status for name, premise in found.items()}
    if lean and verdict.outcome == "proved" and not part.illustrates:
        failure = _lean_failure(verdict)
        return Finding(verdict, variants, premises, not failure, failure)
    return Finding(verdict, variants, premises)


def _lean_failure(verdict: fr.Verdict) -> str:
    try:
        return "" if verdict.proof.verify(lean=True) else "it rejects the file of proof.to_lean()"
    except fr.FiniteRobustError as error:  # a step that cannot be exported
        return str(error)


def _variants(part: Part, deep: bool) -> Iterator[Variant]:
    if part.broken is not None:
        yield Variant(f"as {part.broken.name}", _search(part.broken, part, deep).outcome)
    for name, factor in part.fails_with.items():
        for tried in (factor // 2, factor) if factor >= 4 else (factor,):
            outcome = _search(part.claim, part, deep, **{name: [tried]}).outcome
            yield Variant(f"with {tried}× {name.replace('_', ' ')}", outcome, tried == factor)


def _listed(part: Part, **changed: Any) -> dict[str, Any] | None:
    return {**(part.over() if part.over else {}), **changed} or None


def _search(claim: fr.Claim, part: Part, deep: bool, **changed: Any) -> fr.Verdict:
    over = _listed(part, **changed)
    if part.points is not None:
        verdict = fr.check(claim, over=over, points=part.points, effort="short")
    elif part.examples is not None:
        examples = _DEEP_EXAMPLES if deep else part.examples
        verdict = fr.check(claim, over=over, engine="random", examples=examples)
    elif deep:
        verdict = fr.check(claim, over=over, examples=_DEEP_EXAMPLES, seconds=_DEEP_SECONDS)
    else:
        with fr.limits(instances=_INSTANCES):
            verdict = fr.check(claim, over=over, effort="short")
    if verdict.interrupted:
        raise KeyboardInterrupt
    return verdict
