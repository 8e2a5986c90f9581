"""Running a claim on instances, and keeping count. Every engine goes through here."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from finite_robust.bounds.reals import ExactReal
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Domain, Free, space_of
from finite_robust.checking.kinds import Point
from finite_robust.core.geometry import line
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, UnmetPremiseError
from finite_robust.formatting.tables import instance_table

Values = tuple[Any, ...]
_Ratio = tuple[Any, int]
"""Two integers, or an `ExactReal` over 1."""
_INFINITY: _Ratio = (1, 0)


class Tally:
    def __init__(self, claim: Claim, domains: Mapping[str, Domain]) -> None:
        self.claim = claim
        self.domains = domains
        self.function = claim.positional(domains)
        self.met = 0
        self.unmet: Counter[str] = Counter()
        self.counterexample: Values | None = None
        self.violated: AtMost | None = None
        self.tightest: tuple[AtMost, Values] | None = None
        self._least_bound = self._least_gap = _INFINITY

    @property
    def least_bound(self) -> tuple[int, int]:
        """The least rhs as a ratio. An irrational one is rounded up, so it is still a bound."""
        top, bottom = self._least_bound
        return (math.ceil(top * 2**64), 2**64) if type(top) is ExactReal else (top, bottom)

    @property
    def tried(self) -> int:
        return self.met + self.unmet.total()

    def marked(self, values: Values) -> dict[str, Any]:
        """The arguments that are points, by name. Those of a list are "xs[0]" and so on."""
        points = {}
        for (name, domain), value in zip(self.domains.items(), values, strict=True):
            if isinstance(domain, Free) and domain.of is Point:
                many = domain.sequence is not None
                points |= (
                    {f"{name}[{i}]": x for i, x in enumerate(value)} if many else {name: value}
                )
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

    def named(self, values: Values) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(domain, Free) and domain.sequence is list else value
            for (name, domain), value in zip(self.domains.items(), values, strict=True)
        }

    def refutes(self, values: Values) -> bool:
        """Try one instance. An exception of the claim propagates, with the instance attached."""
        try:
            result = self.function(*values)
            if result is not True and type(result) is not AtMost:
                result = self.claim.conclusion(result)
        except UnmetPremiseError as premise:
            self.unmet[str(premise.args[0])] += 1
            return False
        except Exception as error:
            instance = vars(error)["instance"] = self.named(values)
            error.add_note(f"{self.claim.name} was called on:\n{instance_table(instance)}")
            raise
        self.met += 1
        if result is True or (result is not False and self._holds(result, values)):
            return False
        self._confirm(values)
        if self.counterexample is None or self.points_of(values) <= self.points_of(
            self.counterexample
        ):
            self.counterexample = values
            self.violated = None if result is False else result
        return True

    def _holds(self, inequality: AtMost, values: Values) -> bool:
        """Whether it holds, noting the tightest. Integers are far faster than fractions."""
        lhs: Any = inequality.lhs
        rhs: Any = inequality.rhs
        left, under_left = (lhs, 1) if type(lhs) is ExactReal else lhs.as_integer_ratio()
        right, under_right = (rhs, 1) if type(rhs) is ExactReal else rhs.as_integer_ratio()
        gap, under_gap = right * under_left - left * under_right, under_left * under_right
        if right * self._least_bound[1] < self._least_bound[0] * under_right:
            self._least_bound = right, under_right
        closer = self._least_gap[0] * under_gap - gap * self._least_gap[1]
        # Among equally tight ones, 1/2 ≤ 1/2 says more than 0 ≤ 0.
        if closer > 0 or (
            closer == 0
            and under_left > 1
            and self.tightest
            and getattr(self.tightest[0].lhs, "denominator", 0) == 1
        ):
            self._least_gap, self.tightest = (gap, under_gap), (inequality, values)
        return gap >= 0 or self.claim.is_objective

    def _confirm(self, values: Values) -> None:
        try:
            if not self.function(*values):
                return
        except UnmetPremiseError:
            pass
        raise BrokenPromiseError(
            f"{self.claim.name} gave two answers on one instance. A claim must depend on its "
            f"arguments alone, so seed any randomness. The instance:\n"
            f"{instance_table(self.named(values))}"
        )
