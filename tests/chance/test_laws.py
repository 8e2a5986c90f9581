"""Laws, collapsed steps, and all that must raise and not give a wrong probability."""

import contextlib
import itertools
import math
import pickle
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest

import finite_robust as fr
from tests.instances import refused

X = fr.line(4)
P = fr.uniform(X).labeled(fr.Classifier(X, "--++"))
HALF = Fraction(1, 2)


def test_a_law_is_a_value():
    law = fr.law(lambda rng: rng.choice([3, 1, 1]))
    assert list(law.items()) == [(1, Fraction(2, 3)), (3, Fraction(1, 3))]
    assert (law[2], 2 in law, law.mean(), law.mean(lambda n: 3 * n)) == (
        0,
        False,
        Fraction(5, 3),
        5,
    )
    same = fr.law(lambda rng: rng.choice([1, 3], [4, 2]))
    assert {law, same, pickle.loads(pickle.dumps(law))} == {law}
    assert law != fr.law(lambda rng: rng.choice([1, 3]))
    with refused("function of the result"):
        law.probability(1)
    with refused("needs numbers"):
        law.map(str).mean()


def test_long_laws_and_long_probabilities_print():
    assert repr(fr.law(lambda rng: rng.choice(range(100)))).endswith("68 more")
    law = fr.law(lambda rng: len(P.sample(20_000, rng=rng, distinct=True)))
    assert law[1] == Fraction(4, 4**20_000)
    assert "≈" in repr(law)
    assert str(law.mean()).startswith("≈")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (1, True),
        (1, 1.0),
        (0.0, -0.0),
        ((1, 2), (True, 2)),
        ([0], [False]),
        ({1}, frozenset({1})),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (np.array([1]), np.array([1.0])),
    ],
)
def test_equal_results_share_an_entry_and_stay_themselves(a, b):
    law = fr.law(lambda rng: rng.choice([a, b]))
    assert (len(law), law[a], law[b]) == (1, 1, 1)
    apart = {repr(a): HALF, repr(b): HALF}
    assert law.map(repr) == apart
    assert fr.law(lambda rng: repr(rng.collapse(lambda rng: rng.choice([a, b])))) == apart


def test_equal_regions_of_two_spaces_stay_apart():
    regions = [fr.Region(fr.line(n), [0]) for n in (1, 2)]
    law = fr.law(lambda rng: len(~rng.collapse(lambda rng: rng.choice(regions))))
    assert law == {0: HALF, 1: HALF}


def test_nan_is_one_result():
    law = fr.law(lambda rng: float(rng.choice(["nan", "nan", "1"])))
    assert (len(law), law.probability(math.isnan)) == (2, Fraction(2, 3))


def test_changing_a_result_changes_no_other_branch():
    def grow(rng):
        items = rng.collapse(lambda rng: [rng.choice("ab")])
        items.append(rng.choice("cd"))
        return items

    law = fr.law(grow)
    next(iter(law)).clear()
    assert list(law) == [["a", "c"], ["a", "d"], ["b", "c"], ["b", "d"]]
    assert law[["b", "c"]] == Fraction(1, 4)


def move(rng, x, t):
    if x == 2 and rng.coin("1/5"):
        raise KeyError(t)
    step = rng.choice([-1, 0, 1], [1, 1 + t, 2 + abs(x)])
    return x + step, step


def literal(rng):
    x, steps = 0, []
    while len(steps) < 5 and x != -2:
        x, step = move(rng, x, len(steps))
        steps.append(step)
    return x, tuple(steps)


def reused(rng):
    x, steps, again = 0, [], rng.reusable(move)
    while len(steps) < 5 and x != -2:
        x, step = again(x, t=len(steps))
        steps.append(step)
    return x, tuple(steps)


def iterated(rng):
    x, trace = rng.iterate(move, 0, 5, until=lambda x: x == -2)
    return x, trace.value


