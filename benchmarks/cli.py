"""The command line: choose rows, measure them, and print a line for each."""

import argparse
import pkgutil
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from benchmarks import topics
from benchmarks.inputs import graph_files
from benchmarks.race import Result, Row, measure

_LINE = "{:<48} {:>9} {:>9} {:>8} {:>8} {:>9} {:>6}  {}"


def all_rows(graphs: Sequence[Path]) -> Iterator[Row]:
    """The rows of every module in `benchmarks/topics`."""
    for module in pkgutil.iter_modules(topics.__path__):
        yield from import_module(f"{topics.__name__}.{module.name}").rows(graphs)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a row, or the start of its name")
    parser.add_argument("--graphs", type=Path, metavar="DIR", help="edge lists named *.txt.gz")
    parser.add_argument("--repeats", type=int, default=7, help="most timings of a side (7)")
    parser.add_argument("--list", action="store_true", help="print the names and stop")
    options = parser.parse_args(arguments)
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    graphs = graph_files(options.graphs) if options.graphs else []
    if options.graphs and not graphs:
        parser.error(f"{options.graphs} holds no file named *.txt.gz")
    rows = [row for row in all_rows(graphs) if row.name.startswith(tuple(options.names) or "")]
    for name in options.names:
        if not any(row.name.startswith(name) for row in rows):
            parser.error(f"no row starts with {name!r}: see --list; real graphs need --graphs")
    if options.list:
        print(*(row.name for row in rows), sep="\n")
    else:
        _report(rows, options.repeats)
    if not graphs:
        print("The rows on real graphs are skipped: pass --graphs DIR.")
    return 0


def _report(rows: Sequence[Row], repeats: int) -> None:
    print(_LINE.format("row", "ours", "rival", "ratio", "target", "peak", "B/edge", "").rstrip())
    missed = 0
    for row in rows:
        if find_spec(row.needs) is None:
            print(f"{row.name:<48} skipped: it needs {row.needs}")
            continue
        result = measure(row, repeats)
        missed += not result.meets(row)
        print(_line(row, result), flush=True)
    print(f"Every answer equals the rival's. Targets missed: {missed}.")


def _line(row: Row, result: Result) -> str:
    targets = [f"{row.speedup:.2g}×"] if row.speedup else []
    targets += [f"{row.bytes_per_edge:g} B"] if row.bytes_per_edge else []
    rival = _scaled(result.rival * 1e6, ["µs", "ms", "s"])
    ratio = f"{result.speedup:,.{2 if result.speedup < 10 else 0}f}×"
    if row.seconds:
        rival, ratio, targets = "", "", [f"{row.seconds:g} s"]
    return _LINE.format(
        row.name,
        _scaled(result.ours * 1e6, ["µs", "ms", "s"]),
        rival,
        ratio,
        " ".join(targets),
        "" if result.peak is None else _scaled(result.peak / 1e3, ["kB", "MB", "GB"]),
        "" if result.bytes_per_edge is None else f"{result.bytes_per_edge:.1f}",
        "" if result.meets(row) else "missed",
    ).rstrip()


def _scaled(amount: float, units: list[str]) -> str:
    if amount >= 999.5 and len(units) > 1:
        return _scaled(amount / 1000, units[1:])
    return f"{amount:.3g} {units[0]}"
