"""A counterexample made smaller: fewer points, then fewer members, items, edges and masses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.parts import Impossible

_MOST_TRIES = 20_000


def shrink(draft: Draft, fails: Callable[[tuple[Any, ...]], bool]) -> Draft:
    """The draft from which no single step leads to a smaller one that fails too."""
    tries = iter(range(_MOST_TRIES))

    def first_failing(drafts: Iterable[Draft]) -> tuple[int, Draft] | None:
        for place, (smaller, _) in enumerate(zip(drafts, tries, strict=False)):
            try:
                values = smaller.values()
            except Impossible:
                continue
            if fails(values):
                return place, smaller
        return None

    before = None
    while draft is not before:
        before = draft
        while found := first_failing(draft.on_fewer_points(merging=False)):
            _, draft = found
        for place in range(len(draft.parts)):
            passed = 0  # the steps that did not help are not tried again in this round
            while found := first_failing(_simpler(draft, place, passed)):
                passed, draft = passed + found[0], found[1]
        if draft is before and (found := first_failing(draft.on_fewer_points(merging=True))):
            _, draft = found
    return draft


def _simpler(draft: Draft, place: int, start: int) -> Iterable[Draft]:
    return (draft.having(place, part) for part in islice(draft.parts[place].simpler(), start, None))
