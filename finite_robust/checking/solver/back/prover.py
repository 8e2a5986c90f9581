"""The search for a proof of one obligation, on every finite space.

Arithmetic proposes values of the sums that would break the goal. A linear program separates them
from what has been seen at single points, and z3 proves that inequality at a generic point, or shows
a point where it fails. The inequalities that survive are the proof.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import prod

from finite_robust.checking.solver.back import polynomials
from finite_robust.checking.solver.back.cones import Cone, groups, lemma
from finite_robust.checking.solver.back.grounding import Grounding
from finite_robust.checking.solver.back.polynomials import clearing, is_comparison
from finite_robust.checking.solver.back.session import Exhausted, Session, Solver, Undecided
from finite_robust.checking.solver.back.smt import (
    Arithmetic,
    Logic,
    divides,
    has_terms,
    is_settled_by_instances,
    skeleton,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Argument, Fact, Obligation
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Sort,
    Term,
    bound,
    is_leaf,
    is_weight,
    make,
    subterms,
)

_MOST_FACTORS = 3
_MOST_TRIES = 60


class NoProof(Exception):  # noqa: N818
    """The facts allow values that break the goal, and no inequality at a point rules them out."""


def prove(session: Session, obligation: Obligation) -> Argument:
    """An argument, or else `NoProof` or `Undecided`."""
    facts = [Fact(normal(each.formula), "premise", premise=each) for each in obligation.premises]
    facts.append(Fact(b.not_(normal(obligation.goal)), "denial"))
    if b.and_(*(fact.formula for fact in facts)) is FALSE:
        return Argument(obligation, tuple(facts))
    stated = [obligation.goal, *(each.formula for each in obligation.premises)]
    return Argument(obligation, _Search(session, facts, Grounding(stated)).run())


class _Model:
    """Values that arithmetic proposes."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.holds, self.value = cache(self._holds), cache(self._value)

    def _holds(self, formula: Term) -> bool:
        match formula.op:
            case "constant":
                return formula is TRUE
            case "not":
                return not self.holds(formula.args[0])
            case "and":
                return all(map(self.holds, formula.args))
            case "iff":
                return self.holds(formula.args[0]) == self.holds(formula.args[1])
        return self._solver.holds(formula)

    def _value(self, term: Term) -> Fraction:
        match term.op:
            case "constant":
                return Fraction(term.tag)
            case "add" | "mul":
                return Fraction((sum if term.op == "add" else prod)(map(self.value, term.args)))
            case "ite":
                return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        return self._solver.value(term)

    def reasons(self, formulas: Iterable[Term], costly: set[Term]) -> list[Term]:
        """Literals that hold and make the formulas hold. It avoids the costly where it can."""
        found: dict[Term, None] = {}
        seen: set[Term] = set()

        def cost(formula: Term) -> tuple[bool, int]:
            return formula not in seen, len(costly.intersection(subterms([formula], inside=False)))

        def visit(term: Term) -> None:
            if term in seen:
                return
            seen.add(term)
            if term.sort is Sort.BOOL and (is_leaf(term) or is_comparison(term)):
                found[term if self.holds(term) else b.not_(term)] = None
            if is_leaf(term) or (is_comparison(term) and divides(term)):
                return
            if term.op == "and" and not self.holds(term):
                visit(min((arg for arg in term.args if not self.holds(arg)), key=cost))
            elif term.op == "ite":
                visit(term.args[0])
                visit(term.args[1 if self.holds(term.args[0]) else 2])
            else:
                for arg in term.args:
                    visit(arg)

        for formula in formulas:
            visit(formula)
        return list(found)


