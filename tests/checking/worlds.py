"""A concrete value for every unknown, and what each term means there, by tests/model.py."""

import math
from fractions import Fraction

import finite_robust as fr
from finite_robust.checking.solver.objects import SymbolicSpace
from finite_robust.checking.solver.terms import Terms
from finite_robust.checking.solver.trace import Trace
from finite_robust.checking.solver.unknowns import Unknown
from tests import model
from tests.instances import subset

UNKNOWNS = [
    Unknown(name, kind, (-1, 1))
    for names, kind in [("UW", fr.Perturbation), ("RST", fr.Region), ("DE", fr.Distribution)]
    for name in names
]


class World(Trace):
    """As a trace, it answers each question truthfully. As a model, it gives concrete objects."""

    def __init__(self, rng, points):
        super().__init__(Terms(), [])
        self.points, X = points, range(points)
        self.values = {f"{U}.0": {x: subset(rng, X, 0.5) for x in X} for U in "UW"}
        self.values |= {f"{R}.0": subset(rng, X, 0.5) for R in "RST"}
        for D in "DE":
            draws = rng.choices(X, k=rng.choice([2, 5]))
            self.values[f"{D}.0"] = [Fraction(draws.count(x), len(draws)) for x in X]
        self.space = SymbolicSpace(self)

    def pair(self, name):
        """The unknown as a symbolic object, and as a concrete one."""
        unknown = next(unknown for unknown in UNKNOWNS if unknown.name == name)
        return unknown.symbolic(self.space), unknown.concrete(self)

    def holds(self, name, *points):
        value = self.values[name]
        return points[-1] in (value if len(points) == 1 else value[points[0]])

    def mass(self, name, point):
        return self.values[name][point]

    def ask(self, op, *args):
        question = self.terms.make(op, *args)
        return self.answers.setdefault(question, self.meaning(question))

    def polynomial(self, products):
        return sum(factor * math.prod(map(self.meaning, masses)) for masses, factor in products)

    def meaning(self, term):
        if term.op == "sum":
            return self.polynomial(zip(term.args[1::2], term.args[::2], strict=True))
        X = set(range(self.points))
        return {
            "full": lambda: X,
            "set": lambda R: R,
            "support": lambda D: {x for x in X if D[x]},
            "not": X.difference,
            "and": set.intersection,
            "xor": set.symmetric_difference,
            "box": model.box,
            "identity": lambda: {x: {x} for x in X},
            "relation": lambda U: U,
            "inverse": model.inverse,
            "then": lambda U, W: model.compose(W, U),
            "either": model.union,
            "both": model.intersection,
            "mass": lambda D, R: sum(D[x] for x in R),
            "some": bool,
            "reflexive": lambda U: all(x in U[x] for x in X),
            "within": lambda U, W: all(U[x] <= W[x] for x in X),
            "positive": lambda number: number > 0,
            "zero": lambda number: number == 0,
        }[term.op](*(self.values[a] if type(a) is str else self.meaning(a) for a in term.args))
