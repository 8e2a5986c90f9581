"""The manual as a site, for Sphinx: `make docs`.

The pages are plain Markdown. This file adds the navigation, the reference and the gallery's
pictures to them, and typesets `$...$` as MathML, which a browser shows with no download.
"""

import doctest
import inspect
import re
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert

import finite_robust as fr
from finite_robust.core.immutable import INNER

SECTIONS = {
    "Start": "tutorial gallery teaching",
    "Lemmas": "claims proofs counterexamples explore",
    "Definitions": "objects robustness classes dimensions optimum",
    "Learners": "your-learner chance sample-complexity bounds lower-bounds open-questions",
    "Algorithms": "roboost barely-robust alpha-boost robustify mistake-oracle",
    "The papers": "report statements errata experiments add-a-paper",
    "Showing and saving": "tables pictures saving",
    "Look-up": "reference limits speed",
}
"""The navigation. A page that is not named here is listed last, under "More"."""
TOPICS = {
    "Objects": "core",
    "Robustness": "robustness optimum",
    "Dimensions": "dimensions",
    "Chance": "chance",
    "Learners": "learning",
    "Algorithms": "algorithms",
    "Claims": "checking workbench",
    "Pictures and files": "display storage",
    "Lessons": "lessons",
    "Limits and errors": "size_limits errors",
}
"""The sections of the reference, by the packages whose public names they hold."""
FOR_THE_ENGINES = {
    "Chance": "place tally",
    "Claim": "conclusion domains dropped having is_objective negated over positional through",
    "Workbench": "exhibit refresh",
}
"""Members that only the library calls. Like the objects' inner names, they are left out."""

project = "finite_robust"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx_copybutton"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes = False  # "--++" is a classifier
default_role = "literal"
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
copybutton_exclude = ".gp, .go"
html_theme = "furo"
html_title = project
html_show_copyright = False
html_math_renderer = "mathml"


def navigation(pages):
    sections = {title: names.split() for title, names in SECTIONS.items()}
    sections["More"] = sorted(pages.difference(["index"], *sections.values()))
    for title, names in sections.items():
        listed = "\n".join(name for name in names if name in pages)
        yield f"```{{toctree}}\n:hidden:\n:caption: {title}\n\n{listed}\n```"


def reference():
    topic_of = {room: title for title, rooms in TOPICS.items() for room in rooms.split()}
    sections = {title: (fr, []) for title in TOPICS}
    for name in fr.__all__:
        if inspect.ismodule(value := getattr(fr, name)):
            sections[f"`fr.{name}`"] = value, value.__all__
        else:
            sections[topic_of[value.__module__.split(".")[1]]][1].append(name)
    for title, (module, names) in sections.items():
        entries = "\n".join(entry(module, name) for name in sorted(names, key=str.lower))
        yield f"## {title}\n\n```{{eval-rst}}\n.. currentmodule:: {module.__name__}\n\n{entries}```"


def entry(module, name):
    value = getattr(module, name)
    if not inspect.isclass(value):
        return f".. auto{'function' if callable(value) else 'data'}:: {name}\n"
    # A class lists what it inherits, unless a public class or Python itself documents that.
    elsewhere = [
        base.__name__
        for base in value.__mro__[1:]
        if base.__name__ in fr.__all__ or not base.__module__.startswith("finite_robust")
    ]
    inner = [*INNER.difference(dir(value)), *FOR_THE_ENGINES.get(name, "").split()]
    options = {"members": [], "inherited-members": elsewhere, "exclude-members": inner}
    lines = (f"   :{option}: {', '.join(names)}\n" for option, names in options.items())
    return f".. autoclass:: {name}\n{''.join(lines)}"


def with_pictures(page, folder):
    """Run the page's examples, and show after each block the `figure` that it made."""
    names = {}

    def illustrated(block):
        for example in doctest.DocTestParser().get_examples(block[1]):
            exec(example.source, names)
        path = folder / f"gallery-{block.start()}.png"
        names.pop("figure").savefig(path, dpi=150)
        return f"{block[0]}\n\n![The picture that this code draws](/{path})"

    folder.mkdir(parents=True, exist_ok=True)
    return re.sub(r"```pycon\n(.*?)```", illustrated, page, flags=re.DOTALL)


def complete(app, page, source):
    if page == "index":
        source[0] = "\n\n".join([source[0], *navigation(app.env.found_docs)])
    elif page == "reference":
        source[0] = "\n\n".join([source[0], *reference()])
    elif page == "gallery":
        source[0] = with_pictures(source[0], Path(app.doctreedir))


def as_plain_text(app, what, name, value, options, lines):
    """Outside `code` and examples, the bars and stars of a docstring are mathematics."""
    in_example = False
    for number, line in enumerate(lines):
        in_example = bool(line) and (in_example or line.lstrip().startswith(">>>"))
        if not in_example:
            lines[number] = re.sub(r"(`.+?`)|[|*_]", lambda sign: sign[1] or f"\\{sign[0]}", line)


def typeset(writer, node):
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (typeset, None), (typeset, None))
    app.connect("source-read", complete)
    app.connect("autodoc-process-docstring", as_plain_text)
