"""The best value of an objective: found on small spaces, and then proved on all."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import floor
from time import monotonic
from typing import NamedTuple

from finite_robust.checking.solver.back.finite import Finite
from finite_robust.checking.solver.back.prover import NoProof, prove
from finite_robust.checking.solver.back.session import Exhausted, NoAnswer, Session, Undecided
from finite_robust.checking.solver.front.reading import Reading
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import ZERO, Term, TooLarge, number
from finite_robust.checking.solver.small_instances import (
    Disagreement,
    conclusions,
    instance,
    premises_of,
)
from finite_robust.checking.tally import Tally, Values

_MOST_POINTS = 8
_MOST_HALVINGS = 30
_WORK_FOR_A_GUESS = 0.1
_LARGEST = 2**20


class Supremum(NamedTuple):
    value: Fraction
    instance: Values
    """One that has the value or, if none has, comes close."""
    attained: bool


def supremum(
    session: Session,
    tally: Tally,
    short: list[Reading],
    whole: list[Reading],
    work: float,
    deadline: float,
) -> Supremum | None:
    best: Supremum | None = None
    for points in range(1, _MOST_POINTS + 1):
        before = best
        session.allow(work, deadline)
        for reading in short:
            try:
                best = _best_on(session, tally, reading, points, best, deadline) or best
            except (Exhausted, TooLarge):
                return None
            except Undecided:
                continue
        session.allow(work / 2, deadline)
        if best is not None and best is not before and whole and _is_a_bound(session, whole, best):
            return best
    return None


def _is_a_bound(session: Session, readings: list[Reading], best: Supremum) -> bool:
    below = b.le if best.attained else b.lt
    with suppress(NoProof, NoAnswer):
        for reading in readings:
            for each in reading.obligations:
                is_value = each.kind == "conclusion"
                prove(
                    session,
                    each._replace(goal=below(each.goal, number(best.value))) if is_value else each,
                )
        return True
    return False


def _best_on(
    session: Session,
    tally: Tally,
    reading: Reading,
    points: int,
    known: Supremum | None,
    deadline: float,
) -> Supremum | None:
    """The supremum of one case on so many points, if it is better than the known one."""
    ways, objective = conclusions(reading), ZERO
    for place, way in enumerate(ways):
        objective = b.ite(premises_of(way), way.goal, objective) if place else way.goal
    finite = Finite(session, points, list(reading.unknowns.values()))
    objective = finite.spelled(normal(objective))
    finite.require(b.or_(*map(premises_of, ways)))

    def reaches(value: Fraction, relation: Callable[[Term, Term], Term] = b.le) -> bool:
        """No, where z3 cannot soon tell: the result is proved and run before it counts."""
        session.allow(_WORK_FOR_A_GUESS, deadline)
        try:
            return finite.solve([relation(number(value), objective)])
        except Exhausted:
            if monotonic() > deadline:
                raise
            return False
        finally:
            session.allow(_WORK_FOR_A_GUESS * 20, deadline)

    if not (reaches(known.value, b.lt if known.attained else b.le) if known else finite.solve()):
        return None
    value, attained = _narrowed(lambda: finite.value(objective), reaches)
    near = [b.le(number(value if attained else value - Fraction(1, 100)), objective)]
    if not (finite.solve(near) and finite.tidy(near)):
        raise Undecided
    values = instance(finite, reading)
    tally.refutes(values)
    measured = tally.function(*values)
    if measured.lhs - measured.rhs != finite.value(objective):
        raise Disagreement
    if not attained and not finite.comes_close_to(objective, value):
        raise Undecided
    return Supremum(value, values, attained)


def _narrowed(
    current: Callable[[], Fraction], reaches: Callable[..., bool]
) -> tuple[Fraction, bool]:
    """Close in on the supremum. An exact one is the simplest fraction that is left, soon enough."""
    low, step = current(), Fraction(1)
    while reaches(high := floor(low) + step):
        low, step = current(), step * 2
        if step > _LARGEST:
            raise Undecided
    for turn in range(2 * _MOST_HALVINGS):
        if not reaches(low, b.lt):
            return low, True
        low = max(low, current())
        third = (high - low) / 3 * (turn % 2)
        guess = _simplest(low + third, high - third)
        low, high = (max(guess, current()), high) if reaches(guess) else (low, guess)
    return high, False


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator that lies strictly between."""
    whole = floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, floor(1 / (high - whole)) + 1)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
