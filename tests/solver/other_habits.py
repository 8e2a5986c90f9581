# ruff: noqa: C401, E731
"""True lemmas with flags, totals that break, sets that grow, and objects built point by point."""

from fractions import Fraction
from itertools import combinations
from typing import Literal

import finite_robust as fr
from finite_robust import (
    Classifier,
    Distribution,
    HypothesisClass,
    LabeledDistribution,
    Perturbation,
    Point,
    Region,
)

PROVE = []


def lemma(f):
    PROVE.append(f)
    return f


@lemma
def loop_total(U: Perturbation, h: Classifier, P: LabeledDistribution):
    total = 0
    for (x, y), p in P.items():
        for z in U(x):
            if h(z) != y:
                total += p
                break
    return total == fr.robust_risk(h, U, P)


@lemma
def a_flag_for_each_point(U: Perturbation, h: Classifier, D: Distribution):
    good = set()
    for x in U.space:
        ok = True
        for z in U(x):
            if h(z) != h(x):
                ok = False
                break
        if ok:
            good.add(x)
    return D.mass(good) == D.mass(fr.robust_region(h, U))


@lemma
def density_max(A: Region, D: Distribution, E: Distribution):
    fr.assume(E.support <= D.support)
    C = max(E(x) / D(x) for x in D.support)
    return E.mass(A) <= C * D.mass(A)


@lemma
def importance(A: Region, D: Distribution, E: Distribution):
    fr.assume(E.support.issubset(D.support))
    return sum((p * (E(x) / p) for x, p in D.items() if x in A)) == E.mass(A)


@lemma
def set_methods(U: Perturbation, A: Region, B: Region):
    grow = lambda S: set().union(*[U(x) for x in S])
    return grow(A.union(B)) == grow(A).union(grow(B))


@lemma
def label_set(U: Perturbation, h: Classifier):
    fr.assume(U.is_reflexive())
    return fr.robust_region(h, U) == {x for x in U.space if len({h(z) for z in U(x)}) == 1}


@lemma
def conflict_lower(U: Perturbation, h: Classifier, P: LabeledDistribution, x: Point, w: Point):
    fr.assume(U(x) & U(w))
    return fr.robust_risk(h, U, P) >= min(P(x, 1), P(w, -1))


@lemma
def counting(A: Region, B: Region):
    return len(A | B) + len(A & B) == len(A) + len(B)


@lemma
def overlapping_pairs(U: Perturbation, h: Classifier):
    R = fr.robust_region(h, U)
    return all((h(a) == h(b) for a, b in combinations(R, 2) if U(a) & U(b)))


@lemma
def adaboost_step(h: Classifier, P: LabeledDistribution):
    e = fr.risk(h, P)
    fr.assume(0 < e < 1)
    w = {(x, y): p / (2 * e) if h(x) != y else p / (2 * (1 - e)) for (x, y), p in P.items()}
    return sum(w.values()) == 1 and sum((v for (x, y), v in w.items() if h(x) != y)) == Fraction(
        1, 2
    )


@lemma
def mixed_data(
    U: Perturbation, h: Classifier, P: LabeledDistribution, Q: LabeledDistribution, a: Fraction
):
    fr.assume(0 <= a <= 1)
    M = fr.LabeledDistribution(
        U.space, {(x, y): a * P(x, y) + (1 - a) * Q(x, y) for x in U.space for y in (-1, 1)}
    )
    return fr.robust_risk(h, U, M) == a * fr.robust_risk(h, U, P) + (1 - a) * fr.robust_risk(
        h, U, Q
    )


@lemma
def minimax(U: Perturbation, H: HypothesisClass, Ps: list[LabeledDistribution]):
    fr.assume(len(H) > 0)
    return max(min(fr.risk(h, P) for h in H) for P in Ps) <= min(
        max(fr.risk(h, P) for P in Ps) for h in H
    )


