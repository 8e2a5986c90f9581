"""An exercise, which checks a student's answer and shows the instance on which it fails."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from types import SimpleNamespace
from typing import Any

import finite_robust as fr
from finite_robust.formatting.tables import Block, instance_blocks
from finite_robust.formatting.text import brief, readable
from finite_robust.formatting.views import Viewable
from finite_robust.lessons import layout
from finite_robust.lessons.evaluation import evaluate

_SEARCHES: list[dict[str, Any]] = [
    {"engine": "exhaustive", "points": 2},
    {"engine": "random", "examples": 300},
]


@dataclass(frozen=True, repr=False)
class Feedback(Viewable):
    """What `Exercise.check` says. It is true if the answer passed."""

    passed: bool
    text: str
    """What is wrong, or else how far the answer was checked."""
    instance: dict[str, Any] = field(default_factory=dict, hash=False)
    """The objects on which the answer fails, by name."""

    def __bool__(self) -> bool:
        return self.passed

    def _view(self) -> list[Block]:
        lines = f"{'Passed' if self.passed else 'Not yet'}: {self.text}".split("\n")
        return [*map(layout.filled, lines), *instance_blocks(self.instance)]


@dataclass(frozen=True, repr=False, eq=False)
class Exercise:
    """A task, with code that sets it up and makes a first attempt at `answer`.

    >>> exercise = fr.demo("overlap").exercises[0]
    >>> exercise.check(lambda U, x: U(x))
    Not yet: it gives {1}, and should give {0, 1}.
    point    U
    -------  ------
    0        {0, 1}
    1        {1}
    x = 1
    """

    title: str
    text: str
    code: str
    """It makes the objects that the text speaks of, and a wrong `answer` to start from."""
    solution: str
    """Code that makes a right `answer`, after `code`."""
    _judge: Callable[[SimpleNamespace], Feedback]
    """It takes the objects, with the student's `answer`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", layout.one_line(self.text))
        for name in "code", "solution":
            object.__setattr__(self, name, layout.unindented(getattr(self, name)))

    @property
    def objects(self) -> dict[str, Any]:
        """The variables that `code` makes, in a new dict."""
        return evaluate(self.code, {}).objects

    def check(self, answer: Any) -> Feedback:
        """Judge an answer. A function is tried on small instances, and then on random ones."""
        try:
            return self._judge(SimpleNamespace(**self.objects | {"answer": answer}))
        except fr.InvalidInputError as error:
            return Feedback(False, str(error))

    def __repr__(self) -> str:
        return layout.screen(f"Exercise: {self.title}", self.text, self.code)

    def _repr_html_(self) -> str:
        return layout.page(f"Exercise: {self.title}", self.text, self.code)


def tried(answer: object, fault: Callable[..., str]) -> Feedback:
    """Search for an instance on which `fault`, annotated like a claim, has something to say."""
    if not callable(answer):
        raise fr.InvalidInputError(f"the answer must be a function, not {brief(answer)}")

    # An instance in which each U(x) holds x is easier to read, so those come first.
    for reflexive in True, False:
        count = 0
        for search in _SEARCHES:
            verdict = fr.check(_faultless(fault, reflexive), **search)
            if (instance := verdict.counterexample) is not None:
                return Feedback(False, _guarded(fault, **instance), instance)
            count += verdict.tried
    return Feedback(True, f"it is right on all {count:,} instances that were tried.")


def _faultless(fault: Callable[..., str], reflexive: bool) -> Callable[..., bool]:
    @wraps(fault)
    def claim(*values: Any, **named: Any) -> bool:
        Us = [U for U in (*values, *named.values()) if isinstance(U, fr.Perturbation)]
        if reflexive and not all(U.is_reflexive() for U in Us):
            return True
        return not _guarded(fault, *values, **named)

    return claim


def _guarded(fault: Callable[..., str], /, *values: Any, **named: Any) -> str:
    """The fault, which may be that the student's function raises."""
    try:
        return fault(*values, **named)
    except Exception as error:
        return f"it raises {type(error).__name__}: {error}"


def differs(given: object, right: object) -> str:
    """The fault, if a function gave another value than the right one."""
    return "" if given == right else f"it gives {shown(given)}, and should give {shown(right)}."


def attacks_on(h: fr.Classifier, U: fr.Perturbation, data: fr.Data) -> str:
    moves = ", ".join(f"{x} → {z}" for (x, _), z in fr.attacks(h, U, data).items())
    return f"The adversary wins by {moves}."


def shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, set):
        return str(value or "∅")
    return readable(value) if isinstance(value, Fraction) else brief(value)


def as_set(given: Any) -> object:
    """A student may write a set as a region, a list or a generator."""
    return set(given) if hasattr(given, "__iter__") else given
