"""The loops of Goldberg and Tarjan's push-relabel method, on arcs of unlimited capacity.

They allocate nothing and only index their arguments, so they run as they are on lists of Python
ints of any size, and under numba on arrays. Node v has the slots from starts[v] to starts[v+1]. A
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


def discharge(
    starts: Any, neighbors: Any, arcs: Any, flow: Any, excess: Any, height: Any, queue: Any
) -> bool:
    """Push excess downhill for about as long as `measure` takes. False if none could move."""
    nodes, front, size = len(excess), 0, 0
    for v in range(nodes):
        if excess[v] > 0 and height[v] < nodes:
            queue[size] = v
            size += 1
    moved, work = size > 0, len(arcs) + 4 * nodes
    while size and work > 0:
        v = queue[front]
        front, size = (front + 1) % nodes, size - 1
        while excess[v] > 0 and height[v] < nodes and work > 0:
            lowest = nodes - 1
            for slot in range(starts[v], starts[v + 1]):
                work -= 1
                w, arc = neighbors[slot], arcs[slot]
                if arc < 0 and flow[~arc] == 0:
                    continue
                if height[w] >= height[v]:
                    lowest = min(lowest, height[w])
                    continue
                amount = excess[v] if arc >= 0 else min(excess[v], flow[~arc])
                flow[max(arc, ~arc)] += amount if arc >= 0 else -amount
                if excess[w] <= 0 < excess[w] + amount:
                    queue[(front + size) % nodes] = w
                    size += 1
                excess[w] += amount
                excess[v] -= amount
                if excess[v] == 0:
                    break
            else:
                height[v] = lowest + 1
    return moved
