"""Edits of whole instances, and the shrinker."""

from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.checking import editing
from finite_robust.checking.claims import as_claim
from finite_robust.checking.domains import Free
from finite_robust.checking.drafts.parts import Impossible, Rotation
from finite_robust.checking.exhaustive.all_objects import KINDS
from finite_robust.checking.exhaustive.exhaustive_search import Stage
from finite_robust.checking.random.random_instances import RandomInstances

X = fr.Space("abc".replace("", " ").split())
INSTANCE = {
    "U": fr.Perturbation({"a": ["b"], "b": ["b", "c"], "c": []}),
    "hs": [fr.Classifier(X, ["cat", "dog", fr.ABSTAIN])],
    "H": fr.HypothesisClass(X, ["+-+", "--+", "+++"]),
    "P": fr.LabeledDistribution(X, {("a", 1): "1/2", ("b", 1): "1/6", ("b", -1): "1/3"}),
    "x": "b",
    "k": 7,
}


def test_a_point_leaves_all_objects_at_once():
    Y = fr.Space(["b", "c"])
    assert editing.drop_point(INSTANCE, "a", ["x"]) == {
        "U": fr.Perturbation({"b": ["b", "c"], "c": []}),
        "hs": [fr.Classifier(Y, ["dog", fr.ABSTAIN])],
        "H": fr.HypothesisClass(Y, ["-+", "++"]),
        "P": fr.LabeledDistribution(Y, {("b", 1): "1/3", ("b", -1): "2/3"}),
        "x": "b",
        "k": 7,
    }
    with pytest.raises(fr.InvalidInputError, match="as x is that point"):
        editing.drop_point(INSTANCE, "b", ["x"])
    with pytest.raises(fr.InvalidInputError, match="as D has no mass elsewhere"):
        editing.drop_point({"D": fr.uniform(X, ["a"])}, "a")


def test_a_new_point_changes_nothing_else():
    larger = editing.add_point(INSTANCE, "new")
    assert (larger["U"]("new"), larger["P"].mass(["new"])) == ({"new"}, 0)
    assert editing.drop_point(larger, "new") == INSTANCE


def test_any_point_member_item_or_edge_can_go():
    def f(U: fr.Perturbation, H: fr.HypothesisClass, Rs: list[fr.Region], D: fr.Distribution):
        return not (3 in U.space and 7 in U(3) and len(H) > 1 and any(7 in R for R in Rs))

    Y = fr.line(9)
    Rs = [fr.Region(Y, [x, 8]) for x in Y]
    large = {"U": fr.ball(Y, 5), "H": fr.intervals(Y), "Rs": Rs, "D": fr.uniform(Y)}
    U, H, Rs, D = editing.shrink(as_claim(f, {}), large).values()
    assert (list(U.space), U.to_matrix().nnz, len(H), Rs, len(D)) == ([3, 7], 1, 2, [{7}], 1)


@pytest.mark.parametrize("seed", range(3))
def test_found_on_more_points_it_comes_out_on_8(seed):
    def assouad(H: fr.HypothesisClass):
        return fr.dual_vc_dimension(H) < 3

    H = fr.check(assouad, engine="random", examples=5000, rng=seed).counterexample["H"]
    assert (len(H.space), len(H)) == (8, 3)


def rebuilt(value):
    """The same object, by way of the public constructors."""
    names = {}
    exec(fr.check(lambda v: False, over={"v": [value]}).to_python(), names)
    return names["v"]


@pytest.mark.parametrize("kind", KINDS)
def test_edits_give_valid_objects_of_their_kind(kind):
    labels = (0, 1, 2)
    drawer = RandomInstances(
        [Stage(None, (Free(fr.Region, labels), Free(kind, labels)))], 6, seed=0
    )
    rng, made = drawer.rng, 0
    for _ in range(15):
        draft = drawer.draw().draft()
        for edit in (
            lambda d: d.take(range(d.size)),
            lambda d: d.having(1, d.parts[1].edited(rng)),
            lambda d: d.beside(d, rng),
            lambda d: d.symmetric(Rotation(d.size, 3, 1)),
            lambda d: d.merged(0, d.size - 1),
        ):
            try:
                R, value = edit(draft).values()
            except Impossible:
                continue
            made += 1
            assert rebuilt(value) == value
            assert set(getattr(value, "labels", ())) <= set(labels)
            assert kind is not fr.Point or value in R.space
            assert kind is not fr.Classifier or not value.region(fr.ABSTAIN)
            assert kind is not Fraction or isinstance(value, Fraction)
        assert draft.take(range(draft.size)).values() == draft.values()
    assert made > 40
