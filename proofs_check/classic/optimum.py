"""The least robust risk is the least mass of a vertex cover of the conflict graph."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import finite_robust as fr
from proofs_check.statement import Part, holds


def _least_cover(P: fr.Data, meet: Callable[[Any, Any], object]) -> Fraction:
    """A cover is some negative examples, and every positive one in conflict with the others."""
    negative, positive = ([x for x, y in P if y == label] for label in (-1, +1))
    subsets = (kept for size in range(len(negative) + 1) for kept in combinations(negative, size))
    return min(
        P.probability(
            {
                -1: [x for x in negative if x not in kept],
                +1: [x for x in positive if any(meet(x, other) for other in kept)],
            }
        )
        for kept in subsets
    )


def _least_risk(U: fr.Perturbation, P: fr.Data) -> Fraction:
    everyone = (fr.Classifier(U.space, labels) for labels in product((-1, +1), repeat=len(U.space)))
    return min(fr.robust_risk(h, U, P) for h in everyone)


@fr.claim
def least_risk_is_least_cover(U: fr.Perturbation, P: fr.LabeledDistribution) -> bool:
    attained = fr.robust_risk(fr.robust_bayes_classifier(U, P), U, P)
    return _least_risk(U, P) == _least_cover(P, lambda x, z: U(x) & U(z)) == attained


@fr.claim
def conflicts_are_edges_of_u(U: fr.Perturbation, P: fr.LabeledDistribution) -> bool:
    return _least_risk(U, P) == _least_cover(P, lambda x, z: x in U(z) or z in U(x))


def _paths() -> dict[str, Any]:
    """Every labeling of a path of 4 or 5 points, at radius 1. For −−++ both sides are 1/2."""
    spaces = [fr.line(4), fr.line(5)]
    concepts = [fr.Classifier(X, ys) for X in spaces for ys in product((-1, +1), repeat=len(X))]
    return {
        "U": [fr.ball(X, 1) for X in spaces],
        "P": [fr.uniform(c.space).labeled(c) for c in concepts],
    }


STATEMENTS = (
    holds(
        "classic/optimal-robust-risk",
        "With two labels, the least robust risk of any classifier is the least mass of a vertex "
        "cover of the conflict graph, which joins examples of different labels whose sets U(x) "
        "meet. robust_bayes_classifier attains it.",
        Part(least_risk_is_least_cover, broken=conflicts_are_edges_of_u, points=2),
        Part(least_risk_is_least_cover, broken=conflicts_are_edges_of_u, over=_paths),
    ),
)
