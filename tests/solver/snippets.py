"""Short pieces of Python on unknown objects, and whether the solver reads them as Python does.

A row of a table is a line that ends with an expression, or a function's body whose later lines are
indented by two spaces. It returns a value of any kind, and takes the `ARGUMENTS` that it names.
"""

import functools
import itertools
import re
from fractions import Fraction
from pathlib import Path
from textwrap import indent
from unittest import mock

import finite_robust as fr
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.solver.front import reading
from finite_robust.checking.solver.front.numbers import Number, SymbolicPoint, Truth, is_label
from finite_robust.checking.solver.front.objects import SPACE, members
from finite_robust.checking.solver.front.trace import current
from finite_robust.checking.solver.front.values import Cases, Indexed, Inequality
from finite_robust.checking.solver.logic.building import substitute
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import make
from finite_robust.core.labels import CLAIM_LABELS
from finite_robust.core.measure import Measure
from finite_robust.exact import fraction
from tests.solver import random_claims, snippet_scope
from tests.solver.verdicts import defined, instances, redefined
from tests.solver.worlds import World

ARGUMENTS = random_claims.ARGUMENTS | {"e": "fr.Point", "G": "fr.HypothesisClass"}
_KINDS = {
    **{"list": list, "set": set | frozenset | fr.Region, "dict": dict},
    "class": fr.HypothesisClass,
}


def rows(text):
    """A line at the margin that starts with # is a heading."""
    found = re.split(r"\n(?! )", text.strip())
    return [row for row in found if row and not row.startswith("#")]


def table(*names):
    files = (Path(__file__).with_name("constructs") / f"{name}.rows" for name in names)
    return [row for file in files for row in rows(file.read_text(encoding="utf-8"))]


def name_of(row):
    return " ".join(row.split())[:100]


def claim_of(row, keep_source=True):
    body = (
        row.replace("\n  ", "\n") if "\n" in row else re.sub("(.*; |^)", r"\1return ", row, count=1)
    )
    code = re.sub("#.*", "", body)
    used = (f"{n}: {kind}" for n, kind in ARGUMENTS.items() if re.search(rf"(?<![\w.]){n}\b", code))
    source = f"def claim({', '.join(used) or 'X: fr.Space'}):\n{indent(body, '    ')}\n"
    scope = defined(source, redefined(snippet_scope, keep_source), keep_source=keep_source)
    return fr.claim(scope["claim"], labels=3 if "# three labels" in row else 2)


def read(claim):
    """The reading, and what each of its ways returns, with the conditions of that way."""
    ways = []

    def returned(value):
        ways.append(([each.formula for each in current().root.assumed], value))
        return True

    [case] = reading.cases(claim.domains(None), any_length=True)
    with mock.patch.object(reading, "conclusion", returned):
        return reading.read(claim, case), ways


def _run(claim, arguments):
    token = CLAIM_LABELS.set(claim.labels)
    try:
        return "true", claim.function(*(a[:] if type(a) is list else a for a in arguments.values()))
    except fr.UnmetPremiseError:
        return "unmet", None
    except Exception as error:
        return "raises", error
    finally:
        CLAIM_LABELS.reset(token)


_worlds = {}


def worlds(claim, how_many):
    key = str(claim.original.__annotations__), claim.labels, how_many
    if key not in _worlds:
        _worlds[key] = list(instances(claim, how_many, 3))
    return ((World(X, arguments), X, arguments) for X, arguments in _worlds[key])


def compared(claim, how_many=16, *, is_cautious=False):
    """How Python's runs ended. If `is_cautious`, the solver may foresee an error that is none."""
    (found, ways), endings = read(claim), set()
    for world, X, arguments in worlds(claim, how_many):
        ending, result = _run(claim, arguments)
        said = world.outcome(found.obligations)
        assert said == ending or (is_cautious and said == "raises"), (said, result, arguments)
        endings.add(said)
        if said == "true":
            [value] = (value for conditions, value in ways if all(map(world.value, conditions)))
            assert _Meaning(world, X).matches(value, result), (result, arguments)
    return endings


