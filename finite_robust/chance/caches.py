"""The one change that `law` lets a function make: adding to a dict that only saves it work."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from finite_robust.chance.captured import Captured
from finite_robust.chance.refusals import side_effect


class Caches:
    """The dicts that were there before the law began."""

    def __init__(self, captured: Captured) -> None:
        self._dicts = {id(h.owner): h.owner for h in captured.holders if type(h.owner) is dict}
        self._filled: dict[int, tuple[str, dict[Any, Any], int]] = {}

    def require_unchanged(self, captured: Captured) -> None:
        """Refuse a step that has changed what it captured, unless it only filled a cache."""
        if not captured.changed():
            return
        if name := captured.changed(self._dicts):
            side_effect(name)
        for name, owner, _, held in captured.holders:
            if type(owner) is dict and 2 * len(owner) > len(held):
                self._filled[id(owner)] = name, owner, len(owner)

    def require_kept(self) -> None:
        """A dict that a step fills and its caller empties is no cache."""
        for name, cache, size in self._filled.values():
            if len(cache) < size:
                side_effect(name)

    def sizes(self) -> list[int]:
        return [*map(len, self._dicts.values())]

    @contextmanager
    def cut_to(self, sizes: list[int]) -> Iterator[None]:
        """Hide the newer entries. If that changes a result, they were state, such as a coin."""
        hidden = self._cut(sizes)
        try:
            yield
        finally:
            self._cut(sizes)
            for cache, entries in zip(self._dicts.values(), hidden, strict=True):
                cache.update(reversed(entries))

    def _cut(self, sizes: list[int]) -> list[list[tuple[Any, Any]]]:
        pairs = zip(self._dicts.values(), sizes, strict=True)
        return [[cache.popitem() for _ in range(len(cache) - size)] for cache, size in pairs]