class _Search:
    def __init__(self, session: Session, facts: Sequence[Fact], grounding: Grounding) -> None:
        self._session, self._grounding = session, grounding
        self._arithmetic, self._logic = Solver(session, Arithmetic()), Solver(session, Logic())
        self._facts: dict[Term, Fact] = {}
        self._cleared: set[Term] = set()
        self._consistent: set[frozenset[Term]] = set()
        self._knows_signs = False
        self._stated = [fact.formula for fact in facts]
        self._learn(facts)

    def _learn(self, facts: Iterable[Fact]) -> bool:
        """Whether any of them is new."""
        new = {
            f.formula: f for f in facts if f.formula not in self._facts and f.formula is not TRUE
        }
        new |= {fact.formula: fact for fact in clearing(new, self._cleared)}
        self._facts |= new
        self._arithmetic.add(*new)
        return bool(new)

    def run(self) -> tuple[Fact, ...]:
        gave_up = False
        for _ in self._stages():
            try:
                while self._arithmetic.satisfiable():
                    if not self._refute(_Model(self._arithmetic)):
                        break
                else:
                    return tuple(self._facts.values())
            except Exhausted:
                raise
            except Undecided:
                gave_up = True
        raise Undecided if gave_up else NoProof

    def _stages(self) -> Iterator[None]:
        """Each stage gives the search more to work with, and makes it slower."""
        self._learn(self._grounding.facts(self._stated, thorough=False))
        self._learn(self._of_powers())
        self._prepare(lifted=False)
        if not (self._factors and any(cone.is_round for cone in self._cones)):
            yield
        if self._factors and self._cones:
            self._prepare(lifted=True)
            yield
        self._knows_signs = True
        if self._learn([*self._of_supports(), *self._of_points()]) or self._factors:
            self._prepare(lifted=True)
            yield
        is_more = self._learn(self._grounding.facts(self._stated, thorough=True))
        if self._learn([*self._of_points(), *self._of_failures()]) or is_more:
            self._learn(self._of_supports())
            self._prepare(lifted=True)
            yield

    def _leaves(self, op: str) -> list[Term]:
        return [term for term in subterms(self._facts, inside=False) if term.op == op]

    def _prepare(self, *, lifted: bool) -> None:
        """Sort the facts' leaves into sums, and sentences that a lemma may rest on."""
        self._learn(
            lemma([(1, ONE, s)]) for s in self._leaves("integral") if is_indicator(s.args[1])
        )
        integrals = self._leaves("integral")
        top = list(subterms(self._facts, inside=False))
        sentences = [
            t
            for t in top
            if t.sort is Sort.BOOL and is_leaf(t) and not (t.binds and is_settled_by_instances(t))
        ]
        inside = list(
            subterms(arg for term in (*integrals, *sentences) if term.binds for arg in term.args)
        )
        numbers = [term for term in inside if term.sort is Sort.REAL and is_leaf(term)]
        patterns = {skeleton(term)[0] for term in numbers}

        def is_inner(leaf: Term) -> bool:
            return is_weight(leaf) or skeleton(leaf)[0] in patterns

        for term in top:
            if is_comparison(term):
                leaves = [
                    t
                    for t in subterms(term.args, inside=False)
                    if t.sort is Sort.REAL and is_leaf(t)
                ]
                if not leaves or (
                    any(map(is_inner, leaves)) and all(is_inner(t) or not t.binds for t in leaves)
                ):
                    sentences.append(term)
            elif term.op == "forall" and term.tag.sort is Sort.INDEX and term not in sentences:
                if all(is_inner(t) for t in subterms(term.args) if t.op == "integral"):
                    sentences.append(term)
        self._factors = [term for term in numbers if not term.loose and not is_weight(term)]
        signs = (
            each for f in self._factors for each in (b.le(ZERO, f), b.le(f, ZERO), b.le(f, ONE))
        )
        closed = (
            t
            for t in subterms(s.args[1] for s in integrals)
            if t.sort is Sort.BOOL and not t.loose and (is_leaf(t) or is_comparison(t))
        )
        self._fixed = list(dict.fromkeys([*(signs if self._knows_signs else ()), *closed]))
        """A lemma may need these, though the facts do not."""
        for formula in self._fixed:
            self._arithmetic.encoding.watched(formula)
        self._sentences = {*sentences, *self._fixed}
        factors = self._factors[:_MOST_FACTORS] if lifted else []
        for factor in factors:
            self._arithmetic.encoding.watched(factor)
        self._lifts = factors
        self._cones = [Cone(self._session, some, factors) for some in groups(integrals, sentences)]

    def _of_powers(self) -> Iterator[Fact]:
        powers = self._leaves("power")
        for power in powers:
            base, exponent = power.args
            laws = [
                b.implies(b.le(ZERO, base), b.le(ZERO, power)),
                b.implies(b.eq(exponent, ZERO), b.eq(power, ONE)),
            ]
            laws.append(b.implies(b.and_(b.le(ZERO, base), b.le(base, ONE)), b.le(power, ONE)))
            for other in powers:
                if other.args[0] is base and other is not power:
                    is_next = b.eq(other.args[1], b.add(exponent, ONE))
                    laws.append(b.implies(is_next, b.eq(other, b.mul(base, power))))
            yield Fact(b.implies(b.le(ZERO, exponent), b.and_(*laws)), "power", (power,))

    def _of_supports(self) -> Iterator[Fact]:
        for integral in self._leaves("integral"):
            if is_indicator(integral.args[1]):
                is_large = b.le(ONE, integral) if integral.args[0] is ONE else b.lt(ZERO, integral)
                formula = b.ite(has_terms(integral), is_large, b.eq(integral, ZERO))
                yield Fact(formula, "support", (integral,))

    def _of_points(self) -> Iterator[Fact]:
        for weight in filter(is_weight, self._leaves("atom")):
            *index, point = weight.args
            parts = (
                make("atom", Sort.REAL, weight.tag, [*index, bound(0)]),
                b.indicator(b.eq(bound(0), point)),
            )
            mass = make("integral", Sort.REAL, Binder(Sort.POINT), parts)
            yield Fact(b.eq(weight, mass), "point", (weight,))

    def _of_failures(self) -> Iterator[Fact]:
        """The points at which a sentence fails are a region too, and have a mass."""
        kinds = {(each.tag, each.args[0]): None for each in self._leaves("integral")}
        for sentence in self._leaves("forall"):
            for binder, weight in kinds:
                if sentence.tag == binder and not is_settled_by_instances(sentence):
                    fails = b.indicator(b.not_(sentence.args[0]))
                    mass = normal(make("integral", Sort.REAL, binder, [weight, fails]))
                    if mass.op == "integral":
                        yield lemma([(1, ONE, mass)])

    def _refute(self, model: _Model) -> bool:
        """Learn something that the model breaks, if there is anything."""
        needed = [f for f, fact in self._facts.items() if fact.reason not in ("pointwise", "logic")]
        literals = model.reasons([*needed, *self._fixed], self._sentences)
        given = [each for each in literals if {each, b.not_(each)} & self._sentences]
        if given and frozenset(given) not in self._consistent:
            if not self._logic.satisfiable(given):
                core = self._logic.core()
                return self._learn([Fact(b.not_(b.and_(*core)), "logic", tuple(core))])
            self._consistent.add(frozenset(given))
        if not self._cones:
            return False
        points = [
            [model.value(f) * model.value(s) for f, s in cone.columns] for cone in self._cones
        ]
        rows = polynomials.rows(literals, model.holds, model.value)
        return self._cut_the_branch(rows, points, given) or self._cut_the_point(points, given)

    def _cut_the_branch(
        self, rows: list[polynomials.Row], points: list[list[Fraction]], given: list[Term]
    ) -> bool:
        from finite_robust.checking.solver.back.cuts import contradicting, dot

        def expanded(term: Term) -> polynomials.Polynomial:
            return polynomials.polynomial(term, bool)

        equations = [row for row in rows if row.sign == "="]
        rows = rows + [
            row._replace(polynomial=polynomials.times(row.polynomial, expanded(factor)))
            for row in equations
            for factor in self._lifts
        ]
        columns = [[expanded(b.mul(*column)) for column in cone.columns] for cone in self._cones]
        for _ in range(_MOST_TRIES):
            vectors = [cone.vectors(given) for cone in self._cones]
            cuts = contradicting(rows, list(zip(columns, vectors, strict=True)))
            if cuts is None:
                return False
            each = [
                item
                for item in zip(self._cones, cuts, points, vectors, strict=True)
                if any(item[1])
            ]
            if all(dot(cut, point) >= 0 for _, cut, point, _ in each) or any(
                dot(cut, v) < 0 or (cone.is_round and max(map(abs, cut)) > 12)
                for cone, cut, _, seen in each
                for v in seen
            ):
                return False
            lemmas = [cone.test(cut, given) for cone, cut, _, _ in each]
            if None not in lemmas:
                return self._learn(filter(None, lemmas))
        return False

    def _cut_the_point(self, points: list[list[Fraction]], given: list[Term]) -> bool:
        from finite_robust.checking.solver.back.cuts import separating

        learned = False
        for cone, point in zip(self._cones, points, strict=True):
            while cut := separating(point, cone.vectors(given), is_round=cone.is_round):
                if (found := cone.test(cut, given)) is not None:
                    learned |= self._learn([found])
                    break
        return learned
