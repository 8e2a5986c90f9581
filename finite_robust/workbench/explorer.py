"""`explore`, the way in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, overload

from finite_robust.checking.claims import as_claim, callers_locals
from finite_robust.checking.verdict import Verdict, to_explore
from finite_robust.display.run_pictures import Run
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.workbench.bench import Workbench
from finite_robust.workbench.player import Player
from finite_robust.workbench.starting_values import completed


@overload
def explore(subject: Run, /, **objects: Any) -> Player: ...
@overload
def explore(
    subject: Callable[..., Any] | Verdict | Mapping[str, Any] | None = None, /, **objects: Any
) -> Workbench: ...
def explore(subject: Any = None, /, *unnamed: Any, **objects: Any) -> Workbench | Player:
    """A workbench, which keeps a claim beside an instance and rechecks it after each edit.

    The keywords are the claim's arguments. One that is left out starts as a plain object of its
    kind. A verdict opens with its counterexample. With no claim, the workbench shows the risks of
    the objects. A run opens as a slider over its rounds, with any other objects beside it.

    In a notebook the picture can be clicked, if the package anywidget is installed.

    >>> X = fr.line(3)
    >>> bench = fr.explore(lambda U: U.is_symmetric(), U=fr.ball(X, 1))
    >>> bench["U"] = bench["U"].with_edge(0, 2)
    >>> print(bench.why)
    U.is_symmetric() is false
      0 → 2 is an edge, and 2 → 0 is not
    """
    if unnamed:
        raise InvalidInputError(f"give {brief(unnamed[0])} a name, as in fr.explore(U=U, h=h)")
    if isinstance(subject, Run):
        return Player(subject, objects)
    if isinstance(subject, Verdict):
        bench = Workbench(*to_explore(subject))
        if objects:
            bench.update(**objects)
        return bench
    if subject is None or isinstance(subject, Mapping):
        return Workbench(None, {**(subject or {}), **objects})
    if not callable(subject) or hasattr(subject, "space"):
        raise InvalidInputError(
            f"explore takes a claim, a verdict or a run, not {brief(subject)}. "
            "Objects go by name: fr.explore(U=U, h=h)"
        )
    claim = as_claim(subject, callers_locals())
    return Workbench(claim, *completed(claim, objects))
