"""β-RoBoost: from a barely robust learner to a robust cascade (BMSZ22, Algorithm 1)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from finite_robust.algorithms.roboost_runs import (
    RoBoostRound as RoBoostRound,
    RoBoostRun as RoBoostRun,
    StopReason,
)
from finite_robust.algorithms.roboost_schedule import Budget, Schedule, read_schedule
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.vote import first_answer
from finite_robust.exact import Number
from finite_robust.learning.learners import BlackBox, Learner, Trainer
from finite_robust.robustness.abstention import selective
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import risk


def roboost(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    beta: Number | None = None,
    epsilon: Number | None = None,
    rounds: int | None = None,
    m: int | None = None,
    delta: Number | None = None,
    budget: Budget = "pooled",
    rng: Rng = None,
) -> RoBoostRun:
    """Train each round on the points where no earlier hypothesis is robust to U⁻¹(U).

    This is Algorithm 1 of BMSZ22, for any number of labels. It runs T = ⌈ln(2/ε)/β⌉ rounds, or
    `rounds` if that is given, and stops early once no mass is uncovered. If every round has a
    robust mass of at least β and an error of at most βε/2, the predictor has robust risk at most ε
    (Eq. 11). A round that falls short is recorded, and the run goes on. A round costs three passes
    over U, and the learner.

    With no `m` the learner gets each conditional distribution exactly. With `m` it gets m examples
    found by rejection sampling, and `delta` raises m to ⌈4 ln(2T/δ)⌉ as Theorem 1 does. The run
    ends at the first round whose draws pass the budget. "pooled" is the ⌈4m/ε⌉ a round that the
    proof analyzes, or no end without `epsilon`; a number replaces it. "per-example" is the printed
    4/ε for each example, which aborts too early for the theorem.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))
    >>> learner = fr.scripted([fr.Classifier(X, "--++++++"), fr.Classifier(X, "------++")])
    >>> fr.roboost(learner, U, P, beta="1/2", epsilon="1/10")
    RoBoost: 2 rounds, nothing left uncovered
    round    robust mass    error    uncovered mass
    -------  -------------  -------  ----------------
    0        1/2            0        1/2
    1        1              0        0
    >>> run = fr.roboost(learner, U, P, beta="1/2", epsilon="1/10", delta="1/100", rng=0)
    >>> run.m, len(run.rounds[1].sample), run.rounds[0].draws
    (29, 29, 29)
    """
    learn, chance = BlackBox(learner), chance_from(rng)
    require_data_for(U, data)
    plan = read_schedule(beta=beta, epsilon=epsilon, rounds=rounds, m=m, delta=delta, budget=budget)
    return cover(learn.trainer(chance, plan.m), lambda _: U, data, plan, chance)


def require_data_for(U: Perturbation, data: Data) -> None:
    """Refuse data on another space, and an empty sample."""
    everything = expect(U, Perturbation, "U").space.everything()
    expect(data, Data, "the data").mass(everything)


class _State(NamedTuple):
    """All that later rounds depend on, so that `law` can merge the runs that agree on it."""

    uncovered: Region
    cascade: Classifier
    calls: int = 0
    reason: StopReason = "rounds"
    wasted: Detail[int] | None = None


def cover(
    train: Trainer, U_of: Callable[[int], Perturbation], data: Data, plan: Schedule, chance: Chance
) -> RoBoostRun:
    """The loop of every form of RoBoost. Round t defends against `U_of(t)`."""
    assess = chance.reusable(lambda _, h, U, uncovered: _assess(h, U, uncovered, data))

    def step(rng: Chance, state: _State, t: int) -> tuple[_State, RoBoostRound | None]:
        draws = None
        if plan.m is not None:
            # Which examples pass the rejection test is independent of how long they take to come.
            p = data.mass(state.uncovered)
            enough, draws = rng.trials(plan.m, p, budget=plan.budget, each=plan.each)
            if not enough:
                return state._replace(reason="budget", wasted=draws), None
        h, sample = train(data.given(state.uncovered), t)
        latest = replace(assess(h, U_of(t), state.uncovered), _sample=sample, _draws=draws)
        cascade = first_answer([state.cascade, latest.selective])
        reason: StopReason = "rounds" if latest.uncovered_mass else "covered"
        return _State(latest.uncovered, cascade, t + 1, reason), latest

    start = _State(data.space.everything(), from_disjoint(data.space, {}))
    end, trace = chance.iterate(step, start, plan.rounds, lambda state: state.reason != "rounds")
    return RoBoostRun(end.cascade, end.calls, end.reason, plan.m, trace, end.wasted)


def _assess(h: Classifier, U: Perturbation, uncovered: Region, data: Data) -> RoBoostRound:
    focus, robust = data.given(uncovered), robust_region(h, U.overlap())
    left = uncovered - robust
    return RoBoostRound(
        data=focus,
        hypothesis=h,
        selective=selective(h, U),
        robust_region=robust,
        robust_mass=focus.mass(robust),
        error=risk(h, focus),
        uncovered=left,
        uncovered_mass=data.mass(left),
        perturbation=U,
    )
