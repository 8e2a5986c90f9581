"""α-Boost: from a weak learner to a majority vote with no loss (MHS20, Lemma 3.3)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias, get_args

from finite_robust import bounds
from finite_robust.algorithms.alpha_boost_runs import (
    AlphaBoostRound as AlphaBoostRound,
    AlphaBoostRun as AlphaBoostRun,
    StopReason,
    Until,
    short,
)
from finite_robust.algorithms.hit_counts import Ledger, Listed
from finite_robust.algorithms.realizability import require_realizable
from finite_robust.algorithms.replay import Moment, Replay
from finite_robust.bounds.counting import least
from finite_robust.bounds.reals import exp
from finite_robust.chance.chains import Trace
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import majority
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.size_limits import within

TRIES = 20
"""If a try fails with probability 1/3, a run of 1,000 rounds fails with less than 10⁻⁶."""
_WEAK = Fraction(1, 3)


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
    learn, chance, ledger = BlackBox(learner), chance_from(rng), read_examples(data, U)
    options = read_options(until, multiplier, tries, rounds)
    return boost(calling(learn, m, chance), ledger, options, chance)


def read_examples(data: Data, U: Perturbation | None) -> Listed:
    """Data that some classifier fits, with no hits yet."""
    space = expect(data, Data, "the data").space
    if U is not None:
        expect(U, Perturbation, "U").space.require_same(space)
    require_realizable(data, U)
    return Listed(data=data, U=U)


@dataclass(frozen=True)
class Options:
    until: Until
    multiplier: Fraction | None
    """None is the paper's, which depends on the number of examples."""
    tries: int
    rounds: int | None

    def schedule(self, m: int) -> tuple[int, Fraction]:
        """The most rounds for m examples, and the multiplier."""
        b = self.multiplier
        T = self.rounds or bounds.alpha_boost_rounds(m, multiplier=b or "paper")
        b = b or Fraction(float(exp(-2 * bounds.alpha_boost_step(m)))).limit_denominator(10**4)
        return within("rounds", T, "this run may take"), b


def read_options(until: Until, multiplier: Number, tries: int, rounds: int | None) -> Options:
    if not isinstance(until, str) or until not in get_args(Until):
        raise InvalidInputError(
            f'until must be "zero-loss", "margin" or "schedule", not {brief(until)}'
        )
    printed = isinstance(multiplier, str) and multiplier == "paper"
    return Options(
        until,
        None if printed else rate(multiplier, 'the multiplier, unless it is "paper",'),
        within("rounds", whole(tries, "tries", least=1), "the tries may take"),
        None if rounds is None else whole(rounds, "rounds", least=1),
    )


class Try(NamedTuple):
    """What the loop asks for: a hypothesis for these weights."""

    ledger: Ledger
    multiplier: Fraction
    weights: Data
    round: int
    number: int
    """How many tries of this round have failed."""


class Answer(NamedTuple):
    hypothesis: Classifier
    sample: Detail[Sample] | None = None
    calls: int = 1
    inner: Detail[Any] | None = None
    projected: Sample | None = None


class Voter(NamedTuple):
    """Where a loop gets its hypotheses, and what to tell the user if they are not weak."""

    answer: Callable[[Chance, Try], Answer]
    name: str
    advice: str


def calling(learn: BlackBox, m: int | None, chance: Chance) -> Voter:
    """The learner itself, on the weights or on m draws from them."""
    train = learn.trainer(chance, None if m is None else whole(m, "m", least=1))
    advice = "Use a stronger learner" if m is None else "Raise m= or tries="
    return Voter(lambda _, ask: Answer(*train(ask.weights, ask.round)), "the learner", advice)


Ballots: TypeAlias = frozenset[tuple[Classifier, int]]
"""A multiset: the copies of a voter are numbered. It forgets their order, so `law` merges runs."""


class _State(NamedTuple):
    ledger: Ledger
    ballots: Ballots = frozenset()
    calls: int = 0
    done: bool = False


class _Accepted(NamedTuple):
    answer: Answer
    error: Fraction
    tries: int
    calls: int


def boost(voter: Voter, start: Ledger, options: Options, chance: Chance) -> AlphaBoostRun:
    """The loop of every use of α-Boost."""
    size = start.size()
    T, b = options.schedule(max(size, 1))

    def step(rng: Chance, state: _State, t: int) -> tuple[_State, _Accepted]:
        first = Try(state.ledger, b, state.ledger.weights(b), t, 0)
        latest = _round(voter, first, options, rng)
        h = latest.answer.hypothesis
        ballots = state.ballots | {(h, least(lambda k: (h, k) not in state.ballots))}
        ledger = state.ledger.after(h)
        done = _is_done(options.until, ledger, ballots)
        return _State(ledger, ballots, state.calls + latest.calls, done), latest

    end, trace = chance.iterate(step, _State(start, done=not size), T, lambda state: state.done)
    vote = majority(h for h, _ in end.ballots) if size else from_disjoint(start.data.space, {})
    reason: StopReason = options.until if end.done or not options.rounds else "rounds"
    return AlphaBoostRun(vote, end.calls, reason, b, Trace(partial(_rounds, trace, start, b)), None)


def _rounds(trace: Trace[_Accepted], start: Ledger, b: Fraction) -> tuple[AlphaBoostRound, ...]:
    replay, rounds = Replay(start, [each.answer.hypothesis for each in trace.value]), []
    for t, ((h, sample, _, inner, projected), error, tries, calls) in enumerate(trace.value):
        rounds.append(
            AlphaBoostRound(h, error, tries, calls, projected, Moment(replay, t), b, sample, inner)
        )
    return tuple(rounds)


def _is_done(until: Until, ledger: Ledger, ballots: Ballots) -> bool:
    if until == "zero-loss":
        return ledger.is_won((h for h, _ in ballots), len(ballots))
    return until == "margin" and ledger.all_have(-(-5 * len(ballots) // 9))


def _round(voter: Voter, first: Try, options: Options, chance: Chance) -> _Accepted:
    ledger, b, weights, t, _ = first

    def attempt(rng: Chance, number: int) -> tuple[int, tuple[Answer, Fraction] | None]:
        answer = voter.answer(rng, first._replace(number=number))
        error = ledger.error(answer.hypothesis, weights, b)
        if error > _WEAK and number + 1 == options.tries:
            raise BrokenPromiseError(
                f"{voter.name} must reach an error of at most 1/3, and missed that in round {t} "
                f"on every try (tries={options.tries}); the last had {short(error)}. {voter.advice}"
            )
        # Under `law`, the failed tries are one branch.
        return answer.calls, (answer, error) if error <= _WEAK else None

    calls, tries, accepted = 0, 0, None
    with Progress(f"Round {t}", options.tries, "tries") as progress:
        while accepted is None:
            progress.advance(bool(tries))
            made, accepted = chance.collapse(partial(attempt, number=tries))
            calls, tries = calls + made, tries + 1
    return _Accepted(*accepted, tries, calls)
