"""From examples to all their perturbations, and back (MHS20, Steps 1 and 5 of Algorithm 1)."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from finite_robust.core.arguments import expect
from finite_robust.core.data import Data, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.kernels.first_attack import first_escapes
from finite_robust.kernels.weights import Weights, from_arrays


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
    space = U.space
    reached, _, first = first_escapes(U.inverse().relation, [drawn.support], [(~sources).bits])
    if len(reached) < drawn.support.bit_count():
        stray = next(iter(space.region_of(drawn.support) - U.image(sources)))
        raise InvalidInputError(
            f"{brief((stray, y))} is not a perturbation of any example of the data"
        )
    origins, places = np.unique(first, return_inverse=True)
    counts = np.zeros(len(origins), object)
    np.add.at(counts, places, drawn.values())
    return from_arrays(space.size, origins.astype(np.intp), counts)
