"""The definitions never look at points, so they can run on other kinds of bits: a solver's, say."""

import pytest

import finite_robust as fr
from finite_robust.core.classifier import from_disjoint
from finite_robust.core.perturbation import from_relation
from finite_robust.kernels.relation import Relation
from tests import model
from tests.instances import answers, masses, relation, seeded


class Opaque:
    """A set that offers `& | ^ ==` and `bool`, and nothing else: no hash, length or members."""

    def __init__(self, hidden):
        self.hidden = frozenset(hidden)

    def __and__(self, other):
        return Opaque(self.hidden & other.hidden)

    def __or__(self, other):
        return Opaque(self.hidden | other.hidden)

    def __xor__(self, other):
        return Opaque(self.hidden ^ other.hidden)

    def __eq__(self, other):
        return self.hidden == other.hidden

    def __bool__(self):
        return bool(self.hidden)


def forbidden(*arguments):
    raise AssertionError("a definition looked at points")


class OpaqueSpace(fr.Space):
    def __init__(self, points):
        self._start(10**6)  # on a small space, regions would be looked up by their bits
        self.full_bits, self.empty_bits = Opaque(points), Opaque([])

    __iter__ = __len__ = _point = _names = _find = forbidden

    def __repr__(self):
        return "OpaqueSpace"


class OpaqueRelation(Relation):
    def __init__(self, rows):
        self.rows = rows

    def boxes(self, sets):
        return [Opaque(model.box(self.rows, inside.hidden)) for inside in sets]

    def image(self, sources):
        return Opaque(model.image(self.rows, sources.hidden))

    def inverse(self):
        return OpaqueRelation(model.inverse(self.rows))

    size = 10**6
    fold = matrix = recipe = row = forbidden


class OpaqueWeights:
    def __init__(self, weights):
        self.weights, self.support = weights, Opaque(weights)

    def of(self, inside):
        return sum(weight for x, weight in self.weights.items() if x in inside.hidden)

    def restrict(self, inside):
        return OpaqueWeights({x: w for x, w in self.weights.items() if x in inside.hidden})


def regions_of(h):
    return {y: {x for x in h if h[x] == y} for y in set(h.values()) - {model.ABSTAIN}}


def revealed(h):
    return {y: region.bits.hidden for y, region in h.regions().items() if region}


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1, 2)], ids=len)
@pytest.mark.parametrize("seed", range(5))
def test_the_definitions_run_on_opaque_bits(seed, labels):
    rng = seeded(seed, labels)
    rows = relation(rng, range(30))
    hs = h, c, _ = [answers(rng, rows, labels) for _ in range(3)]
    P = masses(rng, h, labels)

    X = OpaqueSpace(rows)
    U = from_relation(X, OpaqueRelation(rows))
    Hs = H, C, _ = [
        from_disjoint(X, {y: X.region_of(Opaque(R)) for y, R in regions_of(g).items()}) for g in hs
    ]
    parts = {y: OpaqueWeights({x: p for (x, z), p in P.items() if z == y}) for y in labels}
    data = fr.LabeledDistribution.from_parts(X, parts)

    assert fr.robust_region(H, U).bits.hidden == model.robust_region(h, rows)
    V = model.overlap(rows)
    assert fr.robust_region(H, U.overlap()).bits.hidden == model.robust_region(h, V)
    assert fr.disagreement(H, C).bits.hidden == model.disagreement(h, c)
    assert revealed(fr.selective(H, U)) == regions_of(model.selective(h, rows))
    assert revealed(fr.cascade(Hs, U)) == regions_of(model.cascade(hs, rows))
    assert revealed(fr.majority(Hs)) == regions_of(model.majority(hs))
    assert fr.risk(H, data) == model.risk(h, P)
    assert fr.robust_risk(H, U, data) == model.robust_risk(h, rows, P)
    assert fr.exact_in_ball_risk(H, C, U, data) == model.exact_in_ball_risk(h, c, rows, P)
    predictor, _ = model.roboost(lambda _, t: hs[t], rows, P, 3)
    run = fr.roboost(fr.scripted(Hs), U, data, rounds=3)
    assert revealed(run.predictor) == regions_of(predictor)
