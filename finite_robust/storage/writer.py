"""Values as JSON nodes. Small sets name their points, and large ones are packed."""

import json
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.core.arguments import plain
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.geometry import Cloud, Grid, Line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN, in_order
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief, sort_key
from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import BitMatrix, Packed
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.combined import Chain, Union
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import Rows
from finite_robust.kernels.shifts import Shifts
from finite_robust.kernels.weights import Weights
from finite_robust.storage.json_nodes import write_number
from finite_robust.storage.packing import FLOATS, write_array, write_bits, write_sparse

_NAMED = 1024
"""Up to this many names or numbers are spelled out. A reader takes either form at any size."""
_DEPTH = 50
_MEASURES = (Distribution, LabeledDistribution, Sample)


class Writer:
    """Writes the values of one file. They refer to `spaces` by position."""

    def __init__(self) -> None:
        self.spaces: list[object] = []
        # Equal spaces may differ in kind, as line(2) and Space([0, 1]) do, so == cannot be the key.
        self._by_identity: dict[int, tuple[int, Space]] = {}
        self._by_text: dict[str, int] = {}
        self._depth = 0

    def value(self, value: Any, *, key: bool = False) -> object:
        """A `key` is a point, a label or the like. It cannot be a list, so there [ ] is a tuple."""
        kind = type(value)
        if value is None or kind is str or kind is bool:
            return value
        if kind is int or kind is float or isinstance(value, Fraction):
            return write_number(value)
        if isinstance(value, np.generic) and not isinstance(plain(value), np.generic):
            return self.value(plain(value))
        self._depth += 1
        if self._depth > _DEPTH:
            raise InvalidInputError(f"it contains itself, or is nested more than {_DEPTH} deep")
        node = self._compound(value, key)
        self._depth -= 1
        return node

    def _keys(self, values: Iterable[object]) -> list[object]:
        return [self.value(value, key=True) for value in values]

    def _compound(self, value: Any, key: bool) -> object:
        kind = type(value)
        if kind is tuple or kind is list:
            items = [self.value(item, key=key) for item in value]
            return items if key or kind is list else {"tuple": items}
        if kind is set or kind is frozenset:
            return {kind.__name__: self._keys(sorted(value, key=sort_key))}
        if isinstance(value, dict) and not key:
            return {"dict": [[self.value(k, key=True), self.value(v)] for k, v in value.items()]}
        if value is ABSTAIN:
            return {"constant": "ABSTAIN"}
        if isinstance(value, Space):
            return {"Space": self._space(value)}
        if kind in (Region, Perturbation, Classifier, HypothesisClass, *_MEASURES):
            return {kind.__name__: {"space": self._space(value.space), **self._contents(value)}}
        raise InvalidInputError(
            f"a file cannot hold the {kind.__name__} {brief(value)}. It holds spaces, regions, "
            "perturbations, classifiers, classes and data; None, numbers, fractions and strings; "
            "and plain lists, tuples, sets and dicts of those. Save the parts that you need, such "
            "as run.predictor, verdict.counterexample, dict(law) or array.tolist()"
        )

    def _space(self, space: Space) -> int:
        if id(space) not in self._by_identity:
            node = self._space_node(space)
            place = self._by_text.setdefault(json.dumps(node), len(self.spaces))
            if place == len(self.spaces):
                self.spaces.append(node)
            self._by_identity[id(space)] = place, space
        return self._by_identity[id(space)][0]

    def _space_node(self, space: Space) -> object:
        if isinstance(space, Cloud):
            return {"point_cloud": _coordinates(space.coordinates)}
        if isinstance(space, Line):
            return {"line": write_number(space.size)}
        if isinstance(space, Grid):
            return (
                {"cube": len(space.shape)} if space.is_cube else {"grid": self._keys(space.shape)}
            )
        return {"points": self._keys(space)}

    def _contents(self, value: Any) -> dict[str, object]:
        space = value.space
        if isinstance(value, Region):
            return {"points": self._set(space, value.bits)}
        if isinstance(value, Perturbation):
            return {"relation": self._relation(space, value.relation)}
        if isinstance(value, Classifier):
            parts = {y: {"points": self._set(space, R.bits)} for y, R in value.by_label.items()}
            return {"labels": self._by_label(parts)}
        if isinstance(value, HypothesisClass):
            table = value.table
            parts = {y: {"rows": self._matrix(space, M)} for y, M in table.stored.items()}
            rest = self.value(table.rest, key=True)
            return {"members": len(value), "labels": self._by_label(parts), "elsewhere": rest}
        return self._measure(value)

    def _by_label(self, parts: dict[Any, dict[str, object]]) -> list[object]:
        return [{"label": self.value(y, key=True), **parts[y]} for y in in_order(parts)]

    def _names(self, space: Space, members: Bits) -> list[object]:
        return self._keys(space.region_of(members))

    def _set(self, space: Space, members: Bits) -> object:
        if _are_few(space, members.bit_count()):
            return self._names(space, members)
        return write_bits(Packed(bits.stack([members], space.size), space.size))

    def _matrix(self, space: Space, matrix: BitMatrix) -> object:
        if not isinstance(matrix, Packed):
            return write_sparse(matrix.csr())
        if not _are_few(space, max(matrix.height, matrix.count())):
            return write_bits(matrix)
        return [self._names(space, matrix.row(i)) for i in range(matrix.height)]

    def _relation(self, space: Space, relation: Relation) -> object:
        if isinstance(relation, Shifts):
            ball = relation.ball
            bound = write_number(ball.bound)
            return {"ball": {"sides": list(ball.shape), "metric": ball.metric, "bound": bound}}
        if isinstance(relation, Chain):
            return {"chain": [self._relation(space, step) for step in relation.steps]}
        if isinstance(relation, Union):
            return {"union": [self._relation(space, part) for part in relation.parts]}
        if not isinstance(relation, Rows):
            return write_sparse(relation.matrix())
        if not _are_few(space, sum(row.bit_count() for row in relation.rows)):
            return write_bits(Packed(bits.stack(relation.rows, space.size), space.size))
        rows = (self._names(space, row) for row in relation.rows)
        return {"targets": [list(pair) for pair in zip(self._keys(space), rows, strict=True)]}

    def _measure(self, measure: Measure) -> dict[str, object]:
        parts = {y: self._weighted(measure.space, part) for y, part in measure.weights.items()}
        contents = (
            parts[None] if type(measure) is Distribution else {"labels": self._by_label(parts)}
        )
        return {"total": write_number(measure.total), **contents}

    def _weighted(self, space: Space, part: Weights) -> dict[str, object]:
        return {"points": self._set(space, part.support), "weights": _weights(part)}


def _are_few(space: Space, points: int) -> bool:
    return points * (len(space.shape) if isinstance(space, Grid) else 1) <= _NAMED


def _weights(part: Weights) -> object:
    count = part.support.bit_count()
    if count <= _NAMED:
        return [write_number(weight) for _, weight in part.items()]
    if type(part) is Weights:
        return {"array": write_array(np.ones(count, np.int8))}
    weights = [weight for _, weight in part.items()]
    if max(weights) < 2**63:
        return {"array": write_array(np.array(weights, np.int64))}
    places: dict[int, int] = {}
    codes = np.array([places.setdefault(weight, len(places)) for weight in weights])
    return {"coded": {"values": [*map(write_number, places)], "codes": write_array(codes)}}


def _coordinates(array: Array) -> object:
    whole = array.dtype.kind in "biu" and int(array.max()) < 2**63
    if array.size > _NAMED and (whole or array.dtype.name in FLOATS):
        return {"size": len(array), "axes": array.shape[1], "array": write_array(array)}
    if array.dtype == np.float64:
        return array.tolist()
    exact = ([fraction(x, "a coordinate") for x in row] for row in array)
    return [[write_number(x if x.denominator > 1 else int(x)) for x in row] for row in exact]
