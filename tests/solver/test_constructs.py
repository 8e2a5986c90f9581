"""Each construct that the solver reads has Python's own value, and each near miss is refused.

In the tables, "# raises" marks a row that never returns, and "# cautious" one where the solver may
foresee an error that Python does not come to.
"""

import pytest

from finite_robust.checking.solver.front import loops, numbers
from finite_robust.checking.solver.front.reading import Unreadable
from finite_robust.checking.solver.logic.building import le
from tests.solver.random_claims import random_rounds, seeds
from tests.solver.snippets import claim_of, compared, name_of, read, table
from tests.solver.verdicts import KEEP_SOURCE


def require_pythons_value(row, keep_source=True):
    endings = compared(claim_of(row, keep_source), is_cautious="# cautious" in row)
    assert "raises" in endings if "# raises" in row else "true" in endings


@pytest.mark.parametrize(
    "row", table("values", "library", "collections", "statements"), ids=name_of
)
def test_the_source_is_read_as_python_runs_it(row):
    require_pythons_value(row)


@pytest.mark.parametrize("row", table("values", "library"), ids=name_of)
def test_so_are_the_instructions_where_there_is_no_source(row):
    require_pythons_value(row, KEEP_SOURCE[-1])


def test_that_catches_a_wrong_formula(monkeypatch):
    monkeypatch.setitem(numbers._TERMS, numbers.operator.lt, le)
    with pytest.raises(AssertionError):
        require_pythons_value("len(R) < 2")


def refusal(claim):
    try:
        return " ".join(each.note for each in read(claim)[0].lost)
    except Unreadable as reason:
        return str(reason)


@pytest.mark.parametrize("row", table("refused"), ids=name_of)
def test_it_is_refused(row):
    assert row.rpartition("  # ")[2] in refusal(claim_of(row))


@pytest.mark.parametrize("row", table("refused"), ids=name_of)
def test_with_no_source_it_is_refused_or_read_rightly(row):
    claim = claim_of(row, KEEP_SOURCE[-1])
    assert refusal(claim) or compared(claim, is_cautious=True)


def test_random_loops_are_refused_or_read_rightly():
    followed = 0
    for row in map(random_rounds, seeds(150)):
        if not refusal(claim := claim_of(row)):
            print(row)
            followed += bool(compared(claim, 8, is_cautious=True))
    assert followed > len(seeds(150)) / 3


def test_that_catches_a_loop_that_goes_on_after_a_break(monkeypatch):
    monkeypatch.setattr(loops, "_at_the_stop", lambda part, stops: part)
    with pytest.raises(AssertionError):
        test_random_loops_are_refused_or_read_rightly()
