"""A scikit-learn classifier as a learner. It needs only the estimator's `fit` and `predict`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from finite_robust.core.arguments import at_each, expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, Sample
from finite_robust.core.geometry import Cloud, Grid
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array
from finite_robust.learning.learners import Learner
from finite_robust.text import brief


@dataclass(frozen=True, repr=False)
class _Fitter:
    estimator: Any
    features: Callable[[Any], Any] | None

    def __call__(self, data: Data) -> Classifier:
        space, labels = expect(data, Data, "the data").space, data.labels
        if not labels:
            raise InvalidInputError("the sample is empty, so there is nothing to fit")
        if len(labels) == 1:  # many estimators refuse a single class
            return from_disjoint(space, {labels[0]: space.everything()})
        table, model = _table(space, self.features), deepcopy(self.estimator)
        rows, codes, options = _training_set(data, model)
        model.fit(table[rows], codes, **options)
        answers = np.asarray(model.predict(table.copy()))  # a scaler may work in place
        if answers.shape != (len(table),) or not np.isin(answers, range(len(labels))).all():
            raise BrokenPromiseError(
                f"{brief(self.estimator)} must predict a class for each point, and gave "
                f"{brief(answers)}: use a classifier, not a regressor"
            )
        masks = {y: bits.from_mask(answers == code) for code, y in enumerate(labels)}
        return from_disjoint(space, {y: space._region(mask) for y, mask in masks.items()})

    def __repr__(self) -> str:
        return f"sklearn_learner({brief(self.estimator)})"


def _training_set(data: Data, model: Any) -> tuple[Array, Array, dict[str, Array]]:
    """The index and the label's number of each row, and what else `fit` is given."""
    parts = [dict(data._parts[y].items()) for y in data.labels]
    rows = np.concatenate([np.fromiter(part, np.intp) for part in parts])
    codes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    weights = [weight for part in parts for weight in part.values()]
    if isinstance(data, Sample):
        return rows.repeat(weights), codes.repeat(weights), {}
    if "sample_weight" not in inspect.signature(model.fit).parameters:
        raise InvalidInputError(
            f"the fit of {brief(model)} has no sample_weight, so it cannot learn from exact "
            "weights: give m=, and it is handed samples"
        )
    # A mean of 1 keeps an estimator's regularization at its usual strength.
    scaled = [weight * len(rows) / data._total for weight in weights]
    return rows, codes, {"sample_weight": np.array(scaled)}


@lru_cache(maxsize=1)
def _table(space: Space, features: Callable[[Any], Any] | None) -> Array:
    """A row of numbers for each point."""
    size = space._dense_size()
    if features is None and isinstance(space, Grid):
        return np.indices(space._shape, np.float64).reshape(-1, size).T
    if features is not None:
        rows: Any = at_each(features, space, "features")
    else:
        rows = space._coordinates if isinstance(space, Cloud) else list(space)
    try:
        return np.array(rows, np.float64).reshape(size, -1)
    except (TypeError, ValueError):
        raise InvalidInputError(
            f"an estimator needs equally many numbers for each point of {brief(space)}, and the "
            f"first has {brief(rows[0])}: give features=, a function from a point to its numbers"
        ) from None


def sklearn_learner(estimator: Any, *, features: Callable[[Any], Any] | None = None) -> Learner:
    """The learner that fits a fresh copy of a scikit-learn classifier, and labels the whole space.

    A point's features are its coordinates on a line, grid, cube or point cloud, or else
    `features(point)`. Exact weights become a `sample_weight` in floats; the algorithms still
    compute the answer's error exactly. Each `random_state` that is None is set to 0, since a
    learner must be a function of its data. Data with one label gives the constant classifier.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> stump, X = fr.sklearn_learner(DecisionTreeClassifier(max_depth=1)), fr.line(6)
    >>> print(stump(fr.Sample(X, [(0, "-"), (3, "+")])))
    --++++
    """
    if isinstance(estimator, type) or not all(hasattr(estimator, f) for f in ("fit", "predict")):
        raise InvalidInputError(
            "give an estimator with fit and predict, such as DecisionTreeClassifier(max_depth=2), "
            f"not {brief(estimator)}"
        )
    if features is not None and not callable(features):
        raise InvalidInputError(
            f"features is a function from a point to its numbers, not {brief(features)}; "
            "fr.point_cloud makes a space from a table"
        )
    copy = deepcopy(estimator)
    if hasattr(copy, "get_params"):
        unset = (name for name, value in copy.get_params().items() if value is None)
        copy.set_params(**{name: 0 for name in unset if name.endswith("random_state")})
    return _Fitter(copy, features)
