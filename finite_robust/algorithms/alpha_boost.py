"""α-Boost: from a weak learner to a vote with no loss (MHS20, Algorithm 1, Steps 16 to 21)."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, TypeAlias

from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, AlphaBoostRun, StopReason
from finite_robust.algorithms.alpha_boost_schedule import TRIES, BoostOptions, Until, read_options
from finite_robust.algorithms.promises import read_learner
from finite_robust.algorithms.realizability import require_realizable
from finite_robust.algorithms.weak_learners import WeakLearner, calling
from finite_robust.algorithms.weightings import ListedWeights, Weighting
from finite_robust.bounds.counting import least
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import majority
from finite_robust.exact import Number
from finite_robust.learning.learners import Learner


def alpha_boost(
    learner: Learner,
    data: Data,
    *,
    U: Perturbation | None = None,
    m: int | None = None,
    until: Until = "zero-loss",
    rounds: int | None = None,
    multiplier: Number = "5/8",
    tries: int = TRIES,
    rng: Rng = None,
) -> AlphaBoostRun:
    """Call a learner of error at most 1/3 on reweighted data, and take the majority.

    This is the α-Boost of MHS20's Algorithm 1, for any number of labels. It starts from the data's
    own masses, and multiplies the weight of each example that a round gets right by `multiplier`.
    "paper" is the e^(−2α) of Lemma 3.3, as the nearest fraction with a denominator up to 10⁴, so
    that weights stay exact. With `U`, an example is right only if all of U(x) is.

    The learner gets the weights, or `m` draws from them. A round whose error is above 1/3 is tried
    again, and after `tries` that is a `BrokenPromiseError`. The run stops at the first vote with
    no loss, or `until` each example has 5/9 of the votes ("margin"), or after the
    `bounds.alpha_boost_rounds` that guarantee both ("schedule"); `rounds` replaces that count.
    A round costs a few passes over the examples, and the learner.

    >>> X = fr.line(3)
    >>> fr.alpha_boost(fr.erm(fr.thresholds(X)), fr.Sample(X, enumerate("-++")))
    α-Boost: 1 round, to a vote with no loss
    round    error    tries    learner calls    votes
    -------  -------  -------  ---------------  -------
    0        0        1        1                1
    >>> learner = fr.scripted([fr.Classifier(X, h) for h in ["-++", "+-+", "++-"]])
    >>> run = fr.alpha_boost(learner, fr.Sample(X, enumerate("+++")))
    >>> print(run.rounds[1].weights, run.predictor)
    {(0, 1): 4/9, (1, 1): 5/18, (2, 1): 5/18} +++
    """
    A, chance = read_learner(learner, data), chance_from(rng)
    require_realizable(data, U)
    options = read_options(until, multiplier, tries, rounds)
    return boost(calling(A, m, chance), ListedWeights.start(data, U), options, chance)


_Votes: TypeAlias = frozenset[tuple[Classifier, int]]
"""h₁, …, hₜ in no order. The copies of a hypothesis are numbered."""


class _State(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    D: Weighting
    votes: _Votes = frozenset()
    calls: int = 0
    done: bool = False


def boost(weak: WeakLearner, D: Weighting, options: BoostOptions, rng: Chance) -> AlphaBoostRun:
    """Steps 17 to 21, for every use of α-Boost."""
    # 17: D₁ is the data's own distribution, and T = O(log m).
    m = D.size()
    T, b = options.schedule(m)
    start = _State(replace(D, multiplier=b), done=not m)

    # 18: for t ≤ T, unless the vote is already as good as asked:
    def step(rng: Chance, state: _State, t: int) -> tuple[_State, AlphaBoostRound]:
        # 19: call the learner on Dₜ, and repeat until its error is at most 1/3.
        latest = weak.repeat(state.D, t, options.tries, rng)
        h = latest.hypothesis
        # 20: multiply the weight of each example that hₜ gets right by b = e^(−2α).
        D_next = state.D.after(h)
        votes = _with(h, state.votes)
        done = options.is_done(D_next, [h for h, _ in votes])
        return _State(D_next, votes, state.calls + latest.learner_calls, done), latest

    end, rounds = rng.iterate(step, start, T, lambda state: state.done)
    # 21: return h₁, …, h_T, and their majority.
    vote = majority(h for h, _ in end.votes) if m else from_disjoint(D.data.space, {})
    reason: StopReason = options.until if end.done or not options.rounds else "rounds"
    return AlphaBoostRun(vote, end.calls, reason, b, rounds, None)


def _with(h: Classifier, votes: _Votes) -> _Votes:
    return votes | {(h, least(lambda copy: (h, copy) not in votes))}
