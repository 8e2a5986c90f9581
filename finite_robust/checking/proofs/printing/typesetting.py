"""Paragraphs and displayed formulas, as text, LaTeX and HTML.

Mathematics is Unicode text with a few private marks, which say where a name, a subscript or a
formula starts and ends.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from textwrap import fill
from typing import NamedTuple

from finite_robust.formatting.latex import latex_text

_MATH, _NAME, _WORDS, _LOW, _HIGH, _END, _CLOSE = map(chr, range(0xE000, 0xE007))
_MARKS = re.compile(f"[{_MATH}-{_CLOSE}]")
_INNERMOST = re.compile(f"([{_NAME}-{_HIGH}])([^{_NAME}-{_END}]*){_END}")
_KEPT_TOGETHER = re.compile(r"\[[^][]{0,60}]|\{[^{}]{0,40}}|\([^()]{0,30}\)|[+−=≤<·∧∨] ")
_WIDTH = 80
_SIGNS = {
    "𝟙": r"\mathbf{1}",
    "Σ": r"\sum",
    "∖": r"\setminus",
    "△": r"\triangle",
    "⊈": r"\not\subseteq",
    "⇔": r"\Leftrightarrow",
    "∣": r"\mid",
    "□": r"\mathrm{box}",
    "◇": r"\diamond",
    "′": "{}'",
    ":": ":",
    ",": r",\allowbreak",
}
_ENVIRONMENTS = r"""\ifdefined\lemma\else\newtheorem{lemma}{Lemma}\fi
\ifdefined\proof\else\newenvironment{proof}{\par\noindent\emph{Proof.}}{\par}\fi"""
_LOWERED = str.maketrans("0123456789aehijklmnoprstuvx+−", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ₊₋")
_RAISED = str.maketrans("0123456789−c*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᶜ*")


class Display(NamedTuple):
    formula: str
    label: str = ""
    note: str = ""


class Break(NamedTuple):
    """The start of a new paragraph."""

    heading: str


Block = str | Display | Break


class ProofText(NamedTuple):
    name: str
    statement: Sequence[Block]
    proof: Sequence[Block]


def plain(text: str) -> str:
    """A user's text, which can hold no mark."""
    return " ".join(_MARKS.sub("?", text).split())


def math(formula: str) -> str:
    return f"{_MATH}{formula}{_CLOSE}"


def words(text: str) -> str:
    return f"{_WORDS}{text}{_END}"


def operator(text: str) -> str:
    return words(plain(text))


def listed(items: Iterable[str]) -> str:
    *rest, last = [*items] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def low(formula: str) -> str:
    return f"{_LOW}{formula}{_END}"


def high(formula: str) -> str:
    return f"{_HIGH}{formula}{_END}"


def name(text: str) -> str:
    """A name as a paper writes it: `beta` is β, and `h2` has a subscript."""
    stem, index = re.fullmatch(r"(.+?)(?:_?(\d+)|)", plain(text) or "?").groups()  # type: ignore[union-attr]
    spelled = {"eps": "epsilon", "lambda_": "lamda", "lam": "lamda"}.get(stem, stem)
    if re.fullmatch("[a-z]{2,}", spelled):
        with suppress(KeyError):
            stem = unicodedata.lookup(f"GREEK SMALL LETTER {spelled}")
    return (f"{_NAME}{stem}{_END}" if stem[1:] else stem) + (low(index) if index else "")


# Text


def as_text(page: ProofText) -> str:
    statement = [f"Lemma ({page.name}).", *page.statement]
    blocks = _paragraphs([*statement, Break("Proof."), *page.proof, "∎"])
    return "\n".join(map(_text_block, blocks))


def _paragraphs(blocks: Iterable[Block]) -> list[str | Display]:
    found: list[str | Display] = []
    for block in blocks:
        if isinstance(block, str) and found and isinstance(found[-1], str):
            found[-1] += f" {block}"
        else:
            found += ["", block.heading] if isinstance(block, Break) else [block]
    return found


def _text_block(block: str | Display) -> str:
    if isinstance(block, str):
        unbroken = re.sub(f"{_MATH}.{{0,40}}?{_CLOSE}", _unbroken, block)
        lines = fill(unmarked(unbroken), _WIDTH, break_on_hyphens=False, break_long_words=False)
        return lines.replace("\xa0", " ")
    margin = f"  {f'({block.label})' if block.label else '':5} "
    text = f"{_KEPT_TOGETHER.sub(_unbroken, unmarked(block.formula))}    {block.note}"
    lines = fill(
        text, _WIDTH, initial_indent=margin, subsequent_indent=" " * 12, break_long_words=False
    )
    return lines.replace("\xa0", " ")


def _unbroken(match: re.Match[str]) -> str:
    return match[0].replace(" ", "\xa0")


