"""The expressions that the solver follows. There is one method for each, and no others."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from finite_robust.checking.solver.front import operators
from finite_robust.checking.solver.front.attributes import attribute
from finite_robust.checking.solver.front.collecting import as_dict, as_sequence, as_set, unpacked
from finite_robust.checking.solver.front.families import Once, elements, inside, segments, truth_of
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import Truth
from finite_robust.checking.solver.front.scopes import Scope, Untracked, nested
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.translations import spread
from finite_robust.checking.solver.front.values import Segment, branch, decided, is_concrete
from finite_robust.checking.solver.front.whitelist import call
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import TRUE

SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"},
    **{ast.Not: "not", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">"},
    **{ast.GtE: ">=", ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
}
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def assigned_names(nodes: Sequence[ast.AST], *, only_walrus: bool = False) -> dict[str, None]:
    """The variables that these statements bind in their own scope."""
    names: dict[str, None] = {}
    for node in nodes:
        if isinstance(node, ast.NamedExpr):
            names[node.target.id] = None
        elif not only_walrus and isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names[node.id] = None
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = None
        elif isinstance(node, ast.alias):
            names[node.asname or node.name.partition(".")[0]] = None
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            children = [node.args]
        names |= assigned_names(
            children, only_walrus=only_walrus or isinstance(node, _COMPREHENSIONS)
        )
    return names


def short_circuit(is_and: bool, value: Any, rest: Any) -> Any:
    """`value and rest()`, or `value or rest()`. The answer is one of the operands."""
    kept = (not is_and) if type(value) is Truth else value
    holds = truth_of(value)
    return branch(holds, rest, lambda: kept) if is_and else branch(holds, lambda: kept, rest)


def starred(value: Any, before: int, after: int) -> list[Any]:
    """The items for `a, *rest, z = value`."""
    items = list(elements(value))
    end = max(before, len(items) - after)
    return [*items[:before], current().own(items[before:end]), *items[end:]]


def formatted(value: Any, conversion: str, spec: str) -> str:
    if not is_concrete(value):
        raise Unsupported("it puts an unknown into a string")
    return format({"": lambda same: same, "s": str, "r": repr, "a": ascii}[conversion](value), spec)


class Expressions:
    def __init__(self, name: str, scope: Scope, function_scope: Scope | None = None) -> None:
        self.name, self.scope = name, scope
        self.function_scope = function_scope or scope

    def at(self, node: ast.expr | ast.stmt) -> None:
        current().place = f"{self.name}, line {node.lineno}"

    def value(self, node: ast.expr) -> Any:
        self.at(node)
        method = getattr(self, f"_{type(node).__name__}", None)
        if method is None:
            raise Unsupported(f"it uses `{ast.unparse(node)}`")
        return method(node)

    def pulled(
        self, source: Iterator[Segment], at: Segment, changing: Collection[str]
    ) -> Segment | None:
        """The next stretch. A lazy source must not look at what its own elements will change."""
        trace = current()
        start = len(trace.read)
        found: Segment | None = (inside(at, lambda _: next(source, None)) or [None])[0]
        is_generic = found is not None and found.is_generic
        seen = {
            name
            for scope, name, frame in trace.read[start:]
            if scope is self.function_scope and (is_generic or frame.repeats_in(trace.frame))
        }
        if both := seen.intersection(changing):
            raise Unsupported(f"its loop changes {min(both)}, which decides what it goes through")
        return found

    def bind(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.scope.assign(name, value)
            case ast.Subscript(container, key):
                operators.store_item(self.value(container), self.value(key), value)
            case ast.Tuple(targets) | ast.List(targets):
                stars = [i for i, each in enumerate(targets) if isinstance(each, ast.Starred)]
                if stars:
                    value = starred(value, stars[0], len(targets) - stars[0] - 1)
                for each, item in zip(targets, unpacked(value, len(targets)), strict=True):
                    self.bind(each.value if isinstance(each, ast.Starred) else each, item)
            case _:
                raise Unsupported(f"it assigns to {ast.unparse(target)}")

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _Name(self, node: ast.Name) -> Any:
        return self.scope.read(node.id)

    def _NamedExpr(self, node: ast.NamedExpr) -> Any:
        value = called(self.value(node.value), "variable", node.target.id)
        frame, home = current().frame, self.function_scope.frame
        if frame.open == home.open and any(each.kind == "each" for each in frame.beyond(home)):
            raise Unsupported(f"it assigns {node.target.id} where Python may or may not come")
        self.function_scope.assign(node.target.id, value)
        return value

    def _Attribute(self, node: ast.Attribute) -> Any:
        return attribute(self.value(node.value), node.attr)

    def _Subscript(self, node: ast.Subscript) -> Any:
        return operators.subscript(self.value(node.value), self.value(node.slice))

    def _Slice(self, node: ast.Slice) -> slice:
        parts = (node.lower, node.upper, node.step)
        return slice(*(part and decided(self.value(part)) for part in parts))

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        return operators.unary(SIGNS[type(node.op)], self.value(node.operand))

    def _BinOp(self, node: ast.BinOp) -> Any:
        left, right = self.value(node.left), self.value(node.right)
        self.at(node)
        return operators.binary(SIGNS[type(node.op)], left, right)

    def _BoolOp(self, node: ast.BoolOp, start: int = 0) -> Any:
        value = self.value(node.values[start])
        if start + 1 == len(node.values):
            return value
        return short_circuit(type(node.op) is ast.And, value, lambda: self._BoolOp(node, start + 1))

    def _Compare(self, node: ast.Compare) -> Any:
        def chain(left: Any, start: int) -> Any:
            right = self.value(node.comparators[start])
            self.at(node)
            answer = operators.compare(SIGNS[type(node.ops[start])], left, right)
            if start + 1 == len(node.ops):
                return answer
            return short_circuit(True, answer, lambda: chain(right, start + 1))

        return chain(self.value(node.left), 0)

    def _IfExp(self, node: ast.IfExp) -> Any:
        condition = truth_of(self.value(node.test))
        return branch(condition, lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _Call(self, node: ast.Call) -> Any:
        function = self.value(node.func)
        items = self._items(node.args)
        if any(part.is_generic for part in items) and not node.keywords:
            return spread(function, as_sequence(tuple, items))
        arguments = list(elements(as_sequence(tuple, items)))
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            more = value if keyword.arg is None else {keyword.arg: value}
            if type(more) is not dict or not named.keys().isdisjoint(more):
                raise Unsupported("it passes arguments by name from an unknown")
            named |= more
        self.at(node)
        return call(function, *arguments, **named)

    def _items(self, nodes: Sequence[ast.expr]) -> list[Segment]:
        parts: list[Segment] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                parts += segments(self.value(node.value))
            else:
                parts.append(Segment((), TRUE, self.value(node)))
        return parts

    def _Tuple(self, node: ast.Tuple) -> Any:
        return as_sequence(tuple, self._items(node.elts))

    def _List(self, node: ast.List) -> Any:
        return as_sequence(list, self._items(node.elts))

    def _Set(self, node: ast.Set) -> Any:
        # Python makes a constant of {1, 2, 3}, and copies the table of {*a}.
        has_names = any(isinstance(e, ast.Name) and e.id != "__debug__" for e in ast.walk(node))
        has_stars = any(isinstance(each, ast.Starred) for each in node.elts)
        return as_set(self._items(node.elts), one_by_one=has_names and not has_stars)

    def _Dict(self, node: ast.Dict) -> Any:
        pairs: list[Any] = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                pairs += elements(call(attribute(self.value(value), "items")))
            else:
                pairs.append((self.value(key), self.value(value)))
        return as_dict(segments(pairs))

    def _JoinedStr(self, node: ast.JoinedStr) -> str:
        return "".join(map(self.value, node.values))

    def _FormattedValue(self, node: ast.FormattedValue) -> str:
        value = self.value(node.value)
        spec = self.value(node.format_spec) if node.format_spec else ""
        return formatted(value, "" if node.conversion < 0 else chr(node.conversion), spec)

    def _Lambda(self, node: ast.Lambda) -> Any:
        from finite_robust.checking.solver.front.functions import defined

        return defined(node, self)

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Once:
        return Once(self._comprehension(node, node.elt))

    def _ListComp(self, node: ast.ListComp) -> Any:
        return as_sequence(list, self._comprehension(node, node.elt))

    def _SetComp(self, node: ast.SetComp) -> Any:
        return as_set(self._comprehension(node, node.elt), one_by_one=True)

    def _DictComp(self, node: ast.DictComp) -> Any:
        pair = ast.copy_location(ast.Tuple([node.key, node.value]), node)
        return as_dict(self._comprehension(node, pair))

    def _comprehension(self, node: Any, element: ast.expr) -> Iterator[Segment]:
        """The first collection is evaluated now, and all else when an element is asked for."""
        names = assigned_names([clause.target for clause in node.generators])
        inner = Expressions(self.name, Scope(self.scope.read, names), self.function_scope)
        source = segments(self.value(node.generators[0].iter))
        return inner._clauses(node, element, 0, source, Segment((), TRUE, None))

    def _clauses(
        self, node: Any, element: ast.expr, place: int, source: Iterator[Segment], outer: Segment
    ) -> Iterator[Segment]:
        """No frame stays open while the consumer has its turn, so each step opens its own."""
        clause = node.generators[place]
        changing = assigned_names([node], only_walrus=True)
        while (pulled := self.pulled(source, outer, changing)) is not None:
            if (here := self._passing(clause, nested(outer, pulled), changing)) is None:
                continue
            if place + 1 == len(node.generators):
                if value := inside(here, lambda _: self.value(element)):
                    yield here._replace(element=value[0])
            elif more := inside(
                here, lambda _: segments(self.value(node.generators[place + 1].iter))
            ):
                parts = self._clauses(node, element, place + 1, more[0], here)
                yield from (p._replace(order="") if here.is_generic else p for p in parts)

    def _passing(
        self, clause: ast.comprehension, segment: Segment, changing: Collection[str]
    ) -> Segment | None:
        """Bind a clause's target, and keep the elements that meet its tests."""

        def enter(element: Any) -> None:
            for name in changing if segment.is_generic else ():
                why = f"it carries {name} from one element to the next"
                self.function_scope.assign(name, Untracked(why, "use sum, min or max"))
                current().read.append((self.function_scope, name, current().frame))
            self.bind(clause.target, element)

        if not inside(segment, enter):
            return None
        for test in clause.ifs:
            if not (passes := inside(segment, lambda _, test=test: truth_of(self.value(test)))):  # type: ignore[misc]
                return None
            segment = segment._replace(guard=b.and_(segment.guard, passes[0]))
        return segment
