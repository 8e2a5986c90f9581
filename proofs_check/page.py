"""The results as one web page, which needs no other file and runs no script."""

import base64
import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from inspect import isroutine
from typing import Any

import finite_robust as fr
from proofs_check.catalog import NOT_CHECKABLE, PAPERS, RECONSTRUCTED, repair_of
from proofs_check.report import LEGEND, inequality, totals
from proofs_check.running import Result
from proofs_check.sources import source_of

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
{_paragraphs(totals(results))}
{_paragraphs(LEGEND, "scope")}
{_overview(results)}
{"".join(_sections(results))}
<h2>Not checkable here</h2>
<ul>{unchecked}</ul>
</body>
</html>
"""


def _paragraphs(texts: Sequence[str], style: str = "text") -> str:
    return "".join(f'<p class="{style}">{escape(text)}</p>' for text in texts)


def _badge(result: Result) -> str:
    if result.as_expected:
        return f'<span class="outcome {result.outcome}">{result.outcome}</span>'
    return f'<span class="outcome surprise">{result.outcome}, not as expected</span>'


def _name(result: Result) -> str:
    id = result.statement.id
    return escape(id) + (" †" if id in RECONSTRUCTED else "")


def _overview(results: Sequence[Result]) -> str:
    rows = "".join(
        f'<tr><td><a href="#{escape(r.statement.id)}">{_name(r)}</a></td><td>{_badge(r)}</td>'
        f"<td>{escape(inequality(r.tightest))}</td></tr>"
        for r in results
    )
    head = "<tr><th>statement</th><th>outcome</th><th>tightest</th></tr>"
    return f'<div class="overview"><table>{head}{rows}</table></div>'


def _sections(results: Sequence[Result]) -> Iterator[str]:
    """A heading per paper, and a row per statement, which a misprint shares with its repair."""
    papers: dict[str, dict[str, list[Result]]] = {}
    for result in results:
        rows = papers.setdefault(result.statement.id.partition("/")[0], {})
        rows.setdefault(repair_of(result.statement), []).append(result)
    for paper, rows in papers.items():
        yield f"<h2>{escape(PAPERS.get(paper, paper))}</h2>"
        for row in rows.values():
            yield f'<div class="pair">{"".join(map(_article, row))}</div>\n'


def _article(result: Result) -> str:
    statement = result.statement
    parts = [f"<h3>{_name(result)} {_badge(result)}</h3>"]
    if statement.expect == "refuted":
        parts.append(f"<p><b>Refuted:</b> {escape(statement.says)}</p>")
        parts.append(f"<p><b>What stands:</b> {escape(statement.stands)}</p>")
    else:
        parts.append(_paragraphs([statement.says]))
    parts.append(f"<h4>Scope</h4>{_paragraphs(result.scopes, 'scope')}")
    for verdict in result.verdicts:
        if verdict.counterexample is not None:
            placed = any(_space_of(v) is not None for v in verdict.counterexample.values())
            parts += [
                "<h4>Counterexample</h4>",
                _picture(verdict) if placed else "",
                _instance(verdict.counterexample),
                _paragraphs([inequality(verdict.violated)]),
            ]
    if result.outcome != "refuted" and (verdict_ := result.tightest_verdict) is not None:
        summary = f"Tightest instance: {inequality(verdict_.tightest)}"
        parts.append(_folded(summary, _instance(verdict_.tightest_instance or {})))
    roles = {part.claim: "Claim" for part in statement.parts}
    roles |= {part.broken: "Broken twin" for part in statement.parts if part.broken is not None}
    parts += [_source(role, claim) for claim, role in roles.items()]
    attributes = f'id="{escape(statement.id)}" class="{statement.expect}"'
    return f"<article {attributes}>{''.join(parts)}</article>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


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
