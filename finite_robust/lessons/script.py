"""How a lesson is written, before it meets an instance."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeAlias

from finite_robust.lessons.exercise import Exercise

Objects: TypeAlias = SimpleNamespace
"""The variables after a step, as attributes."""
Own: TypeAlias = Mapping[str, Any]
"""What the lecturer gave, by name."""
Recipe: TypeAlias = dict[str, str]
"""For each name in turn, the code that binds it."""


@dataclass(frozen=True)
class StepScript:
    """One step. Its code binds no name of the instance again."""

    title: str
    text: str
    """Sentences that are true on every instance on which the code runs."""
    code: str
    reading: Callable[[Objects], str] | None = None
    """Sentences about this instance alone. They quote numbers, and none of the user's names.
    It raises if the instance misses a premise of the lesson."""
    picture: str = ""
    """An expression for a figure. It is run only when someone looks."""
    when: Callable[[Objects], bool] | None = None
    """Whether the step belongs in the lesson, given the objects of the first step."""


@dataclass(frozen=True)
class LessonScript:
    """A lesson. The code that completes the instance is put in front of its first part."""

    name: str
    title: str
    defaults: Recipe
    """The instance that shows the mechanism."""
    derive: Callable[[Own], Recipe]
    """The rest of an instance, from the space X and any of the lecturer's objects."""
    parts: tuple[StepScript, ...]
    exercises: tuple[Exercise, ...]
    """They bring their own objects, whatever the instance of the lesson is."""
    numbers: Recipe = field(default_factory=dict)
    takes: tuple[str, ...] = ()
    """What the lecturer may give, beside the numbers and the objects that all lessons take."""
    any_adversary: bool = False
    """Whether the default classifiers and data make sense under any U on their space."""
