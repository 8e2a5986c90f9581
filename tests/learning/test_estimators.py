"""scikit-learn classifiers as learners."""

import pickle

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import finite_robust as fr
from tests.instances import refused

X = fr.line(6)
S = fr.Sample(X, enumerate("--++--"))
STUMP = fr.sklearn_learner(DecisionTreeClassifier(max_depth=1))
NEAREST = KNeighborsClassifier(1)


def on_a_grid():
    space = fr.grid(20, 24)
    c = fr.Classifier(space, lambda p: "in" if (p[0] - 9) ** 2 + (p[1] - 13) ** 2 < 45 else "out")
    return fr.ball(space, 1, "linf"), c


def on_a_cloud():
    places = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    space = fr.point_cloud(places)
    return fr.ball(space, 0.12, "l2"), fr.Classifier(space, places.sum(axis=1) > 0)


@pytest.mark.parametrize("setting", [on_a_grid, on_a_cloud])
@pytest.mark.parametrize("m", [None, 100])
def test_a_depth_limited_tree_is_robustified(setting, m):
    U, c = setting()
    data = fr.uniform(U.space, fr.robust_region(c, U)).labeled(c).sample(80, rng=0)
    tree = fr.sklearn_learner(DecisionTreeClassifier(max_depth=3))
    assert fr.risk(tree(fr.inflate(U, data)), fr.inflate(U, data)) > 0
    run = fr.robustify(tree, U, data, m=m, rng=0)
    assert fr.robust_risk(run.predictor, U, data) == 0
    again = (fr.zero_robust_loss(tree, U, L, m=m, rng=run.seed) for L in run.compression)
    assert fr.majority(inner.predictor for inner in again) == run.predictor


@pytest.mark.parametrize("space", [fr.line(9), fr.grid(3, 5), fr.grid(2, 3, 4), fr.cube(4)])
def test_the_features_are_the_coordinates(space):
    points = list(space)
    examples = [(points[k], y) for k, y in [(0, 0), (2, 1), (5, 2), (7, 1), (-1, 0)]]
    table = np.array(points).reshape(len(points), -1)
    direct = DecisionTreeClassifier(random_state=0)
    direct.fit([table[points.index(x)] for x, _ in examples], [y for _, y in examples])
    h = fr.sklearn_learner(DecisionTreeClassifier())(fr.Sample(space, examples))
    assert [h(x) for x in space] == direct.predict(table).tolist()


def test_two_clouds_of_one_size_do_not_share_features():
    spaces = fr.point_cloud([0, 1, 9]), fr.point_cloud([0, 8, 9])
    answers = [str(STUMP(fr.Sample(space, [(0, "-"), (2, "+")]))) for space in spaces]
    assert answers == ["--+", "-++"]


@pytest.mark.parametrize(("heavy", "expected"), [(0, "--++++"), (5, "++++--")])
def test_repeats_and_weights_count(heavy, expected):
    counts = {(x, y): 9 if x == heavy else 3 if y > 0 else 1 for x, y in S}
    repeated = fr.Sample(X, [e for e, count in counts.items() for _ in range(count)])
    huge = fr.LabeledDistribution.from_weights(X, {e: k * 10**400 + 1 for e, k in counts.items()})
    assert str(STUMP(repeated)) == str(STUMP(huge)) == expected


def test_named_points_need_features():
    space = fr.Space(["a", "bb", "cccc"])
    data = fr.Sample(space, [("a", None), ("cccc", ("long",))])
    h = fr.sklearn_learner(NEAREST, features=len)(data)
    assert [h(x) for x in space] == [None, None, ("long",)]
    with refused("features="):
        STUMP(data)


def test_it_is_a_function_of_its_data():
    forest = RandomForestClassifier(n_estimators=1)
    learner = fr.sklearn_learner(make_pipeline(StandardScaler(copy=False), forest))
    answers = {learner(S) for _ in range(6)} | {pickle.loads(pickle.dumps(learner))(S)}
    assert len(answers) == 1
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


