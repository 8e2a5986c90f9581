"""Section 2: what U⁻¹(U) is, in general and for metric balls."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds, proved, refuted

Table = tuple[tuple[int, ...], ...]
Permutation = tuple[int, ...]
RADII = [Fraction(1, 2), 1, Fraction(3, 2), 2]


@fr.claim
def shares_a_perturbation(U: fr.Perturbation, R: fr.Region) -> bool:
    """$V$ joins the points that share a perturbation, and is symmetric."""
    V = U.overlap()
    return V.image(R) == U.diamond(U.image(R)) and V.is_symmetric()


@fr.claim
def composed_the_other_way(U: fr.Perturbation, R: fr.Region) -> bool:
    return (U @ U.inverse()).image(R) == U.diamond(U.image(R))


@fr.claim
def larger_for_any_u(U: fr.Perturbation, h: fr.Classifier) -> bool:
    V = U.overlap()
    return U <= V and fr.robust_region(h, V) <= fr.robust_region(h, U)


@fr.claim
def larger_if_reflexive(U: fr.Perturbation, h: fr.Classifier) -> bool:
    """For a reflexive $U$, robustness to $V$ is the stronger demand."""
    fr.assume(U.is_reflexive(), "reflexive")
    return bool(larger_for_any_u(U, h))


@fr.claim
def two_steps(U: fr.Perturbation, W: fr.Perturbation) -> bool:
    """$U$ is the ball of radius $γ$, and $W$ that of radius $2γ$."""
    fr.assume(U.is_symmetric(), "symmetry")
    fr.assume(U @ U <= W, "the triangle inequality")
    return U.overlap() <= W


@fr.claim
def two_steps_for_any_u(U: fr.Perturbation, W: fr.Perturbation) -> bool:
    fr.assume(U @ U <= W, "the triangle inequality")
    return U.overlap() <= W


def _metrics() -> dict[str, Any]:
    """Every metric on up to 4 points whose distances are 1, 2 or 3, as a table."""
    tables = []
    for n in range(1, 5):
        pairs = list(combinations(range(n), 2))
        for lengths in product([1, 2, 3], repeat=len(pairs)):
            d = dict(zip(pairs, lengths, strict=True))
            tables.append(
                tuple(tuple(d.get((min(x, z), max(x, z)), 0) for z in range(n)) for x in range(n))
            )
    return {"d": tables}


def _balls(d: Table) -> Callable[[Fraction], fr.Perturbation]:
    triangles = permutations(range(len(d)), 3)
    fr.assume(all(d[x][z] <= d[x][y] + d[y][z] for x, y, z in triangles), "a metric")
    return lambda radius: fr.ball(fr.line(len(d)), radius, lambda x, z: d[x][z])


@fr.claim
def in_any_metric(d: Table, gamma: Annotated[Fraction, RADII]) -> bool:
    """Every metric on up to 4 points with distances 1, 2 and 3."""
    ball = _balls(d)
    return ball(gamma).overlap() <= ball(2 * gamma)


@fr.claim
def within_less_than_double(d: Table, gamma: Annotated[Fraction, RADII]) -> bool:
    ball = _balls(d)
    return ball(gamma).overlap() <= ball(gamma * 3 / 2)


def _graphs() -> dict[str, Any]:
    """Every graph on 1 to 6 nodes, up to isomorphism."""
    import networkx as nx

    atlas = (G for G in nx.graph_atlas_g() if 1 <= len(G) <= 6)
    return {"edges": [fr.Perturbation.from_graph(G) for G in atlas]}


def _doubles(edges: fr.Perturbation, gamma: Fraction) -> bool:
    import networkx as nx

    hops = dict(nx.all_pairs_shortest_path_length(edges.to_graph()))
    single, double = (
        fr.ball(edges.space, radius, lambda x, z: hops[x].get(z, float("inf")))
        for radius in (gamma, 2 * gamma)
    )
    return single.overlap() == double


@fr.claim
def in_a_graph(edges: fr.Perturbation, gamma: Annotated[Fraction, RADII]) -> bool:
    """Every graph on up to 6 nodes."""
    fr.assume(gamma.denominator == 1, "a whole radius")
    return _doubles(edges, gamma)


@fr.claim
def in_a_graph_at_any_radius(edges: fr.Perturbation, gamma: Annotated[Fraction, RADII]) -> bool:
    return _doubles(edges, gamma)


def _groups() -> dict[str, Any]:
    """As groups of permutations: the cyclic ones of order up to 7, S₃ and the square's D₄."""

    def turns(n: int, signs: list[int]) -> list[Permutation]:
        return [tuple((s * i + k) % n for i in range(n)) for s in signs for k in range(n)]

    groups = [turns(n, [1]) for n in range(1, 8)] + [turns(n, [1, -1]) for n in (3, 4)]
    return {"G": [fr.Space(elements) for elements in groups]}


