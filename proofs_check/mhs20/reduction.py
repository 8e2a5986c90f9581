"""Theorem 3.1: Algorithm 1 compresses with no robust loss, to a size that is free of |U|."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import count
from math import comb
from typing import Annotated, Any, Literal

import numpy as np

import finite_robust as fr
from proofs_check.statement import Part, holds

Reach = Annotated[int, (2, 64)]
"""|U|."""
Kind = Annotated[str, ("worst", "near miss")]
Seed = Annotated[int, range(2)]
_EXAMPLES, _M0, _SEED = 8, 2, 7
_TRIES = 200
"""So many that no seed is expected to run out of them."""


@cache
def _blocks(u: int, kind: str) -> tuple[Any, fr.Perturbation, fr.Sample]:
    """Each example reaches a block of u points. The learners return thresholds: vc = vc* = 1.

    One errs on as much as it may. The other is an ERM that, while its data allows, misses the
    target by a single point, which boosting takes about ln u rounds to notice.
    """
    X, middle = fr.line(_EXAMPLES * u), _EXAMPLES * u // 2
    starts = range(0, len(X), u)
    U = fr.Perturbation({x: range(x, x + u) for x in starts}, space=X, missing="self")
    near = [middle - u // 2, middle + u // 2] if kind == "worst" else [middle + 1]
    cuts = [*near, *starts, len(X)]
    H = fr.HypothesisClass(X, np.where(np.arange(len(X)) >= np.array(cuts)[:, None], 1, -1))
    learner = fr.worst_weak_learner(H) if kind == "worst" else fr.erm(H)
    return learner, U, fr.Sample(X, [(x, 1 if x >= middle else -1) for x in starts])


@fr.claim
def rebuilt_with_no_robust_loss(u: Reach, kind: Kind, seed: Seed, shorter_blocks: int = 1) -> bool:
    """The compression set and the inner seed rebuild the output, which has no robust loss."""
    learner, U, S = _blocks(u, kind)
    run = fr.robustify(learner, U, S, m0=_M0, seed=_SEED, tries=_TRIES, rng=seed)
    blocks = [[e for e in L if e in S][: _M0 // shorter_blocks] for L in run.compression]
    inner = (fr.zero_robust_loss(learner, U, fr.Sample(S.space, L), rng=_SEED) for L in blocks)
    return (
        fr.majority(each.predictor for each in inner) == run.predictor
        and fr.robust_risk(run.predictor, U, S) == 0
        and run.compression_size == sum(map(len, blocks))
    )


@fr.claim
def rebuilt_with_a_random_learner(seed: Seed, oracle: bool, same_seed: bool = True) -> bool:
    """The same with a learner that draws and tosses coins, and through a sampling oracle."""
    _, listed, S = _three(2)
    U = fr.sampling_oracle(listed) if oracle else listed

    def learner(sample: fr.Sample, rng: fr.Chance) -> fr.Classifier:
        guess = rng.subset(range(len(S.space) - 20, len(S.space)))
        return fr.Classifier(S.space, lambda z: +1 if z in sample.support or z in guess else -1)

    options: dict[str, Any] = {"m": 12, "tries": _TRIES}
    run = fr.robustify(learner, U, S, m0=_M0, seed=_SEED, rng=seed, **options)
    again = _SEED if same_seed else seed
    inner = (fr.zero_robust_loss(learner, U, L, rng=again, **options) for L in run.compression)
    rebuilt = fr.majority(each.predictor for each in inner)
    weak = all(3 * r.error <= 1 for r in run.rounds)
    return weak and rebuilt == run.predictor and fr.robust_risk(rebuilt, listed, S) == 0


@fr.claim
def rebuilt_with_another_seed(seed: Seed, oracle: bool) -> bool:
    return bool(rebuilt_with_a_random_learner(seed, oracle, same_seed=False))


def _three(u: int) -> tuple[Callable[..., fr.Classifier], fr.Perturbation, fr.Sample]:
    """Three examples with u perturbations each, 20 idle points, and a learner that memorizes."""
    X = fr.line(3 * u + 20)
    U = fr.Perturbation({x: range(x, x + u) for x in (0, u, 2 * u)}, space=X, missing="self")

    def memorize(data: fr.Data) -> fr.Classifier:
        return fr.Classifier.from_regions({+1: data.support, -1: ~data.support})

    return memorize, U, fr.Sample(X, [(x, +1) for x in (0, u, 2 * u)])


def _law_of_blocks(u: int, tries: int = 8) -> dict[int, Fraction]:
    """How many blocks Step 7 keeps on `_three`, after the whole schedule with blocks of two.

    Each voter misses one example, and only the lightest may be missed. So whatever the seed, three
    kinds of voter take turns. A draw of them is right unless one kind has a majority.
    """
    T, law, left = fr.bounds.alpha_boost_rounds(3 * u), {}, Fraction(1)
    shares = [Fraction(len(range(kind, T, 3)), T) for kind in range(3)]
    for N in (2**digits - 1 for digits in range(2, T.bit_length())):
        counts = range(N // 2 + 1, N + 1)
        wrong = sum(comb(N, n) * p**n * (1 - p) ** (N - n) for p in shares for n in counts)
        law[N], left = left * (1 - wrong**tries), left * wrong**tries
    return {**law, T: left}


@cache
def _blocks_kept(u: int) -> fr.Law[int]:
    """The same, by the library's steps."""
    learner, U, S = _three(u)

    @cache
    def fit(L: fr.Sample) -> fr.Classifier:
        return fr.zero_robust_loss(learner, U, L, rng=_SEED).predictor

    options: dict[str, Any] = {"m": _M0, "until": "schedule", "tries": _TRIES, "rng": 0}
    run = fr.alpha_boost(lambda drawn: fit(fr.project(U, S, drawn)), fr.inflate(U, S), **options)
    return fr.law(lambda rng: len(fr.sparsify(run.votes, S, U=U, rng=rng)))


