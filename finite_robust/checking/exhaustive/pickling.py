"""A claim on its way to a worker, with the state that it depends on."""

from __future__ import annotations

import dis
import io
import os
import sys
from collections.abc import Callable, Iterator
from numbers import Number
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from finite_robust.checking.claims import Claim
from finite_robust.checking.domains import any_set
from finite_robust.checking.random.comparison_log import is_installed
from finite_robust.core.geometry import Line
from finite_robust.errors import InvalidInputError


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if type(value) is Line and not value.has_distances:
            return any_set, (value.size,)
        return super().reducer_override(value)


def _users_modules() -> dict[str, ModuleType]:
    files = (
        (name, module, vars(module).get("__file__"))
        for name, module in [*sys.modules.items()]
        if type(module) is ModuleType
    )
    return {
        name: module
        for name, module, file in files
        if isinstance(file, str)
        and file.endswith(".py")
        and not is_installed(file)
        and module.__name__ == name
    }


def shipped(value: object, claim: Claim) -> bytes:
    """The user's own modules go by value. By name, they would be as a worker once imported them."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for name, module in _users_modules().items() if name not in registered]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        _Pickler(file := io.BytesIO()).dump(value)
        return file.getvalue()
    except Exception as error:
        raise InvalidInputError(f"{claim.name} cannot be sent to an executor: {error}") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


class Surroundings:
    """What a claim names that does not travel: the environment, and modules that it imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._words = set(_words(getattr(function, "__code__", None)))
        self._here = self._read()

    def _read(self) -> dict[str, object]:
        words = self._words
        found: dict[str, object] = {}
        if words & {"environ", "getenv"}:
            found |= {
                f"the variable {word}": os.environ.get(word)
                for word in words
                if word.isidentifier()
            }
        for name in words & sys.modules.keys() if "import" in words else ():
            if name in _users_modules():
                plain = vars(sys.modules[name]).items()
                found |= {
                    f"{name}.{key}": repr(v)
                    for key, v in plain
                    if key in words and isinstance(v, Number | str | tuple | list | dict)
                }
        return found

    def difference(self) -> str:
        """On a worker: the name of something that has another value there."""
        there = self._read()
        return next(
            (name for name, value in self._here.items() if there.get(name, value) != value), ""
        )


def _words(code: CodeType | None) -> Iterator[str]:
    """The names and strings in the code, and "import" if it imports."""
    if code is not None:
        yield from code.co_names
        yield from ["import"] * any(
            step.opname == "IMPORT_NAME" for step in dis.get_instructions(code)
        )
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from _words(constant)
            elif isinstance(constant, str):
                yield constant
