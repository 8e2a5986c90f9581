"""The definitions, slowly and literally, on plain sets and dicts. It does not import the library.

A perturbation U maps each point to a set. A classifier h maps each point to a label, or to
`ABSTAIN`. Data P maps examples (x, y) to masses. The order of a dict is the order of the space.
"""

from fractions import Fraction

ABSTAIN = object()


def inverse(U):
    """U⁻¹(z) = {x : z ∈ U(x)}."""
    sources = {z: set() for z in U}
    for x in U:
        for z in U[x]:
            sources[z].add(x)
    return sources


def overlap(U):
    """U⁻¹(U)(x): the union of U⁻¹(z) over z ∈ U(x)."""
    return compose(inverse(U), U)


def compose(A, B):
    return {x: image(A, B[x]) for x in B}


def union(A, B):
    return {x: A[x] | B[x] for x in A}


def intersection(A, B):
    return {x: A[x] & B[x] for x in A}


def box(U, R):
    return {x for x in U if U[x] <= R}


def diamond(U, R):
    return {x for x in U if U[x] & R}


def image(U, R):
    return {z for x in R for z in U[x]}


def robust_region(h, U):
    return {x for x in U if h[x] is not ABSTAIN and all(h[z] == h[x] for z in U[x])}


def total(masses):
    return sum(masses, Fraction(0))


def mass(P, R):
    return total(p for (x, _), p in P.items() if x in R)


def given(P, R):
    inside = mass(P, R)
    return {(x, y): p / inside for (x, y), p in P.items() if x in R}


def risk(h, P):
    return total(p for (x, y), p in P.items() if h[x] != y)


def robust_risk(h, U, P):
    return total(p for (x, y), p in P.items() if any(h[z] != y for z in U[x]))


def exact_in_ball_risk(h, c, U, P):
    return mass(P, {x for x in U if any(h[z] is ABSTAIN or h[z] != c[z] for z in U[x])})


def attacks(h, U, P):
    """For each example that can be attacked, the first attack in the order of the space."""
    place = {x: i for i, x in enumerate(U)}
    options = {(x, y): [z for z in U[x] if h[z] != y] for (x, y), p in P.items() if p}
    return {example: min(zs, key=place.get) for example, zs in options.items() if zs}


def selective(h, U):
    """G_h(z): the one label that h gives to U⁻¹(z), if there is one."""
    answers = {z: {h[x] for x in sources} for z, sources in inverse(U).items()}
    return {z: ys.pop() if len(ys) == 1 else ABSTAIN for z, ys in answers.items()}


def cascade(hs, U):
    stages = [selective(h, U) for h in hs]
    return {z: next((G[z] for G in stages if G[z] is not ABSTAIN), ABSTAIN) for z in U}


def majority(hs):
    def winner(votes):
        return next((y for y in votes if 2 * votes.count(y) > len(votes)), ABSTAIN)

    return {x: winner([h[x] for h in hs]) for x in hs[0]}


def disagreement(h, c):
    return {x for x in h if h[x] != c[x]}


def is_within(a, b, radius, metric):
    """Whether two tuples of exact numbers are at most `radius` apart."""
    gaps = [abs(s - t) for s, t in zip(a, b, strict=True)]
    if metric == "l2":
        return sum(gap * gap for gap in gaps) <= radius * radius
    return {"l1": sum(gaps), "linf": max(gaps), "hamming": sum(map(bool, gaps))}[metric] <= radius


def ball_around(x, places, radius, metric):
    """`places` maps each point to its coordinates."""
    return {z for z in places if is_within(places[x], places[z], radius, metric)}


def ball(places, radius, metric):
    return {x: ball_around(x, places, radius, metric) for x in places}


def roboost(learner, U, P, rounds):
    """Algorithm 1 of BMSZ22 on exact distributions: the cascade, and what each round saw."""
    V, uncovered, history = overlap(U), set(U), []
    while len(history) < rounds and mass(P, uncovered) > 0:
        data = given(P, uncovered)
        h = learner(data, len(history))
        robust = robust_region(h, V)
        uncovered = uncovered - robust
        history.append(
            {
                "data": data,
                "hypothesis": h,
                "selective": selective(h, U),
                "robust_region": robust,
                "robust_mass": mass(data, robust),
                "error": risk(h, data),
                "uncovered": uncovered,
                "uncovered_mass": mass(P, uncovered),
            }
        )
    return cascade([r["hypothesis"] for r in history], U), history
