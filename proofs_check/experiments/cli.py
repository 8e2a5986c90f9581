"""The command `python -m proofs_check.experiments`."""

import argparse
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from proofs_check.experiments.figure import draw
from proofs_check.experiments.study import SMALL, Plan, Study
from proofs_check.experiments.table import as_text

_EXTRA = {"sklearn": "scikit-learn", "mlxtend": "mlxtend"}
_FORMATS = (".png", ".pdf", ".svg")
_LEAST_C, _GREATEST_C = 1e-12, 1e6
"""Well past the useful values, and well short of overflow in LinearSVC."""


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {text}")
    return int(text)


def _figure_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in _FORMATS or path.is_dir():
        raise argparse.ArgumentTypeError(f"must be a file ending in {', '.join(_FORMATS)}: {text}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m proofs_check.experiments",
        description="Boost a linear SVM on moons and MNIST, as in Section 6 of Boosting Barely "
        "Robust Learners, and score it against an exact adversary.",
    )
    add = parser.add_argument
    add("--small", action="store_true", help="a tenth of the data, a coarser grid and fewer runs")
    add("--seeds", type=_count, metavar="N", help=f"use the seeds 0 to N-1 (default: {Plan.seeds})")
    add("--rounds", type=_count, metavar="T", help=f"rounds of RoBoost (default: {Plan.rounds})")
    add("--C", type=float, nargs="+", default=[], help="values of C (default: powers of ten)")
    add(
        "--figure",
        type=_figure_path,
        default="experiments.png",
        metavar="FILE",
        help="where to save the figure, as PNG, PDF or SVG (default: %(default)s)",
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    for C in options.C:
        if not _LEAST_C <= C <= _GREATEST_C:
            parser.error(f"--C must be from {_LEAST_C:g} to {_GREATEST_C:g}, not {C:g}")
    if missing := [name for module, name in _EXTRA.items() if find_spec(module) is None]:
        advice = 'In the project\'s folder, run: pip install ".[experiments]"'
        parser.exit(2, f"The experiments need {' and '.join(missing)}. {advice}\n")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has γ
    given = {"seeds": options.seeds, "rounds": options.rounds, "Cs": tuple(options.C)}
    plan = replace(SMALL if options.small else Plan(), **{k: v for k, v in given.items() if v})
    return _run(Study(plan), options.figure)


def _run(study: Study, path: Path) -> int:
    try:
        study.run()
    except KeyboardInterrupt:
        print(as_text(study))
        print("Interrupted: some rows are missing or have fewer seeds.", file=sys.stderr)
        return 130
    print(as_text(study))
    assert study.drawn is not None
    try:
        draw(study.drawn, study.scores).savefig(path)
    except OSError as error:
        print(f"The figure was not saved: {error}", file=sys.stderr)
        return 1
    print(f"The figure is in {path}.")
    return 1 if study.agreement["contradict"] else 0