def _plus(x: Permutation, y: Permutation) -> Permutation:
    return tuple(x[i] for i in y)


def _minus(x: Permutation) -> Permutation:
    return tuple(sorted(range(len(x)), key=x.__getitem__))


def _translates(G: fr.Space, B: Any) -> fr.Perturbation:
    return fr.Perturbation(lambda x: [_plus(x, b) for b in B], space=G)


@fr.claim
def in_a_group(G: fr.Space, B: fr.Region) -> bool:
    """Every subset of nine small groups."""
    return _translates(G, B).overlap() == _translates(
        G, {_plus(a, _minus(b)) for a in B for b in B}
    )


@fr.claim
def b_plus_b_for_any_b(G: fr.Space, B: fr.Region) -> bool:
    return _translates(G, B).overlap() == _translates(G, {_plus(a, b) for a in B for b in B})


@fr.claim
def evenly_spaced(
    X: fr.Space, spacing: Annotated[int, [1, 2, 3]], gamma: Annotated[int, [1, 2]]
) -> bool:
    """Evenly spaced points on a line."""
    cloud = fr.point_cloud([spacing * x for x in X])
    return fr.ball(cloud, gamma, "l2").overlap() == fr.ball(cloud, 2 * gamma, "l2")


STATEMENTS = (
    proved(
        "bmsz22/eq-2",
        "V = U⁻¹(U) joins the points that share a perturbation.",
        Part(shares_a_perturbation, broken=composed_the_other_way),
        Part(larger_if_reflexive, broken=larger_for_any_u),
        formally="$V(x) = {w : U(x) ∩ U(w) ≠ ∅}$, so $V$ is symmetric. For a reflexive $U$, "
        "$U ⊆ V$ and $Rob_V(h) ⊆ Rob_U(h)$.",
    ),
    holds(
        "bmsz22/double-radius",
        "For balls in a graph or a group, V is the ball of twice the radius.",
        Part(in_any_metric, broken=within_less_than_double, over=_metrics),
        Part(in_a_graph, broken=in_a_graph_at_any_radius, over=_graphs),
        Part(in_a_group, broken=b_plus_b_for_any_b, over=_groups),
        formally="If $U$ is the ball of radius $γ$, then $V$ lies in the ball of radius $2γ$, and "
        "equals it in an unweighted graph with $γ$ whole. If $U(x) = x + B$ in a group, then "
        "$V(x) = x + B − B$.",
    ),
    proved(
        "bmsz22/double-radius/inclusion",
        "In any metric space, V lies in the ball of twice the radius.",
        Part(two_steps, broken=two_steps_for_any_u),
        formally="If $U$ is symmetric and $U ∘ U ⊆ W$, then $V ⊆ W$.",
    ),
    refuted(
        "bmsz22/double-radius/printed",
        "In some metric spaces V is smaller than the ball of radius 2γ.",
        Part(evenly_spaced, points=3),
        formally="The example after Eq. 2 says that $V$ is the ball of radius $2γ$ in every metric "
        "space.",
        stands="the inclusion always, and equality wherever the space has midpoints, as the "
        "paper's $ℓ_p$ balls in $ℝ^d$ do. No theorem rests on the example.",
    ),
)
