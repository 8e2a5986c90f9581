"""Formulas about sets, relations and masses, each made once so that identity is equality.

| sort | operations |
|---|---|
| set | full, set(name), support(measure), not, and, xor, box(relation, set) |
| relation | identity, relation(name), inverse, then, either, both |
| number | mass(measure, set); sum(coefficient, factors, coefficient, factors, ...) |
| truth | some(set), reflexive(relation), within(relation, relation), positive(sum), zero(sum) |
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

_BOOLEAN = ("full", "not", "and", "xor")
_TABLE_LEAVES = 12
MAX_TERMS = 20_000
"""Past this, a trace asks no more questions."""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Term:
    serial: int
    """A term comes after its arguments."""
    op: str
    args: tuple[Any, ...]

    def children(self) -> Iterable[Term]:
        for arg in self.args:
            yield from (a for a in (arg if type(arg) is tuple else [arg]) if type(a) is Term)


def reachable(roots: Iterable[Term], through: Iterable[str] | None = None) -> list[Term]:
    """The roots and their subterms, arguments first. `through` names the operations to open."""
    found, waiting = set(), list(roots)
    while waiting:
        if (term := waiting.pop()) not in found:
            found.add(term)
            if through is None or term.op in through:
                waiting.extend(term.children())
    return sorted(found, key=lambda term: term.serial)


class Terms:
    """Makes terms, and simplifies only by laws that are plain to see."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._surely_empty: dict[Term, bool] = {}
        # A relation that is built by doubling shares its parts, which are then opened once.
        self.box, self.inverse = cache(self._box), cache(self._inverse)
        self.full = self.make("full")
        self.empty = self.make("not", self.full)

    def __len__(self) -> int:
        return len(self._made)

    def make(self, op: str, *args: Hashable) -> Term:
        if (term := self._made.get((op, args))) is None:
            term = self._made[op, args] = Term(len(self._made), op, args)
        return term

    def complement(self, a: Term) -> Term:
        return a.args[0] if a.op == "not" else self.make("not", a)

    def meet(self, a: Term, b: Term) -> Term:
        a, b = (b, a) if b.serial < a.serial else (a, b)
        if a is self.full or a is b:
            return b
        return a if a is self.empty else self.make("and", a, b)

    def join(self, a: Term, b: Term) -> Term:
        return self.complement(self.meet(self.complement(a), self.complement(b)))

    def differ(self, a: Term, b: Term) -> Term:
        a, b = (b, a) if b.serial < a.serial else (a, b)
        if a is self.full:
            return self.complement(b)
        return b if a is self.empty else self.make("xor", a, b)

    def _box(self, relation: Term, inside: Term) -> Term:
        if inside is self.full or relation.op == "identity":
            return inside
        if relation.op == "then" and len(self) <= MAX_TERMS:
            return self.box(relation.args[0], self.box(relation.args[1], inside))
        if relation.op == "either":
            return self.meet(*(self.box(part, inside) for part in relation.args))
        return self.make("box", relation, inside)

    def _inverse(self, relation: Term) -> Term:
        if relation.op == "relation":
            return self.make("inverse", relation)
        if relation.op == "inverse":
            return relation.args[0]  # type: ignore[no-any-return]
        parts = [self.inverse(part) for part in relation.args]
        return self.make(relation.op, *(parts[::-1] if relation.op == "then" else parts))

    def is_surely_empty(self, region: Term) -> bool:
        """Whether Boolean algebra alone shows it. Each path asks again, so answers are kept."""
        if region not in self._surely_empty:
            self._surely_empty[region] = self._has_no_true_row(region)
        return self._surely_empty[region]

    def _has_no_true_row(self, region: Term) -> bool:
        """By a truth table with one bit per row."""
        terms = reachable([region], through=_BOOLEAN)
        leaves = [term for term in terms if term.op not in _BOOLEAN]
        if len(leaves) > _TABLE_LEAVES:
            return False
        ones = (1 << (1 << len(leaves))) - 1
        table = {leaf: ones // ((1 << (1 << i)) + 1) for i, leaf in enumerate(leaves)}
        for term in terms:
            match term.op, [table[child] for child in term.children() if term.op in _BOOLEAN]:
                case "full", _:
                    table[term] = ones
                case "not", [a]:
                    table[term] = a ^ ones
                case "and", [a, b]:
                    table[term] = a & b
                case "xor", [a, b]:
                    table[term] = a ^ b
        return not table[region]
