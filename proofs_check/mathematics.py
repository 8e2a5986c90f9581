"""The mathematics in a statement's text, for a terminal and for a web page.

It stands between dollar signs, and is written as it would be in an email: Unicode signs, `_` and
`^` with braces around a longer index, and no backslash. Letters in a row are a name, such as ln or
Rob, so a product of two Latin letters takes a space or a dot.
"""

import re
import unicodedata
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

_MATH = re.compile(r"\$([^$]+)\$([.,:;]?)")
_TOKEN = re.compile(r"(?P<index>[_^]\{[^{}]*\})|(?P<name>[A-Za-z]{2,})|[{}]|\*")


def as_plain(text: str) -> str:
    return _MATH.sub(r"\1\2", text)


def as_markup(text: str) -> str:
    """HTML with MathML, which browsers typeset with no script and no download."""
    first, *rest = _MATH.split(text)
    pieces = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return escape(first) + "".join(
        _mathml(math, stop) + escape(words) for math, stop, words in pieces
    )


def _latex(formula: str) -> str:
    def translated(token: re.Match[str]) -> str:
        if index := token["index"]:
            return f"{index[:2]}{_latex(index[2:-1])}}}"
        if name := token["name"]:
            return rf"\operatorname{{{name}}}"
        return "^{*}" if token[0] == "*" else "\\" + token[0]

    return _TOKEN.sub(translated, formula)


def _mathml(formula: str, stop: str) -> str:
    # A browser breaks no line inside a formula, so each side of a relation is a formula of its own.
    sides = re.split(r"(?<=[=≤≥⊆⊇]) (?![^{]*\})|(?<=\) \+) ", formula)
    *before, last = map(_typeset, sides)
    return "<wbr>".join([*before, f'<span class="unbroken">{last}{stop}</span>'])


def _typeset(formula: str) -> str:
    math = convert_to_element(_latex(formula))
    for element in math.iter():
        text = element.text = unescape(element.text or "")
        if len(text) == 1 and unicodedata.category(text)[0] in "SP" and text not in "⊥∅":
            element.tag = "mo"
            element.set("stretchy", "false")
            if text in "/|":
                element.attrib |= {"lspace": "0", "rspace": "0"}
        elif element.tag == "mo" and text.isalpha():
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
    del math.attrib["xmlns"]
    return tostring(math, encoding="unicode")
