"""A class of VC dimension 1 that needs an improper learner (Montasser, Hanneke, Srebro 2019)."""

from fractions import Fraction
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds

Points = Annotated[int, range(1, 6)]
Examples = Annotated[int, [1, 2, 3]]
_QUARTER = Fraction(1, 4)


def _loss_patterns(k: int, *, robust: bool) -> int:
    family = fr.constructions.robust_loss_shatters(k)
    X = family.U.space
    U = family.U if robust else fr.identity(X)
    examples = [fr.Sample(X, [(("x", i), +1)]) for i in range(k)]
    return len({tuple(fr.robust_risk(h, U, S) for S in examples) for h in family.concepts})


@fr.claim
def the_robust_loss_shatters(k: Points) -> bool:
    """The robust loss of a class of VC dimension 1 shatters $k$ examples."""
    concepts = fr.constructions.robust_loss_shatters(k).concepts
    return fr.vc_dimension(concepts) == 1 and _loss_patterns(k, robust=True) == 1 << k


@fr.claim
def the_natural_loss_shatters(k: Points) -> bool:
    return _loss_patterns(k, robust=False) == 1 << k


@fr.claim
def proper_learners_fail(m: Examples) -> fr.AtMost:
    """The expected robust risk of the best proper learner."""
    trap = fr.constructions.proper_learning_fails(m)
    least = fr.bayes_robust_risk(trap.U, trap.distributions, m, among=trap.concepts)
    return fr.at_most(_QUARTER, least)


@fr.claim
def all_learners_fail(m: Examples) -> fr.AtMost:
    trap = fr.constructions.proper_learning_fails(m)
    return fr.at_most(_QUARTER, fr.bayes_robust_risk(trap.U, trap.distributions, m))


def _never_errs(trap: fr.constructions.Family, h: fr.Classifier) -> bool:
    return all(fr.robust_risk(h, trap.U, P) == 0 for P in trap.distributions)


@fr.claim
def the_constant_succeeds(m: Examples) -> bool:
    """The constant classifier has no robust risk."""
    trap = fr.constructions.proper_learning_fails(m)
    realizable = all(
        min(fr.robust_risks(trap.concepts, trap.U, P)) == 0 for P in trap.distributions
    )
    constant = fr.Classifier(trap.U.space, lambda _: +1)
    return realizable and fr.vc_dimension(trap.concepts) == 1 and _never_errs(trap, constant)


@fr.claim
def some_concept_succeeds(m: Examples) -> bool:
    trap = fr.constructions.proper_learning_fails(m)
    return any(_never_errs(trap, h) for h in trap.concepts)


STATEMENTS = (
    holds(
        "classic/proper-learning-fails",
        "A class of VC dimension 1 can need an improper robust learner.",
        Part(the_robust_loss_shatters, broken=the_natural_loss_shatters),
        Part(proper_learners_fail, broken=all_learners_fail),
        Part(the_constant_succeeds, broken=some_concept_succeeds),
        formally="Montasser, Hanneke and Srebro, 2019. The robust loss of a class of VC dimension "
        "1 can shatter any number $k$ of examples. With $k = 3m$, every proper learner has "
        "expected robust risk at least $1/4$ from $m$ examples, while the constant + has 0.",
    ),
)
