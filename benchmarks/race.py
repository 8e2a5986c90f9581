"""What a row of the benchmarks is, and how it is measured."""

import gc
import resource
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from operator import eq
from time import perf_counter, process_time
from typing import Any

import numpy as np

_ENOUGH = 0.5
"""After this many seconds a row is not timed again. A call that takes longer is slow."""


@dataclass(frozen=True)
class Race:
    """One job done both ways, on inputs that nothing has used yet. Only the two calls are timed."""

    ours: Callable[[], Any]
    rival: Callable[[], Any]
    agree: Callable[[Any, Any], bool] = eq
    """Whether our answer and the rival's are the same."""
    units: tuple[int, int] = (1, 1)
    """How many calls or instances each side gets through. Times are per unit."""
    edges: int | None = None
    """If given, the memory that our answer keeps is reported per edge."""


@dataclass(frozen=True)
class Row:
    name: str
    prepare: Callable[[np.random.Generator], Race]
    speedup: float | None = None
    """The target: the least ratio of the rival's time to ours."""
    bytes_per_edge: float | None = None
    """The target for memory."""
    seconds: float | None = None
    """The target for our time, where no library does the job. The rival then only checks us."""
    threads: bool = False
    """Whether we use every core. Both sides are then timed by the wall clock."""
    needs: str = "numpy"
    """A module without which the row is skipped."""


@dataclass(frozen=True)
class Result:
    ours: float
    rival: float
    peak: int | None
    """In bytes. A slow call is not traced."""
    bytes_per_edge: float | None

    @property
    def speedup(self) -> float:
        return self.rival / self.ours

    def meets(self, row: Row) -> bool:
        lean = row.bytes_per_edge is None or (self.bytes_per_edge or 0) <= row.bytes_per_edge
        if row.seconds:
            return self.ours <= row.seconds
        return lean and self.speedup >= (row.speedup or 0)


class WrongAnswerError(Exception):
    """Our answer is not the rival's."""


def verify(row: Row) -> list[float]:
    """Run both sides once, and compare their answers. It returns their times."""
    race, answers = row.prepare(np.random.default_rng(0)), list[Any]()
    jobs = (lambda: answers.append(race.ours()), lambda: answers.append(race.rival()))
    times = [seconds_of(job, wall=row.threads) for job in jobs]
    if not race.agree(*answers):
        raise WrongAnswerError(f"{row.name}: our answer differs from the rival's")
    return times


def measure(row: Row, repeats: int) -> Result:
    """The best time of each side, over `verify` and up to `repeats` more turns.

    The first turn may compile our loops, so we take another unless it meets a target in seconds.
    """
    best = verify(row)
    slow = [_ENOUGH < best[0] <= (row.seconds or 0), best[1] > 4 * _ENOUGH]
    enough = _processor_time() + _ENOUGH
    for turn in range(repeats):
        # The same inputs in new objects. Whoever goes second finds the processor's caches colder.
        race = row.prepare(np.random.default_rng(0))
        for side in (turn % 2, 1 - turn % 2):
            if not slow[side]:
                job = (race.ours, race.rival)[side]
                best[side] = min(best[side], seconds_of(job, wall=row.threads))
        if _processor_time() > enough:
            break
    ours, rival = (time / units for time, units in zip(best, race.units, strict=True))
    if best[0] > _ENOUGH and not race.edges:
        return Result(ours, rival, None, None)
    kept, peak = memory_of(row.prepare(np.random.default_rng(0)).ours)
    return Result(ours, rival, peak, kept / race.edges if race.edges else None)


def _processor_time() -> float:
    """That of all our threads, and of the child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def seconds_of(job: Callable[[], Any], *, wall: bool = False) -> float:
    clock = perf_counter if wall else _processor_time
    gc.disable()  # as timeit does: a collection would walk the other rows' inputs
    try:
        start = clock()
        _answer = job()  # freeing it is not part of the job
        return clock() - start
    finally:
        gc.enable()


def memory_of(job: Callable[[], Any]) -> tuple[int, int]:
    """The bytes that the answer keeps, and the most that were in use on the way."""
    tracemalloc.start()
    try:
        _answer = job()
        gc.collect()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
