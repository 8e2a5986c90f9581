"""The lesson on U⁻¹(U) and the selective classifier (BMSZ22, Eq. 2 to 4 and Lemma 3)."""

import finite_robust as fr
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, as_set, differs, tried
from finite_robust.lessons.script import LessonScript, Objects, StepScript


def _regions(o: Objects) -> str:
    only_U, only_V = len(o.Rob_U - o.Rob_V), len(o.Rob_V - o.Rob_U)
    if only_V:
        return (
            f"Here h is robust to V and not to U at {plural(only_V, 'point')}. That can happen "
            "only because some U(x) does not hold x."
        )
    if only_U:
        return f"Here h is robust to U and not to V at {plural(only_U, 'point')}."
    return "Here the two regions are the same."


def _judge_overlap(o: Objects) -> Feedback:
    def fault(U: fr.Perturbation, x: fr.Point) -> str:
        return differs(as_set(o.answer(U, x)), set(U.overlap()(x)))

    return tried(o.answer, fault)


def _judge_selective(o: Objects) -> Feedback:
    def fault(h: fr.Classifier, U: fr.Perturbation, z: fr.Point) -> str:
        return differs(o.answer(h, U, z), fr.selective(h, U)(z))

    return tried(o.answer, fault)


SCRIPT = LessonScript(
    name="overlap",
    title="Robustness to U⁻¹(U), and a classifier that knows when to abstain",
    defaults={
        "X": "X = fr.line(8)",
        "U": "U = fr.ball(X, 1)",
        "h": 'h = fr.Classifier(X, "----++++")',
        "P": """
            c = fr.Classifier(X, "-----+++")
            P = fr.uniform(X, [1, 2, 3, 6, 7]).labeled(c)
        """,
    },
    derive=recipes.attacked_classifier,
    any_adversary=True,
    parts=(
        StepScript(
            "The instance",
            """At test time we see a point z, and not the x that it came from. The suspects are
            U⁻¹(z), the points that the adversary can move to z. This lesson follows "Boosting
            Barely Robust Learners", by Blum, Montasser, Shakhnarovich and Zhang.""",
            "fr.table(U=U, suspects=U.inverse(), h=h, P=P)",
        ),
        StepScript(
            "Points that can be confused",
            """V = U⁻¹(U) relates two points if the adversary can move both to one z (Eq. 2). It is
            symmetric, whatever U is. For a ball of a metric it lies within the ball of twice the
            radius.""",
            """
            V = U.overlap()
            fr.table(U=U, V=V)
            """,
        ),
        StepScript(
            "Two robust regions",
            """h is robust to V at x if it gives x a label, and gives that label to every point that
            can be confused with x. If each U(x) holds x, this asks at least as much as robustness
            to U.""",
            """
            Rob_U, Rob_V = fr.robust_region(h, U), fr.robust_region(h, V)
            print("mass robust to U:", P.mass(Rob_U), " to V:", P.mass(Rob_V))
            fr.table(h=h, Rob_U=Rob_U, Rob_V=Rob_V).T
            """,
            _regions,
            "fr.draw(h, V=V, Rob_U=Rob_U)",
        ),
        StepScript(
            "The selective classifier",
            """G answers at z only if there are suspects and h gives them all one label. Otherwise
            it abstains, which is written ⊥ (Eq. 4). The true x is always a suspect, so the
            adversary can make G abstain, but cannot make it contradict h(x).""",
            """
            G = fr.selective(h, U)
            silent = G.region(fr.ABSTAIN)
            fr.table(h=h, G=G).T
            """,
            lambda o: f"Here G abstains at {len(o.silent)} of {plural(len(o.X), 'point')}.",
            "fr.draw(U, h=h, G=G)",
        ),
        StepScript(
            "Where G cannot be silenced",
            """Take a point x to which h gives a label. If h is robust to V at x, then G says h(x)
            on all of U(x): this is Lemma 3. If it is not, the adversary can silence G from x. That
            is why a booster asks for robustness to V. In the code, `U.diamond(R)` is the set of x
            that the adversary can move into R, and `~` is the complement.""",
            """
            answered = ~U.diamond(silent) - h.region(fr.ABSTAIN)
            print(answered)
            answered == Rob_V
            """,
        ),
        StepScript(
            "What abstaining buys",
            """Call an example fooled if the adversary can get a wrong label out of G, and not
            merely ⊥. Only an example on which h errs can be fooled. So the fooled mass is at most
            the natural risk of h, however large its robust risk is (Eq. 9).""",
            """
            wrong = {y: ~G.region(y) - silent for y in P.labels}
            fooled = P.probability({y: U.diamond(wrong[y]) for y in P.labels})
            print("G is fooled on:   ", fooled)
            print("natural risk of h:", fr.risk(h, P))
            print("robust risk of h: ", fr.robust_risk(h, U, P))
            """,
        ),
    ),
    exercises=(
        Exercise(
            "Write V",
            """Give the set V(x) of the points that can be confused with x. Two steps of the
            adversary are right for a ball, but not for every U. All the points are `U.space`.""",
            """
            def answer(U, x):
                return {w for z in U(x) for w in U(z)}
            """,
            """
            def answer(U, x):
                return {w for w in U.space if U(w) & U(x)}
            """,
            _judge_overlap,
        ),
        Exercise(
            "Write the selective classifier",
            """Give G(z): a label, or `fr.ABSTAIN`. The function below asks the wrong points.""",
            """
            def answer(h, U, z):
                labels = {h(x) for x in U(z)}
                return labels.pop() if len(labels) == 1 else fr.ABSTAIN
            """,
            """
            def answer(h, U, z):
                labels = {h(x) for x in U.space if z in U(x)}
                return labels.pop() if len(labels) == 1 else fr.ABSTAIN
            """,
            _judge_selective,
        ),
    ),
)
