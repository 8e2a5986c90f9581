"""The lesson on testing a conjecture: counterexamples, proofs and premises."""

from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Own, Part, Recipe, Script

_MEANINGS = {
    "proved": "The claim is true on every finite space, for its number of labels.",
    "unrefuted": "The claim survived every instance in that scope. That is no proof beyond it.",
    "sampled": "The claim survived the instances that were tried. That is no proof.",
    "refuted": "The claim is false: `yours.counterexample` holds the instance.",
    "vacuous": "No instance that was tried met the premises, so nothing was tested.",
    "inconclusive": "The search stopped early, and decided nothing.",
}


def _derive(own: Own) -> Recipe:
    return recipes.adversary(own) if "h" in own else recipes.attacked_classifier(own)


def _on_ours(o: Objects) -> str:
    if not o.U.is_reflexive():
        return "Here some U(x) does not hold x. The premise fails, so this instance tests nothing."
    if o.here.outcome == "refuted":
        return "Here it is false already. A smaller instance will show more clearly why."
    return "Here it is true. One instance is no proof."


SCRIPT = Script(
    name="counterexamples",
    title="From a conjecture to a counterexample or a proof",
    takes=("claim",),
    defaults={
        "X": "X = fr.line(6)",
        "U": "U = fr.Perturbation({x: [x - x % 2, x - x % 2 + 1] for x in X}, space=X)",
        "h": 'h = fr.Classifier(X, "---+++")',
    },
    derive=_derive,
    any_adversary=True,
    parts=(
        Part(
            "The instance",
            """Conjectures come from examples. Compare the points where h is robust to U with those
            where it is robust to V = U⁻¹(U), which relates the points that share a perturbation.
            Is the first region always inside the second?""",
            """
            Rob_U, Rob_V = fr.robust_region(h, U), fr.robust_region(h, U.overlap())
            fr.table(U=U, h=h, Rob_U=Rob_U, Rob_V=Rob_V)
            """,
        ),
        Part(
            "Write it down",
            """A claim is a function that returns whether it holds. Its annotations say what it
            ranges over, and `assume` states a premise. `over` tries it on instances that we
            list.""",
            """
            def conjecture(U: fr.Perturbation, h: fr.Classifier):
                fr.assume(U.is_reflexive(), "reflexive")
                return fr.robust_region(h, U) <= fr.robust_region(h, U.overlap())

            here = fr.check(conjecture, over={"U": [U], "h": [h]})
            here
            """,
            _on_ours,
        ),
        Part(
            "A smallest counterexample",
            """With no list, `check` searches all finite spaces, smallest first. Two points are
            enough: one cannot be moved, so it is robust to U, but a point with the other label can
            be moved onto it.""",
            """
            verdict = fr.check(conjecture)
            verdict
            """,
            picture="fr.draw(verdict)",
        ),
        Part(
            "Keep it",
            """A counterexample is made of ordinary objects. Call the claim on them to see it fail,
            or print them as source for a test.""",
            """
            print(verdict.to_python())
            conjecture(**verdict.counterexample)
            """,
        ),
        Part(
            "Repair it",
            """Turn the inclusion around, and ask for a symmetric U to be safe. Now a solver finds a
            proof. "Proved" covers every finite space, for two labels. A search that merely finds
            nothing is called "unrefuted" or "sampled".""",
            """
            def converse(U: fr.Perturbation, h: fr.Classifier):
                fr.assume(U.is_reflexive(), "reflexive")
                fr.assume(U.is_symmetric(), "symmetric")
                return fr.robust_region(h, U.overlap()) <= fr.robust_region(h, U)

            proof = fr.check(converse)
            proof
            """,
        ),
        Part(
            "Which premises does it need?",
            """Drop each premise in turn, and check again. Symmetry was never needed. Reflexivity
            is: it puts U(x) inside V(x).""",
            """
            premises = fr.check_premises(converse)
            premises
            """,
        ),
        Part(
            "Your claim",
            """The same call takes any claim. The second line of a verdict says how far the search
            went, and the verdict means no more than that.""",
            """
            yours = fr.check(claim)
            yours
            """,
            lambda o: _MEANINGS[o.yours.outcome],
            when=lambda o: hasattr(o, "claim"),
        ),
    ),
)
