"""The law of a loop: runs in the same state go on together, and part again only if asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from finite_robust.chance.details import refuse
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Weighted
from finite_robust.chance.outcomes import Raised
from finite_robust.chance.runner import Explored, Outcome
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

T = TypeVar("T")
Move: TypeAlias = tuple[int, Outcome]
"""The number of a state, and an outcome of the step from it."""
Moves: TypeAlias = tuple[list[tuple[int, int, Move]], int]
"""Each state that a step can lead to, with its weight and the move there; and the total weight."""
_TREND = 8
"""After this many growing layers in a row, a loop with no `until` is taken not to shrink."""
_GLANCE = 64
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


def state_and_record(result: Any) -> tuple[Any, Any]:
    """What a step returned, which must be a pair."""
    if not isinstance(result, tuple) or len(result) != 2:
        advice = "the record may be None"
        error = f"a step returns the pair (state, record), not {brief(result)}; {advice}"
        refuse(InvalidInputError(error))
    return result


class MarkovChain:
    """A Markov chain on numbered states. Layer t has their weights after t steps.

    `explore(state, t)` gives a step's outcomes and weights. If the step is `timeless`, it is asked
    once for each state.
    """

    def __init__(self, explore: Callable[[Any, int], Explored], timeless: bool) -> None:
        self.states: list[Any] = []
        self._explore, self._timeless = explore, timeless
        self._numbers: dict[Hashable, int] = {}
        self._layers: list[dict[int, int]] = []
        self._moves: list[dict[int, Moves]] = []
        self._first_moves: list[dict[int, Move]] = []
        self._moves_in: dict[int, dict[int, list[tuple[Move, int]]]] = {}
        self._cost = 0

    def ends(
        self, start: Any, times: int, until: Callable[[Any], object] | None
    ) -> tuple[list[tuple[int, int]], list[int]]:
        """Where the loop can end, as the number of steps made and the last state; and weights."""
        self.states.append(start)
        layer, total, growing = {0: 1}, 1, 0
        ends: list[tuple[int, int, int, int]] = []
        over: list[object] = []
        for t in range(times):
            new = self.states[len(over) :]
            over += [isinstance(state, Raised) or (until and until(state)) for state in new]
            ends += [(t, s, layer.pop(s), total) for s in [s for s in layer if over[s]]]
            if not layer:
                break
            following, scale = self._step(layer, t)
            growing = growing + 1 if len(following) > len(layer) else 0
            layer, total = following, total * scale
            if until is None and growing >= _TREND:
                within("branches", len(layer) * (times - t - 1), "this loop has about", _ADVICE)
        ends += [(times, s, weight, total) for s, weight in layer.items()]
        weights = [weight * (total // then) for _, _, weight, then in ends]
        return [(t, s) for t, s, _, _ in ends], weights

    def _step(self, layer: dict[int, int], t: int) -> tuple[dict[int, int], int]:
        """The next layer, and the factor by which its total is larger."""
        moves = self._moves[-1] if self._timeless and t else {}
        self._find_moves(moves, [s for s in layer if s not in moves], t)
        self._cost = within("branches", self._cost + len(layer), "this loop has over", _ADVICE)
        scale = math.lcm(*{moves[s][1] for s in layer})
        following: dict[int, int] = {}
        first_moves: dict[int, Move] = {}
        for s, weight in layer.items():
            arrows, total = moves[s]
            if total != scale:
                weight = layer[s] = weight * (scale // total)
            for target, share, move in arrows:
                if target in following:
                    following[target] += weight * share
                else:
                    following[target], first_moves[target] = weight * share, move
        self._layers.append(layer)
        self._moves.append(moves)
        self._first_moves.append(first_moves)
        return following, scale

    def _find_moves(self, moves: dict[int, Moves], sources: list[int], t: int) -> None:
        """A few states, spread over the layer, tell whether the moves of all will fit."""
        if not sources:
            return
        few = {s: self._moves_from(s, t) for s in sources[:: 1 + len(sources) // _GLANCE]}
        ahead = sum(len(arrows) for arrows, _ in few.values()) * len(sources) // len(few)
        self._cost = within("branches", self._cost + 2 * ahead, "this loop costs about", _ADVICE)
        moves.update((s, few.get(s) or self._moves_from(s, t)) for s in sources)

    def _moves_from(self, s: int, t: int) -> Moves:
        outcomes, weights = self._explore(self.states[s], t)
        arrows = []
        for outcome, weight in zip(outcomes, weights, strict=True):
            state, name, _ = outcome
            if type(state) is not Raised:
                state, name = state_and_record(state)[0], name[0]
            if (target := self._numbers.setdefault(name, len(self.states))) == len(self.states):
                self.states.append(state)
            arrows.append((target, weight, (s, outcome)))
        return arrows, sum(weights)

    def move_in(self, t: int, target: int) -> Weighted:
        """The step at time t, given that it led to this state."""
        if t not in self._moves_in:
            self._moves_in[t] = {}
            for s, weight in self._layers[t].items():
                for end, share, move in self._moves[t][s][0]:
                    self._moves_in[t].setdefault(end, []).append((move, weight * share))
        moves, weights = zip(*self._moves_in[t][target], strict=True)
        return Weighted(moves, Urn(weights))

    def one_history(self, steps: int, s: int) -> list[Outcome]:
        """The steps of some run that ends in this state."""
        history = []
        for first_moves in reversed(self._first_moves[:steps]):
            s, outcome = first_moves[s]
            history.append(outcome)
        return history[::-1]
