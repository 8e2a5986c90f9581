import pickle
from itertools import product

import pytest

import finite_robust as fr
from finite_robust.dimensions.search import splits
from tests import model
from tests.dimensions import literal
from tests.instances import answers_of, refused, seeded


def lessons(rng, learner, members):
    """The learner and the consistent members, before each example that one target labels."""
    target = rng.choice(members)
    examples = [(x, y) for x, y in target.items() if y is not model.ABSTAIN]
    for x, y in rng.sample(examples * 2, min(8, 2 * len(examples))):
        yield learner, members
        learner, members = learner.update(x, y), [h for h in members if h[x] == y]
    yield learner, members


@pytest.mark.parametrize("size", [1, 2, 7, 63, 64, 65, 300])
@pytest.mark.parametrize("labels", literal.LABELS)
def test_halving_is_the_majority_of_the_consistent_members(size, labels):
    rng = seeded(size, labels)
    H, members = literal.random_class(rng, 12, size, labels, gaps=rng.choice([0, 0.2]))
    for learner, left in lessons(rng, fr.Halving(H), members):
        assert [*map(answers_of, learner.H)] == left
        assert answers_of(learner.predictor) == model.majority(left)


def test_halving_with_three_labels_meets_its_bound_by_abstaining():
    X = fr.line(2)
    learner = fr.Halving(fr.HypothesisClass(X, ["00", "01", "10", "22"]))
    assert str(learner.predictor) == "⊥⊥"
    assert str(learner.update(0, 0).predictor) == "0⊥"
    assert str(learner.update(0, 0).update(1, 1).predictor) == "01"
    assert str(learner.update(0, 2).predictor) == "22"


def test_halving_counts_more_than_65536_votes():
    H = fr.intervals(fr.line(520))[1:]
    plus = [x for x in H.space if 2 * (x + 1) * (520 - x) > len(H)]
    assert fr.Halving(H).predictor.region("+") == set(plus) != set()
    assert len(fr.Halving(H).update(100, "-").H) == len(H) - 101 * 420


def test_halving_on_a_sparse_class():
    X = fr.line(5000)
    learner = fr.Halving(fr.neighborhoods(fr.ball(X, 1))).update(10, "+").update(12, "-")
    assert len(learner.H) == 2
    assert learner.predictor.region("+") == {9, 10}
    assert learner.predictor.region(fr.ABSTAIN) == {8, 11}


@pytest.mark.parametrize("seed", range(24))
def test_soa_says_the_label_of_the_larger_dimension(seed):
    rng, labels = seeded("soa", seed), literal.LABELS[seed % 4]
    H, members = literal.random_class(rng, 5, rng.randint(1, 14), labels, rng.choice([0, 0.2]))
    for learner, left in lessons(rng, fr.SOA(H), members):
        for x in H.space:
            sides = {y: [h for h in left if h[x] == y] for y in labels}
            depth = {y: literal.littlestone(sides[y], H.space, labels) for y in labels}
            if any(sides.values()):
                assert learner.predictor(x) == max(labels, key=depth.get)


@pytest.mark.parametrize("steps", [0, 300, 10**15])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_soa_is_the_same_in_python_and_in_the_compiled_loops(monkeypatch, steps, gaps):
    monkeypatch.setattr(splits, "_GLANCE", steps)
    monkeypatch.setattr(splits, "_LECTURE", steps)
    drawn = (literal.random_class(seeded(i, gaps), 9, 60, (-1, 1), gaps)[0] for i in range(4))
    for H in (fr.thresholds(fr.line(21)), fr.intervals(fr.line(11)), *drawn):
        h = fr.SOA(H).predictor
        for x in H.space:
            minus, plus = (fr.littlestone_dimension(H[[g(x) == y for g in H]]) for y in (-1, 1))
            assert h(x) == (1 if plus > minus else -1)


def test_soa_on_a_class_that_no_point_splits():
    H = fr.HypothesisClass(fr.line(3), ["++⊥", "+⊥-", "++-", "+⊥⊥", "⊥+-", "⊥+⊥"])
    assert str(fr.SOA(H).predictor) == "++-"


