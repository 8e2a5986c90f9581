"""The one widget. The browser shows HTML and reports events, and all else happens in Python."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from finite_robust.workbench.live_view import LivePage


class Widget(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    controls = traitlets.Unicode().tag(sync=True)
    body = traitlets.Unicode().tag(sync=True)

    def __init__(self, page: LivePage) -> None:
        super().__init__()
        self._page = page
        self.on_msg(self._receive)
        self.refresh()

    def _receive(self, widget: object, event: dict[str, Any], buffers: object) -> None:
        self._page.receive(event)
        self.refresh()

    def refresh(self) -> None:
        with self.hold_sync():
            self.controls, self.body = self._page.controls(), self._page.body(clickable=True)
