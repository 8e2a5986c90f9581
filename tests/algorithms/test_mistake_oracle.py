import pickle
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import pytest

import finite_robust as fr
from tests import instances, model
from tests.frequencies import assert_follows
from tests.instances import answers_of, refused, seeded

X = fr.line(12)
U = fr.ball(X, 1)
H = fr.intervals(X)
S = fr.Sample(X, [(1, -1), (4, 1), (4, 1), (7, 1), (10, -1)])
WRONG = fr.Classifier(X, "-" * 12)


def learn(learner=None, oracle=None, data=S, **options):
    options = {"mistake_bound": 6, "streak": 30, "rng": 0} | options
    return fr.learn_with_mistake_oracle(
        learner or fr.Halving(H), oracle or fr.mistake_oracle(U), data, **options
    )


@dataclass(frozen=True)
class Stubborn:
    predictor: object = WRONG

    def update(self, x, y):
        return self


@pytest.mark.parametrize("size", [1, 5, 65, 129, 4097])
@pytest.mark.parametrize("kind", ["listed", "ball", "chain"])
def test_the_oracle_returns_the_mistake_that_its_rule_picks(size, kind):
    rng = seeded(size, kind)
    W, rows = instances.perturbation(rng, size, kind)
    answers = instances.answers(rng, W.space, ["a", "b", "c"])
    h = instances.classifier(W.space, answers)
    for x in rng.choices(range(size), k=12):
        y = rng.choice("abc")
        wrong = [z for z in rows[x] if answers[z] != y]
        assert fr.mistake_oracle(W)(h, x, y) == min(wrong, default=None)
        assert fr.mistake_oracle(W, max)(h, x, y) == max(wrong, default=None)
        law = fr.law(lambda rng, x=x, y=y: fr.mistake_oracle(W, "random")(h, x, y, rng=rng))
        assert law == ({z: Fraction(1, len(wrong)) for z in wrong} or {None: 1})


def test_first_is_in_the_order_of_the_space():
    W = fr.Perturbation({"z": ["a", "z"], "a": ["a"]})
    assert fr.mistake_oracle(W)(fr.Classifier(W.space, "--"), "z", "+") == "z"


def test_a_rule_is_handed_what_it_names():
    def nearest(mistakes, x, h, y):
        assert (h, y) == (WRONG, 1)
        return min(mistakes, key=lambda z: abs(z - x))

    assert fr.mistake_oracle(U, nearest)(WRONG, 4, "+") == 4
    biased = fr.mistake_oracle(U, lambda mistakes, rng: rng.choice(mistakes, [1, 0, 2]))
    assert fr.law(lambda rng: biased(WRONG, 4, 1, rng)) == {3: Fraction(1, 3), 5: Fraction(2, 3)}


def literal_law(members, rows, P, pick, L):
    """Algorithm 3 over Halving, draw by draw: the law of (predictor, updates)."""
    ended, going = Counter(), {(tuple(range(len(members))), 0, 0): Fraction(1)}
    while going:
        states, going = going, Counter()
        for (left, updates, streak), p in states.items():
            h = model.majority([members[i] for i in left])
            if streak == L:
                ended[tuple(h.values()), updates] += p
                continue
            for (x, y), mass in P.items():
                attacks = pick(sorted(z for z in rows[x] if h[z] != y))
                if not attacks:
                    going[left, updates, streak + 1] += p * mass
                for z in attacks:
                    kept = tuple(i for i in left if members[i][z] == y)
                    going[kept, updates + 1, 0] += p * mass / len(attacks)
    return dict(ended)


RULES = {"first": lambda zs: zs[:1], "random": list, max: lambda zs: zs[-1:]}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rule", RULES)
def test_the_law_is_that_of_the_literal_algorithm(seed, rule):
    rng = seeded("law", seed)
    W, rows = instances.perturbation(rng, 7, "listed")
    c = instances.answers(rng, W.space, [0, 1, 2], abstains=False)
    others = [[rng.choice([c[x], rng.randrange(3)]) for x in c] for _ in range(12)]
    C = fr.HypothesisClass(W.space, [*others, [*c.values()]])
    weights = {(x, c[x]): rng.randint(1, 5) for x in model.robust_region(c, rows)}
    P = {example: Fraction(w, sum(weights.values())) for example, w in weights.items()}
    data, L = fr.LabeledDistribution(W.space, P), rng.choice([1, 2, 5, 7])

    def result(rng):
        oracle = fr.mistake_oracle(W, rule)
        run = learn(fr.Halving(C), oracle, data, mistake_bound=3, streak=L, rng=rng)
        return tuple(answers_of(run.predictor).values()), run.learner_calls

    assert fr.law(result) == literal_law([*map(answers_of, C)], rows, P, RULES[rule], L)


