"""Randomness from outside and steps with state are refused always, and not only by luck."""

import copy
import functools
import itertools
import math
import os
import random
import secrets
import threading
import types
import uuid
from array import array
from collections import Counter, UserList, deque
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.chance.step_code import inputs_of

P = fr.uniform(fr.line(4)).labeled(fr.Classifier(fr.line(4), "--++"))
HALF = Fraction(1, 2)
GLOBAL = np.random.default_rng(0)
SETTINGS = types.ModuleType("my_settings")
SETTINGS.source = random.Random(0)


class Noisy:
    shared = np.random.RandomState(0)

    def __init__(self):
        self.sources = {"mine": [np.random.default_rng(0)]}

    def __call__(self):
        return self.sources["mine"][0].random()

    def of_the_class(self):
        return self.shared.rand()


def made_on_first_use():
    source = functools.cache(lambda: np.random.default_rng(0))
    return lambda: source().random()


def in_a_thread():
    thread = threading.Thread(target=random.random)
    thread.start()
    thread.join()


DRAWS = {
    "random": lambda: random.random,
    "random.shuffle": lambda: lambda: random.shuffle([1, 2, 3]),
    "random.seed": lambda: lambda: (random.seed(0), random.random()),
    "numpy's global state": lambda: lambda: np.random.rand(),
    "default_rng()": lambda: lambda: np.random.default_rng().random(),
    "RandomState()": lambda: lambda: np.random.RandomState().rand(),
    "Philox()": lambda: lambda: np.random.Generator(np.random.Philox()).random(),
    "Random()": lambda: lambda: random.Random().random(),
    "a global": lambda: lambda: GLOBAL.random(),
    "a child of a global": lambda: lambda: GLOBAL.spawn(1)[0].random(),
    "a bound method": lambda: random.Random().random,
    "a default": lambda: lambda source=GLOBAL: source.random(),
    "a partial": lambda: functools.partial(P.sample, 2, np.random.default_rng()),
    "an attribute": Noisy,
    "a class attribute": lambda: Noisy().of_the_class,
    "another module": lambda: lambda: SETTINGS.source.random(),
    "a stream": lambda: (g.random() for g in itertools.repeat(random.Random(0))).__next__,
    "first use": made_on_first_use,
    "a thread": lambda: in_a_thread,
    "rng=None": lambda: lambda: P.sample(2),
    "chance_from": lambda: fr.chance_from(0).coin,
    "urandom": lambda: lambda: os.urandom(1),
    "secrets": lambda: lambda: secrets.randbelow(2),
    "SystemRandom": lambda: random.SystemRandom().random,
    "uuid": lambda: lambda: uuid.uuid4(),
}


@pytest.mark.parametrize("name", DRAWS)
def test_a_draw_from_outside_is_refused_though_no_result_shows_it(name):
    draw = DRAWS[name]()

    def rarely(rng):
        if rng.choice(range(100)) == 77:
            draw()

    for function in (rarely, rarely, lambda rng: rng.collapse(rarely)):
        with pytest.raises(fr.BrokenPromiseError, match="cannot follow"):
            fr.law(function)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: np.random.default_rng(3).random(),
        lambda: np.random.RandomState(3).rand(),
        lambda: random.Random(3).random(),
        lambda: copy.deepcopy(GLOBAL).random(),
        lambda: P.sample(3, rng=3),
        lambda: GLOBAL is None,
    ],
)
def test_a_generator_that_is_seeded_inside_is_a_constant(draw):
    before = os.urandom, random.Random.seed
    assert fr.law(lambda rng: (rng.collapse(lambda _: draw()), rng.coin()))[draw(), True] == HALF
    assert (os.urandom, random.Random.seed) == before


def test_a_module_may_draw_as_it_is_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("noisy_first", "noisy_second"):
        (tmp_path / f"{name}.py").write_text("import random\nID = random.random()\n")
    assert fr.law(lambda rng: bool(__import__("noisy_first"))) == {True: 1}
    with pytest.raises(fr.BrokenPromiseError, match="random module"):
        fr.law(lambda rng: rng.coin() or random.random() > 1 or bool(__import__("noisy_second")))


