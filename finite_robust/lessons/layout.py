"""The sentences and code of a step or an exercise, laid out for a terminal or a notebook."""

import html
import re
import textwrap

WIDTH = 80


def one_line(text: str) -> str:
    return " ".join(text.split())


def unindented(code: str) -> str:
    return textwrap.dedent(code).strip()


def filled(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def screen(heading: str, text: str, code: str, *below: str) -> str:
    top = f"{heading} ".ljust(WIDTH, "=") + "\n" + filled(text)
    return "\n\n".join(filter(None, [top, textwrap.indent(code, "    "), *below]))


def page(heading: str, text: str, code: str, *below: str) -> str:
    blocks = [f"<h3>{html.escape(heading)}</h3>", paragraph(text), listing(code), *below]
    # The classes keep MathJax from reading a name's $ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def paragraph(text: str) -> str:
    marked = re.sub("`(.+?)`", r"<code>\1</code>", html.escape(text))
    return marked and f"<p>{marked}</p>"


def listing(code: str) -> str:
    style = "border-left: 3px solid #888; padding-left: 1em"
    return f'<pre style="{style}"><code>{html.escape(code)}</code></pre>'


def verbatim(text: str) -> str:
    return text and f"<pre>{html.escape(text)}</pre>"
