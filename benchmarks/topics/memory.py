"""The bytes an edge of an explicit U with its inverse, built from a scipy matrix."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

import finite_robust as fr
from benchmarks.inputs import graph_matrix, graph_name
from benchmarks.race import Race, Row


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for degree in (3, 10):
        yield Row(f"memory/directed/degree-{degree}", partial(_random, degree), bytes_per_edge=12)
    for path in graphs:
        yield Row(f"memory/graph/{graph_name(path)}", partial(_graph, path), bytes_per_edge=12)


def _random(degree: int, rng: np.random.Generator) -> Race:
    size = 10**5
    ends = tuple(rng.integers(size, size=(2, degree * size)))
    return _race(csr_array((np.ones(degree * size, np.bool_), ends), (size, size)))


def _graph(path: Path, rng: np.random.Generator) -> Race:
    return _race(graph_matrix(path))


def _race(A: csr_array) -> Race:
    def build() -> tuple[fr.Perturbation, ...]:
        U = fr.Perturbation.from_matrix(A)
        return U, U.inverse(), U.overlap()

    return Race(
        build,
        lambda: (A.copy(), A.T.tocsr()),
        lambda ours, theirs: not any((ours[i].to_matrix() != theirs[i]).nnz for i in (0, 1)),
        edges=A.nnz,
    )
