"""α-Boost over RoBoost (BMSZ22, Corollary 2)."""

from __future__ import annotations

from fractions import Fraction

from finite_robust.algorithms.alpha_boost import TRIES, boost, read_options
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, AlphaBoostRun, Until, record
from finite_robust.algorithms.promises import read_learner
from finite_robust.algorithms.realizability import require_data_for, require_realizable
from finite_robust.algorithms.roboost import cover
from finite_robust.algorithms.roboost_schedule import read_schedule
from finite_robust.algorithms.weak_learners import WeakLearner
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.exact import Number, rate
from finite_robust.learning.learners import Learner

_THIRD = Fraction(1, 3)


def two_layer_boost(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    beta: Number,
    m: int | None = None,
    until: Until = "zero-loss",
    rounds: int | None = None,
    multiplier: Number = "5/8",
    tries: int = TRIES,
    rng: Rng = None,
) -> AlphaBoostRun:
    """From a barely robust learner to a vote of cascades with no robust loss on the data.

    This is Corollary 2 of BMSZ22, reconstructed from its statement: `alpha_boost` on the robust
    loss, whose weak learner is `roboost` at ε = δ = 1/3. The learner must be robust to U⁻¹(U) on β
    of its data, with an error of at most β/6. A try costs at most ⌈ln(6)/β⌉ calls. With `m` the
    learner sees samples, of at least Theorem 1's size. The other options are `alpha_boost`'s, and
    each round has its run of RoBoost as `.inner`, except under `law`.

    >>> X = fr.line(8)
    >>> U, S = fr.ball(X, 1), fr.Sample(X, [(0, "-"), (1, "-"), (6, "+"), (7, "+")])
    >>> learner = fr.worst_barely_robust_learner(fr.thresholds(X), U, beta="1/2", epsilon=0)
    >>> run = fr.two_layer_boost(learner, U, S, beta="1/2")
    >>> print(fr.robust_risk(run.predictor, U, S), len(run.rounds[0].inner.rounds))
    0 3
    """
    learn, chance = read_learner(learner, data), chance_from(rng)
    require_data_for(U, data)
    beta, options = rate(beta, "beta", one=True), read_options(until, multiplier, tries, rounds)
    plan = read_schedule(beta, _THIRD, None, m, None if m is None else _THIRD, "pooled")
    require_realizable(data, U)
    A = learn.trainer(chance, plan.m)
    advice = (
        f"The learner must be robust to U⁻¹(U) on {beta} of its data, with an error ≤ {beta / 6}"
    )

    # The inner layer: RoBoost at ε = δ = 1/3 is a weak learner for the robust loss.
    @chance.reusable
    def roboost(rng: Chance, D: Weighting) -> AlphaBoostRound:
        run = cover(A, lambda _: U, D.distribution, plan, rng)
        inner = rng.detail(run, "the inner run of a round")
        return record(D, run.predictor, run.learner_calls, inner=inner)

    # The outer layer: α-Boost on the robust loss.
    weak = WeakLearner(
        lambda _, D, *__: roboost(D), "RoBoost, on the robust loss,", lambda *_: advice
    )
    return boost(weak, Weighting.start(data, U), options, chance)
