"""The heaviest closure against every subset, interpreted and compiled."""

from itertools import compress

import networkx as nx
import numpy as np
import pytest

from finite_robust.optimum import min_cut, pseudoflow
from finite_robust.optimum.min_cut import heaviest_closure
from tests.instances import seeded


@pytest.fixture(params=[min_cut._PATIENCE, 0.05])
def patience(request, monkeypatch):
    """With little patience, the labels are measured anew again and again."""
    monkeypatch.setattr(min_cut, "_PATIENCE", request.param)


@pytest.mark.usefixtures("patience")
@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_against_every_subset(seed, interpreted):
    rng = seeded(seed)
    for _ in range(30):
        size, scales = rng.randint(2, 9), [0, *rng.sample(range(400), 2)]
        weights = [sum(rng.randint(-2, 2) << scale for scale in scales) for _ in range(size)]
        arcs = [sorted(rng.sample(range(size), 2)) for _ in range(rng.randint(1, 12))]
        closed = (s for s in range(2**size) if all(s >> a & 1 <= s >> b & 1 for a, b in arcs))
        _, best = max((sum(w for v, w in enumerate(weights) if s >> v & 1), -s) for s in closed)
        tails, heads = np.array(arcs, np.int32).T.copy()
        found = heaviest_closure(np.array(weights, object), tails, heads, interpreted=interpreted)
        assert found.tolist() == [bool(-best >> v & 1) for v in range(size)]


@pytest.mark.usefixtures("patience")
@pytest.mark.parametrize("seed", range(20))
def test_against_networkx_on_graphs_with_cycles(seed):
    rng = seeded(seed)
    size, most = rng.randint(20, 300), rng.choice([1, 9, 2**52, 2**61, 2**130])
    weights = [rng.randint(-most, most) * (rng.random() < 0.7) for _ in range(size)]
    near = [*range(-4, 0), *range(1, 5)]
    arcs = [(v, (v + rng.choice(near)) % size) for v in rng.choices(range(size), k=2 * size)]
    G = nx.DiGraph(arcs)
    for v, w in enumerate(weights):
        G.add_edges_from([("s", v, {"capacity": max(w, 0)}), (v, "t", {"capacity": max(-w, 0)})])
    best = sum(w for w in weights if w > 0) - nx.maximum_flow_value(G, "s", "t")
    tails, heads = np.array(arcs, np.int32).T.copy()
    found = heaviest_closure(np.array(weights, object), tails, heads, interpreted=False)
    assert not (found[tails] & ~found[heads]).any()
    assert sum(compress(weights, found)) == best


@pytest.mark.parametrize("sink", [0, 500, 999])
@pytest.mark.parametrize("way", [1, -1])
def test_many_small_surpluses_cross_a_chain_in_linear_work(sink, way, monkeypatch):
    size, steps, search = 1000, [], pseudoflow._search
    monkeypatch.setattr(pseudoflow, "_search", lambda *a: steps.append(search(*a)) or steps[-1])
    weights = np.repeat([10**6 + 1, -(10**6)], size)
    weights[size + sink] *= 2
    arcs = [(v, size + w) for v in range(size) for w in (v - 1, v)[::way] if w >= 0]
    heaviest_closure(weights, *np.array(arcs, np.int32).T.copy(), interpreted=True)
    assert sum(count for _, count in steps) < 200 * size
