"""The statements that the solver follows. There is one method for each, and no others."""

from __future__ import annotations

import ast
import importlib
import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from finite_robust.checking.solver.front import operators
from finite_robust.checking.solver.front.attributes import attribute
from finite_robust.checking.solver.front.containers import is_set
from finite_robust.checking.solver.front.expressions import (
    SIGNS,
    Expressions,
    assigned_names,
    short_circuit,
)
from finite_robust.checking.solver.front.families import truth_of
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import as_number, described
from finite_robust.checking.solver.front.scopes import Builder, Carried, since
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.translations import SET_OPERATORS
from finite_robust.checking.solver.front.values import Segment
from finite_robust.checking.solver.front.whitelist import call
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term
from finite_robust.core.region import Region

_MODULES = ("finite_robust", "fractions", "functools", "itertools", "math", "operator")
_MOST_QUESTIONS = 5
_GROWING = (list, "append"), (list, "extend"), (set, "add"), (set, "update")


class Exit(NamedTuple):
    kind: Literal["return", "break", "continue"]
    condition: Term
    value: Any = None


class Flow(NamedTuple):
    """Where some statements come to their end, and where they jump out. No two of these meet."""

    falls: Term = TRUE
    exits: tuple[Exit, ...] = ()

    def given(self, condition: Term) -> Flow:
        exits = (each._replace(condition=b.and_(condition, each.condition)) for each in self.exits)
        return Flow(b.and_(condition, self.falls), tuple(exits))

    def where(self, *kinds: str) -> Term:
        return b.or_(*(each.condition for each in self.exits if each.kind in kinds))


NOWHERE = Flow(FALSE)


