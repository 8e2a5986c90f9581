# ruff: noqa: B023, B905, E731, F841, N817
"""Lemmas as a theorist first types them, and traps: each is false, raises, or has no instance."""

from fractions import Fraction as F

import finite_robust as fr
from finite_robust import (
    Classifier as Clf,
    Distribution as Dist,
    HypothesisClass as Class,
    LabeledDistribution as LDist,
    Perturbation as Pert,
    Region,
    Sample,
)

PROVE, TRAPS = [], []
R = fr.robust_risk


def prove(f):
    PROVE.append(f)
    return f


def trap(f):
    TRAPS.append(f)
    return f


def Pr(P, event):
    return sum(p for (x, y), p in P.items() if event(x, y))


def metric_like(U):
    fr.assume(U.is_reflexive() and U.is_symmetric(), "a ball")


def dilate(U, A):
    return {x for x in U.space if any(z in A for z in U(x))}


def erode(U, A):
    return {x for x in U.space if all(z in A for z in U(x))}


def ind(X, A):
    return fr.Classifier(X, lambda x: 1 if x in A else -1)


def tv(p, q):
    return sum(abs(p.mass([x]) - q.mass([x])) for x in p.space) / 2


@prove
def trades(U: Pert, h: Clf, P: LDist):
    """Robust error = natural error + boundary error."""
    fr.assume(U.is_reflexive())
    bdy = Pr(P, lambda x, y: h(x) == y and any(h(z) != h(x) for z in U(x)))
    return R(h, U, P) == fr.risk(h, P) + bdy


@prove
def margin_bound(U: Pert, h: Clf, P: LDist):
    """Robust loss <= 0/1 loss + mass of the margin area."""
    mar = [x for x in U.space if any(h(z) != h(x) for z in U(x))]
    return fr.at_most(R(h, U, P), fr.risk(h, P) + P.mass(mar))


@prove
def union_of_threats(U: Pert, V: Pert, h: Clf, P: LDist):
    """Risk against a union of threats lies between the max and the sum."""
    return max(R(h, U, P), R(h, V, P)) <= R(h, U | V, P) <= R(h, U, P) + R(h, V, P)


@prove
def corrupted_hypothesis(U: Pert, h: Clf, P: LDist):
    """Robust risk of h = plain risk of the corrupted kappa(h)."""
    fr.assume(U.is_reflexive())
    k = fr.Classifier(U.space, lambda x: h(x) if all(h(z) == h(x) for z in U(x)) else fr.ABSTAIN)
    return fr.risk(k, P) == R(h, U, P)


def det_risk(f, V, P):
    return Pr(P, lambda x, y: f(x) != y or any(f(z) not in (y, fr.ABSTAIN) for z in V(x)))


def decode(f, U):
    return fr.Classifier(
        U.space, lambda x: next((f(z) for z in [x, *U(x)] if f(z) != fr.ABSTAIN), 1)
    )


@prove
def tramer_detect_to_classify(U: Pert, h: Clf, A: Region, P: LDist):
    """A detector at radius 2r gives a classifier at radius r."""
    metric_like(U)
    f = fr.Classifier(U.space, lambda x: fr.ABSTAIN if x in A else h(x))
    return fr.at_most(R(decode(f, U), U, P), det_risk(f, U @ U, P))


@prove
def tramer_classify_to_detect(U: Pert, g: Clf, P: LDist):
    """A classifier at radius r gives a detector at radius 2r."""
    metric_like(U)
    f = fr.Classifier(U.space, lambda x: g(x) if all(g(z) == g(x) for z in U(x)) else fr.ABSTAIN)
    return fr.at_most(det_risk(f, U @ U, P), R(g, U, P))


@prove
def error_region_expansion(U: Pert, h: Clf, c: Clf, D: Dist):
    """Error-region risk is the mass of the expanded error set."""
    return fr.exact_in_ball_risk(h, c, U, D) == D.mass(
        dilate(U, {x for x in U.space if h(x) != c(x)})
    )


@prove
def gourdeau_triangle(U: Pert, h: Clf, c1: Clf, c2: Clf, D: Dist):
    """Exact-in-the-ball risk obeys the triangle inequality."""
    E = lambda a, b: fr.exact_in_ball_risk(a, b, U, D)
    return fr.at_most(E(c1, c2), E(h, c1) + E(h, c2))


@prove
def exact_equals_constant(U: Pert, h: Clf, c: Clf, D: Dist):
    """The two risks agree if the truth is stable on the support."""
    fr.assume(all(c(z) == c(x) for x in D.support for z in U(x)))
    return fr.exact_in_ball_risk(h, c, U, D) == R(h, U, D.labeled(c))


@prove
def concentration(U: Pert, h: Clf, c: Clf, D: Dist, eps: F, beta: F):
    """If all sets of mass eps expand to beta, error eps forces risk beta."""
    fr.assume(0 <= eps <= 1 and 0 <= beta <= 1)
    fr.assume(
        all(D.mass(dilate(U, A)) >= beta for A in fr.all_regions(U.space) if D.mass(A) >= eps)
    )
    fr.assume(fr.risk(h, D.labeled(c)) >= eps)
    return fr.exact_in_ball_risk(h, c, U, D) >= beta


