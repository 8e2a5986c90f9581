"""Annotations for the arguments of a claim that have no class of their own."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.errors import InvalidInputError

if TYPE_CHECKING:
    Point: TypeAlias = Hashable
    PartialClassifier: TypeAlias = Classifier
else:

    class Point:
        """In a claim, `x: fr.Point` ranges over the points of the space.

        >>> def stays(U: fr.Perturbation, x: fr.Point):
        ...     return x in U(x)
        >>> fr.check(stays).counterexample["x"]
        0
        """

        def __new__(cls, *args: Any, **kwargs: Any) -> NoReturn:
            raise InvalidInputError("fr.Point is an annotation: any hashable value can be a point")

    class PartialClassifier:
        """In a claim, `f: fr.PartialClassifier` ranges over the classifiers that may abstain.

        >>> def answers(f: fr.PartialClassifier):
        ...     return not f.region(fr.ABSTAIN)
        >>> print(fr.check(answers).counterexample["f"])
        ⊥
        """

        def __new__(cls, *args: Any, **kwargs: Any) -> NoReturn:
            raise InvalidInputError(
                "fr.PartialClassifier is an annotation: "
                "build one with fr.Classifier, and fr.ABSTAIN among its answers"
            )


LABELED_KINDS = Classifier, PartialClassifier, HypothesisClass, Data