@pytest.mark.parametrize("form", [lambda rng: rng.collapse(literal), reused, iterated])
def test_collapsing_changes_no_law_and_no_seeded_run(form):
    def caught(function, rng):
        try:
            return function(rng), rng.coin()
        except KeyError as error:
            return error.args

    assert fr.law(lambda rng: caught(form, rng)) == fr.law(lambda rng: caught(literal, rng))
    for seed in range(20):
        assert caught(form, fr.chance_from(seed)) == caught(literal, fr.chance_from(seed))


def test_collapsing_shrinks_the_tree():
    def dice(rng):
        return sum(rng.choice(range(6)) for _ in range(3)) % 2

    with fr.limits(branches=1000):
        assert fr.law(lambda rng: rng.collapse(dice) + rng.collapse(dice))[1] == HALF
        with pytest.raises(fr.TooLargeError, match="46,656 branches.* limit is 1,000.*collapse"):
            fr.law(lambda rng: dice(rng) + dice(rng))


def test_a_reusable_step_is_not_shared_between_earlier_choices():
    def function(rng):
        p = rng.choice([0, 1])
        return p == rng.reusable(lambda rng: rng.coin(p))()

    assert fr.law(function) == {True: 1}


def test_a_step_may_use_the_outer_rng_and_a_law_may_hold_a_law():
    assert fr.law(lambda rng: rng.collapse(lambda _: rng.coin()))[True] == HALF
    assert fr.law(lambda a: a.coin(fr.law(lambda b: b.coin())[True]))[True] == HALF


def test_a_seed_is_a_constant():
    assert fr.law(lambda rng: P.sample(5, rng=3)) == {P.sample(5, rng=3): 1}
    assert len(fr.law(lambda rng: P.sample(5, rng=np.random.default_rng(3)))) == 1


def read_in_a_later_step(rng):
    _, trace = rng.iterate(move, 0, 2)
    return rng.collapse(lambda _: trace.value)


GENERATOR, SEEDED = np.random.default_rng(0), fr.chance_from(0)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda rng: len(P.sample(2)), "rng=None"),
        (lambda rng: rng.collapse(lambda _: len(P.sample(2))), "rng=None"),
        (lambda rng: len(P.sample(2, GENERATOR)), "from outside"),
        (lambda rng: SEEDED.coin(), "from outside"),
        (lambda rng: rng.detail(1, "the sample").value, "the sample was collapsed away"),
        (lambda rng: rng.trials(1, 0.5, budget=3)[1].value, "collapsed away"),
        (read_in_a_later_step, "collapsed away"),
        (lambda rng: fr.law(lambda _: rng.coin()), "inside another fr.law"),
        (lambda rng: bytearray(1), "cannot be hashed"),
    ],
)
def test_what_a_law_cannot_follow(function, message):
    def hushed(rng):
        with contextlib.suppress(Exception):
            rng.collapse(function)

    for form in (function, hushed):
        with refused(message):
            fr.law(form)


def test_an_rng_does_not_outlive_its_law():
    (rng,) = fr.law(lambda rng: rng)
    with refused("only in the function"):
        rng.coin()


@pytest.mark.parametrize(
    "function",
    [
        lambda rng, calls: next(calls),
        lambda rng, calls: rng.collapse(lambda _: next(calls)),
        lambda rng, calls: rng.choice(range(1 + next(calls))) * 0,
        lambda rng, calls: bool(next(calls) and rng.coin(0)),
        lambda rng, calls: bool(not next(calls) and rng.coin(0)),
    ],
)
def test_state_is_caught(function):
    calls = itertools.count()
    with pytest.raises(fr.BrokenPromiseError, match="keep no state"):
        fr.law(lambda rng: function(rng, calls))


def test_a_step_cannot_smuggle_a_value_out():
    def function(rng):
        seen = []
        rng.collapse(lambda rng: seen.append(rng.coin()))
        return any(seen)

    with pytest.raises(fr.BrokenPromiseError):
        fr.law(function)


def test_the_functions_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        fr.law(lambda rng: rng.collapse(lambda rng: 1 / rng.choice([1, 0])))


