"""Claim 4.2: the hidden partition, its ERM, its oracle and its players."""

from fractions import Fraction
from itertools import product

import pytest

import finite_robust as fr
from finite_robust.constructions import ask_for_each_point, many_oracle_calls, read_the_thresholds
from tests import instances, model


def test_every_partition_and_order_is_equally_likely():
    law = fr.law(lambda rng: many_oracle_calls(1, rng).order)
    orders = [
        (*zeros[::a], *ones[::b])
        for zeros, ones in [(("x0", 0), ("x1", 1)), (("x0", 1), ("x1", 0))]
        for a, b in product((1, -1), repeat=2)
    ]
    assert law == dict.fromkeys(orders, Fraction(1, 8))


@pytest.mark.parametrize("seed", range(3))
def test_the_erm_takes_the_best_threshold_with_the_fewest_zeros(seed):
    game = many_oracle_calls(2, rng=seed)
    thresholds = [{x: int(game.order.index(x) >= j) for x in game.order} for j in range(7)]
    for examples in product(product(game.order, (0, 1)), repeat=2):
        best = min(thresholds, key=lambda h: sum(h[x] != y for x, y in examples))
        assert instances.answers_of(game.erm(fr.Sample(game.U.space, examples))) == best


def test_the_oracle_finds_a_mistake_exactly_if_there_is_one():
    game = many_oracle_calls(2, rng=0)
    X, rows = game.U.space, instances.rows_of(game.U)
    for labels, (x, y) in product(product((0, 1, model.ABSTAIN), repeat=6), game.S):
        h = dict(zip(X, labels, strict=True))
        mistakes = {z for z in rows[x] if h[z] != y}
        assert game.oracle(instances.classifier(X, h), x, y) in (mistakes or {None})


def test_an_attack_does_not_show_the_side_of_earlier_points():
    def skips_a_mistake(game):
        h = fr.Classifier(game.U.space, lambda x: int(x != "x0"))
        return game.oracle(h, "x0", 0) != min(game.U("x0") - ["x0"])

    assert any(skips_a_mistake(many_oracle_calls(3, rng=seed)) for seed in range(10))


@pytest.mark.parametrize("k", [1, 2, 7, 70])
def test_the_players_win_at_their_stated_cost(k):
    game = many_oracle_calls(k, rng=k)
    for player, calls in (ask_for_each_point, (0, k)), (read_the_thresholds, (2 * k + 2, 0)):
        play = game.play(player)
        assert (play.learner_calls, play.oracle_calls) == calls
        assert (play.predictor, play.robust_risk) == (game.target, 0)


def test_a_reduction_gets_plain_functions_and_is_scored_on_the_hidden_sets():
    def reduction(learner, oracle, S):
        assert not any(vars(f) or hasattr(f, "__self__") for f in (learner, oracle))
        assert list(S.space) == ["x0", "x1", *range(6)]
        return fr.Classifier(S.space, lambda _: 1)

    play = many_oracle_calls(3, rng=0).play(reduction)
    assert repr(play) == "<Play with robust risk 1/2: 0 learner calls, 0 oracle calls>"


def test_a_law_counts_the_oracle_calls_of_a_collapsed_step():
    def reduction(learner, oracle, S, rng):
        def step(rng):
            for _ in range(rng.choice([1, 2])):
                h = ask_for_each_point(learner, oracle, S)
            return h

        return rng.collapse(step)

    game = many_oracle_calls(3, rng=0)
    law = fr.law(lambda rng: game.play(reduction, rng=rng).oracle_calls)
    assert law == {3: Fraction(1, 2), 6: Fraction(1, 2)}
