"""One conclusion of a claim as a theorem, with an induction for each of its loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from finite_robust.checking.proofs.lean.fact_lemmas import NoExport
from finite_robust.checking.proofs.lean.restating import leaves
from finite_robust.checking.proofs.lean.stated_theorems import PartTheorems
from finite_robust.checking.proofs.raw_terms import replaced
from finite_robust.checking.proofs.stated_claim import ProvedLoop, loops, stated, unnamed
from finite_robust.checking.solver.logic.building import add, indicator, sum_over
from finite_robust.checking.solver.logic.obligations import Assumption, Induction, Obligation
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Term, variable


class _Sequence(NamedTuple):
    """A variable of a loop. All its terms are restated."""

    name: str
    before: Term
    initial: Term
    next: Term
    final: Term


class Conclusion:
    """One conclusion. A loop's variables are sequences, which meet its recurrence."""

    def __init__(
        self, parts: PartTheorems, conclusion: Obligation, inductions: Sequence[Induction]
    ) -> None:
        self._parts, self._conclusion = parts, conclusion
        self._show, self._restate = parts.show, parts.restate
        self._loops = loops(conclusion, [*parts.reasonings], inductions)
        self._variables = {loop: self._sequences(loop.induction) for loop in self._loops}
        self._proofs: dict[Assumption, str] = {}
        self._promises: dict[Term, str] = {}
        self._head: list[str] = []
        self._proof: list[str] = []

    def _sequences(self, induction: Induction) -> list[_Sequence]:
        restate, found = self._restate, []
        for name, initial, before, after, final in induction.variables:
            leaf = restate.unknowns[before.name]
            first, then = (restate.widened(restate(unnamed(t)), leaf) for t in (initial, after))
            found.append(_Sequence(name, leaf, first, then, restate.unknowns[final.name]))
        if induction.rounds is not None:
            count, i = stated(induction.rounds), variable(induction.index.sort)
            length = sum_over([i], indicator(replaced(induction.guard, {induction.index: i})))
            values = map(restate, (count, ZERO, add(count, ONE), length))
            found.append(_Sequence(induction.rounds.name.split()[0], *values))
        return found

    def _invariant(self, loop: ProvedLoop, when: str) -> Term:
        values = {each.before: getattr(each, when) for each in self._variables[loop]}
        return replaced(self._restate(loop.induction.invariant), values)

    def _as_stated(self, premise: Assumption) -> Term:
        loop = next((each for each in self._loops if each.result == premise), None)
        return self._restate(premise.formula) if loop is None else self._invariant(loop, "final")

    def written(self) -> tuple[list[str], str, list[str]]:
        restate, show = self._restate, self._show
        premises = [p for p in self._conclusion.premises if p.kind != "shown"]
        terms = [*map(self._as_stated, premises), goal := restate(self._conclusion.goal)]
        inner = set()
        for loop, variables in self._variables.items():
            guard, index = map(restate, (loop.induction.guard, loop.induction.index))
            terms += [guard, *(restate(p.formula) for p in loop.induction.premises)]
            terms += [term for each in variables for term in each[2:]]
            inner |= {index, *(term for each in variables for term in (each.before, each.final))}
        show.scope = {}
        given = [leaf for leaf in self._parts.ordered(terms) if leaf not in inner]
        self._head, self._promises = self._parts.head(given)
        for premise in premises:
            if premise.kind == "invariant":
                self._add_loop(next(each for each in self._loops if each.result == premise))
            else:
                said = self._written(restate(premise.formula))
                self._proofs[premise] = self._suppose(_name_of(premise), said)
        self._proof.append(f"exact {self._use(self._conclusion, goal)}")
        return self._head, self._written(goal), self._proof

    def _written(self, term: Term) -> str:
        if any(leaf not in self._show.scope for leaf in leaves([term])):
            raise NoExport("a loop whose rounds split the claim into cases", self._conclusion)
        return self._show(term)

    def _suppose(self, wanted: str, statement: str) -> str:
        name = self._parts.hypothesis(wanted)
        self._head.append(f"({name} : {statement})")
        return name

    def _use(self, obligation: Obligation, goal: Term) -> str:
        part = self._parts.part(obligation, goal, self._as_stated)
        if any(premise not in self._proofs for premise in part.premises):
            raise NoExport("a loop whose rounds split the claim into cases", self._conclusion)
        promises = (self._promises[leaf] for leaf in part.given if leaf in self._promises)
        types = [f"({sort} := {sort})" for sort in self._parts.sorts]
        given, proofs = map(self._written, part.given), (self._proofs[p] for p in part.premises)
        return " ".join([part.name, *types, *given, *promises, *proofs])

    def _add_loop(self, loop: ProvedLoop) -> None:
        """Its sequences and what they meet, and the induction that gives its invariant."""
        show, restate, induction = self._show, self._restate, loop.induction
        names = self._declare(loop)
        in_list = self._in_each_round("in_the_list", show(restate(induction.guard)))
        self._proofs[Assumption(induction.guard, "case")] = in_list
        starts, steps, ends = self._recurrence(loop, names)
        count = induction.rounds and ("type", induction.rounds.name)
        for premise in loop.step.premises:
            if premise[1:] == count or premise in induction.premises:
                said = show(restate(premise.formula))
                self._proofs[premise] = self._in_each_round(_name_of(premise), said)
            elif premise.formula is induction.invariant and premise.kind == "invariant":
                self._proofs[premise] = "(ih' (Nat.le_of_succ_le lt'))"
        T, t, holds = self._T, self._t, self._parts.hypothesis("invariant")
        entry = self._use(loop.entry, self._invariant(loop, "initial"))
        step = self._use(loop.step, self._invariant(loop, "next"))
        self._proof += [
            f"have {holds} : ∀ {t}, {t} ≤ {T} → {show(restate(induction.invariant), 26)} := by",
            f"  intro {t} lt'",
            f"  induction {t} with",
            f"  | zero => {starts}exact {entry}",
            f"  | succ {t} ih' => {steps}exact {step}",
        ]
        self._proofs[loop.result] = f"(by have h' := {holds} {T} (Nat.le_refl _); {ends}exact h')"
        for leaf in restate(induction.index), *(each.before for each in names):
            del show.scope[leaf]

    def _declare(self, loop: ProvedLoop) -> dict[_Sequence, str]:
        """The number of rounds, the item of each round, and a sequence for each variable."""
        scope, index = self._show.scope, self._restate(loop.induction.index)
        T, t, place = map(self._parts.hypothesis, ("T", "t", "round"))
        names = {each: self._parts.hypothesis(each.name) for each in self._variables[loop]}
        kinds = (f"({name} : Nat → {each.before.tag.type})" for each, name in names.items())
        self._head.append(" ".join([f"({T} : Nat) ({place} : Nat → {index.tag.type})", *kinds]))
        self._T, self._t, scope[index] = T, t, f"({place} {t})"
        for each, name in names.items():
            scope[each.before] = f"({name} {t})"
            if each.final.op == "given":
                scope[each.final] = f"({name} {T})"
            if (promise := self._parts.property_of(each.before)) is not None:
                said = f"∀ {t}, ({name} {t}).{promise}"
                holds = self._suppose(f"{each.name}_{promise.lower()}", said)
                self._promises |= {each.before: f"({holds} {t})", each.final: f"({holds} {T})"}
        return names

    def _in_each_round(self, wanted: str, statement: str) -> str:
        return f"({self._suppose(wanted, f'∀ {self._t} < {self._T}, {statement}')} {self._t} lt')"

    def _recurrence(self, loop: ProvedLoop, names: dict[_Sequence, str]) -> tuple[str, str, str]:
        """The tactics that use it at the start, in a round and at the end."""
        show, mentioned = self._show, leaves([self._restate(loop.induction.invariant)])
        starts = steps = ends = ""
        for each, name in names.items():
            start = self._suppose(f"{each.name}_start", f"{name} 0 = {show(each.initial, 51)}")
            said = f"{name} ({self._t} + 1) = {show(each.next, 51)}"
            step = self._in_each_round(f"{each.name}_next", said)
            if each.before in mentioned:
                starts, steps = f"{starts}rewrite [{start}]; ", f"{steps}rewrite [{step}]; "
            if each.final.op != "given":
                said = f"{name} {self._T} = {show(each.final, 51)}"
                end = self._suppose(f"{each.name}_end", said)
                ends += f"rewrite [{end}] at h'; " * (each.before in mentioned)
        return starts, steps, ends


def _name_of(premise: Assumption) -> str:
    if premise.kind == "type":
        return f"{premise.name.split()[0]}_type"
    is_short = premise.name[:1].isalpha() and len(premise.name) <= 40
    is_named = premise.kind == "assumed" and is_short and not premise.name.startswith("line ")
    return premise.name if is_named else "case_holds" if premise.kind == "case" else "premise"
