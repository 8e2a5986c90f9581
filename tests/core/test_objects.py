"""What all objects share: they print, pickle and never change."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import finite_robust as fr
from tests.instances import relation, seeded

ODD = fr.Space(["it's \"$\\%#<é>", (1,), frozenset("abc"), None, 2.5, ("a", frozenset("xy"))])


def objects_on(X):
    points = list(X)
    U = fr.Perturbation(relation(seeded(len(X)), X), space=X)
    labels = ["cat", frozenset("pq"), None, (1, "b"), "dog"]
    c = fr.Classifier(X, [labels[i % 5] for i in range(len(X))])
    D = fr.Distribution.from_weights(X, range(1, len(X) + 1))
    signs = fr.Classifier(X, ["+-⊥"[i % 3] for i in range(len(X))])
    S = fr.Sample(X, [(x, c(x)) for x in 2 * points])
    return [X, U, U.overlap(), c, signs, fr.selective(c, U), D, D.labeled(c), S]


def catalog():
    named, large = fr.Space(f"p{i}" for i in range(130)), fr.grid(17, 241)
    found = [*objects_on(ODD), *objects_on(named), *objects_on(fr.point_cloud([0.5, "1/3"]))]
    _, U, _, c, *_, P, _ = found[:9]
    found += [ODD.everything(), fr.attacks(c, U, P), fr.roboost(fr.scripted([c]), U, P, rounds=2)]
    found += [fr.ball(large, 2, "l2").overlap(), fr.uniform(large), fr.Region(large, [(3, 4)])]
    return [
        *found,
        fr.cube(3),
        fr.line(4),
        fr.ABSTAIN,
        fr.scripted([c]),
        fr.Distribution.from_weights(ODD, {None: 1}),
    ]


def test_a_pickle_from_another_hash_seed_is_equal_and_hashes_and_prints_alike():
    script = (
        "import pickle, sys; from tests.core.test_objects import catalog; found = catalog();"
        "[hash(each) for each in found];"  # a cached hash must not travel
        "sys.stdout.buffer.write(pickle.dumps([(each, repr(each)) for each in found]))"
    )
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": seed},
    )
    for mine, (theirs, text) in zip(catalog(), pickle.loads(output), strict=True):
        assert (theirs, hash(theirs), text) == (mine, hash(mine), repr(mine))


def test_copies_are_equal():
    found = catalog()
    assert copy.deepcopy(found) == list(map(copy.copy, found)) == found
    assert pickle.loads(pickle.dumps(fr.ABSTAIN)) is fr.ABSTAIN


@pytest.mark.parametrize(
    "X",
    [ODD, fr.line(1), fr.line(16), fr.grid(2, 3), fr.cube(2), fr.point_cloud([[0.1, "1/3"]])],
    ids=len,
)
def test_a_repr_rebuilds_a_small_object(X):
    for each in objects_on(X):
        assert eval(repr(each), vars(fr)) == each
    assert eval(repr(X.everything())) == X.everything()


@pytest.mark.parametrize(
    "X", [fr.Space(range(200)), fr.line(5000), fr.point_cloud(np.eye(200))], ids=len
)
def test_a_large_object_prints_briefly(X):
    for each in [*objects_on(X), X.everything()]:
        assert max(len(repr(each)), len(str(each))) < 400


def test_objects_print_in_the_users_terms():
    U = fr.Perturbation({"b": ["a", "b"], "a": []})
    assert str(U) == "'b' → {'b', 'a'}\n'a' → ∅"
    assert str(fr.Classifier(U.space, ["cat", "⊥"])) == "{'b': cat, 'a': ⊥}"
    assert repr(fr.line(100).everything()) == "{0, 1, 2, 3, 4, 5, ... 94 more}"


@pytest.mark.parametrize("each", [*objects_on(fr.line(3))[1:], fr.line(3).nothing()], ids=type)
def test_attributes_cannot_be_set(each):
    for name in ("space", "note"):
        with pytest.raises(AttributeError):
            setattr(each, name, None)


@pytest.mark.parametrize("size", [3, 200, 4097])
def test_changing_the_source_or_an_export_changes_nothing(size):
    def sources():
        return (
            list(range(size)),
            np.arange(1, size + 1),
            np.arange(size) > 0,
            {x: [x] for x in range(size)},
            sp.eye_array(size, format="csr", dtype=bool),
            nx.path_graph(size),
        )

    def build(points, numbers, mask, rows, matrix, G):
        X = fr.Space(points)
        return [
            fr.Region(X, mask),
            fr.Classifier(X, mask),
            fr.Perturbation.from_matrix(matrix),
            fr.Perturbation.from_graph(G),
            fr.Perturbation(rows),
            fr.Distribution.from_weights(X, numbers),
            fr.point_cloud(numbers),
        ]

    points, numbers, mask, rows, matrix, G = given = sources()
    R, h, U, *_ = built = build(*given)
    points.reverse(), rows[0].append(1), G.clear(), h.regions().clear()
    exports = [R.to_array(), h.to_array(), U.to_matrix().indices]
    for array in (numbers, mask, matrix.indices, *exports):
        array[:] = 0
    assert built == build(*sources())


def test_augmented_assignment_makes_a_new_region():
    R = kept = fr.Region(fr.line(5000), [1])
    R |= {2}
    assert (R, kept) == ({1, 2}, {1})
