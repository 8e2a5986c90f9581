"""`for`: a round for each element that is known, and one round for all those of an unknown set."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from finite_robust.checking.solver.front.containers import flattened, is_set, joined
from finite_robust.checking.solver.front.expressions import assigned_names
from finite_robust.checking.solver.front.extremes import extreme
from finite_robust.checking.solver.front.families import (
    chosen,
    segments,
    some,
    total,
    truth_of,
    unless_stopped,
)
from finite_robust.checking.solver.front.induction import by_induction, invariants_of
from finite_robust.checking.solver.front.naming import term_of
from finite_robust.checking.solver.front.numbers import SymbolicPoint, Truth, is_number, truth_value
from finite_robust.checking.solver.front.objects import SPACE
from finite_robust.checking.solver.front.scopes import Assignment, Builder, Carried, Untracked
from finite_robust.checking.solver.front.statements import NOWHERE, Exit, Flow, Statements
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import Indexed, Segment, is_concrete
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Assumption
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term
from finite_robust.core.region import Region

_ADVICE = "add to a total with +=, or start the loop with fr.invariant(...)"


def for_loop(code: Statements, node: ast.For) -> Flow:
    plainly = _Loop(code, node).run
    if current().by_induction and invariants_of(code, node):
        return by_induction(code, node, plainly)
    return plainly(code.value(node.iter))


def _implies(a: Term, c: Term) -> bool:
    """As far as can be seen with no search."""
    return b.and_(current().frame.known, normal(a), b.not_(normal(c))) is FALSE


def _is_free_of(value: Any, variables: Sequence[Term]) -> bool:
    terms = (term_of(each) for each in flattened(value) if not is_concrete(each))
    return all(term is not None and term.free.isdisjoint(variables) for term in terms)


class _Loop:
    def __init__(self, code: Statements, node: ast.For) -> None:
        self._code, self._node, self._trace = code, node, current()
        self._later: list[Assumption] = []
        """What generic rounds assume. It holds only once all of them are over."""
        self._unordered: dict[str, list[Any]] = {}
        """What the rounds that come in no known order do to each variable, or return."""
        self._changing: list[Segment] = []
        self._stopping: list[Segment] = []
        """The stretches in which rounds leave something behind, and those in which they stop."""
        self._unsure: set[str] = set()
        """The variables that no later stretch can settle, as it may be mixed with earlier ones."""
        self._may_break = any(isinstance(each, ast.Break) for each in ast.walk(node))

    def run(self, collection: Any) -> Flow:
        trace, source = self._trace, segments(collection)
        going = surely = TRUE
        exits: list[Exit] = []
        changing = assigned_names([self._node.target, *self._node.body])
        while segment := self._code.pulled(source, unless_stopped(surely, going), changing):
            order = segment.order if surely is going else ""
            segment = segment._replace(guard=b.and_(surely, segment.guard), order=order)
            flow = self._for_all(segment) if segment.is_generic else self._round(segment)
            leaving = tuple(each for each in flow.exits if each.kind != "continue")
            exits += Flow(TRUE, leaving).given(going).exits
            going = b.and_(going, b.not_(flow.where("return", "break")))
            surely = going if segment.order else surely
        unordered = [each for each in self._stopping if not each.order]
        if any(one is not other for one in self._changing for other in unordered):
            raise _cut_short()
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
        trace, scope, outer = self._trace, self._code.scope, self._trace.frame
        assigned = assigned_names([self._node.target, *self._node.body])
        names = [name for name in assigned if not self._only_grows(name)]
        before = {name: len(scope.assignments.setdefault(name, [])) for name in names}
        carried = {
            n: Carried(f"it carries {n} from one element to the next", _ADVICE) for n in names
        }
        for name, held in carried.items():
            scope.assign(name, held)
        effects, premises = len(trace.effects), len(outer.assumed)

        def body() -> Flow:
            trace.frame.segment = segment
            return self._body(segment)

        done = trace.reached(segment.guard, body, segment.variables, "loop")
        flow = (done[0] if done else NOWHERE).given(segment.guard)
        self._later += outer.assumed[premises:]
        del outer.assumed[premises:]
        self._code.at(self._node)
        stops = segment._replace(guard=flow.where("return", "break"))
        self._stopping += [segment] if stops.guard is not FALSE else []
        for holder, place in trace.effects[effects:]:
            is_local = any(holder is held for held in carried.values())
            if holder is None or holder.frame in outer.chain:
                self._changing += [] if is_local and not self._may_break else [segment]
                if stops.guard is FALSE or (is_local and flow.where("break") is FALSE):
                    continue
                if holder is None:
                    raise _cut_short()
                holder.parts[place] = _at_the_stop(holder.parts[place], stops)
        for name, held in carried.items():
            assignments = scope.assignments[name][before[name] + 1 :]
            del scope.assignments[name][before[name] :]
            self._settle(name, held, assignments, segment, flow)
        return self._exits(stops, [each for each in flow.exits if each.kind != "continue"])

    def _only_grows(self, name: str) -> bool:
        """Whether it is an empty list or set, to which the loop only adds with `+=` or `|=`."""
        held = self._code.scope.latest(name)
        signs: dict[type, type] = {list: ast.Add, set: ast.BitOr}
        sign = signs.get(held.kind) if type(held) is Builder else None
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

    def _is_constant(self, segment: Segment, name: str, *values: Any) -> bool:
        """Whether it makes no difference which round gives one of the values."""
        earlier = self._unordered.setdefault(name, [])
        earlier += [] if segment.order else values
        is_fixed = not any(type(each) in (list, dict, set) for each in flattened(values))
        return (
            is_fixed
            and is_concrete([*earlier, *values])
            and len({*map(repr, [*earlier, *values])}) == 1
        )

    def _settle(
        self, name: str, held: Carried, assignments: list[Assignment], segment: Segment, flow: Flow
    ) -> None:
        """The variable's value after the rounds: a total, a flag, a witness, or not known."""
        trace, scope = self._trace, self._code.scope
        if flow.where("break") is not FALSE and not assignments and not segment.order:
            self._unsure.add(name)  # this break may come before the round that sets it
        hows = self._unordered.setdefault(f"{name} by", [])
        hows += [how.rstrip("=") for how in held.hows] + ["="] * bool(assignments)
        unknown = Untracked(f"it reads {name} after a loop that changes it", _ADVICE)
        if len(set(hows)) > 1 and set(hows) != {"+", "-"}:
            if held.parts:  # the updates might raise
                raise Unsupported(held.why, held.advice)
            return scope.assign(name, unknown)
        for how, part in zip(held.hows, held.parts, strict=True):
            _fold(self._code, name, how, part)
        if name in self._unsure and "=" in hows:
            scope.assign(name, unknown)
        elif assignments and not self._set(name, assignments, segment, flow):
            scope.assign(name, unknown)
            self._unsure |= set() if segment.order else {name}
        elif assignments or held.parts:  # the rounds after a return were counted too
            returns = b.exists(segment.variables, flow.where("return"))
            trace.reached(returns, lambda: scope.assign(name, unknown))
        return None

    def _set(self, name: str, assignments: list[Assignment], segment: Segment, flow: Flow) -> bool:
        """A flag gets one constant. A witness is set in the one round that breaks."""
        trace, values = self._trace, [each.value for each in assignments]
        if any(
            each.frame.open != trace.frame.open.union(segment.variables) for each in assignments
        ):
            return False
        ways = (b.and_(*(f.guard for f in each.frame.beyond(trace.frame))) for each in assignments)
        setting = segment._replace(guard=b.or_(*ways), element=values[0])
        breaks = flow.where("break")
        at_the_break = _implies(setting.guard, breaks) and _implies(breaks, setting.guard)
        if (breaks is FALSE or at_the_break) and self._is_constant(segment, name, *values):
            value = values[0]
        elif at_the_break and len(values) == 1 and segment.order and term_of(values[0]) is not None:
            value = chosen(setting)
        else:
            return False
        trace.reached(setting.inhabited, lambda: self._code.scope.assign(name, value))
        return True


