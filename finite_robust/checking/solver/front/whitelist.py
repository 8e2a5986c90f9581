"""The whitelist: which functions a claim may call, which attributes it may read, and how.

Whatever is not named here is refused. A user's own function is read, and never run.
"""

from __future__ import annotations

import dataclasses
import functools
import inspect
import itertools
import math
import os
from collections.abc import Callable, Iterator
from fractions import Fraction
from types import FunctionType, MethodType
from typing import Any

import finite_robust as fr
from finite_robust.checking.claims import Claim
from finite_robust.checking.solver.front import library, translations
from finite_robust.checking.solver.front.families import Once, elements, listed
from finite_robust.checking.solver.front.iteration import to_list
from finite_robust.checking.solver.front.known_sets import in_any_order
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import Symbolic, SymbolicPoint, described
from finite_robust.checking.solver.front.objects import FIXED_SPACE
from finite_robust.checking.solver.front.records import is_record, is_record_class
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    VIEWS,
    Cases,
    Indexed,
    by_cases,
    decided,
    explored,
    is_concrete,
    is_ours,
    is_symbolic_object,
)
from finite_robust.core.labels import CLAIM_LABELS

DEFINITIONS: tuple[Any, ...] = (
    *(fr.robust_region, fr.risk, fr.robust_risk, fr.exact_in_ball_risk, fr.identity, fr.Region),
    *(fr.selective, fr.cascade, fr.granular_cascade, fr.majority, fr.disagreement, fr.expand_label),
    fr.Classifier.from_regions,
)
"""They run as they are on unknown objects, and have no effects."""
ALGORITHMS: tuple[Any, ...] = (fr.roboost, fr.granular_roboost, fr.uroboost)
"""So do these on exact distributions. They call the user's learner."""
_CARRIERS: tuple[Any, ...] = (
    *(zip, enumerate, reversed, dict.fromkeys, fr.scripted),
    *(itertools.accumulate, itertools.chain.from_iterable),
    *(itertools.combinations_with_replacement, itertools.islice, itertools.pairwise),
    *(itertools.repeat, itertools.starmap),
    *(itertools.takewhile, itertools.dropwhile, itertools.zip_longest, itertools.count),
)
"""They only pass values on, so these may be unknown as long as their number is not."""
_FROM_WEIGHTS = fr.Distribution.from_weights, fr.LabeledDistribution.from_weights
_ON_CONCRETE_VALUES: tuple[Any, ...] = (range, str, repr, float, int, round, divmod, slice, format)
_LABELING = "from_regions", "with_label", "expand_label"
_HOME = os.path.join(os.path.dirname(fr.__file__), "")
_CACHED = type(functools.cache(len))
_PURE_PACKAGES = "bounds", "core", "dimensions", "learning.class_learners", "optimum", "robustness"


class Function(Symbolic):
    """A function of the user's, which the solver reads. Python's own code can call it too."""

    what = "a function"

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        raise NotImplementedError


class Followed(Function):
    """Any callable, on its way into Python's own code. Its calls come back to the whitelist."""

    def __init__(self, function: Any) -> None:
        self.function = function

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return call(self.function, *arguments, **named)


def among(value: object, functions: Any) -> bool:
    is_method = type(value) in (MethodType, type(dict.fromkeys))  # made anew at each reading
    return any(value == each if is_method else value is each for each in functions)


def call(function: Any, /, *arguments: Any, **named: Any) -> Any:
    from finite_robust.checking.solver.front.functions import read_function

    current().step()
    if type(function) is Cases:
        return by_cases(lambda case: call(case, *arguments, **named), function)
    if isinstance(function, Function):
        return function(*arguments, **named)
    if type(function) is functools.partial:
        return call(function.func, *function.args, *arguments, **function.keywords | named)
    if type(function) is Claim:
        return translations.conclusion(call(function.function, *arguments, **named))
    if _is_foreign(function):
        return read_function(function)(*arguments, **named)
    if function is functools.partial:
        return functools.partial(arguments[0], *arguments[1:], **named)

    def plainly(*values: Any) -> Any:
        by_name = dict(zip(named, values[len(arguments) :], strict=True))
        return _call(function, values[: len(arguments)], by_name)

    return by_cases(plainly, *arguments, *named.values())


