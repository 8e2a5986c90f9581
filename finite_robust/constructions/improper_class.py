"""A class of VC dimension 1 that no proper learner learns robustly."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, combinations
from math import comb

import numpy as np

from finite_robust.constructions.sizes import fitting
from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.data import LabeledDistribution
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.perturbation import Perturbation
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import plural
from finite_robust.formatting.views import Record
from finite_robust.kernels import bit_matrix


@dataclass(frozen=True, repr=False)
class Family(Record):
    """An adversary, a class and distributions to draw the truth from, for `bayes_robust_risk`.

    `concepts[j]` has no robust risk on `distributions[j]`.
    """

    U: Perturbation
    concepts: HypothesisClass
    distributions: tuple[LabeledDistribution, ...]

    def __repr__(self) -> str:
        concepts, points = plural(len(self.concepts), "concept"), plural(self.U.space.size, "point")
        count = plural(len(self.distributions), "distribution")
        return f"<{type(self).__name__} of {concepts} and {count} on {points}>"


def _with_private_points(k: int, subsets: Iterable[tuple[int, ...]]) -> Family:
    from scipy.sparse import csr_array

    listed = list(subsets)
    targets: dict[object, list[object]] = {("x", i): [("x", i)] for i in range(k)}
    private = [("z", B, i) for B in listed for i in B]
    for z in private:
        targets["x", z[2]].append(z)
    U = Perturbation(targets, space=[*targets, *private], missing="self")
    space, starts = U.space, np.cumsum([0, *map(len, listed)])
    negative = csr_array((np.ones(len(private), np.bool_), np.arange(k, len(space)), starts))
    table = AnswerTable(len(listed), len(space), {-1: bit_matrix.from_csr(negative)}, +1)
    distributions = []
    with Progress("Distributions", len(listed), "distributions") as progress:
        for B in progress.over(listed):
            if outside := {(("x", i), +1): 1 for i in range(k) if i not in B}:
                distributions.append(LabeledDistribution.from_weights(space, outside))
    return Family(U, from_table(space, table), tuple(distributions))


def proper_learning_fails(m: int) -> Family:
    """VC dimension 1, yet from m examples every proper learner has expected robust risk ≥ 1/4.

    After Montasser, Hanneke and Srebro, "VC Classes are Adversarially Robustly Learnable, but Only
    Improperly", 2019. There are 3m points ("x", i). For each B ⊆ {0..3m−1} of size m and each i in
    B, U(("x", i)) also holds a private point ("z", B, i). The concept h_B is − exactly on the
    private points of B, and its distribution is uniform on the ("x", i) outside B, labeled +.

    The paper places such points in metric balls, and joins the classes of all m into one. Here U
    is a bare relation and the class serves one m, so it shows that no proper sample size depends
    on the VC dimension alone, not that this finite class cannot be learned. The constant + has no
    robust risk, and for m ≥ 2 `robustify` finds it over `worst_weak_learner`. Over ERM it may stop
    at one member that fits the sample, and is then proper itself. It has C(3m, m) concepts.

    >>> trap = fr.constructions.proper_learning_fails(m=1)
    >>> print(fr.bayes_robust_risk(trap.U, trap.distributions, 1, among=trap.concepts))
    1/4
    """
    m = fitting(m, "m", "entries", lambda n: n * comb(3 * n, n) ** 2, "the class has over")
    return _with_private_points(3 * m, combinations(range(3 * m), m))


def robust_loss_shatters(k: int) -> Family:
    """`proper_learning_fails` with k points and every B: VC dimension 1, and k for the robust loss.

    h_B has a robust loss on (("x", i), +) exactly if i is in B. This shows that robust risks need
    not converge uniformly, and is no bound on any learner. The last concept, with B everything,
    has no distribution. It has 2ᵏ concepts.

    >>> family = fr.constructions.robust_loss_shatters(k=3)
    >>> losses = fr.robust_loss_class(family.concepts, family.U)
    >>> fr.vc_dimension(family.concepts), fr.vc_dimension(losses)
    (1, 3)
    """
    k = fitting(k, "k", "entries", lambda n: n * 4**n // 2, "the class has over")
    return _with_private_points(k, chain(*(combinations(range(k), n) for n in range(k + 1))))
