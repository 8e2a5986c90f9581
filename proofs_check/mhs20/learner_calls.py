"""Theorem 3.5, on the scaled construction: b = 2/ε, and groups of u = bᵀ points."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds, refuted

Base = Annotated[int, [3, 4, 8]]
Depth = Annotated[int, [1, 2, 3]]
Pairs = Annotated[int, [1, 2]]


@cache
def _game(b: int, T: int, pairs: int) -> fr.constructions.LearnerGame:
    return fr.constructions.many_learner_calls(epsilon=Fraction(2, b), T=T, pairs=pairs, rng=0)


def _mistakes_shrink(b: int, T: int, pairs: int, factor: int) -> bool:
    game, u = _game(b, T, pairs), b**T
    return all(
        len(fr.disagreement(h, game.target) & range(start, start + u)) * factor**t == u
        for t, h in enumerate(game.hypotheses[:T], 1)
        for start in range(0, 2 * pairs * u, u)
    )


@fr.claim
def the_class_is_a_chain(b: Base, T: Depth, pairs: Pairs) -> bool:
    game = _game(b, T, pairs)
    H = game.hypotheses
    return (
        (fr.vc_dimension(H), fr.dual_vc_dimension(H)) == (1, 2)
        and all(len(game.U(x)) == b**T for x, _ in game.P)
        and [fr.robust_risk(h, game.U, game.P) for h in H] == [1] * T + [0]
        and _mistakes_shrink(b, T, pairs, b)
    )


@fr.claim
def mistakes_only_halve(b: Base, T: Depth, pairs: Pairs) -> bool:
    return _mistakes_shrink(b, T, pairs, 2)


Weights = Annotated[tuple[int, ...], [w for w in product(range(4), repeat=3) if any(w)]]


def _error(b: int, weights: tuple[int, ...]) -> Fraction:
    """Algorithm 2 at T = 2, with weight on points where 0, 1 and 2 of the hypotheses are wrong."""
    game = _game(b, 2, 1)
    first, second = (fr.disagreement(h, game.target) for h in game.hypotheses[:2])
    points = [next(iter(region)) for region in (~first, first - second, second)]
    D = fr.Distribution.from_weights(game.U.space, dict(zip(points, weights, strict=True)))
    return fr.risk(game.learner(D), D.labeled(game.target))


@fr.claim
def the_learner_is_accurate(b: Base, weights: Weights) -> fr.AtMost:
    return fr.at_most(_error(b, weights), Fraction(2, b))


@fr.claim
def it_is_twice_as_accurate(b: Base, weights: Weights) -> fr.AtMost:
    return fr.at_most(_error(b, weights), Fraction(1, b))


def _posteriors(law: Mapping[tuple[Hashable, Any], Fraction]) -> list[list[Fraction]]:
    """From the law of (what is seen, what is hidden): the second's chances, given the first."""
    joint = defaultdict(list)
    for (seen, _), p in law.items():
        joint[seen].append(p)
    return [[p / sum(row) for p in row] for row in joint.values()]


def _last_point_is_uniform(b: int, T: int, candidates: int) -> bool:
    def group(rng: fr.Chance) -> tuple[Hashable, int]:
        nested = fr.constructions.nested_mistakes(epsilon=Fraction(2, b), T=T, rng=rng)
        # h₁..h_T show where they differ, and so each DISₜ but for the point where all are wrong.
        [last] = nested[-1]
        return tuple(frozenset(wrong) - {last} for wrong in nested), last

    return all(row == [Fraction(1, candidates)] * candidates for row in _posteriors(fr.law(group)))


Scale = Annotated[tuple[int, int], [(3, 1), (4, 1), (8, 1), (3, 2)]]


@fr.claim
def the_last_point_is_hidden(scale: Scale) -> bool:
    b, T = scale
    return _last_point_is_uniform(b, T, b**T - b ** (T - 1) + 1)


