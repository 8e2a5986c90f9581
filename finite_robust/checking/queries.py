"""Questions other than "is it true?": an example, the extreme case, the premises that matter."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from finite_robust.bounds.reals import Exact
from finite_robust.checking.checker import check
from finite_robust.checking.claims import Claim, as_claim, callers_locals
from finite_robust.checking.verdict import Verdict
from finite_robust.core.arguments import expect
from finite_robust.errors import InvalidInputError, OutOfTimeError, UndecidedError
from finite_robust.exact import Mass
from finite_robust.formatting.tables import Block, Table, instance_blocks
from finite_robust.formatting.views import Viewable


class Instance(Viewable, dict[str, Any]):
    """Arguments by name. It prints as a table."""

    def _view(self) -> list[Block]:
        return instance_blocks(self)


def find(condition: Callable[..., Any], **options: Any) -> dict[str, Any] | None:
    """An instance that meets the premises and the condition. The options are `check`'s.

    It has the fewest points wherever a counterexample of `check` would be `smallest`.
    None means that there is none: on any space, or within `points` or the listed values. If the
    search could show neither, it raises `UndecidedError`, which says what was searched.

    >>> def asymmetric_overlap(U: fr.Perturbation):
    ...     return not U.overlap().is_symmetric()
    >>> def only_one_way(U: fr.Perturbation):
    ...     return not U.is_symmetric()
    >>> fr.find(asymmetric_overlap), fr.find(only_one_way)["U"].is_symmetric()
    (None, False)
    """
    claim = as_claim(condition, callers_locals())
    verdict = check(claim.having(negated=True), **options)
    if verdict.outcome == "inconclusive":
        raise _stopped(verdict, "no instance so far")
    if verdict.counterexample is not None:
        return Instance(verdict.counterexample)
    if not verdict.is_complete:
        raise UndecidedError(
            f"{verdict.claim}: no instance was found, but one may exist. The search: "
            f"{verdict.scope}. Give more seconds=, or ask for fewer points="
        )
    return None


def _stopped(verdict: Verdict, known: str) -> BaseException:
    message = f"{verdict.claim}: {known}; {verdict.scope}"
    return KeyboardInterrupt(message) if verdict.interrupted else OutOfTimeError(message)


@dataclass(frozen=True, repr=False)
class Maximum(Viewable):
    """The largest value of an objective, or the largest that a search met."""

    value: Exact | int
    instance: dict[str, Any] = field(hash=False)
    """Arguments that give it or, if it is not attained, come close."""
    exhaustive: bool
    """Whether no instance that was asked for does better."""
    scope: str
    proved: bool = False
    """Whether the solver has shown that `value` is the supremum over every finite space."""
    attained: bool = True
    """Whether `instance` has the value. If not, no instance has."""

    def _view(self) -> list[Block]:
        words = "the maximum is" if self.exhaustive else "the largest value found is"
        words = words if self.attained else "no instance attains the supremum, which is"
        return [f"{words} {self.value}", self.scope, *instance_blocks(self.instance)]


def maximize(objective: Callable[..., Any], **options: Any) -> Maximum:
    """The largest number that a function returns, with annotations and premises as in a claim.

    The options are `check`'s. Where the solver can read the function, the result is the exact
    supremum over every space and every distribution, and is `proved`. Otherwise it is the best that
    the search met, which is `exhaustive` only if `points` or `over` leave finitely many instances.

    >>> def growth(U: fr.Perturbation):
    ...     return max(len(U.overlap()(x)) - len(U(x)) for x in U.space)
    >>> best = fr.maximize(growth, points=3)
    >>> best.value, best.exhaustive
    (2, True)
    """
    claim = as_claim(objective, callers_locals()).having(is_objective=True)
    verdict = check(claim, **options)
    if verdict._supremum is not None and verdict.outcome == "proved":
        value, arguments, attained = verdict._supremum
        best = int(value) if value.denominator == 1 else Mass(value)
        return Maximum(best, Instance(arguments), True, verdict.scope, True, attained)
    if verdict.tightest is None or verdict.tightest_instance is None:
        if verdict.outcome == "vacuous":
            raise UndecidedError(f"{verdict.claim} has no value to maximize: {verdict.scope}")
        raise _stopped(verdict, "no value so far")
    instance = Instance(verdict.tightest_instance)
    lhs, rhs = verdict.tightest.lhs, verdict.tightest.rhs
    return Maximum(lhs - rhs if rhs else lhs, instance, verdict.is_complete, verdict.scope)


@dataclass(frozen=True, repr=False)
class Premise:
    """What becomes of a claim without one of its premises."""

    status: Literal["needed", "redundant", "undecided"]
    """It is "needed" if the claim is then refuted or raises an error, and "redundant" if it is
    proved, or true on all that was asked for. It is "undecided" if it merely survived a search."""
    verdict: Verdict | None
    """That of the claim without the premise. None if it raised."""
    counterexample: dict[str, Any] | None = field(hash=False)

    def __repr__(self) -> str:
        why = "without it the claim raises an error" if self.verdict is None else self.verdict.scope
        return f"<{self.status}: {why}>"


class PremiseTable(Viewable, dict[str, Premise]):
    def _view(self) -> list[Block]:
        rows = ([name, premise.status] for name, premise in self.items())
        return [Table(["premise", "status"], rows, len(self))]


def check_premises(
    claim: Callable[..., Any], *, verdict: Verdict | None = None, **options: Any
) -> Mapping[str, Premise]:
    """Check the claim again without each premise in turn. The options are `check`'s.

    Two premises may each be redundant, and yet not both. If `check` has already proved the claim
    with these options, pass its `verdict`, and the proof is not repeated.

    >>> def grows(U: fr.Perturbation, R: fr.Region):
    ...     fr.assume(U.is_reflexive(), "reflexive")
    ...     fr.assume(U.is_symmetric(), "symmetric")
    ...     return R <= U.image(R)
    >>> fr.check_premises(grows)
    premise    status
    ---------  ---------
    reflexive  needed
    symmetric  redundant
    """
    claim = as_claim(claim, callers_locals())
    if verdict is not None and expect(verdict, Verdict, "verdict").claim != claim.name:
        raise InvalidInputError(f"the verdict is about {verdict.claim}, not {claim.name}")
    whole = verdict
    if whole is None or whole.outcome != "proved":
        whole = check(claim, **options)
    if whole.interrupted:
        raise _stopped(whole, "no premise was dropped yet")
    if whole.outcome == "refuted":
        raise InvalidInputError(f"the claim is false even with all its premises:\n{whole}")
    return PremiseTable({name: _without(name, claim, options) for name in whole.premises})


def _without(name: str, claim: Claim, options: Mapping[str, Any]) -> Premise:
    try:
        verdict = check(claim.having(dropped=name), **options)
    except Exception as error:
        if "instance" not in vars(error):
            raise
        return Premise("needed", None, Instance(vars(error)["instance"]))
    if verdict.interrupted:
        raise _stopped(verdict, f"dropping {name!r}")
    if verdict.counterexample is not None:
        return Premise("needed", verdict, Instance(verdict.counterexample))
    is_true = verdict.outcome == "proved" or (verdict.is_complete and options.get("points") is None)
    return Premise("redundant" if is_true else "undecided", verdict, None)
