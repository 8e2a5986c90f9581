"""A row as a list, against the same row as bits."""

import pytest

import finite_robust as fr
from finite_robust.kernels import bits
from tests.instances import KINDS, perturbation, seeded


def assert_rows_agree(U, rng):
    size = len(U.space)
    for index in [0, size - 1, *rng.choices(range(size), k=10)]:
        row = list(bits.indices(U.relation.row(index), size))
        assert U.relation.short_row(index, len(row)) == row
        assert not row or U.relation.short_row(index, len(row) - 1) is None


@pytest.mark.parametrize("size", [1, 65, 4097])
@pytest.mark.parametrize("kind", KINDS)
def test_every_representation(size, kind):
    rng = seeded(size, kind)
    assert_rows_agree(perturbation(rng, size, kind)[0], rng)


@pytest.mark.parametrize("radius", [0, 1, 2.5])
@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
@pytest.mark.parametrize("space", [fr.grid(70, 70), fr.grid(20, 3, 30), fr.cube(11)], ids=repr)
def test_balls(space, metric, radius):
    assert_rows_agree(fr.ball(space, radius, metric), seeded(metric, radius))
