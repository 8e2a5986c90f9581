"""The prover's facts and arguments as lemmas."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from finite_robust.checking.proofs.lean import arithmetic_laws, quantifier_laws, sum_laws
from finite_robust.checking.proofs.lean.derivation import Derivation, NoDerivation
from finite_robust.checking.proofs.lean.instantiation import needed_laws
from finite_robust.checking.proofs.lean.syntax import Everywhere, LeanLaw
from finite_robust.checking.proofs.raw_terms import conjunction, implies, unfolded
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.solver.logic.building import mul
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Assumption, Fact, Obligation
from finite_robust.checking.solver.logic.terms import Term, is_weight, number


class NoExport(Exception):  # noqa: N818
    """It holds the step that cannot be written, in words or as a fact, and its obligation."""


@contextmanager
def _doing(step: str | Fact, obligation: Obligation) -> Iterator[None]:
    try:
        yield
    except NoDerivation:
        raise NoExport(step, obligation) from None


def hints(fact: Fact) -> list[LeanLaw]:
    """The laws that the prover used for it."""
    if fact.reason == "pointwise":
        terms = [(mul(number(c), factor), integral) for c, factor, integral in fact.inequality]
        return _summed(terms, conjunction(fact.about))
    if fact.reason == "cleared":
        return [*arithmetic_laws.clearing(fact)]
    return [quantifier_laws.instance(*fact.about)] if fact.reason == "instance" else []


def _summed(terms: Sequence[tuple[Term, Term]], conditions: Term) -> list[LeanLaw]:
    """For each label apart, where that holds too. Together, their cases would multiply."""
    by_label: dict[Hashable, list[tuple[Term, Term]]] = {}
    for factor, integral in terms:
        weight = integral.args[0]
        label = is_weight(weight) and (weight.tag.label,)
        by_label.setdefault(label, []).append((factor, integral))
    apart = [sum_laws.summed(some, conditions) for some in by_label.values()]
    pointwise = (a.formula for law in apart for a in law.proof.arguments if type(a) is Everywhere)
    if apart[1:] and all(needed_laws(each, ()) is not None for each in pointwise):
        return apart
    return [sum_laws.summed(terms, conditions)]


class FactLemmas(Derivation):
    def _theorem(self, reasoning: Reasoning) -> LeanLaw:
        known, obligation = [], reasoning.obligation
        for fact in reasoning.facts:
            if fact.reason not in ("premise", "denial"):
                with _doing(fact, obligation):
                    known.append(LeanLaw(fact.formula, self.lemma(fact.formula, hints(fact))))
        if reasoning.sums is None:
            step = "a last step in nonlinear arithmetic, for which no sum was found"
            raise NoExport(step, obligation)
        with _doing("a last step in arithmetic", obligation):
            for case, products in reasoning.sums:
                known += arithmetic_laws.products(products, case)
            return LeanLaw(reasoning.theorem, self.by_resolution(reasoning.theorem, known))

    def as_stated(
        self, reasoning: Reasoning, premises: Sequence[tuple[Assumption, Term]], goal: Term
    ) -> LeanLaw:
        """That the premises, each as the statement has it, imply the goal."""
        known = [*map(self._theorem, reasoning.basis[1])]
        given = [unfolded(stated) for _, stated in premises]
        links = [(each, normal(p.formula)) for each, (p, _) in zip(given, premises, strict=True)]
        links.append((normal(reasoning.obligation.goal), unfolded(goal)))
        whole = implies(conjunction(given), links[-1][1])
        with _doing("a step from its definitions to their normal forms", reasoning.obligation):
            for link in (implies(a, b) for a, b in links if a is not b):
                known.append(LeanLaw(link, self.lemma(link)))
            return LeanLaw(whole, self.by_resolution(whole, known))
