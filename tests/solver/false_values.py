"""Claims that fail by Python's rules on hashes, labels and floats, or that raise."""

import itertools
from fractions import Fraction

import finite_robust as fr
from finite_robust import (
    Classifier,
    Distribution,
    HypothesisClass,
    LabeledDistribution,
    Perturbation,
    Point,
    Region,
    Sample,
)

FALSE = []


def false(f):
    FALSE.append(f)
    return f


# Hashes, labels and numbers


@false
def a_set_finds_no_float(t: Fraction):
    return t != Fraction(1, 10) or t in {0.1, 0.2}


@false
def a_set_finds_no_sign(h: Classifier, A: Region):
    return all(h(x) in {"+", "-"} for x in A)


@false
def a_dict_finds_no_sign(P: LabeledDistribution):
    masses = dict(P.items())
    return all(masses.get((x, "+"), 0) == P(x, 1) for x in P.space)


@false
def a_power_of_a_label_is_a_number(h: Classifier):
    return all(h(x) ** 1 == "+" for x in h.region(1))


@false
def labels_of_its_own(h: Classifier):
    Classifier(h.space, lambda x: 2)
    return all(h(x) == "+" for x in h.region(1))


@false
def the_largest_truth_value(A: Region):
    return not A or not isinstance(max(x in A for x in A), bool)


@false
def samples_of_two_sizes(S: Sample, T: Sample):
    return [S].count(T) == 1 or any(S(x, y) != T(x, y) for x in S.space for y in (-1, 1))


@false
def a_negative_power(t: Fraction, A: Region, B: Region):
    return t ** (len(A) - len(B)) * 0 == 0


@false
def thirds_are_rounded(A: Region):
    return len(A) / 3 == Fraction(len(A), 3)


@false
def uniform_on_a_list(A: Region, a: Point):
    return fr.uniform(A.space, [a, *A])(a) == Fraction(1, len(A | {a})) and bool(A)


@false
def labels_admitted_on_one_branch(h: Classifier, A: Region):
    if A:
        Classifier.from_regions({5: A})
    return not h.region(5)


@false
def zero_beside_a_sign(h: Classifier, A: Region):
    g = Classifier(h.space, lambda x: 1 if x in A else 0)
    return all(((g(x) if x in h.region(1) else h(x)) == 0) <= (x not in A) for x in h.space)


@false
def all_but_the_first_classifier(h: Classifier):
    return any(g == h for g in list(fr.all_classifiers(h.space))[1:])


@false
def pairs_of_regions(A: Region):
    return all((R <= Q for R, Q in itertools.combinations(fr.all_regions(A.space), 2)))


@false
def max_of_a_set_of_cases(A: Region):
    return not A or str(max(True, len(A) > 5)) == "1"


@false
def text_of_the_largest_truth(A: Region):
    return not A or str(max(x in A for x in A)) == "1"


@false
def halves_of_halves(A: Region):
    return len(A) / 2 + Fraction(1, 3) == Fraction(len(A), 2) + Fraction(1, 3)


@false
def a_float_total(A: Region):
    total = 0.0
    for _ in A:
        total += Fraction(1, 10)
    return total == Fraction(len(A), 10)


@false
def a_float_start(D: Distribution, A: Region):
    return sum((Fraction(1, 3) for _ in A), 0.0) == Fraction(len(A), 3)


@false
def zero_over_a_count(A: Region):
    return not A or 0 / len(A) + Fraction(1, 3) == Fraction(1, 3)


@false
def a_float_and_a_count_in_one_sum(D: Distribution, A: Region):
    return sum(0.0 if x in A else 1 for x in D.space) + Fraction(1, 3) == len(~A) + Fraction(1, 3)


@false
def a_power_of_a_float(A: Region):
    return 1.0 ** len(A) + Fraction(1, 3) == Fraction(4, 3) or bool(A)


@false
def a_large_power(A: Region):
    return 3 ** (40 * len(A)) / 1 == 3 ** (40 * len(A))


@false
def a_huge_constant(A: Region):
    return (2**53 + len(A)) * 1.0 == 2**53 + len(A)


@false
def a_label_after_a_relabeling(h: Classifier, A: Region):
    Classifier(h.space, lambda x: 1 if x in A else 0)
    h.region(1)
    return all(h(x) == "+" for x in h.region(1))


@false
def text_in_a_dict(h: Classifier):
    Classifier(h.space, lambda x: 0)
    return all({1: h(x)} == {1: "+"} for x in h.region(1))


@false
def keys_twice(D: Distribution, R: Region):
    return sum({x in R: D(x) for x in D.space}.values()) == 1


@false
def a_key_that_drops_a_point(U: Perturbation, D: Distribution):
    masses = {x: D(z) for x in U.space for z in U(x)}
    return sum(masses.values()) == sum(D(z) for x in U.space for z in U(x))


# What Python refuses


@false
def a_view_has_no_items(D: Distribution, A: Region):
    return not A or {x: D(x) for x in A}.values()[0] >= 0


@false
def a_set_is_not_joined_with_a_list(A: Region):
    if not A:
        return True
    points = set()
    points |= list(A)
    return points == A


@false
def a_set_that_became_a_region(A: Region, a: Point):
    points = set()
    if A:
        points |= A
    points.add(a)
    return a in points


@false
def erm_takes_no_perturbation(H: HypothesisClass, U: Perturbation, S: Sample):
    return not H or fr.erm(H, U)(S) in H


@false
def robust_erm_needs_one(H: HypothesisClass, S: Sample):
    return not H or fr.robust_erm(H)(S) in H


@false
def a_perturbation_from_a_list(U: Perturbation, A: Region):
    return not A or Perturbation([U(x) for x in U.space], space=U.space) == U


@false
def a_strict_inclusion_of_classes(H: HypothesisClass, G: HypothesisClass):
    return not H or ((H < G) <= (H <= G) and (H >= G) == (G <= H))


@false
def risks_of_a_list(hs: list[Classifier], U: Perturbation, P: LabeledDistribution):
    return U.is_reflexive() or all(r <= 1 for r in fr.robust_risks(hs, U, P))


@false
def negative_zero(A: Region):
    return not A or 1 / (0.0 * len(A)) > 0
