"""Terms in normal form as SMT-LIB text, in two views: as arithmetic, and as first-order logic."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations

from finite_robust.checking.solver.back.polynomials import cleared, divides, is_comparison
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Sort,
    Symbol,
    Term,
    atom,
    is_leaf,
    is_weight,
    make,
    subterms,
)

_OPERATORS = {"iff": "=", "eq": "=", "le": "<=", "add": "+", "mul": "*"}
_ELEMENTS = Sort.POINT, Sort.INDEX, Sort.SET
_MOST_PAIRED = 6
WITNESS = "witness"
Names = Mapping[int, str]


def _numeral(value: Fraction) -> str:
    text = f"{abs(value.numerator)}.0"
    text = text if value.denominator == 1 else f"(/ {text} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


class Encoding:
    has_quantifiers = is_nonlinear = False

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._names: dict[object, str] = {}

    def finished(self) -> list[str]:
        return self._lines

    def require(self, formula: Term) -> None:
        self._lines.append(f"(assert {self.text(formula, {})})")

    def switch(self, formula: Term) -> str:
        """A constant that, where it is assumed, asserts the formula."""
        if ("switch", formula) not in self._names:
            text = self.text(formula, {})
            name = self._declare(("switch", formula), "given", Sort.BOOL)
            self._lines.append(f"(assert (=> {name} {text}))")
        return self._names["switch", formula]

    def watched(self, term: Term) -> str:
        """A constant with the term's value, so that a model shows it."""
        if ("watch", term) not in self._names:
            text, name = self._spelled(term, {}), self._declare(("watch", term), "value", term.sort)
            self._lines.append(f"(assert (= {name} {text}))")
        return self._names["watch", term]

    def _declare(self, key: object, stem: str, sort: Sort, *inputs: Sort) -> str:
        """The stem may come from a user, and only its letters are kept."""
        if key not in self._names:
            letters = re.sub("[^A-Za-z]+", "_", stem).strip("_") or "x"
            self._names[key] = f"{letters}.{len(self._names)}"
            self._lines.append(f"(declare-fun {self._names[key]} ({' '.join(inputs)}) {sort})")
        return self._names[key]

    def text(self, term: Term, names: Names) -> str:
        """Each compound term is defined once, as a function of its loose variables."""
        if term.op in ("constant", "bound", "atom", "not"):
            return self._spelled(term, names)
        loose = sorted(term.loose)
        if term not in self._names:
            body = self._spelled(term, {index: f"v{index}" for index, _ in loose})
            self._names[term] = f"t{len(self._names)}"
            inputs = " ".join(f"(v{index} {sort})" for index, sort in loose)
            self._lines.append(f"(define-fun {self._names[term]} ({inputs}) {term.sort} {body})")
        return _applied(self._names[term], *(names[index] for index, _ in loose))

    def _spelled(self, term: Term, names: Names) -> str:
        if term.op == "constant":
            return str(term.tag).lower() if term.sort is Sort.BOOL else _numeral(term.tag)
        if term.op == "mul" and sum(arg.op != "constant" for arg in term.args) > 1:
            self.is_nonlinear = True
        return _applied(_OPERATORS.get(term.op, term.op), *(self.text(a, names) for a in term.args))


def _applied(function: str, *arguments: str) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


def _stem(term: Term) -> str:
    if term.op == "atom":
        return str(term.tag.name)
    return {"integral": "sum", "forall": "all", "apply": "member"}.get(term.op, term.op)


class Arithmetic(Encoding):
    """All that is not arithmetic is an unknown constant. So is a comparison that divides."""

    def text(self, term: Term, names: Names) -> str:
        if is_leaf(term) or term.op in ("le", "eq"):
            return self.watched(term)
        return super().text(term, names)

    def watched(self, term: Term) -> str:
        if is_leaf(term) or (term.op in ("le", "eq") and divides(term)):
            return self._declare(("watch", term), _stem(term), term.sort)
        return super().watched(term)


