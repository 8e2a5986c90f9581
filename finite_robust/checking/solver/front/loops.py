"""`for`: a round for each element that is known, and one round for all those of an unknown set."""

from __future__ import annotations

import ast
from typing import Any

from finite_robust.checking.solver.front.expressions import assigned_names
from finite_robust.checking.solver.front.extremes import extreme
from finite_robust.checking.solver.front.families import (
    chosen,
    segments,
    some,
    total,
    truth_of,
)
from finite_robust.checking.solver.front.induction import by_induction, invariants_of
from finite_robust.checking.solver.front.numbers import Truth, is_number, truth_value
from finite_robust.checking.solver.front.objects import members, region
from finite_robust.checking.solver.front.scopes import Assignment, Builder, Carried, Unreadable
from finite_robust.checking.solver.front.statements import NOWHERE, Exit, Flow, Statements
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import Family, Segment, is_concrete
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Premise
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term
from finite_robust.core.region import Region

_ADVICE = "add to a total with +=, or start the loop with fr.invariant(...)"


def for_loop(code: Statements, node: ast.For) -> Flow:
    if invariants_of(code, node) and (flow := by_induction(code, node)) is not None:
        return flow
    return _Loop(code, node).run()


class _Loop:
    def __init__(self, code: Statements, node: ast.For) -> None:
        self._code, self._node, self._trace = code, node, current()
        self._later: list[Premise] = []
        """What generic rounds assume. It holds only once all of them are over."""
        self._unordered: dict[str, list[Any]] = {}
        """The values that rounds in no known order give to each variable, or return."""
        self._has_effects = self._is_cut_short = False

    def run(self) -> Flow:
        trace, source = self._trace, segments(self._code.value(self._node.iter))
        going = surely = TRUE
        exits: list[Exit] = []
        while (pulled := trace.reached(surely, lambda: next(source, None))) and pulled[0]:
            segment = pulled[0]._replace(guard=b.and_(surely, pulled[0].guard))
            flow = self._for_all(segment) if segment.is_generic else self._round(segment)
            leaving = Flow(TRUE, tuple(e for e in flow.exits if e.kind != "continue")).given(going)
            exits += leaving.exits
            going = b.and_(going, b.not_(flow.where("return", "break")))
            surely = going if segment.order else surely
        if self._has_effects and self._is_cut_short:
            raise Unsupported(
                "its loop adds up or assumes, and may also stop early", "use two loops"
            )
        trace.frame.assumed += self._later
        end = self._code.block(self._node.orelse, going)
        returns = tuple(each for each in exits if each.kind == "return")
        return Flow(b.or_(end.falls, Flow(TRUE, tuple(exits)).where("break")), returns + end.exits)

    def _body(self, segment: Segment) -> Flow:
        self._code.bind(self._node.target, segment.element)
        return self._code.block(self._node.body)

    def _round(self, segment: Segment) -> Flow:
        done = self._trace.reached(segment.guard, lambda: self._body(segment))
        return (done[0] if done else NOWHERE).given(segment.guard)

    def _for_all(self, segment: Segment) -> Flow:
        trace, scope = self._trace, self._code.scope
        names = assigned_names([self._node.target, *self._node.body])
        names = {name: None for name in names if not self._only_grows(name)}
        before = {name: len(scope.assignments.setdefault(name, [])) for name in names}
        carried = {
            name: Carried(f"it carries {name} from one element to the next", _ADVICE)
            for name in names
        }
        for name, held in carried.items():
            scope.assign(name, held)
        effects, premises = trace.effects, len(trace.frame.assumed)

        def body() -> Flow:
            trace.frame.segment = segment
            return self._body(segment)

        done = trace.reached(segment.guard, body, segment.variables, "loop")
        flow = done[0] if done else NOWHERE
        self._later += trace.frame.assumed[premises:]
        del trace.frame.assumed[premises:]
        self._has_effects |= trace.effects > effects
        self._code.at(self._node)
        stops = segment._replace(guard=b.and_(segment.guard, flow.where("return", "break")))
        self._is_cut_short |= stops.guard is not FALSE
        for name, held in carried.items():
            assignments = scope.assignments[name][before[name] + 1 :]
            del scope.assignments[name][before[name] :]
            self._settle(name, held, assignments, segment, flow)
        return self._exits(stops, [each for each in flow.exits if each.kind != "continue"])

    def _only_grows(self, name: str) -> bool:
        """Whether it is an empty list or set, to which the loop only adds with `+=` or `|=`."""
        held = self._code.scope.latest(name)
        sign = {list: ast.Add, set: ast.BitOr}.get(held.kind) if type(held) is Builder else None
        nodes = list(ast.walk(self._node))
        adding = [n.target for n in nodes if isinstance(n, ast.AugAssign) and type(n.op) is sign]
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
        return sign is not None and not held.made and all(use in adding for use in uses)

    def _exits(self, stops: Segment, exits: list[Exit]) -> Flow:
        """The loop ends as its first round that stops does."""
        alike = all(each.kind == exits[0].kind and each.value is exits[0].value for each in exits)
        if exits and alike and self._is_constant(stops, "", (exits[0].kind, exits[0].value)):
            return Flow(TRUE, (exits[0]._replace(condition=stops.inhabited),))
        found = []
        for each in exits:
            here, value = chosen(stops._replace(element=(Truth(each.condition), each.value)))
            found.append(Exit(each.kind, b.and_(stops.inhabited, truth_of(here)), value))
        return Flow(TRUE, tuple(found))

    def _is_constant(self, segment: Segment, name: str, value: Any) -> bool:
        """Whether it makes no difference which round gives the value."""
        earlier = self._unordered.setdefault(name, [])
        earlier += [] if segment.order else [value]
        return is_concrete(value) and all(
            is_concrete(e) and repr(e) == repr(value) for e in earlier
        )

    def _settle(
        self, name: str, held: Carried, assignments: list[Assignment], segment: Segment, flow: Flow
    ) -> None:
        """The variable's value after the rounds: a total, a flag, a witness, or not known."""
        trace, scope = self._trace, self._code.scope
        if held.updates and not assignments:
            hows = {how.rstrip("=") for how, _ in held.updates}
            earlier = self._unordered.setdefault(f"{name} by", [])
            earlier += hows
            if len(set(earlier)) == 1 or set(earlier) == {"+", "-"}:
                for how, part in held.updates:
                    _fold(self._code, name, how, part)
                return
        sets = [[f for f in each.frame.beyond(trace.frame)] for each in assignments]
        where = b.or_(*(b.and_(*(frame.guard for frame in frames)) for frames in sets))
        is_plain = not held.updates and all(
            a.frame.open == frozenset([*segment.variables, *trace.frame.open]) for a in assignments
        )
        stop = b.and_(segment.guard, flow.where("return", "break"))
        values = [each.value for each in assignments]
        at_the_stop = b.and_(where, b.not_(stop)) is b.and_(stop, b.not_(where)) is FALSE
        setting = segment._replace(guard=where)
        if is_plain and values and (flow.where("break") is FALSE or at_the_stop):
            if all(
                self._is_constant(segment, name, value) and repr(value) == repr(values[0])
                for value in values
            ):
                trace.reached(setting.inhabited, lambda: scope.assign(name, values[0]))
                return
            if (
                at_the_stop
                and len(values) == 1
                and segment.order
                and not isinstance(values[0], Unreadable | Builder)
            ):
                value = chosen(setting._replace(element=values[0]))
                trace.reached(setting.inhabited, lambda: scope.assign(name, value))
                return
        if assignments or held.updates:
            scope.assign(name, Unreadable(f"it reads {name} after a loop that changes it", _ADVICE))


