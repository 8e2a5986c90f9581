"""The reason that a claim holds or fails on an instance, in words and as marks for a picture."""

from __future__ import annotations

import ast
import inspect
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any, Literal, TypeAlias

import numpy as np

from finite_robust.checking.assertions import AtMost
from finite_robust.checking.claims import Claim
from finite_robust.checking.why.findings import Witnesses, WitnessPath
from finite_robust.checking.why.traced_parts import LoopTurn, TracedPart, same, value_text
from finite_robust.checking.why.tracing import Tracer, truth
from finite_robust.checking.why.without_source import last_steps
from finite_robust.core.classifier import Classifier
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import UnmetPremiseError
from finite_robust.formatting.tables import flattened

Status: TypeAlias = Literal["holds", "fails", "unmet", "raises"]
_TRUTH = bool | np.bool_ | AtMost
_COMPREHENSION = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
_INCLUSIONS = {"Region.issubset": ast.LtE(), "Region.issuperset": ast.GtE()}
_LINES, _DEEPEST, _CASES = 24, 8, 3


@dataclass(frozen=True)
class Reason:
    """`str` gives the words. The other fields are what a picture highlights."""

    status: Status
    lines: tuple[str, ...]
    findings: tuple[str, ...] = ()
    """Those of the lines that name the points and attacks."""
    points: tuple[Hashable, ...] = ()
    moves: tuple[WitnessPath, ...] = ()
    objects: dict[str, Any] = field(default_factory=dict, hash=False)
    """The regions, classifiers and perturbations that the line computed, by their expressions."""

    def __str__(self) -> str:
        return "\n".join(self.lines)


def reason_for(claim: Claim, instance: Mapping[str, Any]) -> Reason:
    """The status comes from the claim itself. A second run, which is traced, explains it."""
    status, outcome = _outcome(claim, instance)
    if status == "raises":
        return Reason(status, (f"{claim.name} raises {type(outcome).__name__}: {outcome}",))
    tracer, writer = Tracer(), _ReasonWriter(instance)
    again, _ = _outcome(tracer.callee(claim), instance)
    line = tracer.stack[0].origin
    if status == "unmet":
        writer.say(0, f"the premise {outcome.args[0]!r} is not met")
        line = _premise(tracer.stack[-1])
    if line is not None and again == status:
        if status != "unmet" and isinstance(line.node, ast.Constant):
            writer.say(0, f"line {line.node.lineno} returns {line.text}")
        writer.explain_case(line, len(writer.lines))
    else:
        if status != "unmet":
            writer.say(0, f"{claim.name} is {'true' if outcome else 'false'}")
        writer.say(0, "its source cannot be followed, and its last steps were:")
        for step in last_steps(partial(_outcome, claim, instance), instance):
            writer.explain(step, 1)
    points, moves = tuple(writer.witnesses.points), tuple(writer.witnesses.moves)
    return Reason(status, (*writer.lines,), (*writer.findings,), points, moves, writer.objects)


def _outcome(claim: Claim, instance: Mapping[str, Any]) -> tuple[Status, Any]:
    # A claim may change a list that it is given.
    arguments = {name: list(v) if type(v) is list else v for name, v in instance.items()}
    bound = inspect.BoundArguments(inspect.signature(claim.original), OrderedDict(arguments))
    try:
        result = claim(*bound.args, **bound.kwargs)
    except UnmetPremiseError as error:
        return "unmet", error
    except Exception as error:
        return "raises", error
    return "holds" if result else "fails", result


def _premise(call: TracedPart) -> TracedPart | None:
    """The condition of the `assume` that has raised."""
    if call.function != "assume":
        return None
    return next((part for part in call.operands[1:] if not truth(part.value)), None)


