"""Corollary II, reconstructed: barely robust to weakly robust to robust, and back again."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Annotated

import finite_robust as fr
from proofs_check.bmsz22.expansion import robust_mass
from proofs_check.bmsz22.sampled_boosting import Beta, against_the_worst_learner
from proofs_check.bmsz22.two_layers import (
    EXACT,
    SAMPLED,
    THIRD,
    Setting,
    boosted,
    the_population_risk,
    tiles,
)
from proofs_check.statement import Part, holds

_EPSILON, _DELTA, _TAU = Fraction(1, 5), Fraction(1, 4), Fraction(1, 4)
Settings = Annotated[
    Setting,
    [
        *((copies, EXACT) for copies in [(2, 3), (1, 3), (1, 7, 4)]),
        ((1, 2), SAMPLED),
    ],
]
"""D is uniform on the copies."""


def _too_risky(law: fr.Law[fr.Classifier], setting: Setting, epsilon: Fraction) -> Fraction:
    U, P = tiles(setting[0])
    return law.probability(lambda h: fr.robust_risk(h, U, P) > epsilon)


@fr.claim
def step_1(beta: Beta, more_failures: int = 1) -> fr.AtMost:
    """Step 1, against a learner that takes up to 15 rounds and fails as often as it may."""
    bound: fr.AtMost = against_the_worst_learner.function(beta, THIRD, THIRD, more_failures)
    return bound


@cache
def _strong(setting: Setting, fewer_examples: int) -> fr.Law[fr.Classifier]:
    """The vote of the two layers on m draws. Half of δ goes to the tries, and half to Lemma A.1.

    Each example that was drawn starts with a fixed number of copies, so that the learner may err
    on the light ones. Given its coins, the vote is then a function of the distinct examples: a
    compression to the size of the support.
    """
    (U, P), k = tiles(setting[0]), len(setting[0])
    sizes = (
        n for n in count() if fr.bounds.compression_risk(k=k, m=n, delta=_DELTA / 2) <= _EPSILON
    )
    size = next(sizes) // fewer_examples
    T = fr.bounds.alpha_boost_rounds(len(P))
    tries = fr.bounds.alpha_boost_tries(rounds=T, delta=_DELTA / 2)

    def learn(rng: fr.Chance) -> fr.Classifier:
        drawn = P.sample(size, rng, distinct=True)
        S = fr.Sample(P.space, [example for example in P if example in drawn])
        run = boosted(setting[1], U, S, tries=tries, rng=rng)
        return run.predictor if run else fr.Classifier(P.space, lambda x: fr.ABSTAIN)

    return fr.law(learn)


@fr.claim
def step_2(setting: Settings, fewer_examples: int = 1) -> fr.AtMost:
    """Steps 1 and 2 together, at the sample size of Lemma A.1."""
    return fr.at_most(_too_risky(_strong(setting, fewer_examples), setting, _EPSILON), _DELTA)


def _barely_robust(law: fr.Law[fr.Classifier], setting: Setting) -> fr.AtMost:
    (U, P), beta = tiles(setting[0]), fr.bounds.barely_robust_beta(epsilon=_EPSILON, tau=_TAU)
    failure = law.probability(lambda g: robust_mass(g, U, P) < beta or fr.risk(g, P) > _EPSILON)
    return fr.at_most(failure, 2 * _DELTA)


@fr.claim
def step_3(setting: Settings) -> fr.AtMost:
    """All three steps, end to end."""
    (U, P), strong = tiles(setting[0]), _strong(setting, 1)
    votes = fr.bounds.label_vote_size(tau=_TAU, delta=_DELTA)
    learner = fr.barely_robust_learner(lambda _, rng: rng.choice(strong), U, votes=votes)
    D = fr.LabeledDistribution.from_weights(P.space, Counter(P))  # so that the votes are fresh
    return _barely_robust(fr.law(lambda rng: learner(D, rng=rng)), setting)


@fr.claim
def the_vote_as_it_is(setting: Settings) -> fr.AtMost:
    return _barely_robust(_strong(setting, 1), setting)


STATEMENTS = (
    holds(
        "bmsz22/corollary-II",
        "Barely robust gives weakly robust, then robust, and back again.",
        Part(step_1, fails_with={"more_failures": 4}, probability=True),
        Part(the_population_risk, fails_with={"smaller_risk": 4}, probability=True),
        Part(step_2, fails_with={"fewer_examples": 16}, probability=True),
        Part(step_3, broken=the_vote_as_it_is, probability=True),
        formally="RoBoost makes a $(β, β/6, 1/6T)$-barely robust learner $(1/3, 1/3)$-robust. "
        "α-Boost, with mhs20/lemma-A.1, makes that $(ε, δ)$-robust for $δ < 1/3$ and $ε < 1/4$. "
        "With two labels and $U(x)$ not empty on the support, Theorem 4 makes that "
        "$((1−ε)/2 − τ, ε, 2δ)$-barely robust. The corollary prints $δ > δ_0$, which we read as "
        "$δ < δ_0$, and a confidence of $δ_0/T$ where Theorem 1 needs $δ_0/2T$.",
        only="with δ < δ₀ and δ₀/2T, where it prints δ > δ₀ and δ₀/T",
        reconstructed=True,
    ),
)
