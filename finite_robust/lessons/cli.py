"""The command `python -m finite_robust`."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from finite_robust.errors import FiniteRobustError, InvalidInputError
from finite_robust.lessons.catalog import demo, demos, script_of
from finite_robust.lessons.instance import names_taken
from finite_robust.lessons.shell import open_shell, run_piped
from finite_robust.lessons.stepping import step_through

_BANNER = """\
finite_robust is loaded as fr. Try fr.demos(), print(fr.demo("robust-risk")) or help(fr).
Ctrl-D leaves."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m finite_robust",
        description="With no command, open a Python prompt with the library loaded as fr, or run "
        "the code on standard input if that is a pipe.",
    )
    lesson = parser.add_subparsers(dest="command").add_parser(
        "demo",
        help="step through a lesson, or list the lessons",
        description="Step through a lesson. In a pipe, print all of it.",
    )
    lesson.add_argument("name", nargs="?", metavar="NAME", help=", ".join(demos()))
    lesson.add_argument("--load", metavar="FILE", help="use the objects that fr.save put in FILE")
    lesson.add_argument("--export", metavar="FILE", help="write a Jupyter notebook, and exit")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ⊥
    try:
        status = _demo(options) if options.command else _prompt()
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (FiniteRobustError, OSError) as error:
        print(f"error: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130
    return status


def _prompt() -> int:
    if not sys.stdin.isatty():
        return run_piped(sys.stdin.read())
    open_shell({}, _BANNER)
    return 0


def _demo(options: argparse.Namespace) -> int:
    if options.name is None:
        if options.load or options.export:
            raise InvalidInputError(f"name a lesson: {', '.join(demos())}")
        print(demos())
        return 0
    lesson = demo(options.name, **_loaded(options.name, options.load))
    if options.export is not None:
        lesson.to_notebook(options.export)
        print(f"Wrote {options.export}")
    elif sys.stdin.isatty() and sys.stdout.isatty():
        step_through(lesson)
    else:
        print(lesson)
    return 0


def _loaded(name: str, path: str | None) -> dict[str, Any]:
    """The saved objects that this lesson takes."""
    taken = names_taken(script_of(name))
    if path is None:
        return {}
    from finite_robust.storage import load

    saved = load(path)
    if others := [key for key in saved if key not in taken]:
        print(f"Left out {', '.join(others)}: {name} takes {', '.join(taken)}", file=sys.stderr)
    return {key: value for key, value in saved.items() if key in taken}
