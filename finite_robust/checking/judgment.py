"""From what a search did to its outcome."""

from __future__ import annotations

from fractions import Fraction
from time import monotonic

from finite_robust.checking.scope import describe
from finite_robust.checking.search import Search
from finite_robust.checking.verdict import Outcome, Verdict

INTERRUPTED = "interrupted"


def judge(search: Search) -> Verdict:
    tally, solving, outcome = search.tally, search.solving, _outcome(search)
    finished = search.enumeration.finished
    points = max(finished[-1].points if finished else 0, search.ruled_out)
    engine, smallest = search.engine, False
    if tally.counterexample is not None:
        points = tally.points_of(tally.counterexample)
        # A drawn class may fail by its order, and then the listing has ruled nothing out.
        by_order = search.in_one_order and engine == "random"
        smallest = points == 1 or (points == search.ruled_out + 1 and not by_order)
    elif outcome == "sampled" and search.sampling is not None:
        points, engine = max(points, search.sampling.largest), "random"
    elif outcome == "unrefuted" and _solver_went_further(search):
        points, engine = search.ruled_out, "solver"
    shown = tally.counterexample or (tally.tightest[1] if tally.tightest else None)
    return Verdict(
        claim=tally.claim.name,
        outcome=outcome,
        scope=describe(search, outcome, points, smallest),
        engine=engine,
        points=points,
        tried=tally.tried,
        met=tally.met,
        seconds=monotonic() - search.start,
        counterexample=None if tally.counterexample is None else tally.named(tally.counterexample),
        space=None if shown is None else tally.space_of(shown),
        marked={} if shown is None else tally.marked(shown),
        smallest=smallest,
        violated=tally.violated,
        tightest=tally.tightest[0] if tally.tightest else None,
        tightest_instance=tally.named(tally.tightest[1]) if tally.tightest else None,
        least_bound=Fraction(*tally.least_bound) if tally.tightest else None,
        interrupted=search.cut_short == INTERRUPTED,
        no_proof_because=solving.obstacle if solving else "",
        _whole=outcome == "unrefuted" and search.bounded,
        _proof=tuple(solving.proof or ()) if solving else (),
    )


def _solver_went_further(search: Search) -> bool:
    """Whether the solver covered sizes that no listing did, with the premises met on them."""
    solving = search.solving
    if solving is None or not solving.covered or not solving.tally.met:
        return False
    enough = solving.covered >= (search.options.points or 1)
    return enough and solving.covered >= len(search.enumeration.finished)


def _outcome(search: Search) -> Outcome:
    tally, enumeration, solving = search.tally, search.enumeration, search.solving
    if tally.counterexample is not None:
        return "refuted"
    if search.cut_short:
        return "inconclusive"
    if solving is not None and solving.proof is not None:
        return "proved" if tally.met else "vacuous"
    if _solver_went_further(search):
        return "unrefuted"
    sampled = search.sampling is not None and search.sampling.tried
    if not enumeration.finished and not sampled and not search.ruled_out:
        return "inconclusive"
    if not tally.met:
        return "vacuous"
    covered = enumeration.stage is None or not search.bounded
    return "unrefuted" if covered and enumeration.met and not search.restrictions else "sampled"