class Logic(Encoding):
    """Quantifiers as they are. A sum or a choice is an unknown function with a few laws."""

    has_quantifiers = True

    def __init__(self) -> None:
        super().__init__()
        self._lines += [f"(declare-sort {sort} 0)" for sort in _ELEMENTS]
        self._laws: dict[Term, bool] = {}
        self._sums: dict[Term, None] = {}
        self._is_in_a_law = False

    def finished(self) -> list[str]:
        for one, other in combinations(list(self._sums)[:_MOST_PAIRED], 2):
            is_alike = one.tag == other.tag and one.args[0] is other.args[0]
            if is_alike and (one, other) not in self._names:
                self._names[one, other] = ""
                self._laws.setdefault(_difference(one, other), False)
        self._is_in_a_law = True
        while waiting := [law for law, is_sent in self._laws.items() if not is_sent]:
            self._laws |= dict.fromkeys(waiting, True)
            for law in waiting:
                self.require(law)
        self._is_in_a_law = False
        return self._lines

    def _spelled(self, term: Term, names: Names) -> str:
        match term.op:
            case "bound":
                return names[term.tag]
            case "atom":
                raw = self._call(term.tag, _stem(term), term, term.args, names)
                return f"(ite (< 0.0 {raw}) {raw} 0.0)" if is_weight(term) else raw
            case "apply" | "power":
                return self._call(term.op, _stem(term), term, term.args, names)
            case "forall":
                if not term.loose and not self._is_in_a_law and term.tag.sort is Sort.POINT:
                    self._note_sums_at_the_generic_point(term)
                inner = {0: "x", **{index + 1: name for index, name in names.items()}}
                return f"(forall ((x {term.tag.sort})) {self.text(term.args[0], inner)})"
            case "le" | "eq" if is_comparison(term) and divides(term):
                defined, meaning = (self.text(each, names) for each in cleared(term))
                return f"(ite {defined} {meaning} {self._undefined(term, names)})"
            case "inverse":
                return f"(/ 1.0 {self.text(term.args[0], names)})"
            case "mul" if under := [arg.args[0] for arg in term.args if arg.op == "inverse"]:
                over = b.mul(*(arg for arg in term.args if arg.op != "inverse"))
                top, bottom = self.text(over, names), self.text(b.mul(*under), names)
                undefined = f"(ite (= {top} 0.0) 0.0 {self._undefined(term, names)})"
                return f"(ite (= {bottom} 0.0) {undefined} (/ {top} {bottom}))"
            case "integral":
                return self._sum(term, names)
            case "maximum" | "choice":
                pattern, inputs = skeleton(term)
                if not is_settled_by_instances(term):
                    law = b.and_(*halves(pattern if term.loose else term))
                    self._laws.setdefault(normal(b.forall(_holes(inputs), law)), False)
                return self._call(pattern, term.op, term, inputs, names)
        return super()._spelled(term, names)

    def _note_sums_at_the_generic_point(self, sentence: Term) -> None:
        """So that a premise about |U(x)| bears on the other counts at x."""
        if self._sums and varies_with_a_sum(sentence):
            for each in in_view([normal(b.instantiate(sentence.args[0], generic(Sort.POINT)))]):
                if each.op == "integral" and not each.loose and is_indicator(each.args[1]):
                    self._sums[each] = None

    def _undefined(self, term: Term, names: Names) -> str:
        """Any number will do for a quotient by zero, as long as each may be another."""
        pattern, inputs = skeleton(term)
        return self._call(pattern, "undefined", term, inputs, names)

    def _call(
        self, key: object, stem: str, term: Term, inputs: tuple[Term, ...], names: Names
    ) -> str:
        name = self._declare(("function", key), stem, term.sort, *(each.sort for each in inputs))
        return _applied(name, *(self.text(each, names) for each in inputs))

    def _sum(self, term: Term, names: Names) -> str:
        """Some number of the sign that its terms allow. A count that is not 0 is at least 1."""
        pattern, inputs = skeleton(term)
        raw = self._call(pattern, "sum", term, inputs, names)
        some_positive, some_negative = (self.text(has_terms(term, sign), names) for sign in (1, -1))
        if not is_indicator(term.args[1]):
            return f"(ite (ite (< 0.0 {raw}) {some_positive} {some_negative}) {raw} 0.0)"
        if not term.loose and inputs and not self._is_in_a_law:
            self._sums[term] = None
        least = f"(<= 1.0 {raw})" if term.args[0] is ONE else f"(< 0.0 {raw})"
        return f"(ite {some_positive} (ite {least} {raw} 1.0) 0.0)"


