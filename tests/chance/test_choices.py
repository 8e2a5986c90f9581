"""Each choice: its law against a literal loop, and its seeded draws against its law."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.chance import exact_draws as urns
from tests.frequencies import assert_follows
from tests.instances import refused, seeded

X = fr.line(3)
P = fr.LabeledDistribution.from_weights(X, {(0, "a"): 1, (0, "b"): 2, (2, "a"): 4})
HUGE = fr.Distribution.from_weights(X, [3**90, 2 * 3**90 + 1, 3**91])


def ordered(masses, m, result):
    """The law of a function of m draws, by a loop over every sequence."""
    law = Counter()
    for draws in product(masses, repeat=m):
        law[result(draws)] += math.prod(masses[draw] for draw in draws)
    return law


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(("k", "m"), [(1, 3), (2, 0), (2, 7), (3, 1), (4, 5), (6, 2), (60, 1)])
def test_a_sample_has_the_law_of_ordered_draws(k, m, distinct):
    rng, X = seeded(k, m), fr.line(k)
    weights = {(x // 2, x % 2): rng.randint(1, rng.choice([5, 2**70])) for x in X}
    P = fr.LabeledDistribution.from_weights(X, weights)
    literal = ordered(dict(P.items()), m, lambda S: fr.Sample(X, set(S) if distinct else S))
    assert fr.law(lambda rng: P.sample(m, rng=rng, distinct=distinct)) == literal
    D = P.marginal()
    literal = ordered(dict(D.items()), m, lambda S: tuple(sorted(set(S) if distinct else S)))
    assert fr.law(lambda rng: D.sample(m, rng=rng, distinct=distinct)) == literal


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.parametrize("p", [Fraction(0), Fraction(2, 7), Fraction(1)])
@pytest.mark.parametrize(("k", "budget"), [(0, 0), (1, 0), (1, 4), (3, 2), (2, 3), (3, 6)])
def test_trials_are_the_loop_of_coins(k, p, budget, each):
    def loop(rng):
        missing, made, left = k, 0, budget
        while missing and left:
            made, left = made + 1, left - 1
            if rng.coin(p):
                missing, left = missing - 1, budget if each else left
        return not missing, made

    def trials(rng):
        return rng.trials(k, p, budget=budget, each=each)

    literal, rng = fr.law(loop), fr.chance_from(0)
    assert fr.law(lambda rng: trials(rng)[0]) == literal.map(lambda result: result[0])
    runs = (trials(rng) for _ in range(400))
    assert_follows(Counter((enough, made.value) for enough, made in runs), literal)


def test_subsets_and_multisets():
    pairs = dict.fromkeys(combinations("abcd", 2), Fraction(1, 6))
    assert fr.law(lambda rng: rng.subset("abcd", 2)) == pairs
    quarters = dict.fromkeys([(), ("a",), ("b",), ("a", "b")], Fraction(1, 4))
    assert fr.law(lambda rng: rng.subset({"b", "a"})) == quarters
    literal = ordered({"a": Fraction(1, 3), "c": Fraction(2, 3)}, 3, lambda S: tuple(sorted(S)))
    assert fr.law(lambda rng: rng.multiset("abc", 3, weights=[0.5, 0, 1])) == literal


@pytest.mark.parametrize(
    "function",
    [
        lambda rng: rng.choice("abc", weights=[2**80, 0, 2**81 + 1]),
        lambda rng: rng.choice({"a": "1/3", "b": 1}),
        lambda rng: rng.choice(P),
        lambda rng: rng.choice(HUGE),
        lambda rng: rng.coin(0.3),
        lambda rng: rng.subset(X, 2),
        lambda rng: rng.subset(X),
        lambda rng: rng.multiset(np.arange(3), 2),
        lambda rng: P.sample(2, rng),
        lambda rng: P.sample(4, rng, distinct=True),
        lambda rng: HUGE.sample(3, rng),
    ],
)
def test_seeded_draws_follow_the_law(function):
    rng = fr.chance_from(1)
    assert_follows(Counter(function(rng) for _ in range(1500)), fr.law(function))


@pytest.mark.parametrize("m", [5000, 10**7])
@pytest.mark.parametrize("data", [P, HUGE.labeled(fr.Classifier(X, "+-+"))])
def test_large_samples_follow_the_masses(data, m):
    S = data.sample(m, rng=2)
    assert len(S) == m
    assert_follows(Counter({example: S.count(example) for example in data}), dict(data.items()))


def test_draws_that_a_word_does_not_decide(monkeypatch):
    monkeypatch.setattr(urns, "_BITS", 2)
    D = fr.Distribution.from_weights(fr.line(5), [1, 2, 30, 3, 9])
    assert_follows(Counter(D.sample(6000, rng=3)), dict(D.items()))


def test_a_large_space_keeps_each_label_with_its_point():
    X = fr.line(10_000)
    c = fr.Classifier(X, np.arange(10_000) % 3)
    S = (
        fr.Distribution.from_weights(X, np.arange(10_000) // 5000 * 2 + 1)
        .labeled(c)
        .sample(4000, 0)
    )
    assert len(S) == 4000
    assert fr.risk(c, S) == 0
    assert_follows(Counter(x < 5000 for x, _ in S), {True: 0.25, False: 0.75})


def test_a_seed_fixes_the_draw_however_the_data_was_built():
    same = fr.LabeledDistribution.from_weights(X, {(0, "b"): 6, (2, "a"): 12, (0, "a"): 3})
    assert P.sample(30, rng=5) == same.sample(30, np.random.default_rng(5)) != P.sample(30, rng=6)
    generator = np.random.default_rng(0)
    assert P.sample(300, generator) != P.sample(300, generator)


def test_vast_options_are_not_listed():
    rng = fr.chance_from(0)
    assert 10**27 < rng.choice(range(10**30)) < 10**30
    assert len(rng.choice(fr.cube(64))) == 64
    assert len(set(rng.subset(range(10**30), 5))) == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: rng.choice([]), "nothing to choose"),
        (lambda rng: rng.choice(6), "must be a collection"),
        (lambda rng: rng.choice("ab", [1]), "2 options and 1 weight"),
        (lambda rng: rng.choice("ab", [1, -1]), "weight of 'b' must be at least 0, not -1"),
        (lambda rng: rng.choice("ab", [0, 0]), "all 0"),
        (lambda rng: rng.choice("ab", [1, math.nan]), "finite number"),
        (lambda rng: rng.choice([1, 2], {1: 1, 2: 5}), "in place of the options"),
        (lambda rng: rng.choice(P, [1, 1, 1]), "its own weights"),
        (lambda rng: rng.subset("ab", 3), "3 of 2 options"),
        (lambda rng: rng.coin(2), "p must lie in"),
        (lambda rng: rng.trials(1, 0, budget=None), "need a budget"),
        (lambda rng: rng.collapse(lambda: 1), "function of rng is called as f"),
        (lambda rng: P.sample(-1, rng), "whole number"),
        (lambda rng: P.sample(2.5, rng), "whole number"),
        (lambda rng: P.sample(2, rng="seed"), "rng must be"),
        (lambda rng: P.sample(2, rng=-1), "a seed must be"),
        (lambda rng: P.sample(2, True), "a seed must be"),
        (lambda rng: fr.Sample(X, []).sample(1, rng), "empty"),
    ],
)
def test_bad_input(call, message):
    with refused(message):
        call(fr.chance_from(0))
    with refused(message):
        fr.law(call)
