"""A vote of selective classifiers, for a learner whose error is below β/2."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal, NamedTuple

from finite_robust.algorithms.hit_counts import HitCounts
from finite_robust.algorithms.promises import Promise, headline, read_learner, read_size, short
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.bounds.reals import ceil_log
from finite_robust.chance.chains import Trace
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import Detail
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Record, Viewable
from finite_robust.learning.learners import Learner
from finite_robust.robustness.abstention import selective
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import risk, robust_risk
from finite_robust.size_limits import within


def selective_boost(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    beta: Number,
    error: Number,
    epsilon: Number | None = None,
    rounds: int | None = None,
    m: int | None = None,
    rng: Rng = None,
) -> SelectiveBoostRun:
    """Boost a barely robust learner whose error does not shrink with ε, by a vote of the G_hₜ.

    The learner must be robust to U⁻¹(U) on β of its data, with a natural error of at most `error`,
    and γ = β − 2·error must be positive. After T rounds the robust risk on the data is then at most
    (1−γ²)^(T/2), for any number of labels. It runs T = ⌈2 ln(1/ε)/γ²⌉ rounds, or `rounds`, and
    stops early at a vote with no robust risk. If a round falls short the run goes on, and says so
    in its first line. The learner gets exact weights, or `m` draws from them.

    The argument is our own, and unrefereed. It answers a question in Section 5 of BMSZ22, whose
    Corollary 2 needs an error below β/4. A round costs three passes over U, and the learner.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))
    >>> A = fr.worst_barely_robust_learner(fr.thresholds(X), U, beta="3/4", epsilon="1/4")
    >>> run = fr.selective_boost(A, U, P, beta="3/4", error="1/4", epsilon="1/10")
    >>> print(run.gamma, fr.robust_risk(run.predictor, U, P), run.stop_reason)
    1/4 0 zero-loss
    """
    chance = chance_from(rng)
    A = read_learner(learner, data).trainer(chance, read_size(m, "m"))
    require_data_for(U, data)
    promise, gamma, T = _read_schedule(beta, error, epsilon, rounds)
    examples, zero = data.regions(), HitCounts(data.space)
    start = _State(_Scores(data, gamma, gains=zero, losses=zero), votes=zero)

    def step(_: Chance, state: _State, t: int) -> tuple[_State, SelectiveBoostRound]:
        # 1: each example has its mass in the data, times 1 − γ·score for each earlier round.
        D_t = state.scores.weights()
        # 2: call the learner on Dₜ.
        h, sample = A(D_t, t)
        # 3: an example scores +1 if hₜ is right and robust to U⁻¹(U) there, and −1 if hₜ is wrong.
        robust = robust_region(h, U.overlap())
        gains = {y: examples[y] & h.region(y) & robust for y in examples}
        losses = {y: examples[y] - h.region(y) for y in examples}
        # 4: G_hₜ joins the vote, in which an abstention does not count.
        G = selective(h, U)
        votes = state.votes.plus(G.regions())
        vote = votes.majority()
        masses, left = (D_t.mass(robust), risk(h, D_t)), robust_risk(vote, U, data)
        latest = SelectiveBoostRound(h, G, robust, *masses, vote, left, state.scores, sample)
        return _State(state.scores.plus(gains, losses), votes, t + 1, done=not left), latest

    end, trace = chance.iterate(step, start, T, lambda state: state.done)
    reason: Literal["zero-loss", "rounds"] = "zero-loss" if end.done else "rounds"
    return SelectiveBoostRun(end.votes.majority(), end.calls, reason, gamma, U, trace, promise)


class _State(NamedTuple):
    """All that later rounds depend on. `law` merges the runs that agree on it."""

    scores: _Scores
    votes: HitCounts
    calls: int = 0
    done: bool = False


def _read_schedule(
    beta: Number, error: Number, epsilon: Number | None, rounds: int | None
) -> tuple[Promise, Fraction, int]:
    """What the learner promises, γ and T."""
    beta, error = rate(beta, "beta", one=True), rate(error, "the error", zero=True)
    if (gamma := beta - 2 * error) <= 0:
        raise InvalidInputError(
            f"the error must be below β/2 = {beta / 2}, and is {error}. No booster can pass β/2: "
            "see fr.constructions.constant_guesser"
        )
    if epsilon is not None:
        needed = ceil_log(1 / rate(epsilon, "epsilon"), 2 / gamma**2)
        rounds = needed if rounds is None else rounds
    if rounds is None:
        raise InvalidInputError(
            "give the robust risk to reach as epsilon=, or the number of rounds="
        )
    T = within("rounds", whole(rounds, "rounds", least=1), "this run may take")
    return Promise(beta, error, "the allowed error"), gamma, T


@dataclass(frozen=True)
class _Scores:
    """How often each example has scored +1, and how often −1."""

    data: Data
    gamma: Fraction
    gains: HitCounts
    losses: HitCounts

    def plus(self, gains: Mapping[Any, Region], losses: Mapping[Any, Region]) -> _Scores:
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
    _scores: _Scores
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
