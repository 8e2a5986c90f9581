"""The hit counts of past rounds, recounted on demand, so that a run keeps only its hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from finite_robust.algorithms.hit_counts import Ledger
from finite_robust.core.classifier import Classifier


class Replay:
    """Reading the rounds in order costs one step for each."""

    def __init__(self, start: Ledger, voters: Sequence[Classifier]) -> None:
        self._start, self._voters, self._latest = start, voters, (0, start)

    def before(self, t: int) -> Ledger:
        latest = self._latest
        done, ledger = latest if latest[0] <= t else (0, self._start)
        ledger = reduce(Ledger.after, self._voters[done:t], ledger)
        self._latest = t, ledger
        return ledger


class Moment:
    """The start of round t. Two are equal if their counts are."""

    def __init__(self, replay: Replay, t: int) -> None:
        self._replay, self._t = replay, t

    @property
    def ledger(self) -> Ledger:
        return self._replay.before(self._t)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moment) and self._t == other._t and self.ledger == other.ledger

    def __hash__(self) -> int:
        return hash(self._t)
