"""What a run of α-Boost records."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Literal, TypeAlias

from finite_robust.algorithms.hit_counts import Ledger
from finite_robust.algorithms.replay import Moment
from finite_robust.chance.chains import Trace
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Record, Viewable

Until: TypeAlias = Literal["zero-loss", "margin", "schedule"]
StopReason: TypeAlias = Until | Literal["rounds"]

_ENDINGS = {
    "zero-loss": "to a vote with no loss",
    "margin": "to 5/9 of the votes for each example",
    "schedule": "the whole schedule",
    "rounds": "all that were allowed",
}


@dataclass(frozen=True, repr=False)
class AlphaBoostRound(Record):
    """Round t of α-Boost: the try that was accepted."""

    hypothesis: Classifier
    """hₜ."""
    error: Fraction
    """Its exact loss under Dₜ, which is at most 1/3."""
    tries: int
    learner_calls: int
    """Those of all its tries."""
    projected: Sample | None
    """In `robustify`, Lₜ: the examples of S behind the sample."""
    _moment: Moment
    _multiplier: Fraction
    _sample: Detail[Sample] | None
    _inner: Detail[Any] | None
    _also = ("weights",)

    @property
    def _ledger(self) -> Ledger:
        return self._moment.ledger

    @property
    def weights(self) -> LabeledDistribution:
        """Dₜ, rebuilt from the hit counts. With a sampling oracle, the mass of each U(x)."""
        return self._ledger.weights(self._multiplier)

    @property
    def perturbation(self) -> Perturbation | None:
        """U if the run boosts the robust loss, and else None."""
        return getattr(self._ledger, "U", None)

    def loss(self, h: Classifier) -> Fraction:
        """The loss of any classifier under Dₜ."""
        return self._ledger.error(h, self.weights, self._multiplier)

    @property
    def sample(self) -> Sample | None:
        """What was drawn from Dₜ, or None if nothing was. Not under `law`.

        With a sampling oracle, a round of `robustify` draws only `projected`.
        """
        return self._sample.value if self._sample else None

    @property
    def inner(self) -> Any:
        """The run that made hₜ: `zero_robust_loss` in `robustify`, RoBoost in `two_layer_boost`."""
        return self._inner.value if self._inner else None

    def __repr__(self) -> str:
        counts = f"tries={self.tries}, learner_calls={self.learner_calls}"
        return f"AlphaBoostRound(error={short(self.error)}, {counts})"


@dataclass(frozen=True, repr=False)
class AlphaBoostRun(Viewable):
    """A run of α-Boost. It prints as a table of its rounds."""

    predictor: Classifier
    """The majority of `votes`. With no examples there is no round, and it abstains."""
    learner_calls: int
    stop_reason: StopReason
    """What `until` asked for, or "rounds" if the run was cut short by `rounds`."""
    multiplier: Fraction
    """e^(−2α), the factor on the weight of an example that a round gets right."""
    _trace: Trace[AlphaBoostRound]
    _kept: tuple[int, ...] | None
    name: ClassVar[str] = "α-Boost"
    _name: ClassVar[str] = "α-Boost"

    @property
    def sparsified(self) -> bool:
        """Whether the run boosted an inflated set, and then kept some of its rounds."""
        return self._kept is not None

    @property
    def rounds(self) -> tuple[AlphaBoostRound, ...]:
        """Under `law`, reading them adds a branch per history."""
        return self._trace.value

    @property
    def kept(self) -> tuple[int, ...]:
        """The rounds that vote: all, unless the run sparsifies. One may vote several times."""
        return tuple(range(len(self.rounds))) if self._kept is None else self._kept

    @property
    def votes(self) -> tuple[Classifier, ...]:
        """The hypotheses of those rounds."""
        return tuple(self.rounds[t].hypothesis for t in self.kept)

    def _view(self) -> list[Block]:
        rounds, kept = self.rounds, self.kept
        headers = ["round", "error", "tries", "learner calls", "votes"]
        rows = (
            [t, short(r.error), r.tries, r.learner_calls, kept.count(t)]
            for t, r in enumerate(rounds)
        )
        title = f"{self._name}: {plural(len(rounds), 'round')}, {_ENDINGS[self.stop_reason]}"
        return [title, Table(headers, rows, len(rounds))]


def short(error: Fraction) -> str:
    """An error as text: the weights of late rounds have hundreds of digits."""
    return str(error) if error.denominator < 10**9 else f"≈{float(error):.6g}"
