"""Every statement, in the order of the papers."""

from collections.abc import Sequence
from difflib import get_close_matches

from proofs_check.bmsz22 import (
    cascade_risk,
    expansion,
    necessity,
    overlap,
    sampled_boosting,
    selective_classifier,
    variants,
    weak_learner,
)
from proofs_check.classic import dimension_chain, optimum
from proofs_check.mhs20 import counting
from proofs_check.statement import Statement

STATEMENTS: tuple[Statement, ...] = (
    *overlap.STATEMENTS,
    *selective_classifier.STATEMENTS,
    *cascade_risk.STATEMENTS,
    *sampled_boosting.STATEMENTS,
    *variants.STATEMENTS,
    *expansion.STATEMENTS,
    *necessity.STATEMENTS,
    *weak_learner.STATEMENTS,
    *counting.STATEMENTS,
    *optimum.STATEMENTS,
    *dimension_chain.STATEMENTS,
)


def select(patterns: Sequence[str]) -> list[Statement]:
    """The statements with these ids. What is no id is taken as a prefix; no pattern means all."""
    ids = [statement.id for statement in STATEMENTS]
    chosen = set() if patterns else set(ids)
    for pattern in patterns:
        matches = [pattern] if pattern in ids else [id for id in ids if id.startswith(pattern)]
        if not matches:
            raise LookupError(f"no statement is {pattern!r}; the nearest is {_nearest(pattern)}")
        chosen.update(matches)
    return [statement for statement in STATEMENTS if statement.id in chosen]


def _nearest(pattern: str) -> str:
    # Users often leave out the paper.
    spellings = {name: s.id for s in STATEMENTS for name in (s.id, s.id.partition("/")[2])}
    return spellings[get_close_matches(pattern.lower(), spellings, n=1, cutoff=0)[0]]