def test_a_scaler_that_works_in_place_does_not_move_the_points():
    class Spy:
        def fit(self, rows, labels):
            seen.append(rows.ravel().tolist())

        def predict(self, rows):
            rows *= 0
            return np.ones(len(rows), int)

    seen, learner = [], fr.sklearn_learner(Spy())
    assert learner(S) == learner(S)
    assert seen == [[0, 1, 2, 3, 4, 5]] * 2


def test_one_label_gives_a_constant():
    assert str(STUMP(fr.Sample(X, [(2, "-")]))) == "------"


def test_what_is_no_classifier_is_named():
    for estimator in (DecisionTreeClassifier, "tree"):
        with refused("fit and predict"):
            fr.sklearn_learner(estimator)
    with refused("features is a function"):
        fr.sklearn_learner(NEAREST, features=[[0]] * 6)
    with refused("give m="):
        fr.alpha_boost(fr.sklearn_learner(NEAREST), S)
    with refused("empty"):
        STUMP(fr.Sample(X, []))
    with pytest.raises(fr.BrokenPromiseError, match="not a regressor"):
        fr.sklearn_learner(DecisionTreeRegressor(max_depth=1))(S)


@pytest.mark.parametrize("labels", [(-1, 1), (1, 2), ("cat", "dog")])
def test_class_weights_go_by_the_users_labels(labels):
    data = fr.Sample(X, [(0, y) for y in labels])
    for y in labels:
        tree = make_pipeline(DecisionTreeClassifier(class_weight={y: 5}))
        assert fr.sklearn_learner(tree)(data)(0) == y


def test_a_large_space_is_labeled_in_blocks():
    space = fr.grid(800, 700)
    h = STUMP(fr.Sample(space, [((700, 0), "-"), ((799, 0), "+")]))
    assert (h.region(1).to_array() == (np.arange(len(space)) >= 750 * 700)).all()


@pytest.mark.parametrize("features", [lambda x: [], lambda x: None, lambda x: 10**400, str, range])
def test_features_that_are_no_numbers(features):
    with refused("equally many numbers"):
        fr.sklearn_learner(NEAREST, features=features)(S)


def test_what_the_estimator_refuses_is_refused():
    with refused("refused: .*n_neighbors"):
        fr.sklearn_learner(KNeighborsClassifier(7))(S)
    with refused("refused: .*max_depth"):
        fr.sklearn_learner(DecisionTreeClassifier(max_depth=-1))(S)


def test_too_many_features_are_refused_before_they_are_made():
    with pytest.raises(fr.TooLargeError, match="this data"):
        STUMP(S.sample(10**8, rng=0))
    wide = fr.sklearn_learner(NEAREST, features=lambda x: [x] * 1000)
    with pytest.raises(fr.TooLargeError, match="this space"):
        wide(fr.Sample(fr.line(10**6), S))


ROWS, TREE = np.arange(6)[:, None], DecisionTreeClassifier(max_depth=1)


def test_an_earlier_fit_is_forgotten_unless_it_is_frozen():
    warm = ensemble.GradientBoostingClassifier(n_estimators=10, warm_start=True)
    warm.fit(ROWS, [1, 1, 1, -1, -1, -1])
    data = fr.Sample(X, enumerate("---+++"))
    for estimator in (warm, make_pipeline(warm)):
        assert str(fr.sklearn_learner(estimator)(data)) == "---+++"
    frozen = fr.sklearn_learner(FrozenEstimator(warm))
    assert str(frozen(data)) == str(frozen(data.given([0]))) == "+++---"
    assert warm.random_state is None


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), TREE),
        make_pipeline("passthrough", make_pipeline(TREE)),
        make_pipeline(StandardScaler(), ensemble.AdaBoostClassifier(n_estimators=1)),
        ensemble.VotingClassifier([("tree", TREE)]),
        ensemble.VotingClassifier([("scaled", make_pipeline(StandardScaler(), TREE))]),
        ensemble.StackingClassifier([("tree", TREE)], TREE, cv=[(np.arange(6), np.arange(6))]),
        OneVsRestClassifier(TREE),
        GridSearchCV(TREE, {"max_depth": [1]}, cv=2),
        GridSearchCV(make_pipeline(TREE), {}, cv=2, scoring="accuracy"),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_weights_reach_the_parts(estimator):
    for heavy, expected in [(0, "--++++"), (5, "++++--")]:
        weights = {(x, y): 9 if x == heavy else 3 if y > 0 else 1 for x, y in S}
        P = fr.LabeledDistribution.from_weights(X, weights)
        assert str(fr.sklearn_learner(estimator)(P)) == expected


