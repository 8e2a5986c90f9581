"""The papers' definitions against the model, on every representation."""

from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

import finite_robust as fr
from tests import instances, model
from tests.instances import KINDS, answers, answers_of, classifier, masses, refused, seeded

LABELS = [(-1, 1), (0, 1, 2), ("cat", None, (1, 2), 2.5, frozenset("ab")), tuple(range(19))]


def assert_definitions_match(U, rows, h, c, P):
    X = U.space
    H, C, data = classifier(X, h), classifier(X, c), fr.LabeledDistribution(X, P)
    assert set(fr.robust_region(H, U)) == model.robust_region(h, rows)
    assert fr.risk(H, data) == model.risk(h, P)
    assert fr.robust_risk(H, U, data) == model.robust_risk(h, rows, P)
    assert fr.exact_in_ball_risk(H, C, U, data) == model.exact_in_ball_risk(h, c, rows, P)
    assert dict(fr.attacks(H, U, data)) == model.attacks(h, rows, P)
    assert answers_of(fr.selective(H, U)) == model.selective(h, rows)
    assert answers_of(fr.cascade([H, C], U)) == model.cascade([h, c], rows)
    assert set(fr.disagreement(H, C)) == model.disagreement(h, c)


def assert_random_instance_matches(rng, U, rows, labels):
    h, c = answers(rng, rows, labels), answers(rng, rows, labels)
    assert_definitions_match(U, rows, h, c, masses(rng, h, labels, rng.choice([1, 9, 2**70])))


@st.composite
def small_instances(draw):
    points = draw(st.permutations(["a", 0, (1, 2), None, frozenset("xy")]))
    points = points[: draw(st.integers(1, 5))]
    point, label = st.sampled_from(points), st.sampled_from(draw(st.sampled_from(LABELS[:3])))
    rows = {x: draw(st.sets(point)) for x in points}
    h, c = ({x: draw(label | st.just(model.ABSTAIN)) for x in points} for _ in range(2))
    weights = draw(st.dictionaries(st.tuples(point, label), st.integers(1, 5), min_size=1))
    return rows, h, c, {key: Fraction(w, sum(weights.values())) for key, w in weights.items()}


@settings(max_examples=150)
@given(small_instances())
def test_small_instances_with_any_points(instance):
    assert_definitions_match(fr.Perturbation(instance[0]), *instance)


@pytest.mark.parametrize("labels", LABELS, ids=len)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [13, 64, 65, 128, 129, 256])
def test_every_representation(size, kind, labels):
    rng = seeded(size, kind, len(labels))
    assert_random_instance_matches(rng, *instances.perturbation(rng, size, kind), labels)


@pytest.mark.parametrize("size", [4096, 4097])
@pytest.mark.parametrize(
    ("kind", "labels"), [("listed", 2), ("listed", 19), ("ball", 3), ("chain", 9), ("mixture", 2)]
)
def test_large_spaces(size, kind, labels):
    rng = seeded(size, kind, labels)
    assert_random_instance_matches(rng, *instances.perturbation(rng, size, kind), range(labels))


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
def test_the_overlap_of_a_ball_on_a_grid(metric):
    X = fr.grid(3, 2, 22)
    rows = model.overlap(model.ball({x: x for x in X}, 1.5, metric))
    assert_random_instance_matches(seeded(metric), fr.ball(X, 1.5, metric).overlap(), rows, (-1, 1))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [40, 129, 4097])
@pytest.mark.parametrize("labels", [(1,), (-1, 1), (0, 1, 2)], ids=len)
def test_classifiers_that_never_abstain(size, kind, labels):
    rng = seeded(size, kind, labels)
    U, rows = instances.perturbation(rng, size, kind)
    h = answers(rng, rows, labels, abstains=False)
    H = classifier(U.space, h)
    assert set(fr.robust_region(H, U)) == model.robust_region(h, rows)
    if size < 4097:
        assert set(fr.robust_region(H, U.overlap())) == model.robust_region(h, model.overlap(rows))
        assert answers_of(fr.selective(H, U)) == model.selective(h, rows)


