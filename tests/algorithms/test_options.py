"""Each option of each algorithm has its effect, also at the least value that it may take."""

from fractions import Fraction

import pytest

import finite_robust as fr
from tests.instances import refused

X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(c)
LEFT, RIGHT = fr.Classifier(X, "--++++++"), fr.Classifier(X, "------++")
STUCK, PERFECT = fr.scripted([LEFT]), fr.scripted([c])
THREE = fr.Sample(fr.line(3), enumerate("+++"))
ONE_MISTAKE = [fr.Classifier(THREE.space, h) for h in ["-++", "+-+", "++-"]]


def test_rounds_replace_the_count_of_theorem_1():
    assert len(fr.roboost(STUCK, U, P, beta="1/2", epsilon="1/10", rounds=2).rounds) == 2


def test_what_a_round_did_not_do_reads_as_nothing():
    run = fr.roboost(STUCK, U, P, rounds=1)
    assert (run.rounds[0].sample, run.rounds[0].draws, run.draws) == (None, 0, 0)
    (only,) = fr.alpha_boost(PERFECT, P).rounds
    assert (only.sample, only.inner, only.projected) == (None, None, None)
    assert repr(only) == "AlphaBoostRound(error=0, tries=1, learner_calls=1)"


def test_a_sampled_run_prints_its_draws():
    _, headers, _, row = repr(fr.roboost(STUCK, U, P, rounds=1, m=7, rng=0)).splitlines()
    assert (headers.split()[-1], row.split()[-1]) == ("draws", "7")


def test_uroboost_has_the_schedule_of_theorem_1():
    run = fr.uroboost(STUCK, U, P, P.marginal(), beta="1/2", epsilon="1/10", delta="1/100", rng=0)
    assert (len(run.rounds), run.m) == (6, 29)
    with refused("list of points"):
        fr.uroboost(STUCK, U, P, {0: 1, 7: 3}, rounds=1)


def test_a_granular_run_on_samples():
    Us = [U, fr.ball(X, 1)]

    def run(rng, **options):
        return fr.granular_roboost(STUCK, Us, P, m=2, rng=rng, **options)

    assert [(len(r.sample), r.perturbation) for r in run(0).rounds] == [(2, U), (2, U)]
    assert run(0) == run(0)
    # The second round aborts if at most one of its 4m/ε = 10 draws is uncovered.
    aborts = fr.law(lambda rng: run(rng, epsilon="4/5").stop_reason)["budget"]
    assert aborts == Fraction(1 + 10, 2**10)
    assert len(fr.granular_roboost(STUCK, [U], P).rounds) == 1


def test_two_layers():
    def run(**options):
        return fr.two_layer_boost(PERFECT, U, P, beta=1, **options)

    assert run(m=50, rng=0) == run(m=50, rng=0)
    assert run(m=50, rng=0).rounds[0].inner.m == 50
    assert len(run(until="schedule", rounds=2).rounds) == 2


def test_one_round_of_one_try_on_one_draw():
    run = fr.alpha_boost(PERFECT, P, until="schedule", rounds=1, tries=1, m=1, rng=0)
    assert [len(r.sample) for r in run.rounds] == [1]
    with refused("rounds must be .* at least 1"):
        fr.alpha_boost(PERFECT, P, rounds=0)


@pytest.mark.parametrize(("m", "advice"), [(None, "Use a stronger learner"), (3, "Raise m=")])
def test_the_advice_fits_the_options(m, advice):
    with pytest.raises(fr.BrokenPromiseError, match=advice):
        fr.alpha_boost(fr.erm(fr.HypothesisClass(X, ["+" * 8, "-" * 8])), P, m=m, rng=0)


def test_the_papers_multiplier_has_the_nearest_short_fraction():
    b = fr.alpha_boost(fr.scripted(ONE_MISTAKE), THREE, multiplier="paper").multiplier
    true = Fraction(float(fr.bounds.exp(-2 * fr.bounds.alpha_boost_step(3))))
    nearest = (Fraction(round(true * q), q) for q in range(1, 10**4 + 1))
    assert b == min(nearest, key=lambda fraction: abs(fraction - true))


def test_a_conflict_between_the_first_label_and_the_third():
    with pytest.raises(fr.NotRealizableError, match="point 0 has the labels 0 and 2"):
        fr.alpha_boost(PERFECT, fr.Sample(X, [(0, 0), (1, 1), (0, 2)]))


def test_sparsification_tries_one_less_than_each_power_of_two():
    """Each voter errs on its own two fifths, so fewer than five never fit."""
    five = fr.line(5)
    votes = [fr.Classifier(five, ("--+++" * 2)[k : k + 5]) for k in range(5)]
    data = fr.Sample(five, enumerate("+++++"))
    sizes = {len(fr.sparsify(votes * 4, data, rng=seed)) for seed in range(12)}
    assert {7, 15} <= sizes <= {7, 15, 20}
    assert fr.sparsify([c], P, U=U) == (c,)


def test_a_set_has_no_order():
    with refused("order"):
        fr.granular_cascade({LEFT, RIGHT}, [U, U])
    with refused("order"):
        fr.sparsify({LEFT, RIGHT}, P)


@pytest.mark.parametrize(("total", "shown"), [(10**9 - 1, "1/999999999"), (10**9, "≈1e-09")])
def test_an_error_prints_exactly_while_it_is_short(total, shown):
    data = fr.LabeledDistribution.from_weights(THREE.space, {(0, 1): 1, (1, 1): total - 1})
    run = fr.alpha_boost(fr.scripted(ONE_MISTAKE), data, rounds=1)
    assert f"error={shown}," in repr(run.rounds[0])


def test_an_error_of_exactly_a_third_passes_on_the_last_try():
    run = fr.alpha_boost(fr.scripted(ONE_MISTAKE), THREE, tries=1)
    assert run.rounds[0].error == Fraction(1, 3)
