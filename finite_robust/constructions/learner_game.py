"""MHS20, Theorem 3.5: a PAC learner that gives up its mistakes a fraction at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from math import ceil, floor
from typing import TypeAlias

import numpy as np

from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.constructions.referee import Play, Reduction, Referee, hidden_chance
from finite_robust.constructions.sizes import fitting
from finite_robust.constructions.subsets import NAMES, SubsetAdversary, first_labels, from_sets
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import uniform
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.reading.masses import weights_by_label
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.core.vote import disagreement
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import Number, rate
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, magnitude, plural
from finite_robust.kernels.bits import Array
from finite_robust.robustness.risks import robust_risk

Mistakes: TypeAlias = tuple[tuple[int, ...], ...]

_POINT_COST, _GROUP_COST = 12, 64
"""In points of a plain space: a play names each point in two spaces, and in a sampled set."""


@dataclass(frozen=True, repr=False)
class LearnerGame:
    """One draw of `many_learner_calls`. Its attributes show the target; `play` hides it.

    Z is 0..2·pairs·u − 1, cut into groups of u points, the positive ones first. `U` and `P` list Z
    and the support alone, whose points are ("x+", i) and ("x-", i) for pair i.
    """

    epsilon: Fraction
    T: int
    pairs: int
    _mistakes: tuple[Mistakes, ...]

    @cached_property
    def u(self) -> int:
        """|U| = (2/ε)ᵀ."""
        return int((2 / self.epsilon) ** self.T)

    @property
    def _Z(self) -> range:
        return range(2 * self.pairs * self.u)

    @cached_property
    def _depths(self) -> Array:
        """For each point of Z, how many of the hypotheses are wrong on it."""
        depths = np.zeros((2 * self.pairs, self.u), np.int8)
        for t, places in enumerate(zip(*self._mistakes, strict=True), 1):
            np.put_along_axis(depths, np.array(places), t, axis=1)
        return depths.ravel()

    @cached_property
    def U(self) -> Perturbation:
        size, flipped = len(self._Z), self._depths.reshape(2, self.pairs, self.u) > 0
        positive = np.hstack([~flipped[0], flipped[1]])
        by_pair = np.hstack(list(np.arange(size).reshape(flipped.shape)))
        sets = {
            (name, i): by_pair[i, positive[i] == (sign > 0)]
            for i in range(self.pairs)
            for sign, name in NAMES.items()
        }
        return from_sets(size, sets)

    @cached_property
    def hypotheses(self) -> HypothesisClass:
        """h₁, ..., h_T and h*."""
        return HypothesisClass(self.U.space, self._chain_on(self.U.space))

    @property
    def target(self) -> Classifier:
        return self.hypotheses[-1]

    @cached_property
    def P(self) -> LabeledDistribution:
        space = self.U.space
        return uniform(space, islice(space, len(self._Z), None)).labeled(self.target)

    def _chain_on(self, space: Space) -> list[Classifier]:
        """The hypotheses on any points of the game, where some of them may coincide."""
        first, numbers = first_labels(space, len(self._Z))
        depths = np.where(numbers < 0, 0, self._depths[numbers])
        members = (np.where((depths > 0) & (depths <= t), -first, first) for t in range(self.T + 1))
        return [Classifier(space, labels) for labels in members]

    def _first_good(self, H: Sequence[Classifier], data: Measure) -> tuple[int, Classifier]:
        errors = (data.mass(disagreement(h, H[-1])) for h in H)
        return next((t, H[t]) for t, error in enumerate(errors) if error <= self.epsilon)

    def learner(self, data: Measure) -> Classifier:
        """Algorithm 2: the first hypothesis that differs from h* on at most ε of the data's mass.

        Like the printed one, it knows the target and ignores the labels.
        """
        self.U.space.require_same(expect(data, Measure, "the data").space)
        return self._first_good(self.hypotheses, data)[1]

    def play(self, reduction: Reduction, *, m: int = 1, rng: Rng = None) -> Play:
        """Run `reduction(learner, U, S)` on m examples, count its calls, and score its predictor.

        U is a `SubsetAdversary` that lists only the sampled points, and the learner is Algorithm 2
        on any space of the game's points. A parameter named `rng` is handed it. The reduction
        returns a classifier whose space holds Z, or a run with such a `.predictor`.

        >>> game = fr.constructions.many_learner_calls(epsilon="1/2", T=3, pairs=2, rng=0)
        >>> game.play(lambda learner, U, S: learner(S), m=10, rng=0)
        <Play with robust risk 1: 1 learner call, 0 oracle calls>
        """
        chance, chain_on = chance_from(rng), cache(self._chain_on)
        U, S = self._shown(self.P.sample(m, chance))

        def answer(data: Measure) -> tuple[int, Classifier]:
            return self._first_good(chain_on(expect(data, Measure, "the data").space), data)

        referee = Referee()
        h = referee.predictor_of(reduction, chance, learner=referee.learner(answer), U=U, S=S)
        return referee.result(h, self._score(h), S)

    def _shown(self, S: Sample) -> tuple[SubsetAdversary, Sample]:
        """The sample with each point named by its set, and an adversary that lists no others."""
        counts = dict(S.counts())
        points = [(x[0], self.U(x)) for x, _ in counts]
        U = SubsetAdversary(len(self._Z), self.u, points)
        examples = [(x, y) for x, (_, y) in zip(U._listed, counts, strict=True)]
        return U, Sample.from_parts(U.space, weights_by_label(U.space, examples, counts.values()))

    def _score(self, h: Classifier) -> Fraction:
        size, space = len(self._Z), self.U.space
        try:
            places = np.array(h.space.indices_of(list(self._Z)))
        except InvalidInputError as error:
            raise BrokenPromiseError(
                f"the predictor must label all of Z, so use U.space: {error}"
            ) from None
        regions = {
            y: Region(space, np.pad(part.to_array()[places], (0, len(space) - size)))
            for y, part in h.regions().items()
        }
        return robust_risk(from_disjoint(space, regions), self.U, self.P)

    def __repr__(self) -> str:
        sizes = f"|U|={magnitude(self.u)}, {plural(self.pairs, 'pair')} of groups"
        return f"<LearnerGame with ε={self.epsilon}, T={self.T}, {sizes}>"


def read_scale(epsilon: Number, T: int) -> tuple[int, int]:
    """b = 2/ε, which must be whole, and a T at which one pair of groups fits."""
    b = 2 / rate(epsilon, "ε")
    if b.denominator != 1:
        nearest = (brief(str(Fraction(2, n))) for n in (ceil(b), floor(b)) if n > 2)
        raise InvalidInputError(
            f"2/ε must be a whole number, and is {b}: take epsilon={' or '.join(nearest)}"
        )
    what = "one pair of groups costs as much as"
    fitting(int(b), "2/ε", "points", _cost_of_a_pair, f"even for T=1, {what}")
    return int(b), fitting(T, "T", "points", lambda t: _cost_of_a_pair(int(b) ** t), what)


def _cost_of_a_pair(u: int) -> int:
    return 2 * (_POINT_COST * u + _GROUP_COST)


def nested_mistakes(*, epsilon: Number, T: int, rng: Rng = None) -> Mistakes:
    """DIS₁ ⊇ ... ⊇ DIS_T of one group of `many_learner_calls`, as places in 0..u−1.

    Each is a uniform ε/2 of the one before. Groups are independent, so `law` can study one alone.

    >>> [len(wrong) for wrong in fr.constructions.nested_mistakes(epsilon="1/2", T=3, rng=0)]
    [16, 4, 1]
    """
    return _nested(*read_scale(epsilon, T), chance_from(rng))


def _nested(b: int, T: int, chance: Chance) -> Mistakes:
    nested = [chance.subset(range(b**T), b ** (T - 1))]
    while len(nested) < T:
        nested.append(chance.subset(nested[-1], len(nested[-1]) // b))
    return tuple(nested)


def many_learner_calls(*, epsilon: Number, T: int, pairs: int = 1, rng: Rng = None) -> LearnerGame:
    """The adversary, the random class and Algorithm 2 of MHS20, Theorem 3.5, scaled down.

    b = 2/ε is whole and |U| = u = bᵀ. h₁ is + on the first half of Z. The target h* flips a uniform
    1/b of each group, and h_{t+1} keeps a uniform 1/b of the mistakes of hₜ. So the class has VC
    dimension 1, and each of h₁..h_T has robust risk 1.

    The paper takes u a power of 2 and u⁹/2 pairs of groups. Here `pairs` is free, and the points
    x_L^± are made on demand. The game shows that h₁..h_T do not determine h* on an unseen pair. It
    does not show that T calls are too few: at u = bᵀ, `chase_mistakes` finds h* within T calls,
    which refutes steps of the printed proof and not its Ω(log |U|). It lists 2·pairs·u points.

    >>> game = fr.constructions.many_learner_calls(epsilon="1/2", T=2, rng=0)
    >>> game
    <LearnerGame with ε=1/2, T=2, |U|=16, 1 pair of groups>
    >>> fr.robust_risks(game.hypotheses, game.U, game.P)
    [1, 1, 0]
    """
    (b, T), chance = read_scale(epsilon, T), hidden_chance(rng)
    cost = _cost_of_a_pair(b**T)
    pairs = fitting(pairs, "pairs", "points", lambda n: n * cost, "the game costs as much as")
    with Progress("Groups", 2 * pairs, "groups") as progress:
        mistakes = tuple(_nested(b, T, chance) for _ in progress.over(range(2 * pairs)))
    return LearnerGame(Fraction(2, b), T, pairs, mistakes)
