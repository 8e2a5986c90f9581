"""Exact α-Boost with ERM, and Robustify, against boosting in floats with numpy."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

import finite_robust as fr
from benchmarks.race import Race, Row

_MEMBERS, _POINTS = 1000, 10_000
_EXAMPLES, _REACH = 1000, 1000


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for until in ("zero-loss", "schedule"):
        name = f"alpha-boost/1000x10000/{until}"
        yield Row(f"{name}/float64", partial(_boosting, until, np.float64), speedup=2)
        # No target: this rival is right only as long as no two errors agree to six digits.
        yield Row(f"{name}/float32", partial(_boosting, until, np.float32))
    for kind in ("listed", "ball"):
        yield Row(f"robustify/1000x1000/{kind}", partial(_robustifying, kind), speedup=0.5)


def _boost_in_floats(signs: np.ndarray, y: np.ndarray, rounds: int | None) -> list[int]:
    """The members that ERM picks: for so many rounds, or else until their vote has no mistake."""
    weights, margins, picks = np.ones(len(y)), np.zeros_like(y), list[int]()
    while len(picks) < rounds if rounds else margins.min() <= 0:
        picks.append(int((signs @ (weights.astype(signs.dtype) * y)).argmax()))
        agreement = signs[picks[-1]] * y
        margins += agreement
        weights *= np.where(agreement > 0, 5 / 8, 1)
        weights /= weights.max()
    return picks


def _boosting(
    until: Literal["zero-loss", "schedule"], kind: type, rng: np.random.Generator
) -> Race:
    X, y = fr.line(_POINTS), rng.choice([-1, 1], _POINTS)
    table = np.where(rng.random((_MEMBERS, _POINTS)) < 0.3, -y, y)
    H, S = fr.HypothesisClass(X, table), fr.Sample(X, enumerate(y.tolist()))
    rounds = fr.bounds.alpha_boost_rounds(_POINTS) if until == "schedule" else None
    return Race(
        lambda: fr.alpha_boost(fr.erm(H), S, until=until),
        partial(_boost_in_floats, table.astype(kind), y.astype(kind), rounds),
        lambda run, picks: run.votes == tuple(H[k] for k in picks),
    )


def _robustifying(kind: str, rng: np.random.Generator) -> Race:
    """A million inflated points, an interval for a target, and ERM on thresholds of both signs.

    The rival does less: it boosts once on the inflated set, and finds no compression set.
    """
    radius = _REACH // 2
    width = _REACH + (kind == "ball")  # a ball has an odd number of points
    X, places = fr.line(_EXAMPLES * width), np.arange(_EXAMPLES * width)
    steps = np.where(places >= np.arange(0, _EXAMPLES, 100)[:, None] * width, 1, -1).astype(np.int8)
    table, y = np.concatenate([steps, -steps]), -steps[3] * steps[7]
    centers = places[radius::width]
    A = csr_array((np.ones(len(X), np.bool_), (centers.repeat(width), places)), (len(X), len(X)))
    U = fr.ball(X, radius) if kind == "ball" else fr.Perturbation.from_matrix(A)
    H = fr.HypothesisClass(X, table)
    S = fr.Sample(X, zip(centers.tolist(), y[centers].tolist(), strict=True))

    def boost_once() -> np.ndarray:
        inflated = A[centers].indices
        signs = table.take(inflated, axis=1).astype(np.float32)
        return table[_boost_in_floats(signs, y[inflated].astype(np.float32), None)].sum(axis=0) > 0

    return Race(
        lambda: fr.robustify(fr.erm(H), U, S, rng=0),
        boost_once,
        lambda run, positive: np.array_equal(run.predictor.region(1).to_array(), positive),
    )
