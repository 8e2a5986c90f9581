"""The solver engine: a proof for every finite space, or a search through the small ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from math import inf
from time import monotonic, process_time

from finite_robust.checking.domains import Free
from finite_robust.checking.proofs.proof import Proof
from finite_robust.checking.solver.back.prover import NoProof, prove
from finite_robust.checking.solver.back.session import NoAnswer, Session
from finite_robust.checking.solver.explanations import explain
from finite_robust.checking.solver.front.reading import Reading, Unreadable, cases, read
from finite_robust.checking.solver.logic.obligations import Argument, Obligation
from finite_robust.checking.solver.logic.terms import FALSE, TooLarge
from finite_robust.checking.solver.small_instances import Disagreement, SmallInstances, conclusions
from finite_robust.checking.solver.supremum import Supremum, supremum
from finite_robust.checking.tally import Tally

_WORK_FOR_ONE = 3
"""The budget of one obligation, in seconds of an idle machine. `seconds=` may raise it."""
_WORK_FOR_ALL = 30
_LONGEST_READING = 8
"""Seconds of processor time, for formulas that grow faster than the steps that make them."""
_CROSS_CHECKED_POINTS = 2
_FEW_POINTS, _MOST_POINTS = 3, 12
_DISAGREES = "it does not do the same on concrete objects"


def _work_until(deadline: float) -> float:
    return max(_WORK_FOR_ONE, (deadline - monotonic()) / 4 if deadline < inf else 0)


class Solving:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.proof: Proof | None = None
        self.obstacle = ""
        """Why there is no proof."""
        self.impossible = False
        """Whether no instance on any space meets the premises."""
        self.premises: dict[str, None] = {}
        self._session = Session()
        self._is_trusted = True
        self._deadline = inf

    def _read(self, *, any_length: bool) -> list[Reading]:
        """No readings, if the claim is outside the whitelist."""
        end = process_time() + _LONGEST_READING

        def is_late() -> bool:
            return process_time() > end or monotonic() > self._deadline

        try:
            found = [
                read(self.tally.claim, c, by_induction=any_length, is_late=is_late)
                for c in cases(self.tally.domains, any_length=any_length)
            ]
        except Unreadable as reason:
            self.obstacle = self.obstacle or str(reason)
            return []
        for reading in found:
            self.premises |= reading.premises
        return found

    @cached_property
    def _whole(self) -> list[Reading]:
        """The claim as it is meant, with lists of every length."""
        return self._read(any_length=True)

    @property
    def _is_inductive(self) -> bool:
        return any(reading.inductions for reading in self._whole)

    @cached_property
    def _short(self) -> list[Reading]:
        domains = self.tally.domains.values()
        has_lists = any(isinstance(domain, Free) and domain.any_length for domain in domains)
        is_plain = not has_lists and not self._is_inductive
        return self._whole if is_plain else self._read(any_length=False)

    @cached_property
    def _small(self) -> SmallInstances:
        return SmallInstances(self._session, self.tally, self._short)

    @property
    def covered(self) -> int:
        """No instance of up to this many points refutes the claim, longer lists aside."""
        return self._small.covered if "_small" in vars(self) and self._is_trusted else 0

    @property
    def finished(self) -> bool:
        """Whether `search` can do no more."""
        return not (self._short and self._is_trusted) or self._small.finished

    @contextmanager
    def _working(self) -> Iterator[None]:
        try:
            with self._session:
                yield
        except (Disagreement, RecursionError, TooLarge) as error:
            self.proof, self._is_trusted = None, False
            self.obstacle = (
                _DISAGREES if type(error) is Disagreement else "its formulas grow too large"
            )

    def search(self, points: int, deadline: float, work: float = inf) -> None:
        """Go on through the sizes, until an instance fails or `points` is done."""
        with self._working():
            if not self.finished:
                self._session.allow(work, deadline)
                self._small.search(points)
                if not self.tally.met and self.tally.counterexample is None:
                    self._small.meet_the_premises(range(1, self.covered + 1))

    def prove(self, deadline: float) -> None:
        """Look for a proof, and for an instance that meets the premises."""
        self._deadline = deadline
        with self._working():
            if not self._whole or not (self._short or self._is_inductive):
                return
            work = _work_until(deadline)
            # The search on small spaces shares only the front end with the proof, and checks it.
            self._session.allow(_WORK_FOR_ONE / 20, deadline)
            self._small.search(_CROSS_CHECKED_POINTS)
            if self.tally.counterexample is None:
                with Session() as session:  # its own, so that what came before changes nothing
                    arguments = self._arguments(session, work, deadline)
                if arguments is not None:
                    self._witness(work, deadline)
                    self.proof = self._proof_of(arguments)

    def _arguments(self, session: Session, work: float, deadline: float) -> list[Argument] | None:
        arguments, left = [], max(work, _WORK_FOR_ALL)
        for reading in self._whole:
            for obligation in reading.obligations:
                session.allow(min(work, left), deadline)
                try:
                    arguments.append(prove(session, obligation))
                except (NoProof, NoAnswer) as failure:
                    gave_up = isinstance(failure, NoAnswer)
                    self.obstacle = explain(session, reading, obligation, gave_up)
                    return None
                left -= min(work, left) - session.work_left
        return arguments

    def _proof_of(self, arguments: list[Argument]) -> Proof:
        unknowns = {name: u for reading in self._whole for name, u in reading.unknowns.items()}
        inductions = tuple(loop for reading in self._whole for loop in reading.inductions)
        return Proof(self.tally.claim.name, tuple(unknowns.values()), tuple(arguments), inductions)

    def _witness(self, work: float, deadline: float) -> None:
        """Find an instance that meets the premises, or show that there is none."""
        self._session.allow(work, deadline)
        if self.tally.met or self._small.meet_the_premises(range(1, _FEW_POINTS + 1)):
            return
        with suppress(NoProof, NoAnswer):
            for reading in self._whole:
                for obligation in conclusions(reading):
                    prove(self._session, Obligation(obligation.premises, FALSE, "conclusion"))
            self.impossible = True
            return
        self._session.allow(work, deadline)
        self._small.meet_the_premises(range(_FEW_POINTS + 1, _MOST_POINTS + 1))

    def maximize(self, deadline: float) -> Supremum | None:
        """The exact supremum of an objective, if it can be proved. The best instance is run."""
        with self._working():
            if self._short:
                work = _work_until(deadline)
                return supremum(self._session, self.tally, self._short, self._whole, work, deadline)
        return None
