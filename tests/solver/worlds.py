"""What a formula means on one concrete instance, read off the table in `terms` word for word."""

from fractions import Fraction
from functools import cache
from math import prod

import finite_robust as fr
from finite_robust.checking.solver.logic.terms import Sort

_ANY_NUMBER = Fraction(7)
"""For 1/0 and the largest of nothing, on which no verdict may depend."""
_OPERATIONS = {
    "not": lambda a: not a,
    "and": lambda *parts: all(parts),
    "iff": lambda a, b: a == b,
    "eq": lambda a, b: a == b,
    "le": lambda a, b: a <= b,
    "ite": lambda condition, a, b: a if condition else b,
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: prod(parts),
    "inverse": lambda a: 1 / Fraction(a) if a else _ANY_NUMBER,
    "power": lambda a, n: Fraction(a) ** int(n) if n >= 0 else _ANY_NUMBER,
    "apply": lambda function, x: function[x],
}


class World:
    """A point is a number, and a set, a relation or weights are a tuple with an entry for each."""

    def __init__(self, X, arguments):
        self._objects = dict(arguments)
        lists = {n: v for n, v in arguments.items() if type(v) in (list, tuple, fr.HypothesisClass)}
        for name, items in lists.items():
            self._objects |= {f"{name}[{i}]": item for i, item in enumerate(items)}
        self._X, self._places = X, range(1 + max(map(len, lists.values()), default=0))
        self._value = cache(self._evaluated)

    def value(self, term, at=()):
        """`at` has the values of the bound variables, the nearest first."""
        used = {index for index, _ in term.loose}
        return self._value(
            term, tuple(at[i] if i in used else None for i in range(max(used, default=-1) + 1))
        )

    def _evaluated(self, term, at):
        if term.op in ("constant", "bound"):
            return term.tag if term.op == "constant" else at[term.tag]
        if term.op == "named":
            return self.value(term.args[0], at)
        if term.binds:
            elements = self.elements(*term.tag)
            rows = [[self.value(arg, (each, *at)) for arg in term.args] for each in elements]
            return _bound(term.op, elements, rows)
        values = [self.value(arg, at) for arg in term.args]
        return self._atom(term, *values) if term.op == "atom" else _OPERATIONS[term.op](*values)

    def elements(self, sort, order):
        X = self._X
        if sort is not Sort.SET:
            return list(X if sort is Sort.POINT else self._places)
        ones = (h.region(1) for h in fr.all_classifiers(X))
        return [
            tuple(x in R for x in X)
            for R in (ones if order == "classifiers" else fr.all_regions(X))
        ]

    def _atom(self, term, *places):
        name, part, label = term.tag
        if term.args and term.args[0].sort is Sort.INDEX:
            name, places = f"{name}[{places[0]}]", places[1:]
        if name not in self._objects:  # past the end of a list, or the state of a loop
            return False if term.sort is Sort.BOOL else 0
        given = self._objects[name]
        return {
            "place": lambda: True,
            "value": lambda: given,
            "size": lambda: len(given),
            "member": lambda x: x in given,
            "edge": lambda x, z: z in given(x),
            "label": lambda x: given(x) == label,
            "weight": lambda x: given(x) if label is None else given(x, label),
        }[part](*places)

    def outcome(self, obligations, form=lambda term: term):
        """What they say that Python does. "raises" only means that it may."""

        def applies(obligation):
            return all(self.value(form(each.formula)) for each in obligation.premises)

        held = [(each.kind, self.value(form(each.goal))) for each in obligations if applies(each)]
        if ("defined", False) in held:
            return "raises"
        answers = ["true" if holds else "false" for kind, holds in held if kind == "conclusion"]
        return " and ".join(answers) or "unmet"


def _bound(op, elements, rows):
    if op == "lambda":
        return tuple(body for [body] in rows)
    if op == "forall":
        return all(body for [body] in rows)
    if op in ("sum", "integral"):
        return sum(map(prod, rows))
    keys = {each: key for each, (guard, key) in zip(elements, rows, strict=True) if guard}
    if op == "maximum":
        return max(keys.values(), default=_ANY_NUMBER)
    return max(keys, key=keys.get, default=elements[0])
