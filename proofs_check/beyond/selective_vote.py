"""An error below β/2 can be boosted, by a vote of the selective classifiers."""

from fractions import Fraction
from functools import cache
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds


def _scores(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier) -> tuple[fr.Region, fr.Region]:
    """The points that score +1, and those that score −1."""
    wrong = fr.disagreement(h, c)
    return fr.robust_region(h, U.overlap()) - wrong, wrong


def _votes_follow(U: fr.Perturbation, h: fr.Classifier, robust: fr.Region) -> bool:
    G = fr.selective(h, U)
    return all(
        h.region(y) & robust <= U.box(G.region(y))
        and h.region(y) <= U.box(G.region(y) | G.region(fr.ABSTAIN))
        for y in (0, 1, 2)
    )


@fr.claim(labels=3)
def scores_bound_the_votes(U: fr.Perturbation, h: fr.Classifier) -> bool:
    """On all of $U(x)$, a score of +1 is a right vote, and only −1 can be a wrong one."""
    return _votes_follow(U, h, fr.robust_region(h, U.overlap()))


@fr.claim(labels=3)
def robustness_to_u_earns_a_vote(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return _votes_follow(U, h, fr.robust_region(h, U))


def _edge(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, times: int
) -> fr.AtMost:
    gains, losses = _scores(U, h, c)
    promised = D.mass(fr.robust_region(h, U.overlap())) - times * fr.risk(h, D.labeled(c))
    return fr.at_most(promised, D.mass(gains) - D.mass(losses))


@fr.claim(labels=3)
def the_mean_score_is_gamma(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    """The mean score is at least the robust mass less twice the error."""
    return _edge(U, h, c, D, times=2)


@fr.claim(labels=3)
def the_error_counts_once(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    return _edge(U, h, c, D, times=1)


@cache
def risk_after(rounds: int, beta: Fraction, error: Fraction) -> Fraction:
    """On 48 pairs of points, against a learner that spends all it may on the lightest examples."""
    X = fr.line(96)
    U = fr.Perturbation(lambda x: [x, x ^ 1], space=X)
    P = fr.uniform(X, range(0, 96, 2)).labeled(fr.Classifier(X, "+" * 96))

    def hostile(data: fr.Data) -> fr.Classifier:
        wrong, fragile, minus = Fraction(0), Fraction(0), set()
        for (x, _), mass in sorted(data.items(), key=lambda item: item[1]):
            if wrong + mass <= error:
                wrong += mass
                minus |= {x, x + 1}
            elif fragile + mass <= 1 - beta:
                fragile += mass
                minus.add(x + 1)
        return fr.Classifier(X, lambda z: -1 if z in minus else +1)

    run = fr.selective_boost(hostile, U, P, beta=beta, error=error, rounds=rounds)
    return fr.robust_risk(run.predictor, U, P)


Beta = Annotated[Fraction, [Fraction(1, 2), Fraction(3, 4), Fraction(1)]]
Share = Annotated[Fraction, [Fraction(0), Fraction(1, 4), Fraction(1, 3)]]
Pairs = Annotated[int, [1, 2, 4, 8]]


@fr.claim
def the_vote_boosts(beta: Beta, share: Share, pairs: Pairs, fewer_rounds: int = 1) -> fr.AtMost:
    """Against a hostile learner, $T$ rounds leave a robust risk of at most $(1 − γ^2)^{T/2}$."""
    error = share * beta
    gamma = beta - 2 * error
    return fr.at_most(risk_after(2 * pairs, beta, error), (1 - gamma**2) ** (pairs * fewer_rounds))


STATEMENTS = (
    holds(
        "beyond/selective-boost",
        "A vote of selective classifiers boosts any error below β/2.",
        Part(scores_bound_the_votes, broken=robustness_to_u_earns_a_vote, proved=True),
        Part(the_mean_score_is_gamma, broken=the_error_counts_once, proved=True),
        Part(the_vote_boosts, fails_with={"fewer_rounds": 2}),
        formally="Let $γ = β − 2ε > 0$. An example scores +1 if $h_t$ is right and robust for $V$ "
        "there, −1 if $h_t$ is wrong, and else 0. Multiply its weight by $1 − γ·score$. The vote "
        "of the $G_{h_t}$ that do not abstain has a robust risk of at most $(1 − γ^2)^{T/2}$ on "
        "the data. Corollary 2 of the paper needs $ε < β/4$.",
    ),
)
