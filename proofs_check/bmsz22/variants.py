"""RoBoost on unlabeled data, and the granular cascade. Both are reconstructions."""

from fractions import Fraction
from functools import reduce
from itertools import accumulate, permutations
from operator import and_
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.cascade_risk import Beta, Epsilon, Hypotheses, boost
from proofs_check.bmsz22.events import attacked, followed_by, misled, no_stage
from proofs_check.bmsz22.worst_cases import label, layers, pairs, stingy
from proofs_check.statement import Part, proved


@fr.claim
def a_labeler_costs_its_error(
    U: fr.Perturbation,
    c: fr.Classifier,
    labeler: fr.Classifier,
    cascade: fr.PartialClassifier,
    D: fr.Distribution,
    smaller_cost: int = 1,
) -> fr.AtMost:
    """$R_U(CAS; c) ≤ R_U(CAS; ĥ) + err(ĥ)$, for any predictor."""
    P = D.labeled(c)
    seen = fr.robust_risk(cascade, U, D.labeled(labeler))
    return fr.at_most(fr.robust_risk(cascade, U, P), seen + fr.risk(labeler, P) / smaller_cost)


@fr.claim
def end_to_end(
    U: fr.Perturbation,
    c: fr.Classifier,
    labeler: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Fraction,
    epsilon: Fraction,
) -> fr.AtMost:
    """Boosting to $ε/2$ against a labeler of error $ε/2$ gives a robust risk of at most $ε$."""
    P = D.labeled(c)
    cascade, q = boost(U, labeler, hs, D, beta, beta * epsilon / 4)
    fr.assume(q <= epsilon / 4, "there are enough rounds")
    fr.assume(fr.risk(labeler, P) <= epsilon / 2, "the labeler has error at most ε/2")
    return fr.at_most(fr.robust_risk(cascade, U, P), epsilon)


@fr.claim
def to_half_the_risk(
    U: fr.Perturbation,
    c: fr.Classifier,
    labeler: fr.Classifier,
    h: fr.Classifier,
    D: fr.Distribution,
) -> fr.AtMost:
    bound = end_to_end.function(U, c, labeler, [h], D, Fraction(1), Fraction(1))
    return fr.at_most(bound.lhs, bound.rhs / 2)


@fr.claim
def the_library_end_to_end(beta: Beta, epsilon: Epsilon, smaller_risk: int = 1) -> fr.AtMost:
    """The library's URoBoost, with a labeler and a learner that err as much as they may."""
    error = fr.bounds.roboost_learner_error(beta=beta, epsilon=epsilon / 2)
    weights = layers(beta, error, fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon / 2))
    weights[1:2] = epsilon / 2 * beta, weights[1] - epsilon / 2 * beta  # ĥ errs on the first
    U, P = pairs(weights)
    labeler, honest = (
        fr.Classifier(U.space, lambda x: -label(x) if x == 2 else label(x)),
        stingy(beta, error),
    )

    def learner(data: fr.Data, round: int, rng: fr.Chance) -> fr.Classifier:
        return honest(data, rng) if round else labeler

    labeled = fr.Sample(U.space, [(0, label(0))])
    run = fr.uroboost(learner, U, labeled, P.marginal(), beta=beta, epsilon=epsilon / 2)
    bound = (epsilon / 2 + fr.risk(labeler, P)) / smaller_risk
    return fr.at_most(fr.robust_risk(run.predictor, U, P), bound)


