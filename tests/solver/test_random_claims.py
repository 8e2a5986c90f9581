"""Random claims: the formulas against Python, and the solver against the exhaustive engine.

A whole check can hide a fault, since it runs what it finds on concrete objects. So the front end
and the prover are also tested alone.
"""

import pytest

import finite_robust as fr
from finite_robust.checking.solver.back import cones
from finite_robust.checking.solver.back.finite import Finite
from finite_robust.checking.solver.front import objects
from finite_robust.checking.solver.front.trace import ClaimTrace
from finite_robust.checking.solver.logic import normal_form, terms
from finite_robust.checking.solver.logic.building import not_
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import TRUE
from tests.solver.random_claims import (
    ALGEBRA,
    EXPRESSIONS,
    INDUCTIONS,
    LOOPS,
    random_claim,
    seeds,
)
from tests.solver.verdicts import KEEP_SOURCE, failure, instances, is_proved_alone, readings, run
from tests.solver.worlds import World

GRAMMARS = {
    "algebra": ALGEBRA,
    "expressions": EXPRESSIONS,
    "loops": LOOPS,
    "inductions": INDUCTIONS,
}


def claims(grammar, how_many, **options):
    least = 2 if grammar in ("algebra", "expressions") else 1
    for seed in seeds(how_many):
        yield random_claim(GRAMMARS[grammar], seed, depth=least + seed % 2, **options)


def misreading(claim, reading):
    """The formulas may foresee an error that Python does not come to. All else must agree."""
    for X, arguments in instances(claim, 8, 3):
        world, done = World(X, arguments), run(claim, arguments)
        stated, meant = (world.outcome(reading.obligations, form) for form in (lambda t: t, normal))
        if stated != meant or stated not in (done, "raises"):
            return f"{claim.source}{arguments}: {done}, but stated {stated} and normal {meant}"
    return None


@pytest.mark.parametrize(
    ("grammar", "keep_source"),
    [("expressions", True), ("loops", True), *(("algebra", keep) for keep in KEEP_SOURCE)],
)
def test_the_formulas_say_what_python_does(grammar, keep_source):
    tried = list(claims(grammar, 40 if grammar == "algebra" else 150, keep_source=keep_source))
    read = [(claim, reading) for claim in tried for reading in readings(claim)]
    assert [found for pair in read if (found := misreading(*pair))] == []
    assert len(read) > len(tried) * (0.9 if grammar == "algebra" else 0.7)


@pytest.fixture
def fresh_normal_forms():
    """Terms keep their normal forms until they are collected, and wrong ones must not last."""
    yield
    for term in list(terms._made.values()):
        term.normal = None


@pytest.mark.parametrize(
    "fault",
    [
        (objects.SymbolicRelation, "inverse", lambda self: self),
        (normal_form, "conjuncts", lambda condition: ()),
    ],
)
def test_that_comparison_catches_a_wrong_formula(fault, monkeypatch, fresh_normal_forms):
    monkeypatch.setattr(*fault)
    tried = claims("expressions", 400, arguments=5)
    assert any(misreading(claim, reading) for claim in tried for reading in readings(claim))


def false_proofs(grammar, how_many):
    failing = (claim for claim in claims(grammar, how_many) if failure(claim, 30))
    return (claim.source for claim in failing if is_proved_alone(claim, 0.1))


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_the_prover_alone_proves_no_claim_that_fails(grammar):
    assert list(false_proofs(grammar, 30)) == []


def test_that_catches_a_lemma_that_was_not_tested(monkeypatch):
    def believed(cone, cut, given):
        return cones.lemma([(c, *column) for c, column in zip(cut, cone.columns, strict=True) if c])

    monkeypatch.setattr(cones.Cone, "test", believed)
    assert any(false_proofs("expressions", 200))


def test_that_catches_an_induction_with_no_step(monkeypatch):
    oblige = ClaimTrace.oblige

    def lenient(trace, goal, kind, note=""):
        oblige(trace, TRUE if kind == "step" else goal, kind, note)

    monkeypatch.setattr(ClaimTrace, "oblige", lenient)
    assert any(false_proofs("inductions", 200))


def verdict(claim, **options):
    """The outcome, and the points. An exception is as good as a counterexample."""
    try:
        found = fr.check(claim, points=2, **options)
    except Exception as error:
        if not hasattr(error, "instance"):
            raise
        return "refuted", len(error.instance["X"])
    return found.outcome, found.points


def agree(claim):
    listed, listed_points = verdict(claim, engine="exhaustive")
    solved, solved_points = verdict(claim, engine="solver")
    if listed == "refuted":
        return solved == "inconclusive" or (solved == "refuted" and solved_points <= listed_points)
    if solved == "refuted":  # where the listing keeps to a grid, the solver may find more
        return listed != "unrefuted" or "list[" in claim.source
    return solved != "vacuous" or listed == "vacuous"


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_the_solver_agrees_with_the_exhaustive_engine(grammar):
    assert [claim.source for claim in claims(grammar, 15, arguments=2) if not agree(claim)] == []


def test_that_catches_a_search_that_skips_instances(monkeypatch):
    def no_members(finite):
        return [not_(atom) for atom in finite._atoms if atom.tag.part in ("member", "edge")]

    monkeypatch.setattr(Finite, "_sorted_points", no_members)
    assert not all(map(agree, claims("algebra", 100, arguments=2)))
