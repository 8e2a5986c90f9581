"""MHS20, Claim 4.2: a hidden partition, found through a mistake oracle one point at a time."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from finite_robust.algorithms.mistake_oracle import mistake_oracle
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.constructions.referee import Play, Reduction, Referee, hidden_chance
from finite_robust.constructions.sizes import fitting
from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.perturbation import Perturbation
from finite_robust.kernels import bit_matrix
from finite_robust.kernels.bits import Array
from finite_robust.learning.class_learners import erm
from finite_robust.learning.learners import Learner
from finite_robust.robustness.risks import robust_risk

_EXAMPLES = ("x0", "x1")


@dataclass(frozen=True, repr=False)
class OracleGame:
    """One draw of `many_oracle_calls`. Its attributes show the target; `play` hides it.

    The points are "x0", "x1" and 0..2k−1, in that order. `order` lists them by φ, so its first
    half is U("x0").
    """

    k: int
    order: tuple[Hashable, ...]
    _preference: tuple[Hashable, ...]

    @cached_property
    def U(self) -> Perturbation:
        halves = {"x0": self.order[: self.k + 1], "x1": self.order[self.k + 1 :]}
        return Perturbation(halves, space=[*_EXAMPLES, *range(2 * self.k)], missing="self")

    @property
    def S(self) -> Sample:
        return Sample(self.U.space, [("x0", 0), ("x1", 1)])

    @cached_property
    def hypotheses(self) -> HypothesisClass:
        """The thresholds of φ. Member j labels the first j points of `order` with 0."""
        space, size = self.U.space, len(self.order)
        zeros = bit_matrix.zeros(size + 1, size)
        for j, place in enumerate(space.indices_of(list(self.order)), 1):
            zeros.words[j] = zeros.words[j - 1]
            zeros.words[j, place // 64] |= 1 << place % 64
        return from_table(space, AnswerTable(size + 1, size, {0: zeros}, 1))

    @property
    def target(self) -> Classifier:
        return self.hypotheses[self.k + 1]

    @cached_property
    def erm(self) -> Learner:
        """Of the thresholds with the least error, the one with the fewest zeros."""
        return erm(self.hypotheses)

    @cached_property
    def _preferred(self) -> Array:
        return np.array(self.U.space.indices_of(list(self._preference)))

    def oracle(self, h: Classifier, x: Hashable, y: Hashable) -> Any:
        """A z in U(x) with h(z) ≠ y, or None.

        It takes the first in a secret order that is independent of the partition and of φ. The
        first in the order of the space would also give away the side of each earlier point.
        """
        if mistake_oracle(self.U)(h, x, y) is None:
            return None
        wrong = (self.U(x) - h.region(y)).to_array()
        return self._preference[wrong[self._preferred].argmax()]

    def play(self, reduction: Reduction, *, rng: Rng = None) -> Play:
        """Run `reduction(learner, oracle, S)`, count its calls, and score its predictor.

        It gets the ERM, `oracle(h, x, y)` and the two examples, but not U. A parameter named `rng`
        is handed it. It returns a classifier on `S.space`, or a run with such a `.predictor`.

        >>> game = fr.constructions.many_oracle_calls(k=3, rng=0)
        >>> game.play(fr.constructions.ask_for_each_point)
        <Play with robust risk 0: 0 learner calls, 3 oracle calls>
        """

        def answer(data: Data) -> tuple[int, Classifier]:
            h = self.erm(data)
            return len(h.region(0)), h

        referee, S = Referee(), self.S
        learner, oracle = referee.learner(answer), referee.oracle(self.oracle)
        h = referee.predictor_of(reduction, chance_from(rng), learner=learner, oracle=oracle, S=S)
        return referee.result(h, robust_risk(h, self.U, S), S)

    def __repr__(self) -> str:
        return f"<OracleGame with k={self.k}, |U|={self.k + 1}>"


def _shuffled(points: Iterable[Hashable], chance: Chance) -> list[Hashable]:
    left = list(points)
    return [left.pop(chance.choice(range(count))) for count in range(len(left), 0, -1)]


def many_oracle_calls(k: int, rng: Rng = None) -> OracleGame:
    """The hidden partition of MHS20, Claim 4.2, with its ERM and a mistake oracle.

    A uniform half of 2k points joins U("x0"), and the rest U("x1"). The target is 0 on the one set
    and 1 on the other, and is a threshold of a random order φ. So |U| = k + 1.

    With the oracle alone, the worst case takes k = |U| − 1 calls (`oracle_game_value`), where the
    claim prints |U|. A drawn game has its partition fixed, so a player may be lucky. The printed
    ERM gives the target away: `read_the_thresholds` needs no oracle call. That refutes this
    construction, not the claim. The class costs (2k)² bits.

    >>> game = fr.constructions.many_oracle_calls(k=2, rng=0)
    >>> print(game, fr.vc_dimension(game.hypotheses), fr.robust_risk(game.target, game.U, game.S))
    <OracleGame with k=2, |U|=3> 1 0
    """
    k = fitting(k, "k", "entries", lambda n: (2 * n + 2) * (2 * n + 3), "the thresholds have")
    chance, Z = hidden_chance(rng), range(2 * k)
    zeros = chance.subset(Z, k)
    ones = sorted(set(Z) - set(zeros))
    order = *_shuffled(["x0", *zeros], chance), *_shuffled(["x1", *ones], chance)
    return OracleGame(k, order, (*_EXAMPLES, *_shuffled(Z, chance)))


def oracle_game_value(k: int) -> int:
    """The calls that the best player of `many_oracle_calls` needs, with the mistake oracle alone.

    This is the exact minimax value: the oracle may give any answer that fits some partition, and
    the player must end with no robust risk. A call on (x_y, y) names the points that h does not
    label y. The oracle returns one on side y, or says that all are on the other side. Unplaced
    points are alike, so a position is how many each side still lacks. Costs k³ steps.

    >>> [fr.constructions.oracle_game_value(k) for k in (1, 2, 3)]
    [1, 2, 3]
    """
    k = fitting(k, "k", "branches", lambda n: n**3, "the game has")
    value = [[0] * (k + 1) for _ in range(k + 1)]  # once a side is full, the rest is known

    def best_call(own: int, other: int) -> int:
        """About the side that lacks `own` points. Naming more than `other` forces an attack."""
        attacked = value[own - 1][other]
        cleared = (max(attacked, value[own][other - named]) for named in range(1, other + 1))
        return 1 + min(attacked, *cleared)

    for a in range(1, k + 1):
        for b in range(1, a + 1):
            value[a][b] = value[b][a] = min(best_call(a, b), best_call(b, a))
    return value[k][k]
