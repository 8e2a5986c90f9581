"""Strategies for the two games, and a table of how many calls each one makes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count
from math import log2
from typing import NamedTuple

from finite_robust.algorithms.mistake_oracle import Oracle
from finite_robust.algorithms.robustify import robustify
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.constructions.learner_game import many_learner_calls, read_scale
from finite_robust.constructions.referee import Reduction, hidden_chance
from finite_robust.constructions.subsets import SubsetAdversary
from finite_robust.core.arguments import expect, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Sample
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, whole
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import brief, magnitude
from finite_robust.formatting.views import Viewable
from finite_robust.learning.learners import BlackBox, Learner


def chase_mistakes(
    learner: Learner, U: SubsetAdversary, S: Sample, *, calls: int | None = None, rng: Rng = None
) -> Classifier:
    """A player of `many_learner_calls` that finds h* within T calls, from one example.

    The example (x, y) shows the true label of all of U(x). Call the learner on a uniformly chosen
    point there that the latest answer, h₁ at first, gets wrong. The answer must put it right, so
    it is a later hypothesis. Cut off at `calls` = T − 1, it misses h* with probability
    (1 − ε/2)^(T−1). With no example it returns h₁.

    >>> game = fr.constructions.many_learner_calls(epsilon="1/2", T=4, pairs=8, rng=0)
    >>> play = game.play(fr.constructions.chase_mistakes, m=1, rng=0)
    >>> play.learner_calls <= 4, play.robust_risk == 0
    (True, True)
    """
    learn = BlackBox(learner)
    h, chance = expect(U, SubsetAdversary, "U").h1, chance_from(rng)
    if not expect(S, Sample, "S"):
        return h
    x, y = next(iter(S))

    def ask(wrong: Region, rng: Chance) -> Classifier:
        return learn(Sample(U.space, [(rng.choice(wrong), y)]))

    for _ in count() if calls is None else range(whole(calls, "calls")):
        if not (wrong := U(x) - h.region(y)):
            break
        h = chance.collapse(partial(ask, wrong))
    return h


def ask_for_each_point(learner: Learner, oracle: Oracle, S: Sample) -> Classifier:
    """The best player of `many_oracle_calls` that uses the oracle alone. It makes k calls.

    Label 0 only what is known to be in U("x0"), and each attack on ("x0", 0) adds a point.
    """
    if not callable(oracle) or hasattr(oracle, "space"):
        raise InvalidInputError(f"the oracle must be a function f(h, x, y), not {brief(oracle)}")
    zeros = Region(expect(S, Sample, "S").space, ["x0"])
    while True:
        h = Classifier.from_regions({0: zeros, 1: ~zeros})
        if 2 * len(zeros) == len(S.space) or (z := oracle(h, "x0", 0)) is None:
            return h
        zeros |= [z]


def read_the_thresholds(learner: Learner, oracle: Oracle, S: Sample) -> Classifier:
    """A player of `many_oracle_calls` that wins by 2k + 2 calls to the ERM and none to the oracle.

    The ERM on (p, 0) alone gives 0 to the points up to p in the order φ. The answer that gives it
    to half of the points is the target.

    >>> fr.constructions.many_oracle_calls(k=3, rng=0).play(fr.constructions.read_the_thresholds)
    <Play with robust risk 0: 8 learner calls, 0 oracle calls>
    """
    learn, space = BlackBox(learner), expect(S, Sample, "S").space
    answers = (learn(Sample(space, [(p, 0)])) for p in space)
    return min(answers, key=lambda h: abs(2 * len(h.region(0)) - len(space)))


class CallsRow(NamedTuple):
    player: str
    T: int
    u: int
    calls: int
    robust_risk: Fraction


@dataclass(frozen=True, repr=False)
class CallsTable(Viewable):
    """`rows` has one play each: the `player`, `T`, `u` = |U|, its `calls` and its `robust_risk`."""

    rows: tuple[CallsRow, ...]

    def _view(self) -> list[Block]:
        cells = (
            [row.player, row.T, magnitude(row.u), f"{log2(row.u):.1f}", row.calls, row.robust_risk]
            for row in self.rows
        )
        headers = ["player", "T", "|U|", "log₂|U|", "calls", "robust risk"]
        return [Table(headers, cells, len(self.rows))]


def tabulate_calls(
    players: Mapping[str, Reduction] | None = None,
    *,
    epsilon: Number,
    T: Iterable[int],
    pairs: int = 1,
    m: int = 1,
    rng: Rng = None,
) -> CallsTable:
    """Calls to the learner against log |U|: all players meet one `many_learner_calls` for each T.

    `players` maps names to reductions. By default they are `chase_mistakes` and, if ε ≤ 1/3 so that
    the learner is weak enough to boost, `robustify`. A row is one play, and no bound.

    >>> table = fr.constructions.tabulate_calls(epsilon="1/2", T=[1, 2, 3], rng=0)
    >>> [(row.u, row.calls <= row.T) for row in table.rows]
    [(4, True), (16, True), (64, True)]
    """
    scales = [read_scale(epsilon, t) for t in read_collection(T, "T, the depths to try,")]
    if players is None:
        boosts = all(b >= 6 for b, _ in scales)
        players = {"chase_mistakes": chase_mistakes, **({"robustify": robustify} if boosts else {})}
    if not isinstance(players, Mapping):
        raise InvalidInputError(
            f'players maps names to reductions, as in {{"mine": f}}, not {brief(players)}'
        )
    secret, chance = hidden_chance(rng), chance_from(rng)
    games = [many_learner_calls(epsilon=epsilon, T=t, pairs=pairs, rng=secret) for _, t in scales]
    rows = []
    for name, player in players.items():
        for game in games:
            play = game.play(player, m=m, rng=chance)
            rows.append(CallsRow(name, game.T, game.u, play.learner_calls, play.robust_risk))
    return CallsTable(tuple(rows))
