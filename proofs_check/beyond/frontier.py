"""How much robust mass any learner can buy with how much error, on two gadgets."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Copies = Annotated[int, range(1, 4)]
Examples = Annotated[int, range(4)]


@cache
def _counts(make: Callable[[int], Any], k: int) -> set[tuple[tuple[int, int], ...]]:
    """For every classifier, on how many examples of each D_s it is V-robust, and wrong."""
    gadget = make(k)
    V, truths = gadget.U.overlap(), [list(P) for P in gadget.distributions]
    examples = {example for P in truths for example in P}
    patterns = {
        frozenset(((x, y), (x in robust, h(x) != y)) for x, y in examples)
        for h in fr.all_classifiers(V.space)
        for robust in [fr.robust_region(h, V)]
    }
    return {
        tuple((sum(at[e][0] for e in P), sum(at[e][1] for e in P)) for P in truths)
        for at in map(dict, patterns)
    }


def _best_trade(make: Callable[[int], Any], k: int, m: int, price: Fraction) -> Fraction:
    """The greatest E[V-robust mass − price·error] of any learner, over a uniform s."""
    truths, givers = make(k).distributions, defaultdict(list)
    for s, P in enumerate(truths):
        for S in product(P, repeat=m):
            givers[S].append(s)

    @cache
    def best(possible: tuple[int, ...]) -> Fraction:
        totals = {
            tuple(map(sum, zip(*(row[s] for s in possible), strict=True)))
            for row in _counts(make, k)
        }
        return max(Fraction(robust - price * wrong) for robust, wrong in totals)

    return Fraction(sum(best(tuple(some)) for some in givers.values()), len(truths) * k ** (m + 1))


def _on_the_gadget(k: int, m: int, price: Fraction) -> fr.AtMost:
    unseen = (1 - Fraction(1, k)) ** m
    return fr.at_most(_best_trade(fr.constructions.barely_is_not_enough, k, m, price), 1 - unseen)


@fr.claim
def robust_mass_costs_half_in_error(k: Copies, m: Examples) -> fr.AtMost:
    """On the gadget of Theorem 6, each unit of unseen robust mass costs ½ in error."""
    return _on_the_gadget(k, m, price=Fraction(2))


@fr.claim
def it_costs_a_little_more(k: Copies, m: Examples) -> fr.AtMost:
    return _on_the_gadget(k, m, price=Fraction(19, 10))


def _on_the_second(k: int, m: int, price: Fraction) -> fr.AtMost:
    unseen = (1 - Fraction(1, k)) ** m
    return fr.at_most(_best_trade(fr.constructions.second_gadget, k, m, price), 1 - unseen / 2)


@fr.claim
def mass_past_half_costs_as_much_error(k: Copies, m: Examples) -> fr.AtMost:
    """On the second gadget, each unit of unseen robust mass past ½ costs a unit of error."""
    return _on_the_second(k, m, price=Fraction(1))


@fr.claim
def it_costs_a_little_more_there(k: Copies, m: Examples) -> fr.AtMost:
    return _on_the_second(k, m, price=Fraction(19, 20))


STATEMENTS = (
    holds(
        "beyond/error-at-fixed-beta",
        "The error cannot in general be boosted at a fixed β.",
        Part(robust_mass_costs_half_in_error, broken=it_costs_a_little_more),
        Part(mass_past_half_costs_as_much_error, broken=it_costs_a_little_more_there),
        formally="Let $u = (1 − 1/k)^m$, and average over a uniform target. On the gadget of "
        "Theorem 6 no learner has $E[D(Rob_V(h)) − 2·err(h)]$ above $1 − u$. On the second gadget, "
        "where one classifier has no robust risk at all, none has $E[D(Rob_V(h)) − err(h)]$ above "
        "$1 − u/2$.",
    ),
)
