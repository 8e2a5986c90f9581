"""The solver against the exhaustive engine, on random claims from the algebra.

`FINITE_ROBUST_CLAIMS=3000 pytest tests/checking/test_solver.py` runs many more of them.
"""

import os
import random
from fractions import Fraction
from typing import Annotated

import pytest
import z3

import finite_robust as fr
from finite_robust.checking.solver import engine, objects, proving, session

ARGUMENTS = {
    "U": "fr.Perturbation",
    "W": "fr.Perturbation",
    "h": "fr.Classifier",
    "c": "fr.Classifier",
    "R": "fr.Region",
    "S": "fr.Region",
    "D": "fr.Distribution",
    "P": "fr.LabeledDistribution",
}
# Each line is one way to make a value of that sort. <x> stands for a value of the sort x.
GRAMMAR = {
    "relation": [
        "U",
        "W",
        "fr.identity(U.space)",
        "<relation>.inverse()",
        "<relation>.overlap()",
        "(<relation> @ <relation>)",
        "(<relation> | <relation>)",
        "(<relation> & <relation>)",
    ],
    "classifier": [
        "h",
        "c",
        "fr.selective(<classifier>, <relation>)",
        "fr.cascade([<classifier>, <classifier>], <relation>)",
        "fr.majority([<classifier>, <classifier>, <classifier>])",
        "fr.Classifier.from_regions({1: <region>})",
        "fr.expand_label(<classifier>, <relation>, 1)",
        "fr.roboost(fr.scripted([h, <classifier>]), <relation>, <data>, rounds=2).predictor",
    ],
    "region": [
        "R",
        "S",
        "U.space.nothing()",
        "U.space.everything()",
        "D.support",
        "<relation>.box(set())",
        "<relation>.image(U.space)",
        "(~<region>)",
        "(<region> & <region>)",
        "(<region> | <region>)",
        "(<region> - <region>)",
        "(<region> ^ <region>)",
        "<relation>.box(<region>)",
        "<relation>.diamond(<region>)",
        "<relation>.image(<region>)",
        "<classifier>.region(1)",
        "<classifier>.region(fr.ABSTAIN)",
        "fr.robust_region(<classifier>, <relation>)",
        "fr.disagreement(<classifier>, <classifier>)",
        "(<region> if <truth> else <region>)",
    ],
    "data": ["P", "D.labeled(h)", "D.labeled(c)"],
    "number": [
        "Fraction(1, 2)",
        "Fraction(1, 3)",
        "Fraction(1)",
        "D.mass(<region>)",
        "<data>.mass(<region>)",
        "given(D, <region>).mass(<region>)",
        "fr.risk(<classifier>, <data>)",
        "fr.robust_risk(<classifier>, <relation>, <data>)",
        "(<number> + <number>)",
        "(1 - <number> / 2)",
        "abs(<number> - <number>)",
        "max(<number>, <number>)",
    ],
    "truth": [
        "U.is_reflexive()",
        "<relation>.is_reflexive()",
        "<relation>.is_symmetric()",
        "(<relation> <= <relation>)",
        "(<classifier> == <classifier>)",
        "bool(<region>)",
        "(<region> <= <region>)",
        "(<region> < <region>)",
        "(<region> == <region>)",
        "(<number> <= <number>)",
        "(<number> == <number>)",
        "bool(fr.at_most(<number>, <number>))",
        "(not <truth>)",
        "(<truth> or <truth>)",
        "(<truth> and <truth>)",
    ],
}
GRAMMAR = {
    sort: [form.replace(" < ", " ≺ ").replace("<=", "≼") for form in forms]
    for sort, forms in GRAMMAR.items()
}
SIGNATURES = ["U R", "U h", "U W", "U R S", "U h c", "U h D", "U R D", "U h P"]


