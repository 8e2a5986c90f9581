"""The errors that the library raises."""

from typing import Any


class FiniteRobustError(Exception):
    """The root of every error of this library."""


class InvalidInputError(FiniteRobustError, ValueError):
    """An argument is malformed, ambiguous or out of range."""


class NotRealizableError(FiniteRobustError):
    """The data cannot be fitted in the way that the algorithm assumes."""


class OutOfTimeError(FiniteRobustError):
    """A search stopped undecided. It proved lower ≤ the answer ≤ upper; `witness` shows `lower`."""

    def __init__(
        self, message: str, lower: Any = None, upper: Any = None, witness: Any = None
    ) -> None:
        super().__init__(message)
        self.lower, self.upper, self.witness = lower, upper, witness


class BrokenPromiseError(FiniteRobustError):
    """A learner or a claim did not do what the algorithm relies on."""


class TooLargeError(FiniteRobustError):
    """The work would pass a limit. `limits` raises it."""


class UnmetPremiseError(FiniteRobustError):
    """A claim was called on an instance that fails one of its `assume` lines."""

    def __str__(self) -> str:
        return f"the instance does not meet the premise {self.args[0]!r}"


class UndecidedError(FiniteRobustError):
    """A vacuous or inconclusive verdict was used as true or false."""
