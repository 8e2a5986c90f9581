"""Lemma 3.3: α-Boost gives every example 5/9 of the votes."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import ceil
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.rounding import is_least
from proofs_check.statement import Part, holds, refuted

_CONSTANTS = {"paper": 112, "5/8": 38}
_THIRD = Fraction(1, 3)
_OFFERS = (Fraction(1, 2), Fraction(3, 8), _THIRD)
Multiplier = Annotated[str, list(_CONSTANTS)]
Size = Annotated[int, [2, 3, 4, 12]]
AnySize = Annotated[int, [*range(2, 12), 100, 7500, 10**6, 10**30]]


def _examples(m: int) -> fr.Sample:
    return fr.Sample(fr.line(m + 1), [(x, x % 3) for x in range(m)])


def _errs(data: fr.Data, room: Fraction, grudge: bool) -> fr.Classifier:
    """Wrong off its data, and on up to `room` of it: the first points that fit, or the heaviest."""
    masses = {x: data.mass([x]) for x in data.support}
    right = set(masses)
    for x in masses if grudge else sorted(masses, key=masses.__getitem__, reverse=True):
        if masses[x] <= room:
            right, room = right - {x}, room - masses[x]
    return fr.Classifier(data.space, lambda x: (x + (x not in right)) % 3)


@cache
def _run(m: int, multiplier: str, grudge: bool, until: Any = "schedule") -> fr.AlphaBoostRun:
    """In each round the learner first tries to get away with an error of 1/2, and then of 3/8."""
    tries: Counter[int] = Counter()

    def learner(data: fr.Data, round: int) -> fr.Classifier:
        tries[round] += 1
        return _errs(data, _OFFERS[tries[round] - 1], grudge)

    return fr.alpha_boost(learner, _examples(m), until=until, multiplier=multiplier)


@cache
def _hits(m: int, multiplier: str, grudge: bool) -> list[tuple[int, ...]]:
    """The right votes of each example after 0..T rounds."""
    votes = _run(m, multiplier, grudge).votes
    rows = (accumulate([h(x) == y for h in votes], initial=0) for x, y in _examples(m))
    return list(zip(*rows, strict=True))


@fr.claim
def five_ninths(m: Size, multiplier: Multiplier, grudge: bool, fewer_rounds: int = 1) -> fr.AtMost:
    """The worst example's share, against a learner that errs as much as it may."""
    hits = _hits(m, multiplier, grudge)
    T = (len(hits) - 1) // fewer_rounds
    return fr.at_most(Fraction(5, 9), Fraction(min(hits[T]), T))


@fr.claim
def the_certificate(m: Size, multiplier: Multiplier, grudge: bool, more_votes: int = 1) -> bool:
    """After every round, $b^{hits} ≤ m((1+2b)/3)^t$ for each example."""
    b, hits = _run(m, multiplier, grudge).multiplier, _hits(m, multiplier, grudge)
    T = len(hits) - 1
    votes = more_votes * fr.bounds.alpha_boost_votes(m, rounds=T, multiplier=b)
    total = [m * ((1 + 2 * b) / 3) ** t for t in range(T + 1)]
    certified = all(b ** min(hits[t]) <= total[t] for t in range(T + 1))
    return certified and is_least(votes, lambda n: b**n <= total[T])


@fr.claim
def the_printed_steps(m: Size, multiplier: Multiplier, fewer_rounds: int = 1) -> bool:
    """The run has the lemma's $T$ and $e^{−2α}$, its weights, and no error above $1/3$."""
    run, hits, ln = _run(m, multiplier, True), _hits(m, multiplier, True), fr.bounds.ln
    b, T = run.multiplier, len(run.rounds) // fewer_rounds
    # e^(2α) = 1 + √(2 ln m / T), which the library rounds to four digits.
    step = abs((1 / b - 1) ** 2 * T / 2 - ln(m)) < Fraction(1, 1000)
    for t in (*range(12), T - 1):
        weights = {example: b**n for example, n in zip(_examples(m), hits[t], strict=True)}
        D_t = fr.LabeledDistribution.from_weights(fr.line(m + 1), weights)
        if run.rounds[t].weights != D_t or fr.risk(run.rounds[t].hypothesis, D_t) > _THIRD:
            return False
    return (
        (step if multiplier == "paper" else b == Fraction(multiplier))
        and is_least(T, lambda rounds: rounds >= _CONSTANTS[multiplier] * ln(m))
        and run.predictor == fr.majority(run.votes)
    )


