"""RoBoost with a scripted learner, so that only the booster is timed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import finite_robust as fr
from benchmarks import rivals
from benchmarks.inputs import Setting, on_graphs, on_grid
from benchmarks.race import Race, Row

_ROUNDS = 8


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    settings = [("grid-1000/linf-r1", partial(on_grid, 1000, "linf", 1)), *on_graphs(graphs)]
    for name, load in settings:
        for masses in ("uniform", "weighted"):
            race = partial(_race, load, masses == "weighted")
            yield Row(f"roboost/{name}/{masses}", race, speedup=2)


def _race(load: Callable[[], Setting], weighted: bool, rng: np.random.Generator) -> Race:
    setting = load()
    U = setting.perturbation()
    X = U.overlap().space  # the rival is handed the inverse too
    truth = setting.labels("structured", rng)
    # Hypotheses near the truth, so that its boundary stays uncovered and every round is run.
    script = [truth ^ (rng.random(len(X)) < 2.0 ** -(1 + 2 * t)) for t in range(_ROUNDS)]
    weights = rng.integers(1, 1000, len(X)) if weighted else None
    D = fr.Distribution.from_weights(X, weights) if weighted else fr.uniform(X)
    P = D.labeled(fr.Classifier(X, truth))
    learner = fr.scripted([fr.Classifier(X, labels) for labels in script])
    return Race(
        lambda: _read(fr.roboost(learner, U, P, rounds=_ROUNDS)),
        lambda: rivals.roboost_scipy(setting.edges, script, truth, weights),
        _agree,
    )


def _read(run: fr.RoBoostRun) -> tuple[fr.Classifier, list[Any]]:
    """All that the rival delivers."""
    return run.predictor, [(r.robust_mass, r.error, r.uncovered_mass) for r in run.rounds]


def _agree(ours: tuple[fr.Classifier, list[Any]], theirs: tuple[np.ndarray, list[Any]]) -> bool:
    (predictor, masses), (cascade, rounds) = ours, theirs
    positive, negative = (predictor.region(y).to_array() for y in (True, False))
    return masses == rounds and np.array_equal(positive.astype(np.int8) - negative, cascade)
