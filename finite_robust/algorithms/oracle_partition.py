"""The sets U(x) of some examples, asked through a sampling oracle: what they share, and sums."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from finite_robust.algorithms.realizability import conflict
from finite_robust.algorithms.sampling_oracle import Levels, SamplingOracle, Steps
from finite_robust.chance.choices import Chance
from finite_robust.core.arguments import expect
from finite_robust.core.data import Data
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array

_OPERATIONS = {
    "total": ("x", "weight"),
    "sample": ("x", "weight", "count", "rng"),
    "contains": ("x", "z"),
}


def read_oracle(given: Any) -> SamplingOracle:
    """An object with the oracle's operations."""
    if missing := [name for name in ("space", *_OPERATIONS) if not hasattr(given, name)]:
        raise InvalidInputError(
            f"U must be a Perturbation or a SamplingOracle, and {brief(given)} has no "
            f"{', '.join(missing)}. Arguments go in the order learner, U, data"
        )
    expect(given.space, Space, "the oracle's space")
    for name, words in _OPERATIONS.items():
        if not callable(operation := getattr(given, name)):
            raise InvalidInputError(f"the oracle's {name} is a function, not {brief(operation)}")
        require_arguments(operation, f"the oracle's {name}", *words)
    return given  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Row:
    """U(x), less the U(x′) of some other points. The oracle's answers on it are checked."""

    oracle: SamplingOracle
    x: Any
    others: Sequence[int] | Array = ()
    """The indices of those points."""

    def total(self, levels: Levels) -> int:
        total = self.oracle.total(self.x, self._weight(levels))
        if not isinstance(total, Rational) or total.denominator != 1 or total < 0:
            raise BrokenPromiseError(
                f"the oracle's total over U({brief(self.x)}) must be the exact sum of the weights, "
                f"a Python int of at least 0, and was {brief(total)}"
            )
        return int(total.numerator)

    def size(self) -> int:
        return self.total(((self.oracle.space.everything(), 1),))

    def sample(self, levels: Levels, count: int, rng: Chance) -> list[Any]:
        oracle, weight = self.oracle, self._weight(levels)
        given = oracle.sample(self.x, weight, count, rng)
        points = list(given) if isinstance(given, Iterable) else []
        sound = len(points) == count and all(z in oracle.space for z in points)
        if not sound or not all(oracle.contains(self.x, z) and weight(z) for z in set(points)):
            raise BrokenPromiseError(
                f"the oracle's sample must give {plural(count, 'point')} of U({brief(self.x)}) "
                f"whose weight is not 0, and gave {brief(points or given)}"
            )
        return points

    def less(self, others: Array) -> Row:
        """U(x) less the sets of these points instead."""
        return Row(self.oracle, self.x, others)

    def _weight(self, levels: Levels) -> Steps:
        space = self.oracle.space
        some = bits.from_indices(self.others, space.size) if len(self.others) else space.empty_bits
        return Steps(levels, space.region_of(some), self.oracle.contains)


class Share(NamedTuple):
    """The points of S_U that an example is the first to reach."""

    row: Row
    size: int


def split(oracle: SamplingOracle, data: Data) -> dict[tuple[Any, Any], Share]:
    """S_U, as the shares that are not empty. It refuses data that is not robustly realizable.

    An example costs two totals if its U(x) meets no other, and else up to about log₂|S|.
    """
    space, shares = data.space, {}
    places = {y: bits.to_indices(R.bits, space.size) for y, R in data.regions().items()}
    everyone, done = np.concatenate([np.zeros(0, np.intp), *places.values()]), 0
    with Progress("Shared perturbations", len(everyone), "examples") as progress:
        for y, some in places.items():
            for i, x in enumerate(space._names(some)):
                row = Row(oracle, x)
                if not done + i:
                    _require_exclusion(row.less(some[:1]))
                share = Share(row, row.size())
                if (own := row.less(everyone[: done + i]).size()) != share.size:
                    _require_apart(row, y, everyone[:done], share.size, places)
                    share = Share(next(r for r in _nearest(row, some[:i]) if r.size() <= own), own)
                if share.size:
                    shares[x, y] = share
                progress.advance()
            done += len(some)
    return shares


def _require_exclusion(nothing: Row) -> None:
    if total := nothing.size():
        raise BrokenPromiseError(
            "a weight is 0 on U(x′) for each x′ in weight.without, whatever weight.levels says. So "
            f"with {brief(nothing.x)} there, the oracle's total over U({brief(nothing.x)}) must be "
            f"0, and was {total}"
        )


def _nearest(row: Row, earlier: Array) -> Iterator[Row]:
    """The row less the last 1, 2, 4, ... earlier sets: most often a few cover all that they do."""
    for digits in range(len(earlier).bit_length() + 1):
        yield row.less(earlier[-(1 << digits) :])
    raise BrokenPromiseError(
        f"the oracle's totals over U({brief(row.x)}) are not the sums of the weights"
    )


def _require_apart(row: Row, y: Any, rivals: Array, size: int, places: dict[Any, Array]) -> None:
    """Refuse a U(x) that meets that of an example of another label. Bisection names both."""
    if row.less(rivals).size() >= size:
        return
    k = bisect_left(range(len(rivals)), True, key=lambda n: row.less(rivals[: n + 1]).size() < size)
    space, apart = row.oracle.space, row.less(rivals[: k + 1])

    def meets(last: int) -> bool:
        start = space.region_of(bits.from_mask(np.arange(space.size) <= last))
        return apart.total(((start, 1),)) < row.total(((start, 1),))

    z = space.point_at(bisect_left(range(space.size - 1), True, key=meets))
    rival = space.point_at(rivals.item(k)), next(c for c, at in places.items() if rivals[k] in at)
    if not (row.oracle.contains(row.x, z) and row.oracle.contains(rival[0], z)):
        raise BrokenPromiseError(
            f"by the oracle's totals U({brief(rival[0])}) and U({brief(row.x)}) share {brief(z)}, "
            "and by its contains they do not"
        )
    raise conflict(z, rival, (row.x, y))
