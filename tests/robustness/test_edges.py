"""The definitions where the random instances do not go: few labels, odd keys, and tables."""

import re
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from tests.instances import refused

X = fr.line(2)
U = fr.identity(X)


def cells(result):
    rows = result._repr_html_().split("<tr")[1:]
    return [[cell.strip() for cell in re.findall(r"<t[hd]\b[^>]*>([^<]*)", row)] for row in rows]


@pytest.mark.parametrize(
    ("members", "labels"),
    [(["00"], [0, 1]), (["01"], [0, 1]), (["--"], [-1, 1]), (["02"], [0, 2]), (["ab"], ["a", "b"])],
)
def test_the_labels_of_the_loss_class(members, labels):
    L = fr.robust_loss_class(fr.HypothesisClass(X, members), U)
    assert list(L.space) == [(x, y) for x in X for y in labels]


def test_the_loss_class_keeps_to_one_negative_label():
    with refused("negative label"):
        fr.robust_loss_class(fr.thresholds(X), U, labels=[0, 1])


def test_a_class_and_data_may_lack_the_positive_label_and_still_clash():
    with refused("negative label"):
        fr.robust_risks(fr.HypothesisClass(X, ["--"]), U, fr.Sample(X, [(0, 0)]))


def test_voters_keep_to_one_negative_label():
    zeros, signs = fr.Classifier(X, "00"), fr.Classifier(X, "--")
    unused = fr.Classifier.from_regions({0: X.nothing(), 1: X.everything()})
    for voters in ([zeros, signs], [unused, zeros, signs]):
        with refused("negative label"):
            fr.majority(voters)
    assert str(fr.majority([unused, signs, signs])) == "--"
    assert fr.majority([zeros, fr.Classifier(X, [0, -1]), signs]) == fr.Classifier(X, [0, -1])


def test_a_vote_takes_a_set_and_a_cascade_does_not():
    hs = {fr.Classifier(X, h) for h in ["+-", "++", "--"]}
    assert str(fr.majority(hs)) == "+-"
    with refused("a cascade .*order"):
        fr.cascade(hs, U)


def test_attacks_are_a_mapping_and_a_table():
    Y = fr.Space(["a", "b"])
    found = fr.attacks(
        fr.Classifier(Y, "xy"),
        fr.Perturbation({"a": ["b"], "b": ["a"]}),
        fr.Sample(Y, [("a", "x")]),
    )
    assert all(key not in found for key in ["ax", ("a",), ("a", "x", "b"), ("a", "y"), ("c", "x")])
    assert len({found, fr.attacks(fr.Classifier(Y, "xx"), fr.identity(Y), fr.Sample(Y, []))}) == 2
    assert cells(found) == [["point", "label", "attack"], ["a", "x", "b"]]


def test_risks_are_a_sequence_and_a_table():
    risks = fr.robust_risks(fr.thresholds(X), U, fr.Sample(X, enumerate("-+")))
    assert risks[1:] == [0, Fraction(1, 2)]
    assert cells(risks) == [["member", "risk"], ["0", "1/2"], ["1", "0"], ["2", "1/2"]]


def test_a_cascade_of_one_stage():
    assert str(fr.cascade([fr.Classifier(X, "+-")], U)) == "+-"


def test_a_class_that_only_abstains_is_robust_nowhere():
    H, S = fr.HypothesisClass(X, ["⊥⊥"]), fr.Sample(X, [(0, "+")])
    with pytest.raises(fr.NotRealizableError, match="not robust enough"):
        fr.worst_barely_robust_learner(H, U, beta="1/2", epsilon=1)(S)


def test_a_class_so_wide_that_its_blocks_are_narrowed():
    Y = fr.line(2**21 + 1)
    H = fr.HypothesisClass(Y, np.arange(len(Y)) < np.array([[2**17], [2**17 + 2]]))
    assert fr.robust_risks(H, fr.ball(Y, 1), fr.Sample(Y, [(2**17, 1)])) == [1, 0]
