"""RoBoost at several granularities (BMSZ22, Appendix E, reconstructed)."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from finite_robust.algorithms.promises import read_learner
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.algorithms.roboost import cover
from finite_robust.algorithms.roboost_runs import RoBoostRun
from finite_robust.algorithms.roboost_schedule import Budget, read_schedule
from finite_robust.chance.choices import Rng, chance_from
from finite_robust.core.arguments import expect, read_sequence
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import first_answer, read_classifiers
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief, plural
from finite_robust.learning.learners import Learner
from finite_robust.robustness.abstention import selective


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
    A, chance, Us = read_learner(learner, data), chance_from(rng), _nested(perturbations)
    require_data_for(Us[0], data)
    plan = read_schedule(None, epsilon, len(Us), m, None, budget)
    return cover(A.trainer(chance, plan.m), lambda t: Us[t], data, plan, chance)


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
