"""Claims as a theorist writes them get a proof, and their false variants a counterexample."""

from dataclasses import dataclass
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust import Classifier, Distribution, LabeledDistribution, Perturbation, Region
from finite_robust.checking.solver import encoding

Hypotheses = list[Classifier]


@dataclass(frozen=True)
class Stage:
    h: Classifier
    U: Perturbation

    def robust(self):
        return fr.robust_region(self.h, self.U)


def theorem_1(U: Perturbation, hs: Hypotheses, c: Classifier, D: Distribution, true=True):
    beta, epsilon, P = Fraction(3, 4), Fraction(1, 2), D.labeled(c)
    run = fr.roboost(fr.scripted(hs), U, P, beta=beta, epsilon=epsilon)
    fr.assume(all(r.robust_mass >= beta and r.error <= beta * epsilon / 2 for r in run.rounds))
    return fr.at_most(fr.robust_risk(run.predictor, U, P), epsilon if true else epsilon / 4)


def one_hypothesis(U: Perturbation, h: Classifier, P: LabeledDistribution, true=True):
    return fr.roboost(lambda data: h, U, P, rounds=2).predictor == (
        fr.selective(h, U) if true else h
    )


def vote(hs: Hypotheses, P: LabeledDistribution, true=True):
    mean = sum(fr.risk(h, P) for h in hs) / len(hs)
    return fr.risk(fr.majority(hs), P) <= (2 * mean if true else mean)


def records(U: Perturbation, W: Perturbation, h: Classifier, true=True):
    return Stage(h, U | W if true else W).robust() <= Stage(h, U).robust()


def from_the_empty_set(U: Perturbation, Rs: list[Region], true=True):
    images, sources = Region(U.space), Region(U.space, [])
    for R in Rs:
        images, sources = images | (U.image(R) if true else R), sources | R
    return images == U.image(sources)


def the_whole_space(U: Perturbation, D: Distribution, true=True):
    return +D.mass(U.box(set())) + D.mass(U.diamond(U.space)) == D.mass(U.space if true else [])


def three_voters(hs: tuple[Classifier, Classifier, Classifier], D: Distribution, true=True):
    a, b, c = hs
    lost = (D.mass(fr.disagreement(fr.majority(hs), h)) for h in (a, b, c))
    return min(lost) <= Fraction(1, 3 if true else 4)


def counting_to_zero(U: Perturbation, R: Region, true=True):
    fr.assume(U.is_reflexive() or not true)
    return len(R - U.image(R)) == 0


def plain_floats(D: Distribution, R: Region, S: Region, true=True):
    fr.assume(D.mass(R) >= 0.75 and 0.25 >= D.mass(~S))  # noqa: SIM300
    return D.mass(R & S) > 0.5 or (true and D.mass(R & S) == 0.5)


def exact_in_the_ball(
    U: Perturbation, h: Classifier, c: Classifier, P: LabeledDistribution, true=True
):
    fr.assume((fr.robust_risk(c, U, P) if true else fr.risk(c, P)) == 0)
    return fr.exact_in_ball_risk(h, c, U, P.marginal()) == fr.robust_risk(h, U, P)


def relabeling(P: LabeledDistribution, c: Classifier, true=True):
    fr.assume(fr.risk(c, P) == 0 or not true)
    return P.marginal().labeled(c) == P


def conditioning(D: Distribution, c: Classifier, R: Region, true=True):
    fr.assume(D.mass(R) > 0)
    return D.labeled(c).given(R).marginal() == (D.given(R) if true else D)


def nothing_in_common(R: Region, S: Region, true=True):
    shared, rest = R & S, R - S
    fr.assume(shared == set() and set() != R)
    return rest == (R if true else set())


def a_mass_as_a_premise(D: Distribution, R: Region, true=True):
    fr.assume(D.mass(R if true else ~R))
    return bool(R)


CLAIMS = [theorem_1, one_hypothesis, vote, records, from_the_empty_set, the_whole_space]
CLAIMS += [three_voters, counting_to_zero, plain_floats]
CLAIMS += [exact_in_the_ball, relabeling, conditioning, nothing_in_common, a_mass_as_a_premise]


@pytest.mark.parametrize("f", CLAIMS)
def test_it_is_proved_and_its_variant_is_refuted(f):
    claim = fr.claim(f, length=2)
    assert fr.check(claim).outcome == "proved"
    broken = fr.check(claim, over={"true": [False]})
    assert (broken.outcome, broken.smallest, broken.engine) == ("refuted", True, "solver")


@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_a_tuple_has_exactly_its_length(engine):
    seen = set()

    def f(Rs: tuple[Region, Region]):
        return seen.add(Rs) is None

    verdict = fr.check(f, engine=engine, points=2)
    assert (len(seen), set(map(len, seen))) == (16, {2})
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
        return [(v.points, v.smallest) for v in map(fr.check, [two, labels, sets])]

    sorting = sizes()
    monkeypatch.setattr(encoding.Finite, "_order_points", lambda *arguments: None)
    assert sorting == sizes() == [(2, True), (2, True), (3, True)]


@pytest.mark.parametrize("arguments", [(True, False), ([False],), ((fr.at_most(1, 0),), "name")])
def test_a_premise_that_would_be_ignored_is_refused(arguments):
    with pytest.raises(fr.InvalidInputError, match="assume"):
        fr.assume(*arguments)


def test_a_claim_may_use_up_a_listed_list():
    def f(ks, R: Region):
        return not ks or ks.pop() > len(R)

    assert fr.check(f, over={"ks": [[2]]}, points=2).outcome == "refuted"