def test_a_seeded_estimator_that_imports_as_it_fits():
    from sklearn.ensemble import RandomForestClassifier

    learner = fr.sklearn_learner(RandomForestClassifier(2, n_jobs=2))
    samples = fr.law(lambda rng: P.sample(1, rng))
    assert fr.law(lambda rng: learner(P.sample(1, rng))) == samples.map(learner)


class Box:
    def __init__(self):
        self.value = 0


def a_variable():
    n = 0

    def change():
        nonlocal n
        n = 1 - n  # a second call undoes it

    return change, lambda: n


def holding(make, change, read=len):
    def state():
        held = make()
        return lambda: change(held), lambda: read(held)

    return state


STATES = [
    a_variable,
    holding(list, lambda held: held.append(0)),
    holding(UserList, lambda held: held.append(0)),
    holding(lambda: array("i"), lambda held: held.append(0)),
    holding(set, lambda held: held.add(0)),
    holding(deque, lambda held: held.append(0)),
    holding(Counter, lambda held: held.update([0])),
    holding(dict, lambda held: held.setdefault(0, 0)),
    holding(lambda: ([[]],), lambda held: held[0][0].append(0), lambda held: len(held[0][0])),
    holding(lambda: np.zeros(2), lambda held: held.fill(1), np.sum),
    holding(Box, lambda held: setattr(held, "value", 1), lambda held: held.value),
    holding(types.SimpleNamespace, lambda held: setattr(held, "a", 1), repr),
    holding(itertools.count, next, next),
    holding(lambda: iter(range(99)), next, next),
    holding(lambda: (n for n in range(99)), next, next),
    holding(lambda: random.Random(0), lambda held: held.random(), lambda held: held.random()),
]


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize(
    "use",
    [
        lambda rng, step: rng.collapse(step),
        lambda rng, step: rng.reusable(step)(),
        lambda rng, step: rng.iterate(lambda rng, x, t: (step(rng), None), None, 2),
    ],
)
def test_a_side_effect_on_a_branch_that_was_merged_away(state, use):
    def function(rng):
        change, read = state()
        use(rng, lambda rng: change() if rng.choice(range(3)) == 2 else None)
        return rng.coin() and read()

    with pytest.raises(fr.BrokenPromiseError, match="changed between the calls of a step"):
        fr.law(function)


def test_an_urn_is_refused_in_steps_and_exact_without():
    def urn(rng, call):
        weights = [1, 1]

        def draw(rng):
            ball = rng.choice([0, 1], weights=weights)
            weights[ball] += 1
            return ball

        return call(draw) == call(draw)

    assert fr.law(lambda rng: urn(rng, lambda draw: draw(rng)))[True] == Fraction(2, 3)
    with pytest.raises(fr.BrokenPromiseError, match="weights changed"):
        fr.law(lambda rng: urn(rng, rng.collapse))


@pytest.mark.parametrize(
    "choose",
    [
        lambda rng, w: rng.choice("ab", [1, w]),
        lambda rng, w: rng.choice({"a": 1, "b": w}),
        lambda rng, w: rng.multiset("ab", 2, [1, w]),
        lambda rng, w: rng.choice(fr.Distribution.from_weights(fr.line(2), [1, w])),
        lambda rng, w: fr.Distribution.from_weights(fr.line(2), [1, w]).sample(2, rng),
    ],
)
def test_weights_that_change_between_runs(choose):
    weights = itertools.count(1)
    with pytest.raises(fr.BrokenPromiseError, match="other weights"):
        fr.law(lambda rng: choose(rng, next(weights)))


def test_a_reusable_step_whose_surroundings_change():
    def function(rng):
        step = rng.reusable(lambda rng: n == 37)
        n = rng.choice(range(40))
        return step()

    with pytest.raises(fr.BrokenPromiseError, match="n changed"):
        fr.law(function)


def test_a_reusable_step_sees_a_change_in_its_argument():
    box = Box()

    def function(rng):
        step = rng.reusable(lambda rng, box: box.value == 37)
        box.value = rng.choice(range(40))
        return step(box)

    assert fr.law(function)[True] == Fraction(1, 40)


