"""A loop that starts with `fr.invariant`, over a collection of any size.

The invariant must hold on entry, and after a round that starts in any state that meets it. What
follows the loop then knows the invariant, and nothing else about the variables.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import finite_robust as fr
from finite_robust.checking.solver.front.expressions import assigned_names
from finite_robust.checking.solver.front.families import Once, length, truth_of
from finite_robust.checking.solver.front.iteration import to_list
from finite_robust.checking.solver.front.naming import term_of
from finite_robust.checking.solver.front.numbers import (
    Form,
    Forms,
    Number,
    SymbolicPoint,
    Truth,
    as_number,
    described,
    is_number,
)
from finite_robust.checking.solver.front.scopes import Untracked
from finite_robust.checking.solver.front.statements import Flow, Statements
from finite_robust.checking.solver.front.trace import Unreachable, Unsupported, current
from finite_robust.checking.solver.front.unknowns import symbolic
from finite_robust.checking.solver.front.values import Indexed, Segment, is_symbolic_object
from finite_robust.checking.solver.front.whitelist import call
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.obligations import Assumption, Induction, Unknown, Variable
from finite_robust.checking.solver.logic.terms import TRUE, ZERO, Symbol, Term, atom
from finite_robust.core.labels import in_order

_MOST_WIDENINGS = 5


def invariants_of(code: Statements, node: ast.For) -> list[ast.Call]:
    """The calls to `invariant` with which the loop starts."""
    found = []
    for statement in node.body:
        match statement:
            case ast.Expr(ast.Call(function, [_, *_]) as stated) if _is_the_name(
                code, function, fr.invariant
            ):
                found.append(stated)
            case _:
                break
    return found


def _is_the_name(code: Statements, node: ast.expr, function: Any) -> bool:
    root = node.value if isinstance(node, ast.Attribute) else node
    if not isinstance(root, ast.Name) or root.id in code.scope.names:
        return False
    owner = code.value(root)
    return (owner is function) if root is node else owner is fr and node.attr == function.__name__  # type: ignore[attr-defined]


@dataclass(frozen=True)
class _Kind:
    """All that is known of a variable in every round."""

    of: type
    labels: tuple[Any, ...] = ()
    forms: Forms = frozenset()

    @staticmethod
    def of_value(name: str, value: Any) -> _Kind:
        if type(value) in (bool, Truth):
            return _Kind(bool)
        if is_number(value):
            forms = as_number(value).forms
            if any(form.type is float for form in forms):
                raise Unsupported(f"its loop keeps a float in {name}", "start from a Fraction")
            return _Kind(
                Fraction, forms=frozenset(Form(form.type, None, form.is_label) for form in forms)
            )
        if type(value) is fr.Classifier and is_symbolic_object(value):
            return _Kind(fr.PartialClassifier, tuple(value.by_label))
        if type(value) is SymbolicPoint:
            return _Kind(fr.Point)
        if type(value) in (fr.Region, fr.Perturbation) and is_symbolic_object(value):
            return _Kind(type(value))
        raise Unsupported(
            f"its loop keeps {described(value)} in {name}",
            "keep numbers, regions, classifiers and perturbations, and write D.given(R) anew",
        )

    def joined(self, name: str, other: _Kind) -> _Kind:
        if other.of is not self.of:
            raise Unsupported(f"its loop changes the type of {name}")
        labels = in_order({*self.labels, *other.labels})
        return replace(self, labels=labels, forms=self.forms | other.forms)


def by_induction(code: Statements, node: ast.For, plainly: Callable[[Any], Flow]) -> Flow:
    """A collection with a fixed number of elements needs no induction, and is run `plainly`."""
    target, collection, counter = node.target, node.iter, None
    match node:
        case ast.For(ast.Tuple([ast.Name(name), each]), ast.Call(function, [items], [])):
            if _is_the_name(code, function, enumerate):
                target, collection, counter = each, items, name
    value = code.value(collection)
    if type(value) is Once and not value.is_made:  # the loop could change what it has yet to read
        return plainly(value if counter is None else call(enumerate, value))
    family = (
        to_list(value) if type(value) in (Once, Indexed) or is_symbolic_object(value) else value
    )
    if type(family) is not Indexed or len(family.parts) != 1 or not family.parts[0].variables:
        return plainly(family if counter is None else call(enumerate, family))
    if current().frame.repeats_in(current().root) or any(
        isinstance(n, ast.Return | ast.Break) for n in ast.walk(node)
    ):
        raise Unsupported(
            "a loop with an invariant stops early, or lies in another", "use `continue`"
        )
    try:
        _InductiveLoop(code, node, target, counter, family).run()
    except Unreachable:  # but what follows is reached, if the collection is empty
        raise Unsupported("no round of its loop comes to an end") from None
    return code.block(node.orelse)


class _InductiveLoop:
    def __init__(
        self, code: Statements, node: ast.For, target: ast.expr, counter: str | None, over: Indexed
    ) -> None:
        self._code, self._node, self._target, self._counter = code, node, target, counter
        self._trace, self._over = current(), over
        self._invariants = invariants_of(code, node)
        self._mark = "′" * len(self._trace.inductions)
        self._targets = assigned_names([node.target])
        names = [name for name in assigned_names(node.body) if name not in self._targets]
        self._state = [name for name in names if code.scope.assignments.get(name)]
        self._temporary = [*self._targets, *(name for name in names if name not in self._state)]

    def run(self) -> None:
        trace, scope = self._trace, self._code.scope
        initial = {name: scope.read(name) for name in self._state}
        kinds = {name: _Kind.of_value(name, value) for name, value in initial.items()}
        trace.oblige(self._invariant(0), "entry", trace.place)
        for _ in range(_MOST_WIDENINGS):
            obligations, inductions = len(trace.obligations), len(trace.inductions)
            record, befores, after = self._step(kinds)
            wider = {
                name: kind.joined(name, _Kind.of_value(name, after[name]))
                for name, kind in kinds.items()
            }
            if wider == kinds:
                break
            kinds = wider
            del trace.obligations[obligations:], trace.inductions[inductions:]
        else:
            raise Unsupported("the types of its loop's variables keep changing")
        finals = self._forget(kinds, "at the end")
        self._suppose(length(self._over) if self._counter else None)
        self._hide_temporaries()
        variables = (
            Variable(name, _term(initial[name]), before, _term(after[name]), finals[name])
            for name, before in befores.items()
        )
        trace.inductions.append(replace(record, variables=tuple(variables)))

    def _hide_temporaries(self) -> None:
        for name in self._temporary:
            self._code.scope.assign(name, Untracked(f"it reads {name} outside a round of its loop"))

    def _invariant(self, rounds: Any) -> Term:
        self._hide_temporaries()
        if self._counter is not None:
            self._code.scope.assign(self._counter, rounds)
        with self._trace.under(TRUE, (), "each"):  # it may not assume anything
            return b.and_(*map(self._condition, self._invariants))

    def _condition(self, stated: ast.Call) -> Term:
        values = [*map(self._code.value, [*stated.args, *(each.value for each in stated.keywords)])]
        call(fr.invariant, *values)
        return truth_of(values[0])

    def _suppose(self, rounds: Any) -> Term:
        """That the invariant can be evaluated is shown with it, so here it may be supposed too."""
        trace = self._trace
        obligations = len(trace.obligations)
        invariant = self._invariant(rounds)
        del trace.obligations[obligations:]
        trace.frame.assumed.append(Assumption(invariant, "invariant", "the invariant"))
        return invariant

    def _forget(self, kinds: dict[str, _Kind], when: str) -> dict[str, Unknown]:
        """Give each variable an unknown value of its kind."""
        unknowns = {}
        for name, kind in kinds.items():
            is_whole = kind.of is Fraction and all(form.type is int for form in kind.forms)
            unknown = Unknown(
                f"{name}{self._mark} {when}", int if is_whole else kind.of, kind.labels
            )
            value = symbolic(unknown)
            self._code.scope.assign(name, Number(value.term, kind.forms) if kind.forms else value)
            unknowns[name] = unknown
        return unknowns

    def _step(
        self, kinds: dict[str, _Kind]
    ) -> tuple[Induction, dict[str, Unknown], dict[str, Any]]:
        """One round, in a frame whose assignments and premises are then thrown away."""
        trace, code, scope = self._trace, self._code, self._code.scope
        [part] = self._over.parts
        places = {
            v: atom(Symbol(f"this round{self._mark}{'.' * i}", "value"), v.sort)
            for i, v in enumerate(part.variables)
        }
        segment: Segment = part.at(places)
        outer, kept = trace.frame, {name: list(each) for name, each in scope.assignments.items()}
        trace.enter(segment.guard, (), "round")
        try:
            befores = self._forget(kinds, "before")
            rounds = (
                Unknown(f"{self._counter}{self._mark} before", int, ()) if self._counter else None
            )
            count: Any = symbolic(rounds) if rounds else 0
            if rounds:
                trace.frame.assumed.append(Assumption(b.le(ZERO, count.term), "type", rounds.name))
            invariant = self._suppose(count)
            code.bind(self._target, segment.element)
            flow = code.block(self._node.body[len(self._invariants) :])
            premises = tuple(p for p in trace.frame.assumed if p.kind == "assumed")
            trace.enter(b.or_(flow.falls, flow.where("continue")))
            after = {name: scope.read(name) for name in kinds}
            goal = self._invariant(count + 1)
            code.at(self._node)
            trace.oblige(goal, "step", trace.place)
        finally:
            trace.frame, scope.assignments = outer, kept
        index: Any = next(iter(places.values()))
        record = Induction(index, segment.guard, (), invariant, premises, rounds)
        return record, befores, after


def _term(value: Any) -> Term:
    term = term_of(value)
    assert term is not None
    return term
