"""What the front end asks to have proved, and what the back end gives back."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from finite_robust.checking.solver.logic.terms import Term


class Assumption(NamedTuple):
    """A formula as the claim states it, with its notation."""

    formula: Term
    kind: Literal["assumed", "type", "case", "invariant", "shown"]
    """By `assume`; by an annotation; a case that was split off; an invariant; an earlier goal."""
    name: str = ""


class Obligation(NamedTuple):
    """The premises imply the goal, for all values of the unknowns."""

    premises: tuple[Assumption, ...]
    goal: Term
    kind: Literal["conclusion", "defined", "entry", "step"]
    """The claim's answer; that Python raises nothing; or one of the two halves of an induction."""
    note: str = ""
    """For "defined", what would go wrong. It ends with the place in the user's code."""


class Unknown(NamedTuple):
    """An argument of the claim, or a variable of a loop at some round."""

    name: str
    """Its symbols carry this name. No two unknowns share one."""
    of: type
    labels: tuple[Hashable, ...]
    many: bool = False
    """Whether it is a list of any length. Its atoms then take an index first, as a class's do."""


class Variable(NamedTuple):
    """A variable that a loop assigns."""

    name: str
    initial: Term
    before: Unknown
    """Its value at the start of some round."""
    next: Term
    """Its value at the end of that round."""
    final: Unknown


@dataclass(frozen=True)
class Induction:
    """A loop with an invariant, over the list whose places meet `guard`, at the place `index`."""

    index: Term
    guard: Term
    variables: tuple[Variable, ...]
    invariant: Term
    """In terms of the variables' `before`."""
    premises: tuple[Assumption, ...]
    """What a round assumes."""
    rounds: Unknown | None
    """The number of rounds so far, where the loop counts them with `enumerate`."""


@dataclass(frozen=True)
class Fact:
    """A closed formula in normal form, and why it holds.

    | reason | why | `about` |
    |---|---|---|
    | premise | it is the normal form of `premise` | |
    | denial | it denies the goal | |
    | extremum | it defines a maximum or a choice | that term |
    | witness | where a `forall` fails, it fails at its witness | the `forall`, and the witness |
    | instance | what holds for all holds for one | the `forall`, and the element |
    | logic | the formulas in `about` contradict each other | those |
    | pointwise | `inequality` holds at each point, given `about`; sum it | closed conditions |
    | support | a sum of weights is positive exactly if it has a term | the integral |
    | point | a point's weight is the mass of that point alone | the weight |
    | cleared | a comparison is multiplied through by its denominators | the comparison |
    | power | bⁿ⁺¹ = b · bⁿ, and bⁿ ≥ 0 if b ≥ 0 | the power |
    """

    formula: Term
    reason: str
    about: tuple[Term, ...] = ()
    premise: Assumption | None = None
    inequality: tuple[tuple[int, Term, Term], ...] = ()
    """Terms (c, θ, I) with I = Σₓ w(x) f(x), and Σ c · θ · w(x) · f(x) ≥ 0 at every x."""


class Argument(NamedTuple):
    """Facts that contradict each other by arithmetic alone, and so settle the obligation.

    Arithmetic sees each `is_leaf` term, and each comparison with a division, as an unknown.
    """

    obligation: Obligation
    facts: tuple[Fact, ...]
