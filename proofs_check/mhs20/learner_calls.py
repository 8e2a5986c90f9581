"""Theorem 3.5, on the scaled construction: b = 2/ε, and groups of u = bᵀ points."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, product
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
    """The class has VC dimension 1, and each hypothesis keeps $1/b$ of the mistakes."""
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


def _errors(b: int, weights: tuple[int, ...]) -> tuple[Fraction, list[Fraction]]:
    """Of Algorithm 2 and of each hypothesis, with weight where 0, 1 and 2 of them are wrong."""
    game = _game(b, 2, 1)
    first, second = (fr.disagreement(h, game.target) for h in game.hypotheses[:2])
    points = [next(iter(region)) for region in (~first, first - second, second)]
    D = fr.Distribution.from_weights(game.U.space, dict(zip(points, weights, strict=True)))
    P = D.labeled(game.target)
    return fr.risk(game.learner(D), P), [fr.risk(h, P) for h in game.hypotheses]


@fr.claim
def the_learner_is_accurate(b: Base, weights: Weights, smaller_error: int = 1) -> bool:
    """Algorithm 2 returns the first hypothesis whose error is at most $ε$."""
    error, errors = _errors(b, weights)
    return error == next(each for each in errors if each <= Fraction(2, b * smaller_error))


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
    """The hypotheses leave the last wrong point of a group uniform."""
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
    """The best predictor loses on an unseen pair at least half of the time."""
    return fr.at_most(Fraction(1, 2), _least_loss(*sizes, unseen=True))


@fr.claim
def a_seen_pair_is_lost_too(sizes: Sizes) -> fr.AtMost:
    return fr.at_most(Fraction(1, 2), _least_loss(*sizes, unseen=False))


@cache
def _best_player(b: int, T: int, seen: bool, calls: int) -> Fraction:
    """The greatest chance that an adaptive player makes Algorithm 2 return h*, on one group.

    A call is any distribution on the group with masses in thirds, chosen after the earlier answers.
    An example shows the player DIS₁, and an answer shows where it differs from h₁.
    """
    law = fr.law(lambda rng: fr.constructions.nested_mistakes(epsilon=Fraction(2, b), T=T, rng=rng))
    games = [[*map(frozenset, nested), frozenset()] for nested in law]
    games = [game for game in games if not seen or game[0] == games[0][0]]
    queries = list(combinations_with_replacement(range(b**T), 3))

    def answer(game: list[frozenset[int]], query: tuple[int, ...]) -> frozenset[int] | None:
        wrong = next(dis for dis in game if b * sum(z in dis for z in query) <= 2 * len(query))
        return game[0] - wrong if wrong else None

    answers = [[answer(game, query) for game in games] for query in queries]

    @cache
    def wins(possible: frozenset[int], left: int) -> int:
        def after(row: list[frozenset[int] | None]) -> int:
            groups = defaultdict(set)
            for game in possible:
                groups[row[game]].add(game)
            won = len(groups.pop(None, ()))
            return won + sum(wins(frozenset(group), left - 1) for group in groups.values())

        return max(map(after, answers)) if left else 0

    return Fraction(wins(frozenset(range(len(games))), calls), len(games))


Position = Annotated[
    tuple[int, int, bool],
    [(3, 1, False), (6, 1, False), (8, 1, False), (3, 2, False), (3, 2, True), (4, 2, True)],
]
"""b, T, and whether the sample has an example from the group."""


@fr.claim
def no_player_finds_it_sooner(position: Position, more_calls: int = 1) -> fr.AtMost:
    """Each call at most halves the chance that $h*$ is hidden, for the best adaptive player.

    That is the printed step. It holds for the printed count of calls where no example is seen, and
    for one call fewer where one is.
    """
    b, T, seen = position
    calls = fr.bounds.reduction_calls(u=b**T, epsilon=Fraction(2, b)) - seen
    return fr.at_most(Fraction(1, 2**calls), 1 - _best_player(b, T, seen, more_calls * calls))


@fr.claim
def the_printed_sizes(b: Base, T: Depth, larger_sample: int = 1) -> bool:
    """The count of calls is $T$, and the sample meets at most a quarter of the $u^9/2$ pairs."""
    u = b**T
    size = larger_sample * fr.bounds.reduction_sample_size(u)
    calls = [fr.bounds.reduction_calls(u=n, epsilon=Fraction(2, b)) for n in (u, u + 1)]
    return calls == [T, T + 1] and 4 * size <= Fraction(u**9, 2) < 4 * (size + 1)


@cache
def _chased(epsilon: Fraction, T: int) -> fr.Law[fr.constructions.Play]:
    """Every play of `chase_mistakes` from one example: on all games at T = 1, and else on one."""
    draw = partial(fr.constructions.many_learner_calls, epsilon=epsilon, T=T)
    chase = partial(fr.constructions.chase_mistakes, calls=T)
    fixed = draw(rng=0) if T > 1 else None
    return fr.law(lambda rng: (fixed or draw(rng=rng)).play(chase, m=1, rng=rng))


Quarter = Annotated[Fraction, [Fraction(1, 4)]]


@fr.claim
def the_target_stays_hidden(epsilon: Quarter, T: Annotated[int, [1]]) -> fr.AtMost:
    """The chance that $h*$ stays hidden from a player that chases its mistakes, over all games."""
    hidden = _chased(epsilon, T).probability(lambda play: T not in play.answers)
    return fr.at_most(Fraction(1, 2**T), hidden)


@fr.claim
def the_risk_stays_high(epsilon: Quarter, T: Annotated[int, [3]]) -> fr.AtMost:
    """That player's expected robust risk, on a game with $u = 512$."""
    return fr.at_most(Fraction(1, 4), _chased(epsilon, T).mean(lambda play: play.robust_risk))


