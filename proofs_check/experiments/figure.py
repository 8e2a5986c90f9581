"""The figure: each stage on the grid and the cascade under attack, above accuracy against C.

Shape, hatching or a line's style repeats whatever color says.
"""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator

import finite_robust as fr
from proofs_check.experiments.grid import CORNER, SIDES, Grid, GridRun
from proofs_check.experiments.scores import Scores
from proofs_check.experiments.study import IN_SPACE, Setting

_FILLS = {-1: ("#cfe6f7", ""), +1: ("#f7dfae", "//")}
_MARKS = {-1: ("#0072b2", "o"), +1: ("#a84a00", "^")}
_SIGNS = {+1: "+1", -1: "−1"}
_CURVES = {
    "one_svm": ("one SVM", "black", "s", "-"),
    "some_stage": ("some stage", "#009e73", "^", "--"),
    "cascade": ("cascade, ⊥ an error", "#d55e00", "o", "-"),
    "forced": ("last stage forced", "#0072b2", "D", "-."),
}
_COLUMNS = 3
_MOST_POINTS = 300
"""More than this would hide the regions."""


def draw(run: GridRun, scores: Mapping[Setting, Mapping[float, Sequence[Scores]]]) -> Figure:
    rows = len(run.run.rounds) // _COLUMNS + 1
    heights = [1.2 + 3.1 * rows, 4.6]
    with rc_context({"font.size": 14, "axes.titlesize": 15, "hatch.color": "#d4a94f"}):
        figure = Figure(figsize=(13.5, sum(heights)), layout="constrained")
        halves = figure.add_gridspec(2, height_ratios=heights)
        top, bottom = (figure.add_subfigure(halves[i]) for i in range(2))
        _draw_run(top, run, rows)
        panels = bottom.subplots(1, len(IN_SPACE))
        for ax, setting in zip(panels, IN_SPACE, strict=True):
            _draw_accuracies(ax, setting, scores[setting])
        panels[0].set_ylabel("robust accuracy, %")
        bottom.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def _draw_run(figure: SubFigure, run: GridRun, rows: int) -> None:
    grid, rounds = run.grid, run.run.rounds
    title = f"Moons on the grid, γ = {float(grid.gamma):g}, seed 0, at the cascade's best C"
    figure.suptitle(f"{title} = {run.C:g}")
    for t, stage in enumerate(rounds, 1):
        ax = figure.add_subplot(rows, _COLUMNS, t)
        ax.set_title(f"Stage {t}: robust to 2γ, and its data")
        _shade(ax, grid, {y: stage.robust_region & stage.hypothesis.region(y) for y in _FILLS})
        _scatter(ax, grid, stage.data)
    ax = figure.add_subplot(rows, _COLUMNS, len(rounds) + 1)
    cascade = run.run.predictor
    _shade(ax, grid, {y: cascade.region(y) for y in _FILLS})
    attacks = fr.attacks(cascade, grid.U, run.test)
    _scatter(ax, grid, run.test, attacks)
    share = float(1 - run.scores.cascade)
    ax.set_title(f"Cascade: {share:.1%} of test set attacked")
    figure.legend(handles=_region_key(), loc="outside lower center", ncols=6, columnspacing=1.2)


def _shade(ax: Axes, grid: Grid, regions: Mapping[int, fr.Region]) -> None:
    extent = [end for low, side in zip(CORNER, SIDES, strict=True) for end in (low, low + side)]
    for y, (color, hatch) in _FILLS.items():
        inside = regions[y].to_array().reshape(grid.shape).T.astype(np.float32)
        ax.contourf(inside, [0.5, 1.5], colors=[color], hatches=[hatch], extent=extent)
        if 0 < inside.mean() < 1:
            ax.contour(inside, [0.5], colors="0.3", linewidths=1, extent=extent)
    ax.set(xlim=(-1.4, 2.4), ylim=(-1, 1.5), xticks=[-1, 0, 1, 2], yticks=[-1, 0, 1], aspect=1)


def _scatter(ax: Axes, grid: Grid, data: fr.Data, attacks: Container[Any] = ()) -> None:
    shown = list(data)[:: len(data.support) // _MOST_POINTS + 1]
    for label, (color, marker) in _MARKS.items():
        if points := [x for x, y in shown if y == label and (x, y) not in attacks]:
            ax.plot(*grid.place(points).T, ls="", c=color, marker=marker, ms=5, mew=0)
    if points := [x for x, y in shown if (x, y) in attacks]:
        ax.plot(*grid.place(points).T, ls="", c="black", marker="x", ms=6, mew=1.3)


def _region_key() -> list[Patch | Line2D]:
    fills = [(*_FILLS[y], f"says {_SIGNS[y]}") for y in _FILLS] + [("white", "", "not robust, ⊥")]
    marks = [(*_MARKS[y], f"label {_SIGNS[y]}") for y in _MARKS] + [("black", "x", "attacked")]
    return [
        *(Patch(facecolor=c, hatch=hatch, edgecolor="0.3", label=text) for c, hatch, text in fills),
        *(Line2D([], [], color=c, marker=mark, ls="", label=text) for c, mark, text in marks),
    ]


def _draw_accuracies(ax: Axes, setting: Setting, by_C: Mapping[float, Sequence[Scores]]) -> None:
    """The means over seeds, and bands from the least to the greatest."""
    Cs, percents = list(by_C), 100 * np.array(list(by_C.values()), np.float64)
    columns = dict(zip(Scores._fields, percents.transpose(2, 0, 1), strict=True))
    for name, (label, color, marker, style) in _CURVES.items():
        runs = columns[name]
        ax.fill_between(Cs, runs.min(1), runs.max(1), color=color, alpha=0.15, linewidth=0)
        fill = "none" if name == "forced" else color  # it often lies on top of the cascade
        ax.plot(Cs, runs.mean(1), style, c=color, marker=marker, mfc=fill, ms=8, lw=2, label=label)
    ax.axhline(columns["best"].mean(), c="0.55", lw=4, label="best possible", zorder=1)
    ax.axhline(setting.paper[0], c="0.3", ls=":", lw=1.5, label="paper: one SVM")
    ax.axhline(setting.paper[1], c="0.3", ls=(0, (7, 3)), lw=1.5, label="paper: two rounds")
    ax.set(title=str(setting), xscale="log", xlabel="C", ylim=(None, 103))
    ax.xaxis.set_major_locator(LogLocator(numticks=5))
    ax.minorticks_off()
