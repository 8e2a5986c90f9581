"""The objects of one picture, and what follows from them: the robust region and the attacks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from typing import Any, NamedTuple, TypeAlias

from finite_robust.core.arguments import named_items
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region, union
from finite_robust.core.space import Space
from finite_robust.display.captions import Key, number, subscript
from finite_robust.display.layers import Layer
from finite_robust.display.palette import MISTAKE, RETURN, WITNESS, Palette
from finite_robust.display.scene import LONGEST, Formula, Latex, elided
from finite_robust.errors import InvalidInputError, TooLargeError
from finite_robust.formatting.text import brief, magnitude, name_of, plural, show
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import attacks, risk, robust_risk

_MOST_POINTS = 2**22
_MOST_ARROWS = 150
_LETTERS = {Classifier: "h", Perturbation: "U", Region: "R", Sample: "S", Data: "P", Measure: "D"}
_MEMBERS, _ROWS = 12, 40


class Links(NamedTuple):
    """A bipartite graph. Like everything on a board, it knows its points by their indices."""

    space: Space
    edges: Sequence[tuple[int, int]]
    upper: str = "x"
    lower: str = "z"


class Arrow(NamedTuple):
    x: int
    z: int
    U: Perturbation | None = None
    """The graph to draw it on. With none, it goes over the first classifier."""
    back: bool = False
    """Whether it is the second half of a path x → z ← x′."""


Row: TypeAlias = tuple[str, Layer | Perturbation | Links]


@dataclass(frozen=True)
class Board:
    space: Space
    rows: Sequence[Row]
    title: str = ""
    notes: Sequence[str] = ()
    arrows: Sequence[Arrow] = ()
    names: Mapping[int, str] = field(default_factory=dict)
    highlighted: Sequence[int] = ()
    mistakes: Mapping[str, Region] = field(default_factory=dict)
    """The points to cross out in rows of weights, which then share one scale."""
    in_order: bool = False
    """Whether the rows keep their order."""
    colored: bool = True
    """Whether the first classifier colors the first graph, and so needs no row."""
    slots: Sequence[Hashable] = ()
    """On a board that can be edited: the labels, each of which has a place in a row of data."""

    def __post_init__(self) -> None:
        for _, thing in self.rows:
            self.space.require_same(thing.space)
        if self.space.size > _MOST_POINTS:
            raise TooLargeError(
                f"a picture holds at most {_MOST_POINTS:,} points, and {brief(self.space)} has "
                f"{magnitude(self.space.size)}: draw a smaller instance"
            )

    def all(self, *kinds: type[Any]) -> list[tuple[str, Any]]:
        """The rows of these kinds."""
        return [row for row in self.rows if isinstance(row[1], kinds)]

    def palette(self) -> Palette:
        answers: set[Hashable] = {y for _, data in self.all(Data) for y in data.labels}
        answers.update(self.slots)
        for _, h in self.all(Classifier):
            answers.update(h.labels, [ABSTAIN] if h.region(ABSTAIN) else [])
        return Palette(answers)

    def keys(self) -> list[Key]:
        """The legend of its marks, besides the labels and the attacks."""
        used = any(move.back for move in self.arrows), self.highlighted, any(self.mistakes.values())
        return [*compress((RETURN, WITNESS, MISTAKE), used)]

    def attacked(self, h: Classifier, U: Perturbation, data: Data) -> Board:
        """With an arrow for each attack, or a row of the attacked points if they are many."""
        space, examples = self.space, data.regions().items()
        victims = union((R & U.diamond(~h.region(y)) for y, R in examples), space)
        if len(victims) > _MOST_ARROWS:
            return replace(self, rows=[*self.rows, ("attacked", victims)])
        moves = {
            (space.index_of(x), space.index_of(z)) for (x, _), z in attacks(h, U, data).items()
        }
        return replace(self, arrows=[Arrow(x, z, U) for x, z in sorted(moves)])

    def explained(self) -> Board:
        """With the robust region, risks and attacks of the first classifier, U and data."""
        hs, Us = self.all(Classifier), self.all(Perturbation)
        datas = [row for row in self.all(Data) if row[1].support]
        if not hs:
            return self
        board, (name, h) = self, hs[0]
        if Us:
            under = f" under {Us[0][0]}" if len(Us) > 1 or Us[0][0] != "U" else ""
            robust = f"Rob({name}){under}", robust_region(h, Us[0][1])
            board = replace(board, rows=[*board.rows, robust])
        if not datas:
            return board
        on, data = datas[0]
        note = f"{name} on {on}: risk {number(risk(h, data))}"
        if Us:
            note += f", robust risk {number(robust_risk(h, Us[0][1], data))}{under}"
            board = board.attacked(h, Us[0][1], data)
        return replace(board, notes=[*board.notes, note])


def read_names(space: Space, names: Mapping[Any, str] | None) -> dict[int, str]:
    """The user's LaTeX, by the index of its point."""
    items = named_items({} if names is None else names)
    if items is None:
        raise InvalidInputError(
            f'names maps points to LaTeX, as in {{0: "$x_1$"}}, unlike {brief(names)}'
        )
    read: dict[int, str] = {}
    for point, name in items:
        if not isinstance(name, str):
            raise InvalidInputError(f"the name of {brief(point)} must be text, not {brief(name)}")
        read[space.index_of(point)] = Latex(name)
    return read


