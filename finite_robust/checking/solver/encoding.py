"""Terms as SMT-LIB text: spelled out on n points, or with quantifiers on a space of any size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product

from finite_robust.checking.solver.terms import Term, reachable
from finite_robust.checking.solver.trace import Literal
from finite_robust.checking.solver.unknowns import Unknown
from finite_robust.core.measure import Measure

_SETS = ("full", "set", "support", "not", "and", "xor", "box")
_RELATIONS = ("identity", "relation", "inverse", "then", "either", "both")
_QUANTIFIER_FREE = {*_SETS, *_RELATIONS} - {"box", "then"}
_MAX_QUANTIFIERS = 300
"""z3 expands definitions as it reads them, and cannot be stopped there. Larger ones are axioms."""
ARITHMETIC = ("mass", "sum", "positive", "zero")


def apply(op: str, *args: str) -> str:
    return f"({op} {' '.join(args)})" if args else op


def every(formulas: Iterable[str]) -> str:
    return apply("and", "true", "true", *formulas)


def some(formulas: Iterable[str]) -> str:
    return apply("or", "false", "false", *formulas)


def total(numbers: Iterable[str]) -> str:
    return apply("+", "0.0", "0.0", *numbers)


def real(number: Fraction) -> str:
    top, bottom = (f"{Decimal(abs(part)):f}.0" for part in number.as_integer_ratio())
    return apply("/", apply("-", top) if number < 0 else top, bottom)


def conjunction(conditions: Iterable[Literal]) -> str:
    return every(f"t{t.serial}" if truth else f"(not t{t.serial})" for t, truth in conditions)


def measures(unknowns: Iterable[Unknown]) -> list[list[str]]:
    """For each distribution, the names of the measures whose masses sum to 1."""
    return [unknown.parts for unknown in unknowns if issubclass(unknown.of, Measure)]


def is_nonlinear(roots: Iterable[Term]) -> bool:
    sums = (term for term in reachable(roots) if term.op == "sum")
    return any(len(masses) > 1 for term in sums for masses in term.args[1::2])


class Encoding:
    """The meaning of each operation, once. Subclasses say what a point and a quantifier are."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def at(self, name: Term | str, *points: str) -> str:
        raise NotImplementedError

    def forall(self, variable: str, body: Callable[[str], str]) -> str:
        raise NotImplementedError

    def define(self, term: Term, arity: int) -> None:
        raise NotImplementedError

    def mass(self, measure: str, region: Term) -> str:
        raise NotImplementedError

    def exists(self, variable: str, body: Callable[[str], str]) -> str:
        return apply("not", self.forall(variable, lambda x: apply("not", body(x))))

    def add(self, terms: Iterable[Term]) -> None:
        for term in terms:
            if term.op in _SETS or term.op in _RELATIONS:
                self.define(term, 1 if term.op in _SETS else 2)
            else:
                sort = "Real" if term.op in ("mass", "sum") else "Bool"
                self.lines.append(f"(define-fun t{term.serial} () {sort} {self.closed(term)})")

    def body(self, term: Term, *points: str) -> str:
        """That the point is in a set, or the pair in a relation."""
        at, args = self.at, term.args
        match term.op:
            case "full":
                return "true"
            case "set" | "relation":
                return at(args[0], *points)
            case "support":
                return at(f"{args[0]}.support", *points)
            case "not" | "and" | "xor" | "either" | "both":
                op = {"either": "or", "both": "and"}.get(term.op, term.op)
                return apply(op, *(at(arg, *points) for arg in args))
            case "box":
                return self.forall(
                    "v", lambda v: apply("=>", at(args[0], *points, v), at(args[1], v))
                )
            case "identity":
                return apply("=", *points)
            case "inverse":
                return at(args[0], *points[::-1])
        x, z = points
        return self.exists("v", lambda v: apply("and", at(args[0], x, v), at(args[1], v, z)))

    def closed(self, term: Term) -> str:
        """A number or a truth value."""
        at, args = self.at, term.args
        match term.op:
            case "some":
                return self.exists("x", lambda x: at(args[0], x))
            case "reflexive":
                return self.forall("x", lambda x: at(args[0], x, x))
            case "within":
                return self.forall(
                    "x",
                    lambda x: self.forall("z", lambda z: apply("=>", *(at(r, x, z) for r in args))),
                )
            case "mass":
                return self.mass(*args)
            case "sum":
                return total(
                    apply("*", real(factor), *(f"t{m.serial}" for m in masses), "1.0")
                    for factor, masses in zip(args[::2], args[1::2], strict=True)
                )
        return apply(">" if term.op == "positive" else "=", f"t{args[0].serial}", "0.0")

    def text(self, *assertions: str) -> str:
        return "\n".join([*self.lines, *(f"(assert {formula})" for formula in assertions)])


