"""β-RoBoost: from a barely robust learner to a robust cascade (BMSZ22, Algorithm 1)."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from finite_robust.bounds import roboost_rounds
from finite_robust.ceilings import within
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.vote import first_answer
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, rate, whole
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.progress import Progress
from finite_robust.robustness.abstention import selective
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import risk
from finite_robust.tables import text_table
from finite_robust.text import plural


@dataclass(frozen=True)
class RoBoostRound:
    """Round t of RoBoost. V is U⁻¹(U)."""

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


@dataclass(frozen=True, repr=False)
class RoBoostRun:
    """A run of RoBoost. It prints as a table of its rounds."""

    predictor: Classifier
    """CAS(h₁, …, h_T)."""
    rounds: tuple[RoBoostRound, ...]
    stop_reason: Literal["covered", "rounds"]
    """It is "covered" if no mass was left uncovered, else "rounds": they ran out."""

    @property
    def learner_calls(self) -> int:
        return len(self.rounds)

    def __repr__(self) -> str:
        ending = "nothing" if self.stop_reason == "covered" else self.rounds[-1].uncovered_mass
        table = text_table(
            ["round", "robust mass", "error", "uncovered mass"],
            ([t, r.robust_mass, r.error, r.uncovered_mass] for t, r in enumerate(self.rounds)),
            len(self.rounds),
        )
        return f"RoBoost: {plural(len(self.rounds), 'round')}, {ending} left uncovered\n{table}"


def roboost(
    learner: Learner,
    U: Perturbation,
    data: Data,
    *,
    beta: Number | None = None,
    epsilon: Number | None = None,
    rounds: int | None = None,
) -> RoBoostRun:
    """Train each round on the points where no earlier hypothesis is robust to U⁻¹(U).

    This is Algorithm 1 of BMSZ22, with the learner handed each conditional distribution exactly in
    place of a sample from it. It runs T = ⌈ln(2/ε)/β⌉ rounds, or `rounds` if that is given, and
    stops early once no mass is uncovered. If every round has a robust mass of at least β and an
    error of at most βε/2, the predictor has robust risk at most ε (Eq. 11). A round that falls
    short is recorded, and the run goes on. A round costs three passes over U, and the learner.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))
    >>> learner = fr.scripted([fr.Classifier(X, "--++++++"), fr.Classifier(X, "------++")])
    >>> fr.roboost(learner, U, P, beta="1/2", epsilon="1/10")
    RoBoost: 2 rounds, nothing left uncovered
    round    robust mass    error    uncovered mass
    -------  -------------  -------  ----------------
    0        1/2            0        1/2
    1        1              0        0
    """
    learn = BlackBox(learner)
    V = expect(U, Perturbation, "U").overlap()
    uncovered = U.space.everything()
    expect(data, Data, "the data").mass(uncovered)  # refuses another space, and an empty sample
    history: list[RoBoostRound] = []
    count = within("rounds", _round_count(beta, epsilon, rounds), "this run may take")
    with Progress("RoBoost", count, "rounds") as progress:
        for t in range(count):
            focus = data.given(uncovered)
            h = learn(focus, round=t)
            robust = robust_region(h, V)
            uncovered -= robust
            history.append(
                RoBoostRound(
                    data=focus,
                    hypothesis=h,
                    selective=selective(h, U),
                    robust_region=robust,
                    robust_mass=focus.mass(robust),
                    error=risk(h, focus),
                    uncovered=uncovered,
                    uncovered_mass=data.mass(uncovered),
                )
            )
            progress.advance()
            if not history[-1].uncovered_mass:
                break
    predictor = first_answer([r.selective for r in history])
    return RoBoostRun(
        predictor, tuple(history), "rounds" if history[-1].uncovered_mass else "covered"
    )


def _round_count(beta: Number | None, epsilon: Number | None, rounds: int | None) -> int:
    if beta is not None:
        rate(beta, "beta", one=True)
    if epsilon is not None:
        rate(epsilon, "epsilon")
    if rounds is not None:
        return whole(rounds, "rounds", least=1)
    if beta is None or epsilon is None:
        raise InvalidInputError("give both beta= and epsilon=, or the number of rounds=")
    return roboost_rounds(beta=beta, epsilon=epsilon)
