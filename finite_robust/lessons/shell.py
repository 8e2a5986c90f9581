"""A Python prompt with the library loaded: IPython if it is installed, and else the plain one."""

from __future__ import annotations

import ast
import code
import codeop
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from finite_robust.lessons.evaluation import keep_source, namespace


def open_shell(objects: Mapping[str, Any], banner: str) -> None:
    """Return when the user leaves. It may be opened again."""
    print(banner)
    (_ipython if find_spec("IPython") else _plain)(namespace(objects))


def _ipython(names: dict[str, Any]) -> None:
    from IPython.terminal.ipapp import TerminalIPythonApp

    # `start_ipython` and `mainloop` tear the shell down, and `embed` hides names from lambdas.
    app = TerminalIPythonApp.instance()
    if app.shell is None:
        app.initialize(["--no-banner", "--no-confirm-exit"])
    app.shell.push(names)
    app.shell.interact()


class _Console(code.InteractiveConsole):
    """Python's own forgets what was typed, and the solver reads the source of a claim."""

    def runsource(self, source: str, filename: str = "", symbol: str = "single") -> bool:
        return super().runsource(source, keep_source(source), symbol)


def _plain(names: dict[str, Any]) -> None:
    with suppress(ImportError):  # Windows has no readline
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    # The built-in `exit` closes standard input, which a lesson still needs.
    names.update(exit=sys.exit, quit=sys.exit)
    with suppress(SystemExit):
        _Console(names).interact(banner="", exitmsg="")


def run_piped(source: str) -> int:
    """Run a script and print its expressions as a prompt would. The result is the exit status."""
    names, file = namespace({}), keep_source(source, "<stdin>")
    compiled: Any = codeop.Compile()  # it remembers `from __future__`, and takes trees too
    try:
        for statement in ast.parse(source, file).body:
            exec(compiled(ast.Interactive([statement]), file, "single"), names)
    except BrokenPipeError:
        raise
    except Exception as error:
        frames = error.__traceback__
        in_script = frames.tb_next if frames and not isinstance(error, SyntaxError) else None
        traceback.print_exception(type(error), error, in_script)
        return 1
    return 0
