"""A whole proof in words: the statement, and an argument for each of its parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

from finite_robust.checking.kinds import LABELED_KINDS
from finite_robust.checking.proofs.printing.binders import among
from finite_robust.checking.proofs.printing.folding import Folding
from finite_robust.checking.proofs.printing.notation import FormulaPrinter
from finite_robust.checking.proofs.printing.numbering import Numbering
from finite_robust.checking.proofs.printing.steps import argument
from finite_robust.checking.proofs.printing.typesetting import (
    Block,
    Break,
    Display,
    ProofText,
    listed,
    math,
    plain,
    unmarked,
)
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.proofs.stated_claim import ProvedLoop, loops, reduced, unnamed
from finite_robust.checking.solver.logic.building import conjuncts
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import (
    Assumption,
    Fact,
    Induction,
    Obligation,
    Unknown,
)
from finite_robust.checking.solver.logic.terms import Sort, Term, subterms

_KINDS = {
    "HypothesisClass": ("a class", "classes"),
    "LabeledDistribution": ("a labeled distribution", "labeled distributions"),
    "PartialClassifier": ("a classifier that may abstain", "classifiers that may abstain"),
    "Fraction": ("a real number", "real numbers"),
    "int": ("a whole number", "whole numbers"),
    "bool": ("a truth value", "truth values"),
}


def page(
    claim: str,
    unknowns: Sequence[Unknown],
    reasonings: Sequence[Reasoning],
    inductions: Sequence[Induction],
) -> ProofText:
    by_obligation = {each.obligation: each for each in reasonings}
    conclusions = [each for each in by_obligation if each.kind == "conclusion"]
    cases = [
        _Case(unknowns, by_obligation, each, loops(each, [*by_obligation], inductions))
        for each in conclusions
    ]
    written = [*dict.fromkeys((tuple(case.statement()), tuple(case.proof())) for case in cases)]
    if len(written) == 1:
        return ProofText(claim, *written[0])
    opening = f"It has {len(written)} cases, for its listed values and its branches."
    statement: list[Block] = [opening]
    proof: list[Block] = ["Each case has an argument of its own."]
    for i, (said, shown) in enumerate(written, 1):
        statement += [Break(f"Case {i}."), *said]
        proof += [Break(f"Case {i}."), *shown]
    return ProofText(claim, statement, proof)


def in_words(fact: Fact, obligation: Obligation, unknowns: Sequence[Unknown]) -> str:
    terms = [obligation.goal, *(premise.formula for premise in obligation.premises)]
    folded = Folding(terms, [fact.formula])(fact.formula)
    return f"the step {unmarked(FormulaPrinter(unknowns)(folded))}"


class _Case:
    def __init__(
        self,
        unknowns: Sequence[Unknown],
        reasonings: dict[Obligation, Reasoning],
        conclusion: Obligation,
        own_loops: Sequence[ProvedLoop],
    ) -> None:
        self._reasonings, self._conclusion, self._loops = reasonings, conclusion, own_loops
        parts = [conclusion, *(each for loop in own_loops for each in (loop.entry, loop.step))]
        terms = [t for each in parts for t in (each.goal, *(p.formula for p in each.premises))]
        names = {t.tag.name for t in subterms(terms) if t.op == "atom"}
        self._show = FormulaPrinter(u for u in unknowns if u.name in names or " " in u.name)
        self._numbering, self._labels = Numbering(self._show), map("A{}".format, count(1))
        defined = [each for each in reasonings if each.kind == "defined"]
        self._needed = {p for each in (*parts, *defined) for p in reasonings[each].basis[0]}
        for loop in own_loops:
            self._name_the_variables(loop.induction)

    def _name_the_variables(self, induction: Induction) -> None:
        show = self._show
        show.new_name(induction.index, show.letters(induction.index.sort, induction.guard))
        for each in induction.variables:
            if each.next.op == "named" and each.next.tag == ("variable", each.name):
                show.names[each.next] = show.argument(each.before.name) + "′"

    # The statement

    def statement(self) -> Iterator[Block]:
        yield self._objects()
        for is_loop, some in groupby(self._conclusion.premises, lambda p: p.kind == "invariant"):
            premises = [*some]
            if not is_loop:
                yield from self._explained(self._assumed("Assume that", premises))
            for loop in self._loops:
                yield from self._loop(loop) if loop.result in premises else ()
        goal = self._conclusion.goal
        displays = [Display(self._show(part)) for part in conjuncts(goal) or [goal]]
        opening = "Then, after the last round," if self._loops else "Then"
        yield from self._explained([opening, *displays])

    def _explained(self, blocks: Sequence[Block]) -> list[Block]:
        return [*self._numbering.definitions(), *blocks]

    def _objects(self) -> str:
        arguments = (u for u in self._show.unknowns.values() if " " not in u.name)
        unknowns = [u for u in arguments if u.of.__name__ != "Space"]
        phrases: list[str] = []
        for (kind, many), some in groupby(unknowns, key=lambda u: (u.of.__name__, u.many)):
            names = [math(self._show.argument(unknown.name)) for unknown in some]
            one, several = _KINDS.get(kind, (f"a {kind.lower()}", f"{kind.lower()}s"))
            lists = "lists" if names[1:] else "a list"
            what = f"{lists} of {several}" if many else several if names[1:] else one
            phrases.append(f"{', '.join(names)} {'be ' * (not phrases)}{what}")
        labels = next((u.labels for u in unknowns if issubclass(u.of, LABELED_KINDS)), ())
        space = f"a finite space {math('X')}"
        space += f" with labels {math(', '.join(map(self._show.label, labels)))}" * bool(labels)
        return f"On {space}, let {listed(phrases)}." if phrases else f"Take {space}."

    def _assumed(self, opening: str, premises: Iterable[Assumption]) -> list[Block]:
        displays: list[Block] = []
        for p in premises:
            if p.kind == "case" or (p.kind == "assumed" and p in self._needed):
                displays += self._labeled(p.formula, self._labels, _note(p))
        return [opening, *displays] if displays else []

    def _labeled(self, formula: Term, labels: Iterator[str], note: str = "") -> Iterator[Display]:
        for part in conjuncts(formula):
            label = next(labels)
            self._numbering.label(normal(part), label)
            yield Display(self._show(part), label, note)
            note = ""

    def _loop(self, loop: ProvedLoop) -> Iterator[Block]:
        show, induction = self._show, loop.induction
        names = {v: show.argument(v.before.name) for v in induction.variables}
        starts = [Display(f"{name} = {show(unnamed(v.initial))}") for v, name in names.items()]
        yield from self._explained(["Start from", *starts])
        rounds = induction.rounds and math(show.argument(induction.rounds.name))
        members = math(among(show, induction.index, induction.guard))
        counting = f", with {rounds} rounds before it" if rounds else ""
        yield f"For each {members} in turn{counting}, compute"
        values = {v: unnamed(v.next) if v.next in show.names else v.next for v in names}
        displays = [Display(f"{name}′ = {show(values[v])}") for v, name in names.items()]
        for v, name in names.items():
            is_unnamed = v.next.op != "named" or v.next.tag.kind == "library"
            if is_unnamed and v.next.sort is Sort.SET and induction.index in subterms([v.next]):
                show.names.setdefault(reduced(v.next), name + "′")
        assumed = self._assumed("Assume that in each round", induction.premises)
        yield from self._numbering.definitions(Display(""))
        yield from [*displays, "and go on with the primed values.", *assumed]

    # The proof

    def proof(self) -> Iterator[Block]:
        for number, loop in enumerate(self._loops):
            yield from self._induction(loop, "IJKLMN"[number % 6])
        yield from argument(self._numbering, self._reasonings[self._conclusion], "the claim")
        in_rounds = (p for each in self._loops for p in each.induction.premises)
        assumed = (p for p in (*self._conclusion.premises, *in_rounds) if p.kind == "assumed")
        unused = (_note(p) or math(self._show(p.formula)) for p in assumed if p not in self._needed)
        if names := listed(dict.fromkeys(unused)):
            yield f"The claim also assumes {names}, which this proof does not need."
            yield from self._numbering.definitions()

    def _induction(self, loop: ProvedLoop, letter: str) -> Iterator[Block]:
        displays = [*self._labeled(loop.induction.invariant, (f"{letter}{i}" for i in count(1)))]
        yield from self._numbering.definitions()
        yield "We show by induction that this invariant holds before and after each round:"
        yield from displays
        yield Break("At the start.")
        yield from argument(self._numbering, self._reasonings[loop.entry], "the invariant")
        yield Break("In a round.")
        primed = "the invariant for the primed values"
        yield from argument(self._numbering, self._reasonings[loop.step], primed)
        yield Break("At the end.")
        if len(ends := conjuncts(loop.result.formula)) == len(displays):
            for part, display in zip(ends, displays, strict=True):
                self._numbering.label(normal(part), display.label)


def _note(premise: Assumption) -> str:
    """The name that the user gave it."""
    is_named = premise.kind == "assumed" and premise.name and not premise.name.startswith("line ")
    return f"“{plain(premise.name)}”" if is_named else ""
