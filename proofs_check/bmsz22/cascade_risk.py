"""Eq. 10 and 11, and Theorem 1 on exact distributions, for any number of rounds.

Each is a loop over the learner's answers, and its invariant is the inductive hypothesis.
"""

from fractions import Fraction
from functools import reduce
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.events import attacked, followed_by, misled, no_stage, silenced
from proofs_check.bmsz22.worst_cases import label, layers, pairs, stingy
from proofs_check.statement import Part, proved

Hypotheses = list[fr.Classifier]


@fr.claim
def eq_10(U: fr.Perturbation, hs: Hypotheses, D: fr.Distribution, beta: Fraction) -> fr.AtMost:
    """The uncovered mass, against $q = (1−β)^T$."""
    fr.assume(0 < beta <= 1, "the range")
    uncovered, q = U.space.everything(), Fraction(1)
    for h in hs:
        fr.invariant(D.mass(uncovered) <= q)
        robust = uncovered & fr.robust_region(h, U.overlap())
        fr.assume(D.mass(robust) >= beta * D.mass(uncovered), "each round is β-robust")
        uncovered, q = uncovered - robust, q * (1 - beta)
    return fr.at_most(D.mass(uncovered), q)


@fr.claim
def cascade_errors(U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses) -> bool:
    """Each attack is blamed on a round that was wrong at $x$ while $x$ was uncovered."""
    cascade, uncovered, blamed = no_stage(U.space), U.space.everything(), U.space.nothing()
    for h in hs:
        fr.invariant(misled(cascade, U, c) <= blamed and silenced(cascade, U) <= uncovered)
        blamed |= uncovered & fr.disagreement(h, c)
        uncovered -= fr.robust_region(h, U.overlap())
        cascade = followed_by(cascade, fr.selective(h, U))
    return attacked(cascade, U, c) <= blamed | uncovered


@fr.claim
def only_robust_stages_err(
    U: fr.Perturbation, c: fr.Classifier, h: fr.Classifier, g: fr.Classifier
) -> bool:
    first, second = (fr.robust_region(each, U.overlap()) for each in (h, g))
    blamed = first & fr.disagreement(h, c) | ~first & fr.disagreement(g, c)
    return attacked(fr.cascade([h, g], U), U, c) <= blamed | ~(first | second)


def boost(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Fraction,
    error: Fraction,
) -> tuple[fr.Classifier, Fraction]:
    """RoBoost's cascade and q = (1−β)^T, if the learner's answers keep its promise (Eq. 5)."""
    fr.assume(0 < beta <= 1 and error >= 0, "the ranges")
    cascade, uncovered, q = no_stage(U.space), U.space.everything(), Fraction(1)
    for h in hs:
        fr.invariant(
            silenced(cascade, U) <= uncovered
            and D.mass(uncovered) <= q
            and beta * D.mass(misled(cascade, U, c)) <= error * (1 - q)
        )
        robust = uncovered & fr.robust_region(h, U.overlap())
        wrong = uncovered & fr.disagreement(h, c)
        fr.assume(D.mass(robust) >= beta * D.mass(uncovered), "each round is β-robust")
        fr.assume(D.mass(wrong) <= error * D.mass(uncovered), "each round has error at most ε′")
        cascade = followed_by(cascade, fr.selective(h, U))
        uncovered, q = uncovered - robust, q * (1 - beta)
    return cascade, q


@fr.claim
def eq_11(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Fraction,
    error: Fraction,
) -> fr.AtMost:
    """The cascade's robust risk, against the bound."""
    cascade, q = boost(U, c, hs, D, beta, error)
    return fr.at_most(fr.robust_risk(cascade, U, D.labeled(c)), error * (1 - q) / beta + q)


@fr.claim
def theorem_1(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Fraction,
    epsilon: Fraction,
) -> fr.AtMost:
    """With $ε′ = βε/2$ and enough rounds, the robust risk is at most $ε$."""
    cascade, q = boost(U, c, hs, D, beta, beta * epsilon / 2)
    fr.assume(q <= epsilon / 2, "there are enough rounds")
    return fr.at_most(fr.robust_risk(cascade, U, D.labeled(c)), epsilon)


# The library's RoBoost, beside the loop that is proved.

