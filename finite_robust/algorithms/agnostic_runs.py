"""What a run of the agnostic reduction records."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRound, RobustifyRun, StopReason
from finite_robust.algorithms.promises import short
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Viewable


@dataclass(frozen=True)
class Failure:
    """Examples on whose perturbations the learner could not be boosted, and its error message."""

    examples: Sample
    reason: str


@dataclass(frozen=True, repr=False)
class AgnosticRun(Viewable):
    """A run of `agnostic_robustify`. It reads like the run of Robustify inside it."""

    robustified: RobustifyRun
    """The run on the examples that were kept, which are its `.data`."""
    data: Data
    robust_risk: Fraction
    """That of the predictor, on all of the data."""
    failures: tuple[Failure, ...]
    """With no `among`, the sets that no member of the learner's class is taken to fit."""
    _calls: Detail[int]
    name: ClassVar[str] = "Agnostic Robustify"

    @property
    def predictor(self) -> Classifier:
        return self.robustified.predictor

    @property
    def rounds(self) -> tuple[AlphaBoostRound, ...]:
        return self.robustified.rounds

    @property
    def stop_reason(self) -> StopReason:
        return self.robustified.stop_reason

    @property
    def seed(self) -> int:
        return self.robustified.seed

    @property
    def compression(self) -> tuple[Sample, ...]:
        return self.robustified.compression

    @property
    def compression_size(self) -> int:
        return self.robustified.compression_size

    @property
    def learner_calls(self) -> int:
        """All of them, on the subsets that failed too. Not under `law`."""
        return self._calls.value

    @property
    def dropped(self) -> Sample:
        """The examples that the predictor was not asked to fit."""
        return Sample(self.data.space, [e for e in self.data if e not in self.robustified.data])

    def _view(self) -> list[Block]:
        dropped = plural(len(self.dropped), "example")
        title = f"{self.name}: robust risk {short(self.robust_risk)}, with {dropped} dropped"
        if not self.failures:
            return [title, *self.robustified._view()]
        title += (
            f". The learner failed on {plural(len(self.failures), 'set')} of examples: if its "
            "class fits one of them robustly, it broke its promise, and a member may do better"
        )
        rows = ([str(failure.examples), failure.reason] for failure in self.failures)
        table = Table(["failed on", "because"], rows, len(self.failures))
        return [title, table, *self.robustified._view()]
