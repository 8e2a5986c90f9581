"""The agnostic-to-realizable reduction of Montasser, Hanneke and Srebro (2019)."""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import finite_robust as fr
from proofs_check.statement import Part, holds

_X = fr.line(6)
_U = fr.ball(_X, 1)


def _noisy_samples() -> dict[str, Any]:
    """Every labeling of a path of 6 points, against thresholds and intervals at radius 1."""
    samples = [fr.Sample(_X, enumerate(labels)) for labels in product("-+", repeat=len(_X))]
    return {"H": [fr.thresholds(_X), fr.intervals(_X)], "S": samples}


def _against_the_best(h: fr.Classifier, H: fr.HypothesisClass, S: fr.Sample) -> fr.AtMost:
    best: Fraction = min(fr.robust_risk(member, _U, S) for member in H)
    return fr.at_most(fr.robust_risk(h, _U, S), best)


@cache
def _run(H: fr.HypothesisClass, S: fr.Sample) -> Any:
    return fr.agnostic_robustify(fr.erm(H), _U, S, among=H, rng=0)


@fr.claim
def as_good_as_the_best_member(H: fr.HypothesisClass, S: fr.Sample) -> fr.AtMost:
    """Given the class, the vote's robust loss is at most the best member's."""
    return _against_the_best(_run(H, S).predictor, H, S)


@fr.claim
def erm_on_the_inflated_sample(H: fr.HypothesisClass, S: fr.Sample) -> fr.AtMost:
    inflated = fr.Sample(_X, [(z, y) for x, y in S for z in _U(x)])
    return _against_the_best(fr.erm(H)(inflated), H, S)


@fr.claim
def the_black_box_is_enough(H: fr.HypothesisClass, S: fr.Sample) -> fr.AtMost:
    """So it is with the learner alone, trying the heaviest subsets first."""
    return _against_the_best(fr.agnostic_robustify(fr.erm(H), _U, S, rng=0).predictor, H, S)


@fr.claim
def a_greedy_subset_is_enough(H: fr.HypothesisClass, S: fr.Sample) -> fr.AtMost:
    kept: list[tuple[int, int]] = []
    for example in S:
        if min(fr.robust_risks(H, _U, fr.Sample(_X, [*kept, example]))) == 0:
            kept.append(example)
    return _against_the_best(fr.robust_erm(H, _U)(fr.Sample(_X, kept)), H, S)


def _is_rebuilt(H: fr.HypothesisClass, S: fr.Sample, *, spared: int) -> bool:
    run = _run(H, S)
    blocks = [fr.Sample(_X, list(dict.fromkeys(L))[spared:]) for L in run.compression]
    votes = (fr.zero_robust_loss(fr.erm(H), _U, L, rng=run.seed).predictor for L in blocks)
    return (
        all(example in S for L in blocks for example in L) and fr.majority(votes) == run.predictor
    )


@fr.claim
def it_is_a_compression(H: fr.HypothesisClass, S: fr.Sample) -> bool:
    """The vote is rebuilt from its compression set, which is drawn from $S$."""
    return _is_rebuilt(H, S, spared=0)


@fr.claim
def each_block_has_an_example_to_spare(H: fr.HypothesisClass, S: fr.Sample) -> bool:
    return _is_rebuilt(H, S, spared=1)


STATEMENTS = (
    holds(
        "classic/agnostic-reduction",
        "On noisy data a compressed vote does as well as the best member.",
        Part(as_good_as_the_best_member, broken=erm_on_the_inflated_sample, over=_noisy_samples),
        Part(the_black_box_is_enough, broken=a_greedy_subset_is_enough, over=_noisy_samples),
        Part(it_is_a_compression, broken=each_block_has_an_example_to_spare, over=_noisy_samples),
        formally="Keep the examples of $S$ on which robust ERM over $H$ is robustly right, and "
        "Robustify them. The output $h$ has $R_U(h; S) ≤ min_{g ∈ H} R_U(g; S)$, and is rebuilt "
        "from its compression set. With only a black box, try the subsets with no conflict, "
        "heaviest first.",
        only="the loss on the sample, and the compression",
    ),
)
