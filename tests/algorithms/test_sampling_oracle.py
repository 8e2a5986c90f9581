"""The sampling oracle of a perturbation, and the oracles that users write."""

import tracemalloc
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations

import numpy as np
import pytest

import finite_robust as fr
from tests import model
from tests.algorithms import literal
from tests.algorithms.spiteful import spiteful
from tests.frequencies import assert_follows
from tests.instances import KINDS, answers_of, perturbation, refused, seeded


@pytest.mark.parametrize("size", [1, 12, 65, 300])
@pytest.mark.parametrize("kind", KINDS[:4])
def test_the_operations_are_literal(size, kind):
    rng = seeded(size, kind)
    U, rows = perturbation(rng, size, kind)
    oracle, weight = fr.sampling_oracle(U), lambda z: Fraction(10**30 * (z % 3), 7)
    for x in [*rng.choices(range(size), k=3), size - 1]:
        total = sum(map(weight, rows[x]))
        assert oracle.total(x, weight) == total
        assert all(oracle.contains(x, z) == (z in rows[x]) for z in range(max(0, x - 5), x + 1))
        if total:
            law = fr.law(lambda rng, x=x: oracle.sample(x, weight, 1, rng)[0])
            assert dict(law) == {z: weight(z) / total for z in rows[x] if weight(z)}


def test_draws_are_independent_and_seeds_follow_their_law():
    def pair(rng):
        return fr.sampling_oracle(fr.ball(fr.line(3), 1)).sample(1, [1, 1, 2].__getitem__, 2, rng)

    expected = {(0, 0): 1, (0, 1): 2, (1, 1): 1, (0, 2): 4, (1, 2): 4, (2, 2): 4}
    assert dict(fr.law(pair)) == {zs: Fraction(n, 16) for zs, n in expected.items()}
    assert_follows(Counter(map(pair, range(500))), fr.law(pair))


def test_the_learner_draws_a_shared_point_no_more_often_than_another():
    X = fr.line(4)
    U = fr.Perturbation({0: [0, 1], 1: [1], 2: [], 3: [2, 3]})
    S = fr.Sample(X, enumerate("+++-"))

    def learner(sample, round):
        if round:
            raise LookupError(*sample)
        return fr.Classifier(X, "+++-")

    def second_draw(rng):
        with pytest.raises(LookupError) as seen:
            fr.zero_robust_loss(learner, fr.sampling_oracle(U), S, m=1, rng=rng)
        return seen.value.args[0]

    expected = {(0, 1): 5, (1, 1): 5, (2, -1): 8, (3, -1): 5}
    assert dict(fr.law(second_draw)) == {e: Fraction(n, 23) for e, n in expected.items()}


class Pointwise:
    """An oracle as a user first writes it: it asks the weight about each point."""

    def __init__(self, space, rows):
        self.space, self.rows = space, {x: sorted(row) for x, row in rows.items()}

    def total(self, x, weight):
        return sum(map(weight, self.rows[x]))

    def sample(self, x, weight, count, rng):
        return rng.multiset(self.rows[x], count, list(map(weight, self.rows[x])))

    def contains(self, x, z):
        return z in self.rows[x]


@pytest.mark.parametrize("pointwise", [False, True])
@pytest.mark.parametrize("case", range(12))
def test_an_oracle_boosts_the_inflated_set_or_names_a_conflict(case, pointwise):
    rng = seeded(case)
    U, rows = perturbation(rng, 30, KINDS[case % 4])
    oracle = Pointwise(U.space, rows) if pointwise else fr.sampling_oracle(U)
    examples = {(rng.randrange(30), rng.choice("abc")) for _ in range(14)}
    learn = partial(fr.zero_robust_loss, spiteful("abc", Fraction(1, 6)), oracle, m=80, rng=0)
    while conflicts := {
        f"{one} and {other} can both be perturbed to {z}": one
        for one, other in permutations(examples, 2)
        for z in rows[one[0]] & rows[other[0]]
        if one[1] != other[1]
    }:
        with pytest.raises(fr.NotRealizableError) as error:
            learn(fr.Sample(U.space, examples))
        examples.remove(conflicts[str(error.value).split("examples ")[1]])
    run = learn(fr.Sample(U.space, examples))
    hs, start = [answers_of(r.hypothesis) for r in run.rounds], literal.inflate(rows, examples)
    weights = literal.weights_before(hs, dict.fromkeys(start, 1), run.multiplier)
    assert [r.error for r in run.rounds] == list(map(model.risk, hs, weights))
    assert not fr.attacks(run.predictor, U, fr.Sample(U.space, examples))


