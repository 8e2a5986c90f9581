"""The engines of one check, each of which can be paused, and what they have shown so far."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, islice
from math import inf
from time import monotonic, process_time
from typing import TYPE_CHECKING, Any

from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Domain, Drawn, Free
from finite_robust.checking.effort import FULL_SECONDS, CheckOptions
from finite_robust.checking.exhaustive.exhaustive_search import (
    ExhaustiveSearch,
    Stage,
    listed_stages,
    stages_by_size,
)
from finite_robust.checking.random.random_instances import DrawnInstance
from finite_robust.checking.random.random_search import RandomSearch
from finite_robust.checking.sat import all_classes
from finite_robust.checking.tally import Tally
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import plural
from finite_robust.size_limits import ceiling

if TYPE_CHECKING:
    from finite_robust.checking.solver.engine import Solving
    from finite_robust.checking.solver.supremum import Supremum

_LONGER_LISTS = (5, 4, 7, 6, 9)
_DRAWN_POINTS = 2**12
_COUNTED_SIZES = 10**4


class Engines:
    def __init__(self, tally: Tally, options: CheckOptions) -> None:
        self.tally, self.options = tally, options
        self.start, self.processor_start = monotonic(), process_time()
        self.deadline = self.start + options.seconds
        self.free = [domain for domain in tally.domains.values() if isinstance(domain, Free)]
        self.drawn = [name for name, d in tally.domains.items() if isinstance(d, Drawn)]
        self.listed = listed_stages(tally.domains)
        """The stages, if the listed values fix the spaces. None if the claim is about all."""
        self.bounded = options.points is not None or self.listed is not None
        """Whether the user said which instances to cover."""
        self.any_length = any(domain.any_length for domain in self.free)
        self.restrictions = list(dict.fromkeys(d.kind.only for d in self.free if d.kind.only))
        """What the listing keeps to, where a kind has infinitely many values."""
        if self.listed and options.points is not None and self.listed[-1].points > options.points:
            raise InvalidInputError(
                f"a listed value has {plural(self.listed[-1].points, 'point')}, more than "
                f"points={options.points}: leave points= out"
            )
        self.listing = ExhaustiveSearch(self._stages(), tally, options.executor)
        stages = self.listed or [Stage(None, tuple(tally.domains.values()))]
        slow = max(options.budget, FULL_SECONDS) / 100
        most = min(options.most_points, _DRAWN_POINTS)
        self.sampling = RandomSearch(tally, stages, most, options.seed, slow)
        applies = self.listed is None and all_classes.applies(tally.domains)
        self.classes = all_classes.AllClasses(tally) if applies else None
        self.solving: Solving | None = None
        self.supremum: Supremum | None = None
        self._heard: object = None
        self.cut_short = ""
        """Why the scope that was asked for was not covered, if it was not."""

    def _stages(self) -> Iterator[Stage]:
        if self.listed is not None:
            return iter(self.listed)
        return stages_by_size(self.tally.domains, self.options.points)

    @cached_property
    def total(self) -> float:
        """The number of instances asked for, counted until it passes the limit."""
        if not self.bounded or self.drawn:
            return inf
        counts = (stage.count for stage in islice(self._stages(), _COUNTED_SIZES))
        for total in accumulate(counts):
            if total > ceiling("instances"):
                break
        uncounted = 0 if self.listed else max(0, self.options.most_points - _COUNTED_SIZES)
        return total + uncounted

    @property
    def proof(self) -> Any:
        return self.solving and self.solving.proof

    @property
    def has_proof(self) -> bool:
        return self.proof is not None or self.supremum is not None

    @property
    def is_impossible(self) -> bool:
        """Whether the solver has shown that no instance on any space meets the premises."""
        return self.solving is not None and self.solving.impossible

    @property
    def solved(self) -> int:
        """The size up to which a solver has ruled out every instance."""
        covered = max(engine.covered if engine else 0 for engine in (self.solving, self.classes))
        return min(covered, self.options.points or covered)

    @property
    def ruled_out(self) -> int:
        """The size up to which there is certainly no counterexample, longer lists aside."""
        return 0 if self.listed is not None else max(self.listing.whole_up_to, self.solved)

    @property
    def is_covered(self) -> bool:
        """Whether every instance that was asked for is ruled out, longer lists aside."""
        if self.listed is not None:
            return self.listing.stage is None and self.listing.leaves_out_nothing
        return self.ruled_out >= (self.options.points or inf)

    @property
    def most_points(self) -> int:
        """The size up to which a search is still of use."""
        tally, most = self.tally, self.options.most_points
        if tally.counterexample is not None:
            most = min(most, tally.points_of(tally.counterexample) - 1)
        return most if tally.too_large is None else min(most, tally.too_large[0] - 1)

    def enumerate(self, deadline: float, budget: float = inf, most_points: float = inf) -> None:
        if not self.drawn:
            self.tally.engine = "exhaustive"
            budget = budget if budget == inf else min(budget, ceiling("instances"))
            self.listing.run(min(deadline, self.deadline), budget, most_points)

    def draw(self, deadline: float, examples: float = inf) -> bool:
        self.tally.engine = "random"
        return self.sampling.run(examples, min(deadline, self.deadline), self.deadline)

    def cover_classes(self, deadline: float, points: int, steps: float = inf) -> None:
        if self.classes is not None:
            self.tally.engine, found = "solver", self.tally.counterexample
            self.classes.search(min(points, self.most_points), min(deadline, self.deadline), steps)
            if (values := self.tally.counterexample) is not None and values is not found:
                stage = Stage(None, tuple(self.tally.domains.values()))
                space: Any = self.tally.space_of(values)
                self.sampling.shrink(DrawnInstance(stage, space, values, True), self.deadline)

    def solver(self) -> Solving:
        self.solving = self.solving or _new_solver(self.tally.claim, self.tally.domains)
        return self.solving

    @property
    def can_solve(self) -> bool:
        on_any_space = self.listed is None or (bool(self.free) and self.listed[0].space is None)
        return on_any_space and not self.drawn

    def prove(self, deadline: float) -> None:
        """For an objective, what is proved is its supremum."""
        if self.can_solve and self.tally.claim.is_objective:
            found = self.solver().maximize(deadline)
            if found and self.options.points is not None:
                small = self.tally.points_of(found.instance) <= self.options.points
                found = found if small and found.attained else None
            self.supremum = found
            self._hear(self.solver().tally)
        elif self.can_solve:
            self.solver().prove(deadline)
            self._hear(self.solver().tally)

    def tighten(self, deadline: float) -> None:
        """Have the solver look for the instance where the claim's inequality is tightest."""
        solving = _new_solver(self.tally.claim.having(is_objective=True), self.tally.domains)
        solving.maximize(deadline)
        self._hear(solving.tally)

    def solve(self, deadline: float, work: float) -> None:
        points = self.most_points if self.listed is None else 1
        if self.can_solve and not self.tally.claim.is_objective and self.ruled_out < points:
            self.solver().search(points, min(deadline, self.deadline), work)
            self._hear(self.solver().tally)

    def solve_longer_lists(self, deadline: float, work: float) -> None:
        """The solver's search again for each of some lengths, for a counterexample only."""
        for solving in self._for_longer_lists if self.solved > 1 else ():
            share = (deadline - monotonic()) / 2
            if self.tally.counterexample is None and share > 0:
                solving.search(self.most_points, monotonic() + share, work / 2)
                self._hear(solving.tally)

    @cached_property
    def _for_longer_lists(self) -> list[Solving]:
        def of_length(length: int) -> Solving:
            fixed: dict[str, Any] = {"lengths": range(length, length + 1), "any_length": False}
            domains = {
                name: replace(d, **fixed) if isinstance(d, Free) and d.any_length else d
                for name, d in self.tally.domains.items()
            }
            return _new_solver(self.tally.claim, domains)

        applies = self.any_length and self.can_solve and not self.tally.claim.is_objective
        return [*map(of_length, _LONGER_LISTS)] if applies else []

    def _hear(self, theirs: Tally) -> None:
        """Run here those of the solver's instances that matter."""
        ours, found = self.tally, self.tally.counterexample
        ours.engine = "solver"
        if theirs.witness is not None and theirs.witness_points < ours.witness_points:
            ours.refutes(theirs.witness)
        best = theirs.records.tightest
        is_news = best and best is not self._heard and (best.inequality or ours.claim.is_objective)
        if best and is_news and ours.points_of(best.values) <= self.options.most_points:
            ours.refutes(best.values)
        self._heard = best
        values, below = theirs.counterexample, inf if found is None else ours.points_of(found)
        if values is not None and ours.points_of(values) < below:
            ours.refutes(values)


def _new_solver(claim: Claim, domains: Mapping[str, Domain]) -> Solving:
    """It has a tally of its own, since it goes on below a counterexample of another engine."""
    from finite_robust.checking.solver.engine import Solving

    return Solving(Tally(claim, domains))
