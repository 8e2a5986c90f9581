"""`check`: search for a counterexample to a claim."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from finite_robust.checking.assertions import PREMISES, Premises
from finite_robust.checking.claims import as_claim, callers_locals
from finite_robust.checking.effort import CheckOptions
from finite_robust.checking.judgment import INTERRUPTED, judge
from finite_robust.checking.schedule import EngineSchedule
from finite_robust.checking.tally import Tally
from finite_robust.checking.verdict import Verdict
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, duration, whole
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from concurrent.futures import Executor

_ENGINES = {
    "auto": EngineSchedule.automatically,
    "solver": EngineSchedule.symbolically,
    "exhaustive": EngineSchedule.exhaustively,
    "random": EngineSchedule.randomly,
}


def check(
    claim: Callable[..., Any],
    *,
    over: Mapping[str, Any] | None = None,
    points: int | None = None,
    seconds: Number | None = None,
    engine: Literal["auto", "solver", "exhaustive", "random"] = "auto",
    effort: Literal["full", "short"] | None = None,
    examples: int | None = None,
    rng: int | np.random.Generator | None = None,
    executor: Executor | None = None,
) -> Verdict:
    """Prove a claim or search for a counterexample, and say how far the search went.

    If the solver finds no proof, the search goes on for about 10 seconds, shared among the solver
    on small spaces, a listing of every instance, and random instances of up to 12 points.
    `seconds` sets that time, and is a deadline. `effort="short"` does a fixed, small amount of work
    instead, as a test suite wants; so does `examples`, the number of random instances. The
    environment variable FINITE_ROBUST_EFFORT sets the default effort.

    `points` asks for all instances of up to that size; if they pass the limit `instances` and no
    `seconds` are given, the larger ones are sampled. `over` gives the kinds of some arguments, or
    lists their values, and then the others range over everything on those values' space. `rng` is
    the seed (0). `executor` spreads the listing over its workers. Ctrl-C returns what is known.

    An exception in the claim is no refutation. It propagates, with the arguments in `.instance`.

    >>> def inverse_is_no_larger(U: fr.Perturbation):
    ...     return U.inverse() <= U
    >>> fr.check(inverse_is_no_larger)
    inverse_is_no_larger: refuted
    a counterexample on 2 points, and none has fewer
    point    U
    -------  ---
    0        {1}
    1        ∅
    """
    claim = as_claim(claim, callers_locals())
    if not isinstance(engine, str) or engine not in _ENGINES:
        raise InvalidInputError(f"there is no engine {brief(engine)}: use {', '.join(_ENGINES)}")
    options = CheckOptions(
        points=None if points is None else whole(points, "points", least=1),
        seconds=duration(seconds),
        examples=None if examples is None else whole(examples, "examples", least=1),
        effort=effort,
        seed=_seed(rng),
        executor=executor,
    )
    search = EngineSchedule(Tally(claim.over(over), claim.domains(over)), options)
    premises = Premises({}, claim.dropped)
    token = PREMISES.set(premises)
    try:
        _ENGINES[engine](search)
    except KeyboardInterrupt:
        search.cut_short = INTERRUPTED
    finally:
        PREMISES.reset(token)
    return judge(search, premises.seen)


def _seed(rng: int | np.random.Generator | None) -> int:
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**63))
    return 0 if rng is None else whole(rng, "rng, unless it is a numpy Generator,")
