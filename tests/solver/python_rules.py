"""Claims that are false, or raise, because of one of Python's rules that a formula could miss."""

import functools
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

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


# Induction


@false
def nested_inductions(Rs: list[Region]):
    same = True
    for A in Rs:
        fr.invariant(same)
        for B in Rs:
            fr.invariant(same)
            same = same and A == B
    return same


def all_equal(A, Rs):
    same = True
    for B in Rs:
        fr.invariant(same)
        same = same and A == B
    return same


@false
def an_induction_in_a_helper(Rs: list[Region]):
    holds = True
    for A in Rs:
        fr.invariant(holds)
        holds = holds and all_equal(A, Rs)
    return holds


@false
def an_argument_named_round(A: Region, round: Point):
    points, same = list(A), True
    for x in points:
        fr.invariant(same)
        same = same and x == round
    return same


@false
def induction_over_the_keys(D: Distribution):
    table, total = {(x, 1): 0 for x in D.support}, 0
    for _, y in table:
        fr.invariant(total == 0)
        total += y
    return total == 0


@false
def the_last_round_counts(Rs: list[Region]):
    n = 0
    for _ in Rs:
        fr.invariant(n <= 2)
        n += 1
    return n <= 3 and n != 2


@false
def a_premise_of_no_round(H: HypothesisClass, A: Region):
    for _ in H:
        fr.invariant(True)
        fr.assume(A)
    return bool(A)


@false
def an_invariant_is_no_premise(Rs: list[Region], A: Region):
    for _ in Rs:
        fr.invariant(bool(A))
    return bool(A)


# The order of a loop


@false
def two_flags_and_one_break(P: LabeledDistribution):
    positive = negative = False
    for _, y in P:
        if y == 1:
            positive = True
            break
        negative = True
        break
    return positive == any(y == 1 for _, y in P) and negative == any(y == -1 for _, y in P)


@false
def a_flag_before_a_break(P: LabeledDistribution):
    seen = False
    for _, y in P:
        if y == 1:
            break
        seen = True
    return seen == any(y == -1 for _, y in P)


@false
def a_streak(S: Sample):
    streak = 0
    for _, y in S:
        if y == 1:
            streak = 0
        else:
            streak += 1
    return streak == 0 or all(y == -1 for _, y in S)


@false
def a_round_after_a_break(A: Region, a: Point):
    reached = False
    for x in [*set(A), a]:
        if x != a:
            break
        reached = True
    return reached


@false
def a_premise_after_a_break(h: Classifier, A: Region):
    for y in [*{h(x) for x in A}, None]:
        if y is not None:
            break
        fr.assume(not A)
    return not A


@false
def the_last_of_a_set(h: Classifier):
    labels = [last := y for y in {h(x) for x in h.space}]
    return len(labels) == 1 or last == 1


@false
def the_first_example(P: LabeledDistribution):
    for _, y in P:
        return y == -1 or all(y == 1 for _, y in P)
    return True


@false
def interleaved_appends(A: Region, B: Region):
    fr.assume(A)
    found = []
    for x in A.space:
        if x in A:
            found.append(1)
        if x in B:
            found.append(2)
    return found[0] == 1


@false
def a_total_until_a_break(A: Region):
    n = 0
    for x in A.space:
        if x not in A:
            break
        n += 1
    return n == len(A)


# Laziness


@false
def a_filter_that_sees_the_loop(A: Region):
    seen, n = False, 0
    for _ in (x for x in A if not seen):
        seen = True
        n += 1
    return n == len(A)


@false
def greedy_cover(U: Perturbation):
    covered, centers = U.space.nothing(), 0
    for x in filter(lambda x: x not in covered, U.space):
        covered |= U(x)
        centers += 1
    return centers == len(U.space)


@false
def a_generator_that_sees_the_total(A: Region):
    total = 1
    for step in (total for _ in A):
        total += step
    return total == 1 + len(A)


def prefixes(items):
    so_far = []
    for item in items:
        so_far.append(item)
        yield so_far


@false
def a_generator_that_changes_what_it_gave(A: Region, B: Region):
    return not A or all(len(prefix) == 2 for prefix in prefixes([A, B]))


def checked(x, A, B):
    fr.assume(x in A)
    return x in B


@false
def a_premise_behind_a_short_circuit(A: Region, B: Region):
    holds = True
    for x in A.space:
        holds = holds and checked(x, A, B)
    return not ~A


@false
def a_premise_before_what_is_not_read(A: Region, B: Region):
    while A and ~A:
        for x in A.space:
            fr.assume(x in A)
            if str(x) == "0":
                return False
        break
    return B <= B


@false
def an_iterator_after_any(A: Region):
    points = iter(A)
    return any(True for _ in points) == any(True for _ in points)


# Aliasing and state


@false
def one_row_of_many(A: Region):
    fr.assume(A)
    rows = [[0] for _ in A]
    rows[0].append(1)
    return all(len(row) == 2 for row in rows)


@false
def a_row_that_is_shared(A: Region, D: Distribution):
    row = [D.mass(A)]
    rows = [row for _ in A]
    row.append(1)
    return all(len(each) == 1 for each in rows)


@false
def a_list_under_two_names(A: Region):
    one = [1]
    other = one if A else [1]
    other += [2]
    return len(one) == 1


def on_nonempty(f):
    @functools.wraps(f)
    def wrapper(*arguments, **named):
        return all(arguments) and f(*arguments, **named)

    return wrapper


@false
@on_nonempty
def a_decorator_that_checks_its_arguments(A: Region, B: Region):
    return A & B <= A


# Code that must be read, and not run


def is_a_number(x):
    return 1 if isinstance(x, int) else -1


@false
def a_function_passed_by_name(A: Region):
    return Classifier(A.space, labels=is_a_number).region(1) <= A


def itself_if_a_number(x):
    return [x] if isinstance(x, int) else []


@false
def targets_passed_by_name(A: Region):
    return not Perturbation(targets=itself_if_a_number, space=A.space).image(A)


@dataclass(frozen=True)
class Prying:
    value: object

    def __eq__(self, other):
        return isinstance(self.value, Fraction)


@false
def a_record_with_its_own_equality(D: Distribution, A: Region):
    return not A or [Prying(D.mass(A))].count(Prying(0)) == 0


class Row(NamedTuple):
    value: object

    def __getitem__(self, place):
        return isinstance(self.value, Fraction)


@false
def a_row_with_its_own_items(D: Distribution, A: Region):
    return not A or not Row(D.mass(A))[0]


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
