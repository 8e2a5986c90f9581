"""The statements that change a variable or a collection. In a loop, they note a total."""

from __future__ import annotations

import ast
import math
from collections.abc import Sequence
from typing import Any

from finite_robust.checking.solver.front import operators
from finite_robust.checking.solver.front.attributes import attribute
from finite_robust.checking.solver.front.containers import is_set
from finite_robust.checking.solver.front.expressions import (
    SIGNS,
    Expressions,
    assigned_names,
    short_circuit,
)
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import as_number, described
from finite_robust.checking.solver.front.objects import SPACE
from finite_robust.checking.solver.front.scopes import Builder, Carried, since
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.translations import SET_OPERATORS
from finite_robust.checking.solver.front.values import Segment
from finite_robust.checking.solver.front.whitelist import call
from finite_robust.checking.solver.logic.terms import TRUE
from finite_robust.core.region import Region

_GROWING = (list, "append"), (list, "extend"), (set, "add"), (set, "update")


class Assignments(Expressions):
    yielded: Builder
    """In a generator, what it has given so far."""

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
            case [ast.Name(name)] if kind := self._fresh(node):
                start = called(self.value(node), "variable", name)
                return self.scope.assign(name, Builder(kind, current().own(start)))
            case [ast.Name(name)] if type(self.scope.latest(name)) is Carried and (
                step := self._step(name, node)
            ):
                # After `and` or `or`, Python may skip it.
                with current().under(TRUE, (), "each" if step[0] in ("and", "or") else "guard"):
                    operand = self.value(step[1])
                is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
                if is_method and not is_set(operand):
                    raise Unsupported(f"it joins a set with {described(operand)}")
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
        match target:
            case ast.Name(name):
                value = called(value, "variable", name)
            case ast.Tuple(targets) if type(value) is tuple and len(value) == len(targets):
                pairs = zip(targets, value, strict=True)
                value = tuple(
                    called(v, "variable", t.id) if isinstance(t, ast.Name) else v for t, v in pairs
                )
        self.bind(target, value)

    def _fresh(self, node: ast.expr) -> type | None:
        """The type, if the expression makes a new list or set, or an empty dict."""
        match node:
            case ast.List() | ast.ListComp():
                return list
            case ast.Set() | ast.SetComp():
                return set
            case ast.Dict([]):
                return dict
            case ast.Call(ast.Name() as function, arguments, named):
                kinds = (list, set) if arguments or named else (list, set, dict)
                return next((kind for kind in kinds if self.value(function) is kind), None)
        return None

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
        elif is_set(operand) and type(old) is not Region and old is not SPACE:
            raise Unsupported(f"it takes {described(old)} for a set of points")
        else:
            new = operators.binary(how, old, operand)
        self.scope.assign(name, called(new, "variable", name))