def wait(rng, options, go, most=math.inf):
    n = 0
    while n < most and rng.choice(options) == go:
        n += 1
    return n


def recurse(rng):
    return 0 if rng.coin() else 1 + rng.collapse(recurse)


@pytest.mark.parametrize(
    "function",
    [
        lambda rng: [rng.choice(range(10)) for _ in range(12)],
        lambda rng: rng.choice(range(10**12)),
        lambda rng: P.sample(10**6, rng),
        lambda rng: P.sample(10**9, rng, distinct=True),
        lambda rng: rng.subset(range(10**6), 10**5),
        lambda rng: rng.choice(range(300)) == 299 and [rng.coin() for _ in range(40)],
        lambda rng: wait(rng, [0, 1], 0),
        lambda rng: wait(rng, [0, 1], 1),
        lambda rng: wait(rng, range(20), 7),
        recurse,
    ],
)
def test_a_hopeless_tree_is_refused_after_few_runs(function):
    calls = itertools.count()
    with pytest.raises(fr.TooLargeError, match="1,000,000.*fr.limits"):
        fr.law(lambda rng: (next(calls), function(rng))[1])
    assert next(calls) < 1000


def test_a_deep_thin_tree_is_not_refused():
    assert fr.law(lambda rng: wait(rng, [0, 1], 1, 150))[150] == HALF**150


def test_the_limit_is_exact():
    def function(rng):
        return wait(rng, [0, 1], 1, 9)

    with fr.limits(branches=10):
        assert len(fr.law(function)) == 10
    with fr.limits(branches=9), pytest.raises(fr.TooLargeError):
        fr.law(function)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    "use",
    [
        lambda rng, step: rng.collapse(step),
        lambda rng, step: rng.reusable(step)(),
        lambda rng, step: rng.iterate(lambda rng, *_: (step(rng), None), False, 1),
    ],
)
def test_a_side_effect_of_a_collapsed_step_is_refused(use, nested):
    """Exploring the step makes four calls and recalling it none, where a real run makes one."""

    def called_once(rng):
        calls = []
        use(rng, lambda rng: calls.append(0) or rng.coin())
        return len(calls) == 1

    with pytest.raises(fr.BrokenPromiseError, match="keep no state"):
        fr.law((lambda rng: rng.collapse(called_once)) if nested else called_once)


def test_errors_with_one_text_and_different_contents_are_different_results():
    def step(rng):
        raise fr.OutOfTimeError("late", lower=rng.choice([1, 2]))

    def caught(rng):
        with pytest.raises(fr.OutOfTimeError) as error:
            rng.collapse(step)
        return error.value.lower

    assert fr.law(caught) == {1: Fraction(1, 2), 2: Fraction(1, 2)}


@pytest.mark.parametrize("run", [fr.law, lambda function: function(fr.chance_from(0))])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda rng: rng.iterate(lambda rng, x, t: x + rng.coin(), 0, 3), "the pair"),
        (lambda rng: rng.iterate(lambda rng, x, t: "ab", 0, 3), "the pair"),
        (lambda rng: rng.iterate(lambda rng, x: (x, x), 0, 3), r"as f\(rng, \.\.\., \.\.\.\)"),
        (lambda rng: rng.iterate(0, lambda rng, x, t: (x, x), 3), "must be a function"),
        (lambda rng: rng.iterate(lambda rng, x, t: (x, x), 0, 3, until=2), "until= must be"),
        (lambda rng: rng.reusable(lambda x: x)(1), r"as f\(rng, \.\.\.\)"),
    ],
)
def test_a_step_of_the_wrong_shape(run, function, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        run(function)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda rng: rng.iterate(lambda rng, x, t: (x + rng.coin(), x), 0, 10**5)[0], "this loop"),
        (lambda rng: fr.uniform(fr.line(2)).sample(900_000, rng), "digits"),
        (lambda rng: fr.uniform(fr.line(19)).sample(10**5, rng, distinct=True), "digits"),
        (lambda rng: rng.subset(range(2**40), 2**25), "a list of"),
    ],
)
def test_what_would_fill_the_memory_is_refused(function, message):
    with pytest.raises(fr.TooLargeError, match=message):
        fr.law(function)


