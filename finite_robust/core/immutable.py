"""What all the objects share: they never change, and they keep their inner names to themselves."""

from abc import ABCMeta
from collections.abc import Mapping
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, Self

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.views import Viewable

INNER = frozenset(
    {
        # A space: between points, their indices, and bits.
        *("point_at", "points_at", "find_index", "index_of", "indices_of", "by_name"),
        *("bits_of", "region_of", "full_bits", "empty_bits", "relations", "require_same"),
        *("per_point", "singleton", "has_distances", "is_cube", "rows", "dense_size"),
        # What a region, a perturbation, a classifier and a class are made of.
        *("bits", "relation", "by_label", "preimage", "codes", "table", "member_at"),
        # What a table shows at a point, and of a region.
        *("cell_at", "names"),
        # Data: whole weights for each label, over a total.
        *("weights", "total", "from_parts", "share", "counts", "draw_one"),
    }
)
"""The names that the library's packages use on each other's objects. `dir` and `help` omit them."""


class _ImmutableError(InvalidInputError, AttributeError, TypeError):
    """Also the errors that Python expects of a missing method and of an assignment to an item."""


class _Absent:
    """Stands for a method that would change the object, and names the call to use."""

    def __init__(self, name: str, advice: str) -> None:
        self._name, self._advice = name, advice

    def __get__(self, instance: object, owner: type) -> Self:
        if instance is None:
            return self
        raise _ImmutableError(
            f"this object never changes, so it has no {self._name}: {self._advice} gives a new one"
        )


def _public(cls: type, names: Any) -> list[str]:
    return [n for n in names if n not in INNER and not isinstance(getattr(cls, n, None), _Absent)]


class _Discreet(ABCMeta):
    __instancecheck__ = type.__instancecheck__  # faster, and no class is registered with ours

    def __dir__(cls) -> list[str]:
        return _public(cls, super().__dir__())


class Immutable(Viewable, metaclass=_Discreet):
    """A value. `_instead` maps the mutations that users try to the edit that returns a new one."""

    __slots__ = ()
    _instead: ClassVar[Mapping[str, str]] = {}
    """Each key lists names of methods, and `[]=` or `del` for the two statements on items."""

    def __init_subclass__(cls) -> None:
        for names, advice in vars(cls).get("_instead", {}).items():
            for name in names.split():
                if name.isidentifier() and name != "del":
                    setattr(cls, name, _Absent(name, advice))

    def __dir__(self) -> list[str]:
        return _public(type(self), super().__dir__())

    def _refuse_statement(self, statement: str) -> NoReturn:
        edits = [advice for names, advice in self._instead.items() if statement in names.split()]
        advice = " or ".join(edits or self._instead.values())
        raise _ImmutableError(f"this object never changes: {advice} gives a new one")

    def __setitem__(self, key: object, value: object) -> NoReturn:
        self._refuse_statement("[]=")

    def __delitem__(self, key: object) -> NoReturn:
        self._refuse_statement("del")

    def _read_alike(self: Any, contents: object) -> Any:
        """The object that its constructor makes of these contents, on our space."""
        return type(self)(self._space, contents)

    def _equals_typed(self, other: object) -> bool:
        """`==` with plain contents, as in h == "--+", asks whether they spell this object."""
        if not isinstance(other, str | list | tuple | dict | np.ndarray):
            return NotImplemented  # type: ignore[no-any-return]
        try:
            spelled = self._read_alike(other)
        except InvalidInputError:
            return False
        return bool(self == spelled)


def read_only(name: str) -> Any:
    """An attribute that shows the slot `_name`, and cannot be assigned."""
    return property(attrgetter(f"_{name}"))
