"""The agnostic reduction: Robustify the heaviest part of the data that the class fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from finite_robust.algorithms.agnostic_runs import AgnosticRun, Failure
from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRun
from finite_robust.algorithms.alpha_boost_schedule import TRIES, Until, read_options
from finite_robust.algorithms.heaviest_subsets import heaviest_subsets, robustly_right
from finite_robust.algorithms.promises import NotWeakError, read_learner
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.robustify import compress
from finite_robust.algorithms.zero_robust_loss import fit
from finite_robust.chance.choices import Rng, chance_from
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import NotRealizableError
from finite_robust.exact import Number, whole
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
    options, chance = read_options(until, multiplier, tries, None), chance_from(rng)
    m, seed = None if m is None else whole(m, "m", least=1), whole(seed, "the seed")
    A = _Counted(read_learner(learner, data))
    inner = options if among is not None else replace(options, tries=max(options.tries, TRIES))

    def zero_robust_loss(L: Sample) -> AlphaBoostRun:
        try:
            return fit(A, U, L, m, inner, chance_from(seed))
        except (NotWeakError, NotRealizableError) as error:
            if among is not None:
                raise
            raise _UnfitError(Failure(L, str(error))) from error

    failures: list[Failure] = []
    if among is None:
        subsets = heaviest_subsets(U, data, lambda: failures[-1].examples)
    else:
        subsets = iter([robustly_right(robust_erm(among, U)(data), U, data)])
    while True:
        try:
            run = compress(zero_robust_loss, U, next(subsets), m0, seed, options, chance)
        except _UnfitError as unfit:
            failures.append(_smallest(unfit.args[0], zero_robust_loss))
        else:
            calls = chance.detail(A.calls, "the number of learner calls")
            return AgnosticRun(run, data, robust_risk(run.predictor, U, data), (*failures,), calls)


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
