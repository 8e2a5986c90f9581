"""The lemmas of a Lean file. Each states some laws, and then `grind` needs no quantifier."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from finite_robust.checking.proofs.lean.instantiation import needed_laws
from finite_robust.checking.proofs.lean.resolution import (
    Conflict,
    Literal,
    connected,
    has_branches,
    refutation,
)
from finite_robust.checking.proofs.lean.syntax import (
    TYPES,
    ByAlgebra,
    Everywhere,
    Extremum,
    LeanLaw,
    Names,
    Source,
    Syntax,
    Use,
    identifier,
    only_used,
    prelude,
)
from finite_robust.checking.proofs.raw_terms import opened, outside_binders, replaced, unused
from finite_robust.checking.solver.logic.terms import Binder, Sort, Symbol, Term, make, subterms

_DISTRIBUTE = "simp only [mul_ite, ite_mul, Rat.mul_add, Rat.add_mul, Rat.div_def]"
_GRIND = "grind (splits := 1000) (gen := 1000) only"
_LINEAR = _GRIND.replace("grind", "grind -ring")
"""Without Gröbner bases, which can take minutes on a step that is linear in the monomials."""
_CONNECTIVES = {
    "not": "¬{}",
    "and": "{} ∧ {}",
    "or": "{} ∨ {}",
    "implies": "{} → {}",
    "iff": "{} ↔ {}",
}


class NoDerivation(Exception):  # noqa: N818
    """The search found no laws from which a lemma follows."""


def free_variables(term: Term) -> list[Term]:
    return [t for t in subterms([term]) if t.op == "variable"]


def _standard(term: Term) -> tuple[Term, list[Term]]:
    """The same term in standard variables, and the variables that they stand for."""
    own = free_variables(term)
    standard = {v: make("variable", v.sort, -i) for i, v in enumerate(own, 1)}
    return replaced(term, standard), own


class Derivation(Syntax):
    """Its terms speak of the fields of a class `Unknowns`. Each binder gets a name."""

    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self.declarations: list[str] = []
        self.fields: dict[Symbol | Binder, tuple[str, str]] = {}
        """The name and the type of each unknown and each tie-break that was used."""
        self._binders: dict[Term, str] = {}
        self._lemmas: dict[Term, str] = {}

    def section(self, sorts: Iterable[str]) -> str:
        """The lemmas, after the laws and the class that they speak of."""
        fields = [f"{sort} : Type\n  [{sort}'finite : Finite {sort}]" for sort in sorts]
        for key, (name, signature) in self.fields.items():
            fields.append(f"{name} : {signature}")
            if isinstance(key, Symbol) and key.part == "weight":
                at = " ".join(f"x{i}" for i in range(signature.count("→")))
                fields.append(f"{_nonnegative(name)} : ∀ {at}, 0 ≤ {name} {at}")
        instances = " ".join(f"Unknowns.{sort}'finite" for sort in sorts)
        body = "\n\n".join(self.declarations)
        variables, *laws = prelude("Laws.lean").strip().split("\n\n")
        return "\n\n".join([
            f"section\n{variables}",
            *only_used(laws, body),
            "end",
            "\n  ".join(["class Unknowns where", *fields]),
            "section\nopen Unknowns\nvariable [Unknowns]",
            f"attribute [local instance_reducible, local instance] {instances}",
            f"{body}\nend",
        ])  # fmt: skip

    # Terms

    def constant(self, term: Term) -> Source:
        return (f"({term.tag} : Rat)" if term.sort is Sort.REAL else str(term.tag)), 1024

    def unknown(self, term: Term) -> Source:
        wanted = "_".join(str(part) for part in term.tag if part is not None).replace("-", "neg")
        signature = " → ".join(TYPES[each.sort] for each in (*term.args, term))
        self.fields[term.tag] = self.names.of(term.tag, wanted), signature
        return self.applied(self.fields[term.tag][0], term.args)

    def ties(self, binder: Binder) -> str:
        self.fields[binder] = self.names.of(binder, "ties'"), f"TieBreak ({TYPES[binder.sort]})"
        return self.fields[binder][0]

    def source(self, term: Term) -> Source:
        return self._by_name(term) if term.binds and term.op != "lambda" else super().source(term)

    def _by_name(self, term: Term) -> Source:
        standard, own = _standard(term)
        if standard not in self._binders:
            outer, self.scope = self.scope, {}
            head, (body, _) = self._parameters(standard), super().source(standard)
            self.scope, name = outer, self._binders.setdefault(standard, f"t'{len(self._binders)}")
            self.declarations.append(f"def {name}{head} : {TYPES[term.sort]} := {body}")
        return self.applied(self._binders[standard], own)

    def value(self, term: Term) -> str:
        """A classifier, or a list of them, in atoms."""
        if term.op == "bundle":
            return self.applied(f"{term.tag.name}.mk", term.args)[0]
        self.scope = {(i := unused(term)): "i'"}
        return f"fun i' => {self.value(opened(term.args[0], i))}"

    def _parameters(self, term: Term) -> str:
        return "".join(f" ({self.bind(v)} : {TYPES[v.sort]})" for v in free_variables(term))

    # Proofs

    def lemma(self, goal: Term, hints: Iterable[LeanLaw] = ()) -> Use:
        """A proof of the goal, by a lemma that is declared here."""
        if goal.op in ("eq", "iff") and goal.args[0] is goal.args[1]:
            return Use("Eq.refl" if goal.op == "eq" else "Iff.refl", goal.args[:1])
        standard, own = _standard(goal)
        if standard not in self._lemmas:
            if (laws := needed_laws(goal, hints)) is None:
                raise NoDerivation(goal)
            self._lemmas[standard] = str(self.by_resolution(goal, laws).theorem)
        return Use(self._lemmas[standard], tuple(own))

    def by_resolution(self, goal: Term, laws: Sequence[LeanLaw]) -> Use:
        """A proof of a goal that follows from the laws without looking into a binder."""
        given = [Conflict(((law.formula, False),), f"{{0}} h'{i}") for i, law in enumerate(laws)]
        if (found := refutation([Conflict(((goal, True),), "goal' {0}"), *given])) is None:
            raise NoDerivation(goal)
        return self.declare(goal, laws, lambda: _Replay(self).tactics(found))

    def by_grind(self, goal: Term, *, with_fractions: bool = False) -> Use:
        standard, own = _standard(goal)
        if standard not in self._lemmas:
            distribute = any(map(_multiplies_branches, outside_binders([goal])))
            grind = _GRIND if with_fractions else f"first | {_LINEAR} | {_GRIND}"
            tactics = [f"(try {_DISTRIBUTE}) <;> {grind}" if distribute else grind]
            self._lemmas[standard] = str(self.declare(goal, (), lambda: tactics).theorem)
        return Use(self._lemmas[standard], tuple(own))

    def declare(
        self, goal: Term, laws: Sequence[LeanLaw], ending: Callable[[], Sequence[str]]
    ) -> Use:
        """A lemma that states the laws as h'0, h'1 and so on, and ends with these tactics."""
        outer, self.scope = self.scope, {}
        head = f"{self._parameters(goal)} : {self(goal)} := by"
        lines = [*(self._have(f"h'{i}", law) for i, law in enumerate(laws)), *ending()]
        self.scope, name = outer, f"step'{len(self.declarations)}"
        self.declarations.append("\n  ".join([f"theorem {name}{head}", *lines]))
        return Use(name, tuple(free_variables(goal)))

    def _have(self, name: str, law: LeanLaw) -> str:
        if law.introduces is None:
            return f"have {name} : {self(law.formula)} := {self.written(law.proof)}"
        proof = self.written(law.proof)
        v = self.bind(law.introduces)
        return f"obtain ⟨{v}, {name}⟩ : ∃ {v}, {self(law.formula)} := {proof}"

    def written(self, proof: Use) -> str:
        theorem = proof.theorem
        if isinstance(theorem, Symbol):
            theorem = _nonnegative(self.fields[theorem][0])
        return " ".join([theorem, *map(self._argument, proof.arguments)])

    def _argument(self, argument: Term | Use | Everywhere | ByAlgebra | Extremum) -> str:
        if isinstance(argument, Term):
            return self.argument(argument)
        if isinstance(argument, Extremum):
            return f"({self.extremum(argument.of)})"
        if isinstance(argument, ByAlgebra):
            argument = self.by_grind(argument.formula, with_fractions=True)
        if isinstance(argument, Use):
            return f"({self.written(argument)})"
        outer = dict(self.scope)
        head = "" if argument.variable is None else f"fun {self.bind(argument.variable)} => "
        text = f"({head}{self.written(self.lemma(argument.formula))})"
        self.scope = outer
        return text


class _Replay:
    """A refutation as Lean terms. It names each subformula and each learned conflict."""

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation
        self._nodes: dict[Term, str] = {}
        self._conflicts: dict[Conflict, str] = {}
        self._lines: list[str] = []

    def tactics(self, conflict: Conflict) -> list[str]:
        last = self._used(conflict, [])
        return ["refine Classical.byContradiction fun goal' => ?_", *self._lines, f"exact {last}"]

    def _node(self, node: Term) -> str:
        if node not in self._nodes:
            parts = [*map(self._node, connected(node))]
            body = _CONNECTIVES[node.op].format(*parts) if parts else self._derivation(node)
            self._nodes[node] = f"n'{len(self._nodes)}"
            self._lines.append(f"let {self._nodes[node]} : Prop := {body}")
        return self._nodes[node]

    def _type(self, literal: Literal) -> str:
        return "¬" * (not literal[1]) + self._node(literal[0])

    def _proof(self, literal: Literal) -> str:
        return self._node(literal[0]).replace("n", "p" if literal[1] else "q")

    def _used(self, conflict: Conflict, proofs: Sequence[str]) -> str:
        if conflict.proof:
            return conflict.proof.format(*proofs)
        if conflict not in self._conflicts:
            if conflict.lemma is not None:
                theorem = self._derivation.by_grind(conflict.lemma).theorem
                given = (dict(conflict.values).get(v, v) for v in free_variables(conflict.lemma))
                body = self._derivation.written(Use(theorem, tuple(given)))
            else:
                head = "".join(f"fun {self._proof(each)} => " for each in conflict.literals)
                body = head + ";\n    ".join(self._steps(conflict))
            statement = " → ".join([*map(self._type, conflict.literals), "False"])
            self._conflicts[conflict] = f"c'{len(self._conflicts)}"
            self._lines.append(f"have {self._conflicts[conflict]} : {statement} := ({body})")
        return " ".join([self._conflicts[conflict], *proofs])

    def _steps(self, conflict: Conflict) -> Iterator[str]:
        proofs = {each: self._proof(each) for each in conflict.literals}
        for literal, reason in conflict.steps:
            absurd = self._used(reason, [proofs.get(each, "h'") for each in reason.literals])
            if literal is None:
                yield absurd
                return
            if literal[1]:
                is_direct = absurd.startswith("h' ") and "h'" not in absurd[3:].split()
                by_absurdity = f"(Classical.byContradiction fun h' => {absurd})"
                proof = absurd[3:] if is_direct else by_absurdity
            else:
                proof = absurd[:-3] if re.fullmatch(r"\S+ h'", absurd) else f"(fun h' => {absurd})"
            if " " in proof:
                yield f"have {self._proof(literal)} : {self._type(literal)} := {proof}"
            proofs[literal] = self._proof(literal) if " " in proof else proof


def _nonnegative(weight: str) -> str:
    return identifier(f"{weight.strip('«»')}'nonneg")


def _multiplies_branches(term: Term) -> bool:
    unknowns = sum(arg.op != "constant" for arg in term.args)
    return term.op in ("mul", "div") and unknowns > 1 and has_branches(term)
