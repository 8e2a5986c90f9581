"""What a run of RoBoost, or of one of its variants, records."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal, TypeAlias

from finite_robust.algorithms.promises import Promise, headline
from finite_robust.chance.chains import Trace
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural, readable
from finite_robust.formatting.views import Record, Viewable
from finite_robust.robustness.risks import risk

StopReason: TypeAlias = Literal["covered", "rounds", "budget"]


@dataclass(frozen=True, repr=False)
class RoBoostRound(Record):
    """Round t of RoBoost. V is U⁻¹(U). Masses are exact, even if the learner saw a sample."""

    data: Data
    """Dₜ: the data, conditioned on what the earlier rounds left uncovered."""
    hypothesis: Classifier
    """hₜ, the learner's answer."""
    selective: Classifier
    """G_hₜ, this round's stage of the cascade."""
    robust_region: Region
    """Rₜ = Rob_V(hₜ)."""
    robust_mass: Fraction
    """Dₜ(Rₜ). Eq. 5 asks for at least β."""
    error: Fraction
    """The natural risk of hₜ under Dₜ. Theorem 1 asks for at most βε/2."""
    uncovered: Region
    """R̄₁:ₜ, the points where none of h₁..hₜ is robust to V."""
    uncovered_mass: Fraction
    """The mass of that region under the original data."""
    perturbation: Perturbation = field(repr=False)
    """U. Only a granular run has several."""
    _sample: Detail[Sample] | None
    _draws: Detail[int]

    @property
    def sample(self) -> Sample | None:
        """The m examples from Dₜ that the learner saw, or None if it saw Dₜ. Not under `law`."""
        return self._sample.value if self._sample else None

    @property
    def draws(self) -> int:
        """The draws from the data that it took to find them. Not under `law`."""
        return self._draws.value


def record(
    D: Data,
    D_t: Data,
    U: Perturbation,
    h: Classifier,
    G: Classifier,
    robust: Region,
    uncovered: Region,
    sample: Detail[Sample] | None,
    draws: Detail[int],
) -> RoBoostRound:
    masses = D_t.mass(robust), risk(h, D_t)
    return RoBoostRound(D_t, h, G, robust, *masses, uncovered, D.mass(uncovered), U, sample, draws)


@dataclass(frozen=True, repr=False)
class RoBoostRun(Viewable):
    """A run of RoBoost. It prints as a table of its rounds."""

    predictor: Classifier
    """CAS(h₁, …, h_T)."""
    learner_calls: int
    stop_reason: StopReason
    """It is "covered" if no mass is left, "rounds" if those ran out, "budget" if the draws did."""
    m: int | None
    """The size of each sample, or None if the learner saw exact distributions."""
    _trace: Trace[RoBoostRound | Detail[int]]
    """An aborted round leaves only its draws."""
    _promise: Promise
    name: ClassVar[str] = "RoBoost"

    @property
    def rounds(self) -> tuple[RoBoostRound, ...]:
        """Those that called the learner. Under `law`, reading them adds a branch per history."""
        return tuple(r for r in self._trace.value if isinstance(r, RoBoostRound))

    @property
    def draws(self) -> int:
        """All that the rounds drew, those of an aborted round included. Not under `law`."""
        return sum(r.draws if isinstance(r, RoBoostRound) else r.value for r in self._trace.value)

    @property
    def broken_promise(self) -> str | None:
        """The first round that missed β or βε/2, with the numbers. None if there is none."""
        return self._promise.first_broken(self.rounds)

    def _view(self) -> list[Block]:
        covered = self.stop_reason == "covered"
        left = "nothing" if covered else readable(self.rounds[-1].uncovered_mass)
        aborted = " when the draws ran out" if self.stop_reason == "budget" else ""
        headers = ["round", "robust mass", "error", "uncovered mass", "draws"][: 5 if self.m else 4]
        rows = (
            [t, r.robust_mass, r.error, r.uncovered_mass, r._draws][: len(headers)]
            for t, r in enumerate(self.rounds)
        )
        title = f"{self.name}: {plural(len(self.rounds), 'round')}, {left} left uncovered{aborted}"
        return [headline(title, self.broken_promise), Table(headers, rows, len(self.rounds))]


@dataclass(frozen=True, repr=False)
class URoBoostRun(RoBoostRun):
    """A run of URoBoost. Its errors are against the labeler, and its draws are unlabeled."""

    labeler: Classifier
    """ĥ, which was trained on the labeled data and labels the rest."""
    labeler_error: Fraction
    """Its risk on the labeled data, which adds to the bound on the robust risk."""
    name: ClassVar[str] = "URoBoost"

    @property
    def broken_promise(self) -> str | None:
        """The labeler too must have an error of at most βε/2."""
        missed = self._promise.missed(1, self.labeler_error)
        return f"on the labeled data: {missed}" if missed else super().broken_promise
