"""A whole Lean file: the claim as a theorem, from one part for each obligation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from finite_robust.checking.proofs.lean.arguments import Arguments, NoExport
from finite_robust.checking.proofs.lean.restating import Restating, argument_name, leaves, tie_break
from finite_robust.checking.proofs.lean.statement import Statement, validity, wrapped
from finite_robust.checking.proofs.lean.syntax import Names, identifier, only_used, prelude
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.proofs.stated import Loop, loops, stated, unnamed
from finite_robust.checking.proofs.verbatim import replaced
from finite_robust.checking.solver.logic.arguments import Induction, Obligation, Premise, Unknown
from finite_robust.checking.solver.logic.building import add, indicator, sum_over
from finite_robust.checking.solver.logic.terms import (
    ONE,
    ZERO,
    Binder,
    Sort,
    Term,
    subterms,
    variable,
)

_ANY = {"Prop": "True", "Rat": "0", "X": "Finite.some", "Index": "Finite.some"}


class _Part(NamedTuple):
    name: str
    given: list[Term]
    premises: list[Premise]


class _Sequence(NamedTuple):
    """A variable of a loop. All its terms are restated."""

    name: str
    before: Term
    initial: Term
    next: Term
    final: Term


class LeanFile:
    def __init__(
        self,
        name: str,
        unknowns: Sequence[Unknown],
        reasonings: Sequence[Reasoning],
        inductions: Sequence[Induction],
    ) -> None:
        self._name, self._inductions = name, inductions
        self._reasonings = {each.obligation: each for each in reasonings}
        self._unknowns = {unknown.name: unknown for unknown in unknowns}
        terms = [t for o in self._reasonings for t in (o.goal, *(p.formula for p in o.premises))]
        self._sorts = ["X", *{"Index" for t in subterms(terms) if t.sort is Sort.INDEX}]
        self._names = Names(self._unknowns)
        self._restate = Restating(self._names, unknowns)
        self._lemmas = Arguments(self._names)
        self._show = Statement(self._names, self._restate, self._sorts)
        self._parts: list[Callable[[], str]] = []

    def source(self) -> str:
        conclusions = [each for each in self._reasonings if each.kind == "conclusion"]
        theorems = [*self._theorems([_Theorem(self, each).written() for each in conclusions])]
        parts = [part() for part in self._parts]
        return "\n\n".join([
            "/- The claim is the last theorem. The first two sections define its words. -/",
            prelude("Notions.lean").strip(),
            f"/-! ## Definitions, generated from the claim and the library -/\n\nsection\nvariable {self._show.types()}",
            *only_used([*self._show.declarations()], "\n".join([*parts, *theorems])),
            "end\n\n/-! ## The proof, which Lean checks and nobody need read -/",
            self._lemmas.section(self._sorts),
            *parts,
            "/-! ## The claim -/\n\nnamespace Claim",
            *theorems,
            f"#print axioms Claim.{identifier(self._name)}\n",
        ])  # fmt: skip

    def _theorems(self, cases: Sequence[tuple[list[str], str, list[str]]]) -> Iterator[str]:
        name = identifier(self._name)
        if len(cases) == 1:
            yield _theorem(name, *cases[0])
            return
        for i, case in enumerate(cases, 1):
            yield _theorem(f"case'{i}", *case)
        statements = [
            "\n".join(["    (∀", *(wrapped(line, 6) for line in head)]) + f",\n{wrapped(goal, 6)})"
            for head, goal, _ in cases
        ]
        proofs = ", ".join(f"@case'{i}" for i in range(1, len(cases) + 1))
        yield f"theorem {name} :\n" + " ∧\n".join(statements) + f" :=\n  ⟨{proofs}⟩"

    def property_of(self, leaf: Term) -> str | None:
        unknown = self._unknowns.get(leaf.tag.name)
        return None if unknown is None else validity(leaf, unknown)

    def ordered(self, terms: Sequence[Term]) -> list[Term]:
        """What the terms speak of, in the order of the claim's arguments."""
        places = {name: i for i, name in enumerate(self._unknowns)}
        return sorted(
            leaves(terms),
            key=lambda leaf: places.get(leaf.tag.name.removeprefix("in "), len(places)),
        )

    def head(self, given: Sequence[Term]) -> tuple[list[str], dict[Term, str]]:
        """The binders, and the name of what each one's type promises."""
        show = self._show
        lines, promises = [show.types(), " ".join(show.given(given))], {}
        for leaf in given:
            if (promise := self.property_of(leaf)) is not None:
                name = promises[leaf] = self.hypothesis(f"{leaf.tag.name}_{promise.lower()}")
                is_family = leaf.tag.value.op == "lambda"
                whole = f"∀ i', ({show(leaf)} i')" if is_family else show(leaf)
                lines.append(f"({name} : {whole}.{promise})")
        return lines, promises

    def hypothesis(self, wanted: str) -> str:
        return self._show.bind(variable(Sort.BOOL), [wanted])

    def part(
        self, obligation: Obligation, goal: Term, as_stated: Callable[[Premise], Term]
    ) -> _Part:
        """A theorem in the words of the statement, with only the premises that it needs."""
        reasoning = self._reasonings[obligation]
        premises = [(premise, as_stated(premise)) for premise in reasoning.basis[0]]
        lemma = self._lemmas.as_stated(reasoning, premises, goal).proof.theorem
        given = self.ordered([*(term for _, term in premises), goal])
        values = {
            leaf: self._lemmas.value(leaf.tag.value)
            for leaf in given
            if leaf.sort is Sort.CLASSIFIER
        }
        name = f"part'{len(self._parts) + 1}"

        def written() -> str:
            self._show.scope = {}
            head, promises = self.head(given)
            head += [f"(p'{i} : {self._show(term)})" for i, (_, term) in enumerate(premises)]
            statement = self._show(goal)
            proof = [self._in_atoms(leaf, values[leaf], promises[leaf]) for leaf in values]
            proofs = ", ".join(f"p'{i}" for i in range(len(premises))) or "True.intro"
            proofs = f"⟨{proofs}⟩" if premises[1:] else proofs
            proof.append(f"exact @{lemma} ⟨{', '.join(self._instance(given, promises))}⟩ {proofs}")
            return _theorem(name, head, statement, proof)

        self._parts.append(written)
        return _Part(name, given, [premise for premise, _ in premises])

    def _in_atoms(self, leaf: Term, value: str, promise: str) -> str:
        """Replace a classifier by its value in the solver's atoms."""
        is_family = leaf.tag.value.op == "lambda"
        structure = (leaf.tag.value.args[0] if is_family else leaf.tag.value).tag
        atoms = {t.tag: None for t in subterms([leaf.tag.value]) if t.op == "atom"}
        name, index = self._show(leaf), " i'" * is_family
        fields = [self._lemmas.fields[symbol] for symbol in atoms]
        parts = (structure.fields[structure.labels.index(symbol.label)] for symbol in atoms)
        witnesses = [f"fun{index} x' => ({name}{index}).{part} x'" for part in parts]
        same = (
            "funext i'; " * is_family
            + f"apply {structure.name}.ext <;> funext x' <;> have := {promise}{index} x' <;> grind only"
        )
        exists = "".join(f"∃ {field} : {kind}, " for field, kind in fields)
        pattern = ", ".join([*(field for field, _ in fields), "rfl"])
        return f"obtain ⟨{pattern}⟩ : {exists}{name} = {value} :=\n    ⟨{', '.join(witnesses)}, by {same}⟩"

    def _instance(self, given: Sequence[Term], promises: dict[Term, str]) -> Iterator[str]:
        """The fields of `Unknowns`. Those that this part does not speak of can be anything."""
        by_name = {leaf.tag.name: leaf for leaf in given}
        yield from self._sorts
        for key, (field, kind) in self._lemmas.fields.items():
            *inputs, result = kind.split(" → ")
            at = "".join(f" x'{i}" for i in range(len(inputs)))
            function = f"fun{at} => " * bool(inputs)
            if isinstance(key, Binder):
                yield self._show.scope.get(tie_break(key), "anyTieBreak")
            elif (leaf := by_name.get(argument_name(key))) is None:
                yield function + _ANY[result]
                yield from [f"{function}Rat.le_refl"] * (key.part == "weight")
            elif key.part == "weight":
                structure = self._restate.structures[leaf.tag.type.removeprefix("Index → ")]
                place, (*index, x) = structure.labels.index(key.label), at.split()
                yield f"{function}({' '.join([self._show(leaf), *index])}).{structure.fields[place]} {x}"
                is_last = place + 1 == len(structure.labels)
                yield f"{function}({promises[leaf]}{at}){'.2' * place}{'.1' * (not is_last)}"
            else:
                yield field if key.part == "label" else self._show(leaf)


