"""The exact law of a learner's risk, against a loop over the ordered samples."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row

_M, _EXAMPLES = 10, 4
_LOOPED = 7
"""The whole loop takes minutes, so the rival runs the 4⁷ samples that start in one way."""


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    yield Row("law/erm", partial(_race, lambda X: fr.erm(fr.thresholds(X))), speedup=1000)
    yield Row("law/memorize", partial(_race, lambda X: _memorize), speedup=1000)


def _memorize(S: fr.Sample) -> fr.Classifier:
    return fr.Classifier(S.space, lambda x: +1 if (x, +1) in S else -1)


def _race(make: Callable[[fr.Space], Any], rng: np.random.Generator) -> Race:
    X = fr.line(_EXAMPLES)
    weights, c = rng.integers(1, 10, _EXAMPLES).tolist(), fr.Classifier(X, "--++")
    P, learner = fr.Distribution.from_weights(X, weights).labeled(c), make(X)
    start = [(0, -1)] * (_M - _LOOPED)

    def error(S: fr.Sample) -> Fraction:
        return fr.risk(learner(S), P)

    def loop() -> dict[Fraction, Fraction]:
        totals: Counter[Fraction] = Counter()
        for draws in product(zip(P, weights, strict=True), repeat=_LOOPED):
            examples, masses = zip(*draws, strict=True)
            totals[error(fr.Sample(X, [*start, *examples]))] += prod(masses)
        return {risk: Fraction(total, sum(weights) ** _LOOPED) for risk, total in totals.items()}

    def agree(_: object, theirs: dict[Fraction, Fraction]) -> bool:
        return theirs == fr.law(lambda rng: error(fr.Sample(X, [*start, *P.sample(_LOOPED, rng)])))

    units = _EXAMPLES**_M, _EXAMPLES**_LOOPED
    return Race(lambda: fr.law(lambda rng: error(P.sample(_M, rng))), loop, agree, units)
