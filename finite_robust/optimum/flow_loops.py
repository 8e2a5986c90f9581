"""The loops of a maximum flow by augmenting paths, on arcs of unlimited capacity.

They only index and copy their arguments, so they run as they are on lists of Python ints of
any size, and under numba on arrays. Node v has the slots from starts[v] to starts[v+1]. A
slot holds a neighbor, and an arc: a if v is its tail, and ~a if v is its head. An arc's flow can
always grow, and can shrink to 0.
"""

from typing import Any


def fill_slots(tails: Any, heads: Any, ends: Any, neighbors: Any, arcs: Any) -> None:
    """Sort the arcs into slots. `ends` holds where each node's slots end, and then their starts."""
    for arc in range(len(tails)):
        tail, head = tails[arc], heads[arc]
        ends[tail] -= 1
        neighbors[ends[tail]], arcs[ends[tail]] = head, arc
        ends[head] -= 1
        neighbors[ends[head]], arcs[ends[head]] = tail, ~arc


def measure(
    starts: Any, neighbors: Any, arcs: Any, flow: Any, excess: Any, height: Any, queue: Any
) -> None:
    """Set each height to the distance to a deficit, or to the node count if there is none."""
    nodes, size = len(excess), 0
    for v in range(nodes):
        height[v] = nodes
        if excess[v] < 0:
            height[v], queue[size] = 0, v
            size += 1
    for place in range(nodes):
        if place == size or size == nodes:
            break
        v = queue[place]
        for slot in range(starts[v], starts[v + 1]):
            w = neighbors[slot]
            if height[w] == nodes and (arcs[slot] < 0 or flow[arcs[slot]] > 0):
                height[w], queue[size] = height[v] + 1, w
                size += 1


def augment(
    starts: Any, neighbors: Any, arcs: Any, flow: Any, excess: Any, height: Any, detour: int
) -> bool:
    """Send each excess to deficits, depth first, along paths that climb less than `detour` a step.

    With no detour this is a phase of Dinitz's method. It returns False if it stopped early: in time
    for Python to see Ctrl-C, or because long detours have cost more than a few new measurements.
    """
    nodes, work = len(excess), min(2**24, 8 * len(arcs)) if detour > 1 else 2**24
    cursor, path = starts.copy(), starts.copy()
    for source in range(nodes):
        v, depth = source, 0
        while excess[source] > 0 and height[v] < nodes:
            if excess[v] < 0:
                amount = min(excess[source], -excess[v])
                for step in range(depth):
                    if arcs[cursor[path[step]]] < 0:
                        amount = min(amount, flow[~arcs[cursor[path[step]]]])
                for step in range(depth):
                    arc = arcs[cursor[path[step]]]
                    flow[max(arc, ~arc)] += amount if arc >= 0 else -amount
                    height[path[step]] -= nodes
                excess[source], excess[v] = excess[source] - amount, excess[v] + amount
                v, depth, work = source, 0, work - depth
                if work < 0:
                    return False
                continue
            slot, lowest, best = cursor[v], min(nodes, height[v] + detour), -1
            for _ in range(starts[v + 1] - starts[v]):
                if height[neighbors[slot]] < lowest and (arcs[slot] >= 0 or flow[~arcs[slot]] > 0):
                    lowest, best = height[neighbors[slot]], slot
                    if lowest < height[v]:
                        break
                slot, work = slot + 1 if slot + 1 < starts[v + 1] else starts[v], work - 1
            if best >= 0 and lowest + 1 < nodes:  # a node on the path is too high to enter again
                height[v], cursor[v], path[depth] = max(height[v], lowest + 1) + nodes, best, v
                v, depth = neighbors[best], depth + 1
            else:
                height[v] = nodes
                if depth:
                    v, depth = path[depth - 1], depth - 1
                    height[v] -= nodes
    return True
