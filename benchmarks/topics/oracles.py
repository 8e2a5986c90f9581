"""Both oracles, against the same work on a tenth of the examples. Linear cost is a ratio of 1."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row

_EXAMPLES = 100_000
Job = Callable[[], bool]


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for name, job in (("sampling", _robustifying), ("mistake", _surviving)):
        yield Row(f"oracle/{name}/{_EXAMPLES}", partial(_race, job), speedup=0.5)


def _race(job: Callable[[int], Job], rng: np.random.Generator) -> Race:
    sizes = _EXAMPLES, _EXAMPLES // 10
    return Race(job(sizes[0]), job(sizes[1]), lambda large, small: large and small, units=sizes)


def _problem(examples: int) -> tuple[fr.Perturbation, fr.Sample, fr.HypothesisClass]:
    """Every fourth point of a line, whose balls overlap, on both sides of a threshold."""
    X, cut = fr.line(4 * examples + 8), 2 * examples + 4
    points = [x for x in range(0, len(X), 4) if x != cut]
    S = fr.Sample(X, [(x, 1 if x > cut else -1) for x in points])
    table = np.where(np.arange(len(X)) >= np.array([[0], [cut], [len(X)]]), 1, -1)
    return fr.ball(X, 2), S, fr.HypothesisClass(X, table)


def _robustifying(examples: int) -> Job:
    U, S, H = _problem(examples)

    def job() -> bool:
        run = fr.robustify(fr.erm(H), fr.sampling_oracle(U), S, m=50, m0=32, rng=0)
        return not fr.robust_risk(run.predictor, U, S)

    return job


def _surviving(examples: int) -> Job:
    U, S, H = _problem(examples)

    def job() -> bool:
        run = fr.learn_with_mistake_oracle(
            fr.Halving(H), fr.mistake_oracle(U), S, mistake_bound=2, streak=examples, rng=0
        )
        return not fr.robust_risk(run.predictor, U, S)

    return job
