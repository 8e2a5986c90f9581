"""Sauer's lemma, Assouad's bound and Lemma 3.2: counting patterns bounds the dimensions."""

from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement, count, islice
from math import comb
from random import Random
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Odd = Annotated[int, (3, 5)]
"""A vote of one would make each bound look tight."""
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
    """The members of a class, against $Φ_{vc}(n)$."""
    return fr.at_most(len(H), fr.bounds.sauer(vc=fr.vc_dimension(H), points=len(H.space)))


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
    """A class shatters at least as many sets as it has members."""
    return _shatters_at_least(H, len(H))


@fr.claim
def more_shattered_sets_than_members(H: fr.HypothesisClass) -> bool:
    fr.assume(len(H) >= 2, "there are two members")
    return _shatters_at_least(H, len(H) + 1)


@fr.claim
def assouad(H: fr.HypothesisClass) -> fr.AtMost:
    """The dual dimension, against the bound."""
    return fr.at_most(fr.dual_vc_dimension(H), fr.bounds.assouad(fr.vc_dimension(H)))


@fr.claim
def the_dual_is_no_larger(H: fr.HypothesisClass) -> fr.AtMost:
    return fr.at_most(fr.dual_vc_dimension(H), fr.vc_dimension(H))


def _dimensions_of_coordinates(k: int) -> tuple[int, int]:
    """vc and vc* of the k functions x ↦ xᵢ on {0, 1}^k."""
    H = fr.all_classifiers(fr.line(k)).dual()
    return fr.vc_dimension(H), fr.dual_vc_dimension(H)


@fr.claim
def assouad_is_tight(vc: Annotated[int, (0, 1, 2)]) -> bool:
    """The coordinates of a cube attain it."""
    dual = fr.bounds.assouad(vc)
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
    """The dual dimension of the votes, against the bound."""
    bound = fr.bounds.majority_dual_vc(dual_vc=fr.dual_vc_dimension(H), k=k)
    return fr.at_most(fr.dual_vc_dimension(_votes(H, k)), bound)


@fr.claim
def votes_keep_the_dual_dimension(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    return fr.at_most(fr.dual_vc_dimension(_votes(H, k)), fr.dual_vc_dimension(H))


@fr.claim
def vc_of_votes(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    """The dimension of the votes, against the bound."""
    bound = fr.bounds.majority_vc(vc=fr.vc_dimension(H), k=k)
    return fr.at_most(fr.vc_dimension(_votes(H, k)), bound)


@fr.claim
def votes_keep_the_dimension(H: fr.HypothesisClass, k: Odd) -> fr.AtMost:
    return fr.at_most(fr.vc_dimension(_votes(H, k)), fr.vc_dimension(H))


def _small_classes() -> dict[str, Any]:
    duals = [_tree_class(points, Random(seed)).dual() for points in (6, 9) for seed in range(3)]
    return {"H": [fr.thresholds(fr.line(8)), fr.intervals(fr.line(4)), *duals]}


@fr.claim
def counting_patterns(H: fr.HypothesisClass, k: Odd, fewer_voters: int = 1) -> fr.AtMost:
    """The count behind that: on $n$ points the votes have at most $Φ_{vc}(n)^k$ patterns."""
    patterns = fr.bounds.sauer(vc=fr.vc_dimension(H), points=len(H.space))
    return fr.at_most(len(H.majorities(k)), patterns ** -(-k // fewer_voters))


@fr.claim
def counting_columns(
    H: fr.HypothesisClass, k: Odd, n: Annotated[int, (1, 2, 3)], fewer_voters: int = 1
) -> fr.AtMost:
    """The count behind it: $n$ votes split the points in at most $Φ_{vc*}(n·k)$ ways."""
    fr.assume(comb(len(H.majorities(k)), n) <= _MOST_VOTES, "there are few ways to pick n votes")
    rows = [[h(x) for x in H.space] for h in H.majorities(k)]
    columns = max(len(set(zip(*votes, strict=True))) for votes in combinations(rows, n))
    voters = n * k // fewer_voters
    return fr.at_most(columns, fr.bounds.sauer(vc=fr.dual_vc_dimension(H), points=voters))


@fr.claim
def the_votes_are_all_majorities(
    H: fr.HypothesisClass, k: Annotated[int, (3,)], fewer_voters: int = 1
) -> bool:
    """The library lists exactly the majorities of $k$ members."""
    panels = combinations_with_replacement(H, k // fewer_voters)
    return set(H.majorities(k)) == set(map(fr.majority, panels))


@fr.claim
def the_counts_give_the_bounds(
    d: Annotated[int, range(5)], k: Annotated[int, (1, 3, 9)], fewer_voters: int = 1
) -> bool:
    """Each bound of the library is the largest $n$ that its count allows."""
    voters = -(-k // fewer_voters)
    return (
        fr.bounds.majority_dual_vc(dual_vc=d, k=voters) == most_shattered(lambda n: phi(d, n * k))
        and fr.bounds.majority_vc(vc=d, k=voters) == most_shattered(lambda n: phi(d, n) ** k)
        and all(fr.bounds.sauer(vc=d, points=n) == phi(d, n) for n in range(12))
    )


_HALVED = {"fewer_voters": 2}
STATEMENTS = (
    holds(
        "mhs20/sauer",
        "A class of small VC dimension has few patterns.",
        Part(sauer, broken=sauer_without_the_empty_set),
        Part(a_shattered_set_per_member, broken=more_shattered_sets_than_members),
        formally="A class has at most $Φ_{vc}(n)$ patterns on $n$ points, where $Φ_d(n)$ counts "
        "the sets of at most $d$ of them, and at least as many shattered sets as members.",
    ),
    holds(
        "mhs20/assouad",
        "The dual VC dimension is at most exponential in the VC dimension.",
        Part(assouad, broken=the_dual_is_no_larger),
        Part(assouad_is_tight, broken=one_more_is_reached),
        formally="$vc* < 2^{vc+1}$. It is tight at $(vc, vc*) = (0, 1)$, $(1, 3)$ and $(2, 7)$.",
    ),
    holds(
        "mhs20/lemma-3.2",
        "Majority votes of a few members have a small dual VC dimension.",
        Part(lemma_3_2, broken=votes_keep_the_dual_dimension, over=_classes_with_room),
        Part(counting_columns, over=_small_classes, fails_with=_HALVED),
        Part(vc_of_votes, broken=votes_keep_the_dimension, over=_classes_with_room),
        Part(counting_patterns, over=_small_classes, fails_with={"fewer_voters": 4}),
        Part(the_votes_are_all_majorities, over=_small_classes, fails_with=_HALVED),
        Part(the_counts_give_the_bounds, fails_with=_HALVED),
        formally="For odd $k$, $vc*(co^k H) ≤ max{n : 2^n ≤ Φ_{vc*}(n·k)}$. The same count gives "
        "$vc(co^k H) ≤ max{n : 2^n ≤ Φ_{vc}(n)^k}$.",
    ),
)
