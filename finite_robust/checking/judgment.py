"""From what a search did to a verdict, and its scope in words."""

from __future__ import annotations

from fractions import Fraction
from time import monotonic

from finite_robust.checking.domains import Drawn, Free, Listed
from finite_robust.checking.search import Search
from finite_robust.checking.tally import points_of
from finite_robust.checking.verdict import Outcome, Verdict
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.text import magnitude, plural


def judge(search: Search) -> Verdict:
    tally, outcome = search.tally, _outcome(search)
    covered = search.enumeration.finished[-1].points if search.enumeration.finished else 0
    points, smallest = covered, False
    if tally.counterexample is not None:
        points = points_of(tally.counterexample)
        smallest = 0 < points <= _ruled_out(search) + 1
    elif outcome == "sampled":
        points = max(covered, search.sampling.largest if search.sampling else 0)
    scope = _refutation(points, smallest) if outcome == "refuted" else _coverage(search, outcome)
    return Verdict(
        claim=tally.claim.name,
        outcome=outcome,
        scope="; ".join([*scope, *_ranges(search)]),
        points=points,
        tried=tally.tried,
        met=tally.met,
        seconds=monotonic() - search.start,
        counterexample=None if tally.counterexample is None else tally.named(tally.counterexample),
        smallest=smallest,
        violated=tally.violated,
        tightest=tally.tightest[0] if tally.tightest else None,
        tightest_instance=tally.named(tally.tightest[1]) if tally.tightest else None,
        least_bound=Fraction(*tally.least_bound) if tally.tightest else None,
        interrupted=search.interrupted,
    )


def _outcome(search: Search) -> Outcome:
    tally, enumeration = search.tally, search.enumeration
    if tally.counterexample is not None:
        return "refuted"
    if search.interrupted or search.fell_short:
        return "inconclusive"
    if not enumeration.finished and not (search.sampling and search.sampling.tried):
        return "inconclusive"
    if not tally.met:
        return "vacuous"
    covered = enumeration.stage is None or not search.bounded
    return "unrefuted" if covered and enumeration.met and not search.restrictions else "sampled"


def _ruled_out(search: Search) -> int:
    """The number of points up to which there is certainly no counterexample."""
    if search.listed is not None:
        return 0
    return sum(stage.leaves_out_nothing for stage in search.enumeration.finished)


def _refutation(points: int, smallest: bool) -> list[str]:
    if not points:
        return ["a counterexample"]
    rest = "none has fewer" if smallest else "fewer are not ruled out"
    return [f"a counterexample on {plural(points, 'point')}, and {rest}"]


def _coverage(search: Search, outcome: Outcome) -> list[str]:
    tally, enumeration, sampling = search.tally, search.enumeration, search.sampling
    parts = []
    if outcome == "inconclusive":
        parts.append("interrupted" if search.interrupted else "time ran out")
    whole = sum(stage.count for stage in enumeration.finished)
    if whole:
        where = _up_to(enumeration.finished[-1].points)
        only = f" with {' and '.join(search.restrictions)}" if search.restrictions else ""
        if search.listed is None:
            parts.append(f"every instance{where}{only} ({magnitude(whole)})")
        elif enumeration.stage is None:
            parts.append(f"every instance from the listed values{only} ({magnitude(whole)})")
        else:
            parts.append(f"{magnitude(whole)} of the instances from the listed values")
    if enumeration.tried > whole and enumeration.stage is not None:
        stage = enumeration.stage
        where = f" on {plural(stage.points, 'point')}" if stage.points else ""
        parts.append(
            f"{magnitude(enumeration.tried - whole)} of the {magnitude(stage.count)}{where}"
        )
    if sampling is not None:
        drawn = plural(sampling.tried, "random instance")
        if sampling.met < sampling.tried:
            drawn += f", {magnitude(sampling.met)} of them within the premises"
        parts.append(drawn + _up_to(sampling.largest))
    if not tally.tried:
        return [*parts, "nothing was tried"]
    if not tally.met:
        return [*parts, f"none met the premises ({', '.join(tally.unmet)})"]
    met = f"{magnitude(tally.met)} of {magnitude(tally.tried)}" if tally.unmet else "all"
    return [*parts, f"{met} met the premises"]


def _up_to(points: int) -> str:
    return f" on up to {plural(points, 'point')}" if points else ""


def _ranges(search: Search) -> list[str]:
    """The bounds that the claim itself puts on its arguments."""
    domains, claim = search.tally.domains, search.tally.claim
    free = [domain for domain in domains.values() if isinstance(domain, Free)]
    parts = []
    if any(issubclass(domain.of, Classifier | HypothesisClass | Data) for domain in free):
        parts.append(f"{len(claim.labels)} labels")
    if search.enumeration.tried:
        parts += dict.fromkeys(d.kind.convention for d in free if d.kind.convention)
    if any(domain.sequence for domain in free):
        parts.append(f"lists of up to {claim.length}")
    for kind, words in (Listed, "as listed"), (Drawn, "from a strategy"):
        names = [name for name, domain in domains.items() if isinstance(domain, kind)]
        if names and (free or kind is Drawn):
            parts.append(f"{', '.join(names)} {words}")
    return parts
