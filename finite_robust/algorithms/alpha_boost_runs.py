"""What a run of α-Boost, or of Robustify, records."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal, TypeAlias

from finite_robust.algorithms.inflation import inflate
from finite_robust.algorithms.promises import headline, short
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.chains import Trace
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region, union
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
    _weighting: Weighting
    _sample: Detail[Sample] | None
    _inner: Detail[Any] | None
    _also = ("weights",)

    @property
    def weights(self) -> LabeledDistribution:
        """Dₜ, rebuilt from the hit counts. With a sampling oracle, the mass of each U(x)."""
        return replace(self._weighting).distribution  # a copy, so that a run keeps only counts

    @property
    def perturbation(self) -> Perturbation | None:
        """U if the run boosts the robust loss, and else None."""
        return self._weighting.U

    @property
    def mistakes(self) -> Region:
        """The points of `weights` that hₜ gets wrong."""
        right, examples = self._weighting.right(self.hypothesis), self._weighting.data.regions()
        return union((examples[y] - right[y] for y in examples), self.hypothesis.space)

    def loss(self, h: Classifier) -> Fraction:
        """The loss of any classifier under Dₜ."""
        return replace(self._weighting).loss(h)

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


def record(
    D: Weighting,
    h: Classifier,
    calls: int = 1,
    *,
    sample: Detail[Sample] | None = None,
    projected: Sample | None = None,
    inner: Detail[Any] | None = None,
) -> AlphaBoostRound:
    """One try, which answered Dₜ with h."""
    return AlphaBoostRound(h, D.loss(h), 1, calls, projected, replace(D), sample, inner)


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

    @property
    def broken_promise(self) -> str | None:
        """Where a run of RoBoost inside missed its numbers. A try that misses 1/3 is redone."""
        for t, r in enumerate(self.rounds):
            if r._inner and not r._inner.collapsed and (broken := r.inner.broken_promise):
                return f"in the RoBoost of round {t}, {broken}"
        return None

    def _view(self) -> list[Block]:
        rounds, kept = self.rounds, self.kept
        headers = ["round", "error", "tries", "learner calls", "votes"]
        rows = (
            [t, short(r.error), r.tries, r.learner_calls, kept.count(t)]
            for t, r in enumerate(rounds)
        )
        title = f"{self.name}: {plural(len(rounds), 'round')}, {_ENDINGS[self.stop_reason]}"
        return [headline(title, self.broken_promise), Table(headers, rows, len(rounds))]


@dataclass(frozen=True, repr=False)
class RobustifyRun(AlphaBoostRun):
    """A run of Algorithm 1. Each round has its `.sample`, `.projected` and `.inner` run."""

    seed: int
    """The `rng` of every inner run."""
    data: Data = field(compare=False)
    """S."""
    perturbation: Perturbation | None
    """U, or None with a sampling oracle."""
    name: ClassVar[str] = "Robustify"

    @property
    def inflated(self) -> Sample | None:
        """S_U, or None with a sampling oracle."""
        return None if self.perturbation is None else inflate(self.perturbation, self.data)

    @property
    def compression(self) -> tuple[Sample, ...]:
        """Lₜ for each round that votes. With the seed, they determine the predictor."""
        return tuple(L for t in self.kept if (L := self.rounds[t].projected) is not None)

    @property
    def compression_size(self) -> int:
        """k, the number of examples in `compression`, for `bounds.robustify_risk`."""
        return sum(map(len, self.compression))

    def __repr__(self) -> str:
        examples, blocks = plural(self.compression_size, "example"), plural(len(self.kept), "block")
        return f"{super().__repr__()}\ncompression set: {examples} in {blocks}"


def robustify_run(run: AlphaBoostRun, U: object, S: Data, seed: int) -> RobustifyRun:
    listed = U if isinstance(U, Perturbation) else None
    return RobustifyRun(**vars(run), seed=seed, data=S, perturbation=listed)
