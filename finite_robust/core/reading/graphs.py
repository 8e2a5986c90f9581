"""Relations to and from networkx graphs."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

from finite_robust.core.arguments import flag
from finite_robust.core.geometry import Cloud, point_cloud
from finite_robust.core.space import Space, as_space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural, show
from finite_robust.kernels.combined import from_lengths, from_lists
from finite_robust.kernels.relation import Relation
from finite_robust.size_limits import within

if TYPE_CHECKING:
    import networkx as nx

_CLOUD = "point_cloud"
"""The graph attribute that keeps a cloud's rows as JSON, since its nodes do not give it back."""
_EDGE_COST = 16
"""networkx spends about this many times our memory on an edge or a node."""


def read_graph(
    G: nx.Graph[Any], reflexive: bool, points: Iterable[Hashable] | None
) -> tuple[Space, Relation]:
    G = _plain_graph(G)
    reflexive = flag(reflexive, "reflexive")
    space = _space_of(G, list(G), points)
    index = dict(zip(space, range(space._size), strict=True))
    rows: list[Any] = list(map(dict(G.adjacency()).__getitem__, space))
    lengths = [len(row) + reflexive for row in rows]
    lists = chain.from_iterable(zip(rows, zip(space), strict=True)) if reflexive else rows
    targets = map(index.__getitem__, chain.from_iterable(lists))
    return space, from_lengths(lengths, targets, symmetric=not G.is_directed())


def read_bipartite(B: nx.Graph[Any], points: Iterable[Hashable] | None) -> tuple[Space, Relation]:
    B = _plain_graph(B)
    nodes: dict[Hashable, tuple[int, Any]] = {}
    for node, attributes in B.nodes(data=True):
        if attributes.get("bipartite") not in (0, 1):
            raise InvalidInputError(
                f"the node {brief(node)} has no side: give each node the attribute bipartite=0 "
                "(a point to perturb) or bipartite=1 (a perturbation)"
            )
        nodes[node] = attributes["bipartite"], _point_of(node, attributes)
    space = _space_of(B, list(dict.fromkeys(point for _, point in nodes.values())), points)
    rows: list[list[int]] = [[] for _ in space]
    for one, other in B.edges():
        (side, x), (other_side, z) = nodes[one], nodes[other]
        if side == other_side or (side == 1 and B.is_directed()):
            raise InvalidInputError(
                f"the edge from {brief(one)} to {brief(other)} does not go from side 0 to side 1"
            )
        if side == 1:
            x, z = z, x
        rows[space.index_of(x)].append(space.index_of(z))
    return space, from_lists(rows)


def write_graph(space: Space, relation: Relation) -> nx.DiGraph[Any]:
    import networkx as nx

    if None in space:
        raise InvalidInputError("networkx takes no node None: use to_bipartite()")
    edges = _edges(space, relation)
    G: nx.DiGraph[Any] = nx.DiGraph(None, **_attributes(space))
    G.add_nodes_from(space)
    G.add_edges_from(edges)
    return G


def write_bipartite(space: Space, relation: Relation) -> nx.Graph[Any]:
    import networkx as nx

    edges = _edges(space, relation)
    B: nx.Graph[Any] = nx.Graph(None, **_attributes(space))
    B.add_nodes_from(
        ((side, x), {"bipartite": side, "point": _as_attribute(x)})
        for side in (0, 1)
        for x in space
    )
    B.add_edges_from(((0, x), (1, z)) for x, z in edges)
    return B


def _as_attribute(point: Hashable) -> Hashable:
    """GraphML and GEXF hold numbers and text, and no other attributes."""
    return point if type(point) in (int, float, str) else show(point)


def _point_of(node: Any, attributes: dict[str, Any]) -> Any:
    point = attributes.get("point", node)
    is_ours = type(node) is tuple and len(node) == 2 and type(point) is str
    return node[1] if is_ours and point == _as_attribute(node[1]) else point


def _attributes(space: Space) -> dict[str, str]:
    return {_CLOUD: json.dumps(space.rows())} if isinstance(space, Cloud) else {}


def _edges(space: Space, relation: Relation) -> Iterator[tuple[Any, Any]]:
    matrix = relation.matrix()
    what = f"a networkx graph with {plural(matrix.nnz, 'edge')} takes the memory of"
    within("edges", _EDGE_COST * (matrix.nnz + space._size), what, "to_matrix() is much smaller.")
    sources, targets = (map(list(space).__getitem__, ends.data) for ends in matrix.nonzero())
    return zip(sources, targets, strict=True)


def _plain_graph(G: object) -> nx.Graph[Any]:
    import networkx as nx

    if not isinstance(G, nx.Graph):
        raise InvalidInputError(
            f"expected a networkx graph, not {brief(G)}; nx.Graph(edges) makes one from a list"
        )
    # A view may miscount its neighbors, or show an undirected edge from one end only.
    return G.copy() if nx.is_frozen(G) else G


def _space_of(G: nx.Graph[Any], nodes: list[Any], points: Iterable[Hashable] | None) -> Space:
    if points is None:
        if _CLOUD in G.graph and nodes == list(range(len(nodes))):
            with suppress(TypeError, ValueError):  # the attribute may be the user's own
                cloud = point_cloud(json.loads(G.graph[_CLOUD]))
                if len(cloud) == len(nodes):
                    return cloud
        return Space(nodes)
    space = as_space(points)
    space.by_name(((node, None) for node in nodes), "the graph", ...)
    return space
