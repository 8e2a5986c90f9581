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
from finite_robust.checking.user_code import is_user_code
from finite_robust.core.geometry import Line
from finite_robust.errors import InvalidInputError


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if type(value) is Line and not value.has_distances:
            return any_set, (value.size,)
        return super().reducer_override(value)


def _users_modules() -> dict[str, ModuleType]:
    found = {}
    for name, module in [*sys.modules.items()]:
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_source = isinstance(file, str) and file.endswith(".py") and module.__name__ == name
        if is_source and is_user_code(str(file), name):
            found[name] = module
    return found


def pickled(value: object, claim: Claim) -> bytes:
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
            names = filter(str.isidentifier, words)
            found |= {f"the variable {name}": os.environ.get(name) for name in names}
        for name in words & _users_modules().keys() if "import" in words else ():
            for key, value in vars(sys.modules[name]).items():
                if key in words and isinstance(value, Number | str | tuple | list | dict):
                    found[f"{name}.{key}"] = repr(value)
        return found

    def difference(self) -> str:
        """On a worker: the name of something that has another value there."""
        there = self._read()
        return next((name for name, v in self._here.items() if there.get(name, v) != v), "")


def _words(code: CodeType | None) -> Iterator[str]:
    """The names and strings in the code, and "import" if it imports."""
    if code is not None:
        yield from code.co_names
        if any(step.opname == "IMPORT_NAME" for step in dis.get_instructions(code)):
            yield "import"
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from _words(constant)
            elif isinstance(constant, str):
                yield constant
