"""Learning as a game: nature picks a distribution, and the learner an answer for each sample.

Examples are numbered, and a set of them is a bit mask. All that matters of a classifier is the set
on which it is robustly right, so an answer is such a set.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations
from math import comb
from operator import or_
from typing import Any, TypeAlias

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Sample
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import require_one_convention
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import NotRealizableError
from finite_robust.formatting.text import brief
from finite_robust.learning.bernstein.basis import Basis, split_steps
from finite_robust.learning.bernstein.piecewise import members
from finite_robust.learning.minimax.symmetry import Permutation, permuted, symmetries
from finite_robust.optimum.robust_bayes import robust_bayes_classifier
from finite_robust.robustness.regions import robust_region
from finite_robust.size_limits import within

Example: TypeAlias = tuple[Any, Hashable]
Counts: TypeAlias = frozenset[tuple[int, int]]
"""A sample or a distribution: the number of each example in it, with its count or weight."""

_STEPS_PER_BRANCH = 10
_ADVICE = "Take a smaller m, fewer members, or members that are robust on fewer points."


def counted(examples: Iterable[int], counts: Iterable[int]) -> Counts:
    return frozenset([pair for pair in zip(examples, counts, strict=True) if pair[1]])


def moved(counts: Counts, permutation: Permutation) -> Counts:
    return frozenset([(permutation[example], count) for example, count in counts])


def _maximal(sets: Iterable[int]) -> list[int]:
    kept: list[int] = []
    for mask in sorted(dict.fromkeys(sets), key=int.bit_count, reverse=True):
        if not any(mask | other == other for other in kept):
            kept.append(mask)
    return kept


class Game:
    """What each player may do.

    A realizable distribution lives on one of the `supports`. On each of the `samples` the learner
    has some answers that are worth giving, and a pair of a sample and an answer is a play.
    """

    def __init__(
        self, H: HypothesisClass, U: Perturbation, m: int, among: HypothesisClass | None
    ) -> None:
        self.U, self.m, self._among, self._steps = U, m, among, 0
        numbers: dict[Example, int] = {}
        supports = [
            sum(1 << numbers.setdefault(example, len(numbers)) for example in examples)
            for examples in self._robust_examples(H)
        ]
        if not numbers:
            raise NotRealizableError(
                "no member of the class is robust at any point, so no distribution is realizable"
            )
        self.examples = list(numbers)
        self.charge(len(numbers) ** 3)
        self.supports = _maximal(supports)
        self._classifiers = {} if among is None else self._right_on(among)
        self._answers = self._conflict_free() if among is None else list(self._classifiers)
        self.symmetries = symmetries(len(numbers), [self.supports, self._answers])
        self.samples = self._samples()
        """Each sample with its answers."""
        starts = np.cumsum([0, *map(len, self.samples.values())]).tolist()
        self.plays = starts.pop()
        self.first_play = dict(zip(self.samples, starts, strict=True))
        """The plays are numbered sample by sample."""
        self.charge(self.plays * 10)

    def charge(self, steps: int) -> None:
        self._steps += steps
        what = f"at m={brief(self.m)}, the learner's choices cost at least as much as"
        within("branches", self._steps // _STEPS_PER_BRANCH, what, _ADVICE)

    def _robust_examples(self, H: HypothesisClass) -> Iterator[list[Example]]:
        self.charge(len(H) * 100)
        for c in H:
            if size := len(region := robust_region(c, self.U)):
                rows = comb(self.m + size, min(self.m + 1, size - 1, 256))
                self.charge(rows * size * 3 + split_steps(rows, size, self.m) // 5 + size**4 // 5)
                yield [(x, c(x)) for x in region]

    def _right_on(self, among: HypothesisClass) -> dict[int, Classifier]:
        """The first member for each set of examples on which some member is robustly right."""
        labels = dict.fromkeys((y for _, y in self.examples), True)
        require_one_convention(labels, dict.fromkeys(among.labels, True))
        self.charge(len(among) * (100 + 10 * len(self.examples)))
        found: dict[int, Classifier] = {}
        for h in among:
            safe = {y: self.U.box(h.region(y)) for y in labels}
            found.setdefault(sum((x in safe[y]) << n for n, (x, y) in enumerate(self.examples)), h)
        return found

    def _conflict_free(self) -> list[int]:
        """The maximal sets of examples that one classifier can get robustly right."""
        import networkx as nx

        reach = [(n, y, self.U(x)) for n, (x, y) in enumerate(self.examples)]
        compatible = nx.empty_graph(len(reach))
        compatible.add_edges_from(
            (i, j) for (i, y, R), (j, other, Q) in combinations(reach, 2) if y == other or not R & Q
        )
        found = []
        for clique in nx.find_cliques(compatible):
            self.charge(10 * len(reach))
            found.append(sum(1 << n for n in clique))
        return sorted(found)

    def _samples(self) -> dict[Counts, dict[int, int]]:
        """An answer is keyed by its part in the examples that may come next, which is maximal."""

        @cache
        def answers(possible: int) -> dict[int, int]:
            parts = {answer & possible: answer for answer in reversed(self._answers)}
            self.charge(len(self._answers) + len(parts) ** 2 // 4)
            return {part: parts[part] for part in _maximal(reversed(parts))}

        basis, holders = cache(Basis), dict[Counts, list[int]]()
        for support in self.supports:
            examples = members(support)
            for counts in basis(len(examples), self.m).counts:
                holders.setdefault(counted(examples, counts), []).append(support)
        return {S: answers(reduce(or_, supports)) for S, supports in holders.items()}

    def images(self, permutation: Permutation) -> list[int]:
        """The play that a symmetry takes each play to."""
        orders: dict[int, list[int]] = {}
        images = []
        for S, answers in self.samples.items():
            image = moved(S, permutation)
            if id(answers) not in orders:  # samples with the same future share their answers
                places = {part: n for n, part in enumerate(self.samples[image])}
                orders[id(answers)] = [places[permuted(part, permutation)] for part in answers]
            first = self.first_play[image]
            images += [first + n for n in orders[id(answers)]]
        return images

    def classifier(self, answer: int) -> Classifier:
        """One that is robustly right on these examples."""
        if self._among is not None:
            return self._classifiers[answer]
        examples: Sequence[Example] = [self.examples[n] for n in members(answer)]
        return robust_bayes_classifier(self.U, Sample(self.U.space, examples))
