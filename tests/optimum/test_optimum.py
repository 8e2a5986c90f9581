"""The optimum against every classifier, and against networkx on the explicit conflict graph."""

from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import finite_robust as fr
from tests import instances, model
from tests.instances import KINDS, refused, seeded
from tests.test_imports import HEAVY, loaded_by


def least_risk(U, P):
    h = fr.robust_bayes_classifier(U, P)
    assert not h.region(fr.ABSTAIN)
    return fr.robust_risk(h, U, P)


def noisy(rng, X, labels, weight):
    weights = {(x, y): weight() for x in X for y in labels if rng.random() < 1.2 / len(labels)}
    return fr.LabeledDistribution.from_weights(X, weights or {(next(iter(X)), labels[0]): 1})


def cover_by_networkx(rows, P):
    """The least mass of a vertex cover of the conflict graph, for the labels 0 and 1."""
    G, V, masses = nx.DiGraph(), model.overlap(rows), dict(P.items())
    scale = int(np.lcm.reduce(np.array([p.denominator for p in masses.values()], object)))
    G.add_nodes_from("st")
    for (x, y), p in masses.items():
        G.add_edge(*(((x, y), "t") if y else ("s", (x, y))), capacity=int(p * scale))
        G.add_edges_from(((x, 0), (z, 1)) for z in V[x] if not y and (z, 1) in masses)
    return Fraction(nx.maximum_flow_value(G, "s", "t"), scale)


WEIGHTS = {
    "equal": lambda rng: 1,
    "small": lambda rng: rng.randint(1, 9),
    "near 2^63 in all": lambda rng: rng.randint(1, 2**55),
    "long": lambda rng: rng.getrandbits(300) + 1,
    "near ties": lambda rng: 2**200 + rng.randint(0, 3),
    "every scale": lambda rng: 3 ** rng.randrange(200),
}


@pytest.mark.parametrize("seed", range(60))
def test_against_every_classifier(seed):
    rng, labels = seeded(seed), ["a", "b", "c"][: 1 + seed % 3]
    U, rows = instances.perturbation(rng, rng.randint(1, 5), "listed")
    P = noisy(rng, U.space, labels, lambda: rng.randint(1, 9))
    everyone = (dict(enumerate(ys)) for ys in product(labels, repeat=len(rows)))
    assert least_risk(U, P) == min(model.robust_risk(h, rows, dict(P.items())) for h in everyone)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [12, 65, 128, 129, 300])
def test_every_representation_against_networkx(size, kind):
    rng = seeded(size, kind)
    U, rows = instances.perturbation(rng, size, kind)
    P = noisy(rng, U.space, [0, 1], lambda: rng.randint(1, 9))
    assert least_risk(U, P) == cover_by_networkx(rows, P)
    listed = fr.Perturbation(rows, space=U.space)
    assert fr.robust_bayes_classifier(listed, P) == fr.robust_bayes_classifier(U, P)


@pytest.mark.parametrize("weight", WEIGHTS)
@pytest.mark.parametrize("size", [40, 900])
def test_weights_of_any_size(size, weight):
    rng = seeded(size, weight)
    U, rows = instances.perturbation(rng, size, "listed")
    P = noisy(rng, U.space, [0, 1], lambda: WEIGHTS[weight](rng))
    assert least_risk(U, P) == cover_by_networkx(rows, P)


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
@pytest.mark.parametrize(
    ("shape", "radius"),
    [((13, 11), 0), ((13, 11), 3), ((5, 4, 7), 2), ((7, 2, 10), 1), ((70, 2), 9)],
)
def test_balls_on_grids(shape, radius, metric):
    rng, X = seeded(shape, metric), fr.grid(*shape)
    rows = model.ball({x: x for x in X}, radius, metric)
    weights = {(x, int(x[0] + rng.gauss(0, 1) > 3)): rng.randint(1, 9) for x in list(X)[::2]}
    P = fr.LabeledDistribution.from_weights(X, weights)
    assert least_risk(fr.ball(X, radius, metric), P) == cover_by_networkx(rows, P)


def test_a_ball_with_too_many_edges_to_list():
    X = fr.grid(200, 200)
    P = fr.uniform(X).labeled(fr.Classifier(X, np.indices((200, 200))[0] < 100))
    with fr.limits(edges=10**6):  # the ball has 16 million
        assert least_risk(fr.ball(X, 10, "linf"), P) == Fraction(20, 200)


@pytest.mark.parametrize("kind", ["listed", "chain", "union"])
@pytest.mark.parametrize("size", [20, 129, 4097])
def test_many_labels_against_the_heaviest_clique(size, kind):
    rng = seeded(size, kind)
    U, rows = instances.perturbation(rng, size, kind)
    weights = {(rng.randrange(20), rng.randrange(4)): rng.randint(1, 9) for _ in range(25)}
    G = nx.Graph()
    G.add_nodes_from((example, {"weight": w}) for example, w in weights.items())
    pairs = combinations(weights, 2)
    G.add_edges_from((a, b) for a, b in pairs if a[1] == b[1] or not rows[a[0]] & rows[b[0]])
    P = fr.LabeledDistribution.from_weights(U.space, weights)
    assert least_risk(U, P) == 1 - Fraction(nx.max_weight_clique(G)[1], sum(weights.values()))


