"""The minimax robust risk, with the learner and the prior that show its two bounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from time import monotonic
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from finite_robust.chance.choices import Rng, chance_from
from finite_robust.chance.laws import Law
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import require_one_convention
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, NotRealizableError, OutOfTimeError
from finite_robust.exact import Mass, Number, duration, rate, whole
from finite_robust.formatting.text import brief, plural
from finite_robust.formatting.views import Record
from finite_robust.learning.bayes import read_among
from finite_robust.learning.bernstein.branch_and_bound import between
from finite_robust.learning.learners import Learner
from finite_robust.learning.minimax.game import Counts, Example, Game, counted, moved
from finite_robust.learning.minimax.symmetry import orbit

if TYPE_CHECKING:
    from finite_robust.learning.minimax.double_oracle import DoubleOracle

_FINEST = Fraction(1, 10**9)


@dataclass(frozen=True, repr=False)
class Minimax(Record):
    """lower ≤ the minimax robust risk ≤ upper.

    `lower` is the `bayes_robust_risk` of `prior`, a `Law` of realizable distributions. `learner`
    has an expected robust risk of at most `upper` on every realizable distribution.

    >>> X = fr.line(2)
    >>> fr.minimax_robust_risk(fr.all_classifiers(X), fr.identity(X), m=1)
    <Minimax: expected robust risk exactly 1/4>
    """

    lower: Fraction
    upper: Fraction
    learner: Learner
    prior: Law[LabeledDistribution]

    def __repr__(self) -> str:
        return f"<Minimax: expected robust risk {between(self.lower, self.upper)}>"


@dataclass(frozen=True, repr=False)
class _TableLearner:
    U: Perturbation
    m: int
    examples: tuple[Example, ...]
    table: Mapping[Counts, Mapping[Classifier, Fraction]] = field(hash=False)

    def __call__(self, data: Sample, rng: Rng = None) -> Classifier:
        if not isinstance(data, Sample) or len(data) != self.m:
            raise InvalidInputError(
                f"this learner takes a Sample of {plural(self.m, 'example')}, not {brief(data)}: "
                f"draw one with P.sample({self.m}), or give an algorithm m={self.m}"
            )
        self.U.space.require_same(data.space)
        if all(example in self.examples for example in data):
            S = frozenset((self.examples.index(example), n) for example, n in data.counts())
            if S in self.table:
                return chance_from(rng).choice(self.table[S])  # type: ignore[no-any-return]
        require_one_convention({y: True for _, y in self.examples}, data.regions())
        raise NotRealizableError(f"no member of the class is robust and right on {brief(data)}")

    def __repr__(self) -> str:
        return f"<minimax learner for samples of {plural(self.m, 'example')}>"


def minimax_robust_risk(
    H: HypothesisClass,
    U: Perturbation,
    m: int,
    *,
    among: Iterable[Classifier] | None = None,
    tolerance: Number = "1/10000",
    seconds: Number | None = 60,
) -> Minimax:
    """Exact bounds on the least worst-case expected robust risk of a learner with m examples.

    The least is over all randomized learners, or those that answer from `among`. The worst case is
    over each member c of H and every distribution on Rob_U(c), labeled by c. The bounds are within
    `tolerance`, which is at least 10⁻⁹, and each comes with a witness.

    The work grows with the C(m+k, k−1) samples of each member with k robust points, and shrinks
    with the symmetries of H and U. Too many are a `TooLargeError`. After `seconds` (`None` for no
    limit), an `OutOfTimeError` carries the bounds so far, with the prior as its witness.

    >>> X = fr.line(2)
    >>> best = fr.minimax_robust_risk(fr.thresholds(X), fr.identity(X), m=1)
    >>> best.lower <= fr.bayes_robust_risk(fr.identity(X), best.prior, 1) <= "1/6" <= best.upper
    True
    """
    deadline = monotonic() + duration(seconds)
    space, m = expect(U, Perturbation, "U").space, whole(m, "the sample size m")
    H = _read_class(H, space)
    gap = rate(tolerance, "the tolerance", one=True)
    if gap < _FINEST:
        raise InvalidInputError(f"the tolerance must be at least 1e-9, not {brief(tolerance)}")
    game = Game(H, U, m, read_among(space, among))
    from finite_robust.learning.minimax.double_oracle import DoubleOracle  # it loads scipy

    solver = DoubleOracle(game, gap)
    try:
        with threadpool_limits(1, "blas"):  # on matrices this small, threads double the time
            solver.run(deadline)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The minimax risk is {between(solver.lower, solver.upper)}.")
        raise
    lower, upper, prior = Mass(solver.lower), Mass(solver.upper), _prior(game, solver)
    if upper - lower > gap:
        message = f"the minimax risk is {between(lower, upper)}: time ran out"
        raise OutOfTimeError(f"{message}; raise seconds= or tolerance=", lower, upper, prior)
    return Minimax(lower, upper, _learner(game, solver), prior)


def _read_class(H: HypothesisClass, space: Space) -> HypothesisClass:
    if isinstance(H, list | tuple):
        H = HypothesisClass(space, H)
    space.require_same(expect(H, HypothesisClass, "H").space)
    if not H:
        raise InvalidInputError("the class is empty: give it at least one member")
    return H


def _prior(game: Game, solver: DoubleOracle) -> Law[LabeledDistribution]:
    """The solver's prior, with each weight spread evenly over the images of its distribution."""
    shares: dict[Counts, Fraction] = Counter()  # type: ignore[assignment]
    for (risk, weights), share in solver.prior.items():
        images = []
        for image in orbit(counted(risk.examples, weights), game.symmetries, moved):
            game.charge(20)
            images.append(image)
        for image in images:
            shares[image] += Fraction(share, len(images))
    space, examples = game.U.space, game.examples
    return Law(
        (LabeledDistribution.from_weights(space, {examples[n]: w for n, w in sorted(P)}), share)
        for P, share in shares.items()
    )


def _learner(game: Game, solver: DoubleOracle) -> Learner:
    choices, classifier = solver.choices, cache(game.classifier)
    chances = [
        Fraction(int(part), solver.unit * int(width))
        for part, width in zip(solver.learner, choices.widths, strict=True)
    ]
    of_play = iter(choices.of_play.tolist())
    table = {
        S: {classifier(a): chance for a in answers.values() if (chance := chances[next(of_play)])}
        for S, answers in game.samples.items()
    }
    return _TableLearner(game.U, game.m, tuple(game.examples), table)
