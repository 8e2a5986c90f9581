"""A search for the largest of something: its bounds so far, its clock and its threads."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from operator import itemgetter
from time import monotonic
from typing import Any, Self, TypeVar

import numpy as np

from finite_robust.errors import OutOfTimeError
from finite_robust.exact import Number, duration
from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array

T = TypeVar("T")
Loop = Callable[[Array, Array, Array], int]
_ALONE = 0.0005
"""The seconds for which one thread works before the others start."""
_POLL = 0.05


class Incumbent:
    """A context in which lower ≤ the answer ≤ upper, and the indices `best` show `lower`.

    `name` is what is sought, and `witness` turns indices into what a user can verify. If Ctrl-C
    ends the search, the `KeyboardInterrupt` goes on, with the bounds attached.
    """

    def __init__(
        self, name: str, seconds: Number | None, upper: int, witness: Callable[[Sequence[int]], Any]
    ) -> None:
        self._name, self._witness = name, witness
        self._deadline = monotonic() + duration(seconds)
        self.lower, self.upper = 0, upper
        self.best: Sequence[int] = ()

    def witness(self) -> Any:
        return self._witness(self.best)

    def _known(self) -> str:
        return f"{self._name} is at least {self.lower} and at most {self.upper}"

    def progress(self, total: int | None, unit: str) -> Progress:
        return Progress(f"{self.lower} ≤ {self._name} ≤ {self.upper}", total, unit)

    def seconds_left(self) -> float:
        return max(0, self._deadline - monotonic())

    def check(self) -> None:
        """Raise if the time is up."""
        if monotonic() > self._deadline:
            message = f"time ran out: {self._known()}; `.witness` shows the lower bound"
            raise OutOfTimeError(message, self.lower, self.upper, self.witness())

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        """The items, with a look at the clock after every few thousand."""
        for count, item in enumerate(items, 1):
            if not count % 4096:
                self.check()
            yield item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, KeyboardInterrupt):
            error.add_note(f"So far: {self._known()}.")
            vars(error).update(lower=self.lower, upper=self.upper, witness=self.witness())

    def first_success(self, loop: Loop, tasks: int, length: int) -> list[int] | None:
        """The answer of the first task that has one, whatever the timing of the threads.

        Each thread runs `loop(taken, control, answer)`, which releases the GIL. It marks the tasks
        that it starts in `taken`, and returns its first successful one, or −1. It gives up on a
        task as soon as that is not below both entries of `control`. No lock is needed: two threads
        that take one task only repeat work, and `control[0]` only ever names a success.
        """
        taken, control = np.zeros(tasks, np.bool_), np.array([tasks, tasks])

        def work() -> tuple[int, list[int] | None]:
            answer = np.empty(length, np.int64)
            if (task := loop(taken, control, answer)) < 0:
                return tasks, None
            control[0] = min(task, control[0])
            return task, answer.tolist()

        pool = ThreadPoolExecutor(_cores())
        try:
            threads = [pool.submit(work)]
            if wait(threads, _ALONE).not_done:
                threads += [pool.submit(work) for _ in range(min(_cores(), tasks) - 1)]
                self._supervise(threads, taken)
        finally:
            control[1] = 0
            pool.shutdown(wait=False)
        return min((thread.result() for thread in threads), key=itemgetter(0))[1]

    def _supervise(self, threads: Collection[Future[Any]], taken: Array) -> None:
        shown = 0
        with self.progress(len(taken), "branches") as bar:
            while threads:
                self.check()
                bar.advance((started := int(np.count_nonzero(taken))) - shown)
                shown, (done, threads) = started, wait(threads, _POLL)
                for thread in done:
                    thread.result()  # an error ends the others


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
