"""A classifier: one region per label."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import islice
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from finite_robust.core.arguments import expect, named_items
from finite_robust.core.immutable import Immutable, read_only
from finite_robust.core.labels import (
    ABSTAIN,
    admit,
    handed_out,
    in_order,
    label_text,
    other_label,
    places_by_answer,
    read_answer,
    read_characters,
    require_known,
    require_one_convention,
)
from finite_robust.core.region import Region, union
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.tables import Block, point_table
from finite_robust.formatting.text import SHOWN, brief, listing, magnitude, plural, room, show
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.size_limits import within

_FEW_LABELS = 4
_UNCOUNTED_LABELS = 64
_SHOWN_CHARACTERS = 100


class Classifier(Immutable):
    """A label, or `ABSTAIN`, for each point.

    `labels` is a string with one character per point, a sequence or array in the space's order, a
    mapping from points, or a function. Labels are any hashable values. "+" and "-" mean ±1, and
    digits mean their number.

    >>> h = fr.Classifier(fr.line(4), "--+⊥")
    >>> h(0), h.region("+"), h(3) is fr.ABSTAIN
    (-1, {2}, True)
    >>> print(fr.Classifier(fr.line(4), lambda x: x % 3))
    0120
    """

    __slots__ = ("_by_label", "_lookup", "_space")
    _described = "a Classifier, such as fr.Classifier(U.space, labels)"
    _lookup: tuple[list[Hashable], Array]
    _instead: ClassVar = {
        "set set_label relabel update []=": "h.with_label(x, y)",
        "pop remove del": "h.with_label(x, fr.ABSTAIN)",
    }
    _by_label: Mapping[Hashable, Region]
    by_label: Mapping[Hashable, Region] = read_only("by_label")
    """It may list labels that no point has. The definitions read it as it is, since asking which
    regions are empty would fork the solver's trace."""
    _space: Space
    space: Space = read_only("space")

    def __init__(self, space: Space, labels: Any) -> None:
        self._space = expect(space, Space, "the first argument")
        if isinstance(labels, str):
            labels = read_characters(labels)
        values = space.per_point(labels, "a classifier")
        numeric = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
        parts = split_numbers(np.asarray(values)) if numeric else _split(values)
        parts.pop(ABSTAIN, None)
        admit(parts, typed=True)
        self._by_label = MappingProxyType({y: space.region_of(parts[y]) for y in in_order(parts)})

    @classmethod
    def from_regions(cls, regions: Mapping[Any, Region]) -> Classifier:
        """The classifier with these disjoint regions. It abstains outside them.

        >>> R = fr.Region(fr.line(3), [0])
        >>> print(fr.Classifier.from_regions({"+": R, "-": ~R}))
        +--
        """
        items = named_items(regions)
        if items is None:
            raise InvalidInputError(f"give a mapping from labels to regions, not {brief(regions)}")
        items = list(items)
        if not items:
            raise InvalidInputError("the region of each label is missing: give at least one")
        space = expect(items[0][1], Region, "the region of each label")._space
        parts: dict[Hashable, Region] = {}
        taken = space.nothing()
        for given, region in items:
            label = read_answer(given)
            parts[label] = parts.get(label, space.nothing()) | region
        for label, part in parts.items():
            if taken & part:
                point = brief(next(iter(taken & part)))
                raise InvalidInputError(f"{point} has the label {brief(label)} and another one")
            taken |= part
        parts.pop(ABSTAIN, None)
        admit(parts)
        return from_disjoint(space, {label: parts[label] for label in in_order(parts)})

    @property
    def labels(self) -> tuple[Any, ...]:
        """The labels that some point has, sorted. ⊥ is not among them."""
        return in_order([label for label, part in self.by_label.items() if part])

    def region(self, label: Hashable) -> Region:
        """The points with this label, or those where the classifier abstains."""
        label = read_answer(label)
        if label is ABSTAIN:
            return ~union(self.by_label.values(), self._space)
        require_known(label, self.by_label)
        return self.preimage(label)

    def preimage(self, label: Hashable) -> Region:
        """h⁻¹(y), for a label in its stored form."""
        return self.by_label[label] if label in self.by_label else self._space.nothing()

    def regions(self) -> dict[Any, Region]:
        """Each label that some point has, with its region."""
        return {label: self.by_label[label] for label in self.labels}

    def parts(self) -> tuple[Region, ...]:
        """The regions of the labels that some point has."""
        return tuple(self.regions().values())

    def with_label(self, point: Hashable, label: Hashable) -> Classifier:
        """The same with this label, or ⊥, at one point.

        >>> h = fr.Classifier(fr.line(3), "--+")
        >>> print(h.with_label(0, "+"), h.with_label(0, fr.ABSTAIN), h.flip(2))
        +-+ ⊥-+ ---
        """
        here, label = self._space.singleton(point), read_answer(label)
        parts = {y: part - here for y, part in self.by_label.items()}
        if label is not ABSTAIN:
            parts[label] = parts.get(label, here) | here
        admit(parts)
        return from_disjoint(self._space, {y: parts[y] for y in in_order(parts)})

    def flip(self, point: Hashable) -> Classifier:
        """The same with the other of its two labels at one point. Alone, 1 is taken for +."""
        return self.with_label(point, other_label(self._answer(point), self.labels, self.by_label))

    def to_array(self) -> Array:
        """The answers in the order of the space: integers if they all are, else objects."""
        answers, codes = self.codes()
        if not (codes == len(answers) - 1).any():
            answers = answers[:-1]
        whole = all(type(answer) is int and abs(answer) < 2**63 for answer in answers)
        return np.fromiter(answers, np.int64 if whole else object)[codes]

    def __call__(self, point: Hashable) -> Any:
        return handed_out(self._answer(point))

    def _answer(self, point: Hashable) -> Hashable:
        index = self._space.index_of(point)
        if len(self.by_label) > _FEW_LABELS:
            if not hasattr(self, "_lookup"):
                self._lookup = self.codes()
            return self._lookup[0][int(self._lookup[1][index])]
        for label, part in self.by_label.items():
            if bits.has(part.bits, index):
                return label
        return ABSTAIN

    def codes(self) -> tuple[list[Hashable], Array]:
        """The answers, ⊥ last, and for each point the place of its answer."""
        count = len(self.by_label)
        codes = np.full(self._space._size, count, np.min_scalar_type(count))
        for code, part in enumerate(self.by_label.values()):
            codes[part.to_array()] = code
        return [*self.by_label, ABSTAIN], codes

    def _used(self) -> dict[Hashable, Bits]:
        return {label: part.bits for label, part in self.by_label.items() if part.bits}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Classifier):
            return self._equals_typed(other)
        return self._space == other._space and self._used() == other._used()

    def _equals_typed(self, other: object) -> bool:
        same = super()._equals_typed(other)
        if same is False:  # the labels may be right, and written in the other convention
            try:
                spelled = Classifier(self._space, other)
            except InvalidInputError:
                return False
            require_one_convention(self.by_label, spelled.by_label)
        return same

    def __hash__(self) -> int:
        return hash((self._space._size, frozenset(self._used().items())))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_disjoint, (self._space, dict(self.by_label))

    def cell_at(self, point: Hashable) -> str:
        return label_text(self._answer(point), self.by_label)

    def _view(self) -> list[Block]:
        table = point_table({"label": self.cell_at}, self._space, self._space._size)
        return [table] if self._space._size <= room() else [repr(self), table]

    def _spelled(self) -> str | None:
        """The first points as one character each, if that reads back as the same labels."""
        characters = [self.cell_at(x) for x in islice(self._space, _SHOWN_CHARACTERS)]
        if all(len(c) == 1 and (c.isalnum() or c in "+-⊥") for c in characters):
            return "".join(characters)
        return None

    def __str__(self) -> str:
        spelled = self._spelled()
        if spelled is not None and len(spelled) == self._space._size:
            return spelled
        if self._space._size > SHOWN:
            return repr(self)
        return f"{{{', '.join(f'{show(x)}: {self.cell_at(x)}' for x in self._space)}}}"

    def __repr__(self) -> str:
        spelled = self._spelled()
        if spelled is not None and len(spelled) == self._space._size:
            return f"Classifier({self._space!r}, {spelled!r})"
        if self._space._size <= SHOWN:
            return f"Classifier({self._space!r}, [{', '.join(show(self(x)) for x in self._space)}])"
        answers = [*self.labels, *([ABSTAIN] if self.region(ABSTAIN) else [])]
        sizes = (f"{show(y)} on {magnitude(len(self.region(y)))}" for y in answers)
        return (
            f"<Classifier on {plural(self._space._size, 'point')}: {listing(sizes, len(answers))}>"
        )


