"""The manual agrees with the code. Its examples run as doctests."""

import pydoc
import re
from functools import reduce
from pathlib import Path

import pytest

import finite_robust as fr
from proofs_check.catalog import RECONSTRUCTED, STATEMENTS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    pages = {page.name for page in PAGES[2:]} - {"index.md"}
    assert {name for name in pages if f"(docs/{name})" not in text("README.md")} == set()


def test_help_starts_with_where_to_begin():
    top = pydoc.plain(pydoc.render_doc(fr)).splitlines()[:14]
    assert any('fr.demo("robust-risk")' in line for line in top)
    assert {*re.findall(r"fr\.(\w+)", fr.__doc__)} <= {*fr.__all__}


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.id)
def test_each_statement_is_in_the_map_or_the_errata(statement):
    if statement.expect == "refuted":
        assert f"| `{statement.id}` |" in text("docs/errata.md")
    else:
        file = statement.parts[0].claim.original.__module__.replace(".", "/")
        mark = " †" if statement.id in RECONSTRUCTED else ""
        assert f"[`{statement.id.partition('/')[2]}`](../{file}.py){mark}" in text(
            "docs/statements.md"
        )


def test_the_map_names_real_functions():
    cells = re.findall(r"^\|[^|]*\|([^|]*)\|", text("docs/statements.md"), re.MULTILINE)
    names = set(re.findall(r"`([\w.]+)`", " ".join(cells))) - {"fr"}
    assert len(names) > 40
    assert all(callable(reduce(getattr, name.split("."), fr)) for name in names)
