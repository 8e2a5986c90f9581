# ruff: noqa: E731, SIM110
"""True lemmas in other habits: loops, nested functions, set methods and density ratios."""

from fractions import Fraction
from itertools import product

import finite_robust as fr
from finite_robust import (
    Classifier,
    Distribution,
    HypothesisClass,
    LabeledDistribution,
    PartialClassifier,
    Perturbation,
    Point,
    Region,
    Sample,
)

PROVE = []


def lemma(f):
    PROVE.append(f)
    return f


@lemma
def certified_accuracy(U: Perturbation, h: Classifier, certified: Region, P: LabeledDistribution):
    """A sound certificate bounds robust accuracy from below."""
    for x in certified:
        fr.assume({h(z) for z in U(x)} <= {h(x)}, "sound")
    accuracy = 0
    for (x, y), p in P.items():
        if x in certified and h(x) == y:
            accuracy += p
    return accuracy <= 1 - fr.robust_risk(h, U, P)


@lemma
def attack_is_a_lower_bound(
    U: Perturbation, tried: Perturbation, h: Classifier, P: LabeledDistribution
):
    fr.assume(all(tried(x).issubset(U(x)) for x in U.space))

    def attack(x, y):
        for z in tried(x):
            if h(z) != y:
                return z
        return None

    success = sum(P(x, y) for x, y in P if attack(x, y) is not None)
    return fr.at_most(success, fr.robust_risk(h, U, P))


@lemma
def covariate_shift(
    U: Perturbation, h: Classifier, c: Classifier, D: Distribution, E: Distribution, C: float
):
    fr.assume(all(E(x) <= C * D(x) for x in D.space), "bounded density ratio")
    return fr.robust_risk(h, U, E.labeled(c)) <= C * fr.robust_risk(h, U, D.labeled(c))


@lemma
def importance_weighting(h: Classifier, c: Classifier, source: Distribution, target: Distribution):
    fr.assume(target.support.issubset(source.support))
    w = lambda x: target(x) / source(x)
    return sum(source(x) * w(x) for x in source.support if h(x) != c(x)) == fr.risk(
        h, target.labeled(c)
    )


@lemma
def tv_shift(U: Perturbation, h: Classifier, P: LabeledDistribution, Q: LabeledDistribution):
    tv = Fraction(1, 2) * sum(abs(P(x, y) - Q(x, y)) for x, y in product(P.space, (-1, 1)))
    return abs(fr.robust_risk(h, U, P) - fr.robust_risk(h, U, Q)) <= tv


@lemma
def augmentation(U: Perturbation, h: Classifier, P: LabeledDistribution, k: Fraction):
    """With at most k perturbations, the robust risk is at most k times the augmented risk."""
    fr.assume(all(1 <= len(U(x)) <= k for x in U.space))
    augmented = sum(
        p * Fraction(len([z for z in U(x) if h(z) != y]), len(U(x))) for (x, y), p in P.items()
    )
    return augmented <= fr.robust_risk(h, U, P) <= k * augmented


@lemma
def max_loss(U: Perturbation, h: Classifier, P: LabeledDistribution):
    def loss(x, y):
        return max((int(h(z) != y) for z in U(x)), default=0)

    return fr.robust_risk(h, U, P) == sum(P(x, y) * loss(x, y) for x in P.space for y in (-1, +1))


@lemma
def worst_margin(U: Perturbation, h: Classifier, P: LabeledDistribution):
    fr.assume(U.is_reflexive())
    margin = sum(p * min(y * h(z) for z in U(x)) for (x, y), p in P.items())
    return fr.robust_risk(h, U, P) == (1 - margin) / 2


@lemma
def rejection_splits(f: PartialClassifier, P: LabeledDistribution):
    rejected = wrong = Fraction(0)
    for (x, y), p in P.items():
        if (answer := f(x)) is fr.ABSTAIN:
            rejected += p
        elif answer != y:
            wrong += p
    return fr.risk(f, P) == rejected + wrong


@lemma
def filling_in_helps(U: Perturbation, f: PartialClassifier, g: Classifier, P: LabeledDistribution):
    filled = Classifier(U.space, lambda x: g(x) if f(x) is fr.ABSTAIN else f(x))
    return fr.at_most(fr.robust_risk(filled, U, P), fr.robust_risk(f, U, P))


