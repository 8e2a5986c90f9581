"""A refutation without quantifiers, by unit propagation and learned clauses.

Lean's `grind` learns no clauses, and takes exponential time where this takes a few steps. So it
gets only the small conflicts of arithmetic and equality.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from finite_robust.checking.proofs import raw_terms as raw
from finite_robust.checking.proofs.ground_solver import GroundSolver
from finite_robust.checking.solver.logic.terms import FALSE, Sort, Term, make, variable

Literal = tuple[Term, bool]

# For each connective: values of the whole and of its parts that cannot be, with Lean's proof.
_IMPOSSIBLE = {
    "not": {"++": "{0} {1}", "--": "{0} {1}"},
    "and": {
        "+-.": "{1} (And.left {0})",
        "+.-": "{1} (And.right {0})",
        "-++": "{0} (And.intro {1} {2})",
    },
    "or": {"-+.": "{0} (Or.inl {1})", "-.+": "{0} (Or.inr {1})", "+--": "Or.elim {0} {1} {2}"},
    "implies": {"++-": "{2} ({0} {1})", "--.": "{0} (Not.elim {1})", "-.+": "{0} (fun _ => {1})"},
    "iff": {
        "++-": "{2} (Iff.mp {0} {1})",
        "+-+": "{1} (Iff.mpr {0} {2})",
        "-++": "{0} (iff_of_true {1} {2})",
        "---": "{0} (iff_of_false {1} {2})",
    },
}


@dataclass(frozen=True, eq=False)
class Conflict:
    """Literals that cannot all hold. One of the other fields says why."""

    literals: tuple[Literal, ...]
    proof: str = ""
    """A Lean term of type False, with a place for the proof of each literal."""
    lemma: Term | None = None
    """A theorem of arithmetic and equality that takes the literals."""
    values: tuple[tuple[Term, Term], ...] = ()
    """Some variables of the lemma, and the terms that they stand for."""
    steps: tuple[tuple[Literal | None, Conflict], ...] = ()
    """What follows from the literals, in order, and by which conflict. The last is False."""


def connected(node: Term) -> tuple[Term, ...]:
    """The one or two parts of a connective, as Lean groups them."""
    if node.op not in _IMPOSSIBLE:
        return ()
    return (node.args[0], raw.formula(node.op, *node.args[1:])) if node.args[2:] else node.args


def refutation(given: Sequence[Conflict]) -> Conflict | None:
    """A conflict with no literals. None if there is none."""
    return _ClauseLearner(given).run()


class _ClauseLearner:
    def __init__(self, given: Sequence[Conflict]) -> None:
        self._activity: dict[Term, float] = {}
        self._watching: dict[Literal, list[Conflict]] = defaultdict(list)
        self._units: list[Conflict] = []
        self._theory = GroundSolver("equality")
        self._abstracted: dict[Term, Term] = {}
        """Each atom and each condition, as arithmetic sees it."""
        self._variables: dict[Term, Term] = {}
        for conflict in given:
            self._add(conflict)

    def _add(self, conflict: Conflict) -> None:
        self._units += [conflict] * (len(conflict.literals) == 1)
        for literal in conflict.literals:
            self._watching[literal].append(conflict)
            self._meet(literal[0])

    def _meet(self, node: Term) -> None:
        if node in self._activity:
            return
        self._activity[node] = 0
        parts = connected(node)
        if node.op == "constant":
            self._add(Conflict(((node, not node.tag),), "{0} True.intro" if node.tag else "{0}"))
        elif not parts:
            self._abstracted[node] = self._abstract(node)
        for signs, proof in _IMPOSSIBLE.get(node.op, {}).items():
            pairs = zip((node, *parts), signs, strict=True)
            self._add(Conflict(tuple((t, sign == "+") for t, sign in pairs if sign != "."), proof))

    def _abstract(self, term: Term) -> Term:
        """With a variable for each condition."""
        if term.binds:
            return term
        if term.op == "div":
            term = raw.real("mul", term.args[0], raw.real("inverse", term.args[1]))
        kept = [self._variable(term.args[0])] if term.op == "ite" else []
        args = map(self._abstract, term.args[len(kept) :])
        return make(term.op, term.sort, term.tag, [*kept, *args])

    def _variable(self, condition: Term) -> Term:
        if condition not in self._variables:
            self._variables[condition] = variable(Sort.BOOL)
            self._meet(condition)
        return self._variables[condition]

    def run(self) -> Conflict | None:
        weight, last = 1.0, dict.fromkeys(self._activity, False)
        while True:
            reasons: dict[Literal, Conflict | None] = {}
            conflict, decision = self._propagate(reasons, self._units), None
            for node in sorted(self._activity, key=self._activity.__getitem__, reverse=True):
                is_open = (node, True) not in reasons and (node, False) not in reasons
                if conflict is None and is_open:
                    decision = node, last[node]
                    reasons[decision] = None
                    conflict = self._propagate(reasons, self._watching[decision])
            last |= dict(reasons.keys())
            if conflict is None:
                if (learned := self._of_theory(dict(reasons.keys()))) is None:
                    return None
            elif not (learned := _learned(conflict, reasons, decision)).literals:
                return learned
            self._add(learned)
            weight *= 1.05
            for node, _ in learned.literals:
                self._activity[node] += weight

    def _propagate(
        self, reasons: dict[Literal, Conflict | None], start: Sequence[Conflict]
    ) -> Conflict | None:
        queue = [*start]
        for conflict in queue:
            missing = {literal for literal in conflict.literals if literal not in reasons}
            if not missing:
                return conflict
            node, value = missing.pop()
            if not missing and (node, not value) not in reasons:
                reasons[node, not value] = conflict
                queue += self._watching[node, not value]
        return None

    def _of_theory(self, values: dict[Term, bool]) -> Conflict | None:
        stated = {}
        for node in values:
            for seen in self._abstracted.get(node), self._variables.get(node):
                if seen is not None:
                    literal = seen if values[node] else raw.negation(seen)
                    stated[raw.skeleton(literal)] = (node, values[node]), literal
                    self._theory.add(raw.skeleton(literal))
        if (core := self._theory.earliest_core([*stated])) is None:
            return None
        literals, hypotheses = zip(*(stated[each] for each in core), strict=True)
        lemma = reduce(
            lambda rest, first: raw.formula("implies", first, rest), hypotheses[::-1], FALSE
        )
        general = {each: variable(each.sort) for each in _unknowns(lemma)}
        actual = {v: term for term, v in self._variables.items()}
        meant = (*actual.items(), *((v, raw.replaced(term, actual)) for term, v in general.items()))
        return Conflict(literals, lemma=raw.replaced(lemma, general), values=meant)


def _unknowns(lemma: Term) -> list[Term]:
    """Those that can be any value, so that one lemma serves for many. Equal points forbid that."""
    terms = [*raw.outside_binders([lemma])]
    if any(t.op in ("eq", "ite") and t.args[1].sort not in (Sort.REAL, Sort.BOOL) for t in terms):
        return []
    opaque = (t for t in terms if t.binds or t.op in ("atom", "inverse", "power"))
    return [t for t in opaque if t.sort is Sort.REAL and not has_branches(t)]


def has_branches(term: Term) -> bool:
    return any(each.op == "ite" for each in raw.outside_binders([term]))


def _learned(
    conflict: Conflict, reasons: dict[Literal, Conflict | None], decision: Literal | None
) -> Conflict:
    """Go back along the propagations until one literal since the last decision explains all."""
    trail = [*reasons]
    recent = {*trail[trail.index(decision) :]} if decision else {*trail}
    needed = dict.fromkeys(conflict.literals)
    steps: list[tuple[Literal | None, Conflict]] = [(None, conflict)]
    for literal in reversed(trail):
        if decision and len(recent.intersection(needed)) == 1:
            break
        if literal in needed and (reason := reasons[literal]) is not None:
            del needed[literal]
            needed |= dict.fromkeys(each for each in reason.literals if each[0] is not literal[0])
            steps.insert(0, (literal, reason))
    return Conflict(tuple(needed), steps=tuple(steps))
