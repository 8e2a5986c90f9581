"""Corollary 2, reconstructed: α-Boost over RoBoost reaches zero robust loss.

The examples lie three apart on a line, with alternating labels, and U has radius 1. So the sets
U(x) tile the line, and no classifier is right and robust to V on two neighbors.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

BETA, THIRD = Fraction(1, 2), Fraction(1, 3)
_ERROR = fr.bounds.roboost_learner_error(beta=BETA, epsilon=THIRD)
FAILURE = fr.bounds.roboost_learner_failure(beta=BETA, epsilon=THIRD, delta=THIRD)
"""With β and the error, what Theorem 1 asks of the learner at ε = δ = 1/3."""


def tiles(copies: tuple[int, ...]) -> tuple[fr.Perturbation, fr.Sample]:
    """U, and a sample with that many copies of each example."""
    X = fr.line(3 * len(copies))
    examples = [(3 * i + 1, (-1) ** i) for i, n in enumerate(copies) for _ in range(n)]
    return fr.ball(X, 1), fr.Sample(X, examples)


def careless(failure: Fraction) -> Callable[..., fr.Classifier]:
    """A (1/2, 1/12, `failure`)-barely robust learner on `tiles`.

    It says the heavier label everywhere but at the other examples, so it is robust on none of
    those, and it gives up as many of them as the error allows. While it sees both labels, it says
    the lighter one everywhere with probability `failure`.
    """

    def learner(data: fr.Data, rng: fr.Chance) -> fr.Classifier:
        carriers = data.regions()
        y = max(data.labels, key=lambda label: data.mass(carriers[label]))
        others = sorted(data.support - carriers[y], key=lambda x: -data.mass([x]))
        if others and rng.coin(failure):
            return fr.Classifier(data.space, lambda x: -y)
        lost: list[int] = []
        for x in others:
            if data.mass([*lost, x]) <= _ERROR:
                lost.append(x)
        return fr.Classifier(data.space, lambda x: -y if x in others and x not in lost else y)

    return learner


def boosted(
    failure: Fraction, U: fr.Perturbation, S: fr.Sample, **options: Any
) -> fr.AlphaBoostRun | None:
    """The two layers over `careless`, or None if a round runs out of tries."""
    try:
        return fr.two_layer_boost(careless(failure), U, S, beta=BETA, **options)
    except fr.BrokenPromiseError:
        return None


Copies = Annotated[tuple[int, ...], [(1, 10, 5, 1, 1), (1, 7, 4)]]
"""The single copies are light enough for the learner to give up."""
_TRIES = 5


def _misses(copies: tuple[int, ...], failure: Fraction) -> fr.AtMost:
    U, S = tiles(copies)
    calls = fr.bounds.two_layer_calls(beta=BETA, m=len(S), tries=_TRIES)

    def succeeds(rng: fr.Chance) -> bool:
        run = boosted(failure, U, S, tries=_TRIES, rng=rng)
        return bool(run and run.learner_calls <= calls and not fr.robust_risk(run.predictor, U, S))

    T = fr.bounds.alpha_boost_rounds(len(S))
    return fr.at_most(
        fr.law(succeeds)[False], fr.bounds.alpha_boost_failure(rounds=T, tries=_TRIES)
    )


@fr.claim
def zero_robust_loss(copies: Copies) -> fr.AtMost:
    return _misses(copies, FAILURE)


@fr.claim
def with_an_unreliable_learner(copies: Copies) -> fr.AtMost:
    return _misses(copies, Fraction(9, 10))


def _whole_schedule(copies: tuple[int, ...], calls: Callable[[int], int]) -> bool:
    """Whether the vote has no loss though its first cascade has, within `calls(|S|)` calls."""
    U, S = tiles(copies)
    run = boosted(FAILURE, U, S, tries=_TRIES, until="schedule", rng=0)
    if run is None or fr.robust_risk(run.votes[0], U, S) == 0:
        return False
    return fr.robust_risk(run.predictor, U, S) == 0 and run.learner_calls <= calls(len(S))


@fr.claim
def calls_of_the_whole_schedule(copies: Copies) -> bool:
    return _whole_schedule(
        copies, lambda m: fr.bounds.two_layer_calls(beta=BETA, m=m, tries=_TRIES)
    )


@fr.claim
def one_call_a_round(copies: Copies) -> bool:
    return _whole_schedule(copies, fr.bounds.alpha_boost_rounds)


STATEMENTS = (
    holds(
        "bmsz22/corollary-2",
        "Reconstructed. Run α-Boost on the robust loss of a realizable S, over RoBoost at "
        "ε = δ = 1/3, with r tries a round and the T′ rounds of mhs20/lemma-3.3. With probability "
        "1 − T′/3^r it has no robust loss on S, within r·T′·⌈ln(6)/β⌉ calls.",
        Part(zero_robust_loss, broken=with_an_unreliable_learner, probability=True),
        Part(calls_of_the_whole_schedule, broken=one_call_a_round),
    ),
)
