"""The command `python -m proofs_check`, also installed as `proofs-check`."""

import argparse
import io
import sys
from collections.abc import Sequence

from tqdm import tqdm

from proofs_check.catalog import select
from proofs_check.report import as_json, as_text
from proofs_check.running import Result, run


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofs-check",
        description="Check the papers' statements on finite instances. "
        "Exits with 0 only if every outcome is as expected.",
    )
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="a statement or a prefix (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--deep", action="store_true", help="search longer, on larger instances")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    try:
        statements = select(options.ids)
    except LookupError as error:
        parser.error(str(error))
    results: list[Result] = []
    try:
        with tqdm(statements, unit="statement", leave=False, disable=None) as bar:
            for statement in bar:
                bar.set_description(statement.id)
                results.append(run(statement, deep=options.deep))
    except KeyboardInterrupt:
        print(f"Interrupted after {len(results)} of {len(statements)} statements.", file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ⊥
    if results or options.json:
        print(as_json(results) if options.json else as_text(results))
    if len(results) < len(statements):
        return 130
    return 0 if all(result.as_expected for result in results) else 1
