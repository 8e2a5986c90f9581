"""α-Boost: from a weak learner to a vote with no loss (MHS20, Algorithm 1, Steps 16 to 21)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, get_args

from finite_robust import bounds
from finite_robust.algorithms.alpha_boost_runs import (
    AlphaBoostRound,
    AlphaBoostRun,
    StopReason,
    Until,
)
from finite_robust.algorithms.promises import read_learner, read_size
from finite_robust.algorithms.realizability import require_realizable
from finite_robust.algorithms.weak_learners import WeakLearner, calling
from finite_robust.algorithms.weightings import Weighting
from finite_robust.bounds.counting import least
from finite_robust.bounds.reals import exp
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import majority
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.formatting.text import brief
from finite_robust.learning.learners import Learner
from finite_robust.size_limits import within

TRIES = 20
"""If a try fails with probability 1/3, a run of 1,000 rounds fails with less than 10⁻⁶."""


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
    weak = calling(A, read_size(m, "m"), chance)
    return boost(weak, Weighting.start(data, U), options, chance)


def boost(A: WeakLearner, D: Weighting, options: BoostOptions, rng: Chance) -> AlphaBoostRun:
    """Steps 17 to 21, for every use of α-Boost."""
    # 17: D₁ is the data's own distribution, and T = O(log m).
    m = D.size()
    T, b = options.schedule(m)
    start = _State(replace(D, multiplier=b), done=not m)

    # 18: for t ≤ T, unless the vote is already as good as asked:
    def step(rng: Chance, state: _State, t: int) -> tuple[_State, AlphaBoostRound]:
        # 19: call the learner on Dₜ, and repeat until its error is at most 1/3.
        latest = A.repeat(state.D, t, options.tries, rng)
        # 20: multiply the weight of each example that hₜ gets right by b = e^(−2α).
        D_next = state.D.after(latest.hypothesis)
        return state.then(D_next, latest, options), latest

    end, rounds = rng.iterate(step, start, T, lambda state: state.done)
    # 21: return h₁, …, h_T, and their majority.
    vote = majority(h for h, _ in end.votes) if m else from_disjoint(D.data.space, {})
    return AlphaBoostRun(vote, end.calls, options.stop_reason(end.done), b, rounds, None)


class _State(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    D: Weighting
    votes: frozenset[tuple[Classifier, int]] = frozenset()
    """h₁, …, hₜ in no order. The copies of a hypothesis are numbered."""
    calls: int = 0
    done: bool = False

    def then(self, D: Weighting, latest: AlphaBoostRound, options: BoostOptions) -> _State:
        h = latest.hypothesis
        votes = self.votes | {(h, least(lambda copy: (h, copy) not in self.votes))}
        done = options.is_done(D, [voter for voter, _ in votes])
        return _State(D, votes, self.calls + latest.learner_calls, done)


@dataclass(frozen=True)
class BoostOptions:
    until: Until
    multiplier: Fraction | None
    """None is the paper's, which depends on the number of examples."""
    tries: int
    rounds: int | None

    def schedule(self, m: int) -> tuple[int, Fraction]:
        """The most rounds for m examples, and the multiplier."""
        m, b = max(m, 1), self.multiplier
        T = self.rounds or bounds.alpha_boost_rounds(m, multiplier=b or "paper")
        b = b or Fraction(float(exp(-2 * bounds.alpha_boost_step(m)))).limit_denominator(10**4)
        return within("rounds", T, "this run may take"), b

    def is_done(self, D: Weighting, voters: Sequence[Classifier]) -> bool:
        """Whether the run may stop before the end of its schedule."""
        if self.until == "zero-loss":
            return D.is_won(voters)
        return self.until == "margin" and D.all_have(-(-5 * len(voters) // 9))

    def stop_reason(self, done: bool) -> StopReason:
        return self.until if done or not self.rounds else "rounds"


def read_options(until: Until, multiplier: Number, tries: int, rounds: int | None) -> BoostOptions:
    if not isinstance(until, str) or until not in get_args(Until):
        raise InvalidInputError(
            f'until must be "zero-loss", "margin" or "schedule", not {brief(until)}'
        )
    printed = isinstance(multiplier, str) and multiplier == "paper"
    return BoostOptions(
        until,
        None if printed else rate(multiplier, 'the multiplier, unless it is "paper",'),
        within("rounds", whole(tries, "tries", least=1), "the tries may take"),
        read_size(rounds, "rounds"),
    )
