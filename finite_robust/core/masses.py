"""Masses and weights as users give them, turned into whole numbers."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.core.arguments import named_items
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction, over_common_denominator, printable
from finite_robust.kernels import weights
from finite_robust.kernels.weights import Weights
from finite_robust.text import brief


def read_numbers(keys: Iterable[Any], values: Iterable[Any], normalized: bool) -> list[int]:
    """Whole numbers in the proportions of `values`. If `normalized`, these must sum to 1."""
    noun = "mass" if normalized else "weight"
    exact = []
    known: dict[tuple[type, Any], Any] = {}
    for key, value in zip(keys, values, strict=False):
        number: Any = value if type(value) is int else None
        if isinstance(value, float | str | np.floating):  # slow to read, and often repeated
            number = known.get((type(value), value))
        if number is None:
            try:
                number = known[type(value), value] = fraction(value, f"the {noun}")
            except InvalidInputError as error:
                raise InvalidInputError(f"at {brief(key)}, {error}") from None
        if number.numerator < 0:
            negative = printable(Fraction(number))
            raise InvalidInputError(
                f"the {noun} of {brief(key)} must be at least 0, not {negative}"
            )
        exact.append(number)
    numerators, common = over_common_denominator(exact)
    total = sum(numerators)
    if normalized and total != common:
        raise InvalidInputError(
            f"the masses sum to {printable(Fraction(total, common))}, not 1. Give exact ones such "
            'as "1/3", or use from_weights to scale them'
        )
    if not total:
        raise InvalidInputError("the weights are all 0: at least one must be positive")
    return numerators


def read_weights(space: Space, given: Any, normalized: bool) -> Weights:
    """From a mapping, whose absent points get 0, or from one number per point."""
    size = space._dense_size()
    if (items := named_items(given)) is not None:
        pairs = list(items)
        points = [point for point, _ in pairs]
        numbers = read_numbers(points, (value for _, value in pairs), normalized)
        places = space._indices_of(points)
        if len(set(places)) < len(places):  # only a Series can repeat a key
            space._by_name(pairs, "a distribution", 0)
        return weights.from_pairs(size, zip(places, numbers, strict=True))
    values = space._per_point(given, "a distribution")
    counts = isinstance(values, np.ndarray) and values.dtype.kind in "biu" and not normalized
    if counts and np.min(values) >= 0 and np.any(values):
        indices = np.flatnonzero(values)
        return weights.from_arrays(size, indices, np.asarray(values)[indices])
    return weights.from_pairs(size, enumerate(read_numbers(space, values, normalized)))
