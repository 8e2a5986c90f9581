"""Keeps costly instances from taking all the time of a search.

A claim that loops over subsets or pairs of members can take a million times longer on one instance
than on another. Cost is counted in the claim's comparisons, which no load on the machine changes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import inf
from operator import le

from finite_robust.checking.domains import Domain, Free
from finite_robust.checking.tally import Values
from finite_robust.core.hypothesis_class import HypothesisClass

_ALLOWANCE = 300
"""The comparisons that a shape earns each time that an instance of it is proposed."""
_FEW_MEMBERS = 12
_STRIKES = 3
Shape = tuple[int, ...]
"""The number of points; and roughly, the sizes of the largest class and of the longest list."""


class CostLimits:
    """It also gives up the sizes of spaces and classes that take over `slow` seconds."""

    def __init__(self, domains: Sequence[Domain], slow: float) -> None:
        self._slow, self._strikes = slow, Counter[int]()
        self.is_hopeless = False
        """Whether the claim is too slow, or refuses, even on the smallest instances."""
        free = [(place, d) for place, d in enumerate(domains) if isinstance(d, Free)]
        self._classes = [place for place, domain in free if domain.of is HypothesisClass]
        self._lists = [place for place, domain in free if domain.sequence is not None]
        self._debts: Counter[Shape] = Counter()
        self._costs: Counter[Shape] = Counter()
        self._shape: Shape = ()
        self._members = self._proposed = 0
        self._most_members = inf

    def admit(self, size: int, values: Values) -> bool:
        """Whether to run this instance. Large classes wait until small ones have shown the cost."""
        lists = (values[i] if i in self._lists else [values[i]] for i in self._classes)
        self._members = max((len(H) for classes in lists for H in classes), default=0)
        self._proposed += 1
        if self._members > min(self._most_members, _FEW_MEMBERS + self._proposed / 10):
            return False
        length = max((len(values[i]) for i in self._lists), default=0)
        self._shape = shape = size, self._members.bit_length(), length // 3
        if shape not in self._debts:  # a new shape will cost more than any smaller one did
            smaller = (cost for other, cost in self._costs.items() if all(map(le, other, shape)))
            self._debts[shape] = 2 * max(smaller, default=0)
        self._debts[shape] = max(0, self._debts[shape] - _ALLOWANCE)
        return not self._debts[shape]

    def charge(self, comparisons: int) -> None:
        """For the run of the instance that was last admitted."""
        self._debts[self._shape] += comparisons
        self._costs[self._shape] = max(self._costs[self._shape], comparisons)

    def is_too_large(self, size: int, seconds: float, *, refused: bool) -> bool:
        """After a run on this many points. If it was slow on a large class, the class is blamed."""
        if refused:
            self._strikes[size] += _STRIKES
        elif seconds > self._slow and self._members > _FEW_MEMBERS:
            self._most_members = max(_FEW_MEMBERS, self._members * 3 / 4)
        elif seconds > self._slow:
            self._strikes[size] += 1 + (seconds > 10 * self._slow)
        self.is_hopeless |= self._strikes[size] > 100 * _STRIKES
        return self._strikes[size] >= _STRIKES
