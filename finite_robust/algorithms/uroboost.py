"""β-URoBoost: RoBoost on unlabeled data (BMSZ22, Appendix A, reconstructed)."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np

from finite_robust.algorithms.promises import read_learner
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.roboost import cover
from finite_robust.algorithms.roboost_runs import URoBoostRun
from finite_robust.algorithms.roboost_schedule import Budget, read_schedule
from finite_robust.chance.choices import Rng, chance_from
from finite_robust.core.arguments import named_items, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.core.distribution import Distribution
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief
from finite_robust.learning.learners import Learner
from finite_robust.robustness.risks import risk


def uroboost(
    learner: Learner,
    U: Perturbation,
    labeled: Data,
    unlabeled: Distribution | Iterable[Hashable],
    *,
    beta: Number | None = None,
    epsilon: Number | None = None,
    rounds: int | None = None,
    m: int | None = None,
    delta: Number | None = None,
    budget: Budget = "pooled",
    rng: Rng = None,
) -> URoBoostRun:
    """β-URoBoost: train ĥ on the labeled data, then run `roboost` on points that ĥ labels.

    A reconstruction of the variant in Appendix A of BMSZ22. The cascade's robust risk is at most
    its robust risk against ĥ plus the error of ĥ. Those labels need not be robustly realizable, so
    the learner must tolerate that. `unlabeled` is a distribution, or a list of points. The options
    are those of `roboost`; with `m`, ĥ too is trained on m draws. A learner's `round` counts its
    calls, so ĥ is round 0. It costs one call more than `roboost`.

    >>> X = fr.line(8)
    >>> script = [fr.Classifier(X, h) for h in ["----++++", "--++++++", "------++"]]
    >>> S = fr.Sample(X, [(0, "-"), (7, "+")])
    >>> run = fr.uroboost(fr.scripted(script), fr.ball(X, 1), S, [0, 1, 6, 7], rounds=5)
    >>> print(run.labeler, run.predictor, run.learner_calls)
    ----++++ ---+++++ 3
    """
    learn, chance = read_learner(learner, labeled), chance_from(rng)
    require_data_for(U, labeled)
    D = _read_unlabeled(U.space, unlabeled)
    plan = read_schedule(beta, epsilon, rounds, m, delta, budget)
    A = learn.trainer(chance, plan.m)

    labeler, _ = A(labeled, 0)  # train ĥ
    D_labeled = _label(D, labeler)  # label the other points with it
    run = cover(lambda D_t, t: A(D_t, t + 1), lambda _: U, D_labeled, plan, chance)  # RoBoost

    run = replace(run, learner_calls=run.learner_calls + 1)
    return URoBoostRun(**vars(run), labeler=labeler, labeler_error=risk(labeler, labeled))


def _label(D: Distribution, labeler: Classifier) -> LabeledDistribution:
    if silent := D.support & labeler.region(ABSTAIN):
        raise BrokenPromiseError(
            f"the learner's first answer must label the unlabeled points, and it abstains at "
            f"{brief(next(iter(silent)))}"
        )
    return D.labeled(labeler)


def _read_unlabeled(space: Space, given: Distribution | Iterable[Hashable]) -> Distribution:
    if isinstance(given, Distribution):
        space.require_same(given.space)
        return given
    if named_items(given) is not None or isinstance(given, Data):
        raise InvalidInputError(
            f"the unlabeled data must be a Distribution or a list of points, not {brief(given)}. "
            "It comes after the labeled data; P.marginal() drops the labels of P"
        )
    places = space.indices_of(read_collection(given, "the unlabeled data"))
    if not places:
        raise InvalidInputError("the unlabeled data must hold at least one point")
    return Distribution.from_weights(space, np.bincount(places, minlength=len(space)))
