"""Corollary II, reconstructed: barely robust to weakly robust to robust, and back again."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import count
from typing import Annotated

import finite_robust as fr
from proofs_check.bmsz22.expansion import robust_mass
from proofs_check.bmsz22.two_layers import EXACT, SAMPLED, THIRD, Setting, boosted, tiles
from proofs_check.statement import Part, holds

_EPSILON, _DELTA, _TAU = Fraction(1, 5), Fraction(1, 4), Fraction(1, 4)
Settings = Annotated[
    Setting,
    [
        *((copies, EXACT) for copies in [(2, 3), (1, 6), (1, 7, 4)]),
        ((1, 10, 5, 1, 1), EXACT._replace(failure=Fraction(0))),
        ((1, 2), SAMPLED),
    ],
]
"""D is uniform on the copies."""


def _too_risky(law: fr.Law[fr.Classifier], setting: Setting, epsilon: Fraction) -> Fraction:
    U, P = tiles(setting[0])
    return law.probability(lambda h: fr.robust_risk(h, U, P) > epsilon)


@fr.claim
def step_1(setting: Settings) -> fr.AtMost:
    (U, P), barely = tiles(setting[0]), setting[1]
    boost = partial(fr.roboost, barely.learner(), U, P, beta=barely.beta, epsilon=THIRD, m=barely.m)
    law = fr.law(lambda rng: boost(rng=rng).predictor)
    return fr.at_most(_too_risky(law, setting, THIRD), THIRD)


@fr.claim
def the_learner_alone(setting: Settings) -> fr.AtMost:
    (_, P), learner = tiles(setting[0]), setting[1].learner()
    return fr.at_most(_too_risky(fr.law(lambda rng: learner(P, rng)), setting, THIRD), THIRD)


@cache
def _strong(setting: Setting, m: int | None = None) -> fr.Law[fr.Classifier]:
    """The vote of the two layers on m draws. Half of δ goes to the tries, and half to Lemma A.1.

    Each example that was drawn starts with a fixed number of copies, so that the learner may err
    on the light ones. Given its coins, the vote is then a function of the distinct examples: a
    compression to the size of the support.
    """
    (U, P), k = tiles(setting[0]), len(setting[0])
    sizes = (
        n for n in count() if fr.bounds.compression_risk(k=k, m=n, delta=_DELTA / 2) <= _EPSILON
    )
    size = m or next(sizes)
    T = fr.bounds.alpha_boost_rounds(len(P))
    tries = fr.bounds.alpha_boost_tries(rounds=T, delta=_DELTA / 2)

    def learn(rng: fr.Chance) -> fr.Classifier:
        drawn = P.sample(size, rng, distinct=True)
        S = fr.Sample(P.space, [example for example in P if example in drawn])
        run = boosted(setting[1], U, S, tries=tries, rng=rng)
        return run.predictor if run else fr.Classifier(P.space, lambda x: fr.ABSTAIN)

    return fr.law(learn)


@fr.claim
def step_2(setting: Settings) -> fr.AtMost:
    return fr.at_most(_too_risky(_strong(setting), setting, _EPSILON), _DELTA)


@fr.claim
def from_two_examples(setting: Settings) -> fr.AtMost:
    return fr.at_most(_too_risky(_strong(setting, 2), setting, _EPSILON), _DELTA)


def _barely_robust(law: fr.Law[fr.Classifier], setting: Setting) -> fr.AtMost:
    (U, P), beta = tiles(setting[0]), fr.bounds.barely_robust_beta(epsilon=_EPSILON, tau=_TAU)
    failure = law.probability(lambda g: robust_mass(g, U, P) < beta or fr.risk(g, P) > _EPSILON)
    return fr.at_most(failure, 2 * _DELTA)


@fr.claim
def step_3(setting: Settings) -> fr.AtMost:
    (U, P), strong = tiles(setting[0]), _strong(setting)
    votes = fr.bounds.label_vote_size(tau=_TAU, delta=_DELTA)
    learner = fr.barely_robust_learner(lambda _, rng: rng.choice(strong), U, votes=votes)
    D = fr.LabeledDistribution.from_weights(P.space, Counter(P))  # so that the votes are fresh
    return _barely_robust(fr.law(lambda rng: learner(D, rng=rng)), setting)


@fr.claim
def the_vote_as_it_is(setting: Settings) -> fr.AtMost:
    return _barely_robust(_strong(setting), setting)


STATEMENTS = (
    holds(
        "bmsz22/corollary-II",
        "Reconstructed, for δ < 1/3 and ε < 1/4, and run end to end. RoBoost makes a "
        "(β, β/6, 1/6T)-barely robust learner (1/3, 1/3)-robust. α-Boost, with mhs20/lemma-A.1, "
        "makes that (ε, δ)-robust. With two labels and U(x) not empty on the support, Theorem 4 "
        "makes that ((1−ε)/2 − τ, ε, 2δ)-barely robust. The first learner gets exact weights, or "
        "samples.",
        Part(step_1, broken=the_learner_alone, probability=True),
        Part(step_2, broken=from_two_examples, probability=True),
        Part(step_3, broken=the_vote_as_it_is, probability=True),
    ),
)
