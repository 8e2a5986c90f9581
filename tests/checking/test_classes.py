from typing import Annotated

from hypothesis import Phase, find, settings

import finite_robust as fr


def test_a_claim_that_looks_at_the_members_gets_them_in_every_order():
    seen = set()

    def anything(H: fr.HypothesisClass):
        return seen.add((len(H.space), tuple(H))) is None

    verdict = fr.check(anything, points=2, engine="exhaustive")
    assert (verdict.outcome, len(seen)) == ("unrefuted", 5 + 65)
    verdict = fr.check(anything, points=3, engine="exhaustive", effort="short")
    assert verdict.outcome == "sampled"
    assert "classes in one order each" in verdict.scope


def test_a_claim_that_only_asks_for_sizes_and_dimensions_needs_one_order():
    def small(H: fr.HypothesisClass):
        return 2 ** fr.vc_dimension(H | H) <= max(1, len(H))

    verdict = fr.check(small, points=3, engine="exhaustive")
    assert (verdict.outcome, verdict.tried) == ("unrefuted", 4 + 16 + 256)


def test_other_orders_are_drawn_before_a_size_is_ruled_out():
    def ascending(H: fr.HypothesisClass):
        return len(H) < 2 or H[0](0) <= H[1](0)

    def ascending_and_small(H: fr.HypothesisClass):
        return ascending(H) and len(H) < 5

    def ascending_beyond_one_point(H: fr.HypothesisClass):
        return len(H.space) == 1 or ascending(H)

    assert fr.check(ascending, points=2).outcome == "refuted"
    assert fr.check(ascending_and_small).points == 1
    verdict = fr.check(ascending_beyond_one_point, points=3)
    assert (verdict.points, verdict.smallest) == (2, True)


def test_a_smallest_counterexample_has_a_column_per_member():
    @fr.claim
    def closed(H: fr.HypothesisClass, k: Annotated[int, [1, 3]]):
        return len(H.majorities(k)) == len(H)

    verdict = fr.check(closed)
    assert (verdict.points, verdict.smallest, len(verdict.counterexample["H"])) == (3, True, 3)
    assert "H[2]" in str(verdict)


def test_random_classes_come_with_data_that_they_fit():
    fits = []

    @fr.claim
    def look(H: fr.HypothesisClass, P: fr.LabeledDistribution):
        if 0 < 20 * len(H) < 2 ** len(P):  # chance alone would seldom do it
            fits.append(fr.risk(fr.erm(H)(P), P) == 0)
        return True

    fr.check(look, engine="random", examples=200)
    assert len(fits) / 5 < sum(fits) < len(fits)


def test_the_strategy_reaches_unsorted_classes_that_hold_a_given_member():
    c = fr.Classifier(fr.line(5), "0⊥120")
    classes = fr.strategies.hypothesis_classes(c.space, 3, max_size=4, holding=c)
    generating = settings(phases=[Phase.generate], max_examples=3000)
    H = find(classes, lambda H: len(H) == 4 and H[0] != c, settings=generating)
    assert c in H


def test_random_classes_of_low_dimension_are_common():
    """These fail only on classes that are large for their VC dimension.

    200 draws miss the second for about one seed in 80, so one miss among five is allowed.
    """

    def robust_loss(U: fr.Perturbation, H: fr.HypothesisClass):
        fr.assume(U.is_reflexive())
        return fr.vc_dimension(fr.robust_loss_class(H, U)) <= fr.vc_dimension(H)

    def online(H: fr.HypothesisClass):
        return fr.littlestone_dimension(H) <= fr.vc_dimension(H) + 1

    for f in robust_loss, online:
        outcomes = [fr.check(f, engine="random", rng=seed).outcome for seed in range(5)]
        assert outcomes.count("refuted") >= 4
