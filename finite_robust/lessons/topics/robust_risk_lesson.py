"""The lesson on natural and robust risk."""

import finite_robust as fr
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, attacks_on, differs, tried
from finite_robust.lessons.script import LessonScript, Objects, StepScript


def _against_natural(o: Objects) -> str:
    if o.robust > o.error:
        return f"Here the adversary raises the risk from {o.error} to {o.robust}."
    if o.robust == o.error:
        return f"Here the two risks are equal: both are {o.robust}."
    return (
        f"Here the robust risk {o.robust} is below the natural risk {o.error}. That can happen "
        "only because some U(x) does not hold x."
    )


def _room(o: Objects) -> str:
    gain = "h is already optimal" if o.least == o.robust else f"h has {o.robust}"
    if o.least == 0:
        return f"Here the data is robustly realizable: the least robust risk is 0, and {gain}."
    return f"Here some examples conflict: no classifier gets below {o.least}, and {gain}."


def _judge_risk(o: Objects) -> Feedback:
    def fault(h: fr.Classifier, U: fr.Perturbation, P: fr.LabeledDistribution) -> str:
        return differs(o.answer(h, U, P), fr.robust_risk(h, U, P))

    return tried(o.answer, fault)


def _judge_defense(o: Objects) -> Feedback:
    h = fr.Classifier(o.X, o.answer)
    risk = fr.robust_risk(h, o.U, o.P)
    if risk == fr.robust_risk(fr.robust_bayes_classifier(o.U, o.P), o.U, o.P):
        return Feedback(True, f"its robust risk is {risk}, and no classifier has less.")
    text = f"its robust risk is {risk}, and less is possible.\n{attacks_on(h, o.U, o.P)}"
    return Feedback(False, text, {"U": o.U, "h": h, "P": o.P})


SCRIPT = LessonScript(
    name="robust-risk",
    title="An accurate classifier need not be robust",
    defaults={
        "X": "X = fr.line(8)",
        "U": "U = fr.ball(X, 1)",
        "h": 'h = fr.Classifier(X, "--++++++")',
        "P": 'P = fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))',
    },
    derive=recipes.attacked_classifier,
    any_adversary=True,
    parts=(
        StepScript(
            "The instance",
            """Nature draws an example (x, y) from P. An adversary then replaces x by any point z of
            the set U(x), and the classifier h sees only z. It should still answer y.""",
            "fr.table(U=U, h=h, P=P)",
        ),
        StepScript(
            "Natural risk",
            """With no adversary, h is judged at x itself. Its natural risk is the mass of the
            examples with h(x) ≠ y.""",
            """
            error = fr.risk(h, P)
            print(error)
            """,
            lambda o: f"Here h errs on mass {o.error}." if o.error else "Here h makes no error.",
        ),
        StepScript(
            "Robust risk",
            """The adversary wins on (x, y) if even one z in U(x) has h(z) ≠ y. The robust risk is
            the mass of those examples. `attacks` gives one such z for each of them.""",
            """
            robust = fr.robust_risk(h, U, P)
            print(robust)
            attacks = fr.attacks(h, U, P)
            attacks
            """,
            _against_natural,
            "fr.draw(h, U, P)",
        ),
        StepScript(
            "Where h is robust",
            """The robust region holds the points x at which h gives a label, and gives the same one
            to all of U(x). It does not depend on the data. An example that lies in it and is
            labeled correctly cannot be attacked. So the robust risk is at most the natural risk
            plus the mass outside the region.""",
            """
            Rob = fr.robust_region(h, U)
            print(robust, "≤", error, "+", P.mass(~Rob))
            fr.table(h=h, Rob=Rob, P=P).T
            """,
        ),
        StepScript(
            "The best that any classifier can do",
            """Two examples conflict if their labels differ and their sets U(x) meet: every
            classifier loses one of the two. The least robust risk is the least mass whose removal
            leaves no conflict. If that is 0, the data is called robustly realizable.""",
            """
            best = fr.robust_bayes_classifier(U, P)
            least = fr.robust_risk(best, U, P)
            fr.table(h=h, best=best, P=P).T
            """,
            _room,
            "fr.draw(U, P, best=best)",
        ),
    ),
    exercises=(
        Exercise(
            "Write the robust risk",
            """`P.items()` lists each example (x, y) with its mass. The function below adds up the
            natural risk. Make it give the robust risk, for any U.""",
            """
            def answer(h, U, P):
                return sum(mass for (x, y), mass in P.items() if h(x) != y)
            """,
            """
            def answer(h, U, P):
                lost = [(x, y) for x, y in P if any(h(z) != y for z in U(x))]
                return sum(P(x, y) for x, y in lost)
            """,
            _judge_risk,
        ),
        Exercise(
            "Beat the adversary",
            """Find a classifier with the least robust risk on this P. Which examples conflict, and
            which of them is the cheapest to give up?""",
            """
            X = fr.line(8)
            U = fr.ball(X, 1)
            weights = {(0, "-"): 2, (2, "+"): 3, (4, "-"): 2, (7, "+"): 1}
            P = fr.LabeledDistribution.from_weights(X, weights)
            answer = "-+++--++"
            """,
            'answer = "------++"',
            _judge_defense,
        ),
    ),
)
