"""The heaviest set of examples with no conflict.

Examples come as one `Weights` for each label, and two of different labels conflict if their rows of
the relation meet. The answer is one set of indices for each label.
"""

from collections.abc import Sequence

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Bits
from finite_robust.kernels.combined import then
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import ROW_POINTS
from finite_robust.kernels.weights import Weights
from finite_robust.optimum.conflict_network import conflict_network
from finite_robust.optimum.independent_set import heaviest_independent_set, spend
from finite_robust.optimum.min_cut import heaviest_closure

_FEW_EXAMPLES = 14
"""Up to here the search is done before numpy has built a network."""
_FEW_ARCS = 2000
"""Up to here Python finds the cut in milliseconds, and numba need not be compiled."""


def compatible_examples(relation: Relation, parts: Sequence[Weights]) -> list[Bits]:
    size = relation.size
    seen = contested = bits.empty(size)
    for part in parts:
        reached = relation.image(part.support)
        seen, contested = seen | reached, contested | seen & reached
    [safe] = relation.boxes([contested ^ bits.full(size)])
    kept = [part.support & safe for part in parts]
    rivals = {
        i: p.restrict(p.support ^ kept[i]) for i, p in enumerate(parts) if p.support != kept[i]
    }
    count = sum(part.support.bit_count() for part in rivals.values())
    if len(rivals) == 2 and count > _FEW_EXAMPLES:
        winners = _by_a_cut(relation, *rivals.values())
    else:
        spend(count * (count // 8 + size // 512))
        winners = _by_a_search(relation, list(rivals.values()))
    for i, winning in zip(rivals, winners, strict=True):
        kept[i] = kept[i] | winning
    return kept


def _by_a_cut(relation: Relation, left: Weights, right: Weights) -> list[Bits]:
    """Paths lead from each right example to the left ones that it conflicts with.

    So a set that no arc leaves holds right examples to keep, and the left ones to give up.
    """
    sources, targets = (bits.to_mask(part.support, relation.size) for part in (right, left))
    nodes, tails, heads = conflict_network(relation, sources, targets)
    gains, losses = right.values(), left.values()
    total = right.of(right.support) + left.of(left.support)
    weights = np.zeros(nodes, np.int64 if total < 2**63 else object)
    examples = len(gains) + len(losses)
    weights[: len(gains)], weights[len(gains) : examples] = gains, -losses.astype(weights.dtype)
    small = relation.size <= ROW_POINTS or len(tails) <= _FEW_ARCS
    inside = heaviest_closure(weights, tails, heads, interpreted=small)
    sources[np.flatnonzero(sources)] = inside[: len(gains)]
    targets[np.flatnonzero(targets)] = ~inside[len(gains) : examples]
    return [bits.from_mask(targets), bits.from_mask(sources)]


def _by_a_search(relation: Relation, parts: Sequence[Weights]) -> list[Bits]:
    examples = [(x, y, weight) for y, part in enumerate(parts) for x, weight in part.items()]
    neighbors = _conflict_graph(relation, [x for x, _, _ in examples], [y for _, y, _ in examples])
    chosen = heaviest_independent_set(neighbors, [weight for *_, weight in examples])
    winners: list[list[int]] = [[] for _ in parts]
    for v, (x, y, _) in enumerate(examples):
        if chosen >> v & 1:
            winners[y].append(x)
    return [bits.from_indices(indices, relation.size) for indices in winners]


def _conflict_graph(relation: Relation, points: list[int], labels: list[int]) -> list[int]:
    """Each example's rivals, as the bits of an int."""
    overlap, places = then(relation, relation.inverse()), np.array(points, np.intp)
    masks = (bits.holds(overlap.row(x), places, relation.size) for x in points)
    meeting = [int.from_bytes(bits.pack(mask).tobytes(), "little") for mask in masks]
    alike = dict.fromkeys(labels, 0)
    for v, y in enumerate(labels):
        alike[y] |= 1 << v
    return [near & ~alike[y] for near, y in zip(meeting, labels, strict=True)]
