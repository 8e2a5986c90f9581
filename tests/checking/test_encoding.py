"""Each layer of the solver against a literal reading, on one concrete instance at a time.

A whole check can hide a fault here, since it falls back on another engine.
"""

import operator
import re
from fractions import Fraction
from itertools import permutations, product
from math import inf

import pytest
import z3

import finite_robust as fr
from finite_robust.checking.solver import encoding
from finite_robust.checking.solver.encoding import Finite, Unbounded, conjunction
from finite_robust.checking.solver.paths import Path
from finite_robust.checking.solver.proving import NoProof, Prover
from finite_robust.checking.solver.session import Session
from finite_robust.checking.solver.terms import Terms, reachable
from finite_robust.checking.solver.trace import Unsupported
from tests.checking.worlds import UNKNOWNS, World
from tests.instances import rows_of, seeded

ORDERS = [operator.lt, operator.le, operator.eq, operator.ge, operator.gt]
CONSTANTS = [0, 1, -2, Fraction(1, 2), Fraction(-2, 5)]
# The sorts of the arguments and the result: relation, set, distribution, number, constant, truth.
LOGIC = {
    "r r": [lambda U: U.inverse()],
    "rr r": [operator.matmul, operator.or_, operator.and_],
    "s s": [operator.invert, lambda R: R.space.nothing(), lambda R: R.space.everything()],
    "ss s": [operator.and_, operator.or_, operator.xor, operator.sub],
    "rs s": [lambda U, R: U.box(R), lambda U, R: U.diamond(R), lambda U, R: U.image(R)],
    "d s": [lambda D: D.support],
    "s t": [bool],
    "ss t": [operator.le, operator.eq],
    "r t": [lambda U: U.is_reflexive()],
    "rr t": [operator.le, operator.eq, lambda U, W: U <= U | W, lambda U, W: U | W == U],
}
LINEAR = {
    "ds n": [lambda D, R: D.mass(R)],
    "nn n": [operator.add, operator.sub],
    "nc n": [operator.add, operator.mul, operator.truediv],
    "cn n": [operator.add, operator.sub, operator.mul],
    "n n": [operator.neg, operator.pos, abs],
    "n t": [bool],
    "nc t": ORDERS,
    "nn t": ORDERS,
}
RATIONAL = {
    "ds d": [lambda D, R: D.given(R) if D.mass(R) else D],
    "nn n": [operator.add, operator.sub, operator.mul, operator.truediv, lambda a, b: a / b * b],
    "cn n": [operator.sub, operator.truediv],
    "n n": [operator.neg, abs, lambda a: a**0, lambda a: a**2, lambda a: (a + 1) * (1 + a) - a * a],
}


def program(seed, operations, steps, points=3):
    """Random operations, each done on symbolic objects and on concrete ones. They must agree."""
    rng = seeded(seed, steps)
    world = World(rng, points)
    pools = {
        s: list(map(world.pair, names)) for s, names in [("r", "UW"), ("s", "RST"), ("d", "DE")]
    }
    pools["r"].append(tuple(fr.identity(U.space) for U in pools["r"][0]))
    masses = zip(pools["d"], pools["s"], strict=False)
    pools["n"] = [(D.mass(R), E.mass(S)) for (D, E), (R, S) in masses]
    pools |= {"c": [(c, c) for c in CONSTANTS], "t": []}
    for sorts in rng.choices(list(operations), k=steps):
        operation = rng.choice(operations[sorts])
        symbolic, concrete = zip(*(rng.choice(pools[sort]) for sort in sorts[:-2]), strict=True)
        try:
            expected = operation(*concrete)
        except ZeroDivisionError:
            with pytest.raises(ZeroDivisionError):
                operation(*symbolic)
            continue
        assert_means(world, sorts[-1], found := operation(*symbolic), expected)
        pools[sorts[-1]].append((found, expected))
    return world


def assert_means(world, sort, found, expected):
    if sort == "n":
        top, bottom = (world.polynomial(part.items()) for part in (found._top, found._bottom))
        assert bottom > 0
        assert Fraction(top, bottom) == expected
        assert [found < expected, found == expected, found > expected] == [False, True, False]
    elif sort == "s":
        assert world.meaning(found.bits._term) == set(expected)
    elif sort == "r":
        assert world.meaning(found.relation._term) == rows_of(expected)
    elif sort == "t":
        assert found is expected


