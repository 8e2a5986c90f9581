"""Seeded runs against an exact law."""


def assert_follows(counts, law):
    """Each count is within five standard deviations of its mean."""
    n = sum(counts.values())
    assert set(counts) <= set(law)
    for result, p in law.items():
        assert (counts[result] - n * p) ** 2 <= 25 * n * p * (1 - p) + 1, result