class _Meaning:
    def __init__(self, world, X, at=None):
        self._world, self._X, self._at = world, X, at or {}

    def of(self, term):
        term = substitute(term, self._at)
        value = self._world.value(term)
        assert value == self._world.value(normal(term)), "the normal form has another value"
        return value

    def matches(self, value, result):
        """Whether the solver's value is Python's result, in type and order too."""
        match value:
            case Cases():
                return self.matches(value.yes if self.of(value.condition) else value.no, result)
            case Truth() | SymbolicPoint():
                meant = self.of(value.term)
                return (type(result), result) == (type(meant), meant)
            case Number():
                return self._is_number(value, result)
            case Inequality():
                sides = value.lhs.term, value.rhs.term
                return type(result) is AtMost and [*map(self.of, sides)] == [result.lhs, result.rhs]
            case Indexed():
                kind = _KINDS.get(value.kind, object)
                items = result.items() if type(result) is dict else result
                return isinstance(result, kind) and self._is_listing(value.parts, list(items))
        if type(value) is not type(result) and value is not SPACE:
            return False
        if type(value) in (list, tuple, dict):
            ours, theirs = ([*v.items()] if type(v) is dict else v for v in (value, result))
            return len(ours) == len(theirs) and all(map(self.matches, ours, theirs))
        return self._object(value) == result

    def _is_number(self, number, result):
        def fits(form):
            is_typed = isinstance(result, int) if form.type is int else type(result) is form.type
            is_valued = form.value is None or form.value == result
            return is_typed and is_valued and form.is_label == is_label(result)

        value = self.of(number.term)
        is_positive = number.positive is None or self.of(number.positive) == (value > 0)
        return any(map(fits, number.forms)) and value == fraction(result, "") and is_positive

    def _object(self, value):
        X = self._X
        if getattr(value, "space", value) is not SPACE:
            return value
        match value:
            case fr.Region():
                return fr.Region(X, itertools.compress(X, self.of(members(value).term)))
            case fr.Perturbation():
                edges = self.of(value.relation.term)
                return fr.Perturbation(lambda x: [*itertools.compress(X, edges[x])], space=X)
            case fr.Classifier():
                parts = {y: self._object(R) for y, R in value.by_label.items()}
                return fr.Classifier.from_regions(parts or {1: X.nothing()})
            case Measure():
                return self._measure(value)
        return X

    def _measure(self, measure):
        masses, total = {}, self.of(measure.total.term)
        for y, part in measure.weights.items():
            weights = self.of(part.term)
            assert self.of(part.support.term) == tuple(weight > 0 for weight in weights)
            scale = self.of(part.size) if type(measure) is fr.Sample else 1 / Fraction(total)
            masses |= {x if y is None else (x, y): scale * w for x, w in enumerate(weights)}
        if type(measure) is fr.Sample:
            masses = [example for example, count in masses.items() for _ in range(int(count))]
        return type(measure)(self._X, masses)

    def _elements(self, part):
        """A test for each element of a segment, and how often it comes."""
        ranges = (self._world.elements(v.sort, part.order) for v in part.variables)
        for places in itertools.product(*ranges):
            pairs = zip(part.variables, places, strict=True)
            at = {v: make("constant", v.sort, place) for v, place in pairs}
            here = _Meaning(self._world, self._X, self._at | at)
            if here.of(part.guard):
                times = 1 if part.times is None else int(here.of(part.times))
                yield from [functools.partial(here.matches, part.element)] * times

    def _is_listing(self, parts, items):
        tests = [test for part in parts for test in self._elements(part)]
        if any(part.times is None for part in parts):
            return all(any(map(test, items)) for test in tests) and all(
                any(test(item) for test in tests) for item in items
            )
        if len(tests) != len(items):
            return False
        is_ordered = all(part.order for part in parts)
        for test in tests:
            places = [i for i, item in enumerate(items[:1] if is_ordered else items) if test(item)]
            if not places:
                return False
            del items[places[0]]
        return True
