"""A perturbation set U: where the adversary may move each point."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from finite_robust.core.arguments import expect, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.immutable import Immutable, read_only
from finite_robust.core.reading import graphs, matrices
from finite_robust.core.reading.target_lists import read_targets
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.formatting.tables import Block, point_table
from finite_robust.formatting.text import SHOWN, brief, plural, show
from finite_robust.kernels import combined
from finite_robust.kernels.relation import Matrix, Relation

if TYPE_CHECKING:
    import networkx as nx


class Perturbation(Immutable):
    """Any relation on a space. It need not be reflexive or symmetric, and U(x) may be empty.

    `targets` maps each point x to U(x), or is a function if `space` is given. The points are the
    keys, in order. `missing="self"` or `"empty"` says what U(z) is for a point z with no entry.

    >>> U = fr.Perturbation({"x": ["x", "z"]}, missing="empty")
    >>> print(U)
    'x' → {'x', 'z'}
    'z' → ∅
    >>> U.box(["x"]), U.diamond(["z"]), U.inverse()("z")
    ({'z'}, {'x'}, {'x'})
    """

    __slots__ = ("_inverse", "_overlap", "_reached", "_relation", "_space")
    _described = "a Perturbation, such as fr.ball(X, 1) or fr.Perturbation.from_graph(G)"
    _inverse: Perturbation | None
    _overlap: Perturbation | None
    _reached: Region | None
    _instead: ClassVar = {
        "add add_edge": "U.with_edge(x, z)",
        "remove discard remove_edge delete_edge": "U.without_edge(x, z)",
        "add_edges_from update": "U | V",
        "remove_edges_from": "U - V",
        "[]= del": "U.with_targets(x, points)",
    }
    _relation: Relation
    relation: Relation = read_only("relation")
    _space: Space
    space: Space = read_only("space")

    def __init__(
        self,
        targets: Any,
        *,
        space: Iterable[Hashable] | None = None,
        missing: Literal["self", "empty"] | None = None,
    ) -> None:
        self._space, self._relation = read_targets(targets, space, missing)
        self._inverse = self._overlap = self._reached = None

    @classmethod
    def from_graph(
        cls, G: nx.Graph[Any], *, reflexive: bool = False, space: Iterable[Hashable] | None = None
    ) -> Perturbation:
        """U(x) is the neighbors of x, or its successors, and x itself if `reflexive`.

        Every node is a point, in the graph's order or that of `space`. Weights are ignored.
        """
        return from_relation(*graphs.read_graph(G, reflexive, space))

    @classmethod
    def from_bipartite(
        cls, B: nx.Graph[Any], *, space: Iterable[Hashable] | None = None
    ) -> Perturbation:
        """U(x) is the neighbors of the node x of side 0. Each node needs its `bipartite` side.

        A node stands for its `point` attribute if it has one, else for itself.
        """
        return from_relation(*graphs.read_bipartite(B, space))

    @classmethod
    def from_matrix(cls, matrix: Any, *, space: Iterable[Hashable] | None = None) -> Perturbation:
        """z is in U(x) where the entry in row x and column z is positive.

        The matrix is dense, scipy-sparse, or a pandas frame, whose index names the points.
        Without names the space is `line(n)`.
        """
        return from_relation(*matrices.read_matrix(matrix, space))

    def to_graph(self) -> nx.DiGraph[Any]:
        """A networkx digraph with an edge x → z for each z in U(x)."""
        return graphs.write_graph(self._space, self.relation)

    def to_bipartite(self) -> nx.Graph[Any]:
        """A networkx graph that joins the node (0, x) to the node (1, z) for each z in U(x)."""
        return graphs.write_bipartite(self._space, self.relation)

    def to_matrix(self) -> Matrix:
        """A boolean scipy CSR array, in the order of the space."""
        return self.relation.matrix().copy()

    def __call__(self, point: Hashable) -> Region:
        return self._space.region_of(self.relation.row(self._space.index_of(point)))

    def box(self, region: Iterable[Hashable]) -> Region:
        """{x : U(x) ⊆ region}."""
        return self._space.region_of(self._relation.boxes([self._space.bits_of(region)])[0])

    def boxes(self, regions: Iterable[Iterable[Hashable]]) -> list[Region]:
        """The box of each region. On a large graph, up to eight share one pass over the edges."""
        space = self._space
        sets = [*map(space.bits_of, read_collection(regions, "the regions"))]
        return [*map(space.region_of, self.relation.boxes(sets))]

    def diamond(self, region: Iterable[Hashable]) -> Region:
        """{x : U(x) meets region}."""
        return ~self.box(~Region(self._space, region))

    def image(self, region: Iterable[Hashable]) -> Region:
        """The union of U(x) over the points of the region."""
        space, sources = self._space, self._space.bits_of(region)
        if sources is not space.full_bits:
            return space.region_of(self._relation.image(sources))
        if self._reached is None:  # every selective classifier asks for it
            self._reached = space.region_of(self._relation.image(sources))
        return self._reached

    def inverse(self) -> Perturbation:
        """U⁻¹(z) = {x : z ∈ U(x)}."""
        if self._inverse is None:
            self._inverse = from_relation(self._space, self.relation.inverse())
        return self._inverse

    def overlap(self) -> Perturbation:
        """U⁻¹(U): the points that share a perturbation with x (BMSZ22, Eq. 2).

        On a large space its edges are not built: each use is two passes over U.
        """
        if self._overlap is None:
            self._overlap = self.inverse() @ self
        return self._overlap

    def is_reflexive(self) -> bool:
        """Whether x ∈ U(x) for every x."""
        return self.relation.is_reflexive()

    def is_symmetric(self) -> bool:
        """Whether U = U⁻¹."""
        return self.relation.equals(self.inverse().relation)

    def with_edge(self, x: Hashable, z: Hashable) -> Perturbation:
        """The same with z in U(x). The edge goes one way.

        >>> U = fr.identity(fr.line(3)).with_edge(1, 2)
        >>> U(1), U(2), U.without_edge(1, 1)(1), U.with_targets(0, [1, 2])(0)
        ({1, 2}, {2}, {2}, {1, 2})
        """
        return self | self._star(x, self._space.singleton(z))

    def without_edge(self, x: Hashable, z: Hashable) -> Perturbation:
        """The same with z not in U(x)."""
        return self - self._star(x, self._space.singleton(z))

    def with_targets(self, x: Hashable, points: Iterable[Hashable]) -> Perturbation:
        """The same with these points as U(x)."""
        return self - self._star(x, self(x)) | self._star(x, Region(self._space, points))

    def _star(self, x: Hashable, targets: Region) -> Perturbation:
        """The edges from x to the targets, and no others."""
        space = self._space
        return from_relation(space, combined.star(space.size, space.index_of(x), targets.bits))

    def _beside(self, other: Perturbation) -> Relation:
        self._space.require_same(expect(other, Perturbation, "the other operand")._space)
        return other.relation

    def __matmul__(self, other: Perturbation) -> Perturbation:
        """(A @ B)(x) is A(B(x))."""
        return from_relation(
            self._space, self._space.relations.then(self._beside(other), self.relation)
        )

    def __or__(self, other: Perturbation) -> Perturbation:
        return from_relation(
            self._space, self._space.relations.either(self.relation, self._beside(other))
        )

    def __and__(self, other: Perturbation) -> Perturbation:
        return from_relation(
            self._space, self._space.relations.both(self.relation, self._beside(other))
        )

    def __sub__(self, other: Perturbation) -> Perturbation:
        return from_relation(
            self._space, self._space.relations.minus(self.relation, self._beside(other))
        )

    def __xor__(self, other: Perturbation) -> Perturbation:
        return (self - other) | (other - self)

    def __le__(self, other: Perturbation) -> bool:
        return self.relation.within(self._beside(other))

    def __ge__(self, other: Perturbation) -> bool:
        return self._beside(other).within(self.relation)

    def __lt__(self, other: Perturbation) -> bool:
        return self <= other and self != other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Perturbation):
            return self._equals_typed(other)
        return self._space == other._space and self.relation.equals(other.relation)

    def _read_alike(self, contents: Any) -> Perturbation:
        if isinstance(contents, dict):
            return Perturbation(contents, space=self._space)
        return Perturbation.from_matrix(contents, space=self._space)

    def __hash__(self) -> int:
        return hash(self.relation.fingerprint())

    def __reduce__(self) -> tuple[Any, ...]:
        return from_relation, (self._space, self.relation)

    def cell_at(self, point: Hashable) -> str:
        return self(point).names()

    def _view(self) -> list[Block]:
        return [point_table({"U(x)": self.cell_at}, self._space, self._space._size, "x")]

    def __str__(self) -> str:
        if self._space._size > SHOWN:
            return repr(self)
        return "\n".join(f"{show(x)} → {self(x) or '∅'}" for x in self._space)

    def __repr__(self) -> str:
        space = self._space
        if space._size > SHOWN:
            first = space.point_at(0)
            row = f"{brief(first)} → {brief(self(first)) if self(first) else '∅'}"
            return f"<Perturbation on {plural(space._size, 'point')}: {row}, ...>"
        rows = (f"{show(x)}: [{', '.join(map(show, self(x)))}]" for x in space)
        where = "" if type(space) is Space else f", space={space!r}"
        return f"Perturbation({{{', '.join(rows)}}}{where})"


def from_relation(space: Space, relation: Relation) -> Perturbation:
    """A perturbation from a relation that is known to fit the space."""
    U = object.__new__(Perturbation)
    U._space = space
    U._relation = relation
    U._inverse = U._overlap = U._reached = None
    return U


def require_acts_on(h: Classifier, U: Perturbation) -> Space:
    """The space of a classifier and a perturbation. Anything else is refused."""
    expect(h, Classifier, "h")._space.require_same(expect(U, Perturbation, "U")._space)
    return U._space
