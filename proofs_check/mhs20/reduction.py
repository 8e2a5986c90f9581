"""Algorithm 1: its subroutine ZeroRobustLoss, and Theorem 3.1."""

from fractions import Fraction
from functools import cache
from itertools import count
from random import Random
from typing import Annotated, Any

import numpy as np

import finite_robust as fr
from proofs_check.statement import Part, holds

_X = fr.line(6)


def _relations_and_targets() -> dict[str, Any]:
    """Rows may be empty, and need not hold their own point."""
    rng = Random(0)
    rows = [{x: rng.sample(range(6), rng.choice([0, 1, 1, 2, 2])) for x in _X} for _ in range(5)]
    return {
        "U": [fr.ball(_X, 1), *(fr.Perturbation(each, space=_X) for each in rows)],
        "c": [fr.Classifier(_X, c) for c in ("---+++", "+-++-+", "001122")],
    }


def _realized(U: fr.Perturbation, c: fr.Classifier) -> fr.Sample:
    """Every example on which c has no robust loss."""
    return fr.Sample(c.space, [(x, y) for y in c.labels for x in U.box(c.region(y))])


@cache
def _worst_learner(c: fr.Classifier) -> Any:
    """It errs on as much of its data as it may, up to a quarter, and knows nothing off it."""
    return fr.worst_weak_learner(fr.all_classifiers(c.space, labels=len(c.labels)), error="1/4")


@cache
def _fit(U: fr.Perturbation, c: fr.Classifier, m: int | None, seed: int) -> fr.AlphaBoostRun:
    return fr.zero_robust_loss(_worst_learner(c), U, _realized(U, c), m=m, rng=seed)


@fr.claim
def no_robust_loss(U: fr.Perturbation, c: fr.Classifier, m: Annotated[Any, (None, 20)]) -> bool:
    return not fr.attacks(_fit(U, c, m, 0).predictor, U, _realized(U, c))


@fr.claim
def without_inflating(U: fr.Perturbation, c: fr.Classifier) -> bool:
    L = _realized(U, c)
    fr.assume(all(U(x) for x, _ in L), "no U(x) is empty")
    fr.assume(len(L.support) == len(L), "each point has one label")
    return not fr.attacks(fr.alpha_boost(_worst_learner(c), L).predictor, U, L)


@fr.claim
def a_function_of_data_and_seed(U: fr.Perturbation, c: fr.Classifier) -> bool:
    """Neither the order of L counts, nor its repeats."""
    L = list(_realized(U, c))
    again = fr.Sample(c.space, L[::-1] + L[:2])
    return fr.zero_robust_loss(_worst_learner(c), U, again, m=20, rng=0) == _fit(U, c, 20, 0)


@fr.claim
def whatever_the_seed(U: fr.Perturbation, c: fr.Classifier) -> bool:
    return _fit(U, c, 20, 1) == _fit(U, c, 20, 0)


Reach = Annotated[int, (2, 8, 64, 512, 4096)]
"""|U|."""
Kind = Annotated[str, ("worst", "near miss")]
_EXAMPLES, _M0, _SEED = 8, 2, 7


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


@cache
def _counted(u: int, kind: str) -> tuple[fr.RobustifyRun, int]:
    """The run of Algorithm 1 that the parts of Theorem 3.1 read, and the calls that we saw."""
    (learner, U, S), calls = _blocks(u, kind), count()

    def counting(data: fr.Data) -> Any:
        next(calls)
        return learner(data)

    return fr.robustify(counting, U, S, m0=_M0, seed=_SEED, rng=0), next(calls)


def _measured(u: int, kind: str) -> fr.RobustifyRun:
    return _counted(u, kind)[0]


def _rebuilds(u: int, kind: str, keep: int) -> bool:
    (learner, U, S), run = _blocks(u, kind), _measured(u, kind)
    blocks = [[example for example in L if example in S][:keep] for L in run.compression]
    inner = (fr.zero_robust_loss(learner, U, fr.Sample(S.space, L), rng=_SEED) for L in blocks)
    rebuilt = fr.majority(each.predictor for each in inner)
    return rebuilt == run.predictor and fr.robust_risk(rebuilt, U, S) == 0


