"""Mutate the mathematical code, and print the share of the mutants that the tests catch."""

import argparse
import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pytest
from tabulate import tabulate

from mutation.mutants import Mutant, mutants
from mutation.trials import Trials

_RESULTS = Path(".mutation_cache")
_CAUGHT = ("failed", "timeout")
_PARTS = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["mutation"]


def equivalents() -> set[str]:
    """The file has a reason on each line at the margin, and its mutants indented below."""
    lines = Path(__file__).with_name("equivalent.txt").read_text(encoding="utf-8").splitlines()
    return {line.strip() for line in lines if line.startswith(" ")}


def run(part: str, seconds: float, tests: Sequence[str]) -> int:
    """Try the part's mutants, except those that were caught and have not changed since."""
    files = sorted(file for glob in _PARTS[part]["code"] for file in Path().glob(glob))
    every, labeled = [mutant for file in files for mutant in mutants(file)], equivalents()
    store = _RESULTS / f"{part}.json"
    known = json.loads(store.read_text()) if store.exists() else {}
    results = {}
    for mutant in every:
        version, outcome, test = known.get(mutant.name, (0, "", ""))
        if mutant.is_wording:
            outcome = "wording"
        elif version != mutant.version or outcome not in (*_CAUGHT, "survived", "unreached"):
            outcome = "untried"
        results[mutant.name] = mutant.version, outcome, test

    def record(mutant: Mutant, outcome: str, test: str) -> None:
        results[mutant.name] = mutant.version, outcome, test
        store.write_text(json.dumps(results))

    settled = {name for name, result in results.items() if result[1] in (*_CAUGHT, "wording")}
    # A short trial of the equivalent ones shows up a wrong label, or a test that fails by chance.
    unsettled = (mutant for mutant in every if mutant.name not in settled)
    waiting = {mutant: seconds / (20 if mutant.name in labeled else 1) for mutant in unsettled}
    _RESULTS.mkdir(exist_ok=True)
    store.write_text(json.dumps(results))
    if not waiting:
        return 0
    tests = tests or [*map(str, files), *_PARTS[part]["tests"]]
    options = ["-p", "no:cacheprovider", "-p", "no:xdist", "-qq", "--tb=short"]
    return pytest.main([*options, *tests], [Trials(waiting, record)])


def report(parts: Sequence[str]) -> None:
    labeled, counts = equivalents(), {}
    for part in parts:
        counts[part] = Counter[str]()
        for name, (_, outcome, _) in json.loads((_RESULTS / f"{part}.json").read_text()).items():
            if name in labeled:
                if outcome in _CAUGHT:
                    print(f"labeled equivalent, but {outcome}: {name}")
                outcome = "equivalent"
            elif outcome not in (*_CAUGHT, "wording"):
                print(f"{outcome}: {name}")
                outcome = "missed"
            counts[part][outcome] += 1
    counts["all"] = sum(counts.values(), Counter())
    columns = "part wording mutants caught timeouts equivalent missed raw adjusted"
    print(tabulate([_row(*item) for item in counts.items()], columns.split(), "github"))


def _row(part: str, count: Counter[str]) -> list[object]:
    caught, missed = count["failed"] + count["timeout"], count["missed"]
    total = caught + missed + count["equivalent"]
    shares = (f"{caught / among:.1%}" for among in (total, caught + missed))
    numbers = count["wording"], total, caught, count["timeout"], count["equivalent"], missed
    return [part, *numbers, *shares]


def main() -> int:
    parser = argparse.ArgumentParser("python -m mutation", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(_PARTS)}")
    parser.add_argument("--seconds", type=float, default=4, help="of CPU for each mutant (4)")
    parser.add_argument("--tests", nargs="+", default=[], help="in place of the part's own")
    parser.add_argument("--report", action="store_true", help="print the last results and stop")
    options = parser.parse_args()
    parts = options.parts or list(_PARTS)
    if unknown := set(parts) - set(_PARTS):
        parser.error(f"there is no part {unknown.pop()!r}: choose from {', '.join(_PARTS)}")
    if options.report and not all((_RESULTS / f"{part}.json").exists() for part in parts):
        parser.error("there are no results yet for some part: run it without --report")
    for part in [] if options.report else parts:
        # pytest runs once in a process.
        if not (child := os.fork()):
            sys.exit(run(part, options.seconds, options.tests))
        if os.waitpid(child, 0)[1]:
            return 1
    report(parts)
    return 0


sys.exit(main())
