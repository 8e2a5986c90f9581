"""ZeroRobustLoss, the subroutine of Algorithm 1."""

from functools import cache
from random import Random
from typing import Annotated, Any

import numpy as np

import finite_robust as fr
from proofs_check.statement import Part, holds

_X = fr.line(6)


def _relations_and_targets() -> dict[str, Any]:
    """Rows may be empty, and need not hold their own point."""
    rng = Random(0)
    rows = [{x: rng.sample(range(6), rng.choice([0, 1, 1, 2, 2])) for x in _X} for _ in range(5)]
    return {
        "U": [fr.ball(_X, 1), *(fr.Perturbation(each, space=_X) for each in rows)],
        "c": [fr.Classifier(_X, c) for c in ("---+++", "+-++-+", "001122")],
    }


def _realized(U: fr.Perturbation, c: fr.Classifier) -> fr.Sample:
    """Every example on which c has no robust loss."""
    return fr.Sample(c.space, [(x, y) for y in c.labels for x in U.box(c.region(y))])


@cache
def _worst_learner(c: fr.Classifier) -> Any:
    """It errs on as much of its data as it may, up to a quarter, and knows nothing off it."""
    return fr.worst_weak_learner(fr.all_classifiers(c.space, labels=len(c.labels)), error="1/4")


@cache
def _fit(U: fr.Perturbation, c: fr.Classifier, m: int | None, seed: int) -> fr.AlphaBoostRun:
    return fr.zero_robust_loss(_worst_learner(c), U, _realized(U, c), m=m, rng=seed)


@fr.claim
def no_robust_loss(U: fr.Perturbation, c: fr.Classifier, m: Annotated[Any, (None, 20)]) -> bool:
    """With the worst weak learner, on exact weights and on samples."""
    return not fr.attacks(_fit(U, c, m, 0).predictor, U, _realized(U, c))


@fr.claim
def without_inflating(U: fr.Perturbation, c: fr.Classifier) -> bool:
    L = _realized(U, c)
    fr.assume(all(U(x) for x, _ in L), "no U(x) is empty")
    fr.assume(len(L.support) == len(L), "each point has one label")
    return not fr.attacks(fr.alpha_boost(_worst_learner(c), L).predictor, U, L)


@fr.claim
def a_function_of_data_and_seed(U: fr.Perturbation, c: fr.Classifier) -> bool:
    """Neither the order of $L$ counts, nor its repeats."""
    L = list(_realized(U, c))
    again = fr.Sample(c.space, L[::-1] + L[:2])
    return fr.zero_robust_loss(_worst_learner(c), U, again, m=20, rng=0) == _fit(U, c, 20, 0)


@fr.claim
def whatever_the_seed(U: fr.Perturbation, c: fr.Classifier) -> bool:
    return _fit(U, c, 20, 1) == _fit(U, c, 20, 0)


@fr.claim
def on_many_perturbations(m: Annotated[Any, (None, 60)], inflating: bool = True) -> bool:
    """The same on 90,000 perturbations, where the library keeps its weights in another way."""
    X, u = fr.line(90_000), 30_000
    U = fr.ball(X, u // 2 - 1)
    L = fr.Sample(X, [(u // 2 + block * u, (-1) ** block) for block in range(3)])
    truth = np.repeat([1, -1, 1], u)
    # Each is wrong on half of a block. The learner takes the worst that is weak.
    answers = [
        fr.Classifier(X, np.where(np.arange(3 * u) // (u // 2) == half, -truth, truth))
        for half in range(6)
    ]

    def learner(data: fr.Data) -> fr.Classifier:
        weak = (h for h in answers if 4 * fr.risk(h, data) <= 1)
        return max(weak, key=lambda h: fr.risk(h, data))

    run = fr.zero_robust_loss(learner, U if inflating else fr.identity(X), L, m=m, rng=0)
    return fr.robust_risk(run.predictor, U, L) == 0


@fr.claim
def on_the_examples_alone(m: Annotated[Any, (None, 60)]) -> bool:
    return bool(on_many_perturbations(m, inflating=False))


STATEMENTS = (
    holds(
        "mhs20/zero-robust-loss",
        "ZeroRobustLoss fits any robustly realizable sample, reproducibly.",
        Part(no_robust_loss, broken=without_inflating, over=_relations_and_targets),
        Part(on_many_perturbations, broken=on_the_examples_alone),
        Part(a_function_of_data_and_seed, broken=whatever_the_seed, over=_relations_and_targets),
        formally="On a robustly realizable $L$, ZeroRobustLoss returns a vote with no robust loss, "
        "which is a function of $L$ and the seed alone.",
    ),
)
