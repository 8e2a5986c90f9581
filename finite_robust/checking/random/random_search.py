"""The random engine: seeded instances, and a counterexample made smaller."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from finite_robust.checking.domains import Drawn
from finite_robust.checking.exhaustive.listing import Stage
from finite_robust.checking.random.random_instances import instances
from finite_robust.checking.random.shrinking import Recording, shrink
from finite_robust.checking.tally import Tally, Values
from finite_robust.formatting.progress import Progress

_SHRINK_SECONDS = 5.0
_TICK = 0.1


class _Stop(BaseException):
    """The deadline has passed. Hypothesis catches only `Exception`, so this leaves it at once."""


class Sampling:
    def __init__(self, tally: Tally, seed: int) -> None:
        self._tally = tally
        self._seed = seed
        self.tried = 0
        self.met = 0
        self.largest = 0
        """The most points of an instance that met the premises."""
        self.out_of_time = False

    def run(self, stages: Sequence[Stage], points: int, examples: int, deadline: float) -> bool:
        """Draw up to `examples` instances, and say whether one of them refutes the claim."""
        self._deadline, self._found = deadline, False
        self._most = max(points, stages[-1].points)
        self._tick, self._shown = 0.0, self.tried
        self._bar = Progress(f"{self._tally.claim.name}, random instances", None, "instances")
        instance = instances(stages, points)
        with self._bar, suppress(_Stop):
            if any(isinstance(domain, Drawn) for domain in stages[0].domains):
                from finite_robust.checking.random.by_hypothesis import draw_and_shrink

                self._most = 2**63  # a strategy may give any space
                draw_and_shrink(instance, self._refutes, examples, self._seed)
            else:
                self._draw_and_shrink(instance, examples)
        return self._found

    def _draw_and_shrink(self, instance: Callable[[Any], Values], examples: int) -> None:
        source = Recording(self._seed)
        for _ in range(examples):
            source.tape.clear()
            if self._refutes(instance(source)):
                shrink(source.tape, lambda playback: self._refutes(instance(playback)))
                return

    def _refutes(self, values: Values) -> bool:
        if (now := monotonic()) > self._tick:
            if now > self._deadline:
                self.out_of_time = True
                raise _Stop
            self._bar.advance(self.tried - self._shown)
            self._tick, self._shown = min(self._deadline, now + _TICK), self.tried
        tally = self._tally
        met, refuted = tally.met, tally.refutes(values)
        self.tried += 1
        if tally.met > met:
            self.met += 1
            if self.largest < self._most:
                self.largest = max(self.largest, tally.points_of(values))
        if refuted:
            self._found, self._deadline = True, min(self._deadline, now + _SHRINK_SECONDS)
        return refuted
