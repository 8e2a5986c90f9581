import string

import pytest

from finite_robust.formatting.latex import latex_text

BLOCKS = [*range(0x250), *range(0x300, 0x400), *range(0x1E00, 0x1F00), *range(0x2000, 0x2310)]


def test_every_character_compiles_in_a_table_and_in_a_picture(pdflatex):
    names = [*map(chr, [*BLOCKS, 0xD800, 0x1F600]), string.printable, "e\u0301\u0323", "a\n\nb"]
    lines = [latex_text("".join(names[i : i + 20])) for i in range(0, len(names), 20)]
    lines += [latex_text(text) for text in ["[1]", "*", " ", "a ", "\\"]]
    assert all(line.isascii() and line.isprintable() for line in lines)
    rows = "\\\\\n".join(lines)
    nodes = "\n".join(rf"\node[align=center] {{{line}}};" for line in lines)
    pdflatex(
        rf"\begin{{tabular}}{{l}}{rows}\end{{tabular}}"
        rf"\begin{{tikzpicture}}{nodes}\end{{tikzpicture}}"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b & 5% #1", r"a\_b \& 5\% \#1"),
        ("---+", "-{}-{}-+"),
        ("a  b", r"a \ {}b"),
        ("naïve café", r"na\"{\i}ve caf\'{e}"),
        ("U⁻¹", "U${}^{-1}$"),
        ("β<Ω", r"$\beta$$<$$\Omega$"),
        ("猫\t", "{[U+732B]}{[U+0009]}"),
    ],
)
def test_text_stays_text(text, expected):
    assert latex_text(text) == expected
