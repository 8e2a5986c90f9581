"""Relations and labels for both sides, built without the library's own kernels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations, product
from math import prod
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import csr_array, eye_array

import finite_robust as fr
from benchmarks.rivals import Edges

LABELINGS = ("random", "structured")


@dataclass(frozen=True)
class Setting:
    """One relation, as we hold it and as scipy does."""

    perturbation: Callable[[], fr.Perturbation]
    edges: Edges
    shape: tuple[int, ...] | None = None

    def labels(self, kind: str, rng: np.random.Generator) -> np.ndarray:
        """Coin flips, where little is robust and loops exit early, or a mostly robust labeling."""
        size = self.edges.forward.shape[0]
        if kind == "random":
            return rng.random(size) < 0.5
        if self.shape:  # a halfspace that cuts off a tenth
            axes = np.ix_(*(rng.normal() * np.arange(length) for length in self.shape))
            score = sum(axes).ravel()
            return score > np.quantile(score, 0.9)
        # Two steps reach much of a real graph, so only a few outlying points can differ.
        reach = self.edges.forward @ self.edges.in_degrees.astype(np.int64)
        labels, budget = np.zeros(size, np.bool_), size // 10
        for x in rng.permutation(size)[:1000]:
            if reach[x] <= budget:
                labels[x], budget = True, budget - reach[x]
        return labels


def graph_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.txt.gz"))


def graph_name(path: Path) -> str:
    return path.name.split(".")[0]


@lru_cache(maxsize=1)
def read_graph(path: Path) -> nx.Graph:
    kind = nx.DiGraph if ".directed." in path.name else nx.Graph
    return nx.read_edgelist(path, nodetype=int, create_using=kind)


@lru_cache(maxsize=32)
def graph_matrix(path: Path) -> csr_array:
    """The closed neighborhoods, in the order of the graph's nodes."""
    A = nx.to_scipy_sparse_array(read_graph(path), dtype=np.bool_)
    return _narrow(A + eye_array(A.shape[0], dtype=np.bool_, format="csr"))


def _narrow(A: csr_array) -> csr_array:
    return csr_array((A.data, A.indices.astype(np.int32), A.indptr.astype(np.int32)), A.shape)


def on_graphs(paths: Sequence[Path]) -> Iterator[tuple[str, Callable[[], Setting]]]:
    """The name of each graph, and a function that loads it."""
    return ((f"graph/{graph_name(path)}", partial(on_graph, path)) for path in paths)


@lru_cache(maxsize=1)
def on_graph(path: Path) -> Setting:
    A = graph_matrix(path)
    return Setting(partial(fr.Perturbation.from_matrix, A), Edges.of(A))


@lru_cache(maxsize=1)
def on_cube(dimension: int, radius: int) -> Setting:
    flips = [
        sum(1 << axis for axis in axes)
        for count in range(radius + 1)
        for axes in combinations(range(dimension), count)
    ]
    targets = np.arange(2**dimension, dtype=np.int32)[:, None] ^ np.array(flips, np.int32)
    A = _from_table(np.sort(targets), np.ones(targets.shape, np.bool_))
    return Setting(partial(fr.ball, fr.cube(dimension), radius), Edges.of(A), (2,) * dimension)


@lru_cache(maxsize=1)
def on_grid(side: int, metric: str, radius: int) -> Setting:
    span = side - 1 if metric == "hamming" else radius
    moves = np.array(list(product(range(-span, span + 1), repeat=2)), np.int32)
    order = {"hamming": 0, "l1": 1, "l2": 2, "linf": np.inf}[metric]
    moves = moves[np.linalg.norm(moves, order, axis=1) <= radius]
    moved = np.arange(side, dtype=np.int32)[:, None, None] + moves
    stays = (moved >= 0) & (moved < side)
    A = _from_table(
        moved[:, None, :, 0] * side + moved[:, :, 1], stays[:, None, :, 0] & stays[:, :, 1]
    )
    return Setting(partial(fr.ball, fr.grid(side, side), radius, metric), Edges.of(A), (side, side))


def _from_table(targets: np.ndarray, valid: np.ndarray) -> csr_array:
    """From the targets of each point along the last axis, of which only some are valid."""
    size, starts = prod(targets.shape[:-1]), np.append(0, np.cumsum(valid.sum(axis=-1)))
    return _narrow(csr_array((valid[valid], targets[valid], starts), (size, size)))
