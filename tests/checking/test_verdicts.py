"""A verdict is about the claim as its reader takes it."""

import copy
import pickle
import time
from fractions import Fraction
from typing import Annotated

import hypothesis
import pytest
from hypothesis import strategies as st

import finite_robust as fr
from finite_robust.checking.solver.engine import Solving


@pytest.mark.parametrize("sequence", [list[fr.Region], tuple[fr.Region, ...]])
def test_a_list_is_any_list(sequence):
    def short(Rs):
        return len(Rs) < 7

    def true(Rs):
        return len(Rs) < 100

    verdict = fr.check(short, over={"Rs": sequence})
    assert (verdict.outcome, len(verdict.counterexample["Rs"])) == ("refuted", 7)
    assert fr.check(fr.claim(short, length=3), over={"Rs": sequence}).outcome == "proved"
    verdict = fr.check(true, over={"Rs": sequence})
    assert (verdict.outcome, verdict.is_complete) == ("unrefuted", False)
    assert "lists of up to 3" in verdict.scope


def test_a_longer_list_might_fail_on_fewer_points():
    def f(Rs: list[fr.Region]):
        return len(Rs) < 50 and len(Rs[0]) < 2

    assert not fr.check(f).smallest
    assert fr.check(fr.claim(f, length=3)).smallest


@pytest.mark.parametrize("engine", ["auto", "exhaustive", "random"])
def test_a_quantified_space_has_no_distances(engine):
    def f(R: fr.Region):
        return len(R) < 2 or fr.ball(R.space, 1, "l1") == fr.ball(R.space, 1, "linf")

    def same_balls(X: fr.Space):
        return fr.ball(X, 1, "l1") == fr.ball(X, 1, "linf")

    with pytest.raises(fr.InvalidInputError, match="over="):
        fr.check(f, engine=engine)
    assert fr.check(same_balls, over={"X": [fr.line(3), fr.grid(2, 2)]}).points == 4


def test_the_space_of_a_counterexample_is_an_ordinary_line():
    verdict = fr.check(lambda Rs: len(Rs[0]) < 2, over={"Rs": list[fr.Region]})
    for space in verdict.space, verdict.counterexample["Rs"][0].space:
        assert fr.ball(space, 1)(0) == {0, 1}


@pytest.mark.parametrize(
    "wrong",
    [
        lambda h, P: not h.region(0),
        lambda h, P: all(h(x) != 0 for x in h.space),
        lambda h, P: P(0, 0) == 0,
        lambda h, P: all(y != 2 for _, y in P),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "random"])
def test_a_label_that_the_claim_does_not_have(wrong, engine):
    with pytest.raises(fr.InvalidInputError, match="not a label of this claim"):
        fr.check(wrong, over={"h": fr.Classifier, "P": fr.LabeledDistribution}, engine=engine)


def test_inequalities_are_equal_as_truth_values():
    def f(D: fr.Distribution, R: fr.Region):
        return fr.at_most(D.mass(R), "1/2") == fr.at_most(2 * D.mass(R), 1)

    def g(R: fr.Region):
        return fr.at_most(len(R), 1) != False  # noqa: E712

    assert fr.check(f)
    assert fr.check(g).points == 2


@fr.claim
def lemma(U: fr.Perturbation, h: fr.Classifier):
    fr.assume(U <= U, "always")
    return fr.robust_region(h, U) <= h.space.everything()


@pytest.mark.parametrize("engine", ["auto", "exhaustive", "random"])
def test_a_verdict_names_its_conventions_and_premises(engine):
    def f(U: fr.Perturbation, h: fr.Classifier, g: fr.PartialClassifier):
        fr.assume(U.is_reflexive(), "reflexive")
        return lemma(U, h)

    verdict = fr.check(f, engine=engine, points=None if engine == "auto" else 2)
    assert verdict.premises == ("reflexive", "always")
    assert "2 labels, ±1; only g may abstain; assuming reflexive, always" in verdict.scope
    assert "classifiers never abstain" in fr.check(lemma, points=1).scope


def test_a_premise_with_no_name_is_quoted():
    def helper(R):
        fr.assume(len(R) > 0)

    def f(R: fr.Region):
        helper(R)
        return bool(R)

    assert "assuming len(R) > 0" in fr.check(f).scope


def test_the_order_of_a_class():
    def ties(H: fr.HypothesisClass, c: fr.Classifier):
        fr.assume(len(H) == 2 ** len(H.space))
        return len(fr.erm(H)(fr.uniform(H.space, [0]).labeled(c)).region(1)) < 3

    assert fr.check(ties, engine="exhaustive").points == 2
    assert fr.check(ties, examples=2000).outcome == "refuted"


def test_random_instances_are_a_second_witness_to_a_proof(monkeypatch):
    def f(U: fr.Perturbation):
        return len(U.space) < 6

    monkeypatch.setattr(Solving, "prove", lambda self, deadline: setattr(self, "proof", "wrong"))
    assert fr.check(f, examples=100).outcome == "refuted"


def test_the_new_kinds_show_save_and_draw(tmp_path):
    def f(x: fr.Point, zs: tuple[fr.Point, fr.Point], eps: float):
        return len({x, *zs}) < 3 or eps >= 0

    verdict = fr.check(f)
    found, names = verdict.counterexample, {}
    exec(verdict.to_python(), names)
    fr.save(tmp_path / "found.json", **found)
    assert fr.load(tmp_path / "found.json") == found == {name: names[name] for name in found}
    assert (verdict.space, set(verdict.marked)) == (fr.line(3), {"x", "zs[0]", "zs[1]"})
    assert isinstance(found["eps"], Fraction)
    assert "zs[1]" in fr.to_tikz(verdict).replace("{", "").replace("}", "")


