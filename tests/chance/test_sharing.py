"""Merging runs must not change a law, even where lists are shared and then changed in place."""

import itertools
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.chance import runner


@dataclass
class Box:
    content: list


def plain_loop(rng, step, state, times):
    records = []
    for t in range(times):
        state, record = step(rng, state, t)
        records.append(record)
    return state, records


def merged_loop(rng, step, state, times):
    state, trace = rng.iterate(step, state, times)
    return state, trace.value


WAYS = {
    "collapse": lambda rng, step: rng.collapse(step),
    "reusable": lambda rng, step: rng.reusable(step)(),
    "state": lambda rng, step: rng.iterate(lambda rng, x, t: (step(rng), None), None, 2)[0],
    "kept state": lambda rng, step: rng.iterate(
        lambda rng, x, t: (x if t else step(rng), None), None, 3
    )[0],
    "record": lambda rng, step: merged_loop(rng, lambda rng, x, t: (x, step(rng)), 0, 2)[1][0],
}


def balls_into_bins(rng, use):
    bins = [[], [], []]
    for ball in range(2):
        use(rng, lambda rng: rng.choice(bins)).append(ball)
    return bins


def deep_in_the_result(rng, use):
    a, b = set(), set()
    use(rng, lambda rng: {"box": (Box([rng.choice([a, b, set()])]),)})["box"][0].content[0].add(1)
    return len(a), len(b)


def changed_from_the_other_side(rng, use):
    a, b = {}, {}
    chosen = use(rng, lambda rng: a if rng.coin() else b)
    a[0] = 0
    return len(chosen)


def one_list_twice(rng, use):
    def step(rng):
        own = []
        return own, own if rng.coin() else []

    first, second = use(rng, step)
    first.append(0)
    return len(second)


def row_of_an_array(rng, use):
    counts = np.zeros((2, 1), int)
    use(rng, lambda rng: counts[rng.choice([0, 1])])[0] += 1
    return counts


@dataclass(eq=False)
class Bin:
    balls: int = 0


def dataclass_with_a_hash(rng, use):
    bins = Bin(), Bin()
    use(rng, lambda rng: rng.choice(bins)).balls += 1
    return bins[0].balls


def attribute_that_is_no_field(rng, use):
    def step(rng):
        box = Box([])
        box.tag = rng.coin()
        return box

    return use(rng, step).tag


def inside_an_exception(rng, use):
    bins = [], []

    def step(rng):
        raise ValueError(rng.choice(bins))

    try:
        use(rng, step)
    except ValueError as error:
        error.args[0].append(0)
    return bins


PROGRAMS = (
    *(balls_into_bins, deep_in_the_result, changed_from_the_other_side, one_list_twice),
    *(row_of_an_array, dataclass_with_a_hash, attribute_that_is_no_field, inside_an_exception),
)


@pytest.mark.parametrize("around", [lambda rng, f: f(rng), WAYS["collapse"], WAYS["state"]])
@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("way", WAYS)
def test_a_shared_result_is_the_object_itself(way, program, around):
    literal = fr.law(lambda rng: program(rng, lambda rng, step: step(rng)))
    assert len(literal) > 1
    assert fr.law(lambda rng: around(rng, lambda rng: program(rng, WAYS[way]))) == literal


def test_that_catches_merging_by_value(monkeypatch):
    monkeypatch.setattr(runner, "shared_identity", lambda key, value, outside: key)
    with pytest.raises(AssertionError):
        test_a_shared_result_is_the_object_itself("collapse", one_list_twice, WAYS["collapse"])


def test_arguments_that_are_one_list_or_two():
    def function(rng):
        a, b = [], []
        either = rng.reusable(lambda rng, x, y: rng.choice([x, y]))
        this_or_a = rng.reusable(lambda rng, x: rng.choice([x, a]))
        either(a, a), this_or_a(a)
        return either(a, b) is a, this_or_a(b) is a

    assert fr.law(function) == dict.fromkeys(itertools.product([False, True], repeat=2), 1 / 4)


def state_as_its_record(rng, loop):
    def step(rng, tosses, t):
        tosses = tosses if t else []
        tosses.append(rng.coin())
        return tosses, tosses

    return [*loop(rng, step, None, 2)[1]]


def method_as_a_record(rng, loop):
    log = []
    for record in loop(rng, lambda rng, x, t: (x, log.append if rng.coin() else abs), 0, 2)[1]:
        record(1)
    return len(log)


def start_changed_on_the_way(rng, loop):
    def step(rng, run, t):
        run.append(t)
        return run if rng.coin() else [], None

    first = []
    loop(rng, step, first, 3)
    return first


def part_of_the_start(rng, loop):
    bins = [[], []]
    chosen, _ = loop(rng, lambda rng, bins, t: (rng.choice(bins), None), bins, 1)
    bins[1].append(0)
    return chosen


def start_reordered(rng, loop):
    def step(rng, bins, t):
        if rng.coin():
            bins.reverse()
        return 0, None

    bins = [first := [], []]
    loop(rng, step, bins, 1)
    return bins[0] is first


def catching_everything(rng, loop):
    try:
        return method_as_a_record(rng, loop)
    except BaseException:
        return None


@pytest.mark.parametrize(
    "program",
    [
        *(state_as_its_record, method_as_a_record, catching_everything),
        *(start_changed_on_the_way, part_of_the_start, start_reordered),
    ],
)
def test_shared_starts_and_records(program):
    literal = fr.law(lambda rng: program(rng, plain_loop))
    assert fr.law(lambda rng: program(rng, merged_loop)) == literal


def test_a_long_loop_over_shared_lists_is_still_merged():
    def function(rng):
        sides = [[0], [0], [1]]
        return rng.iterate(lambda rng, x, t: (rng.choice(sides), x), [], 60)[0]

    assert fr.law(function)[[1]] == Fraction(1, 3)


def test_records_that_share_nothing_are_still_merged():
    def step(rng, score, t):
        won = len(rng.subset(range(7))) > 3
        return {"wins": score["wins"] + won}, {"won": won}

    law = fr.law(lambda rng: sum(r["won"] for r in merged_loop(rng, step, {"wins": 0}, 4)[1]))
    assert law[4] == Fraction(1, 16)


def test_an_array_beside_its_own_view_is_refused():
    def with_a_row(rng):
        counts = np.zeros((2, 1))
        return counts, counts[rng.choice([0, 1])]

    with pytest.raises(fr.InvalidInputError, match="share memory"):
        fr.law(lambda rng: rng.collapse(with_a_row))
    assert fr.law(lambda rng: len(rng.collapse(lambda rng: [*np.eye(2)]))) == {2: 1}


class Side(Enum):
    LEFT, RIGHT = 1, 2


def test_records_that_all_runs_have_in_common_are_still_merged():
    def step(rng, x, t):
        return x, Side.LEFT if len(rng.subset(range(8))) else Side.RIGHT

    law = fr.law(lambda rng: merged_loop(rng, step, 0, 4)[1].count(Side.RIGHT))
    assert law[4] == Fraction(1, 256**4)
