"""A claim, read into what there is to prove."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from finite_robust.checking.assertions import PREMISES
from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Domain, Drawn, Free, ListedValues
from finite_robust.checking.solver.front.families import truth_of
from finite_robust.checking.solver.front.numbers import Number, as_number
from finite_robust.checking.solver.front.trace import TRACE, ClaimTrace, Script, Unsupported
from finite_robust.checking.solver.front.translations import conclusion
from finite_robust.checking.solver.front.unknowns import symbolic
from finite_robust.checking.solver.front.values import Indexed, Inequality, by_cases
from finite_robust.checking.solver.front.whitelist import call
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.obligations import Induction, Obligation, Unknown
from finite_robust.checking.solver.logic.terms import FALSE, TRUE
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import CLAIM_LABELS

_MOST_CASES = 256
_MOST_RUNS = 600


class Unreadable(Exception):  # noqa: N818
    """The claim is outside the whitelist. The message says where, and what to write."""


Case = Mapping[str, tuple[Domain, Any]]
"""For each argument, a listed value, or an unknown, or a tuple of unknowns."""


@dataclass
class Reading:
    """One case of the claim. For an objective, the goal of a conclusion is its value."""

    case: Case
    obligations: dict[Obligation, None] = field(default_factory=dict)
    lost: dict[Obligation, None] = field(default_factory=dict)
    """Those that say that no instance takes a way that could not be read."""
    unknowns: dict[str, Unknown] = field(default_factory=dict)
    inductions: list[Induction] = field(default_factory=list)
    premises: dict[str, None] = field(default_factory=dict)


def cases(domains: Mapping[str, Domain], *, any_length: bool) -> list[Case]:
    """With `any_length`, a list of every length is one unknown, and else it is spelled out."""

    def contents(name: str, domain: Domain) -> Sequence[Any]:
        if isinstance(domain, Drawn):
            raise Unreadable(f"{name} comes from a strategy")
        if isinstance(domain, ListedValues):
            return domain.items
        one = Unknown(name, domain.of, tuple(domain.labels))
        if domain.sequence is None:
            return [one]
        if any_length and domain.any_length:
            if domain.of is HypothesisClass:
                raise Unreadable(f"{name} is a list of classes of any length: give length=")
            return [one._replace(many=True)]
        return [tuple(one._replace(name=f"{name}[{i}]") for i in range(n)) for n in domain.lengths]

    choices, count = [contents(name, domain) for name, domain in domains.items()], 1
    for name, values in zip(domains, choices, strict=True):
        if (count := count * len(values)) > _MOST_CASES:
            raise Unreadable(f"{name} has too many values")
    return [
        dict(zip(domains, zip(domains.values(), c, strict=True), strict=True))
        for c in product(*choices)
    ]


def read(
    claim: Claim,
    case: Case,
    *,
    by_induction: bool = True,
    is_late: Callable[[], bool] = lambda: False,
) -> Reading:
    reading = Reading(case)
    for runs, trace in enumerate(_traces(claim, reading, by_induction, is_late)):
        if runs == _MOST_RUNS:
            raise Unreadable(
                next((o.note for o in reading.lost), "it has too many branches to follow")
            )
        reading.obligations |= dict.fromkeys(trace.obligations)
        reading.unknowns |= trace.unknowns
        reading.inductions += [each for each in trace.inductions if each not in reading.inductions]
        reading.premises |= trace.premise_names
    if reading.lost and not any(each.kind == "conclusion" for each in reading.obligations):
        raise Unreadable(next(iter(reading.lost)).note)
    return reading


def _traces(
    claim: Claim, reading: Reading, by_induction: bool, is_late: Callable[[], bool]
) -> Iterator[ClaimTrace]:
    script: Script | None = Script()
    premises = PREMISES.get()
    while script is not None:
        trace = ClaimTrace(script, claim.labels, premises.dropped if premises else None)
        trace.by_induction, trace.is_late = by_induction, is_late
        tokens = TRACE.set(trace), CLAIM_LABELS.set(tuple(claim.labels))
        try:
            trace.reached(TRUE, lambda trace=trace: _run(claim, reading.case, trace))  # type: ignore[misc]
        except Unsupported as refusal:
            note = f"{refusal.what} ({trace.place or claim.name})"
            note += f": {refusal.advice}" if refusal.advice else ""
            # A way that no instance takes does no harm. One that went on without end is no such.
            if not script.answers or "too many" in note:
                raise Unreadable(note) from None
            trace.frame = trace.root
            trace.oblige(FALSE, "defined", note)
            reading.lost[trace.obligations[-1]] = None
        finally:
            TRACE.reset(tokens[0])
            CLAIM_LABELS.reset(tokens[1])
        yield trace
        script = script.following()


def _run(claim: Claim, case: Case, trace: ClaimTrace) -> None:
    given = {name: _argument(domain, content, trace) for name, (domain, content) in case.items()}
    parameters = list(inspect.signature(claim.original).parameters.values())
    leading = parameters[: len(given)]
    # As the other engines call it, since a decorator can tell.
    in_order = [p.name for p in leading if p.kind is not p.KEYWORD_ONLY] == list(given)
    first = leading if in_order else [p for p in parameters if p.kind is p.POSITIONAL_ONLY]
    unnamed = [given.pop(p.name, p.default) for p in first]
    value = call(claim.function, *unnamed, **given)
    trace.place = claim.name
    if CLAIM_LABELS.get() is None:
        trace.note("other labels")
    if claim.is_objective:
        trace.oblige(by_cases(_objective, value).term, "conclusion")
    else:
        holds = truth_of(conclusion(value))
        trace.oblige(b.not_(holds) if claim.negated else holds, "conclusion")


def _objective(value: Any) -> Number:
    """Of an inequality, it is by how much it fails."""
    return value.lhs - value.rhs if type(value) is Inequality else as_number(value)


def _argument(domain: Domain, content: Any, trace: ClaimTrace) -> Any:
    if not isinstance(domain, Free):
        return trace.own(list(content)) if type(content) is list else content
    if type(content) is not Unknown:
        return trace.own((domain.sequence or tuple)(map(symbolic, content)))
    value = symbolic(content)
    return Indexed("tuple", value.parts, value.shown) if domain.sequence is tuple else value
