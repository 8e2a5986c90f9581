"""A scikit-learn classifier as a learner. It needs only the estimator's `fit` and `predict`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from finite_robust.core.arguments import at_each, expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, Sample
from finite_robust.core.geometry import Cloud, Grid, Line
from finite_robust.core.labels import read_label
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array
from finite_robust.learning.learners import Learner
from finite_robust.size_limits import within

_BLOCK = 2**20
"""The most numbers to predict from at once, so that memory stays flat and Ctrl-C is heard."""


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
        rows, model = _rows(space, self.features), _for_codes(self.estimator, labels)
        width = rows(np.zeros(1, np.intp)).size
        _require_room(len(data), width, "the features of this data")
        indices, codes, options = _training_set(data, model)
        self._ask(model.fit, rows(indices), codes, **options)
        answers = np.empty(space.size, np.min_scalar_type(len(labels)))
        step = _BLOCK // width + 1
        with Progress("Predicting", space.size, "points") as progress:
            for low in range(0, space.size, step):
                block = np.arange(low, min(low + step, space.size))
                answers[block] = self._predict(model, rows(block), len(labels))
                progress.advance(len(block))
        masks = {y: bits.from_mask(answers == code) for code, y in enumerate(labels)}
        return from_disjoint(space, {y: space.region_of(mask) for y, mask in masks.items()})

    def _predict(self, model: Any, table: Array, classes: int) -> Array:
        answers = np.asarray(self._ask(model.predict, table))
        if answers.shape != (len(table),) or not np.isin(answers, range(classes)).all():
            raise BrokenPromiseError(
                f"{brief(self.estimator)} must predict a class for each point, and gave "
                f"{brief(answers)}: use a classifier, not a regressor"
            )
        return answers

    def _ask(self, method: Callable[..., Any], *arguments: Array, **options: Array) -> Any:
        try:
            return method(*arguments, **options)
        except ValueError as error:  # how scikit-learn refuses its parameters or its input
            raise InvalidInputError(f"{brief(self.estimator)} refused: {error}") from None

    def __repr__(self) -> str:
        return f"sklearn_learner({brief(self.estimator)})"


def _parameters(estimator: Any, ending: str) -> dict[str, Any]:
    """Those with this name, in the estimator or any of its parts."""
    given = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return {name: value for name, value in given.items() if name.endswith(ending)}


def _for_codes(estimator: Any, labels: Sequence[Any]) -> Any:
    """A fresh copy. It sees the labels as 0, 1, ..., so its class weights are renamed too."""
    model = deepcopy(estimator)
    for name, given in _parameters(model, "class_weight").items():
        if isinstance(given, dict):
            named = {read_label(y): weight for y, weight in given.items()}
            model.set_params(**{name: {code: named.get(y, 1) for code, y in enumerate(labels)}})
    return model


def _training_set(data: Data, model: Any) -> tuple[Array, Array, dict[str, Array]]:
    """The index and the label's number of each row, and what else `fit` is given."""
    parts = [data.weights[y] for y in data.labels]
    places = [bits.to_indices(part.support, part.size) for part in parts]
    rows, codes = np.concatenate(places), np.repeat(range(len(parts)), [*map(len, places)])
    weights = np.concatenate([part.values() for part in parts])
    if isinstance(data, Sample):
        return rows.repeat(weights.astype(np.intp)), codes.repeat(weights.astype(np.intp)), {}
    if "sample_weight" not in inspect.signature(model.fit).parameters:
        raise InvalidInputError(
            f"the fit of {brief(model)} has no sample_weight, so it cannot learn from exact "
            "weights: give m=, and it is handed samples"
        )
    # A mean of 1 keeps an estimator's regularization at its usual strength.
    scaled = weights.astype(object) * len(rows) / data.total
    return rows, codes, {"sample_weight": scaled.astype(np.float64)}


def _require_room(rows: int, width: int, what: str) -> None:
    within("entries", 64 * rows * width, f"{what}, {rows:,} × {width:,} floats, cost as much as")


@lru_cache(maxsize=1)
def _rows(space: Space, features: Callable[[Any], Any] | None) -> Callable[[Array], Array]:
    """From the indices of some points to a new array with a row of numbers for each."""
    size = space.dense_size()
    if features is not None:
        first = at_each(features, [space.point_at(0)], "features")
        _require_room(size, _table(first, space).size, "the features of this space")
        return _table(at_each(features, space, "features"), space).__getitem__
    if isinstance(space, Cloud):
        return _table(space.coordinates, space).__getitem__
    if isinstance(space, Grid | Line):
        shape = space.shape if isinstance(space, Grid) else (size,)
        strides = size // np.cumprod(shape)
        return lambda indices: (indices[:, None] // strides % shape).astype(np.float64)
    return _table(list(space), space).__getitem__


def _table(rows: Any, space: Space) -> Array:
    try:
        table = np.asarray(rows, np.float64).reshape(len(rows), -1)
        # numpy would read None as NaN, and "7" as 7.
        if table.size and rows[0] is not None and np.asarray(rows[0]).dtype.kind not in "SU":
            return table
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidInputError(
        f"an estimator needs equally many numbers for each point of {brief(space)}, and the "
        f"first has {brief(rows[0])}: give features=, a function from a point to its numbers"
    )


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
    for name, value in _parameters(copy, "random_state").items():
        if value is None:
            copy.set_params(**{name: 0})
    return _Fitter(copy, features)
