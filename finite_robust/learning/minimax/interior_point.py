"""The game against finitely many distributions, as a linear program in floats.

    minimize t  where  costs · learner + slack = t,  each block of the learner sums to 1,
    and learner, slack ≥ 0

The multipliers of the first rows are a prior. This is Mehrotra's predictor-corrector method. A
general solver is far slower here, as it neither eliminates the blocks nor stops early, at a central
learner that also does well on distributions that it has not faced.
"""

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
    (rows, count), sizes = costs.shape, np.diff(starts, append=costs.shape[1])
    learner, prior = 1 / np.repeat(sizes, sizes), np.full(rows, 1 / rows)
    risks, expected = costs @ learner, prior @ costs
    regret = expected - np.repeat(np.minimum.reduceat(expected, starts), sizes)
    # Both points are feasible, and every step keeps them so.
    primal = np.concatenate([learner, risks.max() - risks + 0.1])
    dual = np.concatenate([regret + 0.1 / len(starts), prior])
    newton_at = _Newton(costs, starts, sizes).at
    for _ in range(_MOST_STEPS):
        products = primal * dual
        if products.sum() <= gap or monotonic() >= deadline:
            break
        newton = newton_at(primal, dual)
        move, dual_move = newton(-products)
        reached = (primal + _reach(primal, move) * move) @ (
            dual + _reach(dual, dual_move) * dual_move
        )
        aim = max((reached / products.sum()) ** 3, 0.1) * products.mean()
        move, dual_move = newton(aim - products - move * dual_move)
        primal += _SHORT_OF_THE_BOUNDARY * _reach(primal, move) * move
        dual += _SHORT_OF_THE_BOUNDARY * _reach(dual, dual_move) * dual_move
    learner, prior = primal[:count], dual[count:] / dual[count:].sum()
    learner /= np.repeat(np.add.reduceat(learner, starts), sizes)
    return learner, prior, float(np.minimum.reduceat(prior @ costs, starts).sum())


def _reach(point: Array, move: Array) -> float:
    """The longest step, up to 1, that keeps the point nonnegative."""
    return 1 / max(1.0, float((-move / point).max()))


class _Newton:
    """Newton's equations. A block sums to 1, so each cost counts only against its block's first."""

    def __init__(self, costs: Array, starts: Array, sizes: Array) -> None:
        self._starts, self._sizes = starts, sizes
        self._others = np.delete(np.arange(costs.shape[1]), starts)
        self._differences = costs.T[self._others] - costs.T[np.repeat(starts, sizes - 1)]

    def _block_sums(self, values: Array) -> Array:
        return np.repeat(np.add.reduceat(values, self._starts), self._sizes)

    def _covariance(self, scale: Array, shares: Array) -> Array:
        """Of the distributions' costs, within the blocks and weighted by `scale`.

        A reflection in each block makes the first term vanish, which halves the work on pairs.
        """
        others, counts = self._others, self._sizes - 1
        damping = np.repeat(1 + np.sqrt(shares[self._starts]), counts)
        blocks = np.arange(len(others)), np.append(0, counts.cumsum())
        averaging = csr_array((shares[others] / damping, *blocks), (len(counts), len(others)))
        terms = np.repeat(averaging @ self._differences, counts, axis=0)
        terms -= self._differences
        terms *= np.sqrt(scale[others, None])
        return np.asarray(terms.T @ terms)

    def at(self, primal: Array, dual: Array) -> Callable[[Array], tuple[Array, Array]]:
        """From a wanted change of primal × dual to the two moves that give it to first order."""
        others, differences, scale = self._others, self._differences, primal / dual
        count, rows = self._sizes.sum(), differences.shape[1]
        totals = self._block_sums(scale[:count])
        shares, system = scale[:count] / totals, np.ones((rows + 1, rows + 1))
        system[:-1, :-1], system[-1, -1] = self._covariance(scale, shares), 0
        system[np.diag_indices(rows)] = (system.diagonal()[:-1] + scale[count:]) * (1 + _RIDGE)
        factors = lu_factor(system, check_finite=False)

        def moves(change: Array) -> tuple[Array, Array]:
            free = change / dual
            sums, extra = self._block_sums(free[:count]), np.zeros(count)
            right = (free[:count] - shares * sums)[others] @ differences + free[count:]
            prior_move = lu_solve(factors, np.append(right, 0), check_finite=False)[:-1]
            extra[others] = differences @ prior_move
            regret_move = extra - self._block_sums(shares * extra) + sums / totals
            dual_move = np.concatenate([regret_move, prior_move])
            return free - scale * dual_move, dual_move

        return moves