def _cut_short() -> Unsupported:
    return Unsupported("its loop adds up or assumes, and may also stop early", "use two loops")


def _at_the_stop(part: Segment, stops: Segment) -> Segment:
    """Something that a round adds just before it stops the loop. It happens at most once."""
    variables = stops.variables
    if not _implies(part.guard, stops.guard):
        raise _cut_short()
    others = tuple(v for v in part.variables if v not in variables)
    inner = [each for each in b.conjuncts(part.guard) if not each.free.isdisjoint(variables)]
    outer = b.and_(*(each for each in b.conjuncts(part.guard) if each not in inner))
    is_plain = part.times is not None and part.times.free.isdisjoint(variables)
    if (
        is_plain
        and _implies(b.and_(outer, stops.guard), b.and_(*inner))
        and _is_free_of(part.element, variables)
    ):
        return part._replace(variables=others, guard=b.and_(outer, stops.inhabited))
    if not is_plain or len(variables) != 1:
        raise _cut_short()
    first = chosen(stops._replace(element=SymbolicPoint(variables[0])))
    part = part.at({variables[0]: first.term})
    return part._replace(variables=others, guard=b.and_(stops.inhabited, part.guard))


def _fold(code: Statements, name: str, how: str, part: Segment) -> None:
    """Apply all the rounds' updates at once."""
    sign, operands = how.rstrip("="), Indexed("list", [part])

    def update(where: Term, operand: Callable[[], Any]) -> None:
        current().reached(where, lambda: code.update(name, how, operand()))

    if sign in ("+", "-") and is_number(part.element):
        return code.update(name, how, total([part]))
    if sign in ("|", "&", "-") and is_set(part.element):
        if sign == how or type(code.scope.latest(name)) in (Region, Carried):
            # With no round, the space stays a space, and does not become a region.
            where = part.inhabited if code.scope.latest(name) is SPACE else TRUE
            return update(where, lambda: joined(operands, sign != "&"))
    elif sign in ("max", "min"):
        return update(part.inhabited, lambda: extreme(how, operands))
    elif sign in ("and", "or", "&", "|") and type(part.element) in (bool, Truth):
        is_all = sign in ("and", "&")
        decisive = some(operands, lambda each: b.iff(truth_of(each), b.truth(not is_all)))
        return update(part.inhabited, lambda: truth_value(b.not_(decisive) if is_all else decisive))
    raise Unsupported(f"it updates {name} by {how} for each element", _ADVICE)
