"""Search for the instances and witnesses from which a formula follows without quantifiers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

from finite_robust.checking.proofs import raw_terms as raw
from finite_robust.checking.proofs.exact_check import Case, is_comparison, slack, truth
from finite_robust.checking.proofs.ground_solver import GroundSolver, relevant
from finite_robust.checking.proofs.lean import arithmetic_laws, quantifier_laws, sum_laws
from finite_robust.checking.proofs.lean.syntax import LeanLaw
from finite_robust.checking.proofs.multipliers import allowance, sum_for
from finite_robust.checking.proofs.raw_terms import meaning, outside_binders, skeleton
from finite_robust.checking.solver.logic.normal_form import is_indicator
from finite_robust.checking.solver.logic.terms import Sort, Term, is_weight, subterms, variable

_MOST_WORK = 150_000
"""Counts each formula in each round, and each instance that is looked at."""
_WORK_FOR_A_ROUND = 500
_LATE = 3
_ELEMENTS = (Sort.POINT, Sort.INDEX, Sort.SET)


def needed_laws(goal: Term, hints: Iterable[LeanLaw]) -> list[LeanLaw] | None:
    """Laws that imply the goal by arithmetic and equality. None if the search finds none."""
    return _InstanceSearch(goal, hints).run()


class _InstanceSearch:
    """Each round adds the laws that the last model breaks, those about older elements first."""

    def __init__(self, goal: Term, hints: Iterable[LeanLaw]) -> None:
        self._ground = GroundSolver("equality")
        self._laws: dict[Term, LeanLaw] = {}
        self._linked: set[Term] = set()
        self._expanded: set[Term] = set()
        self._instances: dict[tuple[Term, Term], tuple[LeanLaw, Term]] = {}
        self._seen: dict[Term, int] = {}
        """Each term, with the number of instances that led to it."""
        self._elements: dict[Term, list[Term]] = {}
        self._formulas: list[Term] = []
        self._work, self._allowed = 0, allowance()
        self._powers: list[Term] = []
        self._stated: set[Term] = set()
        """The terms that were there before any difference of two counts."""
        self._assert(skeleton(raw.negation(goal)))
        for law in [*hints, *_between_sides(goal)]:
            self._add(law)

    def run(self) -> list[LeanLaw] | None:
        sources = self._broken_instances, self._products, self._expansions, self._congruences
        while (answer := self._ground.contradictory()) is False and self._work < _MOST_WORK:
            self._model, before = self._ground.model(), len(self._laws)
            case = relevant(self._formulas, self._model)
            self._work += len(self._formulas) + _WORK_FOR_A_ROUND
            for source in sources:
                for law in [*source(case)]:
                    self._add(law)
                if len(self._laws) > before:
                    break
            else:
                return None
        if not answer:
            return None
        core = [self._laws[f] for f in self._ground.minimal_core() if f in self._laws]
        # A witness must be introduced even where nothing is needed of it.
        for law in reversed(self._laws.values()):
            if law not in core and any(law.introduces in each.formula.free for each in core):
                core.append(law)
        return [law for law in self._laws.values() if law in core]

    def _add(self, law: LeanLaw) -> None:
        if (asserted := skeleton(law.formula)) not in self._laws:
            self._laws[asserted] = law
            self._assert(asserted, is_instance=law.proof.theorem == "instance_at")

    def _assert(self, asserted: Term, *, is_instance: bool = False) -> None:
        sources = (t for t in subterms([asserted]) if t.binds or t.op == "variable")
        generation = max((self._seen.get(t, 0) for t in sources), default=0) + is_instance
        self._seen |= {v: generation for v in asserted.free if v not in self._seen}
        self._formulas.append(asserted)
        self._ground.add(asserted)
        new = [term for term in outside_binders([asserted]) if term not in self._seen]
        self._seen |= dict.fromkeys(new, generation)
        for term in new:
            if is_weight(term):
                self._add(sum_laws.nonnegative(term))
            elif _is_opaque(term) and (law := quantifier_laws.toward_normal_form(term)) is not None:
                self._linked.add(term)
                self._add(law)
            elif term.op == "inverse":
                self._expanded.add(term)
                self._add(arithmetic_laws.of_inverse(term))
            elif term.op == "power":
                self._expanded.add(term)
                self._powers.append(term)
                for law in arithmetic_laws.of_power(term, self._powers[:-1]):
                    self._add(law)

    def _elements_of(self, term: Term) -> list[Term]:
        if term not in self._elements:
            found = (t for t in subterms([term]) if t.sort in _ELEMENTS and not t.loose)
            self._elements[term] = [*dict.fromkeys(meaning(t) for t in found if t.op != "lambda")]
        return self._elements[term]

    def _binders(self, case: Case) -> list[Term]:
        return [t for t in outside_binders(case) if _is_opaque(t) and t not in self._linked]

    def _broken_instances(self, case: Case) -> Iterator[LeanLaw]:
        elements = {each: None for term in case for each in self._elements_of(term)}
        completed = _Completed(case, self._model)
        for forall in self._binders(case):
            if case.get(forall):
                known = [each for each in elements if each.sort is forall.tag.sort]
                self._work += len(known)
                for element in known:
                    if (forall, element) not in self._instances:
                        law = quantifier_laws.instance(forall, element)
                        self._instances[forall, element] = law, skeleton(law.formula.args[1])
                    law, body = self._instances[forall, element]
                    if not truth(body, completed):
                        yield law
                if not known and forall not in self._expanded:
                    self._expanded.add(forall)
                    element = variable(forall.tag.sort)
                    yield quantifier_laws.witness(forall, element)
                    yield quantifier_laws.instance(forall, element)

    def _products(self, case: Case) -> Iterator[LeanLaw]:
        if any(len(monomial) > 1 for t in case if is_comparison(t) for monomial in slack(t, case)):
            yield from arithmetic_laws.products(sum_for(case, self._allowed) or (), case)

    def _expansions(self, case: Case) -> Iterator[LeanLaw]:
        def rank(term: Term) -> int:
            return self._seen.get(term, 0) + 2 * (term.op == "integral")

        waiting = [t for t in self._binders(case) if not case.get(t) and t not in self._expanded]
        first = min(map(rank, waiting), default=0)
        if first >= _LATE and not self._stated:  # the witnesses may never end
            yield from self._congruences(case)
        for term in waiting:
            if rank(term) == first:
                self._expanded.add(term)
                if term.op == "forall":
                    yield quantifier_laws.witness(term, variable(term.tag.sort))
                elif term.op == "integral":
                    yield from sum_laws.signs(term)
                else:
                    yield quantifier_laws.of_extremum(term)

    def _congruences(self, case: Case) -> Iterator[LeanLaw]:
        self._stated = self._stated or {*self._seen}
        numbers = (t for t in self._binders(case) if t.binds and t.op != "forall")
        for a, b in combinations(numbers, 2):
            if (a.op, a.tag) == (b.op, b.tag) and self._model(a) != self._model(b):
                yield quantifier_laws.congruence(a, b, assumed=False)
            are_counts = all(t.op == "integral" and is_indicator(t.args[1]) for t in (a, b))
            if are_counts and (a.tag, a.args[0]) == (b.tag, b.args[0]) and {a, b} <= self._stated:
                yield sum_laws.difference(a, b)


def _between_sides(goal: Term) -> Iterator[LeanLaw]:
    """Two normal forms of one term may differ inside a sum. These laws look there first."""
    if goal.op not in ("implies", "iff", "eq"):
        return
    whole, other = map(meaning, goal.args)
    sides = [[t for t in outside_binders([side]) if t.binds] for side in (whole, other)]
    left, right = ([t for t in own if t not in theirs] for own, theirs in (sides, sides[::-1]))
    for a in left:
        alike = [b for b in right if (a.op, a.tag) == (b.op, b.tag) and a.op != "forall"]
        alike = [b for b in alike if a.op != "integral" or a.args[0] is b.args[0]]
        if (same := next((b for b in alike if _agree(a, b)), None)) is not None:
            yield (law := quantifier_laws.rewriting(whole, a, same))
            whole = law.formula.args[1]
        else:
            yield from (quantifier_laws.congruence(a, b, assumed=False) for b in alike)


def _agree(a: Term, b: Term) -> bool:
    """Whether the bodies of two binders are equal with no need to look into their own binders."""
    x = variable(a.tag.sort)
    bodies = zip(*([meaning(raw.opened(body, x)) for body in t.args] for t in (a, b)), strict=True)
    same = raw.conjunction(raw.equal(p, q) for p, q in bodies)
    return bool(GroundSolver("equality", [raw.negation(same)]).contradictory())


def _is_opaque(term: Term) -> bool:
    return term.binds or term.op in ("inverse", "power")


class _Completed(dict[Term, bool]):
    """A case, in which an atom is false unless an equal one is true."""

    def __init__(self, case: Case, model: Callable[[Term], Any]) -> None:
        super().__init__(case)
        self._model = model
        self._true = {self._key(t) for t in case if case[t] and t.op in ("atom", "apply")}

    def _key(self, atom: Term) -> tuple[Any, ...]:
        return atom.tag, *map(self._model, atom.args)

    def get(self, term: Term, default: Any = None) -> Any:
        if term.op in ("atom", "apply"):
            return self._key(term) in self._true
        if term.op == "eq" and term.args[0].sort is not Sort.REAL:
            return self._model(term.args[0]) == self._model(term.args[1])
        return super().get(term)