def test_equal_learners_predict_alike_however_they_were_reached():
    X = fr.line(2)
    taught = fr.SOA(fr.HypothesisClass(X, ["+⊥", "--"])).update(0, "+")
    built = fr.SOA(fr.HypothesisClass(X, ["+⊥"]))
    assert (taught, taught.predictor) == (built, built.predictor)
    assert str(fr.SOA(fr.HypothesisClass(X, ["⊥⊥"])).predictor) == "⊥⊥"


PART = fr.Space([(1, 0, 1), (0, 0, 0), (0, 1, 0), (1, 1, 0)])


@pytest.mark.parametrize("X", [fr.cube(1), fr.cube(3), fr.cube(7), fr.cube(13), PART], ids=len)
def test_elimination_predicts_the_largest_consistent_or(X):
    rng, points = seeded("or", len(X)), list(X)
    n = len(points[0])
    target = rng.sample(range(n), n // 3)
    learner, negatives = fr.Elimination(X), []
    for x in rng.choices(points, k=12):
        y = 1 if any(x[i] for i in target) else -1
        learner, negatives = learner.update(x, y), negatives + [x] * (y == -1)
        kept = tuple(i for i in range(n) if not any(z[i] for z in negatives))
        assert learner.variables == kept
        for z in rng.choices(points, k=20):
            assert learner.predictor(z) == (1 if any(z[i] for i in kept) else -1)
    assert negatives


ORS = fr.monotone_disjunctions(fr.cube(2))
LEARNERS = [fr.Halving(ORS), fr.SOA(ORS), fr.Elimination(ORS.space)]


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: type(learner).__name__)
class TestEveryLearner:
    def test_is_a_value(self, learner):
        before, later = learner.predictor, learner.update((0, 1), "-")
        assert learner.predictor == before
        assert later != learner
        for copy in pickle.loads(pickle.dumps(later)), eval(repr(later), {**NAMES}):
            assert (copy, hash(copy), copy.predictor) == (later, hash(later), later.predictor)

    def test_takes_exactly_the_realizable_pairs_of_examples(self, learner):
        for pair in product(product(ORS.space, (-1, 1)), repeat=2):
            if any(all(h(x) == y for x, y in pair) for h in ORS):
                h = learner.update(*pair[0]).update(*pair[1]).predictor
                assert all(h(x) == y for x, y in pair)
            else:
                with pytest.raises(fr.NotRealizableError, match=r"the example \(\(\d, \d\), -?1\)"):
                    # Elimination keeps no positive example, so it must see that one again.
                    learner.update(*pair[0]).update(*pair[1]).update(*pair[0])

    def test_refuses_what_is_no_example(self, learner):
        with refused(r"\(0, 2\) is not a point"):
            learner.update((0, 2), "+")
        with refused("⊥"):
            learner.update((0, 1), fr.ABSTAIN)
        with refused("-1"):
            learner.update((0, 1), 0)


NAMES = {n: getattr(fr, n) for n in ["Halving", "SOA", "Elimination", "HypothesisClass", "cube"]}


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: fr.Halving(fr.HypothesisClass(fr.line(2))), "at least one member"),
        (lambda: fr.SOA(list(ORS)), "must be a HypothesisClass"),
        (lambda: fr.SOA(fr.HypothesisClass(fr.line(3), ["012"])), "two labels"),
        (lambda: fr.Elimination(4), r"fr.cube\(4\)"),
        (lambda: fr.Elimination(fr.line(2)), "tuples of 0s and 1s"),
        (lambda: fr.Elimination(fr.grid(2, 3)), r"unlike \(0, 2\)"),
        (lambda: fr.Elimination(fr.Space([(0, 1), (1,)])), "of one length"),
        (lambda: fr.Elimination(fr.cube(2), [2]), "no variable 2"),
        (lambda: fr.Elimination(fr.cube(2), [-1]), "a variable"),
    ],
)
def test_bad_input_is_named(build, message):
    with refused(message):
        build()


def test_elimination_learns_on_a_cube_that_cannot_be_listed():
    learner = fr.Elimination(fr.cube(64)).update((0, 0, *[1] * 62), "-")
    assert learner.variables == (0, 1)
    with pytest.raises(fr.TooLargeError):
        _ = learner.predictor