def test_claims_and_verdicts_can_be_copied():
    for copied in copy.copy(lemma), copy.deepcopy(lemma), pickle.loads(pickle.dumps(lemma)):
        assert fr.check(copied).outcome == "proved"
    verdict = fr.check(lambda R: not R, over={"R": fr.Region})
    again = pickle.loads(pickle.dumps(verdict))
    assert (again, again.why) == (verdict, verdict.why)


@pytest.mark.parametrize(
    "values",
    [st.lists(st.integers(0, 5), min_size=1), [[3], (4,)], [[[3]]], [{3}], [{3: 4}]],
    ids=["drawn", "mixed", "nested", "set", "dict"],
)
def test_a_claim_may_change_what_it_is_given(values):
    def f(xs):
        if not isinstance(xs, tuple):
            xs.clear()
        return False

    assert len(fr.check(f, over={"xs": values}).counterexample["xs"]) == 1


def test_hypothesis_assume_is_a_premise_or_is_refused():
    def drawn(k: Annotated[int, st.integers(0, 9)]):
        hypothesis.assume(k > 3)
        return k > 3

    def listed(R: fr.Region):
        hypothesis.assume(R)
        return len(R) > 0

    assert fr.check(drawn).premises == ("hypothesis.assume",)
    with pytest.raises(fr.InvalidInputError, match=r"write fr\.assume"):
        fr.check(listed)  # the tests turn Hypothesis's warning into an error


def test_instances_are_not_counted_past_the_deadline():
    def f(X: fr.Space):
        return str(len(X)) != ""

    start = time.process_time()
    assert fr.check(f, points=10**5000, seconds=0.05).outcome == "inconclusive"
    assert time.process_time() - start < 5


def test_a_number_of_5000_digits_is_printed():
    def f(R: fr.Region, k=10**5000):
        return fr.at_most(k, Fraction(1, k))

    assert "≰" in str(fr.check(f))


@pytest.mark.parametrize("engine", ["auto", "exhaustive", "random"])
def test_a_size_that_is_too_large_for_the_claim_ends_the_search(engine):
    def f(R: fr.Region):
        with fr.limits(hypotheses=16):
            return len(fr.all_classifiers(R.space)) > 1

    def always(R: fr.Region):
        return bool(fr.cube(64).everything())

    verdict = fr.check(f, engine=engine, points=8)
    assert (verdict.outcome, verdict.points) == (
        "sampled" if engine == "random" else "unrefuted",
        4,
    )
    assert "on 5 points the claim passes a limit" in verdict.scope
    assert not verdict.is_complete
    with pytest.raises(fr.TooLargeError):
        fr.check(always, engine=engine)


def test_the_effort_is_short_or_takes_its_time(monkeypatch):
    def f(R: fr.Region, D: fr.Distribution):
        return str(R) != ""

    monkeypatch.setattr("finite_robust.checking.effort.FULL_SECONDS", 0.5)
    monkeypatch.delenv("FINITE_ROBUST_EFFORT")
    assert fr.check(f).seconds >= 0.5
    assert fr.check(f, points=2, effort="short") == fr.check(f, points=2, effort="short")
    with pytest.raises(fr.InvalidInputError, match='"full" or "short"'):
        fr.check(f, effort="quick")


def test_floats_are_read_as_they_were_typed():
    def f(h: fr.Classifier, P: fr.LabeledDistribution, e=0.7):
        fr.assume(fr.risk(h, P) <= e)
        return 1 - fr.risk(h, P) >= 1 - e

    def never_a_third(D: fr.Distribution, R: fr.Region):
        return D.mass(R) not in {1 / 3}

    assert fr.check(f)
    assert fr.check(f, over={"e": [0.1, 0.7]})
    assert fr.check(lambda e: 1 - e == Fraction(3, 10), over={"e": st.just(0.7)})
    assert fr.check(lambda r: type(r) is float, over={"r": [2**0.5]})
    assert not fr.check(never_a_third)


def test_a_grid_of_real_numbers_is_not_all_of_them():
    assert fr.check(lambda e: e != 77, over={"e": float}, engine="exhaustive").outcome == "sampled"
    assert fr.check(lambda e: e != 77, over={"e": float}).counterexample == {"e": 77}
    assert fr.check(lambda e: e * e >= 0, over={"e": float}).outcome == "proved"


def test_the_solver_goes_on_to_longer_lists():
    def f(Rs: list[fr.Region], D: fr.Distribution):
        fr.assume(all(D.mass(R) == Fraction(7, 36) for R in Rs))
        return len(Rs) < 5 or D.mass(Rs[0].union(*Rs)) < Fraction(35, 36)

    verdict = fr.check(f, seconds=100, examples=1)
    assert (len(verdict.counterexample["Rs"]), verdict.engine) == (5, "solver")


def test_nearest_is_by_ratio():
    verdict = fr.check(
        lambda pair: fr.at_most(*pair), over={"pair": [(0, "1/100"), (1, 2), (-1, 0)]}
    )
    assert (verdict.tightest.lhs, verdict.nearest.lhs) == (0, 1)
    assert verdict.nearest_instance == {"pair": (1, 2)}
