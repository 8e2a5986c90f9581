"""The robust shattering, VC and Littlestone dimensions come in that order, below log₂|H|."""

from functools import cache
from itertools import count

import finite_robust as fr
from proofs_check.statement import Part, holds


@fr.claim
def robust_shattering_is_at_most_vc(H: fr.HypothesisClass, U: fr.Perturbation) -> fr.AtMost:
    """The robust shattering dimension is at most $vc$."""
    return fr.at_most(fr.robust_shattering_dimension(H, U), fr.vc_dimension(H))


@fr.claim
def reflexive_u_loses_nothing(H: fr.HypothesisClass, U: fr.Perturbation) -> fr.AtMost:
    fr.assume(U.is_reflexive(), "U is reflexive")
    return fr.at_most(fr.vc_dimension(H), fr.robust_shattering_dimension(H, U))


@fr.claim
def vc_is_at_most_littlestone(H: fr.HypothesisClass) -> fr.AtMost:
    """$vc$ is at most the Littlestone dimension."""
    return fr.at_most(fr.vc_dimension(H), fr.littlestone_dimension(H))


@fr.claim
def littlestone_is_at_most_vc(H: fr.HypothesisClass) -> fr.AtMost:
    return fr.at_most(fr.littlestone_dimension(H), fr.vc_dimension(H))


def _littlestone(H: fr.HypothesisClass) -> int:
    """By its definition. The library's search never looks past log₂|H|, so it could not fail."""
    members = frozenset(range(len(H)))
    regions = [frozenset(h.region("+")) for h in H]
    points = {frozenset(i for i in members if x in regions[i]) for x in H.space}

    @cache
    def has_tree(left: frozenset[int], depth: int) -> bool:
        if not left or not depth:
            return bool(left)
        halves = ((left & plus, left - plus) for plus in points)
        return any(a and b and has_tree(a, depth - 1) and has_tree(b, depth - 1) for a, b in halves)

    return next(depth for depth in count() if not has_tree(members, depth)) - 1


@fr.claim
def littlestone_is_at_most_log(H: fr.HypothesisClass) -> fr.AtMost:
    """The Littlestone dimension is at most $log_2 |H|$."""
    fr.assume(len(H) > 0, "H is not empty")
    return fr.at_most(_littlestone(H), fr.bounds.halving_mistakes(len(H)))


@fr.claim
def littlestone_is_log_rounded_down(H: fr.HypothesisClass) -> bool:
    return _littlestone(H) == len(H).bit_length() - 1


STATEMENTS = (
    holds(
        "classic/dimension-chain",
        "Robust shattering ≤ VC ≤ Littlestone dimension ≤ log₂|H|.",
        Part(robust_shattering_is_at_most_vc, broken=reflexive_u_loses_nothing),
        Part(vc_is_at_most_littlestone, broken=littlestone_is_at_most_vc),
        Part(littlestone_is_at_most_log, broken=littlestone_is_log_rounded_down),
        formally="This holds for any $U$, and any $H$ that is not empty.",
    ),
)