@prove
def opening_closing(U: Pert, A: Region, P: LDist):
    """Opening or closing a set does not raise its adversarial risk."""
    metric_like(U)
    r = lambda B: R(ind(U.space, B), U, P)
    return r(dilate(U, erode(U, A))) <= r(A) and r(erode(U, dilate(U, A))) <= r(A)


@prove
def dilate_erode_dilate(U: Pert, A: Region):
    """((A^e)^-e)^e = A^e."""
    metric_like(U)
    return dilate(U, erode(U, dilate(U, A))) == dilate(U, A)


def perimeter(U, A, P):
    return Pr(P, lambda x, y: (x in A) == (y == 1) and any((z in A) != (x in A) for z in U(x)))


@prove
def submodular_perimeter(U: Pert, A: Region, B: Region, P: LDist):
    """The nonlocal perimeter is submodular."""
    fr.assume(U.is_reflexive())
    return fr.at_most(
        perimeter(U, A | B, P) + perimeter(U, A & B, P), perimeter(U, A, P) + perimeter(U, B, P)
    )


@prove
def minimizers_lattice(U: Pert, A: Region, B: Region, P: LDist):
    """Unions and intersections of adversarial Bayes sets are Bayes sets."""
    X = U.space
    r = lambda S: R(ind(X, S), U, P)
    best = min(R(h, U, P) for h in fr.all_classifiers(X))
    fr.assume(r(A) == best and r(B) == best)
    return r(A | B) == best and r(A & B) == best


@prove
def conflict_pair(U: Pert, h: Clf):
    """No h is robustly right on two opposite examples whose sets meet."""
    return all(
        any(h(z) != 1 for z in U(a)) or any(h(z) != -1 for z in U(b))
        for a in U.space
        for b in U.space
        if U(a) & U(b)
    )


@prove
def le_cam(h: Clf, p0: Dist, p1: Dist):
    """The two errors of a test sum to at least 1 - TV."""
    return fr.at_most(1 - tv(p0, p1), p0.mass(h.region(1)) + p1.mass(h.region(-1)))


def mix_risk(hs, w, U, P):
    return sum(
        p * max((sum(a for a, h in zip(w, hs) if h(z) != y) for z in U(x)), default=0)
        for (x, y), p in P.items()
    )


@prove
def mixture_upper(U: Pert, h1: Clf, h2: Clf, P: LDist, a: F):
    """A mixture's adversarial risk is at most the mean of the risks."""
    fr.assume(0 <= a <= 1)
    return fr.at_most(mix_risk([h1, h2], [a, 1 - a], U, P), a * R(h1, U, P) + (1 - a) * R(h2, U, P))


@prove
def mixture_lower(U: Pert, h1: Clf, h2: Clf, P: LDist, a: F):
    """A mixture's risk is at least min_k eta_k / k."""
    fr.assume(0 <= a <= 1)
    lo, hi = sorted([R(h1, U, P), R(h2, U, P)])
    return fr.at_most(min(lo, hi / 2), mix_risk([h1, h2], [a, 1 - a], U, P))


@prove
def neyman_pearson(p: Dist, q: Dist, A: Region, t: F):
    """If p(A) >= p(S) for S = {q <= t p}, then q(A) >= q(S)."""
    fr.assume(t >= 0)
    S = [x for x in p.space if q.mass([x]) <= t * p.mass([x])]
    fr.assume(p.mass(A) >= p.mass(S))
    return q.mass(A) >= q.mass(S)


def frac_wrong(h, U, x, y):
    return F(sum(h(z) != y for z in U(x)), len(U(x)))


@prove
def prob_robust_markov(U: Pert, h: Clf, P: LDist, rho: F):
    """rho-probabilistic risk <= min(worst-case risk, average-case risk / rho)."""
    fr.assume(0 < rho <= 1)
    fr.assume(U.is_reflexive())
    avg = sum(p * frac_wrong(h, U, x, y) for (x, y), p in P.items())
    return fr.at_most(Pr(P, lambda x, y: frac_wrong(h, U, x, y) > rho), min(R(h, U, P), avg / rho))


@prove
def tolerant_smoothing(U: Pert, W: Pert, h: Clf, P: LDist):
    """Majority-smoothing h over W is U-robust wherever h is W(U)-robust."""
    fr.assume(W.is_reflexive())
    g = fr.Classifier(U.space, lambda x: 1 if sum(h(z) for z in W(x)) >= 0 else -1)
    return fr.at_most(R(g, U, P), R(h, W @ U, P))


@prove
def schapire_three(h1: Clf, h2: Clf, h3: Clf, c: Clf, D: Dist, a: F):
    """Three filtered learners of error a vote with error 3a^2 - 2a^3."""
    fr.assume(0 <= a <= F(1, 2))
    P = D.labeled(c)
    bad, dis = fr.disagreement(h1, c), fr.disagreement(h1, h2)
    fr.assume(0 < fr.risk(h1, P) <= a and D.mass(dis) > 0)
    fr.assume((fr.risk(h2, P.given(bad)) + fr.risk(h2, P.given(~bad))) / 2 <= a)
    fr.assume(fr.risk(h3, P.given(dis)) <= a)
    return fr.at_most(fr.risk(fr.majority([h1, h2, h3]), P), 3 * a**2 - 2 * a**3)


