"""The growth function."""

from contextlib import suppress
from functools import partial
from math import comb

from finite_robust.core.arguments import expect
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.dimensions.binary import as_region, point_splits, sayers, start
from finite_robust.dimensions.questions import question
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.patterns import most_patterns
from finite_robust.dimensions.search.shattering import shatter
from finite_robust.errors import OutOfTimeError
from finite_robust.exact import Number, whole
from finite_robust.formatting.text import show


@question
def growth_function(H: HypothesisClass, m: int, *, seconds: Number | None = None) -> int:
    """Π_H(m): the most patterns that H shows on at most m points.

    There may be any number of labels. A member shows no pattern on a set where it abstains, so with
    two labels Π_H(m) = 2^m exactly up to `vc_dimension`. The search ends as soon as it meets |H| or
    Sauer's bound, and may otherwise try all C(|X|, m) sets. `seconds` is as in `vc_dimension`.

    >>> [fr.growth_function(fr.intervals(fr.line(5)), m) for m in range(7)]
    [1, 2, 4, 7, 11, 16, 16]
    """
    labels, m = expect(H, HypothesisClass, "H").labels, whole(m, "the number of points m")
    with Incumbent(
        f"the growth function at {show(m)}", seconds, len(H), partial(as_region, H)
    ) as search:
        if H:
            search.lower = 1
            points = zip(*sayers(H.table, labels), strict=True)
            columns = [frozenset(filter(None, sides)) for sides in search.paced(points)]
            most_patterns(columns, len(H), m, partial(_bounds, H, search), search)
    return search.lower


def _bounds(H: HypothesisClass, search: Incumbent, m: int) -> list[int]:
    """Bounds on the patterns on 0..m points. Sauer's lemma needs two labels and no ⊥."""
    labels = H.labels
    if len(labels) != 2 or H.table.counts().get(ABSTAIN):
        return [len(labels) ** min(k, len(H).bit_length()) for k in range(m + 1)]
    vc = start(H, "the VC dimension", search.seconds_left(), list)
    vc.upper = min(vc.upper, m)  # a larger one would give the same bounds
    with suppress(OutOfTimeError):
        shatter(point_splits(H, labels, vc), vc)
    if 2**vc.lower > search.lower:
        search.best, search.lower = vc.best, 2**vc.lower
    return [sum(comb(k, i) for i in range(vc.upper + 1)) for k in range(m + 1)]
