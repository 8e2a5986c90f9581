"""The simplifications of terms, and the search's arithmetic, against their literal definitions."""

import itertools
import pickle
import random
from fractions import Fraction
from functools import cache
from math import prod
from types import SimpleNamespace

import pytest

import finite_robust as fr
from finite_robust.checking.solver import supremum
from finite_robust.checking.solver.back import cuts, polynomials
from finite_robust.checking.solver.back.proposals import Model
from finite_robust.checking.solver.back.session import Exhausted, Session, Solver
from finite_robust.checking.solver.back.smt import Arithmetic, Logic
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal, possible_values
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Sort,
    Symbol,
    TooLarge,
    atom,
    make,
    number,
    subterms,
)
from tests.solver.worlds import World

p, q, r = (atom(Symbol(name, "value"), Sort.BOOL) for name in "pqr")
s, t = (atom(Symbol(name, "value"), Sort.REAL) for name in "st")
HALF = number(Fraction(1, 2))
VALUES = [
    dict(zip("pqrst", (*truths, *numbers), strict=True))
    for truths, numbers in zip(
        [*itertools.product([False, True], repeat=3)] * 2,
        itertools.product([Fraction(-2), Fraction(0), Fraction(1, 2), Fraction(3)], repeat=2),
        strict=True,
    )
]
B, N = Sort.BOOL, Sort.REAL
FORMS = {
    B: [
        *[("not", B), ("and", B, B), ("and", B, B), ("iff", B, B), ("ite", B, B, B)],
        *[("le", N, N), ("eq", N, N)],
    ],
    N: [("add", N, N), ("mul", N, N), ("inverse", N), ("ite", B, N, N)],
}
LEAVES = {B: [p, q, r, p, q, TRUE, FALSE], N: [s, t, s, ZERO, ONE, HALF, number(-3)]}


@cache
def worlds():
    return [World(fr.line(1), each) for each in VALUES]


def raw_terms(sort, how_many, depth=3):
    """Seeded, and with nothing simplified."""
    rng = random.Random(0)

    def drawn(sort, depth):
        if not depth or rng.random() < 0.15:
            return rng.choice(LEAVES[sort])
        op, *sorts = rng.choice(FORMS[sort])
        return make(op, sort, None, [drawn(each, depth - 1) for each in sorts])

    return [drawn(sort, depth) for _ in range(how_many)]


def values(term):
    return [world.value(term) for world in worlds()]


@pytest.mark.parametrize("sort", [B, N])
def test_simplifying_keeps_the_value(sort):
    assert [term for term in raw_terms(sort, 300) if values(normal(term)) != values(term)] == []


def test_what_is_settled_with_no_search():
    assert b.and_(p, b.implies(p, q)) is b.and_(p, q)
    assert b.and_(p, b.or_(p, q)) is b.and_(p, b.implies(b.not_(p), q)) is p
    assert b.iff(p, b.and_(p, q)) is b.implies(p, q)
    assert b.iff(b.and_(p, q), b.and_(b.not_(p), r)).op == "and"
    assert b.iff(b.not_(p), q) is b.iff(q, b.not_(p)) is b.not_(b.iff(q, p))
    assert b.ite(p, q, b.not_(q)) is b.iff(p, q)
    assert b.ite(b.not_(p), s, t) is b.ite(p, t, s)
    assert (b.add(ONE, s, ONE).args, b.add(s, ONE).args) == ((number(2), s), (s, ONE))
    assert normal(b.le(b.indicator(p), b.indicator(q))) is b.implies(p, q)


def test_the_possible_values_hold_the_value():
    label = b.ite(p, ONE, number(-3))
    tables = [*map(normal, raw_terms(N, 300)), b.mul(label, label), b.add(label, b.indicator(q))]
    listed = {term: found for term in tables if (found := possible_values(term))}
    assert {term.op for term in listed} == {"constant", "ite", "add", "mul"}
    assert all(set(values(term)) <= set(found) for term, found in listed.items())


def test_a_cleared_comparison_says_the_same_wherever_python_can_divide():
    sides = itertools.pairwise(map(normal, raw_terms(N, 150)))
    compared = (relation(*pair) for pair in sides for relation in (b.le, b.eq))
    dividing = [c for c in compared if c.op != "constant" and polynomials.divides(c)]
    assert len(dividing) > 50
    for comparison in dividing:
        defined, meaning = polynomials.cleared(comparison)
        divisors = (each.args[0] for each in subterms([comparison]) if each.op == "inverse")
        can_divide = b.and_(*(b.not_(b.eq(each, ZERO)) for each in divisors))
        assert all(values(b.implies(can_divide, defined)))
        assert all(values(b.implies(defined, b.iff(comparison, meaning))))


def test_a_product_of_sums_collects_its_equal_monomials():
    x, y = (atom(Symbol(name, "value"), Sort.REAL) for name in "xy")
    cube = polynomials.polynomial(b.mul(*[b.add(x, y)] * 3), bool)
    assert {(m.count(x), m.count(y)): c for m, c in cube.items()} == {
        (3, 0): 1,
        (2, 1): 3,
        (1, 2): 3,
        (0, 3): 1,
    }


