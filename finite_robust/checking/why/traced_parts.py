"""An expression of a claim with the value that it had, and likewise the expressions inside it."""

from __future__ import annotations

import ast
from collections.abc import Set
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple

from finite_robust.core.classifier import Classifier
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.measure import Measure
from finite_robust.core.region import Region
from finite_robust.formatting.text import brief, clipped, listing, readable, show, sort_key
from finite_robust.formatting.views import Viewable

_LONGEST, _COPIED = 110, 1000
_MUTABLE = set, list


class LoopTurn(NamedTuple):
    """The state of a loop, `for target in source`."""

    target: ast.expr
    item: Any
    source: TracedPart


@dataclass(eq=False, repr=False)
class TracedPart:
    node: ast.expr
    value: Any = None
    inner: dict[ast.AST, TracedPart] = field(default_factory=dict)
    """The last value of each expression that was evaluated for this one."""
    origin: TracedPart | None = None
    """What a helper returned, what a variable was set to, or the `if` around a `return False`."""
    turns: tuple[LoopTurn, ...] = ()
    """The loops around a `return`, an `assume`, or an element or condition of a comprehension."""
    cases: list[TracedPart] = field(default_factory=list)
    """The first few true and false elements and conditions of the comprehensions that it read."""
    function: str = ""
    """Of a call of the library or a builtin: its qualified name, such as `Perturbation.box`."""
    arguments: list[TracedPart] = field(default_factory=list)
    """Of such a call: in the order of the signature, with the object of a method first."""

    @cached_property
    def text(self) -> str:
        return clipped(ast.unparse(_AsTyped().visit(deepcopy(self.node))), _LONGEST)

    @property
    def operands(self) -> list[TracedPart]:
        """Those of its own subexpressions that were evaluated, from left to right."""
        nodes = (
            n.value if isinstance(n, ast.keyword) else n for n in ast.iter_child_nodes(self.node)
        )
        return self.arguments or [self.inner[node] for node in nodes if node in self.inner]

    @property
    def source(self) -> TracedPart:
        """The expression that computed the value, behind variables and helpers."""
        part = self
        while part.origin is not None and same(part.origin.value, part.value):
            part = part.origin
        return part


def snapshot(value: Any) -> Any:
    """The claim may go on to change a set or a list."""
    return value.copy() if type(value) in _MUTABLE and len(value) <= _COPIED else value


def same(a: Any, b: Any) -> bool:
    """Whether they are one object, or copies of one in the same state."""
    if type(a) is type(b) and type(a) in _MUTABLE:
        return a is b or ({*map(id, a)} == {*map(id, b)} and len(a) == len(b))
    return a is b


def value_text(value: object) -> str:
    if isinstance(value, Fraction):
        return readable(value)
    if isinstance(value, Set):
        ordered = value if isinstance(value, Region) else sorted(value, key=sort_key)
        return f"{{{listing(map(show, ordered), len(value))}}}" if value else "∅"
    if isinstance(value, FunctionType):
        return "<function>"
    if isinstance(value, list):
        return clipped(f"[{', '.join(map(value_text, islice(value, 40)))}]", 80)
    if isinstance(value, Classifier | Measure | HypothesisClass):
        return clipped(str(value), 80)
    return f"<{type(value).__name__}>" if isinstance(value, Viewable) else brief(value)


class _AsTyped(ast.NodeTransformer):
    """`ast.unparse` writes all((... for ...)), with parentheses that nobody types."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match self.generic_visit(node):
            case ast.Call(func=function, args=[ast.GeneratorExp() as items], keywords=[]):
                return ast.Name(ast.unparse(function) + ast.unparse(items))
        return node