def test_many_labels_are_refused_only_where_many_examples_conflict():
    X = fr.line(30_000)
    blocks, stripes = (fr.Classifier(X, np.arange(30_000) // n % 3) for n in (10_000, 1))
    assert least_risk(fr.ball(X, 1), fr.uniform(X).labeled(blocks)) == Fraction(4, 30_000)
    with pytest.raises(fr.TooLargeError, match="more than two labels"):
        fr.robust_bayes_classifier(fr.ball(X, 1), fr.uniform(X).labeled(stripes))


def test_a_hard_search_stops_at_the_limit():
    U = fr.Perturbation.from_graph(nx.random_regular_graph(3, 200, seed=0), reflexive=True)
    P = fr.uniform(U.space).labeled(fr.Classifier(U.space, lambda x: x % 5))
    with fr.limits(branches=20_000), pytest.raises(fr.TooLargeError, match="branches"):
        fr.robust_bayes_classifier(U, P)


def test_a_point_that_no_example_needs_keeps_its_label():
    U = fr.Perturbation({0: [], 1: [], 2: []})
    S = fr.Sample(U.space, [(0, "cat"), (1, "dog")])
    assert fr.risk(fr.robust_bayes_classifier(U, S), S) == 0


def test_bad_arguments():
    U, S = fr.identity(fr.line(2)), fr.Sample(fr.line(2), [(0, 1)])
    for arguments, words in [
        ((S, U), "order"),
        ((U, fr.uniform(U.space)), "labeled"),
        ((U, fr.Sample(U.space, [])), "empty"),
        ((fr.identity(fr.line(3)), S), "line"),
    ]:
        with refused(words):
            fr.robust_bayes_classifier(*arguments)


def test_small_inputs_load_nothing_heavy():
    work = """
for n, k in (4, 2), (128, 2), (30, 3):
    X = fr.line(n)
    P = fr.uniform(X).labeled(fr.Classifier(X, lambda x: x % k))
    fr.robust_bayes_classifier(fr.ball(X, 2), P)
"""
    assert loaded_by(work) & HEAVY == set()


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
@pytest.mark.parametrize(("size", "dimensions"), [(30, 2), (140, 3), (140, 13)])
@pytest.mark.parametrize("offset", [0, 10**6])
def test_ambient_conflicts_are_the_pairs_within_twice_the_radius(size, dimensions, metric, offset):
    rng = np.random.default_rng(size)
    tenths = rng.integers(4, size=(size, dimensions)) + offset * rng.integers(2, size=(size, 1))
    labels = rng.random(size) < 0.5
    twice = {"linf": 2, "l2": 2 + dimensions // 5}.get(metric, dimensions // 4 * 2 + 2)
    X = fr.point_cloud(tenths / 10)
    P = fr.uniform(X).labeled(fr.Classifier(X, labels))
    U = fr.ambient_conflicts(P, Fraction(twice, 2 if metric == "hamming" else 20), metric)
    near = model.ball(dict(enumerate(tenths.tolist())), twice, metric)
    assert instances.rows_of(U) == {
        x: {z for z in near[x] if z == x or labels[z] > labels[x]} for x in X
    }


def test_ambient_conflicts_give_the_optimum_of_a_space_with_the_midpoints():
    rng, fine = seeded("ambient"), fr.grid(21, 21)
    places = [(2 * rng.randrange(11), 2 * rng.randrange(11)) for _ in range(40)]
    labels = [rng.choice("+-") for _ in places]
    S = fr.Sample(fr.point_cloud(places), enumerate(labels))
    on_the_grid = fr.Sample(fine, zip(places, labels, strict=True))
    for radius in range(4):
        expected = least_risk(fr.ball(fine, radius, "linf"), on_the_grid)
        assert least_risk(fr.ambient_conflicts(S, radius, "linf"), S) == expected


def test_what_ambient_conflicts_refuses():
    X = fr.point_cloud([0, 1, 2])
    assert fr.ambient_conflicts(fr.Sample(X, [(0, 1)]), 5, "l2") == fr.identity(X)
    for S, radius, words in [
        (fr.Sample(X, enumerate("abc")), 1, "two labels"),
        (fr.Sample(X, [(1, 0), (1, 1)]), 1, "point 1 has both"),
        (fr.Sample(X, enumerate("aab")), -1, "at least 0"),
        (fr.Sample(fr.line(3), enumerate("aab")), 1, "point_cloud"),
    ]:
        with refused(words):
            fr.ambient_conflicts(S, radius, "l2")
    with refused('needs the metric "l1"'):
        fr.ambient_conflicts(fr.Sample(X, enumerate("aab")), 1, abs)
