"""What a search covered, in words."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Number

from finite_robust.checking.domains import Drawn, Free, Listed
from finite_robust.checking.search import Search
from finite_robust.checking.solver.numbers import FLOATS
from finite_robust.checking.verdict import Outcome
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.formatting.text import magnitude, plural

_NAMED_VALUES = 6


def describe(search: Search, outcome: Outcome, points: int, smallest: bool) -> str:
    if outcome == "refuted":
        rest = "none has fewer" if smallest else "fewer are not ruled out"
        where = f" on {plural(points, 'point')}, and {rest}" if points else ""
        parts = [f"a counterexample{where}"]
    else:
        parts = [search.cut_short or "time ran out"] if outcome == "inconclusive" else []
        parts += [*_solved(search), *_listed(search), *_sampled(search), _premises(search)]
    parts += _ranges(search)
    if search.solving is not None and search.solving.obstacle and outcome != "refuted":
        about_all = search.listed is None or search.engine == "solver"
        parts += [f"no proof, as {search.solving.obstacle}"] if about_all else []
    elif search.solving is not None and search.solving.obstacle.startswith(FLOATS):
        parts.append("it uses floats, so rounding may be the cause")
    return "; ".join(parts)


def _up_to(points: int) -> str:
    return f" on up to {plural(points, 'point')}" if points else ""


def _solved(search: Search) -> Iterator[str]:
    if search.solving is None or search.solving.impossible:
        return
    if search.solving.proof is not None:
        yield "every finite space, by the solver"
    elif search.solving.covered:
        yield f"every instance{_up_to(search.solving.covered)}, by the solver"


def _listed(search: Search) -> Iterator[str]:
    enumeration = search.enumeration
    whole = sum(stage.count for stage in enumeration.finished)
    only = f" with {' and '.join(search.restrictions)}" if search.restrictions else ""
    if whole and search.listed is None:
        yield f"every instance{_up_to(enumeration.finished[-1].points)}{only} ({magnitude(whole)})"
    elif whole and enumeration.stage is None:
        yield f"every instance from the listed values{only} ({magnitude(whole)})"
    elif whole:
        yield f"{magnitude(whole)} of the instances from the listed values"
    if enumeration.tried > whole and (stage := enumeration.stage) is not None:
        where = f" on {plural(stage.points, 'point')}" if stage.points else ""
        yield f"{magnitude(enumeration.tried - whole)} of the {magnitude(stage.count)}{where}"


def _sampled(search: Search) -> Iterator[str]:
    if (sampling := search.sampling) is not None:
        drawn = plural(sampling.tried, "random instance") + _up_to(sampling.largest)
        if sampling.met < sampling.tried:
            drawn += f", {magnitude(sampling.met)} of them within the premises"
        yield drawn


def _premises(search: Search) -> str:
    tally = search.tally
    if search.solving is not None and search.solving.impossible:
        return f"no instance on any finite space meets the premises ({', '.join(tally.unmet)})"
    if not tally.tried:
        return "no concrete instance was tried"
    if not tally.met:
        return f"none met the premises ({', '.join(tally.unmet)})"
    met = f"{magnitude(tally.met)} of {magnitude(tally.tried)}" if tally.unmet else "all"
    if search.engine == "solver":
        met = magnitude(tally.met) if tally.unmet else "all"
        return f"cross-checked on {plural(tally.tried, 'instance')}, {met} within the premises"
    return f"{met} met the premises"


def _ranges(search: Search) -> Iterator[str]:
    """The bounds that the claim itself puts on its arguments."""
    domains, claim = search.tally.domains, search.tally.claim
    free = [domain for domain in domains.values() if isinstance(domain, Free)]
    if any(issubclass(domain.of, Classifier | HypothesisClass | Data) for domain in free):
        yield f"{len(claim.labels)} labels"
    if search.enumeration.tried:
        yield from dict.fromkeys(d.kind.convention for d in free if d.kind.convention)
    if any(domain.sequence and domain.lengths == range(1, claim.length + 1) for domain in free):
        yield f"lists of up to {claim.length}"
    unnamed = []
    for name, domain in domains.items():
        if isinstance(domain, Drawn):
            yield f"{name} from a strategy"
        elif isinstance(domain, Listed) and free:
            short = len(domain.items) <= _NAMED_VALUES
            if short and all(isinstance(value, Number) for value in domain.items):
                yield f"{name} in {{{', '.join(map(str, domain.items))}}}"
            else:
                unnamed.append(name)
    for name, value in claim.defaults.items():
        if name not in domains and isinstance(value, Number):
            yield f"{name} = {value}"
    if unnamed:
        yield f"{', '.join(unnamed)} as listed"