def unmarked(text: str) -> str:
    def written(match: re.Match[str]) -> str:
        mark, inner = match.groups()
        if mark in (_NAME, _WORDS):
            return inner
        sign, small = ("_", _LOWERED) if mark == _LOW else ("^", _RAISED)
        if all(ord(c) in small for c in inner) and (len(inner) == 1 or not inner.isalpha()):
            return inner.translate(small)
        return f"{sign}{{{inner}}}" if inner[1:] else f"{sign}{inner}"

    while (shorter := _INNERMOST.sub(written, text)) != text:
        text = shorter
    return _MARKS.sub("", text)


# LaTeX and HTML


def _latex_math(formula: str) -> str:
    def written(match: re.Match[str]) -> str:
        token = match[0]
        if token[0] in (_NAME, _WORDS):
            text = latex_text(token[1:-1])
            font = "textrm" if token[0] == _WORDS or "$" in text else "textit"
            return rf"\{font}{{{text}}}"
        if token in _SIGNS:
            return f"{_SIGNS[token]} "
        if token.isascii() and token not in "{}#%&_$^~\\":
            return token
        source = latex_text(token)
        is_sign = re.fullmatch(r"\$[^$]*\$", source)
        marks = {_LOW: "{}_{", _HIGH: "{}^{", _END: "}"}
        return marks.get(token) or (f"{source[1:-1]} " if is_sign else rf"\textrm{{{source}}}")

    source = re.sub(f"[{_NAME}{_WORDS}][^{_END}]*{_END}|.", written, formula)
    return re.sub(r"(?<=[\w)\] ]){}(?=[_^])", "", source)


def _pieces(paragraph: str) -> list[str]:
    """Words and formulas in turn."""
    return re.split(f"{_MATH}(.*?){_CLOSE}", paragraph)


def as_latex(page: ProofText) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Display):  # inline mathematics, since TeX breaks no displayed line
            formula = rf"$\textstyle {_latex_math(block.formula)}$"
            label = rf"\hfill {latex_text(block.note)} ({block.label})" if block.label else ""
            return rf"\begin{{quote}}\raggedright {formula}{label}\end{{quote}}"
        if isinstance(block, Break):
            return rf"\par\emph{{{block.heading}}}"
        pieces = enumerate(_pieces(block))
        return "".join(f"${_latex_math(s)}$" if i % 2 else _latex_words(s) for i, s in pieces)

    statement, proof = ("\n".join(map(written, blocks)) for blocks in page[1:])
    return (
        f"{_ENVIRONMENTS}\n"
        f"\\begin{{lemma}}[{{{latex_text(page.name)}}}]\n{statement}\n\\end{{lemma}}\n"
        f"\\begin{{proof}}\n{proof}\n\\end{{proof}}\n"
    )


def _latex_words(text: str) -> str:
    return " " * text.startswith(" ") + latex_text(text.strip()) + " " * text[1:].endswith(" ")


def as_html(page: ProofText) -> str:
    """With MathML, which a browser typesets with no script."""

    def written(block: Block) -> str:
        if isinstance(block, Display):
            label = f'<span style="float: right">{escape(block.note)} ({block.label})</span>'
            label = label if block.label else ""
            return f'<div style="margin: 0.5em 0 0.5em 2em">{label}{_mathml(block.formula)}</div>'
        if isinstance(block, Break):
            return f'<div style="height: 0.6em"></div><i>{block.heading}</i>'
        return "".join(_mathml(s) if i % 2 else escape(s) for i, s in enumerate(_pieces(block)))

    statement, proof = (" ".join(map(written, blocks)) for blocks in page[1:])
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<div><b>Lemma</b> ({escape(page.name)}). {statement}</div>"
        f'<div style="margin-top: 0.8em"><i>Proof.</i> {proof} ∎</div></div>'
    )


def _mathml(formula: str) -> str:
    """One element for each word, since a browser breaks no line inside an element."""
    stack: list[tuple[str, list[str]]] = [("", [])]
    lines: list[str] = []
    for token in re.findall(rf"[{_NAME}{_WORDS}][^{_END}]*{_END}|\d+|.", formula + " "):
        row = stack[-1][1]
        if token in (_LOW, _HIGH):
            stack.append(("msub" if token == _LOW else "msup", []))
        elif token == _END:
            tag, script = stack.pop()
            base = stack[-1][1].pop() if stack[-1][1] else "<mrow></mrow>"
            stack[-1][1].append(f"<{tag}>{base}<mrow>{''.join(script)}</mrow></{tag}>")
        elif token != " ":
            row.append(_element(token))
        elif len(stack) == 1:
            lines.append(f"<math>{''.join(row)}</math>")
            row.clear()
    return " ".join(lines)


def _element(token: str) -> str:
    if token[0] in (_NAME, _WORDS):
        tag, token = "mi" if token[0] == _NAME else "mtext", token[1:-1].replace(" ", "\xa0")
    else:
        tag = "mn" if token.isdigit() else "mi" if token.isalpha() and token != "Σ" else "mo"
    spacing = ' lspace="0" rspace="0" stretchy="false"' * (tag == "mo")
    return f"<{tag}{spacing}>{escape(token)}</{tag}>"
