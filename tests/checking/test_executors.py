import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import pytest
from distributed import Client, LocalCluster

import finite_robust as fr
from proofs_check import cli

# Dask leaves sockets to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore")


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


def test_a_part_that_was_lost_is_not_counted():
    with processes() as pool:
        verdict = fr.check(dying(), points=5, executor=pool)
    assert (verdict.outcome, verdict.points, verdict.tried) == ("inconclusive", 3, 14)
    assert "a worker failed" in verdict.scope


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
