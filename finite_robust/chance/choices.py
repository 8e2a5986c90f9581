"""The `rng` that every randomized function is written against."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, repeat
from numbers import Integral
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeAlias, TypeVar

import numpy as np

from finite_robust.chance import forks
from finite_robust.chance.chains import Trace, state_and_record
from finite_robust.chance.details import Detail
from finite_robust.chance.exact_draws import Source, Urn
from finite_robust.chance.options import read_options, read_weights
from finite_robust.chance.purity import note_unseeded
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, fraction, rate, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief, plural
from finite_robust.size_limits import within

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")
Step: TypeAlias = Callable[["Chance", T, int], tuple[T, R]]
Rng: TypeAlias = "int | np.integer[Any] | np.random.Generator | Chance | None"
"""What `rng=` takes. `chance_from` reads it."""
_POINTS_PER_OPTION = 8
"""A listed option is a Python object, where a point of a space may be one bit."""


def never(state: object) -> bool:
    return False


class Chance(ABC):
    """A source of random choices, which either follows a seed or takes every branch under `law`.

    Functions receive one as `rng`; `chance_from` makes one from a seed. Every choice has exactly
    the probability that it states.

    >>> print(fr.law(lambda rng: rng.choice("ab", weights=[1, 2]) * rng.choice([1, 2]))["bb"])
    1/3
    """

    @abstractmethod
    def _take(self, shape: forks.Shape) -> Any:
        """A value of the fork of this shape."""

    @abstractmethod
    def collapse(self, step: Callable[[Chance], T]) -> T:
        """`step(rng)`, as one choice with a branch for each distinct result.

        Under `law` the step is explored once, and what follows runs once per result, not once per
        way to reach it. So the step must hand over everything through its result or exception.

        >>> def three_dice(rng):
        ...     return sum(rng.choice(range(1, 7)) for _ in range(3))
        >>> print(fr.law(lambda rng: rng.collapse(three_dice) == rng.collapse(three_dice))[True])
        361/3888
        """

    @abstractmethod
    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        """`step(rng, ...)` as a function of its other arguments, each call collapsed.

        Calls are independent, but `law` explores the step only once for equal arguments. So
        whatever changes between calls must come in as an argument.

        >>> def walk(rng):
        ...     move = rng.reusable(lambda rng, x: x + rng.choice([0, 1]) * rng.choice([0, 1]))
        ...     return move(move(0))
        >>> print(fr.law(walk)[2])
        1/16
        """

    def iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object] = never
    ) -> tuple[T, Trace[R]]:
        """Repeat `state, record = step(rng, state, t)` for t < `times`, or `until(state)`.

        It returns the last state and the records. Under `law` the runs that reach the same state
        go on as one. Reading the records' `.value` tells them apart again, at the full cost.

        >>> def walk(rng):
        ...     return rng.iterate(lambda rng, x, t: (x + rng.coin(), x), 0, 50)[0]
        >>> print(fr.law(walk).mean())
        25
        """
        times = within("rounds", whole(times, "times"), "this is")
        _require_function(step, "the step", "rng, state, t")
        _require_function(until, "until=", "state")
        return self._iterate(step, state, times, until)

    def _iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object]
    ) -> tuple[T, Trace[R]]:
        records = []
        with Progress("Rounds", times, "rounds") as progress:
            for t in range(times):
                if until(state):
                    break
                state, record = state_and_record(call_with_rng(step, self, state, t))
                records.append(record)
                progress.advance()
        return state, Trace(partial(tuple, records))

    @abstractmethod
    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        """A box for what a step should report in a seeded run, and `law` need not tell apart.

        Its `.value` raises under `law`, where all such boxes are equal.

        >>> fr.chance_from(0).detail("the sample").value
        'the sample'
        """

    def choice(self, options: Any, weights: Any = None) -> Any:
        """One of the options: each equally likely, or in proportion to `weights`.

        A mapping gives each key its weight, and a distribution or a sample gives one draw from it.
        """
        if weights is None:
            if type(options) in (list, tuple, str) and options:  # the usual case, in a hot loop
                return options[self._take((forks.Uniform, len(options)))]
            if hasattr(options, "draw_one"):
                return options.draw_one(self)
        size, option, weights = _read(options, weights)
        if weights is None:
            return option(self._take((forks.Uniform, size)))
        return option(self._take((forks.weighted, read_weights(weights, size, option))))

    def coin(self, p: Number = "1/2") -> bool:
        """True with probability p."""
        if isinstance(p, (str, float)):
            hit, total = _typed_ratio(p)
        else:
            hit, total = (p if type(p) is Fraction else fraction(p, "p")).as_integer_ratio()
        if not 0 <= hit <= total:
            rate(p, "p", zero=True, one=True)
        return self._take((forks.Coin, hit, total))  # type: ignore[no-any-return]

    def subset(self, options: Any, size: int | None = None) -> tuple[Any, ...]:
        """A uniform subset of the options, in their order: of that size, or else of any size."""
        count, option = read_options(options)
        if size is None:
            _listable(count)
            mask = self._take((forks.Uniform, 1 << count))
            return tuple(map(option, compress(range(count), map(int, f"{mask:b}"[::-1]))))
        size = _listable(whole(size, "the size"))
        if size > count:
            raise InvalidInputError(f"cannot take {size} of {plural(count, 'option')}")
        places = self._take((forks.SubsetFork, count, size))
        return tuple(map(option, places))

    def multiset(self, options: Any, m: int, weights: Any = None) -> tuple[Any, ...]:
        """m independent choices, in the order of the options so that `law` has few branches.

        >>> print(fr.law(lambda rng: rng.multiset("ab", 3))["a", "a", "b"])
        3/8
        """
        size, option, weights = _read(options, weights)
        _listable(size)
        m = within("points", whole(m, "m"), "these draws are")
        if weights is None:
            fork = forks.Weighted(range(size), Urn(np.ones(size, np.int64)))
        else:
            fork = forks.weighted(read_weights(weights, size, option))
        places, counts = self.tally(fork.urn, m, distinct=False)
        return tuple(chain(*map(repeat, (option(fork.values[i]) for i in places), counts)))

    def trials(
        self, successes: int, p: Number, *, budget: int | None, each: bool = False
    ) -> tuple[bool, Detail[int]]:
        """Whether `budget` trials at rate p give that many successes, and the number of trials.

        With `each`, every success has a budget of its own; None is no budget. Under `law` this is
        one exact coin, as rejection sampling and streaks need, and the number is collapsed away.

        >>> print(fr.law(lambda rng: rng.trials(2, "1/2", budget=3)[0])[True])
        1/2
        """
        p = rate(p, "p", zero=True, one=True)
        if budget is None and not p:
            raise InvalidInputError("trials at the rate 0 never succeed, so they need a budget")
        most = math.inf if budget is None else whole(budget, "the budget")
        shape = whole(successes, "the number of successes"), p, most, bool(each)
        enough, made = self._take((forks.Waiting, *shape))
        return enough, self.detail(made, "the number of draws")

    def place(self, urn: Urn) -> Any:
        """The place of one draw from an urn, as a distribution asks for it."""
        return self._take((forks.place_in, urn))

    def tally(self, urn: Urn, m: int, distinct: bool) -> Any:
        """The places that m draws meet, ascending, and how often: once each if `distinct`."""
        return self._take((forks.Seen if distinct else forks.TallyFork, urn, m))

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"this rng has no {name!r}: it is a Chance, whose choices have exact probabilities. "
            "Use choice, coin, subset, multiset or trials, or P.sample(m, rng=rng)"
        )


@lru_cache(maxsize=256, typed=True)  # a loop tosses the same coin again and again
def _typed_ratio(p: str | float) -> tuple[int, int]:
    return fraction(p, "p").as_integer_ratio()


def _listable(count: int) -> int:
    what = f"a list of {plural(count, 'option')} costs as much as"
    within("points", count * _POINTS_PER_OPTION, what)
    return count


def _require_function(function: object, name: str, parameters: str) -> None:
    if not callable(function):
        raise InvalidInputError(f"{name} must be a function f({parameters}), not {brief(function)}")


def _read(options: Any, weights: Any) -> tuple[int, Callable[[int], Any], Any]:
    if hasattr(options, "items"):
        if weights is not None:
            raise InvalidInputError(f"{brief(options)} has its own weights, so give no weights=")
        pairs = list(options.items())
        options, weights = [key for key, _ in pairs], [weight for _, weight in pairs]
    size, option = read_options(options)
    if not size:
        raise InvalidInputError("there is nothing to choose from: the options are empty")
    return size, option, weights


def call_with_rng(function: Callable[..., T], rng: Chance, /, *args: Any, **named: Any) -> T:
    """`function(rng, ...)`, with a plain word for a function that takes something else."""
    try:
        return function(rng, *args, **named)
    except TypeError:
        words = ("...",) * len(args)
        require_arguments(function, "a function of rng", "rng", *words, **named)
        raise


class _Seeded(Chance):
    def __init__(self, seed: Any) -> None:
        self._seed = seed

    @cached_property
    def _source(self) -> Source:
        return np.random.default_rng(self._seed)

    def _take(self, shape: forks.Shape) -> Any:
        if self._seed is None:
            note_unseeded("rng=None")
        return shape[0](*shape[1:]).draw(self._source)

    def collapse(self, step: Callable[[Chance], T]) -> T:
        return call_with_rng(step, self)

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        return partial(call_with_rng, step, self)

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return Detail(name, (value,))

    def __repr__(self) -> str:
        return f"chance_from({self._seed!r})"


class Relayed(Chance):
    """The choices of another source, for a subclass that must see each collapsed step.

    Every round of a loop really runs, and a reusable step is collapsed anew at each call.
    """

    def __init__(self, source: Chance) -> None:
        self._source = source

    def _take(self, shape: forks.Shape) -> Any:
        return self._source._take(shape)

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        return lambda *args, **named: self.collapse(lambda rng: step(rng, *args, **named))

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return self._source.detail(value, name)


def chance_from(rng: Rng = None) -> Chance:
    """The `Chance` that `rng=` stands for. A randomized function starts with this.

    It takes a seed, a numpy `Generator` (which it advances), a `Chance`, or `None` for fresh
    randomness. Under `law` a seed is a constant, and a choice made with `None` raises.

    >>> fr.chance_from(7).subset(range(100), 3) == fr.chance_from(7).subset(range(100), 3)
    True
    """
    if isinstance(rng, Chance):
        return rng
    if isinstance(rng, Integral):
        return _Seeded(whole(rng, "a seed"))
    if rng is None or isinstance(rng, np.random.Generator):
        return _Seeded(rng)
    raise InvalidInputError(
        "rng must be a whole number, a numpy Generator, None, or the rng that fr.law hands to "
        f"its function, not {brief(rng)}"
    )
