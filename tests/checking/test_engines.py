import os
import subprocess
import sys
from fractions import Fraction
from itertools import count, product
from typing import Annotated

import numpy as np
import pytest
from hypothesis import strategies as st

import finite_robust as fr
from finite_robust.checking import domains, engines, schedule
from finite_robust.checking.exhaustive import all_objects, exhaustive_search
from finite_robust.checking.random import random_search
from finite_robust.checking.sat import all_classes


@pytest.fixture(autouse=True)
def _no_solver(monkeypatch):
    monkeypatch.setattr(engines.Engines, "can_solve", False)


def true(U: fr.Perturbation, h: fr.Classifier):
    return len(U.space) > 0


def at_most_points(n):
    def f(U: fr.Perturbation):
        return len(U.space) <= n

    return f


@pytest.fixture
def clock(monkeypatch):
    """Each reading of the time takes a millisecond, so deadlines do not depend on the machine."""
    ticks = count()
    for module in (exhaustive_search, random_search, schedule, engines, all_classes):
        monkeypatch.setattr(module, "monotonic", lambda: next(ticks) / 1000)


@pytest.mark.parametrize("kind", all_objects.KINDS)
@pytest.mark.parametrize(("n", "labels"), [(1, (-1, 1)), (2, (0, 1, 2)), (3, (-1, 1))])
def test_each_object_is_listed_once_and_counted(kind, n, labels):
    values = list(all_objects.KINDS[kind].values(fr.line(n), labels))
    assert len(set(values)) == len(values) == all_objects.KINDS[kind].count(n, len(labels))


@pytest.mark.parametrize("kept", [1, 3, 2**16])
def test_the_exhaustive_engine_meets_every_instance_once(kept, monkeypatch):
    monkeypatch.setattr(domains, "_KEPT", kept)
    seen = []

    def f(R: fr.Region, U: fr.Perturbation, h: fr.Classifier):
        X = list(U.space)
        seen.append(
            (*(x in R for x in X), *(z in U(x) for x in X for z in X), *(h(x) > 0 for x in X))
        )
        return True

    verdict = fr.check(f, points=2, engine="exhaustive")
    assert sorted(seen) == sorted([*product([False, True], repeat=3), *product([0, 1], repeat=8)])
    assert (verdict.outcome, verdict.points, verdict.tried, verdict.met) == (
        "unrefuted",
        2,
        264,
        264,
    )


def test_a_claim_that_depends_on_the_order_of_points_is_refuted():
    def only_the_last(R: fr.Region):
        return {2} != R or len(R.space) != 3

    verdict = fr.check(only_the_last)
    assert (verdict.counterexample["R"], verdict.smallest) == ({2}, True)


def test_the_default_check_goes_on_at_random_and_shrinks():
    with fr.limits(instances=600):
        four, seven = fr.check(at_most_points(3)), fr.check(at_most_points(6))
    assert (four.outcome, four.points, four.smallest) == ("refuted", 4, True)
    assert (seven.points, seven.smallest) == (7, False)
    assert "fewer are not ruled out" in seven.scope
    assert not any(map(seven.counterexample["U"], range(7)))


def test_an_open_check_claims_only_what_it_covered():
    verdict = fr.check(true, examples=30)
    assert (verdict.outcome, verdict.points, verdict.tried) == ("unrefuted", 3, 4164 + 30)
    assert "up to 3 points (4,164); 30 random instances" in verdict.scope


def test_a_grid_of_masses_is_a_sample_and_rules_nothing_out():
    def coarse(D: fr.Distribution):
        return all(mass.denominator <= 4 for _, mass in D.items())

    def small(D: fr.Distribution):
        return len(D.space) < 3

    assert fr.check(coarse, points=3, engine="exhaustive").outcome == "sampled"
    assert fr.check(coarse, points=3).outcome == "refuted"
    assert not fr.check(small).smallest


def test_too_many_instances_are_sampled_or_refused():
    assert fr.check(true, points=12, examples=20).outcome == "sampled"
    with pytest.raises(fr.TooLargeError, match="instances, and the limit is 10,000,000"):
        fr.check(true, points=10**9, engine="exhaustive")
    assert fr.check(at_most_points(1), points=50, engine="exhaustive").points == 2


@pytest.mark.usefixtures("clock")
class TestDeadlines:
    @pytest.mark.parametrize("engine", ["auto", "exhaustive"])
    @pytest.mark.parametrize("points", [3, 9])
    def test_a_scope_that_was_not_covered_is_inconclusive(self, engine, points):
        verdict = fr.check(true, points=points, seconds=0.5, engine=engine)
        assert (verdict.outcome, verdict.points) == ("inconclusive", 2)
        assert "of the 4,096 on 3 points" in verdict.scope
        with pytest.raises(fr.UndecidedError, match="time ran out"):
            bool(verdict)

    def test_an_open_scope_reports_the_last_whole_size(self):
        verdict = fr.check(true, seconds=0.5)
        assert (verdict.outcome, verdict.points) == ("unrefuted", 2)

    @pytest.mark.parametrize("engine", ["auto", "exhaustive", "random"])
    def test_no_time_is_no_result(self, engine):
        assert fr.check(true, seconds=0, engine=engine).outcome == "inconclusive"

    def test_a_paused_enumeration_skips_nothing(self):
        seen = set()

        def f(U: fr.Perturbation, h: fr.Classifier):
            seen.add((U, h))
            return True

        verdict = fr.check(f, seconds=6, examples=5)
        assert verdict.points == 3
        assert sum(len(U.space) <= 3 for U, _ in seen) == 4164

    def test_random_draws_until_the_deadline(self):
        assert fr.check(true, seconds=0.25, engine="random").tried > 200
        assert fr.check(true, seconds=0.05, engine="random", examples=99).outcome == "inconclusive"


