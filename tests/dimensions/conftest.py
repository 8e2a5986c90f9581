import pytest

from finite_robust.dimensions.search import splits


@pytest.fixture
def in_both_forms(monkeypatch):
    """The result of a call, which must be the same in plain Python and in the compiled loops."""

    def call(function, *arguments):
        results = []
        for steps in (10**15, 0):
            monkeypatch.setattr(splits, "_GLANCE", steps)
            monkeypatch.setattr(splits, "_LECTURE", steps)
            results.append(function(*arguments))
        assert results[0] == results[1]
        return results[0]

    return call
