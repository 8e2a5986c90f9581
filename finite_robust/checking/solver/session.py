"""Calls to z3. They stop at a deadline or on Ctrl-C, and `unknown` is never an answer."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from time import monotonic
from typing import Any, Self

import z3

_POLL = 0.05


class Undecided(Exception):  # noqa: N818
    """z3 gave up, or ran out of time."""


class Session:
    """One z3 context. z3 would turn Ctrl-C into `unknown`, so it runs beside the main thread."""

    def __init__(self, on_wait: Callable[[], None]) -> None:
        self.context = z3.Context()
        # The garbage collector frees z3's objects on any thread, even while it is solving.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._on_wait = on_wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._thread.shutdown()

    def solver(self, text: str, *, nonlinear: bool = False) -> Any:
        # The plain solver starts far faster, but only the full one is complete for products.
        solver = (z3.Solver if nonlinear else z3.SimpleSolver)(ctx=self.context)
        solver.set(ctrl_c=False)
        solver.from_string(text)
        return solver

    def model(self, solver: Any, deadline: float, *assumptions: Any) -> Any:
        """A model, or None if there certainly is none."""
        self._on_wait()
        if (left := deadline - monotonic()) <= 0:
            raise Undecided
        solver.set(timeout=max(1, int(min(left, 10**6) * 1000)))  # 0 would mean no timeout
        call = self._thread.submit(solver.check, *assumptions)
        try:
            while not wait([call], _POLL).done:
                self._on_wait()
        finally:
            while not call.done():
                self.context.interrupt()
                wait([call], _POLL)
        if call.result() == z3.unsat:
            return None
        if call.result() == z3.sat:
            return solver.model()
        raise Undecided

    def holds(self, model: Any, name: str) -> bool:
        """The value of a Boolean constant. One that the model leaves open is false."""
        return bool(z3.is_true(model.eval(z3.Bool(name, self.context), model_completion=True)))

    def number(self, model: Any, name: str) -> Fraction:
        value = model.eval(z3.Real(name, self.context), model_completion=True)
        if not z3.is_rational_value(value):
            raise Undecided  # a product of masses can have an irrational solution
        return Fraction(value.as_fraction())
