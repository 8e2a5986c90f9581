"""From named things to the rows of a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.display.boards import Board, Row
from finite_robust.display.captions import subscript
from finite_robust.errors import InvalidInputError, TooLargeError
from finite_robust.formatting.text import brief, plural

_LETTERS = {Classifier: "h", Perturbation: "U", Region: "R", Sample: "S", Data: "P", Measure: "D"}
_MEMBERS, _ROWS = 12, 40


class Found:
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

    def refuse_leftovers(self) -> None:
        for name, thing in self.leftovers:
            raise InvalidInputError(
                f"cannot draw {name}{'=' * bool(name)}{brief(thing)}: give classifiers, classes, "
                "perturbations, regions (fr.Region(X, points)) and data, or a run, a law, a "
                "verdict or a construction. The options are round=, view=, names=, title= and ax="
            )

    def board(self) -> Board:
        if not self.spaces:
            raise InvalidInputError("there is nothing to draw: try fr.draw(h, U, P)")
        for space in self.spaces:
            self.spaces[0].require_same(space)
        return Board(self.spaces[0], self.rows, notes=self.notes)


def letter(thing: object) -> str:
    return next((letter for kind, letter in _LETTERS.items() if isinstance(thing, kind)), "")
