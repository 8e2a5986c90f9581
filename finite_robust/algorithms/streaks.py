"""Testing a predictor on fresh examples, until the mistake oracle finds an attack."""

from __future__ import annotations

from typing import Any

from finite_robust import bounds
from finite_robust.algorithms.mistake_oracle import CheckedOracle
from finite_robust.algorithms.online_runs import OnlineRound
from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, whole
from finite_robust.formatting.progress import Progress
from finite_robust.size_limits import within


def read_streak(M: int, epsilon: Number | None, delta: Number | None, streak: int | None) -> int:
    """L, from the options of `learn_with_mistake_oracle`."""
    within("rounds", M + 1, "with this mistake bound, a run may take")
    if streak is None and epsilon is not None and delta is not None:
        streak = bounds.streak_length(mistake_bound=M, epsilon=epsilon, delta=delta)
    elif streak is not None and epsilon is None and delta is None:
        streak = whole(streak, "streak", least=1)
    else:
        raise InvalidInputError("give either both epsilon= and delta=, or the length of a streak=")
    return within("rounds", streak, "a streak has")


class Streaks:
    """The M·L draws of a run, of which each predictor may use L."""

    def __init__(
        self, ask: CheckedOracle, data: Data, M: int, L: int, rng: Chance, progress: Progress
    ) -> None:
        self._ask, self._data, self._rng, self._progress = ask, data, rng, progress
        self._first_mistake = rng.reusable(self._search)
        self._L, self._budget, self._draws = L, M * L, 0
        self.collapsed = rng.detail(0).collapsed

    def test(self, h: Classifier, t: int) -> OnlineRound:
        # The first M rounds cannot exhaust the budget. `law` knows only that each took one draw.
        before = self._draws
        most = min(self._L, self._budget - (t if self.collapsed else before))
        example, z = (most and self._first_mistake(h, most)) or (None, None)
        draws = self._rng.detail(self._draws - before, "the number of draws")
        return OnlineRound(h, example, z, draws)

    def _search(self, rng: Chance, h: Classifier, most: int) -> tuple[Any, Any] | None:
        if most > 1:
            # In halves, so that `law` explores about 2·log₂ L lengths and not L draws.
            half = most // 2
            return self._first_mistake(h, half) or self._first_mistake(h, most - half)
        x, y = rng.choice(self._data)
        self._draws += 1
        self._progress.advance()
        z = self._ask(h, x, y, rng)
        return None if z is None else ((x, y), z)
