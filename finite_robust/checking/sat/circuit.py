"""What a claim has been told about its classes, as a formula for a SAT solver."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import Any

from finite_robust.checking.sat.observed_objects import Observation, Origin
from finite_robust.core.classifier import Classifier
from finite_robust.core.geometry import line
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.space import Space
from finite_robust.core.vote import majority
from finite_robust.dimensions.formulas import Formulas, Row

_MOST_VOTES = 10**4


class Unencodable(Exception):  # noqa: N818
    """The formula would be too large, or a class has other labels."""


def ignores(fact: Observation) -> set[bool]:
    """Which symmetries keep the fact, by their value of `flipping`."""

    def is_general(origin: Origin) -> bool:
        method, *operands = origin
        if method in ("union", "intersection", "difference", "majorities"):
            return all(map(is_general, operands))
        return method == "argument" or (method == "known" and isinstance(operands[0], int))

    if not all(map(is_general, fact.about)):  # type: ignore[arg-type]
        return set()
    return {False} if fact.question.startswith(("dual", "robust")) else {False, True}


class Gates:
    """The `Connectives` of SMT-LIB. Each gate gets a name, and `lines` holds the definitions."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[str, str] = {}
        self._counts = cache(self._count)

    def _gate(self, operator: str, inputs: Sequence[str]) -> str:
        formula = f"({operator} {' '.join(inputs)})"
        if formula not in self._names:
            name = self._names[formula] = self.variable(f"g{len(self._names)}")
            self.lines.append(f"(assert (= {name} {formula}))")
        return self._names[formula]

    def variable(self, name: str) -> str:
        self.lines.append(f"(declare-const {name} Bool)")
        return name

    def switch(self, condition: str) -> str:
        """A variable to assume, where the condition is wanted."""
        name = self.variable(f"switch{len(self.lines)}")
        self.lines.append(f"(assert (=> {name} {condition}))")
        return name

    def _joined(self, operator: str, conditions: Iterable[str], idle: str, final: str) -> str:
        inputs = [*dict.fromkeys(c for c in conditions if c != idle)] or [idle]
        if final in inputs:
            return final
        return inputs[0] if len(inputs) == 1 else self._gate(operator, inputs)

    def every(self, conditions: Iterable[str]) -> str:
        return self._joined("and", conditions, "true", "false")

    def some(self, conditions: Iterable[str]) -> str:
        return self._joined("or", conditions, "false", "true")

    def no(self, condition: str) -> str:
        return {"true": "false", "false": "true"}.get(condition, f"(not {condition})")

    def at_least(self, count: int, conditions: Iterable[str]) -> str:
        counts = self._counts(tuple(conditions))
        return counts[max(0, count)] if count < len(counts) else "false"

    def _count(self, conditions: tuple[str, ...]) -> list[str]:
        """For each k, whether k or more of them hold."""
        if len(conditions) < 2:
            return ["true", *conditions]
        middle = len(conditions) // 2
        halves = self._counts(conditions[:middle]), self._counts(conditions[middle:])
        ways: list[list[str]] = [[] for _ in range(len(conditions) + 1)]
        for (i, one), (j, other) in product(*map(enumerate, halves)):
            ways[i + j].append(self.every([one, other]))
        return [*map(self.some, ways)]