@fr.claim
def rebuilt_with_no_robust_loss(u: Reach, kind: Kind) -> bool:
    run = _measured(u, kind)
    boosts_and_sparsifies = len(run.rounds) >= 3 and len(run.kept) < len(run.rounds)
    return boosts_and_sparsifies and _rebuilds(u, kind, _M0)


@fr.claim
def rebuilt_from_shorter_blocks(u: Reach, kind: Kind) -> bool:
    return _rebuilds(u, kind, _M0 - 1)


@fr.claim
def compression_size(u: Reach, kind: Kind) -> fr.AtMost:
    return fr.at_most(_measured(u, kind).compression_size, 3 * _M0)


@fr.claim
def size_before_sparsifying(u: Reach, kind: Kind) -> fr.AtMost:
    return fr.at_most(_M0 * len(_measured(u, kind).rounds), _M0 * len(_measured(2, kind).rounds))


@fr.claim
def learner_calls(u: Reach, kind: Kind) -> fr.AtMost:
    run, calls = _counted(u, kind)
    tries = max(r.tries for outer in run.rounds for r in (outer, *outer.inner.rounds))
    bound = fr.bounds.robustify_calls(inflated=_EXAMPLES * u, tries=tries)
    return fr.at_most(calls, bound)


@fr.claim
def calls_free_of_u(u: Reach, kind: Kind) -> fr.AtMost:
    return fr.at_most(_counted(u, kind)[1], _counted(2, kind)[1])


_M, _DELTA = 1000, Fraction(1, 2)
Light = Annotated[int, (14, 900)]
"""The mass of each of four examples, in units of 1/10,000. The fifth has the rest."""


def _misleads(light: int, counted: bool) -> fr.AtMost:
    """How often the robust risk is above the bound, for a learner that is wrong off its data."""
    X = fr.line(6)
    U, c = fr.Perturbation({0: [0, 5]}, space=X, missing="self"), fr.Classifier(X, "++++++")
    P = fr.Distribution.from_weights(X, [10_000 - 4 * light, *[light] * 4, 0]).labeled(c)
    learner = fr.worst_weak_learner(fr.all_classifiers(X))

    def fails(S: fr.Sample) -> bool:
        run = fr.robustify(learner, U, S, rng=0)
        k = run.compression_size if counted else 0
        bound = fr.bounds.robustify_risk(k=k, m=_M, delta=_DELTA)
        return not fr.robust_risk(run.predictor, U, P) <= bound < 1  # a bound of 1 says nothing

    samples = fr.law(lambda rng: P.sample(_M, rng=rng, distinct=True))
    return fr.at_most(samples.probability(fails), _DELTA)


@fr.claim
def generalizes(light: Light) -> fr.AtMost:
    return _misleads(light, counted=True)


@fr.claim
def as_if_nothing_were_kept(light: Light) -> fr.AtMost:
    return _misleads(light, counted=False)


STATEMENTS = (
    holds(
        "mhs20/zero-robust-loss",
        "On a robustly realizable L, ZeroRobustLoss returns a vote with no robust loss, which is a "
        "function of L and the seed alone.",
        Part(no_robust_loss, broken=without_inflating, over=_relations_and_targets),
        Part(a_function_of_data_and_seed, broken=whatever_the_seed, over=_relations_and_targets),
    ),
    holds(
        "mhs20/theorem-3.1",
        "Algorithm 1 has no robust loss on S, and its compression set and a seed fixed in advance "
        "rebuild its output. As |U| goes from 2 to 4,096 for learners of thresholds, that set is "
        "measured to stay within three blocks, while the rounds and the calls grow. With r tries a "
        "round there are at most (rT)² calls. Lemma A.1 holds at the set's size k, with "
        "δ/((k+1)(k+2)) for δ.",
        Part(rebuilt_with_no_robust_loss, broken=rebuilt_from_shorter_blocks),
        Part(compression_size, broken=size_before_sparsifying),
        Part(learner_calls, broken=calls_free_of_u),
        Part(generalizes, broken=as_if_nothing_were_kept, probability=True),
    ),
)
