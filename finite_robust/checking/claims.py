"""A claim: a function, and what its annotations say to quantify over."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, overload

import numpy as np

from finite_robust.bounds.reals import exact
from finite_robust.chance.float_sets import with_float_sets
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.domains import (
    LISTED_LENGTH,
    Domain,
    Free,
    annotated_domain,
    as_typed,
    copier,
    in_place_of,
    is_annotation,
    no_domain,
)
from finite_robust.checking.kinds import Point
from finite_robust.core.labels import standard_labels
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.text import brief

_MAX_LENGTH = 100


class Claim:
    """A function to check. Calling it evaluates it on one instance. `claim` makes one."""

    def __init__(
        self,
        function: Callable[..., Any],
        labels: int,
        length: int | None,
        scope: Mapping[str, Any],
    ) -> None:
        if not callable(function) or hasattr(function, "space"):
            raise InvalidInputError(f"a claim is a function, not {brief(function)}")
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            raise InvalidInputError("a claim returns its answer: it cannot be async, or yield")
        function = function.original if isinstance(function, Claim) else function
        update_wrapper(self, function)
        self.original: Callable[..., Any] = function
        self.is_objective = False
        """If so, the function returns a number, of which a search notes the largest."""
        self.negated = False
        """If so, a search looks for an instance on which the function is true."""
        self.dropped: str | None = None
        """The name of a premise that a search passes over."""
        self.name: str = getattr(function, "__name__", "the claim")
        self.labels = standard_labels(labels)
        self._length = None if length is None else whole(length, "length", least=1)
        self.length = self._length or LISTED_LENGTH
        """The longest list that is listed. With no `length=`, longer ones are meant too."""
        if self.length > _MAX_LENGTH:
            raise InvalidInputError(f"length must be at most {_MAX_LENGTH}, not {self.length}")
        self.annotated = {name: self._annotated(name, scope) for name in self._parameters}

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The original, with each float among its defaults read as it was typed."""
        old = self.original
        if not isinstance(old, FunctionType) or float not in map(type, self.defaults.values()):
            return old
        defaults = tuple(map(as_typed, old.__defaults__ or ()))
        new = FunctionType(old.__code__, old.__globals__, old.__name__, defaults, old.__closure__)
        new.__kwdefaults__ = {name: as_typed(v) for name, v in (old.__kwdefaults__ or {}).items()}
        return new

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        try:
            return inspect.signature(self.original).parameters
        except ValueError:
            raise InvalidInputError(
                f"a claim is a function with named arguments, unlike {brief(self.original)}"
            ) from None

    @property
    def point_arguments(self) -> list[str]:
        """The names of the arguments that are points, or lists of points."""
        return [name for name, d in self.annotated.items() if isinstance(d, Free) and d.of is Point]

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: p.default for name, p in self._parameters.items() if p.default is not p.empty}

    def _annotated(self, name: str, scope: Mapping[str, Any]) -> Domain | str:
        """The argument's domain, or the reason that it has none."""
        parameter = self._parameters[name]
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise InvalidInputError(f"{self.name} cannot take {parameter}: name each argument")
        annotation = parameter.annotation
        if isinstance(annotation, str):
            inner = inspect.unwrap(getattr(self.function, "func", self.function))
            try:
                # Postponed annotations are source text, which may name the definer's locals.
                annotation = eval(annotation, {**getattr(inner, "__globals__", {}), **scope})
            except Exception as error:
                return f" ({error})"
        return annotated_domain(annotation, name, self.labels, self._length) or ""

    def over(self, over: Mapping[str, Any] | None) -> Claim:
        """The claim that has, as annotations, the kinds among the entries of `over`."""
        if over is not None and not isinstance(over, Mapping):
            raise InvalidInputError(
                f'over= maps names to lists, as in {{"U": [U]}}, not {brief(over)}'
            )
        annotated = dict(self.annotated)
        for name, entry in (over or {}).items():
            if name not in self._parameters:
                raise InvalidInputError(
                    f"{self.name} has no argument {brief(name)}, only {', '.join(self._parameters)}"
                )
            if is_annotation(entry):
                kind = annotated_domain(entry, name, self.labels, self._length)
                annotated[name] = kind or f" ({brief(entry)} does not)"
        return self.having(annotated=annotated)

    def domains(self, over: Mapping[str, Any] | None) -> dict[str, Domain]:
        """What each argument ranges over. One that has a default and is not in `over` keeps it."""
        annotated, over = self.over(over).annotated, over or {}
        domains: dict[str, Domain] = {}
        for name, domain in annotated.items():
            if name in over and not is_annotation(over[name]):
                domains[name] = in_place_of(domain, over[name], name)
            elif name in over or name not in self.defaults:
                if isinstance(domain, str):
                    raise no_domain(name, self.name, domain)
                domains[name] = domain
        return domains

    def positional(
        self, domains: Mapping[str, Domain], stand_in: Callable[..., Any] | None = None
    ) -> Callable[..., Any]:
        """What a search runs: it takes a value for each domain, and is false where it finds one."""
        function = self._by_position(domains, with_float_sets(stand_in or self.function))
        if self.negated:
            return lambda *values: not self.conclusion(function(*values))
        if self.is_objective:
            return lambda *values: _scored(function(*values))
        return function

    def _by_position(
        self, domains: Mapping[str, Domain], function: Callable[..., Any]
    ) -> Callable[..., Any]:
        copiers = [copier(domain) for domain in domains.values()]
        parameters = list(self._parameters.values())[: len(domains)]
        in_order = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY] == list(domains)
        if in_order and not any(copiers):
            return function
        unnamed = [p for p in self._parameters.values() if p.kind is p.POSITIONAL_ONLY]

        def by_name(*values: Any) -> Any:
            own = [make(v) if make else v for make, v in zip(copiers, values, strict=True)]
            if in_order:
                return function(*own)
            arguments = dict(zip(domains, own, strict=True))
            first = [arguments.pop(p.name, as_typed(p.default)) for p in unnamed]
            return function(*first, **arguments)

        return by_name

    def having(self, **changes: Any) -> Claim:
        """A copy with some attributes changed."""
        variant = object.__new__(Claim)
        vars(variant).update(vars(self), **changes)
        return variant

    def conclusion(self, result: object) -> bool | AtMost:
        """What the function returned, which must be a truth value."""
        if isinstance(result, bool | AtMost):
            return result
        if isinstance(result, np.bool_):
            return bool(result)
        hint = "Is a `return` missing?" if result is None else "Compare it with something."
        raise InvalidInputError(
            f"{self.name} returned {brief(result)}, and a claim returns a bool or fr.at_most(...). "
            f"{hint}"
        )

    def __call__(self, *args: Any, **kwargs: Any) -> bool | AtMost:
        return self.conclusion(with_float_sets(self.function)(*args, **kwargs))

    def __getstate__(self) -> dict[str, Any]:
        # Pickle finds a function by its name, which the decorator has given to the claim.
        function, name = self.original, getattr(self.original, "__qualname__", "")
        found: Any = sys.modules.get(getattr(function, "__module__", ""))
        for part in name.split("."):
            found = getattr(found, part, None)
        if isinstance(found, Claim) and found.original is function:
            function.__qualname__ = f"{name}.original"
        left_out = "function", "_parameters", "__annotations__", "__annotate__"
        return {key: value for key, value in vars(self).items() if key not in left_out}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_domains" in state:  # a pickle of version 0.1, as a lesson's notebook may hold
            Claim.__init__(self, state["original"], len(state["labels"]), state["length"], {})
            self.annotated = state["_domains"]  # the names in its annotations may be gone
        else:
            vars(self).update(state)

    def __repr__(self) -> str:
        return f"<claim {self.name}({', '.join(self._parameters)})>"


