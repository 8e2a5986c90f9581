"""The lesson on lower bounds (BMSZ22, Theorem 6; MHS20, Theorem 3.5 and Claim 4.2)."""

from fractions import Fraction

import finite_robust as fr
from finite_robust.core.arguments import read_collection
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback
from finite_robust.lessons.script import LessonScript, Objects, Own, Recipe, StepScript

_CUTS = """
    cuts = [len(X) * i // 8 for i in range(9)]
    H = fr.HypothesisClass(X, ["-" * cut + "+" * (len(X) - cut) for cut in cuts])
"""
_OF_MEMBERS = """
    # Some members each label some of the points where they are robust, if there are any.
    supports = {g: fr.robust_region(g, U) or ~g.region(fr.ABSTAIN) for g in H[:: len(H) // 16 + 1]}
    distributions = [
        fr.uniform(X, list(R)[:: len(R) // 32 + 1]).labeled(g) for g, R in supports.items() if R
    ]
"""
_MIXED = """\
    # One more has all their examples. It shows that 0 and −1 are meant as two labels.
    examples = {example: 1 for truth in distributions for example in truth}
    distributions.append(fr.LabeledDistribution.from_weights(X, examples))
"""
_RELABELED = """
    # The truth is P, or P with its labels rotated.
    labels = list(P.labels)
    turns = [dict(zip(labels, labels[i:] + labels[:i])) for i in range(len(labels))]
    distributions = [
        fr.LabeledDistribution(X, {(x, turn[y]): p for (x, y), p in P.items()}) for turn in turns
    ]
"""
_BEST_OF_EACH = """
    H = fr.HypothesisClass(X, [fr.robust_bayes_classifier(U, truth) for truth in distributions])
"""


def _derive(own: Own) -> Recipe:
    if "distributions" in own:
        return recipes.adversary(own) | {"H": _BEST_OF_EACH}
    if own.keys() & {"P", "S", "D"} or ("H" not in own and own.keys() & {"c", "h"}):
        truths = recipes.data(own) | {"distributions": _RELABELED, "H": _BEST_OF_EACH}
    else:
        both = "H" in own and {0, -1} <= set(own["H"].labels)
        truths = {"H": _CUTS, "distributions": _OF_MEMBERS + _MIXED * both}
    return recipes.adversary(own) | truths


def _price(o: Objects) -> str:
    free = o.risks[o.m]
    if o.proper > free:
        return f"Here answering from H raises the least risk from {free} to {o.proper}."
    return f"Here answering from H costs nothing: the least risk stays {free}."


def _judge_guess(o: Objects) -> Feedback:
    h = fr.Classifier(o.X, o.answer)
    truths = [P for P in o.gadget.distributions if P(*o.seen)]
    mean = sum(fr.robust_risk(h, o.U, P) for P in truths) / len(truths)
    if mean == fr.bayes_robust_risk(o.U, truths, 0):
        return Feedback(True, f"its mean robust risk is {mean}, and no classifier has less.")
    text = f"its mean robust risk on the truths P is {mean}, and less is possible."
    return Feedback(False, text, {"U": o.U, "h": h, "P": truths})


def _judge_truths(o: Objects) -> Feedback:
    truths = [fr.LabeledDistribution(o.X, P) for P in read_collection(o.answer, "the answer")]
    for P in truths:
        if fr.robust_risk(fr.robust_bayes_classifier(o.U, P), o.U, P):
            return Feedback(False, "no classifier is robustly right on P.", {"U": o.U, "P": P})
    least = fr.bayes_robust_risk(o.U, truths, 1)
    text = f"the best learner has an expected robust risk of {least}."
    passed = least >= Fraction(1, 8)
    return Feedback(passed, text, {} if passed else {"U": o.U, "P": truths})