def test_refused_weights():
    oracle = fr.sampling_oracle(fr.ball(fr.line(3), 1))
    for weight, words in [
        (lambda z: -1, "negative"),
        (lambda z: 0, "no point"),
        (3, "function"),
        (lambda: 1, "called as"),
    ]:
        with refused(words):
            oracle.sample(0, weight, 1, 0)


class Blocks:
    """U(x) is the block of x. Hypotheses change only at cuts, so a point stands for its cell."""

    def __init__(self, width):
        self.width, self.space, self.asked = width, fr.line(4 * width), set()
        self.cuts = sorted({*range(0, 4 * width + 1, width), width + 1})

    def _cells(self, x, weight):
        cells = [range(a, b) for a, b in pairwise(self.cuts) if self.contains(x, a)]
        self.asked.update(cell[0] for cell in cells)
        return cells, [len(cell) * weight(cell[0]) for cell in cells]

    def total(self, x, weight):
        return sum(self._cells(x, weight)[1])

    def sample(self, x, weight, count, rng):
        cells, masses = self._cells(x, weight)
        return [rng.choice(cell) for cell in rng.multiset(cells, count, masses)]

    def contains(self, x, z):
        return x // self.width == z // self.width

    def problem(self):
        """Its learner prefers an interval that is wrong on a single point of a block."""
        places, width = np.arange(len(self.space)), self.width
        ends = [(width + 1, 3 * width), (width, 3 * width)]
        H = [fr.Classifier(self.space, (a <= places) & (places < b)) for a, b in ends]
        S = fr.Sample(self.space, [(k * width + 3, k in (1, 2)) for k in range(4)])
        return lambda data: min(H, key=lambda h: fr.risk(h, data)), S, H[-1]


def test_an_oracle_that_never_lists_a_million_perturbations():
    oracle = Blocks(2**20)
    learner, S, c = oracle.problem()
    run = fr.robustify(learner, oracle, S, m=4, m0=16, rng=0)
    assert run.predictor == c
    assert len(run.rounds[0].inner.rounds) > 20  # it takes ln|U| rounds to notice one point
    assert len(oracle.asked) < 10


