"""Every way through a claim, with the conditions that lead there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from finite_robust.checking.claims import Claim
from finite_robust.checking.solver import trace as tracing
from finite_robust.checking.solver.guard import place_of, watching
from finite_robust.checking.solver.objects import SymbolicSpace
from finite_robust.checking.solver.terms import Terms
from finite_robust.checking.solver.trace import Trace, Unsupported
from finite_robust.checking.solver.unknowns import Case
from finite_robust.errors import UnmetPremiseError


@dataclass(frozen=True)
class Path:
    conditions: tuple[tracing.Literal, ...]
    end: Literal["true", "false", "unmet", "lost"]
    """A lost path raised an error or left the algebra. A proof must show that nothing takes it."""
    note: str = ""
    """The premise that was not met, or why the path was lost."""


def paths(claim: Claim, function: Callable[..., Any], case: Case) -> Iterator[Path]:
    """Run the function again for each other answer, depth first. The paths cover every instance."""
    terms = Terms()
    scripts: list[list[tracing.Literal]] = [[]]
    while scripts:
        script = scripts.pop()
        path = _follow(claim, function, case, Trace(terms, script))
        for i in range(len(script), len(path.conditions)):
            scripts.append([*path.conditions[:i], (path.conditions[i][0], False)])
        # A run that strayed from its script must still answer for all that the script covers.
        followed = len(path.conditions) >= len(script)
        yield path if followed else Path(tuple(script), "lost", path.note)


def _follow(claim: Claim, function: Callable[..., Any], case: Case, trace: Trace) -> Path:
    space = SymbolicSpace(trace)
    values = case.values(lambda unknown: unknown.symbolic(space))
    end: Literal["true", "false", "unmet", "lost"] = "lost"
    note = ""
    try:
        with watching(trace):
            result = function(*values)
        end = "true" if claim.conclusion(result) else "false"
    except UnmetPremiseError as premise:
        end, note = "unmet", str(premise.args[0])
    except Unsupported as stop:
        if stop.args[0] == trace.obstacle:
            trace.obstacle += place_of(stop)
    except Exception as error:
        note = f"it raises {type(error).__name__} on symbolic objects{place_of(error)}"
    finally:
        trace.close()
    conditions = tuple(trace.answers.items())
    return (
        Path(conditions, "lost", trace.obstacle) if trace.obstacle else Path(conditions, end, note)
    )
