"""Queries without quantifiers, in which each `forall`, sum and maximum is an unknown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from operator import add, mul
from typing import Any, Literal

import z3

from finite_robust.checking.proofs.exact_check import is_comparison, parts
from finite_robust.checking.solver.logic.terms import Sort, Term, subterms

Reading = Literal["logic", "linear", "equality", "nonlinear"]
_EFFORT = 3_000_000
"""In z3's own count of steps, which does not depend on the load of the machine."""


class GroundSolver:
    """A growing set of formulas, each under a switch.

    | reading | what else is an unknown |
    |---|---|
    | logic | each comparison |
    | linear | each product of unknowns |
    | equality | the same, but atoms with equal arguments are equal |
    | nonlinear | nothing |
    """

    def __init__(self, reading: Reading, formulas: Iterable[Term] = ()) -> None:
        self._reading = reading
        self._context = z3.Context()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set(rlimit=_EFFORT, ctrl_c=False)  # or z3 would take Ctrl-C for `unknown`
        self._translated: dict[Term, Any] = {}
        self._names: dict[Hashable, str] = {}
        self._switches: dict[Term, Any] = {}
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Term) -> None:
        if formula not in self._switches:
            self._switches[formula] = switch = z3.FreshBool(ctx=self._context)
            self._solver.add(z3.Implies(switch, self._z3(formula)))

    def contradictory(self, formulas: Iterable[Term] | None = None) -> bool | None:
        """Whether these formulas, or else all, contradict each other. None if z3 cannot tell."""
        self._chosen = [*(self._switches if formulas is None else formulas)]
        if self._reading == "nonlinear":  # on products, z3's default solver may overrun its limit
            solver = z3.Tactic("qfnra-nlsat", self._context).solver()
            solver.set(rlimit=_EFFORT // 10, ctrl_c=False)
            solver.add(*map(self._z3, self._chosen))
            answer = solver.check()
        else:
            answer = self._solver.check(*map(self._switches.__getitem__, self._chosen))
        return None if answer == z3.unknown else bool(answer == z3.unsat)

    def model(self) -> Callable[[Term], Any]:
        """After `contradictory` said False: the truth of each formula, and a key for each value."""
        model, known = self._solver.model(), {}

        def meaning(term: Term) -> Any:
            if term.op == "not":
                return not meaning(term.args[0])
            if term not in known and term.op == "and":
                known[term] = all(map(meaning, term.args))
            elif term not in known:
                found = model.eval(self._z3(term), model_completion=True)
                known[term] = z3.is_true(found) if term.sort is Sort.BOOL else found.sexpr()
            return known[term]

        return meaning

    def minimal_core(self) -> list[Term]:
        """After `contradictory` said True: formulas that suffice. Later ones are dropped first."""
        core = self._core()
        for formula in core[::-1]:
            if formula in core and self.contradictory(f for f in core if f is not formula):
                core = self._core()
        return core

    def earliest_core(self, formulas: Sequence[Term]) -> list[Term] | None:
        """A minimal contradictory part, which uses a formula only if the earlier ones need it."""
        if not self.contradictory(formulas):
            return None
        core, kept = self._core(), [*formulas]
        for formula in formulas[::-1]:
            kept.remove(formula)
            if formula in core and self.contradictory(kept):
                core = self._core()
            elif formula in core:
                kept.append(formula)
        return kept[::-1]

    def _core(self) -> list[Term]:
        if self._reading == "nonlinear":
            return self._chosen
        used = {switch.get_id() for switch in self._solver.unsat_core()}
        return [formula for formula, switch in self._switches.items() if switch.get_id() in used]

    def _z3(self, term: Term) -> Any:
        if term not in self._translated:
            self._translated[term] = self._translate(term)
        return self._translated[term]

    def _translate(self, term: Term) -> Any:
        if term.op == "constant":
            return (z3.BoolVal if term.sort is Sort.BOOL else z3.RealVal)(term.tag, self._context)
        if is_comparison(term) and self._reading == "logic":
            halves = [*map(self._z3, parts(term))]
            return z3.And(halves) if halves else self._unknown(term, term.sort)
        if term.op == "mul" and self._reading in ("linear", "equality"):
            return self._expanded(term.args)
        knows_points = self._reading == "equality"
        if term.op in _OPERATIONS and (knows_points or term.op != "eq" or is_comparison(term)):
            return _OPERATIONS[term.op](*map(self._z3, term.args))
        inner = subterms([term] if term.op == "inverse" else [], inside=False)
        has_branches = any(t.op == "ite" for t in inner)
        if knows_points and (term.op in ("atom", "apply") or has_branches):
            return self._unknown((term.op, term.tag), term.sort, [*map(self._z3, term.args)])
        return self._unknown(term, term.sort)

    def _expanded(self, factors: Sequence[Term]) -> Any:
        for i, factor in enumerate(factors):
            rest = [*factors[:i], *factors[i + 1 :]]
            match factor.op:
                case _ if not rest:
                    return self._z3(factor)
                case "constant":
                    return self._z3(factor) * self._expanded(rest)
                case "mul":
                    return self._expanded([*rest, *factor.args])
                case "add":
                    return z3.Sum([self._expanded([*rest, each]) for each in factor.args])
                case "ite":
                    condition, *branches = factor.args
                    products = (self._expanded([*rest, branch]) for branch in branches)
                    return z3.If(self._z3(condition), *products)
        return self._unknown(tuple(sorted(factors, key=lambda term: term.digest)), Sort.REAL)

    def _unknown(self, key: Hashable, sort: Sort, args: Sequence[Any] = ()) -> Any:
        built_in = {Sort.BOOL: z3.BoolSort, Sort.REAL: z3.RealSort}.get(sort)
        result = built_in(self._context) if built_in else z3.DeclareSort(sort, self._context)
        name = self._names.setdefault(key, f"u{len(self._names)}")
        return z3.Function(name, *(arg.sort() for arg in args), result)(*args)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "not": z3.Not,
    "and": z3.And,
    "ite": z3.If,
    "iff": lambda a, b: a == b,
    "eq": lambda a, b: a == b,
    "le": lambda a, b: a <= b,
    "add": lambda *args: reduce(add, args),
    "mul": lambda *args: reduce(mul, args),
}


def relevant(formulas: Iterable[Term], holds: Callable[[Term], bool]) -> dict[Term, bool]:
    """Comparisons and unknowns whose truth in a model is enough to make the formulas true."""
    case: dict[Term, bool] = {}
    seen: set[Term] = set()

    def visit(term: Term) -> None:
        if term in seen or term.op == "constant":
            return
        seen.add(term)
        inner = parts(term)
        if term.op == "ite":
            inner = term.args[0], term.args[1 if holds(term.args[0]) else 2]
        elif inner and term.op in ("and", "eq") and not holds(term):
            false = [part for part in inner if not holds(part)]
            inner = (min(false, key=lambda part: (part not in seen, part.depth)),)
        elif not inner or term.op == "eq":
            if term.sort is Sort.BOOL:
                case[term] = holds(term)
            inner = () if term.binds else term.args
        for each in inner:
            visit(each)

    for formula in formulas:
        visit(formula)
    return case
