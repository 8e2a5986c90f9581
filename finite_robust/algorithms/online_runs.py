"""What a run of Algorithm 3 of MHS20 records."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

from finite_robust.chance.chains import Trace
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import brief, plural
from finite_robust.formatting.views import Record, Viewable

StopReason: TypeAlias = Literal["streak", "mistakes"]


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
