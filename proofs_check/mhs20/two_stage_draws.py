"""The sampling oracle of Section 3: draws from α-Boost's Dₜ on S_U, with no S_U in memory."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds, refuted

Masses = dict[tuple[Any, Any], Fraction]
Voters = tuple[str, ...]
"""g₁, …, gₜ₋₁, each as a string of signs."""
_MULTIPLIER = Fraction(1, 2)


def _weight(voters: Voters, y: int) -> Callable[[int], Fraction]:
    """exp(E^y)."""
    return lambda z: _MULTIPLIER ** sum(g[z] == ("+" if y > 0 else "-") for g in voters)


def _normalized(weights: Masses) -> Masses:
    total = sum(weights.values())
    return {example: weight / total for example, weight in weights.items()}


def _boosted(U: fr.Perturbation, S: fr.Sample, voters: Voters) -> Masses:
    """Dₜ, by the update of Step 20 on the listed S_U."""
    D = _normalized({(z, y): Fraction(1) for x, y in S for z in U(x)})
    for g in (fr.Classifier(U.space, signs) for signs in voters):
        D = _normalized({(z, y): p * _MULTIPLIER if g(z) == y else p for (z, y), p in D.items()})
    return D


@cache
def drawn(U: fr.Perturbation, S: fr.Sample, voters: Voters, printed: bool = False) -> Masses:
    """The law of an example by its total, and then of a point of its U(x) by its weight."""
    oracle = fr.sampling_oracle(U)
    scale = {y: sum(map(_weight(voters, y), U.space)) if printed else 1 for y in S.labels}
    totals = {(x, y): oracle.total(x, _weight(voters, y)) / Fraction(scale[y]) for x, y in S}

    def draw(rng: fr.Chance) -> tuple[Any, Any]:
        x, y = rng.choice(totals)
        (z,) = oracle.sample(x, _weight(voters, y), 1, rng)
        return z, y

    return dict(fr.law(draw))


def _sources(U: fr.Perturbation, S: fr.Sample, z: Any, y: Any) -> int:
    """k(z, y), from the oracle."""
    return sum(label == y and fr.sampling_oracle(U).contains(x, z) for x, label in S)


Past = Annotated[Voters, ((), ("-++-",), ("-++-", "++--", "-+++"))]


def _instances() -> dict[str, Any]:
    X = fr.line(4)
    rows = ([[0, 1], [1], [2], [3]], [[1], [], [0, 1, 3], [3]], [[2, 3], [2, 3], [3], [0]])
    relations = [fr.Perturbation(dict(enumerate(each)), space=X) for each in rows]
    return {
        "U": [*relations, fr.identity(X), fr.ball(X, 1)],
        "S": [
            fr.Sample(X, enumerate(signs)) for signs in ("++", "-+", "+++", "+++-", "--++", "+-+")
        ],
    }


@fr.claim
def in_proportion_to_k_times_d(U: fr.Perturbation, S: fr.Sample, voters: Past) -> bool:
    """The two-stage draw favors shared perturbations."""
    D = _boosted(U, S, voters)
    k = {(z, y): sum((x, y) in S for x in U.inverse()(z)) for z, y in D}
    return drawn(U, S, voters) == _normalized({e: k[e] * p for e, p in D.items()})


@fr.claim
def with_no_correction(U: fr.Perturbation, S: fr.Sample, voters: Past) -> bool:
    return drawn(U, S, voters) == _boosted(U, S, voters)


def _accepted(U: fr.Perturbation, S: fr.Sample, voters: Voters, more: int) -> Masses:
    """The law of the first draw that passes a coin of 1/(k + more)."""
    law = drawn(U, S, voters)
    return _normalized({e: p / (_sources(U, S, *e) + more) for e, p in law.items()})


@fr.claim
def accepting_one_in_k(U: fr.Perturbation, S: fr.Sample, voters: Past) -> bool:
    """Accepting with probability $1/k$ corrects that."""
    return _accepted(U, S, voters, 0) == _boosted(U, S, voters)


@fr.claim
def accepting_one_in_k_plus_1(U: fr.Perturbation, S: fr.Sample, voters: Past) -> bool:
    return _accepted(U, S, voters, 1) == _boosted(U, S, voters)


class _SeenError(Exception):
    """Ends a run, with the example that the learner was given."""


@cache
def _given(U: fr.Perturbation, S: fr.Sample, t: int) -> tuple[Voters, Masses]:
    """The voters before round t of ZeroRobustLoss over the oracle, and the law of its draw.

    The voter of round 0 is wrong on the first point of S_U alone.
    """
    inflated = sorted({(z, y) for x, y in S for z in U(x)})
    fr.assume(len(dict(inflated)) == len(inflated), "S is robustly realizable")
    fr.assume(len(inflated) >= 3 * t, "one mistake is at most 1/3")
    labels = dict(inflated) | {inflated[0][0]: -inflated[0][1]}
    g = "".join("+" if labels.get(z) == 1 else "-" for z in U.space)

    def learner(sample: fr.Sample, round: int) -> fr.Classifier:
        if round == t:
            raise _SeenError(*sample)
        return fr.Classifier(U.space, g)

    def draw(rng: fr.Chance) -> Any:
        oracle = fr.sampling_oracle(U)
        try:
            fr.zero_robust_loss(learner, oracle, S, m=1, multiplier=_MULTIPLIER, rng=rng)
        except _SeenError as seen:
            return seen.args[0]

    return (g,) * t, dict(fr.law(draw))


Round = Annotated[int, (0, 1)]


@fr.claim
def the_learner_draws_from_d(U: fr.Perturbation, S: fr.Sample, t: Round) -> bool:
    """The library's learner draws from exactly $D_t$."""
    voters, law = _given(U, S, t)
    return law == _boosted(U, S, voters)


