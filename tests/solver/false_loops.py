"""Claims that fail by the order of a loop, by when a generator runs, or in an induction."""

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


@false
def labels_from_different_rounds(Rs: list[Region]):
    X = Rs[0].space
    f, seen = (Classifier(X, lambda x: 1), False)
    for R in Rs:
        fr.invariant(not seen)
        marks = [1]
        if R:
            marks.append(1)
        if len(marks) == 2:
            seen = seen or bool(f.region(-1))
        else:
            f = Classifier(X, lambda x: -1)
    return not seen


@false
def two_inductions_in_a_row(Rs: list[Region], Qs: list[Region]):
    n = 0
    for _ in Rs:
        fr.invariant(n >= 0)
        n += 1
    m = n
    for _ in Qs:
        fr.invariant(n >= m)
        n += 1
    return n == m


@false
def an_induction_on_one_branch(Rs: list[Region], A: Region):
    if A:
        for _ in Rs:
            fr.invariant(bool(A))
    return bool(A)


@false
def a_premise_in_the_rounds_of_a_filtered_list(Rs: list[Region]):
    full = True
    for R in [R for R in Rs if R]:
        fr.invariant(full)
        fr.assume(not ~R)
    return full and all(Rs)


@false
def a_counter_that_the_loop_changes(Rs: list[Region]):
    n = 0
    for i, _ in enumerate(Rs):
        fr.invariant(n == i)
        n += 2
        i += 1
    return n == len(Rs)


@false
def an_error_in_a_later_round(Rs: list[Region]):
    n = Fraction(1)
    for _ in Rs:
        fr.invariant(1 / n >= 0)
        n -= 1
    return True


@false
def a_state_in_an_unbound_variable(Rs: list[Region], A: Region):
    if A:
        n = 0
    for _ in Rs:
        fr.invariant(True)
        n += 1
    return True


@false
def a_count_that_turns_into_a_mass(Rs: list[Region], D: Distribution):
    n = 1
    for _ in Rs:
        fr.invariant(n > 0)
        n = n / 3
    return n * 3 ** len(Rs) == Fraction(1) and Fraction(1, 3) + n - n == Fraction(1, 3)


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


@false
def a_zip_that_sees_the_loop(A: Region):
    total = 1
    for _, step in zip(A, (total for _ in A), strict=True):
        total += step
    return total == 1 + len(A)


@false
def a_zip_that_is_read_later(A: Region):
    bound = 1
    pairs = zip(A, (bound for _ in A), strict=True)
    bound = 2
    return all((value == 1 for _, value in pairs))


@false
def lists_that_do_not_line_up(As: list[Region], Bs: list[Region]):
    return sum(1 for _ in zip(As, Bs, strict=False)) == len(As)


@false
def a_try_around_a_premise(A: Region):
    try:
        fr.assume(A)
    except fr.UnmetPremiseError:
        return False
    return bool(A)


@false
def a_generator_with_a_premise_after_any(A: Region, B: Region):

    def holds(R):
        fr.assume(R)
        return True

    next(zip([1], map(holds, [A, B]), strict=False))
    return bool(B)


@false
def a_premise_in_a_zip(A: Region, B: Region):

    def holds(R):
        fr.assume(R)
        return True

    zip(A, map(holds, [B]), strict=False)
    return bool(B)


@false
def a_premise_in_one_of_two_generators(A: Region, B: Region):

    def holds(R):
        fr.assume(R)
        return True

    for _ in map(holds, [A, B]) if A else [1]:
        break
    return not A or bool(B)


@false
def a_list_that_grows_in_an_induction(Rs: list[Region]):
    seen = []
    for R in Rs:
        fr.invariant(True)
        seen.append(R)
    return len(seen) <= 1
