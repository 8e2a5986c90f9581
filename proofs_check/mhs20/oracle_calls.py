"""Claim 4.2: a hidden partition takes many calls to a mistake oracle."""

from collections import defaultdict
from collections.abc import Hashable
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
    return _minimax(k) == fr.constructions.oracle_game_value(k) == _width(k) - 1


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
    return _wins_within(k, seed, k)


@fr.claim
def one_call_fewer_suffices(k: Size, seed: Seed) -> bool:
    return _wins_within(k, seed, k - 1)


@fr.claim
def the_erm_does_not_help(k: Annotated[int, [5]]) -> bool:
    """It is false only if the player wins with no oracle: all games at k = 1, and 20 at this k."""
    draw = fr.constructions.many_oracle_calls
    games = [*fr.law(lambda rng: draw(1, rng)), *(draw(k, seed) for seed in range(20))]
    plays = (game.play(fr.constructions.read_the_thresholds) for game in games)
    return any(play.robust_risk > 0 or play.oracle_calls > 0 for play in plays)


STATEMENTS = (
    holds(
        "mhs20/claim-4.2",
        "With the mistake oracle alone, and an oracle that chooses adversarially which point to "
        "return, the hidden partition takes exactly k = |U| − 1 calls in the worst case. The claim "
        "prints |U|.",
        Part(all_but_one_point_cost_a_call, broken=every_point_costs_a_call),
        Part(k_calls_suffice, broken=one_call_fewer_suffices),
    ),
    refuted(
        "mhs20/claim-4.2/printed",
        "In the proof sketch, a reduction that also has the ERM must call the mistake oracle k "
        "times. But the ERM on {(p, 0)} gives 0 exactly to the points up to p in the order φ, and "
        "of these 2k + 2 answers the one with k + 1 zeros is the target.",
        Part(the_erm_does_not_help),
        stands="This refutes the construction, not the claim. With the mistake oracle alone it "
        "does take k calls.",
    ),
)
