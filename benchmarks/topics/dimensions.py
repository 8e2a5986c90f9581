"""The VC and Littlestone dimensions. Both sides hold the class before the clock starts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import finite_robust as fr
from benchmarks.dimension_rivals import littlestone_bigint, vc_bigint, vc_graph_bigint
from benchmarks.inputs import graph_name, read_graph
from benchmarks.race import Race, Row

Maker = Callable[[np.random.Generator], fr.HypothesisClass]
_RIVAL_SECONDS = 15
"""On a graph the rival may need minutes. Where it is stopped, the ratio is a lower bound."""
_SLOW_GRAPHS = ("ca-hepph", "email-enron", "epinions1", "facebook")
"""Those on which the rival takes a second or more."""


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for path in graphs:
        name, race = graph_name(path), partial(_on_graph, partial(read_graph, path))
        yield Row(f"vc/graph/{name}", race, 35 if name in _SLOW_GRAPHS else None, threads=True)
    for nodes, radius in ((400, 0.3), (1000, 0.15), (5000, 0.03)):
        load = partial(nx.random_geometric_graph, nodes, radius, seed=0)
        yield Row(f"vc/geometric/{nodes}-r{radius}", partial(_on_graph, load), threads=True)
    # The targets are for classes on which the rival takes 0.1 s or more.
    quick = _intervals(80) | _random((2000, 50, 0.2), (40, 3000, 0.1), (70, 150, 0.5))
    quick["votes"] = lambda _: fr.intervals(fr.line(14)).majorities(3)
    slow = _intervals(150) | _rectangles(8, 10) | {"halfspaces": _halfspaces}
    slow |= _random((300, 40, 0.5), (1000, 25, 0.5), (30000, 26, 0.15))
    for name, make in (slow | quick).items():
        race = partial(_on_class, fr.vc_dimension, vc_bigint, make)
        yield Row(f"vc/{name}", race, 15 if name in slow else None, threads=True)
    slow = _intervals(100, 140) | _rectangles(16) | _random((20000, 60, 0.5), (5000, 100, 0.1))
    for name, make in (slow | _rectangles(12)).items():
        race = partial(_on_class, fr.littlestone_dimension, littlestone_bigint, make)
        yield Row(f"littlestone/{name}", race, 2 if name in slow else None, threads=True)


def _intervals(*sizes: int) -> dict[str, Maker]:
    return {f"intervals/{n}": lambda _, n=n: fr.intervals(fr.line(n)) for n in sizes}


def _rectangles(*sides: int) -> dict[str, Maker]:
    return {f"rectangles/{n}x{n}": lambda _, n=n: fr.rectangles(fr.grid(n, n)) for n in sides}


def _random(*shapes: tuple[int, int, float]) -> dict[str, Maker]:
    def make(height: int, width: int, share: float, rng: np.random.Generator) -> fr.HypothesisClass:
        return fr.HypothesisClass(fr.line(width), rng.random((height, width)) < share)

    return {f"random/{h}x{w}-p{share}": partial(make, h, w, share) for h, w, share in shapes}


def _halfspaces(rng: np.random.Generator) -> fr.HypothesisClass:
    """3,000 random halfspaces through the origin, on 40 random points of ℝ⁴."""
    return fr.HypothesisClass(
        fr.line(40), rng.normal(size=(3000, 4)) @ rng.normal(size=(4, 40)) > 0
    )


def _on_graph(load: Callable[[], nx.Graph], rng: np.random.Generator) -> Race:
    """The rival starts from the graph, so its time includes listing the neighborhoods."""
    G = load()
    U = fr.Perturbation.from_graph(G, reflexive=True)

    def rival() -> range:
        """The values that it has not ruled out."""
        try:
            dimension = vc_graph_bigint(G, _RIVAL_SECONDS)
        except TimeoutError as stopped:
            return range(stopped.args[0], len(G).bit_length())
        return range(dimension, dimension + 1)

    return Race(
        lambda: fr.vc_dimension(fr.neighborhoods(U)), rival, lambda ours, left: ours in left
    )


def _on_class(
    ours: Callable[[fr.HypothesisClass], int],
    rival: Callable[[list[int], int], int],
    make: Maker,
    rng: np.random.Generator,
) -> Race:
    H = make(rng)
    packed = np.packbits([h.region(1).to_array() for h in H], axis=0, bitorder="little")
    columns = [int.from_bytes(column.tobytes(), "little") for column in packed.T]
    return Race(partial(ours, H), partial(rival, columns, len(H)))
