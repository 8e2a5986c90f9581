"""Seeded instances in the model's terms, and the way to and from the library's objects."""

import random
from fractions import Fraction

import pytest

import finite_robust as fr
from tests import model

SIZES = [1, 2, 5, 12, 13, 63, 64, 65, 128, 129, 300, 4096, 4097]
"""On both sides of each change of representation."""
KINDS = ["listed", "symmetric", "ball", "chain", "union", "ball_then_listed", "mixture"]


def seeded(*case):
    """A generator for this case alone. A string seed does not depend on PYTHONHASHSEED."""
    return random.Random(repr(case))


def refused(match):
    return pytest.raises(fr.InvalidInputError, match=match)


def relation(rng, points):
    """Mostly near neighbors, so that robust regions are not empty. Some rows are."""
    points = list(points)

    def target(i):
        near = i + rng.randint(-3, 3) if rng.random() < 0.9 else rng.randrange(len(points))
        return points[near % len(points)]

    degrees = [0, 1, 1, 2, 2, 3, 4, 5, 9]
    return {x: {target(i) for _ in range(rng.choice(degrees))} for i, x in enumerate(points)}


def perturbation(rng, size, kind):
    """A perturbation on a line, built so that it has the representation `kind`, and its model."""
    X = fr.line(size)
    if kind in ("listed", "symmetric"):
        rows = relation(rng, X)
        rows = model.union(rows, model.inverse(rows)) if kind == "symmetric" else rows
        return fr.Perturbation(rows, space=X), rows
    if kind == "ball":
        r = rng.randint(1, 3)
        return fr.ball(X, r), {x: set(range(max(0, x - r), min(size, x + r + 1))) for x in X}
    left, right = {
        "chain": ("listed", "listed"),
        "union": ("ball", "listed"),
        "ball_then_listed": ("listed", "ball"),
        "mixture": ("union", "listed"),
    }[kind]
    (A, a), (B, b) = perturbation(rng, size, left), perturbation(rng, size, right)
    return (A | B, model.union(a, b)) if kind == "union" else (A @ B, model.compose(a, b))


def subset(rng, points, share):
    return {x for x in points if rng.random() < share}


def answers(rng, points, labels, abstains=True):
    """Labels in runs of varied length."""
    choices = [*labels, model.ABSTAIN] if abstains else list(labels)
    change, label, h = rng.choice([0.03, 0.1, 0.4]), rng.choice(choices), {}
    for x in points:
        h[x] = label = rng.choice(choices) if rng.random() < change else label
    return h


def masses(rng, h, labels, largest=9):
    """Noisy data that mostly follows h. Some points have two labels, and some have no mass."""
    weights = {(rng.choice(list(h)), rng.choice(labels)): 1}
    for x, y in h.items():
        if y is not model.ABSTAIN and rng.random() < 0.7:
            weights[x, y] = rng.randint(1, largest)
        if rng.random() < 0.15:
            weights[x, rng.choice(labels)] = rng.randint(1, largest)
    total = sum(weights.values())
    return {example: Fraction(weight, total) for example, weight in weights.items()}


def classifier(space, h):
    return fr.Classifier(space, [fr.ABSTAIN if h[x] is model.ABSTAIN else h[x] for x in space])


def answers_of(h):
    return {x: model.ABSTAIN if (y := h(x)) is fr.ABSTAIN else y for x in h.space}


def rows_of(U):
    points, matrix = list(U.space), U.to_matrix()
    starts, targets = matrix.indptr.tolist(), matrix.indices.tolist()
    return {
        x: {points[j] for j in targets[starts[i] : starts[i + 1]]} for i, x in enumerate(points)
    }
