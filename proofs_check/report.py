"""The results as text for a terminal, and as JSON."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from termcolor import colored

from proofs_check import summary
from proofs_check.catalog import NOT_CHECKABLE, PAPERS, paper_of
from proofs_check.mathematics import as_plain
from proofs_check.results import Result

_WIDTH, _MARGIN = 80, 11
_COLORS = {"proved": "green", "unrefuted": "cyan", "sampled": "blue", "refuted": "yellow"}


def as_json(results: Sequence[Result]) -> str:
    rows = [
        {
            "id": result.statement.id,
            "expect": result.statement.expect,
            "outcome": result.outcome,
            "scope": ". ".join([*_scopes(result), *result.surprises]),
            "seconds": round(result.seconds, 3),
        }
        for result in results
    ]
    return json.dumps(rows, indent=2)


def _scopes(result: Result) -> Iterator[str]:
    if result.statement.only:
        yield f"Only {as_plain(result.statement.only)}"
    for part, finding in result.parts:
        yield f"{part.claim.name}: " * (len(result.parts) > 1) + summary.scope(finding)


def as_text(results: Sequence[Result], *, verbose: bool = False) -> str:
    """The errata, then each paper, then the tally. A surprise is always shown in full."""
    holding = [result for result in results if result.statement.expect == "holds"]
    sections = [("What fails as printed", summary.errata(results))]
    for paper, rows in groupby(holding, lambda result: paper_of(result.statement)):
        sections.append((PAPERS.get(paper, paper), list(rows)))
    blocks = [
        [_heading(title), *(line for result in rows for line in _row(result, verbose))]
        for title, rows in sections
        if rows
    ]
    if len({paper_of(result.statement) for result in results}) > 1:
        blocks.append([_heading("Not checkable here"), *(_fill(s, "- ") for s in NOT_CHECKABLE)])
    hint = [] if verbose else ["Give an id, or --verbose, for scopes and counterexamples."]
    blocks += [[_fill(line) for line in [*summary.LEGEND, *hint]], list(_tally(results))]
    return "\n\n".join("\n".join(block).rstrip() for block in blocks)


def _fill(text: str, lead: str = "") -> str:
    indent = " " * len(lead)
    return textwrap.fill(
        text, _WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False
    )


def _heading(title: str) -> str:
    return colored(_fill(title), attrs=["bold"])


def _painted(line: str, outcome: str, as_expected: bool = True) -> str:
    color = _COLORS.get(outcome, "red") if as_expected else "red"
    return line.replace(outcome, colored(outcome, color, attrs=["bold"]), 1)


def _row(result: Result, verbose: bool) -> Iterator[str]:
    statement, margin = result.statement, " " * _MARGIN
    tightest = summary.ratios(result)
    reach = "; ".join(filter(None, [summary.reach(result), tightest and f"tightest {tightest}"]))
    first = _fill(f"{summary.name(result)}  {reach}", f"{result.outcome} ".ljust(_MARGIN))
    yield _painted(first, result.outcome, result.as_expected)
    words = [statement.says, statement.formally * verbose]
    if statement.only:
        words.append(f"Only {statement.only}.")
    if statement.stands and (verbose or statement.weight == "substantive"):
        words.append(f"What stands: {statement.stands}")
    yield from (_fill(as_plain(text), margin) for text in words if text)
    for surprise in result.surprises:
        yield colored(_fill(f"NOT as expected: {surprise}", margin), "red")
    if verbose or not result.as_expected:
        yield from _parts(result)
        yield ""


def _parts(result: Result) -> Iterator[str]:
    for part, finding in result.parts:
        outcome = finding.outcome(part)
        yield _fill(f"{part.claim.name}, {outcome}. {as_plain(part.checks)}", "  - ")
        if finding.verdict.counterexample is None:
            yield from (_fill(line, "    ") for line in summary.details(finding))
        else:
            for line in repr(finding.verdict).splitlines()[1:]:
                yield _fill(line, "    ")


def _tally(results: Sequence[Result]) -> Iterator[str]:
    if any(finding.variants for result in results for finding in result.findings):
        yield summary.twins(results)
    if surprises := [result.statement.id for result in results if not result.as_expected]:
        yield colored(_fill(f"NOT as expected: {', '.join(surprises)}"), "red", attrs=["bold"])
    for count, outcome, meaning in summary.tally(results):
        yield _painted(_fill(meaning, f"{count:4} {outcome:10} "), outcome)
