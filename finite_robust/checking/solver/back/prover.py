"""The search for a proof of one obligation, on every finite space.

Arithmetic proposes values of the sums that would break the goal. A linear program separates them
from what has been seen at single points, and z3 proves that inequality at a generic point, or shows
a point where it fails. The inequalities that survive are the proof.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from finite_robust.checking.solver.back import axioms, polynomials
from finite_robust.checking.solver.back.cones import Cone, groups, lemma
from finite_robust.checking.solver.back.grounding import Grounding
from finite_robust.checking.solver.back.polynomials import clearing
from finite_robust.checking.solver.back.proposals import Model
from finite_robust.checking.solver.back.session import Session, Solver, Undecided
from finite_robust.checking.solver.back.smt import Arithmetic, Logic
from finite_robust.checking.solver.back.view import View
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.obligations import Argument, Fact, Obligation
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, Term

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


class _Search:
    def __init__(self, session: Session, facts: Sequence[Fact], grounding: Grounding) -> None:
        self._session, self._grounding = session, grounding
        self._arithmetic, self._logic = Solver(session, Arithmetic()), Solver(session, Logic())
        self._facts: dict[Term, Fact] = {}
        self._cleared: set[Term] = set()
        self._consistent: set[frozenset[Term]] = set()
        self._lifts: list[Term] = []
        self._cones: list[Cone] = []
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
                    if not self._refute(Model(self._arithmetic)):
                        break
                else:
                    return tuple(self._facts.values())
            except Undecided:
                gave_up = True
        raise Undecided if gave_up else NoProof

    def _stages(self) -> Iterator[None]:
        """Each stage gives the search more to work with, and makes it slower."""
        self._learn(self._grounding.facts(self._stated, thorough=False))
        self._learn(axioms.of_powers(self._facts))
        yield from self._cones_for(with_signs=False)
        if self._learn([*axioms.of_supports(self._facts), *axioms.of_points(self._facts)]):
            yield from self._cones_for(with_signs=True)
        is_more = self._learn(self._grounding.facts(self._stated, thorough=True))
        if self._learn(axioms.of_points(self._facts)) or is_more:
            self._learn(axioms.of_supports(self._facts))
            yield from self._cones_for(with_signs=True)
        if self._learn(axioms.of_failures(self._facts)):
            self._learn(axioms.of_supports(self._facts))
            yield from self._cones_for(with_signs=True)

    def _cones_for(self, *, with_signs: bool) -> Iterator[None]:
        """Small cones first. Then those in which a lemma may compare weights, and scale a sum."""
        integrals = axioms.leaves(self._facts, "integral")
        self._learn(lemma([(1, ONE, each)]) for each in integrals if is_indicator(each.args[1]))
        self._view = view = View(list(self._facts), with_signs=with_signs)
        factors = view.factors[:_MOST_FACTORS] if integrals else []
        for term in *view.fixed, *factors:
            self._arithmetic.encoding.watched(term)
        small, large = groups(integrals, []), groups(integrals, list(view.sentences))
        self._lifts, self._cones = [], [Cone(self._session, some, []) for some in small]
        if not (factors and any(cone.is_round for cone in self._cones)):
            yield
        if factors or large != small:
            self._lifts, self._cones = factors, [Cone(self._session, s, factors) for s in large]
            yield

    def _refute(self, model: Model) -> bool:
        """Learn something that the model breaks, if there is anything."""
        needed = [f for f, fact in self._facts.items() if fact.reason not in ("pointwise", "logic")]
        literals = model.reasons([*needed, *self._view.fixed], self._view.sentences)
        given = [each for each in literals if {each, b.not_(each)} & self._view.sentences.keys()]
        if given and frozenset(given) not in self._consistent:
            if self._logic.attempt(given) is False:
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