def test_weights_are_never_dropped_by_a_part():
    P = fr.uniform(X).labeled(fr.Classifier(X, "--++--"))
    vote = ensemble.VotingClassifier([("tree", TREE), ("nearest", NEAREST)])
    for estimator in (make_pipeline(StandardScaler(), NEAREST), vote):
        with refused("KNeighborsClassifier.*give m="):
            fr.sklearn_learner(estimator)(P)


@pytest.mark.parametrize("labels", [(1, 2), ("-", "+"), ("cat", "dog"), (0.5, "dog")])
def test_settings_that_name_a_label(labels):
    data = fr.Sample(X, [(0, y) for y in labels] * 2)
    for y in labels:
        wanted = fr.Classifier(X, [y] * 6)
        grid = GridSearchCV(TREE, {"class_weight": [{y: 5}]}, cv=2)
        for estimator in (DummyClassifier(strategy="constant", constant=y), grid):
            assert fr.sklearn_learner(estimator)(data) == wanted


def test_a_class_weight_for_no_label_is_refused_as_scikit_learn_refuses_it():
    with refused("not in class_weight"):
        fr.sklearn_learner(LogisticRegression(class_weight={0: 5, 1: 1}))(S)


def test_a_negative_label_is_not_taken_for_a_missing_one():
    assert str(fr.sklearn_learner(LabelSpreading())(S)) == "--++--"


def test_a_seeded_forest_is_the_one_that_scikit_learn_grows():
    space = fr.line(30)
    data = fr.uniform(space).labeled(fr.Classifier(space, lambda x: x % 3 - 1)).sample(40, rng=0)
    forest = RandomForestClassifier(n_estimators=2, random_state=7)
    direct = clone(forest).fit([[x] for x, _ in data], [y for _, y in data])
    assert fr.sklearn_learner(forest)(data) == fr.Classifier(space, direct.predict(np.c_[:30]))


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(TREE, {"max_depth": [1, 2, 3]}, cv=KFold(2, shuffle=True)),
        GridSearchCV(
            make_pipeline(TREE), {"decisiontreeclassifier": [ExtraTreeClassifier()]}, cv=2
        ),
        make_pipeline(SelectKBest(mutual_info_classif, k=1), TREE),
        ExtraTreeClassifier(random_state=np.random.RandomState(1)),
    ],
    ids=["splitter", "candidate", "function", "generator"],
)
def test_no_part_draws_from_the_global_state(estimator):
    space = fr.grid(6, 6)
    c = fr.Classifier(space, np.random.default_rng(0).integers(0, 2, 36))
    data, learner = fr.uniform(space).labeled(c).sample(24, rng=0), fr.sklearn_learner(estimator)
    answers = set()
    for seed in range(4):
        np.random.seed(seed)
        answers.add(learner(data))
        assert np.random.random() == np.random.RandomState(seed).random()
    assert len(answers) == 1


def test_unseeded_members_of_a_vote_stay_different():
    vote = ensemble.VotingClassifier([(name, ExtraTreeClassifier()) for name in "abc"])
    members = fr.sklearn_learner(vote).estimator.estimators
    assert [tree.random_state for _, tree in members] == [0, 1, 2]


def test_an_estimator_has_an_exact_worst_case():
    forest = fr.sklearn_learner(RandomForestClassifier(n_estimators=1))
    c = fr.Classifier(fr.line(2), "-+")
    worst = fr.worst_case_failure(forest, fr.identity(c.space), [c], m=2, epsilon="1/4")
    assert worst.upper >= "5/8"  # one label is missed with this chance, at the masses 1/4 and 3/4