def test_a_law_from_weights():
    assert fr.Law({"a": "1/2", "b": 1, "c": 0}) == fr.law(lambda rng: rng.choice("abb"))
    for weighted in ([], [1, 2], {"a": -1}, {"a": 0}, lambda rng: 0):
        with pytest.raises(fr.InvalidInputError, match="weight"):
            fr.Law(weighted)


def digits(count, steps, calls):
    note = Mock(side_effect=calls.append)  # a library's own state is not watched

    def step(rng, state, t):
        note(t)
        return (*state, rng.choice(range(count))), None

    return lambda rng: rng.iterate(step, (), steps)[0]


def test_a_loop_is_refused_before_the_layer_that_does_not_fit():
    calls = []
    with fr.limits(branches=10_000), pytest.raises(fr.TooLargeError, match="this loop"):
        fr.law(digits(10, 12, calls))
    assert max(calls) == 3
    assert calls.count(3) < 2000  # the whole layer has 10,000 moves, each made twice


def test_sizing_up_a_law_does_not_run_its_loop_again():
    calls = []
    assert len(fr.law(digits(6, 4, calls))) == 6**4
    assert len(calls) < 3 * sum(6**t for t in range(1, 5))


@pytest.mark.parametrize("number", [Fraction, float, lambda x: fr.uniform(X)(0) * 4 * x])
def test_a_float_means_what_was_typed(number):
    third, tenth = Fraction(1, 3), Fraction(1, 10)
    law = fr.law(lambda rng: number(rng.choice([tenth, third], [1, 9])))
    assert law[1 / 3] == law["1/3"] == law[third] == law[np.float32(1 / 3)] == 0.9
    assert 0.1 in law
    assert 0.3333 not in law
    assert law == {0.1: 0.1, "1/3": "9/10"}
    assert law.probability(lambda x: x > 1 / 3 or x < 0.1) == 0
    assert law.map(lambda x: (x, [x]))[0.1, [0.1]] == 0.1
    assert law.map(lambda x: (x,)).probability(lambda x: x[0] == 0.1) == 0.1
    assert law.mean() == 0.31
    assert [law.quantile(p) for p in (0, 0.1, 0.11, 1)] == [0.1, 0.1, 1 / 3, 1 / 3]


def test_text_is_a_number_only_where_it_is_no_result():
    law = fr.Law({"1": 1, 1: 2, math.inf: 3})
    assert (law["1"], law["2/2"], law["one"], law[np.inf]) == (1 / 6, 1 / 3, 0, 0.5)


def test_results_of_5000_digits_print():
    long = 10**5000 + 1
    for result in (long, Fraction(1, long), (long, [Fraction(1, long)])):
        law = fr.Law([(result, 1), (0, long)])
        assert len(repr(law)) < 500
        assert len(law._repr_html_()) < 5000


def test_a_region_is_found_by_its_points():
    law = fr.law(lambda rng: fr.Region(X, rng.subset(X)))
    assert law[{0, 1}] == law[fr.Region(X, [0, 1])] == Fraction(1, 16)


def test_a_written_set_of_floats_is_read_as_typed():
    D = fr.uniform(fr.line(3))
    masses = fr.law(lambda rng: D.mass(range(rng.choice([0, 1, 2]))))
    assert masses.probability(lambda mass: mass in {0, 1 / 3}) == "2/3"
    assert fr.law(lambda rng: D.mass(range(rng.choice([0, 1, 2]))) in {0, 1 / 3})[True] == "2/3"


def test_distinct_draws_from_enough_points_to_size_up_the_tree():
    D = fr.uniform(fr.line(26), range(13))
    assert (
        fr.law(lambda rng: 0 in D.sample(12, rng, distinct=True))[False] == Fraction(12, 13) ** 12
    )
