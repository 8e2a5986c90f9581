"""A learner's failure probability as a function of the distribution, from a run on each sample."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from math import comb
from operator import length_hint
from time import monotonic

from finite_robust.chance.laws import law
from finite_robust.chance.purity import no_outside_randomness
from finite_robust.core.arguments import expect, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import (
    LabeledDistribution,
    Sample,
    require_comparable,
)
from finite_robust.core.distribution import uniform
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import disagreement
from finite_robust.errors import (
    BrokenPromiseError,
    InvalidInputError,
    NotRealizableError,
    OutOfTimeError,
)
from finite_robust.exact import Mass
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels.weights import from_pairs
from finite_robust.learning.bernstein.basis import Basis, split_steps
from finite_robust.learning.bernstein.lumping import lumped
from finite_robust.learning.bernstein.piecewise import Chances, Piece, Piecewise, heavier_than
from finite_robust.learning.learners import BlackBox
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import attacks
from finite_robust.size_limits import within

_STEPS_PER_BRANCH = 50
_RERUN_FIRST, _RERUN_EVERY = 32, 16
_CLOCK_EVERY = 16
_CERTAIN = Fraction(1)
_ADVICE = "Take a smaller m, fewer concepts, or concepts that are robust on fewer points."


@dataclass(frozen=True)
class Target:
    """A concept, with a uniform distribution on examples where it has no robust risk."""

    concept: Classifier
    data: LabeledDistribution


@dataclass(frozen=True)
class Goal:
    """What Definition 1 asks of a predictor, or Definition 2 if there is no β."""

    U: Perturbation
    epsilon: Fraction
    beta: Fraction | None

    def missed(self, target: Target, h: Classifier) -> Piece:
        """The distributions on the target's examples on which h falls short."""
        data = target.data
        if self.beta is None:
            attacked = attacks(h, self.U, data)
            planes = [heavier_than((example in attacked for example in data), self.epsilon)]
        else:
            require_comparable(h, data)
            wrong, robust = disagreement(h, target.concept), robust_region(h, self.U.overlap())
            planes = [
                heavier_than((x in wrong for x, _ in data), self.epsilon),
                heavier_than((x not in robust for x, _ in data), 1 - self.beta),
            ]
        return frozenset(plane for plane in planes if max(plane) > 0)


def read_targets(
    concepts: Iterable[Classifier], U: Perturbation, m: int, deadline: float
) -> list[Target]:
    """The concepts that have a realizable distribution, and differ on their robust regions."""
    targets: dict[LabeledDistribution, Target] = {}
    samples = 0
    for c in _read_concepts(concepts, deadline):
        if support := robust_region(c, U):
            data = uniform(U.space, support).labeled(c)
            if data not in targets:
                targets[data] = Target(c, data)
                samples += _samples(len(support), m)
                what = f"{plural(m, 'draw')} from {plural(len(support), 'point')}"
                within("branches", samples, f"with {what}, the samples make at least", _ADVICE)
    if not targets:
        raise NotRealizableError(
            "no concept is robust at any point, so no distribution is realizable, "
            "and the definition asks nothing of the learner"
        )
    return list(targets.values())


def _read_concepts(concepts: Iterable[Classifier], deadline: float) -> Iterator[Classifier]:
    if not isinstance(concepts, HypothesisClass | Iterator):
        concepts = read_collection(concepts, "the concepts")
    seen, known = 0, length_hint(concepts)
    with Progress("Concepts", known or None, "concepts") as progress:
        for seen, c in enumerate(concepts, 1):
            within("branches", max(seen, known), "a run for each concept makes at least", _ADVICE)
            yield expect(c, Classifier, "each concept")
            progress.advance()
            if not seen % _CLOCK_EVERY:
                _require_time(deadline, "every concept was read")
    if not seen:
        raise InvalidInputError("there are no concepts: give at least one classifier")


def _require_time(deadline: float, goal: str) -> None:
    if monotonic() >= deadline:
        raise OutOfTimeError(f"time ran out before {goal}; raise seconds=", Mass(0), Mass(1))


def _samples(size: int, m: int) -> int:
    """The number of multisets, or, if both numbers are large, a huge lower bound on it."""
    return comb(m + size - 1, min(m, size - 1, 256))


class Trials:
    """The runs of a learner on every sample of m examples of each target."""

    def __init__(self, learner: BlackBox, goal: Goal, m: int, deadline: float) -> None:
        self._learner, self._goal, self.m, self.deadline = learner, goal, m, deadline
        self._basis = cache(partial(Basis, degree=m))
        self._steps = 0

    def failures(self, targets: list[Target]) -> dict[Piecewise, Target]:
        """Each probability of failure, as a function of the masses of the examples that matter."""
        sizes = [len(target.data) for target in targets]
        for size in sizes:
            self._charge(_samples(size, self.m) * size + size**4)  # rows, and symmetries
            self._charge_column(size)
        samples = sum(_samples(size, self.m) for size in sizes)
        failures = {}
        with Progress(f"Learning at m={self.m}", samples, "samples") as progress:
            for target in targets:
                with no_outside_randomness(self._learner):
                    chances = self._chances(target, progress)
                function, kept = lumped(self._basis(len(target.data)), chances)
                points = [x for x, _ in compress(target.data, kept)]
                failures[function] = Target(target.concept, target.data.given(points))
        return failures

    def _charge(self, steps: int) -> None:
        self._steps += steps
        what = f"at m={brief(self.m)}, the polynomials of failure cost at least as much as"
        within("branches", self._steps // _STEPS_PER_BRANCH, what, _ADVICE)

    def _charge_column(self, size: int) -> None:
        self._charge(split_steps(_samples(size, self.m), size, self.m))

    def _chances(self, target: Target, progress: Progress) -> Chances:
        """For each way to fall short, its chance on each sample."""
        space = target.data.space
        examples = [(space.index_of(x), y) for x, y in target.data]
        basis, missed = self._basis(len(examples)), cache(partial(self._goal.missed, target))
        chances: dict[Piece, dict[int, Fraction]] = {}
        for row, counts in enumerate(basis.counts):
            _require_time(self.deadline, f"the learner had seen every sample at m={self.m}")
            progress.advance()
            drawn: dict[Hashable, list[tuple[int, int]]] = {}
            for (index, y), count in compress(zip(examples, counts, strict=True), counts):
                drawn.setdefault(y, []).append((index, count))
            parts = {y: from_pairs(space.size, pairs) for y, pairs in drawn.items()}
            for h, chance in self._outputs(Sample.from_parts(space, parts, self.m), row):
                if piece := missed(h):
                    if piece not in chances:
                        self._charge_column(basis.size)
                    column = chances.setdefault(piece, {})
                    column[row] = column[row] + chance if row in column else chance
        return chances

    def _outputs(self, S: Sample, row: int) -> Iterable[tuple[Classifier, Fraction]]:
        """What the learner may return, with the probabilities."""
        learner = self._learner
        if "rng" in learner.parameters:
            return law(lambda rng: learner(S, rng=rng, round=0)).items()
        h = learner(S, round=0)
        if (row < _RERUN_FIRST or row % _RERUN_EVERY == 0) and learner(S, round=0) != h:
            raise BrokenPromiseError(
                f"the learner gave two answers on {brief(S)}. It must be pure: "
                "for random choices, give it a parameter named rng and use only that"
            )
        return [(h, _CERTAIN)]
