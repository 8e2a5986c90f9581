"""Two steps of Algorithm 1 that hold on every space: inflating, and one round of α-Boost."""

from fractions import Fraction

import finite_robust as fr
from proofs_check.statement import Part, proved


@fr.claim(labels=3)
def inflation(U: fr.Perturbation, h: fr.Classifier, S: fr.Sample) -> bool:
    """No robust loss on $S$ is no loss on $S_U$."""
    return (fr.robust_risk(h, U, S) == 0) == all(h(z) == y for x, y in S for z in U(x))


@fr.claim(labels=3)
def inflating_backwards(U: fr.Perturbation, h: fr.Classifier, S: fr.Sample) -> bool:
    return (fr.robust_risk(h, U, S) == 0) == all(h(z) == y for x, y in S for z in U.inverse()(x))


@fr.claim
def the_library_inflates(U: fr.Perturbation, S: fr.Sample) -> bool:
    """The library lists each pair of $S_U$ once, and projects it to an example that reaches it."""
    S_U = fr.inflate(U, S)
    L = fr.project(U, S, S_U)
    return (
        sorted(S_U) == sorted({(z, y) for x, y in S for z in U(x)})
        and set(L) <= set(S)
        and set(fr.inflate(U, L)) == set(S_U)
    )


@fr.claim
def it_keeps_the_repeats(U: fr.Perturbation, S: fr.Sample) -> bool:
    return len(fr.inflate(U, S)) == sum(len(U(x)) for x, _ in S)


@fr.claim(labels=3)
def one_round(
    h: fr.Classifier, P: fr.LabeledDistribution, b: Fraction, more_error: int = 1
) -> fr.AtMost:
    """The total weight after the update, against $(1+2b)/3$."""
    fr.assume(0 <= b <= 1, "0 ≤ b ≤ 1")
    fr.assume(fr.risk(h, P) <= Fraction(more_error, 3), "h is a weak hypothesis")
    total = sum(b * p if h(x) == y else p for (x, y), p in P.items())
    return fr.at_most(total, (1 + 2 * b) / 3)


STATEMENTS = (
    proved(
        "mhs20/inflation",
        "Fitting the inflated sample is fitting the sample robustly.",
        Part(inflation, broken=inflating_backwards),
        Part(the_library_inflates, broken=it_keeps_the_repeats, points=2, illustrates=True),
        formally="Let $S_U$ hold each $(z, y)$ with $z ∈ U(x)$ for some $(x, y)$ of $S$. Then $h$ "
        "has no robust loss on $S$ exactly if it has no loss on $S_U$.",
        only="the first step of Algorithm 1",
    ),
    proved(
        "mhs20/lemma-3.3/one-round",
        "Each round of α-Boost shrinks the total weight by a fixed factor.",
        Part(one_round, fails_with={"more_error": 2}),
        formally="For every multiplier $b$ from 0 to 1: if $h$ has error at most $1/3$, then "
        "multiplying the weights where it is right by $b$ leaves at most $(1+2b)/3$ of the total.",
        only="the inductive step behind the lemma",
    ),
)
