"""The names that a printed proof gives to things, none of them twice."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

from finite_robust.checking.proofs.printing.typesetting import low, name
from finite_robust.checking.solver.logic.obligations import Unknown
from finite_robust.checking.solver.logic.terms import Sort, Term, subterms

Written = tuple[str, int]
"""Mathematics, and how tightly it holds together."""
QUANTIFIED, IMPLIES, OR, AND, RELATION, SUM, PRODUCT, TIGHT = range(8)

LETTERS = {Sort.POINT: "xzwuv", Sort.SET: "ABCE", Sort.INDEX: "hgf", Sort.CLASSIFIER: "hgf"}
LETTERS |= {Sort.RELATION: "UVW", Sort.MEASURE: "PQ"}


class Naming:
    def __init__(self, unknowns: Iterable[Unknown]) -> None:
        self.unknowns = {unknown.name: unknown for unknown in unknowns}
        self.names: dict[Term, str] = {}
        """Of the variables in scope, and of all that has been given a name."""
        self.pending: list[Term | str] = []
        """What got a name, and has yet to be explained."""
        self.helpers: dict[tuple[str, str], str] = {}
        self.generic_label: Hashable = None
        self.reserved = {"X", "y", *map(self.argument, self.unknowns)}
        self._has_several_lists = sum(each.many for each in self.unknowns.values()) > 1

    def argument(self, unknown: str) -> str:
        stem, _, place = unknown.split()[0].rstrip("]").partition("[")
        return _item(stem, str(int(place) + 1)) if place else name(stem)

    def member(self, family: str, index: str) -> str:
        """It is written as its index is, unless that could be an index of another list too."""
        return _item(family, index) if self._has_several_lists else index

    def new_name(self, term: Term, wanted: Sequence[str]) -> str:
        self.names[term] = self.unused(wanted)
        return self.names[term]

    def unused(self, wanted: Sequence[str]) -> str:
        taken = self.reserved | {*self.names.values(), *self.helpers.values()}
        numbered = (wanted[0] + low(str(i)) for i in count(2))
        return next(each for each in chain(wanted, numbered) if each not in taken)

    def letters(self, sort: Sort, context: Term) -> list[str]:
        """For a member of a list, the list's name in the singular."""
        lists = (t.tag.name for t in subterms([context]) if getattr(t.tag, "part", "") == "place")
        if sort is Sort.INDEX and self._has_several_lists:
            return [*"ijk"]
        plural = next(lists, "") if sort is Sort.INDEX else ""
        if len(plural) > 1 and plural.endswith("s"):
            return [name(plural[:-1]) + "′" * primes for primes in (0, 2)]
        return [*LETTERS.get(sort, "abc")]

    @contextmanager
    def for_any_label(self, label: Hashable) -> Iterator[None]:
        """Write this label as y, so that what is said once for each label can be compared."""
        outer, self.generic_label = self.generic_label, label
        yield
        self.generic_label = outer

    def label(self, y: Hashable) -> str:
        if y == self.generic_label:
            return "y"
        is_signed = any(-1 in unknown.labels for unknown in self.unknowns.values())
        return ("+" * (is_signed and y == 1) + str(y)).replace("-", "−")


def _item(family: str, index: str) -> str:
    return name(family.removesuffix("s") or family) + low(index)
