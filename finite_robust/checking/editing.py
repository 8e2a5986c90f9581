"""Edits of an instance, a dict of named values, that change all its objects at once."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from typing import Any

from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Free, space_of
from finite_robust.checking.drafts import shrinking
from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.from_values import part_of
from finite_robust.checking.drafts.parts import Impossible, ListPart
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

Instance = Mapping[str, Any]


def drop_point(instance: Instance, point: Hashable, marked: Collection[str] = ()) -> dict[str, Any]:
    """Without the point. The others keep their names, and the masses their proportions.

    `marked` names the arguments that are points, or lists of points.
    """
    draft = _draft(instance, marked)
    index = draft.space.index_of(point)
    space = draft.space.without_point(point)
    columns = [x for x in range(draft.size) if x != index]
    edited = {}
    for name, part in zip(instance, draft.parts, strict=True):
        try:
            edited[name] = part.take(columns).on(space)
        except Impossible as why:
            raise InvalidInputError(f"{brief(point)} cannot be dropped, as {name} {why}") from None
    return edited


def add_point(instance: Instance, point: Hashable) -> dict[str, Any]:
    """With a new last point, which perturbs only to itself, and has the first label and no mass."""
    draft = _draft(instance, ())
    if point in draft.space:
        raise InvalidInputError(f"{brief(point)} is a point already")
    return dict(zip(instance, draft.padded(Space([*draft.space, point])).values(), strict=True))


def shrink(claim: Claim, instance: Instance) -> dict[str, Any]:
    """A smaller instance on which the claim fails too. The points that stay keep their names."""

    def fails(values: tuple[Any, ...]) -> bool:
        try:
            return not claim(**dict(zip(instance, values, strict=True)))
        except Exception:  # an unmet premise or an error is no failure
            return False

    draft = _draft(instance, claim.point_arguments)
    if not fails(draft.values()):
        raise InvalidInputError(f"{claim.name} does not fail here, so there is nothing to shrink")
    for place, (name, part) in enumerate(zip(instance, draft.parts, strict=True)):
        domain = claim.annotated.get(name)
        if isinstance(part, ListPart) and isinstance(domain, Free) and len(domain.lengths) > 1:
            shorter = range(1, len(part.items) + 1)
            draft = draft.having(place, ListPart(part.items, type(instance[name]), shorter))
    return dict(zip(instance, shrinking.shrink(draft, fails).values(), strict=True))


def _draft(instance: Instance, marked: Collection[str]) -> Draft:
    spaces = [space for space in map(space_of, instance.values()) if space is not None]
    if not spaces:
        raise InvalidInputError("no argument of this instance is on a space")
    within("edges", spaces[0].size ** 2, "as a matrix, an instance on this space would have")
    parts = (part_of(value, spaces[0], (), name in marked) for name, value in instance.items())
    return Draft(spaces[0], tuple(parts), "named")
