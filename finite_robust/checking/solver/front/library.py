"""The library's objects at single points, and its objects that are made point by point.

The definitions themselves are not here: `whitelist` runs them as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Any

from finite_robust.checking.solver.front.containers import as_region, equal, require_an_example
from finite_robust.checking.solver.front.extremes import extreme
from finite_robust.checking.solver.front.families import mapped, segments, share, total, truth_of
from finite_robust.checking.solver.front.iteration import as_function
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    Number,
    Symbolic,
    SymbolicPoint,
    Truth,
    as_number,
    described,
)
from finite_robust.checking.solver.front.objects import (
    FIXED_SPACE,
    SPACE,
    SymbolicBits,
    SymbolicWeights,
    classifier,
    members,
    perturbation,
    region,
)
from finite_robust.checking.solver.front.operators import looked_up, subscript
from finite_robust.checking.solver.front.trace import Unreachable, Unsupported, current
from finite_robust.checking.solver.front.values import (
    Cases,
    Indexed,
    Segment,
    by_cases,
    decided,
    explored,
    is_concrete,
    is_symbolic_object,
    merged,
    unwrapped,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, ZERO, Sort, Term, variable
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.distribution import Distribution
from finite_robust.core.labels import (
    ABSTAIN,
    handed_out,
    in_order,
    read_answer,
    read_label,
    require_known,
    require_one_convention,
)
from finite_robust.core.perturbation import Perturbation
from finite_robust.robustness.risks import risk, robust_risk


def at_a_point(owner: Any, *arguments: Any) -> Any:
    """`h(x)`, `U(x)`, `D(x)` and `P(x, y)`."""
    if isinstance(owner, Data):
        x, y = arguments[0] if len(arguments) == 1 and type(arguments[0]) is tuple else arguments
        mass = explored(lambda: _mass_of(owner, _place(x), read_label(decided(y))))
        return called(mass, "library", "weight", [owner, x, y])
    [x] = arguments
    if type(owner) is Perturbation:
        return region(b.apply(unwrapped(owner.relation), _place(x)))
    if type(owner) is Distribution:
        return called(_mass_of(owner, _place(x), None), "library", "weight", [owner, x])
    if type(owner) is not Classifier:
        raise TypeError(f"{described(owner)} cannot be called")
    holds = {y: members(part)(_place(x)) for y, part in owner.by_label.items()}
    answer: Any = ABSTAIN
    for y, here in holds.items():
        answer = handed_out(y) if answer is ABSTAIN else merged(here, handed_out(y), answer)
    abstains = called(owner.region(ABSTAIN), "library", "abstains", [owner])
    label = called(answer, "library", "label", [owner, x])
    return merged(current().settled(members(abstains)(x.term)), ABSTAIN, label)


def _place(x: Any) -> Term:
    if type(x) is not SymbolicPoint:
        raise Unsupported(FIXED_SPACE if is_concrete(x) else f"it takes {described(x)} for a point")
    return x.term


def _mass_of(measure: Any, x: Term, label: Hashable) -> Number:
    if isinstance(measure, Data):
        require_known(label, measure.weights)
        require_one_convention({label: True}, measure.by_label)
    return share(measure, measure.weights[label](x) if label in measure.weights else ZERO)


def _at_each_point(
    space: Any,
    given: Any,
    read: Callable[[Any], Any],
    entry: Callable[[Any, SymbolicPoint], Any] = subscript,
) -> tuple[Term, Any]:
    """A constructor calls its function at once, and at every point."""
    if space is not SPACE:
        raise Unsupported(FIXED_SPACE)
    x = variable(Sort.POINT)

    def value() -> Any:
        if type(given) is Indexed and given.kind == "dict":
            return read(entry(given, SymbolicPoint(x)))
        if callable(given):
            return read(as_function(given)(SymbolicPoint(x)))
        in_its_order = type(given) is Indexed and [part.order for part in given.parts] == ["space"]
        if not in_its_order or given.parts[0].guard is not TRUE or given.kind == "set":
            raise Unsupported(f"it builds an object from {described(given)}", "give a function")
        [part] = given.parts
        if [v.sort for v in part.variables] != [Sort.POINT] or part.times is not ONE:
            raise Unsupported(f"it builds an object from {described(given)}", "give a function")
        return read(part.at({part.variables[0]: x}).element)

    if (found := current().reached(TRUE, value, [x], "each")) is None:
        raise Unreachable
    return x, found[0]


def _where(answer: Any) -> dict[Hashable, Term]:
    """The condition under which it is each label, or ⊥."""
    if type(answer) is Cases:
        yes, no = _where(answer.yes), _where(answer.no)
        return {y: b.ite(answer.condition, yes.get(y, FALSE), no.get(y, FALSE)) for y in yes | no}
    if is_concrete(answer):
        return {read_answer(answer): TRUE}
    number = as_number(answer)
    if not number.values:
        raise Unsupported("it makes labels of numbers that can have many values")
    return {int(y): b.eq(number.term, as_number(y).term) for y in number.values}


def admit(labels: Collection[Hashable]) -> None:
    """Asking for another label is an error on the instances where no point has it, but for 0."""
    if not set(labels) <= {*current().labels, None}:
        if not set(labels) <= {0, 1}:
            raise Unsupported("it gives points labels that the claim does not have", "use labels=")
        current().note("other labels")


def new_classifier(space: Any, labels: Any) -> Classifier:
    x, parts = _at_each_point(space, labels, _where)
    parts.pop(ABSTAIN, None)
    admit(parts)
    return classifier({y: b.bind("lambda", Sort.SET, x, parts[y]) for y in in_order(parts)})


def new_perturbation(targets: Any, *, space: Any = None) -> Perturbation:
    if space is None and type(targets) is Indexed and targets.kind == "dict":
        keys = [(type(part.element[0]), part.guard, part.order) for part in targets.parts]
        space = SPACE if keys == [(SymbolicPoint, TRUE, "space")] else None
    if type(targets) is Indexed and targets.kind != "dict":
        raise Unsupported("it builds a perturbation from a list", "give a function or a dict")
    x, reach = _at_each_point(space, targets, as_region)
    return perturbation(b.bind("lambda", Sort.RELATION, x, members(reach).term))


def new_measure(kind: Any, space: Any, masses: Any, *, is_scaled: bool = False) -> Any:
    """A distribution from its masses or, if `is_scaled`, from weights. An absent key gets 0."""
    is_table = type(masses) is Indexed and masses.kind == "dict"
    keys = [part.element[0] for part in masses.parts] if is_table else []
    if kind is Distribution and all(type(key) is SymbolicPoint for key in keys):
        labels: list[Any] = [None]
    elif (
        kind is not Distribution
        and keys
        and all(
            type(k) is tuple
            and len(k) == 2
            and type(k[0]) is SymbolicPoint
            and isinstance(k[1], int)
            for k in keys
        )
    ):
        labels = list(in_order({int(y) for _, y in keys}))
    else:
        raise Unsupported(f"it builds a {kind.__name__} from {described(masses)}", "give a dict")
    admit(labels)

    def weights_of(y: Hashable) -> Any:
        def entry(table: Indexed, x: SymbolicPoint) -> Any:
            return looked_up(table, x if y is None else (x, y), 0)

        x, mass = _at_each_point(space, masses, lambda m: by_cases(as_number, m).term, entry)
        current().require(b.forall([x], b.le(ZERO, mass)), "a mass may be negative")
        support = SymbolicBits(b.bind("lambda", Sort.SET, x, b.lt(ZERO, mass)))
        return SymbolicWeights(b.bind("lambda", Sort.WEIGHTS, x, mass), support)

    parts = {y: weights_of(y) for y in labels}
    whole = b.add(*(part.of(SPACE.full_bits).term for part in parts.values()))
    current().require(
        b.lt(ZERO, whole) if is_scaled else b.eq(whole, ONE), "the masses may not sum to 1"
    )
    return kind.from_parts(SPACE, parts, Number(whole if is_scaled else ONE))


def new_uniform(space: Any, points: Any = None) -> Any:
    if space is not SPACE:
        raise Unsupported(FIXED_SPACE)
    inside = members(as_region(SPACE if points is None else points))
    current().require(inside.inhabited(), "a uniform distribution may get no points")
    weights: Any = SymbolicWeights(b.function(lambda x: b.indicator(inside(x))), inside)
    return called(
        Distribution.from_parts(SPACE, {None: weights}), "library", "uniform", [region(inside.term)]
    )


def every_region(space: Any) -> Indexed:
    if space is not SPACE:
        raise Unsupported(FIXED_SPACE)
    A = variable(Sort.SET)
    return Indexed("regions", [Segment((A,), TRUE, region(A), "regions")])


def every_classifier(space: Any, labels: Any = 2) -> Indexed:
    if labels != 2:
        raise Unsupported("it goes through all classifiers with more than two labels")
    [part] = every_region(space).parts
    h = classifier({-1: members(~part.element).term, 1: members(part.element).term})
    return Indexed("class", [part._replace(element=h, order="classifiers")])


def mapped_class(H: Indexed, function: Any) -> Indexed:
    """Members that come out alike count once, so their number is not known."""
    if is_symbolic_object(function) or not callable(function):
        raise Unsupported(f"it maps a class by {described(function)}")
    parts = [part._replace(times=None) for part in mapped(segments(H), as_function(function))]
    known = set(current().labels)
    if not all(type(p.element) is Classifier and set(p.element.by_label) <= known for p in parts):
        raise Unsupported("it maps a class to other things than classifiers with its labels")
    return Indexed("class", parts)


def optimal_classifier(U: Any, data: Any) -> Any:
    """One of those with the least robust risk. Which one, the solver does not know."""
    _require_a_problem(U, data)
    if not set(data.weights) <= {-1, 1}:
        raise Unsupported("it asks for the optimum of data with other labels than ±1")
    [part] = every_classifier(SPACE).parts
    unordered = Indexed("class", [part._replace(order=f"optimum {len(current().read)}")])
    best = extreme("min", unordered, key=lambda h: _loss(h, U, data))
    return called(best, "library", "robust_bayes_classifier", [U, data])


def count_in(collection: Any, item: Any) -> Any:
    """`S.count(example)`, and `count` on a list."""
    if isinstance(collection, Data):
        require_an_example(item)
    return total(mapped(segments(collection), lambda each: Truth(equal(each, item))))


def risks_of(H: Any, U: Any, data: Any) -> Any:
    if type(H) is not Indexed or H.kind != "class":
        raise Unsupported(f"it takes {described(H)} for a class")
    _require_a_problem(U, data)
    return Indexed("risks", list(mapped(segments(H), lambda h: _loss(h, U, data))))


def _require_a_problem(U: Any, data: Any) -> None:
    if type(U) is not Perturbation or not isinstance(data, Data):
        raise Unsupported(f"it asks for robust risks of {described(U)} and {described(data)}")


def _loss(h: Any, U: Any, data: Any) -> Any:
    loss, given = (risk, [h, data]) if U is None else (robust_risk, [h, U, data])
    return called(explored(lambda: loss(*given)), "library", loss.__name__, given)


@dataclass(eq=False, repr=False)
class SymbolicERM(Symbolic):
    """ERM, or robust ERM, over an unknown class: the first member of least risk."""

    what = "a learner"
    H: Indexed
    U: Any

    def __post_init__(self) -> None:
        if type(self.H) is not Indexed or self.H.kind != "class":
            raise Unsupported(f"it takes {described(self.H)} for a class")
        current().require(truth_of(self.H), "a learner may get an empty class")

    def __call__(self, data: Any) -> Any:
        best = by_cases(lambda P: extreme("min", self.H, key=lambda h: _loss(h, self.U, P)), data)
        name, *given = ("erm", self.H) if self.U is None else ("robust_erm", self.H, self.U)
        return called(best, "library", name, [*given, data])
