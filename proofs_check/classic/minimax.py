"""The minimax expected robust risk, where it is known in closed form or has a known order."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds

Points = Annotated[int, [2, 3]]
Examples = Annotated[int, range(6)]
_GRID = 60
_GRID_ERROR = Fraction(1, 5000)
"""More than the maximum loses on a grid of sixtieths, at these sizes."""


@cache
def _with_no_structure(n: int, m: int) -> fr.Minimax:
    X = fr.line(n)
    return fr.minimax_robust_risk(fr.all_classifiers(X), fr.identity(X), m)


def _is_half_the_missing_mass(n: int, m: int, grid: int) -> bool:
    """Whether the value is the best of the distributions in multiples of 1/grid."""
    splits = (w for w in combinations_with_replacement(range(grid + 1), n) if sum(w) == grid)
    missing = max(sum(w * (grid - w) ** m for w in weights) for weights in splits)
    best = _with_no_structure(n, m)
    return best.lower - _GRID_ERROR <= Fraction(missing, 2 * grid ** (m + 1)) <= best.upper


@fr.claim
def half_the_missing_mass(n: Points, m: Examples) -> bool:
    """With no adversary and all classifiers, it is half the greatest expected unseen mass."""
    return _is_half_the_missing_mass(n, m, _GRID)


@fr.claim
def the_uniform_distribution_is_worst(n: Points, m: Examples) -> bool:
    return _is_half_the_missing_mass(n, m, grid=n)


@cache
def _on_the_gadget(k: int, m: int) -> Fraction:
    gadget = fr.constructions.barely_is_not_enough(k)
    return fr.minimax_robust_risk(gadget.concepts, gadget.U, m).lower


@fr.claim
def unseen_copies_cost_half(k: Points, m: Examples) -> fr.AtMost:
    """On the gadget of Theorem 6, every learner's worst risk is at least $½(1 − 1/k)^m$."""
    return fr.at_most((1 - Fraction(1, k)) ** m / 2, _on_the_gadget(k, m))


@fr.claim
def they_cost_as_with_one_more_copy(k: Points, m: Examples) -> fr.AtMost:
    return fr.at_most((1 - Fraction(1, k + 1)) ** m / 2, _on_the_gadget(k, m))


def _proper_is_worse(members: list[str], m: int) -> bool:
    H = fr.HypothesisClass(fr.line(3), members)
    U = fr.identity(H.space)
    return fr.minimax_robust_risk(H, U, m).upper < fr.minimax_robust_risk(H, U, m, among=H).lower


@fr.claim
def proper_learners_are_worse(m: Annotated[int, [1, 3]]) -> bool:
    """On the three singletons, every proper learner is strictly worse than the best."""
    return _proper_is_worse(["+--", "-+-", "--+"], m)


@fr.claim
def they_are_with_the_empty_set_too(m: Annotated[int, [1, 3]]) -> bool:
    return _proper_is_worse(["+--", "-+-", "--+", "---"], m)


STATEMENTS = (
    holds(
        "classic/minimax",
        "The best learner pays for half the unseen mass, and may be improper.",
        Part(half_the_missing_mass, broken=the_uniform_distribution_is_worst),
        Part(unseen_copies_cost_half, broken=they_cost_as_with_one_more_copy),
        Part(proper_learners_are_worse, broken=they_are_with_the_empty_set_too),
        formally="With $U$ the identity and all classifiers on $n$ points, the minimax expected "
        "risk is $½·max_p Σ_i p_i (1 − p_i)^m$, checked here to within 1/3000. On the gadget of "
        "Theorem 6 it is at least $½(1 − 1/k)^m$. On the class of the three singletons, proper "
        "learners are strictly worse.",
    ),
)