def test_seeded_runs_follow_the_law_with_their_rounds():
    learner, oracle = fr.Halving(fr.thresholds(X)), fr.mistake_oracle(U, "random")
    data = fr.Sample(X, [(0, -1), (3, 1), (3, 1), (5, 1)])

    def attacks(rng):
        run = learn(learner, oracle, data, mistake_bound=3, streak=2, rng=rng)
        return tuple(r.attack for r in run.rounds), run.stop_reason

    law = fr.law(attacks)
    assert len(law) > 8
    assert_follows(Counter(map(attacks, range(1200))), law)


@pytest.mark.parametrize("learner", [fr.Halving(H), fr.SOA(H)], ids=["halving", "soa"])
@pytest.mark.parametrize("seed", range(3))
def test_a_run_records_every_call(learner, seed):
    calls = []

    def oracle(h, x, y):
        calls.append((h, (x, y), fr.mistake_oracle(U)(h, x, y)))
        return calls[-1][-1]

    run = learn(learner, oracle, streak=None, epsilon="1/10", delta="1/100", rng=seed)
    *failed, last = run.rounds
    assert [(r.hypothesis, r.example, r.attack) for r in failed] == [
        call for call in calls if call[-1] is not None
    ]
    assert [r.draws for r in run.rounds] == [*Counter(h for h, _, _ in calls).values()]
    assert (run.streak, last.draws, last.example) == (64, 64, None)
    assert run.draws == run.oracle_calls == len(calls)
    assert run.learner_calls == len(failed) >= 1
    for r in failed:
        assert r.hypothesis == learner.predictor
        learner = learner.update(r.attack, r.example[1])
    assert run.predictor == last.hypothesis == learner.predictor


def test_the_draws_never_pass_m_times_l():
    Y = fr.cube(1)
    data = fr.Sample(Y, [((0,), -1), ((1,), -1)])
    oracle = fr.mistake_oracle(fr.identity(Y))
    runs = [
        learn(fr.Elimination(Y), oracle, data, mistake_bound=1, streak=2, rng=seed)
        for seed in range(30)
    ]
    assert {(run.draws, run.learner_calls, run.stop_reason) for run in runs} == {
        (2, 0, "streak"),
        (2, 1, "mistakes"),
    }


def test_a_bound_of_zero_needs_no_example():
    run = learn(Stubborn(), mistake_bound=0, streak=None, epsilon=0.1, delta=0.1)
    assert (run.predictor, run.draws, run.learner_calls) == (WRONG, 0, 0)


def test_a_long_streak_is_one_choice():
    with fr.limits(branches=5000):
        law = fr.law(lambda rng: learn(streak=1000, rng=rng).learner_calls)
    assert law[0] == Fraction(2, 5) ** 1000


class Memory:
    """It has no equality, and its predictor hides some of its state."""

    def __init__(self, seen=()):
        self.seen = seen
        self.predictor = WRONG if len(seen) < 2 else fr.Classifier(X, "+" * 11 + "-+"[seen[0] - 4])

    def update(self, x, y):
        return Memory((*self.seen, x))


def test_the_law_keeps_apart_learners_with_the_same_predictor():
    oracle, data = fr.mistake_oracle(fr.identity(X)), fr.Sample(X, [(4, 1), (5, 1), (5, 1)])
    law = fr.law(lambda rng: learn(Memory(), oracle, data, rng=rng).predictor(11))
    assert law == {-1: Fraction(1, 3), 1: Fraction(2, 3)}


def test_a_run_is_a_value_and_prints_briefly():
    run = learn()
    copy = pickle.loads(pickle.dumps(run))
    assert (copy, hash(copy)) == (learn(), hash(run))
    assert run != learn(rng=1)
    first, last = run.rounds[0], run.rounds[-1]
    assert repr(first) == f"<OnlineRound: {first.example} attacked at {first.attack}>"
    assert repr(last) == "<OnlineRound: no mistake found>"
    assert len(repr(run).splitlines()) == 3 + len(run.rounds)
    with refused("collapsed away"):
        fr.law(lambda rng: learn(rng=rng).draws)


def test_a_conflict_is_named_though_no_draw_would_show_it():
    data = fr.LabeledDistribution(X, {(4, 1): "999999/1000000", (6, -1): "1/1000000"})
    with pytest.raises(fr.NotRealizableError, match=r"\(6, -1\) and \(4, 1\) .* perturbed to 5"):
        learn(data=data)


def test_a_conflict_behind_anyones_oracle_is_named_once_it_shows():
    data, W = fr.Sample(X, [(4, 1), (6, -1)]), fr.Perturbation(lambda x: [5], space=X)
    with pytest.raises(fr.NotRealizableError, match=r"\(\d, -?1\) and \(\d, -?1\) .* to 5"):
        learn(oracle=lambda h, x, y: fr.mistake_oracle(W)(h, x, y), data=data)


