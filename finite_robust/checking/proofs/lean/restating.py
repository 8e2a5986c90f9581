"""A stated term with a Lean definition for each library operation, helper and variable in it.

A definition is what the code computed when the claim was read, with its arguments left open. So
nothing is defined a second time, and the statement unfolds to just what the solver proved.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from finite_robust.checking.proofs.lean.syntax import TYPES, Names
from finite_robust.checking.proofs.raw_terms import (
    Definition,
    Field,
    Given,
    closed,
    inside,
    replaced,
)
from finite_robust.checking.proofs.stated_claim import (
    applied_to_its_variable,
    bare,
    is_the_space,
    kept_whole,
    parts_of,
    readable,
    reduced,
    stated,
)
from finite_robust.checking.solver.back.smt import WITNESS
from finite_robust.checking.solver.logic.building import function
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Unknown
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    ONE,
    TRUE,
    Binder,
    Notation,
    Sort,
    Symbol,
    Term,
    atom,
    bound,
    make,
    subterms,
    variable,
)

_OPERATORS = {"&": "inter", "|": "union", "-": "diff", "^": "symmDiff", "~": "compl"}
_OPERATORS |= {"@": "comp", "<=": "subset", "==": "same", "robust_region": "Rob"}
_LETTERS = {Sort.SET: "ABC", Sort.RELATION: "UVW", Sort.CLASSIFIER: "hgf", Sort.MEASURE: "PQ"}
_LETTERS |= {Sort.POINT: "xzw", Sort.INDEX: "ijk"}
_FUNCTIONS = {Sort.BOOL: Sort.SET, Sort.SET: Sort.RELATION, Sort.REAL: Sort.WEIGHTS}
_BUNDLES = Sort.CLASSIFIER, Sort.MEASURE


class Structure(NamedTuple):
    """The Lean type of the classifiers, or of the measures, with some labels."""

    name: str
    sort: Sort
    labels: tuple[Hashable, ...]
    has_total: bool

    @property
    def fields(self) -> list[str]:
        names = {-1: "minus", 1: "plus", None: "weight"} if 0 not in self.labels else {}
        own = [names.get(y) or re.sub(r"\W", "_", f"label{y}") for y in self.labels]  # type: ignore[call-overload]
        return ["total"] * self.has_total + own


class Restating:
    def __init__(self, names: Names, unknowns: Iterable[Unknown]) -> None:
        self._names = names
        self.structures: dict[str, Structure] = {}
        """By their types, as Lean writes them."""
        self.definitions: dict[Definition, None] = {}
        self._arguments: dict[str, Term] = {}
        self._done: dict[Term, Term] = {}
        self.unknowns = {unknown.name: self(stated(unknown)) for unknown in unknowns}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._restated(reduced(term))
        return self._done[term]

    def _restated(self, term: Term) -> Term:
        if term.op == "named":
            return self._named(term.tag, *term.args)
        if term.op == "atom":
            return self._atom(term)
        if term.binds:
            bodies = inside(term, self)
            short = applied_to_its_variable(bodies[0]) if term.op == "lambda" else None
            return make(term.op, term.sort, term.tag, bodies) if short is None else short
        args = [*map(self, term.args)]
        if term.op == "bundle":
            return self._bundle(term, args)
        return readable(make(term.op, term.sort, term.tag, args))

    def type_of(self, term: Term) -> str:
        match term.op:
            case "given":
                return str(term.tag.type)
            case "call":
                return self.type_of(term.tag.body)
            case "bundle":
                return f"{term.tag.name} X"
            case "apply" if term.sort in _BUNDLES or term.args[1].sort is not Sort.POINT:
                return self.type_of(term.args[0]).removeprefix("Index → ")
            case "lambda" if term.tag.sort is not Sort.POINT:
                return f"{TYPES[term.tag.sort]} → {self.type_of(term.args[0])}"
        return TYPES[term.sort]

    # Classifiers and measures

    def _bundle(self, term: Term, args: Sequence[Term]) -> Term:
        is_measure = term.sort is Sort.MEASURE
        has_total = is_measure and args[0] is not ONE
        parts = dict(zip(term.tag, args[is_measure:], strict=True))
        labels = tuple(sorted(parts, key=lambda y: (type(y).__name__, y or 0)))
        wanted = "Labeled" * (labels != (None,)) + ("Conditioned" if has_total else "Distribution")
        key = term.sort, labels, has_total
        name = self._names.of(key, wanted if is_measure else "Classifier")
        structure = self.structures.setdefault(f"{name} X", Structure(name, *key))
        fields = [*args[:has_total], *(parts[y] for y in labels)]
        return make("bundle", term.sort, structure, fields)

    def fields(self, whole: Term) -> list[Term]:
        structure = self.structures[self.type_of(whole)]
        sort = Sort.SET if whole.sort is Sort.CLASSIFIER else Sort.WEIGHTS
        return [
            make("field", Sort.REAL if name == "total" else sort, Field(place, name), [whole])
            for place, name in enumerate(structure.fields)
        ]

    def _part(self, whole: Term, label: Hashable) -> Term:
        structure = self.structures[self.type_of(whole)]
        place = structure.has_total + structure.labels.index(label)
        return whole.args[place] if whole.op == "bundle" else self.fields(whole)[place]

    def widened(self, value: Term, like: Term) -> Term:
        """A classifier with the labels of another. Any other value stays as it is."""
        if value.sort is not Sort.CLASSIFIER or self.type_of(value) == self.type_of(like):
            return value
        own, wide = (self.structures[self.type_of(each)] for each in (value, like))
        nothing = function(lambda _: FALSE)
        parts = [self._part(value, y) if y in own.labels else nothing for y in wide.labels]
        return make("bundle", value.sort, wide, parts)

    # The claim's arguments

    def argument(self, name: str, value: Term) -> Term:
        given = make("given", value.sort, Given(name, self.type_of(value), value))
        return self._arguments.setdefault(name, given)

    def _atom(self, term: Term) -> Term:
        symbol, args = term.tag, [*map(self, term.args)]
        if symbol.part in ("weight", "label"):
            whole = self._arguments[symbol.name]
            whole = make("apply", whole.sort, None, [whole, args[0]]) if args[1:] else whole
            return make("apply", term.sort, None, [self._part(whole, symbol.label), args[-1]])
        sorts = [term.sort]
        variables = (bound(len(args) - i, a.sort) for i, a in enumerate(args, 1))
        value = atom(symbol, term.sort, *variables)
        for arg in reversed(args):
            sorts.append(_FUNCTIONS.get(value.sort, value.sort))
            value = make("lambda", sorts[-1], Binder(arg.sort), [value])
        result = self.argument(argument_name(symbol), value)
        for arg, sort in zip(args, sorts[-2::-1], strict=True):
            result = make("apply", sort, None, [result, arg])
        return result

    def _whole_argument(self, name: str, meaning: Term, *index: Term) -> Term:
        bundle = normal(meaning)
        value = self._bundle(bundle, bundle.args)
        if not index:
            return self.argument(name, value)
        i = variable(Sort.INDEX)
        body = closed(replaced(value, {normal(index[0]): i}), i)
        family = self.argument(name, make("lambda", value.sort, Binder(Sort.INDEX), [body]))
        return make("apply", value.sort, None, [family, self(index[0])])

    # Definitions

    def _named(self, notation: Notation, meaning: Term, *shown: Term) -> Term:
        kind, text = notation
        if kind == "argument":
            is_whole = meaning.sort in _BUNDLES
            return self._whole_argument(text, meaning, *shown) if is_whole else self(meaning)
        if kind == "library" and text in ("region", "weights"):
            for label, part in parts_of(shown[0]).items():
                if part is meaning and (not shown[1:] or shown[1].tag == label):
                    return self._part(self(shown[0]), label)
        if not text or notation == ("library", "either"):
            return self(shown[0] if shown else meaning)
        body = self(kept_whole(meaning, shown))
        name = text if kind != "library" else _OPERATORS.get(text) or _camel(text)
        stated = [part for each in shown for part in self._used(each, body)]
        args = [*map(self, stated)]
        is_ambiguous = len({*args}) < len(args) or any(arg.op == "constant" for arg in args)
        if is_ambiguous or body.op in ("given", "field", "variable") or body in args:
            return body
        name += "Labeled" * any(each.sort is Sort.MEASURE and each not in stated for each in shown)
        return self.defined(name, body, args, [*map(self._total, stated)])

    def _used(self, argument: Term, body: Term) -> Iterator[Term]:
        """The argument. For D.labeled(c), a risk looks past it, and uses D and c."""
        inner = argument
        while inner.op == "named" and inner.tag.kind in ("variable", "function"):
            inner = inner.args[0]
        is_made = inner.tag in (("library", "labeled"), ("library", "given"))
        if is_made and self(argument) not in subterms([body]):
            yield from (part for each in inner.args[1:] for part in self._used(each, body))
        elif not is_the_space(argument):
            yield argument

    def _total(self, stated: Term) -> Term | None:
        return self(bare(stated).args[0]) if stated.sort is Sort.MEASURE else None

    def defined(
        self, name: str, body: Term, args: Sequence[Term], totals: Sequence[Term | None]
    ) -> Term:
        """A call that unfolds to the body. Whatever else the body speaks of is passed too."""
        opening: dict[Term, Term] = {}
        parameters: dict[Term, Term] = {}
        for arg, total in zip(args, totals, strict=True):
            parameter = opening[arg] = self._parameter(arg, parameters)
            if arg.op == "bundle":
                opening |= dict(zip(arg.args, self.fields(parameter), strict=True))
            elif total not in (None, ONE):
                opening[total] = self.fields(parameter)[0]
        opened_up = replaced(body, {t: new for t, new in opening.items() if t.op != "constant"})
        others = [each for each in leaves([opened_up]) if each not in parameters]
        if others and any(arg.sort is Sort.REAL for arg in args) and name in ("abs", "min", "max"):
            return body
        renamed = {v: self._parameter(v, parameters) for v in others if v.op == "variable"}
        parameters = {each: each for each in others if each not in renamed} | parameters
        key = tuple(parameters), replaced(opened_up, renamed)
        definition = Definition(self._names.of((name, *key), name), *key)
        self.definitions[definition] = None
        return make("call", body.sort, definition, [*parameters.values()])

    def _parameter(self, arg: Term, parameters: dict[Term, Term]) -> Term:
        count = sum(each.sort is arg.sort for each in parameters)
        letters = _LETTERS.get(arg.sort, "abc")
        letter = letters[count % len(letters)] + "'" * (count // len(letters))
        parameter = make("given", arg.sort, Given(letter, self.type_of(arg)))
        parameters[parameter] = arg
        return parameter


def argument_name(symbol: Symbol) -> str:
    return {"place": "in {}", "size": "{} size"}.get(symbol.part, "{}").format(symbol.name)


def tie_break(binder: Binder) -> Term:
    """A choice holds for every way to break ties, and so for Python's."""
    kind = f"TieBreak ({TYPES[binder.sort]})".replace("(X)", "X")
    return make("given", binder.sort, Given(f"{binder.order} order", kind, TRUE))


def leaves(terms: Iterable[Term]) -> list[Term]:
    """All that the terms speak of."""
    found: dict[Term, None] = {}
    for term in subterms(terms):
        if term.op in ("given", "variable"):
            found[term] = None
        elif term.op == "choice" and term.tag.order != WITNESS:
            found[tie_break(term.tag)] = None
    return [*found]


def _camel(text: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), text)
