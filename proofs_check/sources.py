"""The source of a claim, with that of the report's own functions that it calls."""

import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType

import finite_robust as fr


def source_of(claim: fr.Claim) -> str:
    found = [claim.original]
    for function in found:  # grows as it is read
        found += [callee for callee in dict.fromkeys(_callees(function)) if callee not in found]
    return "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in found)


def _callees(function: object) -> Iterator[FunctionType]:
    if isinstance(function, FunctionType):
        for name in _names(function.__code__):
            value = inspect.unwrap(function.__globals__.get(name, len))
            if isinstance(value, FunctionType) and value.__module__.startswith("proofs_check."):
                yield value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
