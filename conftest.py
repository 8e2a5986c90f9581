"""Set-up for the tests, the doctests and the docs' examples."""

import pytest
from hypothesis import HealthCheck, settings

import finite_robust

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _docstrings_know_fr(doctest_namespace):
    doctest_namespace["fr"] = finite_robust
