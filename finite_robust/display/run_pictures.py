"""Boards of a run: one round, the weights of all rounds, and the compression set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

from finite_robust.algorithms.agnostic_robustify import AgnosticRun
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, AlphaBoostRun, RobustifyRun
from finite_robust.algorithms.inflation import project
from finite_robust.algorithms.online_runs import OnlineRound, OnlineRun
from finite_robust.algorithms.roboost_runs import RoBoostRound, RoBoostRun
from finite_robust.algorithms.selective_boost import SelectiveBoostRound, SelectiveBoostRun
from finite_robust.core.data import Sample
from finite_robust.core.region import Region, union
from finite_robust.core.vote import first_answer, majority
from finite_robust.display.boards import Arrow, Board, Links, Row
from finite_robust.display.captions import number, subscript
from finite_robust.display.scene import Latex
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.text import brief, plural

Run: TypeAlias = RoBoostRun | AlphaBoostRun | OnlineRun | SelectiveBoostRun | AgnosticRun
Round: TypeAlias = RoBoostRound | AlphaBoostRound | OnlineRound | SelectiveBoostRound
_FRAMES, _MOST_FRAMES, _BLOCKS = 9, 40, 6
_LINKS = 128


def rounds_of(run: Run) -> Sequence[Any]:
    if not run.rounds:
        raise InvalidInputError(f"this run of {run.name} has no round: draw its .predictor")
    return run.rounds


def spaced(count: int, most: int) -> list[int]:
    """Up to so many of 0..count−1, evenly spaced, with the first and the last."""
    return sorted({k * (count - 1) // (most - 1) for k in range(most)})


def read_round(run: Run, asked: Any) -> int:
    """A negative round counts from the end."""
    count = len(rounds_of(run))
    if (t := whole(asked, "round", least=-count)) >= count:
        raise InvalidInputError(
            f"this run has {plural(count, 'round')}, numbered from 0, so no round {t}"
        )
    return t % count


def frames(run: Run, asked: Iterable[int] | int | str) -> list[int]:
    if isinstance(asked, str) and asked == "all":
        return spaced(len(rounds_of(run)), _FRAMES)
    if isinstance(asked, str):
        raise InvalidInputError(f'round= is a number, a list of them or "all", not {brief(asked)}')
    listed = list(islice(asked, _MOST_FRAMES + 1)) if isinstance(asked, Iterable) else [asked]
    if not 0 < len(listed) <= _MOST_FRAMES:
        raise InvalidInputError(f"round= must list from 1 to {_MOST_FRAMES} rounds")
    return [read_round(run, t) for t in listed]


def run_board(run: Run, asked: int, extra: Sequence[Row]) -> Board:
    """One round, and the predictor so far."""
    rounds, t = rounds_of(run), read_round(run, asked)
    board = round_board(rounds[t], extra, subscript(t))
    rows: list[Row] = []
    if isinstance(run, RoBoostRun):
        rows = [("cascade", first_answer([r.selective for r in rounds[: t + 1]]))]
    elif isinstance(run, AlphaBoostRun):
        rows = [("vote so far", majority(r.hypothesis for r in rounds[: t + 1]))]
    elif isinstance(run, SelectiveBoostRun):
        rows = [("vote so far", rounds[t].vote)]
    elif t + 1 < len(rounds):
        rows = [(f"h{subscript(t + 1)}", rounds[t + 1].hypothesis)]
    return replace(board, rows=[*board.rows, *rows], title=f"{run.name}, round {t}")


def round_board(r: Round, extra: Sequence[Row], t: str = "") -> Board:
    """`t` is the subscript of the round's objects."""
    space, h = r.hypothesis.space, (f"h{t}", r.hypothesis)
    if isinstance(r, RoBoostRound):
        rows: list[Row] = [(f"D{t}", r.data), h, (f"R{t}", r.robust_region)]
        rows += [("uncovered", r.uncovered), (f"G{t}", r.selective), *extra]
        masses = f"robust mass {number(r.robust_mass)}, error {number(r.error)}"
        return Board(space, rows, notes=[f"{masses}, uncovered mass {number(r.uncovered_mass)}"])
    if isinstance(r, AlphaBoostRound):
        rows = [(f"D{t}", r.weights), *([(f"L{t}", r.projected)] if r.projected else []), h]
        board = Board(space, [*rows, *extra], notes=[f"weighted error {number(r.error)}"])
        board, U = replace(board, mistakes={f"D{t}": r.mistakes}), r.perturbation
        return board if U is None else board.attacked(r.hypothesis, U, r.weights)
    if isinstance(r, SelectiveBoostRound):
        rows = [(f"D{t}", r.weights), h, (f"R{t}", r.robust_region), (f"G{t}", r.selective)]
        note = f"robust mass {number(r.robust_mass)}, error {number(r.error)}"
        return Board(space, [*rows, *extra], notes=[note])
    if r.example is None:
        return Board(space, [h, *extra], notes=[f"no attack in {plural(r.draws, 'draw')}"])
    return Board(
        space,
        [h, ("example", Sample(space, [r.example])), *extra],
        notes=[f"attacked on draw {r.draws:,}"],
        arrows=[Arrow(space.index_of(r.example[0]), space.index_of(r.attack))],
    )


