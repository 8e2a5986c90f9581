"""The deepest complete tree of splits in which the sides along every path have a row in common.

A tree is its splits in preorder: the root, the subtree of its first side, and that of its second.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.splits import Allowance, Found, Splits, deepen, eligible


class Trees:
    """`tree_loops` for small inputs. It remembers its answers, for any sets of rows."""

    def __init__(self, splits: Splits, spend: Callable[[int], None]) -> None:
        self._sides, self._spend = splits.sides, spend
        self._known: dict[tuple[int, int], Found] = {}

    def find(self, rows: int, depth: int) -> Found:
        """A tree of depth ≥ 1 on these rows, with the most even root that has one."""
        if depth == 1:
            return next(
                ([i] for i, (a, b) in enumerate(self._sides) if a & rows and b & rows), None
            )
        if (rows, depth) not in self._known:
            self._spend(2 * len(self._sides) + 20)
            self._known[rows, depth] = self._branch(rows, depth - 1)
        return self._known[rows, depth]

    def _branch(self, rows: int, below: int) -> Found:
        balances = [min((a & rows).bit_count(), (b & rows).bit_count()) for a, b in self._sides]
        while (most := max(balances, default=0)) >> below:
            rank = balances.index(most)
            balances[rank], halves = 0, [side & rows for side in self._sides[rank]]
            if self.find(min(halves, key=int.bit_count), below):  # the likelier to fail
                left, right = (self.find(half, below) for half in halves)
                if left and right:
                    return [rank, *left, *right]
        return None


def _compiled_tree(splits: Splits, search: Incumbent, depth: int) -> Found:
    from finite_robust.dimensions.search.tree_loops import tree_of_table

    counts = np.array([0, *(eligible(splits.balances, d + 1) for d in range(depth))])
    if not counts[depth]:
        return None
    loop = partial(tree_of_table, splits.table, counts)
    return search.first_success(loop, counts[depth], (1 << depth) - 1)


def grow_tree(splits: Splits, search: Incumbent) -> None:
    """Leave the places of the splits of a deepest tree in `search.best`."""
    allowance = Allowance(search, splits, "tree_loops")
    plain = partial(Trees(splits, allowance.spend).find, (1 << splits.height) - 1)
    compiled = partial(_compiled_tree, splits, search)
    search.upper = min(len(splits.sides), max(splits.balances, default=0).bit_length())
    deepen(search, splits.places, partial(allowance.either, plain, compiled))


class Depths:
    """Compares the deepest trees of many sets of rows, without finding out how deep they are.

    A set has every tree that its subsets have, so ask about the smaller sets first.
    """

    def __init__(self, splits: Splits, search: Incumbent) -> None:
        self._splits, self._search = splits, search
        self._allowance = Allowance(search, splits, "tree_loops")
        self._trees = Trees(splits, self._allowance.spend)
        self._with: dict[int, list[int]] = defaultdict(list)
        self._without: dict[int, list[int]] = defaultdict(list)

    def deeper(self, rows: int, others: int) -> bool:
        """Whether `rows` has a deeper tree than `others`. The empty set has not even depth 0."""
        top = min(rows.bit_count().bit_length() - 1, others.bit_count().bit_length())
        for depth in range(top, -1, -1):
            if self._has_tree(others, depth):
                return False
            if self._has_tree(rows, depth):
                return True
        return False

    def _has_tree(self, rows: int, depth: int) -> bool:
        if rows.bit_count() < 1 << depth or any(rows & s == rows for s in self._without[depth]):
            return False
        if not depth or any(rows & s == s for s in self._with[depth]):
            return True

        def compiled(depth: int) -> Found:
            sides = ((a & rows, b & rows) for a, b in self._splits.sides)
            return _compiled_tree(Splits(sides, self._splits.height), self._search, depth)

        found = self._allowance.either(partial(self._trees.find, rows), compiled, depth)
        (self._with if found else self._without)[depth].append(rows)
        return bool(found)