SCRIPT = LessonScript(
    name="lower-bounds",
    title="What no learner can do",
    numbers={"k": "k = 3", "m": "m = 3"},
    takes=("distributions",),
    defaults={
        "U": """
            family = fr.constructions.barely_is_not_enough(k)
            U, H, distributions = family.U, family.concepts, family.distributions
        """,
        "X": "X = U.space",
    },
    derive=_derive,
    parts=(
        StepScript(
            "The instance",
            """A lower bound must defeat every learner at once. So fix a list of distributions, draw
            the truth from it uniformly, and show the learner m examples. What it cannot do on
            average, it cannot do on some distribution of the list.""",
            """
            print(len(distributions), "distributions; the first and the last:")
            first, last = distributions[0], distributions[-1]
            seen = first.support | last.support
            fr.table(first=first, last=last, points=seen).T
            """,
            picture="fr.draw(U, first=first, last=last)",
        ),
        StepScript(
            "The best learner",
            """The best learner weighs each distribution by how well it explains the sample, and
            answers with a classifier of least robust risk under that mixture. On a finite space its
            expected robust risk can be computed exactly. No learner has less, and more examples
            never raise it.""",
            """
            risks = [fr.bayes_robust_risk(U, distributions, n) for n in range(m + 1)]
            for n, risk in enumerate(risks):
                print(f"m = {n}: {risk}")
            """,
            lambda o: (
                f"Here every learner that sees {plural(o.m, 'example')} has an expected robust "
                f"risk of at least {o.risks[-1]} on some distribution of the list."
            ),
        ),
        StepScript(
            "Barely robust for U is not enough",
            """Take k pairs of points x⁺ and x⁻ that share a perturbation z, and let the truth use
            one point of each pair. On an unseen pair the label of z is a coin toss, so the least
            risk is ½(1−1/k)ᵐ. Yet for large k, guessing is very likely robust to U on nearly half
            of the mass. So RoBoost has to ask for U⁻¹(U). This is our reconstruction of Theorem 6
            of "Boosting Barely Robust Learners".""",
            """
            gadget = fr.constructions.barely_is_not_enough(k)
            exact = fr.bayes_robust_risk(gadget.U, gadget.distributions, m)
            print(exact, "=", fr.bounds.gadget_risk(k=k, m=m))
            guessing = fr.constructions.guessing_confidence
            for pairs in [10, 100]:
                chance = guessing(k=pairs, m=m, beta="2/5")
                print(f"k = {pairs}: robust on 2/5 with chance {float(chance):.4f}")
            """,
            picture="fr.draw(gadget)",
        ),
        StepScript(
            "Proper learners can fail",
            """A proper learner must answer with a member of the class. Here is a trap for it, after
            Montasser, Hanneke and Srebro (2019). Take 6 positive points. Each member can be
            attacked at 2 of them, and the truth is uniform on the other 4 for some member. Two
            examples do not tell which 2 points are missing, so a proper learner must guess. The
            constant + is never attacked, but it is not a member. The class has VC dimension 1.""",
            """
            trap = fr.constructions.proper_learning_fails(m=2)
            truths = trap.distributions
            inside = fr.bayes_robust_risk(trap.U, truths, 2, among=trap.concepts)
            outside = fr.bayes_robust_risk(trap.U, truths, 2)
            print("best proper learner:", inside, " best learner:", outside)
            """,
            picture="fr.draw(trap)",
        ),
        StepScript(
            "The price of being proper",
            """That is why the boosters answer with a cascade or a vote, which need not be a member
            of the class. Does it matter on the instance of step 0, with its class H?""",
            """
            proper = fr.bayes_robust_risk(U, distributions, m, among=H)
            print("best proper learner:", proper, " best learner:", risks[m])
            """,
            _price,
        ),
        StepScript(
            "A learner that gives little away",
            """Theorem 3.5 of "Reducing Adversarially Robust Learning to Non-Robust PAC Learning"
            says that a reduction needs about log |U| calls to its learner. In this small copy of
            its construction, the learner answers with the first hypothesis that is accurate enough.
            Each has a quarter of the mistakes of the one before, and robust risk 1 until none is
            left. The game shows the idea, and does not prove the bound.""",
            """
            game = fr.constructions.many_learner_calls(epsilon="1/2", T=2, rng=0)
            for g in game.hypotheses:
                mistakes = len(fr.disagreement(g, game.target))
                robust = fr.robust_risk(g, game.U, game.P)
                print(mistakes, "mistakes, robust risk", robust)
            """,
            picture="fr.draw(game)",
        ),
        StepScript(
            "An oracle that gives little away",
            """In Claim 4.2 of that paper, 2k points are split in secret between the sets U(x) of
            two examples, so |U| = k + 1. An attack by the mistake oracle reveals the side of one
            point. With the oracle alone, the best strategy needs k calls in the worst case: linear
            in |U|, and not logarithmic.""",
            """
            hidden = fr.constructions.many_oracle_calls(k, rng=0)
            calls = fr.constructions.oracle_game_value(k)
            print("the best strategy needs", calls, "calls")
            hidden.play(fr.constructions.ask_for_each_point)
            """,
            picture="fr.draw(hidden)",
        ),
    ),
    exercises=(
        Exercise(
            "Be the best learner",
            """There are two pairs, and you have seen one example. Two truths remain, equally
            likely. Label the six points, in the order x⁺, x⁻, z of each pair, so that the mean
            robust risk is least.""",
            """
            gadget = fr.constructions.barely_is_not_enough(2)
            U, X = gadget.U, gadget.U.space
            seen = ("x-", 0), -1
            answer = "+-++-+"
            """,
            'answer = "+--+-+"',
            _judge_guess,
        ),
        Exercise(
            "Prove a lower bound",
            """List distributions that are each robustly realizable, and on which every learner that
            sees one example has an expected robust risk of at least 1/8. One example gives away
            the two below.""",
            """
            X = fr.line(4)
            U = fr.ball(X, 1)
            answer = [{(3, "+"): 1}, {(3, "-"): 1}]
            """,
            'answer = [{(0, "+"): "1/2", (3, y): "1/2"} for y in "+-"]',
            _judge_truths,
        ),
    ),
)
