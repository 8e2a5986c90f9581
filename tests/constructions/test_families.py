"""The gadget of Theorem 6, and the class that needs an improper learner."""

import pickle
import re
from fractions import Fraction
from itertools import combinations, product

import pytest

import finite_robust as fr
from finite_robust import constructions
from tests import instances, model


def test_the_gadget_is_as_described():
    gadget = constructions.barely_is_not_enough(k=2)
    rows = instances.rows_of(gadget.U)
    for i in range(2):
        plus, minus, z = ("x+", i), ("x-", i), ("z", i)
        assert (rows[plus], rows[minus], rows[z]) == ({plus, z}, {minus, z}, {plus, minus, z})
    for signs, c, P in zip(
        product((-1, 1), repeat=2), gadget.concepts, gadget.distributions, strict=True
    ):
        assert [c(x) for x in c.space] == [y for s in signs for y in (1, -1, s)]
        examples = [(("x+" if s > 0 else "x-", i), s) for i, s in enumerate(signs)]
        assert dict(P.items()) == dict.fromkeys(examples, Fraction(1, 2))


@pytest.mark.parametrize("beta", [0, Fraction(1, 3), Fraction(1, 2), Fraction(4, 5), 1])
@pytest.mark.parametrize(("k", "m"), [(1, 0), (1, 2), (2, 1), (3, 4), (4, 0), (5, 3), (6, 2)])
def test_the_confidence_counts_every_sample_and_toss(k, m, beta):
    wins = [
        sum(i in seen or lucky[i] for i in range(k)) >= beta * k
        for seen in product(range(k), repeat=m)
        for lucky in product((False, True), repeat=k)
    ]
    assert constructions.guessing_confidence(k=k, m=m, beta=beta) == Fraction(sum(wins), len(wins))


def test_the_guessing_learner_copies_what_it_sees_and_tosses_for_the_rest():
    gadget = constructions.barely_is_not_enough(k=3)
    S = fr.Sample(gadget.U.space, [(("x-", 0), "-"), (("x+", 2), "+")])
    law = fr.law(lambda rng: str(gadget.guessing_learner(S, rng)))
    assert law == {"+--+--+-+": Fraction(1, 2), "+--+-++-+": Fraction(1, 2)}


@pytest.mark.parametrize("examples", [[(("x+", 0), -1)], [(("x+", 0), 1), (("x-", 0), -1)]])
def test_the_guessing_learner_needs_realizable_data(examples):
    gadget = constructions.barely_is_not_enough(k=1)
    with pytest.raises(fr.NotRealizableError):
        gadget.guessing_learner(fr.Sample(gadget.U.space, examples))


@pytest.mark.parametrize("m", [1, 2])
def test_each_concept_loses_exactly_on_its_subset(m):
    trap = constructions.proper_learning_fails(m)
    rows, points = instances.rows_of(trap.U), range(3 * m)
    for B, c, P in zip(combinations(points, m), trap.concepts, trap.distributions, strict=True):
        h = instances.answers_of(c)
        assert {x for x in h if h[x] == -1} == {("z", B, i) for i in B}
        assert tuple(i for i in points if model.robust_risk(h, rows, {(("x", i), 1): 1})) == B
        assert dict(P.items()) == {(("x", i), 1): Fraction(1, 2 * m) for i in points if i not in B}


def test_robustify_succeeds_where_robust_erm_does_not():
    trap = constructions.proper_learning_fails(m=2)
    U, weak = trap.U, fr.worst_weak_learner(trap.concepts)
    proper = fr.robust_erm(trap.concepts, U)

    def risks(rng):
        P = rng.choice(trap.distributions)
        S = P.sample(2, rng=rng, distinct=True)
        answers = proper(S), fr.robustify(weak, U, S, rng=0).predictor
        return tuple(fr.robust_risk(h, U, P) for h in answers)

    law = fr.law(risks)
    assert (law.mean(lambda r: r[0]), law.mean(lambda r: r[1])) == (Fraction(21, 80), 0)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (constructions.barely_is_not_enough, {"branches": 200}),
        (constructions.proper_learning_fails, {"entries": 10**4}),
        (constructions.robust_loss_shatters, {"entries": 10**4}),
        (constructions.many_oracle_calls, {"entries": 10**4}),
        (constructions.oracle_game_value, {"branches": 200}),
        (lambda n: constructions.many_learner_calls(epsilon="1/2", T=n), {"points": 999}),
        (lambda n: constructions.many_learner_calls(epsilon="1/2", T=1, pairs=n), {"points": 999}),
        (lambda n: constructions.many_learner_calls(epsilon=Fraction(2, n), T=1), {"points": 999}),
    ],
)
def test_a_refusal_names_the_largest_parameter_that_fits(make, limit):
    with fr.limits(**limit):
        with pytest.raises(fr.TooLargeError) as error:
            make(10**30)
        largest = int(re.search(r"largest that fits is \S+=(\d+)", str(error.value))[1])
        assert make(largest)
        with pytest.raises(fr.TooLargeError):
            make(largest + 1)


def test_families_are_values_with_a_short_repr():
    gadget = constructions.barely_is_not_enough(k=2)
    assert {pickle.loads(pickle.dumps(gadget))} == {constructions.barely_is_not_enough(k=2)}
    assert repr(gadget) == "<Gadget of 4 concepts and 4 distributions on 6 points>"
