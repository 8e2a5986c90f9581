"""Refusing randomness that does not come from `rng`, which two runs could share by luck.

Generators that exist beforehand are compared before and after. New ones are seen as they ask the
operating system for a seed, so the functions that do so are wrapped for the duration.
"""

from __future__ import annotations

import importlib
import os
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np

from finite_robust.chance.caches import Caches
from finite_robust.chance.captured import Captured, is_users, state_of
from finite_robust.errors import BrokenPromiseError, InvalidInputError

_watching: ContextVar[Watch | None] = ContextVar("watching", default=None)
_PYTHON, _NUMPY = "the random module", "numpy's global generator"
_PASS_ON = ("random", "secrets", "uuid")
_lock = Lock()
_watches: list[Watch] = []
_originals: list[tuple[object, str, Any]] = []


class OutsideRandomnessError(BrokenPromiseError, InvalidInputError):
    """A function drew from something other than its `rng`."""


class Watch:
    """The generators that some functions can reach, and whether one has been drawn from."""

    def __init__(self, functions: tuple[object, ...]) -> None:
        captured = Captured(*functions)
        self.caches, self.older = Caches(captured), captured
        self.drawn: list[str] = []
        self._functions = functions
        self._generators = {generator: state_of(generator) for generator in captured.generators}
        self._global_states = _global_states()

    def excuse(self, before: dict[str, Any], after: dict[str, Any]) -> None:
        """Do not count this change of the global generators, if it is the first."""
        for name, state in before.items():
            if state == self._global_states[name]:
                self._global_states[name] = after[name]

    def check(self) -> None:
        before, now = self._global_states, _global_states()
        if now != before:
            self.drawn += [name for name in now if now[name] != before[name]]
            # Or a function that calls random.seed(0) would seem to change nothing the next time.
            random.setstate(before[_PYTHON])
            np.random.set_state(pickle.loads(before[_NUMPY]))
        # One that is there only now was made by one run and kept for the next.
        generators = {*self._generators, *Captured(*self._functions).generators}
        if any(state_of(each) != self._generators.get(each) for each in generators):
            self.drawn.append("a generator from outside the function")
        if self.drawn:
            raise OutsideRandomnessError(
                f"an exact probability cannot follow the draws from {self.drawn[0]}. Take all "
                "randomness from the rng that fr.law hands to its function, as in "
                "P.sample(5, rng=rng); a learner gets it through a parameter named rng. A "
                "generator that the function makes from a fixed seed, such as "
                "np.random.default_rng(0), is a constant"
            )


def _global_states() -> dict[str, Any]:
    return {_PYTHON: random.getstate(), _NUMPY: pickle.dumps(np.random.get_state(legacy=False))}


@contextmanager
def no_outside_randomness(*functions: object) -> Iterator[Watch]:
    """Raise `BrokenPromiseError` at the end of the block if it drew from anything but an `rng`.

    `functions` are those of the user's that the block calls. `.check()` raises sooner.
    """
    watch = Watch(functions)
    with _lock:
        if not _watches:
            _wrap_the_sources_of_seeds()
        _watches.append(watch)
    token = _watching.set(watch)
    try:
        yield watch
    except Exception:
        watch.check()  # outside randomness is then the likely cause, and it voids partial results
        raise
    else:
        watch.check()
    finally:
        _watching.reset(token)
        with _lock:
            _watches.remove(watch)
            while _originals and not _watches:
                setattr(*_originals.pop())


def note_unseeded(source: str) -> None:
    """Report a draw that no generator's state will show."""
    if (watch := _watching.get()) is not None:
        watch.drawn.append(source)


def _wrap_the_sources_of_seeds() -> None:
    wrappers: list[tuple[object, str, Callable[[Any], Any]]] = [
        (os, "urandom", _noting_bytes),
        (random, "_urandom", _noting_bytes),  # behind SystemRandom and secrets
        (random.Random, "seed", _noting_no_seed),
        (np.random.bit_generator, "randbits", _noting_numpy_seed),
        (importlib._bootstrap, "_find_and_load", _excusing_imports),
    ]
    for owner, name, wrapper in wrappers:
        _originals.append((owner, name, getattr(owner, name)))
        setattr(owner, name, wrapper(getattr(owner, name)))


def _excusing_imports(load: Callable[..., Any]) -> Callable[..., Any]:
    """Some libraries draw numbers as they are imported, which is no doing of the function's."""

    def wrapper(*args: Any) -> Any:
        if _watching.get() is None:
            return load(*args)
        before, token = _global_states(), _watching.set(None)
        try:
            return load(*args)
        finally:
            _watching.reset(token)
            for watch in _watches:
                watch.excuse(before, _global_states())

    return wrapper


def _asked_by_the_user() -> bool:
    """Libraries take random bytes to name their files and jobs, which changes no result."""
    frames = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe(2)))
    return is_users(next((name for name in frames if name not in _PASS_ON), None))


def _noting_bytes(urandom: Callable[[int], bytes]) -> Callable[[int], bytes]:
    def wrapper(size: int) -> bytes:
        if _asked_by_the_user():
            note_unseeded("the operating system")
        return urandom(size)

    return wrapper


def _noting_no_seed(seed: Callable[..., None]) -> Callable[..., None]:
    def wrapper(self: random.Random, a: object = None, version: int = 2) -> None:
        if a is None and _asked_by_the_user():
            note_unseeded("an unseeded random.Random")
        seed(self, a, version)

    return wrapper


def _noting_numpy_seed(randbits: Callable[[int], int]) -> Callable[[int], int]:
    def wrapper(bits: int) -> int:
        watch, caller = _watching.get(), sys._getframe(1)
        if watch is None or caller.f_globals.get("__name__") == "numpy.random._pickle":  # a copy
            return randbits(bits)
        seed = _Seed(randbits(bits))
        seed.watch, seed.asked_at = watch, _position(caller)
        watch.drawn.append(_Seed.NAME)
        return seed

    return wrapper


class _Seed(int):
    """`RandomState(0)` asks for a seed too, but drops it before it returns. That is no draw."""

    NAME = "an unseeded numpy generator"
    watch: Watch
    asked_at: object

    def __del__(self) -> None:
        if _position(sys._getframe().f_back) == self.asked_at:
            self.watch.drawn.remove(self.NAME)

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


def _position(frame: FrameType | None) -> object:
    return frame and (id(frame), frame.f_code, frame.f_lasti)
