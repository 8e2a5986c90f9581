"""The least robust risk is the least mass of a vertex cover of the conflict graph."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import finite_robust as fr
from proofs_check.statement import Part, proved


@fr.claim
def the_errors_are_a_cover(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> bool:
    """No two examples that a classifier defends are in conflict, and its risk is the rest."""
    plus, minus = U.box(h.region(+1)), U.box(h.region(-1))
    defended = P.probability({+1: plus, -1: minus})
    return not U.image(plus) & U.image(minus) and fr.robust_risk(h, U, P) == 1 - defended


@fr.claim
def the_natural_errors_are_one(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return not U.image(h.region(+1)) & U.image(h.region(-1))


def _defend(U: fr.Perturbation, plus: fr.Region, minus: fr.Region, P: fr.Data) -> fr.AtMost:
    h = fr.Classifier.from_regions({+1: U.image(plus), -1: ~U.image(plus)})
    return fr.at_most(fr.robust_risk(h, U, P), 1 - P.probability({+1: plus, -1: minus}))


@fr.claim
def each_cover_is_attained(
    U: fr.Perturbation, plus: fr.Region, minus: fr.Region, P: fr.LabeledDistribution
) -> fr.AtMost:
    """Some classifier defends any examples with no conflict among them."""
    fr.assume(not U.image(plus) & U.image(minus), "no conflict")
    return _defend(U, plus, minus, P)


@fr.claim
def no_edge_of_u_is_enough(
    U: fr.Perturbation, plus: fr.Region, minus: fr.Region, P: fr.LabeledDistribution
) -> fr.AtMost:
    fr.assume(not U.image(plus) & minus and not U.image(minus) & plus, "no edge")
    return _defend(U, plus, minus, P)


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
    """The library's best classifier has the mass of the least cover."""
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


_LIBRARY = Part(least_risk_is_least_cover, broken=conflicts_are_edges_of_u, illustrates=True)
STATEMENTS = (
    proved(
        "classic/optimal-robust-risk",
        "The least robust risk is the least vertex cover of the conflicts.",
        Part(the_errors_are_a_cover, broken=the_natural_errors_are_one),
        Part(each_cover_is_attained, broken=no_edge_of_u_is_enough),
        replace(_LIBRARY, points=2),
        replace(_LIBRARY, over=_paths),
        formally="With two labels, the least robust risk of any classifier is the least mass of a "
        "vertex cover of the conflict graph, which joins examples of different labels whose sets "
        "$U(x)$ meet.",
    ),
)
