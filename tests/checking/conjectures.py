"""False conjectures whose counterexamples need narrow premises, exact numbers or special shapes."""

from fractions import Fraction
from itertools import combinations
from math import comb, e, isclose, sqrt

import finite_robust as fr

FALSE = []


def false(conjecture):
    FALSE.append(conjecture)
    return conjecture


def assume_a_graph(U):
    fr.assume(U.is_reflexive() and U.is_symmetric(), "a graph")


def independence_number(U):
    regions = fr.all_regions(U.space)
    return max(len(A) for A in regions if all(z not in U(x) for x, z in combinations(A, 2)))


@false
def two_small_risks_disagree_little(
    h: fr.Classifier, g: fr.Classifier, P: fr.LabeledDistribution, eps: Fraction
):
    fr.assume(Fraction(331, 1000) < eps < Fraction(334, 1000))
    fr.assume(fr.risk(h, P) <= eps and fr.risk(g, P) <= eps)
    return P.mass(fr.disagreement(h, g)) < Fraction(2, 3)


@false
def three_voters_stay_below_3_halves(
    f: fr.Classifier, g: fr.Classifier, h: fr.Classifier, P: fr.LabeledDistribution, a: Fraction
):
    fr.assume(0 <= a <= Fraction(1, 2))
    fr.assume(all(fr.risk(k, P) <= a for k in (f, g, h)))
    return fr.at_most(fr.risk(fr.majority([f, g, h]), P), Fraction(149, 100) * a)


@false
def exact_masses_force_an_overlap(D: fr.Distribution, A: fr.Region, B: fr.Region, C: fr.Region):
    fr.assume(
        D.mass(A) == Fraction(3, 7)
        and D.mass(B) == Fraction(5, 11)
        and D.mass(C) == Fraction(4, 13)
    )
    return bool(A & B & D.support) or bool(A & C & D.support) or not B & C & D.support


@false
def pairwise_independence_is_enough(D: fr.Distribution, A: fr.Region, B: fr.Region, C: fr.Region):
    fr.assume(all(0 < D.mass(S) < 1 for S in (A, B, C)))
    fr.assume(all(D.mass(S & T) == D.mass(S) * D.mass(T) for S, T in combinations((A, B, C), 2)))
    return D.mass(A & B & C) == D.mass(A) * D.mass(B) * D.mass(C)


@false
def three_overlaps_connect_an_order(U: fr.Perturbation):
    fr.assume(U.is_reflexive() and U @ U <= U, "preorder")
    fr.assume(U & U.inverse() == fr.identity(U.space), "antisymmetric")
    V = U.overlap()
    return V @ V @ V == V @ V @ V @ V


@false
def equivalences_commute_at_last(U: fr.Perturbation, V: fr.Perturbation):
    for W in U, V:
        assume_a_graph(W)
        fr.assume(W @ W == W)
    return U @ V @ U @ V @ U == V @ U @ V @ U @ V


@false
def no_triangle_leaves_two_fifths_independent(U: fr.Perturbation):
    assume_a_graph(U)
    fr.assume(len(U.space) <= 9)
    fr.assume(
        all(not (y in U(x) and z in U(x) and z in U(y)) for x, y, z in combinations(U.space, 3)),
        "triangle-free",
    )
    return 5 * independence_number(U) >= 2 * len(U.space)


@false
def cubic_graphs_have_diameter_2(U: fr.Perturbation):
    assume_a_graph(U)
    fr.assume(all(len(U(x)) == 4 for x in U.space), "cubic")
    return all(len((U @ U)(x)) == len(U.space) or len((U @ U)(x)) == 4 for x in U.space)


@false
def a_maximum_class_has_a_constant(H: fr.HypothesisClass):
    n, d = len(H.space), fr.vc_dimension(H)
    fr.assume(d >= 2 and len(H) == sum(comb(n, i) for i in range(d + 1)), "maximum")
    fr.assume(n >= 5)
    return any(h.region(1) == set() or h.region(-1) == set() for h in H)


@false
def closed_classes_are_easy_online(H: fr.HypothesisClass):
    sets = {frozenset(h.region(1)) for h in H}
    fr.assume(len(H) > 0 and all(a & b in sets for a in sets for b in sets))
    return fr.at_most(fr.littlestone_dimension(H), 2 * fr.vc_dimension(H))


