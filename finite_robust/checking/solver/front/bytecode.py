"""A function with no source, read from the instructions of Python 3.11 or 3.12.

Those two will never change. The operations are those of the other modules here, but each condition
splits the run, and a collection must have a fixed number of elements.
"""

from __future__ import annotations

import builtins
import dis
import inspect
import sys
from collections.abc import Generator, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

from finite_robust.checking.solver.front import operators
from finite_robust.checking.solver.front.attributes import attribute
from finite_robust.checking.solver.front.families import Once, elements, listed, truth_of
from finite_robust.checking.solver.front.stack import Stack
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.whitelist import Function, call

_NO_SOURCE = "put it in a file or a notebook, or type it in `python -m finite_robust`"
_NULL, _UNBOUND = object(), object()
_SKIPPED = {"RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "COPY_FREE_VARS"}
_SAME = {
    **{"LOAD_FAST_CHECK": "LOAD_FAST", "DICT_MERGE": "DICT_UPDATE"},
    **dict.fromkeys(["JUMP_FORWARD", "JUMP_BACKWARD"], "JUMP"),
}


def global_value(function: FunctionType, name: str) -> Any:
    for names in function.__globals__, vars(builtins):
        if name in names:
            return names[name]
    raise NameError(f"name {name!r} is not defined")


class Disassembled(Function):
    def __init__(self, function: FunctionType) -> None:
        if function.__code__.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
            raise Unsupported(f"{function.__name__} is async")
        if sys.version_info >= (3, 13):
            raise Unsupported(f"Python has kept no source of {function.__name__}", _NO_SOURCE)
        self._function = function
        self.__signature__ = inspect.signature(function, follow_wrapped=False)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        given = self.__signature__.bind(*arguments, **named)
        given.apply_defaults()
        steps = _Interpreter(self._function, given.arguments).run()
        if self._function.__code__.co_flags & inspect.CO_GENERATOR:
            return Once(listed(steps))
        try:
            next(steps)
        except StopIteration as end:
            return end.value


@lru_cache(maxsize=256)
def _instructions(code: CodeType) -> tuple[list[dis.Instruction], dict[int, int]]:
    listing = list(dis.get_instructions(code))
    if any(step.opname == "PUSH_EXC_INFO" for step in listing):
        raise Unsupported(f"{code.co_name} uses `try` or `with`")
    return listing, {step.offset: place for place, step in enumerate(listing)}


class _Interpreter(Stack):
    """There is one method for each instruction that it follows. One that jumps returns True."""

    def __init__(self, function: FunctionType, arguments: dict[str, Any]) -> None:
        self._function, self._code = function, function.__code__
        self._names = {
            name.replace("implicit", "."): value
            for name, value in arguments.items()
            if name not in self._code.co_varnames
        } | arguments
        self._names |= zip(self._code.co_freevars, function.__closure__ or (), strict=True)
        self._stack = []
        self._keywords: tuple[str, ...] = ()

    def run(self) -> Generator[Any, None, Any]:
        listing, places = _instructions(self._code)
        place = 0
        while True:
            step, place = listing[place], place + 1
            name = _SAME.get(step.opname, step.opname)
            if step.positions and step.positions.lineno:
                current().place = f"{self._code.co_name}, line {step.positions.lineno}"
            current().step()
            if name in ("RETURN_VALUE", "RETURN_CONST"):
                return self._stack.pop() if name == "RETURN_VALUE" else step.argval
            if name == "YIELD_VALUE":
                yield self._stack.pop()
                self._stack.append(None)
            elif name not in _SKIPPED:
                method = getattr(self, "_BRANCH" if "JUMP_" in name else f"_{name}", None)
                if method is None:
                    raise Unsupported(f"it has no source, and uses {name}", _NO_SOURCE)
                if method(step) is True:
                    place = places[step.argval]

    def _JUMP(self, step: dis.Instruction) -> bool:
        return True

    def _BRANCH(self, step: dis.Instruction) -> bool:
        if "_IF_" not in step.opname:
            raise Unsupported(f"it has no source, and uses {step.opname}", _NO_SOURCE)
        value = self._stack.pop()
        test = operators.compare("is", value, None) if "NONE" in step.opname else value
        jumps = current().decide(truth_of(test)) != (
            "FALSE" in step.opname or "NOT_" in step.opname
        )
        if jumps and step.opname.endswith("OR_POP"):
            self._push(value)
        return jumps

    def _GET_ITER(self, step: dis.Instruction) -> None:
        self._push(_with_advice(elements(self._stack.pop())))

    def _FOR_ITER(self, step: dis.Instruction) -> bool:
        item = next(self._stack[-1], _NULL)
        if item is _NULL and sys.version_info < (3, 12):
            self._stack.pop()
        else:
            self._push(item)
        return item is _NULL

    def _END_FOR(self, step: dis.Instruction) -> None:
        self._pop(2)

    def _PUSH_NULL(self, step: dis.Instruction) -> None:
        self._push(_NULL)

    def _RETURN_GENERATOR(self, step: dis.Instruction) -> None:
        self._push(None)

    def _LOAD_GLOBAL(self, step: Any) -> None:
        self._push(*[_NULL] * (step.arg & 1), global_value(self._function, step.argval))

    def _LOAD_FAST(self, step: dis.Instruction) -> None:
        if self._names.get(step.argval, _UNBOUND) is _UNBOUND:
            raise UnboundLocalError(step.argval)
        self._push(self._names[step.argval])

    _LOAD_CLOSURE = _LOAD_FAST

    def _LOAD_FAST_AND_CLEAR(self, step: dis.Instruction) -> None:
        self._push(self._names.pop(step.argval, _UNBOUND))

    def _STORE_FAST(self, step: dis.Instruction) -> None:
        self._names[step.argval] = self._stack.pop()

    def _MAKE_CELL(self, step: dis.Instruction) -> None:
        value = self._names.get(step.argval, _UNBOUND)
        self._names[step.argval] = CellType() if value is _UNBOUND else CellType(value)

    def _LOAD_DEREF(self, step: dis.Instruction) -> None:
        self._push(self._names[step.argval].cell_contents)

    def _STORE_DEREF(self, step: dis.Instruction) -> None:
        if step.argval in self._code.co_freevars:
            raise Unsupported(f"it keeps state in {step.argval}")
        self._names[step.argval].cell_contents = self._stack.pop()

    def _LOAD_ATTR(self, step: Any) -> None:
        is_method = step.opname == "LOAD_METHOD" or (sys.version_info >= (3, 12) and step.arg & 1)
        self._push(*[_NULL] * bool(is_method), attribute(self._stack.pop(), step.argval))

    _LOAD_METHOD = _LOAD_ATTR

    def _KW_NAMES(self, step: Any) -> None:
        self._keywords = self._code.co_consts[step.arg]

    def _CALL(self, step: Any) -> None:
        function, *values = (each for each in self._pop(step.arg + 2) if each is not _NULL)
        count, keywords, self._keywords = len(values) - len(self._keywords), self._keywords, ()
        self._push(
            call(function, *values[:count], **dict(zip(keywords, values[count:], strict=True)))
        )

    def _CALL_FUNCTION_EX(self, step: Any) -> None:
        named = self._stack.pop() if step.arg & 1 else {}
        _, function, values = self._pop(3)
        self._push(call(function, *elements(values), **named))

    def _MAKE_FUNCTION(self, step: Any) -> None:
        code = self._stack.pop()
        cells, _, by_name, defaults = (
            self._stack.pop() if step.arg & bit else None for bit in (8, 4, 2, 1)
        )
        function = FunctionType(code, self._function.__globals__, None, defaults, cells)
        function.__kwdefaults__ = by_name
        self._push(Disassembled(function))

    def _CALL_INTRINSIC_1(self, step: dis.Instruction) -> None:
        if step.argrepr == "INTRINSIC_UNARY_POSITIVE":
            self._push(operators.unary("+", self._stack.pop()))
        elif step.argrepr == "INTRINSIC_LIST_TO_TUPLE":
            self._LIST_TO_TUPLE(step)
        else:
            raise Unsupported(f"it has no source, and uses {step.argrepr}", _NO_SOURCE)


def _with_advice(items: Iterator[Any]) -> Iterator[Any]:
    try:
        yield from items
    except Unsupported as refusal:
        if not refusal.what.startswith("it needs the elements"):
            raise
        raise Unsupported(
            "it has no source, and goes through an unknown collection", _NO_SOURCE
        ) from None