class Finite(Encoding):
    """No quantifiers: the points are 0..n−1, and each has its own variables."""

    def __init__(self, points: int, unknowns: Sequence[Unknown], roots: Iterable[Term]) -> None:
        super().__init__()
        self.points = [str(point) for point in range(points)]
        self.masses: list[str] = []
        self.edges: list[str] = []
        self.members: list[str] = []
        for names in measures(unknowns):
            self._declare_masses(names)
        terms = reachable(roots)
        for term in terms:
            if term.op in ("set", "relation"):
                tuples = product(self.points, repeat=1 if term.op == "set" else 2)
                names = [self.at(term.args[0], *points) for points in tuples]
                (self.members if term.op == "set" else self.edges).extend(names)
                self.lines += [f"(declare-const {name} Bool)" for name in names]
        self.add(terms)
        self._order_points(unknowns, [term for term in terms if term.op == "set"])

    def _order_points(self, unknowns: Sequence[Unknown], sets: Sequence[Term]) -> None:
        """No term names a point, so renaming the points of a model gives a model.

        That allows for one sorting of the points: by the first distribution, or else by a set.
        """
        distributions = measures(unknowns)
        for x, z in pairwise(self.points):
            if distributions:
                masses = (total(self.at(part, p) for part in distributions[0]) for p in (x, z))
                self.lines.append(f"(assert {apply('>=', *masses)})")
            elif sets:
                self.lines.append(f"(assert (=> {self.at(sets[0], z)} {self.at(sets[0], x)}))")

    def _declare_masses(self, measures: Sequence[str]) -> None:
        names = []
        for measure, x in product(measures, self.points):
            names.append(name := self.at(measure, x))
            self.lines += [
                f"(declare-const {name} Real) (assert (>= {name} 0.0))",
                f"(define-fun {self.at(f'{measure}.support', x)} () Bool (> {name} 0.0))",
            ]
        self.lines.append(f"(assert (= {total(names)} 1.0))")
        self.masses += names

    def at(self, name: Term | str, *points: str) -> str:
        return "_".join([name if isinstance(name, str) else f"t{name.serial}", *points])

    def forall(self, variable: str, body: Callable[[str], str]) -> str:
        return every(map(body, self.points))

    def define(self, term: Term, arity: int) -> None:
        for points in product(self.points, repeat=arity):
            self.lines.append(
                f"(define-fun {self.at(term, *points)} () Bool {self.body(term, *points)})"
            )

    def mass(self, measure: str, region: Term) -> str:
        return total(
            apply("ite", self.at(region, x), self.at(measure, x), "0.0") for x in self.points
        )


class Unbounded(Encoding):
    """The points are an uninterpreted sort, so what has no model here has none of any size."""

    def __init__(self, roots: Iterable[Term]) -> None:
        super().__init__()
        self._quantifiers: dict[Term, int] = {}
        self.lines.append("(declare-sort Point 0)")
        terms = reachable(roots)
        for term in terms:
            if term.op in ("set", "support", "relation"):
                name = term.args[0] + (".support" if term.op == "support" else "")
                sorts = "Point Point" if term.op == "relation" else "Point"
                self.lines.append(f"(declare-fun {name} ({sorts}) Bool)")
        self.add(terms)

    def at(self, name: Term | str, *points: str) -> str:
        return apply(name if isinstance(name, str) else f"t{name.serial}", *points)

    def forall(self, variable: str, body: Callable[[str], str]) -> str:
        return f"(forall (({variable} Point)) {body(variable)})"

    def define(self, term: Term, arity: int) -> None:
        points = ["x", "z"][:arity]
        parameters = " ".join(f"({x} Point)" for x in points)
        body = self.body(term, *points)
        if term.op in ("box", "then"):
            inner = reachable(term.children(), through=_QUANTIFIER_FREE)
            self._quantifiers[term] = 1 + sum(self._quantifiers.get(part, 0) for part in inner)
        if self._quantifiers.get(term, 0) <= _MAX_QUANTIFIERS:
            self.lines.append(f"(define-fun t{term.serial} ({parameters}) Bool {body})")
        else:
            self._quantifiers[term] = 0
            self.lines += [
                f"(declare-fun t{term.serial} ({' '.join(['Point'] * arity)}) Bool)",
                f"(assert (forall ({parameters}) (= {self.at(term, *points)} {body})))",
            ]


class Cells(Encoding):
    """Masses alone. A cell is a combination of regions that a point may lie in, and has a mass."""

    def __init__(
        self, cells: Sequence[frozenset[Term]], unknowns: Sequence[Unknown], roots: Iterable[Term]
    ) -> None:
        super().__init__()
        self._cells = cells
        self.lines += [f"(declare-const inhabited_{i} Bool)" for i in range(len(cells))]
        terms = reachable(roots, through=("sum", "positive", "zero"))
        for names in measures(unknowns):
            masses = [f"{measure}_{i}" for measure in names for i in range(len(cells))]
            for name in masses:
                self.lines.append(
                    f"(declare-const {name} Real) (assert (>= {name} 0.0)) "
                    f"(assert (=> (> {name} 0.0) inhabited_{name.rpartition('_')[2]}))"
                )
            self.lines.append(f"(assert (= {total(masses)} 1.0))")
        self.add(terms)

    def _inside(self, region: Term) -> list[int]:
        return [i for i, cell in enumerate(self._cells) if region in cell]

    def mass(self, measure: str, region: Term) -> str:
        return total(f"{measure}_{i}" for i in self._inside(region))

    def inhabited(self, region: Term) -> str:
        return some(f"inhabited_{i}" for i in self._inside(region))

    def is_support(self, support: Term) -> str:
        """That a cell has mass exactly if it lies in the support and some point lies in it."""
        return every(
            f"(= (> {support.args[0]}_{i} 0.0) {f'inhabited_{i}' if support in cell else 'false'})"
            for i, cell in enumerate(self._cells)
        )
