"""The adversary of MHS20, Theorem 3.5, as a reduction knows it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from operator import eq
from typing import Any, TypeAlias

import numpy as np

from finite_robust.core.arguments import plain, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.labels import read_label
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction, whole
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels.bits import Array
from finite_robust.kernels.combined import from_canonical
from finite_robust.size_limits import within

SubsetPoint: TypeAlias = tuple[str, frozenset[int]]
NAMES = {+1: "x+", -1: "x-"}
_SIGNS = {name: sign for sign, name in NAMES.items()}


def first_label(point: Hashable, size: int) -> int:
    """h₁ at any point of the construction, where Z has `size` points. It is no secret."""
    if type(point) is int and 0 <= point < size:
        return +1 if 2 * point < size else -1
    if isinstance(point, tuple) and len(point) == 2 and point[0] in _SIGNS:
        return _SIGNS[point[0]]
    raise InvalidInputError(
        f"{brief(point)} is no point of this game: Z is 0..{size - 1}, and the others are "
        "U.point(L, sign)"
    )


def first_labels(space: Space, size: int) -> tuple[Array, Array]:
    """h₁ on any space of the construction, and each point as a number of Z, or else −1."""
    # Most spaces start with all of Z, and then only the rest needs a loop.
    start = size if len(space) >= size and all(map(eq, space, range(size))) else 0
    rest = list(islice(space, start, None))
    labels = np.array([first_label(point, size) for point in rest], np.int8)
    numbers = np.array([point if type(point) is int else -1 for point in rest], np.intp)
    return (
        np.concatenate([np.repeat(np.array([+1, -1], np.int8), start // 2), labels]),
        np.concatenate([np.arange(start), numbers]),
    )


def from_sets(size: int, sets: Mapping[Any, Array]) -> Perturbation:
    """On Z and then the keys: U(z) = ∅, and each key goes to its ascending points of Z."""
    starts = np.concatenate([np.zeros(size, np.intp), np.cumsum([0, *map(len, sets.values())])])
    targets = np.concatenate([np.zeros(0, np.intp), *sets.values()])
    return from_relation(Space([*range(size), *sets]), from_canonical(starts, targets))


class SubsetAdversary(Perturbation):
    """U(x_L^±) = L for every set L of u points of Z, and U(z) = ∅. It knows nothing of the target.

    The space lists Z and a few x_L^±. `point` names any other, U answers for it all the same, and
    `including` lists it too. `Z` is a range, `u` is |U|, and `h1` is the first hypothesis.

    >>> def look_around(learner, U, S):
    ...     x = U.point([0, 1, 5], "+")
    ...     print(U(x), x in U.space, x in U.including([x]).space)
    ...     return U.h1
    >>> fr.constructions.many_learner_calls(epsilon="2/3", T=1, rng=0).play(look_around, m=0)
    {0, 1, 5} False True
    <Play with robust risk 1: 0 learner calls, 0 oracle calls>
    """

    __slots__ = ("_listed", "_size", "_u")

    def __init__(self, size: int, u: int, points: Iterable[Hashable]) -> None:
        self._size = 2 * whole(fraction(size, "the size of Z") / 2, "half the size of Z", least=1)
        self._u = whole(u, "u", least=1)
        self._listed = tuple(dict.fromkeys(map(self._read, read_collection(points, "the points"))))
        within("points", self._size, "Z has")
        U = from_sets(self._size, {x: np.sort(np.fromiter(x[1], np.intp)) for x in self._listed})
        self._space, self._relation = U.space, U.relation
        self._inverse = self._overlap = None

    @property
    def Z(self) -> range:
        return range(self._size)

    @property
    def u(self) -> int:
        return self._u

    @property
    def h1(self) -> Classifier:
        return Classifier(self.space, first_labels(self.space, self._size)[0])

    def point(self, L: Iterable[int], sign: object) -> SubsetPoint:
        """x_L^sign, which is ("x+", L) or ("x-", L) with L a frozenset."""
        listed, label = read_collection(L, "L"), read_label(sign)
        if set(map(type, listed)) != {int}:
            listed = list(map(plain, listed))  # a range is slow to look for a numpy number
        if not all(map(self.Z.__contains__, listed)) or len(set(listed)) != self._u:
            raise InvalidInputError(
                f"L must be {plural(self._u, 'different point')} of 0..{self._size - 1}, "
                f"not {brief(listed)}"
            )
        if not isinstance(label, int) or label not in NAMES:
            raise InvalidInputError(f'the sign must be "+" or "-", not {brief(sign)}')
        # Sorted, since a frozenset can show the order in which it was filled.
        return NAMES[label], frozenset(sorted(map(int, listed)))

    def _read(self, point: Any) -> SubsetPoint:
        sign = first_label(point, self._size)
        return self.point(point[1] if isinstance(point, tuple) else [point], sign)

    def including(self, points: Iterable[Hashable]) -> SubsetAdversary:
        """The same adversary on a space that also lists these x_L^±. The learner works there."""
        more = read_collection(points, "the points")
        return SubsetAdversary(self._size, self._u, [*self._listed, *more])

    def __call__(self, point: Hashable) -> Region:
        if point in self.space:
            return super().__call__(point)
        return Region(self.space, self._read(point)[1])

    def __repr__(self) -> str:
        listed = plural(len(self._listed), "listed point")
        return f"<SubsetAdversary with |U|={self._u}, Z=0..{self._size - 1} and {listed}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return SubsetAdversary, (self._size, self._u, self._listed)
