"""From what a search did to its outcome."""

from __future__ import annotations

from collections.abc import Mapping
from time import monotonic

from finite_robust.checking.domains import space_of
from finite_robust.checking.engines import Engines
from finite_robust.checking.scope import describe
from finite_robust.checking.verdict import Outcome, Verdict

INTERRUPTED = "interrupted"


def judge(search: Engines, seen: Mapping[str, str]) -> Verdict:
    """`seen` names the premises that came up on concrete instances."""
    tally, solving, records = search.tally, search.solving, search.tally.records
    outcome, supremum = _outcome(search), search.supremum
    points, engine = _extent(search, outcome)
    # A longer list may fail on fewer points.
    below_is_clear = points == search.ruled_out + 1 and not search.any_length
    smallest = outcome == "refuted" and (points == 1 or below_is_clear)
    is_covered = search.is_covered and not search.any_length
    is_complete = search.has_proof or search.is_impossible or is_covered
    names = dict.fromkeys([*(solving.premises if solving else ()), *seen, *tally.unmet])
    premises = tuple(name for name in names if name != tally.claim.dropped)
    shown = tally.counterexample or (records.tightest.values if records.tightest else ())
    named = tally.named(shown) if shown else {}
    spaces = [space for space in map(space_of, named.values()) if space is not None]
    return Verdict(
        claim=tally.claim.name,
        outcome=outcome,
        scope=describe(search, outcome, points, smallest, [seen.get(p, p) for p in premises]),
        engine=engine,
        points=points,
        tried=tally.tried,
        met=tally.met,
        seconds=monotonic() - search.start,
        premises=premises,
        counterexample=None if tally.counterexample is None else named,
        space=spaces[0] if spaces else tally.space_of(shown) if shown else None,
        marked=tally.marked(shown) if shown else {},
        smallest=smallest,
        violated=tally.violated,
        tightest=records.tightest and records.tightest.inequality,
        tightest_instance=records.tightest and tally.named(records.tightest.values),
        nearest=records.nearest and records.nearest.inequality,
        nearest_instance=records.nearest and tally.named(records.nearest.values),
        least_bound=records.least_bound,
        interrupted=search.cut_short == INTERRUPTED,
        no_proof_because=solving.obstacle if solving and outcome != "proved" else "",
        proof=search.proof if outcome == "proved" else None,
        is_complete=outcome in ("proved", "unrefuted", "vacuous") and is_complete,
        _claim=tally.claim,
        _supremum=supremum and (supremum.value, tally.named(supremum.instance), supremum.attained),
    )


def _outcome(search: Engines) -> Outcome:
    tally = search.tally
    if tally.counterexample is not None:
        return "refuted"
    if tally.too_large is not None and tally.witness_points > tally.too_large[0]:
        raise tally.too_large[1]  # there are no sizes below to speak of
    if search.cut_short:
        return "inconclusive"
    if not (search.listing.finished or search.sampling.tried or search.solved or search.has_proof):
        return "inconclusive"
    if not tally.met:
        return "vacuous" if tally.tried or search.is_impossible else "inconclusive"
    if search.has_proof:
        return "proved"
    return "unrefuted" if _rules_out_enough(search) else "sampled"


def _rules_out_enough(search: Engines) -> bool:
    """Whether all that was asked for is covered; or, if nothing was, a size that is not vacuous."""
    tally = search.tally
    if search.listed is not None:
        stopped_there = search.listing.is_stuck and search.listing.leaves_out_nothing
        return search.is_covered or (stopped_there and search.listing.met > 0)
    covered = search.solved if search.restrictions else search.ruled_out
    asked = 1 if search.options.points is None else search.most_points
    return covered >= max(asked, tally.witness_points, 1)


def _extent(search: Engines, outcome: Outcome) -> tuple[int, str]:
    """The size that the outcome speaks of, and the engine that it rests on."""
    tally, listing, sampling = search.tally, search.listing, search.sampling
    if tally.counterexample is not None:
        return tally.points_of(tally.counterexample), tally.finder
    if outcome == "sampled":
        engine = "random" if sampling.tried else "exhaustive"
        return max(listing.points, search.ruled_out, sampling.largest), engine
    if search.has_proof or (search.solved and search.solved >= listing.whole_up_to):
        return search.ruled_out, "solver"
    if search.listed is not None:
        return listing.points, "exhaustive"
    engine = "exhaustive" if listing.tried else "random" if sampling.tried else "solver"
    return search.ruled_out if outcome == "unrefuted" else listing.points, engine