@lemma
def geometric_decay(U: Perturbation, hs: list[Classifier], D: Distribution, beta: Fraction):
    fr.assume(0 < beta <= 1)
    W = U.space.everything()
    for t, h in enumerate(hs):
        fr.invariant(D.mass(W) <= (1 - beta) ** t)
        R = W & fr.robust_region(h, U.overlap())
        fr.assume(D.mass(R) >= beta * D.mass(W))
        W -= R
    return D.mass(W) <= (1 - beta) ** len(hs)


@lemma
def overlap_from_a_dict(U: Perturbation, h: Classifier):
    V = fr.Perturbation({x: {w for w in U.space if U(x) & U(w)} for x in U.space})
    return U.overlap() == V


@lemma
def the_only_label(U: fr.Perturbation, h: fr.Classifier):
    def certify(x):
        labels = {h(z) for z in U(x)}
        if len(labels) == 1:
            return next(iter(labels))
        return fr.ABSTAIN

    fr.assume(U.is_reflexive())
    g = fr.Classifier(U.space, certify)
    return ~g.region(fr.ABSTAIN) == fr.robust_region(h, U)


@lemma
def the_popped_label(U: fr.Perturbation, h: fr.Classifier):
    def certify(x):
        labels = set(h(z) for z in U(x))
        return labels.pop() if len(labels) == 1 else fr.ABSTAIN

    fr.assume(U.is_reflexive())
    return all(certify(x) == h(x) for x in fr.robust_region(h, U))


@lemma
def summed_loss(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution):
    k = max((len(U(x)) for x in U.space), default=0)
    avg = sum((p * len([z for z in U(x) if h(z) != y]) for (x, y), p in P.items()))
    return fr.robust_risk(h, U, P) <= avg <= k * fr.robust_risk(h, U, P)


@lemma
def ratio_in_a_loop(
    h: fr.Classifier, P: fr.LabeledDistribution, Q: fr.LabeledDistribution, B: float
):
    fr.assume(B > 0)
    for (x, y), q in Q.items():
        fr.assume(P(x, y) > 0 and q / P(x, y) <= B)
    return fr.risk(h, Q) / B <= fr.risk(h, P)


@lemma
def a_set_that_grows(U: fr.Perturbation, A: fr.Region):
    grown = set(A)
    for x in A:
        grown.update(U(x))
    return grown == A | U.image(A)


@lemma
def union_of_classes(
    U: fr.Perturbation, H: fr.HypothesisClass, G: fr.HypothesisClass, P: fr.LabeledDistribution
):
    fr.assume(len(H) > 0 and len(G) > 0)
    opt = lambda F: min(fr.robust_risk(h, U, P) for h in F)
    return opt(H | G) == min(opt(H), opt(G))


@lemma
def steps(U: Perturbation, h: Classifier, P: LabeledDistribution, k: Literal[1, 2, 3]):
    fr.assume(U.is_reflexive())
    V = U
    for _ in range(k):
        V = V @ U
    return fr.robust_risk(h, V, P) >= fr.robust_risk(h, U, P)


@lemma
def the_optimum_grows(U: Perturbation, V: Perturbation, P: LabeledDistribution):
    fr.assume(U <= V)
    return fr.robust_risk(fr.robust_bayes_classifier(U, P), U, P) <= fr.robust_risk(
        fr.robust_bayes_classifier(V, P), V, P
    )


@lemma
def running_min(D: Distribution):
    least = 1
    for x in D.space:
        least = min(least, D(x))
    return all(least <= D(x) for x in D.space)


@lemma
def sum_of_lists(A: Region, B: Region):
    return sum([[A], [B]], [])[0] == A  # noqa: RUF017


@lemma
def an_import_inside(U: Perturbation):
    from finite_robust import identity

    return U @ identity(U.space) == U


@lemma
def looked_up(D: Distribution, R: Region):
    masses = {x: D(x) for x in R}
    return all(masses.get(x, 0) <= D(x) for x in D.space)
