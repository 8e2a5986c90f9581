"""The robust shattering dimension, which bounds the cost of robust learning from below."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple, cast

from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.dimensions.binary import require_room, start, two_labels, witness_of
from finite_robust.dimensions.questions import question
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.shattering import shatter
from finite_robust.dimensions.search.splits import Split, Splits
from finite_robust.exact import Number
from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import row_ints
from finite_robust.robustness.class_risks import Block, require_acts_on_class
from finite_robust.size_limits import within


class RobustPair(NamedTuple):
    """A point in both U(plus) and U(minus). `plus` goes with the later of the class's labels."""

    point: Any
    plus: Any
    minus: Any


@question
def robust_shattering_dimension(
    H: HypothesisClass, U: Perturbation, *, seconds: Number | None = None
) -> int:
    """The most points that H robustly shatters (Montasser, Hanneke and Srebro 2019).

    x₁..x_k are robustly shattered if there are zᵢ⁺ and zᵢ⁻ with xᵢ in U(zᵢ⁺) ∩ U(zᵢ⁻) such that,
    for every y in {+, −}^k, some member is yᵢ on all of U(zᵢ^yᵢ) for each i. U is any relation.
    The search is that of `vc_dimension`, over pairs in place of points, and so is `seconds`.

    >>> X = fr.line(7)
    >>> [fr.robust_shattering_dimension(fr.intervals(X), fr.ball(X, r)) for r in (1, 6)]
    [2, 1]
    """
    return _search(H, U, seconds).lower


def largest_robustly_shattered_set(
    H: HypothesisClass, U: Perturbation, *, seconds: Number | None = None
) -> tuple[RobustPair, ...]:
    """A triple (x, z⁺, z⁻) for each point of a largest robustly shattered set, in order.

    >>> X = fr.line(7)
    >>> fr.largest_robustly_shattered_set(fr.thresholds(X), fr.ball(X, 1))
    (RobustPair(point=3, plus=4, minus=2),)
    """
    return cast(tuple[RobustPair, ...], witness_of(_search(H, U, seconds)))


def _search(H: HypothesisClass, U: Perturbation, seconds: Number | None) -> Incumbent:
    require_acts_on_class(H, U)
    labels = two_labels(H)
    triples: list[tuple[int, int, int]] = []

    def pairs(places: Sequence[int]) -> tuple[RobustPair, ...]:
        chosen = sorted(triples[place] for place in places)
        return tuple(RobustPair(*map(H.space.point_at, triple)) for triple in chosen)

    with start(H, "the robust shattering dimension", seconds, pairs) as search:
        if search.upper > 0:
            found = _pair_splits(H, U, labels, search) if labels[1:] else {}
            triples += found.values()
            shatter(Splits(search.paced(found), len(H)), search)
    return search


def _pair_splits(
    H: HypothesisClass, U: Perturbation, labels: Sequence[Hashable], search: Incumbent
) -> dict[Split, tuple[int, int, int]]:
    """The members that are + on U(z⁺) and those that are − on U(z⁻), for each useful (x, z⁺, z⁻).

    The two are disjoint, as they differ at x. For that reason no x is in a shattered set twice.
    """
    require_room(H.table)
    size, block = H.space.size, Block(H.table, slice(None), U.relation)
    minus, plus = (row_ints(block.safe(y)) for y in labels)
    inverse = U.inverse().relation
    found: dict[Split, tuple[int, int, int]] = {}
    with search.progress(size, "points") as bar:
        for x in range(size):
            sources = bits.indices(inverse.row(x), size)
            options = _maximal(plus, sources, search), _maximal(minus, sources, search)
            most = len(found) + len(options[0]) * len(options[1])
            within("entries", 4 * most * max(len(H), 2**11), "the tables of members × pairs have")
            for one, other in product(*options):
                found.setdefault((plus[one], minus[other]), (x, one, other))
            bar.advance()
    return found


def _maximal(sets: Sequence[int], among: Iterable[int], search: Incumbent) -> list[int]:
    """The indices of the sets that are not empty and lie in no other. The rest can do no more."""
    kept: list[int] = []
    for z in sorted(among, key=lambda z: -sets[z].bit_count()):
        search.check()
        if sets[z] and not any(sets[z] & sets[k] == sets[z] for k in kept):
            kept.append(z)
    return kept
