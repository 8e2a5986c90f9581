"""Telling users that their function does not take the arguments that it is given."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """Its signature, even if an annotation names something that only a type checker imports."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def require_arguments(function: Callable[..., Any], name: str, *words: str, **named: Any) -> None:
    """Refuse a function that cannot be called with the arguments that `words` describe.

    Reading a signature is slow, so ask only after a `TypeError`, and raise that again otherwise.
    """
    if not callable(function):
        raise InvalidInputError(
            f"{name} cannot be {brief(function)}, which is no function"
        ) from None
    try:
        signature = signature_of(function)
    except (TypeError, ValueError):  # some built-in callables have no signature
        return
    try:
        signature.bind(*words, **named)
    except TypeError as error:
        call = ", ".join([*words, *(f"{key}=..." for key in named)])
        raise InvalidInputError(
            f"{name} is called as f({call}), which {brief(function)} does not allow: {error}"
        ) from None
