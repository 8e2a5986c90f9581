"""The table of docs/open-questions.md is what its script computes."""

from fractions import Fraction
from pathlib import Path

import finite_robust as fr
from proofs_check.beyond import figures


def test_the_table_is_current():
    page = (Path(__file__).parents[2] / "docs" / "open-questions.md").read_text(encoding="utf-8")
    assert "\n".join(figures.table()) in page


def test_the_grid_finds_the_worst_case_of_erm_on_two_points():
    H = fr.all_classifiers(fr.line(2))
    worst = figures.worst_on_a_grid(fr.erm(H), H, fr.identity(H.space), 1)
    assert worst == Fraction(1, 2)  # 2p(1 − p)
