"""What the user asked of a check: how far, and for how long."""

from __future__ import annotations

import os
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from concurrent.futures import Executor

FULL_SECONDS = 10.0
"""How long a search with no proof goes on, if nobody says."""
OPEN_POINTS = 12
"""How large its instances get."""
SHORT_INSTANCES = 10**5
SHORT_EXAMPLES = 200
"""What a short effort lists, and what it draws."""
_VARIABLE = "FINITE_ROBUST_EFFORT"


@dataclass(frozen=True)
class CheckOptions:
    points: int | None
    seconds: float
    """The user's deadline, or infinity."""
    examples: int | None
    effort: str | None
    seed: int
    executor: Executor | None

    def __post_init__(self) -> None:
        for name, effort in ("effort", self.effort), (_VARIABLE, os.environ.get(_VARIABLE) or None):
            if effort is not None and not (isinstance(effort, str) and effort in ("full", "short")):
                raise InvalidInputError(f'{name} must be "full" or "short", not {brief(effort)}')

    @property
    def is_timed(self) -> bool:
        return self.seconds < inf

    @property
    def is_short(self) -> bool:
        """Whether the work is fixed by counts, and not by the clock."""
        implied = "short" if self.examples is not None else os.environ.get(_VARIABLE)
        return not self.is_timed and (self.effort or implied) == "short"

    @property
    def budget(self) -> float:
        """The seconds to spend on a search that nothing else ends."""
        return self.seconds if self.is_timed else inf if self.is_short else FULL_SECONDS

    @property
    def most_points(self) -> int:
        return self.points or OPEN_POINTS
