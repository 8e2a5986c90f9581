"""The minimax risk: each bound is rechecked from its witness, by other code than found it."""

import pickle
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.learning.minimax import double_oracle, game
from finite_robust.learning.minimax.symmetry import orbit, permuted, symmetries
from tests import instances
from tests.instances import refused, seeded

TOLERANCE = Fraction(1, 10000)


def on_a_line(make, size, radius=0):
    X = fr.line(size)
    return make(X), fr.ball(X, radius)


def singletons(X):
    return fr.HypothesisClass(X, ["+--", "-+-", "--+"])


def expected_risk(learner, U, P, m):
    return fr.law(lambda rng: fr.robust_risk(learner(P.sample(m, rng), rng=rng), U, P)).mean()


def random_problem(seed):
    rng = seeded("minimax", seed)
    X, labels = fr.line(rng.randint(2, 4)), rng.choice([(-1, 1), (-1, 1), "abc"])
    U = fr.Perturbation(
        {x: [z for z in X if rng.random() < (0.9 if z == x else 0.15)] for x in X}, space=X
    )
    members = [[rng.choice(labels) for _ in X] for _ in range(rng.randint(1, 5))]
    some = [instances.classifier(X, instances.answers(rng, X, labels)) for _ in range(3)]
    H = fr.HypothesisClass(X, [*members, [labels[0]] * len(X)])
    return H, U, rng.randint(0, 3), rng.choice([None, None, H, some])


@pytest.mark.parametrize("seed", range(40))
def test_both_witnesses_hold(seed):
    H, U, m, among = random_problem(seed)
    best = fr.minimax_robust_risk(H, U, m, among=among)
    assert best.lower <= best.upper <= best.lower + TOLERANCE
    assert fr.bayes_robust_risk(U, best.prior, m, among=among) == best.lower
    rng, truths = seeded("truths", seed), list(best.prior)
    for P in truths:
        assert any(P.support <= fr.robust_region(c, U) and fr.risk(c, P) == 0 for c in H)
    truths = rng.sample(truths, min(3, len(truths)))
    for c in H:
        if region := fr.robust_region(c, U):
            weights = {x: rng.choice([1, 2, 5, 100]) for x in region}
            truths.append(fr.Distribution.from_weights(H.space, weights).labeled(c))
    for P in truths:
        assert expected_risk(best.learner, U, P, m) <= best.upper
        assert among is None or best.learner(P.sample(m, 0), rng=0) in among


@pytest.mark.parametrize(
    ("make", "size", "m", "proper", "value"),
    [
        (fr.all_classifiers, 2, 0, False, "1/2"),
        (fr.all_classifiers, 2, 4, False, "1/24"),
        (fr.all_classifiers, 8, 2, False, "49/128"),
        (fr.thresholds, 2, 1, False, "1/6"),
        (fr.thresholds, 2, 2, False, "4/43"),
        (fr.thresholds, 2, 3, False, "27/472"),
        (singletons, 3, 1, False, "2/9"),
        (singletons, 3, 1, True, "1/4"),
    ],
)
def test_known_values_at_the_finest_tolerance(make, size, m, proper, value):
    H, U = on_a_line(make, size)
    best = fr.minimax_robust_risk(H, U, m, among=H if proper else None, tolerance=1e-9)
    assert best.lower <= Fraction(value) <= best.upper <= best.lower + Fraction(1, 10**9)


def test_ten_examples_on_five_points():
    best = fr.minimax_robust_risk(*on_a_line(fr.all_classifiers, 5), 10)
    light = [Fraction(n, 2000) for n in range(500)]  # four light points and a heavy one
    value = max(4 * p * (1 - p) ** 10 + (1 - 4 * p) * (4 * p) ** 10 for p in light) / 2
    assert best.lower - Fraction(1, 10**6) <= value <= best.upper


def test_the_learner_uses_how_often_it_saw_an_example():
    """From the set of examples alone, no learner does better than 0.0851."""
    assert fr.minimax_robust_risk(*on_a_line(fr.thresholds, 3), 3).upper < 0.084


@pytest.mark.parametrize("make", [fr.all_classifiers, fr.thresholds, fr.intervals])
def test_symmetry_changes_no_value(make, monkeypatch):
    folded = fr.minimax_robust_risk(*on_a_line(make, 3), 3)
    monkeypatch.setattr(game, "symmetries", lambda size, families: [])
    plain = fr.minimax_robust_risk(*on_a_line(make, 3), 3)
    assert max(folded.lower, plain.lower) <= min(folded.upper, plain.upper)


@pytest.mark.parametrize("seed", range(30))
def test_the_symmetries_generate_the_whole_group(seed):
    rng, size = seeded("group", seed), 5
    planted = [tuple(rng.sample(range(size), size))]
    families = [
        sorted({s for _ in range(2) for s in orbit(rng.randrange(32), planted, permuted)})
        for _ in range(2)
    ]
    group = {
        p
        for p in permutations(range(size))
        if all(sorted(permuted(s, p) for s in family) == family for family in families)
    }
    found = symmetries(size, families)
    assert set(orbit(tuple(range(size)), found, lambda p, q: tuple(q[n] for n in p))) == group


