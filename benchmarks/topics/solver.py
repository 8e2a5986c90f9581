"""The default check of each lemma in the tests. No library proves them as they are typed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row
from tests.solver.lemmas import PROVE


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for lemma in PROVE:
        yield Row(f"prove/{lemma.__name__}", partial(_proving, lemma), seconds=5)


def _proving(lemma: Callable[..., object], rng: np.random.Generator) -> Race:
    return Race(partial(fr.check, lemma), lambda: "proved", lambda ours, aim: ours.outcome == aim)