def row_name(name: str) -> str:
    return name if isinstance(name, Latex) else Formula(elided(name))


def value_names(values: Sequence[Any], longest: int = LONGEST) -> list[str]:
    """Short text for points or results. Strings lose their quotes, unless that confuses two."""
    bare = [value if isinstance(value, str) and value.strip() else show(value) for value in values]
    distinct = bare if len(set(bare)) == len(bare) else map(name_of, values)
    return [Formula(elided(str(name), longest)) for name in distinct]


class NamedRows:
    """Sorts named things into rows. Those with no name get their letter from the papers."""

    def __init__(self, things: Sequence[tuple[str, Any]]) -> None:
        self.notes: list[str] = []
        self.spaces: list[Space] = []
        self.leftovers: list[tuple[str, Any]] = []
        rows = list(islice((row for pair in things for row in self._rows(*pair)), _ROWS + 1))
        if len(rows) > _ROWS:
            raise TooLargeError(f"a picture holds at most {_ROWS} objects: draw fewer at a time")
        counts = Counter(name or letter(thing) for name, thing in rows)
        seen = Counter[str]()
        self.rows: list[Row] = []
        for name, thing in rows:
            if not name and counts[name := letter(thing)] > 1:
                seen[name] += 1
                name += subscript(seen[name])
            self.rows.append((name, thing))

    def _rows(self, name: str, thing: Any) -> Iterator[Row]:
        if isinstance(thing, Space):
            self.spaces.append(thing)
        elif letter(thing):
            self.spaces.append(thing.space)
            yield name, thing
        elif isinstance(thing, HypothesisClass):
            name = name or "H"
            self.spaces.append(thing.space)
            if not 0 < len(thing) <= _MEMBERS:
                cut = f", and the first {_MEMBERS} are drawn" if thing else ""
                self.notes.append(f"{name} has {plural(len(thing), 'member')}{cut}")
            yield from ((f"{name}[{k}]", h) for k, h in enumerate(thing[:_MEMBERS]))
        elif isinstance(thing, list | tuple) and thing and all(map(letter, thing)):
            for k, item in enumerate(thing):
                yield from self._rows(name and f"{name}[{k}]", item)
        else:
            self.leftovers.append((name, thing))

    def drawable(self) -> NamedRows:
        """These rows, if nothing was left over."""
        for name, thing in self.leftovers:
            raise InvalidInputError(
                f"cannot draw {name}{'=' * bool(name)}{brief(thing)}: give classifiers, classes, "
                "perturbations, regions (fr.Region(X, points)) and data, or a run, a law, a "
                "verdict or a construction. The options are round=, view=, names=, title= and ax="
            )
        return self

    def board(self) -> Board:
        if not self.spaces:
            raise InvalidInputError("there is nothing to draw: try fr.draw(h, U, P)")
        for space in self.spaces:
            self.spaces[0].require_same(space)
        return Board(self.spaces[0], self.rows, notes=self.notes)


def letter(thing: object) -> str:
    return next((letter for kind, letter in _LETTERS.items() if isinstance(thing, kind)), "")