def test_no_bound_rests_on_the_floats(monkeypatch):
    def broken(costs, *_):
        return np.full(costs.shape[1], np.nan), np.ones(len(costs)), 1.0

    monkeypatch.setattr(double_oracle, "equilibrium", broken)
    monkeypatch.setattr(double_oracle.DoubleOracle, "_respond", lambda *_: 0.0)
    monkeypatch.setattr(double_oracle.Risk, "climb", lambda self, _, starts, p: (starts, None))
    with pytest.raises(fr.OutOfTimeError) as error:
        fr.minimax_robust_risk(*on_a_line(fr.thresholds, 2), 1, seconds=0.2)
    assert error.value.lower <= Fraction(1, 6) <= error.value.upper


def test_out_of_time_it_gives_the_bounds_so_far():
    H, U = on_a_line(fr.thresholds, 3)
    with pytest.raises(fr.OutOfTimeError, match="between 0.*time ran out") as error:
        fr.minimax_robust_risk(H, U, 2, seconds=0)
    assert 0 < error.value.lower < 0.126 < 0.1261 < error.value.upper < 1
    assert fr.bayes_robust_risk(U, error.value.witness, 2) == error.value.lower


@pytest.mark.parametrize(
    ("make", "size", "m"),
    [(fr.all_classifiers, 18, 1), (fr.thresholds, 30, 30), (fr.thresholds, 2, 10**9)],
)
def test_what_is_out_of_reach_is_refused(make, size, m):
    with pytest.raises(fr.TooLargeError, match="smaller m"):
        fr.minimax_robust_risk(*on_a_line(make, size), m)


def test_a_sample_size_too_long_to_print_is_refused():
    H, U = on_a_line(fr.thresholds, 1)
    with pytest.raises(fr.TooLargeError):
        fr.minimax_robust_risk(H, U, 10**5000)
    with pytest.raises(fr.TooLargeError):
        fr.worst_case_failure(fr.erm(H), U, H, m=10**5000, epsilon=0)
    with pytest.raises(fr.TooLargeError):
        fr.bayes_robust_risk(U, [fr.uniform(H.space).labeled(H[0])], 10**5000)


def test_the_result_is_a_value_and_its_learner_goes_anywhere():
    H, U = on_a_line(fr.thresholds, 3)
    best = fr.minimax_robust_risk(H, U, 2)
    assert {pickle.loads(pickle.dumps(best))} == {fr.minimax_robust_risk(list(H), U, m=2)}
    assert repr(best).startswith("<Minimax: expected robust risk between 0.12")
    # Markov's inequality
    assert fr.worst_case_failure(best.learner, U, H, m=2, epsilon="1/2").lower <= 2 * best.upper


def test_the_learner_names_what_it_was_not_made_for():
    H, U = on_a_line(fr.thresholds, 2)
    learner = fr.minimax_robust_risk(H, U, 2).learner
    for data in (fr.Sample(H.space, [(0, "+")]), fr.uniform(H.space).labeled(H[0])):
        with refused("a Sample of 2 examples"):
            learner(data)
    with refused("negative label"):
        learner(fr.Sample(H.space, [(0, 0), (1, 1)]))
    for y, z in product("+", "-a"):
        with pytest.raises(fr.NotRealizableError, match="no member"):
            learner(fr.Sample(H.space, [(0, y), (1, z)]))


def test_bad_arguments_are_named():
    H, U = on_a_line(fr.thresholds, 2)
    for change, match in [
        ({"H": U, "U": H}, "U must be"),
        ({"H": H[0]}, "H must be"),
        ({"H": []}, "empty"),
        ({"H": fr.thresholds(fr.line(3))}, "different spaces"),
        ({"m": 1.5}, "sample size"),
        ({"among": []}, "at least one"),
        ({"among": ["01"]}, "negative label"),
        ({"tolerance": 1e-12}, "at least 1e-9"),
        ({"seconds": -1}, "seconds"),
    ]:
        with refused(match):
            fr.minimax_robust_risk(**{"H": H, "U": U, "m": 1} | change)
    with pytest.raises(fr.NotRealizableError, match="robust at any point"):
        fr.minimax_robust_risk([H[1]], fr.ball(H.space, 1), 1)


def test_a_risk_that_peaks_along_a_ridge():
    """The best learner never guesses, so only the mass p of the positive point matters."""
    X = fr.line(8)
    H = fr.HypothesisClass(X, [[+1 if x == one else -1 for x in X] for one in X])
    best = fr.minimax_robust_risk(H, fr.identity(X), 2, seconds=None)
    assert best.lower <= Fraction(4, 27) <= best.upper  # p(1 − p)² at p = 1/3
