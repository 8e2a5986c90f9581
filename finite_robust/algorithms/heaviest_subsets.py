"""The subsets of the data that a class may fit robustly, heaviest first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, count

from finite_robust.algorithms.realizability import first_conflict
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.formatting.progress import Progress
from finite_robust.kernels.weights import Weights
from finite_robust.optimum.robust_bayes import robust_bayes_classifier
from finite_robust.size_limits import within

_SETS_PER_BRANCH = 8
_ADVICE = "Name the learner's class with among=, which needs no search."


def robustly_right(h: Classifier, U: Perturbation, data: Data) -> Sample:
    """The examples that h gets right on all of U(x), each once."""
    safe = {y: points & U.box(h.region(y)) for y, points in data.regions().items()}
    size = data.space.size
    return Sample.from_parts(data.space, {y: Weights(size, R.bits) for y, R in safe.items()})


def heaviest_subsets(U: Perturbation, data: Data, unfit: Callable[[], Sample]) -> Iterator[Sample]:
    """Each subset has no conflict. Before the next, `unfit()` names a part of it to rule out."""
    yield robustly_right(robust_bayes_classifier(U, data), U, data)
    examples, weights = zip(*data.counts(), strict=True)
    place = {example: i for i, example in enumerate(examples)}
    ruled_out = [frozenset(map(place.__getitem__, unfit()))]
    for dropped in lightest_hitting_sets(ruled_out, weights):
        kept = Sample(data.space, [e for i, e in enumerate(examples) if i not in dropped])
        if (conflict := first_conflict(kept, U)) is None:
            yield kept
        ruled_out.append(frozenset(map(place.__getitem__, conflict[1:] if conflict else unfit())))


def lightest_hitting_sets(
    sets: list[frozenset[int]], weights: Sequence[int]
) -> Iterator[frozenset[int]]:
    """A lightest set of places that meets each of the sets, again each time that they have grown.

    It is a best-first search. A node has taken some places and barred others.
    """
    order, work = count(0, -1), 0  # among equal bounds the newest node is the nearest to an end
    heap = [(0, next(order), frozenset[int](), frozenset[int]())]
    with Progress("Subsets", None, "nodes") as progress:
        while True:
            bound, _, taken, barred = heappop(heap)
            work += len(sets)
            within("branches", work // _SETS_PER_BRANCH, "this search has at least", _ADVICE)
            progress.advance()
            unmet = [some - barred for some in sets if some.isdisjoint(taken)]
            if not all(unmet):
                continue
            degree = Counter(chain.from_iterable(unmet))
            unmet.sort(key=lambda some: (len(some), sum(map(degree.__getitem__, some))))
            least = sum(weights[i] for i in taken) + _lower_bound(unmet, weights)
            if least > bound or not unmet:
                if least <= bound:
                    yield taken
                heappush(heap, (max(least, bound), next(order), taken, barred))
                continue
            for i in sorted(unmet[0], key=lambda i: (-degree[i], i)):
                heappush(heap, (bound, next(order), taken | {i}, barred))
                barred |= {i}


def _lower_bound(sets: list[frozenset[int]], weights: Sequence[int]) -> int:
    """Each set is paid for by what its lightest place has left."""
    spent, total = Counter[int](), 0
    for some in sets:
        price = min(weights[i] - spent[i] for i in some)
        total += price
        spent.update(dict.fromkeys(some, price))
    return total
