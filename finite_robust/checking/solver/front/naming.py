"""Keeping the user's names and the library's on the terms, so that a proof can speak in them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from finite_robust.checking.solver.front.numbers import (
    Number,
    SymbolicPoint,
    Truth,
    as_number,
    is_number,
)
from finite_robust.checking.solver.front.objects import (
    SPACE,
    classifier,
    members,
    perturbation,
    region,
)
from finite_robust.checking.solver.front.trace import current
from finite_robust.checking.solver.front.values import Indexed, is_symbolic_object, unwrapped
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import Notation, Sort, Term, make, named
from finite_robust.core.classifier import Classifier
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region

_REGION, _WEIGHTS = Notation("library", "region"), Notation("library", "weights")


def term_of(value: Any) -> Term | None:
    """The one term that shows a value, if there is one."""
    if type(value) in (Truth, SymbolicPoint):
        return unwrapped(value)
    if is_number(value):
        return b.truth(value) if type(value) is bool else as_number(value).term
    if type(value) is Indexed:
        return value.shown if value.shown is not None else _set_of(value)
    if not is_symbolic_object(value):
        return None
    match value:
        case Region():
            return members(value).term
        case Perturbation():
            return unwrapped(value.relation)
        case Classifier():
            parts = {y: members(R).term for y, R in value.by_label.items()}
            return _whole(parts, _REGION, Sort.CLASSIFIER)
        case Measure():
            weights = {y: unwrapped(part) for y, part in value.weights.items()}
            return _whole(weights, _WEIGHTS, Sort.MEASURE, unwrapped(value.total))
    return members(SPACE.everything()).term


def _set_of(family: Indexed) -> Term | None:
    """The set of a collection that holds each of some points once."""
    if len(family.parts) != 1 or family.kind == "dict":
        return None
    [part] = family.parts
    if type(part.element) is not SymbolicPoint or part.variables != (part.element.term,):
        return None
    return b.bind("lambda", Sort.SET, part.element.term, part.guard)


def _whole(parts: dict[Hashable, Term], part_of: Notation, sort: Sort, *first: Term) -> Term:
    """The object that all the parts were taken from, or else a bundle of them."""
    wholes = {part.args[1] if part.tag == part_of else None for part in parts.values()}
    whole = wholes.pop() if len(wholes) == 1 else None
    if whole is not None:
        meanings = (*first, *(part.args[0] for part in parts.values()))
        if (_unnamed(whole).tag, _unnamed(whole).args) == (tuple(parts), meanings):
            return whole
    return make("bundle", sort, tuple(parts), [*first, *parts.values()])


def _unnamed(term: Term) -> Term:
    return _unnamed(term.args[0]) if term.op == "named" else term


def called(value: Any, kind: Any, text: str, arguments: Iterable[Any] = ()) -> Any:
    """The same value, to be shown as this name or call. Where it cannot be, it stays as it is."""
    flat = (each for a in arguments for each in (a if type(a) in (list, tuple) else [a]))
    shown = [term_of(argument) for argument in flat]
    known = [term for term in shown if term is not None]
    is_constant = type(value) is not Number and not hasattr(value, "term") and is_number(value)
    if len(known) < len(shown) or is_constant or value is SPACE:
        return value
    meaning = term_of(value)
    if meaning is None or (kind == "variable" and meaning.free):
        return value
    return _shown_as(value, named(Notation(kind, text), meaning, *known))


def _shown_as(value: Any, term: Term) -> Any:
    bundle = _unnamed(term)

    def part(notation: Notation, meaning: Term, label: Hashable) -> Term:
        return named(
            notation, meaning, term, *([as_number(label).term] if is_number(label) else [])
        )

    match value:
        case Truth() | SymbolicPoint():
            return type(value)(term)
        case Number():
            return Number(term, value.forms, value.positive)
        case Region():
            return region(term)
        case Perturbation():
            return perturbation(term)
        case Classifier():
            pairs = zip(bundle.tag, bundle.args, strict=True)
            return classifier({y: part(_REGION, meaning, y) for y, meaning in pairs})
        case Measure():
            weights: dict[Hashable, Any] = {}
            for y, meaning in zip(bundle.tag, bundle.args[1:], strict=True):
                old: Any = value.weights[y]
                weights[y] = old.shown_as(part(_WEIGHTS, meaning, y))
            return type(value).from_parts(SPACE, weights, value.total)
    current().disown(value)  # a change would not reach the copy
    if value.shown is not None:
        return replace(value, shown=term)
    [segment] = value.parts
    return replace(value, parts=[segment._replace(guard=b.apply(term, segment.variables[0]))])
