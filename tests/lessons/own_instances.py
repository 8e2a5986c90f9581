"""Seeded instances of the kinds that a lecturer might bring, and their plain form for the model."""

import random
from fractions import Fraction

import finite_robust as fr
from tests import model

SPACES = [
    fr.line(1),
    fr.line(5),
    fr.line(8),
    fr.grid(2, 3),
    fr.cube(2),
    fr.point_cloud([[0, 0], [1, 2], [3, 1]]),
    fr.Space(["<b>$x$", "it's `a`", ("t", 1), frozenset([2]), 7]),
]
LABELS = [(-1, 1), (-1, 1), (0, 1), ("cat", "<dog>"), (-1, 0, 1), (None, "a", (1, 2))]


def whole_instance(rng):
    X, labels = rng.choice(SPACES), rng.choice(LABELS)
    points, density, reflexive = list(X), rng.choice([0, 0.15, 0.3]), rng.random() < 0.5

    def classifier(answers):
        chosen = {x: rng.choice(answers) for x in X}
        parts = {y: fr.Region(X, [x for x in X if chosen[x] == y]) for y in labels}
        return fr.Classifier.from_regions(parts)

    def targets(x):
        return [z for z in X if rng.random() < density or (reflexive and z == x)]

    c, partial = classifier(labels), [*labels, *labels, fr.ABSTAIN]
    noise = rng.choice([0, 0, 0.3])
    examples = [
        (x, rng.choice(labels) if rng.random() < noise else c(x))
        for x in rng.choices(points, k=rng.randint(1, 5))
    ]
    P = fr.LabeledDistribution.from_weights(X, {e: rng.randint(1, 4) for e in examples})
    D = fr.Distribution.from_weights(X, {x: rng.randint(1, 4) for x, _ in examples})
    return {
        "X": X,
        "U": fr.Perturbation({x: targets(x) for x in X}, space=X),
        "h": classifier(partial),
        "c": c,
        "H": fr.HypothesisClass(X, [c, *(classifier(labels) for _ in range(rng.randint(0, 5)))]),
        "D": D,
        "P": P,
        "S": fr.Sample(X, examples),
    }


def some_objects(seed):
    """A random subset, never empty, of a random instance."""
    rng = random.Random(seed)
    instance = whole_instance(rng)
    chosen = {name for name in instance if rng.random() < (0.6 if name == "U" else 0.25)}
    return {name: instance[name] for name in instance if name in (chosen or {"X"})}


def plain(thing):
    if isinstance(thing, fr.Perturbation):
        return {x: set(thing(x)) for x in thing.space}
    if isinstance(thing, fr.Classifier):
        return {x: model.ABSTAIN if thing(x) is fr.ABSTAIN else thing(x) for x in thing.space}
    return {example: Fraction(mass) for example, mass in thing.items()}
