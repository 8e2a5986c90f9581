"""One step of a lesson, after its code has run, and its views."""

from __future__ import annotations

import base64
import html
import re
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from finite_robust.errors import TooLargeError
from finite_robust.formatting.text import plural
from finite_robust.lessons.running import Outcome, evaluate

if TYPE_CHECKING:
    from finite_robust.display.figures import Figure

_WIDTH, _LINES = 80, 40


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    r"""A few sentences, the code that a student could type, and what came of running it.

    >>> step = fr.demo("robust-risk")[1]
    >>> print(step.code, step.output, sep="\n")
    error = fr.risk(h, P)
    print(error)
    0
    >>> step.objects["error"]
    Fraction(0, 1)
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
        heading = f"{self.number}. {self.title}"
        blocks = [
            f"{heading}\n{'=' * len(heading)}",
            _filled(self.text),
            textwrap.indent(self.code, "    "),
            _cut(self.output),
            _filled(self.reading),
            self.picture and f"Picture: {self.picture}",
        ]
        return "\n\n".join(filter(None, blocks))

    def _repr_html_(self) -> str:
        blocks = [f"<h3>{self.number}. {html.escape(self.title)}</h3>", _paragraph(self.text)]
        blocks += [_source(self.code), self._result_html(), _paragraph(self.reading)]
        if (figure := self.figure()) is not None:
            source = f"data:image/png;base64,{base64.b64encode(figure._repr_png_()).decode()}"
            blocks += [
                _source(self.picture),
                f'<img alt="{html.escape(self.title)}" src="{source}">',
            ]
        # The classes keep MathJax from reading a name's $ as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'

    def _result_html(self) -> str:
        shown = _cut(self.output)
        if shown != self.output or not hasattr(self.result, "_repr_html_"):
            return _verbatim(shown)
        return _verbatim(self._outcome.printed) + str(self.result._repr_html_())


def _cut(output: str) -> str:
    lines = output.split("\n")
    if len(lines) <= _LINES + 1:
        return output
    rest = f"... {plural(len(lines) - _LINES, 'more line')}, in the step's .output"
    return "\n".join([*lines[:_LINES], rest])


def _filled(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def _paragraph(text: str) -> str:
    marked = re.sub("`(.+?)`", r"<code>\1</code>", html.escape(text))
    return marked and f"<p>{marked}</p>"


def _source(code: str) -> str:
    style = "border-left: 3px solid #888; padding-left: 1em"
    return f'<pre style="{style}"><code>{html.escape(code)}</code></pre>'


def _verbatim(text: str) -> str:
    return text and f"<pre>{html.escape(text)}</pre>"