def generic(sort: Sort) -> Term:
    return atom(Symbol("any point", "value"), sort)


def has_terms(integral: Term, sign: int = 1) -> Term:
    """That some term of the sum is positive, or negative."""
    weight, body = integral.args
    signed = b.lt(ZERO, body) if sign > 0 else b.lt(body, ZERO)
    none = make("forall", Sort.BOOL, integral.tag, [b.not_(b.and_(b.lt(ZERO, weight), signed))])
    return normal(b.not_(none))


def _difference(one: Term, other: Term) -> Term:
    """|A| − |B| = |A ∖ B| − |B ∖ A|, which relates two counts at one point."""
    A, B = (TRUE if each.args[1] is ONE else each.args[1].args[0] for each in (one, other))

    def size(condition: Term) -> Term:
        return normal(make("integral", Sort.REAL, one.tag, [one.args[0], b.indicator(condition)]))

    return b.eq(b.add(one, size(b.and_(B, b.not_(A)))), b.add(other, size(b.and_(A, b.not_(B)))))


def halves(term: Term) -> tuple[Term, Term]:
    """What defines a maximum or a choice: that nothing is larger, and that it is attained."""
    guard, key = term.args

    def everywhere(body: Term) -> Term:
        return make("forall", Sort.BOOL, term.tag._replace(order=""), [body])

    some = b.not_(everywhere(b.not_(guard)))
    if term.op == "maximum":
        top = b.shift(term, 1)
        attained = b.not_(everywhere(b.not_(b.and_(guard, b.le(top, key)))))
    else:
        top, attained = b.shift(b.instantiate(key, term), 1), b.instantiate(guard, term)
    return everywhere(b.implies(guard, b.le(key, top))), b.implies(some, attained)


def in_view(terms: Iterable[Term]) -> Iterator[Term]:
    """The subterms, but for what lies inside a closed choice, which is just some element."""
    return subterms(terms, stop=lambda term: term.op == "choice" and not term.loose)


def varies_with_a_sum(term: Term) -> bool:
    """Whether a binder has a sum inside that depends on an outer variable."""
    return any(each.op == "integral" and each.loose for each in in_view(term.args))


def is_settled_by_instances(term: Term) -> bool:
    """Whether logic alone has no use for the binder's laws, which speak of sums or of all sets."""
    sort, order = term.tag
    is_wide = sort is Sort.SET or (sort is Sort.INDEX and varies_with_a_sum(term))
    return not term.loose and (order == WITNESS or is_wide)


def _holes(inputs: tuple[Term, ...]) -> list[Term]:
    return [make("variable", each.sort, f"hole {i}") for i, each in enumerate(inputs)]


def skeleton(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The term with a hole for each element that it takes from outside, and those elements."""
    inputs: dict[Term, Term] = {}
    done: dict[tuple[Term, int], Term] = {}

    def visit(t: Term, depth: int) -> Term:
        if t is not term and t.sort in _ELEMENTS and all(index >= depth for index, _ in t.loose):
            hole = make("variable", t.sort, f"hole {len(inputs)}")
            return inputs.setdefault(b.shift(t, -depth), hole)
        if t.args and (t, depth) not in done:
            done[t, depth] = b.rebuild(t, [visit(arg, depth + t.binds) for arg in t.args])
        return done[t, depth] if t.args else t

    return visit(term, 0), tuple(inputs)
