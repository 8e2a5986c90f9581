"""Theorem 3.5: the game, what a play hands out and counts, and its players."""

import pickle
from fractions import Fraction
from functools import partial
from itertools import combinations

import pytest

import finite_robust as fr
from finite_robust.constructions import (
    chase_mistakes,
    many_learner_calls,
    nested_mistakes,
    tabulate_calls,
)
from tests import instances, model
from tests.instances import refused, seeded

GAME = many_learner_calls(epsilon="1/2", T=2, pairs=2, rng=0)


def handed(game, **options):
    """What a reduction gets."""
    given = []
    game.play(lambda learner, U, S, rng: given.extend([learner, U, S, rng]) or U.h1, **options)
    return given


@pytest.mark.parametrize(("b", "T", "pairs"), [(3, 1, 1), (3, 3, 2), (4, 2, 3), (7, 2, 1)])
def test_the_game_is_as_described(b, T, pairs):
    game, u = many_learner_calls(epsilon=Fraction(2, b), T=T, pairs=pairs, rng=1), b**T
    rows, H = instances.rows_of(game.U), [instances.answers_of(h) for h in game.hypotheses]
    groups = [set(range(i * u, (i + 1) * u)) for i in range(2 * pairs)]
    assert [H[0][z] for z in range(2 * pairs * u)] == [1] * pairs * u + [-1] * pairs * u
    wrong = [model.disagreement(h, H[-1]) for h in H]
    for t in range(T):
        assert wrong[t + 1] < wrong[t] <= set().union(*groups)
        assert {len(wrong[t] & group) for group in groups} == {u // b ** (t + 1)}
    for i in range(pairs):
        for name, y in ("x+", 1), ("x-", -1):
            assert rows[name, i] == {z for z in groups[i] | groups[pairs + i] if H[-1][z] == y}
            assert dict(game.P.items())[(name, i), y] == Fraction(1, 2 * pairs)


def test_every_chain_of_mistakes_is_equally_likely():
    law = fr.law(lambda rng: nested_mistakes(epsilon="2/3", T=2, rng=rng))
    chains = [(first, (last,)) for first in combinations(range(9), 3) for last in first]
    assert law == dict.fromkeys(chains, Fraction(1, len(chains)))


@pytest.mark.parametrize("seed", range(30))
def test_the_learner_returns_the_first_accurate_hypothesis(seed):
    rng, H = seeded("algorithm 2", seed), [instances.answers_of(h) for h in GAME.hypotheses]
    wrong = [sorted(model.disagreement(h, H[-1])) for h in H]
    points = [rng.choice(rng.choice([*wrong[:2], range(64)])) for _ in range(rng.randint(1, 6))]
    first = next(t for t in range(3) if 2 * sum(z in wrong[t] for z in points) <= len(points))

    def on(space):
        return fr.Sample(space, [(z, "+") for z in points])

    assert GAME.learner(on(GAME.U.space)) == GAME.hypotheses[first]
    assert GAME.play(lambda learner, U, S: learner(on(U.space)), rng=seed).answers == (first,)


@pytest.mark.parametrize("seed", range(10))
def test_a_predictor_is_scored_on_the_hidden_distribution(seed):
    rng, h = seeded("score", seed), instances.answers_of(GAME.target)
    h |= {rng.randrange(64): rng.choice([-1, 1, model.ABSTAIN]) for _ in range(3)}
    play = GAME.play(lambda learner, U, S: instances.classifier(fr.line(64), h), rng=0)
    assert play.robust_risk == model.robust_risk(h, instances.rows_of(GAME.U), dict(GAME.P.items()))


def test_what_a_reduction_gets_does_not_depend_on_the_target():
    other = many_learner_calls(epsilon="1/2", T=2, pairs=2, rng=1)
    (learner, U, S, rng), (_, other_U, other_S, _) = (handed(g, m=0) for g in (GAME, other))
    assert GAME.target != other.target
    assert pickle.dumps((U, S)) == pickle.dumps((other_U, other_S))
    assert not vars(learner)
    assert not hasattr(learner, "__self__")
    assert all(name.startswith("_") for name in vars(rng))
    assert repr(U) == "<SubsetAdversary with |U|=16, Z=0..63 and 0 listed points>"


def test_only_the_sampled_sets_are_listed_and_any_other_is_there_on_demand():
    learner, U, S, _ = handed(GAME, m=1, rng=0)
    [(x, y)] = S
    assert list(U.space) == [*range(64), x]
    assert (set(U(x)), y) in [(set(GAME.U(x)), y) for x, y in GAME.P]
    new = U.point(range(16), "-")
    wider = U.including([new])
    assert set(U(new)) == set(wider(new)) == set(range(16))
    assert learner(fr.Sample(wider.space, [(new, "-")]))(new) == -1
    with refused("16 different points"):
        U.point(range(15), "+")


def test_a_player_with_the_seed_of_the_game_does_not_repeat_its_choices():
    flipped = fr.disagreement(GAME.hypotheses[0], GAME.target) & range(16)
    assert set(nested_mistakes(epsilon="1/2", T=2, rng=0)[0]) != set(flipped)


@pytest.mark.parametrize(("b", "T", "missed"), [(8, 3, "49/64"), (4, 6, "243/1024")])
def test_one_call_short_the_chase_misses_the_target(b, T, missed):
    game = many_learner_calls(epsilon=Fraction(2, b), T=T, rng=0)
    short = partial(chase_mistakes, calls=T - 1)
    law = fr.law(lambda rng: game.play(short, rng=rng).robust_risk)
    assert law == {0: 1 - Fraction(missed), 1: Fraction(missed)}


def test_a_law_counts_the_calls_of_collapsed_steps():
    """The first call is on one of 4 mistakes, and one of them is also a mistake of h₂."""
    law = fr.law(lambda rng: GAME.play(chase_mistakes, rng=rng).answers)
    assert law == {(1, 2): Fraction(3, 4), (2,): Fraction(1, 4)}


def test_a_law_counts_the_calls_of_rounds_and_of_steps_that_fail():
    def reduction(learner, U, S, rng):
        def fail(rng):
            for _ in range(rng.choice([1, 2])):
                learner(S)
            raise KeyError("mine")

        with pytest.raises(KeyError, match="mine"):
            rng.reusable(fail)()
        return rng.iterate(lambda rng, h, t: (learner(S), None), U.h1, 3)[0]

    law = fr.law(lambda rng: GAME.play(reduction, rng=rng).learner_calls)
    assert law == {4: Fraction(1, 2), 5: Fraction(1, 2)}
    assert GAME.play(reduction, rng=0).learner_calls in law


def test_calls_that_a_law_would_lose_are_refused():
    with refused("cannot be counted"):
        fr.law(
            lambda rng: (
                GAME.play(lambda *given: chase_mistakes(*given, rng=rng), rng=rng).learner_calls
                == 2
            )
        )


def test_the_table_plays_robustify_and_the_chase():
    rows = tabulate_calls(epsilon="1/3", T=[1, 2, 3], rng=0).rows
    chase, boost = (
        [row for row in rows if row.player == p] for p in ("chase_mistakes", "robustify")
    )
    assert [row.u for row in chase] == [row.u for row in boost] == [6, 36, 216]
    assert all(1 <= row.calls <= row.T for row in chase)
    assert boost[0].calls < boost[1].calls < boost[2].calls
    assert {row.robust_risk for row in rows} == {0}


@pytest.mark.parametrize(("epsilon", "nearest"), [(0.3, "'2/7' or '1/3'"), ("9/10", "'2/3'$")])
def test_an_epsilon_that_does_not_fit(epsilon, nearest):
    with refused(f"epsilon={nearest}"):
        many_learner_calls(epsilon=epsilon, T=2)


def test_the_size_in_the_paper_is_refused():
    with pytest.raises(fr.TooLargeError, match="largest that fits is pairs="):
        many_learner_calls(epsilon="1/4", T=1, pairs=8**9 // 2)


@pytest.mark.parametrize(
    ("reduction", "error", "message"),
    [
        (GAME.target, fr.InvalidInputError, "is a function"),
        (lambda learner, S: None, fr.InvalidInputError, r"f\(learner, U, S\)"),
        (lambda learner, U, S: None, fr.BrokenPromiseError, "must return a Classifier"),
        (lambda *_: fr.Classifier(fr.line(2), "++"), fr.BrokenPromiseError, "all of Z"),
    ],
)
def test_a_broken_reduction(reduction, error, message):
    with pytest.raises(error, match=message):
        GAME.play(reduction, rng=0)
