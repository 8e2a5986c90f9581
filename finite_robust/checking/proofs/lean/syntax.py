"""Terms as Lean source, and the shapes of the proofs that go with them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain, count
from typing import NamedTuple

from finite_robust.checking.proofs.raw_terms import opened, summand, unused
from finite_robust.checking.solver.back.smt import WITNESS
from finite_robust.checking.solver.logic.terms import Binder, Sort, Symbol, Term

TYPES = {
    Sort.BOOL: "Prop",
    Sort.REAL: "Rat",
    Sort.POINT: "X",
    Sort.INDEX: "Index",
    Sort.SET: "Region X",
    Sort.RELATION: "Perturbation X",
    Sort.WEIGHTS: "X → Rat",
}
_LETTERS = {Sort.POINT: "xzwuv", Sort.INDEX: "ijk", Sort.SET: "ABC"}
_KEYWORDS = """
    abbrev at axiom by calc class def deriving do else end example exists export extends forall from
    fun have if import in include inductive infix instance let local macro match mut mutual
    namespace nofun nomatch noncomputable notation obtain omit opaque open partial postfix prefix
    private protected public meta return scoped section show sorry structure suffices syntax then
    theorem universe unsafe using variable where with Prop Sort Type Rat Nat True False X Index _
"""
_TIGHT, _APPLIED = 1024, 1000
# The sign, its own level, and the levels of its first and its later operands.
_INFIX = {
    "iff": ("↔", 20, 21, 21),
    "implies": ("→", 25, 26, 25),
    "or": ("∨", 30, 36, 36),
    "and": ("∧", 35, 36, 36),
    "eq": ("=", 50, 51, 51),
    "le": ("≤", 50, 51, 51),
    "lt": ("<", 50, 51, 51),
    "add": ("+", 65, 65, 66),
    "sub": ("-", 65, 65, 66),
    "mul": ("*", 70, 70, 71),
    "div": ("/", 70, 70, 71),
}
Source = tuple[str, int]
"""Text, and how tightly it holds together."""


class Use(NamedTuple):
    """A Lean proof: a theorem and its arguments."""

    theorem: str | Symbol
    """For the symbol of a weight, the hypothesis that it is never negative."""
    arguments: tuple[Term | Use | Everywhere | ByAlgebra | Extremum, ...] = ()


class Everywhere(NamedTuple):
    """A proof, still to be found, that the formula holds whatever the variable is."""

    variable: Term | None
    formula: Term


class ByAlgebra(NamedTuple):
    """An identity of fractions, which Lean finds a proof of by itself."""

    formula: Term


class Extremum(NamedTuple):
    """The operation of a maximum or a choice, without its guard and key."""

    of: Term


class LeanLaw(NamedTuple):
    """A formula with its proof."""

    formula: Term
    proof: Use
    introduces: Term | None = None
    """If given, the proof shows that the formula holds for some value of this."""


def in_body(binder: Term, body: Term) -> Everywhere:
    x = unused(binder, body)
    return Everywhere(x, opened(body, x))


@cache
def prelude(name: str) -> str:
    return files("finite_robust.checking.proofs").joinpath(name).read_text("utf-8")


def declared(source: str) -> list[str]:
    return re.findall(r"\b(?:theorem|def|abbrev|class|structure) (?:\S+\.)?«?([\w']+)", source)


def only_used(declarations: Sequence[str], source: str) -> list[str]:
    """Those that the source needs. Each may use the ones before it."""
    kept: list[str] = []
    for declaration in reversed(declarations):
        if re.search(rf"(?<!\w){declared(declaration)[0]}(?!\w)", source):
            kept.insert(0, declaration)
            source += declaration
    return kept


def _cleaned(text: str) -> str:
    return re.sub(r"[^\w']+", "_", text.replace("′", "'")).rstrip("_") or "unnamed"


def identifier(text: str) -> str:
    is_plain = re.fullmatch(r"(?![0-9₀-₉'])[A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ω0-9₀-₉']+", text)
    return text if is_plain and text not in _KEYWORDS.split() else f"«{text}»"


class Names:
    """A Lean name for each thing, as near to the wanted one as the others allow."""

    def __init__(self, arguments: Iterable[str] = ()) -> None:
        self._arguments = {each.split()[0] for each in arguments}
        self._given: dict[Hashable, str] = {}
        self.taken = {"X", "Index", "Rat", "Nat", "True", "False", "Classical", "Unknowns"}
        self.taken |= {*declared(prelude("Notions.lean") + prelude("Laws.lean"))}

    def of(self, thing: Hashable, wanted: str) -> str:
        if thing not in self._given:
            wanted = _cleaned(wanted)
            name = next(n for n in _variants([wanted]) if n not in self.taken | self._arguments)
            self.taken.add(name)
            self._given[thing] = identifier(name)
        return self._given[thing]


def _variants(names: Sequence[str]) -> Iterable[str]:
    lowered = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return chain(names, (names[0] + str(i).translate(lowered) for i in count(2)))


class Syntax:
    """Writes terms. A subclass says how the unknowns and the definitions are written."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.scope: dict[Term, str] = {}

    def __call__(self, term: Term, level: int = 0) -> str:
        text, own = self.source(term)
        return text if own >= level else f"({text})"

    def applied(self, function: str, args: Iterable[Term]) -> Source:
        written = [self(arg, _TIGHT) for arg in args]
        return " ".join([function, *written]), _APPLIED if written else _TIGHT

    def argument(self, term: Term) -> str:
        return self(term, _TIGHT)

    def bind(self, variable: Term, wanted: Sequence[str] = ()) -> str:
        """Name a variable, for as long as it stays in `scope`."""
        self.scope.pop(variable, None)
        taken = self.names.taken | {name.strip("«»") for name in self.scope.values()}
        letters = _variants([*map(_cleaned, wanted)] or _LETTERS.get(variable.sort, "a"))
        self.scope[variable] = identifier(next(name for name in letters if name not in taken))
        return self.scope[variable]

    def source(self, term: Term) -> Source:
        args = term.args
        match term.op:
            case "constant":
                return self.constant(term)
            case "variable":
                return self.scope[term], _TIGHT
            case "not" if args[0].op == "eq":
                return self._infix(args[0], "≠")
            case "not":
                return f"¬ {self(args[0], 51)}", 40
            case "ite":
                return "if {} then {} else {}".format(*(self(arg, 1) for arg in args)), 0
            case "inverse":
                return f"{self._typed(args[0], _TIGHT)}⁻¹", _APPLIED
            case "power":
                return self.applied("power", args)
            case "apply":
                return self.applied(self(args[0], _APPLIED), args[1:])
            case op if op in _INFIX:
                return self._infix(term, _INFIX[op][0])
        return self.binder(term) if term.binds else self.unknown(term)

    def unknown(self, term: Term) -> Source:
        raise NotImplementedError

    def ties(self, binder: Binder) -> str:
        raise NotImplementedError

    def constant(self, term: Term) -> Source:
        text = str(term.tag).replace("/", " / ")
        return text, _TIGHT if text.isalnum() else 70

    def _infix(self, term: Term, sign: str) -> Source:
        _, own, first, later = _INFIX[term.op]
        left, *rest = term.args
        is_untyped = own == 50 and all(map(_is_literal, term.args))
        written = self._typed(left, first) if is_untyped else self(left, first)
        return f" {sign} ".join([written, *(self(arg, later) for arg in rest)]), own

    def _typed(self, term: Term, level: int) -> str:
        """Lean takes a number without a type for a natural one."""
        return f"({self(term)} : Rat)" if _is_literal(term) else self(term, level)

    def binder(self, term: Term) -> Source:
        outer, v = dict(self.scope), unused(term)
        head = f"{self.bind(v)} : {TYPES[v.sort]}"
        bodies = [summand(term)] if term.op == "integral" else term.args
        first, *rest = (opened(body, v) for body in bodies)
        if rest:
            functions = " ".join(f"(fun {head} => {self(body)})" for body in [first, *rest])
            written = f"{self.extremum(term)} {functions}", _APPLIED
        elif term.op in ("sum", "integral"):
            written = f"∑ {head}, {self(first, 0 if first.op == 'ite' else 67)}", 0
        elif term.op == "lambda":
            written = f"fun {head} => {self._typed(first, 0)}", 0
        else:
            written = f"{'∀' if term.op == 'forall' else '∃'} {head}, {self(first)}", 0
        self.scope = outer
        return written

    def extremum(self, term: Term) -> str:
        if term.op == "maximum":
            return "maximum"
        return f"argmax {'anyTieBreak' if term.tag.order == WITNESS else self.ties(term.tag)}"


def _is_literal(term: Term) -> bool:
    if term.sort is not Sort.REAL or term.op not in ("constant", "ite", *_INFIX):
        return False
    return all(map(_is_literal, term.args[term.op == "ite" :]))
