"""The random engine alone refutes conjectures that chance would not."""

from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.checking.random.comparison_log import ComparisonLog
from tests.checking.conjectures import FALSE


@pytest.mark.parametrize("conjecture", FALSE, ids=lambda f: f.__name__)
def test_a_false_conjecture_is_refuted(conjecture):
    verdict = fr.check(conjecture, engine="random", examples=30_000)
    assert verdict.outcome == "refuted"
    assert not conjecture(**verdict.counterexample)


def test_a_counterexample_does_not_depend_on_the_pauses(monkeypatch):
    def f(R: fr.Region, eps: Fraction):
        fr.assume(Fraction(1234, 10_000) < eps < Fraction(1236, 10_000))
        return len(R) < 2

    whole = fr.check(f, engine="random", examples=5000)
    monkeypatch.setattr("finite_robust.checking.engines.Engines.can_solve", False)
    monkeypatch.setattr("finite_robust.checking.schedule._FIRST_TURN", 0.001)
    assert fr.check(f, seconds=100).counterexample == whole.counterexample


def below(k, bound=3):
    return 0 <= k < bound


def test_a_log_notes_comparisons_and_changes_no_answer():
    limit = Fraction(5, 2)

    def f(ks, *, extra=lambda k: k == 1):
        return all(below(k) for k in ks) and fr.at_most(max(map(Fraction, ks)), limit) and extra(1)

    noted = ComparisonLog(f)
    for ks in [1, 2], [3], [-1, 9]:
        assert bool(noted.function(ks)) == bool(f(ks))
    noted.reset()
    noted.function([2])
    assert [(left, right) for _, _, left, right in noted.log] == [(0, 2), (2, 3), (2, limit)]


def test_a_function_with_no_source_runs_as_it_is():
    names = {"fr": fr}
    exec("def f(D: fr.Distribution, R: fr.Region): return fr.at_most(D.mass(R), 1)", names)
    assert ComparisonLog(names["f"]).function is names["f"]
    assert fr.check(names["f"], engine="random", examples=500).outcome == "sampled"


def test_costly_instances_get_no_more_work_than_cheap_ones():
    sizes = []

    def f(R: fr.Region):
        sizes.append(len(R.space))
        return all(k >= 0 for k in range(3000 if len(R.space) > 6 else 1))

    fr.check(f, engine="random", examples=1200)
    guided = sizes[-1000:]
    assert 0 < sum(size > 6 for size in guided) < 80