@pytest.mark.parametrize("seed", range(40))
def test_symbolic_objects_mean_what_concrete_ones_are(seed):
    program(seed, LOGIC, 50, 1 + seed % 4)
    program(seed, LINEAR | RATIONAL, 18)


@pytest.mark.parametrize("join", LOGIC["rr r"])
@pytest.mark.parametrize("seed", range(3))
def test_the_simplified_inverse_and_box_of_two_relations(seed, join):
    def results(U, W, R):
        V = join(U, W.inverse())
        return [V.inverse(), V.inverse().inverse(), V.box(R), V.image(R)]

    world = World(seeded("relations", seed), 4)
    for sort, found, expected in zip("rrss", *map(results, *map(world.pair, "UWR")), strict=True):
        assert_means(world, sort, found, expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_arithmetic_of_conditional_masses(seed):
    world = World(seeded("arithmetic", seed), 5)

    def numbers(D, R, S):
        given = D.given(R | S) if D.mass(R | S) else D
        return [D.mass([]), given.mass(R), given.mass(S), D.mass(R) - D.mass(S)]

    pairs = list(zip(*map(numbers, *map(world.pair, "DRS")), strict=True))
    operations = [operator.add, operator.sub, operator.mul, lambda a, b: a**3 / (b + 2)]
    for (a, x), (b, y), operation in product(pairs, pairs, operations):
        assert_means(world, "n", operation(a, b), operation(x, y))
    assert [(a < 0.25, a == 0.0, a > 0.5) for a, _ in pairs] == [
        (x < 0.25, x == 0.0, x > 0.5) for _, x in pairs
    ]


@pytest.mark.parametrize("seed", range(4))
def test_labeled_data_and_its_marginal(seed):
    def results(D, R, S):
        P = D.labeled(fr.Classifier.from_regions({1: R, -1: ~R}))
        return [P.marginal().mass(S), P.marginal().support, P.marginal() == D]

    world = World(seeded("marginal", seed), 4)
    for sort, found, expected in zip("nst", *map(results, *map(world.pair, "DRS")), strict=True):
        assert_means(world, sort, found, expected)
    with pytest.raises(Unsupported):
        assert world.pair("D")[0] == world.pair("E")[0]


def is_satisfiable(text):
    solver = z3.SimpleSolver()
    solver.from_string(text)
    return {"sat": True, "unsat": False}[str(solver.check())]


def pinned(world, formulas, names):
    """That each unknown has its value in the world, if its points have these names."""
    used = {term.args[0] for term in reachable(world.answers) if term.op in ("set", "relation")}
    facts = []
    for name in sorted(used):
        for points in product(range(len(names)), repeat=2 if name[0] in "UW" else 1):
            atom = formulas.at(name, *(names[x] for x in points))
            facts.append(atom if world.holds(name, *points) else f"(not {atom})")
    return facts


@pytest.mark.parametrize("seed", range(24))
def test_the_finite_formulas_hold_in_the_instance_up_to_renaming(seed):
    world = program(
        seed, [LOGIC, LOGIC | LINEAR, LINEAR | RATIONAL][seed % 3], 12 if seed % 3 else 40
    )
    weighed = any(term.op in ("mass", "support") for term in reachable(world.answers))
    formulas = Finite(3, UNKNOWNS if weighed else [], world.answers)

    def instance(names):
        masses = product(["D.0", "E.0"] if weighed else [], range(3))
        facts = [f"(= {D}_{names[x]} {float(world.mass(D, x))})" for D, x in masses]
        return f"(and true {' '.join(facts + pinned(world, formulas, names))})"

    renamed = f"(or {' '.join(map(instance, permutations('012')))})"
    answers = conjunction(world.answers.items())
    assert is_satisfiable(formulas.text(renamed, answers))
    assert not is_satisfiable(formulas.text(renamed, f"(not {answers})"))


@pytest.mark.parametrize("seed", range(16))
def test_the_quantified_formulas_hold_in_the_instance(seed, monkeypatch):
    monkeypatch.setattr(encoding, "_MAX_QUANTIFIERS", 300 * (seed % 2))
    world = program(seed, {sorts: ops for sorts, ops in LOGIC.items() if "d" not in sorts}, 30, 2)
    formulas = Unbounded(world.answers)
    formulas.lines.append("(declare-const a Point) (declare-const b Point)")
    two = "(and (distinct a b) (forall ((x Point)) (or (= x a) (= x b))))"
    instance, answers = [two, *pinned(world, formulas, "ab")], conjunction(world.answers.items())
    assert is_satisfiable(formulas.text(*instance, answers))
    assert not is_satisfiable(formulas.text(*instance, f"(not {answers})"))


@pytest.mark.parametrize("seed", range(16))
def test_a_path_that_an_instance_takes_is_never_ruled_out(seed):
    world = program(seed, {"d s": LOGIC["d s"], "s t": [bool], "ss s": LOGIC["ss s"]} | LINEAR, 10)
    path = Path(tuple(world.answers.items()), "false")
    with Session(lambda: None) as session, pytest.raises(NoProof):
        Prover(session, UNKNOWNS, [path]).finish(inf, 60)


def test_a_region_that_was_found_empty_needs_no_point():
    world = World(seeded(), 2)
    world.values |= {"R.0": set(), "S.0": {0, 1}}
    D, R, S = (world.pair(name)[0] for name in "DRS")
    assert not R
    assert S & D.support
    assert len(R) == 0
    with Session(lambda: None) as session, pytest.raises(NoProof):
        Prover(session, UNKNOWNS, [Path(tuple(world.answers.items()), "false")]).finish(inf, 60)


@pytest.mark.parametrize("seed", range(10))
def test_surely_empty_is_empty_by_boolean_algebra(seed):
    rng, terms, rows = seeded(seed), Terms(), set(range(8))
    leaves = [terms.make("set", "R"), terms.make("support", "D")]
    leaves.append(terms.box(terms.make("relation", "U"), leaves[0]))
    pool = [(leaf, {row for row in rows if row >> i & 1}) for i, leaf in enumerate(leaves)]
    pool += [(terms.full, rows), (terms.empty, set())]
    operations = [(terms.meet, operator.and_), (terms.join, operator.or_)]
    operations += [
        (terms.differ, operator.xor),
        (lambda a, _: terms.complement(a), lambda a, _: rows - a),
    ]
    for made, literal in rng.choices(operations, k=60):
        (a, A), (b, B) = rng.choices(pool, k=2)
        pool.append((made(a, b), literal(A, B)))
    assert [terms.is_surely_empty(term) for term, _ in pool] == [not true for _, true in pool]


def test_a_region_of_many_sets_is_not_taken_for_empty():
    terms = Terms()
    region = terms.full
    for k in range(14):
        region = terms.meet(region, terms.make("set", f"R{k}"))
        assert not terms.is_surely_empty(region)
        if k < 12:
            assert terms.is_surely_empty(terms.meet(region, terms.complement(region)))
    boxed = terms.box(terms.make("relation", "U"), region)
    assert terms.is_surely_empty(terms.meet(boxed, terms.complement(boxed)))


def test_deep_formulas_do_not_blow_up_when_z3_expands_them():
    def quantifiers(depth):
        """How many each definition has, once those that it names are written out."""
        terms, sizes = Terms(), {}
        U, W, R = terms.make("relation", "U"), terms.make("relation", "W"), terms.make("set", "R")
        for _ in range(depth):
            R = terms.differ(terms.box(U, R), terms.box(W, R))
            U = terms.make("both", U, terms.make("then", U, U)) if depth > 9 else U
        for line in Unbounded([R]).lines:
            name, *named = re.findall(r"\bt\d+", line) or [None]
            if line.startswith("(define-fun"):
                sizes[name] = line.count("forall") + sum(sizes.get(other, 0) for other in named)
        return max(sizes.values())

    assert quantifiers(8) == 2**9 - 2
    assert quantifiers(30) < 10_000


@pytest.mark.parametrize(
    "use",
    [
        lambda mass: mass**-1,
        lambda mass: mass**17,
        lambda mass: mass ** Fraction(1, 2),
        lambda mass: mass + 0.5,
        lambda mass: mass < 0.1,
        hash,
    ],
)
def test_what_is_no_ratio_of_polynomials_ends_the_trace(use):
    world = World(seeded(), 2)
    mass = world.pair("D")[0].mass(world.pair("R")[0])
    assert (mass**16 > 1) is False
    with pytest.raises(Unsupported):
        use(mass)


def test_only_all_points_or_none_can_be_named():
    world, other = World(seeded(), 2), World(seeded(), 2)
    D, _ = world.pair("D")
    assert (D.mass([]), D.mass(set()), D.mass(D.space), bool(D.space)) == (0, 0, 1, True)
    with pytest.raises(Unsupported):
        D.mass([0])
    with pytest.raises(Unsupported):
        world.space.full_bits & other.space.full_bits