def expression(rng, sort, depth, names):
    def usable(form):
        words = set("".join(ch if ch.isalnum() else " " for ch in form).split())
        needs = {"classifier": {"h"}, "data": {"h"}, "number": {"D", "P"}}
        if any(f"<{other}>" in form and not needed & names for other, needed in needs.items()):
            return False
        if "<data>" in form and not {"D", "P"} & names:
            return False
        return words & set(ARGUMENTS) <= names

    forms = list(filter(usable, GRAMMAR[sort]))
    form = rng.choice(forms if depth > 0 else [f for f in forms if "<" not in f])
    while "<" in form:
        before, _, rest = form.partition("<")
        inner, _, after = rest.partition(">")
        form = before + expression(rng, inner, depth - rng.choice([1, 1, 2]), names) + after
    return form


def given(D, R):
    fr.assume(D.mass(R) > 0, "some mass")
    return D.given(R)


def random_claim(seed):
    rng = random.Random(seed)
    names = rng.choice(SIGNATURES).split()
    premise, early, conclusion = (expression(rng, "truth", d, set(names)) for d in (2, 2, 4))
    source = f"def f({', '.join(f'{name}: {ARGUMENTS[name]}' for name in names)}):\n"
    source += f"    fr.assume({premise})\n" * rng.randrange(2)
    source += f"    if {early}: return True\n" * rng.randrange(2)
    source = f"{source}    return {conclusion}".replace("≺", "<").replace("≼", "<=")
    scope = {"fr": fr, "Fraction": Fraction, "given": given}
    exec(source, scope)
    return fr.claim(scope["f"], labels=rng.choice([2, 2, 3])), source, names


def disagreement(seed):
    claim, source, names = random_claim(seed)
    masses = bool({"D", "P"} & set(names))
    points = 3 if len(names) == 2 and "W" not in names else 2
    listed = fr.check(claim, points=points, engine="exhaustive")
    solved = fr.check(claim, engine="solver", seconds=20)
    if listed.outcome == "refuted":
        # The solver is not held to a grid of masses, so it may need fewer points.
        same = solved.points <= listed.points if masses else solved.points == listed.points
        agree = solved.outcome == "refuted" and solved.smallest and same
    elif solved.outcome == "refuted":
        agree = masses or solved.points > points
    elif solved.outcome == "vacuous":
        agree = listed.outcome == "vacuous"
    else:
        larger = fr.check(claim, engine="random", points=6, examples=15)
        agree = solved.outcome in ("proved", "unrefuted") and larger.outcome != "refuted"
    return None if agree else f"{source}\n{listed}\n{solved}"


@pytest.fixture
def no_cross_check(monkeypatch):
    """So that the formulas alone must be right."""
    monkeypatch.setattr(engine, "_CROSS_CHECK_POINTS", 0)


@pytest.mark.usefixtures("no_cross_check")
@pytest.mark.parametrize("seed", range(int(os.environ.get("FINITE_ROBUST_CLAIMS", 80))))
def test_the_solver_agrees_with_the_exhaustive_engine(seed):
    assert disagreement(seed) is None


@pytest.mark.usefixtures("no_cross_check")
@pytest.mark.parametrize("seed", range(int(os.environ.get("FINITE_ROBUST_CLAIMS", 80))))
def test_the_prover_alone_proves_no_false_claim(seed, monkeypatch):
    """The search on small spaces refutes most false claims before a proof is even tried."""
    claim, source, _ = random_claim(seed)
    refuted = fr.check(claim, engine="solver", points=3).outcome == "refuted"
    monkeypatch.setattr(engine, "_POINTS_BEFORE_PROOF", 0)
    assert not refuted or fr.check(claim, engine="solver").outcome == "refuted", source


@pytest.mark.usefixtures("no_cross_check")
def test_that_comparison_catches_a_wrong_encoding(monkeypatch):
    monkeypatch.setattr(objects.SymbolicRelation, "inverse", lambda self: self)
    assert any(map(disagreement, range(80)))


def accurate(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution):
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.at_most(fr.risk(h, D.labeled(c)), fr.robust_risk(h, U, D.labeled(c)))


