"""Solve the game on a pool of distributions, add those that hurt the learner most, and repeat.

Floats only propose a learner and a prior. Both are then rounded, and their bounds found exactly.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, log10
from time import monotonic

import numpy as np

from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.branch_and_bound import SupremumSearch
from finite_robust.learning.minimax.game import Game
from finite_robust.learning.minimax.interior_point import equilibrium
from finite_robust.learning.minimax.payoffs import PlayOrbits, Risk, Truth, bayes_risk, risks_of

_STARTS, _MANY_STARTS, _PEAKS = 8, 240, 8
_APART, _NEAR = 0.03, 0.1
"""Distances between distributions: for two peaks to be new, and for one to stand in for another."""
_MIX = 0.3
_EVENED = 32
_LEVELING = 0.7
"""The share of the room under the aim that may be spent on merging examples."""
_RESERVE = 0.2
"""The share of the time that is kept for bounding the best learner so far."""


class DoubleOracle:
    """`lower` is the exact Bayes risk of `prior`, and `learner` has a risk of at most `upper`."""

    def __init__(self, game: Game, tolerance: Fraction) -> None:
        self._tolerance, self._precision = tolerance, float(tolerance) / 300
        self.choices = PlayOrbits(game)
        game.charge(self.choices.count * 200)
        self._risks = risks_of(game, self.choices)
        self._rng = np.random.default_rng(0)
        self.unit = 10 ** ceil(log10(100 / tolerance))
        """The learner's probabilities are multiples of its inverse."""
        self._grain = 120 * ceil(tolerance**-0.5 * (game.m + 1) ** 0.5 / 12)
        self._pool: dict[Truth, Array] = {}
        for risk in self._risks:
            self._add(risk, np.ones(risk.basis.size))
        self.prior = dict.fromkeys(self._pool, 1)
        self.lower, self.upper = bayes_risk(self.choices, self.prior), Fraction(1)
        self.learner = np.zeros(self.choices.count, np.int64)
        self.learner[self.choices.starts] = self.unit

    def run(self, deadline: float) -> None:
        """Work until the bounds are within the tolerance, or `monotonic()` passes the deadline."""
        tolerance, gap = float(self._tolerance), 0.1
        last_round = (1 - _RESERVE) * deadline + _RESERVE * monotonic()
        best, least, is_late, is_stalled = None, np.inf, False, False
        with Progress("Minimax", None, "rounds") as progress:
            while self.upper - self.lower > self._tolerance and not is_late:
                truths, costs = list(self._pool), np.array(list(self._pool.values()))
                learner, prior, value = equilibrium(costs, self.choices.starts, gap / 5, last_round)
                if not is_stalled:  # or the same truths might come and go forever
                    self._forget(truths, prior)
                likeliest = {truths[n]: prior[n] for n in np.argsort(-prior)}
                # A learner fitted to the pool alone jumps about, so it is also tried near the best.
                best = learner if best is None else best
                for trial in (learner, _MIX * learner + (1 - _MIX) * best):
                    if (worst := self._respond(trial, value, likeliest, _STARTS)) < least:
                        best, least = trial, worst
                if least - value < tolerance / 2:
                    plain = self._without_rare_choices(best)
                    if self._respond(plain, value, likeliest, _STARTS) - value < tolerance / 2:
                        best = plain
                    least = self._respond(best, value, likeliest, _MANY_STARTS)
                is_stalled = least - value >= gap
                gap = max(min(gap, least - value), tolerance / 4)
                is_late = monotonic() >= last_round
                if least - value < tolerance / 2 or is_late:
                    self._raise_lower(likeliest, value, last_round)
                    self._lower_upper(best, least, deadline)
                    least, is_late = np.inf, is_late or monotonic() >= deadline
                progress.advance()

    def _without_rare_choices(self, learner: Array) -> Array:
        """Such traces keep examples from being merged, which makes a ridge slow to bound."""
        blocks = np.split(learner, self.choices.starts[1:])
        kept = [block * (block >= block.max() * float(self._tolerance) ** 0.5) for block in blocks]
        return np.concatenate([block / block.sum() for block in kept])

    def _truth(self, risk: Risk, masses: Array) -> Truth:
        # Masses are rounded one by one, so that equal ones stay equal, and orbits small.
        weights = np.rint(masses / masses.sum() * self._grain).astype(int)
        return risk, tuple((weights // np.gcd.reduce(weights)).tolist())

    def _add(self, risk: Risk, masses: Array) -> None:
        truth = self._truth(risk, masses)
        self._pool[truth] = risk.costs(truth[1])

    def _forget(self, truths: list[Truth], prior: Array) -> None:
        """Drop the unlikely truths that lie near a likelier one. A lone one keeps a peak down."""
        for risk in self._risks:
            own = [n for n in np.argsort(-prior) if truths[n][0] is risk]
            weights = np.array([truths[n][1] for n in own])
            masses = weights / weights.sum(axis=1, keepdims=True)
            kept = np.zeros(len(own), bool)
            for place, n in enumerate(own):
                is_near = (np.abs(masses[kept] - masses[place]).max(axis=1) < _NEAR).any()
                kept[place] = not is_near or prior[n] > 0.1 / len(truths)
                if not kept[place]:
                    del self._pool[truths[n]]

    def _respond(
        self, learner: Array, value: float, likeliest: Iterable[Truth], starts: int
    ) -> float:
        """Add the peaks of the learner's risk that are above the value, and return the highest."""
        worst = 0.0
        for risk in self._risks:
            coefficients, basis = risk.matrix @ learner, risk.basis
            if coefficients.max() <= value:
                worst = max(worst, coefficients.max())
                continue
            own = [weights for other, weights in likeliest if other is risk]
            known = np.reshape(own[: 2 * _STARTS], (-1, basis.size))
            highest = basis.table[np.argsort(-coefficients)[:_STARTS]]
            drawn = self._rng.dirichlet(np.full(basis.size, 0.5), starts)
            masses, heights = risk.climb(
                coefficients, np.vstack([known, highest, drawn]), self._precision
            )
            worst, peaks = max(worst, heights.max()), list[Array]()
            for n in np.argsort(-heights):
                is_new = all(np.abs(masses[n] - peak).max() > _APART for peak in peaks)
                if heights[n] > value and is_new and len(peaks) < _PEAKS:
                    peaks.append(masses[n])
                    self._add(risk, masses[n])
        return worst

    def _raise_lower(self, prior: dict[Truth, float], value: float, deadline: float) -> None:
        """Prefer a prior that is nearly as good, on fewer or more symmetric distributions."""
        truths, weights = list(prior), np.array([*prior.values()])
        slack = float(self._tolerance) / 10
        evened = [
            self._truth(risk, risk.alike @ masses / risk.alike.sum(axis=1))
            for risk, masses in truths[:_EVENED]
        ]
        counts = [2**n for n in range(len(truths).bit_length() + 1)]
        for some in [list(dict.fromkeys(evened)), *(truths[:count] for count in counts)]:
            if monotonic() >= deadline:
                break
            costs = np.array([risk.costs(masses) for risk, masses in some])
            _, few, kept = equilibrium(costs, self.choices.starts, slack / 10, deadline)
            if kept > value - slack:
                truths, weights = some, few
                break
        shares = _rounded(weights, self.unit).tolist()
        proposal = {truth: share for truth, share in zip(truths, shares, strict=True) if share}
        if (lower := bayes_risk(self.choices, proposal)) > self.lower:
            self.lower, self.prior = lower, proposal

    def _lower_upper(self, proposal: Array, height: float, deadline: float) -> None:
        """Bound a learner's risk on all distributions, or find one that the climbs have missed.

        `height` is the highest peak found. If even that misses the aim, the bound is only as tight
        as time allows.
        """
        blocks = np.split(proposal, self.choices.starts[1:])
        learner = np.concatenate([_rounded(block, self.unit) for block in blocks])
        aim = self.lower + self._tolerance
        room = max(float(aim) - height, 0)
        origins = {}
        for risk in self._risks:
            polynomial, kept = risk.polynomial(learner, self.unit, _LEVELING * room)
            origins[polynomial] = risk, kept
        search = SupremumSearch(list(origins), self._tolerance / 10, aim if room else None)
        search.run(deadline)
        if search.upper <= self.upper:
            self.upper, self.learner = search.upper, learner
        _, polynomial, weights = search.witness()
        risk, kept = origins[polynomial]
        start = np.zeros((1, len(kept)))
        start[0, kept] = [weight / sum(weights) for weight in weights]
        self._add(risk, start[0])
        self._add(risk, risk.climb(risk.matrix @ proposal, start, self._precision)[0][0])


def _rounded(probabilities: Array, unit: int) -> Array:
    """Whole numbers, none negative, that sum to `unit`, whatever has become of the floats."""
    sums = np.cumsum(np.nan_to_num(probabilities).clip(1e-300, 1))
    return np.asarray(np.diff(np.rint(sums / sums[-1] * unit), prepend=0), np.int64)
