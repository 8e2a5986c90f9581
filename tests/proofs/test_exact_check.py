from fractions import Fraction

import pytest

from finite_robust.checking.proofs.exact_check import Contradiction, Product, refutes
from finite_robust.checking.proofs.multipliers import contradictions
from finite_robust.checking.solver.logic.building import add, eq, ite, le, lt, minus, mul, not_, or_
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Sort, Symbol, atom, number

a, b, c = (atom(Symbol(name, "value"), Sort.REAL) for name in "abc")
size = ite(le(ZERO, a), a, minus(ZERO, a))
IMPOSSIBLE = {
    "a cycle": [le(a, b), le(b, c), lt(c, a)],
    "two cases": [or_(lt(a, ZERO), lt(number(2), a)), eq(a, ONE)],
    "a branch": [lt(size, ZERO)],
    "a branch in a product": [le(ZERO, b), lt(mul(size, b), ZERO)],
    "a branch in a branch": [lt(ite(le(b, ZERO), size, add(size, b)), ZERO)],
    "an equation that fails": [le(a, b), le(b, c), le(c, a), not_(eq(a, b))],
    "an equation times a number": [eq(a, b), lt(mul(a, c), mul(b, c))],
    "a product": [le(ZERO, c), le(a, b), lt(mul(b, c), mul(a, c))],
    "a square": [lt(add(mul(a, a), mul(b, b)), mul(number(2), a, b))],
}


@pytest.mark.parametrize("formulas", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_the_sums_pass_and_need_every_part(formulas):
    sums = contradictions(formulas)
    assert refutes(sums, formulas)
    assert not any(refutes(sums[:i] + sums[i + 1 :], formulas) for i in range(len(sums)))
    assert not any(refutes(sums, formulas[:i] + formulas[i + 1 :]) for i in range(len(formulas)))
    case, (first, *rest) = sums[0]
    doubled = first._replace(multiplier=2 * first.multiplier)
    assert not refutes([Contradiction(case, (doubled, *rest)), *sums[1:]], formulas)


def test_there_is_no_sum_for_what_is_possible():
    assert contradictions([le(a, b), le(b, a)]) is None
    assert contradictions([le(a, b), lt(mul(b, c), mul(a, c))]) is None


@pytest.mark.parametrize(
    ("case", "products"),
    [
        ({le(a, b): True, le(b, a): True}, [(1, [le(a, b)]), (1, [le(b, a)])]),  # none is strict
        ({le(a, b): False}, [(1, [le(a, b)]), (-1, [le(a, b)])]),
        ({le(ZERO, a): False}, [(1, [le(ZERO, a)]), (1, [], a)]),  # a is no square
        ({eq(a, ONE): False, le(a, ONE): False}, [(1, [le(a, ONE)]), (-1, [eq(a, ONE)])]),
        ({le(size, ZERO): False}, [(1, [le(size, ZERO)])]),  # the branch is open
    ],
)
def test_a_sum_with_a_wrong_sign_is_refused(case, products):
    formulas = [formula if holds else not_(formula) for formula, holds in case.items()]
    summands = tuple(Product(Fraction(k), tuple(rows), *scale) for k, rows, *scale in products)
    assert not refutes([Contradiction(case, summands)], formulas)
