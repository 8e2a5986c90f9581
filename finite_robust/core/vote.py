"""Classifiers combined point by point."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from operator import xor

from finite_robust.core.arguments import expect, read_collection, read_sequence
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.labels import require_one_convention
from finite_robust.core.region import Region, new_region, union
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError


def read_classifiers(given: Iterable[Classifier], name: str, *, ordered: bool) -> list[Classifier]:
    """One or more classifiers on one space, with one way to write the negative label."""
    classifiers = (read_sequence if ordered else read_collection)(given, name)
    if not classifiers:
        raise InvalidInputError(f"{name} must hold at least one classifier")
    for h in classifiers:
        space = expect(h, Classifier, f"each of {name}")._space
        classifiers[0]._space.require_same(space)
    zeros = [h.by_label for h in classifiers if 0 in h.by_label]
    signs = [h.by_label for h in classifiers if -1 in h.by_label]
    if zeros and signs and not any(-1 in regions for regions in zeros):
        witness = next((regions for regions in zeros if regions[0]), zeros[0])
        for regions in signs:
            require_one_convention(witness, regions)
    return classifiers


def majority(classifiers: Iterable[Classifier]) -> Classifier:
    """The label that more than half of the classifiers give, and ⊥ where there is none.

    A classifier that abstains still counts among the voters. Costs a few region operations per
    voter and label.

    >>> X = fr.line(3)
    >>> print(fr.majority(fr.Classifier(X, labels) for labels in ["++0", "+01", "002"]))
    10⊥
    """
    voters = read_classifiers(classifiers, "a vote", ordered=False)
    space = voters[0]._space
    votes: dict[Hashable, list[Region]] = {}
    for h in voters:
        for label, part in h.by_label.items():
            votes.setdefault(label, []).append(part)
    needed = len(voters) // 2 + 1
    return from_disjoint(space, {y: _at_least(needed, parts, space) for y, parts in votes.items()})


def _at_least(needed: int, column: list[Region], space: Space) -> Region:
    """The points in at least `needed` of fewer than 2·`needed` sets.

    It adds in binary, a region per digit. Starting from 2^b − needed, the answer is the digit b.
    """
    digits = needed.bit_length()
    start = (1 << digits) - needed
    for digit in range(digits):
        total = space.everything() if start >> digit & 1 else space.nothing()
        carries = []
        while column:
            left, right = column.pop(), column.pop() if column else space.nothing()
            odd = left ^ right
            carries.append(left & right | odd & total)
            total ^= odd
        column = carries
    return union(column, space)


def first_answer(classifiers: Sequence[Classifier]) -> Classifier:
    """At each point, the answer of the first classifier that does not abstain."""
    first, *others = classifiers
    space, answers = first._space, {y: part._bits for y, part in first.by_label.items()}
    for h in others:
        silent = reduce(xor, answers.values(), space.full_bits)
        for y, part in h.by_label.items():
            answers[y] = answers[y] | silent & part._bits if y in answers else silent & part._bits
    return from_disjoint(space, {y: new_region(space, part) for y, part in answers.items()})


def disagreement(h: Classifier, c: Classifier) -> Region:
    """The points where two classifiers give different answers. ⊥ agrees only with ⊥.

    >>> fr.disagreement(fr.Classifier(fr.line(3), "+-⊥"), fr.Classifier(fr.line(3), "++-"))
    {1, 2}
    """
    space = expect(h, Classifier, "h")._space
    space.require_same(expect(c, Classifier, "c")._space)
    require_one_convention(h.by_label, c.by_label)
    return union((h.preimage(y) ^ c.preimage(y) for y in {**h.by_label, **c.by_label}), space)
