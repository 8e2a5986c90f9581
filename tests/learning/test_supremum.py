"""Bernstein arithmetic, cells and the search, against polynomials written out in fractions."""

from fractions import Fraction
from itertools import permutations, product
from math import factorial, inf, prod
from operator import mul

import numpy as np
import pytest

from finite_robust.learning.bernstein import batches, branch_and_bound, halving_loops
from finite_robust.learning.bernstein.basis import UNIT, Basis
from finite_robust.learning.bernstein.branch_and_bound import SupremumSearch
from finite_robust.learning.bernstein.cells import Cell
from finite_robust.learning.bernstein.lumping import leveled, lumped
from finite_robust.learning.bernstein.piecewise import Piecewise, heavier_than, positive
from tests.instances import seeded

BOUNDS = [Fraction(n, 12) for n in (0, 2, 3, 4, 6, 8)]


def chance_of(counts, weights):
    ways = factorial(sum(counts)) // prod(map(factorial, counts))
    return Fraction(ways * prod(map(pow, weights, counts))) / sum(weights) ** sum(counts)


def literal(basis, chances, weights):
    return sum(
        chance * chance_of(basis.counts[row], weights)
        for piece, column in chances.items()
        if any(sum(a * w for a, w in zip(plane, weights, strict=True)) > 0 for plane in piece)
        for row, chance in column.items()
    )


def random_chances(rng, basis):
    """Mostly a set is bad when it is heavy and seldom drawn, which keeps the supremum below 1."""
    bounds, chances = rng.choices(BOUNDS, k=2), {}
    for row, counts in enumerate(basis.counts):
        for share in rng.choice([[1], [Fraction(1, 3), Fraction(2, 3)], [Fraction(1, 7)], []]):
            sets = [[rng.random() < 0.8 / (1 + n * n) for n in counts] for _ in bounds]
            piece = frozenset(map(heavier_than, sets[: rng.randint(1, 2)], bounds))
            column = chances.setdefault(piece, {})
            column[row] = column.get(row, 0) + Fraction(share)
    return chances


def mixture(vertices, shares):
    places = [[Fraction(w, vertex.total) for w in vertex.weights] for vertex in vertices]
    return [sum(map(prod, zip(shares, xs, strict=True))) for xs in zip(*places, strict=True)]


@pytest.mark.parametrize(("size", "degree"), [(1, 3), (2, 0), (2, 5), (3, 4), (5, 2)])
def test_the_basis_is_the_multinomial_distribution(size, degree):
    basis, weights = Basis(size, degree), [3, 0, 2, 7, 0][:size]
    every = [c for c in product(range(degree + 1), repeat=size) if sum(c) == degree]
    assert basis.counts == every
    total = sum(weights) ** degree
    assert list(basis.ways(weights)) == [chance_of(c, weights) * total for c in every]


@pytest.mark.parametrize(("size", "degree"), [(2, 0), (2, 1), (2, 6), (3, 4), (4, 3)])
@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 5), (2**24 - 1, 1), (10**20 + 1, 3 * 10**19)])
def test_a_split_keeps_the_polynomial_and_rounds_up(size, degree, a, b):
    rng, basis = seeded(size, degree, a), Basis(size, degree)
    values = np.array([[rng.choice([0, UNIT, rng.randrange(UNIT)])] for _ in basis.counts])
    factor = (a + b) ** degree

    def at(column, weights):
        return sum(x * chance_of(c, weights) for x, c in zip(column, basis.counts, strict=True))

    for i, j in permutations(range(size), 2):
        exact = basis.split(values.astype(object) * factor, i, j, a, b)
        rounded = basis.split(values, i, j, a, b)
        for replaced, part, rough in zip((i, j), exact, rounded, strict=True):
            inside = [rng.randint(1, 9) for _ in range(size)]
            outside = [0 if n == replaced else w * (a + b) for n, w in enumerate(inside)]
            outside[i] += a * inside[replaced]
            outside[j] += b * inside[replaced]
            assert at(part[:, 0], inside) == factor * at(values[:, 0].tolist(), outside)
            gain = rough.astype(object) * factor - part
            assert 0 <= gain.min() <= gain.max() <= degree * factor


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_a_cell_bounds_its_case_and_its_corner_is_approached(seed, exact):
    rng = seeded(seed)
    basis = Basis(rng.randint(2, 4), rng.randint(1, 4))
    chances = random_chances(rng, basis)
    cell = Cell.whole(Piecewise(basis, chances), exact)
    for _ in range(12):
        vertices = cell.simplex.vertices
        for _ in range(4):
            shares = [rng.choice([1, 2, 1000, 10**9]) for _ in vertices]
            point = mixture(vertices, shares)
            over = positive(sum(map(mul, plane, point)) for plane in cell.function.planes)
            if not (over & cell.below or cell.above & ~over):
                assert literal(basis, chances, point) <= cell.upper
        value, index = cell.best_corner()
        near = mixture(vertices, [10**30 if n == index else 1 for n in range(basis.size)])
        assert literal(basis, chances, near) >= value - Fraction(1, 10**25)
        if not cell.pieces or not (parts := cell.parts(value, exact)):
            break
        cell = rng.choice(parts)


