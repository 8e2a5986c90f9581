"""Running a claim on instances, and keeping count. Every engine goes through here."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil, inf
from typing import Any, NamedTuple

from finite_robust.bounds.reals import ExactReal
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Domain, Free, space_of
from finite_robust.checking.kinds import Point
from finite_robust.checking.sat.observed_objects import Observations, observing
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import CLAIM_LABELS
from finite_robust.core.space import Space
from finite_robust.errors import (
    BrokenPromiseError,
    InvalidInputError,
    TooLargeError,
    UnmetPremiseError,
)
from finite_robust.formatting.tables import instance_table

Values = tuple[Any, ...]
_Ratio = tuple[Any, Any]
"""A numerator and a denominator that is not negative. Integers are far faster than fractions."""


class Tally:
    def __init__(self, claim: Claim, domains: Mapping[str, Domain]) -> None:
        self.claim = claim
        self.domains = domains
        self.function = claim.positional(domains)
        self.met = 0
        self.unmet: Counter[str] = Counter()
        self.ending: bool | AtMost | str | None = None
        """On the last instance: the conclusion, the premise that failed, or None for an error."""
        self.counterexample: Values | None = None
        self.violated: AtMost | None = None
        self.engine = self.finder = ""
        """The engine that is running, and the one that found the counterexample."""
        self.records = Records()
        self.witness: Values | None = None
        """An instance with the fewest points among those that met the premises."""
        self.witness_points: float = inf
        self.too_large: tuple[int, TooLargeError] | None = None
        """The fewest points on which the claim has raised `TooLargeError`, and that error."""
        free = [(place, d) for place, d in enumerate(domains.values()) if isinstance(d, Free)]
        self._labels = claim.labels if any(d.has_labels for _, d in free) else None
        self.classes = [place for place, d in free if d.of is HypothesisClass]
        self.notes = Observations()
        self._watched = observing(self.function, self.classes, self.notes)

    @property
    def tried(self) -> int:
        return self.met + self.unmet.total()

    def named(self, values: Values) -> dict[str, Any]:
        """The instance for the user. Pickling moves its objects to an ordinary line."""
        named = dict(zip(self.domains, values, strict=True))
        free = {name: d for name, d in self.domains.items() if isinstance(d, Free)}
        own = {n: d.sequence(named[n]) if d.sequence else named[n] for n, d in free.items()}
        space = self.space_of(values)
        listed = space is not None and getattr(space, "has_distances", True)
        return named | (own if listed else pickle.loads(pickle.dumps(own)))

    def marked(self, values: Values) -> dict[str, Any]:
        """The arguments that are points, by name. Those of a list are "xs[0]" and so on."""
        points: dict[str, Any] = {}
        for (name, domain), value in zip(self.domains.items(), values, strict=True):
            if isinstance(domain, Free) and domain.of is Point and domain.sequence is None:
                points[name] = value
            elif isinstance(domain, Free) and domain.of is Point:
                points |= {f"{name}[{i}]": x for i, x in enumerate(value)}
        return points

    def space_of(self, values: Values) -> Space | None:
        """The space of an instance. For points alone, it is the smallest that holds them."""
        spaces = [space for space in map(space_of, values) if space is not None]
        if spaces:
            return max(spaces, key=lambda space: space.size)
        points = self.marked(values)
        return line(1 + max(points.values())) if points else None

    def points_of(self, values: Values) -> int:
        """The size of an instance: 0 if it needs no space."""
        space = self.space_of(values)
        return 0 if space is None else space.size

    def refutes_in_one_order(self, values: Values) -> bool:
        """`refutes`, which also sets `notes.opened` if the order of a class might matter."""
        if self.notes.opened or not self.classes:
            return self.refutes(values)
        self.notes.facts.clear()
        return self.refutes(values, self._watched)

    def refutes(
        self, values: Values, stand_in: Callable[..., Any] | None = None, forgiving: bool = False
    ) -> bool:
        """Try one instance. An exception of the claim propagates, with the instance attached.

        A `stand_in` for the function runs in its place, but never has the last word on a failure.
        """
        try:
            self.ending = result = self.ending_of(stand_in or self.function, values)
        except Exception as error:
            self.ending = None
            if stand_in is not None:
                return self.refutes(values, None, forgiving)
            if not forgiving:
                self._raise(error, values)
            return False
        if isinstance(result, str):
            self.unmet[result] += 1
            return False
        holds = result is True or (result is not False and self.records.note(result, values))
        if not holds and not self.claim.is_objective and stand_in is not None:
            return self.refutes(values, None, forgiving)
        self.met += 1
        if self.witness_points > 1 and (points := self.points_of(values)) < self.witness_points:
            self.witness, self.witness_points = values, points
        if holds or self.claim.is_objective:
            return False
        self._keep(values, result)
        return True

    def ending_of(self, function: Callable[..., Any], values: Values) -> bool | AtMost | str:
        """The conclusion, or the name of the premise that failed. Nothing is counted."""
        token = CLAIM_LABELS.set(self._labels)
        try:
            result = function(*values)
        except UnmetPremiseError as premise:
            return str(premise.args[0])
        except Exception as error:
            if type(error).__name__ != "UnsatisfiedAssumption":
                raise
            return "hypothesis.assume"
        finally:
            CLAIM_LABELS.reset(token)
        return result if result is True or type(result) is AtMost else self.claim.conclusion(result)

    def _raise(self, error: Exception, values: Values) -> None:
        """All but `TooLargeError`, which is kept: there may be a verdict for the sizes below."""
        if type(error).__name__ == "HypothesisDeprecationWarning" and "assume" in str(error):
            raise InvalidInputError("in a claim, write fr.assume for hypothesis.assume") from None
        instance = vars(error)["instance"] = self.named(values)
        error.add_note(f"{self.claim.name} was called on:\n{instance_table(instance)}")
        if not isinstance(error, TooLargeError):
            raise error
        if self.too_large is None or self.points_of(values) < self.too_large[0]:
            self.too_large = self.points_of(values), error

    def _keep(self, values: Values, result: bool | AtMost) -> None:
        if self.ending_of(self.function, values):
            raise BrokenPromiseError(
                f"{self.claim.name} gave two answers on one instance. A claim must depend on its "
                f"arguments alone, so seed any randomness. The instance:\n"
                f"{instance_table(self.named(values))}"
            )
        known = self.counterexample
        if known is None or self.points_of(values) <= self.points_of(known):
            self.counterexample, self.finder = values, self.engine
            self.violated = result if isinstance(result, AtMost) else None


class Extreme(NamedTuple):
    inequality: AtMost
    values: Values


class Records:
    """Of the inequalities that a claim returned, those that came nearest to failing."""

    def __init__(self) -> None:
        self.tightest: Extreme | None = None
        """The least rhs − lhs."""
        self.nearest: Extreme | None = None
        """The greatest lhs / rhs, where rhs is positive."""
        self.broken = 0
        """How often a record has been broken."""
        self._bound: _Ratio = (1, 0)
        self._gap: _Ratio = (1, 0)
        self._share: _Ratio = (-1, 0)

    @property
    def least_bound(self) -> Fraction | None:
        """The least rhs. An irrational one is rounded up, so it is still a bound."""
        top, bottom = self._bound
        if type(top) is ExactReal:
            return Fraction(ceil(top * 2**64), 2**64)
        return Fraction(top, bottom) if bottom else None

    def note(self, inequality: AtMost, values: Values) -> bool:
        """Whether it holds."""
        (left, under_left), (right, under_right) = _ratio(inequality.lhs), _ratio(inequality.rhs)
        share = left * under_right, right * under_left
        gap = share[1] - share[0], under_left * under_right
        if right * self._bound[1] < self._bound[0] * under_right:
            self._bound = right, under_right
            self.broken += 1
        closer = self._gap[0] * gap[1] - gap[0] * self._gap[1]
        # Among equally tight ones, 1/2 ≤ 1/2 says more than 0 ≤ 0.
        if closer > 0 or (closer == 0 and under_left > 1 and self._is_whole()):
            self._gap, self.tightest = gap, Extreme(inequality, values)
            self.broken += 1
        if right > 0 and share[0] * self._share[1] > self._share[0] * share[1]:
            self._share, self.nearest = share, Extreme(inequality, values)
            self.broken += 1
        return bool(gap[0] >= 0)

    def _is_whole(self) -> bool:
        return bool(self.tightest and getattr(self.tightest.inequality.lhs, "denominator", 0) == 1)


def _ratio(side: Any) -> _Ratio:
    return (side, 1) if type(side) is ExactReal else side.as_integer_ratio()
