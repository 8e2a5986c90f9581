"""Running statements side by side, on this machine's cores or on a Dask cluster."""

import io
import multiprocessing
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import cloudpickle
from tqdm import tqdm

from proofs_check.catalog import select
from proofs_check.results import Result
from proofs_check.running import run
from proofs_check.statement import Statement


class CannotConnectError(Exception):
    """There is no Dask cluster to run on."""


def run_all(
    statements: Sequence[Statement], jobs: int, scheduler: str | None, **options: bool
) -> Generator[Result, None, None]:
    """Each result as it is finished. That of a lost worker is inconclusive."""
    jobs = min(jobs, len(statements))
    if scheduler is None and jobs == 1:
        yield from (run(statement, **options) for statement in statements)
        return
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as executor:
        futures = {executor.submit(_run_remotely, s.id, options): s for s in statements}
        for future in as_completed(futures):
            try:
                yield replace(cloudpickle.loads(future.result()), statement=futures[future])
            except Exception as error:
                failure = f"a worker failed: {type(error).__name__}: {error}"
                yield Result(futures[future], (), failure=failure)


def _run_remotely(id: str, options: dict[str, bool]) -> bytes:
    [statement] = select([id])
    nothing: Any = None  # the caller has the statement
    return bytes(cloudpickle.dumps(replace(run(statement, **options), statement=nothing)))


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _keep_quiet) as pool:
        try:
            yield pool
        except BaseException:  # after Ctrl-C, do not wait for the searches under way
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _keep_quiet() -> None:
    """The terminal belongs to the parent, with its progress bar and its Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stderr = io.StringIO()
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a terminated worker leaks


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise CannotConnectError('--scheduler needs Dask: pip install ".[dask]"') from None
    except (OSError, ValueError) as error:
        raise CannotConnectError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
