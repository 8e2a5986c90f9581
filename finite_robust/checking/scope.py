"""What a search covered, in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Number

from finite_robust.checking.domains import Drawn, ListedValues
from finite_robust.checking.engines import Engines
from finite_robust.checking.kinds import PartialClassifier
from finite_robust.checking.verdict import Outcome
from finite_robust.core.classifier import Classifier
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.exact import Mass
from finite_robust.formatting.text import magnitude, plural

_NAMED_VALUES = 6


def describe(
    search: Engines, outcome: Outcome, points: int, smallest: bool, premises: Sequence[str]
) -> str:
    obstacle = search.solving.obstacle if search.solving else ""
    if outcome == "refuted":
        rest = "none has fewer" if smallest else "fewer are not ruled out"
        parts = ["a counterexample" + f" on {plural(points, 'point')}, and {rest}" * bool(points)]
        if any(domain.has_labels for domain in search.free):
            parts.append(f"{len(search.tally.claim.labels)} labels")
        parts += _ranges(search)
        if "float" in obstacle:
            parts.append("it uses floats, so rounding may be the cause")
        return "; ".join(parts)
    parts = [search.cut_short or "time ran out"] if outcome == "inconclusive" else []
    parts += _solved(search, outcome)
    if outcome != "proved":
        parts += [*_listed(search), *_sampled(search), *_too_large(search)]
    parts += [_met(search, outcome), *_conventions(search, outcome), *_ranges(search)]
    if premises:
        parts.append(f"assuming {', '.join(premises)}")
    if obstacle and outcome != "proved":
        parts.append(f"no proof, as {obstacle}")
    return "; ".join(parts)


def _up_to(points: int) -> str:
    return f" on up to {plural(points, 'point')}" if points else ""


def _lists(search: Engines) -> str:
    return f" with lists of up to {search.tally.claim.length}" if search.any_length else ""


def _solved(search: Engines, outcome: Outcome) -> Iterator[str]:
    if outcome == "proved":
        yield "every finite space, by the solver" if search.listed is None else "by the solver"
    elif search.solved and not search.is_impossible:
        yield f"every instance{_up_to(search.solved)}{_lists(search)}, by the solver"


def _listed(search: Engines) -> Iterator[str]:
    listing, stage = search.listing, search.listing.stage
    whole = sum(each.count for each in listing.finished)
    one_order = listing.misses_orders or listing.is_reordered
    bounds = [*search.restrictions, *["classes in one order each"] * one_order]
    bounds += [_lists(search).removeprefix(" with ")] * search.any_length
    only = f" with {' and '.join(bounds)}" if bounds else ""
    if one_order and listing.whole_up_to > search.solved:
        yield f"every instance{_up_to(listing.whole_up_to)}{_lists(search)}"
    if whole and search.listed is None and listing.points > search.solved:
        yield f"every instance{_up_to(listing.points)}{only} ({magnitude(whole)})"
    elif whole and search.listed is not None and stage is None:
        yield f"every instance from the listed values{only} ({magnitude(whole)})"
    elif whole and search.listed is not None:
        yield f"{magnitude(whole)} of the instances from the listed values"
    if listing.tried > whole and stage is not None and not 0 < stage.points <= search.solved:
        where = f" on {plural(stage.points, 'point')}" if stage.points else ""
        yield f"{magnitude(listing.tried - whole)} of the {magnitude(stage.count)}{where}"
    if listing.was_alone:
        yield "no worker answered, so this process did the work"


def _sampled(search: Engines) -> Iterator[str]:
    if (sampling := search.sampling).tried:
        drawn = plural(sampling.tried, "random instance") + _up_to(sampling.largest)
        if sampling.met < sampling.tried:
            drawn += f", {magnitude(sampling.met)} of them within the premises"
        yield drawn


def _too_large(search: Engines) -> Iterator[str]:
    if (found := search.tally.too_large) is not None:
        where = f"on {plural(found[0], 'point')}" if found[0] else "on some instance"
        yield f"{where} the claim passes a limit ({str(found[1]).partition('. ')[0]})"


def _met(search: Engines, outcome: Outcome) -> str:
    tally = search.tally
    if search.is_impossible:
        return "no instance on any finite space meets the premises"
    if not tally.tried:
        return "no concrete instance was tried"
    if not tally.met:
        return "none met the premises"
    if outcome == "proved":
        met = magnitude(tally.met) if tally.unmet else "all"
        return f"cross-checked on {plural(tally.tried, 'instance')}, {met} within the premises"
    met = f"{magnitude(tally.met)} of {magnitude(tally.tried)}" if tally.unmet else "all"
    return f"{met} met the premises"


def _conventions(search: Engines, outcome: Outcome) -> Iterator[str]:
    """What the annotations mean, where a reader might take them otherwise."""
    claim, kinds = search.tally.claim, {domain.of for domain in search.free}
    if any(domain.has_labels for domain in search.free):
        count, (first, *_, last) = len(claim.labels), claim.labels
        yield f"{count} labels, {'±1' if count == 2 else f'{first} to {last}'}"
    domains = search.tally.domains.items()
    partial = [name for name, d in domains if getattr(d, "of", None) is PartialClassifier]
    if kinds & {Classifier, HypothesisClass}:
        yield f"only {', '.join(partial)} may abstain" if partial else "classifiers never abstain"
    elif partial:
        yield f"{', '.join(partial)} may abstain"
    if search.any_length and outcome == "proved":
        yield "nonempty lists of every length"


def _ranges(search: Engines) -> Iterator[str]:
    """The bounds that the claim itself puts on its arguments."""
    domains, claim = search.tally.domains, search.tally.claim
    bounded = (d for d in search.free if d.sequence and not d.any_length)
    if any(d.lengths == range(1, claim.length + 1) for d in bounded):
        yield f"lists of up to {claim.length}"
    unnamed = []
    for name, domain in domains.items():
        if isinstance(domain, Drawn):
            yield f"{name} from a strategy"
        elif isinstance(domain, ListedValues) and search.free:
            short = len(domain.items) <= _NAMED_VALUES
            if short and all(isinstance(value, Number) for value in domain.items):
                yield f"{name} in {{{', '.join(map(_number, domain.items))}}}"
            else:
                unnamed.append(name)
    for name, value in claim.defaults.items():
        if name not in domains and isinstance(value, Number):
            yield f"{name} = {_number(value)}"
    if unnamed:
        yield f"{', '.join(unnamed)} as listed"


def _number(value: object) -> str:
    """Python refuses to write a number with thousands of digits."""
    return str(Mass(value) if type(value) is int or type(value) is Fraction else value)
