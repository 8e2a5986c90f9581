"""A run, a round at a time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from finite_robust.display.pictures import draw, scene_of
from finite_robust.display.run_pictures import Run, read_round
from finite_robust.display.svg import svg_of
from finite_robust.workbench.live_view import Live, LivePage

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Player(Live):
    """What `fr.explore(run)` returns. In a notebook, a slider sets its `round`."""

    def __init__(self, run: Run, objects: Mapping[str, Any]) -> None:
        self.run, self.objects = run, dict(objects)
        self.round = 0
        scene_of([run], objects, round=0)  # refuses now what a notebook would fail to show

    @property
    def round(self) -> int:
        return self._round

    @round.setter
    def round(self, t: int) -> None:
        self._round = read_round(self.run, t)
        self.refresh()

    def draw(self, **options: Any) -> Figure:
        """`fr.draw` of this round."""
        return draw(self.run, round=self.round, **self.objects, **options)

    def film(self, **options: Any) -> Figure:
        """The rounds side by side, as from `fr.draw(run, round="all")`."""
        return draw(self.run, **{"round": "all", **self.objects, **options})

    def __repr__(self) -> str:
        return f"{self.run!r}\nat round {self.round}: {self.run.rounds[self.round]!r}"

    def _new_page(self) -> LivePage:
        return _Slider(self)


class _Slider:
    def __init__(self, player: Player) -> None:
        self._player, self._slid = player, player.round
        self._start, self._sets = player.round, 0

    def controls(self) -> str:
        if self._player.round != self._slid:  # it was set in a cell, so the knob has to follow
            self._start = self._slid = self._player.round
            self._sets += 1
        ends = f'min="0" max="{len(self._player.run.rounds) - 1}" value="{self._start}"'
        return (
            f'<label>round <input type="range" name="round" data-set="{self._sets}" {ends}></label>'
        )

    def body(self, clickable: bool) -> str:
        player = self._player
        return svg_of(scene_of([player.run], player.objects, player.round))

    def receive(self, event: dict[str, Any]) -> None:
        self._slid = self._player.round = int(event["value"])
