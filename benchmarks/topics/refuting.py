"""False conjectures: the time to a shrunk counterexample, against Hypothesis with `fr.strategies`.

Hypothesis gets 10 processor seconds. Where it finds none, the ratio is only a lower bound.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from inspect import signature
from itertools import combinations
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from hypothesis import HealthCheck, find, settings, strategies as st
from hypothesis.errors import NoSuchExample

import finite_robust as fr
from benchmarks.race import Race, Row
from finite_robust.checking.random.by_hypothesis import temporary_home

_RIVALS_SECONDS = 10


def _risks_add_up(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> bool:
    fr.assume(U.is_reflexive())
    return fr.robust_risk(h, U, P) == fr.risk(h, P) + P.mass(~fr.robust_region(h, U))


def _opening_and_closing(U: fr.Perturbation, A: fr.Region) -> bool:
    fr.assume(U.is_reflexive() and U.is_symmetric())
    grow, shrink = U.diamond, U.box
    return shrink(grow(grow(shrink(A)))) <= grow(shrink(shrink(grow(A))))


def _votes_cost_7_quarters(hs: list[fr.Classifier], P: fr.LabeledDistribution) -> fr.AtMost:
    fr.assume(len(hs) % 2 == 1)
    mean = sum(fr.risk(h, P) for h in hs) / len(hs)
    return fr.at_most(fr.risk(fr.majority(hs), P), Fraction(7, 4) * mean)


def _dimensions_add_up(H: fr.HypothesisClass, G: fr.HypothesisClass) -> fr.AtMost:
    fr.assume(fr.vc_dimension(H) >= 2 and fr.vc_dimension(G) >= 2)
    return fr.at_most(fr.vc_dimension(H | G), fr.vc_dimension(H) + fr.vc_dimension(G))


def _four_by_four(Rs: list[fr.Region]) -> bool:
    fr.assume(len(Rs) >= 4 and all(a & b & c & d for a, b, c, d in combinations(Rs, 4)))
    return any(all(x in R for R in Rs) for x in Rs[0].space)


def _narrow_range(h: fr.Classifier, P: fr.LabeledDistribution, eps: Fraction) -> bool:
    fr.assume(0.331 < eps < 0.334 and fr.risk(h, P) <= eps)
    return fr.risk(h, P) < 1 / 3


_CONJECTURES: list[Callable[..., Any]] = [
    _risks_add_up,
    _opening_and_closing,
    _votes_cost_7_quarters,
    _dimensions_add_up,
    _four_by_four,
    _narrow_range,
]
_STRATEGIES: dict[Any, Callable[[fr.Space], st.SearchStrategy[Any]]] = {
    fr.Perturbation: fr.strategies.perturbations,
    fr.Classifier: fr.strategies.classifiers,
    fr.Region: fr.strategies.regions,
    fr.LabeledDistribution: fr.strategies.labeled_distributions,
    fr.HypothesisClass: fr.strategies.hypothesis_classes,
    list[fr.Classifier]: lambda X: st.lists(fr.strategies.classifiers(X), min_size=1, max_size=12),
    list[fr.Region]: lambda X: st.lists(fr.strategies.regions(X), min_size=1, max_size=12),
    Fraction: lambda X: st.fractions(0, 1),
}


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for conjecture in _CONJECTURES:
        name = conjecture.__name__.strip("_").replace("_", "-")
        yield Row(f"refute/{name}", partial(_race, conjecture), 10)


class _GaveUp(BaseException):
    """Hypothesis catches only `Exception`."""


def _by_hypothesis(conjecture: Callable[..., Any]) -> tuple[Any, ...] | None:
    kinds = [p.annotation for p in signature(conjecture).parameters.values()]
    deadline, has_failed = process_time() + _RIVALS_SECONDS, False

    def fails(values: tuple[Any, ...]) -> bool:
        nonlocal has_failed
        if not has_failed and process_time() > deadline:
            raise _GaveUp
        with suppress(fr.UnmetPremiseError):
            if not conjecture(*values):
                has_failed = True
                return True
        return False

    instances = fr.strategies.spaces().flatmap(
        lambda X: st.tuples(*(_STRATEGIES[k](X) for k in kinds))
    )
    options = settings(
        max_examples=10**6, database=None, derandomize=True, suppress_health_check=list(HealthCheck)
    )
    with temporary_home(), suppress(_GaveUp, NoSuchExample):
        return find(instances, fails, settings=options)
    return None


def _race(conjecture: Callable[..., Any], rng: np.random.Generator) -> Race:
    return Race(
        partial(fr.check, conjecture, effort="full"),
        partial(_by_hypothesis, conjecture),
        lambda verdict, _: verdict.outcome == "refuted",
    )
