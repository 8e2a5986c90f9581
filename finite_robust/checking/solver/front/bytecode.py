"""A function with no source, read from its instructions."""

from __future__ import annotations

from types import FunctionType

from finite_robust.checking.solver.front.calls import Function
from finite_robust.checking.solver.front.trace import Unsupported


class Disassembled(Function):
    @staticmethod
    def of(function: FunctionType) -> Disassembled:
        raise Unsupported(f"Python has kept no source of {function.__name__}")
