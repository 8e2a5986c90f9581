"""The mistake bounds of Halving and the Standard Optimal Algorithm, against the best adversary."""

import math
from functools import lru_cache
from itertools import product
from typing import Any

import finite_robust as fr
from proofs_check.statement import Part, holds


@lru_cache(maxsize=4096)
def most_mistakes(learner: Any, members: frozenset[fr.Classifier]) -> float:
    """The most that an online learner makes on any sequence of examples that some member labels."""
    h, most = learner.predictor, 0.0
    for x in h.space:
        for y in {c(x) for c in members}:
            after = learner.update(x, y), frozenset(c for c in members if c(x) == y)
            if after != (learner, members):
                most = max(most, (h(x) != y) + most_mistakes(*after))
            elif h(x) != y:
                return math.inf
    return most


def _worst(kind: Any, H: fr.HypothesisClass) -> float:
    fr.assume(len(H) > 0, "H is not empty")
    return most_mistakes(kind(H), frozenset(H))


@fr.claim
def halving(H: fr.HypothesisClass) -> bool:
    """Halving, against every sequence of examples."""
    mistakes, bound = _worst(fr.Halving, H), fr.bounds.halving_mistakes(len(H))
    return mistakes <= bound and 2**bound <= len(H)


@fr.claim
def halving_within_vc(H: fr.HypothesisClass) -> bool:
    return _worst(fr.Halving, H) <= fr.vc_dimension(H)


@fr.claim
def soa(H: fr.HypothesisClass) -> bool:
    """The Standard Optimal Algorithm, against every sequence of examples."""
    return _worst(fr.SOA, H) == fr.littlestone_dimension(H)


@fr.claim
def soa_within_vc(H: fr.HypothesisClass) -> bool:
    return _worst(fr.SOA, H) == fr.vc_dimension(H)


@fr.claim
def halving_is_optimal(H: fr.HypothesisClass) -> bool:
    return _worst(fr.Halving, H) == fr.littlestone_dimension(H)


def _larger_classes() -> dict[str, Any]:
    """In the last, the more numerous side of point 0 is the simpler one, which misleads Halving."""
    simple = ["+" + "-" * i + "+" + "-" * (5 - i) for i in range(4)] + ["+------"]
    rich = ["-------", "------+", "-----+-", "-----++"]
    lopsided = fr.HypothesisClass(fr.line(7), simple + rich)
    return {"H": [fr.thresholds(fr.line(7)), fr.intervals(fr.line(4)), lopsided]}


def _forces(H: fr.HypothesisClass, mistakes: int) -> bool:
    """Whether an adversary can contradict that many answers, whatever learner gives them."""
    fr.assume(len(H) > 0, "H is not empty")
    root = fr.deepest_mistake_tree(H)

    def contradicts(answers: tuple[int, ...]) -> bool:
        tree, members = root, list(H)
        for answer in answers:
            if not tree.depth:
                return False
            members, tree = [c for c in members if c(tree.point) != answer], tree.after(-answer)
        return bool(members)

    return all(map(contradicts, product((-1, 1), repeat=mistakes)))


@fr.claim
def no_learner_does_better(H: fr.HypothesisClass) -> bool:
    """An adversary forces that many mistakes on any learner."""
    return _forces(H, fr.littlestone_dimension(H))


@fr.claim
def the_logarithm_is_forced(H: fr.HypothesisClass) -> bool:
    return _forces(H, len(H).bit_length() - 1)


STATEMENTS = (
    holds(
        "classic/online-bounds",
        "Halving and the optimal online learner meet their mistake bounds.",
        Part(halving, broken=halving_within_vc, points=3),
        Part(halving, broken=halving_within_vc, over=_larger_classes),
        Part(soa, broken=soa_within_vc, points=3),
        Part(soa, broken=halving_is_optimal, over=_larger_classes),
        Part(no_learner_does_better, broken=the_logarithm_is_forced, points=3),
        formally="Halving makes at most $log_2 |H|$ mistakes. The Standard Optimal Algorithm makes "
        "at most the Littlestone dimension, and an adversary forces that many on any learner.",
    ),
)