@lemma
def selective_is_never_wrong(U: Perturbation, h: Classifier, x: Point):
    G = fr.selective(h, U)
    for z in U(x):
        if G(z) is not fr.ABSTAIN and G(z) != h(x):
            return False
    return True


@lemma
def agreement_region(H: HypothesisClass, c: Classifier, S: Sample, x: Point):
    """Where the version space agrees, it is right."""
    fr.assume(c in H and all(c(a) == y for a, y in S))
    version_space = [h for h in H if fr.risk(h, S) == 0]
    if all(h(x) == 1 for h in version_space):
        return c(x) == 1
    return True


@lemma
def disagreement_bounds_error(H: HypothesisClass, h: Classifier, c: Classifier, D: Distribution):
    fr.assume(h in H and c in H)
    DIS = {x for x in D.space if len({g(x) for g in H}) > 1}
    return fr.risk(h, D.labeled(c)) <= D.mass(DIS)


@lemma
def larger_class(U: Perturbation, H: HypothesisClass, G: HypothesisClass, P: LabeledDistribution):
    fr.assume(all(h in G for h in H))

    def opt(F):
        return min((fr.robust_risk(h, U, P) for h in F), default=1)

    return opt(G) <= opt(H)


@lemma
def cover(
    U: Perturbation, H: HypothesisClass, C: HypothesisClass, P: LabeledDistribution, eps: float
):
    """An adversarial eps-cover loses at most eps."""
    fr.assume(len(H) >= 1)

    def distance(h, g):
        return P.mass({x for x in U.space if U(x) & fr.disagreement(h, g)})

    for h in H:
        fr.assume(any(distance(h, g) <= eps for g in C))
    return min(fr.robust_risk(g, U, P) for g in C) <= min(fr.robust_risk(h, U, P) for h in H) + eps


@lemma
def approximate_erm(
    U: Perturbation, H: HypothesisClass, S: Sample, P: LabeledDistribution, eps: Fraction
):
    fr.assume(H)
    gap = max(abs(fr.robust_risk(h, U, S) - fr.robust_risk(h, U, P)) for h in H)
    best = min(H, key=lambda h: fr.robust_risk(h, U, S))
    fr.assume(gap <= eps / 2)
    return all(fr.robust_risk(best, U, P) - fr.robust_risk(h, U, P) <= eps for h in H)


@lemma
def eps_net(U: Perturbation, H: HypothesisClass, S: Sample, P: LabeledDistribution, eps: Fraction):
    def fooled(h, x, y):
        return not U(x).issubset(h.region(y))

    fr.assume(any(fr.robust_risk(h, U, S) == 0 for h in H), "realizable")
    for h in H:
        if fr.robust_risk(h, U, P) > eps:
            fr.assume(any(fooled(h, x, y) for x, y in S), "a net")
    return fr.at_most(fr.robust_risk(fr.robust_erm(H, U)(S), U, P), eps)


@lemma
def separated_data(U: Perturbation, P: LabeledDistribution):
    """Separated classes have a perfectly robust classifier."""
    positive = {x for x, y in P if y == 1}
    negative = {x for x, y in P if y == -1}
    fr.assume(all(U(a).isdisjoint(U(b)) for a in positive for b in negative))
    near = set().union(*(U(x) for x in positive))
    h = Classifier(U.space, lambda z: 1 if z in near else -1)
    return fr.robust_risk(h, U, P) == 0


@lemma
def two_point_bound(U: Perturbation, h: Classifier, P: LabeledDistribution, a: Point, b: Point):
    fr.assume(U(a).intersection(U(b)))
    return fr.robust_risk(h, U, P) >= min(P(a, +1), P(b, -1))


@lemma
def two_concepts(U: Perturbation, h: Classifier, c1: Classifier, c2: Classifier, D: Distribution):
    """No hypothesis is close to both of two far concepts."""
    far = fr.exact_in_ball_risk(c1, c2, U, D)
    return max(fr.exact_in_ball_risk(h, c, U, D) for c in (c1, c2)) >= far / 2


@lemma
def transfer(U: Perturbation, f: Classifier, g: Classifier, P: LabeledDistribution):
    differ = f.region(1).symmetric_difference(g.region(1))
    exposed = [x for x in U.space if not differ.isdisjoint(U(x))]
    return abs(fr.robust_risk(f, U, P) - fr.robust_risk(g, U, P)) <= P.mass(exposed)


