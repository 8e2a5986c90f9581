"""Step 1 of RoBoost: how many rounds it runs, and how much each may draw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from finite_robust import bounds
from finite_robust.algorithms.promises import Promise
from finite_robust.chance.choices import Chance, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.data import Data
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

Budget: TypeAlias = Literal["pooled", "per-example"] | int
_NO_DRAWS = chance_from(0).detail(0)


@dataclass(frozen=True)
class RoBoostSchedule:
    rounds: int
    m: int | None
    """None hands the learner exact distributions."""
    budget: int | None
    """The most draws for a round, or with `each` for an example. None sets no end."""
    each: bool
    promise: Promise

    def rejection_sampling(self, D: Data, region: Region, rng: Chance) -> tuple[bool, Detail[int]]:
        """Whether the budget runs out before m draws from D fall in the region, and the draws.

        Which examples pass is independent of how long they take to come, so the caller draws them.
        """
        if self.m is None:
            return False, _NO_DRAWS
        enough, draws = rng.trials(self.m, D.mass(region), budget=self.budget, each=self.each)
        return not enough, draws


def read_schedule(
    beta: Number | None,
    epsilon: Number | None,
    rounds: int | None,
    m: int | None,
    delta: Number | None,
    budget: Budget,
) -> RoBoostSchedule:
    """From the options of `roboost`."""
    beta = None if beta is None else rate(beta, "beta", one=True)
    epsilon = None if epsilon is None else rate(epsilon, "epsilon")
    m = None if m is None else whole(m, "m", least=1)
    if beta is not None and epsilon is not None:
        rounds = bounds.roboost_rounds(beta=beta, epsilon=epsilon) if rounds is None else rounds
        if delta is not None:
            m = bounds.roboost_sample_size(beta=beta, epsilon=epsilon, delta=delta, m=m or 0)
    elif rounds is None:
        raise InvalidInputError("give both beta= and epsilon=, or the number of rounds=")
    elif delta is not None:
        raise InvalidInputError("delta= sets m as Theorem 1 does, which needs beta= and epsilon=")
    rounds = within("rounds", whole(rounds, "rounds", least=1), "this run may take")
    promise = Promise(beta, beta * epsilon / 2 if beta and epsilon else None, "βε/2")
    return RoBoostSchedule(rounds, m, *_read_budget(budget, m, epsilon), promise)


def _read_budget(budget: Budget, m: int | None, epsilon: Number | None) -> tuple[int | None, bool]:
    named = budget if isinstance(budget, str) else None
    if named not in (None, "pooled", "per-example"):
        raise InvalidInputError(
            f'budget must be "pooled", "per-example" or a number of draws, not {brief(budget)}'
        )
    if named == "pooled":
        if m is None or epsilon is None:
            return None, False
        return bounds.roboost_budget(m=m, epsilon=epsilon), False
    if m is None:
        raise InvalidInputError("a budget limits the draws for a sample, so it needs m= or delta=")
    if named is None:
        return whole(budget, "the budget", least=m), False
    if epsilon is None:
        raise InvalidInputError("the budget per example is 4/ε draws, so it needs epsilon=")
    return 4 // rate(epsilon, "epsilon"), True