Beta = Annotated[Fraction, [Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)]]
Epsilon = Annotated[Fraction, [Fraction(1, 3), Fraction(1, 10)]]
Rounds = Annotated[int, [1, 2, 5]]


def _worst_run(
    beta: Fraction, error: Fraction, T: int, /, **options: Any
) -> tuple[fr.RoBoostRun, fr.Perturbation, fr.LabeledDistribution]:
    U, P = pairs(layers(beta, error, T))
    return fr.roboost(stingy(beta, error), U, P, **options), U, P


@fr.claim
def eq_10_is_attained(beta: Beta, T: Rounds, more_rounds: int = 1) -> bool:
    """The library's RoBoost can leave exactly the library's bound uncovered."""
    run, U, P = _worst_run(beta, Fraction(0), T, rounds=T)
    proof = eq_10.function(U, [r.hypothesis for r in run.rounds], P.marginal(), beta)
    bound = fr.bounds.uncovered_mass(beta=beta, rounds=more_rounds * T)
    return bool(run.rounds[-1].uncovered_mass == proof.lhs == proof.rhs == bound)


@fr.claim
def eq_11_is_attained(beta: Beta, T: Rounds, smaller_error: int = 1) -> bool:
    """The library's RoBoost can have exactly the library's bound as its robust risk."""
    run, U, P = _worst_run(beta, beta / 4, T, rounds=T)
    hs, c = [r.hypothesis for r in run.rounds], fr.Classifier(U.space, label)
    proof = eq_11.function(U, c, hs, P.marginal(), beta, beta / 4)
    bound = fr.bounds.cascade_risk(beta=beta, error=beta / 4 / smaller_error, rounds=T)
    return bool(fr.robust_risk(run.predictor, U, P) == proof.lhs == proof.rhs == bound)


@fr.claim
def roboost_is_this_loop(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: tuple[fr.Classifier, fr.Classifier, fr.Classifier],
    D: fr.Distribution,
    backwards: bool = False,
) -> bool:
    """On any answers, the library trains on the same $D_t$ and builds the same cascade."""
    P, seen = D.labeled(c), []

    def learner(data: fr.Data) -> fr.Classifier:
        seen.append(data)
        return hs[len(seen) - 1]

    run = fr.roboost(learner, U, P, rounds=len(hs))
    answers, uncovered = list(hs[: len(seen)]), U.space.everything()
    for h, data in zip(answers, seen, strict=True):
        if data != P.given(uncovered):
            return False
        uncovered -= fr.robust_region(h, U.overlap())
    cascade = reduce(followed_by, (fr.selective(h, U) for h in answers[:: -1 if backwards else 1]))
    beta, error = min(r.robust_mass for r in run.rounds), max(r.error for r in run.rounds)
    if beta and run.predictor != boost(U, c, answers, D, beta, error)[0]:
        return False
    finished = len(seen) == len(hs) or not D.mass(uncovered)
    return finished and run.predictor == cascade == fr.cascade(answers, U)


@fr.claim
def the_last_stage_comes_first(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: tuple[fr.Classifier, fr.Classifier, fr.Classifier],
    D: fr.Distribution,
) -> bool:
    return bool(roboost_is_this_loop(U, c, hs, D, backwards=True))


