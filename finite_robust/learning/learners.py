"""Calling a black-box learner, and a learner that follows a script."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import unwrap
from types import FunctionType
from typing import TypeAlias

from finite_robust.chance.choices import Chance
from finite_robust.chance.details import Detail
from finite_robust.core.arguments import expect, read_sequence
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.errors import BrokenPromiseError, FiniteRobustError, InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.signatures import require_arguments, signature_of
from finite_robust.formatting.text import brief

Learner: TypeAlias = Callable[..., Classifier]
"""A pure function from data to a classifier. A parameter named `round` or `rng` is handed it."""
Trainer: TypeAlias = Callable[[Data, int], tuple[Classifier, Detail[Sample] | None]]
"""From the data and the round to the learner's answer, and the sample that it saw, if any."""


_SLIPS: dict[Hashable, str] = {
    None: "A function of points gives None where it ends without a return",
    0: "The labels are -1 and +1, so break ties: the sign of 0 is 0",
}


def _on(data: Data) -> str:
    """The data, for a message. The solver's has no examples to show."""
    if type(data.total) is not int:
        return ""
    return f" on the {'sample' if isinstance(data, Sample) else 'distribution'} {data}"


def parameters_of(function: Callable[..., object], after: int = 0) -> frozenset[str]:
    """The names by which a function can ask for extras, such as `rng`, and has not fixed them.

    Its first `after` parameters are filled by position, whatever they are called.
    """
    if type(function).__module__.startswith("finite_robust.learning."):
        function, after = unwrap(type(function).__call__), after + 1
    if type(function) is FunctionType and not vars(function):  # a signature is slow to read
        code = function.__code__
        last = code.co_argcount
        return frozenset(code.co_varnames[min(after, last) : last + code.co_kwonlyargcount])
    fixed = function.keywords if isinstance(function, partial) else ()
    try:
        listed = enumerate(signature_of(function).parameters.values())
    except ValueError:  # some built-in callables have no signature
        return frozenset()
    named = frozenset(p.name for i, p in listed if i >= after or p.kind is p.KEYWORD_ONLY)
    return named.difference(fixed)


class BlackBox:
    """A learner as an algorithm calls it: with the extras that it asks for, its answer checked.

    `labels` are those of the whole task, of which one sample may show only some.
    """

    def __init__(self, learner: Learner, labels: Collection[Hashable] = ()) -> None:
        if not callable(learner) or hasattr(learner, "space"):
            raise InvalidInputError(
                f"a learner is a function from data to a classifier, not {brief(learner)}. "
                "It comes before U and the data; fr.scripted([h]) is one that returns h"
            )
        self._learner = learner
        self.parameters = parameters_of(learner)
        self.expect_labels(labels)

    def expect_labels(self, labels: Collection[Hashable]) -> None:
        """From now on refuse None, and 0 beside ±1, unless they are among these."""
        # Our own learners answer from a list that the user wrote, so their labels are meant.
        meant = not labels or type(self._learner).__module__.startswith("finite_robust.")
        self._slips: list[Hashable] = [] if meant or None in labels else [None]
        if not meant and -1 in labels and set(labels) <= {-1, 1}:
            self._slips.append(0)

    def __call__(self, data: Data, **extras: object) -> Classifier:
        asked = {name: value for name, value in extras.items() if name in self.parameters}
        try:
            h = self._learner(data, **asked)
        except Exception as error:
            if isinstance(error, TypeError):
                require_arguments(self._learner, "the learner", "data", **asked)
            if isinstance(error, InvalidInputError) or not isinstance(error, FiniteRobustError):
                error.add_note(f"The learner raised this{_on(data)}.")
            raise
        if not isinstance(h, Classifier) or h.space != data.space:
            advice = ". Does every path through it end in a return?" if h is None else ""
            raise BrokenPromiseError(
                f"the learner must return a Classifier on {brief(data.space)}, "
                f"and returned {brief(h)}{_on(data)}{advice}"
            )
        for slip in self._slips:
            # With no −1 beside it, 0 is the other convention, which the risks refuse by name.
            suspect = slip in h.by_label and (slip is None or -1 in h.by_label)
            if suspect and (points := h.region(slip)):
                raise BrokenPromiseError(
                    f"the learner answered {slip} at the points {brief(points)}{_on(data)}, and "
                    f"the data has no such label. {_SLIPS[slip]}; for no answer, use fr.ABSTAIN"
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
