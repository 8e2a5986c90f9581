"""The exhaustive engine's instances, tried in batches on any `concurrent.futures` executor.

Results are taken in the order of a serial run, and each instance that matters to the verdict is
tried again here. So the outcome is that of a serial run, and a lost batch is never counted.
"""

from __future__ import annotations

import inspect
import sys
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import Any

import cloudpickle

from finite_robust.checking.tally import Tally, Values
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief
from finite_robust.size_limits import DEFAULTS, ceiling, limits

_IN_FLIGHT = 64
_BATCH_SECONDS = 0.25
_MAX_BATCH = 50_000
_POLL = 0.1


@dataclass(frozen=True)
class _Searched:
    count: int
    met: int
    unmet: Counter[str]
    notable: list[int]
    """The places of the instances that set a record. If `stopped`, the last fails or raises."""
    stopped: bool
    seconds: float


def _search(tally_bytes: bytes, batch_bytes: bytes, seconds: float) -> _Searched:
    """This runs on a worker. It may leave the end of the batch, if that takes too long."""
    start = monotonic()
    tally, current_limits = cloudpickle.loads(tally_bytes)
    notable, stopped, count = [], False, 0
    with limits(**current_limits):
        for count, values in enumerate(cloudpickle.loads(batch_bytes), 1):
            tightest, least_bound = tally.tightest, tally._least_bound
            try:
                stopped = tally.refutes(values)
            except Exception:
                stopped = True
            if stopped or tally.tightest is not tightest or tally._least_bound is not least_bound:
                notable.append(count - 1)
            if stopped or monotonic() - start > seconds:
                break
    return _Searched(count, tally.met, tally.unmet, notable, stopped, monotonic() - start)


@dataclass
class _Batch:
    instances: list[Values]
    future: Future[_Searched] | None = None
    retried: bool = False


class Spread:
    def __init__(self, executor: Executor, tally: Tally) -> None:
        if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
            raise InvalidInputError(
                "executor= takes a concurrent.futures executor, such as ProcessPoolExecutor(), "
                f"not {brief(executor)}"
            )
        self._executor = executor.get_executor() if hasattr(executor, "get_executor") else executor
        self._tally = tally
        self._waiting: deque[_Batch] = deque()
        self._size = 16
        self._tally_bytes = b""
        self.failure = ""
        """Why a batch could not be searched, even at the second try."""

    def try_all(self, instances: Iterator[Values], deadline: float, bar: Progress) -> bool:
        """Whether they came to their end with no counterexample. If not, a later call goes on."""
        try:
            while self._top_up(instances) and monotonic() < deadline and not self.failure:
                for batch in self._waiting:
                    batch.future = batch.future or self._submit(batch, deadline)
                tried = self._tally.tried
                if self._take_first():
                    return False
                bar.advance(self._tally.tried - tried)
            return not self._waiting
        finally:
            for batch in self._waiting:
                if batch.future is not None:
                    batch.future.cancel()
                batch.future = None

    def _top_up(self, instances: Iterator[Values]) -> bool:
        for _ in range(min(2, _IN_FLIGHT - len(self._waiting))):
            if batch := list(islice(instances, self._size)):
                self._waiting.append(_Batch(batch))
        return bool(self._waiting)

    def _submit(self, batch: _Batch, deadline: float) -> Future[_Searched]:
        if not self._tally_bytes:
            blank = Tally(self._tally.claim, self._tally.domains)
            self._tally_bytes = self._pickled((blank, {name: ceiling(name) for name in DEFAULTS}))
        seconds = min(deadline - monotonic(), 3 * _BATCH_SECONDS)
        instances = self._pickled(batch.instances)
        try:
            return self._executor.submit(_search, self._tally_bytes, instances, seconds)
        except RuntimeError as error:  # the pool is broken or shut down
            failed: Future[_Searched] = Future()
            failed.set_exception(error)
            return failed

    def _pickled(self, value: object) -> bytes:
        # Pickled by name, a claim would be whatever a warm worker once imported under that name.
        module: Any = inspect.getmodule(self._tally.claim.original)
        ours = module is not None and sys.modules.get(module.__name__) is module
        ours = ours and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
        try:
            if ours:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(value))
        except Exception as error:
            raise InvalidInputError(
                f"{self._tally.claim.name} cannot be sent to an executor: {error}"
            ) from None
        finally:
            if ours:
                cloudpickle.unregister_pickle_by_value(module)

    def _take_first(self) -> bool:
        """Count the first batch if it is done, and say whether it holds a counterexample."""
        batch = self._waiting[0]
        assert batch.future is not None
        if not wait([batch.future], _POLL).done and not batch.future.cancelled():
            return False
        try:
            searched = batch.future.result()
        except Exception as error:
            if batch.retried:
                self.failure = f"a worker failed ({type(error).__name__})"
            batch.future, batch.retried = None, True
            return False
        tally = self._tally
        met, unmet = tally.met, tally.unmet.copy()
        refuted = any(tally.refutes(batch.instances[place]) for place in searched.notable)
        if searched.stopped and not refuted:
            self.failure = "a worker and this process disagree on an instance"
            return False
        tally.met, tally.unmet = met + searched.met, unmet + searched.unmet
        batch.instances, batch.future = batch.instances[searched.count :], None
        if not batch.instances:
            self._waiting.popleft()
        rate = searched.count / max(searched.seconds, 1e-6)
        self._size = max(1, min(int(rate * _BATCH_SECONDS), 2 * self._size, _MAX_BATCH))
        return refuted
