"""From the arguments of a claim to their parts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.checking.domains import Domain, Free, ListedValues
from finite_robust.checking.drafts.mass_parts import Masses
from finite_robust.checking.drafts.matrix_parts import Answers, Edges, Matrix, Members, Membership
from finite_robust.checking.drafts.parts import (
    DraftPart,
    ListedPart,
    ListPart,
    PointPart,
    RealPart,
    SpacePart,
)
from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.core.classifier import Classifier
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.kernels import bits

_ON_A_SPACE = Region | Perturbation | Classifier | HypothesisClass | Measure


def part_in(domain: Domain, value: Any, space: Space) -> DraftPart:
    """A value that edits keep inside its domain."""
    if isinstance(domain, ListedValues):
        items = domain.items
        if isinstance(items, range):
            return ListedPart(items, items.index(value))
        return ListedPart(items, next(i for i, item in enumerate(items) if item is value))
    if not isinstance(domain, Free):
        return DraftPart(value)
    if domain.sequence is not None:
        single = Free(domain.of, domain.labels)
        return ListPart(
            [part_in(single, item, space) for item in value], tuple, domain.drawn_lengths
        )
    if domain.of is Fraction:
        return RealPart(value)
    answers = (*domain.labels, ABSTAIN) if domain.of is PartialClassifier else domain.labels
    return part_of(value, space, answers, domain.of is Point)


def part_of(value: Any, space: Space, answers: Sequence[Hashable], is_point: bool) -> DraftPart:
    """Any value. What is not on the space is left alone."""
    if is_point and value in space:
        return PointPart(space.index_of(value), space.size)
    if type(value) in (list, tuple) and value:
        items = [part_of(item, space, answers, is_point) for item in value]
        return ListPart(items, type(value), range(len(value), len(value) + 1))
    if isinstance(value, Space) and value == space:
        return SpacePart(value)
    if isinstance(value, _ON_A_SPACE) and value.space == space:
        return matrix_of(value, answers)
    return DraftPart(value)


def matrix_of(value: Any, answers: Sequence[Hashable]) -> Matrix:
    """One of the library's objects. `answers` are those that edits may give it, beside its own."""
    size = value.space.size
    if isinstance(value, Region):
        return Membership(value.to_array().astype(np.intp)[None], (False, True), value)
    if isinstance(value, Perturbation):
        rows = [bits.to_mask(value.relation.row(x), size) for x in range(size)]
        return Edges(np.array(rows), (), value)
    if isinstance(value, Classifier):
        own, codes = value.codes()
        names = _together([*answers, *(own if codes.max() == len(own) - 1 else own[:-1])])
        places = np.array([names.index(y) if y in names else 0 for y in own])
        return Answers(places[codes][None], names, value)
    if isinstance(value, HypothesisClass):
        table = value.table
        names = _together([*answers, *(y for y, count in table.counts().items() if count)])
        matrix = np.zeros((len(value), size), np.intp)
        for code, y in enumerate(names[1:], 1):
            matrix[table.matrix(y).packed().mask()] = code
        return Members(matrix, names or (ABSTAIN,), value)
    names = (None,) if None in value.weights else _together([*answers, *value.weights])
    matrix = np.zeros((len(names), size), object)
    for y, part in value.weights.items():
        for x, weight in part.items():
            matrix[names.index(y), x] = weight
    return Masses(matrix, names, type(value), value)


def _together(answers: Sequence[Hashable]) -> tuple[Hashable, ...]:
    """Each once, and ⊥ last."""
    return tuple(sorted(dict.fromkeys(answers), key=lambda y: y is ABSTAIN))
