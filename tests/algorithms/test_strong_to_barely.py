"""g_y against its definition, and the converted learner against a literal vote of fresh draws."""

import pickle
from fractions import Fraction

import pytest

import finite_robust as fr
from proofs_check.bmsz22 import necessity
from tests import instances, model
from tests.instances import KINDS, refused, seeded


def decided(h, U):
    answers = {x: {h[z] for z in U[x]} for x in U}
    return {x: min(ys) for x, ys in answers.items() if len(ys) == 1 and model.ABSTAIN not in ys}


def expanded(h, U, y):
    d = decided(h, U)
    grown = model.image(model.overlap(U), [x for x in d if d[x] == y])
    return {x: y if x in grown else d.get(x, h[x]) for x in U}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [1, 5, 13, 65, 129, 4097])
def test_expand_label_against_the_model(size, kind):
    rng = seeded(size, kind)
    U, rows = instances.perturbation(rng, size, kind)
    h = instances.answers(rng, U.space, "abc")
    for y in "az":  # no point has the second
        g = fr.expand_label(instances.classifier(U.space, h), U, y)
        assert instances.answers_of(g) == expanded(h, rows, y)


@pytest.mark.parametrize("seed", range(20))
def test_on_exact_data_the_commonest_label_is_expanded(seed):
    rng = seeded(seed)
    U, rows = instances.perturbation(rng, 12, "listed")
    h = instances.answers(rng, U.space, "abc", abstains=False)
    P, d = instances.masses(rng, h, "abc"), decided(h, rows)
    y = max(sorted(set(h.values())), key=lambda y: model.mass(P, {x for x in d if d[x] == y}))
    learner = fr.barely_robust_learner(fr.scripted([instances.classifier(U.space, h)]), U)
    assert instances.answers_of(learner(fr.LabeledDistribution(U.space, P))) == expanded(h, rows, y)


X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
P = fr.Distribution.from_weights(X, [0, 2, 0, 1, 0, 0, 3, 0]).labeled(c)


def first_seen(S):
    return fr.Classifier(X, "----++++" if (1, -1) in S else "--++++++")


@pytest.mark.parametrize("votes", [1, 2, 3])
def test_held_out_votes_are_fresh_draws(votes):
    def literal(rng):
        h = first_seen(P.sample(2, rng=rng))
        d = decided(instances.answers_of(h), instances.rows_of(U))
        ballots = [d.get(rng.choice(P)[0]) for _ in range(votes)]
        return fr.expand_label(h, U, +1 if ballots.count(+1) > ballots.count(-1) else -1)

    held_out = fr.barely_robust_learner(first_seen, U, votes=votes)
    drawn = fr.barely_robust_learner(lambda P, rng: first_seen(P.sample(2, rng)), U, votes=votes)
    expected = fr.law(literal)
    assert len(expected) > 2
    assert fr.law(lambda rng: held_out(P.sample(2 + votes, rng=rng), rng=rng)) == expected
    assert fr.law(lambda rng: drawn(P, rng=rng)) == expected
    assert held_out(P.sample(5, rng=1), rng=2) == held_out(P.sample(5, rng=1), rng=2)


def test_the_round_is_handed_on_and_the_learner_is_a_value():
    script = fr.scripted([c, fr.Classifier(X, "++++++++")])
    learner = fr.barely_robust_learner(script, U)
    assert str(fr.roboost(learner, U, P, rounds=2).rounds[1].hypothesis) == "++++++++"
    assert {pickle.loads(pickle.dumps(learner))} == {fr.barely_robust_learner(script, U)}


def test_a_learner_that_always_abstains_has_no_label_to_expand():
    silent = fr.Classifier(X, "⊥" * 8)
    assert fr.barely_robust_learner(fr.scripted([silent]), U, votes=3)(P, rng=0) == silent


def test_the_report_meets_a_learner_and_a_vote_that_really_fail():
    delta = Fraction(1, 10)
    for setting in necessity._SETTINGS:
        assert delta < necessity.a_vote_of_fresh_draws(setting, delta).lhs
    assert necessity.roboost_makes_it_robust(((2, 3), 1)).lhs > 0


def test_bad_arguments():
    learner = fr.scripted([c])
    for call, words in [
        (lambda: fr.expand_label(c, +1, U), "order"),
        (lambda: fr.expand_label(c, U, P), "the label to expand"),
        (lambda: fr.expand_label(c, U, fr.ABSTAIN), "the label to expand"),
        (lambda: fr.expand_label(c, U, 0), "negative label"),
        (lambda: fr.barely_robust_learner(U, learner), "comes before U"),
        (lambda: fr.barely_robust_learner(learner, U, votes=0), "at least 1"),
        (lambda: fr.barely_robust_learner(learner, fr.identity(fr.line(3)))(P), "line"),
        (lambda: fr.barely_robust_learner(learner, U, votes=4)(P.sample(3, 0)), "4 votes"),
    ]:
        with refused(words):
            call()


def test_votes_are_held_out_uniformly_from_many_different_examples():
    X = fr.line(34)
    S = fr.Sample(X, [(x, +1) for x in [*X, 5, 5]])

    def shows_the_voter(rest):
        return fr.Classifier(X, lambda x: S.count((x, +1)) - rest.count((x, +1)))

    learner = fr.barely_robust_learner(shows_the_voter, fr.identity(X), votes=1)
    law = fr.law(lambda rng: tuple(learner(S, rng).region(1)))
    assert {x: 36 * p for (x,), p in law.items()} == dict.fromkeys(X, 1) | {5: 3}


@pytest.mark.parametrize("votes", [None, 3])
def test_a_converted_learner_starts_at_round_0_and_says_what_it_is(votes):
    learner = fr.barely_robust_learner(fr.scripted([c, fr.Classifier(X, "+" * 8)]), U, votes=votes)
    assert learner(P, rng=0)(0) == -1
    assert repr(learner).startswith("barely_robust_learner(scripted(")
    assert ", Perturbation({0: [0, 1]" in repr(learner)
    assert repr(learner).endswith("..., votes=3)" if votes else "...)")
    assert learner != fr.barely_robust_learner(fr.scripted([c]), U, votes=votes)


def test_the_whole_sample_may_vote():
    sizes = []
    learner = fr.barely_robust_learner(lambda rest: sizes.append(len(rest)) or c, U, votes=2)
    assert learner(fr.Sample(X, [(6, "+"), (7, "+")])) == fr.expand_label(c, U, +1)
    assert sizes == [0]
