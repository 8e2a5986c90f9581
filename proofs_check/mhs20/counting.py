"""Sauer's lemma, Assouad's bound and Lemma 3.2: counting patterns bounds the dimensions."""

from collections.abc import Callable, Iterator
from itertools import combinations, count, islice
from math import comb
from random import Random
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Odd = Annotated[int, (1, 3, 5)]
_MOST_VOTES = 3000


def phi(d: int, n: int) -> int:
    return sum(comb(n, i) for i in range(d + 1))


def most_shattered(patterns: Callable[[int], int]) -> int:
    """max{n : 2^n ≤ patterns(n)}. The counts are log-concave, so the first failure is final."""
    return next(n for n in count() if 2**n > patterns(n)) - 1


# The patterns on n points are a class on n points. `growth_function` would not do here, as it
# relies on this lemma.
@fr.claim
def sauer(H: fr.HypothesisClass) -> fr.AtMost:
    return fr.at_most(len(H), phi(fr.vc_dimension(H), len(H.space)))


@fr.claim
def sauer_without_the_empty_set(H: fr.HypothesisClass) -> fr.AtMost:
    fr.assume(fr.vc_dimension(H) >= 1, "some point is shattered")
    return fr.at_most(len(H), phi(fr.vc_dimension(H), len(H.space)) - 1)


def _shattered_sets(H: fr.HypothesisClass) -> Iterator[frozenset[Any]]:
    members = [frozenset(h.region("+")) for h in H]
    for size in range(len(H.space) + 1):
        for points in map(frozenset, combinations(H.space, size)):
            if len({points & member for member in members}) == 2**size:
                yield points


def _shatters_at_least(H: fr.HypothesisClass, sets: int) -> bool:
    return len([*islice(_shattered_sets(H), sets)]) == sets


@fr.claim
def a_shattered_set_per_member(H: fr.HypothesisClass) -> bool:
    return _shatters_at_least(H, len(H))


@fr.claim
def more_shattered_sets_than_members(H: fr.HypothesisClass) -> bool:
    fr.assume(len(H) >= 2, "there are two members")
    return _shatters_at_least(H, len(H) + 1)


@fr.claim
def assouad(H: fr.HypothesisClass) -> fr.AtMost:
    return fr.at_most(fr.dual_vc_dimension(H), 2 ** (fr.vc_dimension(H) + 1) - 1)


@fr.claim
def the_dual_is_no_larger(H: fr.HypothesisClass) -> fr.AtMost:
    return fr.at_most(fr.dual_vc_dimension(H), fr.vc_dimension(H))


def _dimensions_of_coordinates(k: int) -> tuple[int, int]:
    """vc and vc* of the k functions x ↦ xᵢ on {0, 1}^k."""
    H = fr.all_classifiers(fr.line(k)).dual()
    return fr.vc_dimension(H), fr.dual_vc_dimension(H)


@fr.claim
def assouad_is_tight(vc: Annotated[int, (0, 1, 2)]) -> bool:
    dual = 2 ** (vc + 1) - 1
    return _dimensions_of_coordinates(dual) == (vc, dual)


@fr.claim
def one_more_is_reached(vc: Annotated[int, (0, 1, 2)]) -> bool:
    dual = 2 ** (vc + 1)
    return _dimensions_of_coordinates(dual) == (vc, dual)


def _tree_class(points: int, rng: Random) -> fr.HypothesisClass:
    """A largest class of VC dimension 1: each member is an earlier one, changed at a new point."""
    rows = [rng.choices((-1, 1), k=points)]
    for x in range(points):
        rows.append([-y if z == x else y for z, y in enumerate(rng.choice(rows))])
    return fr.HypothesisClass(fr.line(points), rows)


def _classes_with_room() -> dict[str, Any]:
    """For k ≥ 3 the two bounds could not fail on under 16 points and 2^11 votes, so list some."""
    rng = Random(0)
    trees = [_tree_class(points, rng) for points in (3, 4, 5, 6, 8, 10, 15, 16, 18, 20, 23)]
    textbook = [fr.intervals(fr.line(5)), fr.monotone_disjunctions(fr.cube(3))]
    return {"H": [*trees, *(H.dual() for H in trees), *textbook]}


def _votes(H: fr.HypothesisClass, k: int) -> fr.HypothesisClass:
    fr.assume(comb(len(H) + k - 1, k) <= _MOST_VOTES, f"there are at most {_MOST_VOTES} votes")
    return H.majorities(k)


@fr.claim
def lemma_3_2(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    d = fr.dual_vc_dimension(H)
    return fr.at_most(fr.dual_vc_dimension(_votes(H, k)), most_shattered(lambda n: phi(d, n * k)))


@fr.claim
def votes_keep_the_dual_dimension(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    return fr.at_most(fr.dual_vc_dimension(_votes(H, k)), fr.dual_vc_dimension(H))


@fr.claim
def vc_of_votes(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    d = fr.vc_dimension(H)
    return fr.at_most(fr.vc_dimension(_votes(H, k)), most_shattered(lambda n: phi(d, n) ** k))


@fr.claim
def votes_keep_the_dimension(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    return fr.at_most(fr.vc_dimension(_votes(H, k)), fr.vc_dimension(H))


STATEMENTS = (
    holds(
        "mhs20/sauer",
        "A class has at most Φ_vc(n) patterns on n points, and at least as many shattered sets as "
        "members.",
        Part(sauer, broken=sauer_without_the_empty_set),
        Part(a_shattered_set_per_member, broken=more_shattered_sets_than_members),
    ),
    holds(
        "mhs20/assouad",
        "vc* < 2^(vc+1). The coordinates of a cube make it tight at (vc, vc*) = (0, 1), (1, 3) and "
        "(2, 7).",
        Part(assouad, broken=the_dual_is_no_larger),
        Part(assouad_is_tight, broken=one_more_is_reached),
    ),
    holds(
        "mhs20/lemma-3.2",
        "For odd k, vc*(co^k H) ≤ max{n : 2^n ≤ Φ_{vc*}(nk)}. The same count gives "
        "vc(co^k H) ≤ max{n : 2^n ≤ Φ_vc(n)^k}.",
        Part(lemma_3_2, broken=votes_keep_the_dual_dimension, over=_classes_with_room),
        Part(vc_of_votes, broken=votes_keep_the_dimension, over=_classes_with_room),
    ),
)
