"""The command `python -m proofs_check`, also installed as `proofs-check`."""

import argparse
import io
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from proofs_check.catalog import select
from proofs_check.page import as_html
from proofs_check.report import as_json, as_text
from proofs_check.results import Result
from proofs_check.workers import CannotConnectError, run_all


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofs-check",
        description="Check the papers' statements on finite instances. "
        "Exits with 0 only if every outcome is as expected.",
    )
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="a statement or a prefix (default: all)"
    )
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="show scopes and counterexamples",
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write them as a web page")
    parser.add_argument("--deep", action="store_true", help="search longer, on larger instances")
    parser.add_argument("--lean", action="store_true", help="have Lean 4 check each proof")
    cores = os.cpu_count() or 1
    parser.add_argument("--jobs", type=int, default=cores, metavar="N", help="processes to use")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return parser


def _is_writable(path: Path) -> bool:
    """Asked before the run, which takes minutes."""
    if os.path.exists(path):
        return not path.is_dir() and os.access(path, os.W_OK)
    return os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    try:
        statements = select(options.ids)
    except LookupError as error:
        parser.error(str(error))
    if options.jobs < 1:
        parser.error(f"--jobs must be at least 1, not {options.jobs}")
    if options.html and not _is_writable(options.html):
        parser.error(f"--html cannot write the file {options.html}")
    if options.lean and not options.scheduler and not shutil.which("lean"):
        parser.error("--lean needs `lean` on the PATH: install Lean 4 with elan, see lean-lang.org")
    results: list[Result] = []
    try:
        finished = run_all(
            statements, options.jobs, options.scheduler, deep=options.deep, lean=options.lean
        )
        with closing(finished):
            for result in tqdm(finished, total=len(statements), leave=False, disable=None):
                results.append(result)
    except CannotConnectError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        pass  # what is finished is still printed
    results.sort(key=lambda result: statements.index(result.statement))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ⊥
    if results or options.json:
        verbose = options.verbose or bool(options.ids)
        print(as_json(results) if options.json else as_text(results, verbose=verbose))
    if len(results) < len(statements):
        print(f"Interrupted after {len(results)} of {len(statements)} statements.", file=sys.stderr)
        return 130
    if options.html:
        options.html.write_text(as_html(results), encoding="utf-8")
    return 0 if all(result.as_expected for result in results) else 1
