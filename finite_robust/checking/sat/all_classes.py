"""A claim about sizes and dimensions, searched on all classes of each small space.

A SAT solver proposes classes, and the claim runs on them. If it holds, then it holds on all classes
that give the same answers to its questions, so these are ruled out together. A size is covered when
the solver has nothing left to propose. The claim is also run on answers that are only supposed, so
that the solver need not decide whether answers can occur on which the claim would hold anyway.
"""

from __future__ import annotations

from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from time import monotonic
from typing import Any

from finite_robust.checking.domains import Domain, Drawn, Free, any_set, every_combination
from finite_robust.checking.sat.circuit import Circuit, Unencodable, ignores
from finite_robust.checking.sat.observed_objects import Observation, Observations, observing
from finite_robust.checking.tally import Tally, Values
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space

MOST_POINTS = 8
_MOST_SUPPOSED = 3000
_SLICE = 2 * 10**6
"""z3's resource count for one call, after which the deadline and Ctrl-C get their turn."""


def _is_unknown(domain: Domain) -> bool:
    kinds = HypothesisClass, Perturbation
    return isinstance(domain, Free) and domain.sequence is None and domain.of in kinds


def applies(domains: Mapping[str, Domain]) -> bool:
    """Whether there is a class with two labels, and the other arguments can be listed in full."""
    free = [domain for domain in domains.values() if isinstance(domain, Free)]
    return (
        any(d.of is HypothesisClass and len(d.labels) == 2 for d in free)
        and all(_is_unknown(d) for d in free if d.of is HypothesisClass)
        and not any(d.kind.only or d.any_length for d in free)
        and not any(isinstance(domain, Drawn) for domain in domains.values())
    )


class AllClasses:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._domains: list[Any] = list(tally.domains.values())
        self._unknown = [place for place, d in enumerate(self._domains) if _is_unknown(d)]
        self._steps = self._search()
        self.covered = 0
        """No instance of up to this many points refutes the claim, with classes in any order."""
        self.finished = False
        """Whether it can do no more: the claim has failed, or has looked inside a class."""

    def search(self, points: int, deadline: float, steps: float) -> None:
        """Go on until `points` is covered. A step is one run of the claim, or less than a slice."""
        while self.covered < points and not self.finished and steps > 0 and monotonic() < deadline:
            cost = next(self._steps, None)
            self.finished, steps = cost is None, steps - (cost or 0)

    def _search(self) -> Iterator[int]:
        others = [d for place, d in enumerate(self._domains) if place not in self._unknown]
        for size in range(1, MOST_POINTS + 1):
            space = any_set(size)
            classes = _Proposer(space, self._tally.claim.labels, self._tally.classes[0])
            for known in every_combination(others, space):
                try:
                    if not (yield from self._cover(classes, known)):
                        return
                except Unencodable:
                    return
            self.covered = size
            yield 0

    def _cover(self, classes: _Proposer, known: Values) -> Generator[int, None, bool]:
        """Whether the claim holds on all classes, with these values of its other arguments."""
        tally, seen = self._tally, set()
        classes.start_case()
        has_supposed = False
        while (found := classes.solve()) is not False:
            yield 1 if found else 200
            if found is None:
                continue
            values = list(known)
            for place in self._unknown:
                values.insert(place, classes.value(place, self._domains[place].of))
            notes = Observations()
            if tally.refutes(tuple(values), observing(tally.function, self._unknown, notes)):
                return False
            facts = frozenset(notes.facts)
            if notes.opened or tally.ending is None or facts in seen:
                return False
            seen.add(facts)
            classes.rule_out(notes.facts)
            # Until the premises have been met, an instance within them is wanted.
            if tally.met and not has_supposed:
                has_supposed = True
                supposed = islice(self._suppose(tuple(values)), _MOST_SUPPOSED)
                for runs, harmless in enumerate(supposed):
                    if harmless is not None:
                        classes.rule_out(harmless)
                    yield runs % 10 == 0
        return True

    def _suppose(self, values: Values) -> Iterator[list[Observation] | None]:
        """For each series of answers that the claim might get: the facts, if it then holds."""
        size = self._tally.points_of(values)
        waiting: list[dict[Any, int]] = [{}]
        while waiting:
            notes = Observations(supposed=waiting.pop())
            observed = observing(self._tally.function, self._unknown, notes)
            try:
                holds = self._tally.ending_of(observed, values)
            except Exception:
                holds = False
            yield [*notes.facts] if holds and not notes.opened else None
            known = dict(notes.supposed)
            for question, about, answer in [] if notes.opened else [*notes.facts][len(known) :]:
                others = (other for other in _answers(question, size) if other != answer)
                waiting += [known | {(question, about): other} for other in others]
                known[question, about] = answer


def _answers(question: str, size: int) -> range:
    if question.endswith("dimension"):
        return range(-1, size + 1)
    return range(2**size + 1 if question in ("len", "growth_function") else 2)


class _Proposer:
    """The SAT solver for one space. What it rules out holds for the present case alone."""

    def __init__(self, space: Space, labels: Sequence[int], place: int) -> None:
        import z3

        self._z3, self._space, self._circuit = z3, space, Circuit(space, labels)
        self._context = z3.Context()
        self._solver = z3.SolverFor("QF_FD", ctx=self._context)
        self._solver.set(ctrl_c=False, rlimit=_SLICE)
        self._cases = 0
        first = partial(self._circuit.is_first, ("argument", place))
        self._forms = [self._circuit.switch(first(flipping)) for flipping in (False, True)]

    def start_case(self) -> None:
        self._cases += 1
        self._case = self._circuit.variable(f"case{self._cases}")
        self._symmetries = {False, True}

    def rule_out(self, facts: Collection[Observation]) -> None:
        circuit = self._circuit
        self._symmetries = self._symmetries.intersection(*map(ignores, facts))
        same = circuit.every([self._case, *map(circuit.says, facts)])
        circuit.lines.append(f"(assert (not {same}))")

    def solve(self) -> bool | None:
        """Whether something is left to propose. None if this slice of work did not tell."""
        self._solver.from_string("\n".join(self._circuit.lines))
        self._circuit.lines.clear()
        switches = [self._case, *(self._forms[flipping] for flipping in sorted(self._symmetries))]
        answer = self._solver.check(*(self._z3.Bool(name, self._context) for name in switches))
        if answer == self._z3.sat:
            self._model = self._solver.model()
        return None if answer == self._z3.unknown else bool(answer == self._z3.sat)

    def value(self, place: int, kind: type) -> HypothesisClass | Perturbation:
        origin, space = ("argument", place), self._space
        if kind is HypothesisClass:
            members = self._circuit.members(origin).items()
            return HypothesisClass(space, [row for row, name in members if self._holds(name)])
        edges = self._circuit.edges(origin)
        return Perturbation(lambda x: [z for z in space if self._holds(edges[x, z])], space=space)

    def _holds(self, name: str) -> bool:
        variable = self._z3.Bool(name, self._context)
        return bool(self._z3.is_true(self._model.eval(variable, model_completion=True)))
