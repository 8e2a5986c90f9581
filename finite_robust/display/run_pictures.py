"""What to show of a run: one round as a board, or all of them as a chart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, TypeAlias

from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, AlphaBoostRun
from finite_robust.algorithms.online_runs import OnlineRound, OnlineRun
from finite_robust.algorithms.roboost_runs import RoBoostRound, RoBoostRun, URoBoostRun
from finite_robust.bounds.bmsz22 import cascade_risk
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import first_answer, majority
from finite_robust.display.boards import Board, Row
from finite_robust.display.captions import number, subscript
from finite_robust.display.charts import Chart
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.text import plural
from finite_robust.robustness.risks import robust_risk

Run: TypeAlias = RoBoostRun | AlphaBoostRun | OnlineRun
Round: TypeAlias = RoBoostRound | AlphaBoostRound | OnlineRound
_PLOTTED = 60


def _rounds(run: Run) -> Sequence[Any]:
    if not run.rounds:
        raise InvalidInputError(f"this run of {run.name} has no round: draw its .predictor")
    return run.rounds


def run_board(run: Run, asked: int, extra: Sequence[Row]) -> Board:
    """One round, and the predictor so far. A negative round counts from the end."""
    rounds = _rounds(run)
    t = whole(asked, "round", least=-len(rounds))
    if t >= len(rounds):
        raise InvalidInputError(
            f"this run has {plural(len(rounds), 'round')}, numbered from 0, so no round {t}"
        )
    t %= len(rounds)
    board = round_board(rounds[t], extra, subscript(t))
    rows: list[Row] = []
    if isinstance(run, RoBoostRun):
        rows = [("cascade", first_answer([r.selective for r in rounds[: t + 1]]))]
    elif isinstance(run, AlphaBoostRun):
        rows = [("vote so far", majority(r.hypothesis for r in rounds[: t + 1]))]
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
        U = r.perturbation
        return board if U is None else board.attacked(r.hypothesis, U, r.weights)
    if r.example is None:
        return Board(space, [h, *extra], notes=[f"no attack in {plural(r.draws, 'draw')}"])
    return Board(
        space,
        [h, ("example", Sample(space, [r.example])), *extra],
        notes=[f"attacked on draw {r.draws:,}"],
        arrows=[(space.index_of(r.example[0]), space.index_of(r.attack))],
    )


def run_chart(run: Run, extra: Sequence[Row]) -> Chart:
    """Of a long run, evenly spaced rounds are plotted."""
    last = len(_rounds(run)) - 1
    shown = sorted({k * last // _PLOTTED for k in range(_PLOTTED + 1)})
    if isinstance(run, OnlineRun):
        return _online_chart(run, shown, extra)
    if extra:
        raise InvalidInputError(
            f"a run of {run.name} has its own data: draw it alone, or say which round= to draw "
            "beside the other objects"
        )
    return _cascade_chart(run, shown) if isinstance(run, RoBoostRun) else _vote_chart(run, shown)


def _cascade_chart(run: RoBoostRun, shown: list[int]) -> Chart:
    """The bound is Eq. 11 of BMSZ22, at the worst robust mass and error of the run."""
    rounds = run.rounds
    beta, error = min(r.robust_mass for r in rounds), max(r.error for r in rounds)
    cascades = accumulate((r.selective for r in rounds), lambda a, b: first_answer([a, b]))
    risks = [
        float(robust_risk(cascade, rounds[t].perturbation, rounds[0].data))
        for t, cascade in enumerate(cascades)
        if t in shown
    ]
    limits = (cascade_risk(beta=beta, error=error, rounds=t + 1) if beta else 1 for t in shown)
    notes = [f"least robust mass β = {number(beta)}, largest error ε′ = {number(error)}"]
    if isinstance(run, URoBoostRun):
        notes.append("risks are against the labeler")
    if any(r.perturbation is not rounds[0].perturbation for r in rounds):
        notes.append("each risk is under its own round's perturbation")
    uncovered = [float(rounds[t].uncovered_mass) for t in shown]
    curves: dict[str, Sequence[float]] = {"robust risk": risks, "uncovered mass": uncovered}
    bound = "bound (Eq. 11)", [float(min(1, limit)) for limit in limits]
    return Chart(f"{run.name}: the cascade after each round", notes, shown, curves, bound)


def _vote_chart(run: AlphaBoostRun, shown: list[int]) -> Chart:
    """A lost example has at most half the votes, so its weight has shrunk by at most √b a round.

    The total weight shrinks by εₜ + b(1 − εₜ), and the quotient bounds the loss.
    """
    rounds, b = run.rounds, run.multiplier
    voters = [r.hypothesis for r in rounds]
    losses = [float(rounds[0].loss(majority(voters[: t + 1]))) for t in shown]
    logs = list(accumulate(math.log((r.error + b * (1 - r.error)) ** 2 / b) / 2 for r in rounds))
    notes = [f"multiplier b = {number(b)}"]
    if run.sparsified:
        notes[0] += (
            f"; loss on the inflated set; the predictor keeps {plural(len(run.kept), 'vote')}"
        )
    robust = rounds[0].perturbation is not None
    curves: dict[str, Sequence[float]] = {
        f"{'robust ' * robust}loss of the vote": losses,
        "weighted error ε": [float(rounds[t].error) for t in shown],
    }
    bound = "bound ∏ (ε + b(1 − ε))/√b", [math.exp(min(0, logs[t])) for t in shown]
    return Chart(f"{run.name}: the vote after each round", notes, shown, curves, bound)


def _online_chart(run: OnlineRun, shown: list[int], extra: Sequence[Row]) -> Chart:
    """The run saw neither U nor the distribution, so the risk needs both to be given."""
    rounds = [run.rounds[t] for t in shown]
    if not extra:
        draws: dict[str, Sequence[float]] = {"draws": [r.draws for r in rounds]}
        streak = f"the streak to survive, {run.streak:,}", [run.streak] * len(shown)
        return Chart("Mistake oracle: each predictor's streak", [], shown, draws, streak)
    given = sorted((thing for _, thing in extra), key=lambda thing: isinstance(thing, Data))
    match given:
        case [Perturbation() as U, Data() as data]:
            risks = [float(robust_risk(r.hypothesis, U, data)) for r in rounds]
            return Chart("Mistake oracle: each predictor", [], shown, {"robust risk": risks})
    raise InvalidInputError("the risks of this run need U and the data: fr.draw(run, U, P)")
