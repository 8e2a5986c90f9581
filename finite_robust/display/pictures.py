"""The two ways to get a picture, and the scene that shows whatever the user passes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from finite_robust.algorithms.agnostic_robustify import AgnosticRun
from finite_robust.chance.laws import Law
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.display.boards import Board, NamedRows, letter, read_names
from finite_robust.display.captions import captioned
from finite_robust.display.charts import bars, curves
from finite_robust.display.construction_pictures import Construction, construction_board
from finite_robust.display.exhibits import Exhibited, exhibit_of
from finite_robust.display.planes import is_plane, plane
from finite_robust.display.run_charts import run_chart
from finite_robust.display.run_pictures import Round, Run, frames, round_board, run_board, run_view
from finite_robust.display.scene import GRAY, Box, Scene, extent, moved, rectangle
from finite_robust.display.strips import strip
from finite_robust.display.tikz import tikz_of
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

View: TypeAlias = Literal["weights", "inflation", "compression"]
_WHOLE_GRAPH = 36
"""Up to here a lone U or a counterexample is drawn with every edge, even on a plane."""
_FILM_WIDTH, _GUTTER = 45.0, 0.4


def draw(
    *objects: Any,
    round: int | Iterable[int] | Literal["all"] | None = None,
    view: View | None = None,
    names: Mapping[Any, str] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
    **named: Any,
) -> Figure:
    """A matplotlib figure of objects on one space, or of a run, law, verdict or construction.

    Objects come in any order, and a keyword names one. They are drawn on their line, grid or point
    cloud, and U as a bipartite graph. The first classifier gets its robust region under the first
    U, and its risks and attacks on the first data. A verdict is drawn as its counterexample, with
    the points and attacks at which the claim fails, or else as its tightest instance.

    A run is drawn as its risk against its bound, or as one `round`. A list of rounds, or "all",
    gives a film strip. `view="weights"` has the weights of each round, with its mistakes. Robustify
    also has the views "inflation", of one round, and "compression".

    `names` maps points to LaTeX, and is the only text that is not shown as it is. `ax` is a subplot
    to draw on. A notebook shows the figure; elsewhere call its `.show()` or `.savefig(path)`.

    >>> X = fr.line(8)
    >>> U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
    >>> figure = fr.draw(U, c=c, P=fr.uniform(X).labeled(c), names={3: "$x^-$", 4: "$x^+$"})
    >>> "c on P: risk 0, robust risk 1/4" in [text.get_text() for text in figure.axes[0].texts]
    True
    """
    from finite_robust.display.figures import figure_of

    return figure_of(scene_of(objects, named, round, names, title, view), ax)


def to_tikz(
    *objects: Any,
    round: int | Iterable[int] | Literal["all"] | None = None,
    view: View | None = None,
    names: Mapping[Any, str] | None = None,
    title: str | None = None,
    **named: Any,
) -> str:
    r"""The picture of `draw` as a `tikzpicture`, at most 12 cm wide. It needs only TikZ itself.

    Each point of each row is a named node, such as `h-0`, `U-x-0` and `U-z-0` at the first point.

    >>> tikz = fr.to_tikz(fr.Perturbation({"a_1": ["a_1", "b"], "b": []}), names={"b": "$z^+$"})
    >>> r"{a\_1}" in tikz, "{$z^+$}" in tikz
    (True, True)
    """
    return tikz_of(scene_of(objects, named, round, names, title, view))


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
    if round is not None or view is not None:
        return _inside_run(subject, others, round, names, title, view)
    if isinstance(subject, Law):
        return bars(subject, title or "")
    found = NamedRows(others).drawable()
    if isinstance(subject, Run):
        chart = run_chart(subject, found.rows)
        return curves(chart if title is None else chart._replace(title=title))
    if isinstance(subject, Exhibited):
        exhibit = exhibit_of(subject)
        if (board := exhibit.board(found.rows)) is None:
            return captioned([], title or exhibit.title or " ", exhibit.words())
        return _laid_out(board, names, title, graph=bool(board.all(Perturbation)))
    if isinstance(subject, Construction):
        if others:
            raise InvalidInputError("a construction is drawn alone: draw its .U beside the others")
        board = construction_board(subject)
    else:
        board = found.board().explained() if subject is None else round_board(subject, found.rows)
    return _laid_out(board, names, title, len(board.all(Perturbation)) == len(board.rows) > 0)


def _inside_run(
    run: object,
    others: list[tuple[str, Any]],
    round: Any,
    names: Mapping[Any, str] | None,
    title: str | None,
    view: str | None,
) -> Scene:
    """A view, one round, or a film strip."""
    if isinstance(run, AgnosticRun):
        others = [("dropped", run.dropped), *others]
        run = run.robustified
    if not isinstance(run, Run):
        raise InvalidInputError(
            "round= picks a round of a run, and view= a picture of one: fr.draw(run, round=0)"
        )
    rows = NamedRows(others).drawable().rows
    if view is not None:
        return _laid_out(run_view(run, view, round, rows), names, title)
    if not isinstance(round, Iterable):
        return _laid_out(run_board(run, round, rows), names, title)
    pictures = [_laid_out(run_board(run, t, rows), names) for t in frames(run, round)]
    return captioned(_film(pictures), title or "", [])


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
