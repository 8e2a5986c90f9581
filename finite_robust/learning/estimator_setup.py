"""Cloning, seeding, labeling and weighting an estimator, with all the parts nested in it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, TypeAlias

import numpy as np

from finite_robust.core.labels import read_label
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.kernels.bits import Array
from finite_robust.learning.learners import parameters_of

Names: TypeAlias = dict[Hashable, int | str]
"""What the estimator calls each label."""

_COUNT_FROM_ZERO = ("sklearn.semi_supervised", "xgboost")
"""The first reads −1 as "no label", and the second takes only 0, 1, ..."""


def unfitted(estimator: Any) -> Any:
    """A copy that has learned nothing. An object with only `fit` and `predict` is just copied."""
    if not hasattr(estimator, "get_params"):
        return deepcopy(estimator)
    from sklearn.base import clone

    return clone(estimator)


def _parts(value: Any) -> Iterator[Any]:
    """An estimator and all its settings: steps, members, splitters and the candidates of a grid.

    A clone shares its frozen parts with the user's estimator, so those are left out.
    """
    if isinstance(value, type) or type(value).__name__ == "FrozenEstimator":
        return
    yield value
    if hasattr(value, "get_params"):
        value = value.get_params(deep=False)
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _parts(inner)


def seeded(model: Any) -> Any:
    """The model with every seed set. Parts of one type get different seeds, to stay different."""
    earlier: Counter[type] = Counter()
    for part in _parts(model):
        if getattr(part, "random_state", 0) is None:
            part.random_state = earlier[type(part)]
            earlier[type(part)] += 1
    return model


@contextmanager
def fixed_global_seed() -> Iterator[None]:
    """For what has no seed to set, such as the score in SelectKBest(mutual_info_classif)."""
    state = np.random.get_state()
    np.random.seed(0)
    try:
        yield
    finally:
        np.random.set_state(state)


def name_labels(model: Any, labels: Sequence[Hashable]) -> Names:
    """The labels themselves if scikit-learn can take them, and else 0, 1, ...

    The model's settings that mention a label, such as class_weight={"+": 5}, are renamed to match.
    """
    parts = list(_parts(model))
    whole = all(type(y) is int and abs(y) < 2**63 for y in labels)
    as_they_are = (whole or all(type(y) is str for y in labels)) and not any(
        type(part).__module__.startswith(_COUNT_FROM_ZERO) for part in parts
    )
    codes = {y: code for code, y in enumerate(labels)}

    def name(given: Any) -> Any:
        y = read_label(given)
        return y if as_they_are else codes.setdefault(y, len(codes))

    def renamed(setting: str, value: Any) -> Any:
        if setting.endswith("class_weight") and isinstance(value, dict):
            return {name(y): weight for y, weight in value.items()}
        names_a_label = setting.endswith(("constant", "pos_label")) and np.isscalar(value)
        return name(value) if names_a_label else value

    for part in parts:
        if isinstance(part, dict):  # a grid of settings to try
            grid = {key: tried for key, tried in part.items() if isinstance(tried, list)}
            part |= {key: [renamed(str(key), value) for value in grid[key]] for key in grid}
        elif hasattr(part, "get_params") and hasattr(part, "predict"):
            for setting, value in part.get_params(deep=False).items():
                if (new := renamed(setting, value)) is not value:
                    part.set_params(**{setting: new})
    return {y: name(y) for y in labels}


def _takes_weights(part: Any, method: str = "fit") -> bool:
    return hasattr(part, method) and "sample_weight" in parameters_of(getattr(part, method))


def fit(model: Any, rows: Array, answers: Array, weights: Array | None) -> None:
    """Fit the model, with the weights for every part that takes them. A classifier must."""
    if weights is None:
        model.fit(rows, answers)
    elif _takes_weights(model):
        model.fit(rows, answers, sample_weight=weights)
    else:
        _require_weights(model)
        _fit_through_parts(model, rows, answers, weights)


def _require_weights(model: Any) -> None:
    for part in _parts(model):
        predictors = [inner for inner in _parts(part) if hasattr(inner, "predict")]
        if predictors == [part] and not _takes_weights(part):
            raise InvalidInputError(
                f"the fit of {brief(part)} has no sample_weight, so it cannot learn from exact "
                "weights: give m=, and it is handed samples"
            )


def _fit_through_parts(model: Any, rows: Array, answers: Array, weights: Array) -> None:
    from sklearn import config_context
    from sklearn.metrics import get_scorer
    from sklearn.pipeline import Pipeline

    # Weights go to plain steps by name, since AdaBoost takes no part in metadata routing.
    by_name = isinstance(model, Pipeline) and _takes_weights(model[-1])
    with config_context(enable_metadata_routing=not by_name):
        if by_name:
            steps = [name for name, step in model.steps if _takes_weights(step)]
            model.fit(rows, answers, **{f"{name}__sample_weight": weights for name in steps})
            return
        for part in _parts(model):
            for method in ("fit", "score"):
                if _takes_weights(part, method) and hasattr(part, f"set_{method}_request"):
                    getattr(part, f"set_{method}_request")(sample_weight=True)
            scorer: Any = getattr(part, "scoring", None)
            if hasattr(scorer, "set_score_request"):
                scorer.set_score_request(sample_weight=True)
            elif isinstance(scorer, str) and hasattr(part, "cv"):
                part.scoring = get_scorer(scorer).set_score_request(sample_weight=True)
        try:
            model.fit(rows, answers, sample_weight=weights)
        except (TypeError, NotImplementedError) as error:
            raise InvalidInputError(
                f"{brief(model)} cannot hand a sample_weight to its parts ({error}): give m=, and "
                "it is handed samples"
            ) from None
