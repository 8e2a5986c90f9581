"""Learners that pick a member of a class: the best one, or the worst one that is allowed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any

from finite_robust.chance.details import once_per_branch
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.errors import InvalidInputError, NotRealizableError
from finite_robust.exact import Number, rate
from finite_robust.formatting.text import brief
from finite_robust.kernels.bits import Array
from finite_robust.kernels.column_sums import Sums
from finite_robust.learning.learners import Learner
from finite_robust.robustness.class_risks import Block, Scorer, require_acts_on_class
from finite_robust.robustness.risks import risk

_LEAST, _MOST = 1, -1


@dataclass(frozen=True, repr=False)
class _Picker:
    """It keeps the class transposed between calls, and that is no part of its value."""

    H: HypothesisClass

    def __post_init__(self) -> None:
        if not expect(self.H, HypothesisClass, "H"):
            raise InvalidInputError("a learner needs a class with at least one member")

    @cached_property
    def _natural(self) -> Scorer:
        return Scorer(self.H, None, keep=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def _pick(self, sign: int, blocks: Iterable[tuple[Sums, Array | None]]) -> Classifier | None:
        """The first member with the least or the most weight, among those that are marked."""
        best, start = [], 0
        for sums, among in blocks:
            if among is None or among.any():
                value, place = sums.extreme(sign, among)
                best.append((value, start + place))
            start += sums.counts.shape[1]
        return self.H[min(best)[1]] if best else None


def _at_least(share: Fraction, sums: Sums) -> Array:
    return ~sums.at_most(ceil(share * sums.total) - 1)


@dataclass(frozen=True, repr=False)
class _Minimizer(_Picker):
    U: Perturbation | None

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.H, self.U, keep=True)

    @once_per_branch
    def __call__(self, data: Data) -> Classifier:
        self._scorer.require_comparable(data)
        if (place := self._scorer.safest(data)) is not None:
            return self.H.member_at(place)
        blocks = self._scorer.safe(data) if data.total else ()
        return self._pick(_MOST, ((safe, None) for safe in blocks)) or self.H[0]

    def __repr__(self) -> str:
        if self.U is None:
            return f"erm({brief(self.H)})"
        return f"robust_erm({brief(self.H)}, {brief(self.U)})"


def _least_error(H: HypothesisClass, data: Data) -> Fraction:
    return risk(erm(H)(data), data)


@dataclass(frozen=True, repr=False)
class _WorstWeak(_Picker):
    error: Fraction

    def __call__(self, data: Data) -> Classifier:
        blocks = self._natural.safe(data)
        h = self._pick(_LEAST, ((right, _at_least(1 - self.error, right)) for right in blocks))
        if h is None:
            raise NotRealizableError(
                f"no member of the class has an error of at most {self.error} on this data: "
                f"the least is {_least_error(self.H, data)}"
            )
        return h

    def __repr__(self) -> str:
        return f"worst_weak_learner({brief(self.H)}, error='{self.error}')"


@dataclass(frozen=True, repr=False)
class _WorstBarelyRobust(_Picker):
    U: Perturbation
    beta: Fraction
    epsilon: Fraction

    @cached_property
    def _overlapping(self) -> Scorer:
        return Scorer(self.H, self.U.overlap(), keep=True)

    def __call__(self, data: Data) -> Classifier:
        accurate = [_at_least(1 - self.epsilon, s) for s in self._natural.weigh(data, Block.safe)]
        masses = self._overlapping.weigh(data, lambda block, y: block.robust)
        pairs = zip(masses, accurate, strict=True)
        h = self._pick(_LEAST, ((mass, ok & _at_least(self.beta, mass)) for mass, ok in pairs))
        if h is not None:
            return h
        reason = f"the least error is {_least_error(self.H, data)}"
        if any(ok.any() for ok in accurate):
            reason = "those that are accurate enough are not robust enough"
        raise NotRealizableError(
            f"no member of the class has an error of at most {self.epsilon} and is robust to "
            f"U⁻¹(U) on at least {self.beta} of this data: {reason}"
        )

    def __repr__(self) -> str:
        rates = f"beta='{self.beta}', epsilon='{self.epsilon}'"
        return f"worst_barely_robust_learner({brief(self.H)}, {brief(self.U)}, {rates})"


def erm(H: HypothesisClass) -> Learner:
    """The learner that returns the first member of least risk on its data.

    On an empty sample that is the first member. A call costs a few word operations per example
    and 64 members.

    >>> X = fr.line(4)
    >>> print(fr.erm(fr.thresholds(X))(fr.Sample(X, [(0, "-"), (3, "+")])))
    -+++
    """
    return _Minimizer(H, None)


def robust_erm(H: HypothesisClass, U: Perturbation) -> Learner:
    """RERM: the learner that returns the first member of least robust risk (MHS20, Eq. 2).

    On an empty sample that is the first member. The first call passes over U, and later ones cost
    what `erm` does.

    >>> X = fr.line(4)
    >>> print(fr.robust_erm(fr.thresholds(X), fr.ball(X, 1))(fr.Sample(X, [(0, "-"), (3, "+")])))
    --++
    """
    require_acts_on_class(H, U)
    return _Minimizer(H, U)


def worst_weak_learner(H: HypothesisClass, error: Number = "1/3") -> Learner:
    """The learner that returns the first member of greatest risk among those within `error`.

    It raises `NotRealizableError` if there is none, and refuses an empty sample.

    >>> X = fr.line(3)
    >>> print(fr.worst_weak_learner(fr.thresholds(X), "1/3")(fr.Sample(X, enumerate("-++"))))
    +++
    """
    return _WorstWeak(H, rate(error, "the error", zero=True, one=True))


def worst_barely_robust_learner(
    H: HypothesisClass, U: Perturbation, *, beta: Number, epsilon: Number
) -> Learner:
    """The learner that returns the least robust member allowed by BMSZ22's Definition 1.

    Of the members with risk at most ε whose robust region for U⁻¹(U) has mass at least β on its
    data, it is the first with the least such mass. Pass U itself, not its overlap. It raises
    `NotRealizableError` if there is none, and refuses an empty sample.

    >>> X = fr.line(8)
    >>> learner = fr.worst_barely_robust_learner(
    ...     fr.intervals(X), fr.ball(X, 1), beta="1/2", epsilon=0
    ... )
    >>> print(learner(fr.Sample(X, [(0, "-"), (7, "+")])))
    -+++++++
    """
    require_acts_on_class(H, U)
    rates = rate(beta, "beta", zero=True, one=True), rate(epsilon, "epsilon", zero=True, one=True)
    return _WorstBarelyRobust(H, U, *rates)
