"""The lesson on learning with a mistake oracle (MHS20, Algorithm 3 and Theorem 4.4)."""

from finite_robust.errors import NotRealizableError
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Own, Part, Recipe, Script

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
    if o.least:
        raise NotRealizableError(
            "this lesson needs a member of H with no robust risk on P, as Theorem 4.4 does, and "
            f"the least is {o.least}. The lessons 'robust-risk' and 'roboost' take any data"
        )
    return f"Here H has {plural(len(o.H), 'member')}, and at least one has no robust risk."


def _luck(o: Objects) -> str:
    verdict = "within" if o.risk <= o.epsilon else "an unlucky run: above"
    return (
        f"Here {plural(o.run.learner_calls, 'update')} and {plural(o.run.draws, 'draw')} lead to "
        f"a robust risk of {o.risk}, which is {verdict} ε = {o.epsilon}."
    )


def _law_is_small(o: Objects) -> bool:
    """A history is a sequence of mistakes, and there are at most log₂|H| of them."""
    examples = len(list(o.P.items()))
    return bool(examples ** (len(o.H).bit_length() - 1) <= _MOST_HISTORIES and examples <= 32)


SCRIPT = Script(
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
        Part(
            "The instance",
            """Now the algorithm may not look at U. It can only hand a classifier to an attacker,
            and see what comes back. We assume that some member of the class H has no robust risk.
            This is Algorithm 3 of "Reducing Adversarially Robust Learning to Non-Robust PAC
            Learning", by Montasser, Hanneke and Srebro.""",
            """
            least = min(fr.robust_risks(H, U, P))
            fr.table(U=U, P=P)
            """,
            _realizable,
        ),
        Part(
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
        Part(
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
        Part(
            "Update until a streak",
            """Draw an example and ask the oracle. On an attack, update the learner and start
            counting again. Stop once a predictor survives L = ⌈ln(M/δ)/ε⌉ examples in a row. After
            M updates no mistake is left, so at most M·L draws are needed: none if M = 0.""",
            """
            def learn(rng):
                return fr.learn_with_mistake_oracle(
                    student, oracle, P, mistake_bound=M, epsilon=epsilon, delta=delta, rng=rng
                )

            run = learn(seed)
            risk = fr.robust_risk(run.predictor, U, P)
            run
            """,
            _luck,
            "fr.draw(run.predictor, U, P)",
        ),
        Part(
            "How often it fails",
            """A predictor with robust risk above ε survives L draws with probability at most
            (1−ε)ᴸ ≤ δ/M, and at most M such predictors are tested. So the run fails with
            probability at most δ (Theorem 4.4). `law` follows every branch of the same code, and
            gives that probability exactly.""",
            """
            law = fr.law(lambda rng: fr.robust_risk(learn(rng).predictor, U, P))
            failure = sum(chance for value, chance in law.items() if value > epsilon)
            print(f"it fails with probability about {float(failure):.3g}, and δ = {delta}")
            failure <= delta
            """,
            picture="fr.draw(law)",
            when=_law_is_small,
        ),
    ),
)
