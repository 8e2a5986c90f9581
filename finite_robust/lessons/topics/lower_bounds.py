"""The lesson on lower bounds (BMSZ22, Theorem 6; MHS20, Theorem 3.5 and Claim 4.2)."""

from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Own, Part, Recipe, Script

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
        return f"On our instance, answering from H raises the least risk from {free} to {o.proper}."
    return f"On our instance, answering from H costs nothing: the least risk stays {free}."


SCRIPT = Script(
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
        Part(
            "The instance",
            """A lower bound must defeat every learner at once. So fix a list of distributions, draw
            the truth from it uniformly, and show the learner m examples. What it cannot do on
            average, it cannot do on some distribution of the list.""",
            """
            print(len(distributions), "distributions; here are the first and the last")
            fr.table(U=U, first=distributions[0], last=distributions[-1])
            """,
        ),
        Part(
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
        Part(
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
            for pairs in [10, 100, 1000]:
                chance = fr.constructions.guessing_confidence(k=pairs, m=m, beta="2/5")
                print(f"k = {pairs}: robust on 2/5 with probability about {float(chance):.3f}")
            """,
            picture="fr.draw(gadget.concepts[0], gadget.U, gadget.distributions[-1])",
        ),
        Part(
            "Proper learners can fail",
            """A proper learner must answer with a member of the class. In the trap below, after
            Montasser, Hanneke and Srebro (2019), the class has VC dimension 1. From 2 examples
            every proper learner has an expected robust risk above 1/4, and an improper one has 0.
            A cascade or a vote need not be a member of the class.""",
            """
            trap = fr.constructions.proper_learning_fails(m=2)
            inside = fr.bayes_robust_risk(trap.U, trap.distributions, 2, among=trap.concepts)
            outside = fr.bayes_robust_risk(trap.U, trap.distributions, 2)
            print("the trap:     proper", inside, " any", outside)
            proper = fr.bayes_robust_risk(U, distributions, m, among=H)
            print("our instance: proper", proper, " any", risks[m])
            """,
            _price,
        ),
        Part(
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
                print(f"{mistakes} mistakes, robust risk {fr.robust_risk(g, game.U, game.P)}")
            """,
        ),
        Part(
            "An oracle that gives little away",
            """In Claim 4.2 of that paper, 2k points are split in secret between the sets U(x) of
            two examples, so |U| = k + 1. An attack by the mistake oracle reveals the side of one
            point. With the oracle alone, the best strategy needs k calls in the worst case: linear
            in |U|, and not logarithmic.""",
            """
            hidden = fr.constructions.many_oracle_calls(k, rng=0)
            print("calls that the best strategy needs:", fr.constructions.oracle_game_value(k))
            hidden.play(fr.constructions.ask_for_each_point)
            """,
        ),
    ),
)
