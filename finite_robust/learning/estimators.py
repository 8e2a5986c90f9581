"""A scikit-learn classifier as a learner. It needs only the estimator's `fit` and `predict`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from finite_robust.core.arguments import at_each, expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, Sample
from finite_robust.core.geometry import Cloud, Grid, Line
from finite_robust.core.labels import in_order, read_label
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, FiniteRobustError, InvalidInputError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array
from finite_robust.learning.estimator_setup import (
    Names,
    fit,
    fixed_global_seed,
    name_labels,
    seeded,
    unfitted,
)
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
        model = unfitted(self.estimator)
        # Many estimators refuse a single class. A frozen one has its classes already.
        if len(labels) == 1 and not hasattr(model, "classes_"):
            return from_disjoint(space, {labels[0]: space.everything()})
        rows = _rows(space, self.features)
        width = rows(np.zeros(1, np.intp)).size
        _require_room(len(data), width, "the features of this data")
        names = name_labels(model, labels)
        indices, answers, weights = _training_set(data, names)
        try:
            with fixed_global_seed():
                fit(model, rows(indices), answers, weights)
                return self._classifier(model, space, names, _BLOCK // width + 1)
        except FiniteRobustError:
            raise
        except ValueError as error:  # how scikit-learn refuses its parameters or its input
            raise InvalidInputError(f"{brief(self.estimator)} refused: {error}") from None

    def _classifier(self, model: Any, space: Space, names: Names, step: int) -> Classifier:
        """The fitted model's prediction at each point."""
        labels = {name: read_label(name) for name in getattr(model, "classes_", ())}
        labels |= {name: y for y, name in names.items()}
        rows, codes = _rows(space, self.features), np.zeros(space.size, np.int32)
        with Progress("Predicting", space.size, "points") as progress:
            for low in range(0, space.size, step):
                block = np.arange(low, min(low + step, space.size))
                answers = np.asarray(model.predict(rows(block)))
                for code, name in enumerate(labels if answers.shape == block.shape else (), 1):
                    codes[block[answers == name]] = code
                if not codes[block].all():
                    raise BrokenPromiseError(
                        f"{brief(self.estimator)} must predict a class for each point, and gave "
                        f"{brief(answers)}: use a classifier, not a regressor"
                    )
                progress.advance(len(block))
        masks = {y: bits.from_mask(codes == code) for code, y in enumerate(labels.values(), 1)}
        return from_disjoint(space, {y: space.region_of(masks[y]) for y in in_order(masks)})

    def __repr__(self) -> str:
        return f"sklearn_learner({brief(self.estimator)})"


def _training_set(data: Data, names: Names) -> tuple[Array, Array, Array | None]:
    """Each example's index, label and weight, in the data's order. A sample repeats its rows."""
    parts = [data.weights[y] for y in names]
    places = [bits.to_indices(part.support, part.size) for part in parts]
    indices, answers = np.concatenate(places), np.repeat([*names.values()], [*map(len, places)])
    order = indices.argsort(kind="stable")
    weights = np.concatenate([part.values() for part in parts])[order]
    if isinstance(data, Sample):
        order = order.repeat(weights.astype(np.intp))
        return indices[order], answers[order], None
    # A mean of 1 keeps an estimator's regularization at its usual strength.
    scaled = weights.astype(object) * len(order) / data.total
    return indices[order], answers[order], scaled.astype(np.float64)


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
    `features(point)`. The estimator is cloned, so it forgets any earlier fit, and it sees the
    examples in the data's order, under their own labels. Exact weights become a `sample_weight` in
    floats, for each part that takes one; the algorithms still compute the answer's error exactly.
    A learner must be a function of its data, so each `random_state` that is None is set to 0, or
    to 1, 2, ... in further parts of the same type. Data with one label gives a constant.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> stump, X = fr.sklearn_learner(DecisionTreeClassifier(max_depth=1)), fr.line(6)
    >>> print(stump(fr.Sample(X, [(0, "-"), (3, "+")])))
    --++++
    """
    # A stacking classifier has no `predict` of its own until it is fitted, but its class has.
    predicts = hasattr(estimator, "predict") or hasattr(type(estimator), "predict")
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and predicts):
        raise InvalidInputError(
            "give an estimator with fit and predict, such as DecisionTreeClassifier(max_depth=2), "
            f"not {brief(estimator)}"
        )
    if features is not None and not callable(features):
        raise InvalidInputError(
            f"features is a function from a point to its numbers, not {brief(features)}; "
            "fr.point_cloud makes a space from a table"
        )
    return _Fitter(seeded(unfitted(estimator)), features)
