"""The exhaustive engine's instances, tried in batches on any `concurrent.futures` executor.

Results are taken in the order of a serial run. Each instance that matters to the verdict, and a
sample of the others, is tried again here. So the outcome is that of a serial run, or an error.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from time import monotonic

import cloudpickle

from finite_robust.checking.assertions import PREMISES, Premises
from finite_robust.checking.exhaustive.pickling import Surroundings, pickled
from finite_robust.checking.tally import Tally, Values
from finite_robust.errors import BrokenPromiseError, InvalidInputError, UndecidedError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.tables import instance_table
from finite_robust.formatting.text import brief
from finite_robust.size_limits import DEFAULTS, ceiling, limits

_IN_FLIGHT = 64
_BATCH_SECONDS = 0.25
_MAX_BATCH = 50_000
_POLL = 0.1
_PATIENCE = 5.0
"""If no worker has answered after so many seconds, this process works until one does."""
_CHECKED = 64
"""One instance in so many is tried here too."""


@dataclass(frozen=True)
class _Searched:
    count: int
    met: int
    unmet: Counter[str]
    premises: dict[str, str]
    opened: bool
    endings: dict[int, str]
    """By place: the instances that set a record, fail or raise, and a sample of the others."""
    difference: str
    """What the claim reads that is not the same on the worker, if anything."""
    seconds: float


def _search(job_bytes: bytes, batch_bytes: bytes, seconds: float) -> _Searched:
    """This runs on a worker. It may leave the end of the batch, if that takes too long."""
    start = monotonic()
    claim, domains, current_limits, surroundings = cloudpickle.loads(job_bytes)
    tally, premises, endings, count = Tally(claim, domains), Premises({}, claim.dropped), {}, 0
    token = PREMISES.set(premises)
    with limits(**current_limits):
        for count, values in enumerate(cloudpickle.loads(batch_bytes), 1):
            before = tally.records.broken, tally.witness_points
            try:
                stopped = tally.refutes_in_one_order(values) or tally.ending is None
            except Exception:
                stopped, tally.ending = True, None
            is_record = before != (tally.records.broken, tally.witness_points)
            if stopped or is_record or count % _CHECKED == 1:
                endings[count - 1] = str(tally.ending)
            if stopped or monotonic() - start > seconds:
                break
    PREMISES.reset(token)
    counts = count, tally.met, tally.unmet, premises.seen, tally.notes.opened
    return _Searched(*counts, endings, surroundings.difference(), monotonic() - start)


@dataclass
class _InstanceBatch:
    instances: list[Values]
    future: Future[_Searched] | None = None
    retried: bool = False


class ParallelListing:
    def __init__(self, executor: Executor, tally: Tally) -> None:
        if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
            raise InvalidInputError(
                "executor= takes a concurrent.futures executor, such as ProcessPoolExecutor(), "
                f"not {brief(executor)}"
            )
        self._executor = executor
        self._tally = tally
        self._waiting: deque[_InstanceBatch] = deque()
        self._size = 16
        self._job = b""
        self._waited = 0.0
        self._has_answered = False

    @property
    def was_alone(self) -> bool:
        """Whether this process has had to do all the work."""
        return self._waited > _PATIENCE and not self._has_answered

    def try_all(self, instances: Iterator[Values], deadline: float, bar: Progress) -> bool:
        """Whether they came to their end with no counterexample. If not, a later call goes on."""
        try:
            while self._top_up(instances) and monotonic() < deadline:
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
                self._waiting.append(_InstanceBatch(batch))
        return bool(self._waiting)

    def _submit(self, batch: _InstanceBatch, deadline: float) -> Future[_Searched]:
        claim = self._tally.claim
        if not self._job:
            current_limits = {name: ceiling(name) for name in DEFAULTS}
            job = claim, self._tally.domains, current_limits, Surroundings(claim.original)
            self._job = pickled(job, claim)
        seconds = min(deadline - monotonic(), 3 * _BATCH_SECONDS)
        instances = pickled(batch.instances, claim)
        try:
            if hasattr(self._executor, "get_executor"):  # a Dask client
                self._executor = self._executor.get_executor()
            return self._executor.submit(_search, self._job, instances, seconds)
        except Exception as error:
            raise UndecidedError(
                f"{claim.name} was not checked, as the executor is closed or broken: {error}"
            ) from None

    def _answer(self, batch: _InstanceBatch) -> _Searched | None:
        assert batch.future is not None
        done = wait([batch.future], 0 if self.was_alone else _POLL).done
        if not done and not batch.future.cancelled():
            self._waited += _POLL
            if not self.was_alone:
                return None
            batch.future.cancel()
            return _search(self._job, pickled(batch.instances, self._tally.claim), _BATCH_SECONDS)
        try:
            searched = batch.future.result()
        except Exception as error:
            if batch.retried:
                raise UndecidedError(
                    f"{self._tally.claim.name} was not checked, as a worker failed twice on the "
                    f"same instances: {type(error).__name__}: {error}"
                ) from None
            batch.future, batch.retried = None, True
            return None
        self._has_answered = True
        return searched

    def _take_first(self) -> bool:
        """Count the first batch if it is done, and say whether the listing ends there."""
        batch, tally = self._waiting[0], self._tally
        if (searched := self._answer(batch)) is None:
            return False
        met, unmet = tally.met, tally.unmet.copy()
        ends = self._try_again(batch, searched)
        tally.met, tally.unmet = met + searched.met, unmet + searched.unmet
        tally.notes.opened |= searched.opened
        if (premises := PREMISES.get()) is not None:
            premises.seen.update(searched.premises)
        batch.instances, batch.future = batch.instances[searched.count :], None
        if not batch.instances:
            self._waiting.popleft()
        rate = searched.count / max(searched.seconds, 1e-6)
        self._size = max(1, min(int(rate * _BATCH_SECONDS), 2 * self._size, _MAX_BATCH))
        return ends

    def _try_again(self, batch: _InstanceBatch, searched: _Searched) -> bool:
        tally, difference = self._tally, searched.difference
        for place, ending in () if difference else searched.endings.items():
            values = batch.instances[place]
            ends = tally.refutes(values) or tally.ending is None
            if str(tally.ending) != ending:
                difference = f"what it gives on\n{instance_table(tally.named(values))}"
                break
            if ends:
                return True
        if difference:
            raise BrokenPromiseError(
                f"{tally.claim.name} must depend on its arguments alone, but a worker and this "
                f"process differ in {difference}"
            )
        return False
