"""What a learner promised, and what to tell its author when it falls short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from finite_robust.core.data import Data
from finite_robust.errors import BrokenPromiseError
from finite_robust.exact import whole
from finite_robust.learning.learners import BlackBox, Learner

_SAME = ". It gave one answer in every round, whatever the weights were"
_AGNOSTIC = "If the learner's class cannot fit the data robustly, use fr.agnostic_robustify"


class NotWeakError(BrokenPromiseError):
    """A round of α-Boost had an error above 1/3 on every try."""


def read_learner(learner: Learner, data: Data) -> BlackBox:
    """The learner, with each answer checked against the labels of the whole task."""
    return BlackBox(learner, data.weights if isinstance(data, Data) else ())


def read_size(size: int | None, name: str) -> int | None:
    """An option that is a number of draws or rounds, if it is given."""
    return None if size is None else whole(size, name, least=1)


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


def headline(title: str, broken: str | None) -> str:
    """The first line of a run."""
    return f"{title}, but the learner broke its promise {broken}" if broken else title


def short(number: Fraction | int) -> str:
    """A mass as text: the weights of late rounds have hundreds of digits."""
    return str(number) if number.denominator < 10**9 else f"≈{float(number):.6g}"


@contextmanager
def suggesting_agnostic(kind: type[Exception]) -> Iterator[None]:
    """Add the way out to an error that noisy data can cause."""
    try:
        yield
    except kind as error:
        if not str(error).endswith(_AGNOSTIC):  # `law` raises one error many times
            error.args = (f"{error}. {_AGNOSTIC}",)
        raise
