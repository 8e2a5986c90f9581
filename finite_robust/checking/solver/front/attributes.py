"""The whitelist of attributes and methods. Whatever is not named here is refused."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import itertools
from enum import Enum
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

import finite_robust as fr
from finite_robust.checking.claims import Claim
from finite_robust.checking.solver.front import translations
from finite_robust.checking.solver.front.families import is_row
from finite_robust.checking.solver.front.numbers import described
from finite_robust.checking.solver.front.objects import SPACE
from finite_robust.checking.solver.front.records import is_record
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Indexed,
    Inequality,
    by_cases,
    decided,
    explored,
    is_concrete,
    is_ours,
    is_symbolic_object,
)
from finite_robust.checking.solver.front.whitelist import (
    Method,
    all_handed,
    among,
    call,
    followed,
    handed,
    is_inert,
    received,
    run_definition,
)
from finite_robust.core.immutable import INNER
from finite_robust.core.measure import Measure

METHODS: dict[type, str] = {
    fr.Space: "everything nothing",
    fr.Region: "space union intersection difference symmetric_difference issubset issuperset "
    "isdisjoint copy with_point without_point",
    fr.Perturbation: "space box boxes diamond image inverse overlap is_reflexive is_symmetric",
    fr.Classifier: "space labels region regions parts with_label",
    Measure: "space support mass given labeled marginal probability labels regions",
}
_WITH_CLASS_METHODS = fr.Classifier, fr.Distribution, fr.LabeledDistribution, itertools.chain, dict
_CHANGING = (
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"),
    *("reverse", "setdefault", "sort", "update"),
    *("difference_update", "intersection_update", "symmetric_difference_update"),
)


def attribute(owner: Any, name: str) -> Any:
    if name.startswith("_") or (is_ours(owner) and name in INNER):
        raise Unsupported(f"it reads .{name}")

    def read(case: Any) -> Any:
        value = _attribute(case, name)
        return Method(value.work, (case, name)) if type(value) is Method else value

    return by_cases(read, owner)


def _attribute(owner: Any, name: str) -> Any:
    if (method := translations.method(owner, name)) is not None:
        return Method(lambda *arguments: method(*map(followed, arguments)))
    if type(owner) is Indexed and name == "space" and owner.kind in ("class", "regions"):
        return SPACE
    if type(owner) is Inequality and name in ("lhs", "rhs"):
        return getattr(owner, name)
    if is_symbolic_object(owner):
        return _of_an_unknown(owner, name)
    if type(owner) in (list, tuple, dict, set, frozenset, str):
        return Method(functools.partial(_call_method, owner, name))
    if type(owner) is ModuleType or among(owner, _WITH_CLASS_METHODS):
        return getattr(owner, name)
    if type(owner) is Claim and name in ("function", "labels"):
        return getattr(owner, name)
    if isinstance(owner, type) and issubclass(owner, Enum):
        return owner[name]
    if is_record(owner):
        return _of_a_record(owner, name)
    is_run = type(owner).__module__.startswith("finite_robust.algorithms.")
    if is_run or (
        is_concrete(owner) and (not isinstance(owner, Enum) or name in ("name", "value"))
    ):
        value = getattr(owner, name)
        if type(value) is MappingProxyType or (
            is_run and callable(value) and not is_symbolic_object(value)
        ):
            raise Unsupported(f"it reads .{name}")
        return (
            Method(functools.partial(_call_method, owner, name))
            if inspect.isroutine(value) and not is_ours(owner)
            else value
        )
    raise Unsupported(f"it reads .{name} of {described(owner)}")


def _of_an_unknown(owner: Any, name: str) -> Any:
    if not any(
        isinstance(owner, kind) and name in names.split() for kind, names in METHODS.items()
    ):
        raise Unsupported(f"it reads .{name} of {described(owner)}")
    if isinstance(getattr(type(owner), name), property):
        return run_definition(lambda: getattr(owner, name), name, (), {}, owner)
    method = getattr(owner, name)
    return Method(lambda *arguments, **named: run_definition(method, name, arguments, named, owner))


def _of_a_record(owner: Any, name: str) -> Any:
    if name in (owner._fields if is_row(owner) else [f.name for f in dataclasses.fields(owner)]):
        return getattr(owner, name)
    found = inspect.getattr_static(type(owner), name, None)
    if type(found) is FunctionType:
        return functools.partial(found, owner)
    if type(found) is property:
        return call(found.fget, owner)
    raise Unsupported(f"it reads .{name} of {described(owner)}")


def _call_method(owner: Any, name: str, *arguments: Any, **named: Any) -> Any:
    """A method of one of Python's own types."""
    method = getattr(owner, name)
    if name in _CHANGING:
        current().change(owner)
    if name in ("append", "insert"):
        return method(*arguments)
    if type(owner) is dict and name == "get" and arguments:
        return explored(lambda: owner.get(decided(arguments[0]), *arguments[1:]))
    compares = name in ("index", "remove", "sort")
    if compares and not is_concrete((owner, arguments)):
        raise Unsupported(f"it calls .{name} on unknowns")
    if type(owner) not in (list, tuple, dict) and not is_concrete((arguments, named)):
        raise Unsupported(f"it calls .{name} of {described(owner)} on an unknown")
    if not is_inert(owner):
        raise Unsupported(f"it calls .{name} on objects that the solver does not know")
    value = received(method(*map(handed, arguments), **all_handed(named)))
    return current().own(value) if name == "copy" else value
