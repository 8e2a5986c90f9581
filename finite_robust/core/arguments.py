"""Reading the collections that users pass, and refusing the ambiguous ones."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

T = TypeVar("T")


def expect(value: object, kind: type[T], name: str) -> T:
    """`value`, which must be one of our objects."""
    if isinstance(value, kind):
        return value
    raise wrong_kind(value, getattr(kind, "_described", f"a {kind.__name__}"), name)


def wrong_kind(value: object, wanted: str, name: str) -> InvalidInputError:
    found, text = type(value).__name__, brief(value)
    return InvalidInputError(
        f"{name} must be {wanted}, not {text if found in text else f'the {found} {text}'}. "
        "Arguments go in the order classifier or learner, perturbation, data; "
        "a constructor takes its space first"
    )


def flag(value: object, name: str) -> bool:
    """`value`, which must be True or False."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise InvalidInputError(f"{name} must be True or False, not {brief(value)}")


def at_each(function: Callable[[Any], T], points: Iterable[Any], name: str) -> list[T]:
    """A user's function at each point."""
    try:
        return [function(x) for x in points]  # `map` would take a StopIteration for the end
    except TypeError:
        require_arguments(function, f"the function for {name}", "point")
        raise


def read_collection(values: Any, name: str) -> list[Any]:
    """The items, read once. An array or frame gives Python values, and its rows become tuples."""
    if type(values) is list:
        return values.copy()
    if isinstance(values, str | bytes):
        raise InvalidInputError(
            f"{name} must be a collection, not the string {brief(values)}: "
            f"write [{brief(values)}] for one item, or list({brief(values)}) for its characters"
        )
    if isinstance(values, np.ndarray) and values.ndim in (1, 2):
        return list(map(tuple, values.tolist())) if values.ndim == 2 else values.tolist()
    if hasattr(values, "tocsr"):
        raise InvalidInputError(f"{name} cannot be a sparse matrix: pass its .toarray()")
    if hasattr(values, "itertuples"):  # iterating over a frame gives the names of its columns
        return list(values.itertuples(index=False, name=None))
    # These two make their items on demand, and may stand for more than memory holds.
    if isinstance(values, range) and values:
        within("points", values.index(values[-1]) + 1, f"{brief(values)} has")
    elif hasattr(values, "dense_size"):
        values.dense_size()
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
    if type(values) is dict or isinstance(values, Mapping):
        return values.items()
    if hasattr(values, "to_frame") and hasattr(values, "items"):
        # A Series would widen its float32 0.1 to 0.10000000149.
        narrow = values.dtype.kind == "f" and values.dtype.itemsize < 8
        return zip(values.index, values.to_numpy() if narrow else values, strict=True)
    return None


def plain(value: Any) -> Any:
    """A numpy number or string as the Python value, so that it prints and saves like one."""
    if type(value) is tuple:
        return tuple(map(plain, value))
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