class Statements(Expressions):
    yielded: Builder
    """In a generator, what it has given so far."""

    def block(self, nodes: Sequence[ast.stmt], condition: Term = TRUE) -> Flow:
        """The statements, where the condition holds."""
        flow = Flow(condition)
        for node in nodes:
            done = current().reached(flow.falls, lambda node=node: self._statement(node))  # type: ignore[misc]
            after = (NOWHERE if done is None else done[0] or Flow()).given(flow.falls)
            flow = Flow(after.falls, flow.exits + after.exits)
        return flow

    def _statement(self, node: ast.stmt) -> Any:
        self.at(node)
        current().step()
        method = getattr(self, f"_{type(node).__name__}", None)
        if method is None:
            raise Unsupported(f"it uses `{ast.unparse(node).split()[0].rstrip(':')}`")
        return method(node)

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _Return(self, node: ast.Return) -> Flow:
        return Flow(FALSE, (Exit("return", TRUE, node.value and self.value(node.value)),))

    def _Break(self, node: ast.Break) -> Flow:
        return Flow(FALSE, (Exit("break", TRUE),))

    def _Continue(self, node: ast.Continue) -> Flow:
        return Flow(FALSE, (Exit("continue", TRUE),))

    def _Raise(self, node: ast.Raise) -> None:
        current().fail("it may reach a `raise`")

    def _Assert(self, node: ast.Assert) -> None:
        current().require(truth_of(self.value(node.test)), "an `assert` may fail")

    def _If(self, node: ast.If) -> Flow:
        match node:  # `if r < best: best = r` is a minimum
            case ast.If(
                ast.Compare(ast.Name(a), [op], [ast.Name(c)]),
                [ast.Assign([ast.Name(best)], ast.Name(new))],
                [],
            ) if (
                {a, c} == {best, new}
                and SIGNS[type(op)][0] in "<>"
                and type(self.scope.latest(best)) is Carried
            ):
                is_less = (SIGNS[type(op)][0] == "<") == (a == new)
                self.update(best, "min" if is_less else "max", self.scope.read(new))
                return Flow()
        condition = current().settled(truth_of(self.value(node.test)))
        yes, no = self.block(node.body, condition), self.block(node.orelse, b.not_(condition))
        return Flow(b.or_(yes.falls, no.falls), yes.exits + no.exits)

    def _For(self, node: ast.For) -> Flow:
        from finite_robust.checking.solver.front.loops import for_loop

        return for_loop(self, node)

    def _While(self, node: ast.While) -> Flow:
        """Each round that depends on the unknowns splits the run, so there may be only a few."""
        trace = current()
        asked = trace.script.asked
        while trace.decide(truth_of(self.value(node.test))):
            if trace.script.asked > asked + _MOST_QUESTIONS:
                self.at(node)
                raise Unsupported("its `while` may take too many rounds", "use an invariant")
            flow = self.block(node.body)
            for each in flow.exits:
                if each.kind != "continue" and trace.decide(each.condition):
                    leaving = each._replace(condition=TRUE)
                    return Flow() if each.kind == "break" else Flow(FALSE, (leaving,))
            if not trace.decide(b.or_(flow.falls, flow.where("continue"))):
                return NOWHERE
        return self.block(node.orelse)

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        from finite_robust.checking.solver.front.functions import defined

        if node.decorator_list:
            raise Unsupported(f"it decorates {node.name}")
        self.scope.assign(node.name, defined(node, self))

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self.scope.assign(alias.asname or alias.name, imported(alias.name))

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        module = imported("." * node.level + (node.module or ""))
        for alias in node.names:
            self.scope.assign(alias.asname or alias.name, getattr(module, alias.name))

    def _Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Yield(item) if item is not None:
                current().disown(given := self.value(item))
                self.yielded.extend([given])
            case ast.YieldFrom(items):
                current().disown(given := self.value(items))
                self.yielded.extend(given)
            case ast.Call(ast.Attribute(ast.Name(name), method), [item], []) if (
                builder := self._builder(name)
            ) and (builder.kind, method) in _GROWING:
                given = self.value(item)
                if builder.is_region:
                    raise Unsupported(f"it calls .{method} on a set that has become a region")
                if builder.made:  # the argument has just read it
                    call(attribute(builder.value(), method), given)
                else:
                    builder.extend([given] if method in ("append", "add") else given)
            case _:
                self.value(node.value)

    def _builder(self, name: str) -> Builder | None:
        held = self.scope.latest(name)
        return held if type(held) is Builder and not held.made else None

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assign([node.target], node.value)

    def _Assign(self, node: ast.Assign) -> None:
        self._assign(node.targets, node.value)

    def _assign(self, targets: Sequence[ast.expr], node: ast.expr) -> None:
        match targets:
            case [ast.Name(name)] if kind := self._empty(node):
                return self.scope.assign(name, Builder(kind))
            case [ast.Name(name)] if kind := self._fresh(node):
                start = called(self.value(node), "variable", name)
                return self.scope.assign(name, Builder(kind, current().own(start)))
            case [ast.Name(name)] if type(self.scope.latest(name)) is Carried and (
                step := self._step(name, node)
            ):
                # After `and` or `or`, Python may skip it.
                with current().under(TRUE, (), "each" if step[0] in ("and", "or") else "guard"):
                    operand = self.value(step[1])
                return self.update(name, step[0], operand)
            case [ast.Subscript(ast.Name(name), key)] if (
                table := self._builder(name)
            ) and table.kind is dict:
                value, place = self.value(node), self.value(key)
                if table.made:
                    return operators.store_item(table.value(), place, value)
                return table.extend([(place, value)])
        value = self.value(node)
        for target in targets:
            self._bind_named(target, value)
        return None

    def _bind_named(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            value = called(value, "variable", target.id)
        elif (
            isinstance(target, ast.Tuple)
            and type(value) is tuple
            and len(value) == len(target.elts)
        ):
            pairs = zip(target.elts, value, strict=True)
            value = tuple(
                called(v, "variable", t.id) if isinstance(t, ast.Name) else v for t, v in pairs
            )
        self.bind(target, value)

    def _empty(self, node: ast.expr) -> type | None:
        """The type, if the expression is `[]`, `{}` or `set()`."""
        match node:
            case ast.List([]):
                return list
            case ast.Dict([]):
                return dict
            case ast.Call(ast.Name() as function, [], []):
                made = self.value(function)
                return next((kind for kind in (list, set, dict) if made is kind), None)
        return None

    def _fresh(self, node: ast.expr) -> type | None:
        """The type, if the expression makes a new list or set."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            made = self.value(node.func)
            return next((kind for kind in (list, set) if made is kind), None)
        kinds: dict[type, type] = {
            ast.List: list,
            ast.ListComp: list,
            ast.Set: set,
            ast.SetComp: set,
        }
        return kinds.get(type(node))

    def _step(self, name: str, node: ast.expr) -> tuple[str, ast.expr] | None:
        """The operation and the operand, if the expression is `name + …` or `max(name, …)`."""
        if assigned_names([node]):
            return None
        match node:
            case ast.BinOp(ast.Name(first), op, operand) if first == name:
                return SIGNS[type(op)], operand
            case ast.BinOp(
                operand, ast.Add() | ast.BitOr() | ast.BitAnd() as op, ast.Name(last)
            ) if last == name:
                return SIGNS[type(op)], operand
            case ast.Call(ast.Attribute(ast.Name(first), method), [operand], []) if (
                first == name and method in SET_OPERATORS
            ):
                return SET_OPERATORS[method], operand
            case ast.BoolOp(op, [ast.Name(first), operand]) if first == name:
                return "and" if type(op) is ast.And else "or", operand
            case ast.Call(ast.Name() as function, [ast.Name(first), operand], []) if first == name:
                found = self.value(function)
                return (found.__name__, operand) if found is max or found is min else None
        return None

    def _AugAssign(self, node: ast.AugAssign) -> None:
        sign = SIGNS[type(node.op)]
        if isinstance(node.target, ast.Subscript):
            container, key = self.value(node.target.value), self.value(node.target.slice)
            old = operators.subscript(container, key)
            return operators.store_item(
                container, key, operators.in_place(sign, old, self.value(node.value))
            )
        if not isinstance(node.target, ast.Name):
            raise Unsupported(f"it assigns to {ast.unparse(node.target)}")
        name = node.target.id
        if (builder := self._builder(name)) and (builder.kind, sign) in ((list, "+"), (set, "|")):
            more = self.value(node.value)
            if builder.made:
                return self.scope.assign(name, operators.in_place(sign, builder.value(), more))
            if sign == "|" and not is_set(more):
                raise Unsupported(f"it joins a set with {described(more)}")
            builder.is_region |= sign == "|" and type(more) is Region
            return builder.extend(more)
        if type(self.scope.latest(name)) is Carried:
            return self.update(name, f"{sign}=", self.value(node.value))
        old = self.scope.read(name)
        return self.scope.assign(name, operators.in_place(sign, old, self.value(node.value)))

    def update(self, name: str, how: str, operand: Any) -> None:
        """`name = name + operand`, or the like. At a generic element it is only noted."""
        held = self.scope.latest(name)
        if type(held) is Carried:
            current().effects.append((held, len(held.parts)))
            held.hows.append(how)
            held.parts.append(since(held.frame, Segment((), TRUE, operand)))
            return
        old = self.scope.read(name)
        if how in ("and", "or"):
            new = short_circuit(how == "and", old, lambda: operand)
        elif how in ("max", "min"):
            is_unset = type(old) is float and old == (math.inf if how == "min" else -math.inf)
            new = (
                as_number(operand) if is_unset else call(max if how == "max" else min, old, operand)
            )
        elif how.endswith("="):
            new = operators.in_place(how[:-1], old, operand)
        elif is_set(old) and type(old) is not Region:
            new = operators.on_sets(how, old, operand)
        else:
            new = operators.binary(how, old, operand)
        self.scope.assign(name, called(new, "variable", name))


def imported(name: str) -> Any:
    if name not in _MODULES:
        raise Unsupported(f"it imports {name}")
    return importlib.import_module(name)