class Circuit(Gates):
    """A variable for each possible member of a class, and each possible edge of a perturbation."""

    def __init__(self, space: Space, labels: Sequence[Hashable]) -> None:
        super().__init__()
        self._space, self._labels = space, labels
        self.members = cache(self._members)
        self.edges = cache(self._edges)
        self._formulas = cache(self._formulas_of)
        self._reaches = cache(self._at_least)

    def is_first(self, origin: Origin, flipping: bool) -> str:
        """That no swap of two points, or else no flip of some points' labels, gives a later class.

        Each class has such a form, so the solver need not try the others.
        """
        members, size, (minus, plus) = self.members(origin), self._space.size, self._labels
        images: list[list[Row]] = []
        for some in (c for k in range(1, size + 1) for c in combinations(range(size), k)):
            if flipping and (len(some) < 3 or size < 6):
                other = {minus: plus, plus: minus}
                images.append(
                    [tuple(other[y] if x in some else y for x, y in enumerate(h)) for h in members]
                )
            elif not flipping and len(some) == 2:
                swap = dict([some, some[::-1]])
                images.append([tuple(h[swap.get(x, x)] for x in range(size)) for h in members])
        return self.every(self._not_before(members, rows) for rows in images)

    def _not_before(self, members: dict[Row, str], images: list[Row]) -> str:
        rest = "true"
        for row, image in reversed([*zip(members, images, strict=True)]):
            if row < image:
                ours, lacks = members[row], self.no(members[image])
                rest = self.every(
                    [self.some([ours, lacks]), self.some([self.every([ours, lacks]), rest])]
                )
        return rest

    def says(self, fact: Observation) -> str:
        question, (origin, *others), answer = fact
        if question in ("is_reflexive", "is_symmetric", "contains"):
            holds = self._holds(question, origin, *others)
            return holds if answer else self.no(holds)
        reaches = partial(self._reaches, question, origin, tuple(others))
        return self.every([reaches(answer), self.no(reaches(answer + 1))])

    def _holds(self, question: str, origin: Any, *others: Any) -> str:
        if question == "contains":
            return self.members(origin).get(_row(others[0][1]), "false")
        edges = self.edges(origin)
        if question == "is_reflexive":
            return self.every(edge for (x, z), edge in edges.items() if x == z)
        return self.every(self.some([self.no(edges[x, z]), edges[z, x]]) for x, z in edges)

    def _at_least(self, question: str, origin: Origin, others: tuple[Origin, ...], d: int) -> str:
        if question == "len":
            return self.at_least(d, self.members(origin).values())
        formula: Callable[..., str] = getattr(self._formulas(origin), question)
        if d < 0:
            return "true"
        # Each of these two implies its second condition, which the solver would take long to see.
        if question == "robust_shattering_dimension":
            edges, shatters = self.edges(others[0]), self._reaches("vc_dimension", origin, (), d)
            return self.every([formula(lambda x, z: edges[x, z], d), shatters])
        if question == "littlestone_dimension":
            return self.every([formula(d), self._reaches("len", origin, (), 2**d)])
        return formula(*(value for _, value in others), d)

    def _formulas_of(self, origin: Origin) -> Formulas[str]:
        members = self.members(origin)
        if not {y for row in members for y in row} <= {*self._labels, ABSTAIN}:
            raise Unencodable
        return Formulas(self, members, max(map(len, members), default=0), self._labels)

    def _edges(self, origin: Origin) -> dict[tuple[int, int], str]:
        method, given = origin
        if method == "argument":
            pairs = product(range(self._space.size), repeat=2)
            return {(x, z): self.variable(f"edge{given}_{x}_{z}") for x, z in pairs}
        pairs_of_points = product(enumerate(given.space), repeat=2)
        return {(i, j): str(z in given(x)).lower() for (i, x), (j, z) in pairs_of_points}

    def _members(self, origin: Origin) -> dict[Row, str]:
        method, first, *others = origin
        if method == "argument":
            rows = enumerate(product(self._labels, repeat=self._space.size))
            return {row: self.variable(f"member{first}_{number}") for number, row in rows}
        if method == "known":
            return dict.fromkeys(map(_row, first), "true")
        reasons: dict[Row, list[str]] = {}
        for row, reason in self._derived(method, self.members(first), others[0]):
            reasons.setdefault(row, []).append(reason)
        return {row: self.some(each) for row, each in reasons.items()}

    def _derived(
        self, method: str, ours: dict[Row, str], other: Origin
    ) -> Iterable[tuple[Row, str]]:
        """The rows of a class that is made from ours, each with a reason for it to be there."""
        if method == "restrict":
            return ((tuple(row[x] for x in other[1]), is_in) for row, is_in in ours.items())
        if method == "majorities":
            return self._votes(ours, other[1])
        theirs = self.members(other)
        if method == "union":
            return [*ours.items(), *theirs.items()]
        wanted = self.no if method == "difference" else str
        return (
            (h, self.every([is_in, wanted(theirs.get(h, "false"))])) for h, is_in in ours.items()
        )

    def _votes(self, ours: dict[Row, str], k: int) -> Iterable[tuple[Row, str]]:
        if comb(len(ours) + k - 1, k) > _MOST_VOTES:
            raise Unencodable
        for voters in combinations_with_replacement(ours, k):
            vote = tuple(map(_vote, zip(*voters, strict=True)))
            yield vote, self.every(ours[h] for h in voters)


@cache
def _vote(answers: Row) -> Hashable:
    return _row(majority([Classifier(line(1), [y]) for y in answers]))[0]


def _row(h: Classifier) -> Row:
    return tuple(map(h, h.space))
