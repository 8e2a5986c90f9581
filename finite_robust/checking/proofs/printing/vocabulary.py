"""What has a name: the library's operations as the papers write them, and the user's own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from finite_robust.checking.proofs.printing.letters import QUANTIFIED, RELATION, SUM, TIGHT, Written
from finite_robust.checking.proofs.printing.typesetting import high, low, name, operator, words
from finite_robust.checking.proofs.raw_terms import replaced
from finite_robust.checking.proofs.stated_claim import is_the_space, reduced
from finite_robust.checking.solver.logic.terms import Sort, Term, make
from finite_robust.core.perturbation import Perturbation

if TYPE_CHECKING:
    from finite_robust.checking.proofs.printing.notation import FormulaPrinter

# A place with ! needs brackets around all but a tight term.
_LIBRARY = {
    "robust_risk": (f"R{low('{1}')}({{0}}; {{2}})", TIGHT),
    "risk": (f"{operator('err')}({{0}}; {{1}})", TIGHT),
    "exact_in_ball_risk": (f"{operator('exact')}{low('{2}')}({{0}}, {{1}}; {{3}})", TIGHT),
    "robust_region": (f"{operator('Rob')}{low('{1}')}({{0}})", TIGHT),
    "selective": (f"G{low('{0},{1}')}", TIGHT),
    "disagreement": ("{{{0} ≠ {1}}}", TIGHT),
    "mass": ("{0!s}({1})", TIGHT),
    "given": ("{0!s} ∣ {1!s}", RELATION),
    "labeled": (f"{{0!s}}{low('{1}')}", TIGHT),
    "overlap": (f"{{0!s}}{high('−1')}({{0}})", TIGHT),
    "inverse": (f"{{0!s}}{high('−1')}", TIGHT),
    "image": ("{0!s}({1})", TIGHT),
    "diamond": (f"{{0!s}}{high('−1')}({{1}})", TIGHT),
    "box": ("{{ξ : {0!s}(ξ) ⊆ {1}}}", TIGHT),
    "is_reflexive": (f"{{0!s}}{words(' is reflexive')}", RELATION),
    "is_symmetric": (f"{{0!s}}{words(' is symmetric')}", RELATION),
    "isdisjoint": ("{0!s} ∩ {1!s} = ∅", RELATION),
    "differs": ("{0!s}({2}) ≠ {1!s}({2})", RELATION),
    "attacked": ("∃ζ ∈ {3!s}({2}): {0!s}(ζ) ≠ {1!s}({2})", QUANTIFIED),
    "label": ("{0!s}({1})", TIGHT),
    "abstains": (f"{{0!s}}{high('−1')}(⊥)", TIGHT),
    **dict.fromkeys(["len", "abs"], ("|{0}|", TIGHT)),
    "~": (f"{{0!s}}{high('c')}", TIGHT),
    **{op: (f"{{0!s}} {sign} {{1!s}}", SUM) for op, sign in zip("&|-^@", "∩∪∖△∘", strict=True)},
    "<=": ("{0} ⊆ {1}", RELATION),
    "==": ("{0} = {1}", RELATION),
}
_OPERATORS = {"majority": "MAJ", "cascade": "CAS", "erm": "ERM", "robust_erm": "RERM"}


class _Place(NamedTuple):
    """An argument in a template. `!s` gives it with brackets, if it needs them."""

    bare: str
    tight: str

    def __str__(self) -> str:
        return self.tight

    def __format__(self, _: str) -> str:
        return self.bare


def named(show: FormulaPrinter, term: Term) -> Written:
    (kind, text), (value, *shown) = term.tag, term.args
    if kind == "argument":
        return show.member(text, show(shown[0])) if shown else show.argument(text), TIGHT
    if kind == "function":
        return _helper(show, term)
    if kind == "library":
        return _operation(show, text, shown) or show.written(value)
    inner = reduced(value)
    is_alias = inner.op == "named" and inner.tag.kind in ("argument", "variable")
    if not text or term.free or is_alias or inner.op in ("constant", "atom"):
        return show.written(value)
    show.pending.append(term)
    return show.new_name(term, [name(text)]), TIGHT


def _operation(show: FormulaPrinter, text: str, shown: Sequence[Term]) -> Written | None:
    def at(terms: Sequence[Term]) -> str:
        return ", ".join(show.label(int(t.tag)) if t.op == "constant" else show(t) for t in terms)

    if text in ("region", "weight") and shown[1:]:
        return f"{show(shown[0], TIGHT)}{high('−1') * (text == 'region')}({at(shown[1:])})", TIGHT
    if text in ("selective", "cascade") and _is_the_only(show, shown[-1]):
        shown = shown[:-1]
        if text == "selective":
            return f"G{low(show(shown[0]))}", TIGHT
    if text in _LIBRARY:
        template, level = _LIBRARY[text]
        return template.format(*(_Place(show(t), show(t, TIGHT)) for t in shown)), level
    arguments = ", ".join(show(each) for each in shown if not is_the_space(each))
    if not arguments or text in ("region", "weights", "Region", "from_regions", "either"):
        return None
    return f"{operator(_OPERATORS.get(text, text))}({arguments})", TIGHT


def _is_the_only(show: FormulaPrinter, U: Term) -> bool:
    count = sum(unknown.of is Perturbation for unknown in show.unknowns.values())
    return count == 1 and U.op == "named" and U.tag.kind == "argument"


def _helper(show: FormulaPrinter, call: Term) -> Written:
    """A user's function is defined once for any arguments, or else written out."""
    value, *shown = call.args
    shown = [reduced(each) for each in shown if not is_the_space(each)]
    parameters = {t: make("variable", t.sort, ("parameter", i)) for i, t in enumerate(shown)}
    body = replaced(value, parameters)
    is_written_out = any(t.op in ("constant", "bundle") for t in shown)
    if is_written_out or len(parameters) < len(shown) or body.free != {*parameters.values()}:
        return show.written(value)
    key = call.tag.text, _defined(show, [*parameters.values()], body)
    if key not in show.helpers:
        show.helpers[key] = show.unused([name(call.tag.text)])
        show.pending.append(show.helpers[key] + key[1])
    return f"{show.helpers[key]}({', '.join(map(show, shown))})", TIGHT


def _defined(show: FormulaPrinter, parameters: Sequence[Term], body: Term) -> str:
    """A parameter may take the name of any argument of the claim that the body does not use."""
    outer, reserved, generic_label = show.names, show.reserved, show.generic_label
    used = (t.tag.text for t in _visible(body) if t.op == "named" and t.tag.kind == "argument")
    show.reserved = {"X", "y", *map(show.argument, used)}
    show.names, show.generic_label = {t: each for t, each in outer.items() if not t.free}, None
    head = ", ".join(show.new_name(each, show.letters(each.sort, each)) for each in parameters)
    show.reserved = reserved
    text = f"({head}) {'⇔' if body.sort is Sort.BOOL else '='} {show(body)}"
    show.names = outer | {t: each for t, each in show.names.items() if not t.free}
    show.generic_label = generic_label
    return text


def _visible(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args[term.op == "named" and term.tag.kind in ("library", "argument") :]:
        yield from _visible(arg)
