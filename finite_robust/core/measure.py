"""What distributions, labeled distributions and samples share: whole weights over a total."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from types import MappingProxyType
from typing import Any, Self, TypeAlias

from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import flag
from finite_robust.core.immutable import Immutable, read_only
from finite_robust.core.region import Region
from finite_robust.core.sampler import Sampler
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, ratio, whole
from finite_robust.formatting.tables import Block, point_table
from finite_robust.formatting.text import SHOWN, brief, listing, show
from finite_robust.kernels.weights import Weights, from_pairs

Place: TypeAlias = tuple[int, Hashable]
"""The index of a point, and a label. Unlabeled data has the one label None."""


class Measure(Immutable):
    """Weights on the points of a space, split by label. An unlabeled one has a single part."""

    __slots__ = ("_laid_out", "_space", "_total", "_weights")
    _described = "a Distribution, a LabeledDistribution or a Sample"
    _heading = "mass"
    _laid_out: Sampler
    _space: Space
    space: Space = read_only("space")
    _total: int
    _weights: Mapping[Hashable, Weights]
    total: int = read_only("total")
    weights: Mapping[Hashable, Weights] = read_only("weights")

    @classmethod
    def from_parts(
        cls, space: Space, parts: dict[Hashable, Weights], total: int | None = None
    ) -> Self:
        measure = object.__new__(cls)
        measure._fill(space, parts, total)
        return measure

    _of = from_parts  # its name in the pickles of version 0.1

    def _fill(self, space: Space, parts: dict[Hashable, Weights], total: int | None = None) -> None:
        self._space = space
        self._weights = MappingProxyType(parts)
        self._total = self._weight(space.full_bits) if total is None else total

    def _weight(self, members: Any) -> int:
        total = 0
        for part in self._weights.values():
            total += part.of(members)
        return total

    def share(self, weight: int) -> Fraction:
        if not self._total:
            raise InvalidInputError("the sample is empty, so it has no masses and no risk")
        return ratio(weight, self._total)

    @property
    def support(self) -> Region:
        """The points of positive mass."""
        members = self._space.empty_bits
        for part in self.weights.values():
            members = members | part.support
        return self._space.region_of(members)

    def mass(self, region: Iterable[Hashable]) -> Fraction:
        """The probability that the point lies in the region."""
        return self.share(self._weight(self._space.bits_of(region)))

    def given(self, region: Iterable[Hashable]) -> Self:
        """The same, conditioned on the point lying in the region, which must have some mass."""
        members = self._space.bits_of(region)
        total = self._weight(members)
        if not total:
            named = brief(self._space.region_of(members))
            raise InvalidInputError(f"cannot condition on {named}, which has mass 0")
        parts = {label: part.restrict(members) for label, part in self.weights.items()}
        return self.from_parts(self._space, parts, total)

    def _weight_at(self, place: Place) -> int:
        index, label = place
        return self.weights[label].at(index) if label in self.weights else 0

    def _edited(self, changes: Iterable[tuple[Place, int]], scale: int = 1) -> Self:
        """Each weight times `scale`, and then these amounts added."""
        pairs = {y: [(i, w * scale) for i, w in part.items()] for y, part in self.weights.items()}
        for (index, label), amount in changes:
            pairs.setdefault(label, []).append((index, amount))
        size = self._space.size
        return self.from_parts(self._space, {y: from_pairs(size, pairs[y]) for y in pairs})

    def _moved(self, source: Place, target: Place, mass: Number | None) -> Self:
        held = self.share(self._weight_at(source))
        moved = held if mass is None else rate(mass, "the mass to move", zero=True, one=True)
        if moved > held:
            point = brief(self._space.point_at(source[0]))
            raise InvalidInputError(f"cannot move {moved} from {point}, where there is {held}")
        amount, scale = (moved * self.total).as_integer_ratio()
        return self._edited([(source, -amount), (target, amount)], scale)

    def _with_mass(self, place: Place, mass: Number) -> Self:
        top, bottom = rate(mass, "the mass", zero=True, one=True).as_integer_ratio()
        held = self._weight_at(place)
        if held == self.total:
            if top == bottom:
                return self
            raise InvalidInputError("no other point has mass, to take up the rest: use move")
        scale = bottom - top
        return self._edited([(place, top * (self.total - held) - held * scale)], scale)

    def _sampler(self) -> Sampler:
        if not hasattr(self, "_laid_out"):
            if not self.total:
                raise InvalidInputError("the sample is empty, so nothing can be drawn from it")
            self._laid_out = Sampler(self._space._size, self.weights)
        return self._laid_out

    def _draw(self, m: int, rng: Rng, distinct: bool) -> Any:
        distinct = flag(distinct, "distinct")
        m, chance = whole(m, "the sample size m"), chance_from(rng)
        return chance.tally(self._sampler().urn, m, distinct) if m else None

    def _parts_of(self, tally: Any) -> dict[Hashable, Weights]:
        return self._sampler().parts(*tally) if tally else {}

    @abstractmethod
    def draw_one(self, chance: Chance) -> Any:
        """A point or an example, for `rng.choice`."""

    def items(self) -> Iterator[tuple[Any, Fraction]]:
        """Each point or example of positive mass, with its mass, in the order of the space."""
        return ((key, ratio(weight, self.total)) for key, weight in self.counts())

    @abstractmethod
    def counts(self) -> Iterator[tuple[Any, int]]:
        """The same with whole weights."""

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.counts())

    def __len__(self) -> int:
        return sum(part.support.bit_count() for part in self.weights.values())

    def _supports(self) -> dict[Hashable, Any]:
        return {label: part.support for label, part in self.weights.items() if part.support}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return self._equals_typed(other)
        if self._space != other._space or (supports := self._supports()) != other._supports():
            return False
        return all(
            self.weights[label].has_shares_of(other.weights[label], self.total, other.total)
            for label in supports
        )

    def __hash__(self) -> int:
        return hash((frozenset(self._supports().items()), *islice(self.items(), SHOWN)))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_parts, (self._space, dict(self.weights), self.total)

    @abstractmethod
    def cell_at(self, point: Hashable) -> str:
        """What a table says of a point."""

    def _view(self) -> list[Block]:
        support = self.support
        return [point_table({self._heading: self.cell_at}, support, len(support))]

    def __str__(self) -> str:
        return f"{{{listing((f'{show(key)}: {mass}' for key, mass in self.items()), len(self))}}}"

    def __repr__(self) -> str:
        masses = (f"{show(key)}: '{mass}'" for key, mass in self.items())
        return f"{type(self).__name__}({self._space!r}, {{{listing(masses, len(self))}}})"