def from_disjoint(space: Space, regions: dict[Hashable, Region]) -> Classifier:
    """A classifier from regions that are disjoint by construction. It takes the dict over."""
    h = object.__new__(Classifier)
    h._space = space
    h._by_label = MappingProxyType(regions)
    return h


def _check_entries(size: int, labels: int) -> None:
    what = f"a classifier with {plural(labels, 'label')} on {plural(size, 'point')} has"
    within("entries", size * labels, what, "Scores need a threshold to become labels.")


def _split(values: Any) -> dict[Hashable, Bits]:
    """The points of each answer."""
    try:
        spellings = len(set(values))
    except TypeError:
        spellings = 0  # reading them names the one that is unhashable
    if spellings > _FEW_LABELS:
        _check_entries(len(values), spellings)
    return {y: bits.from_indices(some, len(values)) for y, some in places_by_answer(values).items()}


def split_numbers(values: Array) -> dict[Hashable, Bits]:
    """The same for an array, with one comparison of the whole array per label."""
    parts: dict[Hashable, Bits] = {}
    if values.dtype.kind in "iu" and values.min() >= -128 and values.max() < 128:
        values = values.astype(np.int8)  # an eighth of the bytes to compare
    unseen = np.ones(len(values), np.bool_)
    while unseen[first := unseen.argmax()]:
        if len(parts) == _UNCOUNTED_LABELS:
            _check_entries(len(values), len(np.unique(values)))
        label, mask = read_answer(values[first]), values == values[first]
        parts[label] = bits.from_mask(mask)
        unseen ^= mask
    return parts
