"""Robustify the Non-Robust: robust learning with any PAC learner (MHS20, Algorithm 1)."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from finite_robust.algorithms.alpha_boost import TRIES, BoostOptions, boost, read_options
from finite_robust.algorithms.alpha_boost_runs import (
    AlphaBoostRound,
    AlphaBoostRun,
    RobustifyRun,
    Until,
    record,
    robustify_run,
)
from finite_robust.algorithms.inflation import project
from finite_robust.algorithms.promises import (
    NotWeakError,
    read_learner,
    read_size,
    suggesting_agnostic,
)
from finite_robust.algorithms.sampling_oracle import SamplingOracle
from finite_robust.algorithms.sparsify import sparsified
from finite_robust.algorithms.weak_learners import WeakLearner
from finite_robust.algorithms.weightings import Weighting
from finite_robust.algorithms.zero_robust_loss import fit, inflated, require_problem
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import NotRealizableError
from finite_robust.exact import Number, whole
from finite_robust.learning.learners import Learner

_FIRST_M0, _MOST_DOUBLINGS = 4, 20
_NAME = "the vote that fits a round's projected sample"


def robustify(
    learner: Learner,
    U: Perturbation | SamplingOracle,
    data: Data,
    *,
    m: int | None = None,
    m0: int | None = None,
    seed: int = 0,
    until: Until = "zero-loss",
    multiplier: Number = "5/8",
    tries: int = TRIES,
    rng: Rng = None,
) -> RobustifyRun:
    """A vote with no robust loss on the data, which a few of its examples determine.

    This is Algorithm 1 of MHS20 (Theorem 3.1), for any number of labels. α-Boost runs on the
    inflated set. Each round draws `m0` points, projects them to examples L of the data, and votes
    with `zero_robust_loss(learner, U, L, rng=seed)`. Unlike the printed loop, it tries again if
    that errs on more than 1/3. With no `m0` a round draws 4 points, and twice as many on each
    further try. The vote is then sparsified.

    The learner gets exact weights, or `m` draws from them; a `SamplingOracle` in place of U needs
    `m`. `until`, `multiplier` and `tries` are `alpha_boost`'s, and hold for both loops: the paper's
    constants are `until="schedule", multiplier="paper"`. It makes at most
    `bounds.robustify_calls` calls, and by default far fewer.

    >>> X = fr.line(12)
    >>> U, S = fr.ball(X, 1), fr.Sample(X, [(1, "-"), (5, "+"), (9, "-")])
    >>> weak = fr.worst_weak_learner(fr.intervals(X))
    >>> run = fr.robustify(weak, U, S, rng=0)
    >>> print(fr.robust_risk(run.predictor, U, S))
    0
    >>> again = [fr.zero_robust_loss(weak, U, L, rng=run.seed).predictor for L in run.compression]
    >>> fr.majority(again) == run.predictor
    True
    """
    A, chance = read_learner(learner, data), chance_from(rng)
    m, m0, seed = read_size(m, "m"), read_size(m0, "m0"), whole(seed, "the seed")
    options = read_options(until, multiplier, tries, None)

    @chance.reusable
    def zero_robust_loss(_: Chance, L: Sample) -> AlphaBoostRun:
        with suggesting_agnostic(NotWeakError):
            return fit(A, U, L, m, options, chance_from(seed))

    with suggesting_agnostic(NotRealizableError):
        require_problem(U, data, m)
        run = compress(zero_robust_loss, U, data, m0, options, chance)
    return robustify_run(run, U, data, seed)


def compress(
    zero_robust_loss: Callable[[Sample], AlphaBoostRun],
    U: Perturbation | SamplingOracle,
    S: Data,
    m0: int | None,
    options: BoostOptions,
    rng: Chance,
) -> AlphaBoostRun:
    """Steps 1 to 8."""
    # 1: inflate S to S_U.
    S_U = inflated(U, S)

    # 2 to 4: for t ≤ T, α-Boost sets Dₜ on S_U, and repeats this until fₜ errs on at most 1/3:
    def step(rng: Chance, D: Weighting, t: int, failed: int) -> AlphaBoostRound:
        # 5: sample m₀ points from Dₜ, and project them to examples L of S.
        L, sample = rng.collapse(partial(_sample_and_project, D, _draws(m0, failed), U, S))
        # 6: call ZeroRobustLoss on L. Its output is fₜ.
        f = zero_robust_loss(L)
        return _round(D, sample, L, f)

    run = boost(WeakLearner(step, _NAME, _advice(m0)), S_U, options, rng)
    # 7, 8: return the majority of a few of the fₜ that has no robust loss on S.
    return sparsified(run, S_U, rng)


def _draws(m0: int | None, failed: int) -> int:
    """m₀. Unless it is given, it doubles with each try that has failed."""
    return m0 or _FIRST_M0 << min(failed, _MOST_DOUBLINGS)


def _sample_and_project(
    D: Weighting, size: int, U: Perturbation | SamplingOracle, S: Data, rng: Chance
) -> tuple[Sample, Detail[Sample] | None]:
    if not isinstance(U, Perturbation):
        return D.distribution.sample(size, rng), None  # an oracle's draw starts with the example
    drawn = D.sample(size, rng)
    return project(U, S, drawn), rng.detail(drawn, "the sample of a round")


def _round(
    D: Weighting, sample: Detail[Sample] | None, L: Sample, f: AlphaBoostRun
) -> AlphaBoostRound:
    inner = chance_from(0).detail(f)  # L determines it, so `law` keeps it too
    return record(D, f.predictor, f.learner_calls, sample=sample, projected=L, inner=inner)


def _advice(m0: int | None) -> str:
    return "Raise tries=" if m0 is None else f"Give an m0 above {m0}, or leave it out"
