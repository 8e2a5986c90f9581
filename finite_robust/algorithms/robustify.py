"""Robustify the Non-Robust: robust learning with any PAC learner (MHS20, Algorithm 1)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from finite_robust.algorithms.alpha_boost import (
    TRIES,
    Answer,
    Options,
    Try,
    Voter,
    boost,
    calling,
    read_options,
)
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRun, Until
from finite_robust.algorithms.hit_counts import Ledger, Listed
from finite_robust.algorithms.inflation import inflate, project
from finite_robust.algorithms.oracle_partition import read_oracle, split
from finite_robust.algorithms.oracle_weights import Implicit
from finite_robust.algorithms.realizability import require_realizable
from finite_robust.algorithms.sampling_oracle import SamplingOracle
from finite_robust.algorithms.sparsify import few_of
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.arguments import expect
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import majority
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import Number, whole
from finite_robust.formatting.text import plural
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.size_limits import within

_FEW = 4
_MOST_DOUBLINGS = 20
_POINTS_PER_DRAW = 8
"""An oracle's draw is a Python object, where a point of a space may be one bit."""


@dataclass(frozen=True, repr=False)
class RobustifyRun(AlphaBoostRun):
    """A run of Algorithm 1. Each round has its `.sample`, `.projected` and `.inner` run."""

    seed: int
    """The `rng` of every inner run."""
    name: ClassVar[str] = "Robustify"
    _name: ClassVar[str] = "Robustify"

    @property
    def compression(self) -> tuple[Sample, ...]:
        """Lₜ for each round that votes. With the seed, they determine the predictor."""
        return tuple(L for t in self.kept if (L := self.rounds[t].projected) is not None)

    @property
    def compression_size(self) -> int:
        """k, the number of examples in `compression`, for `bounds.robustify_risk`."""
        return sum(map(len, self.compression))

    def __repr__(self) -> str:
        examples, blocks = plural(self.compression_size, "example"), plural(len(self.kept), "block")
        return f"{super().__repr__()}\ncompression set: {examples} in {blocks}"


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
    learn, start = BlackBox(learner), _read_inflated(U, data)
    options = read_options(until, multiplier, tries, None)
    return _fit(learn, start, _read_m(m, start), options, chance_from(rng))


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
    learn, start, chance = BlackBox(learner), _read_inflated(U, data), chance_from(rng)
    options, seed = read_options(until, multiplier, tries, None), whole(seed, "the seed")
    m, m0 = _read_m(m, start), None if m0 is None else whole(m0, "m0", least=1)

    def inner(_: Chance, L: Sample) -> AlphaBoostRun:
        return _fit(learn, _inflated(U, L), m, options, chance_from(seed))

    run = _sparse_boost(_projecting(chance.reusable(inner), U, data, m0), start, options, chance)
    return RobustifyRun(**vars(run), seed=seed)


def _projecting(
    fit: Callable[[Sample], AlphaBoostRun],
    U: Perturbation | SamplingOracle,
    data: Data,
    m0: int | None,
) -> Voter:
    """Steps 5 and 6."""

    def draw(rng: Chance, ask: Try) -> tuple[Sample, Detail[Sample] | None]:
        drawn = ask.weights.sample(m0 or _FEW << min(ask.number, _MOST_DOUBLINGS), rng)
        if isinstance(U, Perturbation):
            return project(U, data, drawn), rng.detail(drawn, "the sample of a round")
        return drawn, None  # the first stage of an oracle's draw is its projection

    def answer(rng: Chance, ask: Try) -> Answer:
        L, sample = rng.collapse(lambda rng: draw(rng, ask))
        run = fit(L)
        return Answer(run.predictor, sample, run.learner_calls, Detail("the inner run", (run,)), L)

    advice = "Raise tries=" if m0 is None else f"Give an m0 above {m0}, or leave it out"
    return Voter(answer, "the vote that fits a round's projected sample", advice)


def _fit(
    learn: BlackBox, start: Ledger, m: int | None, options: Options, chance: Chance
) -> AlphaBoostRun:
    """Steps 11 to 15."""
    voter = calling(learn, m, chance)
    if isinstance(start, Implicit) and m is not None:

        def answer(rng: Chance, ask: Try) -> Answer:
            assert isinstance(ask.ledger, Implicit)
            S = ask.ledger.perturb(ask.weights.sample(m, rng), ask.multiplier, rng)
            return Answer(learn(S, round=ask.round, rng=rng), rng.detail(S, "a round's sample"))

        voter = voter._replace(answer=answer)
    return _sparse_boost(voter, start, options, chance)


def _sparse_boost(voter: Voter, start: Ledger, options: Options, chance: Chance) -> AlphaBoostRun:
    run = boost(voter, start, options, chance)
    if not start.fits(run.predictor):
        raise BrokenPromiseError(
            "every round had an error of at most 1/3 and the vote still errs, which Lemma 3.3 "
            "rules out: the oracle's totals are not the sums of the weights over U(x)"
        )
    if not (voters := run.votes):
        return run
    kept = few_of(voters, start, chance)
    return replace(run, predictor=majority(voters[t] for t in kept), _kept=kept)


def _read_inflated(U: Perturbation | SamplingOracle, data: Data) -> Ledger:
    space = (U if isinstance(U, Perturbation) else read_oracle(U)).space
    space.require_same(expect(data, Data, "the data").space)
    if isinstance(U, Perturbation):
        require_realizable(data, U)
    return _inflated(U, data)


def _inflated(U: Perturbation | SamplingOracle, data: Data) -> Ledger:
    if isinstance(U, Perturbation):
        return Listed(data=inflate(U, data))
    return Implicit(data=data, oracle=U, shares=split(U, data))


def _read_m(m: int | None, start: Ledger) -> int | None:
    m = None if m is None else whole(m, "m", least=1)
    if isinstance(start, Implicit):
        if m is None:
            raise InvalidInputError(
                "with a sampling oracle the learner can only be given samples: say how large, "
                "with m="
            )
        what = f"{plural(m, 'draw')} through an oracle cost as much as"
        within("points", m * _POINTS_PER_DRAW, what)
    return m
