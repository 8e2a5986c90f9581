"""What a printed proof has displayed so far, under which number, and what it has yet to define."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count

from finite_robust.checking.proofs.printing.binders import among
from finite_robust.checking.proofs.printing.folding import Folding
from finite_robust.checking.proofs.printing.notation import FormulaPrinter
from finite_robust.checking.proofs.printing.typesetting import Block, Display, listed, math
from finite_robust.checking.solver.back.smt import WITNESS
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import MINUS_ONE, Sort, Term


class Numbering:
    def __init__(self, notation: FormulaPrinter) -> None:
        self.show, self.fold = notation, Folding((), ())
        self.labels: dict[Term, str] = {}
        """For formulas in normal form."""
        self.last = ""
        self._numbers = map(str, count(1))

    def formula(self, term: Term, level: int = 0) -> str:
        """Of a term in normal form."""
        return self.show(self.fold(term), level)

    def label(self, formula: Term, label: str) -> None:
        self.labels |= dict.fromkeys((formula, *b.conjuncts(formula)), label)

    def numbered(self, formula: Term) -> Display:
        self.last = next(self._numbers)
        self.label(formula, self.last)
        return Display(self.formula(formula), self.last)

    def cited(self, formulas: Iterable[Term]) -> str:
        return listed(dict.fromkeys(f"({self.labels[f]})" for f in formulas if f in self.labels))

    def definitions(self, after: Block = "") -> Iterator[Block]:
        """Of the names that have come up since the last call, each after those that it uses."""
        for block in [*self._defined()]:
            if isinstance(block, Display) and not isinstance(after, Display):
                yield "Write"
            yield (after := block)

    def _defined(self) -> Iterator[Block]:
        waiting, self.show.pending = self.show.pending, []
        for term in waiting:
            block = Display(term) if isinstance(term, str) else self._definition(term)
            yield from [*self._defined(), block]

    def _definition(self, term: Term) -> Block:
        show, name = self.show, self.show(term)
        if term.op != "choice":
            return Display(f"{name} {'⇔' if term.sort is Sort.BOOL else '='} {show(term.args[0])}")
        term = self.fold.inside(term) if term is normal(term) else term
        with show.opening(term) as (v, [guard, _]):
            which = "a" if term.tag.order == WITNESS else "the first"
            members = math(f"{{{among(show, v, guard)}}}")
            opening = f"Let {math(name)} be {which} member of {members}"
            key = b.instantiate(term.args[1], v)
            if key.op == "constant":
                return f"{opening}, if there is one."
            if key.op == "mul" and key.args[0] is MINUS_ONE:
                return f"{opening} that minimizes {math(show(b.mul(MINUS_ONE, key)))}."
            return f"{opening} that maximizes {math(show(key))}."
