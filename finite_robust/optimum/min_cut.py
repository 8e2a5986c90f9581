"""The heaviest set of nodes that no arc leaves, for whole weights of any size and sign.

That is a minimum cut (Picard's reduction): positive weight flows along the arcs to negative weight.
scipy's maximum flow stops at 32 bits and cannot be interrupted, so the loops are our own.
"""

from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array
from finite_robust.kernels.sparse import loops
from finite_robust.optimum import flow_loops

_WORD_BITS = 61
"""All the excess and flow of one phase fits in this many bits."""


@cache
def _compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    return loops().compiled(loop)  # type: ignore[no-any-return]


class _Network:
    def __init__(self, nodes: int, tails: Array, heads: Array, *, interpreted: bool) -> None:
        self._hold: Callable[[Array], Any] = lambda array: array.tolist() if interpreted else array
        self._loop: Callable[[Any], Any] = (lambda loop: loop) if interpreted else _compiled
        degrees = np.bincount(tails, minlength=nodes + 1) + np.bincount(heads, minlength=nodes + 1)
        slots = [np.cumsum(degrees), *np.zeros((2, 2 * len(tails)), np.int32)]
        self._slots = [*map(self._hold, slots)]
        self._loop(flow_loops.fill_slots)(self._hold(tails), self._hold(heads), *self._slots)

    def stranded(self, flow: Array, excess: Array, progress: Progress) -> Array:
        """Move all the excess that can be used, and mark the nodes that then reach no deficit.

        Under numba the two arrays change in place.
        """
        state = [*map(self._hold, [flow, excess, *np.zeros((2, len(excess)), np.int32)])]
        detour = 4
        for sweep in count():
            self._loop(flow_loops.measure)(*self._slots, *state)
            stuck: Array = np.equal(state[2], len(excess))
            if stuck[np.asarray(state[1], excess.dtype) > 0].all():
                break
            # Detours save most of the sweeps, but only shortest paths bound their number.
            detour = detour if sweep < 256 else 0
            if not self._loop(flow_loops.augment)(*self._slots, *state[:3], detour):
                detour = min(detour, 1)  # under varied weights, long paths carry little each
            progress.advance()
        return stuck

    def reaching(self, goals: Array, two_way: Array, *, backward: bool = False) -> Array:
        """The nodes with a path to a goal, or from one. Some arcs may be taken both ways."""
        (starts, neighbors, arcs), scratch = self._slots, np.zeros((2, len(goals)), np.int32)
        state = two_way.astype(np.int64), -goals.astype(np.int64), *scratch
        self._loop(flow_loops.measure)(starts, neighbors, ~arcs if backward else arcs, *state)
        return np.asarray(scratch[0] < len(goals))


def heaviest_closure(weights: Array, tails: Array, heads: Array, *, interpreted: bool) -> Array:
    """The mask of the largest such set of the most weight. `interpreted` does without numba.

    `weights` holds Python ints, or int64 whose absolute values have a sum that fits.
    """
    network = _Network(len(weights), tails, heads, interpreted=interpreted)
    with Progress("minimum cut", None, "sweeps") as progress:
        if interpreted or weights.dtype != object:
            return network.stranded(np.zeros(len(tails), np.int64), weights.copy(), progress)
        return _by_leading_bits(network, weights, tails, heads, progress)


def _by_leading_bits(
    network: _Network, weights: Array, tails: Array, heads: Array, progress: Progress
) -> Array:
    """Keep the flow exactly, and improve it by solving for the leading bits of what is left.

    `room` is the capacity left in the latest cut, so no more can flow, and at 0 the cut is proved
    least. Amounts above it are clipped, since no least cut crosses them. A phase leaves less than
    one unit on each node and arc, and so gains 61 bits less twice those of the network's size.

    Most nodes are soon tied to one side by amounts above `room`. It then starts over on the rest.
    """
    excess, flow = weights.copy(), np.zeros(len(tails), object)
    used = np.zeros(len(tails), np.bool_)
    room = min(excess[excess > 0].sum(), -excess[excess < 0].sum()) + 1
    while room:
        nodes, arcs = np.flatnonzero(excess), np.flatnonzero(used)
        signs, sizes = np.where(excess[nodes] > 0, 1, -1), np.minimum(abs(excess[nodes]), 2 * room)
        carried = np.minimum(flow[arcs], 2 * room)
        shift = max(0, int(sizes.sum() + carried.sum()).bit_length() - _WORD_BITS)
        short_excess, short_flow = np.zeros(len(excess), np.int64), np.zeros(len(flow), np.int64)
        short_excess[nodes] = signs * (sizes >> shift).astype(np.int64)
        short_flow[arcs] = carried >> shift
        before = short_excess.copy(), short_flow.copy()
        inside = network.stranded(short_flow, short_excess, progress)
        _add(excess, short_excess - before[0], shift)
        _add(flow, short_flow - before[1], shift)
        used |= short_flow > 0
        left = excess[nodes := np.flatnonzero(excess)]
        room = abs(left[(left > 0) != inside[nodes]]).sum()
        room += flow[used & inside[heads] & ~inside[tails]].sum()
        heavy = used.copy()
        heavy[used] = flow[used] > room
        taken = network.reaching(excess > room, heavy, backward=True)
        undecided = ~taken & ~network.reaching(excess < -room, heavy)
        if room and 2 * np.count_nonzero(undecided) < len(undecided):
            taken[undecided] = _among(undecided, weights, tails, heads)
            return taken
    return inside


def _among(chosen: Array, weights: Array, tails: Array, heads: Array) -> Array:
    numbers, within = np.cumsum(chosen, dtype=np.int32) - 1, chosen[tails] & chosen[heads]
    ends = numbers[tails[within]], numbers[heads[within]]
    return heaviest_closure(weights[chosen], *ends, interpreted=False)


def _add(values: Array, change: Array, shift: int) -> None:
    places = np.flatnonzero(change)
    values[places] += change[places].astype(object) << shift