@false
def four_by_four_is_enough(Rs: list[fr.Region]):
    fr.assume(len(Rs) >= 4)
    fr.assume(all(a & b & c & d for a, b, c, d in combinations(Rs, 4)))
    return any(all(x in A for A in Rs) for x in Rs[0].space)


@false
def a_product_of_two_masses(
    D: fr.Distribution, A: fr.Region, B: fr.Region, a: Fraction, b: Fraction
):
    fr.assume(0 < a < b < 1)
    fr.assume(D.mass(A) >= a and D.mass(B) >= b and not A & B)
    return a * b * b <= Fraction(147, 1000)


@false
def the_overlap_costs_three_points(U: fr.Perturbation, h: fr.Classifier):
    assume_a_graph(U)
    fr.assume(all(len(U(x)) <= 3 for x in U.space))
    return len(fr.robust_region(h, U)) - len(fr.robust_region(h, U.overlap())) <= 3


@false
def a_margin_needs_a_good_voter(hs: list[fr.Classifier], c: fr.Classifier, gamma: Fraction):
    fr.assume(len(hs) == 5 and Fraction(1, 10) <= gamma)
    X = c.space
    fr.assume(all(sum(h(x) * c(x) for h in hs) >= gamma * len(hs) for x in X))
    return any(5 * len(fr.disagreement(h, c)) < 2 * len(X) for h in hs)


@false
def there_is_no_simpson_paradox(D: fr.Distribution, A: fr.Region, B: fr.Region, C: fr.Region):
    cells = [B & C, ~B & C, B & ~C, ~B & ~C]
    fr.assume(all(D.mass(S) >= Fraction(1, 10) for S in cells))

    def p(S):
        return D.given(S).mass(A)

    fr.assume(
        p(cells[0]) > p(cells[1]) + Fraction(1, 5) and p(cells[2]) > p(cells[3]) + Fraction(1, 5)
    )
    return p(B) >= p(~B) - Fraction(1, 5)


@false
def closure_and_complement_give_12_sets(U: fr.Perturbation, A: fr.Region):
    fr.assume(U.is_reflexive() and U @ U == U)
    seen, todo = set(), [A]
    while todo:
        if (S := todo.pop()) not in seen:
            seen.add(S)
            todo += [~S, U.diamond(S)]
    return len(seen) <= 12


@false
def a_consistent_learner_errs_little(H: fr.HypothesisClass, c: fr.Classifier, xs: list[fr.Point]):
    """Five singletons, and then the target, with the points in the same order."""
    fr.assume(c in H)
    alive, mistakes = list(H), 0
    for x in xs:
        mistakes += alive[0](x) != c(x)
        alive = [h for h in alive if h(x) == c(x)]
    return mistakes <= 2 ** fr.littlestone_dimension(H) + 2


@false
def a_maximal_class_is_maximum(H: fr.HypothesisClass):
    """Ten members on 4 points, where Sauer's bound is 11."""
    X, d = H.space, fr.vc_dimension(H)
    fr.assume(d > 0 and len(X) <= 6)
    others = fr.all_classifiers(X) - H
    fr.assume(all(fr.vc_dimension(H | fr.HypothesisClass(X, [h])) > d for h in others))
    return len(H) == sum(comb(len(X), i) for i in range(d + 1))


@false
def the_dual_dimension_is_within_a_factor_e(H: fr.HypothesisClass, c: Fraction):
    """A narrow range and a special class at once: three members on 8 points."""
    fr.assume(2.718 < c < 2.721 and fr.vc_dimension(H) >= 1)
    return fr.dual_vc_dimension(H) <= c * fr.vc_dimension(H)


@false
def close_masses_overlap_little(D: fr.Distribution, A: fr.Region, B: fr.Region):
    fr.assume(isclose(D.mass(A), sqrt(0.5), abs_tol=1e-4))
    fr.assume(isclose(D.mass(B), 1 / e, rel_tol=1e-3))
    return D.mass(A & B) <= 0.3


@false
def three_shares_never_fit(D: fr.Distribution, A: fr.Region, B: fr.Region, C: fr.Region):
    """All three terms of the minimum must rise at once."""
    fr.assume(not (A & B or A & C or B & C))
    return min(D.mass(A) / 3, D.mass(B) / 7, D.mass(C) / 13) < Fraction(100, 2301)
