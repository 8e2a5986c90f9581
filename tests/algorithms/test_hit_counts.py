"""Hit counts in binary, against counts in plain numbers."""

from dataclasses import replace
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.algorithms.weightings import LevelWeights, Weighting
from tests.algorithms import literal
from tests.instances import answers, classifier, seeded


@pytest.mark.parametrize("seed", range(8))
def test_every_threshold_after_every_voter(seed):
    rng, X = seeded(seed), fr.line(4)
    examples = [(x, rng.choice([-1, 1])) for x in rng.sample(range(4), 2)]
    D, voters = Weighting.start(fr.Sample(X, examples)), []
    for _ in range(12):
        fewest = min(sum(literal.is_right(h, e) for h in voters) for e in examples)
        assert [k for k in range(20) if D.all_have(k)] == list(range(fewest + 1))
        voters.append(answers(rng, X, (-1, 1), abstains=False))
        D = D.after(classifier(X, voters[-1]))


def test_the_schedule_counts_the_lightest_example_in_whole_copies():
    """A share of 2/7 is that of one example in 4, rounded up."""
    X = fr.line(2)
    data = fr.LabeledDistribution.from_weights(X, {(0, 1): 2, (1, 1): 5})
    run = fr.alpha_boost(fr.erm(fr.thresholds(X)), data, until="schedule")
    assert len(run.rounds) == fr.bounds.alpha_boost_rounds(4)


@pytest.mark.parametrize("size", [70, 4100])
def test_weights_by_levels_are_the_listed_ones(size):
    rng, X = seeded(size), fr.line(size)
    S = fr.Sample(X, [(x, rng.choice("abc")) for x in rng.sample(range(size), 66)])
    listed, layered = (
        replace(k.start(S), multiplier=Fraction(5, 8)) for k in (Weighting, LevelWeights)
    )
    for _ in range(6):
        h = classifier(X, answers(rng, X, "abc"))
        assert layered.loss(h) == listed.loss(h)
        listed, layered = listed.after(h), layered.after(h)
    law = fr.law(lambda rng: next(iter(layered.sample(1, rng))))
    assert dict(law) == dict(listed.distribution.items())


def test_the_mistakes_of_a_round():
    X = fr.line(4)
    script = fr.scripted([fr.Classifier(X, h) for h in ["-++-", "+-+-", "++--"]])
    run = fr.alpha_boost(script, fr.Sample(X, enumerate("+++")))
    assert [r.mistakes for r in run.rounds] == [{0}, {1}, {2}]
