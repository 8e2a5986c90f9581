"""What a learner promised, and what to tell its author when it falls short."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.errors import BrokenPromiseError
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.robustness.risks import risk


class NotWeakError(BrokenPromiseError):
    """A round of α-Boost had an error above 1/3 on every try."""


def read_learner(learner: Learner, data: Data) -> BlackBox:
    """The learner, with each answer checked against the labels of the whole task."""
    return BlackBox(learner, data.weights if isinstance(data, Data) else ())


@dataclass(frozen=True)
class Promise:
    """Definition 1 of BMSZ22. A number that the run was not given is None."""

    beta: Fraction | None
    error: Fraction | None
    error_name: str

    def missed(self, robust_mass: Fraction | int, error: Fraction) -> str:
        """What an answer with these numbers misses, if anything."""
        found = []
        if self.beta is not None and robust_mass < self.beta:
            found.append(f"robust mass {short(robust_mass)} < β = {short(self.beta)}")
        if self.error is not None and error > self.error:
            found.append(f"error {short(error)} > {self.error_name} = {short(self.error)}")
        return " and ".join(found)

    def first_broken(self, rounds: Sequence[Any]) -> str | None:
        for t, r in enumerate(rounds):
            if missed := self.missed(r.robust_mass, r.error):
                same = t and all(each.hypothesis == r.hypothesis for each in rounds)
                return f"in round {t}: {missed}{_SAME if same else ''}"
        return None


_SAME = ". It gave one answer in every round, whatever the weights were"


def headline(title: str, broken: str | None) -> str:
    """The first line of a run."""
    return f"{title}, but the learner broke its promise {broken}" if broken else title


def short(number: Fraction | int) -> str:
    """A mass as text: the weights of late rounds have hundreds of digits."""
    return str(number) if number.denominator < 10**9 else f"≈{float(number):.6g}"


def diagnose(learn: Callable[[Data], Classifier], D: LabeledDistribution) -> str | None:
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