def test_a_row_holds_where_its_literal_does():
    for world in worlds()[::3]:
        for x, y in itertools.pairwise(map(normal, raw_terms(N, 60, depth=2))):
            both = (c for c in (b.le(x, y), b.eq(x, y)) if c.op != "constant")
            true = [c if world.value(c) else b.not_(c) for c in both]
            rows = polynomials.rows([p, *true], world.value, world.value)
            assert len(rows) == (0 if polynomials.has_a_quotient([x, y]) else len(true))
            for (polynomial, sign), literal in zip(rows, true, strict=False):
                value = sum(c * prod(map(world.value, m)) for m, c in polynomial.items())
                assert value == abs(world.value(x) - world.value(y))
                assert sign == {"not": ">", "le": ">=", "eq": "="}[literal.op]


@pytest.mark.parametrize("encoding", [Arithmetic, Logic])
def test_z3_gives_a_formula_its_value(encoding):
    formulas = [f for f in map(normal, raw_terms(B, 80)) if f.op != "constant"]
    with Session() as session:
        for formula, world in zip(formulas, itertools.cycle(worlds())):
            solver = Solver(session, encoding())
            if all(
                world.value(each.args[0]) for each in subterms([formula]) if each.op == "inverse"
            ):
                solver.add(*(each if world.value(each) else b.not_(each) for each in (p, q, r)))
                solver.add(*(b.eq(each, number(world.value(each))) for each in (s, t)))
                solver.add(*(fact.formula for fact in polynomials.clearing([formula], set())))
                answers = [solver.satisfiable([each]) for each in (formula, b.not_(formula))]
                assert answers == [world.value(formula), not world.value(formula)]


def test_a_core_has_only_what_is_needed():
    with Session() as session:
        solver = Solver(session, Arithmetic())
        solver.add(b.le(s, t))
        assert not solver.satisfiable([p, b.lt(t, ZERO), q, b.le(ZERO, s)])
        assert solver.core() == [b.lt(t, ZERO), b.le(ZERO, s)]


def test_an_irrational_value_is_marked():
    with Session() as session:
        solver = Solver(session, Arithmetic())
        solver.add(b.eq(b.mul(s, s), number(2)), b.eq(t, HALF))
        assert solver.satisfiable()
        assert (solver.value(t), solver.is_rational) == (Fraction(1, 2), True)
        assert 0 < abs(solver.value(s) ** 2 - 2) < 1e-20
        assert not solver.is_rational


@pytest.mark.parametrize("limits", [(0,), (9, 0.0)])
def test_with_no_work_or_time_left_there_is_no_answer(limits):
    with Session() as session:
        solver = Solver(session, Arithmetic())
        session.allow(1)
        assert solver.attempt([p])
        assert 0.9 < session.work_left < 1
        session.allow(*limits)
        with pytest.raises(Exhausted):
            solver.attempt([p])


@pytest.mark.parametrize("is_round", [False, True])
def test_a_cut_is_found_exactly_where_there_is_one(is_round):
    """On vectors this small, a cut that exists has small coefficients."""
    rng = random.Random(0)
    for size in [0, 1, 2, 3, 4] * 6:
        point, *vectors = ([Fraction(rng.randint(-1, 1)) for _ in "xy"] for _ in range(size + 1))
        separating = [
            cut
            for cut in map(list, itertools.product(range(-3, 4), repeat=2))
            if cuts.dot(cut, point) < 0 <= min((cuts.dot(cut, v) for v in vectors), default=0)
        ]
        assert cuts.separating(point, vectors, is_round=is_round) in (separating or [None])


def test_a_round_cone_gets_only_small_coefficients():
    point, vectors = [Fraction(9), Fraction(2)], [[Fraction(5), Fraction(1)]]
    assert cuts.separating(point, vectors, is_round=False) == [1, -5]
    assert cuts.separating(point, vectors, is_round=True) is None
    assert cuts.separating([Fraction(5, 2), Fraction(1)], vectors, is_round=True) == [1, -3]


def test_the_simplest_fraction_between_two():
    fractions = sorted({Fraction(top, bottom) for bottom in range(1, 5) for top in range(-6, 7)})
    for low, high in itertools.combinations(fractions, 2):
        found = supremum._simplest(low, high)
        simpler = (Fraction(k, n) for n in range(1, found.denominator) for k in range(-50, 50))
        assert low < found < high
        assert not any(low < each < high for each in simpler)


def test_a_term_is_made_once_and_has_no_truth_value():
    term = b.everywhere(lambda x: b.and_(p, atom(Symbol("h", "label", 1), Sort.BOOL, x)))
    assert pickle.loads(pickle.dumps(term)) is term
    assert repr(b.and_(term, b.le(s, HALF))) == (
        "(and (forall (and p.value (h.label.1 #0))) (le s.value 1/2))"
    )
    with pytest.raises(TypeError):
        bool(term)


def test_a_number_that_doubles_in_length_is_given_up():
    def doubled(times):
        return b.add(b.mul(t, inner := doubled(times - 1)), b.mul(s, inner)) if times else s

    assert doubled(11).length > 2**11
    with pytest.raises(TooLarge):
        doubled(15)


def test_a_model_has_the_worlds_values_and_reasons_that_force_them():
    formulas = [*map(normal, raw_terms(B, 120))]
    numbers = [*map(normal, raw_terms(N, 60))]
    for world in worlds()[::5]:
        model = Model(SimpleNamespace(holds=world.value, value=world.value))
        assert [*map(model.value, numbers)] == [*map(world.value, numbers)]
        for formula in formulas:
            holds, reasons = world.value(formula), b.and_(*model.reasons([formula], ()))
            assert (model.holds(formula), world.value(reasons)) == (holds, True)
            assert all(values(b.implies(reasons, b.iff(formula, b.truth(holds)))))
