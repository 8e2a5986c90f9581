"""Natural and robust risks, and the attacks behind them. ⊥ is an error in each."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.core.labels import ABSTAIN, read_answer
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation, first_mistakes, require_acts_on
from finite_robust.core.region import Region
from finite_robust.core.vote import disagreement
from finite_robust.tables import Block, Table
from finite_robust.text import listing, name_of, show
from finite_robust.views import Viewable


def risk(h: Classifier, data: Data) -> Fraction:
    """err(h): the mass of the examples (x, y) with h(x) ≠ y.

    >>> X = fr.line(4)
    >>> print(fr.risk(fr.Classifier(X, "-+++"), fr.uniform(X).labeled(fr.Classifier(X, "--++"))))
    1/4
    """
    require_comparable(h, data)
    return data.probability({y: ~h.region(y) for y in data._parts})


def robust_risk(h: Classifier, U: Perturbation, data: Data) -> Fraction:
    """R_U(h): the mass of the examples (x, y) with h(z) ≠ y for some z in U(x) (BMSZ22, Eq. 1).

    An example with an empty U(x) is no error. Costs at most one pass over U per label.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> print(fr.robust_risk(c, fr.ball(X, 1), fr.uniform(X).labeled(c)))
    1/2
    """
    attacked = _attacked(h, U, data)
    return data.probability(attacked)


def _attacked(h: Classifier, U: Perturbation, data: Data) -> dict[Hashable, Region]:
    """For each label y of the data, the points from which h can be made to say something else."""
    require_acts_on(h, U)
    require_comparable(h, data)
    labels = data._parts
    return {y: ~safe for y, safe in zip(labels, U.boxes(map(h.region, labels)), strict=True)}


def exact_in_ball_risk(h: Classifier, c: Classifier, U: Perturbation, D: Measure) -> Fraction:
    """The mass of the points x with h(z) ≠ c(z) for some z in U(x).

    Unlike the robust risk, it asks for the true label of z and not that of x.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> print(fr.exact_in_ball_risk(c, c, fr.ball(X, 1), fr.uniform(X)))
    0
    """
    wrong = disagreement(h, c) | h.region(ABSTAIN)
    require_acts_on(h, U)
    return expect(D, Measure, "D").mass(U.diamond(wrong))


class Attacks(Viewable, Mapping[tuple[Any, Any], Any]):
    """An immutable mapping from each example (x, y) that can be attacked to its attack z."""

    def __init__(self, witnesses: dict[tuple[Any, Any], Any]) -> None:
        self._witnesses = witnesses

    def __getitem__(self, example: tuple[Any, Any]) -> Any:
        if isinstance(example, tuple) and len(example) == 2:
            example = example[0], read_answer(example[1])
        return self._witnesses[example]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self._witnesses)

    def __len__(self) -> int:
        return len(self._witnesses)

    def __hash__(self) -> int:
        return hash(frozenset(self._witnesses.items()))

    def _view(self) -> list[Block]:
        rows = ([name_of(x), name_of(y), name_of(z)] for (x, y), z in self._witnesses.items())
        return [Table(["point", "label", "attack"], rows, len(self))]

    def __repr__(self) -> str:
        entries = (f"{show(example)}: {show(z)}" for example, z in self._witnesses.items())
        return f"{{{listing(entries, len(self))}}}"


def attacks(h: Classifier, U: Perturbation, data: Data) -> Attacks:
    """For each example (x, y) that counts in the robust risk, the first z in U(x) with h(z) ≠ y.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> fr.attacks(c, fr.ball(X, 1), fr.uniform(X).labeled(c))
    {(1, -1): 2, (2, 1): 1}
    """
    attacked, carriers = _attacked(h, U, data), data.regions()
    return Attacks(first_mistakes(h, U, {y: attacked[y] & carriers[y] for y in data.labels}))
