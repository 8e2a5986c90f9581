"""The sampling oracle of MHS20, Section 3: weighted sums and draws over U(x), in place of U."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from finite_robust.algorithms.hit_counts import Levels, Part, draw
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import at_each, expect
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array

Weight: TypeAlias = Callable[[Any], Any]
"""z ↦ exp(E(z)), for the paper's energy E."""
_FEW_OTHERS = 256
_OPERATIONS = {
    "total": ("x", "weight"),
    "sample": ("x", "weight", "count", "rng"),
    "contains": ("x", "z"),
}


@runtime_checkable
class SamplingOracle(Protocol):
    """What `robustify` takes in place of U. Any object with these four members will do.

    `weight(z)` is exp(E(z)) for the paper's energy E. The library passes whole numbers, of any
    size and possibly 0. To spare a call for each point, its weights also say what they are: 0 on
    U(x′) for each x′ in the region `.without`, and elsewhere as in `.levels`, a list of disjoint
    regions with their weight.
    `total` is not normalized, unlike the printed operation (b), with which the two labels' sums
    cannot be compared.

    >>> isinstance(fr.sampling_oracle(fr.ball(fr.line(3), 1)), fr.SamplingOracle)
    True
    """

    @property
    def space(self) -> Space:
        """The space of the points and their perturbations."""

    def total(self, x: Any, weight: Weight) -> Any:
        """The exact sum of weight(z) over U(x)."""

    def sample(self, x: Any, weight: Weight, count: int, rng: Chance) -> Iterable[Any]:
        """`count` independent points of U(x), each in proportion to its weight."""

    def contains(self, x: Any, z: Any) -> bool:
        """Whether z is in U(x)."""


class StepWeight:
    """A weight that is constant on each level. It is 0 outside them, and on U(`without`)."""

    note: Callable[[Hashable], None] | None = None
    """It is told each point that is asked about."""

    def __init__(
        self, levels: Levels, others: Sequence[int] | Array, oracle: SamplingOracle
    ) -> None:
        self.levels, self.others, self._oracle = levels, others, oracle

    @cached_property
    def without(self) -> Region:
        space = self._oracle.space
        return space.region_of(bits.from_indices(np.asarray(self.others), space.size))

    def __call__(self, z: Hashable) -> int:
        if self.note:
            self.note(z)
        weight = next((weight for region, weight in self.levels if z in region), 0)
        nearest_first = map(self._oracle.space.point_at, map(int, reversed(self.others)))
        return 0 if weight and any(self._oracle.contains(x, z) for x in nearest_first) else weight


@dataclass(frozen=True, repr=False)
class OracleOf:
    """What `sampling_oracle` returns."""

    U: Perturbation

    @property
    def space(self) -> Space:
        return self.U.space

    def total(self, x: Any, weight: Weight) -> Any:
        return sum(len(part) * each for part, each in self._levels(x, weight))

    def sample(self, x: Any, weight: Weight, count: int, rng: Rng = None) -> tuple[Any, ...]:
        levels, chance = self._levels(x, weight), chance_from(rng)
        if not levels:
            raise InvalidInputError(f"U({brief(x)}) has no point of positive weight to draw")
        return tuple(map(self.space.point_at, sorted(i for _, i in draw(levels, count, chance))))

    def contains(self, x: Any, z: Any) -> bool:
        if (row := short_row(self.U, self.space.index_of(x))) is None:
            return z in self.U(x)
        return self.space.find_index(z) in row

    def indices(self, x: Any) -> Sequence[int] | Array:
        """The places of U(x) in the space."""
        row = short_row(self.U, self.space.index_of(x))
        return bits.to_indices(self.U(x).bits, self.space.size) if row is None else row

    def _levels(self, x: Any, weight: Weight) -> list[tuple[Part, Any]]:
        """U(x), split by weight: into regions, or lists of indices where that is cheaper."""
        if not isinstance(weight, StepWeight):
            return self._asked(x, weight)
        if (own := self._short_share(x, weight.others)) is not None:
            parts = (([i for i in own if bits.has(R.bits, i)], each) for R, each in weight.levels)
            return [(part, each) for part, each in parts if part]
        row = self.U(x) - self.U.image(weight.without) if len(weight.others) else self.U(x)
        return [(part, each) for region, each in weight.levels if (part := row & region)]

    def _short_share(self, x: Any, others: Sequence[int] | Array) -> Sequence[int] | None:
        """U(x) less the sets of the others, if all of them are quick to list."""
        own = short_row(self.U, self.space.index_of(x)) if len(others) <= _FEW_OTHERS else None
        for other in others if own else ():
            if own is None or (theirs := short_row(self.U, int(other))) is None:
                return None
            own = sorted(set(own).difference(theirs))
        return own

    def _asked(self, x: Any, weight: Weight) -> list[tuple[Part, Any]]:
        """A user's own function is asked about each point."""
        if not callable(weight):
            raise InvalidInputError(f"the weight is a function of the point, not {brief(weight)}")
        groups: dict[Any, list[int]] = {}
        row = list(map(int, self.indices(x)))
        points = list(map(self.space.point_at, row))
        for i, z, given in zip(row, points, at_each(weight, points, "the weight"), strict=True):
            if (each := fraction(given, f"the weight of {brief(z)}")) < 0:
                raise InvalidInputError(f"{brief(z)} has the negative weight {each}")
            groups.setdefault(each, []).append(i)
        return [(part, each) for each, part in groups.items() if each]

    def __repr__(self) -> str:
        return f"sampling_oracle({brief(self.U)})"


def sampling_oracle(U: Perturbation) -> SamplingOracle:
    """The sampling oracle of a perturbation (MHS20, Section 3).

    An operation costs about |U(x)| steps, however large the space is. With the weights that
    `robustify` passes, a U(x) that is much of the space is counted in bits, which is faster.

    >>> oracle = fr.sampling_oracle(fr.ball(fr.line(9), 1))
    >>> print(oracle.total(4, lambda z: z), oracle.contains(4, 6))
    12 False
    >>> print(fr.law(lambda rng: oracle.sample(4, lambda z: z, 1, rng))[(5,)])
    5/12
    """
    return OracleOf(expect(U, Perturbation, "U"))


def short_row(U: Perturbation, index: int) -> Sequence[int] | None:
    """The indices of U(x), or None if a region is cheaper. A listed point costs 2,048 bits."""
    return U.relation.short_row(index, 64 + U.space.size // 2048)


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
