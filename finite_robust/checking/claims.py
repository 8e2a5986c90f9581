"""A claim: a function, and what its annotations say to quantify over."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial, update_wrapper
from typing import Any, overload

import numpy as np

from finite_robust.checking.assertions import AtMost
from finite_robust.checking.domains import (
    LISTED_LENGTH,
    Domain,
    annotated_domain,
    in_place_of,
    is_annotation,
    no_domain,
)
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
        self.function: Callable[..., Any] = function
        self.original: Callable[..., Any] = function
        self.is_objective = False
        """If so, it returns `at_most(value, 0)` only to have its largest value noted."""
        self.name: str = getattr(function, "__name__", "the claim")
        self.labels = standard_labels(labels)
        self._length = None if length is None else whole(length, "length", least=1)
        self.length = self._length or LISTED_LENGTH
        """The longest list that is listed. With no `length=`, longer ones are meant too."""
        if self.length > _MAX_LENGTH:
            raise InvalidInputError(f"length must be at most {_MAX_LENGTH}, not {self.length}")
        try:
            self._parameters = inspect.signature(function).parameters
        except ValueError:
            raise InvalidInputError(
                f"a claim is a function with named arguments, unlike {brief(function)}"
            ) from None
        self._domains = {name: self._annotated(name, scope) for name in self._parameters}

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

    def domains(self, over: Mapping[str, Any] | None) -> dict[str, Domain]:
        """What each argument ranges over. One that has a default and is not in `over` keeps it."""
        if over is not None and not isinstance(over, Mapping):
            raise InvalidInputError(
                f'over= maps names to lists, as in {{"U": [U]}}, not {brief(over)}'
            )
        for name in over or {}:
            if name not in self._parameters:
                raise InvalidInputError(
                    f"{self.name} has no argument {brief(name)}, only {', '.join(self._parameters)}"
                )
        domains: dict[str, Domain] = {}
        for name, domain in self._domains.items():
            if over and name in over and is_annotation(over[name]):
                kind = annotated_domain(over[name], name, self.labels, self._length)
                if kind is None:
                    raise no_domain(name, self.name, f" ({brief(over[name])} does not)")
                domains[name] = kind
            elif over and name in over:
                domains[name] = in_place_of(domain, over[name], name)
            elif self._parameters[name].default is inspect.Parameter.empty:
                if isinstance(domain, str):
                    raise no_domain(name, self.name, domain)
                domains[name] = domain
        return domains

    def positional(self, domains: Mapping[str, Domain]) -> Callable[..., Any]:
        """The function, taking one value per domain in order."""
        lists = [name for name, domain in domains.items() if domain.gives_lists]
        parameters = list(self._parameters.values())[: len(domains)]
        in_order = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY] == list(domains)
        if in_order and not lists:
            return self.function

        unnamed = [p for p in self._parameters.values() if p.kind is p.POSITIONAL_ONLY]

        def by_name(*values: Any) -> Any:
            arguments = dict(zip(domains, values, strict=True))
            arguments.update({name: list(arguments[name]) for name in lists})  # it may change them
            if in_order:
                return self.function(*arguments.values())
            first = [arguments.pop(p.name, p.default) for p in unnamed]
            return self.function(*first, **arguments)

        return by_name

    def through(self, wrapper: Callable[..., Any]) -> Claim:
        """The claim that calls `wrapper(function, *arguments)`, with the same quantifiers."""
        variant = copy(self)
        variant.function = partial(wrapper, self.function)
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
        return self.conclusion(self.function(*args, **kwargs))

    def __repr__(self) -> str:
        return f"<claim {self.name}({', '.join(self._parameters)})>"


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