def test_the_conventions_for_empty_rows_and_abstentions():
    U = fr.Perturbation({0: [], 1: [], 2: [1], 3: [0]})
    h = fr.Classifier(U.space, "+⊥++")
    S = fr.Sample(U.space, [(0, "-"), (1, "+"), (2, "+"), (3, "+")])
    assert fr.robust_region(h, U) == {0, 3}
    assert (fr.risk(h, S), fr.robust_risk(h, U, S)) == (Fraction(1, 2), Fraction(1, 4))
    assert str(fr.selective(h, U)) == "++⊥⊥"
    assert fr.exact_in_ball_risk(h, h, U, fr.uniform(U.space)) == Fraction(1, 4)


def test_attacks_are_a_frozen_mapping_in_the_order_of_the_data():
    U = fr.ball(fr.line(3), 1)
    S = fr.Sample(U.space, [(2, "-"), (1, "+"), (1, "-"), (0, "-")])
    found = fr.attacks(fr.Classifier(U.space, "--+"), U, S)
    assert repr(found) == "{(1, -1): 2, (1, 1): 0, (2, -1): 2}"
    assert (found[1, "+"], (0, -1) in found) == (0, False)
    with pytest.raises(TypeError):
        found[0, -1] = 1


X = fr.Space(["a", "b", "c"])
U, h = fr.identity(X), fr.Classifier(X, "+--")
P = fr.uniform(X).labeled(h)
CALLS = {
    "robust_region": (fr.robust_region, [h, U]),
    "risk": (fr.risk, [h, P]),
    "robust_risk": (fr.robust_risk, [h, U, P]),
    "exact_in_ball_risk": (fr.exact_in_ball_risk, [h, h, U, P]),
    "attacks": (fr.attacks, [h, U, P]),
    "selective": (fr.selective, [h, U]),
    "cascade": (lambda g, h, U: fr.cascade([g, h], U), [h, h, U]),
    "majority": (lambda g, h: fr.majority([g, h]), [h, h]),
    "disagreement": (fr.disagreement, [h, h]),
    "roboost": (lambda U, P: fr.roboost(fr.scripted([h]), U, P, rounds=1), [U, P]),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("Y", [fr.Space(["c", "b", "a"]), fr.line(3), fr.line(4)], ids=repr)
def test_objects_on_another_space_are_never_matched_by_position(name, Y):
    function, arguments = CALLS[name]
    g = fr.Classifier(Y, lambda x: 1)
    elsewhere = {h: g, U: fr.identity(Y), P: fr.uniform(Y).labeled(g)}
    for i, argument in enumerate(arguments):
        with refused("different spaces"):
            function(*arguments[:i], elsewhere[argument], *arguments[i + 1 :])


@pytest.mark.parametrize("name", CALLS)
def test_an_argument_of_the_wrong_kind_is_refused(name):
    function, arguments = CALLS[name]
    for i, argument in enumerate(arguments):
        for wrong in [*({h, U, P} - {argument}), X, None, "+--", [1, -1, -1], {"a": ["a"]}, len]:
            with refused("must be .*Arguments go in the order"):
                function(*arguments[:i], wrong, *arguments[i + 1 :])


@pytest.mark.parametrize("name", [n for n in CALLS if n not in ("robust_region", "selective")])
def test_zero_against_minus_one_is_refused(name):
    function, arguments = CALLS[name]
    g = fr.Classifier(X, "100")
    arguments = [U, fr.uniform(X).labeled(g)] if name == "roboost" else [g, *arguments[1:]]
    with refused(r"(?=.*\{0, 1\})(?=.*\{-1, 1\})"):
        function(*arguments)


def test_zero_and_minus_one_may_both_be_labels():
    assert fr.risk(fr.Classifier(X, [1, 0, -1]), P) == Fraction(1, 3)
    assert fr.risk(fr.Classifier(X, "111"), P) == Fraction(2, 3)


@pytest.mark.parametrize("name", ["risk", "robust_risk", "exact_in_ball_risk", "roboost"])
def test_an_empty_sample_has_no_risk(name):
    function, arguments = CALLS[name]
    with refused("sample is empty"):
        function(*arguments[:-1], fr.Sample(X, []))


def test_unlabeled_data_is_pointed_to_labeled():
    with refused(r"D.labeled\(c\).*not Distribution\("):
        fr.robust_risk(h, U, fr.uniform(X))


@pytest.mark.parametrize(
    ("stages", "message"), [([], "at least one"), ({h}, "order"), (h, r"\[ ]")]
)
def test_a_cascade_needs_a_sequence_of_stages(stages, message):
    with refused(message):
        fr.cascade(stages, U)
