"""The VC dimension and its dual."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.region import Region
from finite_robust.dimensions.binary import as_region, point_splits, start, two_labels, witness_of
from finite_robust.dimensions.questions import question
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.shattering import shatter, shatter_columns
from finite_robust.exact import Number
from finite_robust.kernels.bit_matrix import SparseRows


@question
def vc_dimension(H: HypothesisClass, *, seconds: Number | None = None) -> int:
    """The most points on which H shows every pattern of its two labels (MHS20, Definition 2.3).

    ⊥ is read as undefined: a member shows no pattern on a set where it abstains. The empty class
    has dimension −1. The search is exact, and may try |X|^(vc+1) sets. After `seconds` it raises
    `OutOfTimeError`, with a proved `.lower` and `.upper` and a `.witness` for the lower bound.

    >>> fr.vc_dimension(fr.intervals(fr.line(7)))
    2
    """
    return _primal(H, seconds).lower


def largest_shattered_set(H: HypothesisClass, *, seconds: Number | None = None) -> Region:
    """A shattered set of `vc_dimension(H)` points. It is the same one on every run.

    >>> H = fr.intervals(fr.line(7))
    >>> points = fr.largest_shattered_set(H)
    >>> points, len({tuple(map(h, points)) for h in H})
    ({2, 4}, 4)
    """
    return cast(Region, witness_of(_primal(H, seconds)))


@question
def dual_vc_dimension(H: HypothesisClass, *, seconds: Number | None = None) -> int:
    """vc*(H): the most members on which the points show every pattern (MHS20, Definition 2.4).

    It is `vc_dimension(H.dual())`, and −1 for the empty class.

    >>> fr.dual_vc_dimension(fr.all_classifiers(fr.line(4)))
    2
    """
    return _dual(H, seconds).lower


def largest_dual_shattered_set(
    H: HypothesisClass, *, seconds: Number | None = None
) -> HypothesisClass:
    """A subclass of `dual_vc_dimension(H)` members on which the points show every pattern.

    >>> print(fr.largest_dual_shattered_set(fr.all_classifiers(fr.line(4))))
    {--++, -+-+}
    """
    return cast(HypothesisClass, witness_of(_dual(H, seconds)))


def _primal(H: HypothesisClass, seconds: Number | None) -> Incumbent:
    return _search(H, "the VC dimension", seconds, partial(as_region, H))


def _dual(H: HypothesisClass, seconds: Number | None) -> Incumbent:
    def members(places: Sequence[int]) -> HypothesisClass:
        return H[sorted(places) or slice(0)]

    two_labels(H)
    return _search(H.dual() if H else H, "the dual VC dimension", seconds, members)


def _search(
    H: HypothesisClass, name: str, seconds: Number | None, witness: Callable[[Sequence[int]], Any]
) -> Incumbent:
    labels = two_labels(H)
    with start(H, name, seconds, witness) as search:
        if search.upper > 0:
            stored = [*H.table.stored.values()]
            # Two labels in one stored matrix leave no room for ⊥.
            if len(labels) == 2 and len(stored) == 1 and isinstance(stored[0], SparseRows):
                shatter_columns(stored[0].csr(), search)
            else:
                shatter(point_splits(H, labels, search), search)
    return search
