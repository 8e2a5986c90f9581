"""The values on a workbench: those that it starts with, and how a typed one is read."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import Free, ListedValues, space_of
from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.core.arguments import expect
from finite_robust.core.balls import identity
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution, uniform
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.tables import flattened
from finite_robust.formatting.text import brief

_POINTS = 3
_PLAIN: dict[type, Callable[[Classifier], Any]] = {
    Space: lambda c: c.space,
    Point: lambda c: c.space.point_at(0),
    Region: lambda c: c.space.nothing(),
    Perturbation: lambda c: identity(c.space),
    Classifier: lambda c: c,
    PartialClassifier: lambda c: c,
    HypothesisClass: lambda c: HypothesisClass(c.space, [c]),
    Distribution: lambda c: uniform(c.space),
    LabeledDistribution: lambda c: uniform(c.space).labeled(c),
    Sample: lambda c: Sample(c.space, [(x, c(x)) for x in c.space]),
    Fraction: lambda _: Fraction(1, 2),
}
"""An object of each kind, from a classifier c on which it is realizable."""


def space_under(instance: Mapping[str, Any]) -> Space | None:
    values = [*instance.values(), *(value for _, value in flattened(instance))]
    spaces = [space for space in map(space_of, values) if space is not None]
    for space in spaces:
        spaces[0].require_same(space)
    return next(iter(spaces), None)


def require_known(names: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    for name in names:
        if name not in known:
            raise InvalidInputError(f"there is no argument {brief(name)}, only {', '.join(known)}")


def completed(claim: Claim, given: Mapping[str, Any]) -> tuple[dict[str, Any], Space | None]:
    """A value for each argument of the claim, in its order, and the space of its points."""
    parameters = inspect.signature(claim.original).parameters
    require_known(given, parameters)
    space, instance = space_under(given) or line(_POINTS), {}
    for name in parameters:
        domain = claim.annotated.get(name)
        if name in given and name in claim.point_arguments:
            instance[name] = given[name]
        elif name in given and (not isinstance(domain, Free) or space_of(given[name])):
            instance[name] = read_like(None, given[name], name)
        elif name in given:
            instance[name] = read_like(_plain(domain, space, claim), given[name], name)
        elif isinstance(domain, Free | ListedValues) and name not in claim.defaults:
            instance[name] = _plain(domain, space, claim)
        elif name not in claim.defaults:
            raise InvalidInputError(f"{claim.name} needs a value of {name}: pass {name}=...")
    return instance, space if claim.point_arguments else None


def _plain(domain: Any, space: Space, claim: Claim) -> Any:
    if isinstance(domain, ListedValues):
        return domain.items[0]
    half = (space.dense_size() + 1) // 2
    c = Classifier(space, [claim.labels[i >= half] for i in range(space.size)])
    one = _PLAIN[domain.of](c)
    return one if domain.sequence is None else domain.sequence([one] * domain.lengths[0])


def read_like(old: Any, new: Any, name: str) -> Any:
    """A value to take the place of another: "--+" for a classifier, or 0.1 for a fraction."""
    if isinstance(old, Fraction) or (isinstance(new, float) and math.isfinite(new)):
        return fraction(new, name)
    if isinstance(old, Data):
        return expect(new, Data, name)
    if isinstance(old, Perturbation):
        new = Perturbation(new, space=old.space) if isinstance(new, dict) else new
        return expect(new, Perturbation, name)
    for kind in Classifier, Region, Distribution, HypothesisClass:
        if isinstance(old, kind):
            ours = isinstance(getattr(new, "space", None), Space)
            return expect(new, kind, name) if ours else kind(old.space, new)
    return list(new) if isinstance(new, list) else new
