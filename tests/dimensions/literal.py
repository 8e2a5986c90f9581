"""The dimensions by their formulas, and checks of witnesses. A member is a dict, as in `model`."""

from functools import partial
from itertools import count, product
from operator import not_

import finite_robust as fr
from finite_robust.dimensions.formulas import Formulas
from tests import instances, model

LABELS = [(-1, 1), (0, 1), ("cat", "dog"), (2, 7)]


def random_class(rng, points, members, labels, gaps=0.0):
    """A class and its members. Some points are lopsided, and some repeat or mirror another."""
    X = fr.Space([f"x{i}" for i in range(points)])
    shares = [rng.choice([0.5, 0.5, 0.2, 0.9]) for _ in X]
    copied, mirrored = rng.randrange(2 * points), rng.random() < 0.5
    rows = []
    for _ in range(members):
        bits = [rng.random() < share for share in shares]
        if copied < points:
            bits[copied] = bits[0] ^ mirrored
        rows.append([fr.ABSTAIN if rng.random() < gaps else labels[bit] for bit in bits])
    H = fr.HypothesisClass(X, rows)
    return H, [*map(instances.answers_of, H)]


def patterns(members, points):
    shown = {tuple(h[x] for x in points) for h in members}
    return {pattern for pattern in shown if model.ABSTAIN not in pattern}


def is_shattered(members, points):
    return len(patterns(members, points)) == 2 ** len(points)


class Truth:
    """The logic of truth values, on which the library's formulas are the literal definitions."""

    every, some, no = all, any, not_

    @staticmethod
    def at_least(count, conditions):
        return sum(conditions) >= count


def formulas(members, points, labels=None):
    rows = {
        tuple(fr.ABSTAIN if h[x] == model.ABSTAIN else h[x] for x in points): True for h in members
    }
    labels = labels or [*dict.fromkeys(y for row in rows for y in row if y is not fr.ABSTAIN)]
    return Formulas(
        Truth, rows, len(points), [*labels, "unused", "also unused"][: max(2, len(labels))]
    )


def largest(is_reached):
    return next(d for d in count() if not is_reached(d)) - 1


def vc(members, points):
    return largest(formulas(members, points).vc_dimension)


def dual_vc(members, points):
    return largest(formulas(members, points).dual_vc_dimension)


def dual(members, points):
    return [{i: h[x] for i, h in enumerate(members)} for x in points]


def growth(members, points, m):
    return largest(partial(formulas(members, points).growth_function, m))


def littlestone(members, points, labels):
    return largest(formulas(members, points, labels).littlestone_dimension)


def is_mistake_tree(members, tree):
    paths = list(tree.paths())
    return len(set(paths)) == 2**tree.depth and all(
        len(path) == tree.depth and any(all(h[x] == y for x, y in path) for h in members)
        for path in paths
    )


def is_robustly_shattered(members, U, triples, labels):
    minus, plus = labels
    choices = product(*([(U[p], plus), (U[m], minus)] for _, p, m in triples))
    return (
        len({x for x, _, _ in triples}) == len(triples)
        and all(x in U[p] & U[m] for x, p, m in triples)
        and all(
            any(all(h[z] == y for ball, y in choice for z in ball) for h in members)
            for choice in choices
        )
    )


def robust_shattering(members, U, labels):
    points = list(U)
    formula = formulas(members, points, labels).robust_shattering_dimension
    return largest(partial(formula, lambda x, z: points[z] in U[points[x]]))
