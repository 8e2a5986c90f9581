"""One step of a lesson, after its code has run, and its views."""

from __future__ import annotations

import base64
import html
import pickle
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from finite_robust.errors import TooLargeError
from finite_robust.formatting.text import plural
from finite_robust.lessons import layout
from finite_robust.lessons.evaluation import Outcome, evaluate

if TYPE_CHECKING:
    from finite_robust.display.figures import Figure

_LINES = 40


class Portable:
    """It holds functions that were typed or written as lambdas, which only cloudpickle can save."""

    def __getstate__(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


@dataclass(frozen=True, repr=False, eq=False)
class Step(Portable):
    r"""A few sentences, the code that a student could type, and what came of running it.

    >>> step = fr.demo("robust-risk")[1]
    >>> print(step.code, step.output, sep="\n")
    error = fr.risk(h, P)
    print(error)
    0
    >>> print(step.objects["error"])
    0
    """

    number: int
    """Its place in the lesson, from 0."""
    title: str
    text: str
    """What the step is about. It is true on any instance."""
    code: str
    """It takes `fr`, `Fraction` and the objects of the step before for granted."""
    reading: str
    """What the result says about this instance. It may be empty."""
    picture: str
    """The code of `figure()`. It is empty if the step has no picture."""
    _outcome: Outcome

    @property
    def objects(self) -> dict[str, Any]:
        """All the variables so far, in a new dict. `globals().update(step.objects)` gets them."""
        return dict(self._outcome.objects)

    @property
    def result(self) -> Any:
        """The value of the code's last line, or None if that only prints."""
        return self._outcome.result

    @property
    def output(self) -> str:
        """What a terminal shows for the code. The step's own views cut a long one short."""
        value = "" if self.result is None else repr(self.result)
        return (self._outcome.printed + value).rstrip("\n")

    def figure(self) -> Figure | None:
        """Run `picture`. None if there is none, or if the instance is too large to draw."""
        try:
            figure: Figure | None = evaluate(self.picture, self._outcome.objects).result
        except TooLargeError:
            return None
        return figure

    def __repr__(self) -> str:
        last = filter(
            None, [layout.filled(self.reading), self.picture and f"Picture: {self.picture}"]
        )
        heading = f"{self.number}. {self.title}"
        return layout.screen(heading, self.text, self.code, _cut(self.output), "\n".join(last))

    def _repr_html_(self) -> str:
        below = [self._result_html(), layout.paragraph(self.reading)]
        if (figure := self.figure()) is not None:
            source = f"data:image/png;base64,{base64.b64encode(figure._repr_png_()).decode()}"
            image = f'<img alt="{html.escape(self.title)}" src="{source}">'
            below += [layout.listing(self.picture), image]
        return layout.page(f"{self.number}. {self.title}", self.text, self.code, *below)

    def _result_html(self) -> str:
        shown = _cut(self.output)
        if shown != self.output or not hasattr(self.result, "_repr_html_"):
            return layout.verbatim(shown)
        return layout.verbatim(self._outcome.printed) + str(self.result._repr_html_())


def _cut(output: str) -> str:
    lines = output.split("\n")
    if len(lines) <= _LINES + 1:
        return output
    rest = f"... {plural(len(lines) - _LINES, 'more line')}, in the step's .output"
    return "\n".join([*lines[:_LINES], rest])
