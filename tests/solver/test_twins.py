"""A true claim has a proof that stands, and its near miss has a counterexample and no proof."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.checking.solver.logic.building import not_
from finite_robust.checking.solver.logic.obligations import Fact
from tests.solver.snippets import claim_of, name_of, table
from tests.solver.verdicts import false_facts, is_proved_alone, run


def twins(row):
    return [claim_of(re.sub("«(.*?)¦(.*?)»", side, row)) for side in (r"\1", r"\2")]


def counterexample(claim):
    try:
        return fr.check(claim, engine="solver", points=3).counterexample
    except Exception as error:
        return error.instance


def forgeries(proof):
    """For each kind of general fact, a proof from one of them and its denial."""
    facts = {fact.reason: (a, fact) for a in proof.arguments for fact in a.facts}
    for reason, (argument, fact) in facts.items():
        if reason not in ("premise", "denial"):
            denied = Fact(not_(fact.formula), reason, fact.about, None, fact.inequality)
            yield replace(proof, arguments=(argument._replace(facts=(fact, denied)),))


@pytest.mark.parametrize("row", table("twins"), ids=name_of)
def test_the_true_one_is_proved(row):
    claim = twins(row)[0]
    proof = fr.check(claim, engine="solver").proof
    assert false_facts(claim, proof) == set()
    assert proof.verify()


@pytest.mark.parametrize(
    "row", [row for row in table("twins") if "U(x)" not in row][::3], ids=name_of
)
def test_no_fact_can_be_denied(row):
    proof = fr.check(twins(row)[0], engine="solver").proof
    assert not any(forged.verify() for forged in forgeries(proof))


@pytest.mark.parametrize("row", table("twins"), ids=name_of)
def test_the_false_one_is_refuted(row):
    claim = twins(row)[1]
    assert not is_proved_alone(claim, 0.2)
    assert run(claim, counterexample(claim)) in ("false", "raises")


@pytest.mark.parametrize(
    ("row", "value", "attained"),
    [
        ("D.mass(R) * (1 - D.mass(R))", "1/4", True),
        ("min(D.mass(R), D.mass(Q - R), D.mass(~(R | Q)))", "1/3", True),
        ("fr.assume(eps <= Fraction(37, 7)); eps", "37/7", True),
        ("fr.assume(eps < Fraction(-2, 7)); eps", "-2/7", False),
        ("fr.assume(D.mass(R) < 1); D.mass(R)", "1", False),
        ("fr.at_most(D.mass(R), D.mass(R) / 3)", "2/3", True),
        ("[D.mass(Q) / 2, 1 + D.mass(Q - R)][bool(R) : 2][0]", "2", True),
    ],
)
def test_a_supremum_is_exact(row, value, attained):
    best = fr.maximize(claim_of(row).function)
    assert (best.value, best.attained, best.proved) == (Fraction(value), attained, True)
