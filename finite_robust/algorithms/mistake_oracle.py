"""The mistake oracle of a perturbation, and calling anyone's oracle (MHS20, Definition 4.1)."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from finite_robust.algorithms.sampling_oracle import short_row
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import expect, plain
from finite_robust.core.classifier import Classifier
from finite_robust.core.labels import read_label, require_one_convention
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits
from finite_robust.learning.learners import parameters_of

Oracle: TypeAlias = Callable[..., Any]
"""From (h, x, y) to a z in U(x) with h(z) ≠ y, or None. A parameter named `rng` is handed it."""
Rule: TypeAlias = Literal["first", "random"] | Callable[..., Any]


def mistake_oracle(U: Perturbation, choose: Rule = "first") -> MistakeOracle:
    """O_U: `oracle(h, x, y)` is a z in U(x) with h(z) ≠ y, or None (MHS20, Definition 4.1).

    ⊥ is a mistake. `choose` picks z: "first" in the order of the space, "random" uniformly, from
    the call's `rng=`, or a function of the region of all such z. That function is also handed
    those of `h`, `x`, `y` and `rng` that it names. A call costs about |U(x)| steps.

    >>> X = fr.line(6)
    >>> U, h = fr.ball(X, 2), fr.Classifier(X, "---+++")
    >>> fr.mistake_oracle(U)(h, 2, "-"), fr.mistake_oracle(U, max)(h, 2, "-")
    (3, 4)
    >>> fr.mistake_oracle(U)(h, 0, "-") is None
    True
    >>> print(fr.law(lambda rng: fr.mistake_oracle(U, "random")(h, 2, "-", rng=rng))[4])
    1/2
    """
    return MistakeOracle(U, choose)


@dataclass(frozen=True, repr=False)
class MistakeOracle:
    """What `mistake_oracle` returns."""

    U: Perturbation
    choose: Rule

    def __post_init__(self) -> None:
        _require_no_none(expect(self.U, Perturbation, "U").space)
        named = isinstance(self.choose, str) and self.choose in ("first", "random")
        if not named and (not callable(self.choose) or hasattr(self.choose, "space")):
            raise InvalidInputError(
                'choose must be "first", "random" or a function that picks one of the points that '
                f"it is given, such as max, not {brief(self.choose)}"
            )

    def __call__(self, h: Classifier, x: Hashable, y: Hashable, rng: Rng = None) -> Any:
        require_acts_on(h, self.U)
        require_one_convention(h.by_label, {read_label(y): True})
        return self._attack(h, x, read_label(y), chance_from(rng))

    def _attack(self, h: Classifier, x: Hashable, y: Hashable, rng: Chance) -> Any:
        space, right = h.space, h.preimage(y).bits
        wrong: Region | list[Any]
        if (row := short_row(self.U, space.index_of(x))) is None:
            wrong = self.U(x) - h.region(y)
        else:
            wrong = [space.point_at(i) for i in row if not bits.has(right, i)]
        if not wrong:
            return None
        if isinstance(self.choose, str):
            return next(iter(wrong)) if self.choose == "first" else rng.choice(wrong)
        wrong = Region(space, wrong)
        z = self._rule(wrong, h=h, x=x, y=y, rng=rng)
        if not _is_point(z, h.space) or z not in wrong:
            raise BrokenPromiseError(
                f"the rule must choose one of the mistakes {brief(wrong)} for the example "
                f"{brief((x, y))}, and returned {brief(z)}"
            )
        return z

    @cached_property
    def _rule(self) -> _Callback:
        return _Callback(self.choose, "the rule", "mistakes")

    def __repr__(self) -> str:
        return f"mistake_oracle({brief(self.U)}, {brief(self.choose)})"


class CheckedOracle:
    """An oracle as an algorithm calls it. Only U could tell whether z is in U(x)."""

    def __init__(self, oracle: Oracle, space: Space) -> None:
        if not callable(oracle) or isinstance(oracle, Perturbation | Classifier):
            raise InvalidInputError(
                "the oracle must be fr.mistake_oracle(U), or a function of (h, x, y), "
                f"not {brief(oracle)}. It comes after the learner and before the data"
            )
        _require_no_none(space)
        if isinstance(oracle, MistakeOracle):
            oracle.U.space.require_same(space)
            oracle = oracle._attack  # a single label cannot show that the data has both 0 and −1
        self._ask = _Callback(oracle, "the oracle", "h", "x", "y")

    def __call__(self, h: Classifier, x: Hashable, y: Hashable, chance: Chance) -> Any:
        z, space = self._ask(h, x, y, rng=chance), h.space
        if z is None:
            return None
        if not _is_point(z, space):
            reason = f"is no point of {brief(space)}"
        elif h(z) == y:
            reason = f"is no mistake: the predictor gives it the label {brief(y)}"
        else:
            return space.point_at(space.index_of(z))
        raise BrokenPromiseError(
            f"for the example {brief((x, y))} the oracle returned {brief(z)}, which {reason}. "
            "It must return a z in U(x) with h(z) ≠ y, or None if there is none"
        )


class _Callback:
    """A user's function, called with the arguments that `words` describe and those it names."""

    def __init__(self, function: Any, name: str, *words: str) -> None:
        self._function, self._name, self._words = function, name, words
        self._named = parameters_of(function, after=len(words))

    def __call__(self, *arguments: object, **extras: object) -> Any:
        asked = {name: extras[name] for name in extras if name in self._named}
        try:
            return self._function(*arguments, **asked)
        except TypeError:
            require_arguments(self._function, self._name, *self._words, **asked)
            raise


def _is_point(z: object, space: Space) -> bool:
    """A yes or no does not pass for the point 1 or 0."""
    index = space.find_index(z)
    return index is not None and isinstance(plain(z), bool) == isinstance(
        space.point_at(index), bool
    )


def _require_no_none(space: Space) -> None:
    if None in space:
        raise InvalidInputError(
            "None is a point of this space, and a mistake oracle returns None where it finds no "
            "mistake: give that point another name"
        )
