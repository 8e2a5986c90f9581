"""The lesson on U⁻¹(U) and the selective classifier (BMSZ22, Eq. 2 to 4 and Lemma 3)."""

from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Part, Script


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


SCRIPT = Script(
    name="overlap",
    title="Robustness to U⁻¹(U), and a classifier that knows when to abstain",
    defaults={
        "X": "X = fr.line(10)",
        "U": "U = fr.ball(X, 1)",
        "h": 'h = fr.Classifier(X, "----++++++")',
        "P": 'P = fr.uniform(X, [1, 2, 3, 7, 8, 9]).labeled(fr.Classifier(X, "-----+++++"))',
    },
    derive=recipes.attacked_classifier,
    any_adversary=True,
    parts=(
        Part(
            "The instance",
            """At test time we see a point z, and not the x that it came from. The suspects are
            U⁻¹(z), the points that the adversary can move to z. This lesson follows "Boosting
            Barely Robust Learners", by Blum, Montasser, Shakhnarovich and Zhang.""",
            "fr.table(U=U, suspects=U.inverse(), h=h, P=P)",
        ),
        Part(
            "Points that can be confused",
            """V = U⁻¹(U) relates two points if the adversary can move both to one z (Eq. 2). It is
            symmetric, whatever U is. For a ball of a metric it lies within the ball of twice the
            radius.""",
            """
            V = U.overlap()
            fr.table(U=U, V=V)
            """,
        ),
        Part(
            "Two robust regions",
            """h is robust to V at x if it gives x a label, and gives that label to every point that
            can be confused with x. If each U(x) holds x, this asks at least as much as robustness
            to U.""",
            """
            Rob_U, Rob_V = fr.robust_region(h, U), fr.robust_region(h, V)
            print("mass robust to U:", P.mass(Rob_U), " to V:", P.mass(Rob_V))
            fr.table(h=h, Rob_U=Rob_U, Rob_V=Rob_V)
            """,
            _regions,
            "fr.draw(h, V=V, Rob_U=Rob_U)",
        ),
        Part(
            "The selective classifier",
            """G answers at z only if there are suspects and h gives them all one label. Otherwise
            it abstains, which is written ⊥ (Eq. 4). The true x is always a suspect, so the
            adversary can make G abstain, but cannot make it contradict h(x).""",
            """
            G = fr.selective(h, U)
            silent = G.region(fr.ABSTAIN)
            fr.table(suspects=U.inverse(), h=h, G=G)
            """,
            lambda o: f"Here G abstains at {len(o.silent)} of {plural(len(o.X), 'point')}.",
            "fr.draw(U, h=h, G=G)",
        ),
        Part(
            "Where G cannot be silenced",
            """Take a point x to which h gives a label. If h is robust to V at x, then G says h(x)
            on all of U(x): this is Lemma 3. If it is not, the adversary can silence G from x. That
            is why a booster asks for robustness to V.""",
            """
            answered = ~U.diamond(silent) - h.region(fr.ABSTAIN)
            print(answered)
            answered == Rob_V
            """,
        ),
        Part(
            "What abstaining buys",
            """Call an example fooled if the adversary can get a wrong label out of G, and not
            merely ⊥. Only an example on which h errs can be fooled. So the fooled mass is at most
            the natural risk of h, however large its robust risk is (Eq. 9).""",
            """
            fooled = P.probability({y: U.diamond(~G.region(y) - silent) for y in P.labels})
            print("G is fooled on:   ", fooled)
            print("natural risk of h:", fr.risk(h, P))
            print("robust risk of h: ", fr.robust_risk(h, U, P))
            """,
        ),
    ),
)
