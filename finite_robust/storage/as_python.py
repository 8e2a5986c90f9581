"""Objects as Python source. Unlike a `repr`, it is never shortened or rounded."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeGuard

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Sample
from finite_robust.core.geometry import Cloud
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief, sort_key


def assignments(values: Mapping[str, object]) -> str:
    """A script that binds each name to an object equal to its value."""
    writer = _SourceWriter(set(values))
    lines = [f"{name} = {writer.source(value)}" for name, value in values.items()]
    imports = [f"import finite_robust as {writer.module}"]
    if writer.uses_fractions:
        alias = "" if writer.fraction == "Fraction" else f" as {writer.fraction}"
        imports.insert(0, f"from fractions import Fraction{alias}")
    return "\n".join([*imports, "", *writer.preamble, *lines, ""])


class _SourceWriter:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._spaces: dict[Space, str] = {}
        self.module, self.fraction = self._fresh("fr"), self._fresh("Fraction")
        self.uses_fractions = False
        self.preamble: list[str] = []

    def _fresh(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def _items(self, values: Iterable[object]) -> str:
        return ", ".join(map(self.source, values))

    def source(self, value: object) -> str:
        if isinstance(value, Space):
            return self._space(value)
        if _lists_an_unused_negative(value):
            return f"{self.module}.Classifier.from_regions({self.source(dict(value.by_label))})"
        if isinstance(value, Region | Perturbation | Classifier | HypothesisClass | Measure):
            X, contents = self._space(value.space), self.source(_contents(value))
            arguments = (
                f"{contents}, space={X}" if type(value) is Perturbation else f"{X}, {contents}"
            )
            return f"{self.module}.{type(value).__name__}({arguments})"
        return self._plain(value)

    def _space(self, space: Space) -> str:
        if space not in self._spaces:
            if isinstance(space, Cloud):
                rows = [[fraction(x, "a coordinate") for x in row] for row in space.coordinates]
                call = f"point_cloud({self.source(rows)})"
            else:
                call = f"Space([{self._items(space)}])" if type(space) is Space else repr(space)
            self._spaces[space] = self._fresh("X")
            self.preamble.append(f"{self._spaces[space]} = {self.module}.{call}")
        return self._spaces[space]

    def _plain(self, value: object) -> str:
        match value:
            case _ if value is ABSTAIN:
                return f"{self.module}.ABSTAIN"
            case int() if type(value) is int and value.bit_length() > 10_000:
                return hex(value)  # Python reads no decimal of more than 4,300 digits
            case float() if not math.isfinite(value):
                return f"float('{float(value)}')"
            case _ if type(value) in (type(None), bool, int, float, complex, str, bytes):
                return repr(value)
            case Fraction():
                self.uses_fractions = True
                return f"{self.fraction}({self._items(value.as_integer_ratio())})"
            case list():
                return f"[{self._items(value)}]"
            case tuple():
                return f"({self._items(value)}{',' if len(value) == 1 else ''})"
            case set() | frozenset():
                return f"{type(value).__name__}([{self._items(sorted(value, key=sort_key))}])"
            case dict():
                pairs = (f"{self.source(k)}: {self.source(v)}" for k, v in value.items())
                return f"{{{', '.join(pairs)}}}"
        raise InvalidInputError(f"{brief(value)} cannot be written as Python source")


def _lists_an_unused_negative(h: object) -> TypeGuard[Classifier]:
    """Listing both 0 and −1 says that they are two labels, which its answers alone would not."""
    both = {0, -1}
    return isinstance(h, Classifier) and both <= h.by_label.keys() and not both <= set(h.labels)


def _contents(value: Region | Perturbation | Classifier | HypothesisClass | Measure) -> object:
    """What the object's constructor takes beside the space, in plain values."""
    if isinstance(value, Perturbation):
        return {x: list(value(x)) for x in value.space}
    if isinstance(value, Classifier):
        return [value(x) for x in value.space]
    if isinstance(value, HypothesisClass):
        return [h if _lists_an_unused_negative(h) else _contents(h) for h in value]
    return list(value) if isinstance(value, Region | Sample) else dict(value.items())
