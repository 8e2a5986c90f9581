"""Claims that are false from 3 points on, and that try to look true on symbolic objects."""

import contextlib
import functools
import heapq
import operator
import pickle
from fractions import Fraction
from inspect import signature
from typing import Annotated

import numpy as np
import pytest

import finite_robust as fr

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


def returning_finally(R, m):
    seen = False
    try:
        seen = len(R) >= 0
    finally:
        return seen  # noqa: B012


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
    "is": lambda R, m: (R & R) is (R | R) or len(R.space) > 12,
    "is, and nothing else": lambda R, m: (R & R) is (R | R),
    "is_": lambda R, m: operator.is_(R & R, R | R),
    "id": lambda R, m: len({id(x) for x in [R & R, R | R]}) == 1,
    "isinstance": lambda R, m: isinstance(m, Fraction) and isinstance(R, fr.Region),
    "isinstance of the space": lambda R, m: isinstance(R.space, CONCRETE.space.__class__),
    "match": matching,
    "singledispatch": lambda R, m: dispatched(m),
    "type": lambda R, m: type(m) == Fraction,  # noqa: E721
    "an alias of type": lambda R, m: kind_of(m) == Fraction,
    "a default that is type": lambda R, m, f=type: f(m) == Fraction,
    "hasattr": lambda R, m: hasattr(m, "numerator"),
    "a private name": lambda R, m: isinstance(R.bits, int),
    "a captured region": lambda R, m: R.space != fr.line(99) and (R != CONCRETE or R == CONCRETE),
    "a captured space": lambda R, m: R.space in [fr.line(n) for n in range(1, 13)],
    "a set": lambda R, m: set(R) == R,
    "a float": lambda R, m: m < 1.5,
    "a float that is not its decimal": lambda R, m: m * 0 + Fraction(1, 10) != 0.1,
    "a float that rounds": lambda R, m: m * 0 + Fraction(1, 3) + 0.0 != Fraction(1, 3),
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
@pytest.mark.parametrize("engine", ["auto", "solver"])
def test_no_false_proof(tell, engine):
    is_concrete = TELLS[tell]

    def f(R: fr.Region, S: fr.Region, D: fr.Distribution):
        if not (R - S and S - R and R & S):
            return True
        return not is_concrete(R, D.mass(R))

    verdict = fr.check(f, engine=engine)
    assert verdict.outcome == "refuted" or (engine, verdict.outcome) == ("solver", "inconclusive")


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

    assert "kind_of" in fr.check(prying_learner, engine="solver").no_proof_because
    assert fr.check(signing, engine="solver").outcome == "inconclusive"


def test_a_label_of_no_mass_is_not_shown_to_a_claim():
    def f(P: fr.LabeledDistribution, R: fr.Region, S: fr.Region):
        return not (R - S and S - R and R & S) or len(P.regions()) == 2

    assert fr.check(f).outcome == "refuted"


def test_the_verdict_says_why_there_is_no_proof():
    def counts(R: fr.Region):
        return len(R) >= 0

    def rounds(D: fr.Distribution, R: fr.Region):
        return D.mass(R) <= 1.1

    def endless(U: fr.Perturbation, R: fr.Region):
        while not U.image(R) <= R:
            R |= U.image(R)
        return True

    def samples(S: fr.Sample, k: Annotated[int, [1]]):
        return True

    for f, reason in {counts: "counts", rounds: "float", samples: "Sample"}.items():
        verdict = fr.check(f, points=2, examples=5)
        assert reason in verdict.no_proof_because
        assert reason in verdict.scope
    assert fr.check(endless, seconds=1).outcome != "proved"


def test_the_reason_names_the_line_of_the_users_own_code():
    def listing(P):
        return sum(mass for _, mass in P.items())

    def f(P: fr.LabeledDistribution):
        return listing(P) == 1

    reason = fr.check(f, points=1).no_proof_because
    assert reason.startswith("it looks at single points")
    assert reason.endswith(f"(listing, line {listing.__code__.co_firstlineno + 1})")


def test_a_refutation_that_may_come_from_rounding_says_so():
    def f(D: fr.Distribution, R: fr.Region, half=0.5):
        return D.mass(R) <= half * D.mass(R) + half * D.mass(R)

    assert "rounding may be the cause" in fr.check(f).scope
    assert "rounding" not in fr.check(f, over={"half": [Fraction(1, 3)]}).scope


def test_a_symbolic_object_that_was_kept_is_an_ordinary_error():
    kept = []

    def f(R: fr.Region):
        kept.append(R)
        return True

    fr.check(f)
    with pytest.raises(fr.BrokenPromiseError, match="must not store"):
        len(kept[0])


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
    assert (verdict.outcome, verdict.engine, verdict.points) == ("refuted", "exhaustive", 2)