@fr.claim
def stopping_early(m: Size, grudge: bool, larger_share: int = 1) -> bool:
    """A run may stop at the first right majority, or at the first share of $5/9$."""
    fewest = list(enumerate(map(min, _hits(m, "5/8", grudge))))[1:]
    right = next(t for t, hits in fewest if 2 * hits > t)
    clear = next((t for t, hits in fewest if 9 * hits >= 5 * larger_share * t), None)
    stops = [len(_run(m, "5/8", grudge, until).rounds) for until in ("zero-loss", "margin")]
    return stops == [right, clear]


def _rules_out_less(m: int, multiplier: str, T: int) -> bool:
    """Whether b^hits ≤ m((1+2b)/3)^T forces 5T/9 hits. The paper's α is not rounded here."""
    ln, alpha = fr.bounds.ln, fr.bounds.alpha_boost_step(m)
    b: Any = fr.bounds.exp(-2 * alpha) if multiplier == "paper" else Fraction(multiplier)
    return bool(ln(m) + T * ln((1 + 2 * b) / 3) <= Fraction(5 * T, 9) * ln(b))


@fr.claim
def enough_for_any_learner(
    m: AnySize, multiplier: Annotated[str, [*_CONSTANTS, "1/2", "3/4"]]
) -> bool:
    """The library's rounds make the certificate force $5/9$, for up to $10^{30}$ examples."""
    return _rules_out_less(m, multiplier, fr.bounds.alpha_boost_rounds(m, multiplier=multiplier))


@fr.claim
def with_one_less_in_the_constant(m: AnySize, multiplier: Multiplier) -> bool:
    return _rules_out_less(m, multiplier, ceil((_CONSTANTS[multiplier] - 1) * fr.bounds.ln(m)))


@fr.claim
def the_tries_suffice(
    T: Annotated[int, [1, 4]],
    delta: Annotated[Fraction, [Fraction(1, 6), Fraction(1, 20)]],
    fewer_tries: int = 1,
) -> fr.AtMost:
    """A learner that fails a third of the time rarely runs out of tries."""
    S, tries = _examples(2), fr.bounds.alpha_boost_tries(rounds=T, delta=delta)
    right, wrong = (_errs(S, Fraction(room), True) for room in (0, 1))
    options: dict[str, Any] = {"until": "schedule", "rounds": T, "tries": tries // fewer_tries}

    def runs_out(rng: fr.Chance) -> bool:
        try:
            fr.alpha_boost(
                lambda _, rng: wrong if rng.coin(_THIRD) else right, S, rng=rng, **options
            )
        except fr.BrokenPromiseError:
            return True
        return False

    bound = min(fr.bounds.alpha_boost_failure(rounds=T, tries=tries), delta)
    return fr.at_most(fr.law(runs_out)[True], bound)


@fr.claim
def at_least_one_round(m: Annotated[int, [1, 2, 3]]) -> fr.AtMost:
    """The printed $T$ gives a vote."""
    return fr.at_most(1, ceil(_CONSTANTS["paper"] * fr.bounds.ln(m)))


@fr.claim
def one_example_is_enough(multiplier: Multiplier) -> bool:
    """The library runs one round on a single example, which gets its vote."""
    return _hits(1, multiplier, True) == [(0,), (1,)]


STATEMENTS = (
    holds(
        "mhs20/lemma-3.3",
        "α-Boost gives every example at least 5/9 of the votes.",
        Part(five_ninths, fails_with={"fewer_rounds": 2}),
        Part(the_certificate, fails_with={"more_votes": 2}),
        Part(enough_for_any_learner, broken=with_one_less_in_the_constant),
        Part(the_printed_steps, fails_with={"fewer_rounds": 2}),
        Part(stopping_early, fails_with={"larger_share": 2}),
        Part(the_tries_suffice, fails_with={"fewer_tries": 2}, probability=True),
        Part(one_example_is_enough, broken=at_least_one_round),
        formally="For $m ≥ 2$ and a weak error of at most $1/3$, every example gets $5/9$ of the "
        "votes: with the paper's $α$ and $T = ⌈112 ln m⌉$, and with the multiplier $5/8$ and "
        "$T = ⌈38 ln m⌉$. If a try fails with probability $1/3$, then $r$ tries a round run out "
        "with probability at most $T/3^r$.",
    ),
    refuted(
        "mhs20/lemma-3.3/printed",
        "With a single example, the printed α-Boost runs no round.",
        Part(at_least_one_round),
        formally="At $m = 1$, $T = ⌈112 ln m⌉$ is 0, and there is no vote.",
        stands="the lemma for $m ≥ 2$. The case is degenerate, and one round mends it.",
    ),
)
