"""A vote of selective classifiers, for a learner whose error is below β/2."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, NamedTuple

from finite_robust.algorithms.hit_counts import HitCounts
from finite_robust.algorithms.promises import Promise, read_learner
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.selective_boost_runs import (
    Scores,
    SelectiveBoostRound,
    SelectiveBoostRun,
)
from finite_robust.bounds.reals import ceil_log
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.learning.learners import Learner, Trainer
from finite_robust.robustness.abstention import selective
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import risk, robust_risk
from finite_robust.size_limits import within


def selective_boost(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    beta: Number,
    error: Number,
    epsilon: Number | None = None,
    rounds: int | None = None,
    m: int | None = None,
    rng: Rng = None,
) -> SelectiveBoostRun:
    """Boost a barely robust learner whose error does not shrink with ε, by a vote of the G_hₜ.

    The learner must be robust to U⁻¹(U) on β of its data, with a natural error of at most `error`,
    and γ = β − 2·error must be positive. After T rounds the robust risk on the data is then at most
    (1−γ²)^(T/2), for any number of labels. It runs T = ⌈2 ln(1/ε)/γ²⌉ rounds, or `rounds`, and
    stops early at a vote with no robust risk. If a round falls short the run goes on, and says so
    in its first line. The learner gets exact weights, or `m` draws from them.

    The argument is our own, and unrefereed. It answers a question in Section 5 of BMSZ22, whose
    Corollary 2 needs an error below β/4. A round costs three passes over U, and the learner.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))
    >>> A = fr.worst_barely_robust_learner(fr.thresholds(X), U, beta="3/4", epsilon="1/4")
    >>> run = fr.selective_boost(A, U, P, beta="3/4", error="1/4", epsilon="1/10")
    >>> print(run.gamma, fr.robust_risk(run.predictor, U, P), run.stop_reason)
    1/4 0 zero-loss
    """
    A, chance = read_learner(learner, data), chance_from(rng)
    require_data_for(U, data)
    beta, error = rate(beta, "beta", one=True), rate(error, "the error", zero=True)
    gamma, T = _read_schedule(beta, error, epsilon, rounds)
    train = A.trainer(chance, None if m is None else whole(m, "m", least=1))
    return _boost(train, U, data, gamma, T, Promise(beta, error, "the allowed error"), chance)


class _State(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    scores: Scores
    votes: HitCounts
    calls: int = 0
    done: bool = False


def _boost(
    A: Trainer, U: Perturbation, D: Data, gamma: Fraction, T: int, promise: Promise, rng: Chance
) -> SelectiveBoostRun:
    examples = D.regions()

    def step(rng: Chance, state: _State, t: int) -> tuple[_State, SelectiveBoostRound]:
        # 1: each example has its mass in D, times 1 − γ·score for each earlier round.
        D_t = state.scores.weights()
        # 2: call the learner on Dₜ.
        h, sample = A(D_t, t)
        # 3: an example scores +1 if hₜ is right and robust to U⁻¹(U) there, and −1 if hₜ is wrong.
        robust = robust_region(h, U.overlap())
        gains = {y: examples[y] & h.region(y) & robust for y in examples}
        losses = {y: examples[y] - h.region(y) for y in examples}
        scores = state.scores.plus(gains, losses)
        # 4: G_hₜ joins the vote, in which an abstention does not count.
        G = selective(h, U)
        votes = state.votes.plus(G.regions())
        vote = votes.majority()
        left = robust_risk(vote, U, D)
        masses = D_t.mass(robust), risk(h, D_t)
        latest = SelectiveBoostRound(h, G, robust, *masses, vote, left, state.scores, sample)
        return _State(scores, votes, t + 1, done=not left), latest

    none = HitCounts(D.space)
    start = _State(Scores(D, gamma, none, none), none)
    end, rounds = rng.iterate(step, start, T, lambda state: state.done)
    reason: Literal["zero-loss", "rounds"] = "zero-loss" if end.done else "rounds"
    return SelectiveBoostRun(end.votes.majority(), end.calls, reason, gamma, U, rounds, promise)


def _read_schedule(
    beta: Fraction, error: Fraction, epsilon: Number | None, rounds: int | None
) -> tuple[Fraction, int]:
    if (gamma := beta - 2 * error) <= 0:
        raise InvalidInputError(
            f"the error must be below β/2 = {beta / 2}, and is {error}. No booster can pass β/2: "
            "see fr.constructions.constant_guesser"
        )
    if epsilon is not None:
        needed = ceil_log(1 / rate(epsilon, "epsilon"), 2 / gamma**2)
        rounds = needed if rounds is None else rounds
    if rounds is None:
        raise InvalidInputError(
            "give the robust risk to reach as epsilon=, or the number of rounds="
        )
    return gamma, within("rounds", whole(rounds, "rounds", least=1), "this run may take")
