"""From examples to all their perturbations, and back (MHS20, Steps 1 and 5 of Algorithm 1)."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import islice

from finite_robust.core.arguments import expect
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits
from finite_robust.kernels.weights import Weights, from_pairs
from finite_robust.robustness.attacks import first_escapes

_FEW = 16
"""Up to here, a row of U⁻¹ for each point costs less than a pass over U."""


def inflate(U: Perturbation, data: Data) -> Sample:
    """S_U: each (z, y) with z in U(x) for some example (x, y), once.

    A classifier has no robust loss on S exactly if it has no loss on S_U. A point gets two labels
    if S is not robustly realizable. Costs one pass over U, and one bit a point, per label.

    >>> X = fr.line(5)
    >>> list(fr.inflate(fr.ball(X, 1), fr.Sample(X, [(0, "-"), (1, "-"), (4, "+")])))
    [(0, -1), (1, -1), (2, -1), (3, 1), (4, 1)]
    """
    space = expect(U, Perturbation, "U").space
    carriers = expect(data, Data, "the data").regions()
    space.require_same(data.space)
    parts = {y: Weights(space.size, U.image(carriers[y]).bits) for y in data.labels}
    return Sample.from_parts(space, parts)


def project(U: Perturbation, data: Data, perturbed: Sample) -> Sample:
    """Each (z, y) of `perturbed`, replaced by the first example (x, y) of `data` with z in U(x).

    The result has the size of `perturbed`, and a classifier with no robust loss on it is right on
    all of `perturbed`. Costs at most two passes over U per label.

    >>> X = fr.line(5)
    >>> S = fr.Sample(X, [(0, "-"), (1, "-"), (4, "+")])
    >>> list(fr.project(fr.ball(X, 1), S, fr.Sample(X, [(1, "-"), (3, "+"), (3, "+")])))
    [(0, -1), (4, 1), (4, 1)]
    """
    space = expect(U, Perturbation, "U").space
    space.require_same(expect(data, Data, "the data").space)
    space.require_same(expect(perturbed, Sample, "the perturbed examples").space)
    carriers = data.regions()
    parts = {
        y: _origins(U, carriers.get(y, space.nothing()), perturbed.weights[y], y)
        for y in perturbed.labels
    }
    return Sample.from_parts(space, parts)


def _origins(U: Perturbation, sources: Region, drawn: Weights, y: Hashable) -> Weights:
    """Each weight, moved to the first of the sources that reaches its point."""
    space, points = U.space, U.space.region_of(drawn.support)
    if len(points) <= _FEW:
        first = [i for z in points for i in _least(U.inverse()(z) & sources)]
    else:
        first = first_escapes(U.inverse().relation, [points.bits], [(~sources).bits])[2].tolist()
    if len(first) < len(points):
        stray = next(iter(points - U.image(sources)))
        raise InvalidInputError(
            f"{brief((stray, y))} is not a perturbation of any example of the data"
        )
    return from_pairs(space.size, zip(first, drawn.values().tolist(), strict=True))


def _least(region: Region) -> list[int]:
    return list(islice(bits.indices(region.bits, region.space.size), 1))