def test_the_oracle_of_a_huge_ball_keeps_no_inflated_set():
    X = fr.line(2**22)
    U, S = fr.ball(X, 2**19), fr.Sample(X, [(2**19, "-"), (2**21, "+"), (7 * 2**19 - 1, "+")])
    places = np.arange(len(X))
    H = [fr.Classifier(X, np.where(places >= cut, 1, -1)) for cut in (0, 2**19, 5 * 2**18, 2**22)]
    oracle = fr.sampling_oracle(U)
    oracle.contains(0, 0)  # imports and compiles what it needs
    tracemalloc.start()
    try:
        run = fr.robustify(lambda L: min(H, key=lambda h: fr.risk(h, L)), oracle, S, m=8, rng=0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert fr.robust_risk(run.predictor, U, S) == 0
    assert peak < 8 * len(fr.inflate(U, S))


@pytest.mark.parametrize(
    ("name", "operation", "words"),
    [
        ("total", lambda x, weight: 0.5, "exact sum.* was 0.5"),
        ("total", lambda x, weight: -1, "was -1"),
        ("total", lambda x, weight: sum(w for R, w in weight.levels if x in R), "weight.without"),
        ("sample", lambda x, weight, count, rng: [(x + 8) % 32] * count, r"of U\(\d+\)"),
        ("sample", lambda x, weight, count, rng: ["far"] * count, "gave .*far"),
        ("sample", lambda x, weight, count, rng: [x] * (count + 1), "must give"),
        ("sample", lambda x, weight, count, rng: None, "gave None"),
    ],
)
def test_an_oracle_that_breaks_its_promise(name, operation, words):
    oracle = Blocks(8)
    learner, S, _ = oracle.problem()
    setattr(oracle, name, operation)
    with pytest.raises(fr.BrokenPromiseError, match=words):
        fr.robustify(learner, oracle, S, m=12, rng=0)


def test_a_draw_that_belongs_to_an_earlier_example_is_a_broken_promise():
    X = fr.line(3)
    oracle = Pointwise(X, {0: [0, 1], 1: [1, 2]})
    oracle.sample = lambda x, weight, count, rng: [1] * count
    learner, S = fr.erm(fr.thresholds(X)), fr.Sample(X, enumerate("++"))
    with pytest.raises(fr.BrokenPromiseError, match=r"U\(1\) whose weight is not 0"):
        fr.zero_robust_loss(learner, oracle, S, m=30, rng=0)


def test_totals_that_contradict_contains_accuse_no_example():
    oracle = Blocks(8)
    learner, S, _ = oracle.problem()
    oracle.total = lambda x, weight: 100 * weight(x) + (not weight.without)
    with pytest.raises(fr.BrokenPromiseError, match="by its contains they do not"):
        fr.zero_robust_loss(learner, oracle, S, m=12, rng=0)


def test_totals_that_are_no_sums_end_in_an_error():
    oracle = Blocks(8)
    learner, S, _ = oracle.problem()
    oracle.total = lambda x, weight: 100 * weight(x) + (x not in weight.without)
    with pytest.raises(fr.BrokenPromiseError, match="totals are not the sums"):
        fr.zero_robust_loss(learner, oracle, S, m=12, rng=0)


def test_an_oracle_needs_m_and_all_its_operations():
    oracle = Blocks(8)
    learner, S, _ = oracle.problem()
    with refused("m="):
        fr.robustify(learner, oracle, S)
    with pytest.raises(fr.TooLargeError, match="through an oracle"):
        fr.robustify(learner, oracle, S, m=10**7)
    oracle.contains = lambda x: True
    with refused("contains"):
        fr.robustify(learner, oracle, S, m=5)
    oracle.contains = True
    with refused("contains is a function, not True"):
        fr.robustify(learner, oracle, S, m=5)
    with refused("has no space, total, sample, contains"):
        fr.robustify(learner, object(), S, m=5)


def test_draws_come_in_the_order_of_the_space():
    U = fr.Perturbation({"z": ["a", "z", 3], "a": [], 3: []})
    draws = fr.sampling_oracle(U).sample("z", lambda z: 1, 20, 0)
    assert list(dict.fromkeys(draws)) == ["z", "a", 3]
    assert repr(fr.sampling_oracle(U)).startswith(f"sampling_oracle({repr(U)[:10]}")


def test_the_schedule_through_an_oracle_is_that_of_the_inflated_set():
    X = fr.line(4)
    oracle, S = fr.sampling_oracle(fr.ball(X, 1)), fr.Sample(X, enumerate("++"))
    learner = fr.scripted([fr.Classifier(X, "++++")])
    run = fr.zero_robust_loss(learner, oracle, S, m=1, until="schedule", rng=0)
    assert len(run.rounds) == fr.bounds.alpha_boost_rounds(len({0, 1, 2}))


def test_a_share_may_depend_on_an_example_long_before_it():
    X = fr.line(12)
    rows = {x: [x] for x in X} | {9: [0, 9, 10]}
    S, learner = fr.Sample(X, enumerate("+" * 10)), fr.scripted([fr.Classifier(X, "+" * 12)])
    (only,) = fr.zero_robust_loss(learner, Pointwise(X, rows), S, m=1, rng=0).rounds
    assert dict(only.weights.items()) == {(x, 1): Fraction(1 + (x == 9), 11) for x in range(10)}


@pytest.mark.parametrize("total", [-1, Fraction(1, 2)])
def test_a_total_is_a_whole_number_of_at_least_0(total):
    oracle = Blocks(8)
    learner, S, _ = oracle.problem()
    oracle.total = lambda x, weight: total
    with pytest.raises(fr.BrokenPromiseError, match="a Python int of at least 0"):
        fr.robustify(learner, oracle, S, m=12, rng=0)


def test_a_shared_point_must_lie_in_both_sets():
    X = fr.line(3)
    oracle = Pointwise(X, {0: [0, 1], 1: [], 2: [1, 2]})
    oracle.contains = lambda x, z: z in {0: [0, 1], 2: [2]}[x]
    oracle.total = lambda x, weight: 0 if x in weight.without else sum(map(weight, oracle.rows[x]))
    with pytest.raises(fr.BrokenPromiseError, match="by its contains they do not"):
        fr.zero_robust_loss(lambda S: None, oracle, fr.Sample(X, [(0, "-"), (2, "+")]), m=1)


class Mixed(Pointwise):
    """It sums one set through the weight's levels, so that set is never seen point by point."""

    def total(self, x, weight):
        if x != 100:
            return super().total(x, weight)
        own = set(self.rows[x]).difference(*(self.rows[other] for other in weight.without))
        return sum(each * len(region & own) for region, each in weight.levels)


@pytest.mark.parametrize("kind", ["library", Pointwise, Mixed])
def test_many_examples_are_split_as_few_are(kind):
    rng, X = seeded("many"), fr.line(400)
    near = [[z for z in range(x - 9, x + 9) if 0 <= z < 400 and z // 200 == x // 200] for x in X]
    rows = {x: rng.sample(near[x], rng.randrange(5)) for x in X} | {50: range(150), 100: [99, 101]}
    U = fr.Perturbation(rows, space=X)
    oracle = fr.sampling_oracle(U) if kind == "library" else kind(X, rows)
    examples = [(x, x // 200) for x in range(0, 400, 2)]
    learner = spiteful((0, 1), Fraction(1, 20))
    run = fr.zero_robust_loss(learner, oracle, fr.Sample(X, examples), m=600, rng=0)
    hs, start = [answers_of(r.hypothesis) for r in run.rounds], literal.inflate(rows, examples)
    weights = list(literal.weights_before(hs, dict.fromkeys(start, 1), run.multiplier))
    assert [r.error for r in run.rounds] == list(map(model.risk, hs, weights))
    shares = Counter()
    for (z, _), p in weights[-1].items():
        shares[next(e for e in examples if z in rows[e[0]])] += p
    assert dict(run.rounds[-1].weights.items()) == shares
    with pytest.raises(fr.NotRealizableError, match=r"and \(50, 1\) can both"):
        fr.zero_robust_loss(learner, oracle, fr.Sample(X, [*examples, (50, 1)]), m=1)


def test_the_calls_to_an_oracle_grow_as_the_examples_do():
    def calls(n):
        X, counted = fr.line(n), []
        oracle = Pointwise(X, {x: range(max(0, x - 2), x + 1) for x in X})
        oracle.contains = lambda x, z: counted.append(x) or z in oracle.rows[x]
        learner = fr.scripted([fr.Classifier(X, "+" * n)])
        fr.robustify(learner, oracle, fr.Sample(X, enumerate("+" * n)), m=1, rng=0)
        return len(counted)

    assert calls(2000) < 11 * calls(200)
