"""What one argument of a claim ranges over."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain, product
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

import numpy as np

from finite_robust.checking.exhaustive.all_objects import (
    KINDS,
    ORDERED_CLASSES,
    KindListing,
    Labels,
    power,
)
from finite_robust.checking.kinds import LABELED_KINDS
from finite_robust.core.arguments import read_collection
from finite_robust.core.data import Data
from finite_robust.core.geometry import Line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief, sort_key


@dataclass(frozen=True)
class ListedValues:
    """Values that the user gave."""

    items: Sequence[Any]

    def count(self, space: Space | None) -> int:
        return len(self.items)

    def values(self, space: Space | None) -> Iterator[Any]:
        return iter(self.items)


@dataclass(frozen=True)
class Drawn:
    """Values from the user's Hypothesis strategy. They cannot be listed."""

    strategy: Any


@dataclass(frozen=True)
class Free:
    """Every object of one of our types on the space, or every sequence of such."""

    of: type
    labels: Labels
    sequence: type | None = None
    lengths: range = range(1, 2)
    any_length: bool = False
    """If so, it means every length from 1 on, and `lengths` are only those that get listed."""
    every_order: bool = False
    """Whether a class is listed in each order of its members."""

    @property
    def needs_space(self) -> bool:
        return self.of is not Fraction

    @property
    def has_labels(self) -> bool:
        return issubclass(self.of, LABELED_KINDS)

    @property
    def drawn_lengths(self) -> range:
        return range(1, DRAWN_LENGTH + 1) if self.any_length else self.lengths

    @property
    def kind(self) -> KindListing:
        return ORDERED_CLASSES if self.every_order else KINDS[self.of]

    def count(self, space: Space) -> int:
        single = self.kind.count(space.size if self.needs_space else 0, len(self.labels))
        return sum(power(single, length) for length in self.lengths)

    def values(self, space: Space) -> Iterator[Any]:
        if self.sequence is None:
            return self.kind.values(space, self.labels)
        single = Free(self.of, self.labels, every_order=self.every_order)
        return chain.from_iterable(every_combination([single] * n, space) for n in self.lengths)


Domain: TypeAlias = ListedValues | Drawn | Free
Listed = ListedValues  # its name in the pickles of versions 0.1 and 0.2.0

LISTED_LENGTH = 3
"""Lists of any length are listed up to this one."""
DRAWN_LENGTH = 12
_KEPT = 2**16
"""A domain of up to this many values is made once, and not again for each outer value."""


@cache
def any_set(size: int) -> Space:
    """The space that stands for every set of this size. So it refuses to measure distances."""
    space = Line(size)
    space.has_distances = False
    return space


def every_combination(domains: Sequence[Any], space: Space | None) -> Iterator[tuple[Any, ...]]:
    """The product of domains, the last changing fastest. No large domain is held in memory."""
    if not domains:
        return iter([()])
    large = [i for i, domain in enumerate(domains) if i == 0 or domain.count(space) > _KEPT]
    outer, lazy, inner = domains[: large[-1]], domains[large[-1]], domains[large[-1] + 1 :]
    kept = [tuple(domain.values(space)) for domain in inner]
    return chain.from_iterable(
        product(*zip((*start, value)), *kept)
        for start in every_combination(outer, space)
        for value in lazy.values(space)
    )


def copier(domain: Domain) -> Callable[[Any], Any] | None:
    """What gives the claim a value of its own, where it might change the one that is kept."""
    if isinstance(domain, Free):
        return list if domain.sequence is list else None
    return _own


def _own(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_own, value))
    if type(value) is dict:
        return {key: _own(item) for key, item in value.items()}
    return copy(value) if isinstance(value, set | dict | deque | bytearray | np.ndarray) else value


def as_typed(value: Any) -> Any:
    """0.7 is 7/10, or else 1 − 0.7 would refute a true claim. A float such as √2 stays one."""
    if isinstance(value, float) and abs(value) < 10**15:
        exact = fraction(value, "a number")
        return exact if exact.denominator <= 10**6 or len(f"{value:.15g}") < 12 else value
    return value


def given_domain(values: Any, name: str) -> ListedValues | Drawn:
    """The domain of an `over=` entry, or of the second part of an `Annotated`."""
    hypothesis = sys.modules.get("hypothesis.strategies")  # no strategy exists before its import
    if hypothesis is not None and isinstance(values, hypothesis.SearchStrategy):
        return Drawn(values.map(as_typed))
    is_range = isinstance(values, range)
    items = values if is_range else read_collection(values, f"the values of {name}")
    if is_range and values[sys.maxsize :]:
        raise InvalidInputError(f"{brief(values)} has too many values to list for {name}")
    if not items:
        raise InvalidInputError(f"no values are listed for {name}")
    items = sorted(items, key=sort_key) if isinstance(values, set | frozenset) else items
    return ListedValues(values if is_range else [*map(as_typed, items)])


def in_place_of(annotated: Domain | str, values: Any, name: str) -> ListedValues | Drawn:
    """The domain of an `over=` entry. A bare value is refused, or its parts would be listed."""
    if not isinstance(annotated, Free):
        return given_domain(values, name)
    one = values
    if annotated.sequence is not None:
        one = values[0] if isinstance(values, list | tuple | HypothesisClass) and values else None
    if isinstance(one, Data if issubclass(annotated.of, Data) else annotated.of):
        raise InvalidInputError(
            f"the values of {name} must be a collection of them, and {brief(values)} is a single "
            "one: write it in [ ]"
        )
    return given_domain(values, name)


def annotated_domain(
    annotation: Any, name: str, labels: Labels, length: int | None
) -> Domain | None:
    """The domain that an annotation names, if it names one. With no `length`, lists have any."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return given_domain(arguments[1], name)
    if origin is Literal or annotation is bool:
        return given_domain((False, True) if annotation is bool else arguments, name)
    of = arguments[0] if origin in (list, Sequence, tuple) and arguments else annotation
    of = Fraction if of is float else of
    if not isinstance(of, type) or of not in KINDS:
        return None
    if origin is None:
        return Free(of, labels)
    if origin is not tuple or arguments[1:] == (...,):
        lengths = range(1, (length or LISTED_LENGTH) + 1)
        return Free(of, labels, list if origin is list else tuple, lengths, length is None)
    exactly = range(len(arguments), len(arguments) + 1)
    return Free(of, labels, tuple, exactly) if len(set(arguments)) == 1 else None


def is_annotation(entry: object) -> bool:
    """Whether an `over=` entry names a kind. An `Enum` is a class too, but lists its values."""
    return get_origin(entry) is not None or (
        isinstance(entry, type) and not hasattr(type(entry), "__iter__")
    )


def no_domain(name: str, claim: str, reason: str) -> InvalidInputError:
    types = ", ".join(f"fr.{kind.__name__}" for kind in KINDS if kind is not Fraction)
    return InvalidInputError(
        f"nothing says what {name} ranges over in {claim}{reason}. Annotate it as one of {types}, "
        "Fraction for a real number, or a list or tuple of one of these. Anything else takes its "
        "values from a list: annotate it as Annotated[int, [1, 3]], or pass "
        f"over={{{brief(name)}: [...]}}"
    )


def space_of(value: object) -> Space | None:
    """The space that a value lives on, if it is one of our objects or a list of them."""
    if isinstance(value, list | tuple) and value:
        return space_of(value[0])
    space = getattr(value, "space", value)
    return space if isinstance(space, Space) else None
