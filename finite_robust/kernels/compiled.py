"""Compiling a loop, with a cache. Importing this module imports numba, so do it late."""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

Loop = TypeVar("Loop", bound=Callable[..., Any])


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """zlib refuses damaged machine code, which would otherwise be run."""

    def reduce(self, compiled_loop: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled_loop)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache that fails, being damaged, full or read-only, costs a compilation and no more."""

    _impl_class = _Checksummed

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # unpickling damaged bytes may raise anything
            with suppress(OSError):
                self.flush()


def compiled(loop: Loop) -> Loop:
    """Compile on first use. A loop may call only loops of its own file, or the cache goes stale."""
    dispatcher: Any = numba.njit(nogil=True)(loop)
    with suppress(RuntimeError, OSError):  # there is nowhere to keep a cache
        dispatcher._cache = _Cache(loop)
    return cast(Loop, dispatcher)
