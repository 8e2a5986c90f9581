"""The results as text and as JSON."""

import json
import shutil
import textwrap
from collections.abc import Sequence

from tabulate import tabulate

import finite_robust as fr
from proofs_check.catalog import NOT_CHECKABLE, RECONSTRUCTED
from proofs_check.running import Result

LEGEND = (
    "proved: true on every finite space, within the bounds that the scope names.",
    "unrefuted: true on all the instances that the scope lists in full.",
    "sampled: true on the instances tried.",
    "refuted: false on the instance that is shown.",
    "†: our own reading of a statement whose details are in appendices that we do not have.",
)
_LONGEST_NUMBER = 11


def as_json(results: Sequence[Result]) -> str:
    rows = [
        {
            "id": result.statement.id,
            "expect": result.statement.expect,
            "outcome": result.outcome,
            "scope": ". ".join(result.scopes),
            "seconds": round(result.seconds, 3),
        }
        for result in results
    ]
    return json.dumps(rows, indent=2)


def as_text(results: Sequence[Result]) -> str:
    width = shutil.get_terminal_size((120, 24)).columns
    refutations = (_refutation(result, width) for result in results if result.outcome == "refuted")
    unchecked = [
        textwrap.fill(f"- {item}", width, subsequent_indent="  ") for item in NOT_CHECKABLE
    ]
    closing = (["Not checkable here:", *unchecked], LEGEND, totals(results))
    return "\n\n".join([_table(results, width), *refutations, *map("\n".join, closing)])


def inequality(found: fr.AtMost | None) -> str:
    """Both sides, exact where that is short, and otherwise rounded and marked with ≈."""
    if found is None:
        return ""
    lhs, rhs = (
        str(side) if len(str(side)) <= _LONGEST_NUMBER else f"≈{float(side):.4g}"
        for side in (found.lhs, found.rhs)
    )
    return f"{lhs} {'≤' if found else '≰'} {rhs}"


def _table(results: Sequence[Result], width: int) -> str:
    rows = [
        [
            result.statement.id + (" †" if result.statement.id in RECONSTRUCTED else ""),
            result.outcome if result.as_expected else f"{result.outcome} (!)",
            inequality(result.tightest),
        ]
        for result in results
    ]
    headers = ["statement", "outcome", "tightest"]
    room = max(40, width - len(tabulate(rows, headers).splitlines()[1]) - 2)
    for row, result in zip(rows, results, strict=True):
        row.append("\n".join(textwrap.fill(scope, room) for scope in result.scopes))
    return tabulate(rows, [*headers, "scope"], disable_numparse=True)


def _refutation(result: Result, width: int) -> str:
    statement = result.statement
    verdict = next(verdict for verdict in result.verdicts if verdict.outcome == "refuted")
    words = [f"Refuted: {statement.says}"]
    if statement.stands:
        words.append(f"What stands: {statement.stands}")
    wrapped = [textwrap.fill(text, min(width, 100) - 2) for text in words]
    return f"{statement.id}\n" + textwrap.indent("\n".join([*wrapped, repr(verdict)]), "  ")


def totals(results: Sequence[Result]) -> list[str]:
    surprises = [result.statement.id for result in results if not result.as_expected]
    twins = [twin for result in results for twin in result.twins]
    lines = [
        f"{len(results) - len(surprises)} of {len(results)} statements came out as expected, "
        f"and {sum(twin.outcome == 'refuted' for twin in twins)} of {len(twins)} broken twins were "
        "refuted.",
    ]
    if surprises:
        lines.append(f"NOT as expected: {', '.join(surprises)}")
    return lines
