"""The results as one web page, which needs no other file and runs no script."""

import base64
import io
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from inspect import isroutine
from typing import Any

import finite_robust as fr
from proofs_check import summary
from proofs_check.catalog import NOT_CHECKABLE, PAPERS, paper_of, repair_of
from proofs_check.mathematics import as_markup
from proofs_check.results import Finding, Result
from proofs_check.sources import source_of
from proofs_check.statement import Part

_TITLE = "finite_robust: the theorem report"
_PLACED = (fr.Perturbation, fr.Classifier, fr.Region, fr.HypothesisClass, fr.Distribution, fr.Data)


def as_html(results: Sequence[Result]) -> str:
    style = files("proofs_check").joinpath("page.css").read_text(encoding="utf-8")
    unchecked = "".join(f"<li>{escape(item)}</li>" for item in NOT_CHECKABLE)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{_TITLE}</title>
<style>{style}</style>
</head>
<body>
<h1>{_TITLE}</h1>
{_tally(results)}
{_headlines(results)}
<h2 id="index">Index</h2>
{_paragraphs([*summary.LEGEND, summary.twins(results)], "scope")}
{"".join(_index(results))}
{"".join(_sections(results))}
<h2>Not checkable here</h2>
<ul>{unchecked}</ul>
</body>
</html>
"""


def _paragraphs(texts: Iterable[str], style: str = "text") -> str:
    return "".join(f'<p class="{style}">{escape(text)}</p>' for text in texts)


def _prose(text: str, lead: str = "") -> str:
    """A paragraph of a statement's own text, with its mathematics typeset."""
    return f"<p>{lead and f'<b>{lead}</b> '}{as_markup(text)}</p>" if text else ""


def _badge(outcome: str, as_expected: bool = True) -> str:
    if as_expected:
        return f'<span class="outcome {outcome}">{outcome}</span>'
    return f'<span class="outcome surprise">{outcome}, not as expected</span>'


def _link(result: Result) -> str:
    return f'<a href="#{escape(result.statement.id)}">{escape(summary.name(result))}</a>'


def _tally(results: Sequence[Result]) -> str:
    counts = "".join(
        f"<li><b>{count}</b> {_badge(outcome)}<p>{meaning}</p></li>"
        for count, outcome, meaning in summary.tally(results)
    )
    surprises = ", ".join(_link(result) for result in results if not result.as_expected)
    alarm = surprises and f'<p class="alarm">Not as expected: {surprises}</p>'
    return f'<ul class="tally">{counts}</ul>{alarm}'


def _headlines(results: Sequence[Result]) -> str:
    cards = "".join(
        f"<section><h3>{as_markup(result.statement.says)}</h3>"
        f"{_prose(result.statement.formally)}{_prose(result.statement.stands, 'What stands:')}"
        f'<p class="scope">{escape(_title(result))}: {_link(result)}</p></section>'
        for result in results
        if result.statement.weight == "substantive" and result.as_expected
    )
    return cards and f'<h2>The findings that matter</h2><div class="headlines">{cards}</div>'


def _index(results: Sequence[Result]) -> Iterator[str]:
    groups = {"What fails as printed": summary.errata(results)}
    for result in results:
        if result.statement.expect == "holds":
            groups.setdefault(_title(result), []).append(result)
    for title, rows in groups.items():
        if rows:
            yield f'<h3>{escape(title)}</h3><ul class="index">{"".join(map(_entry, rows))}</ul>'


def _title(result: Result) -> str:
    paper = paper_of(result.statement)
    return PAPERS.get(paper, paper)


def _entry(result: Result) -> str:
    statement, tightest = result.statement, summary.ratios(result)
    only = statement.only and f" <i>Only {as_markup(statement.only)}.</i>"
    return (
        f"<li>{_link(result)}<span>{_badge(result.outcome, result.as_expected)}</span>"
        f"<p>{as_markup(statement.says)}{only}</p>"
        f'<p class="scope">{summary.reach(result)}{tightest and f"; tightest {tightest}"}</p></li>'
    )


