"""The solver's search on small spaces. What it finds counts once it has been run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from finite_robust.checking.domains import Free
from finite_robust.checking.solver.back.finite import Finite
from finite_robust.checking.solver.back.session import Exhausted, Session, Undecided
from finite_robust.checking.solver.front.reading import Reading
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Obligation, Unknown
from finite_robust.checking.solver.logic.terms import Term, TooLarge
from finite_robust.checking.tally import Tally, Values


class Disagreement(Exception):  # noqa: N818
    """The formulas say one thing, and the claim does another."""


def premises_of(obligation: Obligation) -> Term:
    return b.and_(*(each.formula for each in obligation.premises))


def violation(obligation: Obligation) -> Term:
    return b.and_(premises_of(obligation), b.not_(obligation.goal))


def conclusions(reading: Reading) -> list[Obligation]:
    return [each for each in reading.obligations if each.kind == "conclusion"]


def spelled_out(session: Session, reading: Reading, points: int, some: Iterable[Term]) -> Finite:
    """The instances of this case on so many points that meet one of some formulas."""
    finite = Finite(session, points, list(reading.unknowns.values()))
    finite.require(b.or_(*some))
    return finite


def instance(finite: Finite, reading: Reading) -> Values:
    def value(domain: Any, content: Any) -> Any:
        if not isinstance(domain, Free):
            return content
        return (
            finite.concrete(content)
            if type(content) is Unknown
            else (*map(finite.concrete, content),)
        )

    return tuple(value(*pair) for pair in reading.case.values())


class SmallInstances:
    def __init__(self, session: Session, tally: Tally, readings: list[Reading]) -> None:
        self._session, self._tally, self._readings = session, tally, readings
        self._asked = [list(reading.obligations) for reading in readings]
        self._size, self._place = 1, 0
        self._finite: Finite | None = None
        self._is_whole = True
        """Whether the search so far has left nothing out."""
        self.covered = 0
        self.finished = not readings

    def search(self, points: int) -> None:
        """Go on until an instance fails, `points` is done, or the session is `Exhausted`."""
        while self._size <= points and self._tally.counterexample is None and not self.finished:
            try:
                self._try(self._readings[self._place], self._asked[self._place])
            except Exhausted:
                return
            except Undecided:
                self._is_whole = False
            except TooLarge:
                self.finished = True
                return
            self._finite, self._place = None, (self._place + 1) % len(self._readings)
            if not self._place and self._tally.counterexample is None:
                self.covered = self._size if self._is_whole else self.covered
                self._size += 1

    def _try(self, reading: Reading, asked: list[Obligation]) -> None:
        while True:
            finite = self._finite or spelled_out(
                self._session, reading, self._size, map(violation, asked)
            )
            self._finite = finite
            self._is_whole &= not finite.leaves_out
            if not finite.solve():
                return
            if not finite.tidy():  # only irrational values were found, and no claim gets those
                raise Undecided
            if self._tally.refutes(instance(finite, reading)):
                return
            # Python may stop before it comes to an error that some element would cause.
            harmless = [o for o in asked if finite.value(finite.spelled(normal(violation(o))))]
            if all(each.kind == "conclusion" for each in harmless) and not finite.leaves_out:
                raise Disagreement
            if not harmless:
                raise Undecided
            asked[:] = [each for each in asked if each not in harmless]
            self._finite, self._is_whole = None, False

    def meet_the_premises(self, sizes: Iterable[int]) -> bool:
        """Run the claim on an instance within its premises, if one of these sizes has one."""
        for finite, reading in self._within_the_premises(sizes):
            if self._tally.refutes(instance(finite, reading)) or self._tally.met:
                return True
            raise Disagreement
        return False

    def _within_the_premises(self, sizes: Iterable[int]) -> Iterator[tuple[Finite, Reading]]:
        for size in sizes:
            for reading in self._readings:
                try:
                    finite = spelled_out(
                        self._session, reading, size, map(premises_of, conclusions(reading))
                    )
                    if finite.solve() and finite.tidy():
                        yield finite, reading
                except (Exhausted, TooLarge):
                    return
                except Undecided:
                    continue
