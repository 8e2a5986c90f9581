"""Objects, learners and claims that a release pickled still open, and still work."""

import pickle
from pathlib import Path

import pytest

import finite_robust as fr
from tests.storage import pickled


@pytest.fixture(params=["0.1.0", "0.2.0"])
def loaded(request):
    return pickle.loads(Path(__file__).with_name(f"{request.param}.pickle").read_bytes())


def test_the_objects_are_equal_to_new_ones(loaded):
    expected = pickled.objects()
    del loaded["claims"], expected["claims"]
    assert loaded == expected


def test_the_perturbations_act_as_new_ones_do(loaded):
    def answers(objects):
        R = objects["h"].region("+")
        perturbations = [objects["sparse"], objects["chain of a union"], *objects["overlaps"]]
        return [(U(70), U.box(R), U.image(~R), U.inverse().box(R)) for U in perturbations]

    assert answers(loaded) == answers(pickled.objects())


def test_the_distributions_weigh_as_new_ones_do(loaded):
    def masses(objects):
        R = objects["h"].region("+")
        return [objects[name].mass(R) for name in ("uniform", "array", "coded")]

    assert masses(loaded) == masses(pickled.objects())


def test_the_learners_answer_as_new_ones_do(loaded):
    expected = pickled.objects()
    P = expected["array"].labeled(expected["sparse class"][9])
    assert [A(P) for A in loaded["learners"]] == [A(P) for A in expected["learners"]]


def test_the_claims_can_be_checked(loaded):
    assert [fr.check(c).outcome for c in pickle.loads(loaded["claims"])] == ["refuted", "refuted"]
