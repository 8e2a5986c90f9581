"""Hochbaum's pseudoflow algorithm (2008), highest label first, on arcs of unlimited capacity.

The nodes form a forest, and only its arcs carry flow. A tree is strong if its root has an excess.
The algorithm hangs a strong tree from a node that one of its arcs leads to, and pushes the excess
toward the new root. Where an arc cannot carry it all, the tree splits. A node's label is at most
its distance to a deficit, so a strong tree is done when no node has the label below its root's.

The functions only index their arguments, so they run as they are on lists and Python ints of any
size, and under numba on arrays, where a long number takes several words.
"""

from typing import Any, NamedTuple

NONE = 2**32 - 1
"""No node. The arrays are unsigned, which spares numba its test for negative indices."""
WORD_BITS = 61
SPARE = 2
"""The numbers after those of the nodes: a zero, and the amount that is being pushed."""


class Forest(NamedTuple):
    words: int
    mass: Any
    """A root's excess, or else the net flow to the parent. Only the last word has a sign."""
    starts: Any
    """The arcs out of v lead to heads[starts[v]:starts[v+1]]."""
    heads: Any
    parent: Any
    upward: Any
    """Whether the arc between a node and its parent points to the parent."""
    child: Any
    after: Any
    """The next sibling, or the next strong root with the same label."""
    before: Any
    next_child: Any
    next_arc: Any
    label: Any
    population: Any
    first_root: Any
    last_root: Any


def sort_arcs(tails: Any, heads: Any, forest: Forest) -> None:
    """Sort the arcs by tail. The starts come in as the ends."""
    for arc in range(len(tails)):
        forest.starts[tails[arc]] -= 1
        forest.heads[forest.starts[tails[arc]]] = heads[arc]


def start(forest: Forest, labels: Any) -> int:
    """Take these labels, and line up the strong roots. It returns the highest label of one."""
    for level in range(len(forest.population)):
        forest.population[level], forest.first_root[level] = 0, NONE
    highest = 0
    for v in range(len(labels)):
        forest.label[v], forest.next_arc[v] = labels[v], forest.starts[v]
        if labels[v] != NONE:
            forest.population[labels[v]] += 1
            if forest.parent[v] == NONE and _sign(forest, v) > 0:
                highest = max(highest, _enqueue(forest, v))
    return highest


def advance(forest: Forest, level: int, most: int) -> int:
    """Take about `most` steps, from this label down. The label to go on from, or else NONE."""
    work = 0
    while work < most:
        root = forest.first_root[level]
        if root == NONE:
            if not level:
                return NONE
            level -= 1
            continue
        forest.first_root[level] = forest.after[root]
        if level and not forest.population[level - 1]:
            _retire(forest, root)
            continue
        v, steps = _search(forest, root)
        if v == NONE:
            level = _enqueue(forest, root)
        else:
            _hang(forest, v, forest.heads[forest.next_arc[v]])
            steps += _push(forest, root, v)
        work += steps
    return level


def _retire(forest: Forest, v: int) -> None:
    """Give a whole tree the label NONE. No deficit lies past a gap in the labels."""
    while v != NONE:
        if forest.label[v] != NONE:
            forest.population[forest.label[v]] -= 1
            forest.label[v], forest.next_child[v] = NONE, forest.child[v]
        child = forest.next_child[v]
        if child == NONE:
            v = forest.parent[v]
        else:
            forest.next_child[v], v = forest.after[child], child


def _search(forest: Forest, root: int) -> tuple[int, int]:
    """A node of the root's tree and label with an arc one label down, and the steps taken.

    It goes depth first, and raises the label of each node that has none below it.
    """
    v, level, steps = root, forest.label[root], 0
    forest.next_child[v] = forest.child[v]
    while v != NONE:
        for arc in range(forest.next_arc[v], forest.starts[v + 1]):
            steps += 1
            if forest.label[forest.heads[arc]] < level:
                forest.next_arc[v] = arc
                return v, steps + 1
        child = forest.next_child[v]
        while child != NONE and forest.label[child] != level:
            child = forest.after[child]
        if child != NONE:
            forest.next_arc[v], forest.next_child[v] = forest.starts[v + 1], forest.after[child]
            v, forest.next_child[child] = child, forest.child[child]
        else:
            forest.population[level] -= 1
            forest.population[level + 1] += 1
            forest.label[v], forest.next_arc[v] = level + 1, forest.starts[v]
            v, steps = forest.parent[v], steps + 1
    return NONE, steps


