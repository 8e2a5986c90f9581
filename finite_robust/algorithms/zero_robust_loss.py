"""ZeroRobustLoss: a small vote with no robust loss (MHS20, Algorithm 1, Steps 9 to 15)."""

from __future__ import annotations

from finite_robust.algorithms.alpha_boost import TRIES, BoostOptions, boost, read_options
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRun, Until
from finite_robust.algorithms.inflation import inflate
from finite_robust.algorithms.oracle_weights import OracleWeights
from finite_robust.algorithms.promises import read_learner, read_size
from finite_robust.algorithms.realizability import require_realizable
from finite_robust.algorithms.sampling_oracle import SamplingOracle, read_oracle
from finite_robust.algorithms.sparsify import sparsified
from finite_robust.algorithms.weak_learners import calling
from finite_robust.algorithms.weightings import LevelWeights, Weighting
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import expect
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import plural
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.size_limits import within

_LARGE = 2**16
_POINTS_PER_DRAW = 8
"""An oracle's draw is a Python object, where a point of a space may be one bit."""


def zero_robust_loss(
    learner: Learner,
    U: Perturbation | SamplingOracle,
    data: Data,
    *,
    m: int | None = None,
    until: Until = "zero-loss",
    multiplier: Number = "5/8",
    tries: int = TRIES,
    rng: Rng = None,
) -> AlphaBoostRun:
    """A small vote with no robust loss: inflate, `alpha_boost`, `sparsify`.

    This is ZeroRobustLoss in Algorithm 1 of MHS20. The data must be robustly realizable, and the
    learner must reach an error of 1/3 on any weighting of the inflated set. The options are
    `alpha_boost`'s. The result depends only on them, the distinct examples and the seed.

    >>> X = fr.line(12)
    >>> U, L = fr.ball(X, 1), fr.Sample(X, [(1, "-"), (5, "+"), (9, "-")])
    >>> run = fr.zero_robust_loss(fr.worst_weak_learner(fr.intervals(X)), U, L, rng=0)
    >>> fr.robust_risk(run.predictor, U, L) == 0, fr.majority(run.votes) == run.predictor
    (True, True)
    """
    A, m = read_learner(learner, data), read_size(m, "m")
    require_problem(U, data, m)
    return fit(A, U, data, m, read_options(until, multiplier, tries, None), chance_from(rng))


def fit(
    A: BlackBox,
    U: Perturbation | SamplingOracle,
    L: Data,
    m: int | None,
    options: BoostOptions,
    rng: Chance,
) -> AlphaBoostRun:
    """Steps 10 to 15."""
    # 10: inflate L to L_U.
    L_U = inflated(U, L)
    # 11, 12: run α-Boost with the learner on L_U.
    run = boost(calling(A, m, rng), L_U, options, rng)
    # 13 to 15: return the majority of a few of its hypotheses that has no loss.
    return sparsified(run, L_U, rng)


def inflated(U: Perturbation | SamplingOracle, data: Data) -> Weighting:
    """Uniform weights on the inflated set. With an oracle, that is never listed."""
    if isinstance(U, Perturbation):
        S_U = inflate(U, data)
        return (LevelWeights if len(S_U) > _LARGE else Weighting).start(S_U)
    return OracleWeights.through(U, data)


def require_problem(U: Perturbation | SamplingOracle, data: Data, m: int | None) -> None:
    """Refuse U, data and m that do not go together."""
    if isinstance(U, Perturbation):
        require_realizable(data, U)
        return
    read_oracle(U).space.require_same(expect(data, Data, "the data").space)
    if m is None:
        raise InvalidInputError(
            "with a sampling oracle the learner can only be given samples: say how large, with m="
        )
    within("points", m * _POINTS_PER_DRAW, f"{plural(m, 'draw')} through an oracle cost as much as")
