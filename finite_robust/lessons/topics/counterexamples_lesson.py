"""The lesson on testing a conjecture: counterexamples, proofs and premises."""

import finite_robust as fr
from finite_robust.core.arguments import expect
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, tried
from finite_robust.lessons.script import LessonScript, Objects, Own, Recipe, StepScript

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
    if o.bench.status == "fails":
        return "Here it is false already. A smaller instance will show more clearly why."
    return "Here it is true. One instance is no proof."


def _judge_counterexample(o: Objects) -> Feedback:
    U = fr.Perturbation(o.answer) if isinstance(o.answer, dict) else o.answer
    bench = fr.explore(o.conjecture, U=expect(U, fr.Perturbation, "the answer"))
    if bench.status == "fails":
        return Feedback(True, f"the conjecture fails on it.\n{bench.why}")
    text = "the conjecture holds on it." if bench.status == "holds" else bench.why
    return Feedback(False, text, {"U": U, "V": U.overlap()})


def _judge_premise(o: Objects) -> Feedback:
    def fault(U: fr.Perturbation) -> str:
        # The empty region is the hardest: box and diamond differ there if they do anywhere.
        stuck = U.box(U.space.nothing())
        if (allowed := o.answer(U)) is None:
            return "it gives None, and should give True or False."
        if allowed and stuck:
            return f"it lets this U in, but for R = ∅ the box is {stuck} and the diamond is ∅."
        return (
            "" if allowed or stuck else "it keeps this U out, though the inclusion holds for all R."
        )

    return tried(o.answer, fault)


SCRIPT = LessonScript(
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
        StepScript(
            "The instance",
            """Conjectures come from examples. Compare the points where h is robust to U with those
            where it is robust to V = U⁻¹(U), which relates the points that share a perturbation.
            Is the first region always inside the second?""",
            """
            Rob_U, Rob_V = fr.robust_region(h, U), fr.robust_region(h, U.overlap())
            fr.table(U=U, h=h, Rob_U=Rob_U, Rob_V=Rob_V)
            """,
        ),
        StepScript(
            "Write it down",
            """A claim is a function that returns whether it holds. Its annotations say what it
            ranges over, and `assume` states a premise. `explore` tries it on our instance, and
            again after each edit, such as `bench["U"] = ...`. In a notebook, show `bench`
            and click on it.""",
            """
            def conjecture(U: fr.Perturbation, h: fr.Classifier):
                fr.assume(U.is_reflexive(), "reflexive")
                return fr.robust_region(h, U) <= fr.robust_region(h, U.overlap())

            bench = fr.explore(conjecture, U=U, h=h)
            bench.status
            """,
            _on_ours,
        ),
        StepScript(
            "A smallest counterexample",
            """`check` searches all finite spaces, smallest first. Two points are
            enough: one cannot be moved, so it is robust to U, but a point with the other label can
            be moved onto it.""",
            """
            verdict = fr.check(conjecture, effort="short")
            verdict
            """,
            picture="fr.draw(verdict)",
        ),
        StepScript(
            "See why, and keep it",
            """The verdict says why the claim fails there. Its counterexample is made of ordinary
            objects, which you can print as source for a test, or edit with `verdict.explore()`.""",
            """
            print(verdict.why)
            print(verdict.to_python())
            """,
        ),
        StepScript(
            "Repair it",
            """Turn the inclusion around, and ask for a symmetric U to be safe. Now a solver finds a
            proof. "Proved" covers every finite space, for two labels. A search that merely finds
            nothing is called "unrefuted" or "sampled". To read the proof, print `proof.proof`.""",
            """
            def converse(U: fr.Perturbation, h: fr.Classifier):
                fr.assume(U.is_reflexive(), "reflexive")
                fr.assume(U.is_symmetric(), "symmetric")
                return fr.robust_region(h, U.overlap()) <= fr.robust_region(h, U)

            proof = fr.check(converse, effort="short")
            print(proof.outcome)
            """,
        ),
        StepScript(
            "Which premises does it need?",
            """Drop each premise in turn, and check again. Symmetry was never needed. Reflexivity
            is: it puts U(x) inside V(x).""",
            """
            premises = fr.check_premises(converse, effort="short")
            premises
            """,
        ),
        StepScript(
            "Your claim",
            """The same call takes any claim. The second line of a verdict says how far the search
            went, and the verdict means no more than that.""",
            """
            yours = fr.check(claim, effort="short")
            yours
            """,
            lambda o: _MEANINGS[o.yours.outcome],
            when=lambda o: hasattr(o, "claim"),
        ),
    ),
    exercises=(
        Exercise(
            "Build a counterexample",
            """If x can be confused with y, and y with z, can x be confused with z? Give a reflexive
            U on which that fails.""",
            """
            def conjecture(U: fr.Perturbation):
                fr.assume(U.is_reflexive(), "reflexive")
                V = U.overlap()
                return all(V(y) <= V(x) for x in U.space for y in V(x))

            answer = fr.Perturbation({0: [0, 1], 1: [1], 2: [2]})
            """,
            "answer = fr.Perturbation({0: [0], 1: [0, 1, 2], 2: [2]})",
            _judge_counterexample,
        ),
        Exercise(
            "Find the weakest premise",
            """`U.box(R)` holds the x with all of U(x) in R, and `U.diamond(R)` those with some of
            U(x) in R. For exactly which U is the box of every R inside its diamond? The premise
            below is enough, but asks for too much.""",
            """
            def answer(U):
                return U.is_reflexive()
            """,
            """
            def answer(U):
                return all(U(x) for x in U.space)
            """,
            _judge_premise,
        ),
    ),
)
