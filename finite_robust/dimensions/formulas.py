"""Each dimension as a formula in which classifiers belong to the class.

On truth values these are the literal definitions, which the tests hold the searches against. On the
variables of a SAT solver they speak of all classes on a space at once.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from typing import Generic, Protocol, TypeVar

from finite_robust.core.labels import ABSTAIN

T = TypeVar("T")
Row = tuple[Hashable, ...]
"""A classifier, as its answers on the points 0..n−1."""
Examples = frozenset[tuple[int, Hashable]]


class Connectives(Protocol[T]):
    def every(self, conditions: Iterable[T], /) -> T: ...
    def some(self, conditions: Iterable[T], /) -> T: ...
    def no(self, condition: T, /) -> T: ...
    def at_least(self, count: int, conditions: Iterable[T], /) -> T: ...


class Formulas(Generic[T]):
    """Each method says that its quantity is at least d. `members` says when each row is one."""

    def __init__(
        self, logic: Connectives[T], members: Mapping[Row, T], size: int, labels: Sequence[Hashable]
    ) -> None:
        self._logic, self._members, self._points, self._labels = logic, members, range(size), labels
        self._fits = cache(self._some_member_fits)
        self._tree = cache(self._has_tree)

    def _some_member_fits(self, examples: Examples) -> T:
        members = self._members.items()
        return self._logic.some(
            is_in for h, is_in in members if all(h[x] == y for x, y in examples)
        )

    def _patterns(self, points: Sequence[int]) -> Iterable[T]:
        """For each labeling of the points, whether some member shows it."""
        labelings = product(self._labels, repeat=len(points))
        return (self._fits(frozenset(zip(points, ys, strict=True))) for ys in labelings)

    def vc_dimension(self, d: int) -> T:
        """Some d points show every pattern."""
        sets = combinations(self._points, d)
        return self._logic.some(self._logic.every(self._patterns(points)) for points in sets)

    def dual_vc_dimension(self, d: int) -> T:
        """On some d members, the points show every pattern."""
        if d == 0:
            return self._fits(frozenset())
        rows = self._members if 2**d <= len(self._points) else ()
        return self._logic.some(
            self._logic.every(self._members[h] for h in hs)
            for hs in combinations(rows, d)
            if len({column for column in zip(*hs, strict=True) if ABSTAIN not in column}) == 2**d
        )

    def growth_function(self, m: int, d: int) -> T:
        """Some m points or fewer show d patterns."""
        sizes = range(min(m, len(self._points)) + 1)
        sets = (points for size in sizes for points in combinations(self._points, size))
        return self._logic.some(self._logic.at_least(d, self._patterns(points)) for points in sets)

    def littlestone_dimension(self, d: int) -> T:
        """Some member fits each path of some tree of depth d."""
        return self._tree(frozenset(), d)

    def _has_tree(self, path: Examples, depth: int) -> T:
        if depth == 0:
            return self._fits(path)
        unused = [x for x in self._points if all(x != z for z, _ in path)]
        return self._logic.some(
            self._logic.every(self._tree(path | {(x, y)}, depth - 1) for y in self._labels)
            for x in unused
        )

    def robust_shattering_dimension(self, U: Callable[[int, int], T], d: int) -> T:
        """Some d pairs (z⁻, z⁺) each share a perturbation, and for any choice of one point from
        each pair, some member has that point's label on all of its perturbations.

        `U(x, z)` says that z is in U(x). No point can be in two of the pairs.
        """
        logic, points = self._logic, self._points

        @cache
        def safe(h: Row, z: int, y: Hashable) -> T:
            return logic.every(logic.no(U(z, x)) for x in points if h[x] != y)

        @cache
        def fits(examples: Examples) -> T:
            return logic.some(
                logic.every([is_in, *(safe(h, z, y) for z, y in examples)])
                for h, is_in in self._members.items()
            )

        def shattered(pairs: Sequence[tuple[int, int]]) -> Iterable[T]:
            for minus, plus in pairs:
                yield logic.some(logic.every([U(minus, x), U(plus, x)]) for x in points)
            choices = product(*(zip(pair, self._labels, strict=True) for pair in pairs))
            yield from (fits(frozenset(choice)) for choice in choices)

        return logic.some(logic.every(shattered(pairs)) for pairs in _disjoint_pairs([*points], d))


def _disjoint_pairs(points: list[int], count: int) -> Iterator[tuple[tuple[int, int], ...]]:
    """Each way to choose so many ordered pairs that share no point. A pair may be (z, z)."""
    if count == 0:
        yield ()
    for place, first in enumerate(points if count else ()):
        for second in points[place:]:
            for rest in _disjoint_pairs([z for z in points[place + 1 :] if z != second], count - 1):
                yield from (
                    (pair, *rest) for pair in dict.fromkeys([(first, second), (second, first)])
                )
