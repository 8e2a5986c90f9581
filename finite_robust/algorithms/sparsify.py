"""A small vote that is as good as a large one on the data (MHS20, Lemma 3.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from finite_robust.algorithms.alpha_boost_runs import AlphaBoostRun
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.vote import majority, read_classifiers
from finite_robust.errors import BrokenPromiseError

_DRAWS = 8


def sparsify(
    votes: Iterable[Classifier], data: Data, *, U: Perturbation | None = None, rng: Rng = None
) -> tuple[Classifier, ...]:
    """A few of the voters, drawn with replacement, whose majority has no loss on the data.

    This is Steps 7, 8, 13 and 14 of MHS20's Algorithm 1. If each example has 5/9 of the votes,
    Lemma 3.4 says that a number of draws that depends only on the voters' dual VC dimension will
    do. In place of that number it tries the sizes 1, 3, 7, ... below the vote's own, eight times
    each, and returns the whole vote if none works. With `U` the loss is the robust one.

    >>> X = fr.line(3)
    >>> votes = [fr.Classifier(X, h) for h in ["-++", "+-+", "++-"] * 10]
    >>> few = fr.sparsify(votes, fr.Sample(X, enumerate("+++")), rng=0)
    >>> print(len(few), fr.majority(few))
    3 +++
    """
    voters = read_classifiers(votes, "a vote", ordered=True)
    require_comparable(majority(voters), data)
    if U is not None:
        require_acts_on(voters[0], U)
    return tuple(voters[t] for t in _few_of(voters, Weighting.start(data, U), chance_from(rng)))


def _few_of(voters: Sequence[Classifier], examples: Weighting, rng: Chance) -> tuple[int, ...]:
    """The places of the voters that are kept."""
    # Equal voters are one option, which leaves `law` fewer branches.
    first: dict[Classifier, int] = {}
    copies = Counter(first.setdefault(h, t) for t, h in enumerate(voters))

    @rng.reusable
    def draw(rng: Chance, N: int) -> tuple[int, ...] | None:
        # 7, 13: sample N indices, uniformly and independently.
        places = rng.multiset(copies, N)
        return places if examples.fits(majority(voters[t] for t in places)) else None

    # 8, 14: repeat until their majority has no loss.
    for digits in range(1, len(voters).bit_length()):
        for _ in range(_DRAWS):
            if places := draw(2**digits - 1):
                return places
    return tuple(range(len(voters)))


def sparsified(run: AlphaBoostRun, examples: Weighting, rng: Chance) -> AlphaBoostRun:
    """A run of α-Boost on these examples, with only a few of its rounds voting."""
    if not examples.fits(run.predictor):
        raise BrokenPromiseError(
            "every round had an error of at most 1/3 and the vote still errs, which Lemma 3.3 "
            "rules out: the oracle's totals are not the sums of the weights over U(x)"
        )
    if not (voters := run.votes):
        return run
    kept = _few_of(voters, examples, rng)
    return replace(run, predictor=majority(voters[t] for t in kept), _kept=kept)
