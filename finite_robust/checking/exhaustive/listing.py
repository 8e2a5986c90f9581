"""The exhaustive engine: every instance, smallest space first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from math import prod
from time import monotonic
from typing import TYPE_CHECKING, Any

from finite_robust.checking.domains import Domain, Free, Listed, every_combination, space_of
from finite_robust.checking.tally import Tally, Values
from finite_robust.core.geometry import line
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from concurrent.futures import Executor

_TICK = 0.1


@dataclass(frozen=True)
class Stage:
    """The instances on one space. There is no space if no argument needs one."""

    space: Space | None
    domains: tuple[Domain, ...]

    @property
    def points(self) -> int:
        return 0 if self.space is None else self.space.size

    @property
    def count(self) -> int:
        domains: Any = self.domains
        return prod([int(domain.count(self.space)) for domain in domains])

    @property
    def leaves_out_nothing(self) -> bool:
        kinds = (d.kind for d in self.domains if isinstance(d, Free))
        return all(not kind.only or self.points <= kind.whole_up_to for kind in kinds)


def listed_stages(domains: Mapping[str, Domain]) -> list[Stage] | None:
    """A stage for each space of the listed values. None if the claim is about every space."""
    spaces: dict[str, list[Space | None]] = {}
    for name, domain in domains.items():
        if isinstance(domain, Listed) and not isinstance(domain.items, range):
            found = [space_of(value) for value in domain.items]
            if any(found):
                spaces[name] = found
    if not spaces:
        free = any(isinstance(domain, Free) for domain in domains.values())
        return None if free else [Stage(None, tuple(domains.values()))]
    distinct = dict.fromkeys(space for found in spaces.values() for space in found if space)
    return [_stage_on(space, domains, spaces) for space in sorted(distinct, key=lambda X: X.size)]


def _stage_on(
    space: Space, domains: Mapping[str, Domain], spaces: Mapping[str, list[Space | None]]
) -> Stage:
    narrowed = dict(domains)
    for name, domain in domains.items():
        if isinstance(domain, Listed) and name in spaces:
            pairs = zip(domain.items, spaces[name], strict=True)
            items = [value for value, home in pairs if home is None or home == space]
            if not items:
                raise InvalidInputError(
                    f"the listed values are on different spaces: no {name} is on {brief(space)}"
                )
            narrowed[name] = Listed(items)
    return Stage(space, tuple(narrowed.values()))


def stages_by_size(domains: Mapping[str, Domain], points: int | None) -> Iterator[Stage]:
    sizes = count(1) if points is None else range(1, points + 1)
    return (Stage(line(size), tuple(domains.values())) for size in sizes)


class Enumeration:
    """A walk through the stages that can be paused and taken up again."""

    def __init__(self, stages: Iterator[Stage], tally: Tally, executor: Executor | None) -> None:
        self._stages = stages
        self._tally = tally
        self._instances: Iterator[Values] | None = None
        self._partly_met = 0
        self._spread = None
        if executor is not None:
            from finite_robust.checking.exhaustive.executors import Spread

            self._spread = Spread(executor, tally)
        self.stage = next(stages, None)
        """The first stage that is not finished."""
        self.finished: list[Stage] = []
        self.met = 0
        """How many instances of the finished stages met the premises."""
        self.tried = 0

    @property
    def failure(self) -> str:
        """Why the executor could not go on, if it could not."""
        return self._spread.failure if self._spread else ""

    def run(self, deadline: float, budget: float, below: float) -> None:
        """Go on through the stages of under `below` points that fit into `budget` instances."""
        while (stage := self.stage) is not None and stage.points < below:
            budget -= min(stage.count, 2**1000)  # a float can hold no more
            if budget < 0 or monotonic() > deadline or not self._finish(stage, deadline):
                return
            self.finished.append(stage)
            self.met += self._partly_met
            self.stage, self._instances, self._partly_met = next(self._stages, None), None, 0

    def _finish(self, stage: Stage, deadline: float) -> bool:
        """Whether the stage came to its end with no counterexample."""
        tally = self._tally
        if self._instances is None:
            self._instances = every_combination(stage.domains, stage.space)
        met, tried = tally.met, tally.tried
        try_all = self._spread.try_all if self._spread else self._try_all
        try:
            with Progress(f"{tally.claim.name}, all instances", stage.count, "instances") as bar:
                return try_all(self._instances, deadline, bar)
        finally:
            self._partly_met += tally.met - met
            self.tried += tally.tried - tried

    def _try_all(self, instances: Iterator[Values], deadline: float, bar: Progress) -> bool:
        tally, refutes = self._tally, self._tally.refutes
        shown, tick = tally.tried, min(deadline, monotonic() + _TICK)
        for values in instances:
            if refutes(values):
                return False
            if (now := monotonic()) > tick:
                if now > deadline:
                    return False
                bar.advance(tally.tried - shown)
                shown, tick = tally.tried, min(deadline, now + _TICK)
        return True
