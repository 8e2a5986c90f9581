"""On random instances, what each lesson says is true by the literal definitions, or it refuses."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from types import SimpleNamespace

import pytest

import finite_robust as fr
from finite_robust.lessons.catalog import script_of
from tests import model
from tests.lessons.own_instances import plain, some_objects


def conflict(U, examples):
    return any(y != w and U[x] & U[z] for (x, y), (z, w) in combinations(examples, 2))


def least_risk(U, P):
    """The least mass whose removal leaves no conflict."""
    subsets = (kept for size in range(len(P) + 1) for kept in combinations(P, size))
    return min(1 - model.total(P[e] for e in kept) for kept in subsets if not conflict(U, kept))


def is_reflexive(U):
    return all(x in U[x] for x in U)


def robust_risk_lesson(lesson, o):
    U, h, P = map(plain, (o.U, o.h, o.P))
    error, robust, least = model.risk(h, P), model.robust_risk(h, U, P), least_risk(U, P)
    assert (lesson[1].output, lesson[2].output.split()[0]) == (str(error), str(robust))
    assert ("no error" in lesson[1].reading) == (error == 0)
    assert ("raises" in lesson[2].reading) == (robust > error)
    assert ("does not hold x" in lesson[2].reading) == (robust < error)
    assert robust >= error or not is_reflexive(U)
    outside = 1 - model.mass(P, model.robust_region(h, U))
    assert robust <= error + outside
    assert lesson[3].output.startswith(f"{robust} ≤ {error} + {outside}\n")
    assert o.least == least
    assert ("is robustly realizable" in lesson[4].reading) == (not conflict(U, P))
    assert ("already optimal" in lesson[4].reading) == (robust == least)


def overlap_lesson(lesson, o):
    U, h, P = map(plain, (o.U, o.h, o.P))
    V, G = model.overlap(U), model.selective(h, U)
    to_U, to_V = model.robust_region(h, U), model.robust_region(h, V)
    assert plain(o.V) == V == model.inverse(V)
    assert ("does not hold x" in lesson[2].reading) == bool(to_V - to_U)
    assert ("the same" in lesson[2].reading) == (to_U == to_V)
    assert to_V <= to_U or not is_reflexive(U)
    assert all(G[z] in (h[x], model.ABSTAIN) for x in U for z in U[x])
    assert f"at {list(G.values()).count(model.ABSTAIN)} of {len(U)} " in lesson[3].reading
    assert lesson[4].result is True
    fooled = [(x, y) for x, y in P if any(G[z] not in (y, model.ABSTAIN) for z in U[x])]
    assert o.fooled == model.total(P[e] for e in fooled) <= model.risk(h, P)


def roboost_lesson(lesson, o):
    U, P, hs = plain(o.U), plain(o.P), [plain(r.hypothesis) for r in o.run.rounds]
    cascade, rounds = model.roboost(lambda _, t: hs[t], U, P, len(hs))
    risk, left = model.robust_risk(cascade, U, P), rounds[-1]["uncovered_mass"]
    assert o.first.hypothesis == o.run.rounds[0].hypothesis
    silenced = model.robust_risk(model.selective(hs[0], U), U, P)
    assert f"With ⊥ as an error, G₀ has robust risk {silenced}." in lesson[1].reading
    assert ("nothing is left" in lesson[2].reading) == (left == 0)
    assert f"risk {risk}, and h₀ alone had {model.robust_risk(hs[0], U, P)}." in lesson[3].reading
    assert lesson[4].output.startswith(f"{risk} ≤ {o.erred} + {left}\n")
    assert risk <= o.erred + left
    kept = all(r["robust_mass"] >= o.beta and 2 * r["error"] <= o.beta * o.epsilon for r in rounds)
    assert ("kept its promise" in lesson[4].reading) == kept
    assert not kept or max(o.erred, left) <= o.epsilon / 2


def alpha_boost_lesson(lesson, o):
    S, hs = plain(o.S), [plain(h) for h in o.run.votes]
    weights = S
    for r, h in zip(o.run.rounds, hs, strict=True):
        assert plain(r.weights) == weights
        assert model.risk(h, weights) <= Fraction(1, 3)
        scaled = {(x, y): p * Fraction(5 if h[x] == y else 8, 8) for (x, y), p in weights.items()}
        assert model.total(scaled.values()) <= Fraction(3, 4)
        weights = {e: p / model.total(scaled.values()) for e, p in scaled.items()}
    risks = [model.risk(model.majority(hs[: t + 1]), S) for t in range(len(hs))]
    assert risks.index(0) == len(hs) - 1
    assert lesson[3].result is True
    assert len(o.votes) == o.T
    assert model.risk(model.majority([plain(g) for g in o.few]), S) == 0
    assert ("does the work" in lesson[4].reading) == (len(o.few) < o.T)


def robustify_lesson(lesson, o):
    U, S = plain(o.U), plain(o.S)
    assert set(o.inflated) == {(z, y) for x, y in S for z in U[x]}
    if not o.inflated:
        assert "nothing to learn" in lesson[-1].reading
        return
    for h in (o.direct.predictor, o.run.predictor):
        assert model.robust_risk(plain(h), U, S) == 0
    first = plain(o.first.hypothesis)
    assert set(o.first.projected) <= set(S)
    assert model.robust_risk(first, U, plain(o.first.projected)) == 0
    assert model.risk(first, plain(o.first.sample)) == 0
    assert f"errs on {model.risk(first, plain(o.inflated))} of" in lesson[4].reading
    assert ("drops none" in lesson[3].reading) == (len(set(o.run.kept)) == len(o.run.rounds))
    assert lesson[5].output == f"k = {sum(map(len, o.run.compression))}  rebuilt: True"
    kept = set().union(*o.run.compression)
    assert kept <= set(S)
    assert f"hold {len(kept)} of the {len(S)} " in lesson[5].reading


def mistake_oracle_lesson(lesson, o):
    U, P = plain(o.U), plain(o.P)
    assert any(model.robust_risk(plain(h), U, P) == 0 for h in o.H)
    assert 2**o.M <= len(o.H) < 2 ** (o.M + 1)
    assert o.run.learner_calls <= o.M
    assert o.run.draws <= o.M * o.run.streak
    risk = model.robust_risk(plain(o.run.predictor), U, P)
    assert ("unlucky" in lesson[3].reading) == (risk > o.epsilon)
    assert [step.result for step in lesson[4:]] in ([True], [])


def lower_bounds_lesson(lesson, o):
    U, truths = plain(o.U), [plain(P) for P in o.distributions]
    examples = list({e: None for P in truths for e in P})
    best = proper = 0
    for seen in product(examples, repeat=o.m):
        chances = [Fraction(P.get(*seen, 0), len(truths)) for P in truths]  # m is 1
        pairs = list(zip(chances, truths, strict=True))
        joint = {e: model.total(p * P.get(e, 0) for p, P in pairs) for e in examples}
        labelings = product({y for _, y in examples}, repeat=len(U))
        free = (dict(zip(U, answers, strict=True)) for answers in labelings)
        best += min(model.robust_risk(h, U, joint) for h in free) if len(U) < 5 else 0
        proper += min(model.robust_risk(plain(h), U, joint) for h in o.H)
    assert o.risks[1] == best or len(U) >= 5
    assert o.risks[0] >= o.risks[1]
    assert o.proper == proper >= o.risks[1]
    assert ("costs nothing" in lesson[4].reading) == (proper == o.risks[1])


def counterexamples_lesson(lesson, o):
    U, h = plain(o.U), plain(o.h)
    holds = model.robust_region(h, U) <= model.robust_region(h, model.overlap(U))
    expected = "tests nothing" if not is_reflexive(U) else "is true" if holds else "false already"
    assert expected in lesson[1].reading


def misses_a_premise(name, own):
    """Whether the data that was given is unrealizable. What a lesson makes up is no excuse."""
    first, second = ("P", "S") if name == "mistake-oracle" else ("S", "P")
    data = own.get(first, own.get(second))
    if data is None and own.keys() >= {"c", "D"}:
        data = own["D"].labeled(own["c"])
    if data is None or name not in ("alpha-boost", "robustify", "mistake-oracle"):
        return False
    still = fr.identity(data.space)
    U, P = plain(still if name == "alpha-boost" else own.get("U", still)), plain(data)
    if "H" in own:
        return all(model.robust_risk(plain(h), U, P) for h in own["H"])
    return conflict(U, P)


CHECKS = {
    "robust-risk": (robust_risk_lesson, 80),
    "overlap": (overlap_lesson, 80),
    "roboost": (roboost_lesson, 80),
    "alpha-boost": (alpha_boost_lesson, 30),
    "robustify": (robustify_lesson, 40),
    "mistake-oracle": (mistake_oracle_lesson, 40),
    "lower-bounds": (lower_bounds_lesson, 12),
    "counterexamples": (counterexamples_lesson, 8),
}
SMALL = {"lower-bounds": {"k": 1, "m": 1}}


def checked(name, own):
    lesson = fr.demo(name, **own, **SMALL.get(name, {}))
    assert all(step.objects[key] == own[key] for step in lesson for key in own)
    CHECKS[name][0](lesson, SimpleNamespace(**lesson[-1].objects))


@pytest.mark.parametrize("name", fr.demos())
def test_a_lesson_is_true_on_any_objects_or_names_the_premise_that_they_miss(name):
    for seed in range(CHECKS[name][1]):
        own = some_objects(seed)
        try:
            checked(name, own)
        except fr.NotRealizableError:
            assert misses_a_premise(name, own), seed


@pytest.mark.parametrize("name", fr.demos())
def test_a_lesson_is_true_on_its_default_instance(name):
    checked(name, {})


def test_a_sentence_that_is_true_only_for_a_reflexive_adversary_is_caught():
    script = script_of("robust-risk")
    parts = list(script.parts)
    parts[2] = replace(parts[2], reading=lambda o: "raises" if o.robust != o.error else "equal")
    lessons = (fr.Lesson(replace(script, parts=parts), some_objects(seed)) for seed in range(80))
    with pytest.raises(AssertionError):
        [robust_risk_lesson(lesson, SimpleNamespace(**lesson[-1].objects)) for lesson in lessons]
