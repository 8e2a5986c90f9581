"""A statement of a paper, and the claims that check it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import finite_robust as fr

Weight = Literal["substantive", "small"]


@dataclass(frozen=True)
class Part:
    """One claim, and where to search for a counterexample.

    The first line of the claim's docstring tells the report's reader what this part checks.
    """

    claim: fr.Claim
    broken: fr.Claim | None = None
    """A false variant. The same search must refute it, which shows that the search can fail."""
    over: Callable[[], Mapping[str, Any]] | None = None
    """Makes the values of some arguments, for `fr.check`."""
    points: int | None = None
    """Try every instance of up to this size, and no larger one."""
    illustrates: bool = False
    """Whether this is only a tight case, or a comparison of the library with what is proved. It
    must hold, but does not weaken a proof."""
    probability: bool = False
    """Whether the claim returns `at_most(a probability, its bound)`. A bound of 1 or more says
    nothing, so such a part counts as checked only if some instance has a smaller one."""
    fails_with: Mapping[str, int] = field(default_factory=dict)
    """More twins. With `{"fewer_rounds": 2}`, the claim has an argument `fewer_rounds=1` that
    divides a constant, and it must be refuted at 2. With a larger factor it must also survive half
    of it, so that the report can say how far the constant can be improved."""
    examples: int | None = None
    """Try this many random instances, and nothing else."""
    proved: bool = False
    """Whether anything short of a proof fails the report."""

    @property
    def checks(self) -> str:
        words = inspect.getdoc(self.claim.original) or self.claim.name.replace("_", " ")
        return words.splitlines()[0]


@dataclass(frozen=True)
class Statement:
    """In its texts, mathematics stands between dollar signs, as in `$T = ⌈ln(2/ε)/β⌉$`."""

    id: str
    expect: Literal["holds", "refuted"]
    says: str
    """What is claimed, or what fails as printed, in one line of words."""
    parts: tuple[Part, ...]
    formally: str = ""
    """The same in full, with its premises and formulas."""
    only: str = ""
    """Which part of the paper's theorem this is, if it is not the whole."""
    reconstructed: bool = False
    """Whether this is our own reading of a statement whose details we do not have."""
    stands: str = ""
    """For a refuted statement: what is left standing."""
    weight: Weight | None = None
    """For a refuted statement: whether an algorithm or an argument must change, or only a line."""


def holds(
    id: str,
    says: str,
    *parts: Part,
    formally: str = "",
    only: str = "",
    reconstructed: bool = False,
) -> Statement:
    """A statement whose every part must survive, while its broken twins do not."""
    twinned = {part.claim for part in parts if part.broken is not None or part.fails_with}
    if not parts or any(part.claim not in twinned for part in parts):
        raise ValueError(f"{id} needs at least one part, and a broken twin for each claim")
    return Statement(id, "holds", says, parts, formally, only, reconstructed)


def proved(id: str, says: str, *parts: Part, **details: Any) -> Statement:
    """`holds`, where every part but an illustration must be proved for every finite space."""
    if all(part.illustrates for part in parts):
        raise ValueError(f"{id} needs a part to prove")
    demanding = (replace(part, proved=not part.illustrates) for part in parts)
    return holds(id, says, *demanding, **details)


def refuted(
    id: str, says: str, *parts: Part, stands: str, formally: str = "", weight: Weight = "small"
) -> Statement:
    """A place where the printed text fails. Every part must be refuted on a finite instance."""
    if not parts:
        raise ValueError(f"{id} needs at least one part")
    return Statement(id, "refuted", says, parts, formally, stands=stands, weight=weight)
