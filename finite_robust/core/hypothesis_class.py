"""A hypothesis class: distinct classifiers on one space, in order."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations_with_replacement, islice
from math import comb
from numbers import Integral
from typing import Any, ClassVar, overload

import numpy as np

from finite_robust.chance.details import once_per_branch
from finite_robust.core.answer_table import AnswerTable, joined
from finite_robust.core.arguments import at_each, expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.geometry import Line, line
from finite_robust.core.immutable import Immutable, read_only
from finite_robust.core.labels import ABSTAIN, admit, in_order, require_one_convention
from finite_robust.core.reading.members import check_size, compact, read_members
from finite_robust.core.region import Region, union
from finite_robust.core.space import Space
from finite_robust.core.vote import majority
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.tables import Block, Table, cells_of
from finite_robust.formatting.text import SHOWN, brief, listing, name_of, plural, room, show
from finite_robust.kernels import bit_matrix, bits
from finite_robust.kernels.bit_matrix import BitMatrix, Packed
from finite_robust.kernels.bits import Array
from finite_robust.size_limits import within


class HypothesisClass(Immutable, Sequence[Classifier]):
    """Classifiers on one space. Their order is part of the value; a repeat keeps its first place.

    `members` lists classifiers, or anything that `Classifier` reads. It may also be a dense or
    scipy-sparse matrix with a row per member, whose entries are the labels: False is 0 and True
    is 1. Members may abstain and have any labels, and there may be none. A frame's columns name the
    points.

    Two labels take one bit per member and point, and each further answer one more. `neighborhoods`
    and sparse matrices stay sparse where that is smaller, also under indexing, `|`, `restrict` and
    `dual`; `erm` then reads only the stored entries. `map` and `majorities` build dense tables.

    >>> H = fr.HypothesisClass(fr.line(3), ["++-", "++-", "-⊥+"])
    >>> len(H), str(H[1]), H.labels
    (2, '-⊥+', (-1, 1))
    >>> print(H | fr.thresholds(H.space)[:2])
    {++-, -⊥+, +++, -++}
    """

    __slots__ = ("_space", "_table")
    _described = "a HypothesisClass, such as fr.intervals(X) or fr.HypothesisClass(X, members)"
    _space: Space
    space: Space = read_only("space")
    _instead: ClassVar = {
        "add append insert []=": "H.with_member(h)",
        "remove discard pop del": "H.without_member(h)",
        "extend update": "H | other",
        "sort reverse": "H[places]",
    }
    _table: AnswerTable
    table: AnswerTable = read_only("table")

    def __init__(self, space: Space, members: Any = ()) -> None:
        self._space = expect(space, Space, "the first argument")
        if isinstance(members, HypothesisClass):
            space.require_same(members._space)
            self._table = members.table
        else:
            self._table = read_members(space, members).distinct()
        admit(self.table.named())

    @property
    def labels(self) -> tuple[Any, ...]:
        """The labels that some member gives to some point, sorted. ⊥ is not among them."""
        return in_order([y for y, n in self.table.counts().items() if n and y is not ABSTAIN])

    def __len__(self) -> int:
        return self.table.height

    @once_per_branch
    def member_at(self, index: int) -> Classifier:
        space, table = self._space, self.table
        regions = {y: space.region_of(matrix.row(index)) for y, matrix in table.stored.items()}
        if table.rest is not ABSTAIN:
            regions = {table.rest: ~union(regions.values(), space), **regions}
            regions.pop(ABSTAIN, None)
        return from_disjoint(space, regions)

    @overload
    def __getitem__(self, index: int) -> Classifier: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | Array) -> HypothesisClass: ...
    def __getitem__(self, index: Any) -> Classifier | HypothesisClass:
        """A member; or the class that a slice, a list of places or a boolean mask picks."""
        try:
            if isinstance(index, Integral):
                return self.member_at(range(len(self))[int(index)])
            if isinstance(index, slice):
                return from_table(self._space, self.table.take(index))
            rows = np.arange(len(self))[index]
            if rows.ndim == 1:
                table, ascending = self.table.take(rows), (rows[:-1] < rows[1:]).all()
                return from_table(self._space, table if ascending else table.distinct())
        except (IndexError, TypeError, ValueError):
            pass
        raise _NoSuchMemberError(
            f"{brief(index)} picks nothing from a class of {plural(len(self), 'member')}: "
            "give a place from 0 on, a slice, a list of places or a boolean for each member"
        )

    def __iter__(self) -> Iterator[Classifier]:
        return map(self.member_at, range(len(self)))

    def _places(self, h: object) -> Array:
        table = self.table
        if isinstance(h, str | list | tuple | dict | np.ndarray):
            h = Classifier(self._space, h)
            require_one_convention(h.by_label, table.counts())
        if not isinstance(h, Classifier) or h._space != self._space:
            return np.arange(0)
        answers = [*h.labels, *([ABSTAIN] if h.region(ABSTAIN) else [])]
        found = np.full(len(self), all(y in table.stored or y == table.rest for y in answers))
        for y, matrix in table.stored.items():
            found &= matrix.matches((h.region(y) if y is ABSTAIN else h.preimage(y)).bits)
        return np.flatnonzero(found)

    def __contains__(self, h: object) -> bool:
        return len(self._places(h)) > 0

    def count(self, h: object) -> int:
        """1 for a member, and 0 for anything else."""
        return len(self._places(h))

    def index(self, h: Any, start: int = 0, stop: int | None = None) -> int:
        """The place of a member."""
        for place in self._places(h).tolist():
            if place in range(len(self))[start:stop]:
                return int(place)
        raise InvalidInputError(f"{brief(h)} is not in the class")

    def with_member(self, h: Any) -> HypothesisClass:
        """The same with this classifier last, if it is new.

        >>> H = fr.thresholds(fr.line(2))
        >>> print(H.with_member("+-"), H.without_member("++"), H - H[1:], "-+" in H)
        {++, -+, --, +-} {-+, --} {++} True
        """
        return self | HypothesisClass(self._space, [h])

    def without_member(self, h: Any) -> HypothesisClass:
        """The same without this classifier."""
        return self - HypothesisClass(self._space, [h])

    def _require_beside(self, other: HypothesisClass) -> None:
        self._space.require_same(expect(other, HypothesisClass, "the other operand")._space)
        require_one_convention(self.table.counts(), other.table.counts())

    def __sub__(self, other: HypothesisClass) -> HypothesisClass:
        """Our members that the other class lacks."""
        self._require_beside(other)
        new = joined([other.table, self.table]).distinct().take(slice(len(other), None))
        return from_table(self._space, new)

    def __and__(self, other: HypothesisClass) -> HypothesisClass:
        """Our members that the other class has too."""
        return self - (self - other)

    def __or__(self, other: HypothesisClass) -> HypothesisClass:
        """Our members, and then the new ones of the other class."""
        self._require_beside(other)
        table = joined([self.table, other.table]).distinct()
        within("hypotheses", table.height, "this class has")
        return from_table(self._space, table)

    def map(self, function: Callable[[Classifier], Any]) -> HypothesisClass:
        """The class of `function(h)`. The results may all lie on another space."""
        if not callable(function) or isinstance(function, Classifier):
            raise InvalidInputError(f"map needs a function of a member, not {brief(function)}")
        check_size(len(self), self._space._size)
        with Progress("map", len(self), "members") as bar:
            images = at_each(function, bar.over(self), "map")
        spaces = (h._space for h in images if isinstance(h, Classifier))
        return HypothesisClass(next(spaces, self._space), images)

    def restrict(self, points: Iterable[Hashable]) -> HypothesisClass:
        """The patterns on some points. Those make up the new space, in the order of the old one.

        >>> print(fr.thresholds(fr.line(7)).restrict([2, 5]))
        {++, -+, --}
        """
        region = Region(self._space, points)
        if not ~region:
            return self
        space, table = Space(region), self.table
        if not self:
            return HypothesisClass(space)
        columns = table.transpose().take(np.flatnonzero(region.to_array()))
        return from_table(space, columns.transpose().distinct())

    def dual(self) -> HypothesisClass:
        """The functions h ↦ h(x), one per point x (MHS20, Definition 2.4).

        Its space is `line(len(H))`, where the point i stands for `H[i]`.

        >>> print(fr.thresholds(fr.line(2)).dual())
        {+--, ++-}
        """
        if not self:
            raise InvalidInputError("the empty class has no dual: a space needs at least one point")
        return from_table(line(len(self)), self.table.transpose().distinct())

    def majorities(self, k: int) -> HypothesisClass:
        """co^k(H): `majority` of any k members, with repeats (MHS20, Lemma 3.2). A tie is ⊥.

        It takes all C(|H| + k − 1, k) votes, which must fit the limits on hypotheses and entries.

        >>> print(fr.HypothesisClass(fr.line(3), ["++-", "+-+", "-++"]).majorities(3))
        {++-, +-+, +++, -++}
        """
        k = whole(k, "the number of voters", least=1)
        if k == 1 or len(self) < 2:
            return self
        # Of a number with millions of digits, a lower bound says enough.
        count = comb(len(self) + k - 1, min(k, len(self) - 1, 1000))
        within("hypotheses", count, "before repeats are dropped, the votes make at least")
        read = 64 * k * bits.word_count(self._space._size)
        within("entries", count * read, "in whole words, the votes read")
        ballots = combinations_with_replacement(range(len(self)), k)
        parts = {y: self.table.matrix(y).packed() for y in self.table.named()}
        tables = []
        with Progress("majorities", count, "votes") as bar:
            for rows in bit_matrix.blocks(count, read):
                voters = np.fromiter(chain(*islice(ballots, rows.stop - rows.start)), np.intp)
                tables.append(_votes(parts, voters.reshape(-1, k), self._space._size).distinct())
                bar.advance(rows.stop - rows.start)
        return from_table(self._space, joined(tables).distinct() if tables[1:] else tables[0])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, set | frozenset):  # which has no order
            return len(self) == len(other) == len(self & self._read_alike(list(other)))
        if not isinstance(other, HypothesisClass):
            return self._equals_typed(other)
        return self._space == other._space and self.table.equals(other.table)

    def __hash__(self) -> int:
        places = range(0, len(self), len(self) // SHOWN + 1)
        return hash((len(self), *map(self.member_at, places)))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_table, (self._space, self.table)

    def _view(self) -> list[Block]:
        """A row per member: a column per point if those are few, and else the member in short."""
        space = self._space
        title = f"{plural(len(self), 'member')} on {plural(space._size, 'point')}"
        if space._size > room():
            return [title, Table(["member", "labels"], enumerate(self), len(self))]
        members = islice(self, int(min(room(), len(self))))
        shown = cells_of({str(i): h for i, h in enumerate(members)})
        rows = ([i, *map(cell, space)] for i, cell in shown.items())
        return [title, Table(["member", *map(name_of, space)], rows, len(self))]

    def __str__(self) -> str:
        if self._space._size > SHOWN:
            return repr(self)
        return f"{{{listing(map(str, self), len(self))}}}"

    def __repr__(self) -> str:
        space = self._space
        if max(space._size, len(self)) > SHOWN:
            sizes = plural(len(self), "member"), plural(space._size, "point")
            return f"<HypothesisClass of {' on '.join(sizes)}>"
        rows = (show(h._spelled() or [h(x) for x in space]) for h in self)
        return f"HypothesisClass({space!r}, [{', '.join(rows)}])"


class _NoSuchMemberError(InvalidInputError, IndexError):
    """Also the error that Python expects of a sequence."""


def from_table(space: Space, table: AnswerTable) -> HypothesisClass:
    """A class from a table whose rows are known to be distinct and to fit the space."""
    H = object.__new__(HypothesisClass)
    H._space = space
    H._table = table
    return H


def _votes(parts: dict[Hashable, Packed], voters: Array, width: int) -> AnswerTable:
    """The vote of each row of `voters`. Laid end to end, they are one vote on a long line."""
    shape = len(voters), bits.word_count(width)
    size = 64 * shape[0] * shape[1]
    long = Line(size)

    def voter(rows: Array) -> Classifier:
        laid = {y: bits.from_words(part.words[rows].ravel(), size) for y, part in parts.items()}
        return from_disjoint(long, {y: long.region_of(members) for y, members in laid.items()})

    won: dict[Hashable, BitMatrix] = {
        y: Packed(bits.to_words(region.bits, size).reshape(shape), width)
        for y, region in majority(map(voter, voters.T)).by_label.items()
    }
    return compact(len(voters), width, won)
