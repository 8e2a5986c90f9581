"""The Littlestone dimension against its recursive definition, and mistake trees as objects."""

import pickle

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.dimensions.search import tree_loops
from tests.dimensions import literal
from tests.instances import answers_of, refused, seeded


@pytest.mark.parametrize("gaps", [0, 0.1, 0.4])
@pytest.mark.parametrize("labels", literal.LABELS)
def test_the_dimension_and_its_witness_are_those_of_brute_force(in_both_forms, labels, gaps):
    rng = seeded("tree", labels, gaps)
    for _ in range(25):
        H, members = literal.random_class(rng, rng.randint(1, 7), rng.randint(1, 60), labels, gaps)
        tree = in_both_forms(fr.deepest_mistake_tree, H)
        assert literal.is_mistake_tree(members, tree)
        expected = literal.littlestone(members, H.space, labels)
        assert fr.littlestone_dimension(H) == tree.depth == expected


@pytest.mark.parametrize("points", [31, 32, 33, 64, 65, 130])
@pytest.mark.parametrize("share", [0.05, 0.2, 0.5])
def test_both_forms_agree_past_brute_force(in_both_forms, points, share):
    matrix = np.random.default_rng(points).random((4 * points, points)) < share
    H = fr.HypothesisClass(fr.line(points), matrix)
    assert literal.is_mistake_tree(matrix, in_both_forms(fr.deepest_mistake_tree, H))


@pytest.mark.parametrize("n", [1, 2, 6, 7, 8, 63, 64, 200])
def test_thresholds_allow_a_binary_search(in_both_forms, n):
    depth = in_both_forms(fr.littlestone_dimension, fr.thresholds(fr.line(n)))
    assert 2**depth <= n + 1 < 2 ** (depth + 1)


@pytest.mark.parametrize("n", [7, 16, 23, 33, 46])
def test_intervals_meet_the_same_subclass_many_times(in_both_forms, n):
    H = fr.intervals(fr.line(n))
    tree = in_both_forms(fr.deepest_mistake_tree, H)
    assert literal.is_mistake_tree([*map(answers_of, H)], tree)


def test_a_full_memory_forgets_and_a_collision_is_no_hit():
    slots, memory = np.zeros(1, np.int32), np.ones(20, np.int32)
    first, second, out = np.uint32([1, 2, 3, 4]), np.uint32([1, 2, 3, 5]), np.zeros(3, np.int64)
    for turn in range(5):
        tree = np.array([turn, 7, 8])
        tree_loops._remember(first, 2, tree, slots, memory)
        assert memory[0] <= len(memory)
        assert not tree_loops._recall(second, 2, out, slots, memory)
        assert not tree_loops._recall(first, 3, out, slots, memory)
        assert tree_loops._recall(first, 2, out, slots, memory)
        assert out.tolist() == tree.tolist()


def test_a_tree_is_a_value():
    tree = fr.deepest_mistake_tree(fr.thresholds(fr.line(7)))
    for twin in (
        pickle.loads(pickle.dumps(tree)),
        eval(repr(tree), {"MistakeTree": fr.MistakeTree}),
    ):
        assert (twin, hash(twin)) == (tree, hash(tree))
    assert (tree.point, tree.after("-").point, tree.after(1).after(1).point) == (3, 5, 0)
    assert str(tree).splitlines()[:3] == ["3", "├ - → 5", "│     ├ - → 6"]
    large = fr.deepest_mistake_tree(fr.thresholds(fr.line(255)))
    assert str(large) == "<MistakeTree of depth 8 with the root 127>"


def test_what_is_no_tree_is_refused():
    with refused("not 2"):
        fr.MistakeTree([0, 1], [-1, 1])
    with refused("two labels"):
        fr.MistakeTree([0], ["+", 1])
    with refused("no branch for the label 0"):
        fr.MistakeTree([0], [-1, 1]).after(0)
    with refused("depth 0"):
        _ = fr.MistakeTree([0], [-1, 1]).after(1).point


def test_the_smallest_trees_print():
    assert str(fr.MistakeTree([7], [-1, 1])) == "7"
    assert str(fr.MistakeTree([], [-1, 1])) == "MistakeTree((), labels=(-1, 1))"
