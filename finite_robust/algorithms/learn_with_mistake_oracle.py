"""Robust learning from an online learner and a mistake oracle (MHS20, Algorithm 3)."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from finite_robust.algorithms.checked_online_learner import CheckedLearner
from finite_robust.algorithms.mistake_oracle import Oracle
from finite_robust.algorithms.online_runs import (
    OnlineRound,
    OnlineRun,
    StopReason,
    Streaks,
    read_streak,
)
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.data import Data
from finite_robust.errors import NotRealizableError
from finite_robust.exact import Number, whole
from finite_robust.learning.online import OnlineLearner


def learn_with_mistake_oracle(
    learner: OnlineLearner,
    oracle: Oracle,
    data: Data,
    *,
    mistake_bound: int,
    epsilon: Number | None = None,
    delta: Number | None = None,
    streak: int | None = None,
    rng: Rng = None,
) -> OnlineRun:
    """Update an online learner on the oracle's attacks, until it survives L examples in a row.

    This is Algorithm 3 of MHS20. `learner` has `.predictor`, and `.update(x, y)`, which returns the
    next learner. `oracle(h, x, y)` returns a z in U(x) with h(z) ≠ y, or None. If the learner makes
    at most M = `mistake_bound` mistakes on a class that robustly realizes the data, then with
    L = ⌈ln(M/δ)/ε⌉ the robust risk is at most ε with probability 1−δ (Theorem 4.4). `streak` sets
    L in place of ε and δ. It costs at most M updates, and M·L draws and oracle calls.

    After M updates the predictor has no robust risk. The draws that are left, up to L, test that,
    and another mistake is an error. Under `law` a streak is one choice, and that error ends the
    law if it is possible at all. With `mistake_oracle(U)`, data that no classifier fits robustly
    is refused before the first draw, for one pass over U per label.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.Sample(X, [(0, "-"), (3, "+")])
    >>> learner, oracle = fr.Halving(fr.thresholds(X)), fr.mistake_oracle(U)
    >>> def learn(rng):
    ...     return fr.learn_with_mistake_oracle(
    ...         learner, oracle, P, mistake_bound=3, epsilon="1/4", delta="1/2", rng=rng
    ...     )
    >>> print(learn(0).predictor, learn(0).streak)
    --++++++ 8
    >>> print(fr.law(lambda rng: fr.robust_risk(learn(rng).predictor, U, P)).mean())
    511/131072
    """
    # 1: h₀ is the learner's predictor on no data.
    start = _State(CheckedLearner.read(learner, data))
    M, chance = whole(mistake_bound, "mistake_bound"), chance_from(rng)
    L = read_streak(M, epsilon, delta, streak)
    streaks = Streaks(oracle, data, M, L, chance)

    # 2: for each example. A round takes all those that one predictor meets:
    def step(_: Chance, state: _State, t: int) -> tuple[_State, OnlineRound]:
        # 3: ask the oracle whether hₜ is robust on each, until it is not, or L have passed.
        latest = streaks.test(state.A.predictor, t)
        # 4: if it is not, update the learner on the oracle's perturbation z.
        if latest.example is not None:
            return state.updated(latest.attack, latest.example[1], M), latest
        # 5: break when hₜ is robustly right on L examples in a row.
        return state._replace(over=True), latest

    with streaks.progress:
        end, rounds = chance.iterate(step, start, M + 1, lambda state: state.over)
    if end.fault is not None:
        streaks.blame(end.fault, rounds.value)
    reason: StopReason = "mistakes" if end.updates == M else "streak"
    return OnlineRun(end.A.predictor, end.updates, reason, L, rounds)


class _State(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    A: CheckedLearner
    updates: int = 0
    over: bool = False
    fault: str | None = None
    """Why the learner could not take the last mistake. It is empty if that was one too many."""

    def updated(self, z: Hashable, y: Hashable, M: int) -> _State:
        if self.updates == M:
            return self._replace(over=True, fault="")
        try:
            return _State(self.A.update(z, y), self.updates + 1)
        except NotRealizableError as error:
            return self._replace(over=True, fault=str(error) or "the learner gave up")