@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_ctrl_c_gives_what_is_known(engine):
    calls = count()

    def f(U: fr.Perturbation):
        if next(calls) == 20:
            raise KeyboardInterrupt
        return True

    verdict = fr.check(f, engine=engine)
    assert (verdict.outcome, verdict.interrupted, verdict.tried) == ("inconclusive", True, 20)


@pytest.mark.parametrize("engine", ["auto", "exhaustive", "random"])
def test_unmet_premises_are_vacuous(engine):
    def f(R: fr.Region):
        fr.assume(R & ~R, "impossible")
        return False

    verdict = fr.check(f, engine=engine, points=4)
    assert (verdict.outcome, verdict.met) == ("vacuous", 0)
    with pytest.raises(fr.UndecidedError, match="impossible"):
        bool(verdict)


def test_premises_that_only_large_instances_meet_give_a_sample():
    def f(U: fr.Perturbation, h: fr.Classifier):
        fr.assume(len(U.space) > 5 and U.is_reflexive() and U.is_symmetric(), "a large graph")
        return True

    verdict = fr.check(f)
    assert verdict.outcome == "sampled"
    assert verdict.met > 10


@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_an_exception_propagates_with_its_instance(engine):
    def f(R: fr.Region):
        return 1 / (len(R) - 2) < 5

    with pytest.raises(ZeroDivisionError) as caught:
        fr.check(f, engine=engine)
    assert len(caught.value.instance["R"]) == 2
    assert "∈" in caught.value.__notes__[0]


def test_a_claim_that_changes_its_answer_is_no_refutation():
    answers = iter([False, True])

    def f(R: fr.Region):
        return next(answers)

    with pytest.raises(fr.BrokenPromiseError, match="two answers"):
        fr.check(f, engine="exhaustive")


def test_tightest_is_the_least_slack():
    def f(k: Annotated[int, [0, 5, 2, 3]]):
        return fr.at_most(Fraction(k, 7), Fraction(k, 7) + abs(k - 2) + Fraction(1, 3))

    verdict = fr.check(f)
    assert (verdict.tightest.lhs, verdict.tightest_instance) == (Fraction(2, 7), {"k": 2})


def test_listed_values_are_paired_by_space_smallest_first():
    Us = [fr.identity(fr.line(n)) for n in (3, 2)]
    hs = [fr.Classifier(U.space, lambda x: 1) for U in Us]
    assert fr.check(true, over={"U": Us, "h": hs}).tried == 2
    assert fr.check(true, over={"U": Us}).tried == 4 + 8
    verdict = fr.check(at_most_points(1), over={"U": iter(Us)})
    assert (verdict.points, verdict.smallest) == (2, False)
    with pytest.raises(fr.InvalidInputError, match="no h is on line"):
        fr.check(true, over={"U": Us, "h": hs[:1]})


def test_free_arguments_on_a_large_listed_space_are_sampled():
    U = fr.ball(fr.grid(20, 20), 1, "l1")

    def f(U, h: fr.Classifier, D: fr.Distribution, S: fr.Sample, P: fr.LabeledDistribution):
        return h.space == D.space == S.space == P.space == U.space

    verdict = fr.check(f, over={"U": [U]}, examples=10)
    assert (verdict.outcome, verdict.points) == ("sampled", 400)


def test_a_strategy_fixes_the_space_and_gives_a_sample():
    def f(U: Annotated[fr.Perturbation, fr.strategies.perturbations(fr.cube(2))], R: fr.Region):
        return U.box(R).space == fr.cube(2)

    def g(k: Annotated[int, st.integers(0, 99)]):
        return k < 17

    assert fr.check(f, examples=20).outcome == "sampled"
    assert fr.check(g).counterexample == {"k": 17}
    with pytest.raises(fr.InvalidInputError, match="cannot be listed"):
        fr.check(g, engine="exhaustive")


def test_an_exception_passes_hypothesis_too():
    def f(k: Annotated[int, st.integers(0, 9)]):
        return 1 / (k - 3) < 5

    with pytest.raises(ZeroDivisionError) as caught:
        fr.check(f)
    assert caught.value.instance == {"k": 3}


def test_the_seed_decides_the_random_instances():
    def drawn(rng):
        seen = []

        def f(U: fr.Perturbation):
            return seen.append(U) is None

        fr.check(f, engine="random", examples=30, rng=rng)
        return seen

    assert drawn(1) == drawn(1) != drawn(2)
    assert drawn(np.random.default_rng(1)) == drawn(np.random.default_rng(1))


def test_a_check_prints_nothing_and_leaves_no_files(tmp_path):
    program = """
import finite_robust as fr
from hypothesis import strategies as st
def f(R: fr.Region, k): return len(R) < 3
assert not fr.check(f, over={"k": st.booleans()})
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HYPOTHESIS")}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (
        0,
        b"",
        b"",
        [],
    )


def test_a_refuted_verdict_prints_a_table():
    def f(U: fr.Perturbation, hs: list[fr.Classifier], S: fr.Sample, k: Annotated[int, [4]]):
        return fr.at_most(len(hs), 1)

    assert [line.rstrip() for line in repr(fr.check(f)).splitlines()[2:]] == [
        "point    U    hs[0]    hs[1]    S",
        "-------  ---  -------  -------  ----",
        "0        ∅    -        -        - ×1",
        "k = 4",
        "2 ≰ 1",
    ]
