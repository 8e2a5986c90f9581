"""The attack solver against brute force, and against a solver that lies."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from proofs_check.experiments import adversary
from proofs_check.experiments.adversary import Cascade, decide, distance_to_error, is_attack
from proofs_check.experiments.linear import Linear, Vector

GAMMA = Fraction(7, 10)
FLOATS = st.floats(allow_nan=False, allow_infinity=False)


def cascade_of(W, b, forced=False, gamma=GAMMA):
    stages = tuple(Linear(Vector(w), float(c)) for w, c in zip(W, b, strict=True))
    return Cascade(stages, gamma, forced)


def answers(margins, forced, gamma=0.7):
    """The cascade as printed, on a row of margins for each point."""
    found = np.zeros(len(margins), int)
    for t, column in enumerate(margins.T, 1):
        band = 0 if forced and t == margins.shape[1] else gamma
        found = np.where(found != 0, found, (column > band) * 1 - (column < -band))
    return found


def plane_instances(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        T, y = rng.integers(1, 5), int(rng.choice([-1, 1]))
        W = rng.normal(size=(T, 2))
        b = y * rng.normal(1.2, 0.8, T) * np.linalg.norm(W, axis=1)
        yield W, b, rng.normal(0, 0.3, 2), y, bool(rng.integers(2))


@given(st.lists(st.tuples(FLOATS, FLOATS), min_size=1, max_size=5))
def test_inner_products_and_norms_are_exact(pairs):
    a, b = map(Vector, zip(*pairs, strict=True))
    assert a @ b == sum(Fraction(p) * Fraction(q) for p, q in pairs)
    low, high = a.norm_between
    assert low**2 <= sum(Fraction(p) ** 2 for p, _ in pairs) <= high**2
    assert high - low <= low / 2**60


def test_on_a_line_it_matches_an_exact_search_of_every_piece():
    rng, seen = np.random.default_rng(0), Counter()
    for _ in range(600):
        T, y, forced = rng.integers(1, 5), int(rng.choice([-1, 1])), bool(rng.integers(2))
        signs, cuts = rng.choice([-1, 1], T).tolist(), rng.integers(-20, 21, T).tolist()
        cascade = cascade_of([[s] for s in signs], cuts, forced, gamma=Fraction(7))
        # The cascade is constant between whole numbers, and halves are exact in floats.
        wrong = answers(np.outer(np.arange(-14, 15) / 2, signs) + cuts, forced, 7) != y
        outcome = decide(cascade, Vector([0]), y).outcome
        seen[outcome] += 1
        if wrong[1::2].any():
            assert outcome == "attacked"
        else:
            assert outcome in ("undecided", "attacked" if wrong.any() else "safe")
    assert min(seen["attacked"], seen["safe"]) > 100 > 3 * seen["undecided"] > 0


def test_in_the_plane_it_matches_a_dense_search_of_the_disc():
    axis = np.linspace(-1, 1, 121)
    square = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
    disc, seen = float(GAMMA) * square[np.linalg.norm(square, axis=1) < 1], Counter()
    for W, b, x, y, forced in plane_instances(400):
        margins = ((x + disc) @ W.T + b) / np.linalg.norm(W, axis=1)
        found = (answers(margins, forced) != y).any()
        outcome, z = decide(cascade_of(W, b, forced), Vector(x), y)
        seen[outcome, bool(found)] += 1
        if outcome == "attacked":
            assert np.linalg.norm(z.floats - x) <= GAMMA
            assert answers(((W @ z.floats + b) / np.linalg.norm(W, axis=1))[None], forced) != y
    assert set(seen) <= {("attacked", True), ("safe", False), ("attacked", False)}
    assert min(seen["attacked", True], seen["safe", False]) > 100
    assert seen["attacked", False] < 8  # slivers that the search steps over


def test_a_rotation_into_784_dimensions_changes_no_outcome():
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(784, 3)))[0].T
    for W, b, x, y, forced in plane_instances(100):
        high = decide(cascade_of(W @ basis[:2], b, forced), Vector([*x, 5] @ basis), y)
        assert high.outcome == decide(cascade_of(W, b, forced), Vector(x), y).outcome


def test_a_wrong_solver_causes_no_wrong_verdict(monkeypatch):
    cases = [(cascade_of(W, b, f), Vector(x), y) for W, b, x, y, f in plane_instances(300)]
    truths = [decide(*case).outcome for case in cases]
    rng, nnls = np.random.default_rng(1), adversary.nnls

    def noisy(A, b, maxiter):
        return nnls(A, b)[0] + rng.normal(0, 0.2, A.shape[1]), 0

    monkeypatch.setattr(adversary, "nnls", noisy)
    outcomes = [decide(*case).outcome for case in cases]
    assert all(o in (truth, "undecided") for o, truth in zip(outcomes, truths, strict=True))
    assert set(outcomes) == {"attacked", "safe", "undecided"}


def test_a_stage_that_is_robust_and_right_does_not_make_the_cascade_so():
    # The second stage is wrong, and the attack makes the first abstain.
    cascade, x = cascade_of([[1], [0]], [0, -1]), Vector([1])
    assert cascade.stages[0].answer(x, GAMMA) == +1
    assert decide(cascade, x, +1).outcome == "attacked"
    assert distance_to_error(cascade, x, +1, 0) == pytest.approx(0.3)
    assert decide(cascade_of([[1], [0]], [0, +1]), x, +1).outcome == "safe"


def test_a_ball_that_only_touches_an_error_is_never_called_safe():
    cascade = cascade_of([[3, 4]], [0], gamma=Fraction(5))
    assert is_attack(cascade, Vector([6, 8]), +1, Vector([3, 4]))
    assert not is_attack(cascade, Vector([6, np.nextafter(8, 9)]), +1, Vector([3, 4]))
    outcomes = [decide(cascade, Vector([6, 8 + gap]), +1).outcome for gap in (-1e-6, 0, 1e-14)]
    assert outcomes == ["attacked", "undecided", "safe"]
