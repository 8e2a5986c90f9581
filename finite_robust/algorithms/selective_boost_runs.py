"""What a run of `selective_boost` records."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal

from finite_robust.algorithms.hit_counts import HitCounts
from finite_robust.algorithms.promises import Promise, headline, short
from finite_robust.chance.chains import Trace
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Record, Viewable


@dataclass(frozen=True)
class Scores:
    """How often each example has scored +1, and how often −1."""

    data: Data
    gamma: Fraction
    gains: HitCounts
    losses: HitCounts

    def plus(self, gains: Mapping[Any, Region], losses: Mapping[Any, Region]) -> Scores:
        return replace(self, gains=self.gains.plus(gains), losses=self.losses.plus(losses))

    def weights(self) -> LabeledDistribution:
        # At γ = 1 a kept promise ends the run at once. After a broken one, weights must not be 0.
        gamma = self.gamma if self.gamma < 1 else Fraction(1, 2)
        return self.losses.scale(self.gains.scale(self.data, 1 - gamma), 1 + gamma)


@dataclass(frozen=True, repr=False)
class SelectiveBoostRound(Record):
    """Round t of `selective_boost`. Masses are exact, even if the learner saw a sample."""

    hypothesis: Classifier
    """hₜ, the learner's answer."""
    selective: Classifier
    """G_hₜ, this round's voter."""
    robust_region: Region
    """Where hₜ is robust to U⁻¹(U)."""
    robust_mass: Fraction
    """Its mass under Dₜ, which must be at least β."""
    error: Fraction
    """The natural risk of hₜ under Dₜ."""
    vote: Classifier
    """The vote of the rounds up to this one."""
    robust_risk: Fraction
    """That of the vote, on the original data."""
    _scores: Scores
    _sample: Detail[Sample] | None
    _also = ("weights",)

    @property
    def weights(self) -> LabeledDistribution:
        """Dₜ, rebuilt from the scores."""
        return self._scores.weights()

    @property
    def sample(self) -> Sample | None:
        """The m examples from Dₜ that the learner saw, or None if it saw Dₜ. Not under `law`."""
        return self._sample.value if self._sample else None


@dataclass(frozen=True, repr=False)
class SelectiveBoostRun(Viewable):
    """A run of `selective_boost`. It prints as a table of its rounds."""

    predictor: Classifier
    """The label of more than half of the G_hₜ that do not abstain, and ⊥ where there is none."""
    learner_calls: int
    stop_reason: Literal["zero-loss", "rounds"]
    gamma: Fraction
    """γ = β − 2·error."""
    perturbation: Perturbation
    _trace: Trace[SelectiveBoostRound]
    _promise: Promise
    name: ClassVar[str] = "Selective boost"

    @property
    def rounds(self) -> tuple[SelectiveBoostRound, ...]:
        """Under `law`, reading them adds a branch per history."""
        return self._trace.value

    @property
    def broken_promise(self) -> str | None:
        """The first round that missed β or the error, with the numbers. None if there is none."""
        return self._promise.first_broken(self.rounds)

    def _view(self) -> list[Block]:
        rounds = self.rounds
        left = short(rounds[-1].robust_risk)
        title = f"{self.name}: {plural(len(rounds), 'round')}, robust risk {left}"
        headers = ["round", "robust mass", "error", "robust risk of the vote"]
        rows = (
            [t, *map(short, (r.robust_mass, r.error, r.robust_risk))] for t, r in enumerate(rounds)
        )
        return [headline(title, self.broken_promise), Table(headers, rows, len(rounds))]
