"""What every dimension asks of a class, and the class as the searches read it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.arguments import expect
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.region import Region
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.splits import Splits
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import listing, show
from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import row_ints
from finite_robust.size_limits import within


def two_labels(H: HypothesisClass) -> tuple[Hashable, ...]:
    """The labels of a class that has at most two. One of them may be on no point."""
    labels = expect(H, HypothesisClass, "H").table.named()
    if len(labels) > 2 and len(labels := H.labels) > 2:
        raise InvalidInputError(
            f"this dimension is defined for two labels, and the class has {len(labels)}: "
            f"{listing(map(show, labels), len(labels))}. H.map can merge some of them"
        )
    return labels


def start(
    H: HypothesisClass, name: str, seconds: Number | None, witness: Callable[[Sequence[int]], Any]
) -> Incumbent:
    """A search for a dimension, which is at most log₂|H|. That of the empty class is over."""
    search = Incumbent(name, seconds, len(H).bit_length() - 1, witness)
    search.lower = min(0, search.upper)
    return search


def as_region(H: HypothesisClass, places: Sequence[int]) -> Region:
    return H.space.region_of(bits.from_indices(places, H.space.size))


def witness_of(search: Incumbent) -> Any:
    if search.lower < 0:
        raise InvalidInputError(
            "the empty class has dimension −1 and no witness: it shatters no set, not even ∅"
        )
    return search.witness()


def require_room(table: AnswerTable) -> None:
    """A search holds the class densely: once for each label, and that in two layouts."""
    within("entries", 4 * table.height * table.width, "the search's tables of the class have")


def sayers(table: AnswerTable, labels: Sequence[Hashable]) -> list[list[int]]:
    """For each label and each point, the members that give it that label."""
    require_room(table)
    stored = {y: row_ints(matrix.transpose()) for y, matrix in table.stored.items()}
    if table.rest is not ABSTAIN:
        rest = [(1 << table.height) - 1] * table.width
        for taken in stored.values():
            rest = [*map(int.__xor__, rest, taken)]
        stored[table.rest] = rest
    return [stored[y] for y in labels]


def point_splits(H: HypothesisClass, labels: Sequence[Hashable], search: Incumbent) -> Splits:
    points = zip(*sayers(H.table, labels), strict=True) if labels[1:] else ()
    return Splits(search.paced(points), len(H))
