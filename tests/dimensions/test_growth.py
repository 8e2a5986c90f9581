"""The growth function, against brute force."""

import pytest

import finite_robust as fr
from finite_robust.dimensions import growth
from finite_robust.dimensions.search import incumbent as searching, splits
from tests.dimensions import literal
from tests.instances import answers_of, refused, seeded


@pytest.mark.parametrize("answers", ["+-", "++-", "+-⊥", "++--+-⊥", "012", "ab⊥c", "+⊥", "⊥"])
def test_it_is_that_of_brute_force(answers):
    rng = seeded(answers)
    for _ in range(40):
        X = fr.line(rng.randint(1, 6))
        rows = ["".join(rng.choices(answers, k=len(X))) for _ in range(rng.randint(0, 25))]
        H = fr.HypothesisClass(X, rows)
        members = [*map(answers_of, H)]
        for m in range(len(X) + 2):
            assert fr.growth_function(H, m) == literal.growth(members, X, m)


def test_a_class_that_meets_sauers_bound_needs_no_long_search():
    assert fr.growth_function(fr.intervals(fr.line(60)), 30) == 30 * 31 // 2 + 1
    assert fr.growth_function(fr.thresholds(fr.line(1500)), 1200) == 1201
    assert fr.growth_function(fr.thresholds(fr.line(5)), 10**30) == 6


def test_a_search_that_runs_out_of_time_has_bounds():
    H = fr.rectangles(fr.grid(7, 7))
    with pytest.raises(fr.OutOfTimeError, match="growth function at 20") as caught:
        fr.growth_function(H, 20, seconds=0.2)
    partial = caught.value
    assert len(partial.witness) <= 20
    assert len(literal.patterns([*map(answers_of, H)], partial.witness)) == partial.lower
    assert partial.lower < partial.upper <= len(H)


@pytest.mark.parametrize("m", [-1, 2.5, "many", None])
def test_m_is_a_whole_number(m):
    with refused("number of points"):
        fr.growth_function(fr.thresholds(fr.line(3)), m)


def test_bounds_hold_wherever_the_time_runs_out(monkeypatch):
    """Also in the search for the VC dimension, which gives Sauer's bound."""
    H = fr.rectangles(fr.grid(4, 3))
    members, exact, lowers = [*map(answers_of, H)], fr.growth_function(H, 6), set()
    for name in ("_GLANCE", "_LECTURE"):
        monkeypatch.setattr(splits, name, 10**9)
    for ticks in range(0, 80, 2):
        monkeypatch.setattr(searching, "monotonic", iter(range(10**9)).__next__)
        with pytest.raises(fr.OutOfTimeError, match="growth function at 6") as caught:
            fr.growth_function(H, 6, seconds=ticks)
        partial = caught.value
        assert len(literal.patterns(members, partial.witness)) == partial.lower <= exact
        assert exact <= partial.upper
        lowers.add(partial.lower)
    assert len(lowers) > 2


def test_a_shattered_set_is_the_first_lower_bound(monkeypatch):
    """The time runs out just after the search for the VC dimension."""

    def stop(places, height, bounds, search):
        monkeypatch.setattr(searching, "monotonic", lambda: float("inf"))
        search.check()

    monkeypatch.setattr(growth, "_branch", stop)
    H = fr.rectangles(fr.grid(4, 3))
    with pytest.raises(fr.OutOfTimeError) as caught:
        fr.growth_function(H, 5, seconds=100)
    partial = caught.value
    assert len(literal.patterns([*map(answers_of, H)], partial.witness)) == partial.lower == 2**4
