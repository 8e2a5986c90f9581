"""Code that completes a lecturer's instance. It is shown in the first step, like any other code."""

from finite_robust.core.geometry import Grid, Line
from finite_robust.core.labels import ABSTAIN
from finite_robust.lessons.script import Own, Recipe

_FEW = 32
"""A sample that is made up has at most this many examples."""
_BY_ORDER = """
    points = list(X)
    steps = {{x: points[max(i - 1, 0) : i + 2] for i, x in enumerate(points)}}
    {U} = fr.Perturbation(steps, space=X)
"""
_APART = """
    # An example stays where it is, if a step could take it to where another label can go.
    fixed = {x for R in P.regions().values() for x in near.overlap().diamond(R) & P.support - R}
    U = fr.Perturbation({x: [x] if x in fixed else near(x) for x in X}, space=X)
"""
_WITHIN_CLASS = """
    # An example stays where it is, if a step would fool the most accurate member of H.
    fixed = {x for x, y in fr.attacks(fr.erm(H)(P), near, P)}
    U = fr.Perturbation({x: [x] if x in fixed else near(x) for x in X}, space=X)
"""
_FILLED = "c = fr.Classifier(X, [h.labels[0] if h(x) is fr.ABSTAIN else h(x) for x in X])"
_HALVES = """
    half = fr.Region(X, list(X)[: len(X) // 2])
    c = fr.Classifier.from_regions({-1: half, +1: ~half})
"""
_FITTING = """
    # Leave out the examples on which the most robust classifier can still be attacked.
    lost = fr.attacks({best}, U, D.labeled(c))
    P = D.labeled(c).given((D.support - [x for x, y in lost]) or X)
"""
_MEMORIZER = """
    def learner(data):
        "Memorizes the heaviest examples until it has 2/3 of the weight, and abstains elsewhere."
        known, weight = {y: [] for y in S.labels}, 0
        for (x, y), mass in sorted(data.items(), key=lambda item: -item[1]):
            if 3 * weight < 2:
                known[y].append(x)
                weight += mass
        return fr.Classifier.from_regions({y: fr.Region(X, known[y]) for y in known})
"""


def adversary(own: Own, name: str = "U") -> Recipe:
    """One step on a line, grid or cube, and else one step in the order of the space."""
    if type(own["X"]) is Line:
        return {name: f"{name} = fr.ball(X, 1)"}
    if isinstance(own["X"], Grid):
        return {name: f'{name} = fr.ball(X, 1, metric="l1")'}
    return {name: _BY_ORDER.format(U=name)}


def _has_data(own: Own) -> bool:
    return "P" in own or "S" in own


def _concept(own: Own) -> Recipe:
    if "c" in own or "H" in own:
        return {"c": "c = H[len(H) // 2]", "D": "D = fr.uniform(X, ~c.region(fr.ABSTAIN))"}
    c = _HALVES
    if "h" in own and own["h"].labels:
        c = _FILLED if own["h"].region(ABSTAIN) else "c = h"
    return {"c": c, "D": "D = fr.uniform(X)"}


def data(own: Own) -> Recipe:
    """P, which may be any labeled data."""
    return {"P": "P = S"} if _has_data(own) else {**_concept(own), "P": "P = D.labeled(c)"}


def realizable(own: Own) -> Recipe:
    """U and P. What is made up here keeps the data realizable, unless H can fit no example."""
    if _has_data(own) or ("c" in own and "D" in own):
        U = _WITHIN_CLASS if "H" in own else _APART
        return data(own) | ({} if "U" in own else {**adversary(own, "near"), "U": U})
    best = "fr.robust_bayes_classifier(U, D.labeled(c))"
    if "H" in own:
        best = "fr.robust_erm(H, U)(D.labeled(c))"
    return {**adversary(own), **_concept(own), "P": _FITTING.format(best=best)}


def attacked_classifier(own: Own) -> Recipe:
    """U, P and h. Of a class, h is the member that is most accurate on P."""
    if "H" in own:
        h = "h = fr.erm(H)(P)"
    elif "c" in own or not _has_data(own):
        h = "h = c"
    else:
        h = "h = fr.robust_bayes_classifier(fr.identity(X), P)"
    return adversary(own) | data(own) | {"h": h}


def weak_learner(own: Own) -> Recipe:
    """The sample S, after `data`, and a learner that is never much better than it must be."""
    learner = 'learner = fr.worst_weak_learner(H, error="1/3")' if "H" in own else _MEMORIZER
    thin = own["X"].size > _FEW and not (_has_data(own) or "D" in own)
    examples = f"list(P)[:: len(P) // {_FEW} + 1]" if thin else "list(P)"
    return {"S": f"S = fr.Sample(X, {examples})", "learner": learner}
