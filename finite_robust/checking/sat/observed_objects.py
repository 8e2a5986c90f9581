"""Classes and perturbations that note what a claim asks of them.

A claim that asks a class only for its size and its dimensions cannot depend on the order of the
members, and does the same on every class that gives the same answers.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from finite_robust.core.classifier import Classifier
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.dimensions.questions import Questioned
from finite_robust.errors import UnmetPremiseError

Origin = tuple[Any, ...]
"""How an object was made: ("argument", its place), ("known", itself), or a method and operands."""


class Observation(NamedTuple):
    question: str
    about: tuple[Hashable, ...]
    """The origin of the object, and the other arguments of the question."""
    answer: int


@dataclass
class Observations:
    facts: dict[Observation, None] = field(default_factory=dict)
    opened: bool = False
    """Whether the claim looked inside an object, so that it knows more than the facts."""
    supposed: dict[tuple[str, tuple[Hashable, ...]], int] = field(default_factory=dict)
    """Answers to give in place of the true ones."""

    def note(self, question: str, about: tuple[Hashable, ...], answer: Any) -> Any:
        answer = self.supposed.get((question, about), answer)
        self.facts[Observation(question, about, answer)] = None
        return answer


def _origin(value: Any) -> Origin:
    return (
        value.origin
        if isinstance(value, ObservedClass | ObservedPerturbation)
        else ("known", value)
    )


def _plain(value: Any) -> Any:
    return value.plain if isinstance(value, ObservedClass | ObservedPerturbation) else value


class ObservedClass(Questioned):
    """Every method that is not written here reads the table, and so counts as a look inside."""

    __slots__ = ("_notes", "origin", "plain")

    def __init__(self, plain: HypothesisClass, origin: Origin, notes: Observations) -> None:
        self._space, self.plain, self.origin, self._notes = plain.space, plain, origin, notes

    @property
    def _table(self) -> Any:  # type: ignore[override]
        self._notes.opened = True
        return self.plain.table

    def answer(self, dimension: Callable[..., int], **arguments: Any) -> int:
        value = dimension(self.plain, **{name: _plain(given) for name, given in arguments.items()})
        others = (_origin(given) for name, given in arguments.items() if name != "seconds")
        return int(self._notes.note(dimension.__name__, (self.origin, *others), value))

    def __len__(self) -> int:
        return int(self._notes.note("len", (self.origin,), len(self.plain)))

    def __contains__(self, h: object) -> bool:
        if not isinstance(h, Classifier) or h.space != self.space:
            return super().__contains__(h)
        return bool(self._notes.note("contains", (self.origin, _origin(h)), h in self.plain))

    def _made(self, method: str, plain: HypothesisClass, *operands: Any) -> HypothesisClass:
        return ObservedClass(plain, (method, self.origin, *map(_origin, operands)), self._notes)

    def __or__(self, other: HypothesisClass) -> HypothesisClass:
        return self._made("union", self.plain | _plain(other), other)

    def __ror__(self, other: HypothesisClass) -> HypothesisClass:
        return self._made("union", _plain(other) | self.plain, other)

    def __and__(self, other: HypothesisClass) -> HypothesisClass:
        return self._made("intersection", self.plain & _plain(other), other)

    def __sub__(self, other: HypothesisClass) -> HypothesisClass:
        return self._made("difference", self.plain - _plain(other), other)

    def restrict(self, points: Iterable[Hashable]) -> HypothesisClass:
        region = Region(self.space, points)
        places = tuple(map(self.space.index_of, region))
        return self._made("restrict", self.plain.restrict(region), places)

    def majorities(self, k: int) -> HypothesisClass:
        return self._made("majorities", self.plain.majorities(k), k)


class ObservedPerturbation(Perturbation):
    __slots__ = ("_notes", "origin", "plain")

    def __init__(self, plain: Perturbation, origin: Origin, notes: Observations) -> None:
        self._space, self.plain, self.origin, self._notes = plain.space, plain, origin, notes
        self._inverse = self._overlap = None

    @property
    def _relation(self) -> Any:  # type: ignore[override]
        self._notes.opened = True
        return self.plain.relation

    def is_reflexive(self) -> bool:
        return bool(self._notes.note("is_reflexive", (self.origin,), self.plain.is_reflexive()))

    def is_symmetric(self) -> bool:
        return bool(self._notes.note("is_symmetric", (self.origin,), self.plain.is_symmetric()))


def observing(
    function: Callable[..., Any], places: Collection[int], notes: Observations
) -> Callable[..., Any]:
    """The function, with the arguments at these places watched."""

    def watch(value: Any, place: int) -> Any:
        if isinstance(value, tuple):
            return tuple(watch(item, place) for item in value)
        kind = ObservedClass if isinstance(value, HypothesisClass) else ObservedPerturbation
        return kind(value, ("argument", place), notes)

    def watched(*values: Any) -> Any:
        try:
            return function(*[watch(v, i) if i in places else v for i, v in enumerate(values)])
        except UnmetPremiseError:
            raise
        except Exception:
            notes.opened = True  # the tally asks again, with plain objects
            raise

    return watched
