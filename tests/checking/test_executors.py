import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction

import pytest
from distributed import Client, LocalCluster

import finite_robust as fr
from finite_robust.checking.exhaustive import executors
from proofs_check import cli

# Dask leaves sockets to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """On a busy machine the workers start late, and this process would do their work."""
    monkeypatch.setattr(executors, "_PATIENCE", 600)


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as c,
    ):
        yield c


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("cluster").get_executor()
    else:
        with ThreadPoolExecutor(2) if request.param == "threads" else processes() as pool:
            yield pool


def robust_share(bound):
    def f(U: fr.Perturbation, h: fr.Classifier):
        fr.assume(U.is_reflexive(), "reflexive")
        lost = fr.robust_region(h, U) - fr.robust_region(h, U.overlap())
        return fr.at_most(Fraction(len(lost), len(U.space)), bound)

    return f


@pytest.mark.parametrize("bound", ["1/2", "1"])
def test_the_verdict_is_that_of_a_serial_run(executor, bound):
    """The claims share a name, so a warm pool must not run the earlier one."""
    serial = fr.check(robust_share(bound), points=3)
    assert fr.check(robust_share(bound), points=3, executor=executor) == serial
    assert serial.outcome == ("refuted" if bound == "1/2" else "unrefuted")


def test_an_error_on_a_worker_is_raised_here(executor):
    def f(R: fr.Region):
        return 1 / (len(R) - 3) < 5

    with pytest.raises(ZeroDivisionError) as caught:
        fr.check(f, executor=executor)
    assert len(caught.value.instance["R"]) == 3


def dying(marker=None):
    """It is false on one instance, whose worker dies: once if there is a marker, else always."""
    home = os.getpid()

    def f(R: fr.Region):
        if len(R) == 4 and os.getpid() != home and not (marker and marker.exists()):
            if marker:
                marker.touch()
            os._exit(1)
        return len(R) < 4

    return f


def test_a_part_that_was_lost_is_an_error():
    with processes() as pool, pytest.raises(fr.UndecidedError, match="not checked"):
        fr.check(dying(), points=5, executor=pool)


def test_a_worker_gets_the_state_of_this_process_or_the_check_stops(
    executor, tmp_path, monkeypatch
):
    (tmp_path / "my_bounds.py").write_text("EDGES = [100]")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MY_EDGES", "8")
    import my_bounds

    my_bounds.EDGES[0] = 8

    def by_a_module(U: fr.Perturbation):
        return U.to_matrix().nnz <= my_bounds.EDGES[0]

    def by_the_environment(U: fr.Perturbation):
        return sum(len(U(x)) for x in U.space) <= int(os.environ.get("MY_EDGES", "100"))

    assert fr.check(by_a_module, points=3, executor=executor).outcome == "refuted"
    with suppress(fr.BrokenPromiseError):
        assert fr.check(by_the_environment, points=3, executor=executor).outcome == "refuted"


def test_a_worker_that_disagrees_is_an_error(cluster):
    home = os.getpid()

    def f(R: fr.Region):
        return os.getpid() != home

    with pytest.raises(fr.BrokenPromiseError, match="a worker and this process differ"):
        fr.check(f, points=2, executor=cluster)


def test_a_worker_measures_no_distances_either(cluster):
    def f(R: fr.Region):
        return len(R) != 2 or fr.ball(R.space, 1).is_symmetric()

    with pytest.raises(fr.InvalidInputError, match="over="):
        fr.check(f, points=3, executor=cluster)


def test_a_scheduler_with_no_workers_and_a_closed_client(monkeypatch):
    monkeypatch.setattr(executors, "_PATIENCE", 0.2)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=0, **options) as empty,
        Client(empty, set_as_default=False) as client,
    ):
        verdict = fr.check(robust_share("1"), points=2, executor=client)
    assert (verdict.outcome, "no worker answered" in verdict.scope) == ("unrefuted", True)
    with pytest.raises(fr.UndecidedError, match="closed"):
        fr.check(robust_share("1"), points=2, executor=client)


def test_dask_searches_again_what_a_dead_worker_held(cluster, tmp_path):
    verdict = fr.check(dying(tmp_path / "died"), points=5, executor=cluster)
    assert (verdict.outcome, verdict.points, (tmp_path / "died").exists()) == ("refuted", 4, True)


def test_the_report_is_the_same_on_cores_and_on_a_cluster(cluster, capsys):
    reports = []
    for options in ["--jobs=1", "--jobs=2", f"--scheduler={cluster.scheduler.address}"]:
        assert cli.main(["bmsz22/eq-2", "bmsz22/double-radius/", "--json", options]) == 0
        reports.append([{**row, "seconds": 0} for row in json.loads(capsys.readouterr().out)])
    assert reports[0] == reports[1] == reports[2]


def test_what_cannot_travel_is_refused():
    def f(k):
        return True

    with pytest.raises(fr.InvalidInputError, match="executor"):
        fr.check(f, over={"k": [1]}, executor=4)
    with ThreadPoolExecutor(1) as pool, pytest.raises(fr.InvalidInputError, match="cannot be sent"):
        fr.check(f, over={"k": [(x for x in [])]}, executor=pool)
