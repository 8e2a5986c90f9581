"""The agnostic reduction: Robustify the heaviest part of the data that the class fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from finite_robust.algorithms.alpha_boost import TRIES, read_options
from finite_robust.algorithms.alpha_boost_runs import (
    AlphaBoostRound,
    AlphaBoostRun,
    RobustifyRun,
    StopReason,
    Until,
    robustify_run,
)
from finite_robust.algorithms.heaviest_subsets import heaviest_subsets, robustly_right
from finite_robust.algorithms.promises import NotWeakError, read_learner, read_size, short
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.robustify import compress
from finite_robust.algorithms.zero_robust_loss import fit
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import NotRealizableError
from finite_robust.exact import Number, whole
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Viewable
from finite_robust.learning.class_learners import robust_erm
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.robustness.risks import robust_risk


def agnostic_robustify(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    among: HypothesisClass | None = None,
    m: int | None = None,
    m0: int | None = None,
    seed: int = 0,
    until: Until = "zero-loss",
    multiplier: Number = "5/8",
    tries: int = TRIES,
    rng: Rng = None,
) -> AgnosticRun:
    """A compressed vote whose robust risk on any data is at most that of the class's best member.

    This is the agnostic-to-realizable reduction of Montasser, Hanneke and Srebro (2019), which
    both papers invoke. It keeps the examples on which robust ERM over `among` is robustly right,
    and runs `robustify` on them, with these options. A failure of the learner is an error.

    With no `among`, the class is whichever the learner learns. It tries the subsets with no
    conflict, heaviest first, and takes a failure of the learner, after at least 20 tries, to mean
    that no member fits. The run then says so in its first line, and lists those `failures`: the
    guarantee rests on each. The search can be exponential in the number of examples dropped.

    >>> X = fr.line(8)
    >>> H, U = fr.thresholds(X), fr.ball(X, 1)
    >>> S = fr.Sample(X, [(0, "-"), (1, "-"), (2, "+"), (6, "+"), (7, "+")])
    >>> run = fr.agnostic_robustify(fr.erm(H), U, S, among=H, rng=0)
    >>> print(run.dropped, run.robust_risk, min(fr.robust_risks(H, U, S)))
    [(2, 1)] 1/5 1/5
    """
    require_data_for(U, data)
    A, chance = _Counted(read_learner(learner, data)), chance_from(rng)
    m, m0, seed = read_size(m, "m"), read_size(m0, "m0"), whole(seed, "the seed")
    options = read_options(until, multiplier, tries, None)
    inner = options if among is not None else replace(options, tries=max(options.tries, TRIES))

    @chance.reusable
    def zero_robust_loss(_: Chance, L: Sample) -> AlphaBoostRun:
        try:
            return fit(A, U, L, m, inner, chance_from(seed))
        except (NotWeakError, NotRealizableError) as error:
            if among is not None:
                raise
            raise _UnfitError(Failure(L, str(error))) from error

    # 1: keep the heaviest part of the data on which a member is robustly right.
    failures: list[Failure] = []
    if among is None:
        subsets = heaviest_subsets(U, data, lambda: failures[-1].examples)
    else:
        subsets = iter([robustly_right(robust_erm(among, U)(data), U, data)])
    # 2: robustify it. If the learner fails, no member fits that part, so take the next.
    while True:
        S = next(subsets)
        try:
            run = compress(zero_robust_loss, U, S, m0, options, chance)
            break
        except _UnfitError as unfit:
            failures.append(_smallest(unfit.args[0], zero_robust_loss))
    calls = chance.detail(A.calls, "the number of learner calls")
    risk = robust_risk(run.predictor, U, data)
    return AgnosticRun(robustify_run(run, U, S, seed), data, risk, (*failures,), calls)


class _UnfitError(Exception):
    """The learner failed on a few examples, so no subset that holds them is worth a try."""


def _smallest(failure: Failure, zero_robust_loss: Callable[[Sample], object]) -> Failure:
    """The same failure, less each example that it does not need. That rules out more subsets."""
    space = failure.examples.space
    needed = list(dict.fromkeys(failure.examples))
    for example in tuple(needed):
        fewer = [other for other in needed if other != example]
        try:
            zero_robust_loss(Sample(space, fewer))
        except _UnfitError as unfit:
            failure, needed = unfit.args[0], fewer
    return replace(failure, examples=Sample(space, needed))


class _Counted(BlackBox):
    """A learner that also counts the calls of the runs that fail."""

    def __init__(self, learner: BlackBox) -> None:
        self._inside, self.parameters, self.calls = learner, learner.parameters, 0

    def __call__(self, data: Data, **extras: object) -> Classifier:
        self.calls += 1
        return self._inside(data, **extras)


@dataclass(frozen=True)
class Failure:
    """Examples on whose perturbations the learner could not be boosted, and its error message."""

    examples: Sample
    reason: str


@dataclass(frozen=True, repr=False)
class AgnosticRun(Viewable):
    """A run of `agnostic_robustify`. It reads like the run of Robustify inside it."""

    robustified: RobustifyRun
    """The run on the examples that were kept, which are its `.data`."""
    data: Data
    robust_risk: Fraction
    """That of the predictor, on all of the data."""
    failures: tuple[Failure, ...]
    """With no `among`, the sets that no member of the learner's class is taken to fit."""
    _calls: Detail[int]
    name: ClassVar[str] = "Agnostic Robustify"

    @property
    def predictor(self) -> Classifier:
        return self.robustified.predictor

    @property
    def rounds(self) -> tuple[AlphaBoostRound, ...]:
        return self.robustified.rounds

    @property
    def stop_reason(self) -> StopReason:
        return self.robustified.stop_reason

    @property
    def seed(self) -> int:
        return self.robustified.seed

    @property
    def compression(self) -> tuple[Sample, ...]:
        return self.robustified.compression

    @property
    def compression_size(self) -> int:
        return self.robustified.compression_size

    @property
    def learner_calls(self) -> int:
        """All of them, on the subsets that failed too. Not under `law`."""
        return self._calls.value

    @property
    def dropped(self) -> Sample:
        """The examples that the predictor was not asked to fit."""
        return Sample(self.data.space, [e for e in self.data if e not in self.robustified.data])

    def _view(self) -> list[Block]:
        dropped = plural(len(self.dropped), "example")
        title = f"{self.name}: robust risk {short(self.robust_risk)}, with {dropped} dropped"
        if not self.failures:
            return [title, *self.robustified._view()]
        title += (
            f". The learner failed on {plural(len(self.failures), 'set')} of examples: if its "
            "class fits one of them robustly, it broke its promise, and a member may do better"
        )
        rows = ([str(failure.examples), failure.reason] for failure in self.failures)
        table = Table(["failed on", "because"], rows, len(self.failures))
        return [title, table, *self.robustified._view()]
