"""What a function can reach besides its arguments, so that a change to it can be seen."""

from __future__ import annotations

import gc
import pickle
import random
import sys
from array import array
from collections import deque
from collections.abc import Callable, Container, Iterator
from functools import cached_property, lru_cache, partial
from itertools import chain, compress
from numbers import Number
from operator import is_, length_hint
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from finite_robust.chance.sharing import owner_id

ATOMS = frozenset({bool, int, float, complex, str, bytes, range, type(None), CodeType})
_COLLECTIONS = (list, tuple, set, frozenset, dict, deque)
_BUFFERS = (np.ndarray, bytearray, array)
_STATELESS = ("finite_robust.core.", "finite_robust.kernels.", "finite_robust.chance.")
"""Spaces and all that lives on them are immutable, and the workings of `law` are not state."""
_SEEDED, _WALKER = "finite_robust.chance.choices", "finite_robust.chance.walker"
_ITEMS_PER_LOOK = 100
_FEW = 32
"""A library's longer collections hold data, and no function of the user's."""


@lru_cache(maxsize=1024)
def is_users(module: str | None) -> bool:
    """Whether the module is neither ours, nor Python's, nor an installed package's."""
    package = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = "site-packages" in file or "dist-packages" in file
    foreign = installed or package == "finite_robust" or package in sys.stdlib_module_names
    return package == "__main__" or not foreign


class Holder(NamedTuple):
    """A variable or a mutable object, with the way to read what it holds."""

    name: str
    owner: object
    read: Callable[[], list[Any]]
    held: list[Any]

    def size(self) -> int:
        return len(self.held[0]) // 256 if isinstance(self.owner, _BUFFERS) else len(self.held)


def _same(a: object, b: object) -> bool:
    return a is b or (type(a) is type(b) and type(a) in ATOMS and a == b)


def all_same(left: list[Any], right: list[Any]) -> bool:
    """Whether they list the same objects, or equal numbers and texts."""
    return len(left) == len(right) and (all(map(is_, left, right)) or all(map(_same, left, right)))


