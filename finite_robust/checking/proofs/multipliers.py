"""Search for the sums that `exact_check` checks: linear programs propose, and fractions decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, islice
from typing import Any

import z3
from scipy.optimize import linprog
from scipy.sparse import coo_array

from finite_robust.checking.proofs.exact_check import (
    Case,
    Contradiction,
    Polynomial,
    Product,
    is_comparison,
    slack,
    times,
    value,
)
from finite_robust.checking.proofs.ground_solver import GroundSolver, relevant
from finite_robust.checking.solver.logic.building import add, and_, eq, le, lt, minus, mul, not_
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Sort, Term, make, number, subterms

_MOST_FACTORS, _MOST_PRODUCTS, _MOST_CASES = 5, 6000, 200
_ALL_PRODUCTS = 40_000


def contradictions(formulas: Sequence[Term]) -> list[Contradiction] | None:
    """One for each case that logic leaves open. None if the search finds no sum for some case."""
    cases = GroundSolver("logic", formulas)
    found: list[Contradiction] = []
    allowed = allowance()
    while not cases.contradictory():
        case = relevant(formulas, cases.model())
        if len(found) == _MOST_CASES or (products := sum_for(case, allowed)) is None:
            return None
        used = [c for product in products for c in product.comparisons]
        conditions = [t.args[0] for t in subterms(used, inside=False) if t.op == "ite"]
        needed = {*used, *subterms(conditions, inside=False)}
        needed |= {
            each for t in needed if t.op == "eq" for each in case if {*each.args} == {*t.args}
        }
        found.append(Contradiction({t: v for t, v in case.items() if t in needed}, products))
        cases.add(not_(and_(*(t if v else not_(t) for t, v in found[-1].case.items()))))
    return found


def allowance() -> Iterator[int]:
    """One item for each product that a search may look at."""
    return iter(range(_ALL_PRODUCTS))


def sum_for(case: Case, allowed: Iterator[int]) -> tuple[Product, ...] | None:
    """Products that make the case a contradiction, if the search finds any."""
    rows = [t for t in case if is_comparison(t) and (t.op == "le" or case[t])]
    signs = {_sign(row, case): row for row in rows}
    if not (answer := (ground := GroundSolver("linear", signs)).contradictory()):
        answer = (ground := GroundSolver("nonlinear", signs)).contradictory()
    if answer is False:
        return None
    core = [signs[sign] for sign in ground.minimal_core()] if answer else rows
    for factors in range(1, _MOST_FACTORS + 1):
        for chosen in (core, rows) if len(core) < len(rows) else (rows,):
            some = islice(_products(chosen, case, factors), _MOST_PRODUCTS)
            candidates = [product for product, _ in zip(some, allowed, strict=False)]
            if candidates and (products := _solve(candidates, case)) is not None:
                return products
    return None


def expression(p: Polynomial) -> Term:
    return add(*(mul(number(coefficient), *monomial) for monomial, coefficient in p.items()))


def _sign(row: Term, case: Case) -> Term:
    relation = eq if row.op == "eq" else le if case[row] else lt
    return relation(ZERO, expression(slack(row, case)))


def _products(rows: Sequence[Term], case: Case, factors: int) -> Iterator[Product]:
    """Of up to so many factors, fewest first. None has a degree far above that of the rows."""
    degrees = {row: max(map(len, slack(row, case)), default=0) for row in rows}
    unknowns = [*{t: None for row in rows for monomial in slack(row, case) for t in monomial}]
    inequalities = [row for row in rows if row.op == "le"]
    roots = [*unknowns, *(minus(*row.args) for row in inequalities if degrees[row] == 1)]
    roots += [minus(a, b) for a, b in combinations([*unknowns, ONE], 2)]
    highest = max(factors, *degrees.values()) + (factors > 2)
    for count in range(factors + 1):
        for chosen in combinations_with_replacement(inequalities, count):
            if sum(map(degrees.__getitem__, chosen)) <= highest:
                yield Product(Fraction(1), chosen)
        for row in (row for row in rows if row.op == "eq" and count):
            for scale in combinations_with_replacement(unknowns, count - 1):
                yield from (Product(Fraction(sign), (row,), mul(*scale)) for sign in (1, -1))
        for chosen in combinations(inequalities, count - 2) if count >= 2 else ():
            for root in roots if sum(map(degrees.__getitem__, chosen)) + 2 <= highest else ():
                yield Product(Fraction(1), chosen, make("mul", Sort.REAL, None, [root, root]))


def _is_strict(product: Product, case: Case) -> bool:
    return product.scale is ONE and not any(case[c] for c in product.comparisons)


def _solve(candidates: Sequence[Product], case: Case) -> tuple[Product, ...] | None:
    """Multipliers that add the candidates up to zero. Those of the strict ones total 1."""

    @cache
    def product_of(rows: tuple[Term, ...]) -> Polynomial:
        if len(rows) < 2:
            return value(Product(Fraction(1), rows), case)
        return times(product_of(rows[:-1]), product_of(rows[-1:]))

    scales = (value(each._replace(comparisons=()), case) for each in candidates)
    columns = [*map(times, scales, (product_of(each.comparisons) for each in candidates))]
    for product, column in zip(candidates, columns, strict=True):
        column[(ONE,)] = Fraction(_is_strict(product, case))
    index = {m: i for i, m in enumerate({(ONE,): 0} | {m: 0 for c in columns for m in c})}
    entries = [(float(v), index[m], j) for j, c in enumerate(columns) for m, v in c.items()]
    values, i, j = zip(*entries, strict=True)
    cost = [len(p.comparisons) ** 2 + 2 * (p.scale is not ONE) for p in candidates]
    sums: Any = coo_array((values, (i, j)))
    answer = linprog(cost, A_eq=sums, b_eq=[1] + [0] * (len(index) - 1))
    if answer.x is None:
        return None
    support = [j for j, x in enumerate(answer.x) if x > 0]
    if (exact := _exactly([columns[j] for j in support])) is None:
        return None
    chosen = zip((candidates[j] for j in support), exact, strict=True)
    return tuple(p._replace(multiplier=p.multiplier * k) for p, k in chosen if k)


def _exactly(columns: Sequence[Polynomial]) -> list[Fraction] | None:
    context = z3.Context()
    solver, unknowns = z3.SimpleSolver(ctx=context), z3.RealVector("k", len(columns), context)
    solver.add(*(k >= 0 for k in unknowns))
    for monomial in {m: None for column in columns for m in column}:
        pairs = zip(unknowns, columns, strict=True)
        total = z3.Sum([k * z3.RealVal(c[monomial], context) for k, c in pairs if monomial in c])
        solver.add(total == int(monomial == (ONE,)))
    if solver.check() != z3.sat:
        return None
    return [solver.model().eval(k, model_completion=True).as_fraction() for k in unknowns]
