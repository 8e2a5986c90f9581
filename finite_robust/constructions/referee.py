"""Running a user's reduction: what it is handed, what is counted, and what comes back."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from finite_robust.chance.choices import Chance, Relayed, Rng, call_with_rng, chance_from
from finite_robust.chance.refusals import refuse, steps_deep
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief, plural
from finite_robust.formatting.views import Record
from finite_robust.learning.learners import parameters_of

T = TypeVar("T")
Calls: TypeAlias = tuple[int | None, ...]
"""The place of each answer of the learner, and None for each call to the oracle."""
Reduction: TypeAlias = Callable[..., Any]
"""From a learner, access to U and a sample, to a classifier or a run with a `.predictor`."""


@dataclass(frozen=True, repr=False)
class Play(Record):
    """One play of a game. `robust_risk` is exact, on the hidden distribution.

    `answers` holds the learner's answer to each call, as its place in `game.hypotheses`.
    """

    predictor: Classifier
    robust_risk: Fraction
    sample: Sample
    answers: tuple[int, ...]
    oracle_calls: int = 0

    @property
    def learner_calls(self) -> int:
        return len(self.answers)

    def __repr__(self) -> str:
        calls = plural(self.learner_calls, "learner call"), plural(self.oracle_calls, "oracle call")
        return f"<Play with robust risk {self.robust_risk}: {', '.join(calls)}>"


def hidden_chance(rng: Rng) -> Chance:
    """A game's own randomness. A player with the same seed must not repeat its choices."""
    return chance_from(whole(rng, "a seed") + (1 << 128) if isinstance(rng, Integral) else rng)


class Referee:
    """The calls of one play. It hands out plain functions, with no way back to the game."""

    def __init__(self) -> None:
        self._calls: list[int | None] = []
        self._depth = steps_deep()
        self._progress = Progress("Playing", None, "calls")

    def note(self, *calls: int | None) -> None:
        if calls and steps_deep() != self._depth:
            refuse(
                InvalidInputError(
                    "the reduction uses the rng of fr.law itself, so its calls cannot be counted: "
                    "give it a parameter named rng, and write game.play(reduction, rng=rng)"
                )
            )
        self._calls += calls
        self._progress.advance(len(calls))

    def apart(self, step: Callable[[], T]) -> tuple[T, Calls]:
        """A step's result with its calls, which are left for the caller to `note`."""
        outside, calls = (self._calls, self._depth), list[int | None]()
        self._calls, self._depth = calls, steps_deep()
        try:
            return step(), tuple(calls)
        except Exception as error:
            raise _StepError(error, tuple(calls)) from error
        finally:
            self._calls, self._depth = outside

    def learner(
        self, answer: Callable[[Data], tuple[int, Classifier]]
    ) -> Callable[[Data], Classifier]:
        def learner(data: Data) -> Classifier:
            place, h = answer(data)
            self.note(place)
            return h

        return learner

    def oracle(self, attack: Callable[..., Any]) -> Callable[..., Any]:
        def oracle(h: Classifier, x: Hashable, y: Hashable) -> Any:
            z = attack(h, x, y)
            self.note(None)
            return z

        return oracle

    def predictor_of(self, reduction: Reduction, chance: Chance, **given: object) -> Classifier:
        """Call the reduction on what it is given, in order, and on `rng` if it asks for that."""
        if not callable(reduction) or hasattr(reduction, "space"):
            raise InvalidInputError(
                f"a reduction is a function f({', '.join(given)}), not {brief(reduction)}"
            )
        extras = {"rng": _Refereed(chance, self)} if "rng" in parameters_of(reduction) else {}
        try:
            with self._progress:
                result = reduction(*given.values(), **extras)
        except TypeError:
            require_arguments(reduction, "the reduction", *given, **extras)
            raise
        h = getattr(result, "predictor", result)
        if not isinstance(h, Classifier):
            raise BrokenPromiseError(
                "the reduction must return a Classifier, or a run with a .predictor, "
                f"not {brief(h)}"
            )
        return h

    def result(self, h: Classifier, robust_risk: Fraction, S: Sample) -> Play:
        answers = tuple(place for place in self._calls if place is not None)
        return Play(h, robust_risk, S, answers, len(self._calls) - len(answers))


class _StepError(Exception):
    """A step's error and its calls. `law` merges only those that agree on both."""


class _Refereed(Relayed):
    """The choices of another source, such that `law` loses no call.

    `law` replays a collapsed step from memory, so the step's calls become part of its result.
    """

    def __init__(self, source: Chance, referee: Referee) -> None:
        super().__init__(source)
        self._outer, self._referee = source, referee

    def collapse(self, step: Callable[[Chance], T]) -> T:
        run = partial(call_with_rng, step, self)
        try:
            result, calls = self._outer.collapse(lambda _: self._referee.apart(run))
        except _StepError as failed:
            error, calls = failed.args
            self._referee.note(*calls)
            raise error from error.__cause__
        self._referee.note(*calls)
        return result

    def __repr__(self) -> str:
        return "<the rng of a play>"
