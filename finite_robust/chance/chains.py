"""The law of a loop: runs in the same state go on together, and part again only if asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Weighted
from finite_robust.chance.outcomes import identity
from finite_robust.size_limits import within

T = TypeVar("T")
_TREND = 8
_GLANCE = 64
_BRANCHES_PER_MOVE = 2
"""A move is kept to the loop's end, and takes more memory than a leaf."""
_ADVICE = "To shrink it, take fewer steps, or keep in the state only what later steps need."


class Trace(Generic[T]):
    """The records of the steps of `rng.iterate`. Under `law`, reading `.value` is a choice."""

    def __init__(self, read: Callable[[], tuple[T, ...]]) -> None:
        self._read = read

    @cached_property
    def value(self) -> tuple[T, ...]:
        return self._read()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __getstate__(self) -> dict[str, Any]:
        return {"value": self.value}

    def __repr__(self) -> str:
        return f"Trace{self.value!r}"


@dataclass(eq=False)
class Node:
    """A state after some number of steps, and each way into it: (node, record) with its weight."""

    state: Any
    weight: int
    ways: list[tuple[Node, Any]] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)

    def way_in(self) -> Weighted:
        """The last step, given that the run came here."""
        return Weighted(self.ways, Urn(self.weights))

    def first_history(self) -> list[tuple[Node, Any]]:
        """The steps of one run that comes here."""
        node, history = self, []
        while node.ways:
            history.append(node.ways[0])
            node = node.ways[0][0]
        return history[::-1]


Moves = tuple[list[tuple[Any, Any]], list[int]]
"""Each (state, record) that a step can give, and their weights."""


def last_nodes(
    moves: Callable[[Any, int], Moves],
    start: Any,
    times: int,
    done: Callable[[Any], object],
    sure: bool,
) -> Weighted:
    """Where a loop ends. Each layer's weights are whole numbers over one total.

    If it is `sure` to make all its steps, then layers that keep growing foretell its size.
    """
    layer, total = [Node(start, 1)], 1
    ends: list[tuple[Node, int]] = []
    growing = made = 0
    for t in range(times + 1):
        going = []
        for node in layer:
            if t == times or done(node.state):
                ends.append((node, total))
            else:
                going.append(node)
        if not going:
            break
        steps = _layer_of_moves(moves, going, t, made)
        made += sum(len(weights) for _, weights in steps)
        common = math.lcm(*{sum(weights) for _, weights in steps})
        layer, total = list(_arrivals(going, steps, common)), total * common
        growing = growing + 1 if len(layer) > len(going) else 0
        if sure and growing >= _TREND:
            within("branches", len(layer) * (times - t - 1), "this loop has about", _ADVICE)
    return Weighted([node for node, _ in ends], Urn([n.weight * (total // at) for n, at in ends]))


def _layer_of_moves(
    moves: Callable[[Any, int], Moves], nodes: list[Node], t: int, made: int
) -> list[Moves]:
    """Some nodes, spread over the layer, tell whether all of it fits beside the moves `made`."""
    glanced = {node: moves(node.state, t) for node in nodes[:: 1 + len(nodes) // _GLANCE]}
    ahead = sum(len(weights) for _, weights in glanced.values()) * len(nodes) // len(glanced)
    within("branches", _BRANCHES_PER_MOVE * (made + ahead), "this loop costs about", _ADVICE)
    return [glanced.get(node) or moves(node.state, t) for node in nodes]


def _arrivals(nodes: list[Node], steps: list[Moves], common: int) -> Iterator[Node]:
    arrivals: dict[Hashable, Node] = {}
    for node, (results, weights) in zip(nodes, steps, strict=True):
        scale = node.weight * (common // sum(weights))
        for (state, record), weight in zip(results, weights, strict=True):
            arrival = arrivals.setdefault(identity(state), Node(state, 0))
            arrival.ways.append((node, record))
            arrival.weights.append(scale * weight)
            arrival.weight += arrival.weights[-1]
    return iter(arrivals.values())