@fr.claim
def the_answers_show_nothing(scale: Scale) -> bool:
    b, T = scale
    return _last_point_is_uniform(b, T, b**T)


def _least_loss(m: int, pairs: int, *, unseen: bool) -> Fraction:
    """The least chance of a robust loss on pair 0, given h₁ and a sample, over all games at u = 3.

    The two sets of a pair have opposite labels, so only a predictor that knows them has no loss.
    """

    def draw(rng: fr.Chance) -> tuple[Hashable, Hashable]:
        game = fr.constructions.many_learner_calls(epsilon="2/3", T=1, pairs=pairs, rng=rng)
        S = game.P.sample(m, rng=rng)
        if unseen and any(x[1] == 0 for x, _ in S):
            return None, None
        shown = frozenset((frozenset(game.U(x)), y) for x, y in S)
        return (game.hypotheses[0], shown), (game.U(("x+", 0)), game.U(("x-", 0)))

    law = {result: p for result, p in fr.law(draw).items() if result[0] is not None}
    return min(1 - max(row) for row in _posteriors(law))


Sizes = Annotated[tuple[int, int], [(0, 1), (1, 2)]]


@fr.claim
def an_unseen_pair_is_lost(sizes: Sizes) -> fr.AtMost:
    return fr.at_most(Fraction(1, 2), _least_loss(*sizes, unseen=True))


@fr.claim
def a_seen_pair_is_lost_too(sizes: Sizes) -> fr.AtMost:
    return fr.at_most(Fraction(1, 2), _least_loss(*sizes, unseen=False))


def _a_step_holds(epsilon: Fraction, T: int, seed: int | None) -> bool:
    """Either step, against `chase_mistakes` on the game of that seed, or else on a random one."""
    draw = partial(fr.constructions.many_learner_calls, epsilon=epsilon, T=T)
    chase = partial(fr.constructions.chase_mistakes, calls=T)
    fixed = None if seed is None else draw(rng=seed)
    plays = fr.law(lambda rng: (fixed or draw(rng=rng)).play(chase, m=1, rng=rng))
    hidden = plays.probability(lambda play: T not in play.answers)
    return hidden >= Fraction(1, 2**T) or plays.mean(lambda play: play.robust_risk) * 4 >= 1


@fr.claim
def the_target_stays_hidden(epsilon: Annotated[Fraction, [Fraction(1, 4)]]) -> bool:
    """It is false only if both steps fail, over all games at T = 1 and on one at T = 3."""
    return _a_step_holds(epsilon, 1, None) or _a_step_holds(epsilon, 3, 0)


STATEMENTS = (
    holds(
        "mhs20/theorem-3.5",
        "On the scaled construction, with b = 2/ε and u = b^T: vc = 1, hₜ is wrong on u/b^t points "
        "of each group, and Algorithm 2 has error at most ε. Given h₁..h_T, the last wrong point "
        "of an unseen group is uniform on u − u/b + 1 points. So a predictor built from the sample "
        "and h₁..h_T alone loses on each unseen pair with probability at least 1/2.",
        Part(the_class_is_a_chain, broken=mistakes_only_halve),
        Part(the_learner_is_accurate, broken=it_is_twice_as_accurate),
        Part(the_last_point_is_hidden, broken=the_answers_show_nothing),
        Part(an_unseen_pair_is_lost, broken=a_seen_pair_is_lost_too),
    ),
    refuted(
        "mhs20/theorem-3.5/printed",
        "Two steps of the proof, at u = (2/ε)^T: T calls leave h* hidden with probability at least "
        "2^(−T), and the expected robust risk is at least 1/4. But one example shows the flipped "
        "points of a group, and T calls on points that the latest answer gets wrong always return "
        "h*.",
        Part(the_target_stays_hidden),
        stands="The Ω(log |U|) claim is not refuted: this strategy still misses h* with "
        "probability (1−ε/2)^(T−1) after T − 1 calls.",
    ),
)
