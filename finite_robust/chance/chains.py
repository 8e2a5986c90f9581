"""The law of a loop: runs in the same state go on together, and part again only if asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import filterfalse
from typing import Any, Generic, TypeVar

from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Weighted
from finite_robust.chance.outcomes import Raised
from finite_robust.chance.refusals import refuse
from finite_robust.chance.runner import Explored, Outcome
from finite_robust.chance.sharing import Outside, mutable_parts, shared_identity
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

T = TypeVar("T")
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


class _Moves:
    """The moves that are known so far, from numbered states to numbered states."""

    def __init__(self) -> None:
        self.out_of: dict[int, list[tuple[int, int]]] = {}
        """Each target with its share."""
        self.totals: dict[int, int] = {}
        """The sum of those shares."""
        self.into: dict[int, list[tuple[int, int, Outcome]]] = {}
        """Each source with its share, and the outcome of the step."""


class MarkovChain:
    """A Markov chain on numbered states. Layer t has their weights after t steps.

    `explore(state, t)` gives a step's outcomes and weights. If the step is `timeless`, it is asked
    once for each state.
    """

    def __init__(
        self, explore: Callable[[Any, int], Explored], timeless: bool, outside: Outside
    ) -> None:
        self.states: list[Any] = []
        self._explore, self._timeless, self._outside = explore, timeless, outside
        self._numbers: dict[Hashable, int] = {}
        self._layers: list[dict[int, int]] = []
        self._moves: list[_Moves] = []
        self._cost = 0

    def ends(
        self, start: Any, times: int, until: Callable[[Any], object] | None
    ) -> tuple[list[tuple[int, int]], list[int]]:
        """Where the loop can end, as the number of steps made and the last state; and weights."""
        self.states.append(start)
        layer, total, growing, looked_at = {0: 1}, 1, 0, 0
        ends: list[tuple[int, int, int, int]] = []
        final: set[int] = set()
        for t in range(times):
            new, looked_at = enumerate(self.states[looked_at:], looked_at), len(self.states)
            final.update(s for s, state in new if type(state) is Raised or (until and until(state)))
            ends += [(t, s, layer.pop(s), total) for s in sorted(layer.keys() & final)]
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
        moves = self._moves[-1] if self._timeless and t else _Moves()
        self._layers.append(layer)
        self._moves.append(moves)
        out_of, following = moves.out_of, dict[int, int]()
        self._find_moves([*filterfalse(out_of.__contains__, layer)], t)
        self._cost = within("branches", self._cost + len(layer), "this loop has over", _ADVICE)
        totals = set(map(moves.totals.__getitem__, layer))
        scale = math.lcm(*totals)
        for s in layer if len(totals) > 1 else ():
            layer[s] *= scale // moves.totals[s]
        for s, weight in layer.items():
            for target, share in out_of[s]:
                if target in following:
                    following[target] += weight if share == 1 else weight * share
                else:
                    following[target] = weight if share == 1 else weight * share
        return following, scale

    def _find_moves(self, sources: list[int], t: int) -> None:
        """A few states, spread over the layer, tell whether the moves of all will fit."""
        if not sources:
            return
        few = sources[:: 1 + len(sources) // _GLANCE]
        ahead = sum([self._add_moves(s, t) for s in few]) * len(sources) // len(few)
        self._cost = within("branches", self._cost + 2 * ahead, "this loop costs about", _ADVICE)
        for s in filterfalse(self._moves[t].out_of.__contains__, sources):
            self._add_moves(s, t)

    def _add_moves(self, s: int, t: int) -> int:
        """Explore the step from one state, and count its moves."""
        (outcomes, shares), moves = self._explore(self.states[s], t), self._moves[t]
        moves.out_of[s], moves.totals[s] = (targets := []), sum(shares)
        for outcome, share in zip(outcomes, shares, strict=True):
            state, name, _ = outcome
            if type(state) is not Raised:
                state, name = state_and_record(state)[0], name[0]
            if name not in self._numbers and mutable_parts(state):
                name = shared_identity(name, state, self._outside)
            if (target := self._numbers.setdefault(name, len(self.states))) == len(self.states):
                self.states.append(state)
            targets.append((target, share))
            moves.into.setdefault(target, []).append((s, share, outcome))
        return len(targets)

    def results(self) -> list[tuple[Any, Any]]:
        """The state and the record of each move."""
        moves = (move for at in {*self._moves} for into in at.into.values() for move in into)
        return [result for _, _, (result, _, _) in moves if type(result) is not Raised]

    def move_in(self, t: int, target: int) -> Weighted:
        """The source and the outcome of the step at time t, given that it led to this state."""
        layer = self._layers[t]
        moves = [move for move in self._moves[t].into[target] if move[0] in layer]
        weights = [layer[s] * share for s, share, _ in moves]
        return Weighted([(s, outcome) for s, _, outcome in moves], Urn(weights))

    def one_history(self, steps: int, s: int) -> list[Outcome]:
        """The steps of some run that ends in this state."""
        history = []
        for t in reversed(range(steps)):
            for source, _, outcome in self._moves[t].into[s]:
                if source in self._layers[t]:
                    history.append(outcome)
                    break
            s = source
        return history[::-1]
