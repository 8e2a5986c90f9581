"""The points and attacks behind a value: why x is not robust, or where an inclusion fails."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any, NamedTuple

from finite_robust.checking.why.traced_parts import LoopTurn, TracedPart
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.core.vote import disagreement
from finite_robust.formatting.tables import flattened
from finite_robust.formatting.text import brief, sort_key
from finite_robust.robustness.risks import attacks

_LISTED = 3


class WitnessPath(NamedTuple):
    """An edge x → z of U, or a path x → z ← x′, which is an edge of U⁻¹(U)."""

    U: Perturbation
    path: tuple[Hashable, ...]


class Witnesses:
    """Each method yields sentences, and notes the points and moves that they name."""

    def __init__(self, instance: Mapping[str, Any]) -> None:
        self._given = [U for _, U in flattened(instance) if isinstance(U, Perturbation)]
        self.points: dict[Hashable, None] = {}
        self.moves: dict[WitnessPath, None] = {}

    def _point(self, x: Hashable) -> str:
        self.points[x] = None
        return brief(x)

    def _move(self, relation: TracedPart, x: Hashable, w: Hashable) -> str:
        V, source = relation.value, relation.source
        bases = [] if any(V is U for U in self._given) else self._given
        if source.function == "Perturbation.overlap":
            bases = [source.arguments[0].value]
        for U in bases:
            if U.space == V.space and U.overlap() == V:
                z = next(iter(U(x) & U(w)))
                self.moves[WitnessPath(U, (x, z, w))] = None
                return f"{brief(x)} → {brief(z)} ← {brief(w)}"
        self.moves[WitnessPath(V, (x, w))] = None
        return f"{brief(x)} → {brief(w)}"

    def of_turn(self, turn: LoopTurn) -> str:
        """The edge that a loop over U(x) has taken, if it is such a loop."""
        source = turn.source.source
        if isinstance(source.value, Data):
            self._point(turn.item[0])
        elif isinstance(source.value, Space | Region | Measure):
            self._point(turn.item)
        if source.function != "Perturbation.__call__":
            return ""
        return self._move(source.arguments[0], source.arguments[1].value, turn.item)

    def of_call(self, call: TracedPart) -> Iterator[str]:
        parts = call.arguments
        match _spelled(call):
            case "robust_risk", h, U, data:
                yield from _few(
                    f"the attack {self._move(parts[1], x, z)} on ({brief(x)}, {brief(y)}): "
                    f"{_answer(parts[0], z)}"
                    for (x, y), z in attacks(h, U, data).items()
                )
            case "risk", h, data:
                yield from _few(
                    f"the mistake on ({self._point(x)}, {brief(y)}): {_answer(parts[0], x)}"
                    for (x, y), _ in data.counts()
                    if h(x) != y
                )
            case "exact_in_ball_risk", h, c, U, D:
                wrong = disagreement(h, c) | h.region(ABSTAIN)
                for x in islice(U.diamond(wrong) & D.support, _LISTED):
                    z = next(iter(U(x) & wrong))
                    answers = f"{_answer(parts[0], z)} and {_answer(parts[1], z)}"
                    yield f"the attack {self._move(parts[2], x, z)}: {answers}"
            case "Perturbation.is_reflexive", U if not call.value:
                x = self._point(next(x for x in U.space if x not in U(x)))
                yield f"{x} is not in {_operand(parts[0])}({x})"
            case "Perturbation.is_symmetric", U if not call.value:
                x, z = _extra_edge(U, U.inverse())
                yield f"{self._move(parts[0], x, z)} is an edge, and {brief(z)} → {brief(x)} is not"
            case "Region.isdisjoint", A, Set() as B if not call.value:
                yield f"{self._point(next(x for x in A if x in B))} is in both"

    def of_inclusion(self, small: TracedPart, large: TracedPart) -> Iterator[str | TracedPart]:
        """What the one has and the other lacks, if anything."""
        said = f"{small.text} and not in {large.text}"
        match small.value, large.value:
            case (
                (Set() as A, Set() as B)
                | (Region() as A, list() as B)
                | (list() as A, Region() as B)
            ):
                ordered = A if isinstance(A, Region) else sorted(A, key=sort_key)
                for x in islice((x for x in ordered if x not in B), 1):
                    yield f"{self._point(x)} is in {said}"
                    yield from self.of_member(small, x)
                    yield from self.of_member(large, x)
            case Perturbation() as U, Perturbation() as V if U.space == V.space and not U <= V:
                yield f"{self._move(small, *_extra_edge(U, V))} is in {said}"

    def of_difference(self, left: TracedPart, right: TracedPart) -> Iterator[str | TracedPart]:
        match left.value, right.value:
            case Classifier() as g, Classifier() as h if g.space == h.space:
                for x in islice((x for x in g.space if g(x) != h(x)), 1):
                    yield f"at {self._point(x)}, {_answer(left, x)} and {_answer(right, x)}"
        yield from self.of_inclusion(left, right)
        yield from self.of_inclusion(right, left)

    def of_member(self, region: TracedPart, x: Hashable) -> Iterator[str | TracedPart]:
        """Why x is in a set, or is not. A part among the sentences is a condition to explain."""
        part = region.source
        if isinstance(part.node, ast.BinOp | ast.UnaryOp):
            for operand in part.operands:
                if isinstance(operand.value, Set):
                    yield from self.of_member(operand, x)
        elif isinstance(part.node, ast.SetComp | ast.ListComp):
            [loop, *others] = part.node.generators
            if not others and ast.unparse(loop.target) == ast.unparse(part.node.elt):
                tests = [c for c in part.cases if c.node in loop.ifs and c.turns[0].item == x]
                yield from tests[-1:]
        elif isinstance(part.value, Region) and x in part.value.space:
            yield from self._of_operator(part, x)

    def _of_operator(self, call: TracedPart, x: Hashable) -> Iterator[str]:
        parts, inside = call.arguments, x in call.value
        match _spelled(call):
            case "robust_region", h, _ if h(x) is ABSTAIN:
                yield _answer(parts[0], x)
            case "robust_region", h, U if not inside:
                z = next(iter(U(x) - h.region(h(x))))
                answers = f"{_answer(parts[0], x)} and {_answer(parts[0], z)}"
                yield f"the attack {self._move(parts[1], x, z)}: {answers}"
            case "robust_region", _, U if not U(x):
                yield f"{_operand(parts[1])}({brief(x)}) is empty"
            case "Perturbation.box" | "Perturbation.diamond", U, _ if not U(x):
                yield f"{_operand(parts[0])}({brief(x)}) is empty"
            case "Perturbation.box", U, Set() | list() as R if not inside:
                yield f"{self._move(parts[0], x, next(iter(U(x) - R)))} leaves {parts[1].text}"
            case "Perturbation.diamond", U, Set() | list() as R if inside:
                yield f"{self._move(parts[0], x, next(iter(U(x) & R)))} reaches {parts[1].text}"
            case "Perturbation.image", U, Set() | list() as R if inside:
                w = next(iter(U.inverse()(x) & R))
                yield f"{self._move(parts[0], w, x)} starts in {parts[1].text}"
            case "Perturbation.__call__", _, w if inside:
                yield f"by {self._move(parts[0], w, x)}"


def _spelled(call: TracedPart) -> list[Any]:
    return [call.function, *(argument.value for argument in call.arguments)]


def _extra_edge(U: Perturbation, V: Perturbation) -> tuple[Hashable, Hashable]:
    return next((x, z) for x in U.space for z in U(x) - V(x))


def _operand(part: TracedPart) -> str:
    return f"({part.text})" if isinstance(part.node, ast.BinOp | ast.IfExp) else part.text


def _answer(h: TracedPart, x: Hashable) -> str:
    answer = h.value(x)
    return f"{_operand(h)}({brief(x)}) = {answer if answer is ABSTAIN else brief(answer)}"


def _few(sentences: Iterable[str]) -> Iterator[str]:
    first = list(islice(sentences, _LISTED + 1))
    yield from first[:_LISTED]
    yield from ["and more"] * len(first[_LISTED:])
