"""A progress bar that appears only on a terminal, and only once the work has taken a second."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any, Self, TypeVar

T = TypeVar("T")
_PATIENCE = 1.0


class Progress:
    """A context manager. Short work never imports tqdm."""

    def __init__(self, title: str, total: int | None, unit: str) -> None:
        self._options: dict[str, Any] = {"desc": title, "unit": f" {unit}"}
        self._options["total"] = total if total is not None and total < 10**15 else None
        self._done = 0
        self._due = monotonic() + _PATIENCE
        self._bar: Any = None

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif monotonic() > self._due:
            from tqdm import tqdm

            # disable=None turns the bar off unless it writes to a terminal.
            self._bar = tqdm(
                initial=self._done, file=sys.stderr, leave=False, disable=None, **self._options
            )

    def over(self, items: Iterable[T]) -> Iterator[T]:
        """The items, each counted when the next is asked for."""
        for item in items:
            yield item
            self.advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()
