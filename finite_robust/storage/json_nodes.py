"""The shapes that parsed JSON must have. A key that is not expected is an error."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any, TypeVar

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, magnitude

T = TypeVar("T", bound=Hashable)


def keyed(node: object, *keys: str) -> list[Any]:
    """The values of an object with exactly these keys."""
    if not isinstance(node, dict):
        raise InvalidInputError(f"expected an object with {_quoted(keys)}, not {brief(node)}")
    for key in node:
        if key not in keys:
            raise InvalidInputError(f"the key {brief(key)} is unknown: expected {_quoted(keys)}")
    for key in keys:
        if key not in node:
            raise InvalidInputError(f"the key {key!r} is missing")
    return [node[key] for key in keys]


def tagged(node: object, tags: Collection[str]) -> tuple[str, Any]:
    """The key and the value of an object with one key, which says what it is."""
    if not isinstance(node, dict) or len(node) != 1:
        found = f"the keys {brief(list(node))}" if isinstance(node, dict) else brief(node)
        raise InvalidInputError(f"expected an object with one key of {_quoted(tags)}, not {found}")
    [(tag, body)] = node.items()
    if tag not in tags:
        raise InvalidInputError(f"the key {brief(tag)} is unknown: expected one of {_quoted(tags)}")
    return tag, body


def listed(node: object, what: str, length: int | None = None) -> list[Any]:
    """A list, of this length if one is given."""
    if not isinstance(node, list) or length not in (None, len(node)):
        size = "" if length is None else f" of length {magnitude(length)}"
        raise InvalidInputError(f"{what} must be a list{size}, not {brief(node)}")
    return node


def once_each(items: Iterable[T], what: str) -> list[T]:
    """The items, which must all differ."""
    seen: dict[T, None] = {}
    for item in items:
        if item in seen:
            raise InvalidInputError(f"{what} {brief(item)} occurs twice")
        seen[item] = None
    return list(seen)


def _quoted(keys: Iterable[str]) -> str:
    return ", ".join(map(repr, keys))