def _call(function: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    if type(function) in (Method, library.SymbolicERM):
        return function(*arguments, **named)
    if is_symbolic_object(function):
        return library.at_a_point(function, *arguments, **named)
    is_library = _module_of(function).startswith("finite_robust.")
    if is_library and is_concrete(plain := in_any_order((arguments, named))):
        arguments, named = plain
    known = is_concrete((arguments, named))
    if known and _is_pure(function):
        return received(function(*arguments, **named))
    translation = translations.find(function)
    if translation is not None:
        named = {k: Followed(v) if k == "key" and v is not None else v for k, v in named.items()}
        if (value := translation(*map(followed, arguments), **named)) is not NotImplemented:
            return value
    if among(function, _FROM_WEIGHTS):
        measure = functools.partial(library.new_measure, function.__self__, is_scaled=True)
        return measure(*map(followed, arguments), **named)
    if among(function, DEFINITIONS):
        return run_definition(function, function.__name__, arguments, named)
    if among(function, _CARRIERS) or _is_script(function) or is_record_class(function):
        return received(function(*map(handed, arguments), **all_handed(named)))
    if among(function, ALGORITHMS) and any(map(is_symbolic_object, arguments)):
        if any(type(each) is fr.Sample for each in (*arguments, *named.values())):
            raise Unsupported(f"it runs {function.__name__} on a sample")
        return function(*map(handed, arguments), **all_handed(named))
    name = getattr(function, "__name__", None) or described(function)
    if not known and _is_pure(function):
        return explored(lambda: _with_few_values(function, name, arguments, named))
    raise Unsupported(f"it calls {name}")


def _with_few_values(function: Any, name: str, arguments: Any, named: dict[str, Any]) -> Any:
    """A function that knows no unknowns still takes a label, or a condition."""
    if function in (str, repr, format) or not is_concrete((arguments := decided(arguments), named)):
        unknown = next(each for each in (*arguments, *named.values()) if not is_concrete(each))
        fixed = is_ours(getattr(function, "__self__", function))
        raise Unsupported(FIXED_SPACE if fixed else f"it calls {name} on {described(unknown)}")
    return function(*arguments, **named)


def run_definition(function: Any, name: str, arguments: Any, named: Any, *owner: Any) -> Any:
    """The library's own code, on unknown objects."""
    arguments = [_kept(argument) for argument in arguments]
    named = {key: _kept(value) for key, value in named.items()}

    def work() -> Any:
        return function(*map(_plain, arguments), **{k: _plain(v) for k, v in named.items()})

    value = explored(work)
    if type(value) is fr.Classifier and is_symbolic_object(value) and name in _LABELING:
        library.admit(value.by_label)
    CLAIM_LABELS.set(tuple(current().labels))  # the library lifts its check on all branches
    if name == "region" and arguments[:1] and arguments[0] is fr.ABSTAIN:
        name, arguments = "abstains", []
    return value if named else called(value, "library", name, [*owner, *arguments])


def _kept(value: Any) -> Any:
    """A definition may be run again for each of its cases, and an iterator would be empty."""
    return to_list(value) if type(value) is Once else value


def _plain(value: Any) -> Any:
    """What a definition can take: a set of points stays as it is, and the rest is made definite."""
    value = decided(value)
    if type(value) is Indexed and not all(type(p.element) is SymbolicPoint for p in value.parts):
        value = list(elements(value))
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    if type(value) is dict:
        return {key: _plain(item) for key, item in value.items()}
    if not (isinstance(value, Symbolic) or is_symbolic_object(value) or is_concrete(value)):
        raise Unsupported(f"it hands {described(value)} to the library")
    return value


def followed(value: Any) -> Any:
    is_object = is_symbolic_object(value) or is_concrete(value) or isinstance(value, type)
    return Followed(value) if callable(value) and not is_object else value


def handed(value: Any) -> Any:
    """A value on its way into Python's own code, which must not run any of the user's."""
    if type(value) in (Once, Indexed):
        return elements(value)
    if callable(value) and not (is_symbolic_object(value) or is_concrete(value)):
        return Followed(value)
    if not is_inert(value):
        raise Unsupported(f"it hands on {described(value)} that the solver does not know")
    return value


def is_inert(value: Any) -> bool:
    """Whether Python's own code can look into it without meeting code of the user's."""
    if type(value) in (list, tuple, dict, *VIEWS):
        return all(map(is_inert, value.values() if type(value) is dict else value))
    return isinstance(value, Symbolic) or is_ours(value) or is_concrete(value) or is_record(value)


def all_handed(named: dict[str, Any]) -> dict[str, Any]:
    return {key: handed(value) for key, value in named.items()}


def received(value: Any) -> Any:
    return Once(listed(value)) if isinstance(value, Iterator) else value


def _is_pure(function: Any) -> bool:
    """Whether its answer depends on its arguments alone, if those are plain data."""
    if among(function, (*_ON_CONCRETE_VALUES, Fraction, abs, pow, fr.at_most)):
        return True
    if is_concrete(function):  # such as h(x), on a fixed space
        return callable(function)
    module = _module_of(function)
    if module == "math":
        return function is not math.prod
    is_pure = module.startswith(tuple(f"finite_robust.{name}" for name in _PURE_PACKAGES))
    return is_pure and "rng" not in inspect.signature(function).parameters


def _is_foreign(function: Any) -> bool:
    """Whether it is a Python function from outside the library."""
    return type(function) is FunctionType and not function.__code__.co_filename.startswith(_HOME)


def _module_of(function: Any) -> str:
    """Whose code a call would run. `functools.wraps` copies `__module__` to anyone's."""
    if type(function) is MethodType:
        return _module_of(function.__func__)
    if type(function) is _CACHED:
        return _module_of(function.__wrapped__)
    if type(function) is FunctionType:
        return "" if _is_foreign(function) else function.__module__
    is_own = isinstance(function, type) or inspect.isbuiltin(function)
    return (function if is_own else type(function)).__module__ or ""


def _is_script(function: Any) -> bool:
    return type(function) is type(_SCRIPT)


_SCRIPT = fr.scripted([fr.Classifier(fr.line(1), "+")])


@dataclasses.dataclass(eq=False, repr=False)
class Method(Symbolic):
    what = "a method"
    work: Callable[..., Any]
    of: tuple[Any, str] = (None, "")

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.work(*arguments, **named)
