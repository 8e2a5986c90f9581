"""Reading the lecturer's own objects, and writing the code for the rest of the instance."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from finite_robust.core.arguments import read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import rate, whole
from finite_robust.formatting.text import brief
from finite_robust.lessons.evaluation import evaluate
from finite_robust.lessons.layout import unindented
from finite_robust.lessons.script import LessonScript, Own

_KINDS: dict[str, tuple[type, str]] = {
    "X": (Space, "a space, such as fr.line(8)"),
    "U": (Perturbation, "a Perturbation, such as fr.ball(X, 1)"),
    "h": (Classifier, "a Classifier"),
    "c": (Classifier, "a Classifier"),
    "H": (HypothesisClass, "a HypothesisClass, such as fr.intervals(X)"),
    "D": (Distribution, "a Distribution with no labels (labeled data is P)"),
    "P": (Data, "labeled data (a distribution with no labels is D)"),
    "S": (Sample, "a Sample (a labeled distribution is P)"),
}
_NUMBERS: dict[str, Callable[[Any, str], Any]] = {
    "beta": lambda value, name: rate(value, name, one=True),
    "epsilon": rate,
    "delta": rate,
    "k": lambda value, name: whole(value, name, least=1),
    "m": whole,
    "seed": whole,
}


def names_taken(script: LessonScript) -> tuple[str, ...]:
    """All that a lecturer may give to this lesson."""
    return (*_KINDS, *script.takes, *script.numbers)


def read_own(script: LessonScript, given: Own) -> dict[str, Any]:
    """The lecturer's objects, each of its kind and all on one space."""
    for name in given:
        if name not in names_taken(script):
            raise InvalidInputError(
                f"the lesson {script.name!r} takes no {brief(name)}: "
                f"give any of {', '.join(names_taken(script))}"
            )
    own = {name: _read(name, value) for name, value in given.items()}
    spaces = list(_spaces(own).items())
    for name, space in spaces[1:]:
        if space != spaces[0][1]:
            raise InvalidInputError(
                f"{spaces[0][0]} is {brief(spaces[0][1])} and {name} is {brief(space)}: build all "
                "the objects on one space; the order of the points counts"
            )
    return own


def _read(name: str, value: Any) -> Any:
    if name in _NUMBERS:
        return _NUMBERS[name](value, name)
    if name == "distributions":
        if isinstance(value, Data) or not (listed := read_collection(value, name)):
            raise InvalidInputError("distributions must list one or more labeled distributions")
        return [_checked("each of the distributions", P, *_KINDS["P"]) for P in listed]
    if name in _KINDS:
        return _checked(name, value, *_KINDS[name])
    if not callable(value) or hasattr(value, "space"):
        raise InvalidInputError(f"{name} must be a function, not {brief(value)}")
    return value


def _checked(name: str, value: Any, kind: type, wanted: str) -> Any:
    if not isinstance(value, kind):
        raise InvalidInputError(f"{name} must be {wanted}, not {brief(value)}")
    if isinstance(value, Sample | HypothesisClass) and not value:
        raise InvalidInputError(f"{name} is empty, which leaves a lesson nothing to show")
    return value


def _spaces(own: Own) -> dict[str, Space]:
    """The space of each object, by the code that gives it."""
    spaces = {"X": own["X"]} if "X" in own else {}
    spaces |= {f"{name}.space": own[name].space for name in own if name in _KINDS and name != "X"}
    listed = enumerate(own.get("distributions", ()))
    return spaces | {f"distributions[{i}].space": P.space for i, P in listed}


def completion(script: LessonScript, own: Own) -> str:
    """The code that binds each name of the instance that the lecturer left out."""
    recipe = script.defaults
    if not _defaults_fit(script, own):
        source, X = next(iter(_spaces(own).items()))
        recipe = {"X": f"X = {source}", **script.derive({**own, "X": X})}
    missing = (code for name, code in (script.numbers | recipe).items() if name not in own)
    return "\n".join(unindented(code) for code in missing)


def _defaults_fit(script: LessonScript, own: Own) -> bool:
    if not (spaces := _spaces(own)):
        return True
    unlabeled = spaces.keys() <= {"X", "U.space"}
    if not (script.any_adversary and unlabeled):
        return False
    return bool(evaluate(script.defaults["X"], {}).objects["X"] == next(iter(spaces.values())))