class _ReasonWriter:
    """Writes `expression = value`, and indented below it what that value came from."""

    def __init__(self, instance: Mapping[str, Any]) -> None:
        self.lines: list[str] = []
        self.findings: list[str] = []
        self._looping = False
        self.objects: dict[str, Any] = {}
        self.witnesses = Witnesses(instance)
        self._given = [*instance.values(), *(value for _, value in flattened(instance))]
        self._said: set[str] = set()

    def say(self, depth: int, text: str) -> None:
        if len(self.lines) <= _LINES:
            self.lines.append("  " * depth + (text if len(self.lines) < _LINES else "..."))

    def _tell(self, depth: int, findings: Iterable[str | TracedPart]) -> None:
        for finding in dict.fromkeys(findings):
            if isinstance(finding, TracedPart):
                self.explain_case(finding, depth)
            else:
                self.say(depth, finding)
                self.findings.append(finding)

    def explain_case(self, part: TracedPart, depth: int, witness: bool = True) -> None:
        """A part inside loops, with the values of their variables. A witness is highlighted."""
        outer = self._said, self._looping
        if part.turns:
            edges = [*filter(None, map(self.witnesses.of_turn, part.turns if witness else ()))]
            values = [pair for turn in part.turns for pair in _variables(turn)]
            self.say(depth, f"for {', '.join(values)}{''.join(f' ({e})' for e in edges)}:")
            self._said, self._looping, depth = self._said | {*values}, True, depth + 1
        self.explain(part, depth)
        self._said, self._looping = outer

    def explain(self, part: TracedPart, depth: int) -> None:
        if depth > _DEEPEST or len(self.lines) > _LINES:
            return
        statement = self._statement(part)
        if statement in self._said:
            return
        if statement:
            self._said.add(statement)
            self.say(depth, statement)
        self._explain_inside(part, depth + bool(statement))

    def _statement(self, part: TracedPart) -> str:
        """Nothing for a constant, an object of the instance, or what has no short form."""
        value, text = part.value, part.text
        if isinstance(part.node, ast.Constant):
            return ""
        if isinstance(value, _TRUTH):
            return f"{text} is {'true' if value else 'false'}"
        given = any(same(value, thing) for thing in self._given)
        new = not given and not any(value is thing for thing in self.objects.values())
        if isinstance(value, Region | Classifier | Perturbation) and new and not self._looping:
            self.objects.setdefault(text, value)
        bulky = isinstance(value, Classifier | Measure | Sequence) and given
        mute = callable(value) and not isinstance(value, Classifier)
        if bulky or mute or isinstance(value, Space | Iterator) or not _is_worth_saying(part):
            return ""
        return f"{text} = {value_text(value)}"

    def _explain_inside(self, part: TracedPart, depth: int) -> None:
        node, operands = part.node, part.operands
        if isinstance(part.source.node, _COMPREHENSION) or isinstance(part.value, Iterator):
            return
        if part.origin is not None:
            # The loops around a helper's `return` have not been named yet.
            explain = self.explain_case if isinstance(node, ast.Call) else self.explain
            explain(part.origin, depth)
            return
        if part.function in ("all", "any", "sum", "min", "max"):
            self._explain_cases(part, depth)
            return
        if isinstance(node, ast.BoolOp):
            operands = [p for p in operands if truth(p.value) == truth(part.value)]
        sign = _INCLUSIONS.get(part.function)
        if isinstance(node, ast.Compare):
            # A chain stops at its first false link.
            sign = node.ops[len(operands) - 2]
            operands = operands if truth(part.value) else operands[-2:]
        for operand in operands:
            self.explain(operand, depth)
        self._tell(depth, self.witnesses.of_call(part))
        if sign is not None and len(operands) == 2:
            self._tell(depth, self._compared(sign, operands[0], operands[1], truth(part.value)))

    def _compared(
        self, sign: ast.cmpop, left: TracedPart, right: TracedPart, true: bool | None
    ) -> Iterator[str | TracedPart]:
        if isinstance(sign, ast.In | ast.NotIn):
            if isinstance(left.value, Hashable):
                yield from self.witnesses.of_member(right, left.value)
        elif isinstance(sign, ast.NotEq if true else ast.Eq):
            yield from self.witnesses.of_difference(left, right)
        elif not true and isinstance(sign, ast.Lt | ast.LtE):
            yield from self.witnesses.of_inclusion(left, right)
        elif not true and isinstance(sign, ast.Gt | ast.GtE):
            yield from self.witnesses.of_inclusion(right, left)

    def _explain_cases(self, call: TracedPart, depth: int) -> None:
        """The case that decides the call, or else the first cases or terms."""
        items = call.operands[0].source if call.operands else call
        if not isinstance(items.node, ast.GeneratorExp | ast.ListComp | ast.SetComp):
            for operand in call.operands:
                self.explain(operand, depth)
            return
        cases = [c for c in call.cases + items.cases if c.node is items.node.elt]
        if call.function in ("min", "max"):
            self._tell(depth, [case for case in cases if case.value is call.value][:1])
            return
        wanted = call.function == "sum" or bool(call.value)
        cases = [case for case in cases if truth(case.value) == wanted]
        if call.function == ("any" if wanted else "all"):
            self._tell(depth, cases[:1])
        elif call.function == "sum":
            for case in cases[:_CASES]:
                values = (pair for turn in case.turns for pair in _variables(turn))
                self.say(depth, f"{value_text(case.value)} for {', '.join(values)}")
        elif not cases:
            self.say(depth, "there is no case to try")
        elif call.function == "any":
            for case in cases[:_CASES]:
                self.explain_case(case, depth, witness=False)
        if call.function in ("sum", "any") and call.value is not True and cases[_CASES:]:
            self.say(depth, "and more")


def _is_worth_saying(part: TracedPart) -> bool:
    """Not for a module, or for a number or a set that is written out."""
    is_literal = part.text.removeprefix("fr.") == value_text(part.value)
    if is_literal or isinstance(part.value, ModuleType):
        return False
    if part.function == "Fraction":
        return any(map(_is_worth_saying, part.operands))
    return any(isinstance(node, ast.Name) for node in ast.walk(part.node))


def _variables(turn: LoopTurn) -> Iterator[str]:
    target, item, source = turn
    if isinstance(target, ast.Tuple) and isinstance(item, tuple) and len(item) == len(target.elts):
        for name, value in zip(target.elts, item, strict=True):
            yield from _variables(LoopTurn(name, value, source))
    else:
        yield f"{ast.unparse(target)} = {value_text(item)}"