@fr.claim
def the_count_of_labels(
    own: Annotated[int, [1, 30]], seed: Annotated[int, range(2)], fewer_labels: int = 1
) -> bool:
    """Only the first call sees true labels, $m$ of them. The others see the labels of $ĥ$."""
    (U, P), seen = pairs([1] * 4), []
    labeler = fr.Classifier(U.space, lambda x: -label(x))

    def learner(S: fr.Sample) -> fr.Classifier:
        seen.append(S)
        return labeler if len(seen) == 1 else fr.Classifier(U.space, lambda x: (-1) ** x)

    rates: dict[str, Any] = {"beta": "1/2", "epsilon": "1/2", "delta": "1/2", "m": own}
    run = fr.uroboost(learner, U, P, [0, 0, 0, 2], rng=seed, **rates)
    true_labels = [sum(y == label(x) for x, y in S) for S in seen]
    return (
        true_labels == [fr.bounds.roboost_sample_size(**rates) // fewer_labels, 0, 0, 0]
        and run.learner_calls == len(seen)
        and run.rounds[0].data.mass([0]) == Fraction(3, 4)
    )


@fr.claim
def granular(
    U: fr.Perturbation,
    Ws: list[fr.Perturbation],
    c: fr.Classifier,
    hs: Hypotheses,
    later: fr.PartialClassifier,
) -> bool:
    """Each stage narrows $U$ by any relation, which gives every decreasing chain.

    The loop ends at stage t, and `later` stands for the stages after it.
    """
    cascade, right, promised = no_stage(U.space), U.space.everything(), U.space.nothing()
    for h, W in zip(hs, Ws):  # noqa: B905
        fr.invariant(not right & misled(cascade, U, c) and not promised & attacked(cascade, U, c))
        U = U & W
        cascade = followed_by(cascade, fr.selective(h, U))
        right -= fr.disagreement(h, c)
        promised = right & fr.robust_region(h, U.overlap())
    return not promised & attacked(followed_by(cascade, later), U, c)


@fr.claim
def earlier_stages_may_err(
    U: fr.Perturbation, W: fr.Perturbation, c: fr.Classifier, h: fr.Classifier, g: fr.Classifier
) -> bool:
    cascade = fr.granular_cascade([h, g], [U, U & W])
    promised = fr.robust_region(g, (U & W).overlap()) - fr.disagreement(g, c)
    return not promised & attacked(cascade, U & W, c)


def _chains() -> dict[str, Any]:
    X = fr.line(9)
    answers = ["-----++++", "--+++++++", "-------++", "+-+-+-+-+"]
    return {"hs": [[fr.Classifier(X, h) for h in each] for each in permutations(answers, 3)]}


@fr.claim
def the_library_runs_this_loop(hs: Hypotheses, smaller_radius: int = 1) -> bool:
    """The library covers and answers at each stage's own radius."""
    X = hs[0].space
    P, Us = fr.uniform(X).labeled(hs[0]), [fr.ball(X, radius) for radius in (2, 1, 1)]
    run = fr.granular_roboost(fr.scripted(hs), Us, P)
    Us = [fr.ball(X, radius // smaller_radius) for radius in (2, 1, 1)]
    stages = list(zip(hs, Us, strict=True))
    left = list(accumulate((~fr.robust_region(h, U.overlap()) for h, U in stages), and_))
    T = next((t for t, region in enumerate(left, 1) if not region), len(hs))
    cascade = reduce(followed_by, (fr.selective(h, U) for h, U in stages[:T]))
    return [r.uncovered for r in run.rounds] == left[
        :T
    ] and run.predictor == cascade == fr.granular_cascade(hs[:T], Us[:T])


STATEMENTS = (
    proved(
        "bmsz22/unlabeled",
        "Boosting robustness needs labels only for one first predictor.",
        Part(a_labeler_costs_its_error, fails_with={"smaller_cost": 2}),
        Part(end_to_end, broken=to_half_the_risk),
        Part(the_library_end_to_end, fails_with={"smaller_risk": 2}, illustrates=True),
        Part(the_count_of_labels, fails_with={"fewer_labels": 2}, illustrates=True),
        formally="URoBoost trains $ĥ$ on labeled data, and boosts on points labeled by $ĥ$. If "
        "$err(ĥ) ≤ ε/2$, each round is robust on $β$ and disagrees with $ĥ$ on at most $βε/4$, and "
        "$(1−β)^T ≤ ε/4$, then the robust risk is at most $ε$. The labels of $ĥ$ need not be "
        "realizable.",
        only="on exact distributions, without Theorem 7's sample sizes",
        reconstructed=True,
    ),
    proved(
        "bmsz22/granular",
        "A cascade over shrinking radii defends each x at its own radius.",
        Part(granular, broken=earlier_stages_may_err),
        Part(
            the_library_runs_this_loop,
            over=_chains,
            fails_with={"smaller_radius": 2},
            illustrates=True,
        ),
        formally="Stage $t$ is built from $h_t$ and $U_t$, with $U_1 ⊇ U_2 ⊇ …$. If $h_t$ is "
        "robust to $V_t$ at $x$, and $h_1, …, h_t$ are right at $x$, then the cascade is right on "
        "all of $U_t(x)$.",
        reconstructed=True,
    ),
)
