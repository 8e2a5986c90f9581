"""Building our objects, against networkx's and scipy's own conversions of the same input."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

import finite_robust as fr
from benchmarks.inputs import graph_matrix, graph_name, read_graph
from benchmarks.race import Race, Row

_TARGET = 1 / 1.5


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for labels in (2, 10):
        yield Row(f"build/classifier/{labels}-labels", partial(_classifier, labels), _TARGET)
    for size, density in ((300, 0.1), (3000, 0.01), (3000, 0.5)):
        yield Row(f"build/dense/{size}-at-{density:.0%}", partial(_dense, size, density), _TARGET)
    for path in graphs:
        name = graph_name(path)
        yield Row(f"build/networkx/{name}", partial(_networkx, path), _TARGET)
        yield Row(f"build/to-networkx/{name}", partial(_to_networkx, path), _TARGET)
        for layout in ("csr", "coo"):
            yield Row(f"build/{layout}/{name}", partial(_sparse, path, layout), _TARGET)


def _same_edges(U: fr.Perturbation, A: csr_array) -> bool:
    return not (U.to_matrix() != A).nnz


def _networkx(path: Path, rng: np.random.Generator) -> Race:
    G = read_graph(path)
    return Race(
        lambda: fr.Perturbation.from_graph(G),
        lambda: nx.to_scipy_sparse_array(G, dtype=np.bool_, weight=None),
        _same_edges,
    )


def _to_networkx(path: Path, rng: np.random.Generator) -> Race:
    A = graph_matrix(path)
    return Race(
        fr.Perturbation.from_matrix(A).to_graph,
        lambda: nx.from_scipy_sparse_array(A, create_using=nx.DiGraph),
        lambda ours, theirs: set(ours.edges) == set(theirs.edges),
    )


def _dense(size: int, density: float, rng: np.random.Generator) -> Race:
    mask = rng.random((size, size)) < density
    return Race(lambda: fr.Perturbation.from_matrix(mask), lambda: csr_array(mask), _same_edges)


def _sparse(path: Path, layout: str, rng: np.random.Generator) -> Race:
    """A copy forgets that its rows are sorted, as a matrix that was just loaded does."""
    ours, theirs = (graph_matrix(path).asformat(layout).copy() for _ in range(2))

    def convert() -> csr_array:
        A = csr_array(theirs, copy=True)
        A.sum_duplicates()
        return A

    return Race(lambda: fr.Perturbation.from_matrix(ours), convert, _same_edges)


def _classifier(labels: int, rng: np.random.Generator) -> Race:
    """The rival is scipy's form of a region per label: an indicator matrix."""
    X = fr.grid(1000, 1000)
    values = rng.integers(labels, size=len(X))

    def indicator() -> csr_array:
        entries = np.ones(len(X), np.bool_), values, np.arange(len(X) + 1)
        return csr_array(entries, (len(X), labels), copy=True)

    return Race(
        lambda: fr.Classifier(X, values),
        indicator,
        lambda h, A: np.array_equal([R.to_array() for R in h.parts()], A.toarray().T),
    )
