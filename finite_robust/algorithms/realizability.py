"""Refusing data that an algorithm cannot fit, with the reason."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from finite_robust.core.arguments import expect
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import NotRealizableError
from finite_robust.formatting.text import brief


def require_data_for(U: Perturbation, data: Data) -> None:
    """Refuse data on another space, and an empty sample."""
    everything = expect(U, Perturbation, "U").space.everything()
    expect(data, Data, "the data").mass(everything)


def require_realizable(data: Data, U: Perturbation | None = None) -> None:
    """Refuse two examples of different labels that share a point, or with U a perturbation."""
    expect(data, Data, "the data")
    if U is not None:
        expect(U, Perturbation, "U").space.require_same(data.space)
    if (found := first_conflict(data, U)) is None:
        return
    z, one, other = found
    if U is None:
        raise NotRealizableError(
            f"the point {brief(z)} has the labels {brief(one[1])} and {brief(other[1])}, "
            "so no vote is right on all of this data"
        )
    raise conflict(z, one, other)


def first_conflict(data: Data, U: Perturbation | None) -> tuple[Any, Any, Any] | None:
    """A point, and two examples of different labels that reach it."""
    carriers, taken = data.regions(), data.space.nothing()
    reach = {y: points if U is None else U.image(points) for y, points in carriers.items()}
    for region in reach.values():
        if shared := taken & region:
            z = next(iter(shared))
            sources = [z] if U is None else U.diamond([z])
            one, other, *_ = (
                (next(iter(carriers[y] & sources)), y) for y in reach if z in reach[y]
            )
            return z, one, other
        taken |= region
    return None


def conflict(z: Hashable, *examples: tuple[Any, Any]) -> NotRealizableError:
    """The error for examples of different labels that can all be perturbed to z."""
    return NotRealizableError(
        f"the data is not robustly realizable: the examples {' and '.join(map(brief, examples))} "
        f"can both be perturbed to {brief(z)}"
    )