def test_a_dict_that_each_run_empties_is_no_cache():
    seen = {}

    def function(rng):
        seen.clear()
        rng.collapse(lambda rng: seen.update({0: 0}) if rng.choice(range(3)) == 2 else None)
        return rng.coin() and len(seen)

    with pytest.raises(fr.BrokenPromiseError, match="seen changed"):
        fr.law(function)


def test_a_learner_that_changes_its_mind_on_the_second_run_of_a_sample():
    erm, calls = fr.erm(fr.thresholds(P.space)), itertools.count()

    def function(rng):
        S = P.sample(3, rng)
        return fr.risk(erm(S) if next(calls) != 7 else fr.Classifier(P.space, "++--"), P)

    with pytest.raises(fr.BrokenPromiseError, match="run twice"):
        fr.law(function)


def test_caches_and_recursion_are_no_state():
    memo, cached = {}, functools.cache(abs)

    def function(rng):
        def count(rng, n):
            return n and memo.setdefault(n, cached(-1)) * rng.coin() + heads(n - 1)

        heads = rng.reusable(count)
        return heads(3)

    assert fr.law(function)[3] == HALF**3


@pytest.mark.parametrize(
    "step",
    [
        lambda rng, x, t: (x + rng.coin() * t, None),
        lambda rng, x, t: (x + rng.coin() * (lambda: t)(), None),
        lambda rng, x, t: (x + rng.coin() * locals()["t"], None),
        lambda rng, *now: (now[0] + rng.coin() * now[1], None),
        functools.partial(lambda _, rng, x, t: (x + rng.coin() * t, None), None),
        types.MethodType(lambda _, rng, x, t: (x + rng.coin() * t, None), Box()),
    ],
)
def test_a_step_that_looks_at_the_time_is_explored_at_each_time(step):
    literal = fr.law(lambda rng: sum(rng.coin() * t for t in range(5)))
    assert fr.law(lambda rng: rng.iterate(step, 0, 5)[0]) == literal


def test_a_step_that_does_not_has_the_law_and_the_records_of_the_loop():
    def step(rng, x, t):
        move = rng.choice([-1, 0, 1], [1, 1, 2 + abs(x)])
        return x + move, move

    def literal(rng):
        x, moves = 0, ()
        while len(moves) < 5 and x != -2:
            x, move = step(rng, x, None)
            moves += (move,)
        return x, moves

    def iterated(rng):
        x, trace = rng.iterate(step, 0, 5, until=lambda x: x == -2)
        return x, trace.value

    assert fr.law(iterated) == fr.law(literal)


def hidden_counters(path):
    """Ways to count calls that `Captured` cannot see, each with the way to read the count."""
    mock, many = Mock(), [0] * 100_000

    def in_a_file():
        with open(path, "a") as file:
            file.write("x")

    def by_an_import():
        import os

        os.environ["COUNTED"] += "x"

    def in_a_new_global():
        global COUNTED
        COUNTED = True

    def by_a_private_attribute():
        (lambda: 0).__globals__["COUNTED"] = True

    def undone_before_the_next_look():
        many[0] = 1 - many[0]

    return [
        (mock, lambda: mock.call_count),
        (in_a_file, lambda: path.exists() and len(path.read_text())),
        (by_an_import, lambda: len(os.environ["COUNTED"])),
        (in_a_new_global, lambda: globals().pop("COUNTED", False)),
        (by_a_private_attribute, lambda: globals().pop("COUNTED", False)),
        (undone_before_the_next_look, lambda: many[0]),
    ]