def _fold(code: Statements, name: str, how: str, part: Segment) -> None:
    """Apply all the rounds' updates at once."""
    sign, operands = how.rstrip("="), Family("list", [part])
    if sign in ("+", "-") and is_number(part.element):
        code.update(name, how, total([part]))
    elif sign in ("max", "min"):
        current().reached(part.inhabited, lambda: code.update(name, how, extreme(how, operands)))
    elif sign in ("and", "or", "&", "|") and type(part.element) in (bool, Truth):
        is_all = sign in ("and", "&")
        decisive = some(operands, lambda each: b.iff(truth_of(each), b.truth(not is_all)))
        value = truth_value(b.not_(decisive) if is_all else decisive)
        current().reached(part.inhabited, lambda: code.update(name, how, value))
    elif sign in ("|", "&", "-") and type(part.element) is Region:
        inside, flips = members(part.element), b.truth(sign == "&")

        def holds(x: Term) -> Term:
            somewhere = b.exists(
                part.variables, b.and_(part.guard, b.iff(inside(x), b.not_(flips)))
            )
            return b.iff(somewhere, b.not_(flips))

        value = region(b.function(holds))
        code.update(name, how, value) if type(code.scope.latest(name)) in (
            Region,
            Carried,
        ) else _refuse(name, how)
    else:
        _refuse(name, how)


def _refuse(name: str, how: str) -> None:
    raise Unsupported(f"it updates {name} by {how} for each element", _ADVICE)