def _sections(results: Sequence[Result]) -> Iterator[str]:
    """A heading per paper, and a row per statement, which a misprint shares with its repair."""
    papers: dict[str, dict[str, list[Result]]] = {}
    for result in results:
        rows = papers.setdefault(_title(result), {})
        rows.setdefault(repair_of(result.statement), []).append(result)
    for title, rows in papers.items():
        yield f"<h2>{escape(title)}</h2>"
        for row in rows.values():
            yield f'<div class="pair">{"".join(map(_article, row))}</div>\n'


def _article(result: Result) -> str:
    statement = result.statement
    pieces = [
        f"<h3><code>{escape(summary.name(result))}</code> ",
        f"{_badge(result.outcome, result.as_expected)}</h3>",
        _paragraphs(result.surprises, "alarm"),
        f'<p class="says">{as_markup(statement.says)}</p>',
        _prose(statement.formally),
        _prose(statement.only and f"{statement.only}.", "Only"),
        _prose(statement.stands, "What stands:"),
        *(_part(part, finding) for part, finding in result.parts),
        '<p class="scope"><a href="#index">Index</a></p>',
    ]
    attributes = f'id="{escape(statement.id)}" class="{statement.expect}"'
    return f"<article {attributes}>{''.join(pieces)}</article>"


def _part(part: Part, finding: Finding) -> str:
    verdict = finding.verdict
    pieces = [
        f"<p>{_badge(finding.outcome(part))} {as_markup(part.checks)}</p>",
        _paragraphs(summary.details(finding), "scope"),
    ]
    if verdict.counterexample is not None:
        placed = any(_space_of(value) is not None for value in verdict.counterexample.values())
        pieces += [
            _picture(verdict) if placed else "",
            _instance(verdict.counterexample),
            _paragraphs([summary.inequality(verdict.violated)]),
        ]
    if verdict.proof is not None:
        pieces.append(_folded("Proof", f'<div class="proof">{verdict.proof._repr_html_()}</div>'))
    if finding.nearest is not None:
        pieces.append(_folded("Tightest instance", _instance(verdict.nearest_instance or {})))
    pieces.append(_source("Claim", part.claim))
    if part.broken is not None:
        pieces.append(_source("Broken twin", part.broken))
    return f'<div class="part">{"".join(pieces)}</div>'


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{body}</details>"


def _source(role: str, claim: fr.Claim) -> str:
    return _folded(f"{role}: {claim.name}", f"<pre>{escape(source_of(claim))}</pre>")


def _instance(values: Mapping[str, Any]) -> str:
    """A table for the objects of each space, and a line for each other value."""
    by_space: dict[fr.Space | None, dict[str, Any]] = {}
    for name, value in values.items():
        by_space.setdefault(_space_of(value), {})[name] = value
    lines = [f"{name} = {_words(value)}" for name, value in by_space.pop(None, {}).items()]
    tables = [fr.table(**objects)._repr_html_() for objects in by_space.values()]
    return "".join(tables) + _paragraphs(lines)


def _space_of(value: object) -> fr.Space | None:
    first = value[0] if isinstance(value, list | tuple) and value else value
    return first.space if isinstance(first, _PLACED) else None


def _words(value: object) -> str:
    return textwrap.shorten(value.__name__ if isroutine(value) else str(value), 300)


def _picture(verdict: fr.Verdict) -> str:
    try:
        figure = fr.draw(verdict)
    except (fr.InvalidInputError, fr.TooLargeError):  # several spaces, or too many points
        return ""
    image = io.BytesIO()
    figure.savefig(image, format="svg", bbox_inches="tight", metadata={"Date": None})
    data = base64.b64encode(image.getvalue()).decode()
    return f'<img alt="The counterexample, drawn" src="data:image/svg+xml;base64,{data}">'
