"""A lesson on one instance: a sequence of steps, each run when it is first asked for."""

from __future__ import annotations

import ast
import html
import operator
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import overload

from finite_robust.lessons.evaluation import evaluate
from finite_robust.lessons.exercise import Exercise
from finite_robust.lessons.instance import completion, read_own
from finite_robust.lessons.layout import one_line, unindented
from finite_robust.lessons.script import LessonScript, Objects, Own, StepScript
from finite_robust.lessons.step import Portable, Step


class Lesson(Portable, Sequence[Step]):
    """What `demo` returns. Its repr is an outline; `print` and a notebook show all of it.

    >>> fr.demo("robust-risk")
    robust-risk: An accurate classifier need not be robust
    0. The instance
    1. Natural risk
    2. Robust risk
    3. Where h is robust
    4. The best that any classifier can do
    Exercises: Write the robust risk; Beat the adversary
    """

    exercises: tuple[Exercise, ...]
    """Tasks for the student, which check their answers."""

    def __init__(self, script: LessonScript, given: Own) -> None:
        self.name, self.title, self.exercises = script.name, script.title, script.exercises
        self._own = read_own(script, given)
        first, *later = script.parts
        self._steps: list[Step] = []
        code = f"{completion(script, self._own)}\n{unindented(first.code)}"
        self._run(replace(first, code=code))
        instance = Objects(**self._steps[0].objects)
        self._parts = [first, *(p for p in later if p.when is None or p.when(instance))]
        if self._own:
            self[-1]  # if the instance does not fit, say so now and not in front of the class
            self._steps[0] = replace(self[0], text=f"{self[0].text} {self._whose()}")

    def _run(self, part: StepScript) -> None:
        code = unindented(part.code)
        outcome = evaluate(code, self._steps[-1].objects if self._steps else self._own)
        reading = part.reading(Objects(**outcome.objects)) if part.reading else ""
        number, text = len(self._steps), one_line(part.text)
        self._steps.append(Step(number, part.title, text, code, reading, part.picture, outcome))

    def _whose(self) -> str:
        code = "\n".join(step.code for step in self)
        nodes = ast.walk(ast.parse(re.sub(r"(?m)^X = .*", "", code)))  # lending a space is no use
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        given = ", ".join(f"`{name}`" for name in self._own)
        unused = ", ".join(f"`{name}`" for name in self._own if name not in read)
        return f"Given: {given}." + (unused and f" This lesson does not use {unused}.")

    def __len__(self) -> int:
        return len(self._parts)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"the lesson has the steps 0 to {len(self) - 1}, and no step {index}")
        place = index % len(self)
        while len(self._steps) <= place:
            self._run(self._parts[len(self._steps)])
        return self._steps[place]

    def to_notebook(self, path: str | os.PathLike[str]) -> None:
        """Write a Jupyter notebook that is ready to run, with the lecturer's objects as source.

        A function has no source that could be relied on, so a learner or a claim is pickled.
        """
        from finite_robust.lessons.ipynb import notebook_json
        from finite_robust.storage.files import read_path, replace_file

        replace_file(read_path(path), notebook_json(self, self._own).encode())

    def __getstate__(self) -> bytes:
        self[-1]  # another process could not read the source of a claim that a step defines
        return super().__getstate__()

    def __repr__(self) -> str:
        steps = (f"{number}. {part.title}" for number, part in enumerate(self._parts))
        exercises = "; ".join(exercise.title for exercise in self.exercises)
        return "\n".join([f"{self.name}: {self.title}", *steps, f"Exercises: {exercises}"])

    def __str__(self) -> str:
        return "\n\n".join([self.title, *map(repr, self), *map(repr, self.exercises)])

    def _repr_html_(self) -> str:
        parts: list[Step | Exercise] = [*self, *self.exercises]
        return "\n".join([f"<h2>{html.escape(self.title)}</h2>", *(p._repr_html_() for p in parts)])
