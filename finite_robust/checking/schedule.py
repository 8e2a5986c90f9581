"""One check of one claim: which engine runs when."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from time import monotonic, process_time

from finite_robust.checking.domains import any_set
from finite_robust.checking.effort import FULL_SECONDS, SHORT_EXAMPLES, SHORT_INSTANCES
from finite_robust.checking.engines import Engines
from finite_robust.checking.exhaustive.exhaustive_search import Stage
from finite_robust.errors import InvalidInputError
from finite_robust.size_limits import ceiling, within

_OPENING_INSTANCES, _OPENING_EXAMPLES = 600, 100
_UNPROVED_POINTS = 3
"""To ask for this few points is to ask for no proof."""
_FIRST_TURN = 0.25
"""Seconds for each engine. Each later turn is twice as long."""
_LISTED_PER_SECOND = 25_000
_SHORT_WORK = 2
"""What the solver may spend in a short effort, in seconds of an idle machine."""
_SHORT_CLASSES, _SHORT_STEPS = 5, 2000
_SMALLER_EXAMPLES = 1000
_SIMPLEST = 5000
"""Where a size has no more instances, its counterexample is the listing's first."""


class EngineSchedule(Engines):
    _hardness = 0
    """How many draws came before the first counterexample."""

    def automatically(self) -> None:
        """A quick look, a proof if there is one, and then all the engines by turns."""
        few = self.total <= min(SHORT_INSTANCES, ceiling("instances")) and not self.restrictions
        self.enumerate(self._in(1 / 10), _OPENING_INSTANCES, self.most_points)
        if not self._is_over and not few and not self.options.examples:
            self.draw(self._in(1 / 10), _OPENING_EXAMPLES)
        if self.tally.counterexample is None:
            self._try_to_prove()
        if few and not self._is_over:
            self.enumerate(inf)
        if self.options.is_short:
            self._briefly()
        else:
            self._by_turns()
        if not self._is_over:
            self._to_the_end()
        self._on_fewer_points()
        if self.tally.counterexample is not None and self.can_solve:
            _ = self.solver().finished  # it reads the claim, and notes any floats that may round

    def symbolically(self) -> None:
        self._try_to_prove()
        if not self._is_over:
            self.cover_classes(self._in(1 / 2), self.options.points or _SHORT_CLASSES)
        if not self._is_over:
            self.solve(inf, inf if self.options.is_timed else FULL_SECONDS)
        if not self._is_over and (self.bounded or not self.ruled_out):
            self.cut_short = "the solver did not finish"

    def exhaustively(self) -> None:
        if self.drawn:
            raise InvalidInputError(
                f"{self.drawn[0]} comes from a strategy, which cannot be listed: "
                'give a list, or use engine="random"'
            )
        if self.bounded and not self.options.is_short:
            self.listing.most_reordered = ceiling("instances")
        if self.options.is_timed and not self.bounded:
            self.enumerate(inf)
        elif self.options.is_timed or self.total <= ceiling("instances"):
            self._to_the_end()
        else:  # a refusal must be quick, but a small counterexample is a better answer
            deadline = monotonic() + (0.5 if self.bounded else FULL_SECONDS)
            self.enumerate(deadline, SHORT_INSTANCES, self.most_points)
            if self.bounded and self.tally.counterexample is None and not self.tally.too_large:
                advice = 'Ask for fewer points, or give seconds= or engine="random".'
                within("instances", int(self.total), "this check has at least", advice)

    def randomly(self) -> None:
        self.draw(self.start + self.options.budget, self._examples)
        self._note_missing_draws()
        while self.tally.counterexample is not None and self._draw_smaller():
            pass

    @property
    def _examples(self) -> float:
        """How many instances are still to be drawn."""
        asked = self.options.examples or (SHORT_EXAMPLES if self.options.is_short else inf)
        return asked - self.sampling.tried

    @property
    def _is_over(self) -> bool:
        if self.tally.counterexample is not None or self.supremum is not None:
            return True
        if self.proof is not None:
            return self.tally.met > 0 or self.is_impossible
        if self.listing.is_stuck:
            return self.listed is not None or self.ruled_out >= self.most_points
        return self.is_covered and not self.any_length

    def _in(self, share: float) -> float:
        """The moment when this share of the time will have passed. A short effort has no clock."""
        return monotonic() + share * self.options.budget

    def _try_to_prove(self) -> None:
        """Random instances are a second witness to a proof, and show how tight the claim is."""
        is_objective = self.tally.claim.is_objective
        if self.options.most_points <= _UNPROVED_POINTS and not is_objective:
            return
        if not (is_objective and self.total <= ceiling("instances") and not self.restrictions):
            self._prove_patiently()
        if not self.has_proof:
            return
        self.draw(self._in(1 / 20), min(_OPENING_EXAMPLES, self._examples))
        record = self.tally.records.tightest
        if record is None or self.tally.counterexample is not None:
            return
        if self.supremum is not None:
            if record.inequality.lhs - record.inequality.rhs > self.supremum.value:
                self.supremum = None
        elif record.inequality.lhs < record.inequality.rhs and not self.options.is_short:
            self.tighten(min(self.deadline, monotonic() + 1))

    def _prove_patiently(self) -> None:
        """Most proofs are quick, and failure is slow. So a long attempt waits for some draws."""
        last = self._in(3 / 4) if self.options.is_timed else inf
        pause = self._in(1 / 12)
        if self.options.budget >= FULL_SECONDS and pause < inf:
            self.prove(pause)
            if monotonic() < pause or self._is_over:
                return
            self.solve(self._in(1 / 30), _FIRST_TURN)
            if not self._is_over:
                self.draw(self._in(1 / 10), self._examples)
            if self.tally.counterexample is not None:
                return
            self.solving = None  # a fresh start, so that the outcome does not depend on the pause
        self.prove(last)

    def _until_over(self, *steps: Callable[[], object]) -> None:
        for step in steps:
            if not self._is_over:
                step()

    def _briefly(self) -> None:
        self._until_over(
            lambda: self.solve(inf, _SHORT_WORK),
            lambda: self.cover_classes(inf, self.options.points or _SHORT_CLASSES, _SHORT_STEPS),
            lambda: self._list_unsolved(inf, SHORT_INSTANCES),
            lambda: self.draw(inf, self._examples),
        )

    def _by_turns(self) -> None:
        """However long the attempt at a proof took, the default search gets half of its time."""
        end = min(self.deadline, max(self.start + self.options.budget, self._in(1 / 2)))
        self.listing.most_reordered, turn = 2 * SHORT_INSTANCES, _FIRST_TURN
        while (left := (until := end + self._time_lost()) - monotonic()) > 0 and not self._is_over:
            turn, began = min(turn, max(left / 2, _FIRST_TURN)), monotonic()
            self._take_turns(turn, until)
            if monotonic() - began < min(turn, left) / 20:  # no engine has anything left to do
                break
            turn *= 2
        self._note_missing_draws()

    def _time_lost(self) -> float:
        """On a busy machine, the default search makes up for some of the time that it waited."""
        if self.options.is_timed or self.options.executor is not None:
            return 0
        waited = monotonic() - self.start - (process_time() - self.processor_start)
        return min(max(0, waited), self.options.budget)

    def _take_turns(self, turn: float, end: float) -> None:
        def after(turns: float) -> float:
            return min(end, monotonic() + turns * turn)

        is_small = self.solved < _SHORT_CLASSES
        first = [
            lambda: self.solve(after(1), turn),
            lambda: self.draw(after(2 if self.any_length else 1), self._examples),
        ]
        self._until_over(
            *(first[::-1] if self.any_length else first),  # the solver sees only short lists
            lambda: self.cover_classes(after(2 if is_small else 1 / 4), self.most_points),
            lambda: self.solve_longer_lists(after(1), turn),
            lambda: self._list_unsolved(after(self._listing_turns(end - monotonic())), inf),
        )

    def _listing_turns(self, seconds: float) -> float:
        """A listing that cannot reach the end of its size is worth little."""
        stage = self.listing.stage
        if self.options.executor is not None or self.total <= ceiling("instances"):
            return 3
        if stage is None or self.drawn or stage.count > seconds * _LISTED_PER_SECOND:
            return 1 / 20
        return 1 / 8 if self.restrictions else 1 / 2

    def _list_unsolved(self, deadline: float, budget: float) -> None:
        """The listing adds nothing while a solver is ahead of it."""
        if self.solved <= self.listing.points:
            is_open = self.bounded or self.options.is_timed
            self.enumerate(deadline, budget, inf if is_open else self.most_points)

    def _note_missing_draws(self) -> None:
        asked = self.options.examples and not self.sampling.finished and not self._is_over
        if asked and self._examples > 0:
            self.cut_short = "time ran out"

    def _to_the_end(self) -> None:
        """List all that was asked for, if it is within the limit or there is a deadline."""
        if self.is_covered or self.drawn or not self.bounded:
            return
        if self.options.is_timed or self.total <= ceiling("instances"):
            self.enumerate(inf)
            if self.listing.stage is not None and not self.listing.is_stuck:
                self.cut_short = "time ran out"

    def _on_fewer_points(self) -> None:
        """After a counterexample, look for a smaller one, or show that there is none."""
        tally, end = self.tally, min(self._in(3 / 4), monotonic() + FULL_SECONDS)
        if tally.counterexample is None or self.listed is not None:
            return
        if self.tally.finder != "exhaustive":
            self.enumerate(self._in(1 / 10), _SIMPLEST, self.most_points + 1)
        most = inf
        while self.ruled_out < self.most_points < most:
            most = self.most_points
            for step in (
                lambda: self.cover_classes(end, _SHORT_CLASSES, _SHORT_STEPS),
                lambda: self.solve(end, _FIRST_TURN),
                self._draw_smaller,
                lambda: self.solve(end, _SHORT_WORK),
                lambda: self._list_smaller(end),
            ):
                if self.ruled_out < self.most_points == most:
                    step()

    def _list_smaller(self, deadline: float) -> None:
        """Only where that can show that the counterexample is a smallest one."""
        last = Stage(any_set(self.most_points), tuple(self.tally.domains.values()))
        leaves_out = self.drawn or self.restrictions or self.any_length or self.tally.notes.opened
        if not leaves_out and last.count <= SHORT_INSTANCES:
            self.enumerate(deadline, 2 * SHORT_INSTANCES, self.most_points)

    def _draw_smaller(self) -> bool:
        if self.listed is not None or self.drawn or self.ruled_out >= self.most_points:
            return False
        self.sampling.turn_to(1 if self.any_length else self.ruled_out + 1, self.most_points)
        # A counterexample that was hard to find is worth more work to make smaller.
        self._hardness = self._hardness or self.sampling.tried
        return self.draw(self._in(1 / 4), max(_SMALLER_EXAMPLES, 2 * self._hardness))
