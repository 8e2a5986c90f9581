"""The expected robust risk: linear in the learner, and a polynomial in the distribution.

The game is convex for the learner, so some best learner has all of its symmetries. Such a learner
is one probability for each orbit of plays, and it is enough to face one support of each orbit.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from math import lcm
from typing import TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from finite_robust.exact import ratio
from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.basis import Basis
from finite_robust.learning.bernstein.lumping import leveled, lumped
from finite_robust.learning.bernstein.piecewise import Piecewise, members
from finite_robust.learning.minimax.game import Game, counted
from finite_robust.learning.minimax.symmetry import orbit, permuted

Truth: TypeAlias = tuple["Risk", tuple[int, ...]]
"""A realizable distribution: a support, and a whole weight for each of its examples."""


_CLIMBS = 14


class PlayOrbits:
    """The orbits of plays: the learner's choices. Those of one orbit of samples form a block.

    A learner is a vector that sums to 1 on each block. It spreads the probability of a choice
    evenly over the answers that belong to it.
    """

    def __init__(self, game: Game) -> None:
        plays = np.arange(game.plays)
        images = np.concatenate([plays, *map(game.images, game.symmetries)])
        graph = coo_array((np.ones(len(images)), (np.resize(plays, len(images)), images)))
        _, orbits = connected_components(graph, directed=False)
        sample_of = np.repeat(np.arange(len(game.samples)), [*map(len, game.samples.values())])
        # Each orbit is known by its first play, which lies at the first sample of its block.
        firsts = np.unique(orbits, return_index=True)[1][orbits]
        first, self.of_play = np.unique(firsts, return_inverse=True)
        self.count = len(first)
        self.starts: Array = np.unique(sample_of[first], return_index=True)[1]
        """Where each block starts."""
        self.widths: Array = np.bincount(self.of_play[sample_of == sample_of[firsts]])
        """How many answers to one sample each choice stands for."""
        self.common_width = lcm(*set(self.widths.tolist()))
        self.shares: Array = self.common_width // self.widths.astype(object)
        """What one answer gets of its choice, over `common_width`."""


class Risk:
    """The expected robust risk on the distributions of one support.

    It has degree m + 1. Its Bernstein coefficient at m + 1 examples is the leave-one-out error: the
    chance that the learner, shown all but a random one of them, is wrong on that one.
    """

    def __init__(self, game: Game, choices: PlayOrbits, support: int, basis: Basis) -> None:
        self.examples, self.basis, self._choices = members(support), basis, choices
        kinds = np.array(
            [min(orbit(n, game.symmetries, lambda n, move: move[n])) for n in self.examples]
        )
        self.alike: Array = kinds[:, None] == kinds
        """Whether some symmetry takes one example to another."""
        entries = []
        for row, counts in enumerate(basis.counts):
            for place, left_out in enumerate(self.examples):
                if times := counts[place]:
                    S = counted(self.examples, (*counts[:place], times - 1, *counts[place + 1 :]))
                    plays = enumerate(game.samples[S], game.first_play[S])
                    entries += [(row, n, times) for n, right in plays if not right >> left_out & 1]
        rows, wrong, weights = np.array(entries, np.int64).reshape(-1, 3).T
        shape = len(basis.counts), choices.count
        self._errors = csr_array((weights, (rows, choices.of_play[wrong])), shape).tocoo()
        self.matrix = csr_array(self._errors / (choices.widths * basis.degree))
        """From a learner to the coefficients, in floats."""
        self._transposed = csr_array(self.matrix.T)
        self._powers = basis.table.T.astype(float)
        self._log_ways = gammaln(basis.degree + 1) - gammaln(basis.table + 1).sum(axis=1)

    def chances(self, masses: Array) -> Array:
        """The basis polynomials at each row of masses, in floats."""
        logs = np.log(np.maximum(masses, 1e-300)) @ self._powers + self._log_ways
        return np.asarray(np.exp(np.maximum(logs, -70)))

    def climb(self, coefficients: Array, starts: Array, precision: float) -> tuple[Array, Array]:
        """From each start toward a local maximum: the masses reached, and the risks there.

        These are Newton steps on the logarithms of the masses, damped whenever one fails, until
        one would gain less than `precision`.
        """
        n, size, counts = self.basis.degree, self.basis.size, self.basis.table
        pairs = (counts[:, :, None] * counts[:, None, :]).reshape(len(counts), -1)
        weighted = np.hstack([counts, pairs]) * (coefficients[:, None] + 1e-12)
        p = starts / starts.sum(axis=1, keepdims=True) + 1e-3
        p /= p.sum(axis=1, keepdims=True)
        moments, damping = self.chances(p) @ weighted, np.full((len(p), 1), 0.3)
        live = np.arange(len(p))
        for _ in range(_CLIMBS):
            step, gain = self._newton_step(p[live], moments[live], damping[live])
            live, step = (part[abs(gain) > precision * n] for part in (live, step))
            tried = p[live] * np.exp(step.clip(-3, 3)) + 1e-12
            tried /= tried.sum(axis=1, keepdims=True)
            new = self.chances(tried) @ weighted
            better = new[:, :size].sum(axis=1) > moments[live, :size].sum(axis=1)
            p[live[better]], moments[live[better]] = tried[better], new[better]
            damping[live, 0] *= np.where(better, 0.3, 5)
            if not len(live):
                break
        return p, moments[:, :size].sum(axis=1) / n

    def _newton_step(self, p: Array, moments: Array, damping: Array) -> tuple[Array, Array]:
        """For each row, the step and about n times what it would gain."""
        n, size = self.basis.degree, self.basis.size
        first, second = moments[:, :size], moments[:, size:].reshape(-1, size, size)
        height = first.sum(axis=1, keepdims=True)  # n times the risk
        slope = first - height * p
        cross = (n * slope + (n - 1) / 2 * height * p)[:, :, None] * p[:, None, :]
        diagonal = ((1 + damping) * height * p)[:, :, None] * np.eye(size)
        bend = diagonal + cross + cross.transpose(0, 2, 1) - second
        step = np.linalg.solve(bend, slope[:, :, None])[:, :, 0]
        return step, n * (slope * step).sum(axis=1)

    def costs(self, weights: tuple[int, ...]) -> Array:
        """What each choice adds to the risk on one distribution, in floats."""
        return np.asarray(self._transposed @ self.chances(np.array(weights) / sum(weights)))

    def exact_costs(self, mixture: Array) -> Array:
        """The same for a whole combination of basis polynomials, times `denominator`."""
        errors, choices = self._errors, self._choices
        costs = np.zeros(choices.count, object)
        np.add.at(costs, errors.col, mixture[errors.row] * errors.data.astype(object))
        return np.asarray(costs * choices.shares)

    @property
    def denominator(self) -> int:
        return self.basis.degree * self._choices.common_width

    def polynomial(self, learner: Array, unit: int, slack: float) -> tuple[Piecewise, list[bool]]:
        """At least the risk of a learner whose probabilities are whole multiples of 1 / `unit`.

        It is higher by at most `slack`, and lives on the examples that are marked.
        """
        errors, each = self._errors, learner * self._choices.shares
        tops = np.zeros(len(self.basis.counts), object)
        np.add.at(tops, errors.row, each[errors.col] * errors.data.astype(object))
        tops = leveled(self.basis, tops, int(slack * unit * self.denominator))
        everywhere = frozenset([(1,) * self.basis.size])
        column = {row: Fraction(top, unit * self.denominator) for row, top in enumerate(tops)}
        return lumped(self.basis, {everywhere: column})


def risks_of(game: Game, choices: PlayOrbits) -> list[Risk]:
    """One for each orbit of supports."""
    risks, seen, basis = [], set[int](), cache(Basis)
    for support in game.supports:
        if support not in seen:
            seen.update(orbit(support, game.symmetries, permuted))
            risks.append(Risk(game, choices, support, basis(support.bit_count(), game.m + 1)))
    return risks


def bayes_risk(choices: PlayOrbits, prior: Mapping[Truth, int]) -> Fraction:
    """The exact least risk against a prior, with each weight spread over its truth's orbit."""
    degree = next(iter(prior))[0].basis.degree
    total = lcm(*(sum(weights) for _, weights in prior))
    mixtures: dict[Risk, Array] = {}
    for (risk, weights), share in prior.items():
        ways = risk.basis.ways(weights) * (share * (total // sum(weights)) ** degree)
        mixtures[risk] = mixtures.get(risk, 0) + ways
    costs = np.sum([risk.exact_costs(mixture) for risk, mixture in mixtures.items()], axis=0)
    least = np.minimum.reduceat(costs, choices.starts).sum()
    return ratio(least, sum(prior.values()) * total**degree * degree * choices.common_width)