def run_view(run: Run, view: str, asked: Any, extra: Sequence[Row]) -> Board:
    if view == "weights" and not isinstance(run, OnlineRun):
        first = range(len(rounds_of(run)))[:_FRAMES]
        board = _weights(run, frames(run, first if asked is None else asked))
    elif view == "inflation" and isinstance(run, RobustifyRun):
        board = _inflation(run, read_round(run, 0 if asked is None else asked))
    elif view == "compression" and isinstance(run, RobustifyRun):
        board = _compression(run)
    else:
        raise InvalidInputError(
            f'a run of {run.name} has no view {brief(view)}: boosting has "weights", and '
            'Robustify also "inflation" and "compression"'
        )
    return replace(board, rows=[*board.rows, *extra], in_order=True, colored=False)


def _weights(run: Run, shown: list[int]) -> Board:
    rows: list[Row] = []
    mistakes = {}
    for t in shown:
        r, name = rounds_of(run)[t], f"D{subscript(t)}"
        weights = r.data if isinstance(r, RoBoostRound) else r.weights
        rows += [(name, weights), (f"h{subscript(t)}", r.hypothesis)]
        mistakes[name] = _missed(r) & weights.support
    note = "the examples that a round gets wrong weigh more in the next"
    if not isinstance(run, AlphaBoostRun):
        fault = "wrong or " * isinstance(run, SelectiveBoostRun) + "not robust"
        note = f"a cross marks an example at which the round's hypothesis is {fault}"
    if len(shown) < len(run.rounds):
        note += f"; {len(shown)} of {plural(len(run.rounds), 'round')} are drawn"
    rows.append(("predictor", run.predictor))
    return Board(run.predictor.space, rows, f"{run.name}: the weights", [note], mistakes=mistakes)


def _missed(r: AlphaBoostRound | RoBoostRound | SelectiveBoostRound) -> Region:
    """The points with an example that gains weight against the others."""
    if isinstance(r, AlphaBoostRound):
        return r.mistakes
    if isinstance(r, RoBoostRound):
        return ~r.robust_region
    wrong = (R - r.hypothesis.region(y) for y, R in r.weights.regions().items())
    return union([~r.robust_region, *wrong], r.hypothesis.space)


def _inflation(run: RobustifyRun, t: int) -> Board:
    """Steps 1 to 6 of Algorithm 1 of MHS20, from the top down."""
    S, U, r, sub = run.data, run.perturbation, run.rounds[t], subscript(t)
    if U is None or run.inflated is None or r.sample is None or r.projected is None:
        raise InvalidInputError("a run with a sampling oracle never lists its inflated set")
    space, index = S.space, S.space.index_of
    rows: list[Row] = [("S", S)]
    if space.size <= _LINKS:
        edges = [(index(x), index(z)) for x in S.support for z in U(x)]
        rows.append(("inflate", Links(space, edges)))
    rows += [(Latex("$S_U$"), run.inflated), (f"D{sub}", r.weights), (f"S′{sub}", r.sample)]
    if space.size <= _LINKS:
        drawn = (Sample(space, [example]) for example, _ in r.sample.counts())
        edges = [(index(*z.support), index(*project(U, S, z).support)) for z in drawn]
        rows.append(("project", Links(space, edges, "z", "x")))
    rows += [(f"L{sub}", r.projected), (f"h{sub}", r.hypothesis)]
    note = f"S′{sub} is drawn from the weights D{sub}, and h{sub} has no robust loss on L{sub}"
    return Board(space, rows, f"{run.name}, round {t}: inflation and projection", [note])


def _compression(run: RobustifyRun) -> Board:
    votes, rounds = Counter(run.kept), rounds_of(run)
    rows: list[Row] = [("S", run.data)]
    for t, count in sorted(votes.items())[:_BLOCKS]:
        times = f", {count} votes" if count > 1 else ""
        rows += [(f"L{subscript(t)}", rounds[t].projected)]
        rows += [(f"h{subscript(t)}{times}", rounds[t].hypothesis)]
    used = union((L.support for L in run.compression), run.data.space)
    notes = [
        f"{plural(run.compression_size, 'example')} in {plural(len(run.kept), 'block')}, counting "
        f"repeats, at {len(used):,} of the {plural(len(run.data.support), 'point')} of S",
        "each block L determines its h, and their majority is the predictor",
        *[f"the first {_BLOCKS} different blocks are drawn"] * (len(votes) > _BLOCKS),
    ]
    rows += [("compression set", used), ("predictor", run.predictor)]
    return Board(run.data.space, rows, f"{run.name}: the compression set", notes)
