"""Why a barely robust learner's error must scale with β. The arguments are ours, and unrefereed."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import ceil, comb, floor

from finite_robust.chance.choices import Rng, chance_from
from finite_robust.constructions.gadget import copies_seen, few_wrong, signed_family, signs_seen
from finite_robust.constructions.improper_class import Family
from finite_robust.constructions.sizes import fitting
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.exact import Number, rate, ratio, whole
from finite_robust.formatting.progress import Progress
from finite_robust.learning.learners import Learner

_BITS_PER_BRANCH = 2**12


@dataclass(frozen=True, repr=False)
class _ConstantGuesser:
    guess: Fraction

    def __call__(self, data: Data, rng: Rng = None) -> Classifier:
        seen, chance = signs_seen(data), chance_from(rng)
        odds = {+1: self.guess / 2, -1: self.guess / 2, 0: 1 - self.guess}
        signs = [seen.get(i) or chance.choice(odds) for i in range(len(data.space) // 3)]
        return Classifier(data.space, lambda z: signs[z[1]] or (-1 if z[0] == "x-" else +1))

    def __repr__(self) -> str:
        return f"constant_guesser('{self.guess}')"


def constant_guesser(guess: Number) -> Learner:
    """A learner that is barely robust for U⁻¹(U) on `barely_is_not_enough(k)`, for every k.

    It gives all three points of a copy the sign that the data shows there. On a copy that it has
    not seen, it guesses a constant sign with probability `guess`, and else labels x^± by ± and z
    by +. With guess = β + τ it is (β, β/2 + τ, 5/(4emτ²))-barely robust, by Chebyshev's inequality.
    Yet every learner has robust risk at least ½(1 − 1/k)ᵐ, so an error above β/2 cannot be boosted.

    >>> gadget = fr.constructions.barely_is_not_enough(k=3)
    >>> S = fr.Sample(gadget.U.space, [(("x-", 0), "-")])
    >>> print(fr.constructions.constant_guesser(0)(S, rng=0))
    ---+-++-+
    """
    return _ConstantGuesser(rate(guess, "guess", zero=True, one=True))


def constant_guesser_failure(
    *, k: int, m: int, guess: Number, beta: Number, epsilon: Number
) -> Fraction:
    """The chance that `constant_guesser(guess)` misses the robust mass β or the error ε on a D_s.

    It is exact, and the same for every s. No gadget is built, so k may be in the thousands: it
    costs about (k + m)·min(k, m) operations on long integers.

    >>> rates = dict(guess="3/5", beta="1/2", epsilon="1/3")
    >>> print(fr.constructions.constant_guesser_failure(k=4, m=1, **rates))
    7/25
    >>> print(round(float(fr.constructions.constant_guesser_failure(k=1000, m=1, **rates)), 4))
    0.0103
    """
    p, q = rate(guess, "guess", zero=True, one=True).as_integer_ratio()
    beta = rate(beta, "beta", zero=True, one=True)
    epsilon, m = rate(epsilon, "epsilon", zero=True, one=True), whole(m, "the sample size m")

    def cost(k: int) -> int:
        return k * k * (1 + min(k, m)) * q.bit_length() // _BITS_PER_BRANCH

    k = fitting(k, "k", "branches", cost, "the sums cost as much as")
    accurate = list(islice(few_wrong(floor(epsilon * k)), k + 1))
    good = 0
    with Progress("Copies seen", min(k, m) + 1, "sums") as progress:
        for seen, samples in progress.over(enumerate(copies_seen(k, m))):
            # Of the n unseen copies it guesses on g. Those are robust, and each is wrong by a coin.
            n, fewest = k - seen, max(0, ceil(beta * k) - seen)
            ways, term = 0, comb(n, fewest) * p**fewest
            for g in range(fewest, n + 1):
                ways = ways * 2 * (q - p) + term * accurate[g]
                term = term * (n - g) * p // (g + 1)
            good += samples * ways * (2 * q) ** seen
    return 1 - ratio(good, k**m * (2 * q) ** k)


def second_gadget(k: int) -> Family:
    """k copies of a gadget on which robust is free, and barely robust with little error is hard.

    Copy i has the points ("x+", i), ("x-", i), ("a", i) and ("b", i). U(x⁺) = {x⁺, a},
    U(x⁻) = {x⁻, b}, and U(a) = U(b) is all four. For s in {±}ᵏ the concept c_s labels x^± by ±, and
    aᵢ and bᵢ by sᵢ. D_s is uniform on the xᵢ^{sᵢ}. One classifier has no robust risk on any D_s.
    Yet over a uniform s, no learner has E[robust mass for U⁻¹(U) − error] above 1 − ½(1 − 1/k)ᵐ.
    So the error cannot in general be boosted at a fixed β. It lists 2ᵏ concepts and distributions.

    >>> gadget = fr.constructions.second_gadget(k=2)
    >>> print(gadget.concepts[1], fr.bayes_robust_risk(gadget.U, gadget.distributions, 0))
    +---+-++ 0
    """
    every = ["x+", "x-", "a", "b"]
    targets = {"x+": ["x+", "a"], "x-": ["x-", "b"], "a": every, "b": every}
    return Family(*signed_family(k, targets))