@fr.claim
def the_learner_draws_from_k_times_d(U: fr.Perturbation, S: fr.Sample, t: Round) -> bool:
    voters, law = _given(U, S, t)
    return law == drawn(U, S, voters)


@fr.claim
def with_normalized_totals(
    U: fr.Perturbation, S: fr.Sample, voters: Annotated[Voters, (("-++",),)]
) -> bool:
    """With normalized totals, on three points."""
    fr.assume(all(_sources(U, S, *e) == 1 for e in fr.inflate(U, S)), "no perturbation is shared")
    return drawn(U, S, voters, printed=True) == _boosted(U, S, voters)


def _three_points() -> dict[str, Any]:
    X = fr.line(3)
    return {"U": [fr.identity(X)], "S": [fr.Sample(X, enumerate("-+"))]}


STATEMENTS = (
    holds(
        "mhs20/sampling-oracle",
        "A sampling oracle can draw from the weights without listing them.",
        Part(in_proportion_to_k_times_d, broken=with_no_correction, over=_instances),
        Part(accepting_one_in_k, broken=accepting_one_in_k_plus_1, over=_instances),
        Part(the_learner_draws_from_d, broken=the_learner_draws_from_k_times_d, over=_instances),
        formally="With unnormalized sums of $exp(E^y)$ over $U(x)$, the two-stage draw gives "
        "$(z, y)$ a probability in proportion to $k·D_t(z, y)$, where $k$ examples of label $y$ "
        "reach $z$. Accepting it with probability $1/k$ gives exactly $D_t$ on $S_U$.",
    ),
    refuted(
        "mhs20/sampling-oracle/printed",
        "On our reading, the sampling oracle normalizes the labels apart.",
        Part(with_normalized_totals, over=_three_points),
        formally="The paper draws an example “based on” the outputs of operation (b). If that "
        "means in proportion to them, which is our reading, the draw is not from $D_t$: here it "
        "gives $(4/9, 5/9)$ for $(1/2, 1/2)$.",
        stands="the simulation, with unnormalized sums.",
    ),
)
