"""Lemma 3.3: α-Boost gives every example 5/9 of the votes."""

from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import ceil
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds, refuted

_CONSTANTS = {"paper": 112, "5/8": 38}
Multiplier = Annotated[str, list(_CONSTANTS)]
Size = Annotated[int, [2, 3, 4, 7, 20]]
AnySize = Annotated[int, [*range(2, 12), 100, 7500, 10**6, 10**30]]


def _rounds(m: int, constant: int) -> int:
    return ceil(constant * fr.bounds.ln(m))


def _errs(data: fr.Data, grudge: bool) -> fr.Classifier:
    """Wrong off its data, and on up to 1/3 of it: the first points that fit, or the heaviest."""
    masses = {x: data.mass([x]) for x in data.support}
    right, room = set(masses), Fraction(1, 3)
    for x in masses if grudge else sorted(masses, key=masses.__getitem__, reverse=True):
        if masses[x] <= room:
            right, room = right - {x}, room - masses[x]
    return fr.Classifier(data.space, lambda x: (-1) ** (x + (x not in right)))


@cache
def _fewest_hits(m: int, T: int, multiplier: str, grudge: bool) -> tuple[list[int], Fraction]:
    """The right votes of the worst example after 0..T rounds, and the exact multiplier."""
    if not T:
        return [0], Fraction(1)
    S = fr.Sample(fr.line(m + 1), [(x, (-1) ** x) for x in range(m)])
    run = fr.alpha_boost(
        lambda data: _errs(data, grudge), S, until="schedule", rounds=T, multiplier=multiplier
    )
    hits = (accumulate([h(x) == y for h in run.votes], initial=0) for x, y in S)
    return [*map(min, zip(*hits, strict=True))], run.multiplier


def _margin(m: int, T: int, multiplier: str, grudge: bool) -> fr.AtMost:
    return fr.at_most(Fraction(5, 9), Fraction(_fewest_hits(m, T, multiplier, grudge)[0][-1], T))


@fr.claim
def five_ninths(m: Size, multiplier: Multiplier, grudge: bool) -> fr.AtMost:
    return _margin(m, _rounds(m, _CONSTANTS[multiplier]), multiplier, grudge)


@fr.claim
def in_a_tenth_of_the_rounds(m: Size, multiplier: Multiplier, grudge: bool) -> fr.AtMost:
    return _margin(m, _rounds(m, _CONSTANTS[multiplier]) // 10, multiplier, grudge)


def _is_certified(m: int, multiplier: str, grudge: bool, factor: int) -> bool:
    hits, b = _fewest_hits(m, _rounds(m, _CONSTANTS[multiplier]), multiplier, grudge)
    return all(b**fewest <= factor * ((1 + 2 * b) / 3) ** t for t, fewest in enumerate(hits))


@fr.claim
def the_certificate(m: Size, multiplier: Multiplier, grudge: bool) -> bool:
    return _is_certified(m, multiplier, grudge, m)


@fr.claim
def without_the_factor_m(m: Size, multiplier: Multiplier, grudge: bool) -> bool:
    return _is_certified(m, multiplier, grudge, 1)


def _rules_out_less(m: int, multiplier: str, T: int) -> bool:
    """Whether b^hits ≤ m((1+2b)/3)^T forces 5T/9 hits. The paper's α is not rounded here."""
    b: Any = Fraction(5, 8)
    if multiplier == "paper":
        b = fr.bounds.exp(-2 * fr.bounds.alpha_boost_step(m))
    ln = fr.bounds.ln
    return bool(ln(m) + T * ln((1 + 2 * b) / 3) <= Fraction(5 * T, 9) * ln(b))


@fr.claim
def enough_for_any_learner(m: AnySize, multiplier: Multiplier) -> bool:
    return _rules_out_less(m, multiplier, _rounds(m, _CONSTANTS[multiplier]))


@fr.claim
def with_a_smaller_constant(m: AnySize, multiplier: Multiplier) -> bool:
    return _rules_out_less(m, multiplier, _rounds(m, _CONSTANTS[multiplier] - 1))


@fr.claim
def a_right_majority_for_any_m(m: Annotated[int, [1, 2, 3]]) -> bool:
    T = _rounds(m, _CONSTANTS["paper"])
    return 2 * _fewest_hits(m, T, "paper", True)[0][-1] > T


STATEMENTS = (
    holds(
        "mhs20/lemma-3.3",
        "For m ≥ 2 and a weak error of at most 1/3, every example gets 5/9 of the votes: with the "
        "paper's α and T = ⌈112 ln m⌉, and with the multiplier 5/8 and T = ⌈38 ln m⌉. The "
        "certificate for a multiplier b is b^hits ≤ m((1+2b)/3)^T.",
        Part(five_ninths, broken=in_a_tenth_of_the_rounds),
        Part(the_certificate, broken=without_the_factor_m),
        Part(enough_for_any_learner, broken=with_a_smaller_constant),
    ),
    refuted(
        "mhs20/lemma-3.3/printed",
        "for every m, the vote of T = ⌈112 ln m⌉ rounds is right on all m examples. At m = 1 "
        "there is no round, and so no vote.",
        Part(a_right_majority_for_any_m),
        stands="the lemma for m ≥ 2 (mhs20/lemma-3.3). The case is degenerate: one round mends it.",
    ),
)
