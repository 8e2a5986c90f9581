"""The lemmas for each label become one, and so do the two halves of an equation."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import islice, product
from typing import NamedTuple

from finite_robust.checking.proofs.printing.folding import Folding
from finite_robust.checking.proofs.reasoning import needed
from finite_robust.checking.solver.back.cones import lemma
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.obligations import Fact

_MOST_GROUPS = 64


class ProofStep(NamedTuple):
    """A fact as the reader sees it. It may be the sum of several pointwise lemmas."""

    fact: Fact
    lemmas: tuple[Fact, ...] = ()
    is_equation: bool = False


def merged(facts: Sequence[Fact], fold: Folding) -> list[ProofStep]:
    steps = [ProofStep(fact, (fact,) * (fact.reason == "pointwise")) for fact in facts]
    for merge in _with_its_twins, _with_its_opposite:
        for step in [*steps]:
            if step in steps and (found := merge(step, steps, fold)) is not None:
                whole, others = found
                fewer = [whole if each is step else each for each in steps if each not in others]
                steps = fewer if needed([each.fact.formula for each in fewer]) else steps
    return sorted(steps, key=lambda step: step.fact.reason != "premise")


def label_of(fact: Fact) -> Hashable:
    """The label of the examples that a lemma speaks of, if it is the same for all its sums."""
    weights = [integral.args[0] for _, _, integral in fact.inequality]
    labels = {weight.tag.label if weight.op == "atom" else None for weight in weights}
    return labels.pop() if len(labels) == 1 else None


def _with_its_twins(
    step: ProofStep, steps: Sequence[ProofStep], fold: Folding
) -> tuple[ProofStep, Sequence[ProofStep]] | None:
    def length(each: ProofStep) -> int:
        total = fold(lemma(each.fact.inequality).formula.args[1])
        return len(total.args) if total.op == "add" else 1

    by_label: dict[Hashable, list[ProofStep]] = {}
    for each in steps:
        if label_of(each.fact) not in (None, label_of(step.fact)):
            by_label.setdefault(label_of(each.fact), []).append(each)
    if label_of(step.fact) is None or not by_label:
        return None
    groups = islice(product([step], *by_label.values()), _MOST_GROUPS)
    group = min(groups, key=lambda some: length(_together(some)))
    is_shorter = length(_together(group)) < sum(map(length, group))
    return (_together(group), group[1:]) if is_shorter else None


def _together(steps: Sequence[ProofStep]) -> ProofStep:
    facts = tuple(step.fact for step in steps)
    about = [*dict.fromkeys(each for fact in facts for each in fact.about)]
    return ProofStep(lemma([term for fact in facts for term in fact.inequality], about), facts)


def _with_its_opposite(
    step: ProofStep, steps: Sequence[ProofStep], _: Folding
) -> tuple[ProofStep, Sequence[ProofStep]] | None:
    terms = step.fact.inequality
    opposite = {(-c, factor, integral) for c, factor, integral in terms}
    other = next((each for each in steps if terms and {*each.fact.inequality} == opposite), None)
    if other is None or sum(c for c, _, _ in terms) < 0:  # the shorter side goes on the left
        return None
    about = tuple(dict.fromkeys(step.fact.about + other.fact.about))
    equation = b.implies(b.and_(*about), b.eq(*lemma(terms).formula.args))
    return ProofStep(Fact(equation, "pointwise", about, None, terms), step.lemmas, True), [other]
