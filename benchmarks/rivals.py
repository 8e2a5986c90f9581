"""What a skilled user would write without finite_robust. Labels here are booleans."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings, strategies as st
from scipy.sparse import csr_array


class Edges(NamedTuple):
    """A relation and its inverse, with all that can be made ready before the clock starts."""

    forward: csr_array
    backward: csr_array
    out_degrees: np.ndarray
    in_degrees: np.ndarray

    @classmethod
    def of(cls, A: csr_array) -> "Edges":
        forward = A.astype(np.int32)  # or scipy would convert the entries in every product
        backward = forward.T.tocsr()
        if not (forward != backward).nnz:
            backward = forward  # one copy stays in the processor's cache
        return cls(forward, backward, np.diff(forward.indptr), np.diff(backward.indptr))


def _kinds(edges: Edges, labels: np.ndarray) -> np.ndarray:
    """Whether the points that reach z are all negative (0), mixed (1) or all positive (2)."""
    positives = edges.backward @ labels.astype(np.int32)
    return (positives > 0).astype(np.int32) + (positives == edges.in_degrees)


def _robust(edges: Edges, labels: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    return edges.forward @ kinds == 2 * edges.out_degrees * labels


def overlap_region_scipy(edges: Edges, labels: np.ndarray) -> np.ndarray:
    """The mask of Rob for U⁻¹(U), in two passes."""
    return _robust(edges, labels, _kinds(edges, labels))


def roboost_scipy(
    edges: Edges, script: Sequence[np.ndarray], truth: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, list[tuple[Fraction, Fraction, Fraction]]]:
    """The cascade as ±1 and 0 for ⊥, and each round's robust mass, error and uncovered mass.

    U is reflexive. A round takes two passes, since the first also gives the selective classifier.
    """

    def weigh(mask: np.ndarray) -> int:
        return int(np.count_nonzero(mask) if weights is None else np.einsum("i,i", weights, mask))

    cascade, uncovered = np.zeros(len(truth), np.int8), np.ones(len(truth), np.bool_)
    total = left = weigh(uncovered)
    rounds = []
    for labels in script:
        kinds = _kinds(edges, labels)
        cascade += (cascade == 0) * (kinds.astype(np.int8) - 1)
        before, wrong = left, weigh(uncovered & (labels != truth))
        uncovered &= ~_robust(edges, labels, kinds)
        left = weigh(uncovered)
        rounds.append(
            (Fraction(before - left, before), Fraction(wrong, before), Fraction(left, total))
        )
        if not left:
            break
    return cascade, rounds


def holds_by_hypothesis(
    claim: Callable[[list[set[int]], list[bool]], bool], points: int, examples: int
) -> int:
    """How many relations and labelings `@given` tried. It raises if the claim fails on one."""
    tried = 0
    sets = [{z for z in range(points) if row >> z & 1} for row in range(2**points)]

    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        st.lists(st.sampled_from(sets), min_size=points, max_size=points),
        st.lists(st.booleans(), min_size=points, max_size=points),
    )
    def test(U: list[set[int]], h: list[bool]) -> None:
        nonlocal tried
        tried += 1
        assert claim(U, h)

    test()
    return tried
