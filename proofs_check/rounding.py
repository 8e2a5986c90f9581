"""Comparing a rounded constant of the library with the inequality that it is chosen to meet."""

from collections.abc import Callable


def is_least(n: int, suffices: Callable[[int], object]) -> bool:
    return bool(suffices(n)) and not suffices(n - 1)
