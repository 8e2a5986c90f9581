"""Claim 4.2: a hidden partition takes many calls to a mistake oracle."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from itertools import combinations, product
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds, refuted

Small = Annotated[int, [1, 2, 3]]
Size = Annotated[int, [1, 2, 5, 12]]
Seed = Annotated[int, range(5)]


def _calls(k: int) -> tuple[set[frozenset[int]], int]:
    """Each call as its possible answers, and all partitions. Sets of partitions are bit masks."""
    Z, X = set(range(2 * k)), fr.Space(["x0", "x1", *range(2 * k)])
    adversaries = [
        fr.Perturbation({"x0": ["x0", *L], "x1": ["x1", *Z - set(L)]}, space=X, missing="self")
        for L in combinations(Z, k)
    ]
    calls = set()
    for labels, (x, y) in product(product((0, 1), repeat=len(X)), [("x0", 0), ("x1", 1)]):
        right = fr.Classifier(X, labels).region(y)
        fitting: dict[Hashable, int] = defaultdict(int)
        for place, U in enumerate(adversaries):
            for answer in list(U(x) - right) or [None]:
                fitting[answer] |= 1 << place
        calls.add(frozenset(fitting.values()))
    return calls, (1 << len(adversaries)) - 1


@cache
def _minimax(k: int) -> int:
    """Over every classifier and answer, with no symmetry. No predictor suits two partitions."""
    calls, everything = _calls(k)

    @cache
    def needed(possible: int) -> int:
        if possible.bit_count() <= 1:
            return 0
        outcomes = {frozenset(possible & fitting for fitting in call) for call in calls}
        return 1 + min(max(map(needed, left)) for left in outcomes if possible not in left)

    return needed(everything)


def _width(k: int) -> int:
    U = fr.constructions.many_oracle_calls(k, rng=0).U
    return max(len(U(x)) for x in U.space)


@fr.claim
def all_but_one_point_cost_a_call(k: Small) -> bool:
    """The exact value of the game, over every adaptive player and oracle."""
    calls = fr.bounds.mistake_oracle_calls(_width(k))
    return _minimax(k) == fr.constructions.oracle_game_value(k) == calls == _width(k) - 1


@fr.claim
def every_point_costs_a_call(k: Small) -> fr.AtMost:
    return fr.at_most(_width(k), _minimax(k))


def _wins_within(k: int, seed: int, calls: int) -> bool:
    game = fr.constructions.many_oracle_calls(k, rng=seed)
    play = game.play(fr.constructions.ask_for_each_point)
    won = play.robust_risk == 0 and play.learner_calls == 0 and play.oracle_calls <= calls
    return won and fr.vc_dimension(game.hypotheses) == 1


@fr.claim
def k_calls_suffice(k: Size, seed: Seed) -> bool:
    """The library's player wins within that many calls."""
    return _wins_within(k, seed, k)


@fr.claim
def one_call_fewer_suffices(k: Size, seed: Seed) -> bool:
    return _wins_within(k, seed, k - 1)


@fr.claim
def the_erm_does_not_help(k: Annotated[int, [5]]) -> bool:
    """Calling the ERM on every point wins with no call to the oracle.

    It is false only if the player wins with no oracle: all games at k = 1, and 20 at this k.
    """
    draw = fr.constructions.many_oracle_calls
    games = [*fr.law(lambda rng: draw(1, rng)), *(draw(k, seed) for seed in range(20))]
    plays = (game.play(fr.constructions.read_the_thresholds) for game in games)
    return any(play.robust_risk > 0 or play.oracle_calls > 0 for play in plays)


def quickselect(learner: Callable[..., fr.Classifier], _: object, S: fr.Sample) -> fr.Classifier:
    """Find the threshold with half of the points below it. Each call to the ERM is one pivot."""
    below, above = S.space.nothing(), S.space.everything()
    while True:
        h = learner(fr.Sample(S.space, [(next(iter(above - below)), 0)]))
        zeros = h.region(0)
        if 2 * len(zeros) == len(S.space):
            return h
        if 2 * len(zeros) < len(S.space):
            below = zeros
        else:
            above = zeros - [next(iter(above - below))]


@fr.claim
def it_takes_k_rounds(k: Annotated[int, [200]]) -> fr.AtMost:
    """Quickselect wins in far fewer than $k$ calls of either kind: here the most over 20 games."""
    plays = [fr.constructions.many_oracle_calls(k, seed).play(quickselect) for seed in range(20)]
    fr.assume(all(play.robust_risk == 0 for play in plays), "the player wins")
    return fr.at_most(k, max(play.learner_calls + play.oracle_calls for play in plays))


STATEMENTS = (
    holds(
        "mhs20/claim-4.2",
        "A mistake oracle alone takes |U| − 1 calls in the worst case.",
        Part(all_but_one_point_cost_a_call, broken=every_point_costs_a_call),
        Part(k_calls_suffice, broken=one_call_fewer_suffices),
        formally="With the mistake oracle alone, and an oracle that chooses adversarially which "
        "point to return, the hidden partition takes exactly $k = |U| − 1$ calls in the worst "
        "case. The claim prints $|U|$, and also gives the player an ERM. We know of no ERM for "
        "which that is true.",
        only="without the ERM: we know of none that leaks nothing",
    ),
    refuted(
        "mhs20/claim-4.2/printed",
        "The ERM in the proof of Claim 4.2 gives the target away.",
        Part(it_takes_k_rounds),
        Part(the_erm_does_not_help),
        formally="The proof sketch says that any reduction needs $k$ rounds. But the ERM on "
        "$(p, 0)$ gives 0 exactly to the points up to $p$ in the order $φ$. So quickselect finds "
        "the target in $O(log k)$ expected calls to the ERM, and none to the mistake oracle.",
        stands="this refutes the construction, not the claim. With the mistake oracle alone it "
        "does take $k$ calls.",
        weight="substantive",
    ),
)