@lemma
def pseudo_labels(U: Perturbation, h: Classifier, teacher: Classifier, P: LabeledDistribution):
    Q = P.marginal().labeled(teacher)
    return fr.robust_risk(h, U, P) <= fr.robust_risk(h, U, Q) + fr.risk(teacher, P)


@lemma
def plug_in(h: Classifier, P: LabeledDistribution):
    """The excess risk is the margin, summed where h departs from the Bayes classifier."""
    bayes = Classifier(P.space, lambda x: 1 if P(x, 1) >= P(x, -1) else -1)
    excess = 0
    for x in P.space:
        if h(x) == bayes(x):
            continue
        excess += abs(P(x, 1) - P(x, -1))
    return fr.risk(h, P) - fr.risk(bayes, P) == excess


@lemma
def massart(h: Classifier, c: Classifier, P: LabeledDistribution, eta: Fraction):
    fr.assume(0 <= eta < Fraction(1, 2))
    D = P.marginal()
    fr.assume(all(P(x, -c(x)) <= eta * D(x) for x in D.support))
    return (1 - 2 * eta) * D.mass(fr.disagreement(h, c)) <= fr.risk(h, P) - fr.risk(c, P)


@lemma
def contamination(
    U: Perturbation, h: Classifier, P: LabeledDistribution, Q: LabeledDistribution, eta: float
):
    fr.assume(0 <= eta <= 1)
    fr.assume(all(Q(x, y) >= (1 - eta) * p for (x, y), p in P.items()))
    return fr.robust_risk(h, U, Q) <= (1 - eta) * fr.robust_risk(h, U, P) + eta


@lemma
def private_prediction(p: Distribution, q: Distribution, h: Classifier, k: Fraction):
    """A prediction that wins by a factor k squared survives a k-bounded change of the noise."""
    fr.assume(k >= 1)
    for x in p.space:
        fr.assume(p(x) <= k * q(x) and q(x) <= k * p(x))
    score = lambda d, y: sum(d(z) for z in d.space if h(z) == y)
    fr.assume(score(p, 1) > k**2 * score(p, -1))
    return score(q, 1) > score(q, -1)


@lemma
def strategic_loss(U: Perturbation, h: Classifier, P: LabeledDistribution):
    """Agents who move to be accepted cost less than an adversary."""
    fr.assume(all(x in U(x) for x in U.space))

    def outcome(x):
        accepted = False
        for z in U(x):
            if h(z) == 1:
                accepted = True
                break
        return 1 if accepted else -1

    return fr.risk(Classifier(U.space, outcome), P) <= fr.robust_risk(h, U, P)


@lemma
def expansion(U: Perturbation, h: Classifier, c: Classifier, D: Distribution, k: Fraction):
    """If small sets expand by the factor k, the errors are bounded by the robust errors over k."""
    fr.assume(k > 1)
    for A in fr.all_regions(D.space):
        if (m := D.mass(A)) <= Fraction(1, 2):
            fr.assume(D.mass(U.diamond(A)) >= k * m)
    error = D.mass(x for x in D.space if h(x) != c(x))
    fr.assume(error <= 0.5)
    return error <= fr.exact_in_ball_risk(h, c, U, D) / k


@lemma
def union_bound(Us: list[Perturbation], h: Classifier, P: LabeledDistribution):
    V, total = Us[0], fr.robust_risk(h, Us[0], P)
    for U in Us[1:]:
        fr.invariant(fr.robust_risk(h, V, P) <= total)
        V = V | U
        total += fr.robust_risk(h, U, P)
    return fr.robust_risk(h, V, P) <= total


@lemma
def class_conditional(U: Perturbation, h: Classifier, P: LabeledDistribution):
    """The robust risk is at most that of the worst class."""
    prior = {y: sum(P(x, y) for x in P.space) for y in (-1, 1)}
    fr.assume(min(prior.values()) > 0)

    def error(y):
        return sum(P(x, y) for x in P.space if U(x).difference(h.region(y))) / prior[y]

    return fr.robust_risk(h, U, P) <= max(map(error, (-1, 1)))
