"""Theorem 4.4 and Example 4.5: an online learner and a mistake oracle learn robustly."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.classic.online_bounds import most_mistakes
from proofs_check.rounding import is_least
from proofs_check.statement import Part, holds

_EPSILON, _DELTA = Fraction(1, 10), Fraction(1, 5)
_RATES: dict[str, Any] = {"epsilon": _EPSILON, "delta": _DELTA}
Bound = Annotated[int, [0, 1, 2, 5, 25]]
Risk = Annotated[Fraction, [Fraction(101, 1000), Fraction(1, 4), Fraction(9, 10)]]
"""Each is above ε, and the first only just."""
Rule = Annotated[str, ["first", "random"]]
Problem = tuple[fr.OnlineLearner, fr.Perturbation, fr.Data, int]
"""The last is the learner's mistake bound."""


@dataclass(frozen=True)
class _Slow:
    """It repeats one predictor until it has made all the mistakes that its bound allows."""

    bad: fr.Classifier
    good: fr.Classifier
    left: int

    @property
    def predictor(self) -> fr.Classifier:
        return self.bad if self.left else self.good

    def update(self, x: Any, y: Any) -> "_Slow":
        return _Slow(self.bad, self.good, self.left - 1)


def _worst_learner(M: int, p: Fraction) -> Problem:
    """M predictors with no natural error and robust risk p. The next is wrong only off the data."""
    U = fr.Perturbation({0: [0], 1: [1, 2], 2: [2], 3: [3]})
    bad, good = fr.Classifier(U.space, "-+--"), fr.Classifier(U.space, "-++-")
    P = fr.Distribution(U.space, [1 - p, p, 0, 0]).labeled(fr.Classifier(U.space, "-+++"))
    return _Slow(bad, good, M), U, P, M


def _failure(problem: Problem, rule: Any = "first", **options: Any) -> Fraction:
    """The probability that Algorithm 3 ends with a robust risk above ε."""
    learner, U, P, M = problem
    oracle = fr.mistake_oracle(U, rule)
    learn = partial(fr.learn_with_mistake_oracle, learner, oracle, P, mistake_bound=M, **options)
    predictors = fr.law(lambda rng: learn(rng=rng).predictor)
    return predictors.probability(lambda h: fr.robust_risk(h, U, P) > _EPSILON)


