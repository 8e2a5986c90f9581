"""The random engine: instances in a seeded order, and a counterexample made smaller."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from math import inf
from operator import le
from time import monotonic, thread_time
from typing import Any

from finite_robust.checking.assertions import AtMost
from finite_robust.checking.domains import Drawn
from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.parts import Impossible
from finite_robust.checking.drafts.shrinking import shrink
from finite_robust.checking.exhaustive.exhaustive_search import Stage
from finite_robust.checking.random.comparison_log import Comparison, ComparisonLog
from finite_robust.checking.random.cost_limits import CostLimits
from finite_robust.checking.random.hill_climbing import HillClimber, Trials
from finite_robust.checking.random.random_instances import DrawnInstance, RandomInstances, fresh
from finite_robust.checking.random.slack import Slack, slack_of
from finite_robust.checking.tally import Tally, Values
from finite_robust.formatting.progress import Progress

PLAIN_DRAWS = 200
"""So many instances are drawn before any is edited."""
_SHRINK_SECONDS = 5.0
_SHRUNK_POINTS = 1024
_HYPOTHESIS_ROUND = 500


class _Stop(BaseException):
    """The deadline has passed. Hypothesis catches only `Exception`, so this leaves it at once."""


class RandomSearch:
    """A search that can be paused and taken up again. What it tries depends on the seed alone.

    The one exception: sizes of spaces and classes that take over `slow` seconds are given up.
    """

    def __init__(
        self, tally: Tally, stages: Sequence[Stage], points: int, seed: int, slow: float = inf
    ) -> None:
        self._tally, self._stages, self._seed = tally, stages, seed
        self._instances = RandomInstances(stages, points, seed)
        self._limits = CostLimits(stages[0].domains, slow)
        self._trials = self._plain_then_guided(PLAIN_DRAWS)
        self._slack: Slack | None = None
        self._comparisons: ComparisonLog | None = None
        self._function: Any = None
        self._found: Draft | None = None
        self.tried = self.met = 0
        self.largest = 0
        """The most points of an instance that met the premises."""
        self.finished = False
        """Whether there is nothing left to draw."""

    def _plain_then_guided(self, plain: int, starts: Sequence[Draft] = ()) -> Trials:
        for _ in range(plain):
            yield self._instances.draw()
        if self._comparisons is None:
            self._comparisons = ComparisonLog((claim := self._tally.claim).function)
            self._function = claim.positional(self._tally.domains, self._comparisons.function)
        yield from HillClimber(self._instances, partial(self._logs, self._comparisons)).trials(
            starts
        )

    def _logs(self, noted: ComparisonLog, drafts: Iterable[Draft]) -> Iterator[list[Comparison]]:
        """These runs are steered and say nothing of the claim, so the tally never sees them."""

        def run(draft: Draft) -> None:
            result = self._function(*draft.values())
            if isinstance(result, AtMost) and not noted.log:  # the claim has no source
                noted.log.append((0, le, result.lhs, result.rhs))

        in_time = takewhile(lambda _: monotonic() < self._last_deadline, drafts)
        return noted.along(partial(run, draft) for draft in in_time)

    def turn_to(self, least: int, most: int) -> None:
        """From now on, draw spaces of these sizes, and start from the counterexample cut down."""
        found = self._found
        starts = [*found.on_fewer_points(merging=False)] if found else []
        self._instances.least, self._instances.most, self._slack = least, most, None
        self._trials = self._plain_then_guided(0, starts)

    def run(self, examples: float, deadline: float, last_deadline: float) -> bool:
        """Try up to `examples` more instances, and say whether one of them refutes the claim.

        That one is then shrunk, which may go on until the last deadline.
        """
        self._deadline, self._last_deadline, self._refuted = deadline, last_deadline, False
        self._bar = Progress(f"{self._tally.claim.name}, random instances", None, "instances")
        with self._bar, suppress(_Stop):
            if any(isinstance(domain, Drawn) for domain in self._stages[0].domains):
                self._by_hypothesis(self.tried + examples)
            else:
                self._by_ourselves(self.tried + examples)
        return self._refuted

    def _by_hypothesis(self, until: float) -> None:
        from finite_robust.checking.random.by_hypothesis import draw_and_shrink

        def instance(choices: Any) -> Values:
            return fresh(choices, self._stages, self._instances.most).values()

        def refutes(values: Values) -> bool:
            self._keep_time()
            return self._refutes(values, self._tally.points_of(values))

        while self.tried < until and not self._refuted and not self.finished:
            before, count = self.tried, int(min(until - self.tried, _HYPOTHESIS_ROUND))
            draw_and_shrink(instance, refutes, count, self._seed + before)
            self.finished = self.tried - before < count  # the strategies have no more values

    def _by_ourselves(self, until: float) -> None:
        while self.tried < until and not self.finished:
            self._keep_time()
            instance, self._slack = self._trials.send(self._slack), None
            try:
                values = instance.values()
            except Impossible:
                continue
            if not self._limits.admit(instance.size, values):
                continue
            if self._comparisons is not None:
                self._comparisons.reset()
            if self._refutes(values, instance.size, self._function):
                self.shrink(instance, self._last_deadline)
                return
            if self._comparisons is not None and self._tally.ending is not None:
                self._limits.charge(len(self._comparisons.log))
                self._slack = slack_of(self._tally.ending, self._comparisons.log)

    def shrink(self, instance: DrawnInstance | Draft, deadline: float) -> None:
        """Leave a smaller counterexample in the tally, where there is one within reach."""
        until = min(deadline, monotonic() + _SHRINK_SECONDS)

        def fails(values: Values) -> bool:
            if monotonic() > until:
                raise _Stop
            return self._tally.refutes(values, forgiving=True)

        if instance.size <= _SHRUNK_POINTS:
            with suppress(_Stop):
                self._found = shrink(instance.draft(), fails)

    def _keep_time(self) -> None:
        if monotonic() > self._deadline:
            raise _Stop

    def _refutes(
        self, values: Values, size: int, function: Callable[..., Any] | None = None
    ) -> bool:
        tally, instances, start = self._tally, self._instances, thread_time()
        met, refuted = tally.met, tally.refutes(values, function)
        self._bar.advance()
        if tally.met > met:
            self.met += 1
            if self.largest < size:
                self.largest = max(self.largest, tally.points_of(values))
        refused = tally.ending is None  # the instance was too large for the claim
        self.tried += not refused
        if self._limits.is_too_large(size, thread_time() - start, refused=refused):
            instances.most = min(instances.most, max(1, size - 1))
        self.finished |= self._limits.is_hopeless
        if refuted and not self._refuted:
            self._refuted = True
            self._deadline = min(self._last_deadline, monotonic() + _SHRINK_SECONDS)
        return refuted