def test_an_exported_proof_is_unsatisfiable_step_by_step():
    steps = fr.check(accurate).to_smtlib().split("(reset)")
    assert len(steps) == 2
    for step in steps:
        solver = z3.Solver()
        solver.from_string(step)
        assert solver.check() == z3.unsat


def test_unknown_is_never_a_proof(monkeypatch):
    def undecided(*arguments):
        raise session.Undecided

    monkeypatch.setattr(proving.Prover, "finish", undecided)
    verdict = fr.check(accurate, points=5)
    assert (verdict.outcome, verdict.points, verdict.engine) == ("unrefuted", 5, "solver")
    monkeypatch.setattr(z3.Solver, "check", lambda *arguments: z3.unknown)
    assert fr.check(accurate, engine="solver").outcome == "inconclusive"
    assert fr.check(accurate, points=2).outcome == "sampled"


def test_what_fails_only_on_infinite_spaces_is_not_proved():
    def has_a_top(U: fr.Perturbation):
        X = U.space
        fr.assume(U @ U <= U and not (U & fr.identity(X)).diamond(X.everything()), "a strict order")
        return bool(U.box(X.nothing()))

    verdict = fr.check(has_a_top, points=4, seconds=2)
    assert (verdict.outcome, verdict.points) == ("unrefuted", 4)


def test_masses_and_emptiness_bear_on_each_other():
    def support(D: fr.Distribution, R: fr.Region):
        return bool(R & D.support) == (D.mass(R) > 0)

    def not_both(U: fr.Perturbation, D: fr.Distribution, R: fr.Region):
        X = U.space
        fr.assume(U @ U.inverse() @ U <= fr.identity(X) and U.is_reflexive())
        return D.mass(U.diamond(R)) == D.mass(R)

    assert fr.check(support).outcome == fr.check(not_both).outcome == "proved"


def test_a_counterexample_needs_no_grid_and_is_tidy():
    def f(U: fr.Perturbation, D: fr.Distribution, R: fr.Region):
        return not Fraction(1, 8) < D.mass(R - U.box(R)) < Fraction(1, 6)

    verdict = fr.check(f)
    U, D, R = verdict.counterexample.values()
    assert (verdict.points, verdict.smallest, U.to_matrix().nnz) == (2, True, 1)
    assert D.mass(R) == Fraction(1, 7)


def test_products_of_masses():
    def chain_rule(D: fr.Distribution, A: fr.Region, B: fr.Region):
        return D.mass(A) * given(D, A).mass(B) == D.mass(A & B)

    def variance(D: fr.Distribution, A: fr.Region, bound: Annotated[Fraction, [Fraction(1, 4)]]):
        return D.mass(A) * (1 - D.mass(A)) <= bound

    def irrational(D: fr.Distribution, A: fr.Region):
        return D.mass(A) ** 2 != Fraction(1, 2)

    assert fr.check(chain_rule).outcome == fr.check(variance).outcome == "proved"
    assert "bound in {1/4}" in fr.check(variance).scope
    assert fr.check(variance, over={"bound": [Fraction(1, 5)]}).outcome == "refuted"
    assert fr.check(irrational, points=2, examples=5).outcome == "sampled"


def test_an_error_on_a_large_instance_is_found_and_raised():
    def f(U: fr.Perturbation, R: fr.Region, D: fr.Distribution):
        near, far = U.image(R) - R, U.image(U.image(R)) - U.image(R) - R
        return not (near and far) or D.given(far).mass(far) == 1

    with pytest.raises(fr.InvalidInputError, match="mass 0") as caught:
        fr.check(f)
    assert len(caught.value.instance["U"].space) == 3


def test_premises_that_need_many_points_get_their_witness():
    def f(U: fr.Perturbation, R: fr.Region):
        seen = R
        for _ in range(4):
            fr.assume(U.image(seen) - seen, "it keeps growing")
            seen |= U.image(seen)
        return seen > R

    assert (fr.check(f).outcome, fr.check(f, points=4).outcome) == ("proved", "vacuous")
