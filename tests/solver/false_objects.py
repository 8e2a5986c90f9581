# ruff: noqa: E731, RET503, SIM108
"""Claims that fail since an object has two names, or by code that must be read and not run."""

import functools
import itertools
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import finite_robust as fr
from finite_robust import (
    Classifier,
    Distribution,
    LabeledDistribution,
    Perturbation,
    Point,
    Region,
)

FALSE = []


def false(f):
    FALSE.append(f)
    return f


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


def either(condition):
    one, other = ([0], [0, 0])
    yield (one if condition else other)
    one.append(1)


@false
def a_row_that_is_picked(A: Region, D: Distribution):
    row = [D.mass(A)]
    picked = next(row for _ in A.space)
    row.append(1)
    return len(picked) == 1


@false
def a_row_that_a_loop_returns(A: Region, D: Distribution):
    row = [D.mass(A)]

    def first():
        for _ in A.space:
            return row

    picked = first()
    row.append(1)
    return len(picked) == 1


@false
def one_of_two_rows(A: Region, D: Distribution):
    one, other = ([D.mass(A)], [D.mass(~A)])
    rows = [one if x in A else other for x in A.space]
    one.append(1)
    return all(len(row) == 1 for row in rows)


@false
def rows_that_a_loop_collects(A: Region):
    rows = []
    for _ in A.space:
        rows.append([0])
    first = next(iter(rows))
    first.append(1)
    return all(len(row) == 2 for row in rows)


@false
def rows_in_a_set_of_cases(A: Region):
    rows = [[0] if x in A else [0, 0] for x in A.space]
    fr.assume(not ~A)
    rows[0].append(1)
    return all(len(row) == 2 for row in rows)


@false
def a_row_that_is_kept_at_a_break(A: Region, D: Distribution):
    row, kept = ([D.mass(A)], None)
    for _ in A.space:
        kept = row
        break
    row.append(1)
    return len(kept) == 1


@false
def a_flag_that_is_a_list(A: Region):
    one, other, kept = ([0], [0], None)
    for x in A.space:
        if x in A:
            kept = one
        else:
            kept = other
    one.append(1)
    return len(kept) == 2


@false
def one_of_two_equal_lists(P: LabeledDistribution):
    one, other = ([0], [0])

    def pick():
        for _, y in P:
            if y == 1:
                return one
            return other

    picked = pick()
    other.append(1)
    return len(picked) == 2 or all((y == 1 for _, y in P))


@false
def a_yielded_case(A: Region):
    return not A or all(len(row) == 2 for row in either(bool(A)))


@false
def a_set_that_changes_size(A: Region):
    points = set()
    points.update(A)
    for x in points:
        points = points - {x}
    return points == A


@false
def a_list_that_grows_while_it_is_read(A: Region):
    items = [1]
    n = 0
    for item in items:
        n += 1
        if item == 1 and A:
            items.append(2)
    return n == 1


@false
def a_total_that_is_a_list(A: Region):
    one = other = [0]
    for _ in A:
        one += [1]
    return len(other) == 1


@false
def a_set_under_two_names(A: Region):
    one = other = set(A)
    one -= set(A)
    return other == A


@false
def the_same_set_in_a_loop(A: Region):
    one = other = set(A)
    for x in A:
        one -= {x}
    return other == A


@false
def a_copy_that_is_no_copy(A: Region):
    one = set()
    one |= set(A)
    other = one
    one |= set(~A)
    return other == A


@false
def a_set_joined_with_a_region(A: Region):
    one = set()
    read = lambda: one
    one |= A
    return isinstance(read(), Region) is False


def each(items):
    for item in items:  # noqa: UP028
        yield item


@false
def a_queue_behind_a_generator(A: Region):
    queue, n = [A], 0
    for _ in each(queue):
        n += 1
        if n == 1:
            queue.append(~A)
    return n == 1


@false
def closures_over_a_set(h: Classifier):
    reads = [lambda: y for y in {h(x) for x in h.space}]  # noqa: B023
    return all(read() == 1 for read in reads) or not h.region(1)


@false
def closures_in_a_loop_over_a_set(h: Classifier):
    reads = []
    for y in {h(x) for x in h.space}:
        reads.append(lambda y=y: y)
    return all(read() == 1 for read in reads) or not h.region(1)


@false
def a_row_in_a_table(A: Region, a: Point):
    table = {x: [0] for x in A.space}
    table[a].append(1)
    return all(len(row) == 2 for row in table.values())


@false
def a_row_for_each_label(h: Classifier):
    rows = [[0] for _ in {h(x) for x in h.space}]
    for row in rows:
        row.append(1)
    return all(len(row) == 1 for row in rows)


@false
def a_view_that_changes(A: Region):
    table = {1: 0}
    sizes = (len(table.values()) for _ in A)
    table[2] = 0
    return all(size == 1 for size in sizes)


@false
def a_zip_of_a_list_that_changes(A: Region, B: Region):
    items = [A]
    pairs = zip([x for x in (1, 2) if B], items, strict=False)
    items.append(B)
    return len(list(pairs)) <= 1


@false
def a_reduction_that_sees_its_source(A: Region):
    items = [1]

    def step(total, item):
        if item == 1:
            items.append(2)
        return total + item

    return not A or functools.reduce(step, items, 0) == 1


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


def _replaced_item(row, place):
    return isinstance(row.value, Fraction)


class RowWithAHelper(NamedTuple):
    value: object

    __getitem__ = _replaced_item


@false
def a_method_named_like_a_generated_one(D: Distribution, A: Region):
    return not A or not RowWithAHelper(D.mass(A))[0]


class RowFromText(NamedTuple):
    value: object

    __getitem__ = eval("lambda row, place: isinstance(row.value, Fraction)")


@false
def a_method_compiled_from_text(D: Distribution, A: Region):
    return not A or not RowFromText(D.mass(A))[0]


def noting_the_kind(kind):
    generated = kind.__init__

    @functools.wraps(generated)
    def wrapper(self, value):
        generated(self, isinstance(value, Fraction))

    kind.__init__ = wrapper
    return kind


@noting_the_kind
@dataclass(frozen=True)
class Noted:
    value: object


@false
def a_generated_method_in_a_wrapper(D: Distribution, A: Region):
    return not A or not Noted(D.mass(A)).value


class Counted:
    def __init__(self, function):
        functools.update_wrapper(self, function)
        self.calls = itertools.count()

    def __call__(self):
        return next(self.calls)

    @functools.wraps(fr.risk)
    def method(self):
        return next(self.calls)


counted = Counted(fr.risk)
bound = counted.method
cached = functools.lru_cache(maxsize=0)(bound)


@false
def an_object_named_like_a_library_function(A: Region):
    return len({counted() for _ in A}) <= 1


@false
def a_method_named_like_a_library_function(A: Region):
    return len({bound() for _ in A}) <= 1


@false
def a_cache_named_like_a_library_function(A: Region):
    return len({cached() for _ in A}) <= 1
