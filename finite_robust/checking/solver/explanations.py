"""Why an obligation has no proof, in the user's terms."""

from __future__ import annotations

from contextlib import suppress

from finite_robust.checking.solver.back.session import NoAnswer, Session
from finite_robust.checking.solver.front.reading import Reading
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Obligation
from finite_robust.checking.solver.logic.terms import TooLarge, subterms
from finite_robust.checking.solver.small_instances import spelled_out, violation
from finite_robust.core.space import Space
from finite_robust.formatting.text import plural

_SHOWN_POINTS = 4
_OF_AN_INVARIANT = {
    "entry": "the invariant does not hold on entry",
    "step": "the invariant is not kept in the step",
    "conclusion": "the invariant does not give the conclusion at the end",
}


def explain(session: Session, reading: Reading, obligation: Obligation, gave_up: bool) -> str:
    """`gave_up` tells that the search was cut short, and did not come to a dead end."""
    if obligation in reading.lost:
        return obligation.note
    is_inductive = any(each.kind == "invariant" for each in obligation.premises)
    if obligation.kind == "defined":
        hint = "the invariant and the premises" if is_inductive else "the premises before it"
        return f"{obligation.note}, and {hint} do not rule that out"
    if is_inductive or obligation.kind != "conclusion":
        where = f" ({obligation.note})" if obligation.note else ""
        failure = _OF_AN_INVARIANT[obligation.kind] + where
        state = _state(session, reading, obligation)
        return (
            f"{failure}, as on {state}"
            if state
            else f"the solver found no proof that rules this out: {failure}"
        )
    if gave_up:
        return "z3 gave up on it: try seconds=, fewer products of masses, or smaller lemmas"
    return (
        "the premises are not enough to get it from inequalities at single points: it may be "
        "false, or need double counting, finiteness, or an object that the claim does not build"
    )


def _state(session: Session, reading: Reading, obligation: Obligation) -> str:
    """A small state in which the obligation fails. No run of the claim need ever come to it."""
    formula = violation(obligation)
    names = {term.tag.name for term in subterms([normal(formula)]) if term.op == "atom"}
    shown = [u for u in reading.unknowns.values() if u.name in names and u.of is not Space]
    session.allow(1, session.deadline)
    for points in range(1, _SHOWN_POINTS + 1):
        with suppress(NoAnswer, TooLarge):
            finite = spelled_out(session, reading, points, [formula])
            if finite.solve() and finite.tidy():
                values = {each.name: finite.concrete(each) for each in shown}
                for loop in reading.inductions if obligation.kind == "step" else ():
                    for each in shown:
                        if each.many and each.name == loop.guard.tag.name:
                            item = finite.item(each, finite.value(finite.spelled(loop.index)))
                            values.pop(each.name, None)
                            values[f"this round's element of {each.name}"] = item
                state = ", ".join(f"{name} = {_line(value)}" for name, value in values.items())
                return f"{plural(points, 'point')} with {state}"
    return ""


def _line(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_line, value))}]"
    return "; ".join(str(value).splitlines())
