"""β-RoBoost: from a barely robust learner to a robust cascade (BMSZ22, Algorithm 1)."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from finite_robust.algorithms.promises import read_learner
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.roboost_runs import RoBoostRound, RoBoostRun, StopReason, record
from finite_robust.algorithms.roboost_schedule import Budget, RoBoostSchedule, read_schedule
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region, union
from finite_robust.core.vote import first_answer
from finite_robust.exact import Number
from finite_robust.learning.learners import Learner, Trainer
from finite_robust.robustness.abstention import selective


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
    (Eq. 11). If a round falls short the run goes on, and says so in its first line. A round costs
    two passes over U, and the learner.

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
    A, chance = read_learner(learner, data), chance_from(rng)
    require_data_for(U, data)
    plan = read_schedule(beta, epsilon, rounds, m, delta, budget)  # 1: set T and m
    return cover(A.trainer(chance, plan.m), lambda _: U, data, plan, chance)


class _Coverage(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    uncovered: Region
    cascade: Classifier
    calls: int = 0
    stop: StopReason | None = None


def cover(
    A: Trainer, U_of: Callable[[int], Perturbation], D: Data, plan: RoBoostSchedule, rng: Chance
) -> RoBoostRun:
    """Steps 2 to 5, for every form of RoBoost. Round t defends against `U_of(t)`."""
    start = _Coverage(uncovered=D.space.everything(), cascade=from_disjoint(D.space, {}))

    # 2: for t ≤ T, until nothing is uncovered:
    def step(rng: Chance, state: _Coverage, t: int) -> tuple[_Coverage, RoBoostRound | Detail[int]]:
        U = U_of(t)
        # 3: draw from D until m examples are uncovered, or abort. Those that pass follow Dₜ.
        aborted, draws = plan.rejection_sampling(D, state.uncovered, rng)
        if aborted:
            return state._replace(stop="budget"), draws
        D_t = D.given(state.uncovered)
        # 4: call the learner on them.
        h, sample = A(D_t, t)
        # Output: the cascade, in which G_hₜ answers where the earlier stages abstain.
        G = selective(h, U)
        cascade = first_answer([state.cascade, G])
        # 5: the rejection test. x is covered once G answers on all of U(x), and hₜ at x.
        robust = U.box(_answered(G)) & _answered(h)  # Rob_V(hₜ), by Lemma 3
        uncovered = state.uncovered - robust
        latest = record(D, D_t, U, h, G, robust, uncovered, sample, draws)
        stop: StopReason | None = None if latest.uncovered_mass else "covered"
        return _Coverage(uncovered, cascade, t + 1, stop), latest

    end, rounds = rng.iterate(step, start, plan.rounds, lambda state: state.stop)
    return RoBoostRun(end.cascade, end.calls, end.stop or "rounds", plan.m, rounds, plan.promise)


def _answered(h: Classifier) -> Region:
    return union(h.by_label.values(), h.space)
