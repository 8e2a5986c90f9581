"""`pytest proofs_check` runs every statement as a property test."""

import pytest

from proofs_check.catalog import STATEMENTS
from proofs_check.report import as_text
from proofs_check.running import run


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.id)
def test_statement(statement):
    result = run(statement)
    assert result.as_expected, as_text([result])
