"""Definitions 1 and 2 of BMSZ22: how often a learner fails, over all realizable distributions."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from time import monotonic

from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import OutOfTimeError
from finite_robust.exact import Number, duration, printable, rate, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.views import Record
from finite_robust.learning.bernstein.branch_and_bound import SupremumSearch, between
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.learning.worst_case.failure_polynomial import Goal, Target, Trials, read_targets

_TIE = Fraction(1, 10**12)
"""Bounds on both sides of δ and within this share of it are given up as a tie."""
_FULL = "the search filled its memory; raise fr.limits(branches=...)"


@dataclass(frozen=True, repr=False)
class WorstCase(Record):
    """lower ≤ the supremum of a learner's failure probability ≤ upper.

    `lower` is the exact probability of failure on `witness`, which is labeled by `concept`.

    >>> c = fr.Classifier(fr.line(2), "-+")
    >>> guess = fr.scripted([fr.Classifier(c.space, "--")])
    >>> fr.worst_case_failure(guess, fr.identity(c.space), [c], m=3, epsilon="1/2")
    <WorstCase: failure probability exactly 1, on {(1, 1): 1}>
    """

    lower: Fraction
    upper: Fraction
    witness: LabeledDistribution
    concept: Classifier

    def __repr__(self) -> str:
        bounds = between(self.lower, self.upper)
        return f"<WorstCase: failure probability {bounds}, on {self.witness}>"


def worst_case_failure(
    learner: Learner,
    U: Perturbation,
    concepts: Iterable[Classifier],
    *,
    m: int,
    epsilon: Number,
    beta: Number | None = None,
    tolerance: Number = "1/10000",
    seconds: Number | None = 60,
) -> WorstCase:
    """Bounds on the least δ with which m examples suffice (BMSZ22, Definitions 1 and 2).

    The supremum is over each concept c and every distribution on Rob_U(c). With `beta`, the
    learner fails if its error exceeds ε or its robust mass for U⁻¹(U) is below β. Without, it
    fails if its robust risk exceeds ε. A learner's `rng` takes every branch, and its `round` is 0.
    Other randomness is a `BrokenPromiseError`. A concept that is robust nowhere adds nothing;
    if all are, that is a `NotRealizableError`.

    The supremum need not be attained, so it comes as two bounds within `tolerance`. After
    `seconds` (`None` for no limit) or about 1 GB, an `OutOfTimeError` carries the bounds so far.
    The learner runs on all C(m+k−1, m) samples of each concept with k robust points, and the search
    can take time exponential in k: expect up to 7 points, or fewer for an erratic learner.

    >>> X = fr.line(2)
    >>> def memorize(S):
    ...     return fr.Classifier(X, lambda x: +1 if (x, +1) in S else -1)
    >>> c = fr.Classifier(X, "++")
    >>> worst = fr.worst_case_failure(memorize, fr.identity(X), [c], m=3, epsilon="1/4")
    >>> print(worst.upper, worst.lower < worst.upper)
    7/16 True
    """
    deadline = monotonic() + duration(seconds)
    box, goal, m = BlackBox(learner), _goal(U, epsilon, beta), whole(m, "m")
    gap = rate(tolerance, "the tolerance", one=True)
    targets = read_targets(concepts, U, m, deadline)
    box.expect_labels({y for target in targets for y in target.concept.labels})
    worst, cause = _bound(Trials(box, goal, m, deadline), targets, gap, None)
    if worst.upper - worst.lower > gap:
        raise _undecided(f"{cause} or tolerance=", worst)
    return worst


def sample_complexity(
    learner: Learner,
    U: Perturbation,
    concepts: Iterable[Classifier],
    *,
    epsilon: Number,
    delta: Number,
    up_to: int,
    beta: Number | None = None,
    seconds: Number | None = 60,
) -> int | None:
    """The least m ≥ 1 such that each size from m to `up_to` fails with probability at most δ.

    This is m(β, ε, δ) of BMSZ22's Definition 1, or without `beta` m(ε, δ) of Definition 2, as far
    as `up_to` shows: failure need not fall as m grows. It is `None` if `up_to` itself fails. See
    `worst_case_failure`, which it costs at most once per size, from `up_to` down.

    Where time runs out, or a supremum is too close to δ to tell, an `OutOfTimeError` names the
    size, and carries the bounds on the probability of failure there.

    >>> T = fr.thresholds(fr.line(3))
    >>> U = fr.identity(T.space)
    >>> fr.sample_complexity(fr.erm(T), U, T, epsilon="1/2", delta="1/8", up_to=6)
    3
    """
    deadline = monotonic() + duration(seconds)
    box, goal = BlackBox(learner), _goal(U, epsilon, beta)
    allowed, up_to = rate(delta, "delta"), whole(up_to, "up_to", least=1)
    targets = read_targets(concepts, U, up_to, deadline)
    box.expect_labels({y for target in targets for y in target.concept.labels})
    with Progress("Sample sizes", up_to, "sizes") as progress:
        for m in range(up_to, 0, -1):
            trials = Trials(box, goal, m, deadline)
            worst, cause = _bound(trials, targets, allowed * _TIE, allowed)
            if worst.lower > allowed:
                return m + 1 if m < up_to else None
            if worst.upper > allowed:
                if worst.upper - worst.lower <= allowed * _TIE:
                    cause = "it may equal δ; change δ"
                passed = f"; the larger sizes up to {up_to} pass" if m < up_to else ""
                raise _undecided(f"m={m} is undecided at δ={allowed} ({cause}){passed}", worst)
            progress.advance()
    return 1


def _goal(U: Perturbation, epsilon: Number, beta: Number | None) -> Goal:
    return Goal(
        expect(U, Perturbation, "U"),
        rate(epsilon, "epsilon", zero=True),
        None if beta is None else rate(beta, "beta", one=True),
    )


def _bound(
    trials: Trials, targets: list[Target], tolerance: Fraction, delta: Fraction | None
) -> tuple[WorstCase, str]:
    """The bounds, and what stopped the search in case they fall short of its aim."""
    failures = trials.failures(targets)
    search = SupremumSearch(list(failures), tolerance, delta)
    try:
        search.run(trials.deadline)
        lower, function, weights = search.witness()
    except KeyboardInterrupt as interrupt:
        bounds = between(search.floor, search.upper)
        interrupt.add_note(f"At m={trials.m}, the worst probability of failure is {bounds}.")
        raise
    target = failures[function]
    masses = dict(zip(target.data, weights, strict=True))
    witness = LabeledDistribution.from_weights(target.data.space, masses)
    cause = _FULL if search.is_full else "time ran out; raise seconds="
    return WorstCase(lower, printable(search.upper), witness, target.concept), cause


def _undecided(reason: str, worst: WorstCase) -> OutOfTimeError:
    bounds = between(worst.lower, worst.upper)
    message = f"the worst probability of failure is {bounds}: {reason}"
    return OutOfTimeError(message, worst.lower, worst.upper, worst.witness)
