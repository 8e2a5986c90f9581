"""Claims in the algebra of regions, which need no source. With `true=False` each is false."""

from dataclasses import dataclass
from fractions import Fraction

import finite_robust as fr
from finite_robust import Classifier, Distribution, LabeledDistribution, Perturbation, Region

Hypotheses = list[Classifier]


@dataclass(frozen=True)
class Stage:
    h: Classifier
    U: Perturbation

    def robust(self):
        return fr.robust_region(self.h, self.U)


def theorem_1(U: Perturbation, hs: Hypotheses, c: Classifier, D: Distribution, true=True):
    beta, epsilon, P = Fraction(3, 4), Fraction(1, 2), D.labeled(c)
    run = fr.roboost(fr.scripted(hs), U, P, beta=beta, epsilon=epsilon)
    fr.assume(all(r.robust_mass >= beta and r.error <= beta * epsilon / 2 for r in run.rounds))
    return fr.at_most(fr.robust_risk(run.predictor, U, P), epsilon if true else epsilon / 4)


def one_hypothesis(U: Perturbation, h: Classifier, P: LabeledDistribution, true=True):
    return fr.roboost(lambda data: h, U, P, rounds=2).predictor == (
        fr.selective(h, U) if true else h
    )


def vote(hs: Hypotheses, P: LabeledDistribution, true=True):
    mean = sum(fr.risk(h, P) for h in hs) / len(hs)
    return fr.risk(fr.majority(hs), P) <= (2 * mean if true else mean)


def records(U: Perturbation, W: Perturbation, h: Classifier, true=True):
    return Stage(h, U | W if true else W).robust() <= Stage(h, U).robust()


def from_the_empty_set(U: Perturbation, Rs: list[Region], true=True):
    images, sources = Region(U.space), Region(U.space, [])
    for R in Rs:
        images, sources = images | (U.image(R) if true else R), sources | R
    return images == U.image(sources)


def the_whole_space(U: Perturbation, D: Distribution, true=True):
    return +D.mass(U.box(set())) + D.mass(U.diamond(U.space)) == D.mass(U.space if true else [])


def three_voters(hs: tuple[Classifier, Classifier, Classifier], D: Distribution, true=True):
    a, b, c = hs
    lost = (D.mass(fr.disagreement(fr.majority(hs), h)) for h in (a, b, c))
    return min(lost) <= Fraction(1, 3 if true else 4)


def counting_to_zero(U: Perturbation, R: Region, true=True):
    fr.assume(U.is_reflexive() or not true)
    return len(R - U.image(R)) == 0


def plain_floats(D: Distribution, R: Region, S: Region, true=True):
    fr.assume(D.mass(R) >= 0.75 and 0.25 >= D.mass(~S))  # noqa: SIM300
    return D.mass(R & S) > 0.5 or (true and D.mass(R & S) == 0.5)


def exact_in_the_ball(
    U: Perturbation, h: Classifier, c: Classifier, P: LabeledDistribution, true=True
):
    fr.assume((fr.robust_risk(c, U, P) if true else fr.risk(c, P)) == 0)
    return fr.exact_in_ball_risk(h, c, U, P.marginal()) == fr.robust_risk(h, U, P)


def relabeling(P: LabeledDistribution, c: Classifier, true=True):
    fr.assume(fr.risk(c, P) == 0 or not true)
    return P.marginal().labeled(c) == P


def conditioning(D: Distribution, c: Classifier, R: Region, true=True):
    fr.assume(D.mass(R) > 0)
    return D.labeled(c).given(R).marginal() == (D.given(R) if true else D)


def nothing_in_common(R: Region, S: Region, true=True):
    shared, rest = R & S, R - S
    fr.assume(shared == set() and set() != R)
    return rest == (R if true else set())


def a_mass_as_a_premise(D: Distribution, R: Region, true=True):
    fr.assume(D.mass(R if true else ~R))
    return bool(R)


def more_mass(U: Perturbation, D: Distribution, R: Region, true=True):
    fr.assume(U.is_reflexive() or not true)
    return D.mass(U.box(R)) <= D.mass(R) <= D.mass(U.diamond(R))


def some_mass(D: Distribution, R: Region, S: Region, true=True):
    return bool(R & D.support if true else R) == (D.mass(R & S) + D.mass(R - S) > 0)


def a_square(D: Distribution, R: Region, true=True):
    return (4 if true else 5) * D.mass(R) * D.mass(~R) <= 1


def duality(U: Perturbation, R: Region, true=True):
    return (U if true else U.inverse()).image(U.box(R)) <= R


CLAIMS = [theorem_1, one_hypothesis, vote, records, from_the_empty_set, the_whole_space]
CLAIMS += [three_voters, counting_to_zero, plain_floats, more_mass, some_mass, a_square, duality]
CLAIMS += [exact_in_the_ball, relabeling, conditioning, nothing_in_common, a_mass_as_a_premise]
