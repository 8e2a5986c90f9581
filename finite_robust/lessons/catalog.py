"""The list of lessons, and the way to start one."""

from __future__ import annotations

from typing import Any

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.lessons.lesson import Lesson
from finite_robust.lessons.script import LessonScript
from finite_robust.lessons.topics import (
    alpha_boost_lesson,
    counterexamples_lesson,
    lower_bounds_lesson,
    mistake_oracle_lesson,
    overlap_lesson,
    roboost_lesson,
    robust_risk_lesson,
    robustify_lesson,
)

_COURSE = (
    *(robust_risk_lesson, overlap_lesson, roboost_lesson, alpha_boost_lesson, robustify_lesson),
    *(mistake_oracle_lesson, lower_bounds_lesson, counterexamples_lesson),
)
_SCRIPTS: dict[str, LessonScript] = {topic.SCRIPT.name: topic.SCRIPT for topic in _COURSE}


class Titles(dict[str, str]):
    """The title of each lesson, by its name. It prints a line for each."""

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        return "\n".join(f"{name:{width}}  {title}" for name, title in self.items())


def demos() -> dict[str, str]:
    """The names of the lessons, in the order of a course, with their titles.

    >>> list(fr.demos())[:3]
    ['robust-risk', 'overlap', 'roboost']
    """
    return Titles({name: script.title for name, script in _SCRIPTS.items()})


def script_of(name: str) -> LessonScript:
    if not isinstance(name, str) or name not in _SCRIPTS:
        raise InvalidInputError(f"there is no lesson {brief(name)}: use {', '.join(_SCRIPTS)}")
    return _SCRIPTS[name]


def demo(name: str, /, **own_objects: Any) -> Lesson:
    """A lesson of `demos()`: a sequence of steps, each with its text, code, result and objects.

    Its `.exercises` check a student's answers.

    Give any of the space `X`, the adversary `U`, a classifier `h`, a class `H`, labeled data `P`
    or `S`, or a distribution `D` and a concept `c`; the first step builds the rest. Some lessons
    also take a `learner`, a `claim`, `distributions` or numbers such as `epsilon`. On your objects
    the whole lesson is run at once, so that it raises here if they do not meet its premises.

    >>> X = fr.line(6)
    >>> lesson = fr.demo("robust-risk", h=fr.Classifier(X, "aaabbb"))
    >>> print(lesson[2].objects["robust"], lesson[2].objects["attacks"])
    1/3 {(2, 'a'): 3, (3, 'b'): 2}
    """
    return Lesson(script_of(name), own_objects)