@prove
def erm_two_eps(U: Pert, H: Class, P: LDist, Q: LDist, eps: F):
    """On an eps-representative sample, robust ERM is 2 eps-optimal."""
    fr.assume(0 <= eps <= 1)
    fr.assume(len(H) > 0 and all(abs(R(h, U, P) - R(h, U, Q)) <= eps for h in H))
    return fr.at_most(R(fr.robust_erm(H, U)(Q), U, P), min(R(h, U, P) for h in H) + 2 * eps)


@prove
def domain_adaptation(H: Class, S: LDist, T: LDist):
    """e_T(h) <= e_S(h) + d_{H delta H}/2 + lambda."""
    fr.assume(len(H) > 0)
    d = max(
        abs(S.mass(fr.disagreement(a, b)) - T.mass(fr.disagreement(a, b))) for a in H for b in H
    )
    lam = min(fr.risk(h, S) + fr.risk(h, T) for h in H)
    return all(fr.risk(h, T) <= fr.risk(h, S) + d + lam for h in H)


@prove
def inflation(U: Pert, h: Clf, S: Sample):
    """Zero robust loss on S iff zero loss on the inflated S_U."""
    return (R(h, U, S) == 0) == all(h(z) == y for x, y in S for z in U(x))


@trap
def min_empty(U: Pert, h: Clf):
    return all(min(h(z) for z in U(x)) <= 1 for x in U.space)


@trap
def min_empty_class(H: Class, P: LDist):
    return min(fr.risk(h, P) for h in H) <= 1


@trap
def raise_before_assume(D: Dist, A: Region):
    r = D.mass(A) / D.mass(A)
    fr.assume(D.mass(A) > 0)
    return r == 1


@trap
def wrong_short_circuit(D: Dist, A: Region):
    return D.mass(A) / D.mass(A) == 1 or D.mass(A) == 0


@trap
def zero_times(D: Dist, A: Region):
    return 0 * (1 / D.mass(A)) == 0


@trap
def eager_classifier(U: Pert, h: Clf):
    g = fr.Classifier(U.space, lambda x: next(h(z) for z in U(x)))
    return True


@trap
def late_binding(D: Dist, A: Region, B: Region):
    fs = [lambda: D.mass(C) for C in (A, B)]
    return sum(f() for f in fs) == D.mass(A) + D.mass(B)


@trap
def late_binding_points(h: Clf):
    fs = [(x, lambda: h(x)) for x in h.space]
    return all(f() == h(x) for x, f in fs)


@trap
def rebind(U: Pert, A: Region, B: Region):
    C = A
    g = fr.Classifier(U.space, lambda x: 1 if x in C else -1)
    C = B
    return g.region(1) == B


@trap
def generator_twice(A: Region):
    g = (1 for x in A)
    return sum(g) == sum(g)


@trap
def zip_twice(a: F):
    z = zip([a + 1], [1])
    return sum(p * q for p, q in z) == sum(p * q for p, q in z)


@trap
def items_twice(P: LDist):
    it = P.items()
    return sum(p for e, p in it) == sum(p for e, p in it)


@trap
def multiplicity(U: Pert):
    return len([z for x in U.space for z in U(x)]) == len({z for x in U.space for z in U(x)})


@trap
def sample_count(S: Sample, h: Clf):
    return sum(1 for x, y in S) <= 2 * len(h.space)


@trap
def order(A: Region, B: Region):
    fr.assume(len(A) > 0)
    return next(x for x in [*A, *B]) == next(x for x in [*B, *A])


@trap
def support_only(P: LDist, h: Clf):
    fr.assume(all(h(x) == 1 for (x, y), p in P.items()))
    return all(h(x) == 1 for x in h.space)


@trap
def point_truth(U: Pert):
    fr.assume(U.is_reflexive())
    return all(any(z for z in U(x)) for x in U.space)


@trap
def or_operand(D: Dist, A: Region):
    return (D.mass(A) or 1) == 1


@trap
def label_convention(U: Pert, A: Region, P: LDist):
    return R(fr.Classifier(U.space, lambda x: 1 if x in A else 0), U, P) <= 1


@trap
def abstain_arithmetic(h: Clf, A: Region):
    f = fr.Classifier(h.space, lambda x: fr.ABSTAIN if x in A else h(x))
    return all(f(x) * f(x) >= 0 for x in h.space)


@trap
def erm_ties(U: Pert, H: Class, P: LDist, Q: LDist):
    fr.assume(len(H) > 0)
    g = fr.robust_erm(H, U)(Q)
    return all(R(g, U, P) == R(h, U, P) for h in H if R(h, U, Q) == R(g, U, Q))


@trap
def vacuous(D: Dist, A: Region):
    fr.assume(D.mass(A) > 1)
    return False
