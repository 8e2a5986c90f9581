"""One check of one claim: which engine runs when, and what the result then means."""

from __future__ import annotations

from itertools import accumulate
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from finite_robust.ceilings import ceiling, within
from finite_robust.checking.domains import Drawn, Free
from finite_robust.checking.exhaustive import Enumeration, Stage, listed_stages, stages_by_size
from finite_robust.checking.tally import Tally, points_of
from finite_robust.errors import InvalidInputError
from finite_robust.text import plural

if TYPE_CHECKING:
    from collections.abc import Iterator

    from finite_robust.checking.sampling import Sampling

QUICK_INSTANCES = 10**5
QUICK_SECONDS = 10.0
"""What an engine spends on a search that nobody asked for by its size."""
RANDOM_POINTS = 12
RANDOM_EXAMPLES = 200


class Search:
    def __init__(
        self, tally: Tally, points: int | None, seconds: float, examples: int | None, seed: int
    ) -> None:
        self.tally = tally
        self.start = monotonic()
        self.listed = listed_stages(tally.domains)
        """The stages, if the listed values fix the spaces. None if the claim is about all."""
        self.bounded = points is not None or self.listed is not None
        """Whether the user said which instances to cover."""
        self.drawn = [name for name, d in tally.domains.items() if isinstance(d, Drawn)]
        self.restrictions = list(
            dict.fromkeys(
                d.kind.only for d in tally.domains.values() if isinstance(d, Free) and d.kind.only
            )
        )
        self.sampling: Sampling | None = None
        self.fell_short = False
        self.interrupted = False
        self._points, self._examples, self._seed = points, examples, seed
        self._deadline = self.start + seconds
        self.enumeration = Enumeration(self._stages(), tally)
        if self.listed and points is not None and self.listed[-1].points > points:
            raise InvalidInputError(
                f"a listed value has {plural(self.listed[-1].points, 'point')}, more than "
                f"points={points}: leave points= out"
            )

    def _stages(self) -> Iterator[Stage]:
        if self.listed is None:
            return stages_by_size(self.tally.domains, self._points)
        return iter(self.listed)

    def _total(self) -> int:
        """The number of instances asked for, counted until it passes the limit."""
        total = 0
        for total in accumulate(stage.count for stage in self._stages()):
            if total > ceiling("instances"):
                break
        return total

    def _soon(self, share: float) -> float:
        """The deadline of a part of the search that must leave time for the rest."""
        now = monotonic()
        return now + min(QUICK_SECONDS, (self._deadline - now) * share)

    def _quickly(self, deadline: float) -> None:
        budget = min(QUICK_INSTANCES, ceiling("instances"))
        self.enumeration.run(deadline, budget, inf if self.bounded else RANDOM_POINTS + 1)

    def exhaustively(self) -> None:
        if self.drawn:
            raise InvalidInputError(
                f"{self.drawn[0]} comes from a strategy, which cannot be listed: "
                'give a list, or use engine="random"'
            )
        timed = self._deadline < inf
        if timed or (self.bounded and self._total() <= ceiling("instances")):
            self.enumeration.run(self._deadline, inf, inf)
            self.fell_short = self.bounded and self.enumeration.stage is not None
            return
        # A refusal must be quick, but a small counterexample is a better answer.
        deadline = monotonic() + 0.5 if self.bounded else self._soon(1)
        self._quickly(deadline)
        if self.bounded and self.tally.counterexample is None:
            advice = 'Ask for fewer points, or give seconds= or engine="random".'
            within("instances", self._total(), "this check has at least", advice)

    def randomly(self, deadline: float | None = None) -> None:
        """With no `deadline` of its own, this is the whole search."""
        from finite_robust.checking.sampling import Sampling

        examples = self._examples or RANDOM_EXAMPLES
        if deadline is None and self._examples is None and self._deadline < inf:
            examples = 10**9
        self.sampling = Sampling(self.tally, self._seed)
        stages = self.listed or [Stage(None, tuple(self.tally.domains.values()))]
        points, until = self._points or RANDOM_POINTS, deadline or self._deadline
        found = self.sampling.run(stages, points, examples, until)
        self.fell_short = self.sampling.out_of_time and self._examples is not None
        # Hypothesis seldom shrinks the space itself, so look again on fewer points.
        while found and self.listed is None and self.tally.counterexample is not None:
            points = min(points, points_of(self.tally.counterexample)) - 1
            found = points > len(self.enumeration.finished) and self.sampling.run(
                stages, points, min(examples, 5 * RANDOM_EXAMPLES), until
            )

    def automatically(self) -> None:
        """All small instances, then random larger ones, then more of all as far as was asked."""
        if self.drawn:
            self.randomly()
            return
        timed, limit = self._deadline < inf, ceiling("instances")
        feasible = self.bounded and self._total() <= limit
        if feasible:
            self.exhaustively()
        else:
            self._quickly(self._soon(1 / 2))
        if self.tally.counterexample is not None or self.fell_short:
            return
        if self.restrictions or self.enumeration.stage is not None:
            self.randomly(self._soon(1 / 2) if self._examples is None else self._deadline)
        if self.tally.counterexample is not None:
            if timed:
                self.enumeration.run(self._deadline, limit, points_of(self.tally.counterexample))
        elif timed and not feasible:
            self.enumeration.run(self._deadline, inf, inf)
            self.fell_short |= self.bounded and self.enumeration.stage is not None
