"""Concrete instances on n points that take one of some paths, made tidy."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from time import monotonic
from typing import Any

from finite_robust.checking.solver.encoding import (
    Finite,
    apply,
    conjunction,
    every,
    is_nonlinear,
    real,
    some,
)
from finite_robust.checking.solver.paths import Path
from finite_robust.checking.solver.session import Session, Undecided
from finite_robust.checking.solver.unknowns import Case
from finite_robust.checking.tally import Values

_TIDY_SECONDS = 0.25
"""For each attempt to simplify."""
_DENOMINATORS = (*range(1, 13), 16, 20, 24, 32, 64, 100)


@dataclass
class _Model:
    session: Session
    model: Any
    points: int

    def holds(self, name: str, *points: int) -> bool:
        return self.session.holds(self.model, "_".join(map(str, [name, *points])))

    def mass(self, name: str, point: int) -> Fraction:
        return self.session.number(self.model, f"{name}_{point}")


class Finder:
    def __init__(
        self, session: Session, case: Case, paths: Sequence[Path], points: int, deadline: float
    ) -> None:
        self._session, self._case, self._points, self._deadline = session, case, points, deadline
        roots = [term for path in paths for term, _ in path.conditions]
        self._encoding = Finite(points, case.unknowns, roots)
        self._paths = {f"path_{i}": path for i, path in enumerate(paths)}
        self._encoding.lines += [f"(declare-const {name} Bool)" for name in self._paths]
        taken = (apply("=>", name, conjunction(p.conditions)) for name, p in self._paths.items())
        text = self._encoding.text(*taken, some(self._paths))
        self._solver = session.solver(text, nonlinear=is_nonlinear(roots))
        self._model = session.model(self._solver, deadline)

    @property
    def found(self) -> bool:
        return self._model is not None

    def path(self) -> Path:
        return next(p for name, p in self._paths.items() if self._session.holds(self._model, name))

    def instance(self) -> Values:
        model = _Model(self._session, self._model, self._points)
        return self._case.values(lambda unknown: unknown.concrete(model))

    def tidy(self) -> None:
        """Few edges, then small denominators, then small regions. It keeps what it gets in time."""
        self._fewest(self._encoding.edges)
        with suppress(Undecided):
            masses = self._encoding.masses
            for denominator in _DENOMINATORS if masses else ():
                steps = [real(Fraction(k, denominator)) for k in range(denominator + 1)]
                if self._also(every(some(apply("=", m, step) for step in steps) for m in masses)):
                    break
        self._fewest(self._encoding.members)

    def _fewest(self, flags: Sequence[str]) -> None:
        low = 0
        with suppress(Undecided):
            while low < (high := sum(self._session.holds(self._model, flag) for flag in flags)):
                middle = (low + high) // 2
                if not self._also(apply(f"(_ at-most {middle})", *flags)):
                    low = middle + 1
        if flags:
            held = sum(self._session.holds(self._model, flag) for flag in flags)
            self._solver.from_string(f"(assert {apply(f'(_ at-most {held})', *flags)})")

    def _also(self, formula: str) -> bool:
        """Add a wish, if it can be met."""
        self._solver.push()
        self._solver.from_string(f"(assert {formula})")
        model = None
        try:
            deadline = min(self._deadline, monotonic() + _TIDY_SECONDS)
            model = self._session.model(self._solver, deadline)
        finally:
            if model is None:
                self._solver.pop()
            else:
                self._model = model
        return model is not None
