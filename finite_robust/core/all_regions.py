"""The power set of a space."""

from collections.abc import Collection, Iterator, Set

from finite_robust.core.arguments import expect
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.formatting.text import brief, listing, plural
from finite_robust.size_limits import within


class AllRegions(Collection[Region]):
    """Each region is made when it is reached."""

    def __init__(self, space: Space) -> None:
        self.space = space

    def __len__(self) -> int:
        return 1 << self.space.size

    def __iter__(self) -> Iterator[Region]:
        return map(self.space.region_of, range(len(self)))

    def __contains__(self, points: object) -> bool:
        if isinstance(points, Region):
            return points.space == self.space
        return isinstance(points, Set | list | Space) and all(x in self.space for x in points)

    def __repr__(self) -> str:
        return f"[{listing(map(brief, self), len(self))}]"


def all_regions(space: Space) -> Collection[Region]:
    """All 2ⁿ regions, the empty one first. They must fit the limit on `instances`.

    >>> fr.all_regions(fr.line(2))
    [set(), {0}, {1}, {0, 1}]
    """
    size = expect(space, Space, "the argument").dense_size()
    within("instances", 1 << size, f"the regions of {plural(size, 'point')} make")
    return AllRegions(space)
