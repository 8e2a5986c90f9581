"""BMSZ22, Theorem 6: barely robust learning for U itself does not give robust learning."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil

from finite_robust.chance.choices import Rng, chance_from
from finite_robust.constructions.improper_class import Family
from finite_robust.constructions.sizes import fitting
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.core.distribution import uniform
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, NotRealizableError
from finite_robust.exact import Number, rate, ratio, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief

_NAMES = {+1: "x+", -1: "x-"}
_BITS_PER_BRANCH = 2**12


def _concept(space: Space, signs: tuple[int, ...]) -> Classifier:
    """Each copy has x⁺, x⁻ and then its other points, which take its sign."""
    others = len(space) // len(signs) - 2
    return Classifier(space, [label for sign in signs for label in (+1, -1, *[sign] * others)])


def signed_family(
    k: int, targets: Mapping[str, list[str]]
) -> tuple[Perturbation, HypothesisClass, tuple[LabeledDistribution, ...]]:
    """U on k copies of a gadget, and c_s and D_s for each s in {±}ᵏ."""
    k = fitting(k, "k", "branches", lambda n: n << n, "the distributions have, in all,")
    U = Perturbation({(x, i): [(z, i) for z in targets[x]] for i in range(k) for x in targets})
    concepts, distributions = [], []
    with Progress("Concepts", 2**k, "concepts") as progress:
        for signs in progress.over(product((-1, +1), repeat=k)):
            concepts.append(_concept(U.space, signs))
            support = [(_NAMES[sign], i) for i, sign in enumerate(signs)]
            distributions.append(uniform(U.space, support).labeled(concepts[-1]))
    return U, HypothesisClass(U.space, concepts), tuple(distributions)


def signs_seen(data: Data) -> dict[int, int]:
    """The sign of each copy that the data shows."""
    space, seen = expect(data, Data, "the data").space, dict[int, int]()
    if list(space) != [(name, i) for i in range(len(space) // 3) for name in ("x+", "x-", "z")]:
        raise InvalidInputError(
            f"the data must lie on the space of barely_is_not_enough(k), not on {brief(space)}"
        )
    for (name, i), y in dict(data.counts()):
        if y not in _NAMES or (name != "z" and name != _NAMES[y]) or seen.setdefault(i, y) != y:
            raise NotRealizableError(
                f"no concept is robustly right on {brief(((name, i), y))} and the other "
                'examples: each copy has one sign, and ("x+", i) is +1 and ("x-", i) is -1'
            )
    return seen


@dataclass(frozen=True, repr=False)
class Gadget(Family):
    """The family of `barely_is_not_enough`, with the learner that is barely robust on it."""

    k: int

    def guessing_learner(self, data: Data, rng: Rng = None) -> Classifier:
        """Label x^± by ±, copy each sᵢ that the data shows, and toss a coin for the other zᵢ.

        It has no natural error on any D_s, and `guessing_confidence` says how often it is robust.

        >>> gadget = fr.constructions.barely_is_not_enough(k=2)
        >>> print(gadget.guessing_learner(gadget.distributions[1], rng=0))
        +--+-+
        """
        self.U.space.require_same(expect(data, Data, "the data").space)
        seen, chance = signs_seen(data), chance_from(rng)
        signs = (seen.get(i) or chance.choice((-1, +1)) for i in range(self.k))
        return _concept(self.U.space, tuple(signs))


def barely_is_not_enough(k: int) -> Gadget:
    """k copies of a gadget on which half-robust is easy and robust is hard (BMSZ22, Theorem 6).

    Copy i has the points ("x+", i), ("x-", i) and ("z", i). U(x^±) = {x^±, z}, and U(z) is all
    three. For s in {±}ᵏ the concept c_s labels x^± by ± and zᵢ by sᵢ, and D_s is uniform on the
    xᵢ^{sᵢ}. Over a uniform s, every learner has expected robust risk at least ½(1 − 1/k)ᵐ.

    This is a reconstruction from the paper's sketch: its own construction is in an appendix that
    we do not have. One k bounds only samples much smaller than k. The guessing learner is robust
    for U, not U⁻¹(U), and its confidence tends to 1 for β < 1/2 but only to 1/2 at the printed
    β = 1/2, which does not refute the theorem. It lists 2ᵏ concepts and distributions.

    >>> gadget = fr.constructions.barely_is_not_enough(k=2)
    >>> print(gadget.concepts, fr.bayes_robust_risk(gadget.U, gadget.distributions, 1))
    {+--+--, +--+-+, +-++--, +-++-+} 1/4
    """
    targets = {"x+": ["x+", "z"], "x-": ["x-", "z"], "z": ["x+", "x-", "z"]}
    return Gadget(*signed_family(k, targets), whole(k, "k"))


def guessing_confidence(*, k: int, m: int, beta: Number) -> Fraction:
    """The chance that the guessing learner, from m examples, is robust for U on β of the mass.

    It is the same for every D_s. No gadget is built, so k may be in the thousands: it costs
    k + m·min(k, m) operations on long integers.

    >>> for k in (11, 101, 1001):
    ...     print(round(float(fr.constructions.guessing_confidence(k=k, m=5, beta="1/2")), 3))
    0.939
    0.691
    0.563
    """
    beta, what = rate(beta, "β", zero=True, one=True), "the sums cost as much as"
    k = fitting(k, "k", "branches", lambda n: n * n // _BITS_PER_BRANCH, what)
    samples = copies_seen(k, m := whole(m, "the sample size m"))
    guesses = zip(range(k, -1, -1), few_wrong(k - ceil(beta * k)), strict=False)
    good = sum(samples[j] * count << j for j, count in guesses if j < len(samples))
    return ratio(good, k**m << k)


def copies_seen(k: int, m: int) -> list[int]:
    """For j = 0, 1, ...: how many ordered samples of size m show exactly j of the k copies."""

    def cost(n: int) -> int:
        return n * min(n, k) * (1 + n * k.bit_length() // _BITS_PER_BRANCH)

    if m:
        fitting(m, "m", "branches", cost, "the sums cost as much as")
    samples = [1]
    with Progress("Samples", m, "examples") as progress:
        for _ in progress.over(range(m)):
            pairs = zip([*samples, 0], [0, *samples], range(k + 1), strict=False)
            samples = [stay * j + grow * (k - j + 1) for stay, grow, j in pairs]
    return samples


def few_wrong(most: int) -> Iterator[int]:
    """For n = 0, 1, ...: the ways to toss n coins with at most `most` of them wrong."""
    n, ways, borderline = 0, 1, 0
    while True:
        yield ways
        if n >= most:
            borderline = 1 if n == most else borderline * n // (n - most)  # C(n, most)
        n, ways = n + 1, 2 * ways - borderline
