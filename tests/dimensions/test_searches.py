"""What all the dimensions share: odd classes, deadlines, Ctrl-C and threads."""

import pickle
import signal
import subprocess
import sys
from functools import cache
from threading import Event

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.dimensions.search import incumbent as searching
from finite_robust.dimensions.search.splits import Splits
from finite_robust.kernels import bit_matrix
from tests.dimensions import literal
from tests.instances import refused


def with_identity(function):
    return lambda H, **options: function(H, fr.identity(H.space), **options)


DIMENSIONS = [
    fr.vc_dimension,
    fr.dual_vc_dimension,
    fr.littlestone_dimension,
    with_identity(fr.robust_shattering_dimension),
]
WITNESSES = [
    fr.largest_shattered_set,
    fr.largest_dual_shattered_set,
    fr.deepest_mistake_tree,
    with_identity(fr.largest_robustly_shattered_set),
]
X = fr.line(3)


@pytest.mark.parametrize(("dimension", "witness"), [*zip(DIMENSIONS, WITNESSES, strict=True)])
def test_the_empty_class_has_no_witness(dimension, witness):
    for H in (fr.HypothesisClass(X), fr.intervals(X)[:0]):
        assert dimension(H) == -1
        with refused("empty class"):
            witness(H)


@pytest.mark.parametrize("dimension", DIMENSIONS)
def test_only_the_labels_in_use_count(dimension):
    H = fr.HypothesisClass(X, ["111", "122", "012"])
    with refused("two labels, and the class has 3: 0, 1, 2"):
        dimension(H)
    assert dimension(H[:2]) == 1
    assert dimension(H[:1]) == dimension(fr.HypothesisClass(X, ["⊥⊥⊥"])) == 0


@pytest.mark.parametrize("function", DIMENSIONS + WITNESSES)
def test_wrong_arguments_are_refused(function):
    with refused("must be a HypothesisClass"):
        function(fr.ball(X, 1))
    for seconds in (-1, "soon", float("nan"), np.ones(2)):
        with refused("seconds"):
            function(fr.intervals(X), seconds=seconds)


@pytest.mark.parametrize("witness", WITNESSES)
def test_a_witness_is_a_value(witness):
    found = witness(fr.intervals(X), seconds=float("inf"))
    twin = pickle.loads(pickle.dumps(found))
    assert (twin, hash(twin)) == (found, hash(found))


@cache
def hard(share):
    matrix = np.random.default_rng(0).random((20000, 200)) < share
    return fr.HypothesisClass(fr.line(200), matrix), matrix


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_a_search_that_runs_out_of_time_has_bounds_and_a_witness(seconds):
    H, matrix = hard(0.5)
    with pytest.raises(fr.OutOfTimeError, match="the VC dimension is at least") as caught:
        fr.vc_dimension(H, seconds=seconds)
    partial = pickle.loads(pickle.dumps(caught.value))
    assert len(partial.witness) == partial.lower < partial.upper == 14
    assert len(np.unique(matrix[:, list(partial.witness)], axis=0)) == 2**partial.lower


@pytest.mark.parametrize(("dimension", "witness"), [*zip(DIMENSIONS, WITNESSES, strict=True)])
def test_bounds_hold_wherever_the_time_runs_out(monkeypatch, in_both_forms, dimension, witness):
    H = fr.rectangles(fr.grid(4, 3))
    exact, lowers = in_both_forms(dimension, H), set()
    monkeypatch.setattr("finite_robust.dimensions.search.splits._GLANCE", 10**9)
    monkeypatch.setattr("finite_robust.dimensions.search.splits._LECTURE", 10**9)
    for ticks in (0, 1, 2, 4, 8, 16, 32, 40):
        monkeypatch.setattr(searching, "monotonic", iter(range(10**9)).__next__)
        try:
            witness(H, seconds=ticks)
        except fr.OutOfTimeError as partial:
            found, lower, upper = partial.witness, partial.lower, partial.upper
        else:
            continue
        assert (found.depth if dimension is fr.littlestone_dimension else len(found)) == lower
        assert lower <= exact <= upper
        lowers.add(lower)
    assert len(lowers) > 1


