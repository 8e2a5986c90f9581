"""One check of one claim: which engine runs when."""

from __future__ import annotations

from math import inf
from time import monotonic

from finite_robust.checking.effort import FULL_SECONDS, SHORT_EXAMPLES, SHORT_INSTANCES
from finite_robust.checking.engines import Engines
from finite_robust.errors import InvalidInputError
from finite_robust.size_limits import ceiling, within

_OPENING_INSTANCES = 600
_OPENING_EXAMPLES = 100
_UNPROVED_POINTS = 3
"""To ask for this few points is to ask for no proof."""
_FIRST_TURN = 0.2
"""Seconds for each engine. Each later turn is twice as long."""
_LISTED_PER_SECOND = 10**5
_SHORT_CLASSES, _SHORT_STEPS = 5, 1000
_SMALLER_EXAMPLES = 1500


class Search(Engines):
    def automatically(self) -> None:
        """A quick look, a proof if there is one, and then all the engines by turns."""
        few = self.total <= min(SHORT_INSTANCES, ceiling("instances")) and not self.restrictions
        self.list(self._in(1 / 10), min(_OPENING_INSTANCES, ceiling("instances")), self.most_points)
        if not self._is_over and not few and not self.options.examples:
            self.draw(self._in(1 / 10), _OPENING_EXAMPLES)
        if self._wants_a_proof and self.tally.counterexample is None:
            self.prove()
        if self.proof is not None:
            self._second_witness()
        elif few and not self._is_over:
            self.list(inf)
        if not self._is_over:
            self._briefly() if self.options.is_short else self._by_turns()
        if not self._is_over:
            self._to_the_end()
        self._on_fewer_points()

    def symbolically(self) -> None:
        if self._wants_a_proof:
            self.prove()
        if self.proof is not None:
            self._second_witness()
        for engine in self.cover_classes, self.solve:
            if not self._is_over:
                engine(self._in(1 if self.options.is_timed else 2), self.most_points)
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
            self.list(inf)
        elif self.options.is_timed or self.total <= ceiling("instances"):
            self._to_the_end()
        else:  # a refusal must be quick, but a small counterexample is a better answer
            budget = min(SHORT_INSTANCES, ceiling("instances"))
            self.list(
                monotonic() + (0.5 if self.bounded else FULL_SECONDS), budget, self.most_points
            )
            if self.bounded and self.tally.counterexample is None and not self.tally.too_large:
                advice = 'Ask for fewer points, or give seconds= or engine="random".'
                within("instances", int(self.total), "this check has at least", advice)

    def randomly(self) -> None:
        self.draw(self.start + self.options.budget, self._examples)
        self._note_missing_draws()
        while self.tally.counterexample is not None and self._draw_smaller():
            pass

    @property
    def _wants_a_proof(self) -> bool:
        return self.options.most_points > _UNPROVED_POINTS

    @property
    def _examples(self) -> float:
        """How many instances are still to be drawn."""
        asked = self.options.examples or (SHORT_EXAMPLES if self.options.is_short else inf)
        return asked - self.sampling.tried

    @property
    def _is_proved(self) -> bool:
        old = isinstance(self.proof, list) and self.any_length
        decided = self.tally.met > 0 or (self.solving is not None and self.solving.impossible)
        return self.proof is not None and decided and not old

    @property
    def _is_over(self) -> bool:
        if self.tally.counterexample is not None or self._is_proved:
            return True
        if self.tally.too_large is not None and self.listing.is_stuck:
            return self.listed is not None or self.ruled_out >= self.most_points
        return self.is_covered and not self.any_length

    def _in(self, share: float) -> float:
        """The moment when this share of the time will have passed."""
        seconds = inf if self.options.is_short else self.options.budget
        return monotonic() + share * seconds

    def _second_witness(self) -> None:
        """Random instances bear out the proof, and show how tight the claim is."""
        self.draw(self._in(1 / 20), min(_OPENING_EXAMPLES, self._examples))

    def _briefly(self) -> None:
        steps = (
            lambda: self.solve(monotonic() + FULL_SECONDS, self.most_points),
            lambda: self.cover_classes(inf, self.options.points or _SHORT_CLASSES, _SHORT_STEPS),
            lambda: self._list_unsolved(inf, SHORT_INSTANCES),
            lambda: self.draw(inf, self._examples),
        )
        for step in steps:
            if not self._is_over:
                step()

    def _list_unsolved(self, deadline: float, budget: float) -> None:
        """The listing adds nothing on the sizes that a solver has covered, but for `maximize`."""
        if self.solved <= self.listing.points or self.tally.claim.is_objective:
            most = inf if self.bounded or self.options.is_timed else self.most_points
            self.list(
                deadline,
                budget if self.options.is_timed else min(budget, ceiling("instances")),
                most,
            )

    def _by_turns(self) -> None:
        end, turn = self.start + self.options.budget, _FIRST_TURN
        self.listing.most_reordered = SHORT_INSTANCES * 2
        while (left := end - monotonic()) > 0 and not self._is_over:
            turn, began = min(turn, max(left / 3, 0.05)), monotonic()
            steps = (
                lambda until: self.draw(until, self._examples),
                lambda until: self.cover_classes(until, self.most_points),
                lambda until: self.solve(until, self.most_points),
                lambda until: self._list_unsolved(until, inf),
            )
            for step, share in zip(steps, (1, 1, 0.75, self._listing_share(left)), strict=True):
                if not self._is_over:
                    step(min(end, monotonic() + share * turn))
            if monotonic() - began < turn / 20:  # no engine has anything left to do
                break
            turn *= 2
        self._note_missing_draws()

    def _listing_share(self, seconds: float) -> float:
        """A listing that cannot reach the end of its size is worth little."""
        stage = self.listing.stage
        if self.options.executor is not None or self.total <= ceiling("instances"):
            return 3
        in_reach = (
            stage is not None and not self.drawn and stage.count < seconds * _LISTED_PER_SECOND / 4
        )
        return 0.5 if in_reach else 0.05

    def _note_missing_draws(self) -> None:
        asked = self.options.examples and not self.sampling.finished and not self._is_over
        if asked and self._examples > 0:
            self.cut_short = "time ran out"

    def _to_the_end(self) -> None:
        """List all that was asked for, if it is within the limit or there is a deadline."""
        if self.is_covered or self.drawn or not self.bounded:
            return
        if self.options.is_timed or self.total <= ceiling("instances"):
            self.list(inf)
            if self.listing.stage is not None and not self.listing.is_stuck:
                self.cut_short = "time ran out"

    def _on_fewer_points(self) -> None:
        """After a counterexample, look for a smaller one, or show that there is none."""
        tally, end = self.tally, min(self._in(3 / 4), monotonic() + FULL_SECONDS)
        if tally.counterexample is None or self.listed is not None:
            return
        if self.finder == "random":  # the listing's own is the simplest, and needs no seed
            self.list(self._in(1 / 10), 5000, self.most_points + 1)
        while self.ruled_out < self.most_points:
            found = tally.counterexample
            self.cover_classes(end, self.most_points, _SHORT_STEPS)
            if tally.counterexample is found and not self._draw_smaller():
                self.solve(end, self.most_points)
            if tally.counterexample is found and not self.restrictions:
                self._list_below(end)
            if tally.points_of(tally.counterexample) == tally.points_of(found):
                return

    def _list_below(self, deadline: float) -> None:
        if self.ruled_out < self.most_points:
            budget = SHORT_INSTANCES if self.options.is_short else SHORT_INSTANCES / 2
            self.list(deadline, min(budget, ceiling("instances")), self.most_points)

    def _draw_smaller(self) -> bool:
        if self.listed is not None or self.drawn or self.ruled_out >= self.most_points:
            return False
        self.sampling.turn_to(self.most_points)
        return self.draw(self._in(1 / 10), _SMALLER_EXAMPLES)
