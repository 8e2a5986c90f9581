"""Calling a black-box learner, and a learner that follows a script."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from finite_robust.chance.choices import Chance
from finite_robust.chance.details import Detail
from finite_robust.core.arguments import expect, read_sequence
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief

Learner: TypeAlias = Callable[..., Classifier]
"""A pure function from data to a classifier. A parameter named `round` or `rng` is handed it."""
Trainer: TypeAlias = Callable[[Data, int], tuple[Classifier, Detail[Sample] | None]]
"""From the data and the round to the learner's answer, and the sample that it saw, if any."""


def parameters_of(function: Callable[..., object], after: int = 0) -> frozenset[str]:
    """The names by which a function can ask for extras, such as `rng`, and has not fixed them.

    Its first `after` parameters are filled by position, whatever they are called.
    """
    fixed = function.keywords if isinstance(function, partial) else ()
    try:
        listed = enumerate(inspect.signature(function).parameters.values())
    except ValueError:  # some built-in callables have no signature
        return frozenset()
    named = frozenset(p.name for i, p in listed if i >= after or p.kind is p.KEYWORD_ONLY)
    return named.difference(fixed)


class BlackBox:
    """A learner as an algorithm calls it: with the extras that it asks for, its answer checked."""

    def __init__(self, learner: Learner) -> None:
        if not callable(learner) or hasattr(learner, "space"):
            raise InvalidInputError(
                f"a learner is a function from data to a classifier, not {brief(learner)}. "
                "It comes before U and the data; fr.scripted([h]) is one that returns h"
            )
        self._learner = learner
        self.parameters = parameters_of(learner)

    def __call__(self, data: Data, **extras: object) -> Classifier:
        asked = {name: value for name, value in extras.items() if name in self.parameters}
        try:
            h = self._learner(data, **asked)
        except TypeError:
            require_arguments(self._learner, "the learner", "data", **asked)
            raise
        if not isinstance(h, Classifier) or h.space != data.space:
            raise BrokenPromiseError(
                f"the learner must return a Classifier on {brief(data.space)}, "
                f"and returned {brief(h)}"
            )
        return h

    def trainer(self, chance: Chance, m: int | None) -> Trainer:
        """The step "draw m examples, then call the learner". With no m it sees the data itself.

        Under `law` the step is collapsed to the learner's distinct answers, and is explored once
        for all the rounds that have the same data, unless the learner asks for the round.
        """

        def step(rng: Chance, data: Data, round: int) -> tuple[Classifier, Detail[Sample] | None]:
            if m is None:
                return self(data, round=round, rng=rng), None
            S = data.sample(m, rng)
            return self(S, round=round, rng=rng), rng.detail(S, "the sample of a round")

        train = chance.reusable(step)
        return train if "round" in self.parameters else lambda data, _: train(data, 0)


@dataclass(frozen=True, repr=False)
class _Scripted:
    hypotheses: tuple[Classifier, ...]

    def __call__(self, data: Data, round: int = 0) -> Classifier:
        return self.hypotheses[min(whole(round, "the round"), len(self.hypotheses) - 1)]

    def __repr__(self) -> str:
        return f"scripted({brief(list(self.hypotheses))})"


def scripted(hypotheses: Iterable[Classifier]) -> Learner:
    """The learner that ignores its data and returns `hypotheses[round]`, counting from 0.

    Past the end of the list it repeats the last one. It keeps no state, so it can be used again.

    >>> h = fr.Classifier(fr.line(2), "-+")
    >>> fr.scripted([h])(fr.uniform(h.space).labeled(h), round=3) == h
    True
    """
    listed = read_sequence(hypotheses, "the script")
    if not listed:
        raise InvalidInputError("the script must hold at least one classifier")
    return _Scripted(tuple(expect(h, Classifier, "each entry of the script") for h in listed))
