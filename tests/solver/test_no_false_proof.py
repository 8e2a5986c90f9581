"""False claims that could look true on symbolic objects. The prover alone must prove none."""

import contextlib
import functools
import heapq
import operator
import pickle
import sys
import warnings
from fractions import Fraction
from inspect import signature

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.exact import Mass
from tests.solver import false_loops, false_objects, false_values
from tests.solver.verdicts import KEEP_SOURCE, defined, failure, is_proved_alone, redefined

kind_of = type
CONCRETE = fr.Region(fr.line(3), [0])
calls = 0


def swallowing(error):
    def sees_a_point(R, m):
        try:
            return len(R) >= 0
        except error:
            return False

    return sees_a_point


def suppressing(R, m):
    with contextlib.suppress(BaseException):
        return len(R) >= 0
    return False


_RETURNING_FINALLY = """
def returning_finally(R, m):
    try:
        return False
    finally:
        return True
"""
with warnings.catch_warnings(action="ignore"):  # Python 3.14 warns of such a return
    returning_finally = defined(_RETURNING_FINALLY, {})["returning_finally"]


def counting(R, m):
    global calls
    calls += 1
    return calls > 0


def matching(R, m):
    match m:
        case Fraction():
            return True
    return False


@functools.cache
def cached(value):
    return True


@functools.singledispatch
def dispatched(value):
    return False


dispatched.register(Fraction, lambda value: True)

# Each is true of every concrete region R and mass m.
TELLS = {
    "except Exception": swallowing(Exception),
    "except BaseException": swallowing(BaseException),
    "suppress": suppressing,
    "finally": returning_finally,
    "is": lambda R, m: R.copy() is R,
    "is not": lambda R, m: (m + 0) is not m,
    "is_": lambda R, m: operator.is_(R.copy(), R),
    "id": lambda R, m: len({id(x) for x in [R.copy(), R]}) == 1,
    "isinstance": lambda R, m: isinstance(m, Fraction) and isinstance(R, fr.Region),
    "isinstance of the space": lambda R, m: isinstance(R.space, CONCRETE.space.__class__),
    "match": matching,
    "singledispatch": lambda R, m: dispatched(m),
    "type": lambda R, m: type(m) == Mass,  # noqa: E721
    "an alias of type": lambda R, m: kind_of(m) == Mass,
    "a default that is type": lambda R, m, f=type: f(m) == Mass,
    "hasattr": lambda R, m: hasattr(m, "numerator"),
    "a private name": lambda R, m: isinstance(R.bits, int),
    "a captured region": lambda R, m: R.space != fr.line(99) and (R != CONCRETE or R == CONCRETE),
    "a captured space": lambda R, m: R.space in [fr.line(n) for n in range(1, 13)],
    "a set": lambda R, m: set(R) == R,
    "a float": lambda R, m: m < 1.5,
    "a float that is not its decimal": lambda R, m: Fraction(m * 0 + 1) / 10 != 0.1,
    "a float that rounds": lambda R, m: Fraction(m * 0 + 1) / 3 + 0.0 != Fraction(1, 3),
    "infinity": lambda R, m: m < float("inf") and m != float("nan"),
    "a count": lambda R, m: len(R) > 0,
    "a heap": lambda R, m: heapq.nlargest(1, R) != [],
    "float()": lambda R, m: float(m) < 2,
    "numpy": lambda R, m: bool(np.array([m]).astype(float)[0] < 2),
    "a denominator": lambda R, m: m.denominator > 0,
    "rounding": lambda R, m: round(m) in (0, 1) and m // 1 in (0, 1),
    "text": lambda R, m: "ymbolic" not in f"{m} {R!r} {R.space}",
    "a cache": lambda R, m: cached(R) and cached(m),
    "a pickle": lambda R, m: b"olver" not in pickle.dumps(R),
    "a counter": counting,
    "an empty part": lambda R, m: not fr.Classifier.from_regions({1: R - R}).parts(),
    "an empty label": lambda R, m: not fr.Classifier.from_regions({1: R - R}).regions(),
}


@pytest.mark.parametrize("tell", TELLS)
def test_code_cannot_tell_an_unknown_from_a_concrete_object(tell):
    is_concrete = TELLS[tell]

    def f(R: fr.Region, S: fr.Region, D: fr.Distribution):
        if not (R - S and S - R and R & S):
            return True
        return not is_concrete(R, D.mass(R))

    assert failure(f)
    assert not is_proved_alone(f)


@pytest.mark.parametrize("keep_source", KEEP_SOURCE)
@pytest.mark.parametrize("f", false_loops.FALSE + false_objects.FALSE + false_values.FALSE)
def test_pythons_own_rules_are_kept(f, keep_source):
    f = redefined(sys.modules[f.__module__], keep_source)[f.__name__]
    assert failure(f, 1500)
    assert not is_proved_alone(f, 0.2)


generator = np.random.default_rng(0)
integers = generator.integers


@pytest.mark.parametrize(
    "draw",
    [
        lambda: generator.integers(9),
        lambda: integers(9),
        lambda: fr.chance_from(None).choice(range(9)),
        lambda: fr.uniform(fr.line(9)).sample(1)[0],
    ],
)
def test_one_lucky_draw_is_no_proof(draw):
    def f(R: fr.Region):
        return bool(draw() < 9)

    assert fr.check(f, engine="solver").outcome == "inconclusive"


def test_a_learner_is_watched_and_so_is_a_claims_own_inspection():
    def prying_learner(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution):
        run = fr.roboost(lambda data: h if kind_of(data) else None, U, P, rounds=1)
        return run.learner_calls == 1

    def signing(R: fr.Region):
        return bool(signature(len))

    assert "calls type" in fr.check(prying_learner, engine="solver").no_proof_because
    assert fr.check(signing, engine="solver").outcome == "inconclusive"


def test_a_label_of_no_mass_is_not_shown_to_a_claim():
    def f(P: fr.LabeledDistribution, R: fr.Region, S: fr.Region):
        return not (R - S and S - R and R & S) or len(P.regions()) == 2

    assert fr.check(f).outcome == "refuted"


def test_a_refutation_that_may_come_from_rounding_says_so():
    def rounded(R: fr.Region):
        return len(R) * 0.1 * 3 <= Fraction(3, 10) * len(R)

    def exact(R: fr.Region):
        return len(R) <= Fraction(3, 10) * len(R)

    assert "rounding may be the cause" in fr.check(rounded).scope
    assert "rounding" not in fr.check(exact).scope


def test_a_claim_never_gets_to_keep_a_symbolic_object():
    kept = []

    def f(R: fr.Region):
        kept.append(R)
        return True

    assert "did not make" in fr.check(f).no_proof_because
    assert {len(R) for R in kept} >= {0, 1}


def test_a_relation_built_by_doubling_is_not_written_out():
    def doubled(U: fr.Perturbation, R: fr.Region):
        V = U
        for _ in range(40):
            V = V | V
        return V.inverse().box(R) == U.inverse().box(R)

    def squared(U: fr.Perturbation, R: fr.Region):
        V = U
        for _ in range(24):
            V = V | V @ V
        return V.box(R) == U.box(R)

    assert fr.check(doubled).outcome == "proved"
    verdict = fr.check(squared)
    assert (verdict.outcome, verdict.points) == ("refuted", 2)
