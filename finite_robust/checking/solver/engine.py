"""The solver engine: small spaces first, then a proof and ever larger spaces by turns."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING

from finite_robust.checking.domains import Drawn, Free, Listed, every_combination
from finite_robust.checking.exhaustive.listing import Stage, stages_by_size
from finite_robust.checking.solver.paths import Path, paths
from finite_robust.checking.solver.unknowns import SUPPORTED, Case, cases
from finite_robust.checking.tally import Tally
from finite_robust.formatting.progress import Progress

if TYPE_CHECKING:
    from finite_robust.checking.solver.proving import Prover
    from finite_robust.checking.solver.session import Session

_MAX_CASES = 256
_MAX_PATHS = 2000
_POINTS_BEFORE_PROOF = 3
_FIRST_TURN = 0.5
"""Seconds. Each later turn is twice as long."""
_TURNS_OF_A_PROOF = 4
_CROSS_CHECK_POINTS = 2
_CROSS_CHECK = 500
"""Concrete instances of each size. Where there are more, they are evenly spaced."""
_DISAGREES = "it does not do the same on concrete objects"


class _Obstacle(Exception):  # noqa: N818
    """The solver cannot answer for this claim, and says why."""


@dataclass
class _Traced:
    case: Case
    failing: list[Path]
    holding: list[Path]
    provers: dict[bool, Prover] = field(default_factory=dict)


class Solving:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._traced: list[_Traced] = []
        self.obstacle = ""
        """Why the solver gave no answer, or no proof."""
        self.covered = 0
        """No instance of up to this many points refutes the claim."""
        self.proof: list[str] | None = None
        self.impossible = False
        """Whether no instance on any space meets the premises."""

    def prove(self, deadline: float) -> None:
        """Look for a proof, and for an instance that meets the premises."""
        self.run(_POINTS_BEFORE_PROOF + 1, deadline)

    def search(self, points: int, deadline: float) -> None:
        """Go on through the sizes, until an instance fails or `points` is covered."""
        if self.covered and self.proof is None and self.tally.counterexample is None:
            from finite_robust.checking.solver.session import Session, Undecided

            with suppress(Undecided, _Obstacle), Session(on_wait=lambda: None) as session:
                self._search(session, points, deadline)

    def run(self, points: int, deadline: float) -> None:
        """Search up to `points`. Nothing is claimed until concrete instances have borne it out."""
        try:
            self._trace(deadline)
            from finite_robust.checking.solver.session import Session

            self._bar = Progress(f"{self.tally.claim.name}, solver", None, "points")
            with self._bar, Session(on_wait=lambda: self._bar.advance(0)) as session:
                self._solve(session, points, deadline)
        except _Obstacle as obstacle:
            self.obstacle, self.covered, self.proof = str(obstacle), 0, None

    def _trace(self, deadline: float) -> None:
        tally, domains = self.tally, []
        for name, domain in tally.domains.items():
            if isinstance(domain, Drawn):
                raise _Obstacle(f"{name} comes from a strategy")
            if isinstance(domain, Free) and domain.of not in SUPPORTED:
                raise _Obstacle(f"{name} is a {domain.of.__name__}")
            if isinstance(domain, Listed) and len(domain.items) > _MAX_CASES:
                raise _Obstacle(f"{name} has too many values")
            domains.append(domain)
        every: list[Path] = []
        for number, case in enumerate(cases(domains)):
            start = len(every)
            for path in paths(tally.claim, tally.function, case):
                every.append(path)
                if path.end == "lost" and not path.conditions:
                    raise _Obstacle(path.note)
                if len(every) > _MAX_PATHS or number >= _MAX_CASES or monotonic() > deadline:
                    lost = (path.note for path in every if path.end == "lost")
                    raise _Obstacle(next(lost, "it has too many branches to follow"))
            failing = [path for path in every[start:] if path.end in ("false", "lost")]
            holding = [path for path in every[start:] if path.end == "true"]
            self._traced.append(_Traced(case, failing, holding))
        # The first paths are those where masses are zero, and often nothing takes them.
        lost = (path.note for path in reversed(every) if path.end == "lost")
        if all(path.end in ("lost", "unmet") for path in every) and (reason := next(lost, "")):
            raise _Obstacle(reason)

    def _solve(self, session: Session, points: int, deadline: float) -> None:
        from finite_robust.checking.solver.proving import NoProof
        from finite_robust.checking.solver.session import Undecided

        provable, turn = points > _POINTS_BEFORE_PROOF, _FIRST_TURN
        with suppress(Undecided):
            self._search(session, min(points, _POINTS_BEFORE_PROOF), (monotonic() + deadline) / 2)
            if self.tally.counterexample is None:  # now, as the turns may use up all the time
                self._witness(session, points, deadline)
        while self.tally.counterexample is None and monotonic() < deadline and turn < 10**6:
            try:
                if provable:
                    self.proof = self._prove(session, False, deadline, turn)
            except NoProof:
                provable = False
            except Undecided:
                pass
            if self.proof is not None or (self.covered == points and not provable):
                break
            with suppress(Undecided):
                self._search(
                    session, points, min(deadline, monotonic() + turn) if provable else deadline
                )
            turn *= 2
        if self.tally.counterexample is None:
            with suppress(NoProof, Undecided):
                self._witness(session, points, deadline)
            if self.proof is None and points > _POINTS_BEFORE_PROOF:
                self.obstacle = "z3 ran out of time" if provable else "z3 could not find one"

    def _search(self, session: Session, points: int, deadline: float) -> None:
        """Go on through the sizes until an instance fails, or `points` is covered."""
        from finite_robust.checking.solver.instances import Finder

        while self.covered < points:
            size = self.covered + 1
            *_, stage = stages_by_size(self.tally.domains, size)
            # Where listing is quick it goes first, as its counterexample is the same with any z3.
            quick = size <= _CROSS_CHECK_POINTS and stage.count <= _CROSS_CHECK
            if quick and self._cross_check(stage):
                return
            for traced in self._traced:
                finder = Finder(session, traced.case, traced.failing, size, deadline)
                if finder.found:
                    finder.tidy()
                    if not self.tally.refutes(finder.instance()):
                        raise _Obstacle(finder.path().note or _DISAGREES)
                    return
            if size <= _CROSS_CHECK_POINTS and not quick and self._cross_check(stage):
                raise _Obstacle(_DISAGREES)
            self.covered = size
            self._bar.advance()

    def _cross_check(self, stage: Stage) -> bool:
        """Whether a concrete instance of the stage refutes the claim."""
        step = min(stage.count // _CROSS_CHECK, 10**4) | 1
        instances = every_combination(stage.domains, stage.space)
        return any(map(self.tally.refutes, islice(instances, 0, step * _CROSS_CHECK * 2, step)))

    def _prove(self, session: Session, holding: bool, deadline: float, turn: float) -> list[str]:
        """The steps that rule out the failing paths, or the holding ones.

        One question to z3 may take the turn. A proof that keeps getting answers may take a few.
        """
        from finite_robust.checking.solver.proving import Prover

        steps, deadline = [], min(deadline, monotonic() + _TURNS_OF_A_PROOF * turn)
        for traced in self._traced:
            if holding not in traced.provers:
                ruled_out = traced.holding if holding else traced.failing
                traced.provers[holding] = Prover(session, traced.case.unknowns, ruled_out)
            steps += traced.provers[holding].finish(deadline, turn)
        return steps

    def _witness(self, session: Session, points: int, deadline: float) -> None:
        """Find an instance that meets the premises, or show that there is none."""
        from finite_robust.checking.solver.instances import Finder
        from finite_robust.checking.solver.proving import NoProof
        from finite_robust.checking.solver.session import Undecided

        for size in range(1, 1 + (self.covered if self.proof is None else points)):
            for traced in self._traced:
                if self.tally.met:
                    return
                finder = Finder(session, traced.case, traced.holding, size, deadline)
                if finder.found and (self.tally.refutes(finder.instance()) or not self.tally.met):
                    raise _Obstacle(_DISAGREES)
            if size == _POINTS_BEFORE_PROOF and self.proof is not None and not self.tally.met:
                with suppress(NoProof, Undecided):
                    self._prove(session, True, deadline, 2 * _FIRST_TURN)
                    self.impossible = True
                    return
