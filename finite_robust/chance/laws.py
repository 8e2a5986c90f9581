"""The exact distribution of a randomized function's result."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, compress
from typing import Any, Generic, TypeVar

import numpy as np

from finite_robust.chance.choices import Chance
from finite_robust.chance.float_sets import with_float_sets
from finite_robust.chance.outcomes import equality, identity, unshared, with_masses
from finite_robust.chance.walker import walk
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, fraction, printable, rate, ratio
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.tables import Block, Column, Table
from finite_robust.formatting.text import brief, name_of
from finite_robust.formatting.views import Viewable
from finite_robust.proportions import read_numbers

T = TypeVar("T")
R = TypeVar("R")


class Law(Viewable, Mapping[T, Fraction], Generic[T]):
    """Each possible result with its exact probability; any other has probability 0.

    `fr.law` makes one, and so does a mapping from results to weights. Equal results, such as 1 and
    True, share an entry, but `probability` and `map` see each as it was returned. Floats are read
    as in a distribution, so `law[1/3]` is `law["1/3"]`.

    >>> dice = fr.law(lambda rng: rng.choice([1, 2]) + rng.choice([1, 2]))
    >>> dice
    result    probability
    --------  -------------
    2         1/4
    3         1/2
    4         1/4
    >>> print(dice[5], dice.mean(), dice.probability(lambda n: n > 2), dice.map(bool)[True])
    0 3 3/4 1
    """

    def __init__(self, weighted: Iterable[tuple[T, Number]] | Mapping[T, Number]) -> None:
        try:
            pairs = weighted.items() if isinstance(weighted, Mapping) else weighted
            results, weights = zip(*pairs, strict=True)
        except (TypeError, ValueError):
            raise InvalidInputError(
                f"a Law needs results with their weights, not {brief(weighted)}; "
                "fr.law(function) finds them"
            ) from None
        numbers = read_numbers(results, weights, normalized=False)
        self._weighted = tuple(
            compress(zip(map(with_masses, results), numbers, strict=True), numbers)
        )
        self._total = sum(numbers)

    @cached_property
    def _entries(self) -> dict[Hashable, tuple[T, int]]:
        entries = _merged(self._weighted, equality)
        with suppress(TypeError, ValueError):  # results with no order stay as they were found
            entries = dict(sorted(entries.items(), key=lambda item: item[1][0]))
        return entries

    def _key(self, result: object) -> Hashable:
        key = equality(result)
        if isinstance(result, str) and key not in self._entries:
            with suppress(InvalidInputError):
                return fraction(result, "a result")
        return key

    def __getitem__(self, result: T) -> Fraction:
        return ratio(self._entries.get(self._key(result), (result, 0))[1], self._total)

    def __contains__(self, result: object) -> bool:
        return self._key(result) in self._entries

    def __iter__(self) -> Iterator[T]:
        return (unshared(result) for result, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def _values_of(self, function: Callable[[T], R], name: str) -> list[tuple[R, int]]:
        if not callable(function):
            raise InvalidInputError(
                f"{name} takes a function of the result, not {brief(function)}; "
                "law[result] is the probability of one result"
            )
        function = with_float_sets(function)
        try:
            return [(function(unshared(result)), weight) for result, weight in self._weighted]
        except TypeError:
            require_arguments(function, f"the function for {name}", "result")
            raise

    def probability(self, event: Callable[[T], object]) -> Fraction:
        """The probability that `event(result)` is true."""
        weights = (weight for holds, weight in self._values_of(event, "probability") if holds)
        return ratio(sum(weights), self._total)

    def map(self, function: Callable[[T], R]) -> Law[R]:
        """The law of `function(result)`."""
        return Law(_merged(self._values_of(function, "map"), identity).values())

    def mean(self, function: Callable[[T], Any] | None = None) -> Fraction:
        """The expectation of the result, or of `function(result)`. True counts as 1."""
        pairs = self._weighted if function is None else self._values_of(function, "mean")
        total = sum((_number(value) * weight for value, weight in pairs), Fraction(0))
        return printable(total / self._total)

    def quantile(self, p: Number) -> T:
        """The least number r among the results such that result ≤ r with probability at least p.

        >>> fr.law(lambda rng: rng.choice(range(1, 11))).quantile(0.9)
        9
        """
        needed = rate(p, "p", zero=True, one=True) * self._total
        results, weights = zip(*sorted(self._weighted, key=lambda x: _number(x[0])), strict=True)
        return results[bisect_left([*accumulate(weights)], needed)]  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        theirs = {self._key(result): p for result, p in other.items() if p != 0}
        return theirs == {key: ratio(w, self._total) for key, (_, w) in self._entries.items()}

    def __hash__(self) -> int:
        return hash(frozenset(self._entries))

    def __reduce__(self) -> tuple[Any, ...]:
        return Law, (self._weighted,)

    def _view(self) -> list[Block]:
        rows = ([_cell(result), self[result]] for result in self)
        return [Table(["result", "probability"], rows, len(self))]


def _merged(pairs: Iterable[tuple[Any, int]], key: Callable[[Any], Hashable]) -> dict[Any, Any]:
    merged: dict[Hashable, tuple[Any, int]] = {}
    for result, weight in pairs:
        first, earlier = merged.get(name := key(result), (result, 0))
        merged[name] = first, earlier + weight
    return merged


def _number(value: object) -> Fraction:
    if isinstance(value, str | np.str_):
        raise InvalidInputError(f"a mean or a quantile needs numbers, not the text {brief(value)}")
    return fraction(value, "each result, for a mean or a quantile,")


def _cell(result: object) -> object:
    if isinstance(result, str):
        return name_of(result)
    # The repr of an object on a space starts with that space, which all rows share.
    return result if isinstance(result, Fraction | Column) else brief(result)


def law(function: Callable[[Chance], T]) -> Law[T]:
    """The exact distribution of `function(rng)`, found by taking every branch of its choices.

    The function must be pure, and take all its randomness from `rng`. It is run twice for each
    branch. A different result, or a draw from another source, is a `BrokenPromiseError`. A tree
    with more branches than the limit, or with no last one, is a `TooLargeError`; `rng.collapse`
    and `distinct=True` shrink it.

    >>> P = fr.uniform(fr.line(4)).labeled(fr.Classifier(fr.line(4), "--++"))
    >>> print(fr.law(lambda rng: (0, -1) in P.sample(5, rng=rng))[True])
    781/1024
    """
    return Law(zip(*walk(with_float_sets(function)), strict=True))
