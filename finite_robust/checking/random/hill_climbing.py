"""Which instance to try next: a fresh one, or an edit of one that came near to failing."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cache
from math import inf
from operator import attrgetter
from typing import TypeAlias

from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.parts import DraftPart, Impossible, RealPart, Rotation, SpacePart
from finite_robust.checking.random.linear_steps import LinearStep, Logs, is_continuous, varying
from finite_robust.checking.random.random_instances import DrawnInstance, RandomInstances
from finite_robust.checking.random.slack import Gap, Goal, Pool, Slack

Trials: TypeAlias = Generator[DrawnInstance | Draft, Slack | None, None]
"""It yields instances, and is sent how each did: None if the claim was not run to its end."""
Trial: TypeAlias = Generator[DrawnInstance | Draft, Slack | None, tuple[Draft, Slack]]

_EDITED_POINTS = 64
_FRESH, _UNIONS = 20, 2
_PATIENCE, _LINEAR_PATIENCE = 15, 3
"""A climb ends after so many edits in a row that bring it no nearer."""
_LONGEST_CLIMB = 150
_LINEAR_STEPS = 12
_rotation_of = cache(Rotation)


class HillClimber:
    def __init__(self, instances: RandomInstances, logs: Logs) -> None:
        self._logs = logs
        self._instances, self._rng = instances, instances.rng
        self._pool = Pool()
        self._linear_runs = self._other_runs = 0

    def trials(self, starts: Sequence[Draft] = ()) -> Trials:
        for draft in starts:
            with suppress(Impossible):
                yield from self._tried(draft)
        while True:
            for _ in range(_FRESH):
                with suppress(Impossible):
                    yield from self._fresh()
            episodes = [self._union] * _UNIONS + [self._climb, self._linear_climb]
            for episode in episodes if self._pool else ():
                with suppress(Impossible):
                    yield from episode()

    def _fresh(self) -> Trials:
        drawn = self._instances.draw()
        self._other_runs += 1
        if drawn.size > _EDITED_POINTS:
            yield drawn
        elif self._instances.has_reals and self._pool and self._rng.random() < 0.6:
            yield from self._tried(self._with_known_reals(drawn.draft()))
        elif drawn.size > 1 and self._rng.random() < 0.4:
            yield from self._tried(drawn.draft().symmetric(self._rotation(drawn.size)))
        elif slack := (yield drawn):
            self._pool.offer(drawn.size, slack, drawn)

    def _with_known_reals(self, draft: Draft) -> Draft:
        """With the numbers of an instance that got far, so that a narrow range is found once."""
        for place, part in enumerate(self._picked()[2].parts):
            if isinstance(part, RealPart):
                draft = draft.having(place, part)
        return draft

    def _tried(self, draft: Draft) -> Trial:
        if draft.points == "numbered" and draft.size > self._instances.most:
            raise Impossible("would have too many points")
        if (slack := (yield draft)) is None:
            raise Impossible("was not run")
        self._pool.offer(draft.size, slack, draft)
        return draft, slack

    def _picked(self, relative: bool = False) -> tuple[Goal, Gap, Draft]:
        goal, gap, instance = self._pool.pick(self._rng, relative)
        return goal, gap, instance.draft()

    def _union(self) -> Trials:
        """Gaps that add up over a disjoint union may pass any constant."""
        relative = self._rng.random() < 0.5
        draft = self._picked(relative)[2]
        if draft.points == "numbered":
            other = draft if self._rng.random() < 0.6 else self._picked(relative)[2]
            if draft.size + other.size <= self._instances.most:
                yield from self._tried(draft.beside(other, self._rng))

    def _climb(self) -> Trials:
        """Edits that are kept unless they widen the gap. Some keep to symmetric instances."""
        relative = self._rng.random() < 0.5
        goal, gap, draft = self._picked(relative)
        if draft.size == 1 or self._rng.random() < 0.75:
            yield from self._ascend(draft, goal, gap, relative, self._edit, _PATIENCE)
            return
        rotation = self._rotation(draft.size)

        def step(draft: Draft) -> Trial:
            point = self._rng.choice(rotation.first.tolist())
            place = self._place(draft)
            edited = draft.having(place, draft.parts[place].edited(self._rng, point))
            return self._tried(edited.symmetric(rotation))

        yield from self._ascend(draft, goal, None, relative, step, _PATIENCE)

    def _linear_climb(self) -> Trials:
        """The same with the best masses and numbers after each edit. It gets 2/5 of the runs."""
        if 3 * self._linear_runs > 2 * self._other_runs:
            return
        goal, _, draft = self._picked(self._rng.random() < 0.5)
        if self._rng.random() < 0.4:
            draft = self._instances.draw().draft()
        if draft.size > _EDITED_POINTS or not any(map(is_continuous, draft.leaves())):
            return
        draft, slack = yield from self._optimized(draft)
        goal, gap = next(iter(slack.gaps.items()))
        yield from self._ascend(draft, goal, gap, False, self._edit_and_optimize, _LINEAR_PATIENCE)

    def _ascend(
        self,
        draft: Draft,
        goal: Goal,
        gap: Gap | None,
        relative: bool,
        step: Callable[[Draft], Trial],
        patience: int,
    ) -> Trials:
        measure = Gap.relative if relative else attrgetter("size")
        least, stale = inf if gap is None else measure(gap), 0
        for _ in range(_LONGEST_CLIMB):
            if (stale := stale + 1) > patience:
                return
            self._other_runs += 1
            with suppress(Impossible):
                edited, slack = yield from step(draft)
                if goal in slack.gaps and (new := measure(slack.gaps[goal])) <= least:
                    draft, least, stale = edited, new, stale * (new > least - 1e-4)

    def _edit(self, draft: Draft) -> Trial:
        return self._tried(self._changed(draft))

    def _edit_and_optimize(self, draft: Draft) -> Trial:
        return self._optimized(self._changed(draft))

    def _optimized(self, draft: Draft) -> Trial:
        """Linear steps, for as long as each meets one more premise or narrows the gap."""
        best = last = yield from self._tried(draft)
        setbacks = 0
        for _ in range(_LINEAR_STEPS):
            with suppress(Impossible):
                step = LinearStep(last[0], self._logs, self._rng)
                self._linear_runs += step.cost
                last = yield from self._tried(step.result())
            if _standing(last[1]) > _standing(best[1]):
                best = last
            # A move that broke a premise was too bold, and one more may mend that.
            elif (setbacks := setbacks + 1) > 2 * (last is not best and last[1].unmet is not None):
                break
        return best

    def _changed(self, draft: Draft) -> Draft:
        edited = self._edited(draft)
        return self._changed(edited) if self._rng.random() < 0.35 else edited

    def _place(self, draft: Draft) -> int:
        places = [
            i for i, part in enumerate(draft.parts) if type(part) not in (DraftPart, SpacePart)
        ]
        return self._rng.choice(places or [0])

    def _edited(self, draft: Draft) -> Draft:
        rng, move = self._rng, self._rng.random()
        if move < 0.25 and draft.points == "numbered":
            return self._resized(draft)
        place = self._place(draft)
        if move > 0.93:
            return self._instances.redrawn(draft, place)
        return draft.having(place, draft.parts[place].edited(rng))

    def _resized(self, draft: Draft) -> Draft:
        rng, size = self._rng, draft.size
        move, point = rng.randrange(13), rng.randrange(size)
        if move < 2:
            return draft.without(point)
        if move == 2:
            return draft.merged(point, rng.randrange(size))
        if size >= self._instances.most:
            raise Impossible("would have too many points")
        grown = draft.take([*range(size), point])
        if move > 9:
            return draft.each(lambda part: part.continued(point, size), grown.space)
        if move < 7:  # a new point, where the other moves give a twin
            grown = draft.padded(grown.space)
        share = rng.choice([0, 0.5, 1])
        return grown.each(lambda part: part.edited(rng, size) if rng.random() < share else part)

    def _rotation(self, size: int) -> Rotation:
        labels = self._instances.labels
        orders = [size, *(k for k in range(2, size + 1) if size % k < 2)]
        pairs = [(k, shift) for k in orders for shift in range(labels) if shift * k % labels == 0]
        return _rotation_of(size, *self._rng.choice(pairs))


def _standing(slack: Slack) -> tuple[bool, int, float]:
    """Greater for a run that got further, or as far and nearer."""
    steps = 0 if slack.unmet is None else len(varying(slack.log))
    return slack.unmet is None, steps, -float(f"{next(iter(slack.gaps.values())).size:.2g}")
