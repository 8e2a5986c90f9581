"""Users' text as LaTeX that needs no package and no font beyond Computer Modern."""

import re
import unicodedata

_SYMBOLS = r"""
    < <  > >  | |  $ \$  \ \backslash  { \{  } \}  ⊥ \bot  ⊤ \top  − -  ± \pm  × \times
    ÷ \div  · \cdot  ° ^\circ  ¬ \neg  ≤ \leq  ≥ \geq  ≠ \neq  ≈ \approx  ≡ \equiv  ∞ \infty
    ∈ \in  ∉ \notin  ∅ \emptyset  ∩ \cap  ∪ \cup  ⊂ \subset  ⊆ \subseteq  ⊃ \supset
    ⊇ \supseteq  ∧ \wedge  ∨ \vee  ∀ \forall  ∃ \exists  → \to  ← \leftarrow  ↦ \mapsto
    ⇒ \Rightarrow  ↔ \leftrightarrow  ∘ \circ  • \bullet  √ \surd  ∑ \sum  ∏ \prod  ∂ \partial
    ⌈ \lceil  ⌉ \rceil  ⌊ \lfloor  ⌋ \rfloor  ⟨ \langle  ⟩ \rangle  ‖ \|  … \ldots  ✓ \surd
    ε \varepsilon  ϵ \epsilon  φ \varphi  ϕ \phi  ς \varsigma  λ \lambda  Λ \Lambda  µ \mu
"""
_GREEK = (
    "alpha beta gamma delta zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon chi psi "
    "omega Gamma Delta Theta Xi Pi Sigma Upsilon Phi Psi Omega"
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_LETTERS = {
    "ß": "ss",
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ø": "o",
    "Ø": "O",
    "ł": "l",
    "Ł": "L",
}


def _math(source: str) -> str:
    return f"${source}$"


def _typed(slot: int) -> str:
    """A glyph of the typewriter font, for the characters that the text font would curl or lack."""
    return rf"{{\usefont{{OT1}}{{cmtt}}{{m}}{{n}}\char{slot}}}"


def _greek(name: str) -> str:
    return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")


_WORDS = _SYMBOLS.split()
_MATH = dict(zip(_WORDS[::2], _WORDS[1::2], strict=True))
_RELATIONS = "<>≤≥≈≡⊂⊆⊃⊇"
_WRITTEN = {
    **{c: _math(source) for c, source in _MATH.items()},
    **{_greek(name): _math(f"\\{name}") for name in _GREEK.split()},
    **{c: f"{{\\{name}}}" for c, name in _LETTERS.items()},
    **{c: f"\\{c}" for c in "#%&_"},
    **{c: f"{{{c}}}" for c in "[]*"},  # bare, they would be read as options of a line break
    **{c: _typed(ord(c)) for c in '"^~'},
    "'": _typed(13),
    "`": _typed(18),
    "\n": _math(r"\hookleftarrow"),
    "ο": _math("o"),
    "ℓ": _math(r"\ell"),
    "′": _math("'"),
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
}
_CLUSTER = re.compile(f"[A-Za-z][{''.join(_ACCENTS)}]+|[⁰¹²³⁴-⁹⁺⁻]+|[₀-₉₊₋]+|.", re.DOTALL)


def latex_text(text: str) -> str:
    r"""Any text as one line of LaTeX, for text mode: a table's cell, a node's label.

    A line break is drawn as a hooked arrow. A character that pdflatex has no glyph for is written
    as its code point, so different names stay different.

    >>> print(latex_text("50% of x_1 is ⊥, said 猫"))
    50\% of x\_1 is $\bot$, said {[U+732B]}
    """
    written = "".join(_cluster(c) or f"{{{_code_points(c)}}}" for c in _CLUSTER.findall(text))
    written = re.sub("-(?=-)", "-{}", written)  # two hyphens would join into a dash
    return re.sub("^ |(?<= ) | $", r"\\ {}", written)


def with_code_points(text: str) -> str:
    """The text as it will read on the page, to measure it."""
    return _CLUSTER.sub(lambda m: m[0] if _cluster(m[0]) else _code_points(m[0]), text)


def _code_points(text: str) -> str:
    return "".join(f"[U+{ord(c):04X}]" for c in text)


def _cluster(text: str) -> str:
    """A character, an accented letter, or raised or lowered digits. Empty if there is no glyph."""
    if text in _WRITTEN:
        return _WRITTEN[text]
    if " " <= text <= "~" and text.isascii():
        return text
    parts = unicodedata.normalize("NFD", text)
    letter, marks = parts[0], parts[1:]
    if marks == "\N{COMBINING LONG SOLIDUS OVERLAY}" and letter in _RELATIONS:
        return _math(rf"\not{_MATH[letter]}")
    if marks and letter.isascii() and letter.isalpha() and set(marks) <= set(_ACCENTS):
        if letter in "ij" and _ACCENTS[marks[0]] not in "dc":
            letter = f"\\{letter}"  # an accent above replaces the dot
        for mark in marks:
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        return letter
    position = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(text[0]).split(" ")[0])
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    if position and plain.isascii():
        return _math(f"{{}}{position}{{{plain}}}")
    return ""
