"""Formulas about points, sets and numbers. Each is made once, so identity is equality.

A bound variable is a de Bruijn index: `bound(0)` belongs to the nearest binder. While a body is
being built it uses a `variable`, which `bind` then closes.

| op | arguments | means |
|---|---|---|
| constant | | the truth value or fraction in `tag`; in a finite model, also an element |
| atom | its indices and points | the unknown function, or constant, that `tag` names |
| not, and, iff, ite, eq, le | | as in logic; "or", "exists" and "<" are written with "not" |
| add, mul, inverse, power | | arithmetic; 1/0 is some number, and an exponent is whole |
| lambda | body | a set, a relation (a set for each point), or weights |
| apply | function, point | membership, U(x), or the weight of a point |
| forall, sum | body | over all the elements of a sort, which are finitely many, and at least one |
| integral | weight, body | Σₓ weight · body: the normal form of a sum |
| maximum | guard, key | the largest key where the guard holds; some number if it never does |
| choice | guard, key | the first element with that key, in the order that `tag` names |
| bundle | parts | a classifier's regions, or a measure's total and weights; `tag` has the labels |
| named | meaning, shown... | the meaning; `tag` and the rest say how to show it |
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import count
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary
from zlib import crc32


class Sort(StrEnum):
    BOOL = "Bool"
    REAL = "Real"
    POINT = "Point"
    INDEX = "Index"
    """A place in a class, or in a list of any length."""
    SET = "Subset"
    RELATION = "Relation"
    WEIGHTS = "Weights"
    CLASSIFIER = "Classifier"
    MEASURE = "Measure"


class Symbol(NamedTuple):
    """One part of an unknown object.

    Part "label" says whether a classifier gives `label`. Where several such atoms hold at a point,
    the first wins, and where none does, the classifier gives its remaining answer.
    """

    name: str
    part: Literal["value", "member", "edge", "label", "weight", "size", "place"]
    label: Hashable = None


class Binder(NamedTuple):
    sort: Sort
    order: str = ""


class Notation(NamedTuple):
    """An argument of the claim, a library's operation, a user's variable or a user's function."""

    kind: Literal["argument", "library", "variable", "function"]
    text: str


class TooLarge(Exception):  # noqa: N818
    """A formula would take too long to write out."""


class Term:
    op: str
    sort: Sort
    tag: Any
    args: tuple[Term, ...]
    free: frozenset[Term]
    """The variables that no binder has closed yet."""
    loose: frozenset[tuple[int, Sort]]
    """The bound variables whose binders lie outside."""
    depth: int
    """How deeply binders nest."""
    length: int
    """Of a number, how long it is when its arithmetic is written out with nothing shared."""
    digest: int
    """A hash that is the same in every process."""
    normal: Term | None

    @property
    def binds(self) -> bool:
        return type(self.tag) is Binder

    def uses(self, index: int) -> bool:
        return any(index == loose for loose, _ in self.loose)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.sort, self.tag, self.args)

    def __repr__(self) -> str:
        tag = (
            ".".join(str(part) for part in self.tag if part) if isinstance(self.tag, tuple) else ""
        )
        if not self.args:
            return f"#{self.tag}" if self.op == "bound" else tag or str(self.tag)
        return f"({tag if self.op == 'atom' else self.op} {' '.join(map(repr, self.args))})"


_made: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_serials = count()
_LONGEST = 20_000
_NOTHING: frozenset[Any] = frozenset()


def make(op: str, sort: Sort, tag: Hashable = None, args: Sequence[Term] = ()) -> Term:
    """The term exactly as given. The functions of `building` simplify first."""
    key = (op, sort, tag, *args)
    if (term := _made.get(key)) is not None:
        return term
    term = Term()
    term.op, term.sort, term.tag, term.args, term.normal = op, sort, tag, tuple(args), None
    free = frozenset([term]) if op == "variable" else _NOTHING
    loose: frozenset[Any] = frozenset([(tag, sort)]) if op == "bound" else _NOTHING
    depth, digest = 0, crc32(f"{op}{'' if type(tag) is Fraction else tag}".encode())
    for arg in args:
        free = free | arg.free if arg.free else free
        loose = loose | arg.loose if arg.loose else loose
        depth, digest = max(depth, arg.depth), hash((digest, arg.digest))
    if type(tag) is Binder:
        loose, depth = frozenset((index - 1, of) for index, of in loose if index), depth + 1
    term.free, term.loose, term.depth = free, loose, depth
    written = args[:1] if op == "named" else args
    term.length = 1 + sum(arg.length for arg in written) if sort is Sort.REAL else 0
    if term.length > _LONGEST:
        raise TooLarge
    term.digest = hash((digest, tag)) if type(tag) is Fraction else digest
    return _made.setdefault(key, term)


TRUE = make("constant", Sort.BOOL, True)
FALSE = make("constant", Sort.BOOL, False)


def number(value: int | Fraction) -> Term:
    return make("constant", Sort.REAL, Fraction(value.numerator, value.denominator))


ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)


def variable(sort: Sort) -> Term:
    return make("variable", sort, next(_serials))


def bound(index: int, sort: Sort = Sort.POINT) -> Term:
    return make("bound", sort, index)


def atom(symbol: Symbol, sort: Sort, *args: Term) -> Term:
    return make("atom", sort, symbol, args)


def named(notation: Notation, meaning: Term, *shown: Term) -> Term:
    return make("named", meaning.sort, notation, (meaning, *shown))


def is_weight(term: Term) -> bool:
    return term.op == "atom" and term.tag.part == "weight"


def subterms(
    terms: Iterable[Term], *, inside: bool = True, stop: Callable[[Term], bool] | None = None
) -> Iterator[Term]:
    """Each once, parents first. Unless `inside`, it enters neither binders nor atoms."""
    seen: set[Term] = set()
    stack = list(terms)[::-1]
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            yield term
            if (inside or not is_leaf(term)) and not (stop and stop(term)):
                stack += term.args[::-1]


def is_leaf(term: Term) -> bool:
    """Whether arithmetic sees the term as one unknown number or truth value."""
    if term.op == "eq":
        return term.args[0].sort is not Sort.REAL
    return term.binds or term.op in ("atom", "apply", "power")
