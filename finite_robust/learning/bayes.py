"""The best that any learner can do, when the truth is drawn from a prior over distributions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import compress
from math import gcd, lcm, prod
from typing import Any, TypeAlias

from finite_robust.core.arguments import expect, named_items, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import require_one_convention
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.reading.masses import weights_by_label
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, NotRealizableError
from finite_robust.exact import Number, fraction, ratio, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, plural
from finite_robust.learning.class_learners import robust_erm
from finite_robust.learning.learners import Learner
from finite_robust.optimum.robust_bayes import robust_bayes_classifier
from finite_robust.proportions import read_numbers
from finite_robust.robustness.risks import robust_risk
from finite_robust.size_limits import within

Posterior: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
"""The places of the distributions that are still possible, and their weights in lowest terms."""

Prior: TypeAlias = Iterable[Data] | Mapping[Any, Number]

_STEPS_PER_BRANCH = 3
_STEPS_PER_POSTERIOR = 20
_BITS_PER_STEP = 256
_ADVICE = "Take a smaller m, or fewer distributions."


def _charge(steps: int, m: int) -> None:
    what = f"the posteriors after {plural(m, 'example')} cost at least as much as"
    within("branches", steps // _STEPS_PER_BRANCH, what, _ADVICE)


def _lowest_terms(weights: Mapping[int, int]) -> tuple[Posterior, int]:
    """The posterior with these weights, and the factor that was taken out."""
    common = gcd(*weights.values())
    values = weights.values() if common == 1 else [w // common for w in weights.values()]
    return (tuple(weights), tuple(values)), common


@dataclass(frozen=True, repr=False)
class _Bayes:
    U: Perturbation
    distributions: tuple[Data, ...]
    prior: tuple[int, ...]
    """A positive weight for each distribution."""
    among: HypothesisClass | None

    @cached_property
    def _denominator(self) -> int:
        return lcm(*(P.total // gcd(*dict(P.counts()).values()) for P in self.distributions))

    @cached_property
    def _masses(self) -> list[dict[Any, int]]:
        """Each distribution over the common denominator."""
        scale = self._denominator
        return [
            {example: weight * scale // P.total for example, weight in P.counts()}
            for P in self.distributions
        ]

    @cached_property
    def _best(self) -> Callable[[Data], Classifier]:
        if self.among is None:
            return partial(robust_bayes_classifier, self.U)
        return robust_erm(self.among, self.U)

    def _joint(self, posterior: Posterior) -> dict[Any, dict[int, int]]:
        """For each example that may come next, its weight together with each distribution."""
        joint: dict[Any, dict[int, int]] = defaultdict(dict)
        for place, weight in zip(*posterior, strict=True):
            for example, mass in self._masses[place].items():
                joint[example][place] = weight * mass
        return joint

    def _predictive(self, posterior: Posterior) -> Data:
        """The law of the next example. Risks are linear, so its risk is the posterior risk."""
        space, joint = self.U.space, self._joint(posterior)
        weights = (sum(row.values()) for row in joint.values())
        return LabeledDistribution.from_parts(space, weights_by_label(space, list(joint), weights))

    def _posteriors(self, m: int) -> dict[Posterior, int]:
        """Each posterior with a factor: times a weight, the chance of it and that distribution.

        Samples with the same posterior go on as one. The chances are over Σprior·denominatorᵐ.
        """
        width = max(map(len, self._masses))
        factors = dict([_lowest_terms(dict(enumerate(self.prior)))])
        moves = cache(lambda p: [*map(_lowest_terms, self._joint(p).values())])
        known: set[Posterior] = set()
        steps = 0
        with Progress("Posteriors", m, "examples") as progress:
            for t in range(m):
                words = 1 + t * self._denominator.bit_length() // _BITS_PER_STEP
                fresh = factors.keys() - known
                known |= fresh
                steps += sum(_STEPS_PER_POSTERIOR + len(p[0]) * width * words for p in fresh)
                _charge(steps, m)
                steps += _STEPS_PER_POSTERIOR + words * sum(len(moves(p)) for p in factors)
                following: dict[Posterior, int] = defaultdict(int)
                for posterior, factor in factors.items():
                    for successor, common in moves(posterior):
                        following[successor] += factor * common
                factors = following
                progress.advance()
        _charge(steps + len(factors) * (_STEPS_PER_POSTERIOR + width), m)
        return factors

    def _risk(self, m: int) -> Fraction:
        factors, errors = self._posteriors(m), 0
        with Progress("Best classifiers", len(factors), "posteriors") as progress:
            for posterior, factor in factors.items():
                P = self._predictive(posterior)
                errors += factor * int(robust_risk(self._best(P), self.U, P) * P.total)
                progress.advance()
        return ratio(errors, sum(self.prior) * self._denominator ** (m + 1))

    def _posterior(self, S: Sample) -> Posterior:
        counts = dict(S.counts())
        possible = [j for j, masses in enumerate(self._masses) if counts.keys() <= masses.keys()]
        if not possible:
            raise NotRealizableError(f"none of the distributions can give the sample {brief(S)}")
        # A factor that all of them share says nothing, and its power may be huge.
        columns = [
            (_lowest_terms({j: self._masses[j][example] for j in possible})[0][1], count)
            for example, count in counts.items()
        ]
        bits = sum((max(column) - 1).bit_length() * count for column, count in columns)
        _charge(len(possible) * (bits // _BITS_PER_STEP) ** 2 // _BITS_PER_STEP, len(S))
        return tuple(possible), tuple(
            self.prior[j] * prod(column[i] ** count for column, count in columns)
            for i, j in enumerate(possible)
        )

    def __call__(self, data: Data) -> Classifier:
        self.U.space.require_same(expect(data, Data, "the data").space)
        require_one_convention(_labels(self.distributions), data.regions())
        known = self._predictive(self._posterior(data)) if isinstance(data, Sample) else data
        return self._best(known)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Bayes, (self.U, self.distributions, self.prior, self.among)

    def __repr__(self) -> str:
        among = "" if self.among is None else f", among {plural(len(self.among), 'classifier')}"
        return f"<Bayes learner for {plural(len(self.distributions), 'distribution')}{among}>"


def _labels(distributions: Iterable[Data]) -> dict[Hashable, bool]:
    return {y: True for P in distributions for y, part in P.weights.items() if part.support}


def _read_prior(given: Prior) -> tuple[tuple[Data, ...], tuple[int, ...]]:
    """The distributions of positive weight, and their weights."""
    if isinstance(given, Data):
        raise InvalidInputError(
            f"give a list of labeled distributions, not {brief(given)}: write [P] for one"
        )
    items = named_items(given)
    pairs = [(P, 1) for P in read_collection(given, "the prior")] if items is None else [*items]
    if not pairs:
        raise InvalidInputError("there are no distributions: give at least one")
    listed = [expect(P, Data, "each distribution") for P, _ in pairs]
    numbers = [fraction(weight, "each weight of the prior") for _, weight in pairs]
    if sum(numbers) != 1 and any(number.denominator != 1 for number in numbers):
        raise InvalidInputError(
            f"the prior's probabilities sum to {sum(numbers)}, not 1. Give exact ones such as "
            '"1/3", or whole numbers as weights'
        )
    weights = read_numbers(listed, numbers, normalized=False)
    return tuple(compress(listed, weights)), tuple(filter(None, weights))


def _read(U: Perturbation, distributions: Prior, among: Any) -> _Bayes:
    space = expect(U, Perturbation, "U").space
    listed, prior = _read_prior(distributions)
    for P in listed:
        P.mass(space.everything())  # one space, and not empty
    examples = sum(part.support.bit_count() for P in listed for part in P.weights.values())
    within("branches", examples, "the examples of these distributions cost as much as")
    # One that uses both 0 and −1 shows that they are meant as two labels.
    if not any({0, -1} <= _labels([P]).keys() for P in listed):
        require_one_convention(*(_labels(P for P in listed if y in P.labels) for y in (0, -1)))
    return _Bayes(U, listed, prior, read_among(space, among))


def read_among(space: Space, among: Iterable[Classifier] | None) -> HypothesisClass | None:
    """The class that a learner must answer from, if any."""
    H = None if among is None else HypothesisClass(space, among)
    if H is not None and not H:
        raise InvalidInputError("among= needs at least one classifier; leave it out to allow all")
    return H


def bayes_robust_risk(
    U: Perturbation,
    distributions: Prior,
    m: int,
    *,
    among: Iterable[Classifier] | None = None,
) -> Fraction:
    """The least expected robust risk of any learner that sees m examples of a random P.

    P is drawn uniformly from a list, where a repeat counts again, or from a mapping of
    distributions to probabilities or whole weights. So every learner, randomized or not, has at
    least this expected risk on one of them. With `among`, the learner must answer from that class.
    Labels may be noisy. `bayes_learner` attains the value.

    It goes through the samples, merging those with one posterior, and costs one
    `robust_bayes_classifier` or one pass over `among` for each posterior. Too many posteriors are
    a `TooLargeError`.

    >>> X = fr.line(1)
    >>> coins = [fr.LabeledDistribution(X, {(0, y): "3/4", (0, -y): "1/4"}) for y in (-1, +1)]
    >>> print(*(fr.bayes_robust_risk(fr.identity(X), coins, m) for m in range(4)))
    1/2 3/8 3/8 21/64
    >>> print(fr.bayes_robust_risk(fr.identity(X), {coins[0]: "9/10", coins[1]: "1/10"}, 1))
    3/10
    """
    learner = _read(U, distributions, among)
    return learner._risk(within("rounds", whole(m, "the sample size m"), "m examples take"))


def bayes_learner(
    U: Perturbation, distributions: Prior, *, among: Iterable[Classifier] | None = None
) -> Learner:
    """The learner that attains `bayes_robust_risk`, at every sample size.

    It forms the posterior of its sample, and returns a classifier with the least posterior robust
    risk: the first such member of `among`, if given. A sample that no listed distribution can give
    is a `NotRealizableError`. Handed a distribution in place of a sample, it takes it as the truth.

    >>> X = fr.line(2)
    >>> truths = [fr.uniform(X).labeled(fr.Classifier(X, c)) for c in ("-+", "+-")]
    >>> print(fr.bayes_learner(fr.identity(X), truths)(fr.Sample(X, [(0, "+")])))
    +-
    """
    return _read(U, distributions, among)
