"""The two ways to get a picture."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from finite_robust.display.subjects import scene_of
from finite_robust.display.tikz import tikz_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

View: TypeAlias = Literal["weights", "inflation", "compression"]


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