def _hang(forest: Forest, v: int, parent: int) -> None:
    """Turn the path from v to its root around, and put v below the parent."""
    while v != NONE:
        above = forest.parent[v]
        if above != NONE:
            _cut(forest, v)
        before = forest.child[parent]
        if before == NONE:
            after, forest.child[parent] = NONE, v
        else:  # as the first child, it would lead each search back along the way that it came
            after, forest.after[before] = forest.after[before], v
        forest.parent[v], forest.after[v], forest.before[v] = parent, after, before
        if after != NONE:
            forest.before[after] = v
        v, parent = above, v


def _cut(forest: Forest, v: int) -> None:
    before, after = forest.before[v], forest.after[v]
    if before == NONE:
        forest.child[forest.parent[v]] = after
    else:
        forest.after[before] = after
    if after != NONE:
        forest.before[after] = before
    forest.parent[v] = NONE


def _push(forest: Forest, v: int, hinge: int) -> int:
    """Move the excess of the old root v up. It returns the length of the path.

    Up to the hinge the path was turned around, so each arc's flow is still noted at its other end.
    """
    zero, amount = len(forest.parent), len(forest.parent) + 1
    _set(forest, amount, v, 1, zero)
    steps, turned = 0, True
    while forest.parent[v] != NONE:
        parent = forest.parent[v]
        if v == hinge:
            forest.upward[v], turned = 1, False
            _set(forest, v, amount, 1, zero)
        elif turned:
            forest.upward[v] = 1 - forest.upward[parent]
            _set(forest, v, amount, -1, parent)
        else:
            _set(forest, v, amount, 1, v)
        if not forest.upward[v] and _sign(forest, v) > 0:
            _set(forest, amount, amount, -1, v)
            _cut(forest, v)
            _enqueue(forest, v)
        v, steps = parent, steps + 1
    was_weak = _sign(forest, v) <= 0
    _set(forest, v, amount, 1, v)
    if was_weak and _sign(forest, v) > 0:
        _enqueue(forest, v)
    return steps


def _enqueue(forest: Forest, root: int) -> int:
    level: int = forest.label[root]
    if forest.first_root[level] == NONE:
        forest.first_root[level] = root
    else:
        forest.after[forest.last_root[level]] = root
    forest.last_root[level], forest.after[root] = root, NONE
    return level


def _set(forest: Forest, result: int, a: int, sign: int, b: int) -> None:
    """mass[result] = mass[a] + sign · mass[b]."""
    mass, words, carry = forest.mass, forest.words, 0
    for i in range(words - 1):
        total = mass[a * words + i] + sign * mass[b * words + i] + carry
        mass[result * words + i], carry = total & (1 << WORD_BITS) - 1, total >> WORD_BITS
    i = words - 1
    mass[result * words + i] = mass[a * words + i] + sign * mass[b * words + i] + carry


def _sign(forest: Forest, v: int) -> int:
    """A number with the sign of mass[v]."""
    i = (v + 1) * forest.words - 1
    while i > v * forest.words and not forest.mass[i]:
        i -= 1
    return forest.mass[i]  # type: ignore[no-any-return]


def mark_strong(forest: Forest, inside: Any, queue: Any) -> None:
    """Mark what an excess can reach: along any arc, and against one that carries flow."""
    size = 0
    for v in range(len(inside)):
        if forest.parent[v] == NONE and _sign(forest, v) > 0:
            size = _reach(v, inside, queue, size)
    place = 0
    while place < size:
        v, place = queue[place], place + 1
        for arc in range(forest.starts[v], forest.starts[v + 1]):
            size = _reach(forest.heads[arc], inside, queue, size)
        if forest.parent[v] != NONE and _sign(forest, v):
            size = _reach(forest.parent[v], inside, queue, size)
        child = forest.child[v]
        while child != NONE:
            if _sign(forest, child):
                size = _reach(child, inside, queue, size)
            child = forest.after[child]


def _reach(v: int, inside: Any, queue: Any, size: int) -> int:
    if inside[v]:
        return size
    inside[v], queue[size] = 1, v
    return size + 1


HELPERS = (_retire, _search, _hang, _cut, _push, _enqueue, _set, _sign, _reach)
