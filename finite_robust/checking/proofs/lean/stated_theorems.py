"""A theorem in the words of the statement for each obligation, from the lemmas in atoms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from finite_robust.checking.proofs.lean.fact_lemmas import FactLemmas
from finite_robust.checking.proofs.lean.restating import Restating, argument_name, leaves, tie_break
from finite_robust.checking.proofs.lean.statement import Statement, validity, wrapped
from finite_robust.checking.proofs.lean.syntax import Names
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.solver.logic.obligations import Assumption, Obligation, Unknown
from finite_robust.checking.solver.logic.terms import Binder, Sort, Term, subterms, variable

_ANY = {"Prop": "True", "Rat": "0", "X": "Finite.some", "Index": "Finite.some"}


class PartTheorem(NamedTuple):
    name: str
    given: list[Term]
    premises: list[Assumption]


class PartTheorems:
    def __init__(self, unknowns: Sequence[Unknown], reasonings: Sequence[Reasoning]) -> None:
        self.reasonings = {each.obligation: each for each in reasonings}
        self._unknowns = {unknown.name: unknown for unknown in unknowns}
        terms = [t for o in self.reasonings for t in (o.goal, *(p.formula for p in o.premises))]
        self.sorts = ["X", *{"Index" for t in subterms(terms) if t.sort is Sort.INDEX}]
        self._names = Names(self._unknowns)
        self.restate = Restating(self._names, unknowns)
        self.lemmas = FactLemmas(self._names)
        self.show = Statement(self._names, self.restate, self.sorts)
        self.pending: list[Callable[[], str]] = []
        """Each part can be written once all the unknowns are known."""

    def property_of(self, leaf: Term) -> str | None:
        unknown = self._unknowns.get(leaf.tag.name)
        return None if unknown is None else validity(leaf, unknown)

    def ordered(self, terms: Sequence[Term]) -> list[Term]:
        """What the terms speak of, in the order of the claim's arguments."""
        places = {name: i for i, name in enumerate(self._unknowns)}
        last = len(places)
        return sorted(leaves(terms), key=lambda t: places.get(t.tag.name.removeprefix("in "), last))

    def head(self, given: Sequence[Term]) -> tuple[list[str], dict[Term, str]]:
        """The binders, and the name of what each one's type promises."""
        show = self.show
        lines, promises = [show.types(), " ".join(show.given(given))], {}
        for leaf in given:
            if (promise := self.property_of(leaf)) is not None:
                name = promises[leaf] = self.hypothesis(f"{leaf.tag.name}_{promise.lower()}")
                is_family = leaf.tag.value.op == "lambda"
                whole = f"∀ i', ({show(leaf)} i')" if is_family else show(leaf)
                lines.append(f"({name} : {whole}.{promise})")
        return lines, promises

    def hypothesis(self, wanted: str) -> str:
        return self.show.bind(variable(Sort.BOOL), [wanted])

    def part(
        self, obligation: Obligation, goal: Term, as_stated: Callable[[Assumption], Term]
    ) -> PartTheorem:
        """A theorem in the words of the statement, with only the premises that it needs."""
        reasoning = self.reasonings[obligation]
        premises = [(premise, as_stated(premise)) for premise in reasoning.basis[0]]
        lemma = self.lemmas.as_stated(reasoning, premises, goal).proof.theorem
        given = self.ordered([*(term for _, term in premises), goal])
        classifiers = (leaf for leaf in given if leaf.sort is Sort.CLASSIFIER)
        values = {leaf: self.lemmas.value(leaf.tag.value) for leaf in classifiers}
        name = f"part'{len(self.pending) + 1}"

        def written() -> str:
            self.show.scope = {}
            head, promises = self.head(given)
            head += [f"(p'{i} : {self.show(term)})" for i, (_, term) in enumerate(premises)]
            statement = self.show(goal)
            proof = [self._in_atoms(leaf, values[leaf], promises[leaf]) for leaf in values]
            proofs = ", ".join(f"p'{i}" for i in range(len(premises))) or "True.intro"
            proofs = f"⟨{proofs}⟩" if premises[1:] else proofs
            proof.append(f"exact @{lemma} ⟨{', '.join(self._instance(given, promises))}⟩ {proofs}")
            return theorem(name, head, statement, proof)

        self.pending.append(written)
        return PartTheorem(name, given, [premise for premise, _ in premises])

    def _in_atoms(self, leaf: Term, value: str, promise: str) -> str:
        """Replace a classifier by its value in the solver's atoms."""
        is_family = leaf.tag.value.op == "lambda"
        structure = (leaf.tag.value.args[0] if is_family else leaf.tag.value).tag
        atoms = {t.tag: None for t in subterms([leaf.tag.value]) if t.op == "atom"}
        name, index = self.show(leaf), " i'" * is_family
        fields = [self.lemmas.fields[symbol] for symbol in atoms]
        parts = (structure.fields[structure.labels.index(symbol.label)] for symbol in atoms)
        witnesses = [f"fun{index} x' => ({name}{index}).{part} x'" for part in parts]
        same = "funext i'; " * is_family + f"apply {structure.name}.ext <;> funext x'"
        witnesses.append(f"by {same} <;> have := {promise}{index} x' <;> grind only")
        exists = "".join(f"∃ {field} : {kind}, " for field, kind in fields)
        pattern = ", ".join([*(field for field, _ in fields), "rfl"])
        return f"obtain ⟨{pattern}⟩ : {exists}{name} = {value} :=\n    ⟨{', '.join(witnesses)}⟩"

    def _instance(self, given: Sequence[Term], promises: dict[Term, str]) -> Iterator[str]:
        """The fields of `Unknowns`. Those that this part does not speak of can be anything."""
        by_name = {leaf.tag.name: leaf for leaf in given}
        yield from self.sorts
        for key, (field, kind) in self.lemmas.fields.items():
            *inputs, result = kind.split(" → ")
            at = "".join(f" x'{i}" for i in range(len(inputs)))
            function = f"fun{at} => " * bool(inputs)
            if isinstance(key, Binder):
                yield self.show.scope.get(tie_break(key), "anyTieBreak")
            elif (leaf := by_name.get(argument_name(key))) is None:
                yield function + _ANY[result]
                yield from [f"{function}Rat.le_refl"] * (key.part == "weight")
            elif key.part == "weight":
                structure = self.restate.structures[leaf.tag.type.removeprefix("Index → ")]
                place, (*index, x) = structure.labels.index(key.label), at.split()
                whole = " ".join([self.show(leaf), *index])
                yield f"{function}({whole}).{structure.fields[place]} {x}"
                is_last = place + 1 == len(structure.labels)
                yield f"{function}({promises[leaf]}{at}){'.2' * place}{'.1' * (not is_last)}"
            else:
                yield field if key.part == "label" else self.show(leaf)


def theorem(name: str, head: Sequence[str], goal: str, proof: Sequence[str]) -> str:
    first, *rest = filter(None, head)
    lines = [f"theorem {name} {first}", *(wrapped(line, 4) for line in rest)]
    return "\n".join(lines) + f" :\n{wrapped(goal, 4)} := by\n" + "\n".join(f"  {s}" for s in proof)
