"""Limits, and the errors that report them."""

import math
import pickle

import pytest

import finite_robust as fr
from tests.instances import refused


def test_limits_nest_and_are_restored_after_an_error():
    X = fr.line(50)
    with fr.limits(points=10):
        with fr.limits(points=math.inf):
            assert len(fr.Region(X, [1])) == 1
        with pytest.raises(fr.TooLargeError, match="50 points.*limit is 10"), fr.limits(edges=5):
            fr.Region(X, [1])
    assert len(fr.Region(X, [1])) == 1


@pytest.mark.parametrize(
    "values", [{"pionts": 5}, {"points": 0}, {"edges": math.nan}, {"edges": "9"}]
)
def test_malformed_limits(values):
    with refused("limit"), fr.limits(**values):
        pass


@pytest.mark.parametrize("name", [name for name in fr.__all__ if name.endswith("Error")])
def test_errors_share_a_root_and_survive_pickling(name):
    error = getattr(fr, name)("why")
    twin = pickle.loads(pickle.dumps(error))
    assert isinstance(twin, fr.FiniteRobustError)
    assert (type(twin), str(twin)) == (type(error), str(error))
    assert isinstance(twin, ValueError) == (name == "InvalidInputError")
