"""What a click in the picture does to the objects of a workbench."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from finite_robust.checking.kinds import PartialClassifier
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN, in_order
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.tables import flattened
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from finite_robust.workbench.bench import Workbench


_WORDS = {"x": "from", "z": "to", "cell": "at"}


class Click(NamedTuple):
    """A node of the scene, without its box."""

    row: str
    role: str
    point: int
    detail: int


class Editor:
    """An edge or a move of mass takes two clicks. `picked` is the first."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.picked: Click | None = None
        self.step = Fraction(1, 12)
        self._labels: set[Hashable] = set()
        self._abstaining: set[str] = set()

    def rows(self) -> dict[str, Any]:
        """The objects by the names of their rows, such as "h" and "H[0]"."""
        return dict(flattened(self.bench.instance))

    def labels(self) -> tuple[Hashable, ...]:
        """A label stays on offer after its last point has lost it."""
        labeled = {name: v for name, v in self.rows().items() if isinstance(v, Classifier | Data)}
        self._labels.update(y for value in labeled.values() for y in value.labels)
        usual = self.bench.claim.labels if self.bench.claim else (-1, 1)
        if self._labels <= set(usual):
            return usual
        return (0, 1) if self._labels == {0} else in_order(self._labels)

    def meaning(self, click: Click) -> str:
        """What the click would do, in words. Nothing for a row that is computed."""
        thing, x = self.rows().get(click.row), self._point(click.point)
        if click.role == "point":
            return f"point {brief(x)}"
        if thing is None:
            return ""
        if click.role == "edge":
            return f"{click.row}: edge {brief(x)} → {brief(self._point(click.detail))}"
        if click.role == "mass":
            return f"{click.row}: mass at {brief(self._place(thing, click))}"
        return f"{click.row}: {_WORDS[click.role]} {brief(x)}"

    def _point(self, index: int) -> Any:
        assert self.bench.space is not None
        if index >= self.bench.space.size:
            raise InvalidInputError("that point has been dropped")
        return self.bench.space.point_at(index)

    def _place(self, measure: Any, click: Click) -> Any:
        x = self._point(click.point)
        return (x, self.labels()[click.detail]) if isinstance(measure, Data) else x

    def click(self, click: Click, shift: bool = False) -> None:
        first, self.picked = self.picked, None
        first = first if first and first.row == click.row else None
        if click == first or not self.meaning(click):
            return
        thing: Any = self.rows().get(click.row)
        x = self._point(click.point)
        if click.role == "edge":
            self._put(click.row, thing.without_edge(x, self._point(click.detail)))
        elif click.role == "cell":
            self._put(click.row, self._flipped(click.row, thing, x))
        elif isinstance(thing, Sample):
            edit = thing.without_example if shift else thing.with_example
            self._put(click.row, edit(*self._place(thing, click)))
        elif first and {first.role, click.role} == {"x", "z"}:
            x, z = (self._point(c.point) for c in sorted([first, click], key=lambda c: c.role))
            self._put(
                click.row, thing.without_edge(x, z) if z in thing(x) else thing.with_edge(x, z)
            )
        elif first and click.role == "mass":
            source = self._place(thing, first)
            held = thing(source) if isinstance(thing, Distribution) else thing(*source)
            if not held:
                raise InvalidInputError(f"there is no mass at {brief(source)} to move")
            self._put(
                click.row, thing.move(source, self._place(thing, click), min(held, self.step))
            )
        else:
            self.picked = click

    def _flipped(self, row: str, thing: Any, x: Hashable) -> Any:
        if isinstance(thing, Region):
            return thing.without_point(x) if x in thing else thing.with_point(x)
        claim, name = self.bench.claim, row.partition("[")[0]
        kind = getattr(claim.annotated.get(name), "of", None) if claim else None
        if kind is PartialClassifier or thing.region(ABSTAIN):
            self._abstaining.add(name)
        answers = [*self.labels(), *[ABSTAIN] * (name in self._abstaining)]
        return thing.with_label(x, answers[(answers.index(thing(x)) + 1) % len(answers)])

    def _put(self, row: str, thing: Any) -> None:
        if row in self.bench.instance:
            self.bench[row] = thing
            return
        name, _, place = row.removesuffix("]").rpartition("[")
        members = list(self.bench[name])
        members[int(place)] = thing
        self._put_members(name, members)

    def _put_members(self, name: str, members: list[Any]) -> None:
        self.bench[name] = tuple(members) if isinstance(self.bench[name], tuple) else members

    def add_member(self, name: str) -> None:
        """A list repeats its last item. A class gains the first classifier that it lacks."""
        members = self.bench[name]
        if not isinstance(members, HypothesisClass):
            self._put_members(name, [*members, members[-1]])
            return
        X = members.space
        every = (Classifier(X, list(ys)) for ys in product(self.labels(), repeat=X.size))
        if (new := next((h for h in every if h not in members), None)) is None:
            raise InvalidInputError(f"{name} has every classifier already")
        self.bench[name] = members.with_member(new)

    def drop_member(self, name: str) -> None:
        if len(self.bench[name]) <= 1:
            raise InvalidInputError(f"{name} has no member to spare")
        self._put_members(name, list(self.bench[name])[:-1])

    def drop_point(self) -> None:
        picked, self.picked = self.picked, None
        if picked is None:
            raise InvalidInputError("first click the name of the point, below the picture")
        self.bench.drop_point(self._point(picked.point))
