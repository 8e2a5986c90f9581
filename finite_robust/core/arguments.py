"""Reading the collections that users pass, and refusing the ambiguous ones."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.text import brief

T = TypeVar("T")


def expect(value: object, kind: type[T], name: str) -> T:
    """`value`, which must be one of our objects."""
    if isinstance(value, kind):
        return value
    wanted = getattr(kind, "_described", f"a {kind.__name__}")
    raise InvalidInputError(
        f"{name} must be {wanted}, not the {type(value).__name__} {brief(value)}. "
        "Arguments go in the order classifier or learner, perturbation, data; "
        "a constructor takes its space first"
    )


def read_collection(values: Any, name: str) -> list[Any]:
    """The items, read once. A numpy array gives Python values, and its rows become tuples."""
    if isinstance(values, str | bytes):
        raise InvalidInputError(
            f"{name} must be a collection, not the string {brief(values)}: "
            f"write [{brief(values)}] for one item, or list({brief(values)}) for its characters"
        )
    if isinstance(values, np.ndarray) and values.ndim in (1, 2):
        return list(map(tuple, values.tolist())) if values.ndim == 2 else values.tolist()
    try:
        iterator = iter(values)
    except TypeError:
        raise InvalidInputError(
            f"{name} must be a collection, not {brief(values)}: for one item, write it in [ ]"
        ) from None
    return list(iterator)


def read_sequence(values: Any, name: str) -> list[Any]:
    """The same, where the order matters."""
    if isinstance(values, set | frozenset):
        raise InvalidInputError(f"{name} must come in an order, and a set has none: use a list")
    return read_collection(values, name)


def named_items(values: Any) -> Iterable[tuple[Any, Any]] | None:
    """The (key, value) pairs of a mapping or a pandas Series. None for anything else."""
    if isinstance(values, Mapping):
        return values.items()
    if hasattr(values, "to_frame") and hasattr(values, "items"):
        return values.items()  # type: ignore[no-any-return]
    return None


def plain(value: Any) -> Any:
    """A numpy number or string as the Python value, so that it prints and saves like one."""
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