class Captured:
    """The user's variables and mutable objects, and anyone's generators, as they are now.

    It follows closures, named globals, attributes and items. A library's own state, such as a
    cache or a progress bar, is only passed through.
    """

    def __init__(self, *roots: object) -> None:
        self.holders: list[Holder] = []
        self.generators: list[Any] = []
        seen: dict[int, object] = {}  # holding the objects keeps their ids apart
        pending: list[tuple[Any, str, bool]] = [(root, "an argument", True) for root in roots]
        while pending:
            value, name, users = pending.pop()
            kind: type = type(value)
            if _may_hold_state(kind) and (key := 2 * id(value) + users) not in seen:
                seen[key] = value
                pending += self._parts(value, name, users)
        self.period = 1 + sum(holder.size() for holder in self.holders) // _ITEMS_PER_LOOK
        """A look for changes after this many calls costs little beside them."""

    @cached_property
    def objects(self) -> set[int]:
        """The ids of the mutable ones. They last as long as this does."""
        return {owner_id(holder.owner) for holder in self.holders if holder.owner is not None}

    def changed(self, caches: Container[int] = ()) -> str | None:
        """The name of something that has changed. The dicts with these ids may gain keys."""
        for name, owner, read, held in self.holders:
            now = read()
            if caches and id(owner) in caches:
                del now[len(held) :]
            if (now or held) and not all_same(now, held):
                return name
        return None

    def _watch(self, name: str, owner: object, read: Callable[[], list[Any]]) -> None:
        self.holders.append(Holder(name, owner, read, read()))

    def _parts(self, value: Any, name: str, users: bool) -> Iterator[tuple[Any, str, bool]]:
        kind = type(value)
        if kind is FunctionType:
            yield from self._variables(value)
        elif isinstance(value, type):
            for parent in (cls for cls in value.__mro__ if is_users(cls.__module__)):
                names = [key for key in vars(parent) if key == "__call__" or key[:2] != "__"]
                yield from self._named(vars(parent), ["__init__", *names])
        elif isinstance(value, random.Random | np.random.BitGenerator):
            self.generators.append(value)
            self._watch(f"the generator {name}", value, lambda: [state_of(value)])
        elif isinstance(value, _COLLECTIONS) and not users and len(value) > _FEW:
            return
        else:
            plain = isinstance(value, (*_COLLECTIONS, *_BUFFERS, Iterator))
            users = is_users(kind.__module__) or (users and (plain or _is_wrapper(value)))
            getattr(value, "__dict__", None)  # from here on, the attributes are one referent
            if users and not isinstance(value, tuple | frozenset):
                self._watch(name, value, partial(_contents, value))
            parts = gc.get_referents(value)
            for part in compress(parts, map(_may_hold_state, map(type, parts))):
                if type(part) is not tuple or gc.is_tracked(part):  # or it holds only atoms
                    yield part, name, users

    def _variables(self, function: FunctionType) -> Iterator[tuple[Any, str, bool]]:
        code, users = function.__code__, is_users(function.__globals__.get("__name__"))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if users:
                self._watch(
                    name, cell, partial(gc.get_referents if in_cell(cell) else in_cell, cell)
                )
            yield from ((value, name, users) for value in in_cell(cell))
        for part in (function.__defaults__, function.__kwdefaults__):
            yield part, "a default argument", users
        if users:
            yield function.__dict__, f"an attribute of {function.__name__}", True
            yield from self._named(function.__globals__, _names(code))

    def _named(self, scope: Any, names: list[str]) -> Iterator[tuple[Any, str, bool]]:
        scopes = [scope]
        for scope in scopes:
            for name in filter(scope.__contains__, names):
                value = scope[name]
                if not isinstance(value, ModuleType):
                    self._watch(name, None, partial(_in_scope, scope, name))
                    yield value, name, True
                elif is_users(value.__name__) and not any(vars(value) is s for s in scopes):
                    scopes.append(vars(value))


@lru_cache(maxsize=1024)
def _may_hold_state(kind: type) -> bool:
    skipped = kind in ATOMS or issubclass(kind, ModuleType | Number)
    return kind.__module__ == _SEEDED or not (skipped or kind.__module__.startswith(_STATELESS))


def _is_wrapper(value: object) -> bool:
    """Whether it is a partial, a bound method or the like, which holds what the user put in."""
    if isinstance(value, partial):
        return not str(getattr(value.func, "__module__", "")).startswith("finite_robust")
    return type(value).__module__ in ("builtins", "collections", "types")


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> list[str]:
    inner = (name for const in code.co_consts if type(const) is CodeType for name in _names(const))
    return list({*code.co_names, *inner})


def in_cell(cell: CellType) -> list[Any]:
    """Its value, if it has one. A recursive step gets its own name only after it is made."""
    return [value for value in gc.get_referents(cell) if type(value).__module__ != _WALKER]


def _in_scope(scope: Any, name: str) -> list[Any]:
    return [scope.get(name)]


def state_of(generator: Any) -> bytes:
    """What changes when one draws from a numpy bit generator or a `random.Random`."""
    if isinstance(generator, np.random.BitGenerator):
        state: Any = generator.state
        spawned = getattr(generator.seed_seq, "n_children_spawned", 0)
        return pickle.dumps((state, spawned))
    return b"" if isinstance(generator, random.SystemRandom) else pickle.dumps(generator.getstate())


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*chain.from_iterable(value.items())] if value else []
    if isinstance(value, _BUFFERS):
        return [np.asarray(value).tobytes()]
    if isinstance(value, Iterator) and not is_users(type(value).__module__):
        return [length_hint(value), repr(value), *gc.get_referents(value)]
    return gc.get_referents(value)
