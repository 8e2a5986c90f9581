"""From whatever the user passes to the scene that shows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from finite_robust.chance.laws import Law
from finite_robust.checking.exploring import Maximum
from finite_robust.checking.verdict import Verdict
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.display.boards import Board, Row, read_names
from finite_robust.display.captions import captioned, number, subscript
from finite_robust.display.charts import bars, curves
from finite_robust.display.planes import is_plane, plane
from finite_robust.display.run_pictures import Round, Run, round_board, run_board, run_chart
from finite_robust.display.scene import Scene, clipped
from finite_robust.display.strips import strip
from finite_robust.errors import InvalidInputError, TooLargeError
from finite_robust.formatting.text import brief, plural

_LETTERS = {Classifier: "h", Perturbation: "U", Region: "R", Sample: "S", Data: "P", Measure: "D"}
_MEMBERS, _ROWS = 12, 40
_WHOLE_GRAPH = 36
"""Up to here a lone U or a counterexample is drawn with every edge, even on a plane."""


def scene_of(
    given: Sequence[Any],
    named: Mapping[str, Any],
    round: int | None,
    names: Mapping[Any, str] | None,
    title: str | None,
) -> Scene:
    if title is not None and not isinstance(title, str):
        raise InvalidInputError(f"the title must be text, not {brief(title)}")
    subject, others = _subject([*(("", thing) for thing in given), *named.items()])
    if round is not None and not isinstance(subject, Run):
        raise InvalidInputError("round= picks a round of a run: fr.draw(run, round=0)")
    if isinstance(subject, Law):
        return bars(subject, title or "")
    found = _Found(others)
    found.refuse_leftovers()
    if isinstance(subject, Verdict | Maximum | dict):
        return _instance(subject, found, names, title)
    if isinstance(subject, Run) and round is None:
        chart = run_chart(subject, found.rows)
        return curves(chart if title is None else chart._replace(title=title))
    if round is not None:
        board = run_board(subject, round, found.rows)
    else:
        board = found.board().explained() if subject is None else round_board(subject, found.rows)
    graph = len(board.all(Perturbation)) == len(board.rows) > 0
    return _laid_out(board if title is None else replace(board, title=title), names, graph)


def _subject(things: list[tuple[str, Any]]) -> tuple[Any, list[tuple[str, Any]]]:
    """The one thing that decides the kind of picture, if there is any, and the others."""
    whole = [pair for pair in things if _is_subject(pair[1])]
    if len(whole) > 1 or (whole and isinstance(whole[0][1], Law) and len(things) > 1):
        raise InvalidInputError(
            "a picture shows one run, one verdict, or one law alone: draw each on its own ax="
        )
    return (whole[0][1], [p for p in things if p is not whole[0]]) if whole else (None, things)


def _is_subject(thing: object) -> bool:
    if isinstance(thing, dict):  # as `find` and `load` return
        named = all(isinstance(name, str) for name in thing)
        return named and any(_letter(v) or isinstance(v, HypothesisClass) for v in thing.values())
    return isinstance(thing, Run | Round | Law | Verdict | Maximum)


def _laid_out(board: Board, names: Mapping[Any, str] | None, graph: bool) -> Scene:
    flat = is_plane(board.space) and not (graph and board.space.size <= _WHOLE_GRAPH)
    return (plane if flat else strip)(board, read_names(board.space, names))


def _finding(subject: Verdict | Maximum | dict[str, Any]) -> tuple[dict[str, Any], str, list[str]]:
    """The arguments that a search found, with a title and notes."""
    if isinstance(subject, dict):
        return subject, "", []
    if isinstance(subject, Maximum):
        words = "the maximum" if subject.exhaustive else "the largest value found"
        return subject.instance, f"{words}: {_text(subject.value)}", []
    instance, relation, what = subject.counterexample, subject.violated, "a counterexample"
    if instance is None:
        instance, relation = subject.tightest_instance, subject.tightest
        what = "the tightest instance"
    if instance is None:
        raise InvalidInputError(
            f"{subject.claim} is {subject.outcome}, and has no counterexample to draw"
        )
    if relation is not None:
        what += f", where the claim reads {_text(relation.lhs)} ≤ {_text(relation.rhs)}"
    return instance, f"{subject.claim}: {subject.outcome}", [what]


def _instance(
    subject: Verdict | Maximum | dict[str, Any],
    extra: _Found,
    names: Mapping[Any, str] | None,
    title: str | None,
) -> Scene:
    instance, heading, notes = _finding(subject)
    title = heading if title is None else title
    found = _Found([*instance.items(), *extra.rows])
    notes.append(", ".join(f"{name} = {_text(value)}" for name, value in found.leftovers))
    if not found.spaces:
        return captioned([], title or " ", notes)
    board = replace(found.board(), title=title, notes=[*notes, *found.notes])
    # With several of a kind, there is no telling which the claim is about.
    if all(len(board.all(kind)) <= 1 for kind in (Classifier, Perturbation, Data)):
        board = board.explained()
    return _laid_out(board, names, bool(board.all(Perturbation)))


def _text(value: object) -> str:
    return number(value) if isinstance(value, Fraction) else brief(value)


class _Found:
    """Sorts named things into rows. Those with no name get their letter from the papers."""

    def __init__(self, things: Sequence[tuple[str, Any]]) -> None:
        self.notes: list[str] = []
        self.spaces: list[Space] = []
        self.leftovers: list[tuple[str, Any]] = []
        rows = list(islice((row for pair in things for row in self._rows(*pair)), _ROWS + 1))
        if len(rows) > _ROWS:
            raise TooLargeError(f"a picture holds at most {_ROWS} objects: draw fewer at a time")
        counts = Counter(name or _letter(thing) for name, thing in rows)
        seen = Counter[str]()
        self.rows: list[Row] = []
        for name, thing in rows:
            if not name and counts[name := _letter(thing)] > 1:
                seen[name] += 1
                name += subscript(seen[name])
            self.rows.append((clipped(name), thing))

    def _rows(self, name: str, thing: Any) -> Iterator[Row]:
        if isinstance(thing, Space):
            self.spaces.append(thing)
        elif _letter(thing):
            self.spaces.append(thing.space)
            yield name, thing
        elif isinstance(thing, HypothesisClass):
            name = name or "H"
            self.spaces.append(thing.space)
            if not 0 < len(thing) <= _MEMBERS:
                cut = f", and the first {_MEMBERS} are drawn" if thing else ""
                self.notes.append(f"{name} has {plural(len(thing), 'member')}{cut}")
            yield from ((f"{name}[{k}]", h) for k, h in enumerate(thing[:_MEMBERS]))
        elif isinstance(thing, list | tuple) and thing and all(map(_letter, thing)):
            for k, item in enumerate(thing):
                yield from self._rows(name and f"{name}[{k}]", item)
        else:
            self.leftovers.append((name, thing))

    def refuse_leftovers(self) -> None:
        for name, thing in self.leftovers:
            raise InvalidInputError(
                f"cannot draw {name}{'=' * bool(name)}{brief(thing)}: give classifiers, classes, "
                "perturbations, regions (fr.Region(X, points)) and data, or a run, a law or a "
                "verdict. The options are round=, names=, title= and, for fr.draw, ax="
            )

    def board(self) -> Board:
        if not self.spaces:
            raise InvalidInputError("there is nothing to draw: try fr.draw(h, U, P)")
        for space in self.spaces:
            self.spaces[0].require_same(space)
        return Board(self.spaces[0], self.rows, notes=self.notes)


def _letter(thing: object) -> str:
    return next((letter for kind, letter in _LETTERS.items() if isinstance(thing, kind)), "")
