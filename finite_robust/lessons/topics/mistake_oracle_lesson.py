"""The lesson on learning with a mistake oracle (MHS20, Algorithm 3 and Theorem 4.4)."""

import finite_robust as fr
from finite_robust.core.arguments import read_collection
from finite_robust.errors import NotRealizableError
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, shown, tried
from finite_robust.lessons.script import LessonScript, Objects, Own, Recipe, StepScript

_SPLICES = """
    # Each member agrees with the best classifier up to some point, and is constant after it.
    best = fr.robust_bayes_classifier(U, P)
    splices = []
    for start in (fr.Region(X, list(X)[: len(X) * i // 8]) for i in range(9)):
        parts = {y: best.region(y) & start for y in P.labels}
        splices += [fr.Classifier.from_regions({**parts, y: parts[y] | ~start}) for y in parts]
    H = fr.HypothesisClass(X, splices)
"""
_MOST_HISTORIES = 10**4


def _derive(own: Own) -> Recipe:
    return recipes.realizable(own) | {"H": _SPLICES}


def _realizable(o: Objects) -> str:
    if least := min(fr.robust_risks(o.H, o.U, o.P)):
        raise NotRealizableError(
            "this lesson needs a member of H with no robust risk on P, as Theorem 4.4 does, and "
            f"the least is {least}. The lessons 'robust-risk' and 'roboost' take any data"
        )
    return f"Here H has {plural(len(o.H), 'member')}, and at least one has no robust risk."


def _luck(o: Objects) -> str:
    risk = fr.robust_risk(o.run.predictor, o.U, o.P)
    verdict = "within" if risk <= o.epsilon else "an unlucky run: above"
    return (
        f"Here {plural(o.run.learner_calls, 'update')} and {plural(o.run.draws, 'draw')} lead to "
        f"a robust risk of {risk}, which is {verdict} ε = {o.epsilon}."
    )


def _law_is_small(o: Objects) -> bool:
    """A history is a sequence of mistakes, and there are at most log₂|H| of them."""
    examples = len(list(o.P.items()))
    return bool(examples ** (len(o.H).bit_length() - 1) <= _MOST_HISTORIES and examples <= 32)


def _judge_oracle(o: Objects) -> Feedback:
    def fault(h: fr.Classifier, U: fr.Perturbation, x: fr.Point) -> str:
        for y in -1, 1:
            z, attacks = o.answer(h, U, x, y), [z for z in U(x) if h(z) != y]
            if z not in (attacks or [None]):
                right = f"one of {set(attacks)}" if attacks else "None"
                return f"for y = {y} it gives {shown(z)}, and should give {right}."
        return ""

    return tried(o.answer, fault)


def _judge_teacher(o: Objects) -> Feedback:
    student, mistakes, easy = fr.Halving(o.H), 0, None
    for example in read_collection(o.answer, "the answer"):
        [(x, y)] = fr.Sample(o.X, [example])
        if all(h(x) != y for h in student.H):
            text = f"H is what is left of the class, and no member agrees with {x, y}."
            return Feedback(False, text, {"H": student.H})
        if student.predictor(x) != y:
            mistakes += 1
        elif easy is None:
            easy = f"It is right on {x, y}, by the vote of the members H that are left.", student
        student = student.update(x, y)
    if mistakes == 3:
        return Feedback(True, "it makes 3 mistakes, and no list can force more.")
    why, then = easy or ("The list ends too soon: the members H are left.", student)
    instance = {"H": then.H, "vote": then.predictor}
    return Feedback(False, f"it makes {plural(mistakes, 'mistake')}. {why}", instance)


