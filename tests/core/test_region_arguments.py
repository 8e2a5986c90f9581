"""Arguments that stand in for a region, and flags."""

import networkx as nx
import numpy as np
import pytest

import finite_robust as fr


def test_a_mask_may_stand_left_of_a_region():
    assert np.array([True, False, True]) & fr.Region(fr.line(3), [0, 1]) == {0}


def test_isdisjoint_reads_its_argument_as_the_operators_do():
    assert fr.Region(fr.line(3), [0]).isdisjoint(np.array([False, True, True]))
    with pytest.raises(fr.InvalidInputError):
        fr.Region(fr.Space(["cat"]), ["cat"]).isdisjoint("cat")


def test_boxes_needs_a_collection():
    with pytest.raises(fr.InvalidInputError):
        fr.identity(fr.line(3)).boxes(1)


@pytest.mark.parametrize("flag", ["no", np.arange(3)])
def test_reflexive_is_a_bool(flag):
    with pytest.raises(fr.InvalidInputError):
        fr.Perturbation.from_graph(nx.path_graph(3), reflexive=flag)


def test_a_region_is_ordered_against_lists_and_masks():
    ends = fr.Region(fr.line(3), [0, 2])
    for same in ([2, 0], ends.to_array()):
        assert (ends <= same, ends >= same, ends < same, ends > same) == (True, True, False, False)
    assert (ends < [0, 1, 2], ends > [0], ends <= [0], ends >= [1]) == (True, True, False, False)
