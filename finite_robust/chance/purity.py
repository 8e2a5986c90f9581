"""Refusing randomness that does not come from `rng`, which two runs could share by luck.

Generators that exist beforehand are compared before and after. New ones are seen as they ask the
operating system for a seed, so the functions that do so are wrapped for the duration.
"""

from __future__ import annotations

import os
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

from finite_robust.chance.captured import Captured, is_users, state_of
from finite_robust.errors import BrokenPromiseError, InvalidInputError

_watching: ContextVar[Watch | None] = ContextVar("watching", default=None)
_PASS_ON = ("random", "secrets", "uuid")
_lock = Lock()
_watches: list[Watch] = []
_originals: list[tuple[object, str, Any]] = []


class OutsideRandomnessError(BrokenPromiseError, InvalidInputError):
    """A function drew from something other than its `rng`."""


class Watch:
    """The generators that some functions can reach, and whether one has been drawn from."""

    def __init__(self, functions: tuple[object, ...], frame: FrameType) -> None:
        captured = Captured(*functions)
        self.caches = {id(h.owner): h.owner for h in captured.holders if type(h.owner) is dict}
        """The dicts that were there before the functions ran, by their ids."""
        self.frame, self._functions, self._known = frame, functions, captured.generators
        self.unseeded: list[str] = []
        shared = [
            ("the random module", random),
            ("numpy's global generator", np.random.get_bit_generator()),
            *(("a generator from outside the function", each) for each in captured.generators),
        ]
        self._global_states = random.getstate(), np.random.get_state(legacy=False)
        self._before = [(name, generator, state_of(generator)) for name, generator in shared]

    def check(self) -> None:
        drawn = (name for name, generator, state in self._before if state_of(generator) != state)
        if not {*Captured(*self._functions).generators} <= {*self._known}:
            self.unseeded.append("a generator from outside the run, which an earlier run made")
        if source := next(drawn, None) or next(iter(self.unseeded), None):
            # Or a function that calls random.seed(0) would seem to change nothing the next time.
            random.setstate(self._global_states[0])
            np.random.set_state(self._global_states[1])
            raise OutsideRandomnessError(
                f"an exact probability cannot follow the draws from {source}. Take all randomness "
                "from the rng that fr.law hands to its function, as in P.sample(5, rng=rng); a "
                "learner gets it through a parameter named rng. A generator that the function "
                "makes from a fixed seed, such as np.random.default_rng(0), is a constant"
            )


@contextmanager
def no_outside_randomness(*functions: object) -> Iterator[Watch]:
    """Raise `BrokenPromiseError` at the end of the block if it drew from anything but an `rng`.

    `functions` are those of the user's that the block calls. `.check()` raises sooner.
    """
    watch = Watch(functions, sys._getframe(2))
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
        watch.unseeded.append(source)


def _wrap_the_sources_of_seeds() -> None:
    wrappers: list[tuple[object, str, Callable[[Any], Any]]] = [
        (os, "urandom", _noting_bytes),
        (random, "_urandom", _noting_bytes),  # behind SystemRandom and secrets
        (random.Random, "seed", _noting_no_seed),
        (np.random.bit_generator, "randbits", _noting_numpy_seed),
    ]
    for owner, name, wrapper in wrappers:
        _originals.append((owner, name, getattr(owner, name)))
        setattr(owner, name, wrapper(getattr(owner, name)))


def _callers() -> Iterator[str]:
    """The modules from the wrapper's caller out to the watch."""
    watch = _watching.get()
    for frame, _ in walk_stack(sys._getframe()):
        if watch is None or frame is watch.frame:
            return
        yield frame.f_globals.get("__name__", "")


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
        watch = _watching.get()
        # A copied generator replaces its seed, and a module that is being imported only keeps it.
        if watch is None or {"numpy.random._pickle", "importlib._bootstrap"} & {*_callers()}:
            return randbits(bits)
        seed = _Seed(randbits(bits))
        seed.watch, seed.asked_at = watch, _position(sys._getframe(1))
        watch.unseeded.append(_Seed.NAME)
        return seed

    return wrapper


class _Seed(int):
    """`RandomState(0)` asks for a seed too, but drops it before it returns. That is no draw."""

    NAME = "an unseeded numpy generator"
    watch: Watch
    asked_at: object

    def __del__(self) -> None:
        if _position(sys._getframe().f_back) == self.asked_at:
            self.watch.unseeded.remove(self.NAME)

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


def _position(frame: FrameType | None) -> object:
    return frame and (id(frame), frame.f_code, frame.f_lasti)
