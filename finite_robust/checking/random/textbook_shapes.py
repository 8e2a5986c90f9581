"""The graphs and classes of the textbooks, and their closures, which chance alone never draws."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import combinations
from random import Random

import numpy as np

from finite_robust.checking.drafts.matrix_parts import (
    MOST_MEMBERS,
    distinct,
    products,
    transitive_closure,
)
from finite_robust.kernels.bits import Array

FAMILY_POINTS = 16
"""The largest space on which they are drawn."""
_MAXIMAL_POINTS = 7


def _coins(rng: Random, chance: float, *shape: int) -> Array:
    numbers = np.frombuffer(rng.randbytes(int(np.prod(shape))), np.uint8)
    return numbers.reshape(shape) < 256 * chance


def _order(rng: Random, size: int) -> list[int]:
    return rng.sample(range(size), size)


@cache
def _cube(size: int) -> Array:
    """Every row of 0s and 1s, those with the fewest 1s first."""
    numbers = np.arange(2**size)
    ordered = numbers[np.bitwise_count(numbers).argsort(kind="stable")]
    return np.asarray(ordered[:, None] >> np.arange(size) & 1)


def graph(rng: Random, size: int) -> Array:
    """A relation as a boolean matrix: one of the shapes, perhaps closed, and mostly reflexive."""
    matrix = _shape(rng, size)
    if rng.random() < 0.4:
        matrix = matrix | matrix.T
    if rng.random() < 0.25:
        matrix = transitive_closure(matrix)
    loops = np.eye(size, dtype=np.bool_)
    return rng.choices([matrix | loops, matrix, matrix & ~loops], [6, 1, 2])[0]


def _shape(rng: Random, size: int) -> Array:
    z = np.arange(size)
    x, radius, cut = z[:, None], rng.choice([1, 1, 1, 2, 3]), rng.randint(1, size)
    shapes: list[Callable[[], Array]] = [
        lambda: abs(x - z) <= radius,  # a line
        lambda: (z - x) % size <= radius,  # a cycle
        lambda: np.isin((z - x) % size, _order(rng, size)[: radius + 1]),  # a circulant
        lambda: (z >= x) & (z - x <= radius),  # a path, one way
        lambda: abs(x // cut - z // cut) + abs(x % cut - z % cut) <= 1,  # a grid
        lambda: np.bitwise_count(x ^ z) <= 1,  # a cube
        lambda: (x < rng.choice([1, cut])) & (z >= 0),  # a star, or several
        lambda: (x < cut) & (z >= cut) & _coins(rng, rng.choice([0.5, 1]), size, size),  # two sides
        lambda: x == np.array([rng.randrange(max(1, child)) for child in range(size)]),  # a tree
        lambda: transitive_closure((x < z) & _coins(rng, rng.random(), size, size)),  # an order
        lambda: transitive_closure(_coins(rng, 1.5 / size, size, size)),  # a preorder
        lambda: _tournament(_coins(rng, 0.5, size, size)),
        lambda: z == np.array(_order(rng, size))[:, None],  # a permutation
        lambda: _coins(rng, rng.random(), size, size),
    ]
    matrix: Array = rng.choice(shapes)()
    return matrix.T if rng.random() < 0.3 else matrix


def _tournament(coins: Array) -> Array:
    return np.triu(~coins, 1) | np.triu(coins, 1).T


def concepts(rng: Random, size: int, depth: int = 0) -> Array:
    """A class with the answers 0 and 1, as a matrix with a row for each member."""
    move = rng.randrange(10 if depth < 2 else 6)
    if move < 6:
        return _family(rng, size)
    if move == 6 and size > 1:
        left = rng.randint(1, size - 1)
        halves = concepts(rng, left, depth + 1), concepts(rng, size - left, depth + 1)
        return products(*halves)[:MOST_MEMBERS]
    return closure(rng, concepts(rng, size, depth + 1))


def _family(rng: Random, size: int) -> Array:
    cube, steps = _cube(size), np.tri(size + 1, size, -1, np.intp)
    counts, few = cube[:MOST_MEMBERS].sum(1), rng.randint(1, 3)
    families: list[Callable[[], Array]] = [
        lambda: cube[:MOST_MEMBERS][counts <= few],  # a Hamming ball
        lambda: cube[:MOST_MEMBERS][counts == few],  # its boundary
        lambda: cube[:MOST_MEMBERS],
        lambda: steps,  # thresholds
        lambda: (steps[:, None] ^ steps).reshape(-1, size),  # intervals
        lambda: np.arange(size) >> np.arange(max(1, (size - 1).bit_length()))[:, None] & 1,  # dual
        lambda: graph(rng, size).astype(np.intp),  # neighborhoods
        lambda: _cube(few) @ _coins(rng, 0.5, few, size) % 2,  # parities
        lambda: _coins(rng, rng.random(), rng.randint(2, 8), size).astype(np.intp),
    ]
    if size <= _MAXIMAL_POINTS:
        families.append(lambda: _maximal(rng, size, few))
    return distinct(rng.choice(families)())


def _maximal(rng: Random, size: int, dimension: int) -> Array:
    """A class to which no member can be added without passing this VC dimension."""
    subsets = combinations(range(size), dimension + 1)
    patterns: dict[int, set[int]] = {sum(1 << x for x in subset): set() for subset in subsets}
    members, most = [], 2 ** (dimension + 1) - 1
    for h in _order(rng, 2**size):
        if all(len(seen) < most or h & subset in seen for subset, seen in patterns.items()):
            members.append(h)
            for subset, seen in patterns.items():
                seen.add(h & subset)
    return np.asarray(np.array(members)[:, None] >> np.arange(size) & 1)


def closure(rng: Random, rows: Array) -> Array:
    """A class that is made from another one."""
    size, move = rows.shape[1], rng.randrange(8)
    if move == 0:
        return 1 - rows
    if move == 1 and size <= 8:  # the classifiers that it lacks
        cube, powers = _cube(size), 1 << np.arange(size)
        return np.asarray(cube[~np.isin(cube @ powers, rows @ powers)])
    if move == 2:
        return np.asarray(rows ^ _coins(rng, 0.5, size))
    if move == 3:
        return distinct(np.vstack([rows, 1 - rows]))[:MOST_MEMBERS]
    if move == 4:
        return np.asarray(rows[_coins(rng, rng.choice([0.5, 0.9]), len(rows))])
    if move == 5:
        return rows[:, _order(rng, size)]
    # Closed under intersections, unions or differences.
    operation = rng.choice([np.bitwise_and, np.bitwise_and, np.bitwise_or, np.bitwise_xor])
    numbers = rows @ (1 << np.arange(size))
    for _ in range(rng.choice([1, 8])):
        if len(numbers) <= 64:
            numbers = np.union1d(numbers, operation(numbers[:, None], numbers))
    return np.asarray(numbers[:MOST_MEMBERS, None] >> np.arange(size) & 1)
