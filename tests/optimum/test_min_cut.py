"""The heaviest closure against every subset, interpreted and compiled."""

import numpy as np
import pytest

from finite_robust.optimum.min_cut import heaviest_closure
from tests.instances import seeded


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
