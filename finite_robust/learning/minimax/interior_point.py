"""The game against finitely many distributions, as a linear program in floats.

    minimize t  where  costs · learner + slack = t,  each block of the learner sums to 1,
    and learner, slack ≥ 0

The multipliers of the first rows are a prior. This is Mehrotra's predictor-corrector method. A
general solver is far slower here, as it neither eliminates the blocks nor stops early, at a central
learner that also does well on distributions that it has not faced.
"""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.sparse import csr_array

from finite_robust.kernels.bits import Array

_MOST_STEPS = 60
_SHORT_OF_THE_BOUNDARY = 0.9
_RIDGE = 1e-14
"""Near the optimum, two close distributions would make the system singular in floats."""


def equilibrium(
    costs: Array, starts: Array, gap: float, deadline: float
) -> tuple[Array, Array, float]:
    """A learner, a prior, and its Bayes risk, which the learner exceeds by about `gap` at most."""
    sizes = np.diff(starts, append=costs.shape[1])
    # A block with a single choice only adds a constant, which one other block can carry.
    is_open = (sizes > 1) | (starts == 0)
    columns, sizes = np.repeat(is_open, sizes), sizes[is_open]
    smaller = np.asfortranarray(costs[:, columns])
    smaller[:, : sizes[0]] += (costs @ ~columns)[:, None]
    learner = np.ones(len(columns))
    learner[columns], prior = _solve(smaller, sizes, gap, deadline)
    return learner, prior, float(np.minimum.reduceat(prior @ costs, starts).sum())


def _solve(costs: Array, sizes: Array, gap: float, deadline: float) -> tuple[Array, Array]:
    (rows, count), starts = costs.shape, sizes.cumsum() - sizes
    learner, prior = 1 / np.repeat(sizes, sizes), np.full(rows, 1 / rows)
    risks, expected = costs @ learner, prior @ costs
    regret = expected - np.repeat(np.minimum.reduceat(expected, starts), sizes)
    # Both points are feasible, and every step keeps them so.
    primal = np.concatenate([learner, risks.max() - risks + 0.1])
    dual = np.concatenate([regret + 0.1 / len(starts), prior])
    for _ in range(_MOST_STEPS):
        products = primal * dual
        if products.sum() <= gap or monotonic() >= deadline:
            break
        newton = _newton(costs, starts, sizes, primal, dual)
        move, dual_move = newton(-products)
        reached = (primal + _reach(primal, move) * move) @ (
            dual + _reach(dual, dual_move) * dual_move
        )
        aim = max((reached / products.sum()) ** 3, 0.1) * products.mean()
        move, dual_move = newton(aim - products - move * dual_move)
        primal += _SHORT_OF_THE_BOUNDARY * _reach(primal, move) * move
        dual += _SHORT_OF_THE_BOUNDARY * _reach(dual, dual_move) * dual_move
    learner, prior = primal[:count], dual[count:] / dual[count:].sum()
    return learner / np.repeat(np.add.reduceat(learner, starts), sizes), prior


def _reach(point: Array, move: Array) -> float:
    """The longest step, up to 1, that keeps the point nonnegative."""
    return 1 / max(1.0, float((-move / point).max()))


def _newton(
    costs: Array, starts: Array, sizes: Array, primal: Array, dual: Array
) -> Callable[[Array], tuple[Array, Array]]:
    """From a wanted change of primal × dual to the two moves that give it to first order."""
    rows, count = costs.shape
    scale = primal / dual
    shares = scale[:count] / np.repeat(np.add.reduceat(scale[:count], starts), sizes)
    averaging = csr_array((shares, np.arange(count), np.append(starts, count)))
    centered = (costs.T - np.repeat(averaging @ costs.T, sizes, axis=0)).T
    weighted = centered * np.sqrt(scale[:count])
    system = np.ones((rows + 1, rows + 1))
    system[:-1, :-1], system[-1, -1] = weighted @ weighted.T + np.diag(scale[count:]), 0
    system[np.diag_indices(rows)] *= 1 + _RIDGE
    factors = lu_factor(system, check_finite=False)

    def moves(change: Array) -> tuple[Array, Array]:
        free = change / dual
        right = np.append(centered @ free[:count] + free[count:], 0)
        prior_move = lu_solve(factors, right, check_finite=False)[:-1]
        levels = np.add.reduceat(free[:count], starts) / np.add.reduceat(scale[:count], starts)
        dual_move = np.concatenate([prior_move @ centered + np.repeat(levels, sizes), prior_move])
        return free - scale * dual_move, dual_move

    return moves
