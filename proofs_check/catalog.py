"""Every statement, in the order of the papers."""

from collections.abc import Sequence
from difflib import get_close_matches

from proofs_check.beyond import frontier, guessing, selective_vote
from proofs_check.bmsz22 import (
    best_label,
    cascade_risk,
    expansion,
    insufficiency,
    landscape,
    margin_loss,
    necessity,
    overlap,
    printed_steps,
    sampled_boosting,
    selective_classifier,
    two_layers,
    variants,
    weak_learner,
)
from proofs_check.classic import (
    agnostic_reduction,
    dimension_chain,
    improper_learning,
    minimax,
    online_bounds,
    optimum,
)
from proofs_check.mhs20 import (
    compression,
    counting,
    learner_calls,
    margins,
    online_to_robust,
    oracle_calls,
    reduction,
    sparse_votes,
    steps,
    two_stage_draws,
    zero_robust_loss,
)
from proofs_check.statement import Statement

STATEMENTS: tuple[Statement, ...] = (
    *overlap.STATEMENTS,
    *selective_classifier.STATEMENTS,
    *cascade_risk.STATEMENTS,
    *printed_steps.STATEMENTS,
    *sampled_boosting.STATEMENTS,
    *two_layers.STATEMENTS,
    *variants.STATEMENTS,
    *expansion.STATEMENTS,
    *best_label.STATEMENTS,
    *necessity.STATEMENTS,
    *insufficiency.STATEMENTS,
    *landscape.STATEMENTS,
    *weak_learner.STATEMENTS,
    *margin_loss.STATEMENTS,
    *counting.STATEMENTS,
    *steps.STATEMENTS,
    *margins.STATEMENTS,
    *sparse_votes.STATEMENTS,
    *compression.STATEMENTS,
    *zero_robust_loss.STATEMENTS,
    *reduction.STATEMENTS,
    *two_stage_draws.STATEMENTS,
    *learner_calls.STATEMENTS,
    *oracle_calls.STATEMENTS,
    *online_to_robust.STATEMENTS,
    *optimum.STATEMENTS,
    *improper_learning.STATEMENTS,
    *dimension_chain.STATEMENTS,
    *online_bounds.STATEMENTS,
    *agnostic_reduction.STATEMENTS,
    *minimax.STATEMENTS,
    *guessing.STATEMENTS,
    *selective_vote.STATEMENTS,
    *frontier.STATEMENTS,
)

PAPERS = {
    "bmsz22": "Blum, Montasser, Shakhnarovich and Zhang, Boosting Barely Robust Learners (2022)",
    "mhs20": "Montasser, Hanneke and Srebro, Reducing Adversarially Robust Learning to Non-Robust "
    "PAC Learning (2020)",
    "classic": "Results that the papers lean on",
    "beyond": "Our own arguments: unrefereed, and not looked for in the literature",
}

RECONSTRUCTED = frozenset(statement.id for statement in STATEMENTS if statement.reconstructed)
"""Their details are in appendices that we do not have, so we check our own reading of them."""

NOT_CHECKABLE = (
    "bmsz22 Theorem 7 and Lemma 8: they are in appendices that we do not have.",
    "The O(·) sample sizes of bmsz22 Corollary 2 and mhs20 Theorem 3.1, beyond their explicit "
    "forms here: no finite instance can refute an unnamed constant.",
)


def paper_of(statement: Statement) -> str:
    return statement.id.partition("/")[0]


def repair_of(statement: Statement) -> str:
    """The id of the statement that holds in place of a misprint. For any other, its own id."""
    if statement.expect == "holds":
        return statement.id
    stems = [s.id for s in STATEMENTS if statement.id.startswith((f"{s.id}/", f"{s.id}-"))]
    return max(stems, key=len, default=statement.id)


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
