"""How long α-Boost runs, and by how much it lowers a weight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias, get_args

from finite_robust import bounds
from finite_robust.algorithms.weightings import Weighting
from finite_robust.bounds.reals import exp
from finite_robust.core.classifier import Classifier
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

Until: TypeAlias = Literal["zero-loss", "margin", "schedule"]
TRIES = 20
"""If a try fails with probability 1/3, a run of 1,000 rounds fails with less than 10⁻⁶."""


@dataclass(frozen=True)
class BoostOptions:
    until: Until
    multiplier: Fraction | None
    """None is the paper's, which depends on the number of examples."""
    tries: int
    rounds: int | None

    def schedule(self, m: int) -> tuple[int, Fraction]:
        """The most rounds for m examples, and the multiplier."""
        m, b = max(m, 1), self.multiplier
        T = self.rounds or bounds.alpha_boost_rounds(m, multiplier=b or "paper")
        b = b or Fraction(float(exp(-2 * bounds.alpha_boost_step(m)))).limit_denominator(10**4)
        return within("rounds", T, "this run may take"), b

    def is_done(self, D: Weighting, voters: Sequence[Classifier]) -> bool:
        """Whether the run may stop before the end of its schedule."""
        if self.until == "zero-loss":
            return D.is_won(voters)
        return self.until == "margin" and D.all_have(-(-5 * len(voters) // 9))


def read_options(until: Until, multiplier: Number, tries: int, rounds: int | None) -> BoostOptions:
    if not isinstance(until, str) or until not in get_args(Until):
        raise InvalidInputError(
            f'until must be "zero-loss", "margin" or "schedule", not {brief(until)}'
        )
    printed = isinstance(multiplier, str) and multiplier == "paper"
    return BoostOptions(
        until,
        None if printed else rate(multiplier, 'the multiplier, unless it is "paper",'),
        within("rounds", whole(tries, "tries", least=1), "the tries may take"),
        None if rounds is None else whole(rounds, "rounds", least=1),
    )
