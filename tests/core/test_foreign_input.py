"""Graph views, sparse matrices and users' functions are read as what they stand for."""

import io
import json

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import finite_robust as fr


def views(G):
    edges = list(G.edges)[::3]
    yield G.edge_subgraph(edges)
    yield G.subgraph(list(G)[1:])
    yield nx.restricted_view(G, [0], edges)
    yield nx.subgraph_view(G, filter_edge=lambda u, v, *key: u > v)
    yield G.edge_subgraph(edges).to_undirected(as_view=True)
    yield G.edge_subgraph(edges).to_directed(as_view=True).reverse(copy=False)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("size", [6, 200])
def test_a_view_of_a_graph(kind, size):
    G = kind(np.random.default_rng(size).integers(1, size, size=(3 * size, 2)).tolist())
    for view in views(G):
        edges = {(x, z) for x in view for z in view[x]}
        edges |= set() if view.is_directed() else {(z, x) for x, z in edges}
        U = fr.Perturbation.from_graph(view)
        assert {(x, z) for x in U.space for z in U(x)} == edges
        assert {(x, z) for z in U.space for x in U.inverse()(z)} == edges


def test_an_attribute_of_the_nodes_gives_labels_or_weights():
    G = nx.Graph()
    G.add_nodes_from([(1, {"y": 3}), (0, {"y": 1})])
    assert fr.Classifier(fr.line(2), G.nodes(data="y")) == "13"
    assert fr.Distribution.from_weights(fr.line(2), G.nodes.data("y")) == [0.25, 0.75]


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4"])
def test_repeated_sparse_entries_do_not_wrap_around(dtype):
    kind = np.dtype(dtype)
    data = np.full(8, 2 ** (8 * kind.itemsize - 2), np.uint64).astype(kind)
    by_row = data, [1] * 8, [0, 8, 8]
    coo = sp.coo_matrix((data, ([0] * 8, [1] * 8)), shape=(2, 2))
    for A in (coo, sp.csr_array(by_row, shape=(2, 2)), sp.csc_array(by_row, shape=(2, 2)).T):
        assert fr.Perturbation.from_matrix(A) == {0: [1], 1: []}
        if kind.itemsize < 8:
            label = 1 if dtype is bool else 8 * int(data[0])
            assert fr.HypothesisClass(fr.line(2), A)[0] == [0, label]
        else:
            with pytest.raises(fr.InvalidInputError, match="too large to add up"):
                fr.HypothesisClass(fr.line(2), A)
        assert A.nnz == 8


@pytest.mark.parametrize("error", [StopIteration, TypeError, KeyError])
def test_an_error_in_a_function_of_points_is_raised(error):
    X = fr.line(3)

    def failing(result):
        def function(x, *_):
            if x in (1, "-++"):
                raise error("mine")
            return result

        return function

    for call in (
        lambda: fr.Classifier(X, failing(1)),
        lambda: fr.Perturbation(failing([0]), space=X, missing="self"),
        lambda: fr.Distribution.from_weights(X, failing(1)),
        lambda: fr.HypothesisClass(X, [failing(1)]),
        lambda: fr.thresholds(X).map(failing("+++")),
        lambda: fr.ball(X, 1, failing(0)),
        lambda: str(fr.table(X, f=failing(0))),
    ):
        with pytest.raises((error, RuntimeError)) as caught:
            call()
        assert "mine" in str(caught.value.__cause__ or caught.value)


SPACES = [
    fr.point_cloud([0, "1/3", 0.5]),
    fr.point_cloud(np.random.default_rng(0).random((40, 2), np.float32)),
    fr.point_cloud(np.random.default_rng(0).random((40, 2))),
    fr.grid(2, 2),
    fr.Space(["a", 1, 2.5, frozenset("ab")]),
]


@pytest.mark.parametrize("X", SPACES)
def test_networkx_can_write_an_export(X):
    U = fr.identity(X).with_edge(*list(X)[:2])
    exports = [U.to_graph(), U.to_bipartite()]
    for G, read in zip(exports, (U.from_graph, U.from_bipartite), strict=True):
        assert read(G) == U
        json.dumps([G.graph, [attributes for _, attributes in G.nodes(data=True)]])
        nx.write_gexf(G, io.BytesIO())
        nx.write_gml(G, io.BytesIO(), str)
        again = read(nx.parse_graphml("".join(nx.generate_graphml(G))))
        assert (again.to_matrix() != U.to_matrix()).nnz == 0