@pytest.mark.parametrize("seed", range(30))
def test_every_way_to_search_brackets_the_same_supremum(seed, monkeypatch):
    rng = seeded("search", seed)
    basis = Basis(rng.randint(2, 3), rng.randint(1, 5))
    chances, tolerance = random_chances(rng, basis), Fraction(1, 10 ** rng.choice([3, 6, 14]))
    grid = [w for w in product(range(13), repeat=basis.size) if sum(w) == 12]
    lowers, uppers = [literal(basis, chances, weights) for weights in grid], []
    for few_steps, memory in [(inf, inf), (0, inf), (0, 5000)]:
        monkeypatch.setattr(branch_and_bound, "_FEW_STEPS", few_steps)
        monkeypatch.setattr(branch_and_bound, "_MEMORY", memory)
        search = SupremumSearch([Piecewise(basis, chances)], tolerance)
        search.run(inf)
        lower, _, weights = search.witness()
        assert lower == literal(basis, chances, weights)
        assert search.upper - lower <= tolerance
        lowers += [lower, search.floor]
        uppers.append(search.upper)
    assert max(lowers) <= min(uppers)


@pytest.mark.parametrize(("size", "degree"), [(2, 1), (2, 6), (3, 4), (5, 3)])
def test_the_compiled_halving_is_the_split_at_a_midpoint(size, degree):
    rng, basis = seeded(size, degree), Basis(size, degree)
    values = np.array([[rng.randrange(UNIT)] for _ in basis.counts])
    for i, j in permutations(range(size), 2):
        first, second = values[:, 0].copy(), np.empty(len(values), np.int64)
        halving_loops._halve(first, second, i, j, (basis.table, *basis.neighbors))
        assert np.array_equal(np.c_[second, first], np.hstack(basis.split(values, i, j, 1, 1)))


@pytest.mark.parametrize("steps", [100, 10**6])
@pytest.mark.parametrize("seed", range(8))
def test_going_depth_first_brackets_the_same_supremum(seed, steps, monkeypatch):
    rng, basis, tolerance = seeded("depth", seed), Basis(4, 4), Fraction(1, 10**6)
    column = {n: Fraction(rng.randrange(99), 99) for n, c in enumerate(basis.counts) if max(c) < 4}
    function = Piecewise(basis, {frozenset([(1,) * 4]): column})
    monkeypatch.setattr(branch_and_bound, "_FEW_STEPS", 0)
    plain, deep = SupremumSearch([function], tolerance), SupremumSearch([function], tolerance)
    plain.run(inf)
    for name, value in {"_ENTRIES": 120, "_DEEP": 1, "_STEPS_AT_ONCE": steps}.items():
        monkeypatch.setattr(batches, name, value)
    deep.run(inf)
    assert plain.witness()[0] <= deep.upper <= deep.witness()[0] + tolerance
    assert deep.floor <= plain.upper


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_hold_wherever_the_search_is_stopped(seed, monkeypatch):
    rng, basis = seeded("stopped", seed), Basis(3, 4)
    function = Piecewise(basis, random_chances(rng, basis))
    finished = SupremumSearch([function], Fraction(1, 10**6))
    finished.run(inf)
    monkeypatch.setattr(branch_and_bound, "_MEMORY", rng.choice([inf, 5000]))
    for deadline in (0, 1, 2, 5, 20):
        monkeypatch.setattr(branch_and_bound, "monotonic", iter(range(10**6)).__next__)
        search = SupremumSearch([function], Fraction(1, 10**6))
        search.run(deadline)
        assert search.witness()[0] <= finished.upper
        assert finished.witness()[0] <= search.upper


@pytest.mark.parametrize("seed", range(10))
def test_lumping_undoes_the_doubling_of_an_index(seed):
    rng, small, large = seeded("lumping", seed), Basis(3, 4), Basis(4, 4)
    merged = [small.counts.index((a + c, b, d)) for a, b, c, d in large.counts]
    chances = {
        frozenset((a, b, a, d) for a, b, d in piece): {
            row: column[old] for row, old in enumerate(merged) if old in column
        }
        for piece, column in random_chances(rng, small).items()
    }
    function, kept = lumped(large, chances)
    assert kept == [True, True, False, True]
    for a, b, c, d in (rng.choices(range(1, 5), k=4) for _ in range(5)):
        assert function([a + c, b, d]) == literal(large, chances, [a, b, c, d])
    column, row = next((c, r) for c in chances.values() for r in c if large.counts[r][2])
    del column[row]
    assert all(lumped(large, chances)[1])


def missing_mass(basis):
    chances = {}
    for row, counts in enumerate(basis.counts):
        plane = heavier_than([not n for n in counts], Fraction(1, 4))
        chances.setdefault(frozenset([plane]), {})[row] = Fraction(1)
    return chances


def test_one_changed_chance_breaks_a_symmetry():
    basis = Basis(4, 3)
    chances = missing_mass(basis)
    assert Piecewise(basis, chances).blocks == [[0, 1, 2, 3]]
    row = basis.counts.index((0, 2, 0, 1))
    column = next(column for column in chances.values() if row in column)
    column[row] = Fraction(1, 2)
    assert Piecewise(basis, chances).blocks == [[0, 2], [1], [3]]
    del column[row]
    assert Piecewise(basis, chances).blocks == [[0, 2], [1], [3]]


def test_folding_keeps_exactly_the_descending_distributions():
    basis = Basis(4, 3)
    cell = Cell.whole(Piecewise(basis, missing_mass(basis)), exact=True)
    while cell.folds:
        [cell] = cell.parts(0, exact=True)
    assert [v.weights for v in cell.simplex.vertices] == np.tri(4, dtype=int).tolist()


def test_leveling_raises_coefficients_until_two_indices_are_alike():
    basis = Basis(3, 3)
    even = np.array([100 * (a + c) ** 2 + 7 * b for a, b, c in basis.counts], object)
    noisy = even - [c % 2 * min(a, 1) for a, _, c in basis.counts]
    assert list(leveled(basis, noisy, 0)) == list(noisy) != list(even)
    assert list(leveled(basis, noisy, 1)) == list(even)
