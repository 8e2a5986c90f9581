"""Which instance to try next: a fresh one, or an edit of one that came near to failing."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import TypeAlias

from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.part import Impossible, Part, Rotation, Whole
from finite_robust.checking.random import aiming
from finite_robust.checking.random.random_instances import Drawer, Fresh
from finite_robust.checking.random.readings import Gap, Goal, Pool, Reading

Trials: TypeAlias = Generator[Fresh | Draft, Reading | None, None]
"""It yields instances, and is sent how each did: None if the claim was not run to its end."""
Trial: TypeAlias = Generator[Fresh | Draft, Reading | None, tuple[Draft, Reading]]

_EDITED_POINTS = 64
_FRESH = 10
_PATIENCE = 15
"""A climb ends after so many edits in a row that bring it no nearer."""
_LONGEST_CLIMB = 150


class Climber:
    def __init__(self, drawer: Drawer) -> None:
        self._drawer, self._rng = drawer, drawer.rng
        self._pool = Pool()

    def trials(self, starts: Sequence[Draft] = ()) -> Trials:
        for draft in starts:
            with suppress(Impossible):
                yield from self._tried(draft)
        can_climb = False
        while True:
            for _ in range(_FRESH):
                with suppress(Impossible):
                    can_climb |= yield from self._fresh()
            if can_climb:
                yield from self._climb()

    def _fresh(self) -> Generator[Fresh | Draft, Reading | None, bool]:
        """Whether the pool has gained an instance."""
        drawn = self._drawer.draw()
        if drawn.size > _EDITED_POINTS:
            yield drawn
            return False
        if drawn.size > 1 and self._rng.random() < 0.25:
            yield from self._tried(self._symmetric(drawn.draft()))
        elif reading := (yield drawn):
            self._pool.offer(drawn.size, reading, drawn)
        else:
            return False
        return True

    def _tried(self, draft: Draft) -> Trial:
        if draft.points == "numbered" and draft.size > self._drawer.most:
            raise Impossible("would have too many points")
        if (reading := (yield draft)) is None:
            raise Impossible("was not run")
        self._pool.offer(draft.size, reading, draft)
        return draft, reading

    def _picked(self, relative: bool = False) -> tuple[Goal, Gap, Draft]:
        goal, gap, instance = self._pool.pick(self._rng, relative)
        return goal, gap, instance if isinstance(instance, Draft) else instance.draft()

    def _climb(self) -> Trials:
        relative = self._rng.random() < 0.5
        measure = Gap.relative if relative else lambda gap: gap.size
        (goal, gap, draft), stale = self._picked(relative), 0
        for _ in range(_LONGEST_CLIMB):
            if (stale := stale + 1) > _PATIENCE:
                return
            with suppress(Impossible):
                edited, reading = yield from self._step(draft)
                new = reading.gaps.get(goal)
                if new is not None and measure(new) <= measure(gap):
                    stale *= measure(new) > measure(gap) - 1e-4
                    draft, gap = edited, new

    def _step(self, draft: Draft) -> Trial:
        """Some edits, or an aimed move. If a premise breaks, aimed moves may mend it."""
        rng = self._rng
        continuous = any(aiming.is_continuous(part) for part, _ in draft.leaves())
        if continuous and rng.random() < 0.25:
            tried = yield from self._aimed(*(yield from self._tried(draft)), rng.random() < 0.3)
        else:
            edited = self._edited(draft)
            while rng.random() < 0.35:
                edited = self._edited(edited)
            tried = yield from self._tried(edited)
        while continuous and tried[1].log and rng.random() < (0.5 if tried[1].unmet else 0.1):
            tried = yield from self._aimed(*tried, tried[1].unmet is not None)
        return tried

    def _aimed(self, draft: Draft, reading: Reading, at_the_last: bool) -> Trial:
        along = aiming.direction(draft, self._rng)
        if (nearby := (yield along(aiming.STEP))) is None:
            raise Impossible("was not run")
        if not (crossings := aiming.crossings(reading.log, nearby.log)):
            return draft, reading
        return (yield from self._tried(along(aiming.aim(crossings, self._rng, at_the_last))))

    def _edited(self, draft: Draft) -> Draft:
        rng, move = self._rng, self._rng.random()
        if move < 0.25 and draft.points == "numbered":
            return self._resized(draft)
        if 0.25 <= move < 0.29 and draft.size > 1:
            return self._symmetric(draft)
        places = [i for i, part in enumerate(draft.parts) if type(part) not in (Part, Whole)]
        place = rng.choice(places or [0])
        if 0.29 <= move < 0.35:
            return self._drawer.redrawn(draft, place)
        return draft.having(place, draft.parts[place].edited(rng))

    def _resized(self, draft: Draft) -> Draft:
        rng, size = self._rng, draft.size
        move, point = rng.randrange(10), rng.randrange(size)
        if move < 2:
            return draft.without(point)
        if move == 2:
            return draft.merged(point, rng.randrange(size))
        if size >= self._drawer.most:
            raise Impossible("would have too many points")
        if move == 3:
            other = draft if rng.random() < 0.5 else self._picked()[2]
            if size + other.size > self._drawer.most:
                raise Impossible("would have too many points")
            return draft.beside(other, rng)
        grown = draft.take([*range(size), point])
        if move < 7:  # a new point, where the other moves give a twin
            grown = draft.padded(grown.space)
        share = rng.choice([0, 0.5, 1])
        return grown.each(lambda part: part.edited(rng, size) if rng.random() < share else part)

    def _symmetric(self, draft: Draft) -> Draft:
        size, labels = draft.size, self._drawer.labels
        order = self._rng.choice([size, *(k for k in range(2, size + 1) if size % k < 2)])
        shift = self._rng.choice([s for s in range(labels) if s * order % labels == 0])
        return draft.symmetric(Rotation(size, order, shift))