@fr.claim
def with_the_librarys_constants(
    beta: Beta, epsilon: Epsilon, fewer_rounds: int = 1, more_error: int = 1
) -> fr.AtMost:
    """The library's RoBoost at its own $T$ and $ε′$, against a learner that does the least."""
    T = fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
    error = more_error * fr.bounds.roboost_learner_error(beta=beta, epsilon=epsilon)
    options = {"rounds": T // fewer_rounds} if fewer_rounds > 1 else {}
    run, U, P = _worst_run(beta, error, T, beta=beta, epsilon=epsilon, **options)
    return fr.at_most(fr.robust_risk(run.predictor, U, P), epsilon)


@fr.claim
def its_rounds_are_enough(beta: Beta, epsilon: Epsilon, fewer_rounds: int = 1) -> fr.AtMost:
    """The rounds that the library runs meet the premise $(1−β)^T ≤ ε/2$."""
    T = fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
    run, _, _ = _worst_run(beta, Fraction(0), T, beta=beta, epsilon=epsilon)
    return fr.at_most((1 - beta) ** (len(run.rounds) // fewer_rounds), epsilon / 2)


def _tight_case(*names: str) -> dict[str, Any]:
    """The worst learner's answers at β = 1/2 and ε = 1/32, where T = 6 leaves exactly ε/2."""
    beta, epsilon = Fraction(1, 2), Fraction(1, 32)
    run, U, P = _worst_run(beta, beta * epsilon / 2, 6, rounds=6)
    hs, c = [r.hypothesis for r in run.rounds], fr.Classifier(U.space, label)
    values = {"U": U, "hs": hs, "D": P.marginal(), "beta": beta, "c": c, "epsilon": epsilon}
    return {name: [values[name]] for name in ("U", "hs", "D", "beta", *names)}


# The twins need a counterexample and no proof, so they fix the numbers.


@fr.claim
def eq_10_a_round_ahead(U: fr.Perturbation, h: fr.Classifier, D: fr.Distribution) -> fr.AtMost:
    bound = eq_10.function(U, [h], D, Fraction(1, 2))
    return fr.at_most(bound.lhs, bound.rhs / 2)


@fr.claim
def eq_11_with_half_the_error(
    U: fr.Perturbation, c: fr.Classifier, h: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    bound = eq_11.function(U, c, [h], D, Fraction(1), Fraction(1, 2))
    return fr.at_most(bound.lhs, bound.rhs / 2)


@fr.claim
def theorem_1_with_half_the_risk(
    U: fr.Perturbation, c: fr.Classifier, h: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    bound = theorem_1.function(U, c, [h], D, Fraction(2, 3), Fraction(3, 4))
    return fr.at_most(bound.lhs, bound.rhs / 2)


STATEMENTS = (
    proved(
        "bmsz22/eq-10",
        "The uncovered mass shrinks by a factor of 1 − β in every round.",
        Part(eq_10, broken=eq_10_a_round_ahead),
        Part(eq_10, over=_tight_case, illustrates=True),
        Part(eq_10_is_attained, fails_with={"more_rounds": 2}, illustrates=True),
        formally="For every $β$ and $T$: if each $h_t$ is robust to $V$ on a share $β$ of what is "
        "still uncovered, then $T$ rounds leave at most $(1−β)^T$ uncovered.",
    ),
    proved(
        "bmsz22/cascade-errors",
        "The cascade errs only where x is uncovered, or a round was wrong.",
        Part(cascade_errors, broken=only_robust_stages_err),
        formally="For every $T$, the cascade can be attacked only at an $x$ that no round covers, "
        "or that some $h_t$ gets wrong while it is still uncovered.",
    ),
    proved(
        "bmsz22/eq-11",
        "Rounds that are β-robust and accurate make a robust cascade.",
        Part(eq_11, broken=eq_11_with_half_the_error),
        Part(eq_11_is_attained, fails_with={"smaller_error": 2}, illustrates=True),
        Part(
            roboost_is_this_loop, broken=the_last_stage_comes_first, examples=500, illustrates=True
        ),
        formally="For every $β$, $ε′$ and $T$: if each $h_t$ is robust to $V$ on a share $β$ of "
        "what is still uncovered, and wrong on at most $ε′$ of it, then "
        "$R_U(CAS) ≤ ε′(1−q)/β + q$, where $q = (1−β)^T$.",
    ),
    proved(
        "bmsz22/theorem-1/exact",
        "RoBoost reaches robust risk ε, for every β, ε and distribution.",
        Part(theorem_1, broken=theorem_1_with_half_the_risk),
        Part(theorem_1, over=lambda: _tight_case("c", "epsilon"), illustrates=True),
        Part(
            with_the_librarys_constants,
            fails_with={"fewer_rounds": 2, "more_error": 2},
            illustrates=True,
        ),
        Part(its_rounds_are_enough, fails_with={"fewer_rounds": 2}, illustrates=True),
        formally="Let the learner see each $D_t$ exactly, and be robust to $V$ on $β$ of it and "
        "wrong on at most $βε/2$. Then the cascade's robust risk is at most $ε$, for every $T$ "
        "with $(1−β)^T ≤ ε/2$. Since $1 − β ≤ e^{−β}$, $T = ⌈ln(2/ε)/β⌉$ is one.",
        only="on exact distributions; theorem-1 has the sampling",
    ),
)
