"""One argument in words: its facts, each with a number, and the sum that finishes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from finite_robust.checking.proofs.exact_check import (
    Contradiction,
    Product,
    is_comparison,
    parts,
    slack,
)
from finite_robust.checking.proofs.multipliers import contradictions, expression
from finite_robust.checking.proofs.reading.folding import Folding
from finite_robust.checking.proofs.reading.notation import PRODUCT, Notation
from finite_robust.checking.proofs.reading.typesetting import Block, Display, listed, math
from finite_robust.checking.proofs.reasoning import Reasoning, needed
from finite_robust.checking.solver.back.cones import lemma
from finite_robust.checking.solver.back.smt import WITNESS, has_terms
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Fact
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.terms import (
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    make,
    number,
    subterms,
)

_LONGEST_ENDING = 400
_REASONS = {
    "extremum": "By the definition of the extremum,",
    "witness": "By that choice,",
    "instance": "In particular,",
    "support": "A set has mass exactly if it has a point with mass:",
    "point": "The mass of a single point is its weight:",
    "power": "By the laws of powers,",
    "logic": "By the definitions and logic alone,",
}


class _Step(NamedTuple):
    """A fact as the reader sees it. It may be the sum of one lemma for each label."""

    fact: Fact
    lemmas: tuple[Fact, ...] = ()
    is_equation: bool = False


class Writer:
    """Writes the arguments for one conclusion. They share its names and its numbering."""

    def __init__(self, notation: Notation) -> None:
        self.show = notation
        self.labels: dict[Term, str] = {}
        """For formulas in normal form that have been displayed."""
        self._fold = Folding((), ())
        self._numbers = map(str, count(1))

    def _defined(self) -> Iterator[Block]:
        """Of the names that have come up since the last call, each after those that it uses."""
        waiting, self.show.pending = self.show.pending, []
        for term in waiting:
            if isinstance(term, str) or term.op != "choice":
                block: Block = Display(
                    term if isinstance(term, str) else self.show.definition(term)
                )
            else:
                block = self._chosen(term)
            yield from [*self._defined(), block]

    def definitions(self, after: Block = "") -> Iterator[Block]:
        blocks = [*self._defined()]
        for previous, block in zip([after, *blocks], blocks, strict=False):
            yield from ["Write"] * (
                isinstance(block, Display) and not isinstance(previous, Display)
            )
            yield block

    def _chosen(self, choice: Term) -> str:
        name = math(self.show(choice))
        choice = self._fold.inside(choice) if choice is normal(choice) else choice
        with self.show.opening(choice) as (v, [guard, _]):
            among, key = math(f"{{{self.show.among(v, guard)}}}"), b.instantiate(choice.args[1], v)
            if key.op == "constant":
                return f"Let {name} be {'a' if choice.tag.order == WITNESS else 'the first'} member of {among}, if there is one."
            is_least = key.op == "mul" and key.args[0] is MINUS_ONE
            value = math(self.show(b.mul(MINUS_ONE, key) if is_least else key))
            return f"Let {name} be the first member of {among} that {'minimizes' if is_least else 'maximizes'} {value}."

    def argument(self, reasoning: Reasoning, goal: str) -> list[Block]:
        """`goal` is what the sentences call the goal."""
        obligation = reasoning.obligation
        stated = [obligation.goal, *(premise.formula for premise in obligation.premises)]
        self._fold = Folding(stated, [fact.formula for fact in reasoning.facts])
        self._goal, self._denied = goal, b.not_(normal(obligation.goal))
        self._known = {each for p in reasoning.premises for each in b.conjuncts(normal(p.formula))}
        self._of_the_goal = {t for t in subterms([self._denied], inside=False) if is_comparison(t)}
        self._instantiated = {
            fact.about[0] for fact in reasoning.facts if fact.reason == "instance"
        }
        self._has_cleared = any(fact.reason == "cleared" for fact in reasoning.facts)
        self._extrema: set[Term] = set()
        steps, blocks = self._merged(reasoning.facts), []
        if reasoning.sums == [] and {s.fact.reason for s in steps} <= {
            "premise",
            "denial",
            "logic",
        }:
            return [self._by_logic([step.fact.formula for step in steps])]
        for step in steps:
            written = [*self._step(step)]
            blocks += [*self.definitions(), *written]
            if written and isinstance(written[-1], Display) and written[-1].label:
                self.labels.setdefault(step.fact.formula, written[-1].label)
        formulas = [step.fact.formula for step in steps]
        is_merged = any(step.lemmas[1:] or step.is_equation for step in steps)
        ending = self._ending(contradictions(formulas) if is_merged else reasoning.sums, formulas)
        return [*blocks, *self.definitions(), *ending]

    def _cited(self, formulas: Iterable[Term]) -> str:
        return listed(dict.fromkeys(f"({self.labels[f]})" for f in formulas if f in self.labels))

    def _used(self, formulas: Iterable[Term]) -> list[Term]:
        single = [*dict.fromkeys(each for formula in formulas for each in b.conjuncts(formula))]
        return needed(single) or single

    def _by_logic(self, formulas: Iterable[Term]) -> str:
        if premises := self._cited(self._used(formulas)):
            return f"By the definitions and logic alone, {self._goal} follows from {premises}."
        return f"By logic alone, {self._goal} follows from the definitions."

    def _formula(self, formula: Term) -> str:
        return self.show(self._fold(formula))

    def _numbered(self, formula: Term) -> Display:
        self._known |= {*b.conjuncts(formula)}
        label = next(self._numbers)
        self.labels |= dict.fromkeys((formula, *b.conjuncts(formula)), label)
        return Display(self._formula(formula), label)

    # Facts

    def _step(self, step: _Step) -> Iterator[Block]:
        fact = step.fact
        if fact.reason == "pointwise":
            yield from self._pointwise(step)
        elif (
            fact.reason == "extremum"
            and fact.formula.op == "forall"
            and fact.formula in self._instantiated
        ):
            self._extrema.add(fact.formula)
        elif fact.reason == "instance" and fact.about[0] in self._extrema:
            instance = b.and_(
                *(c for c in b.conjuncts(b.not_(fact.formula)) if c is not fact.about[0])
            )
            yield from (_REASONS["extremum"], self._numbered(self._simplified(b.not_(instance))))
        elif fact.reason == "support":
            [total] = fact.about
            is_large = b.le(ONE, total) if total.args[0] is ONE else b.lt(ZERO, total)
            yield from (_REASONS["support"], self._numbered(b.iff(has_terms(total), is_large)))
        elif fact.reason == "premise" and fact.premise.kind == "type" and fact.formula.op == "eq":  # type: ignore[union-attr]
            yield from ("The masses add up to one:", self._numbered(fact.formula))
        elif fact.reason == "cleared":
            yield from self._cleared(fact)
        elif (
            fact.reason == "premise"
            and fact.premise.kind == "shown"
            and fact.formula not in self.labels
        ):  # type: ignore[union-attr]
            yield from (
                "Since all that the claim mentions is defined,",
                self._numbered(fact.formula),
            )
        elif (
            fact.reason == "premise"
            and fact.formula not in self.labels
            and not {*b.conjuncts(fact.formula)} <= {*self.labels}
        ):
            yield from ("We are given that", self._numbered(fact.formula))
        elif fact.reason not in ("premise", "denial"):
            conditions = b.conjuncts(b.not_(fact.formula))
            given = [each for each in conditions if each in self._known and each in self.labels][
                : len(conditions) - 1
            ]
            opening = _REASONS[fact.reason]
            if given:
                opening = f"From {self._cited(given)}, {opening[0].lower()}{opening[1:]}"
            yield from (
                opening,
                self._numbered(b.not_(b.and_(*(c for c in conditions if c not in given)))),
            )

    def _simplified(self, formula: Term) -> Term:
        conditions = b.conjuncts(b.not_(formula))
        return b.not_(b.and_(*([c for c in conditions if c not in self._known] or conditions)))

    def _cleared(self, fact: Fact) -> Iterator[Block]:
        [comparison] = fact.about
        results = [
            t
            for t in subterms([fact.formula], inside=False)
            if is_comparison(t) and t is not comparison
        ]
        signs = {
            t
            for t in results
            if any(s.op == "inverse" and s.args[0] in t.args for s in subterms([comparison]))
        }
        result = next((t for t in results if t not in signs and t.args[0] is ZERO), None)
        if result is None:
            yield from ("Clearing denominators,", self._numbered(fact.formula))
            return
        if comparison in self._of_the_goal and comparison not in self.labels:
            self._of_the_goal.add(result)
            yield f"Where its denominators are positive, {math(self._formula(comparison))} means"
            yield Display(self._formula(result))
            return
        source = self._cited([comparison]) or math(self._formula(comparison))
        yield f"Where its denominators are positive, {source} says that"
        yield self._numbered(result)
        self._known.discard(result)

    def _pointwise(self, step: _Step) -> Iterator[Block]:
        fact, terms = step.fact, step.fact.inequality
        given = [each for each in fact.about if each in self._known and each in self.labels]
        conditions = b.and_(*(each for each in fact.about if each not in given))
        total = b.add(*(b.mul(number(c), factor, integral) for c, factor, integral in terms))
        summed = b.implies(conditions, (b.eq if step.is_equation else b.le)(ZERO, total))
        if (
            not fact.about
            and not step.is_equation
            and all(c > 0 and f is ONE and is_indicator(i.args[1]) for c, f, i in terms)
        ):
            yield from ("No mass or count is negative, so", self._numbered(summed))
            return
        lines = {}
        for each in step.lemmas:
            with self.show.for_any_label(_label_of(each)):
                lines[self._at_a_point(each, step.is_equation)] = None
        if len(lines) > 1 or not step.lemmas[1:]:
            lines = dict.fromkeys(self._at_a_point(each, step.is_equation) for each in step.lemmas)
        opening = f"by {self._cited(given)}, " * bool(given)
        opening += f"if {math(self._formula(conditions))}, then " * (conditions is not TRUE)
        for where, line in lines:
            sentence = f"{opening}at every {where},"
            yield from (sentence[0].upper() + sentence[1:], Display(line))
            opening = "and "
        yield from (
            "Summing gives" if not lines or "with" not in where else "Weighting and summing gives",
            self._numbered(summed),
        )

    def _at_a_point(self, fact: Fact, is_equation: bool) -> tuple[str, str]:
        first = fact.inequality[0][2]
        x = make("variable", first.tag.sort, "any")
        self._fold.consider(x)
        name = self.show.names.get(x) or self.show.new_name(x, self.show.letters(x.sort, first))
        weights = {normal(b.instantiate(integral.args[0], x)) for _, _, integral in fact.inequality}
        summands = []
        for c, factor, integral in fact.inequality:
            weight, body = (normal(b.instantiate(each, x)) for each in integral.args)
            summands.append(b.mul(number(c), factor, body, weight if len(weights) > 1 else ONE))
        line = self._formula(
            make("eq" if is_equation else "le", Sort.BOOL, None, [ZERO, b.add(*summands)])
        )
        where = math(name)
        if len(weights) == 1 and ONE not in weights:
            weight = self.show(weights.pop())
            where = f"{math(weight[weight.rindex('(') :] if ',' in weight else name)} with {math(f'{weight} > 0')}"
        del self.show.names[x]
        return where, line

    def _merged(self, facts: Sequence[Fact]) -> list[_Step]:
        """Lemmas for each label become one, and so do the two halves of an equation."""
        steps = [_Step(fact, (fact,) * (fact.reason == "pointwise")) for fact in facts]
        for step in [*steps]:
            if step in steps and (label := _label_of(step.fact)) is not None:
                others = {_label_of(s.fact) for s in steps if not s.lemmas[1:]} - {label, None}
                twins = [
                    [s for s in steps if not s.lemmas[1:] and _label_of(s.fact) == y]
                    for y in sorted(others)
                ]  # type: ignore[type-var]
                groups = [[step, *chosen] for chosen in product(*twins)][:64]
                group = min(groups, key=lambda g: self._size(_together(g)))
                if group[1:] and self._size(_together(group)) < sum(map(self._size, group)):
                    merged = [
                        _together(group) if s is step else s for s in steps if s not in group[1:]
                    ]
                    steps = merged if needed([s.fact.formula for s in merged]) else steps
        for step in [*steps]:
            opposite = {(-c, factor, integral) for c, factor, integral in step.fact.inequality}
            other = next((s for s in steps if opposite and {*s.fact.inequality} == opposite), None)
            is_short_left = sum(c for c, _, _ in step.fact.inequality) >= 0
            if step in steps and other is not None and is_short_left:
                about = tuple(dict.fromkeys(step.fact.about + other.fact.about))
                half = lemma(step.fact.inequality).formula
                fact = Fact(
                    b.implies(b.and_(*about), b.eq(*half.args)),
                    "pointwise",
                    about,
                    None,
                    step.fact.inequality,
                )
                merged = [
                    _Step(fact, step.lemmas, True) if s is step else s
                    for s in steps
                    if s is not other
                ]
                steps = merged if needed([s.fact.formula for s in merged]) else steps
        return sorted(steps, key=lambda step: step.fact.reason != "premise")

    def _size(self, step: _Step) -> int:
        total = self._fold(lemma(step.fact.inequality).formula.args[1])
        return len(total.args) if total.op == "add" else 1

    # The last step

    def _ending(
        self, sums: Sequence[Contradiction] | None, formulas: Sequence[Term]
    ) -> list[Block]:
        used = self._cited(self._used(formulas)) or "the definitions"
        if sums is None:
            return [f"From {used}, {self._goal} follows by nonlinear arithmetic, which z3 decides."]
        if not sums and len(formulas) == 2 and formulas[0] is b.not_(formulas[1]):
            return [f"Now {used} is {self._goal}."]
        if not sums:
            return [self._by_logic(formulas)]
        # That a denominator has the sign that the premises give it needs no line of its own.
        sums = [
            each for each in sums if not (self._has_cleared and self._is_of_signs(each))
        ] or sums
        lines = dict.fromkeys(self._sum(each, sums) for each in sums)
        if sum(len(f"{case}{total}") for case, total, _ in lines) > _LONGEST_ENDING:
            has_products = any(
                len(p.comparisons) > 1 or p.scale is not ONE for s in sums for p in s.products
            )
            how = (
                f"in each of {len(sums)} cases, " * (len(sums) > 1)
                + "by adding "
                + "products of " * has_products
            )
            return [f"From {used}, {self._goal} follows {how}these inequalities."]
        if len({total for _, total, _ in lines}) == 1 and all(
            gives is not None for _, _, gives in lines
        ):
            total = next(iter(lines))[1]
            is_alone = total == f"({next(reversed(self.labels.values()), '')})" or not total
            return [
                f"This gives {self._goal}."
                if is_alone
                else f"Then {math(total)} gives {self._goal}."
            ]
        if len(lines) == 1:
            return [
                f"If {self._goal} failed, {math(next(iter(lines))[1])} would give {math('0 > 0')}."
            ]
        sentences = []
        for case, total, gives in lines:
            result = math(gives or "0 > 0") + ", which is absurd" * (gives is None)
            sentence = f"if {math(case)}, then " * bool(case) + (
                f"{math(total)} gives {result}." if total else f"{result}."
            )
            sentences.append(sentence[0].upper() + sentence[1:])
        return [" ".join([*sentences, f"Together, these give {self._goal}."])]

    def _is_of_signs(self, contradiction: Contradiction) -> bool:
        rows = [each for product in contradiction.products for each in product.comparisons]
        is_sign = any(ZERO in row.args and row not in self.labels for row in rows)
        return len(rows) <= 2 and is_sign and self._of_the_goal.isdisjoint(rows)

    def _sum(
        self, contradiction: Contradiction, everything: Sequence[Contradiction]
    ) -> tuple[str, str, str | None]:
        """Its case, its sum, and the part of the goal that it gives."""
        case, products = contradiction
        of_the_goal = self._of_the_goal | {half for t in self._of_the_goal for half in parts(t)}
        conditions = {t.args[0] for t in subterms([self._denied], inside=False) if t.op == "ite"}
        ends = [
            p
            for p in products
            if len(p.comparisons) == 1
            and p.scale is ONE
            and p.comparisons[0] in of_the_goal - conditions
            and _literal(p.comparisons[0], case) not in self.labels
        ]
        end = ends[0] if len(ends) == 1 else None
        scale = abs(end.multiplier if end else products[0].multiplier)
        summands = [
            self._summand(p._replace(multiplier=p.multiplier / scale), case)
            for p in products
            if p is not end
        ]
        total = " + ".join(
            sorted(filter(None, summands), key=lambda s: s.rpartition("(")[2])
        ).replace("+ −", "− ")
        splits = [
            t
            for t in case
            if any(other.case.get(t) is (not case[t]) for other in everything)
            and (end is None or {*t.args} != {*end.comparisons[0].args})
        ]
        where = " ∧ ".join(self.show(self._fold(_literal(t, case)), 3) for t in splits)
        return where, total, end and self._formula(b.not_(_literal(end.comparisons[0], case)))

    def _summand(self, product: Product, case: dict[Term, bool]) -> str:
        cited, factors = [], [product.scale]
        for comparison in product.comparisons:
            literal, difference = _literal(comparison, case), expression(slack(comparison, case))
            is_of_numbers = all(
                t.op == "atom"
                for t in subterms([difference], inside=False)
                if not t.args or t.binds
                if t.op != "constant"
            )
            if (
                is_of_numbers
                and (
                    cited
                    or comparison is not product.comparisons[-1]
                    or not all(_is_plain(c) for c in product.comparisons)
                )
                and product.comparisons[1:]
            ):
                factors.append(difference)
                continue
            equations = (
                b.eq(*comparison.args[::way])
                for way in (1, -1)
                if comparison.op == "le" and case[comparison]
            )
            label = self.labels.get(literal) or next(
                (self.labels[e] for e in equations if e in self.labels), None
            )
            cited.append(f"({label})" if label else f"[{self._formula(literal)}]")
        coefficient = b.mul(number(abs(product.multiplier)), *map(self._fold, factors))
        written = [self.show(coefficient, PRODUCT)] * (coefficient is not ONE) + cited
        return " · ".join(written) if cited or product.scale is not ONE else ""


def _is_plain(comparison: Term) -> bool:
    return not any(t.binds for t in subterms([comparison], inside=False))


def _literal(formula: Term, case: dict[Term, bool]) -> Term:
    return formula if case[formula] else b.not_(formula)


def _label_of(fact: Fact) -> object:
    """The label of the examples that a lemma speaks of, if it is the same for all its sums."""
    weights = [integral.args[0] for _, _, integral in fact.inequality]
    labels = {weight.tag.label if weight.op == "atom" else None for weight in weights}
    return labels.pop() if len(labels) == 1 else None


def _together(steps: Sequence[_Step]) -> _Step:
    facts = tuple(step.fact for step in steps)
    about = [*dict.fromkeys(each for fact in facts for each in fact.about)]
    return _Step(lemma([term for fact in facts for term in fact.inequality], about), facts)
