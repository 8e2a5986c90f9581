"""Corollary 2, reconstructed: α-Boost over RoBoost reaches zero robust loss.

In `tiles` the examples lie three apart on a line, with alternating labels, and U has radius 1. So
the sets U(x) tile the line, and no classifier is right and robust to V on two neighbors.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

import finite_robust as fr
from proofs_check.bmsz22.worst_cases import label, layers, pairs, stingy
from proofs_check.statement import Part, holds

THIRD = Fraction(1, 3)
_SIZE = 16
"""With no error, four `layers` at β = 1/2 weigh as a sample of this many examples does."""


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


def boosted(
    barely: Barely, U: fr.Perturbation, S: fr.Sample, **options: Any
) -> fr.AlphaBoostRun | None:
    """The two layers, or None if a round runs out of tries."""
    try:
        return fr.two_layer_boost(barely.learner(), U, S, beta=barely.beta, m=barely.m, **options)
    except fr.BrokenPromiseError:
        return None


@fr.claim
def zero_robust_loss(T: Annotated[int, [1, 4, 6]], more_failures: int = 1) -> fr.AtMost:
    """How often three tries a round run out, or the vote has a robust loss."""
    (U, P), tries = pairs([1, 1]), 3
    learner = stingy(EXACT.beta, EXACT.error, more_failures * EXACT.failure)
    options: dict[str, Any] = {"beta": EXACT.beta, "until": "schedule", "rounds": T, "tries": tries}

    def succeeds(rng: fr.Chance) -> bool:
        try:
            run = fr.two_layer_boost(learner, U, P, rng=rng, **options)
        except fr.BrokenPromiseError:
            return False
        return fr.robust_risk(run.predictor, U, P) == 0

    return fr.at_most(fr.law(succeeds)[False], fr.bounds.alpha_boost_failure(rounds=T, tries=tries))


Error = Annotated[Fraction, [Fraction(0), EXACT.error]]


@cache
def _on_layers(error: Fraction, **options: Any) -> tuple[fr.AlphaBoostRun, Fraction]:
    """The run and its robust loss. Its first cascade leaves 1/16."""
    U, P = pairs(layers(EXACT.beta, error, 4))
    run = fr.two_layer_boost(stingy(EXACT.beta, error), U, P, beta=EXACT.beta, tries=1, **options)
    return run, fr.robust_risk(run.predictor, U, P)


@fr.claim
def right_is_not_enough(error: Error, fewer_rounds: int = 1) -> bool:
    """Boosting goes on past a cascade that is right but not robust, and stops at no robust loss."""
    run = _on_layers(error)[0]
    loss = _on_layers(error, rounds=len(run.rounds) // fewer_rounds or 1)[1]
    return loss == _on_layers(error)[1] == 0 and len(run.rounds[0].inner.rounds) == 4


@fr.claim
def calls_of_the_whole_schedule(tries: Annotated[int, [1]], fewer_calls: int = 1) -> fr.AtMost:
    """The calls of the whole schedule, with one try a round."""
    run, _ = _on_layers(Fraction(0), until="schedule")
    calls = sum(len(r.inner.rounds) for r in run.rounds)
    bound = fr.bounds.two_layer_calls(beta=EXACT.beta, m=_SIZE, tries=tries)
    return fr.at_most(max(calls, run.learner_calls), bound // fewer_calls)


@fr.claim
def the_inner_layer(tries: Annotated[int, [1, 3]], fewer_examples: int = 1) -> bool:
    """Each try is a RoBoost at $ε = δ = 1/3$, on samples too, and the count of calls says so."""
    (U, S), rates = tiles((1, 2)), {"beta": THIRD, "epsilon": THIRD}
    run = fr.two_layer_boost(SAMPLED.learner(), U, S, beta=THIRD, m=1, rng=0)
    m = fr.bounds.roboost_sample_size(m=0, delta=THIRD, **rates) // fewer_examples
    calls = tries * fr.bounds.alpha_boost_rounds(len(S)) * fr.bounds.roboost_rounds(**rates)
    bound = fr.bounds.two_layer_calls(beta=THIRD, m=len(S), tries=tries)
    return len(run.rounds[0].inner.rounds[0].sample) == m and bound == calls


_CIRCLE = 7


@cache
def _on_the_circle(S: fr.Sample) -> tuple[int, Fraction]:
    """The size of the compression set, and the robust risk, with seven equally likely examples.

    Each answer of the learner is rebuilt from one example, and is not robust on the two that follow
    it on a circle. Some example leaves it robust on half of any data.
    """
    U, P = pairs([1] * _CIRCLE)

    def rebuilt(kept: int) -> fr.Classifier:
        split = [(kept + step) % len(U.space) for step in (3, 5)]
        return fr.Classifier(U.space, lambda z: -label(z) if z in split else label(z))

    def learner(data: fr.Data) -> fr.Classifier:
        return min(map(rebuilt, data.support), key=lambda h: fr.robust_risk(h, U, data))

    run = fr.two_layer_boost(learner, U, S, beta=EXACT.beta)
    return run.learner_calls, fr.robust_risk(run.predictor, U, P)


@fr.claim
def the_population_risk(m: Annotated[int, [12, 30, 40]], smaller_risk: int = 1) -> fr.AtMost:
    """Lemma A.1 bounds the vote's robust risk, on a support larger than its compression set."""
    (_, P), delta = pairs([1] * _CIRCLE), Fraction(1, 20)

    def misleads(outcome: tuple[int, Fraction]) -> bool:
        k, risk = outcome
        return bool(smaller_risk * risk > fr.bounds.robustify_risk(k=k, m=m, delta=delta))

    samples = fr.law(lambda rng: P.sample(m, rng, distinct=True))
    return fr.at_most(samples.map(_on_the_circle).probability(misleads), delta)


STATEMENTS = (
    holds(
        "bmsz22/corollary-2",
        "α-Boost over RoBoost needs no learner whose error shrinks with ε.",
        Part(zero_robust_loss, fails_with={"more_failures": 8}, probability=True),
        Part(right_is_not_enough, fails_with={"fewer_rounds": 2}),
        Part(calls_of_the_whole_schedule, fails_with={"fewer_calls": 2}),
        Part(the_inner_layer, fails_with={"fewer_examples": 2}),
        Part(the_population_risk, fails_with={"smaller_risk": 4}, probability=True),
        formally="Run α-Boost on the robust loss of a realizable $S$, over RoBoost at "
        "$ε = δ = 1/3$, with $r$ tries a round and the $T′$ rounds of mhs20/lemma-3.3. With "
        "probability $1 − T′/3^r$ it has no robust loss on $S$, within $r·T′·⌈ln(6)/β⌉$ calls. Its "
        "robust risk is within the compression bound of mhs20/theorem-3.1.",
        only="explicit forms of its O(·) sample size and calls",
        reconstructed=True,
    ),
)
