"""The VC dimension and its dual, against brute force."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import finite_robust as fr
from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.hypothesis_class import from_table
from finite_robust.kernels.bit_matrix import SparseRows
from tests.dimensions import literal
from tests.instances import answers_of, seeded


@pytest.mark.parametrize("gaps", [0, 0.1, 0.4])
@pytest.mark.parametrize("labels", literal.LABELS)
def test_the_dimension_and_its_witness_are_those_of_brute_force(in_both_forms, labels, gaps):
    rng = seeded(labels, gaps)
    for _ in range(30):
        H, members = literal.random_class(rng, rng.randint(1, 8), rng.randint(1, 90), labels, gaps)
        points = in_both_forms(fr.largest_shattered_set, H)
        assert literal.is_shattered(members, points)
        assert fr.vc_dimension(H) == len(points) == literal.vc(members, H.space)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_so_are_those_of_the_dual(in_both_forms, gaps):
    rng = seeded("dual", gaps)
    for _ in range(40):
        H, members = literal.random_class(rng, rng.randint(1, 40), rng.randint(1, 8), (0, 1), gaps)
        chosen = in_both_forms(fr.largest_dual_shattered_set, H)
        functions = literal.dual(members, H.space)
        assert literal.is_shattered(functions, [H.index(h) for h in chosen])
        assert fr.dual_vc_dimension(H) == len(chosen) == literal.vc(functions, range(len(H)))
        assert len(chosen) == literal.dual_vc(members, H.space)


@pytest.mark.parametrize("points", [12, 31, 32, 33, 63, 64, 65, 130])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_both_forms_agree_past_brute_force(in_both_forms, points, gaps):
    rng = seeded(points, gaps)
    for height in (20, 63, 64, 65, *([700] if points == 12 else [])):
        H, members = literal.random_class(rng, points, height // (1 + (points > 40)), (0, 1), gaps)
        assert literal.is_shattered(members, in_both_forms(fr.largest_shattered_set, H))


def test_a_sparse_class_has_the_witness_of_its_packed_twin():
    rng = np.random.default_rng(0)
    for _ in range(150):
        height, width = rng.integers(1, 150), int(rng.integers(1, 100))
        shares = rng.random(width) ** rng.integers(1, 6) * rng.choice([0.3, 1])
        matrix = rng.random((height, width)) < shares
        # Points that go together make sets that are shattered inside one member's rows alone.
        matrix[:, : width // 2] &= matrix[:, -1:] | (rng.random((height, 1)) < 0.1)
        matrix = np.unique(matrix, axis=0)
        X = fr.line(width)
        table = AnswerTable(len(matrix), width, {1: SparseRows(csr_array(matrix))}, 0)
        expected = fr.largest_shattered_set(fr.HypothesisClass(X, matrix))
        assert fr.largest_shattered_set(from_table(X, table)) == expected


def test_graphs_with_known_dimensions():
    def closed(G):
        return fr.neighborhoods(fr.Perturbation.from_graph(G, reflexive=True))

    assert fr.vc_dimension(closed(nx.karate_club_graph())) == 3
    assert fr.vc_dimension(closed(nx.complete_graph(700))) == 0
    assert fr.vc_dimension(closed(nx.empty_graph(3000))) == 1
    path = closed(nx.path_graph(3000))
    assert fr.vc_dimension(path) == fr.dual_vc_dimension(path) == 2
    # A node for each subset of five hubs.
    G = nx.empty_graph(3000)
    G.add_edges_from((hub, 100 + n) for hub in range(5) for n in range(32) if n >> hub & 1)
    assert fr.largest_shattered_set(closed(G)) == set(range(5))


@pytest.mark.parametrize(
    ("H", "expected"),
    [
        (fr.thresholds(fr.line(300)), 1),
        (fr.intervals(fr.line(70)), 2),
        (fr.rectangles(fr.grid(6, 6)), 4),
        (fr.monotone_disjunctions(fr.cube(6)), 6),
        (fr.all_classifiers(fr.line(11)), 11),
    ],
)
def test_textbook_values(in_both_forms, H, expected):
    points = in_both_forms(fr.largest_shattered_set, H)
    assert len(points) == expected
    assert literal.is_shattered([*map(answers_of, H)], points)


def test_a_wide_structured_class_is_not_searched_in_its_own_order():
    assert fr.dual_vc_dimension(fr.all_classifiers(fr.line(16))) == 4


def test_abstaining_is_not_a_second_label():
    H = fr.HypothesisClass(fr.line(2), ["++", "+⊥", "⊥+", "⊥⊥"])
    assert fr.vc_dimension(H) == fr.dual_vc_dimension(H) == 0
    assert fr.largest_shattered_set(H) == set()
    assert len(fr.largest_dual_shattered_set(H)) == 0


def test_a_sparse_class_that_abstains():
    """Either label alone would shatter three points, if ⊥ were the other label."""
    patterns = np.array([[k >> x & 1 for x in range(3)] for k in range(1, 8)], bool)
    stored = {
        y: SparseRows(csr_array(np.vstack([patterns & (y == 1), patterns & (y == 2)])))
        for y in (1, 2)
    }
    assert fr.vc_dimension(from_table(fr.line(3), AnswerTable(14, 3, stored, fr.ABSTAIN))) == 1
    alone = AnswerTable(7, 3, {1: SparseRows(csr_array(patterns))}, fr.ABSTAIN)
    assert fr.vc_dimension(from_table(fr.line(3), alone)) == 0
