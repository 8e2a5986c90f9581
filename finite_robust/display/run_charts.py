"""A run's risk after each round, against its bound."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate

from finite_robust.algorithms.agnostic_robustify import AgnosticRun
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRun
from finite_robust.algorithms.online_runs import OnlineRun
from finite_robust.algorithms.roboost_runs import RoBoostRun, URoBoostRun
from finite_robust.algorithms.selective_boost import SelectiveBoostRun
from finite_robust.bounds.bmsz22 import cascade_risk
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import first_answer, majority
from finite_robust.display.boards import Row
from finite_robust.display.captions import number
from finite_robust.display.charts import Chart
from finite_robust.display.run_pictures import Run, rounds_of, spaced
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import plural
from finite_robust.robustness.risks import robust_risk

_PLOTTED = 61


def run_chart(run: Run, extra: Sequence[Row]) -> Chart:
    """Of a long run, evenly spaced rounds are plotted."""
    shown = spaced(len(rounds_of(run)), _PLOTTED)
    if isinstance(run, OnlineRun):
        return _online_chart(run, shown, extra)
    if extra:
        raise InvalidInputError(
            f"a run of {run.name} has its own data: draw it alone, or say which round= to draw "
            "beside the other objects"
        )
    if isinstance(run, AgnosticRun):
        return _agnostic_chart(run)
    if isinstance(run, SelectiveBoostRun):
        chart = _selective_chart(run, shown)
    elif isinstance(run, RoBoostRun):
        chart = _cascade_chart(run, shown)
    else:
        chart = _vote_chart(run, shown)
    return chart._replace(notes=[*filter(None, [run.broken_promise]), *chart.notes])


def _agnostic_chart(run: AgnosticRun) -> Chart:
    """The curves speak only of the examples that were kept, so the notes speak of all."""
    chart = run_chart(run.robustified, ())
    whole = (
        f"robust risk {number(run.robust_risk)} on all the data; the curves leave out "
        f"{plural(len(run.dropped), 'dropped example')}"
    )
    return chart._replace(
        title=f"{run.name}: the vote after each round", notes=[whole, *chart.notes]
    )


def _selective_chart(run: SelectiveBoostRun, shown: list[int]) -> Chart:
    """The bound rests on the learner's promise, so a run that broke it has none."""
    curves = {
        "robust risk of the vote": [float(run.rounds[t].robust_risk) for t in shown],
        "robust mass": [float(run.rounds[t].robust_mass) for t in shown],
    }
    limits = [float(1 - run.gamma**2) ** ((t + 1) / 2) for t in shown]
    bound = None if run.broken_promise else ("bound: √(1 − γ²) per round", limits)
    notes = [f"γ = {number(run.gamma)}"]
    return Chart(f"{run.name}: the vote after each round", notes, shown, curves, bound)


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
    curves = {"robust risk": risks, "uncovered mass": uncovered}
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
    curves = {
        f"{'robust ' * robust}loss of the vote": losses,
        "weighted error ε": [float(rounds[t].error) for t in shown],
    }
    bound = "bound ∏ (ε + b(1 − ε))/√b", [math.exp(min(0, logs[t])) for t in shown]
    return Chart(f"{run.name}: the vote after each round", notes, shown, curves, bound)


def _online_chart(run: OnlineRun, shown: list[int], extra: Sequence[Row]) -> Chart:
    """The run saw neither U nor the distribution, so the risk needs both to be given."""
    rounds = [run.rounds[t] for t in shown]
    if not extra:
        draws = {"draws": [r.draws for r in rounds]}
        streak = f"the streak to survive, {run.streak:,}", [run.streak] * len(shown)
        return Chart("Mistake oracle: each predictor's streak", [], shown, draws, streak)
    given = sorted((thing for _, thing in extra), key=lambda thing: isinstance(thing, Data))
    match given:
        case [Perturbation() as U, Data() as data]:
            risks = [float(robust_risk(r.hypothesis, U, data)) for r in rounds]
            return Chart("Mistake oracle: each predictor", [], shown, {"robust risk": risks})
    raise InvalidInputError("the risks of this run need U and the data: fr.draw(run, U, P)")