def test_the_clock_is_read_while_a_wide_class_is_prepared(monkeypatch):
    # Its first point alone settles the dimension, so the search itself never reads the clock.
    H = fr.HypothesisClass(fr.line(5000), np.eye(2, 5000, dtype=bool))
    monkeypatch.setattr(searching, "monotonic", iter(range(10**9)).__next__)
    with pytest.raises(fr.OutOfTimeError, match="at least 0 and at most 1"):
        fr.littlestone_dimension(H, seconds=0)


def test_a_sparse_class_too_large_for_dense_tables_is_refused():
    U = fr.ball(fr.line(40000), 1)
    H = fr.neighborhoods(U)
    for search in (
        fr.littlestone_dimension,
        lambda H: fr.growth_function(H, 2),
        lambda H: fr.robust_shattering_dimension(H, U),
        lambda H: fr.SOA(H).predictor,
    ):
        with pytest.raises(fr.TooLargeError, match="tables of the class"):
            search(H)


def test_a_table_is_the_same_when_it_is_built_in_parts(monkeypatch):
    sides = [(a, a ^ 2**70 - 1) for a in range(1, 2**70, 2**70 // 150)]
    monkeypatch.setattr(bit_matrix, "BLOCK", 1)
    splits = Splits(sides, 70)
    for row in range(70):
        found = int.from_bytes(splits.table[:, row].tobytes(), "little")
        assert found == sum(
            (1 if a >> row & 1 else 2) << 2 * i for i, (a, _) in enumerate(splits.sides)
        )


@pytest.mark.parametrize("cores", [2, 7])
def test_the_witness_does_not_depend_on_the_threads(monkeypatch, cores):
    matrix = np.random.default_rng(1).random((400, 36)) < 0.5
    H = fr.HypothesisClass(fr.line(36), matrix)
    monkeypatch.setattr(searching, "_cores", lambda: 1)
    alone = fr.largest_shattered_set(H)
    monkeypatch.setattr(searching, "_cores", lambda: cores)
    monkeypatch.setattr(searching, "_ALONE", 0)
    assert literal.is_shattered(matrix, alone)
    assert all(fr.largest_shattered_set(H) == alone for _ in range(3))


def test_an_earlier_task_wins_even_if_it_finishes_later(monkeypatch):
    monkeypatch.setattr(searching, "_cores", lambda: 2)
    tasks, second_is_done = iter([0, 1]), Event()

    def loop(taken, control, answer):
        answer[0] = task = next(tasks)
        second_is_done.set() if task else second_is_done.wait()
        return task

    assert searching.Incumbent("it", None, 1, list).first_success(loop, 2, 1) == [0]


def test_an_error_in_a_thread_is_not_a_failed_search():
    def loop(taken, control, answer):
        raise MemoryError

    with pytest.raises(MemoryError):
        searching.Incumbent("it", None, 1, list).first_success(loop, 2, 1)


INTERRUPTED = """
import os, signal, threading, numpy as np, finite_robust as fr
signal.signal(signal.SIGINT, signal.default_int_handler)
from finite_robust.dimensions.search.incumbent import Incumbent
H = fr.HypothesisClass(fr.line(200), np.random.default_rng(0).random((5000, 200)) < 0.5)
check = Incumbent.check
def interrupting(search):
    if search.lower >= 8:
        os.kill(os.getpid(), signal.SIGINT)
    check(search)
Incumbent.check = interrupting
fr.vc_dimension(H)
print("went on")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_shows_the_bounds_and_ends_a_script():
    run = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (-signal.SIGINT, "")
    assert "KeyboardInterrupt\nSo far: the VC dimension is at least" in run.stderr
    assert run.stderr.endswith("at most 12.\n")


def test_a_lecture_loads_neither_numba_nor_scipy():
    script = """
import sys, finite_robust as fr
for H in (fr.intervals(fr.line(40)), fr.rectangles(fr.grid(6, 6))):
    fr.largest_shattered_set(H), fr.deepest_mistake_tree(H), fr.growth_function(H, 3)
H = fr.intervals(fr.line(24))
fr.dual_vc_dimension(H), fr.robust_shattering_dimension(H, fr.ball(H.space, 1))
print({"numba", "scipy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