@fr.claim
def the_law_of_the_size(u: Annotated[int, (1,)], fewer_tries: int = 1) -> bool:
    """The number of blocks that the library keeps has the law that is worked out here."""
    return dict(_blocks_kept(u)) == _law_of_blocks(u, 8 // fewer_tries)


@fr.claim
def the_size_is_free_of_u(u: Annotated[int, (1, 8, 4096)], fewer_blocks: int = 1) -> fr.AtMost:
    """By that law the mean number of blocks stays within 4, as the rounds grow from 42 to 358."""
    mean = sum(blocks * p for blocks, p in _law_of_blocks(u).items())
    return fr.at_most(mean, Fraction(4, fewer_blocks))


@fr.claim
def each_loop_draws_from_its_weights(loop: Literal["inner", "outer"], more_tries: int = 1) -> bool:
    """The chance that one try a round is enough is exactly what drawing from $D_t$ gives.

    Two draws must be the two examples that it takes to leave an error of at most 1/3.
    """
    learner, U, S = _three(1)
    boost = partial(fr.robustify, m0=2) if loop == "outer" else partial(fr.zero_robust_loss, m=2)

    def succeeds(rng: fr.Chance) -> bool:
        try:
            return bool(boost(learner, U, S, tries=more_tries, rng=rng).learner_calls)
        except fr.BrokenPromiseError:
            return False

    # The weights are in the proportions 1 : 1 : 1, then 8 : 5 : 5, then 8 : 8 : 5.
    first, second, third = Fraction(2, 3), Fraction(2 * 8 * 10, 18**2), Fraction(2 * 8 * 8, 21**2)
    return fr.law(succeeds)[True] == first * second * third


Cost = Annotated[tuple[int, int], [(1, 1), (1, 2)]]
"""|U| and r."""


@cache
def _whole_schedule(u: int, r: int) -> tuple[fr.RobustifyRun, int]:
    """The run, and the calls that we saw. The learner fails all but the last of its r tries.

    Blocks of 100 miss a third of the weight with probability 10⁻¹⁷, so no outer try fails.
    """
    (memorize, U, S), calls = _three(u), count(1)
    wrong = fr.Classifier(U.space, lambda _: -1)

    def learner(data: fr.Data) -> fr.Classifier:
        return wrong if next(calls) % r else memorize(data)

    run = fr.robustify(learner, U, S, m0=100, until="schedule", tries=r, rng=0)
    return run, next(calls) - 1


@fr.claim
def learner_calls(cost: Cost, fewer_calls: int = 1) -> fr.AtMost:
    """The calls of the whole schedule, with $r$ fixed beforehand."""
    (u, r), (run, seen) = cost, _whole_schedule(*cost)
    bound = fr.bounds.robustify_calls(inflated=3 * u, tries=r)
    return fr.at_most(max(seen, run.learner_calls), bound // fewer_calls)


@fr.claim
def both_loops_run_in_full(cost: Cost, fewer_rounds: int = 1) -> bool:
    """Both loops run the $T$ rounds of Lemma 3.3, and both sparsify their vote."""
    (u, r), (run, _) = cost, _whole_schedule(*cost)
    T = fr.bounds.alpha_boost_rounds(3 * u) // fewer_rounds
    loops = (run, *(each.inner for each in run.rounds))
    return (
        all(len(loop.rounds) == T and len(loop.votes) == 1 for loop in loops)
        and fr.bounds.robustify_calls(inflated=3 * u, tries=r) == (r * T) ** 2
    )


_M, _DELTA = 1000, Fraction(1, 2)
Light = Annotated[int, (14, 35, 900)]
"""The mass of each of four examples, in units of 1/10,000. The fifth has the rest."""


@cache
def _outcomes(light: int) -> fr.Law[tuple[int, Fraction]]:
    """The size of the compression set and the robust risk, for a learner wrong off its data."""
    X = fr.line(6)
    U, c = fr.Perturbation({0: [0, 5]}, space=X, missing="self"), fr.Classifier(X, "++++++")
    P = fr.Distribution.from_weights(X, [10_000 - 4 * light, *[light] * 4, 0]).labeled(c)
    learner = fr.worst_weak_learner(fr.all_classifiers(X))

    def outcome(S: fr.Sample) -> tuple[int, Fraction]:
        run = fr.robustify(learner, U, S, rng=0)
        return run.compression_size, fr.robust_risk(run.predictor, U, P)

    return fr.law(lambda rng: P.sample(_M, rng=rng, distinct=True)).map(outcome)


def _misleads(light: int, counted: bool) -> fr.AtMost:
    def fails(outcome: tuple[int, Fraction]) -> bool:
        k, risk = outcome
        return bool(risk > fr.bounds.robustify_risk(k=k * counted, m=_M, delta=_DELTA))

    return fr.at_most(_outcomes(light).probability(fails), _DELTA)


@fr.claim
def generalizes(light: Light) -> fr.AtMost:
    """Lemma A.1 holds at the size of the compression set."""
    return _misleads(light, counted=True)


@fr.claim
def as_if_nothing_were_kept(light: Light) -> fr.AtMost:
    return _misleads(light, counted=False)


STATEMENTS = (
    holds(
        "mhs20/theorem-3.1",
        "Any PAC learner gives a robust one, by boosting and compression.",
        Part(rebuilt_with_no_robust_loss, fails_with={"shorter_blocks": 2}),
        Part(rebuilt_with_a_random_learner, broken=rebuilt_with_another_seed),
        Part(each_loop_draws_from_its_weights, fails_with={"more_tries": 2}),
        Part(the_law_of_the_size, fails_with={"fewer_tries": 2}),
        Part(the_size_is_free_of_u, fails_with={"fewer_blocks": 2}),
        Part(learner_calls, fails_with={"fewer_calls": 2}),
        Part(both_loops_run_in_full, fails_with={"fewer_rounds": 2}),
        Part(generalizes, broken=as_if_nothing_were_kept, probability=True),
        formally="Algorithm 1 has no robust loss on $S$, and its compression set and a seed fixed "
        "in advance rebuild its output. For a learner that memorizes three examples, that set has "
        "at most four blocks on average, while the rounds grow with $|U|$. With $r$ tries a round "
        "there are at most $(r·T)^2$ calls. Lemma A.1 holds at the set's size $k$, with "
        "$δ/((k+1)(k+2))$ for $δ$.",
        only="explicit forms of its O(·) sample size and calls",
    ),
)
