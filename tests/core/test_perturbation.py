"""Perturbations from mappings, graphs, matrices and metrics."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import finite_robust as fr
from finite_robust import Perturbation
from tests.instances import refused, relation, rows_of, seeded

SIZES = pytest.mark.parametrize("size", [1, 6, 128, 129])


def test_a_point_that_is_only_a_target():
    targets = {"x": ["x", "z", "y"]}
    with refused(r"U\('y'\) is not given.*missing="):
        Perturbation(targets)
    assert list(Perturbation(targets, missing="self").space) == ["x", "z", "y"]
    assert Perturbation(targets, missing="self")("z") == {"z"}
    assert Perturbation(targets, missing="empty")("z") == set()
    assert Perturbation({"x": {"y", "z"}}, space=list("zyx"), missing="self")("y") == {"y"}


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        ({"cat": "dog"}, {"missing": "self"}, r"write \['dog'\]"),
        ({0: 0}, {}, r"write it in \[ ]"),
        ({(0, 1): (0, 1)}, {"missing": "self"}, r"write \[\(0, 1\)\]"),
        ({"x": {"y", "z"}}, {"missing": "self"}, "give space="),
        ({"x": [["y"]]}, {"missing": "self"}, "cannot be a point"),
        ({0: [0]}, {"space": fr.line(2)}, r"U\(1\) is not given"),
        (dict(enumerate(np.eye(3, dtype=int))), {}, "array == 1"),
        ({0: [0]}, {"missing": "skip"}, "missing must be"),
        ({0: [0]}, {"missing": np.arange(2)}, "missing must be"),
        ({}, {}, "at least one point"),
        ([[1, 0], [0, 1]], {}, "from_matrix"),
        (nx.path_graph(2), {}, "from_graph"),
        (lambda x: [x], {}, "space="),
        (lambda x, z: x == z, {"space": fr.line(2)}, r"called as f\(point\)"),
    ],
)
def test_malformed_targets(targets, options, message):
    with refused(message):
        Perturbation(targets, **options)


def test_rows_of_booleans_are_masks():
    assert rows_of(Perturbation({0: [True, False], 1: [False, False]})) == {0: {0}, 1: set()}
    assert Perturbation({"a": [False, True], "b": []})("a") == {"b"}


@SIZES
def test_graphs_and_matrices_round_trip(size):
    rows = relation(seeded(size), [("p", i) for i in reversed(range(size))])
    U = Perturbation(rows)
    assert set(U.to_graph().edges) == {(x, z) for x in rows for z in rows[x]}
    assert Perturbation.from_graph(U.to_graph()) == U
    assert Perturbation.from_bipartite(U.to_bipartite()) == U
    assert Perturbation.from_matrix(U.to_matrix(), space=U.space) == U


@pytest.mark.parametrize("X", [fr.line(4), fr.grid(2, 3), fr.point_cloud([0, 1, 5])], ids=repr)
def test_a_ball_round_trips_with_its_space(X):
    U = fr.ball(X, 1, "l1")
    assert Perturbation.from_graph(U.to_graph()) == U
    assert Perturbation.from_bipartite(U.to_bipartite()) == U


@pytest.mark.parametrize("isolated", [1, 200])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_loops_parallel_edges_weights_and_direction(kind, isolated):
    G = kind()
    G.add_nodes_from(range(isolated))
    G.add_weighted_edges_from([("a", "a", 1), ("a", "b", 0), ("a", "b", -2)])
    rows = {x: set() for x in G} | {"a": {"a", "b"}, "b": set() if G.is_directed() else {"a"}}
    U = Perturbation.from_graph(G)
    assert (list(U.space), rows_of(U)) == (list(G), rows)
    assert U.is_symmetric() != G.is_directed()
    assert Perturbation.from_graph(G, reflexive=True) == U | fr.identity(U.space)
    assert rows_of(Perturbation.from_graph(G, space=list(G)[::-1])) == rows


def test_the_sides_of_a_bipartite_graph_are_read_and_never_guessed():
    B = nx.Graph([("z", "x"), ("y", "w")])
    with refused("'z' has no side"):
        Perturbation.from_bipartite(B)
    nx.set_node_attributes(B, {"x": 0, "y": 0, "z": 1, "w": 1}, "bipartite")
    rows = {"x": {"z"}, "y": {"w"}, "z": set(), "w": set()}
    assert rows_of(Perturbation.from_bipartite(B)) == rows
    B.add_edge("x", "y")
    with refused("from side 0 to side 1"):
        Perturbation.from_bipartite(B)


@pytest.mark.parametrize("read", [Perturbation.from_graph, Perturbation.from_bipartite])
def test_what_is_not_a_graph(read):
    with refused("networkx graph"):
        read([(0, 1)])
    with refused("at least one point"):
        read(nx.Graph())


@SIZES
def test_every_kind_of_matrix_reads_as_the_dense_one(size):
    rows = relation(seeded(size), range(size))
    dense = np.array([[z in rows[x] for z in rows] for x in rows])
    # Each row lists every column twice and backwards, with stored zeros for the absent edges.
    columns = np.tile(np.arange(size)[::-1], 2 * size)
    entries = np.tile(dense[:, ::-1], 2).ravel().astype(int)
    messy = sp.csr_array((entries, columns, 2 * size * np.arange(size + 1)), shape=dense.shape)
    forms = [dense, dense * 0.25, dense.tolist(), iter(dense), pd.DataFrame(dense), messy]
    forms += [kind(dense * 1) for kind in (sp.csr_matrix, sp.csc_array, sp.coo_array, sp.lil_array)]
    assert [rows_of(Perturbation.from_matrix(form)) for form in forms] == [rows] * len(forms)
    assert messy.nnz == 2 * size * size


def test_a_frame_is_aligned_by_name():
    frame = pd.DataFrame([[1, 0], [1, 1]], index=["a", "b"], columns=["b", "a"])
    rows = {"a": {"b"}, "b": {"a", "b"}}
    assert Perturbation.from_matrix(frame) == Perturbation(rows)
    assert rows_of(Perturbation.from_matrix(frame, space=["b", "a"])) == rows


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0]], "square"),
        ([], "square"),
        (sp.csr_array((2, 3)), "square"),
        ([[1, 0], [1]], "one length"),
        ([[-1]], "entry -1"),
        (sp.csr_array([[-1]]), "entry -1"),
        ([[math.nan]], "entry nan"),
        ([["yes"]], "finite number"),
        (pd.DataFrame([[1]], index=["a"], columns=["b"]), "do not name the points"),
        (np.eye(2), "2 rows.*1 point"),
    ],
)
def test_malformed_matrices(matrix, message):
    with refused(message):
        Perturbation.from_matrix(matrix, space=fr.line(1))


def test_a_metric_may_be_a_function():
    distance = {"aa": 0, "bb": 0, "ab": 1 / 3, "ba": math.inf}
    U = fr.ball(fr.Space(["a", "b"]), "1/3", lambda x, z: distance[x + z])
    assert rows_of(U) == {"a": {"a", "b"}, "b": {"b"}}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((fr.line(3), -1), "radius must be at least 0, not -1"),
        ((fr.line(3), math.nan), "radius must be a finite number"),
        ((fr.line(3), "l2", 1), "radius must be a finite number"),
        ((fr.line(3), 1, "cosine"), "no metric 'cosine'.*l1"),
        ((fr.line(3), 1, 2), "no metric 2"),
        ((fr.grid(3, 3), 1), "needs metric="),
        ((fr.grid(2, 2), 1), "needs metric="),
        ((fr.point_cloud([[0, 1]]), 1), "needs metric="),
        ((fr.Space(["a"]), 1, "l1"), "no coordinates"),
        ((1, fr.line(3)), "must be a Space"),
        ((fr.line(3), 1, lambda x, z: x - z), "at least 0.*returned -1"),
        ((fr.line(3), 1, lambda x, z: np.ones(2)), "distance must be a finite number"),
        ((fr.line(3), 1, lambda x, z: math.nan), "distance must be a finite number"),
        ((fr.line(3), 1, lambda x: x), r"metric is called as f\(x, z\)"),
    ],
)
def test_malformed_balls(arguments, message):
    with refused(message):
        fr.ball(*arguments)


@pytest.mark.parametrize("name", ["__or__", "__and__", "__matmul__", "__le__"])
def test_the_other_operand_is_a_perturbation_on_the_same_space(name):
    apply = getattr(Perturbation({"a": ["a"], "b": []}), name)
    with refused("different spaces"):
        apply(Perturbation({"b": [], "a": ["a"]}))
    with refused("must be a Perturbation"):
        apply({"a": ["a"], "b": []})
