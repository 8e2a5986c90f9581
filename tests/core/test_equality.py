"""`==` across types gives the answer that its writer meant, or an error."""

from functools import cache

import numpy as np
import pytest

import finite_robust as fr

X = fr.line(3)
R, h, H = fr.Region(X, [0, 2]), fr.Classifier(X, "--+"), fr.thresholds(X)
CASES = [
    (R, [2, 0], [0]),
    (R, (0, 2, 2), (0, 2, 7)),
    (R, range(0, 3, 2), range(3)),
    (R, np.array([True, False, True]), np.array([0, 1])),
    (R, fr.Space([2, 0]), X),
    (R, {0: 1, 2: 1}.keys(), "02"),
    (X.nothing(), [], [0]),
    (X.nothing(), {}, None),
    (X.everything(), X, fr.line(4).everything()),
    (X, [0, 1, 2], [0, 1]),
    (X, range(3), (0, 1, 5)),
    (X, {2, 1, 0}, {0}),
    (h, "--+", "-++"),
    (h, [-1, -1, 1], [-1, -1]),
    (h, {0: "-", 1: "-", 2: "+"}, "auto"),
    (H, list(H), list(H)[::-1]),
    (H, set(H), {h}),
    (H, ["+++", "-++", "--+", "---"], []),
    (fr.uniform(X), [1 / 3] * 3, [1, 0, 0]),
    (fr.uniform(X, [0]).labeled(h), {(0, "-"): 1}, {(0, "+"): 1}),
    (fr.Sample(X, [(0, 1), (1, 1)]), [(1, "+"), (0, "+")], [(0, 1), (1, 1)] * 2),
    (fr.identity(X), {x: [x] for x in X}, {x: [] for x in X}),
    (fr.identity(X), np.eye(3).tolist(), [[1]]),
]


@pytest.mark.parametrize(("ours", "same", "different"), CASES)
def test_an_object_equals_the_contents_that_spell_it(ours, same, different):
    assert [ours == same, same == ours, ours != same, same != ours] == [True, True, False, False]
    assert [ours == different, different == ours, ours != different] == [False, False, True]


@pytest.mark.parametrize(
    ("ours", "other", "cause"),
    [
        (X, [2, 1, 0], "order"),
        (h, [0, 0, 1], "negative label"),
        (fr.Region(fr.grid(2, 2), [(0, 1)]), (0, 1), "single point"),
        (fr.Region(fr.grid(2, 2), [(0, 1)]), [[0, 1]], "as a tuple"),
    ],
)
def test_an_unclear_comparison_is_refused(ours, other, cause):
    with pytest.raises(fr.InvalidInputError, match=cause):
        assert ours == other


def test_regions_of_different_spaces_are_different_keys():
    outside = cache(lambda region: len(~region))
    assert [outside(fr.Region(fr.line(n), [0])) for n in (1, 2, 3)] == [0, 1, 2]
    assert [outside(fr.line(n).nothing()) for n in (1, 2, 3)] == [1, 2, 3]
    assert fr.Region(fr.Space([0, 1, 2]), [0, 2]) == R
