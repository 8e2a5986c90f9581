"""The exhaustive engine: every instance, smallest space first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from math import prod
from time import monotonic
from typing import TYPE_CHECKING, Any

from finite_robust.checking.domains import (
    Domain,
    Free,
    ListedValues,
    any_set,
    every_combination,
    space_of,
)
from finite_robust.checking.tally import Tally, Values
from finite_robust.core.hypothesis_class import HypothesisClass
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

    def in_every_order(self) -> Stage:
        """The same with each class in each order of its members."""
        domains = (
            replace(d, every_order=True) if isinstance(d, Free) and d.of is HypothesisClass else d
            for d in self.domains
        )
        return Stage(self.space, tuple(domains))


def listed_stages(domains: Mapping[str, Domain]) -> list[Stage] | None:
    """A stage for each space of the listed values. None if the claim is about every space."""
    spaces: dict[str, list[Space | None]] = {}
    for name, domain in domains.items():
        if isinstance(domain, ListedValues) and not isinstance(domain.items, range):
            found = [space_of(value) for value in domain.items]
            if any(found):
                spaces[name] = found
    if not spaces:
        free = any(isinstance(d, Free) and d.needs_space for d in domains.values())
        return None if free else [Stage(None, tuple(domains.values()))]
    distinct = dict.fromkeys(space for found in spaces.values() for space in found if space)
    return [_stage_on(space, domains, spaces) for space in sorted(distinct, key=lambda X: X.size)]


def _stage_on(
    space: Space, domains: Mapping[str, Domain], spaces: Mapping[str, list[Space | None]]
) -> Stage:
    narrowed = dict(domains)
    for name, domain in domains.items():
        if isinstance(domain, ListedValues) and name in spaces:
            pairs = zip(domain.items, spaces[name], strict=True)
            items = [value for value, home in pairs if home is None or home == space]
            if not items:
                raise InvalidInputError(
                    f"the listed values are on different spaces: no {name} is on {brief(space)}"
                )
            narrowed[name] = ListedValues(items)
    return Stage(space, tuple(narrowed.values()))


def stages_by_size(domains: Mapping[str, Domain], points: int | None) -> Iterator[Stage]:
    sizes = count(1) if points is None else range(1, points + 1)
    return (Stage(any_set(size), tuple(domains.values())) for size in sizes)


class ExhaustiveSearch:
    """A walk through the stages that can be paused and taken up again."""

    def __init__(self, stages: Iterator[Stage], tally: Tally, executor: Executor | None) -> None:
        self._stages = stages
        self._tally = tally
        self._instances: Iterator[Values] | None = None
        self._partly_met = 0
        self._spread = None
        if executor is not None:
            from finite_robust.checking.exhaustive.executors import ParallelListing

            self._spread = ParallelListing(executor, tally)
        self.stage = next(stages, None)
        """The first stage that is not finished."""
        self.finished: list[Stage] = []
        self.met = 0
        """How many instances of the finished stages met the premises."""
        self.tried = 0
        self.whole_up_to = 0
        """The size up to which the finished stages leave out nothing, not even an order."""
        self.leaves_out_nothing = True
        self.misses_orders = False
        """Whether the claim may depend on the order of a class, and some orders were not listed."""
        self.most_reordered: float = 20_000
        """A stage is listed again in every order if that takes no more instances than this."""
        self.is_stuck = False
        """Whether the claim has found an instance of the present stage too large."""
        self.is_reordered = False

    @property
    def points(self) -> int:
        """The size of the last stage that is finished."""
        return self.finished[-1].points if self.finished else 0

    @property
    def was_alone(self) -> bool:
        return self._spread is not None and self._spread.was_alone

    def run(self, deadline: float, budget: float, most_points: float) -> None:
        """Go on through the stages of up to `most_points` that fit into `budget` instances."""
        while (stage := self.stage) is not None and stage.points <= most_points:
            budget -= min(stage.count, 2**1000)  # a float can hold no more
            if budget < 0 or self.is_stuck or monotonic() > deadline:
                return
            if not self._finish(stage, deadline):
                return
            self.finished.append(stage)
            self.met += self._partly_met
            self.stage, self._instances, self._partly_met = self._after(stage), None, 0

    def _after(self, stage: Stage) -> Stage | None:
        if self._tally.notes.opened and not self.is_reordered:
            reordered = stage.in_every_order()
            if not self.misses_orders and reordered.count <= self.most_reordered:
                self.is_reordered = True
                return reordered
            self.misses_orders = True
        self.is_reordered = False
        self.leaves_out_nothing &= stage.leaves_out_nothing and not self.misses_orders
        if self.leaves_out_nothing:
            self.whole_up_to = stage.points
        return next(self._stages, None)

    def _finish(self, stage: Stage, deadline: float) -> bool:
        """Whether the stage came to its end with no counterexample."""
        tally = self._tally
        if self._instances is None:
            self._instances = every_combination(stage.domains, stage.space)
        met, tried, tally.ending = tally.met, tally.tried, True
        try_all = self._spread.try_all if self._spread else self._try_all
        try:
            with Progress(f"{tally.claim.name}, all instances", stage.count, "instances") as bar:
                ended = try_all(self._instances, deadline, bar)
            self.is_stuck = not ended and tally.ending is None and tally.too_large is not None
            return ended
        finally:
            self._partly_met += tally.met - met
            self.tried += tally.tried - tried

    def _try_all(self, instances: Iterator[Values], deadline: float, bar: Progress) -> bool:
        tally, refutes = self._tally, self._tally.refutes_in_one_order
        shown, tick = tally.tried, min(deadline, monotonic() + _TICK)
        for values in instances:
            if refutes(values) or tally.ending is None:
                return False
            if (now := monotonic()) > tick:
                if now > deadline:
                    return False
                bar.advance(tally.tried - shown)
                shown, tick = tally.tried, min(deadline, now + _TICK)
        return True
