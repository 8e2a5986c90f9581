"""The explicit form of Lemma 3.2 has the values that can be worked out by hand."""

import pytest

from proofs_check.mhs20.counting import most_shattered, phi


@pytest.mark.parametrize(("dual", "bounds"), [(1, [1, 3, 4, 5]), (2, [2, 8, 10, 12])])
def test_the_bound_on_the_dual_dimension_of_votes(dual, bounds):
    assert [most_shattered(lambda n, k=k: phi(dual, n * k)) for k in (1, 3, 5, 9)] == bounds
