"""A statement of a paper, and the claims that check it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import finite_robust as fr


@dataclass(frozen=True)
class Part:
    """One claim, and where to search for a counterexample."""

    claim: fr.Claim
    broken: fr.Claim | None = None
    """A false variant. The same search must refute it, which shows that the search can fail."""
    over: Callable[[], Mapping[str, Any]] | None = None
    """Makes the values of some arguments, for `fr.check`."""
    points: int | None = None
    """Try every instance of up to this size, and no larger one."""
    illustrates: bool = False
    """Whether this is only a known tight case. It must hold, but does not weaken a proof."""
    probability: bool = False
    """Whether the claim returns `at_most(a probability, its bound)`. A bound of 1 or more says
    nothing, so such a part counts as checked only if some instance has a smaller one."""


@dataclass(frozen=True)
class Statement:
    id: str
    expect: Literal["holds", "refuted"]
    says: str
    parts: tuple[Part, ...]
    stands: str = ""
    """For a refuted statement: what is left standing."""


def holds(id: str, says: str, *parts: Part) -> Statement:
    """A statement whose every part must survive, while its broken twin does not."""
    if not parts or any(part.broken is None for part in parts):
        raise ValueError(f"{id} needs at least one part, and a broken twin for each")
    return Statement(id, "holds", says, parts)


def refuted(id: str, says: str, part: Part, *, stands: str) -> Statement:
    """A place where the printed text fails on a finite instance."""
    return Statement(id, "refuted", says, (part,), stands)
