import pytest
from hypothesis import Phase, find, given, settings, strategies as st

import finite_robust as fr
from finite_robust import strategies

SPACES = st.sampled_from([fr.line(1), fr.Space(["a", (0, 1), None]), fr.grid(3, 4), fr.line(300)])


@given(st.data(), SPACES, st.sampled_from([2, 3]))
@settings(max_examples=60)
def test_what_is_asked_for_is_built(data, X, labels):
    U = data.draw(strategies.perturbations(X, reflexive=True, symmetric=True))
    assert all(x in U(x) and all(x in U(z) for z in U(x)) for x in X)
    U = data.draw(strategies.perturbations(X))
    c, D = data.draw(strategies.realizable(U, labels))
    assert all(c(z) == c(x) for x in D for z in U(x))
    assert not c.region(fr.ABSTAIN)
    assert set(data.draw(strategies.samples(X, of=D.labeled(c)))) <= set(D.labeled(c))


@pytest.mark.parametrize(
    "wanted",
    [
        lambda U: U.is_reflexive() and not U.is_symmetric(),
        lambda U: U.is_symmetric() and not U.is_reflexive() and U(0),
        lambda U: not U(0) and U(1),
        lambda U: U @ U == U and 1 < len(U(0)) < 12,
    ],
)
def test_special_relations_turn_up_on_twelve_points(wanted):
    generating = settings(phases=[Phase.generate], max_examples=3000)
    assert wanted(find(strategies.perturbations(fr.line(12)), wanted, settings=generating))


def test_realizable_data_has_several_labels():
    pairs = strategies.realizable(fr.ball(fr.line(12), 1))
    c, D = find(pairs, lambda pair: len(pair[1].labeled(pair[0]).labels) == 2)
    assert {c(x) for x in D} == {-1, 1}
