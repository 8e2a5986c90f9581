"""The statements that the solver follows. There is one method for each, and no others."""

from __future__ import annotations

import ast
import importlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from finite_robust.checking.solver.front.assignments import Assignments
from finite_robust.checking.solver.front.expressions import (
    SIGNS,
)
from finite_robust.checking.solver.front.families import truth_of
from finite_robust.checking.solver.front.scopes import Carried
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term

_MODULES = ("finite_robust", "fractions", "functools", "itertools", "math", "operator")
_MOST_QUESTIONS = 5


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


class Statements(Assignments):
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


def imported(name: str) -> Any:
    if name not in _MODULES:
        raise Unsupported(f"it imports {name}")
    return importlib.import_module(name)
