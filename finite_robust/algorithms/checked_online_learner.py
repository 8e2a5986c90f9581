"""Calling anyone's online learner, and saying which promise it broke."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from finite_robust.chance.outcomes import is_hashable
from finite_robust.chance.refusals import refuse, walking
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.learning.online import OnlineLearner


class CheckedLearner:
    """A learner with its predictor checked. `law` compares it by value, or else by what it saw."""

    def __init__(self, learner: OnlineLearner, data: Data, seen: tuple[Any, ...] = ()) -> None:
        self._learner, self._data, self._seen = learner, data, seen
        self.predictor = learner.predictor
        if not isinstance(self.predictor, Classifier) or self.predictor.space != data.space:
            raise BrokenPromiseError(
                f"the online learner's .predictor must be a Classifier on {brief(data.space)}, "
                f"and is {brief(self.predictor)}"
            )
        require_comparable(self.predictor, data)

    @classmethod
    def read(cls, learner: Any, data: Data) -> CheckedLearner:
        expect(data, Data, "the data")
        if isinstance(learner, type) or not _is_online(learner):
            raise InvalidInputError(
                "an online learner has .predictor and .update(x, y), as fr.Halving(H) does, unlike "
                f"{brief(learner)}. It comes before the oracle and the data"
            )
        data.mass(data.space.everything())  # refuses an empty sample
        if isinstance(learner.predictor, Classifier):
            learner.predictor.space.require_same(data.space)
        return cls(learner, data)

    def update(self, z: Hashable, y: Hashable) -> CheckedLearner:
        try:
            learner = self._learner.update(z, y)
        except TypeError:
            require_arguments(self._learner.update, "the online learner's update", "x", "y")
            raise
        if not _is_online(learner):
            raise BrokenPromiseError(
                "the online learner's .update(x, y) must return the next learner, and returned "
                f"{brief(learner)}"
            )
        if walking.get() is not None and self._learner.predictor != self.predictor:
            refuse(
                BrokenPromiseError(
                    "the online learner's .update(x, y) changed it in place. fr.law goes back to "
                    "earlier learners, so it must return a new one"
                )
            )
        return CheckedLearner(learner, self._data, (*self._seen, (z, y)))

    def _key(self) -> tuple[object, object]:
        learner = self._learner
        by_value = type(learner).__eq__ is not object.__eq__ and is_hashable(learner)
        return self.predictor, learner if by_value else self._seen

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CheckedLearner) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self.predictor)

    def __repr__(self) -> str:
        return brief(self._learner)


def _is_online(learner: object) -> bool:
    return callable(getattr(learner, "update", None)) and "predictor" in dir(learner)