def _theorem(problem: Problem, rule: str, shorter_streak: int) -> fr.AtMost:
    options = _RATES
    if shorter_streak > 1:
        L = fr.bounds.streak_length(mistake_bound=problem[-1], **_RATES)
        options = {"streak": L // shorter_streak or 1}
    return fr.at_most(_failure(problem, rule, **options), _DELTA)


@fr.claim
def against_the_worst_learner(M: Bound, p: Risk, shorter_streak: int = 1) -> fr.AtMost:
    """A learner that offers $M$ predictors of risk just above $ε$."""
    return _theorem(_worst_learner(M, p), "first", shorter_streak)


@fr.claim
def the_exact_failure(M: Bound, p: Risk, L: Annotated[int, [1, 7]]) -> bool:
    """Its failure is exactly $1 − (1 − (1−p)^L)^M$."""
    formula = fr.bounds.streak_failure(mistake_bound=M, risk=p, streak=L)
    return _failure(_worst_learner(M, p), streak=L) == formula


@fr.claim
def the_union_bound_is_exact(M: Bound, p: Risk, L: Annotated[int, [1, 7]]) -> bool:
    return _failure(_worst_learner(M, p), streak=L) == M * (1 - p) ** L


def _intervals(name: str) -> Problem:
    X = fr.line(9)
    H, c = fr.intervals(X), fr.Classifier(X, "---+++---")
    P = fr.Distribution.from_weights(X, [20, 11, 0, 0, 58, 0, 0, 11, 0]).labeled(c)
    if name == "SOA":
        return fr.SOA(H), fr.ball(X, 1), P, fr.littlestone_dimension(H)
    return fr.Halving(H), fr.ball(X, 1), P, fr.bounds.halving_mistakes(len(H))


Name = Annotated[str, ["Halving", "SOA"]]


@fr.claim
def with_real_learners(name: Name, rule: Rule, shorter_streak: int = 1) -> fr.AtMost:
    """Halving and the Standard Optimal Algorithm, on intervals."""
    return _theorem(_intervals(name), rule, shorter_streak)


@fr.claim
def calls_and_examples(
    M: Annotated[int, [1, 2, 5]], p: Risk, seed: Annotated[int, range(4)], shorter_streak: int = 1
) -> bool:
    """The streak is the least that the proof allows, and a run takes $M$ of them at most."""
    (learner, U, P, _), asked = _worst_learner(M, p), []

    def oracle(h: fr.Classifier, x: int, y: int) -> Any:
        asked.append(x)
        return fr.mistake_oracle(U)(h, x, y)

    run = fr.learn_with_mistake_oracle(learner, oracle, P, mistake_bound=M, rng=seed, **_RATES)
    L, size = run.streak // shorter_streak, fr.bounds.online_sample_size(mistake_bound=M, **_RATES)
    return (
        is_least(L, lambda length: fr.bounds.exp(-_EPSILON * length) <= _DELTA / M)
        and run.learner_calls <= M
        and run.draws == len(asked) <= size == M * L
        and (run.learner_calls == M or run.rounds[-1].draws == L)
    )


Variables = Annotated[int, [1, 2, 3, 4]]


@fr.claim
def ors_have_dimension_n(n: Annotated[int, range(1, 8)]) -> bool:
    """Their Littlestone dimension is $n$."""
    return fr.littlestone_dimension(fr.monotone_disjunctions(fr.cube(n))) == n


@fr.claim
def without_the_empty_or(n: Annotated[int, range(1, 8)]) -> bool:
    H = fr.monotone_disjunctions(fr.cube(n))
    return fr.littlestone_dimension(H[[bool(h.region("+")) for h in H]]) == n


def _elimination_mistakes(n: int) -> float:
    X = fr.cube(n)
    return most_mistakes(fr.Elimination(X), frozenset(fr.monotone_disjunctions(X)))


@fr.claim
def elimination_within_n(n: Variables) -> bool:
    """No sequence makes the elimination learner err more than $n$ times."""
    return _elimination_mistakes(n) <= n


@fr.claim
def elimination_below_n(n: Variables) -> bool:
    return _elimination_mistakes(n) < n


def _ors(n: int) -> Problem:
    """The target is the first variable. On 3/25 of the mass, an attack may set any one other."""
    X = fr.cube(n)
    zero, first = (0,) * n, (1,) + (0,) * (n - 1)
    rest = [x for x in X if sum(x) == 1 and x != first]
    U = fr.Perturbation(lambda x: [x, *rest] if x == zero else [x], space=X)
    return fr.Elimination(X), U, fr.Sample(X, [(zero, -1)] * 3 + [(first, 1)] * 22), n


@fr.claim
def ors_are_robustly_learned(
    n: Annotated[int, range(1, 7)], rule: Rule, shorter_streak: int = 1
) -> fr.AtMost:
    """Algorithm 3 with the elimination learner."""
    return _theorem(_ors(n), rule, shorter_streak)


_HALVED = {"shorter_streak": 2}
STATEMENTS = (
    holds(
        "mhs20/theorem-4.4",
        "An online learner and a mistake oracle learn robustly.",
        Part(against_the_worst_learner, fails_with=_HALVED, probability=True),
        Part(the_exact_failure, broken=the_union_bound_is_exact),
        Part(with_real_learners, fails_with={"shorter_streak": 4}, probability=True),
        Part(calls_and_examples, fails_with=_HALVED),
        formally="With a mistake bound $M$ and a streak of $L = ⌈ln(M/δ)/ε⌉$, Algorithm 3 ends "
        "with a robust risk above $ε$ with probability at most $δ$, within $M$ updates and $M·L$ "
        "examples and oracle calls.",
    ),
    holds(
        "mhs20/example-4.5",
        "Monotone disjunctions are robustly learnable with a mistake oracle.",
        Part(ors_have_dimension_n, broken=without_the_empty_or),
        Part(elimination_within_n, broken=elimination_below_n),
        Part(ors_are_robustly_learned, fails_with=_HALVED, probability=True),
        formally="The monotone ORs of $n$ variables, with the empty one, have Littlestone "
        "dimension $n$. The elimination learner makes at most $n$ mistakes, so Algorithm 3 "
        "robustly learns them.",
    ),
)
