"""Random objects, each written once as a function of its choices.

A seeded generator makes them, or Hypothesis. Smaller choices give simpler objects,
and one point fewer drops the last point, so whoever lowers the choices shrinks the object.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from struct import unpack
from typing import Protocol, TypeVar

import numpy as np

from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.kernels import bits, combined, weights
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import Rows
from finite_robust.robustness.regions import robust_region

T = TypeVar("T")
Labels = Sequence[int]

CLASS_SIZE = 32
SAMPLE_SIZE = 12
_SIDE = 16
"""A relation on up to this many points is drawn as one int, with this many bits to a row."""
_DIAGONAL = sum(1 << (_SIDE + 1) * x for x in range(_SIDE))


class Chooser(Protocol):
    def below(self, bound: int, /) -> int:
        """One of 0..bound−1."""

    def bits(self, count: int, /) -> int:
        """A number of that many binary digits."""


class SeededChoices(Random):
    """Seeded choices."""

    def below(self, bound: int) -> int:
        return int(self.random() * bound)

    def bits(self, count: int) -> int:
        return self.getrandbits(count)


def pick(choices: Chooser, options: Sequence[T]) -> T:
    return options[choices.below(len(options))]


def _bytes(choices: Chooser, count: int) -> bytes:
    return choices.bits(8 * count).to_bytes(count, "little")


def _array(choices: Chooser, count: int) -> Array:
    return np.frombuffer(_bytes(choices, count), np.uint8).astype(np.int64)


def _mask(choices: Chooser, count: int) -> int:
    """Bits: about half, few or most of them set, or just one."""
    if (density := choices.below(4)) == 3:
        return 1 << choices.below(count)
    mask = choices.bits(count)
    if not density:
        return mask
    return mask & choices.bits(count) if density == 1 else mask | choices.bits(count)


def _region(space: Space, members: int) -> Region:
    if space.size <= bits.INT_POINTS:
        return space.region_of(members)
    octets = members.to_bytes(8 * bits.word_count(space.size), "little")
    return space.region_of(bits.from_words(np.frombuffer(octets, "<u8").copy(), space.size))


def _as_int(members: Bits, size: int) -> int:
    if type(members) is int:
        return members
    return int.from_bytes(bits.to_words(members, size).tobytes(), "little")


def region(choices: Chooser, space: Space) -> Region:
    return _region(space, _mask(choices, space.dense_size()))


def perturbation(
    choices: Chooser, space: Space, reflexive: bool = False, symmetric: bool = False
) -> Perturbation:
    size, closure = space.dense_size(), choices.bits(2)
    make = _small_relation if size <= _SIDE else _large_relation
    relation = make(choices, size, reflexive or closure > 1)
    if symmetric or closure % 2:
        relation = combined.either(relation, relation.inverse())
    return from_relation(space, relation)


def _small_relation(choices: Chooser, size: int, reflexive: bool) -> Relation:
    matrix = _matrix(choices, size) | _DIAGONAL * reflexive
    rows = unpack(f"<{_SIDE}H", matrix.to_bytes(2 * _SIDE, "little"))
    return Rows([row % (1 << size) for row in rows[:size]])


def _matrix(choices: Chooser, size: int) -> int:
    """A sparse or dense relation, one with an edge or two from each point, or a partition."""
    shape, count, matrix = choices.below(4), _SIDE * size, 0
    if shape == 0:
        return choices.bits(count) & choices.bits(count) & choices.bits(count)
    if shape == 1:
        return _mask(choices, count)
    if shape == 2:
        for _ in range(1 + choices.below(2)):
            for x, z in enumerate(_bytes(choices, size)):
                matrix |= 1 << _SIDE * x + z % size
        return matrix
    blocks = [0] * (1 + choices.below(size))
    homes = [number % len(blocks) for number in _bytes(choices, size)]
    for x, home in enumerate(homes):
        blocks[home] |= 1 << x
    for x, home in enumerate(homes):
        matrix |= blocks[home] << _SIDE * x
    return matrix


def _large_relation(choices: Chooser, size: int, reflexive: bool) -> Relation:
    """An edge or two from each point."""
    targets = np.frombuffer(_bytes(choices, 4 * size * (1 + choices.below(2))), "<u4") % size
    rows = targets.reshape(size, -1).tolist()
    return combined.from_lists([[*row, x] for x, row in enumerate(rows)] if reflexive else rows)


def _parts(choices: Chooser, size: int, count: int, changed: int) -> list[int]:
    """The points of each label: one label outside `changed`, and the others inside."""
    parts, usual = [0] * count, choices.below(count)
    parts[usual] = (1 << size) - 1 ^ changed
    for others in range(count - 1, 0, -1):
        taken = changed
        for _ in range((others - 1).bit_length()):  # about an even share of what is left
            taken &= choices.bits(size)
        parts[usual - others], changed = taken, changed ^ taken
    return parts


def _paint(parts: list[int], patch: int, place: int) -> None:
    for other, part in enumerate(parts):
        parts[other] = part & ~patch
    parts[place] |= patch


def _from_parts(space: Space, labels: Labels, parts: list[int]) -> Classifier:
    return from_disjoint(space, {labels[i]: _region(space, p) for i, p in enumerate(parts) if p})


def classifier(
    choices: Chooser, space: Space, labels: Labels, near: Classifier | None = None
) -> Classifier:
    size = space.dense_size()
    parts = _parts(choices, size, len(labels), _mask(choices, size))
    if near is not None:
        kept = ~(choices.bits(size) & choices.bits(size))
        for place, y in enumerate(labels):  # any other answer of `near` is not kept
            _paint(parts, kept & _as_int(space.bits_of(near.region(y)), size), place)
    return _from_parts(space, labels, parts)


def somewhere_robust(choices: Chooser, U: Perturbation, labels: Labels) -> Classifier:
    size, count = U.space.size, len(labels)
    parts = _parts(choices, size, count, _mask(choices, size))
    for _ in range(1 + choices.below(4)):  # the last x stays robust
        x, place = divmod(choices.below(size * count), count)
        _paint(parts, 1 << x | _as_int(U.relation.row(x), size), place)
    return _from_parts(U.space, labels, parts)


def hypothesis_class(
    choices: Chooser,
    space: Space,
    labels: Labels,
    holding: Classifier | None,
    max_size: int = CLASS_SIZE,
) -> HypothesisClass:
    size, names = space.dense_size(), np.array(labels)
    extra = [] if holding is None else [holding]
    count = choices.below(max_size - len(extra) + 1)
    count = choices.below(count + 1) if choices.below(2) else count
    center = names[_array(choices, size) % len(names)]
    rows = names[_array(choices, count * size) % len(names)].reshape(count, size)
    shape = choices.below(4)
    if shape > 1:  # singletons or thresholds around the center, whose VC dimension is 1
        ranks, cuts = _array(choices, size).argsort().argsort(), _array(choices, count) % (size + 1)
        differing = (np.equal if shape == 2 else np.greater_equal)(ranks, cuts[:, None])
        center = np.full(size, center[0]) if choices.below(2) else center
        other = names[(names.searchsorted(center) + 1) % len(names)]
        rows = np.where(differing, other, center)
    elif shape:
        numbers = _array(choices, pick(choices, [1, count]) * size).reshape(-1, size)
        rows = np.where(numbers >= pick(choices, [128, 208, 48]), rows, center)
    place = choices.below(count + 1) if extra else 0
    return HypothesisClass(space, [*rows[:place], *extra, *rows[place:]] if extra else rows)


_WEIGHTS = [
    bytes(n % 2 for n in range(256)),
    bytes(n % 5 for n in range(256)),
    bytes(2 ** (n % 8) for n in range(256)),
]
"""From a random byte to a weight."""


def _weights(choices: Chooser, size: int, allowed: Sequence[int]) -> list[tuple[int, int]]:
    """Even, uneven and zero weights on the allowed indices, not all of them zero."""
    if choices.below(3) == 2:  # the extreme cases have few points
        return [(pick(choices, allowed), 1 + choices.below(3)) for _ in range(1 + choices.below(4))]
    table = pick(choices, _WEIGHTS)
    numbers = _bytes(choices, size).translate(table)
    return [(index, numbers[index]) for index in allowed if numbers[index]] or [(allowed[0], 1)]


def distribution(choices: Chooser, space: Space, inside: Region | None = None) -> Distribution:
    size = space.dense_size()
    allowed = range(size) if inside is None else list(bits.indices(inside.bits, size))
    pairs = _weights(choices, size, allowed)
    return Distribution.from_parts(space, {None: weights.from_pairs(size, pairs)})


def labeled_distribution(choices: Chooser, space: Space, labels: Labels) -> LabeledDistribution:
    if not choices.below(2):
        return distribution(choices, space).labeled(classifier(choices, space, labels))
    size, k = space.dense_size(), len(labels)
    pairs: dict[int, list[tuple[int, int]]] = {}
    for index, weight in _weights(choices, size * k, range(size * k)):
        pairs.setdefault(labels[index % k], []).append((index // k, weight))
    return LabeledDistribution.from_parts(
        space, {y: weights.from_pairs(size, pairs[y]) for y in labels if y in pairs}
    )


def sample(choices: Chooser, space: Space, of: Data, max_size: int = SAMPLE_SIZE) -> Sample:
    examples = list(of)
    return Sample(space, [pick(choices, examples) for _ in range(1 + choices.below(max_size))])


def realizable(
    choices: Chooser, U: Perturbation, labels: Labels
) -> tuple[Classifier, Distribution]:
    c = somewhere_robust(choices, U, labels)
    return c, distribution(choices, U.space, robust_region(c, U))
