"""The part of a Lean file that a person compares with the claim: types, definitions, theorems."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from textwrap import fill

from finite_robust.checking.kinds import PartialClassifier
from finite_robust.checking.proofs.lean.restating import Restating, Structure, tie_break
from finite_robust.checking.proofs.lean.syntax import Names, Source, Syntax
from finite_robust.checking.proofs.raw_terms import Definition
from finite_robust.checking.solver.logic.obligations import Unknown
from finite_robust.checking.solver.logic.terms import Binder, Sort, Term


class Statement(Syntax):
    """Writes restated terms. What is given has the name that `scope` has for it."""

    def __init__(self, names: Names, restating: Restating, sorts: Sequence[str]) -> None:
        super().__init__(names)
        self._restating, self._sorts = restating, sorts

    def unknown(self, term: Term) -> Source:
        match term.op:
            case "call":
                return self.applied(term.tag.name, term.args)
            case "field":
                return f"{self.argument(term.args[0])}.{term.tag.name}", 1024
            case "bundle":
                return self.applied(f"{term.tag.name}.mk", term.args)
        return self.scope[term], 1024

    def ties(self, binder: Binder) -> str:
        return self.scope[tie_break(binder)]

    def types(self) -> str:
        return " ".join(f"{{{sort} : Type}} [Finite {sort}]" for sort in self._sorts)

    def given(self, leaves: Iterable[Term]) -> list[str]:
        return [f"({self.bind(each, [each.tag.name])} : {each.tag.type})" for each in leaves]

    def declarations(self) -> Iterator[str]:
        for structure in self._restating.structures.values():
            yield from _declared(structure)
        for definition in self._restating.definitions:
            yield self._definition(definition)

    def _definition(self, definition: Definition) -> str:
        self.scope = {}
        head = " ".join([definition.name, *self.given(definition.parameters)])
        kind, body = self._restating.type_of(definition.body), self(definition.body)
        return f"def {head} : {kind} :=\n{wrapped(body, 2)}"


def wrapped(source: str, indent: int) -> str:
    margins = {"initial_indent": " " * indent, "subsequent_indent": " " * (indent + 4)}
    return fill(source, 100, break_long_words=False, break_on_hyphens=False, **margins)  # type: ignore[arg-type]


def validity(leaf: Term, unknown: Unknown) -> str | None:
    """The property that the type of a classifier or a measure promises."""
    if leaf.sort is Sort.CLASSIFIER:
        return "Partial" if unknown.of is PartialClassifier else "Total"
    return "Nonnegative" if leaf.sort is Sort.MEASURE else None


def _declared(structure: Structure) -> Iterator[str]:
    name, parts = structure.name, structure.fields[structure.has_total :]
    if structure.sort is Sort.MEASURE:
        total = "\n  total : Rat" * structure.has_total
        head = f"/-- Weights at each point. -/\nstructure {name} (X : Type) where"
        yield f"{head}{total}\n  ({' '.join(parts)} : X → Rat)"
        signs = " ∧ ".join(f"0 ≤ P.{part} x" for part in parts)
        if not structure.has_total:
            yield f"def {name}.Nonnegative (P : {name} X) : Prop :=\n  ∀ x, {signs}"
        return
    fields = f"\n  ({' '.join(parts)} : Region X)" * bool(parts)
    comment = "/-- The points that get each label. It abstains elsewhere. -/"
    yield f"{comment}\n@[ext] structure {name} (X : Type) where{fields}"
    apart = " ∧ ".join(f"¬ (h.{a} x ∧ h.{b} x)" for a, b in combinations(parts, 2)) or "True"
    some = " ∨ ".join(f"h.{part} x" for part in parts) or "False"
    yield f"def {name}.Partial (h : {name} X) : Prop :=\n  ∀ x : X, {apart}"
    yield f"def {name}.Total (h : {name} X) : Prop :=\n  ∀ x : X, ({some}) ∧ {apart}"
