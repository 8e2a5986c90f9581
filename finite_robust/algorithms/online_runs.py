"""The rounds of Algorithm 3 of MHS20: how each tests a predictor, and what a run records."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NoReturn, TypeAlias

from finite_robust import bounds
from finite_robust.algorithms.mistake_oracle import CheckedOracle, MistakeOracle, Oracle
from finite_robust.algorithms.realizability import conflict, require_realizable
from finite_robust.chance.chains import Trace
from finite_robust.chance.choices import Chance
from finite_robust.chance.details import Detail
from finite_robust.chance.refusals import refuse
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.errors import BrokenPromiseError, InvalidInputError, NotRealizableError
from finite_robust.exact import Number, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import brief, plural
from finite_robust.formatting.views import Record, Viewable
from finite_robust.size_limits import within

StopReason: TypeAlias = Literal["streak", "mistakes"]


def read_streak(M: int, epsilon: Number | None, delta: Number | None, streak: int | None) -> int:
    """L, from the options of `learn_with_mistake_oracle`."""
    within("rounds", M + 1, "with this mistake bound, a run may take")
    if streak is None and epsilon is not None and delta is not None:
        streak = bounds.streak_length(mistake_bound=M, epsilon=epsilon, delta=delta)
    elif streak is not None and epsilon is None and delta is None:
        streak = whole(streak, "streak", least=1)
    else:
        raise InvalidInputError("give either both epsilon= and delta=, or the length of a streak=")
    return within("rounds", streak, "a streak has")


class Streaks:
    """The M·L draws of a run, of which each predictor may use L."""

    def __init__(self, oracle: Oracle, data: Data, M: int, L: int, rng: Chance) -> None:
        self._ask = CheckedOracle(oracle, data.space)
        if isinstance(oracle, MistakeOracle):
            require_realizable(data, oracle.U)  # the draws might never show it
        self._data, self._M, self._L, self._rng, self._draws = data, M, L, rng, 0
        self._first_mistake = rng.reusable(self._search)
        self._collapsed = rng.detail(0).collapsed
        self.progress = Progress("Mistake oracle", None, "draws")

    def test(self, h: Classifier, t: int) -> OnlineRound:
        # The first M rounds cannot exhaust the budget. `law` knows only that each took one draw.
        before = self._draws
        most = min(self._L, self._M * self._L - (t if self._collapsed else before))
        example, z = (most and self._first_mistake(h, most)) or (None, None)
        draws = self._rng.detail(self._draws - before, "the number of draws")
        return OnlineRound(h, example, z, draws)

    def _search(self, rng: Chance, h: Classifier, most: int) -> tuple[Any, Any] | None:
        if most > 1:
            # In halves, so that `law` explores about 2·log₂ L lengths and not L draws.
            half = most // 2
            return self._first_mistake(h, half) or self._first_mistake(h, most - half)
        x, y = rng.choice(self._data)
        self._draws += 1
        self.progress.advance()
        z = self._ask(h, x, y, rng)
        return None if z is None else ((x, y), z)

    def blame(self, fault: str, rounds: Sequence[OnlineRound]) -> NoReturn:
        """Raise the error of a run whose last mistake the learner could not take."""
        earlier: dict[Hashable, Any] = {}
        last, M = rounds[-1], self._M
        where = f"{brief(last.attack)}, the oracle's attack on the example {brief(last.example)}"
        error: NotRealizableError | BrokenPromiseError
        if fault:
            error = NotRealizableError(f"the online learner cannot fit {where}: {fault}")
        else:
            error = BrokenPromiseError(
                f"the online learner made {plural(M + 1, 'mistake')}, and its mistake bound is "
                f"{M}. The last, in round {M}, was at {where}. Either the bound is too small, or "
                "no member of the learner's class is robustly right on the data"
            )
        for r in rounds:
            other = earlier.setdefault(r.attack, r.example)
            if r.example is not None and other[1] != r.example[1]:
                error = conflict(r.attack, other, r.example)
        if self._collapsed and not fault:
            refuse(error)  # its probability depends on the draws left, which `law` dropped
        raise error


@dataclass(frozen=True, repr=False)
class OnlineRound(Record):
    """One predictor, tested on fresh examples until the oracle finds a mistake."""

    hypothesis: Classifier
    example: tuple[Any, Any] | None
    """The (x, y) on which it was not robust, or None if it survived."""
    attack: Any
    """The oracle's z in U(x), or None. The learner was updated on (z, y)."""
    _draws: Detail[int]

    @property
    def draws(self) -> int:
        """The examples that it was tested on, each with one oracle call. Not under `law`."""
        return self._draws.value

    def __repr__(self) -> str:
        if self.example is None:
            return "<OnlineRound: no mistake found>"
        return f"<OnlineRound: {brief(self.example)} attacked at {brief(self.attack)}>"


@dataclass(frozen=True, repr=False)
class OnlineRun(Viewable):
    """A run of `learn_with_mistake_oracle`. It prints as a table of its rounds."""

    predictor: Classifier
    learner_calls: int
    """The learner's updates, one for each mistake."""
    stop_reason: StopReason
    """It is "mistakes" if the learner has made all that its bound allows, and else "streak"."""
    streak: int
    """L, the number of examples in a row that a predictor must survive."""
    _trace: Trace[OnlineRound]
    name: ClassVar[str] = "Mistake oracle"

    @property
    def rounds(self) -> tuple[OnlineRound, ...]:
        """One for each predictor. Under `law`, reading them adds a branch per history."""
        return self._trace.value

    @property
    def draws(self) -> int:
        """The examples that were drawn, at most M·L. Not under `law`."""
        return sum(r.draws for r in self.rounds)

    @property
    def oracle_calls(self) -> int:
        """One for each draw. Not under `law`."""
        return self.draws

    def _view(self) -> list[Block]:
        ending = f"then a streak of {self.streak}"
        if self.stop_reason == "mistakes":
            ending = "all that the mistake bound allows"
        rows = (
            [t, r._draws, *(map(brief, (r.example, r.attack)) if r.example else ("none", "none"))]
            for t, r in enumerate(self.rounds)
        )
        table = Table(["round", "draws", "not robust on", "attack"], rows, len(self.rounds))
        return [f"Mistake oracle: {plural(self.learner_calls, 'update')}, {ending}", table]
