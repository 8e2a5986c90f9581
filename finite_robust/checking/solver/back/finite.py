"""Formulas spelled out on n points, and an instance that meets them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise
from typing import Any

from finite_robust.checking.solver.back.polynomials import clearing, divides, weighted
from finite_robust.checking.solver.back.session import NoAnswer, Session, Solver
from finite_robust.checking.solver.back.smt import Arithmetic
from finite_robust.checking.solver.front.unknowns import concrete, marked_labels
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import compared, normal
from finite_robust.checking.solver.logic.obligations import Unknown
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Sort,
    Symbol,
    Term,
    TooLarge,
    atom,
    is_weight,
    make,
    number,
)
from finite_robust.core.classifier import Classifier
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass

_MOST_MEMBERS = 8
_FEW_MEMBERS = 5
_MOST_EXAMPLES = 8
_MOST_TERMS = 60_000
_LARGEST_POWER = 8
_DENOMINATORS = range(1, 13)
_TIDYING = 0.1


def element(sort: Sort, value: int) -> Term:
    """The point or index with this number, or the set with these bits."""
    return make("constant", sort, value)


class Finite:
    def __init__(self, session: Session, points: int, unknowns: Sequence[Unknown]) -> None:
        self._session, self.points, self._unknowns = session, points, unknowns
        self._classes = [each for each in unknowns if each.of is HypothesisClass]
        members = max((len(each.labels) ** points for each in self._classes), default=_FEW_MEMBERS)
        self._places = members if members <= _MOST_MEMBERS else _FEW_MEMBERS
        self.leaves_out = self._places < members
        """Whether it misses some instances on these points: large classes, samples or powers."""
        self._done: dict[tuple[Any, ...], Term] = {}
        self._atoms: dict[Term, None] = {}
        self._is_ordered = False
        self._solver = Solver(session, Arithmetic())
        self._cleared: set[Term] = set()
        self._values: dict[Term, Any] = {}

    def _elements(self, sort: Sort) -> list[Term]:
        count = {Sort.POINT: self.points, Sort.INDEX: self._places, Sort.SET: 2**self.points}[sort]
        return [element(sort, value) for value in range(count)]

    def spelled(self, term: Term, at: tuple[Term, ...] = ()) -> Term:
        """A term in normal form with no binder left. `at` has the values of its loose variables."""
        if term.op in ("constant", "bound"):
            return at[term.tag] if term.op == "bound" else term
        key = (term, *(at[index] for index, _ in sorted(term.loose)))
        if key not in self._done:
            if len(self._done) > _MOST_TERMS:
                raise TooLarge
            self._done[key] = self._bound(term, at) if term.binds else self._applied(term, at)
        return self._done[key]

    def _bound(self, term: Term, at: tuple[Term, ...]) -> Term:
        elements = self._elements(term.tag.sort)
        rows = [[self.spelled(arg, (each, *at)) for arg in term.args] for each in elements]
        if term.op == "forall":
            return b.and_(*(body for [body] in rows))
        if term.op == "integral":
            return b.add(*(weighted(body, weight) for weight, body in rows))
        if term.op == "choice":
            self._is_ordered = True
            self.leaves_out |= term.tag.sort is Sort.SET  # it breaks ties in an order of its own
        seen, best, top = rows[0][0], elements[0], rows[0][1]
        for each, (guard, key) in zip(elements[1:], rows[1:], strict=True):
            wins = b.and_(guard, b.implies(seen, b.not_(compared(b.le, key, top))))
            seen, best, top = b.or_(seen, guard), b.ite(wins, each, best), b.ite(wins, key, top)
        return best if term.op == "choice" else top

    def _applied(self, term: Term, at: tuple[Term, ...]) -> Term:
        args = [self.spelled(arg, at) for arg in term.args]
        if term.op in ("atom", "apply") or (term.op == "eq" and args[0].sort is not Sort.REAL):
            return self._on_elements(term, args)
        if term.op == "power":
            self.leaves_out = True
            cases = (
                (b.eq(args[1], number(n)), b.mul(*args[:1] * n)) for n in range(_LARGEST_POWER + 1)
            )
            return reduce(lambda rest, case: b.ite(case[0], case[1], rest), cases, ZERO)
        relation = {"le": b.le, "eq": b.eq}.get(term.op)
        return compared(relation, *args) if relation else b.rebuild(term, args)

    def _on_elements(self, term: Term, args: list[Term]) -> Term:
        """An element that depends on conditions splits the atom into its cases."""
        for i, arg in enumerate(args):
            if arg.op == "ite":
                sides = (
                    self._on_elements(term, [*args[:i], each, *args[i + 1 :]])
                    for each in arg.args[1:]
                )
                return b.ite(arg.args[0], *sides)
        if term.op != "atom":
            return b.eq(*args) if term.op == "eq" else b.truth(bool(args[0].tag >> args[1].tag & 1))
        return self._atom(term.tag, term.sort, *args)

    def _atom(self, symbol: Symbol, sort: Sort, *args: Term) -> Term:
        if sort in (Sort.BOOL, Sort.REAL):
            self._atoms[found := atom(symbol, sort, *args)] = None
            return found
        self._is_ordered |= sort is Sort.POINT
        chosen, *others = self._elements(sort)
        for each in others:
            chosen = b.ite(
                self._atom(symbol._replace(label=each.tag), Sort.BOOL, *args), each, chosen
            )
        return chosen

    def _conventions(self) -> Iterable[Term]:
        """What every concrete instance meets, and the symbolic formulas leave unsaid."""
        for each in list(self._atoms):
            if each.tag.part == "size" and self._counts(each):
                self.leaves_out = True
                weights = [w for w in self._atoms if is_weight(w) and w.tag.name == each.tag.name]
                ways = (
                    b.and_(b.eq(each, number(m)), *(_multiple(w, m) for w in weights))
                    for m in range(1, _MOST_EXAMPLES + 1)
                )
                yield b.or_(*ways)
        for H in self._classes:
            yield from self._distinct(H)
        yield from (b.le(ZERO, each) for each in self._atoms if is_weight(each))

    def _counts(self, size: Term) -> bool:
        """Whether the size of a sample matters. Its type alone only bounds it from below."""
        users = (t for t in self._done.values() if size in t.args)
        return any(term is not b.le(ONE, size) for term in users)

    def _distinct(self, H: Unknown) -> Iterable[Term]:
        places = self._elements(Sort.INDEX)
        is_in = [self._atom(Symbol(H.name, "place"), Sort.BOOL, k) for k in places]
        yield from (b.implies(later, earlier) for earlier, later in pairwise(is_in))

        def labels(k: Term) -> Iterable[Term]:
            for x in self._elements(Sort.POINT):
                earlier = FALSE
                for y in marked_labels(H._replace(of=Classifier)):
                    mark = self._atom(Symbol(H.name, "label", y), Sort.BOOL, k, x)
                    yield b.and_(mark, b.not_(earlier))
                    earlier = b.or_(earlier, mark)

        for (_, j), (inside, k) in combinations(zip(is_in, places, strict=True), 2):
            yield b.implies(inside, b.not_(b.and_(*map(b.iff, labels(j), labels(k)))))

    def _sorted_points(self) -> Iterable[Term]:
        """Renaming the points changes nothing, so their labels and memberships may be sorted."""
        is_unary = (
            t
            for t in self._atoms
            if t.sort is Sort.BOOL and [a.sort for a in t.args] == [Sort.POINT]
        )
        symbols = list(dict.fromkeys(term.tag for term in is_unary))
        for x, z in pairwise(self._elements(Sort.POINT)):
            ordered = TRUE
            for symbol in reversed(symbols):
                p, q = self._atom(symbol, Sort.BOOL, x), self._atom(symbol, Sort.BOOL, z)
                ordered = b.ite(b.iff(p, q), ordered, p)
            yield ordered

    def require(self, formula: Term) -> None:
        """Take a formula, with its notation, to hold. Call it once."""
        formulas = [self.spelled(normal(formula))]
        formulas += [*([] if self._is_ordered else self._sorted_points()), *self._conventions()]
        self._add(formulas)
        for each in self._atoms:
            self._solver.encoding.watched(each)

    def _add(self, formulas: Sequence[Term]) -> None:
        self._solver.add(*formulas, *(fact.formula for fact in clearing(formulas, self._cleared)))

    def solve(self, assuming: Sequence[Term] = (), patience: float = 1) -> bool:
        """Whether there is a model that also meets these spelled formulas."""
        self._solver.add(*(fact.formula for fact in clearing(assuming, self._cleared)))
        if not self._solver.satisfiable(assuming, patience):
            return False
        read = {Sort.BOOL: self._solver.holds, Sort.REAL: self._solver.value}
        self._values = {each: read[each.sort](each) for each in self._atoms}
        self._is_rational = self._solver.is_rational
        return True

    def _tries(self, assuming: Sequence[Term]) -> bool:
        with suppress(NoAnswer):
            return self.solve(assuming, _TIDYING)
        return False

    def tidy(self, assuming: Sequence[Term] = ()) -> bool:
        """Few edges and small denominators. Whether the values are all fractions in the end."""
        kept = list(assuming)
        for each in [t for t in self._atoms if t.tag.part in ("edge", "member", "place")]:
            if not self._values[each] or self._tries([*kept, b.not_(each)]):
                kept.append(b.not_(each))
        weights = list(filter(is_weight, self._atoms))
        for denominator in _DENOMINATORS if weights else ():
            if self._tries(attempt := [*kept, *(_multiple(each, denominator) for each in weights)]):
                kept = attempt
                break
        for each in [term for term in self._atoms if term.sort is Sort.REAL]:
            value = self._values[each]
            near = (value.limit_denominator(limit) for limit in (1, 2, 4, 10, 100, 10**4, 10**9))
            for candidate in dict.fromkeys(near):
                pinned = b.eq(each, number(candidate))
                if (candidate == value and self._is_rational) or self._tries([*kept, pinned]):
                    kept.append(pinned)
                    break
        return self._is_rational

    def comes_close_to(self, objective: Term, value: Fraction) -> bool:
        """Whether the value is shown to be the least bound of a spelled objective."""
        return not divides(b.le(ZERO, objective)) and self._solver.supremum(objective) == value

    def item(self, unknown: Unknown, place: int) -> Any:
        """One element of a list of any length."""
        return self.concrete(unknown._replace(many=False), place)

    def value(self, term: Term) -> Any:
        """Of a spelled term, in the last model."""
        values = {
            each: b.truth(v) if type(v) is bool else number(v) for each, v in self._values.items()
        }

        def evaluated(t: Term) -> Term:
            if t not in values:
                unset = FALSE if t.sort is Sort.BOOL else ZERO
                values[t] = unset if t.op == "atom" else b.rebuild(t, [*map(evaluated, t.args)])
            return values[t]

        return evaluated(term).tag

    def concrete(self, unknown: Unknown, *index: int) -> Any:
        sorts = {"value": Sort.REAL, "size": Sort.REAL, "weight": Sort.REAL}
        indexed = int(unknown.many or unknown.of is HypothesisClass) + len(index)

        def part(symbol: Symbol, *places: int) -> Any:
            sort = sorts.get(symbol.part, Sort.BOOL)
            if symbol.part == "value" and unknown.of not in (Fraction, int):
                sort = Sort.BOOL if unknown.of is bool else Sort.POINT
            args = [
                element(Sort.INDEX if i < indexed else Sort.POINT, v) for i, v in enumerate(places)
            ]
            term = self._atom(symbol, sort, *args)
            return self._values.get(term, 0) if term.op == "atom" else self.value(term)

        return concrete(unknown, line(self.points), self._places, part, *index)


def _multiple(weight: Term, denominator: int) -> Term:
    return b.or_(*(b.eq(weight, number(Fraction(k, denominator))) for k in range(denominator + 1)))