def _theorem(name: str, head: Sequence[str], goal: str, proof: Sequence[str]) -> str:
    first, *rest = filter(None, head)
    lines = [f"theorem {name} {first}", *(wrapped(line, 4) for line in rest)]
    return "\n".join(lines) + f" :\n{wrapped(goal, 4)} := by\n" + "\n".join(f"  {s}" for s in proof)


class _Theorem:
    """One conclusion. A loop's variables are sequences, which meet its recurrence."""

    def __init__(self, file: LeanFile, conclusion: Obligation) -> None:
        self._file, self._conclusion = file, conclusion
        self._show, self._restate = file._show, file._restate
        self._loops = loops(conclusion, [*file._reasonings], file._inductions)
        self._variables = {loop: self._sequences(loop.induction) for loop in self._loops}
        self._proofs: dict[Premise, str] = {}
        self._promises: dict[Term, str] = {}
        self._head: list[str] = []
        self._proof: list[str] = []

    def _sequences(self, induction: Induction) -> list[_Sequence]:
        restate, found = self._restate, []
        for name, initial, before, after, final in induction.variables:
            leaf = restate.unknowns[before.name]
            values = (restate.widened(restate(unnamed(each)), leaf) for each in (initial, after))
            found.append(_Sequence(name, leaf, *values, restate.unknowns[final.name]))
        if induction.rounds is not None:
            count, i = stated(induction.rounds), variable(induction.index.sort)
            length = sum_over([i], indicator(replaced(induction.guard, {induction.index: i})))
            values = map(restate, (count, ZERO, add(count, ONE), length))
            found.append(_Sequence(induction.rounds.name.split()[0], *values))
        return found

    def _invariant(self, loop: Loop, when: str) -> Term:
        values = {each.before: getattr(each, when) for each in self._variables[loop]}
        return replaced(self._restate(loop.induction.invariant), values)

    def _as_stated(self, premise: Premise) -> Term:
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
        given = [leaf for leaf in self._file.ordered(terms) if leaf not in inner]
        self._head, self._promises = self._file.head(given)
        for premise in premises:
            if premise.kind == "invariant":
                self._add_loop(next(each for each in self._loops if each.result == premise))
            else:
                self._proofs[premise] = self._suppose(
                    _name_of(premise), self._written(restate(premise.formula))
                )
        self._proof.append(f"exact {self._use(self._conclusion, goal)}")
        return self._head, self._written(goal), self._proof

    def _written(self, term: Term) -> str:
        if any(leaf not in self._show.scope for leaf in leaves([term])):
            raise NoExport("a loop whose rounds split the claim into cases", self._conclusion)
        return self._show(term)

    def _suppose(self, wanted: str, statement: str) -> str:
        name = self._file.hypothesis(wanted)
        self._head.append(f"({name} : {statement})")
        return name

    def _use(self, obligation: Obligation, goal: Term) -> str:
        part = self._file.part(obligation, goal, self._as_stated)
        if any(premise not in self._proofs for premise in part.premises):
            raise NoExport("a loop whose rounds split the claim into cases", self._conclusion)
        promises = (self._promises[leaf] for leaf in part.given if leaf in self._promises)
        types = [f"({sort} := {sort})" for sort in self._file._sorts]
        given = [
            *map(self._written, part.given),
            *promises,
            *map(self._proofs.__getitem__, part.premises),
        ]
        return " ".join([part.name, *types, *given])

    def _add_loop(self, loop: Loop) -> None:
        show, restate, induction = self._show, self._restate, loop.induction
        variables, index = self._variables[loop], restate(induction.index)
        T, t, place = map(self._file.hypothesis, ("T", "t", "round"))
        names = [self._file.hypothesis(each.name) for each in variables]
        kinds = [
            f"({name} : Nat → {each.before.tag.type})"
            for name, each in zip(names, variables, strict=True)
        ]
        self._head.append(" ".join([f"({T} : Nat) ({place} : Nat → {index.tag.type})", *kinds]))
        show.scope[index] = f"({place} {t})"
        starts, steps, ends = [], [], []

        def in_each_round(wanted: str, statement: str) -> str:
            return f"({self._suppose(wanted, f'∀ {t} < {T}, {statement}')} {t} lt')"

        for name, each in zip(names, variables, strict=True):
            show.scope[each.before] = f"({name} {t})"
            if each.final.op == "given":
                show.scope[each.final] = f"({name} {T})"
            if (promise := self._file.property_of(each.before)) is not None:
                holds = self._suppose(
                    f"{each.name}_{promise.lower()}", f"∀ {t}, ({name} {t}).{promise}"
                )
                self._promises |= {each.before: f"({holds} {t})", each.final: f"({holds} {T})"}
        in_list = in_each_round("in_the_list", show(restate(induction.guard)))
        self._proofs[Premise(induction.guard, "case")] = in_list
        mentioned = leaves([restate(induction.invariant)])
        for name, each in zip(names, variables, strict=True):
            start = self._suppose(f"{each.name}_start", f"{name} 0 = {show(each.initial, 51)}")
            step = in_each_round(f"{each.name}_next", f"{name} ({t} + 1) = {show(each.next, 51)}")
            if each.before in mentioned:
                starts.append(f"rewrite [{start}]; ")
                steps.append(f"rewrite [{step}]; ")
            if each.final.op != "given":
                end = self._suppose(f"{each.name}_end", f"{name} {T} = {show(each.final, 51)}")
                ends += [f"rewrite [{end}] at h'; "] * (each.before in mentioned)
        for premise in loop.step.premises:
            is_count = induction.rounds is not None and premise[1:] == (
                "type",
                induction.rounds.name,
            )
            if is_count or premise in induction.premises:
                self._proofs[premise] = in_each_round(
                    _name_of(premise), show(restate(premise.formula))
                )
            elif premise.formula is induction.invariant and premise.kind == "invariant":
                self._proofs[premise] = "(ih' (Nat.le_of_succ_le lt'))"
        holds = self._file.hypothesis("invariant")
        self._proof += [
            f"have {holds} : ∀ {t}, {t} ≤ {T} → {show(restate(induction.invariant), 26)} := by",
            f"  intro {t} lt'",
            f"  induction {t} with",
            f"  | zero => {''.join(starts)}exact {self._use(loop.entry, self._invariant(loop, 'initial'))}",
            f"  | succ {t} ih' => {''.join(steps)}exact {self._use(loop.step, self._invariant(loop, 'next'))}",
        ]
        self._proofs[loop.result] = (
            f"(by have h' := {holds} {T} (Nat.le_refl _); {''.join(ends)}exact h')"
        )
        for leaf in index, *(each.before for each in variables):
            del show.scope[leaf]


def _name_of(premise: Premise) -> str:
    if premise.kind == "type":
        return f"{premise.name.split()[0]}_type"
    is_short = premise.name[:1].isalpha() and len(premise.name) <= 40
    is_named = premise.kind == "assumed" and is_short and not premise.name.startswith("line ")
    return premise.name if is_named else "case_holds" if premise.kind == "case" else "premise"
