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
    carriers = expect(data, Data, "the data").regions()
    if U is not None:
        expect(U, Perturbation, "U").space.require_same(data.space)
    reach = {y: carriers[y] if U is None else U.image(carriers[y]) for y in data.labels}
    taken = data.space.nothing()
    for region in reach.values():
        if shared := taken & region:
            z = next(iter(shared))
            one, other, *_ = (y for y in reach if z in reach[y])
            if U is None:
                raise NotRealizableError(
                    f"the point {brief(z)} has the labels {brief(one)} and {brief(other)}, "
                    "so no vote is right on all of this data"
                )
            sources = U.diamond([z])
            raise conflict(z, *((next(iter(sources & carriers[y])), y) for y in (one, other)))
        taken |= region


def conflict(z: Hashable, *examples: tuple[Any, Any]) -> NotRealizableError:
    """The error for examples of different labels that can all be perturbed to z."""
    return NotRealizableError(
        f"the data is not robustly realizable: the examples {' and '.join(map(brief, examples))} "
        f"can both be perturbed to {brief(z)}"
    )