def _scored(value: Any) -> AtMost:
    """What a search maximizes is lhs − rhs."""
    if isinstance(value, AtMost):
        return value
    return AtMost(value if type(value) is int else exact(value, "the value to maximize"), 0)


@overload
def claim(
    function: Callable[..., Any], /, *, labels: int = 2, length: int | None = None
) -> Claim: ...
@overload
def claim(
    *, labels: int = 2, length: int | None = None
) -> Callable[[Callable[..., Any]], Claim]: ...
def claim(
    function: Callable[..., Any] | None = None, /, *, labels: int = 2, length: int | None = None
) -> Claim | Callable[[Callable[..., Any]], Claim]:
    """Mark a function that returns a bool or `at_most(...)` as a claim, for `check`.

    Its annotations say what to quantify over: `Space`, `Perturbation`, `Classifier`, `Region`,
    `PartialClassifier`, `Point`, `Distribution`, `LabeledDistribution`, `Sample`,
    `HypothesisClass`, `Fraction` or `float` for every real number, a nonempty list of one of these
    (of any length, or up to `length`), a `tuple[T, T, T]` of exactly so many, `bool`, a `Literal`,
    or `Annotated[T, a finite collection or a Hypothesis strategy]`. An argument with a default
    keeps it. Only a `PartialClassifier` abstains. The labels are ±1, or 0..k−1 for `labels=k`.

    >>> @fr.claim(labels=3)
    ... def selective_agrees(U: fr.Perturbation, h: fr.Classifier):
    ...     fr.assume(U.is_reflexive(), "reflexive")
    ...     G = fr.selective(h, U)
    ...     return fr.disagreement(G, h) == G.region(fr.ABSTAIN)
    >>> fr.check(selective_agrees, points=3).outcome
    'unrefuted'
    """
    make = partial(Claim, labels=labels, length=length, scope=callers_locals())
    return make if function is None else make(function)


def as_claim(function: Callable[..., Any], scope: Mapping[str, Any]) -> Claim:
    """A plain function counts as a claim with the defaults."""
    return function if isinstance(function, Claim) else Claim(function, 2, None, scope)


def callers_locals() -> dict[str, Any]:
    """The local names of whoever called the function that calls this."""
    frame = sys._getframe(2)
    return {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
