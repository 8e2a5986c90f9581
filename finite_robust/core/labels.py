"""Labels as users write them, and ⊥."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextvars import ContextVar
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, Final

import numpy as np

from finite_robust.core.arguments import plain
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.formatting.text import brief, listing, show, sort_key


class Abstain(Enum):
    """The type of `ABSTAIN`, the answer ⊥. It is not a label, and is an error in every risk."""

    ABSTAIN = "⊥"

    def __repr__(self) -> str:
        return "ABSTAIN"

    def __str__(self) -> str:
        return "⊥"


ABSTAIN: Final = Abstain.ABSTAIN

CLAIM_LABELS: ContextVar[tuple[Hashable, ...] | None] = ContextVar("labels", default=None)
"""The labels of the claim that is running. Any other would make its tests vacuous."""

_SIGNS: dict[str, Hashable] = {"+": 1, "-": -1, "−": -1, "⊥": ABSTAIN}
_MAX_STANDARD = 256
_INTEGER = re.compile(r"[+\-−]?(0|[1-9][0-9]{0,17})")


def read_answer(value: Any) -> Hashable:
    """A label or ⊥ in its one stored form: "+", "1", True, 1.0 and numpy's 1 are all 1."""
    if type(value) is int:
        return value
    value = plain(value)
    if isinstance(value, str):
        if _INTEGER.fullmatch(value):
            return int(value.replace("−", "-"))
        return _SIGNS.get(value, value)
    if isinstance(value, bool | _ClaimLabel) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    try:
        hash(value)
        if isinstance(value, Fraction | Decimal | np.floating) and _is_small_whole(value):
            return int(value)
        if value == value:
            return value  # type: ignore[no-any-return]
    except TypeError:
        pass
    raise InvalidInputError(
        f"{brief(value)} cannot be a label: a label is hashable and equals itself. "
        "For no answer, use fr.ABSTAIN"
    )


def _is_small_whole(number: Any) -> bool:
    return bool(number == number and -(2**63) < number < 2**63 and number == int(number))


def read_label(value: Any) -> Hashable:
    """The same for data, where ⊥ has no place."""
    label = read_answer(value)
    if label is ABSTAIN:
        raise InvalidInputError("an example needs a label, and ⊥ is not one")
    return label


def require_known(label: Hashable, listed: Collection[Hashable] = ()) -> None:
    """Inside a claim, refuse to look for a label that neither it nor the object at hand has."""
    known = CLAIM_LABELS.get()
    if not known or (isinstance(known, _BesideOnes) and label == 0 and set(listed) <= {1}):
        return
    if label not in known and label is not ABSTAIN and set(listed) <= set(known):
        raise InvalidInputError(
            f"{brief(label)} is not a label of this claim, whose labels are "
            f"{listing(map(show, known), len(known))}. Two labels are -1 and 1; "
            "@fr.claim(labels=3) gives 0, 1 and 2"
        )


def admit(labels: Collection[Hashable], typed: bool = False) -> None:
    """A claim that builds an object with labels of its own may then ask for any.

    If it `typed` them point by point and all are 1, it may have meant the labels 0 and 1.
    """
    known = CLAIM_LABELS.get()
    if known and not set(labels) <= {*known, ABSTAIN}:
        CLAIM_LABELS.set(None)
    elif known and typed and set(labels) <= {1}:
        CLAIM_LABELS.set(_BesideOnes(known))


class _BesideOnes(tuple[Hashable, ...]):
    """A claim's labels, once it may ask for 0 of an object that has no label but 1."""


class _ClaimLabel(int):
    """A label as a claim gets it, so that h(x) == 0 among ±1 is an error and not just false."""

    __slots__ = ()
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if type(other) is not _ClaimLabel and isinstance(other, int | str | np.integer):
            other = read_answer(other)
            require_known(other, [int(self)])
        return int(self) == (int(other) if type(other) is _ClaimLabel else other)

    def __ne__(self, other: object) -> bool:
        return self.__eq__(other) ^ True

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


def handed_out(label: Hashable) -> Any:
    """A stored label, on its way to the user."""
    return _ClaimLabel(label) if type(label) is int and CLAIM_LABELS.get() else label


def places_by_answer(
    values: Iterable[Any], read: Callable[[Any], Hashable] = read_answer
) -> dict[Hashable, list[int]]:
    """Where each answer stands among the values. Each spelling of it is read once."""
    spellings: defaultdict[Hashable, list[int]] = defaultdict(list)
    for place, value in enumerate(values):
        try:
            spellings[value].append(place)
        except TypeError:
            read(value)
            raise
    places: dict[Hashable, list[int]] = {}
    for value, some in spellings.items():
        places.setdefault(read(value), []).extend(some)
    return places


def read_characters(text: str) -> list[str]:
    """The labels of a string such as "++-" or "0120". White space is skipped."""
    characters = list("".join(text.split()))
    for character in sorted(set(characters)):
        if not character.isalnum() and character not in _SIGNS:
            raise InvalidInputError(
                f"{character!r} in {brief(text)} is no label: write one character per point, from "
                "+, -, ⊥, digits and letters, or give a list of labels"
            )
    return characters


def in_order(labels: Collection[Hashable]) -> tuple[Hashable, ...]:
    """The one order of labels, whatever the hash seed."""
    return tuple(sorted(labels, key=sort_key))


def standard_labels(count: object) -> tuple[int, ...]:
    """The labels that claims and strategies use: ±1 for two, else 0..k−1."""
    k = whole(count, "the number of labels", least=2)
    if k > _MAX_STANDARD:
        raise InvalidInputError(
            f"the number of labels must be at most {_MAX_STANDARD}, not {show(k)}"
        )
    return (-1, 1) if k == 2 else tuple(range(k))


def other_label(label: Hashable, *companies: Collection[Hashable]) -> Hashable:
    """What a flip turns a label into: its partner in the first company that makes a pair."""
    for company in (*companies, (-1, 1), (0, 1)):
        if len(company) == 2 and label in company:
            return next(y for y in company if y != label)
        if len(company) > 2:
            break
    among = listing(map(show, companies[0]), len(companies[0]))
    raise InvalidInputError(
        f"among the labels {{{among}}}, {brief(label)} has no one opposite: use with_label(x, y)"
    )


def label_text(label: Hashable, among: Collection[Hashable]) -> str:
    """A label for display. 1 reads as + unless its company makes it a digit."""
    label = int(label) if type(label) is _ClaimLabel else label
    if label == -1 or (label == 1 and (-1 in among or len(among) == 1)):
        return "+" if label == 1 else "-"
    return str(label) if label is ABSTAIN or isinstance(label, str) else show(label)


def require_one_convention(left: Mapping[Hashable, Any], right: Mapping[Hashable, Any]) -> None:
    """Refuse {0, 1} against {−1, +1}. Each side maps its labels to the points that have them.

    A side that lists both 0 and −1, even for no point, is taken to mean both.
    """
    if 0 in left and -1 in right:
        zeros, signs = left, right
    elif 0 in right and -1 in left:
        zeros, signs = right, left
    else:
        return
    if -1 not in zeros and 0 not in signs and zeros[0] and signs[-1]:
        first, second = (listing(map(show, in_order(side)), len(side)) for side in (left, right))
        raise InvalidInputError(
            f"one side has the labels {{{first}}} and the other {{{second}}}: "
            "write the negative label as 0 on both sides, or as -1 on both"
        )