@pytest.mark.parametrize("which", range(6))
def test_a_loop_whose_step_hides_its_side_effect(which, tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTED", "")
    change, read = hidden_counters(tmp_path / "calls")[which]

    def function(rng):
        before = read()
        rng.iterate(lambda rng, x, t: (bool(rng.coin() and [change()]), None), 0, 1)
        calls = read() - before
        return rng.coin() and calls  # not on the first branch, where the step is explored

    with pytest.raises(fr.BrokenPromiseError, match="keep no state"):
        fr.law(function)


def test_a_loop_that_changes_a_captured_list_through_its_state():
    def function(rng):
        kept = []

        def step(rng, state, t):
            return (state.append(0) if t else kept), None

        rng.iterate(step, None, 2)
        return rng.coin() and len(kept)

    with pytest.raises(fr.BrokenPromiseError):
        fr.law(function)


def test_a_step_that_only_computes_is_not_replayed():
    table, half = {0: [1, 2], 1: (0,)}, Fraction(1, 2)

    def step(rng, x, t, cap=3):
        return min(cap, sum(y for y in table[x % 2])) * rng.coin(half) + math.isqrt(x), None

    assert inputs_of(step, (0, "a", half))
    assert not inputs_of(step, Box())
    assert not inputs_of(lambda rng, x, t: (print(x), None), 0)


@pytest.mark.parametrize(
    "loop",
    [
        lambda k, _: (lambda rng, x, t: (x + k * rng.coin(), None), 0),
        lambda k, _: (lambda rng, x, t: (x + rng.coin(), None), k),
        lambda k, _: (lambda rng, x, t: (x + rng.coin(), None), Fraction(1, k)),
        lambda k, _: (lambda rng, x, t, gain=k: (x + gain * rng.coin(), None), 0),
        lambda k, _: (lambda rng, x, t, *, gain=k: (x + gain * rng.coin(), None), 0),
        lambda _, kept: (lambda rng, x, t: (x + kept[0] * rng.coin(), None), 0),
        lambda k, _: ((lambda rng, x, t: (0, None)) if k % 2 else (lambda rng, x, t: (1, None)), 0),
    ],
)
def test_state_that_shows_only_in_what_a_loop_is_given(loop):
    calls = [0]

    def function(rng):
        calls[0] += 1
        return rng.iterate(*loop(calls[0], calls), 2)[0]

    with pytest.raises(fr.BrokenPromiseError):
        fr.law(function)


def test_a_loop_that_ends_on_a_function_of_its_run():
    def function(rng):
        log = []

        def note():
            log.append(1)

        action, _ = rng.iterate(lambda rng, x, t: (note if rng.coin() else list, None), None, 1)
        action()
        return len(log)

    with pytest.raises(fr.BrokenPromiseError):
        fr.law(function)


def test_an_inner_loop_that_changes_its_start():
    def toss(rng, tosses, t):
        tosses.append(rng.coin())
        return tosses, None

    def step(rng, x, t):
        tosses = []
        rng.iterate(toss, tosses, 2)
        return x + len(tosses), None

    assert fr.law(lambda rng: rng.iterate(step, 0, 2)[0]) == {4: 1}


@pytest.mark.parametrize(
    "use",
    [
        lambda rng, step: step(rng),
        lambda rng, step: rng.collapse(step),
        lambda rng, step: rng.reusable(step)(),
        lambda rng, step: rng.iterate(lambda rng, x, t: (step(rng), None), None, 2)[0],
    ],
)
@pytest.mark.parametrize("unread", [0, 7])
def test_a_dict_that_keeps_a_draw_is_no_cache(use, unread):
    labels, squares = {}, {-1: 1}

    def lazy_label(rng):
        label = labels.setdefault("x", rng.coin())
        rng.subset(range(unread))
        return label

    def square(rng):
        n = rng.choice(range(4))
        return squares.setdefault(n, n * n)

    with pytest.raises(fr.BrokenPromiseError, match="run twice"):
        fr.law(lambda rng: use(rng, lazy_label))
    assert fr.law(lambda rng: use(rng, square)) == dict.fromkeys([0, 1, 4, 9], HALF**2)
    assert list(squares) == [-1, 0, 1, 2, 3]


def test_a_table_that_the_first_run_fills():
    table, filled = {}, []

    def function(rng):
        if not filled:
            table.update({0: "a", 1: "b"})
            filled.append(True)
        return table[rng.choice([0, 1])]

    assert fr.law(function) == {"a": HALF, "b": HALF}
