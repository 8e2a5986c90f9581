"""Corollary 2, reconstructed: α-Boost over RoBoost reaches zero robust loss.

The examples lie three apart on a line, with alternating labels, and U has radius 1. So the sets
U(x) tile the line, and no classifier is right and robust to V on two neighbors.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, NamedTuple

import finite_robust as fr
from proofs_check.statement import Part, holds

THIRD = Fraction(1, 3)


def tiles(copies: tuple[int, ...]) -> tuple[fr.Perturbation, fr.Sample]:
    """U, and a sample with that many copies of each example."""
    X = fr.line(3 * len(copies))
    examples = [(3 * i + 1, (-1) ** i) for i, n in enumerate(copies) for _ in range(n)]
    return fr.ball(X, 1), fr.Sample(X, examples)


def careless(error: Fraction, failure: Fraction, data: fr.Data, rng: fr.Chance) -> fr.Classifier:
    """A learner on `tiles` that is robust on the heavier label of its data alone.

    It says that label everywhere but at the other examples, and gives up as many of those as
    `error` allows. While it sees both labels, it says the lighter one everywhere with probability
    `failure`.
    """
    carriers = data.regions()
    y = max(data.labels, key=lambda label: data.mass(carriers[label]))
    others = sorted(data.support - carriers[y], key=lambda x: -data.mass([x]))
    if others and rng.coin(failure):
        return fr.Classifier(data.space, lambda x: -y)
    lost: list[int] = []
    for x in others:
        if data.mass([*lost, x]) <= error:
            lost.append(x)
    return fr.Classifier(data.space, lambda x: -y if x in others and x not in lost else y)


class Barely(NamedTuple):
    """`careless`, as a β-barely robust learner from m examples, or from exact weights."""

    beta: Fraction
    error: Fraction
    failure: Fraction
    m: int | None = None

    def learner(self) -> Callable[..., fr.Classifier]:
        return partial(careless, self.error, self.failure)


def required(beta: Fraction) -> tuple[Fraction, Fraction]:
    """The error and the failure that Theorem 1 allows the learner at ε = δ = 1/3."""
    error = fr.bounds.roboost_learner_error(beta=beta, epsilon=THIRD)
    return error, fr.bounds.roboost_learner_failure(beta=beta, epsilon=THIRD, delta=THIRD)


EXACT = Barely(Fraction(1, 2), *required(Fraction(1, 2)))
SAMPLED = Barely(THIRD, Fraction(0), Fraction(0), m=63)
"""For two examples. It errs only on one that it did not draw, and needs all 63 draws for that to
be rare enough. No learner that guesses the heavier label from a sample reaches β = 1/2."""
Setting = tuple[tuple[int, ...], Barely]
"""The copies of each example, and the learner. A single copy is light enough to be lost."""
Settings = Annotated[Setting, [((1, 7, 4), EXACT), ((1, 10, 5, 1, 1), EXACT), ((1, 2), SAMPLED)]]
_TRIES = 5


def boosted(
    barely: Barely, U: fr.Perturbation, S: fr.Sample, **options: Any
) -> fr.AlphaBoostRun | None:
    """The two layers, or None if a round runs out of tries."""
    try:
        return fr.two_layer_boost(barely.learner(), U, S, beta=barely.beta, m=barely.m, **options)
    except fr.BrokenPromiseError:
        return None


def _misses(copies: tuple[int, ...], barely: Barely) -> fr.AtMost:
    U, S = tiles(copies)
    calls = fr.bounds.two_layer_calls(beta=barely.beta, m=len(S), tries=_TRIES)

    def succeeds(rng: fr.Chance) -> bool:
        run = boosted(barely, U, S, tries=_TRIES, rng=rng)
        return bool(run and run.learner_calls <= calls and not fr.robust_risk(run.predictor, U, S))

    T = fr.bounds.alpha_boost_rounds(len(S))
    return fr.at_most(
        fr.law(succeeds)[False], fr.bounds.alpha_boost_failure(rounds=T, tries=_TRIES)
    )


@fr.claim
def zero_robust_loss(setting: Settings) -> fr.AtMost:
    return _misses(*setting)


@fr.claim
def with_an_unreliable_learner(setting: Settings) -> fr.AtMost:
    copies, barely = setting
    return _misses(copies, barely._replace(failure=Fraction(9, 10)))


Copies = Annotated[tuple[int, ...], [(1, 10, 5, 1, 1), (1, 7, 4)]]


def _whole_schedule(copies: tuple[int, ...], calls: Callable[[int], int]) -> bool:
    """Whether the vote has no loss though its first cascade has, within `calls(|S|)` calls."""
    U, S = tiles(copies)
    run = boosted(EXACT, U, S, tries=_TRIES, until="schedule", rng=0)
    if run is None or fr.robust_risk(run.votes[0], U, S) == 0:
        return False
    return fr.robust_risk(run.predictor, U, S) == 0 and run.learner_calls <= calls(len(S))


@fr.claim
def calls_of_the_whole_schedule(copies: Copies) -> bool:
    return _whole_schedule(
        copies, lambda m: fr.bounds.two_layer_calls(beta=EXACT.beta, m=m, tries=_TRIES)
    )


@fr.claim
def one_call_a_round(copies: Copies) -> bool:
    return _whole_schedule(copies, fr.bounds.alpha_boost_rounds)


STATEMENTS = (
    holds(
        "bmsz22/corollary-2",
        "Reconstructed. Run α-Boost on the robust loss of a realizable S, over RoBoost at "
        "ε = δ = 1/3, with r tries a round and the T′ rounds of mhs20/lemma-3.3. With probability "
        "1 − T′/3^r it has no robust loss on S, within r·T′·⌈ln(6)/β⌉ calls. The learner gets "
        "exact weights, or samples.",
        Part(zero_robust_loss, broken=with_an_unreliable_learner, probability=True),
        Part(calls_of_the_whole_schedule, broken=one_call_a_round),
    ),
)
