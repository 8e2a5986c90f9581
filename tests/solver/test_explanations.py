"""Where there is no proof, the verdict names the place, the construct, and what to write."""

import inspect
from fractions import Fraction
from typing import Annotated

import pytest

import finite_robust as fr
from finite_robust import Distribution, HypothesisClass, Perturbation, Region
from finite_robust.checking.solver.front import trace
from tests.solver.verdicts import defined


def reason(f):
    verdict = fr.check(f, engine="solver", points=4)
    assert verdict.outcome not in ("proved", "refuted")
    return verdict.no_proof_because


def place(f):
    """Of the line that is marked "here"."""
    lines, first = inspect.getsourcelines(f)
    [line] = [first + i for i, text in enumerate(lines) if text.endswith("# here\n")]
    return f"({f.__name__}, line {line})"


def catches(R: Region):
    try:  # here
        return R <= R
    except TypeError:
        return False


def rounds(R: Region):
    share = len(R) / len(R.space)  # here
    return share <= 1


def sorts(R: Region):
    points = sorted(R)  # here
    return len(points) == len(R)


def identical(R: Region):
    return R.copy() is R  # here


def reuses(R: Region):
    points = (x for x in R)
    return all(x in R for x in points) and all(x in R for x in points)  # here


def carries(R: Region):
    n = 0
    for _ in R:
        n = 2 * n + 1  # here
    return n >= 0


def numerator(mass):
    return mass.numerator  # here


def helped(D: Distribution, R: Region):
    return numerator(D.mass(R)) >= 0


@pytest.mark.parametrize(
    ("f", "at", "construct", "advice"),
    [
        (catches, catches, "`try`", ""),
        (rounds, rounds, "a float", "Fraction(a, b)"),
        (sorts, sorts, "one by one", "a comprehension"),
        (identical, identical, "`is`", "use =="),
        (reuses, reuses, "an iterator more than once", "make a list"),
        (carries, carries, "carries n", "fr.invariant"),
        (helped, numerator, ".numerator", ""),
    ],
)
def test_a_construct_that_is_not_followed(f, at, construct, advice):
    before, found, after = reason(f).partition(place(at))
    assert (construct in before, bool(found), advice in after) == (True, True, True)


def test_an_error_that_the_premises_do_not_rule_out():
    def f(U: Perturbation, D: Distribution):
        X = U.space
        fr.assume(U @ U <= U and not (U & fr.identity(X)).diamond(X.everything()), "a strict order")
        return min(D(x) for x in U.box(X.nothing())) >= 0  # here

    assert f"min may get no elements {place(f)}, and the premises before it" in reason(f)


def test_what_needs_more_than_inequalities_at_points():
    def double_counting(U: Perturbation):
        return sum(len(U(x)) for x in U.space) == sum(len(U.inverse()(x)) for x in U.space)

    assert "double counting" in reason(double_counting)


def on_entry(Rs: list[Region]):
    union = Rs[0].space.nothing()
    for R in Rs:
        fr.invariant(Rs[0] <= union)  # here
        union |= R
    return union >= Rs[0]


def in_the_step(Rs: list[Region]):
    common = Rs[0]
    for R in Rs:  # here
        fr.invariant(common == Rs[0])
        common = R & common & common
    return common <= Rs[0]


def at_the_end(H: HypothesisClass):
    total = Fraction(0)
    for _ in H:
        fr.invariant(total >= -1)
        total += 1
    return total >= 0


@pytest.mark.parametrize(
    ("f", "failure", "state"),
    [
        (on_entry, f"does not hold on entry {place(on_entry)}", "Rs = [{0}"),
        (in_the_step, f"is not kept in the step {place(in_the_step)}", "common before = {0}"),
        (at_the_end, "does not give the conclusion at the end", "total at the end = -"),
    ],
)
def test_a_wrong_invariant_refutes_nothing_and_shows_a_state(f, failure, state):
    said = reason(f)
    assert failure in said
    assert state in said


def test_with_no_source_it_says_where_to_type_the_claim():
    source = "def f(R: fr.Region): return all(x in R for x in R)"
    said = reason(defined(source, {"fr": fr}, keep_source=False)["f"])
    assert "no source" in said
    assert "python -m finite_robust" in said


def many_values(R: Region, j: Annotated[int, range(16)], k: Annotated[int, range(17)]):
    return len(R) + j + k >= 0


def many_classes(Hs: list[HypothesisClass]):
    return all(len(H) >= 0 for H in Hs)


def one_way_is_lost(R: Region):
    marks = [0]
    if len(R) > 2:
        marks.append(1)
    return len(marks) == 1 or len(R) / 3 > 0  # here


def many_steps(R: Region):
    return all(k >= 0 for k in range(1000))


@pytest.mark.parametrize(
    ("f", "words"),
    [
        (many_values, "k has too many values"),
        (many_classes, "Hs is a list of classes of any length"),
        (one_way_is_lost, f"rounds it {place(one_way_is_lost)}"),
        (many_steps, "too many steps"),
    ],
)
def test_a_limit_is_named(f, words, monkeypatch):
    monkeypatch.setattr(trace, "_MOST_STEPS", 500)
    assert words in reason(f)
