"""Whole random instances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from finite_robust.checking.domains import Drawn, Free, ListedValues, any_set, space_of
from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.from_values import part_in
from finite_robust.checking.effort import OPEN_POINTS
from finite_robust.checking.exhaustive.all_objects import KINDS
from finite_robust.checking.exhaustive.exhaustive_search import Stage
from finite_robust.checking.random.generators import SeededChoices, pick
from finite_robust.checking.random.related_objects import RelatedObjects
from finite_robust.checking.tally import Values
from finite_robust.core.space import Space

_PLACES = {kind: place for place, kind in enumerate(KINDS)}


@dataclass(frozen=True)
class DrawnInstance:
    """An instance as it was drawn. Few are ever edited, so its draft is made on demand."""

    stage: Stage
    space: Space
    drawn: Values
    numbered: bool

    @property
    def size(self) -> int:
        return self.space.size

    def values(self) -> Values:
        return self.drawn

    def draft(self) -> Draft:
        pairs = zip(self.stage.domains, self.drawn, strict=True)
        parts = tuple(part_in(domain, value, self.space) for domain, value in pairs)
        return Draft(self.space, parts, "numbered" if self.numbered else "fixed")


def fresh(choices: Any, stages: Sequence[Stage], most: int, least: int = 1) -> DrawnInstance:
    """An instance of one of the stages. Where nothing fixes the space, it has up to `most` points.

    If an argument comes from a strategy, the choices must have a `draw` for it.
    """
    stage = stages[0] if len(stages) == 1 else pick(choices, stages)
    values: dict[int, Any] = {}
    space, free = stage.space, []
    for place, domain in enumerate(stage.domains):
        if isinstance(domain, ListedValues):
            values[place] = pick(choices, domain.items)
        elif isinstance(domain, Drawn):
            values[place] = choices.draw(domain.strategy)
            space = space or space_of(values[place])
        else:
            free.append((place, domain))
    numbered = space is None and any(domain.needs_space for _, domain in free)
    space = space or any_set(least - 1 + _size(choices, most - least + 1) if numbered else 1)
    related = RelatedObjects(choices, space, values.values())
    for place, domain in sorted(free, key=lambda entry: _PLACES[entry[1].of]):
        values[place] = related.draw(domain)
    return DrawnInstance(stage, space, tuple([values[i] for i in range(len(values))]), numbered)


def _size(choices: Any, most: int) -> int:
    """Small spaces cost less, and meet narrow premises more often."""
    return int(1 + choices.below(most if choices.below(3) == 0 else min(most, 8)))


class RandomInstances:
    """Seeded instances of up to `most` points."""

    def __init__(self, stages: Sequence[Stage], most: int, seed: int) -> None:
        self._stages, self.most, self.rng = stages, most, SeededChoices(seed)
        self.least, self._count = 1, 0
        self._domains = stages[0].domains
        self.has_reals = any(isinstance(d, Free) and d.of is Fraction for d in self._domains)
        self.labels = max((len(d.labels) for d in self._domains if isinstance(d, Free)), default=2)

    def draw(self) -> DrawnInstance:
        """The first ones are small, since a claim may take very long on 12 points."""
        self._count += 1
        small = self._count < 40 and self.most <= OPEN_POINTS
        most = min(self.most, 4 + self._count // 5) if small else self.most
        return fresh(self.rng, self._stages, most, min(self.least, most))

    def redrawn(self, draft: Draft, place: int) -> Draft:
        """With one argument drawn anew, so that it may suit the others."""
        domain = self._domains[place]
        if not isinstance(domain, Free):
            return draft
        value = RelatedObjects(self.rng, draft.space, draft.values()).draw(domain)
        return draft.having(place, part_in(domain, value, draft.space))
