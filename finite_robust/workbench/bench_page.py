"""A workbench as HTML: its buttons, its picture, and the claim's reason beside it."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any

from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.measure import Measure
from finite_robust.display.palette import BLUE
from finite_robust.display.pictures import scene_of
from finite_robust.display.scene import Node, Polyline, extent, rectangle
from finite_robust.display.strips import NAMED, strip
from finite_robust.display.svg import svg_of
from finite_robust.errors import FiniteRobustError
from finite_robust.exact import fraction, rate
from finite_robust.formatting.text import brief, readable
from finite_robust.workbench.clicks import Click, Editor

if TYPE_CHECKING:
    from finite_robust.workbench.bench import Workbench

_HINT = (
    "Click a cell to flip it. Click an x and then a z to toggle that edge. Click a bar and then "
    "another place to move mass. In a sample, a click adds an example and a shift-click drops one."
)
_BUTTONS = "undo", "shrink", "add point", "drop point", "Python", "TikZ"


class BenchPage:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._editor = bench, Editor(bench)
        self._refusal = self._language = ""
        self._margin = 0.0

    def receive(self, event: dict[str, Any]) -> None:
        self._refusal = ""
        try:
            self._act(event["action"], event.get("value"), event)
        except FiniteRobustError as error:
            self._refusal = str(error)

    def _act(self, action: str, value: Any, event: dict[str, Any]) -> None:
        bench, editor = self._bench, self._editor
        if action not in ("click", "drop point", "step"):
            editor.picked = None
        match action:
            case "click":
                editor.click(Click(*value), event.get("shift", False))
            case "step":
                editor.step = rate(value, "the mass to move", one=True)
            case "number":
                bench[event["argument"]] = _typed_number(value, bench[event["argument"]])
            case "point" if bench.space:
                bench[event["argument"]] = bench.space.point_at(int(value))
            case "add member":
                editor.add_member(value)
            case "drop member":
                editor.drop_member(value)
            case "Python" | "TikZ":
                self._language = "" if self._language == action else action
            case _:
                edits = {"undo": bench.undo, "shrink": bench.shrink, "add point": bench.add_point}
                (edits | {"drop point": editor.drop_point})[action]()

    def controls(self) -> str:
        parts = [_button(name, name) for name in _BUTTONS]
        if any(isinstance(thing, Measure) for thing in self._editor.rows().values()):
            parts.append(_field("a click moves", "step", "", self._editor.step))
        return "".join(parts + [self._control(*item) for item in self._bench.instance.items()])

    def _control(self, name: str, value: Any) -> str:
        space = self._bench.space
        if name in self._bench.point_arguments:
            if not space or space.size > NAMED or value not in space:
                return ""
            options = (
                f'<option value="{i}"{" selected" * (x == value)}>{escape(brief(x))}</option>'
                for i, x in enumerate(space)
            )
            menu = (
                f'<select name="point" data-argument="{escape(name)}">{"".join(options)}</select>'
            )
            return f"<label>{escape(name)} = {menu}</label>"
        if isinstance(value, Fraction) or type(value) is int:
            return _field(f"{name} =", "number", name, value)
        if isinstance(value, HypothesisClass) or (isinstance(value, list) and value):
            return _button("add member", f"longer {name}", name) + _button(
                "drop member", f"shorter {name}", name
            )
        return ""

    def body(self, clickable: bool) -> str:
        bench = self._bench
        try:
            picture = self._picture(clickable)
            code = {"Python": bench.to_python, "TikZ": bench.to_tikz}.get(self._language, str)()
        except FiniteRobustError as error:
            picture, code = _tag("p", "refusal", str(error)), ""
        words = [
            _tag("strong", f"status {bench.status}", bench.heading()),
            _tag("pre", "why", bench.why),
            _tag("pre", "risks", "\n".join(f"{k} = {readable(v)}" for k, v in bench.risks.items())),
            _tag("p", "refusal", self._refusal),
            _tag("p", "hint", _HINT * ("data-node" in picture)),
            _tag("pre", "code", code),
        ]
        return f'{picture}<div class="words tex2jax_ignore mathjax_ignore">{"".join(words)}</div>'

    def _picture(self, clickable: bool) -> str:
        editor, exhibit = self._editor, self._bench.exhibit()
        if (board := exhibit.board()) is None:
            return _tag("p", "values", exhibit.words()[0])
        if board.space.size > NAMED:
            return svg_of(scene_of([self._bench], {}))
        slots = editor.labels() if clickable else ()
        scene = strip(replace(board, title="", notes=(), colored=False, slots=slots))
        nodes = {item: Click(*item[1:]) for item in scene if clickable and isinstance(item, Node)}
        picked = [node.box for node, click in nodes.items() if click == editor.picked]
        scene += [rectangle(box, BLUE)._replace(width=0.08) for box in picked]
        # Rows come and go. The margins never narrow, so that the points stay under the pointer.
        self._margin = min(self._margin, extent(scene).left)
        scene.append(Polyline([(self._margin, 0.2), (0, 0.2)], stroke=None))
        buttons = {node: said for node, click in nodes.items() if (said := editor.meaning(click))}
        return svg_of(scene, buttons)


def _typed_number(text: str, old: Fraction | int) -> Fraction | int:
    number = fraction(text, "the value")
    return int(number) if type(old) is int and number.denominator == 1 else number


def _tag(name: str, kind: str, text: str) -> str:
    return f'<{name} class="{kind}">{escape(text)}</{name}>' if text else ""


def _button(action: str, label: str, value: str = "") -> str:
    return f'<button name="{action}" value="{escape(value)}">{escape(label)}</button>'


def _field(label: str, action: str, argument: str, value: Fraction | int) -> str:
    about = (
        f'name="{action}" data-argument="{escape(argument)}" value="{readable(Fraction(value))}"'
    )
    return f'<label>{escape(label)} <input type="text" {about}></label>'
