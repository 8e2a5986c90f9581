"""Claims as a theorist writes them get a proof, and their false variants a counterexample."""

from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust import Classifier, Distribution, LabeledDistribution, Region
from finite_robust.checking.solver.back.finite import Finite
from tests.solver import algebra
from tests.solver.verdicts import KEEP_SOURCE, redefined


@pytest.mark.parametrize("keep_source", KEEP_SOURCE)
@pytest.mark.parametrize("name", [f.__name__ for f in algebra.CLAIMS])
def test_it_is_proved_and_its_variant_is_refuted(name, keep_source):
    claim = fr.claim(redefined(algebra, keep_source)[name], length=2)
    assert fr.check(claim, engine="solver").outcome == "proved"
    broken = fr.check(claim, over={"true": [False]}, engine="solver")
    assert (broken.outcome, broken.smallest) == ("refuted", True)


@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_a_tuple_has_exactly_its_length(engine):
    seen = set()

    def f(Rs: tuple[Region, Region]):
        return seen.add(Rs) is None

    verdict = fr.check(f, engine=engine, points=2)
    assert (len(seen), set(map(len, seen))) == (4 + 16, {2})
    assert "lists" not in verdict.scope


def test_distributions_with_one_support_need_not_be_equal():
    def two(D: Distribution, E: Distribution):
        return D.support != E.support or D == E

    def one_label(P: LabeledDistribution, c: Classifier):
        Q = P.marginal().labeled(c)
        return P.marginal() != Q.marginal() or P.support != Q.support or P == Q

    def never(D: Distribution, E: Distribution):
        return D != E

    for f in two, one_label, never:
        assert fr.check(f).outcome == "refuted"


def test_a_side_that_was_a_float_prints_as_one():
    assert str(fr.at_most(Fraction(1, 3**30), 0.7788007830714049)) == (
        f"1/{3**30} ≤ 0.7788007830714049"
    )


def test_the_scope_names_a_constant_that_kept_its_default():
    def f(D: Distribution, R: Region, bound=Fraction(3, 2)):
        return D.mass(R) <= bound

    assert fr.check(f).scope.endswith("bound = 3/2")


def test_sorting_the_points_loses_no_counterexample(monkeypatch):
    """Two distributions, or two labels, may need opposite orders."""

    def two(D: Distribution, E: Distribution, R: Region):
        return not (D.mass(R) == Fraction(6, 7) and E.mass(R) == Fraction(1, 7))

    def labels(P: LabeledDistribution, R: Region):
        return not P.probability({1: R}) == P.probability({-1: ~R}) == Fraction(1, 2)

    def sets(R: Region, S: Region):
        return not (R - S and S - R and R & S)

    def sizes():
        verdicts = (fr.check(f, engine="solver") for f in (two, labels, sets))
        return [(verdict.points, verdict.smallest) for verdict in verdicts]

    sorting = sizes()
    monkeypatch.setattr(Finite, "_sorted_points", lambda self: ())
    assert sorting == sizes() == [(2, True), (2, True), (3, True)]


@pytest.mark.parametrize("arguments", [(True, False), ([False],), ((fr.at_most(1, 0),), "name")])
def test_a_premise_that_would_be_ignored_is_refused(arguments):
    with pytest.raises(fr.InvalidInputError, match="assume"):
        fr.assume(*arguments)


def test_a_claim_may_use_up_a_listed_list():
    def f(ks, R: Region):
        return not ks or ks.pop() > len(R)

    assert fr.check(f, over={"ks": [[2]]}, points=2).outcome == "refuted"
