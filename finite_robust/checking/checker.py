"""`check`: search for a counterexample to a claim."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from finite_robust.checking.claims import as_claim, callers_locals
from finite_robust.checking.judgment import INTERRUPTED, judge
from finite_robust.checking.search import Options, Search
from finite_robust.checking.tally import Tally
from finite_robust.checking.verdict import Verdict
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, duration, whole
from finite_robust.formatting.text import brief

if TYPE_CHECKING:
    from concurrent.futures import Executor

_ENGINES = {
    "auto": Search.automatically,
    "solver": Search.symbolically,
    "exhaustive": Search.exhaustively,
    "random": Search.randomly,
}


def check(
    claim: Callable[..., Any],
    *,
    over: Mapping[str, Any] | None = None,
    points: int | None = None,
    seconds: Number | None = None,
    engine: Literal["auto", "solver", "exhaustive", "random"] = "auto",
    examples: int | None = None,
    rng: int | np.random.Generator | None = None,
    executor: Executor | None = None,
) -> Verdict:
    """Prove a claim or search for a counterexample, and say how far the search went.

    The solver goes first, if the claim stays inside the algebra of regions and masses. Otherwise
    every small instance is tried, smallest first, and then random ones of up to 12 points.

    `points` asks for all instances of up to that size; if they pass the limit `instances` and no
    `seconds` are given, the larger ones are sampled. `over` lists the values of some arguments,
    and the others range over everything on those values' space. `seconds` is a deadline, and
    without `points` an undecided search goes on until then. `examples` is the number of random
    instances (200), and `rng` their seed (0). `executor` spreads the exhaustive search over its
    workers. Ctrl-C returns what is known so far.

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
    options = Options(
        points=None if points is None else whole(points, "points", least=1),
        seconds=duration(seconds),
        examples=None if examples is None else whole(examples, "examples", least=1),
        seed=_seed(rng),
        executor=executor,
    )
    search = Search(Tally(claim, claim.domains(over)), options)
    try:
        _ENGINES[engine](search)
    except KeyboardInterrupt:
        search.cut_short = INTERRUPTED
    return judge(search)


def _seed(rng: int | np.random.Generator | None) -> int:
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**63))
    return 0 if rng is None else whole(rng, "rng, unless it is a numpy Generator,")
