"""Stated terms in the papers' notation and the user's names."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from finite_robust.checking.proofs.printing import binders, vocabulary
from finite_robust.checking.proofs.printing.letters import (
    AND,
    IMPLIES,
    LETTERS,
    OR,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SUM,
    TIGHT,
    Naming,
    Written,
)
from finite_robust.checking.proofs.printing.typesetting import high, low, words
from finite_robust.checking.proofs.raw_terms import opened
from finite_robust.checking.proofs.stated_claim import (
    bare,
    coefficient,
    parts_of,
    readable,
    reduced,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import (
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    make,
    subterms,
    variable,
)

_INFIX = {
    "implies": (" ⇒ ", IMPLIES),
    "or": (" ∨ ", OR),
    "and": (" ∧ ", AND),
    "le": (" ≤ ", RELATION),
    "lt": (" < ", RELATION),
}


class FormulaPrinter(Naming):
    def __call__(self, term: Term, level: int = QUANTIFIED) -> str:
        text, own = self.written(term)
        return text if own >= level else f"({text})"

    @contextmanager
    def opening(self, binder: Term) -> Iterator[tuple[Term, list[Term]]]:
        v = variable(binder.tag.sort)
        self.new_name(v, self.letters(v.sort, binder))
        yield v, [_sugared(reduced(opened(body, v))) for body in binder.args]
        del self.names[v]

    def written(self, term: Term) -> Written:
        term = _sugared(reduced(term))
        if term in self.names:
            return self.names[term], TIGHT
        args = term.args
        match term.op:
            case "constant" if term.sort is Sort.BOOL:
                return words(str(term.tag).lower()), TIGHT
            case "constant":
                text = str(term.tag).replace("-", "−")
                return text, TIGHT if text.isdigit() else SUM if term.tag < 0 else PRODUCT
            case "named":
                return vocabulary.named(self, term)
            case "not":
                return self._condition(args[0], False) or (f"¬{self(args[0], TIGHT)}", RELATION)
            case "atom" | "apply" | "eq":
                return self._condition(term, True) or (self._value(term), TIGHT)
            case "iff":
                sides = sorted(self(each, OR) for each in args)
                return self._condition(term, True) or (" ⇔ ".join(sides), IMPLIES)
            case "add" | "sub":
                return self._sum(term)
            case "mul":
                return self._product(args)
            case "div" | "inverse":
                over = self(args[0], PRODUCT) if args[1:] else 1
                return f"{over}/{self(args[-1], TIGHT)}", PRODUCT
            case "power":
                return f"{self(args[0], TIGHT)}{high(self(args[1]))}", TIGHT
            case "ite":
                return self._branches(*args)
            case "bundle":
                return self._bundle(term)
            case op if op in _INFIX:
                sign, level = _INFIX[op]
                texts = [self(each, level + (op != "and") + (op == "or")) for each in args]
                return sign.join(_without_repeats(texts) if op == "and" else texts), level
        return binders.binder(self, term)

    # Points, labels and weights

    def _condition(self, term: Term, holds: bool) -> Written | None:
        """Membership and equality, which have signs of their own for the negation."""
        if (answer := self.answer(term)) is not None:
            left, y, labels = answer
            if len(labels) == 2 and y != self.generic_label in labels:
                y, holds = self.generic_label, not holds
            return f"{left} {'=' if holds else '≠'} {'⊥' if y is None else self.label(y)}", RELATION
        answers = [*filter(None, map(self.answer, term.args))] if term.op == "iff" else []
        if answers[1:]:
            (left, y, labels), (right, other, same) = sorted(answers, key=str)
            if y == other and len(labels) == 2 and {*labels} == {*same}:
                return f"{left} {'=' if holds else '≠'} {right}", RELATION
        if term.op == "eq":
            return (" = " if holds else " ≠ ").join(self(each, SUM) for each in term.args), RELATION
        if (membership := self.membership(term)) is not None:
            return f"{self(membership[0], SUM)} {'∈' if holds else '∉'} {membership[1]}", RELATION
        return None

    def answer(self, term: Term) -> tuple[str, Hashable, Sequence[Hashable]] | None:
        """For h(x) = y: h(x), y, and the labels if h has one of them at every point."""
        if term.op == "atom" and term.tag.part == "label":
            unknown = self.unknowns[term.tag.name]
            is_total = unknown.of.__name__ != "PartialClassifier"
            return self._at_a_point(term), term.tag.label, unknown.labels * is_total
        is_label = term.op == "eq" and term.args[0].tag == ("library", "label")
        if is_label and term.args[1].op == "constant":
            return self(term.args[0]), int(term.args[1].tag), _total_labels(term.args[0].args[1])
        part = term.args[0] if term.op == "apply" else term
        if part.tag in (("library", "region"), ("library", "abstains")) and part is not term:
            y = part.args[2].tag if part.args[2:] and part.args[2].op == "constant" else None
            if part.tag.text == "abstains" or y is not None:
                labels = () if y is None else _total_labels(part.args[1])
                return f"{self(part.args[1], TIGHT)}({self(term.args[1])})", y and int(y), labels
        return None

    def membership(self, term: Term) -> tuple[Term, str] | None:
        if term.op == "apply" and term.sort is Sort.BOOL:
            return term.args[1], self(term.args[0], SUM)
        if term.op != "atom" or term.tag.part not in ("member", "edge", "place"):
            return None
        if term.tag.part == "edge":
            return term.args[-1], f"{self._owner(term, 2)}({self(term.args[-2])})"
        return term.args[-1], self._owner(term, 1)

    def _owner(self, atom: Term, points: int) -> str:
        if atom.tag.part == "place" or not atom.args[points:]:
            return self.argument(atom.tag.name)
        return self.member(atom.tag.name, self(atom.args[0]))

    def _at_a_point(self, atom: Term, *more: str) -> str:
        return f"{self._owner(atom, 1)}({', '.join([self(atom.args[-1]), *more])})"

    def _value(self, term: Term) -> str:
        if term.op == "apply" and term.args[0].tag == ("library", "weights"):
            _, whole, *label = term.args[0].args
            total = bare(whole).args[0] if bare(whole).op == "bundle" else ONE
            at = ", ".join([self(term.args[1]), *(self.label(y.tag) for y in label)])
            return f"{self(total, TIGHT)} · " * (total is not ONE) + f"{self(whole, TIGHT)}({at})"
        if term.op == "apply":
            return f"{self(term.args[0], TIGHT)}({self(term.args[1])})"
        if term.tag.part == "weight":
            y = [] if term.tag.label is None else [self.label(term.tag.label)]
            return self._at_a_point(term, *y)
        if term.tag.name not in self.unknowns:
            return self.new_name(term, self.letters(term.sort, term))
        return f"|{self._owner(term, 0)}|" if term.tag.part == "size" else self._owner(term, 0)

    def _bundle(self, term: Term) -> Written:
        x = variable(Sort.POINT)
        at = self.new_name(x, LETTERS[Sort.POINT])
        parts = parts_of(term).items()
        answers = [(self.label(y), self(b.apply(part, x), OR)) for y, part in parts][::-1]
        del self.names[x]
        if term.sort is Sort.MEASURE:
            listed = ", ".join(weight for _, weight in answers[::-1])
            return f"{at} ↦ ({listed})/{self(term.args[0], TIGHT)}".removesuffix("/1"), QUANTIFIED
        otherwise = answers.pop()[0] if _total_labels(term) else "⊥"
        cases = "".join(f"{y}{words(' if ')}{where}, " for y, where in answers)
        return f"{at} ↦ {cases}{words('else ') * bool(cases)}{otherwise}", QUANTIFIED

    # Numbers

    def _branches(self, condition: Term, yes: Term, no: Term) -> Written:
        if no is ZERO:
            indicator = f"𝟙[{self(condition)}]"
            if yes is ONE:
                return indicator, TIGHT
            return f"{indicator} · {self(yes, PRODUCT)}", PRODUCT
        first = f"{self(yes, SUM)}{words(' if ')}{self(condition, OR)}"
        return f"{first}, {words('else ')}{self(no, SUM)}", QUANTIFIED

    def _product(self, factors: Sequence[Term]) -> Written:
        if factors[0] is MINUS_ONE and factors[1].op == "maximum":
            return binders.extremum(self, factors[1], MINUS_ONE)
        if factors[0].op == "constant" and factors[0].tag < 0:
            return f"−{self(b.mul(MINUS_ONE, *factors), PRODUCT)}", SUM
        powers = {f: factors.count(f) for f in factors}
        written = [
            self(f, TIGHT if n > 1 or (f.binds and f is not factors[-1]) else PRODUCT)
            + high(str(n)) * (n > 1)
            for f, n in powers.items()
        ]
        return " · ".join(written), PRODUCT

    def _sum(self, term: Term) -> Written:
        waiting, written = _summands(term), []
        while waiting:
            sign, first = waiting[0]
            merged = self._for_each_label([each for s, each in waiting if s == sign])
            text, used = merged or (self(first, PRODUCT), [first])
            written.append(f"{sign} {text}")
            for each in used:
                waiting.remove((sign, each))
        return " ".join(written).removeprefix("+ "), SUM if written[1:] else PRODUCT

    def _for_each_label(self, summands: Sequence[Term]) -> tuple[str, list[Term]] | None:
        """The first summand and its like for each other label, written as one."""
        labels = next((unknown.labels for unknown in self.unknowns.values() if unknown.labels), ())
        has_cases = any(t.op in ("sum", "ite") for t in subterms(summands[:1], inside=False))
        if self.generic_label is not None or not has_cases:
            return None
        texts = {}
        for y in labels:
            with self.for_any_label(y):
                texts[y] = {self(each, PRODUCT): each for each in reversed(summands)}
        for own in texts.values():
            text = next((text for text, each in own.items() if each is summands[0]), "")
            found = [texts[other].get(text) for other in labels]
            if None not in found and len({*found}) == len(labels):
                return _over_labels(text), found  # type: ignore[return-value]
        return None


def _sugared(term: Term) -> Term:
    if term.op == "not":
        return readable(make("not", Sort.BOOL, None, [_deeply(term.args[0])]))
    return readable(term) if term.op == "mul" else term


def _deeply(term: Term) -> Term:
    if term.op not in ("not", "and", "forall"):
        return term
    return readable(make(term.op, term.sort, term.tag, [*map(_deeply, term.args)]))


def _summands(term: Term) -> list[tuple[str, Term]]:
    def is_negative(t: Term) -> bool:
        return coefficient(t) < 0 and not (t.op == "mul" and t.args[1].op == "maximum")

    return [("−", b.mul(MINUS_ONE, t)) if is_negative(t) else ("+", t) for t in term.args]


def _without_repeats(conjuncts: Sequence[str]) -> list[str]:
    """That h(x) is a label already says that it is not ⊥."""
    labeled = (re.fullmatch(r"(.*) = (?:y|[+−]?\d+)", each) for each in conjuncts)
    implied = {f"{match[1]} ≠ ⊥" for match in labeled if match}
    return [each for each in conjuncts if each not in implied]


def _over_labels(text: str) -> str:
    head = f"Σ{low('')[0]}"
    return text.replace(head, f"{head}y, ", 1) if text.startswith(head) else f"Σ{low('y')} {text}"


def _total_labels(h: Term) -> Sequence[Hashable]:
    """The labels of a classifier, if its form shows that it never abstains."""
    bundle = bare(h)
    if bundle.op != "bundle":
        return ()
    x = variable(Sort.POINT)
    somewhere = b.or_(*(normal(b.apply(part, x)) for part in bundle.args))
    return bundle.tag if somewhere is TRUE else ()
