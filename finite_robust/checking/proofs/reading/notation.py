"""Stated terms in the papers' notation and the user's names."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

from finite_robust.checking.proofs.reading.typesetting import high, low, name, operator, words
from finite_robust.checking.proofs.stated import bare, readable, reduced
from finite_robust.checking.proofs.verbatim import conjunction, meaning, opened, replaced
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Unknown
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import (
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    is_weight,
    make,
    subterms,
    variable,
)

Written = tuple[str, int]
"""Mathematics, and how tightly it holds together."""
QUANTIFIED, IMPLIES, OR, AND, RELATION, SUM, PRODUCT, TIGHT = range(8)

_INFIX = {
    "implies": (" ⇒ ", IMPLIES),
    "or": (" ∨ ", OR),
    "and": (" ∧ ", AND),
    "le": (" ≤ ", RELATION),
    "lt": (" < ", RELATION),
}
# A place with ! needs brackets around all but a tight term.
_LIBRARY = {
    "robust_risk": (f"R{low('{1}')}({{0}}; {{2}})", TIGHT),
    "risk": (f"{operator('err')}({{0}}; {{1}})", TIGHT),
    "exact_in_ball_risk": (f"{operator('exact')}{low('{2}')}({{0}}, {{1}}; {{3}})", TIGHT),
    "robust_region": (f"{operator('Rob')}{low('{1}')}({{0}})", TIGHT),
    "selective": (f"G{low('{0},{1}')}", TIGHT),
    "disagreement": ("{{{0} ≠ {1}}}", TIGHT),
    "mass": ("{0!s}({1})", TIGHT),
    "given": ("{0!s} ∣ {1!s}", RELATION),
    "labeled": (f"{{0!s}}{low('{1}')}", TIGHT),
    "overlap": (f"{{0!s}}{high('−1')}({{0}})", TIGHT),
    "inverse": (f"{{0!s}}{high('−1')}", TIGHT),
    "image": ("{0!s}({1})", TIGHT),
    "diamond": (f"{{0!s}}{high('−1')}({{1}})", TIGHT),
    "box": ("{{ξ : {0!s}(ξ) ⊆ {1}}}", TIGHT),
    "is_reflexive": (f"{{0!s}}{words(' is reflexive')}", RELATION),
    "is_symmetric": (f"{{0!s}}{words(' is symmetric')}", RELATION),
    "isdisjoint": ("{0!s} ∩ {1!s} = ∅", RELATION),
    "differs": ("{0!s}({2}) ≠ {1!s}({2})", RELATION),
    "attacked": ("∃ζ ∈ {3!s}({2}): {0!s}(ζ) ≠ {1!s}({2})", QUANTIFIED),
    "label": ("{0!s}({1})", TIGHT),
    "abstains": (f"{{0!s}}{high('−1')}(⊥)", TIGHT),
    **dict.fromkeys(["len", "abs"], ("|{0}|", TIGHT)),
    "~": (f"{{0!s}}{high('c')}", TIGHT),
    **{op: (f"{{0!s}} {sign} {{1!s}}", SUM) for op, sign in zip("&|-^@", "∩∪∖△∘", strict=True)},
    "<=": ("{0} ⊆ {1}", RELATION),
    "==": ("{0} = {1}", RELATION),
}
_OPERATORS = {"majority": "MAJ", "cascade": "CAS", "erm": "ERM", "robust_erm": "RERM"}
_LETTERS = {Sort.POINT: "xzwuv", Sort.SET: "ABCE", Sort.INDEX: "hgf", Sort.CLASSIFIER: "hgf"}
_LETTERS |= {Sort.RELATION: "UVW", Sort.MEASURE: "PQ"}


class _Tight(str):
    """A place in a template. `!s` gives it with brackets, if it needs them."""

    tight: str

    def __str__(self) -> str:
        return self.tight

    def __format__(self, _: str) -> str:
        return self[:]


class Notation:
    def __init__(self, unknowns: Iterable[Unknown]) -> None:
        self.unknowns = {unknown.name: unknown for unknown in unknowns}
        self.names: dict[Term, str] = {}
        """Of the variables in scope, and of all that has been given a name."""
        self.pending: list[Term | str] = []
        """What got a name, and has yet to be explained."""
        self._helpers: dict[tuple[str, str], str] = {}
        self._twin: tuple[Hashable, str] | None = None
        self._reserved = {"X", "y", *map(self.argument, self.unknowns)}

    def __call__(self, term: Term, level: int = QUANTIFIED) -> str:
        text, own = self._written(_sugared(reduced(term)))
        return text if own >= level else f"({text})"

    def argument(self, unknown: str) -> str:
        stem, _, place = unknown.split()[0].rstrip("]").partition("[")
        return (
            name(stem.removesuffix("s") or stem) + low(str(int(place) + 1)) if place else name(stem)
        )

    def new_name(self, term: Term, wanted: Sequence[str]) -> str:
        self.names[term] = self._unused(wanted)
        return self.names[term]

    def _unused(self, wanted: Sequence[str]) -> str:
        taken = self._reserved | {*self.names.values(), *self._helpers.values()}
        numbered = (wanted[0] + low(str(i)) for i in count(2))
        return next(each for each in chain(wanted, numbered) if each not in taken)

    def letters(self, sort: Sort, context: Term) -> list[str]:
        """For a member of a list, the list's name in the singular."""
        lists = (
            t.tag.name for t in subterms([context]) if t.op == "atom" and t.tag.part == "place"
        )
        plural = next(lists, "") if sort is Sort.INDEX else ""
        return [
            *[name(plural[:-1])] * (len(plural) > 1 and plural.endswith("s")),
            *_LETTERS.get(sort, "abc"),
        ]

    @contextmanager
    def opening(self, binder: Term) -> Iterator[tuple[Term, list[Term]]]:
        v = variable(binder.tag.sort)
        self.new_name(v, self.letters(v.sort, binder))
        yield v, [_sugared(reduced(opened(body, v))) for body in binder.args]
        del self.names[v]

    @contextmanager
    def for_any_label(self, label: Hashable, written: str = "y") -> Iterator[None]:
        """Write this label as y, so that what is said once for each label can be compared."""
        outer, self._twin = self._twin, (label, written)
        yield
        self._twin = outer

    def label(self, y: Hashable) -> str:
        if self._twin is not None and self._twin[0] == y:
            return self._twin[1]
        is_signed = any(-1 in unknown.labels for unknown in self.unknowns.values())
        return ("+" * (is_signed and y == 1) + str(y)).replace("-", "−")

    def _written(self, term: Term) -> Written:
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
                return self._named(term)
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
                return (
                    f"{self(args[0], PRODUCT) if args[1:] else 1}/{self(args[-1], TIGHT)}",
                    PRODUCT,
                )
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
        return self._binder(term)

    # Points, labels and weights

    def _condition(self, term: Term, holds: bool) -> Written | None:
        """Membership and equality, which have signs of their own for the negation."""
        if (answer := self._answer(term)) is not None:
            left, y, labels = answer
            if self._twin is not None and len(labels) == 2 and y != self._twin[0] in labels:
                y, holds = self._twin[0], not holds
            return f"{left} {'=' if holds else '≠'} {'⊥' if y is None else self.label(y)}", RELATION
        if term.op == "iff" and all(answers := [*map(self._answer, term.args)]):
            (left, y, labels), (right, other, same) = sorted(answers, key=str)  # type: ignore[misc]
            if y == other and len(labels) == 2 and {*labels} == {*same}:
                return f"{left} {'=' if holds else '≠'} {right}", RELATION
        if term.op == "eq":
            return (" = " if holds else " ≠ ").join(self(each, SUM) for each in term.args), RELATION
        if (membership := self._membership(term)) is not None:
            return f"{self(membership[0], SUM)} {'∈' if holds else '∉'} {membership[1]}", RELATION
        return None

    def _answer(self, term: Term) -> tuple[str, Hashable, Sequence[Hashable]] | None:
        """For h(x) = y: h(x), y, and the labels if h has one of them at every point."""
        if term.op == "atom" and term.tag.part == "label":
            unknown = self.unknowns[term.tag.name]
            is_total = unknown.of.__name__ != "PartialClassifier"
            return self._at_a_point(term), term.tag.label, unknown.labels * is_total
        if (
            term.op == "eq"
            and term.args[0].tag == ("library", "label")
            and term.args[1].op == "constant"
        ):
            return self(term.args[0]), int(term.args[1].tag), _total_labels(term.args[0].args[1])
        part = term.args[0] if term.op == "apply" else term
        if part.tag in (("library", "region"), ("library", "abstains")) and part is not term:
            y = part.args[2].tag if part.args[2:] and part.args[2].op == "constant" else None
            if part.tag.text == "abstains" or y is not None:
                labels = () if y is None else _total_labels(part.args[1])
                return f"{self(part.args[1], TIGHT)}({self(term.args[1])})", y and int(y), labels
        return None

    def _membership(self, term: Term) -> tuple[Term, str] | None:
        if term.op == "apply" and term.sort is Sort.BOOL:
            return term.args[1], self(term.args[0], SUM)
        if term.op != "atom" or term.tag.part not in ("member", "edge", "place"):
            return None
        if term.tag.part == "edge":
            return term.args[-1], f"{self._owner(term, 2)}({self(term.args[-2])})"
        return term.args[-1], self._owner(term, 1)

    def _owner(self, atom: Term, points: int) -> str:
        """A member of a class or a list is written as its index is."""
        return self(atom.args[0]) if atom.args[points:] else self.argument(atom.tag.name)

    def _at_a_point(self, atom: Term, *more: str) -> str:
        return f"{self._owner(atom, 1)}({', '.join([self(atom.args[-1]), *more])})"

    def _value(self, term: Term) -> str:
        if term.op == "apply" and term.args[0].tag == ("library", "weights"):
            _, whole, *label = term.args[0].args
            scale = (
                ""
                if bare(whole).op != "bundle" or bare(whole).args[0] is ONE
                else f"{self(bare(whole).args[0], TIGHT)} · "
            )
            return f"{scale}{self(whole, TIGHT)}({', '.join([self(term.args[1]), *(self.label(y.tag) for y in label)])})"
        if term.op == "apply":
            return f"{self(term.args[0], TIGHT)}({self(term.args[1])})"
        if term.tag.part == "weight":
            return self._at_a_point(
                term, *[self.label(term.tag.label)] * (term.tag.label is not None)
            )
        if term.tag.name not in self.unknowns:
            return self.new_name(term, self.letters(term.sort, term))
        return f"|{self._owner(term, 0)}|" if term.tag.part == "size" else self._owner(term, 0)

    def _bundle(self, term: Term) -> Written:
        x = variable(Sort.POINT)
        at = self.new_name(x, _LETTERS[Sort.POINT])
        parts = zip(term.tag, term.args[term.sort is Sort.MEASURE :], strict=True)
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
            return (
                (indicator, TIGHT)
                if yes is ONE
                else (f"{indicator} · {self(yes, PRODUCT)}", PRODUCT)
            )
        return (
            f"{self(yes, SUM)}{words(' if ')}{self(condition, OR)}, {words('else ')}{self(no, SUM)}",
            QUANTIFIED,
        )

    def _product(self, factors: Sequence[Term]) -> Written:
        if factors[0] is MINUS_ONE and factors[1].op == "maximum":
            return self._extremum(factors[1], "min", MINUS_ONE)
        if factors[0].op == "constant" and factors[0].tag < 0:
            return f"−{self(b.mul(MINUS_ONE, *factors), PRODUCT)}", SUM
        powers = {f: factors.count(f) for f in factors}
        written = [
            self(f, PRODUCT) if n == 1 else self(f, TIGHT) + high(str(n)) for f, n in powers.items()
        ]
        return " · ".join(written), PRODUCT

    def _sum(self, term: Term) -> Written:
        waiting, written = _summands(term), []
        while waiting:
            sign, first = waiting[0]
            twins = self._twins([each for s, each in waiting if s == sign])
            text, used = twins or (self(first, PRODUCT), [first])
            written.append(f"{sign} {text}")
            for each in used:
                waiting.remove((sign, each))
        return " ".join(written).removeprefix("+ "), SUM if written[1:] else PRODUCT

    def _twins(self, summands: Sequence[Term]) -> tuple[str, list[Term]] | None:
        """The first summand and its like for each other label, written as one."""
        labels = next((unknown.labels for unknown in self.unknowns.values() if unknown.labels), ())
        if self._twin is not None or not any(
            t.op in ("sum", "ite") for t in subterms(summands[:1], inside=False)
        ):
            return None
        texts = {}
        for y in labels:
            with self.for_any_label(y):
                texts[y] = {self(each, PRODUCT): each for each in reversed(summands)}
        for y, own in texts.items():
            text = next((text for text, each in own.items() if each is summands[0]), "")
            found = [texts[other].get(text) for other in labels]
            if None not in found and len({*found}) == len(labels):
                return self._without_label(summands[0], y) or _over_labels(text), found  # type: ignore[return-value]
        return None

    def _without_label(self, indicator: Term, y: Hashable) -> str | None:
        """Σ_y 𝟙[c(x) = y ∧ φ(y)] is 𝟙[φ(c(x))]."""
        if indicator.op != "ite" or indicator.args[1:] != (ONE, ZERO):
            return None
        conditions = b.conjuncts(indicator.args[0])
        for each in conditions:
            answer = self._answer(each.args[0] if each.op == "not" else each)
            with self.for_any_label(y):
                if answer is None or not answer[2] or self(each) != f"{answer[0]} = y":
                    continue
            with self.for_any_label(y, answer[0]):
                return f"𝟙[{self(conjunction(c for c in conditions if c is not each))}]"
        return None

    # Binders

    def _range(self, v: Term, guard: Term) -> tuple[str, list[Term]]:
        """ "x ∈ A", where the guard starts so, and the rest of the guard."""
        conditions = [*b.conjuncts(guard)]
        for each in conditions:
            membership = None if self._answer(each) else self._membership(each)
            if membership and membership[0] is v and v not in subterms(each.args[:-1]):
                return f"{self(v)} ∈ {membership[1]}", [c for c in conditions if c is not each]
        return self(v) + " ⊆ X" * (v.sort is Sort.SET), conditions

    def _binder(self, term: Term) -> Written:
        if term.op == "maximum":
            return self._extremum(term, "max", ONE)
        if term.op == "choice":
            return self._choice(term)
        if term.op == "integral":
            return self._binder(make("sum", Sort.REAL, term.tag, [b.mul(*term.args[::-1])]))
        with self.opening(term) as (v, [body]):
            if term.op == "lambda":
                if body.op == "constant" and body.sort is Sort.BOOL:
                    return "X" if body is TRUE else "∅", TIGHT
                if (whole := self._range(v, body))[1] == [] and body.sort is Sort.BOOL:
                    return whole[0].partition(" ∈ ")[2], SUM
                is_set = body.sort is Sort.BOOL
                return (
                    (f"{{{self(v)} : {self(body)}}}", TIGHT)
                    if is_set
                    else (f"{self(v)} ↦ {self(body)}", QUANTIFIED)
                )
            if term.op == "sum":
                guard, value = (
                    body.args[:2] if body.op == "ite" and body.args[2] is ZERO else (TRUE, body)
                )
                among, rest = self._range(v, guard)
                rest = [each for each in rest if not _is_support(each, value)]
                summand = b.ite(conjunction(rest), value, ZERO)
                return f"Σ{low(among)} {self(summand, PRODUCT)}", PRODUCT
            guard = body if term.op == "exists" else body.args[0] if body.op == "implies" else TRUE
            among, rest = self._range(v, guard)
            if term.op == "exists":
                return f"∃{among}{f': {self(conjunction(rest))}' * bool(rest)}", QUANTIFIED
            if guard is not TRUE and not rest and " ∈ " in among:
                larger, more = self._range(v, body.args[1])
                if not more and " ∈ " in larger:
                    return f"{among.partition(' ∈ ')[2]} ⊆ {larger.partition(' ∈ ')[2]}", RELATION
            if guard is not TRUE:
                body = conjunction(rest), body.args[1]
                return (
                    f"∀{among}: {f'{self(body[0], OR)} ⇒ ' * bool(rest)}{self(body[1], OR * bool(rest))}",
                    QUANTIFIED,
                )
            return f"∀{among}: {self(body)}", QUANTIFIED

    def _choice(self, term: Term) -> Written:
        if term.free:
            with self.opening(term) as (v, [guard, key]):
                if key.op == "constant":
                    return f"{operator('first')}{{{self.among(v, guard)}}}", TIGHT
                return (
                    f"{operator('argmax')}{low(self.among(v, guard))} {self(key, PRODUCT)}",
                    PRODUCT,
                )
        if normal(term) not in self.names:
            self.pending.append(term)
            self.new_name(
                normal(term), [each + high("*") for each in self.letters(term.sort, term)]
            )
        return self.names.setdefault(term, self.names[normal(term)]), TIGHT

    def among(self, v: Term, guard: Term) -> str:
        among, rest = self._range(v, guard)
        return among + f": {self(conjunction(rest))}" * bool(rest)

    def _extremum(self, term: Term, which: str, sign: Term) -> Written:
        with self.opening(term) as (v, [guard, _]):
            key = self(b.mul(sign, opened(term.args[1], v)), PRODUCT)
            return f"{operator(which)}{low(self.among(v, guard))} {key}", PRODUCT

    # Names

    def _named(self, term: Term) -> Written:
        (kind, text), (meaning, *shown) = term.tag, term.args
        if kind == "argument":
            return self(shown[0]) if shown else self.argument(text), TIGHT
        if kind == "function":
            return self._helper(term)
        if kind == "variable":
            inner = reduced(meaning)
            is_alias = inner.op in ("constant", "atom") or (
                inner.op == "named" and inner.tag.kind in ("argument", "variable")
            )
            if not text or term.free or is_alias:
                return self._written(_sugared(reduced(meaning)))
            self.pending.append(term)
            return self.new_name(term, [name(text)]), TIGHT
        shown = [each for each in shown if not _is_the_space(each) or text in _LIBRARY]
        if text == "region" and shown[1:]:
            y = self.label(int(shown[1].tag)) if shown[1].op == "constant" else self(shown[1])
            return f"{self(shown[0], TIGHT)}{high('−1')}({y})", TIGHT
        if text == "weight":
            point = [self.label(int(t.tag)) if t.op == "constant" else self(t) for t in shown[1:]]
            return f"{self(shown[0], TIGHT)}({', '.join(point)})", TIGHT
        if text in ("selective", "cascade") and self._is_the_only(shown[-1]):
            shown = shown[:-1]
            if text == "selective":
                return f"G{low(self(shown[0]))}", TIGHT
        if text in _LIBRARY:
            template, level = _LIBRARY[text]
            return template.format(*map(self._place, shown)), level
        if not shown or text in ("region", "weights", "Region", "from_regions"):
            return self._written(_sugared(reduced(meaning)))
        return f"{operator(_OPERATORS.get(text, text))}({', '.join(map(self, shown))})", TIGHT

    def _place(self, term: Term) -> _Tight:
        place = _Tight(self(term))
        place.tight = self(term, TIGHT)
        return place

    def _is_the_only(self, U: Term) -> bool:
        relations = [u for u in self.unknowns.values() if u.of.__name__ == "Perturbation"]
        return U.op == "named" and U.tag.kind == "argument" and len(relations) == 1

    def _helper(self, call: Term) -> Written:
        """A user's function is defined once, for any arguments."""
        meaning, *shown = call.args
        shown = [reduced(each) for each in shown if not _is_the_space(each)]
        parameters = {
            each: make("variable", each.sort, ("parameter", i)) for i, each in enumerate(shown)
        }
        body = replaced(meaning, parameters)
        if (
            body.free != {*parameters.values()}
            or len(parameters) < len(shown)
            or any(t.op in ("constant", "bundle") for t in shown)
        ):
            return self._written(_sugared(reduced(meaning)))
        outer, reserved = dict(self.names), self._reserved
        own = (t.tag.text for t in _visible(body) if t.op == "named" and t.tag.kind == "argument")
        self._reserved = {"X", "y", *map(self.argument, own)}
        self.names = {t: each for t, each in outer.items() if not t.free}
        head = ", ".join(self.new_name(p, self.letters(p.sort, p)) for p in parameters.values())
        twin, self._twin, self._reserved = self._twin, None, reserved
        key = call.tag.text, f"({head}) {'⇔' if call.sort is Sort.BOOL else '='} {self(body)}"
        self.names, self._twin = (
            outer | {t: each for t, each in self.names.items() if not t.free},
            twin,
        )
        if key not in self._helpers:
            self._helpers[key] = self._unused([name(call.tag.text)])
            self.pending.append(self._helpers[key] + key[1])
        return f"{self._helpers[key]}({', '.join(map(self, shown))})", TIGHT

    def definition(self, variable: Term) -> str:
        return f"{self(variable)} {'⇔' if variable.sort is Sort.BOOL else '='} {self(variable.args[0])}"


def _visible(term: Term) -> Iterator[Term]:
    yield term
    is_library = term.op == "named" and term.tag.kind in ("library", "argument")
    for arg in term.args[is_library:]:
        yield from _visible(arg)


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
        first = t.args[0] if t.op == "mul" else t
        return (
            first.op == "constant"
            and first.tag < 0
            and not (t.op == "mul" and t.args[1].op == "maximum")
        )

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
    return bundle.tag if somewhere is TRUE else ()  # type: ignore[no-any-return]


def _is_support(condition: Term, value: Term) -> bool:
    """Whether it says only that a factor of the value is positive, which a sum need not say."""
    factors = value.args if value.op == "mul" else [value]
    weights = filter(is_weight, map(normal, factors))
    return any(meaning(condition) is b.lt(ZERO, weight) for weight in weights)


def _is_the_space(term: Term) -> bool:
    return term.op == "lambda" and term.args[0] is TRUE