STATEMENTS = (
    holds(
        "mhs20/theorem-3.5",
        "A PAC learner can hide the target from a reduction with few calls.",
        Part(the_class_is_a_chain, broken=mistakes_only_halve),
        Part(the_learner_is_accurate, fails_with={"smaller_error": 2}),
        Part(the_last_point_is_hidden, broken=the_answers_show_nothing),
        Part(an_unseen_pair_is_lost, broken=a_seen_pair_is_lost_too),
        Part(no_player_finds_it_sooner, fails_with={"more_calls": 2}),
        Part(the_printed_sizes, fails_with={"larger_sample": 2}),
        formally="On the scaled construction, with $b = 2/ε$ and $u = b^T$: $vc = 1$, $h_t$ is "
        "wrong on $u/b^t$ points of each group, and Algorithm 2 has error at most $ε$. A predictor "
        "built from the sample and $h_1, …, h_T$ alone loses on each unseen pair with probability "
        "at least $1/2$. On one group, with masses in thirds, the best adaptive player misses $h*$ "
        "with probability at least $2^{−T}$ in $T$ calls, or $2^{1−T}$ in $T − 1$ calls if it has "
        "an example there.",
        only="the construction and games of $T ≤ 2$, not the $Ω(log |U|)$ bound",
    ),
    refuted(
        "mhs20/theorem-3.5/printed",
        "Two steps in the proof of the lower bound, Theorem 3.5, fail.",
        Part(the_target_stays_hidden),
        Part(the_risk_stays_high),
        formally="At $u = (2/ε)^T$, the proof says that $T$ calls leave $h*$ hidden with "
        "probability at least $2^{−T}$, and that the expected robust risk is at least $1/4$. But "
        "one example shows the flipped points of a group, and $T$ calls on points that the latest "
        "answer gets wrong always return $h*$.",
        stands="the $Ω(log |U|)$ claim is not refuted. With one call fewer, this player misses "
        "$h*$ with probability $(1−ε/2)^{T−1}$.",
        weight="substantive",
    ),
)
