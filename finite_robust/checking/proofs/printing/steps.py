"""One argument in words: its facts, each with a number and its reason."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from finite_robust.checking.proofs.exact_check import is_comparison
from finite_robust.checking.proofs.multipliers import contradictions
from finite_robust.checking.proofs.printing.folding import Folding
from finite_robust.checking.proofs.printing.last_step import LastStep
from finite_robust.checking.proofs.printing.numbering import Numbering
from finite_robust.checking.proofs.printing.typesetting import Block, Display, math
from finite_robust.checking.proofs.reasoning import Reasoning, needed
from finite_robust.checking.solver.back.cones import lemma
from finite_robust.checking.solver.back.smt import has_terms
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import ONE, TRUE, ZERO, Term, make, number, subterms

_REASONS = {
    "extremum": "By the definition of the extremum,",
    "witness": "By that choice,",
    "instance": "In particular,",
    "support": "A set has mass exactly if it has a point with mass:",
    "point": "The mass of a single point is its weight:",
    "power": "By the laws of powers,",
    "logic": "By the definitions and logic alone,",
}
_PREMISES = {
    "type": "As for every argument of its kind,",
    "shown": "Since all that the claim mentions is defined,",
}


def argument(numbering: Numbering, reasoning: Reasoning, goal: str) -> list[Block]:
    """`goal` is what the sentences call the goal."""
    obligation, facts = reasoning.obligation, reasoning.facts
    stated = [obligation.goal, *(premise.formula for premise in obligation.premises)]
    numbering.fold = Folding(stated, [fact.formula for fact in facts])
    ending = LastStep(numbering, goal, b.not_(normal(obligation.goal)))
    steps, writer = merged(facts, numbering.fold), _StepWriter(numbering, reasoning, ending)
    is_logic = reasoning.sums == [] and {f.reason for f in facts} <= {"premise", "denial", "logic"}
    blocks: list[Block] = []
    for step in () if is_logic else steps:
        before, written = numbering.last, [*writer.step(step)]
        blocks += [*numbering.definitions(), *written]
        if numbering.last != before:
            numbering.labels.setdefault(step.fact.formula, numbering.last)
    formulas = [step.fact.formula for step in steps]
    sums = reasoning.sums if len(steps) == len(facts) else contradictions(formulas)
    last = ending.written(sums, formulas)
    return [*blocks, *numbering.definitions(), last]


class _StepWriter:
    def __init__(self, numbering: Numbering, reasoning: Reasoning, ending: LastStep) -> None:
        self._numbering, self._ending, facts = numbering, ending, reasoning.facts
        self._known = {each for p in reasoning.premises for each in b.conjuncts(normal(p.formula))}
        instantiated = {fact.about[0] for fact in facts if fact.reason == "instance"}
        self._unsaid = instantiated & {f.formula for f in facts if f.reason == "extremum"}
        """Bounds on an extremum, of which it is enough to show the instances."""

    def _numbered(self, formula: Term) -> Display:
        self._known |= {*b.conjuncts(formula)}
        return self._numbering.numbered(formula)

    def _given(self, conditions: Iterable[Term]) -> list[Term]:
        return [
            each for each in conditions if each in self._known and each in self._numbering.labels
        ]

    def step(self, step: ProofStep) -> Iterator[Block]:
        fact = step.fact
        if fact.reason == "pointwise":
            yield from self._pointwise(step)
        elif fact.reason == "cleared":
            yield from self._cleared(fact)
        elif fact.reason == "support":
            [total] = fact.about
            is_large = b.le(ONE, total) if total.args[0] is ONE else b.lt(ZERO, total)
            yield from (_REASONS["support"], self._numbered(b.iff(has_terms(total), is_large)))
        elif fact.premise is not None:
            if not self._numbering.labels.keys() >= {*b.conjuncts(fact.formula)}:
                yield from (_PREMISES.get(fact.premise.kind, "Here"), self._numbered(fact.formula))
        elif fact.reason != "denial" and fact.formula not in self._unsaid:
            yield from self._consequence(fact)

    def _consequence(self, fact: Fact) -> Iterator[Block]:
        """Less its conditions that are known to hold."""
        conditions = [c for c in b.conjuncts(b.not_(fact.formula)) if c not in self._unsaid]
        opening = _REASONS["extremum" if self._unsaid & {*fact.about} else fact.reason]
        if given := self._given(conditions)[: len(conditions) - 1]:
            opening = f"From {self._numbering.cited(given)}, {opening[0].lower()}{opening[1:]}"
        yield opening
        yield self._numbered(b.not_(b.and_(*(each for each in conditions if each not in given))))

    def _cleared(self, fact: Fact) -> Iterator[Block]:
        [comparison], numbering = fact.about, self._numbering
        divisors = {t.args[0] for t in subterms([comparison]) if t.op == "inverse"}
        compared = (t for t in subterms([fact.formula], inside=False) if is_comparison(t))
        results = (t for t in compared if t is not comparison and divisors.isdisjoint(t.args))
        if (result := next((t for t in results if t.args[0] is ZERO), None)) is None:
            yield from ("Clearing denominators,", self._numbered(fact.formula))
            return
        self._ending.has_denominators = True
        source = numbering.cited([comparison])
        subject = source or math(numbering.formula(comparison))
        yield f"Where its denominators are positive, {subject} means"
        if source or comparison not in self._ending.of_the_goal:
            yield numbering.numbered(result)
        else:
            self._ending.of_the_goal.add(result)
            yield Display(numbering.formula(result))

    def _pointwise(self, step: ProofStep) -> Iterator[Block]:
        fact, terms, numbering = step.fact, step.fact.inequality, self._numbering
        given = self._given(fact.about)
        conditions = b.and_(*(each for each in fact.about if each not in given))
        relation = b.eq if step.is_equation else b.le
        summed = b.implies(conditions, relation(*lemma(terms).formula.args))
        is_sign = all(c > 0 and f is ONE and is_indicator(total.args[1]) for c, f, total in terms)
        if is_sign and not (fact.about or step.is_equation):
            yield from ("No mass or count is negative, so", self._numbered(summed))
            return
        lines: dict[tuple[str, str], None] = {}
        for each in step.lemmas:
            with numbering.show.for_any_label(label_of(each)):
                lines[self._at_a_point(each, relation)] = None
        if len(lines) > 1 or not step.lemmas[1:]:
            lines = dict.fromkeys(self._at_a_point(each, relation) for each in step.lemmas)
        opening = f"by {numbering.cited(given)}, " * bool(given)
        opening += f"if {math(numbering.formula(conditions))}, then " * (conditions is not TRUE)
        opening = f"{opening}at"[0].upper() + f"{opening}at"[1:]
        for where, line in lines:
            yield from (f"{opening} every {where},", Display(line))
            opening = "and at"
        yield "Weighting and summing gives" if " with " in where else "Summing gives"
        yield self._numbered(summed)

    def _at_a_point(self, fact: Fact, relation: Callable[[Term, Term], Term]) -> tuple[str, str]:
        """Where the lemma holds, and what it says there. One weight for all is divided out."""
        show, first = self._numbering.show, fact.inequality[0][2]
        x = make("variable", first.tag.sort, "any")
        self._numbering.fold.consider(x)
        where = math(show.new_name(x, show.letters(x.sort, first)))
        at_x = [[normal(b.instantiate(t, x)) for t in total.args] for *_, total in fact.inequality]
        weight, *others = dict.fromkeys(weight for weight, _ in at_x)
        pairs = zip(fact.inequality, at_x, strict=True)
        summands = (b.mul(number(c), f, t, w if others else ONE) for (c, f, _), (w, t) in pairs)
        line = self._numbering.formula(relation(ZERO, b.add(*summands)))
        if not others and weight is not ONE:
            if weight.tag.label is not None:
                where = math(f"({show(x)}, {show.label(weight.tag.label)})")
            where += f" with {math(f'{show(weight)} > 0')}"
        del show.names[x]
        return where, line


_MOST_GROUPS = 64


class ProofStep(NamedTuple):
    """A fact as the reader sees it. It may be the sum of several pointwise lemmas."""

    fact: Fact
    lemmas: tuple[Fact, ...] = ()
    is_equation: bool = False


def merged(facts: Sequence[Fact], fold: Folding) -> list[ProofStep]:
    steps = [ProofStep(fact, (fact,) * (fact.reason == "pointwise")) for fact in facts]
    for merge in _with_other_labels, _with_its_opposite:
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


def _with_other_labels(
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
