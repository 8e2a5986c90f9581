"""One check of one claim: which engine runs when."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from finite_robust.checking.domains import Drawn, Free
from finite_robust.checking.exhaustive.listing import (
    Enumeration,
    Stage,
    listed_stages,
    stages_by_size,
)
from finite_robust.checking.tally import Tally
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import plural
from finite_robust.size_limits import ceiling, within

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from finite_robust.checking.random.random_search import Sampling
    from finite_robust.checking.solver.engine import Solving

QUICK_INSTANCES = 10**5
QUICK_SECONDS = 10.0
"""What an engine spends on a search that nobody asked for by its size."""
SOLVER_SECONDS = 30.0
OPEN_POINTS = 12
"""How far a search goes if nobody says."""
RANDOM_EXAMPLES = 200


@dataclass(frozen=True)
class Options:
    points: int | None
    seconds: float
    examples: int | None
    seed: int
    executor: Executor | None


class Search:
    def __init__(self, tally: Tally, options: Options) -> None:
        self.tally, self.options = tally, options
        self.start = monotonic()
        self._deadline, self._timed = self.start + options.seconds, options.seconds < inf
        self.listed = listed_stages(tally.domains)
        """The stages, if the listed values fix the spaces. None if the claim is about all."""
        self.bounded = options.points is not None or self.listed is not None
        """Whether the user said which instances to cover."""
        self._drawn = [name for name, d in tally.domains.items() if isinstance(d, Drawn)]
        kinds = [d.kind for d in tally.domains.values() if isinstance(d, Free)]
        self.restrictions = list(dict.fromkeys(kind.only for kind in kinds if kind.only))
        self.in_one_order = any(kind.convention for kind in kinds)
        """Whether the listing gives each class in one order, so that others need to be drawn."""
        self.enumeration = Enumeration(self._stages(), tally, options.executor)
        self.sampling: Sampling | None = None
        self.solving: Solving | None = None
        self.engine = "exhaustive"
        """The engine whose work the outcome rests on."""
        self.cut_short = ""
        """Why the scope that was asked for was not covered, if it was not."""
        if self.listed and options.points is not None and self.listed[-1].points > options.points:
            raise InvalidInputError(
                f"a listed value has {plural(self.listed[-1].points, 'point')}, more than "
                f"points={options.points}: leave points= out"
            )

    def _stages(self) -> Iterator[Stage]:
        if self.listed is None:
            return stages_by_size(self.tally.domains, self.options.points)
        return iter(self.listed)

    def _total(self) -> int:
        """The number of instances asked for, counted until it passes the limit."""
        total = 0
        for total in accumulate(stage.count for stage in self._stages()):
            if total > ceiling("instances"):
                break
        return total

    def _soon(self, share: float, seconds: float = QUICK_SECONDS) -> float:
        """The deadline of a part of the search that must leave time for the rest."""
        now = monotonic()
        return now + min(seconds, (self._deadline - now) * share)

    def _enumerate(self, deadline: float, budget: float = inf, below: float = inf) -> None:
        found = self.tally.counterexample
        self.enumeration.run(deadline, budget, below)
        if self.tally.counterexample is not found:
            self.engine = "exhaustive"
        self.cut_short = self.cut_short or self.enumeration.failure

    def _quickly(self, deadline: float) -> None:
        budget = min(QUICK_INSTANCES, ceiling("instances"))
        self._enumerate(deadline, budget, inf if self.bounded else OPEN_POINTS + 1)

    def _to_the_end(self) -> None:
        self._enumerate(self._deadline)
        if self.bounded and self.enumeration.stage is not None:
            self.cut_short = self.cut_short or "time ran out"

    def exhaustively(self) -> None:
        if self._drawn:
            raise InvalidInputError(
                f"{self._drawn[0]} comes from a strategy, which cannot be listed: "
                'give a list, or use engine="random"'
            )
        if self._timed or (self.bounded and self._total() <= ceiling("instances")):
            self._to_the_end()
            return
        # A refusal must be quick, but a small counterexample is a better answer.
        self._quickly(monotonic() + 0.5 if self.bounded else self._soon(1))
        if self.bounded and self.tally.counterexample is None:
            advice = 'Ask for fewer points, or give seconds= or engine="random".'
            within("instances", self._total(), "this check has at least", advice)

    def randomly(self, deadline: float | None = None) -> None:
        """With no `deadline` of its own, this is the whole search."""
        asked = self.options.examples
        examples = asked or (10**9 if deadline is None and self._timed else RANDOM_EXAMPLES)
        until = deadline or self._deadline
        if deadline is None:
            self.engine = "random"
        found = self._draw(self.options.points or OPEN_POINTS, examples, until)
        if self.sampling is not None and self.sampling.out_of_time and asked:
            self.cut_short = "time ran out"
        if found:
            self._on_fewer_points(min(5 * examples, 5 * RANDOM_EXAMPLES), until)

    def _draw(self, points: int, examples: int, deadline: float) -> bool:
        from finite_robust.checking.random.random_search import Sampling

        self.sampling = self.sampling or Sampling(self.tally, self.options.seed)
        stages = self.listed or [Stage(None, tuple(self.tally.domains.values()))]
        if found := self.sampling.run(stages, points, examples, deadline):
            self.engine = "random"
        return found

    def _on_fewer_points(self, examples: int, deadline: float) -> None:
        """Shrinking drops only the last point, so draw afresh below the counterexample's size."""
        points, settled = inf, 0 if self.in_one_order else self.ruled_out
        while self.listed is None and self.tally.counterexample is not None:
            points = min(points, self.tally.points_of(self.tally.counterexample)) - 1
            if points <= settled or not self._draw(int(points), examples, deadline):
                return

    @property
    def ruled_out(self) -> int:
        """The number of points up to which there is certainly no counterexample."""
        if self.listed is not None:
            return 0
        listed = sum(stage.leaves_out_nothing for stage in self.enumeration.finished)
        return max(listed, self.solving.covered if self.solving else 0)

    def _solve(self, share: float) -> bool:
        """Whether the solver did all that was asked. It counts its instances apart."""
        from finite_robust.checking.solver.engine import Solving

        solving = self.solving = Solving(Tally(self.tally.claim, self.tally.domains))
        if self.tally.claim.is_objective:
            return False
        if self.listed is not None:
            solving.obstacle = "the listed values leave no space to vary"
            return False
        points = self.options.points or OPEN_POINTS
        solving.run(points, self._soon(share, inf if self._timed else SOLVER_SECONDS))
        refuted = solving.tally.counterexample is not None and not solving.obstacle
        return refuted or solving.proof is not None or solving.covered == points

    def _adopt_the_solver(self) -> None:
        assert self.solving is not None
        self.tally, self.engine = self.solving.tally, "solver"

    def symbolically(self) -> None:
        done = self._solve(1)
        self._adopt_the_solver()
        if not done and (self.bounded or not self.ruled_out):
            self.cut_short = "the solver did not finish"

    def automatically(self) -> None:
        """The solver if it can; else all small instances, random larger ones, and then more."""
        if self._solve(3 / 4):
            self._adopt_the_solver()
            return
        if self._drawn:
            self.randomly()
        else:
            self._concretely()
        assert self.solving is not None
        if self.tally.counterexample is None and self.solving.tally.counterexample is not None:
            self.tally.refutes(self.solving.tally.counterexample)

    def _concretely(self) -> None:
        limit = ceiling("instances")
        feasible = self.bounded and self._total() <= limit
        if feasible:
            self._to_the_end()
        else:
            self._quickly(self._soon(1 / 2))
        if self.in_one_order:
            self._on_fewer_points(RANDOM_EXAMPLES, self._soon(1 / 2))
        if self.tally.counterexample is not None or self.cut_short:
            return
        if self.restrictions or self.in_one_order or self.enumeration.stage is not None:
            self.randomly(self._soon(1 / 2) if self.options.examples is None else self._deadline)
        if self._timed and self.tally.counterexample is not None:
            self._enumerate(self._deadline, limit, self.tally.points_of(self.tally.counterexample))
        elif self._timed and not feasible:
            self._to_the_end()
