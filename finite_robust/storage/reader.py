"""Values from JSON nodes. Nothing in a file is trusted to fit, to be distinct or to add up."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from numbers import Real
from typing import Any

from finite_robust.core.geometry import cube, grid, line, point_cloud
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural
from finite_robust.size_limits import within
from finite_robust.storage.assembly import KINDS, Assembler
from finite_robust.storage.json_nodes import (
    keyed,
    listed,
    once_each,
    read_count,
    read_float,
    read_fraction,
    read_int,
    tagged,
)
from finite_robust.storage.packing import FLOATS, INTEGERS, read_array

_NUMBERS: dict[str, Callable[[object], object]] = {
    "int": read_int,
    "fraction": read_fraction,
    "float": read_float,
}
_KEY_TAGS = (*KINDS, "Space", *_NUMBERS, "constant", "tuple", "frozenset")
_TAGS = (*_KEY_TAGS, "set", "dict")


class Reader:
    """Reads the values of one file, after its spaces."""

    def __init__(self) -> None:
        self._spaces: list[Space] = []

    def add_space(self, node: object) -> None:
        tag, body = tagged(node, ("points", "line", "grid", "cube", "point_cloud"))
        if tag == "points":
            space = Space(map(self.key, listed(body, "the points")))
        elif tag == "point_cloud":
            space = point_cloud(self._coordinates(body))
        elif tag == "grid":
            space = grid(*(read_count(side, "a side", 1) for side in listed(body, "the sides")))
        else:
            space = (line if tag == "line" else cube)(read_count(body, f"the size of a {tag}", 1))
        self._spaces.append(space)

    def _coordinates(self, node: object) -> object:
        if isinstance(node, list):
            rows = [[self.key(x) for x in listed(row, "a point's coordinates")] for row in node]
            for x in (x for row in rows for x in row if not isinstance(x, Real)):
                raise InvalidInputError(f"a coordinate must be a number, not {brief(x)}")
            return rows
        size, axes, array = keyed(node, "size", "axes", "array")
        shape = read_count(size, "the size", 1), read_count(axes, "the number of axes", 1)
        within("points", shape[0], "this point cloud has")
        values = read_array(array, math.prod(shape), INTEGERS + FLOATS).reshape(shape)
        return values.astype("int64") if values.dtype.kind == "i" else values

    def _space(self, node: object) -> Space:
        place = read_count(node, "the position of a space")
        if place >= len(self._spaces):
            known = plural(len(self._spaces), "space")
            raise InvalidInputError(f"there is no space {brief(place)}: it has {known}, from 0 on")
        return self._spaces[place]

    def key(self, node: object) -> Hashable:
        """A point, a label, a member of a set or a key of a dict."""
        return self.value(node, key=True)  # type: ignore[no-any-return]

    def value(self, node: object, *, key: bool = False) -> Any:
        if type(node) is list:
            return tuple(map(self.key, node)) if key else list(map(self.value, node))
        if type(node) is dict:
            return self._tagged(*tagged(node, _KEY_TAGS if key else _TAGS), key)
        if type(node) is float and not math.isfinite(node):
            raise InvalidInputError(f"a number reads as {node}, which JSON does not have")
        return node

    def _tagged(self, tag: str, body: Any, key: bool) -> object:
        if tag in _NUMBERS:
            return _NUMBERS[tag](body)
        if tag == "constant":
            if body != "ABSTAIN":
                raise InvalidInputError(f"the constant {brief(body)} is unknown")
            return ABSTAIN
        if tag == "Space":
            return self._space(body)
        if tag in KINDS:
            space, *parts = keyed(body, "space", *KINDS[tag])
            return Assembler(self._space(space), self.key).build(tag, parts)
        items = listed(body, f"a {tag}")
        if tag == "tuple":
            return tuple(map(partial(self.value, key=key), items))
        if tag == "dict":
            pairs = [listed(pair, "an entry of a dict", 2) for pair in items]
            keys = once_each((self.key(k) for k, _ in pairs), "the key")
            return dict(zip(keys, (self.value(v) for _, v in pairs), strict=True))
        return (set if tag == "set" else frozenset)(once_each(map(self.key, items), "the member"))
