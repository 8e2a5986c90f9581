"""The heaviest independent set of any graph, by a search. Sets of vertices are Python ints."""

from collections.abc import Iterator, Sequence

from finite_robust.formatting.progress import Progress
from finite_robust.size_limits import within

_Option = tuple[int, int, list[int]]
"""The weight of some vertices to take, their set, and the sets that are left to solve apart."""


def spend(steps: int) -> int:
    advice = "With more than two labels the optimum is NP-hard, and only small inputs are solved."
    return within("branches", steps, "the search for the optimum takes at least", advice)


def heaviest_independent_set(neighbors: Sequence[int], weights: Sequence[int]) -> int:
    """Take a vertex or drop it, solving each connected piece once. Weights are positive."""
    everything = (1 << len(weights)) - 1
    solved: dict[int, tuple[int, int]] = {}
    plans = {-1: [(0, 0, _pieces(everything, neighbors))]}
    stack, steps = [-1], 0  # the search may go deeper than Python's own stack
    with Progress("optimum", None, "subgraphs") as progress:
        while stack:
            piece = stack[-1]
            if piece not in plans:
                steps = spend(steps + 4 + piece.bit_count())
                plans[piece] = _options(piece, neighbors, weights)
                progress.advance()
            missing = [part for *_, parts in plans[piece] for part in parts if part not in solved]
            if missing:
                stack += missing
            else:
                solved[stack.pop()] = max(
                    (w + sum(solved[p][0] for p in parts), taken + sum(solved[p][1] for p in parts))
                    for w, taken, parts in plans[piece]
                )
    return solved[-1][1]


def _options(piece: int, neighbors: Sequence[int], weights: Sequence[int]) -> list[_Option]:
    def take(v: int) -> _Option:
        return weights[v], 1 << v, _pieces(piece & ~neighbors[v] & ~(1 << v), neighbors)

    busiest, most = 0, -1
    for v in _members(piece):
        near = neighbors[v] & piece
        degree = near.bit_count()
        # A vertex that outweighs its neighbors can stand in for them in any solution.
        if degree <= 2 and weights[v] >= sum(weights[w] for w in _members(near)):
            return [take(v)]
        if degree > most:
            busiest, most = v, degree
    return [take(busiest), (0, 0, _pieces(piece ^ 1 << busiest, neighbors))]


def _pieces(vertices: int, neighbors: Sequence[int]) -> list[int]:
    """The connected components."""
    pieces = []
    while vertices:
        before, frontier = vertices, vertices & -vertices
        vertices ^= frontier
        while frontier and vertices:
            v = frontier.bit_length() - 1
            reached = neighbors[v] & vertices
            vertices ^= reached
            frontier ^= reached | 1 << v
        pieces.append(before ^ vertices)
    return pieces


def _members(vertices: int) -> Iterator[int]:
    while vertices:
        yield (v := vertices.bit_length() - 1)
        vertices ^= 1 << v
