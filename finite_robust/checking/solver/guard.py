"""Watches a traced claim for code that could tell symbolic objects from concrete ones.

A symbolic object sees each operation on it, and stops the trace if it cannot follow. It does not
see `is`, `type`, a handler for an error that only it would raise, or state kept between calls. So
each function outside this library that runs during a trace is read for those.
"""

from __future__ import annotations

import builtins
import dis
import gc
import operator
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from traceback import walk_stack, walk_tb
from types import BuiltinMethodType, CodeType, FrameType, MethodType, ModuleType

from finite_robust.checking.solver.trace import Trace

_TRUSTED = {"finite_robust", "fractions", "numbers", "abc", "collections", "_collections_abc"}
_TRUSTED |= {"functools", "contextlib", "enum", "typing", "importlib", "_frozen_importlib"}
_TRUSTED |= {"dataclasses", "heapq"}
_LOADERS = {"lazy_loader", "importlib._bootstrap", "_frozen_importlib"}
_TOOLS = {"inspect", "mpmath"}
_TOOL_USERS = ("finite_robust.learning.learners", "finite_robust.bounds")
"""They read the names of a learner's parameters, and round numbers that are known."""
_SEEDING = {"random", "secrets"}
_PRYING = [type, id, hasattr, getattr, setattr, vars, dir, eval, exec, globals, locals]
_PRYING += [operator.is_, operator.is_not, operator.attrgetter, operator.methodcaller]
_PRYING_IDS = set(map(id, _PRYING))
_PRYING_MODULES = {"builtins", "gc", "inspect", "os", "random", "secrets", "sys", "time", "weakref"}
_PRYING_ATTRIBUTES = {"bits", "attrgetter", "is_", "is_not", "methodcaller", "random"}
_CONSTRUCTING = {"__init__", "__setattr__"}


@contextmanager
def watching(trace: Trace) -> Iterator[None]:
    def on_call(frame: FrameType, event: str, arg: object) -> None:
        module = frame.f_globals.get("__name__")
        if _is_trusted(module) or trace.obstacle:
            return
        # The library asks these for a seed when it is given none.
        unseeded = "it makes random choices with no seed" if module in _SEEDING else ""
        obstacle = unseeded or _read(frame.f_code) or _read_names(frame)
        if obstacle and not _runs_for_us(frame):
            trace.obstacle = obstacle

    before, collecting = sys.gettrace(), gc.isenabled()
    gc.disable()  # a collection would run other people's callbacks in the midst of the claim
    sys.settrace(on_call)
    try:
        yield
    finally:
        # Python drops a trace function that raises, as this one does past the recursion limit.
        if sys.gettrace() is not on_call:
            trace.obstacle = trace.obstacle or "it could not be watched to its end"
        sys.settrace(before)
        if collecting:
            gc.enable()


def place_of(error: BaseException) -> str:
    """The last line outside this library that the error came through, to follow a sentence."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if not _is_trusted(frame.f_globals.get("__name__")):
            name = frame.f_code.co_qualname.partition(".<locals>.<")[0].rpartition(".")[2]
            return f" ({name}, line {line})"
    return ""


@lru_cache(maxsize=1024)
def _is_trusted(module: object) -> bool:
    """Whether the code is ours or plain plumbing."""
    return str(module).partition(".")[0] in _TRUSTED


def _runs_for_us(frame: FrameType) -> bool:
    """Whether a module is being loaded, or the library has called one of its own tools."""
    callers = (str(caller.f_globals.get("__name__")) for caller, _ in walk_stack(frame))
    modules = list(takewhile("finite_robust.checking.solver.paths".__ne__, callers))
    if _LOADERS.intersection(modules):
        return True
    user = next(dropwhile(lambda module: module.partition(".")[0] in _TOOLS, modules), "")
    return modules[0].partition(".")[0] in _TOOLS and user.startswith(_TOOL_USERS)


@lru_cache(maxsize=1024)
def _read(code: CodeType) -> str:
    """What the instructions do that a trace cannot follow."""
    for previous, step in pairwise(dis.get_instructions(code)):
        name, argument = step.opname, step.argval
        if name == "PUSH_EXC_INFO":
            return f"{code.co_name} uses try or with"
        if name == "IS_OP" and previous.opname != "LOAD_CONST" and previous.argval != "ABSTAIN":
            return f"{code.co_name} compares with `is`"
        if name == "STORE_GLOBAL" or (name == "STORE_DEREF" and argument in code.co_freevars):
            return f"{code.co_name} keeps state in {argument}"
        reads = name in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        reads = reads and argument not in _CONSTRUCTING
        if reads and (argument.startswith("_") or argument in _PRYING_ATTRIBUTES):
            return f"{code.co_name} uses .{argument}"
        if name == "IMPORT_NAME" and argument.partition(".")[0] in _PRYING_MODULES:
            return f"{code.co_name} uses {argument}"
    return ""


def _read_names(frame: FrameType) -> str:
    """The same for the values that the code names, so that an alias hides nothing."""
    code = frame.f_code
    named = {n: frame.f_globals.get(n, vars(builtins).get(n)) for n in _global_names(code)}
    for name, value in (named | dict(frame.f_locals)).items():
        module = type(value) is ModuleType and value.__name__ in _PRYING_MODULES
        if module or _is_random(value) or id(value) in _PRYING_IDS:
            return f"{code.co_name} uses {name}"
    return ""


def _is_random(value: object) -> bool:
    """Whether it is a generator of random numbers, or a method of one."""
    owner = value.__self__ if isinstance(value, BuiltinMethodType | MethodType) else value
    return f"{type(owner).__module__}.".startswith(("random.", "numpy.random."))


@lru_cache(maxsize=1024)
def _global_names(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
