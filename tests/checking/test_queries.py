from fractions import Fraction
from typing import Annotated

import pytest

import finite_robust as fr
from finite_robust.checking.solver.engine import Solving


def test_find_gives_a_smallest_example_or_none():
    def three_parts(R: fr.Region, S: fr.Region):
        return bool(R - S and S - R and R & S)

    assert len(fr.find(three_parts)["R"].space) == 3
    assert fr.find(three_parts, points=2) is None
    with pytest.raises(fr.OutOfTimeError, match="no instance so far"):
        fr.find(three_parts, seconds=0)


def test_maximize_says_whether_it_saw_everything():
    def cut(U: fr.Perturbation, R: fr.Region):
        return sum(len(U(x) - R) for x in R)

    def spread(D: fr.Distribution, R: fr.Region):
        return D.mass(R) * D.mass(~R)

    best = fr.maximize(cut, points=3)
    assert (best.value, cut(**best.instance), best.exhaustive) == (2, 2, True)
    assert not fr.maximize(cut, examples=5).exhaustive
    best = fr.maximize(spread, points=2)
    assert (best.value, best.exhaustive, best.proved) == (Fraction(1, 4), True, True)
    best = fr.maximize(spread, engine="random")
    assert (best.value, best.exhaustive, best.proved) == (Fraction(1, 4), False, False)


def test_a_supremum_that_is_not_attained_says_so():
    def below_half(D: fr.Distribution, R: fr.Region):
        fr.assume(2 * D.mass(R) < 1)
        return D.mass(R)

    best = fr.maximize(below_half)
    assert (best.value, best.proved, best.attained) == (Fraction(1, 2), True, False)
    assert Fraction(1, 3) < below_half(**best.instance) < best.value
    assert "no instance attains" in str(best)


def test_the_tightest_instance_comes_from_the_solver():
    def slack(D: fr.Distribution, R: fr.Region):
        fr.assume(D.mass(R) <= Fraction(40, 97))
        return fr.at_most(D.mass(R), "1/2")

    assert fr.check(slack, effort="full").tightest.lhs == Fraction(40, 97)


def test_find_gives_none_only_where_there_is_none():
    def never(U: fr.Perturbation):
        return str(len(U.space)) == "13"

    def long(Rs: list[fr.Region]):
        return len(Rs) > 20

    assert fr.find(never, points=2) is None
    assert fr.find(fr.claim(long, length=2), points=2) is None
    for condition, options in (never, {"engine": "random"}), (long, {"points": 2}):
        with pytest.raises(fr.UndecidedError, match="one may exist.*random instances"):
            fr.find(condition, **options)


def test_maximize_needs_a_number():
    def region(R: fr.Region):
        return R

    def nothing(R: fr.Region):
        fr.assume(False)

    with pytest.raises(fr.InvalidInputError, match="value to maximize"):
        fr.maximize(region)
    with pytest.raises(fr.UndecidedError, match="no value"):
        fr.maximize(nothing, points=2)


def statuses(f, **options):
    return {name: premise.status for name, premise in fr.check_premises(f, **options).items()}


def test_a_premise_is_redundant_only_with_a_proof():
    def algebraic(D: fr.Distribution, R: fr.Region, S: fr.Region):
        fr.assume(R <= R, "always")
        fr.assume(D.mass(R) > 0, "some mass")
        fr.assume(R <= S)
        return D.given(R).mass(S) == 1

    def counting(R: fr.Region):
        fr.assume(R, "some point")
        return len(R) >= 0

    def listed(k: Annotated[int, [1, 2]]):
        fr.assume(k > 1, "large")
        return k > 0

    line = f"line {algebraic.__code__.co_firstlineno + 3}"
    assert statuses(algebraic) == {"always": "redundant", "some mass": "needed", line: "needed"}
    assert statuses(counting, points=3) == {"some point": "undecided"}
    assert statuses(listed) == {"large": "redundant"}
    with pytest.raises(fr.InvalidInputError, match="false even with"):
        fr.check_premises(lambda k: False, over={"k": [1]})


def test_a_proof_that_is_handed_over_is_not_repeated(monkeypatch):
    def f(R: fr.Region, S: fr.Region):
        if R - S and S - R and R & S:
            fr.assume(R <= S, "on three points")
            return False
        return True

    verdict = fr.check(f)
    prove = Solving.prove

    def without_a_premise_only(self, deadline):
        assert self.tally.claim.dropped
        prove(self, deadline)

    monkeypatch.setattr(Solving, "prove", without_a_premise_only)
    assert statuses(f, verdict=verdict) == {"on three points": "needed"}
    for wrong, message in (True, "must be a Verdict"), (verdict, "is about f"):
        with pytest.raises(fr.InvalidInputError, match=message):
            fr.check_premises(lambda: True, verdict=wrong)


NAMES = fr.Space(["a'\"\n\\", ("b", 1), frozenset({2, "c"}), None, 0.5, *range(40)])
LONG = Fraction(1, 10**5000)


@pytest.mark.parametrize(
    "value",
    [
        fr.ball(fr.grid(7, 7), 1, "l1"),
        fr.ball(fr.point_cloud([[0.1, "1/3"], [2, 3]]), 5, "l2"),
        fr.Classifier(NAMES, lambda x: fr.ABSTAIN if x is None else (x,)),
        fr.Distribution(fr.line(2), [LONG, 1 - LONG]),
        fr.Sample(NAMES, [(None, "y")] * 40),
        fr.uniform(fr.cube(2)).labeled(fr.Classifier(fr.cube(2), "+-+-")),
        fr.intervals(fr.line(9)),
        [NAMES.everything(), NAMES.nothing()],
        {"k": {Fraction(1, 3), float("inf")}},
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_counterexample_is_source_code(value):
    def f(X, fr, Fraction):
        return False

    verdict = fr.check(f, over={"X": [value], "fr": [1], "Fraction": [Fraction(1, 2)]})
    names = {}
    exec(verdict.to_python(), names)
    assert {name: names[name] for name in verdict.counterexample} == verdict.counterexample


def test_what_has_no_source_or_proof_is_refused():
    with pytest.raises(fr.InvalidInputError, match="cannot be written"):
        fr.check(lambda f: False, over={"f": [print]}).to_python()
    survived = fr.check(lambda k: True, over={"k": [1]})
    for export in (survived.to_python, survived.to_smtlib):
        with pytest.raises(fr.InvalidInputError, match="is unrefuted"):
            export()
