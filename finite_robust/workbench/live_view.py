"""How an object that changes shows itself in a notebook: as a widget, or else as it now stands."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from finite_robust.workbench.widget import Widget

_INSTALL = "<p>To make this clickable, run <code>%pip install anywidget</code> and reload.</p>"


class LivePage(Protocol):
    """Two pieces of HTML. The controls are apart so that a slider is not redrawn as it moves."""

    def controls(self) -> str: ...

    def body(self, clickable: bool) -> str: ...

    def receive(self, event: dict[str, Any]) -> None: ...


class Live:
    _widget: Widget | None = None

    def _new_page(self) -> LivePage:
        raise NotImplementedError

    def refresh(self) -> None:
        """Bring the notebook's picture up to date. Each edit does this."""
        if self._widget is not None:
            self._widget.refresh()

    def _repr_html_(self) -> str:
        return self._new_page().body(clickable=False) + _INSTALL * (not find_spec("anywidget"))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not find_spec("anywidget"):
            return None
        from finite_robust.workbench.widget import Widget

        self._widget = self._widget or Widget(self._new_page())
        data, metadata = self._widget._repr_mimebundle_(**options) or ({}, {})
        return {**data, "text/plain": repr(self)}, metadata
