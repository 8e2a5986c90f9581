"""Step 19 of α-Boost: asking for a hypothesis until its error is at most 1/3."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, record
from finite_robust.algorithms.oracle_weights import OracleWeights
from finite_robust.algorithms.promises import NotWeakError, short
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.choices import Chance, chance_from
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.formatting.progress import Progress
from finite_robust.learning.learners import BlackBox
from finite_robust.robustness.risks import risk

_THIRD = Fraction(1, 3)


@dataclass(frozen=True)
class WeakLearner:
    """What α-Boost calls: a user's learner, RoBoost, or ZeroRobustLoss on a few examples."""

    call: Callable[[Chance, Weighting, int, int], AlphaBoostRound]
    """One try, from the rng, Dₜ, t and the number of tries that have failed."""
    name: str
    advice: str | Callable[[Weighting, int], str]
    """What to tell the user if every try on Dₜ fails."""

    def repeat(self, D: Weighting, t: int, tries: int, rng: Chance) -> AlphaBoostRound:
        def attempt(rng: Chance, failed: int) -> AlphaBoostRound | int:
            r = self.call(rng, D, t, failed)
            if r.error > _THIRD and failed + 1 == tries:
                advice = self.advice if isinstance(self.advice, str) else self.advice(D, t)
                raise NotWeakError(
                    f"{self.name} must reach an error of at most 1/3, and missed that in round {t} "
                    f"on every try ({tries=}); the last had {short(r.error)}. {advice}"
                )
            # A failed try leaves only its calls, so that under `law` the failures are one branch.
            return r if r.error <= _THIRD else r.learner_calls

        failed = calls = 0
        with Progress(f"Round {t}", tries, "tries") as progress:
            while isinstance(r := rng.collapse(partial(attempt, failed=failed)), int):
                failed, calls = failed + 1, calls + r
                progress.advance()
        return replace(r, tries=failed + 1, learner_calls=calls + r.learner_calls)


def calling(A: BlackBox, m: int | None, chance: Chance) -> WeakLearner:
    """A user's learner, on Dₜ or on m draws from it."""

    def train(rng: Chance, D: Weighting, t: int) -> AlphaBoostRound:
        if m is None:
            return record(D, A(D.distribution, round=t, rng=rng))
        S = D.sample(m, rng)
        return record(D, A(S, round=t, rng=rng), sample=rng.detail(S, "the sample of a round"))

    def advice(D: Weighting, t: int) -> str:
        def learn(data: Data) -> Classifier:
            return A(data if m is None else data.sample(m, 0), round=t, rng=chance_from(0))

        usual = "Use a stronger learner" if m is None else "Raise m= or tries="
        if D.U is None and not isinstance(D, OracleWeights):
            with suppress(Exception):  # the run's own failure is the one to report
                return _diagnose(learn, D.distribution) or usual
        return usual

    # `law` reuses the work on equal weights across rounds, unless the learner asks for the round.
    reused, by_round = chance.reusable(train), "round" in A.parameters
    return WeakLearner(lambda _, D, t, failed: reused(D, t * by_round), "the learner", advice)


def _diagnose(learn: Callable[[Data], Classifier], D: LabeledDistribution) -> str | None:
    """Why a learner does badly on D, if a few more calls show that it does not read the weights.

    One that minimizes the weighted error does about as well when its mistakes have nearly all the
    weight as when they are all that it is given.
    """
    h = learn(D)
    wrong = {(x, y): weight for (x, y), weight in D.counts() if h(x) != y}
    heavy = dict(D.counts()) | {example: 100 * D.total * wrong[example] for example in wrong}
    tilted = LabeledDistribution.from_weights(D.space, heavy)
    if not 0 < len(wrong) < len(D) or learn(tilted) != h:
        return None
    same = "it gives the same answer when its mistakes have 99% of the weight"
    with suppress(Exception):  # a learner may refuse data that has a single label
        if risk(learn(LabeledDistribution.from_weights(D.space, wrong)), tilted) < risk(h, tilted):
            return (
                f"It ignores its weights: {same}, though it has a better one. A loop over the data "
                "meets each example once, whatever its weight. Use fr.risk(h, data) or "
                "data.items(), or give m= so that it gets samples"
            )
    return f"Either it ignores its weights or it has no better answer: {same}"
