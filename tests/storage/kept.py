"""The objects of version1.json. Every later release must read that file as these."""

from fractions import Fraction
from pathlib import Path

import numpy as np

import finite_robust as fr

FILE = Path(__file__).with_name("version1.json")


def small():
    X = fr.Space(["é\n\"猫'", (1, ("a",)), frozenset("abc"), None, 2.5, Fraction(1, 3), True, ()])
    points = list(X)
    c = fr.Classifier(X, ["cat", None, (1, "b"), frozenset("pq"), "+", "-", "cat", 2**70])
    D = fr.Distribution.from_weights(X, [1, 2, 3, 0, 0, 7**800, 1, 1])
    return {
        "X": X,
        "R": fr.Region(X, points[1:4]),
        "U": fr.Perturbation({x: points[i : 2 * i] for i, x in enumerate(X)}),
        "c": c,
        "G": fr.Classifier(fr.grid(2, 2), "+⊥-+"),
        "H": fr.HypothesisClass(fr.line(3), ["+-⊥", "+++", "--+"]),
        "thresholds": fr.thresholds(fr.line(3)),
        "D": D,
        "P": D.labeled(c).given(points[:3]),
        "S": fr.Sample(fr.cube(2), [((0, 1), "+"), ((0, 1), "+"), ((0, 1), "-"), ((1, 1), "-")]),
        "empty": [fr.Sample(X, []), X.nothing(), fr.HypothesisClass(X)],
        "clouds": [fr.point_cloud([[0, "1/3"], [2, 1]]), fr.point_cloud([0.1, 1e-300])],
        "huge": fr.cube(64),
        "of objects": fr.Space([c, X]),
        "plain": [None, True, -3, 2**53, 0.1, -np.inf, Fraction(-2, 7), "⊥", fr.ABSTAIN],
        "nested": {"a": (1, [2]), (1, 2): {3, 4}, None: frozenset([(1,)])},
    }


def packed():
    X, Y = fr.line(1100), fr.grid(12, 12)
    U = fr.Perturbation({x: [x, x // 2] for x in X}, space=X)
    h = fr.Classifier(X, lambda x: "-" if x % 50 == 7 else "+")
    return {
        "bits": fr.Region(X, range(5, 1100)),
        "dense relation": fr.ball(fr.line(50), 20),
        "sparse": U,
        "balls": [fr.ball(Y, 2, metric) for metric in ("l1", "l2", "linf")],
        "hamming": fr.ball(Y, 1, "hamming"),
        "identity": fr.identity(Y),
        "chain of a union": U @ (U | fr.ball(X, 1)),
        "h": h,
        "dense class": fr.all_classifiers(fr.line(6), labels=3),
        "sparse class": fr.neighborhoods(U),
        "uniform": fr.uniform(X).labeled(h),
        "array": fr.Distribution.from_weights(X, [1 + 300 * (x % 3) for x in X]),
        "coded": fr.Distribution.from_weights(X, [5 ** (40 * (x % 3)) for x in X]),
        "float32": fr.point_cloud(np.float32([[0.1 * (x % 4), 1] for x in range(600)])),
        "integers": fr.point_cloud(np.arange(1100) % 5),
    }
