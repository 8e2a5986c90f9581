"""From a robust learner to a barely robust one (BMSZ22, Lemma 5 and Theorem 4)."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress
from math import comb
from operator import sub

import numpy as np

from finite_robust.algorithms.promises import read_size
from finite_robust.algorithms.realizability import require_data_for
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, Sample, require_comparable
from finite_robust.core.labels import ABSTAIN, read_answer, require_one_convention
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.reading.masses import weights_by_label
from finite_robust.core.vote import first_answer
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural
from finite_robust.learning.learners import BlackBox, Learner
from finite_robust.robustness.abstention import selective

_FEW_EXAMPLES, _FEW_VOTES = 32, 1000
"""Past these, weighing the splits of a sample is slow, and a law could not list them anyway."""


def expand_label(h: Classifier, U: Perturbation, y: Hashable) -> Classifier:
    """g_y: it says y on U⁻¹(U)(x) wherever h says y on all of U(x) (BMSZ22, Lemma 5).

    Let d(x) be the label that h gives to all of a non-empty U(x). Elsewhere g_y is d where that is
    defined, and else h. If U(x) is not empty on the support, then err(g_y) ≤ R_U(h), and g_y is
    robust to U⁻¹(U) wherever d = y. The printed g_y is −y elsewhere, which needs two labels and
    x ∈ U(x); this one needs neither. Costs two passes over U, and one for each label.

    >>> X = fr.line(8)
    >>> print(fr.expand_label(fr.Classifier(X, "----++++"), fr.ball(X, 1), +1))
    ---+++++
    """
    space, label = require_acts_on(h, U), read_answer(y)
    if label is ABSTAIN or hasattr(label, "space"):
        raise InvalidInputError(f"y must be the label to expand, such as +1, not {brief(y)}")
    require_one_convention(h.by_label, {label: space.everything()})
    return _expanded(h, U, _decided(h, U), label)


def _decided(h: Classifier, U: Perturbation) -> Classifier:
    """d, which is G_h with the edges of U reversed."""
    return selective(h, U.inverse())


def _expanded(h: Classifier, U: Perturbation, d: Classifier, y: Hashable) -> Classifier:
    grown = U.diamond(U.image(d.region(y)))
    return first_answer([from_disjoint(h.space, {y: grown}), d, h])


def barely_robust_learner(
    learner: Learner, U: Perturbation, *, votes: int | None = None
) -> Learner:
    """The learner that calls `learner` once, and expands the label y that d gives most often.

    This is Theorem 4 of BMSZ22, reconstructed; `expand_label` defines d. Assume that U(x) is not
    empty on the support, and that `learner` returns an h with robust risk at most ε. Then the
    answer has error at most ε, and is robust to U⁻¹(U) on a mass β of:

    - with no `votes`: (1−ε)/|Y| of the data that it was handed. Nothing is drawn.
    - with two labels and `votes=bounds.label_vote_size(tau=τ, delta=δ)`: (1−ε)/2 − τ, with
      probability 1−δ. That many fresh draws choose y. From a `Sample` they are held out at random,
      and `learner` gets the rest, so its size must be the learner's own plus `votes`.

    A draw where d is undefined does not vote, and a tie goes to the first label. The new learner
    takes `rng`, and hands it on, with `round`, if `learner` asks for them.

    >>> X = fr.line(8)
    >>> U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
    >>> P = fr.uniform(X, [2, 5, 6]).labeled(c)
    >>> print(fr.barely_robust_learner(fr.scripted([c]), U)(P))
    ---+++++
    >>> sampled = fr.barely_robust_learner(fr.scripted([c]), U, votes=3)
    >>> print(fr.law(lambda rng: str(sampled(P.sample(5, rng=rng), rng=rng)))["---+++++"])
    20/27
    """
    box = BlackBox(learner)
    count = read_size(votes, "votes")
    # `law` reuses the work on a learner across rounds, unless that asks for the round.
    kind = _ConvertedByRound if "round" in box.parameters else _Converted
    return kind(learner, expect(U, Perturbation, "U"), count, box)


@dataclass(frozen=True, repr=False)
class _Converted:
    learner: Learner
    U: Perturbation
    votes: int | None
    box: BlackBox = field(compare=False)

    def __call__(self, data: Data, rng: Rng = None) -> Classifier:
        return self._learn(data, chance_from(rng), 0)

    def _learn(self, data: Data, chance: Chance, round: int) -> Classifier:
        require_data_for(self.U, data)
        # 1: of a sample, hold out the examples that will vote.
        voters, draws = data, self.votes
        if draws is not None and isinstance(data, Sample):
            (voters, data), draws = _hold_out(data, draws, chance), None
        # 2: call the robust learner on the rest.
        h = self.box(data, round=round, rng=chance)
        require_comparable(h, voters)
        if not h.labels:
            return h
        # 3: y is the label that d gives most often.
        d = _decided(h, self.U)
        y = _most_often({y: voters.mass(d.region(y)) for y in h.labels}, draws, chance)
        # 4: return g_y.
        return _expanded(h, self.U, d, y)

    def __repr__(self) -> str:
        votes = "" if self.votes is None else f", votes={self.votes}"
        return f"barely_robust_learner({brief(self.learner)}, {brief(self.U)}{votes})"


class _ConvertedByRound(_Converted):
    def __call__(self, data: Data, rng: Rng = None, round: int = 0) -> Classifier:
        return self._learn(data, chance_from(rng), round)


def _most_often(masses: dict[Hashable, Fraction], draws: int | None, chance: Chance) -> Hashable:
    """The label with the most mass, or with the most of so many fresh draws."""
    if draws is None:
        return max(masses, key=masses.__getitem__)
    ballots = {**masses, ABSTAIN: 1 - sum(masses.values())}
    return chance.collapse(lambda rng: max(masses, key=rng.multiset(ballots, draws).count))


def _hold_out(S: Sample, size: int, chance: Chance) -> tuple[Sample, Sample]:
    """A uniform part of this size, and the rest. If S is i.i.d., the two are independent."""
    if size > len(S):
        raise InvalidInputError(
            f"{plural(size, 'vote')} cannot be held out of {plural(len(S), 'example')}: "
            "the sample size must be the learner's own plus the votes"
        )
    examples, counts = zip(*S.counts(), strict=True)
    if len(counts) <= _FEW_EXAMPLES and size <= _FEW_VOTES:
        held = list(_copies_taken(counts, size, chance))
    else:
        owners = np.cumsum(counts).searchsorted(chance.subset(range(len(S)), size), "right")
        held = np.bincount(owners, minlength=len(counts)).tolist()
    voters, rest = (
        Sample.from_parts(
            S.space, weights_by_label(S.space, list(compress(examples, part)), filter(None, part))
        )
        for part in (held, list(map(sub, counts, held)))
    )
    return voters, rest


def _copies_taken(counts: Sequence[int], size: int, chance: Chance) -> Iterator[int]:
    """How many of each a uniform subset takes. `law` has a branch per split, not per subset."""
    later = sum(counts)
    for copies in counts:
        later -= copies
        options = range(max(0, size - later), min(copies, size) + 1)
        taken = options[0]
        if len(options) > 1:
            taken = chance.choice(
                options, [comb(copies, n) * comb(later, size - n) for n in options]
            )
        size -= taken
        yield taken
