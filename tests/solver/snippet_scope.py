"""The global names that the rows of the tables see."""

import enum
import functools  # noqa: F401
import itertools  # noqa: F401
import math  # noqa: F401
import operator  # noqa: F401
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction  # noqa: F401
from typing import NamedTuple

import finite_robust as fr

LINE = fr.line(3)
FIXED = fr.Region(LINE, [0])
GLOBAL_LIST = [1, 2]


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2

    def other(self):
        return Side(3 - self.value)


class Pair(NamedTuple):
    left: object
    right: object = 0

    def swapped(self):
        return Pair(self.right, self.left)


@dataclass(frozen=True)
class Box:
    content: object
    test: Callable = lambda *_: True

    @property
    def twice(self):
        return self.content, self.content


@dataclass(frozen=True, slots=True)
class Slotted:
    content: object


@dataclass
class Open:
    content: object


@dataclass(frozen=True)
class Stocked:
    content: list = field(default_factory=GLOBAL_LIST.copy)


@dataclass(frozen=True)
class Checked:
    content: object

    def __post_init__(self):
        assert isinstance(self.content, int)


@dataclass(frozen=True)
class Heir(Checked):
    pass


class Bare(tuple):
    pass


@fr.claim
def within(A: fr.Region, B: fr.Region):
    return A <= B


def signature(first, /, second=2, *rest, third=3, fourth, **others):
    return first, second, rest, third, fourth, others


def each(items):
    for item in items:  # noqa: UP028
        yield item


def both(first, second):
    yield from first
    yield from second


def until_inside(points, A):
    for x in points:
        if x in A:
            yield x
            return


def mapping(function, items):
    yield from map(function, items)


def premise(condition, value=True):
    fr.assume(condition)
    return value


def size(items):
    return 1 + size(items[1:]) if items else 0


def endless(n):
    return endless(n + 1)


async def promised():
    return False


@fr.claim
def unfinished(A: fr.Region):
    return True if A else None
