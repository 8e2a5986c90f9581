"""Mutate the mathematical code, and print the share of the mutants that the tests catch."""

import argparse
import hashlib
import heapq
import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

import pytest
from scipy.stats import binomtest
from tabulate import tabulate

from mutation.mutants import Mutant, mutants
from mutation.trials import Trials

_RESULTS = Path(".mutation_cache")
_CAUGHT = ("failed", "timeout")
_PARTS = tomllib.loads(Path(__file__).with_name("parts.toml").read_text(encoding="utf-8"))


def equivalents() -> set[str]:
    """The file has a reason on each line at the margin, and its mutants indented below."""
    lines = Path(__file__).with_name("equivalent.txt").read_text(encoding="utf-8").splitlines()
    return {line.strip() for line in lines if line.startswith(" ")}


def drawn(files: Sequence[Path], size: int, seed: int) -> tuple[list[Mutant], int]:
    """A uniform sample of the mutants, and the number of all. A larger one starts the same."""

    def rank(pair: tuple[Mutant, int]) -> bytes:
        return hashlib.sha256(f"{seed} {pair[0].name}".encode()).digest()

    every, numbers = (m for file in files for m in mutants(file) if not m.is_wording), count()
    sample = heapq.nsmallest(size, zip(every, numbers, strict=False), rank)
    return [mutant for mutant, _ in sample], next(numbers)


def run(part: str, options: argparse.Namespace) -> int:
    """Try the part's mutants, except those that were caught and have not changed since."""
    files = sorted(f for glob in _PARTS[part]["code"] for f in Path("finite_robust").glob(glob))
    sample, total = drawn(files, options.sample, options.seed)
    store = _RESULTS / f"{part}.json"
    known = json.loads(store.read_text())["results"] if store.exists() else {}
    results, waiting, labeled = {}, {}, equivalents()
    seconds = options.seconds or _PARTS[part].get("seconds", 4)
    for mutant in sample:
        version, outcome, test = known.get(mutant.name, (0, "", ""))
        if version != mutant.version or outcome not in _CAUGHT:
            outcome = "untried"
            # A short trial of an equivalent one shows up a wrong label, or a test that is flaky.
            waiting[mutant] = seconds / (20 if mutant.name in labeled else 1)
        results[mutant.name] = mutant.version, outcome, test

    def save() -> None:
        store.write_text(json.dumps({"total": total, "results": results}))

    def record(mutant: Mutant, outcome: str, test: str) -> None:
        results[mutant.name] = mutant.version, outcome, test
        save()

    _RESULTS.mkdir(exist_ok=True)
    save()
    if not waiting:
        return 0
    tests = options.tests or [*map(str, files), *_PARTS[part]["tests"]]
    quiet = ["-p", "no:cacheprovider", "-p", "no:xdist", "-qq", "--tb=short"]
    return pytest.main([*quiet, *tests], [Trials(waiting, record)])


def report(parts: Sequence[str], size: int) -> None:
    labeled, rows = equivalents(), []
    for part in parts:
        stored, fates = json.loads((_RESULTS / f"{part}.json").read_text()), Counter[str]()
        for name, (_, outcome, _) in islice(stored["results"].items(), size):
            if outcome == "untried":  # the run was stopped here, and what came before is a sample
                break
            fate = "caught" if outcome in _CAUGHT else "missed"
            if name in labeled and fate == "caught":
                print(f"labeled equivalent, but {outcome}: {name}")
            elif name not in labeled and fate == "missed":
                print(f"{outcome}: {name}")
            fates["equivalent" if name in labeled else fate] += 1
        rows.append([part, stored["total"], *_score(fates, stored["total"])])
    columns = "part", "mutants", "tried", "caught", "equivalent", "missed", "score", "95% interval"
    print(tabulate(rows, columns, "github"))


def _score(fates: Counter[str], total: int) -> list[object]:
    tried, caught = fates.total(), fates["caught"]
    row = [tried, caught, fates["equivalent"], fates["missed"], f"{caught / (tried or 1):.0%}"]
    if not 0 < tried < total:
        return [*row, ""]
    low, high = binomtest(caught, tried).proportion_ci(method="wilson")
    return [*row, f"{low:.0%} to {high:.0%}"]


def main() -> int:
    parser = argparse.ArgumentParser("python -m mutation", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(_PARTS)}")
    parser.add_argument(
        "--sample", type=int, default=sys.maxsize, metavar="N", help="mutants of each part (all)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the sample (0)")
    parser.add_argument("--seconds", type=float, help="of CPU for each mutant (the part's own)")
    parser.add_argument("--tests", nargs="+", default=[], help="in place of the part's own")
    parser.add_argument("--report", action="store_true", help="print the last results and stop")
    options = parser.parse_args()
    parts = options.parts or list(_PARTS)
    if unknown := set(parts) - set(_PARTS):
        parser.error(f"there is no part {unknown.pop()!r}: choose from {', '.join(_PARTS)}")
    if options.sample < 1:
        parser.error("a sample has at least 1 mutant")
    if options.report and not all((_RESULTS / f"{part}.json").exists() for part in parts):
        parser.error("there are no results yet for some part: run it without --report")
    for part in [] if options.report else parts:
        # pytest runs once in a process.
        if not (child := os.fork()):
            sys.exit(run(part, options))
        if os.waitpid(child, 0)[1]:
            return 1
    report(parts, options.sample)
    return 0


sys.exit(main())