def test_data_outside_the_class_is_named():
    with pytest.raises(fr.NotRealizableError, match="the oracle's attack on the example"):
        learn(data=fr.Sample(X, [(1, 1), (5, -1), (9, 1)]))


def test_a_learner_past_its_bound_is_named_and_ends_a_law():
    message = "made 7 mistakes, and its mistake bound is 6"
    with pytest.raises(fr.BrokenPromiseError, match=message):
        learn(Stubborn())

    def survives(rng):
        try:
            return bool(learn(Stubborn(), rng=rng))
        except fr.BrokenPromiseError:
            return False

    with pytest.raises(fr.BrokenPromiseError, match=message):
        fr.law(survives)


class InPlace:
    def __init__(self):
        self.learner = fr.Halving(H)

    @property
    def predictor(self):
        return self.learner.predictor

    def update(self, x, y):
        self.learner = self.learner.update(x, y)
        return self


def test_a_learner_that_changes_in_place_runs_with_a_seed_only():
    assert learn(InPlace()) == learn()
    with pytest.raises(fr.BrokenPromiseError, match="in place"):
        fr.law(lambda rng: learn(InPlace(), rng=rng).predictor)


class Silent(Stubborn):
    def update(self, x, y):
        pass


class Emigrant(Stubborn):
    def update(self, x, y):
        return Stubborn(fr.Classifier(fr.line(1), "+"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": Silent()}, "must return the next learner, and returned None"),
        ({"learner": Stubborn("+-")}, r"must be a Classifier on line\(12\)"),
        ({"learner": Emigrant()}, r"must be a Classifier on line\(12\)"),
        ({"learner": Stubborn(), "oracle": lambda h, x, y: x}, "is no mistake"),
        ({"oracle": lambda h, x, y: 12}, "returned 12, which is no point"),
        ({"oracle": lambda h, x, y: h(x) != y}, "returned (True|False), which is no point"),
        ({"oracle": lambda h, x, y: [x]}, "is no point"),
        ({"oracle": fr.mistake_oracle(U, lambda mistakes: 99)}, "one of the mistakes"),
    ],
)
def test_a_broken_promise_is_named(options, message):
    with pytest.raises(fr.BrokenPromiseError, match=message):
        learn(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": fr.erm(H)}, "an online learner has"),
        ({"learner": fr.Halving}, "an online learner has"),
        ({"oracle": U}, r"fr.mistake_oracle\(U\)"),
        ({"oracle": lambda h, x: x}, r"f\(h, x, y\)"),
        ({"oracle": fr.mistake_oracle(fr.identity(fr.line(3)))}, "different spaces"),
        ({"data": fr.Sample(X, [])}, "empty"),
        ({"data": fr.Sample(X, [(1, 0), (4, 1)])}, "negative label"),
        ({"data": [(1, -1)]}, "the data"),
        ({"mistake_bound": -1}, "mistake_bound"),
        ({"mistake_bound": 2.5}, "mistake_bound"),
        ({"streak": 0}, "streak"),
        ({"epsilon": 0.1}, "either"),
        ({"streak": None, "epsilon": 0.1}, "either"),
        ({"streak": None, "epsilon": 0, "delta": 0.1}, "epsilon"),
    ],
)
def test_bad_input_is_named(options, message):
    with refused(message):
        learn(**options)


def test_a_bad_oracle_is_refused_when_built():
    with refused('"first", "random"'):
        fr.mistake_oracle(U, "last")
    with refused("None is a point"):
        fr.mistake_oracle(fr.identity(fr.Space([None, 1])))


@pytest.mark.parametrize(("name", "message"), [("streak", "a streak"), ("mistake_bound", "bound")])
def test_a_run_that_cannot_end_is_refused(name, message):
    with pytest.raises(fr.TooLargeError, match=message):
        learn(**{name: 10**12})


def test_a_rule_keeps_the_rng_that_it_was_given():
    X, seen = fr.line(3), []

    def rule(mistakes, rng):
        seen.append(rng)
        return min(mistakes)

    oracle = fr.mistake_oracle(fr.ball(X, 1), partial(rule, rng="mine"))
    H = fr.HypothesisClass(X, ["---", "+++"])
    fr.learn_with_mistake_oracle(
        fr.Halving(H), oracle, fr.Sample(X, [(0, -1), (2, -1)]), mistake_bound=1, streak=2, rng=0
    )
    fr.learn_with_mistake_oracle(
        fr.Halving(H), oracle, fr.Sample(X, [(0, +1), (2, +1)]), mistake_bound=1, streak=2, rng=0
    )
    assert set(seen) == {"mine"}