SCRIPT = LessonScript(
    name="mistake-oracle",
    title="Learning from an attacker, without knowing U",
    numbers={
        "epsilon": "epsilon = Fraction(1, 10)",
        "delta": "delta = Fraction(1, 4)",
        "seed": "seed = 0",
    },
    defaults={
        "X": "X = fr.line(16)",
        "U": "U = fr.ball(X, 1)",
        "H": "H = fr.thresholds(X)",
        "P": """
            c = fr.Classifier(X, "--++++++++++++++")
            P = fr.Distribution.from_weights(X, {0: 1, 3: 1, 5: 3, 8: 3}).labeled(c)
        """,
    },
    derive=_derive,
    parts=(
        StepScript(
            "The instance",
            """Now the algorithm may not look at U. It can only hand a classifier to an attacker,
            and see what comes back. We assume that some member of the class H has no robust risk.
            This is Algorithm 3 of "Reducing Adversarially Robust Learning to Non-Robust PAC
            Learning", by Montasser, Hanneke and Srebro.""",
            "fr.table(P=P, points=P.support).T",
            _realizable,
        ),
        StepScript(
            "An online learner",
            """Halving predicts by a majority of the members that have been right so far. A mistake,
            or a tie, removes at least half of them. So it makes at most M = ⌊log₂|H|⌋ mistakes on
            examples that some member labels, even if an adversary picks them.""",
            """
            student = fr.Halving(H)
            M = fr.bounds.halving_mistakes(len(H))
            print("first predictor:", student.predictor, " M =", M)
            """,
        ),
        StepScript(
            "The mistake oracle",
            """Given a classifier and an example (x, y), the oracle returns a z in U(x) that does
            not get the label y, or None if there is none (Definition 4.1). A member of H with no
            robust risk gives z the label y. So (z, y) is a fair example for the online learner,
            and one of its M mistakes.""",
            """
            oracle = fr.mistake_oracle(U)
            for (x, y), mass in list(P.items())[:12]:
                print((x, y), "→", repr(oracle(student.predictor, x, y)))
            """,
            picture="fr.draw(student.predictor, U, P)",
        ),
        StepScript(
            "Update until a streak",
            """Draw an example and ask the oracle. On an attack, update the learner and start
            counting again. Stop once a predictor survives L = ⌈ln(M/δ)/ε⌉ examples in a row. After
            M updates no mistake is left, so at most M·L draws are needed: none if M = 0.""",
            """
            sizes = {"mistake_bound": M, "epsilon": epsilon, "delta": delta}
            learn = fr.learn_with_mistake_oracle
            run = learn(student, oracle, P, **sizes, rng=seed)
            run
            """,
            _luck,
            "fr.draw(run, U, P)",
        ),
        StepScript(
            "How often it fails",
            """A predictor with robust risk above ε survives L draws with probability at most
            (1−ε)ᴸ ≤ δ/M, and at most M such predictors are tested. So the run fails with
            probability at most δ (Theorem 4.4). `law` follows every branch of the same code, and
            gives that probability exactly.""",
            """
            def final_risk(rng):
                run = learn(student, oracle, P, **sizes, rng=rng)
                return fr.robust_risk(run.predictor, U, P)

            law = fr.law(final_risk)
            failure = sum(chance for risk, chance in law.items() if risk > epsilon)
            print(f"the chance to fail is about {float(failure):.3g}; δ = {delta}")
            failure <= delta
            """,
            picture="fr.draw(law)",
            when=_law_is_small,
        ),
    ),
    exercises=(
        Exercise(
            "Write the oracle",
            """Give a point of U(x) at which h does not say y, or None if there is none. The
            function below looks for a change of mind, which is not the same.""",
            """
            def answer(h, U, x, y):
                return next((z for z in U(x) if h(z) != h(x)), None)
            """,
            """
            def answer(h, U, x, y):
                return next((z for z in U(x) if h(z) != y), None)
            """,
            _judge_oracle,
        ),
        Exercise(
            "Make Halving err",
            """H has 8 members, so Halving makes at most 3 mistakes. List examples that force all 3.
            Some member must agree with all of them. A tie counts as a mistake.""",
            """
            X = fr.line(7)
            H = fr.thresholds(X)
            answer = [(0, -1), (6, 1), (1, 1)]
            """,
            "answer = [(3, 1), (1, 1), (0, 1)]",
            _judge_teacher,
        ),
    ),
)
