"""Running a user's reduction: what it is handed, what is counted, and what comes back."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from finite_robust.chance.choices import Chance, Rng, _Seeded, chance_from
from finite_robust.chance.details import Detail
from finite_robust.chance.forks import Fork
from finite_robust.core.arguments import require_arguments
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import whole
from finite_robust.text import brief, plural

T = TypeVar("T")
Reduction: TypeAlias = Callable[..., Any]
"""From a learner, access to U and a sample, to a classifier or a run with a `.predictor`."""


@dataclass(frozen=True, repr=False)
class Play:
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


class _Uncollapsed(_Seeded):
    """The choices of another source, with every step really run.

    `law` would replay a collapsed step from memory, and the calls inside it would go uncounted.
    """

    def __init__(self, source: Chance) -> None:
        self._choices = source

    def _take(self, shape: Hashable, fork: Callable[[], Fork]) -> Any:
        return self._choices._take(shape, fork)

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return self._choices.detail(value, name)

    def __repr__(self) -> str:
        return "<the rng of a play>"


def recorded(
    answer: Callable[[Data], tuple[int, Classifier]], places: list[int]
) -> Callable[[Data], Classifier]:
    """A plain learner, with no attribute that leads to the game. Its answers go on `places`."""

    def learner(data: Data) -> Classifier:
        place, h = answer(data)
        places.append(place)
        return h

    return learner


def predictor_of(reduction: Reduction, chance: Chance, **given: object) -> Classifier:
    """Call the reduction on what it is given, in order, and on `rng` if it asks for that."""
    if not callable(reduction) or hasattr(reduction, "space"):
        raise InvalidInputError(
            f"a reduction is a function f({', '.join(given)}), not {brief(reduction)}"
        )
    try:
        asks = "rng" in inspect.signature(reduction).parameters
    except ValueError:  # some built-in callables have no signature
        asks = False
    extras = {"rng": _Uncollapsed(chance)} if asks else {}
    try:
        result = reduction(*given.values(), **extras)
    except TypeError:
        require_arguments(reduction, "the reduction", *given, **extras)
        raise
    h = getattr(result, "predictor", result)
    if not isinstance(h, Classifier):
        raise BrokenPromiseError(
            f"the reduction must return a Classifier, or a run with a .predictor, not {brief(h)}"
        )
    return h
