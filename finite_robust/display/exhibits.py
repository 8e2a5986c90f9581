"""An instance of a claim as a board, with the points and attacks that decide the claim."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Protocol, TypeAlias, runtime_checkable

from finite_robust.checking.queries import Maximum
from finite_robust.checking.verdict import Verdict
from finite_robust.checking.why.reasons import Reason
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.display.boards import Arrow, Board, NamedRows, Row, value_names
from finite_robust.display.captions import number
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

_FINDINGS, _COMPUTED = 3, 4


@dataclass(frozen=True)
class Exhibit:
    instance: Mapping[str, Any]
    title: str = ""
    notes: Sequence[str] = ()
    reason: Reason | None = None
    space: Space | None = None
    marked: Mapping[str, Hashable] = field(default_factory=dict)
    """The arguments that are points."""

    def words(self) -> list[str]:
        leftovers = NamedRows([*self.instance.items()]).leftovers
        words = [*self.notes, ", ".join(f"{name} = {_text(value)}" for name, value in leftovers)]
        if self.reason is not None and self.reason.status != "holds":
            words += self.reason.lines[:1] + self.reason.findings[:_FINDINGS]
        return [*map(_unprefixed, words)]

    def board(self, extra: Sequence[Row] = ()) -> Board | None:
        """None if nothing lies on a space."""
        found = NamedRows([*self.instance.items(), *extra])
        found.spaces += [self.space] if self.space else []
        if not found.spaces:
            return None
        board = replace(found.board(), title=self.title, notes=[*self.words(), *found.notes])
        board = replace(board, names=self._names(board.space))
        # With several of a kind, there is no telling which the claim is about.
        if all(len(board.all(kind)) <= 1 for kind in (Classifier, Perturbation, Data)):
            board = board.explained()
        if self.reason is None:
            return board
        unmarked = replace(self.reason, points=(), moves=())
        return _with_reason(board, unmarked if self.reason.status == "holds" else self.reason)

    def _names(self, space: Space) -> dict[int, str]:
        names: dict[int, str] = {}
        for name, x in self.marked.items():
            i = space.index_of(x)
            names[i] = f"{name} = {names.get(i, value_names([x])[0])}"
        return names


@runtime_checkable
class HasExhibit(Protocol):
    """A workbench."""

    def exhibit(self) -> Exhibit: ...


Exhibited: TypeAlias = Verdict | Maximum | dict | HasExhibit  # type: ignore[type-arg]


def exhibit_of(subject: Exhibited) -> Exhibit:
    if isinstance(subject, dict):
        return Exhibit(subject)
    if isinstance(subject, HasExhibit):
        return subject.exhibit()
    if isinstance(subject, Maximum):
        words = "the maximum" if subject.exhaustive else "the largest value found"
        return Exhibit(subject.instance, f"{words}: {_text(subject.value)}")
    instance, relation, what = subject.counterexample, subject.violated, "a counterexample"
    if instance is None:
        instance, relation = subject.tightest_instance, subject.tightest
        what = "the tightest instance"
    if instance is None:
        raise InvalidInputError(
            f"{subject.claim} is {subject.outcome}, and has no counterexample to draw"
        )
    if relation is not None:
        what += f", where the claim reads {_text(relation.lhs)} ≤ {_text(relation.rhs)}"
    title = f"{subject.claim}: {subject.outcome}"
    return Exhibit(instance, title, [what], subject.reason, subject.space, subject.marked)


def _with_reason(board: Board, reason: Reason) -> Board:
    """The sets that the line compares get rows, and so does a graph that an attack needs."""
    space, rows = board.space, list(board.rows)
    computed = [
        (_unprefixed(name), thing)
        for name, thing in reason.objects.items()
        if thing.space == space
        and (not isinstance(thing, Perturbation) or any(U is thing for U, _ in reason.moves))
    ][:_COMPUTED]
    if computed:
        rows = [row for row in rows if not row[0].startswith("Rob(")] + computed
    board = replace(board, rows=rows)
    arrows = [*_arrows(board, reason)]
    return replace(
        board,
        arrows=arrows or board.arrows,
        highlighted=[space.index_of(x) for x in reason.points if x in space],
        colored=len(board.all(Classifier)) == 1,
    )


def _arrows(board: Board, reason: Reason) -> Iterator[Arrow]:
    for U, path in reason.moves:
        if U.space == board.space:
            graphs = [V for _, V in board.all(Perturbation)]
            alike = [V for V in graphs if V is U] + [V for V in graphs if V == U]
            x, z, *rest = board.space.indices_of(list(path))
            yield Arrow(x, z, next(iter(alike), None))
            yield from (Arrow(w, z, next(iter(alike), None), back=True) for w in rest)


def _unprefixed(code: str) -> str:
    return re.sub(r"\bfr\.", "", code).strip()


def _text(value: object) -> str:
    return number(value) if isinstance(value, Fraction) else brief(value)
