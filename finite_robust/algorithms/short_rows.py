"""U(x) as a list, where that costs less than a bit for each point of the space."""

from collections.abc import Sequence

from finite_robust.core.perturbation import Perturbation


def short_row(U: Perturbation, index: int) -> Sequence[int] | None:
    """The indices of U(x), or None if a region is cheaper. A listed point costs 2,048 bits."""
    return U.relation.short_row(index, 64 + U.space.size // 2048)
