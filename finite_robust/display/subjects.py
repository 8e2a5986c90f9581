"""From whatever the user passes to the scene that shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from finite_robust.algorithms.agnostic_robustify import AgnosticRun
from finite_robust.chance.laws import Law
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.display.board_rows import Found, letter
from finite_robust.display.boards import Board, read_names
from finite_robust.display.captions import captioned
from finite_robust.display.charts import bars, curves
from finite_robust.display.construction_pictures import Construction, construction_board
from finite_robust.display.exhibits import Exhibited, exhibit_of
from finite_robust.display.planes import is_plane, plane
from finite_robust.display.run_charts import run_chart
from finite_robust.display.run_pictures import Round, Run, frames, round_board, run_board, run_view
from finite_robust.display.scene import GRAY, Box, Scene, extent, moved, rectangle
from finite_robust.display.strips import strip
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

_WHOLE_GRAPH = 36
"""Up to here a lone U or a counterexample is drawn with every edge, even on a plane."""
_FILM_WIDTH, _GUTTER = 45.0, 0.4


def scene_of(
    given: Sequence[Any],
    named: Mapping[str, Any],
    round: int | Iterable[int] | str | None = None,
    names: Mapping[Any, str] | None = None,
    title: str | None = None,
    view: str | None = None,
) -> Scene:
    if title is not None and not isinstance(title, str):
        raise InvalidInputError(f"the title must be text, not {brief(title)}")
    subject, others = _subject([*(("", thing) for thing in given), *named.items()])
    if not isinstance(subject, Run) and (round is not None or view is not None):
        raise InvalidInputError(
            "round= picks a round of a run, and view= a picture of one: fr.draw(run, round=0)"
        )
    if isinstance(subject, AgnosticRun) and (round is not None or view is not None):
        others.insert(0, ("dropped", subject.dropped))
        subject = subject.robustified
    if isinstance(subject, Law):
        return bars(subject, title or "")
    found = Found(others)
    found.refuse_leftovers()
    if isinstance(subject, Exhibited):
        exhibit = exhibit_of(subject)
        if (board := exhibit.board(found.rows)) is None:
            return captioned([], title or exhibit.title or " ", exhibit.words())
        return _laid_out(board, names, title, graph=bool(board.all(Perturbation)))
    if isinstance(subject, Construction):
        if others:
            raise InvalidInputError("a construction is drawn alone: draw its .U beside the others")
        board = construction_board(subject)
    elif not isinstance(subject, Run):
        board = found.board().explained() if subject is None else round_board(subject, found.rows)
    elif view is not None:
        board = run_view(subject, view, round, found.rows)
    elif round is None:
        chart = run_chart(subject, found.rows)
        return curves(chart if title is None else chart._replace(title=title))
    elif isinstance(round, Iterable):
        boards = (run_board(subject, t, found.rows) for t in frames(subject, round))
        return captioned(_film([_laid_out(each, names) for each in boards]), title or "", [])
    else:
        board = run_board(subject, round, found.rows)
    return _laid_out(board, names, title, len(board.all(Perturbation)) == len(board.rows) > 0)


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
        return named and any(letter(v) or isinstance(v, HypothesisClass) for v in thing.values())
    return isinstance(thing, Run | Round | Law | Exhibited | Construction)


def _laid_out(
    board: Board, names: Mapping[Any, str] | None, title: str | None = None, graph: bool = False
) -> Scene:
    board = replace(
        board,
        names={**board.names, **read_names(board.space, names)},
        title=board.title if title is None else title,
    )
    flat = is_plane(board.space) and not (graph and board.space.size <= _WHOLE_GRAPH)
    return plane(board) if flat else strip(board)


def _film(pictures: Sequence[Scene]) -> Scene:
    """Frames of one size, in reading order."""
    boxes = [*map(extent, pictures)]
    width = max(box.right - box.left for box in boxes) + 2 * _GUTTER
    height = max(box.top - box.bottom for box in boxes) + 2 * _GUTTER
    across, scene = max(1, int(_FILM_WIDTH // width)), Scene()
    for k, (picture, box) in enumerate(zip(pictures, boxes, strict=True)):
        left, top = k % across * width, -(k // across) * height
        scene.append(rectangle(Box(left, top - height, left + width, top), GRAY))
        scene += moved(picture, left + _GUTTER - box.left, top - _GUTTER - box.top)
    return scene
