"""The dimensions by brute force, and checks of witnesses. A member is a dict, as in `model`."""

from functools import cache
from itertools import combinations, product

import finite_robust as fr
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


def largest(candidates, works):
    """The size of the largest subset that works, where subsets of such a set work too."""
    size = 0
    while any(map(works, combinations(candidates, size))):
        size += 1
    return size - 1


def vc(members, points):
    return largest(points, lambda chosen: is_shattered(members, chosen))


def dual(members, points):
    return [{i: h[x] for i, h in enumerate(members)} for x in points]


def growth(members, points, m):
    sets = (chosen for size in range(m + 1) for chosen in combinations(points, size))
    return max(len(patterns(members, chosen)) for chosen in sets)


def littlestone(members, points, labels):
    @cache
    def depth(left):
        splits = [[tuple(i for i in left if members[i][x] == y) for y in labels] for x in points]
        return max((1 + min(map(depth, sides)) for sides in splits if all(sides)), default=0)

    return depth(tuple(range(len(members)))) if members else -1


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
    def works(points):
        options = ([(x, p, m) for p in U for m in U if x in U[p] & U[m]] for x in points)
        return any(is_robustly_shattered(members, U, each, labels) for each in product(*options))

    return largest(U, works)
