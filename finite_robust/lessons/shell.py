"""A Python prompt with the library loaded: IPython if it is installed, and else the plain one."""

from __future__ import annotations

import ast
import code
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from finite_robust.lessons.running import imported


def _namespace(objects: Mapping[str, Any]) -> dict[str, Any]:
    return {"__name__": "__main__", **imported(), **objects}


def open_shell(objects: Mapping[str, Any], banner: str) -> None:
    """Return when the user leaves. It may be opened again."""
    print(banner)
    (_ipython if find_spec("IPython") else _plain)(_namespace(objects))


def _ipython(names: dict[str, Any]) -> None:
    from IPython.terminal.ipapp import TerminalIPythonApp

    # `start_ipython` and `mainloop` tear the shell down, and `embed` hides names from lambdas.
    app = TerminalIPythonApp.instance()
    if app.shell is None:
        app.initialize(["--no-banner", "--no-confirm-exit"])
    app.shell.push(names)
    app.shell.interact()


def _plain(names: dict[str, Any]) -> None:
    with suppress(ImportError):  # Windows has no readline
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    # The built-in `exit` closes standard input, which a lesson still needs.
    names.update(exit=sys.exit, quit=sys.exit)
    with suppress(SystemExit):
        code.interact(banner="", local=names, exitmsg="")


def run_piped(source: str) -> int:
    """Run a script and print its expressions as a prompt would. The result is the exit status."""
    names = _namespace({})
    try:
        for statement in ast.parse(source, "<stdin>").body:
            exec(
                compile(ast.Interactive([statement]), "<stdin>", "single", dont_inherit=True), names
            )
    except BrokenPipeError:
        raise
    except Exception as error:
        frames = error.__traceback__
        in_script = frames.tb_next if frames and not isinstance(error, SyntaxError) else None
        traceback.print_exception(type(error), error, in_script)
        return 1
    return 0
