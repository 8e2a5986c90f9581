"""RoBoost on unlabeled data, and at several granularities.

Both are reconstructions: our copy of BMSZ22 describes them, and lacks Appendices A and E.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from finite_robust.algorithms.roboost import cover, require_data_for
from finite_robust.algorithms.roboost_runs import RoBoostRun, URoBoostRun
from finite_robust.algorithms.roboost_schedule import Budget, read_schedule
from finite_robust.chance.choices import Rng, chance_from
from finite_robust.core.arguments import expect, named_items, read_collection, read_sequence
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.distribution import Distribution
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.core.vote import first_answer, read_classifiers
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief, plural
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.robustness.abstention import selective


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
    learn, chance = BlackBox(learner), chance_from(rng)
    require_data_for(U, labeled)
    D = _read_unlabeled(U.space, unlabeled)
    plan = read_schedule(beta=beta, epsilon=epsilon, rounds=rounds, m=m, delta=delta, budget=budget)
    train = learn.trainer(chance, plan.m)
    labeler, _ = train(labeled, 0)
    if silent := D.support & labeler.region(ABSTAIN):
        raise BrokenPromiseError(
            f"the learner's first answer must label the unlabeled points, and it abstains at "
            f"{brief(next(iter(silent)))}"
        )
    run = cover(lambda data, t: train(data, t + 1), lambda _: U, D.labeled(labeler), plan, chance)
    return URoBoostRun(**vars(replace(run, learner_calls=run.learner_calls + 1)), labeler=labeler)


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


def granular_cascade(
    classifiers: Iterable[Classifier], perturbations: Iterable[Perturbation]
) -> Classifier:
    """The cascade whose stage t is G_hₜ built from Uₜ, where U₁ ⊇ U₂ ⊇ ….

    A reconstruction of the idea in Appendix E of BMSZ22. If hₜ is robust to Uₜ⁻¹(Uₜ) at x, and
    h₁..hₜ are right at x, it is right on all of Uₜ(x). It costs what `cascade` does, and a
    comparison of each two neighbors among the perturbations.

    >>> X = fr.line(8)
    >>> h = fr.Classifier(X, "----++++")
    >>> print(fr.granular_cascade([h, h], [fr.ball(X, 2), fr.ball(X, 1)]))
    ---⊥⊥+++
    """
    stages, Us = read_classifiers(classifiers, "a cascade", ordered=True), _nested(perturbations)
    if len(stages) != len(Us):
        raise InvalidInputError(
            f"each stage needs its own perturbation, and there are "
            f"{plural(len(stages), 'classifier')} and {plural(len(Us), 'perturbation')}"
        )
    return first_answer(list(map(selective, stages, Us)))


def granular_roboost(
    learner: Learner,
    perturbations: Iterable[Perturbation],
    data: Data,
    *,
    epsilon: Number | None = None,
    m: int | None = None,
    budget: Budget = "pooled",
    rng: Rng = None,
) -> RoBoostRun:
    """`roboost` with a round for each of U₁ ⊇ U₂ ⊇ …: what resists one is tried at the next.

    A reconstruction of the idea in Appendix E of BMSZ22. The predictor is the `granular_cascade`
    of the rounds. List a perturbation several times to give it more rounds; a learner's `round` is
    its place in the list. `epsilon` only sets the budget of draws.

    >>> X = fr.line(8)
    >>> c = fr.Classifier(X, "----++++")
    >>> Us = [fr.ball(X, 1), fr.identity(X)]
    >>> run = fr.granular_roboost(fr.scripted([c]), Us, fr.uniform(X).labeled(c))
    >>> [r.uncovered for r in run.rounds]
    [{2, 3, 4, 5}, set()]
    """
    learn, chance, Us = BlackBox(learner), chance_from(rng), _nested(perturbations)
    require_data_for(Us[0], data)
    plan = read_schedule(epsilon=epsilon, rounds=len(Us), m=m, budget=budget)
    return cover(learn.trainer(chance, plan.m), Us.__getitem__, data, plan, chance)


def _nested(perturbations: Iterable[Perturbation]) -> list[Perturbation]:
    listed = read_sequence(perturbations, "the perturbations")
    Us = [expect(U, Perturbation, "each of the perturbations") for U in listed]
    if not Us:
        raise InvalidInputError("give at least one perturbation")
    for t, (wide, narrow) in enumerate(pairwise(Us)):
        if narrow is not wide and not narrow <= wide:
            raise InvalidInputError(
                f"each perturbation must contain the next, and the one at place {t}, "
                f"{brief(wide)}, does not contain {brief(narrow)}: list the largest first"
            )
    return Us
