"""A small vote that is as good as a large one on the data (MHS20, Lemma 3.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from finite_robust.algorithms.hit_counts import Ledger, Listed
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.vote import majority, read_classifiers

_DRAWS = 8


def sparsify(
    votes: Iterable[Classifier], data: Data, *, U: Perturbation | None = None, rng: Rng = None
) -> tuple[Classifier, ...]:
    """A few of the voters, drawn with replacement, whose majority has no loss on the data.

    This is Steps 7 and 13 of MHS20's Algorithm 1. If each example has 5/9 of the votes, Lemma 3.4
    says that a number of draws that depends only on the voters' dual VC dimension will do. In
    place of that number it tries the sizes 1, 3, 7, ... below the vote's own, eight times each,
    and returns the whole vote if none works. With `U` the loss is the robust one.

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
    return tuple(voters[t] for t in few_of(voters, Listed(data=data, U=U), chance_from(rng)))


def few_of(voters: Sequence[Classifier], ledger: Ledger, chance: Chance) -> tuple[int, ...]:
    """The places of the voters that `sparsify` keeps."""
    # Equal voters are one option, which leaves `law` fewer branches.
    first: dict[Classifier, int] = {}
    copies = Counter(first.setdefault(h, t) for t, h in enumerate(voters))

    def draw(rng: Chance, size: int) -> tuple[int, ...] | None:
        places = rng.multiset(copies, size)
        return places if ledger.fits(majority(voters[t] for t in places)) else None

    attempt = chance.reusable(draw)
    for digits in range(1, len(voters).bit_length()):
        for _ in range(_DRAWS):
            if places := attempt(2**digits - 1):
                return places
    return tuple(range(len(voters)))
