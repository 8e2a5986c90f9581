"""The lesson on RoBoost (BMSZ22, Algorithm 1 and Theorem 1)."""

import finite_robust as fr
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, as_set, differs, tried
from finite_robust.lessons.script import LessonScript, Objects, Own, Recipe, StepScript

_WORST = "fr.worst_barely_robust_learner(H, U, beta=beta, epsilon=eta)"
_FROM_CLASS = f"""
    eta = beta * epsilon / 2
    worst = {_WORST}
    def learner(data):
        "The least robust member that keeps the promise, or else the one with least robust risk."
        try:
            return worst(data)
        except fr.NotRealizableError:
            return fr.robust_erm(H, U)(data)
"""
_ONE_LABEL = """
    def learner(data):
        "Is robust for the heaviest label, at the cost of the others."
        heaviest = max(data.labels, key=lambda y: data.probability({y: X}))
        return fr.expand_label(fr.robust_bayes_classifier(U, data), U, heaviest)
"""


def _derive(own: Own) -> Recipe:
    return recipes.realizable(own) | {"learner": _FROM_CLASS if "H" in own else _ONE_LABEL}


def _ending(o: Objects) -> str:
    rounds, left = plural(len(o.run.rounds), "round"), o.run.rounds[-1].uncovered_mass
    return f"Here {f'mass {left}' if left else 'nothing'} is left uncovered after {rounds}."


def _promise(o: Objects) -> str:
    allowed = o.beta * o.epsilon / 2
    if o.least_robust >= o.beta and o.most_error <= allowed:
        return f"Here the learner kept its promise, so the risk had to be at most ε = {o.epsilon}."
    return (
        f"Here the learner did not keep the promise of robust mass {o.beta} and error {allowed} in "
        f"every round, so Theorem 1 does not guarantee ε = {o.epsilon}."
    )


def _judge_cover(o: Objects) -> Feedback:
    def fault(h: fr.Classifier, U: fr.Perturbation) -> str:
        G = fr.selective(h, U)
        safe = {x for x in U.space if all(G(z) == h(x) for z in U(x))}
        return differs(as_set(o.answer(h, U)), safe)

    return tried(o.answer, fault)


def _judge_cascade(o: Objects) -> Feedback:
    def fault(hs: list[fr.Classifier], U: fr.Perturbation, z: fr.Point) -> str:
        return differs(o.answer(list(hs), U, z), fr.cascade(hs, U)(z)) if hs else ""

    return tried(o.answer, fault)


SCRIPT = LessonScript(
    name="roboost",
    title="RoBoost: from robust on a fraction to robust almost everywhere",
    numbers={"beta": "beta = Fraction(1, 3)", "epsilon": "epsilon = Fraction(1, 10)"},
    takes=("learner",),
    defaults={
        "X": "X = fr.line(16)",
        "U": "U = fr.ball(X, 1)",
        "P": """
            c = fr.Classifier(X, "-----++++++-----")
            P = fr.uniform(X, [2, 3, 6, 9, 12, 13]).labeled(c)
        """,
        "learner": f"H, eta = fr.intervals(X), beta * epsilon / 2\nlearner = {_WORST}",
    },
    derive=_derive,
    parts=(
        StepScript(
            "The instance",
            """A barely robust learner promises little: on the data that it gets, an error of at
            most βε/2, and robustness to V = U⁻¹(U) on a fraction β of the mass. RoBoost turns that
            into a robust risk of at most ε. It is Algorithm 1 of "Boosting Barely Robust Learners",
            by Blum, Montasser, Shakhnarovich and Zhang.""",
            "fr.table(P=P, points=P.support).T",
            picture="fr.draw(U, P)",
        ),
        StepScript(
            "One round",
            """Round 0 calls the learner on P. Its answer h₀ covers the points where it is
            robust to V. From such an x the selective classifier G₀ cannot be silenced, and says
            h₀(x) whatever the adversary does. Elsewhere G₀ may say ⊥, which leaves the example to
            a later round. But a risk counts ⊥ as an error, so G₀ alone can look worse than h₀.""",
            """
            first = fr.roboost(learner, U, P, rounds=1, rng=0).rounds[0]
            h0, covered, G0 = first.hypothesis, first.robust_region, first.selective
            alone, silenced = fr.robust_risk(h0, U, P), fr.robust_risk(G0, U, P)
            fr.table(data=P.support, h0=h0, covered=covered, G0=G0).T
            """,
            lambda o: (
                f"Here h₀ covers mass {o.first.robust_mass}, and has natural risk {o.first.error} "
                f"and robust risk {o.alone}. With ⊥ as an error, G₀ has robust risk {o.silenced}."
            ),
            "fr.draw(U, P, h0=h0, covered=covered, G0=G0)",
        ),
        StepScript(
            "Train on what is left",
            """Each later round calls the learner on P, conditioned on the points that no round has
            covered yet. If each covers a fraction β of that, at most (1−β)ᵗ is left after t rounds.
            The run takes ⌈ln(2/ε)/β⌉ rounds, or stops when no mass is left.""",
            """
            run = fr.roboost(learner, U, P, beta=beta, epsilon=epsilon, rng=0)
            print("trained on", *(r.data.support for r in run.rounds[:4]))
            run
            """,
            _ending,
            'fr.draw(run, round="all")',
        ),
        StepScript(
            "The cascade",
            """The predictor asks G₀, G₁, ... in turn, and takes the first answer that is not ⊥. It
            is not a vote: a later stage is heard only where all the earlier ones abstain.""",
            """
            stages = {f"G{t}": r.selective for t, r in enumerate(run.rounds[:6])}
            risk = fr.robust_risk(run.predictor, U, P)
            fr.table(data=P.support, **stages, cascade=run.predictor).T
            """,
            lambda o: f"Here the cascade has robust risk {o.risk}, and h₀ alone had {o.alone}.",
            "fr.draw(U, P, cascade=run.predictor)",
        ),
        StepScript(
            "Why it works",
            """The cascade can lose an example in two ways: some round errs on it while it is still
            uncovered, or no round covers it. Adding up those masses bounds the robust risk. If
            each round covers β and errs on at most βε/2, each way costs at most ε/2 (Eq. 11 and
            Theorem 1). The picture starts from the risk of G₀, in which ⊥ is an error.""",
            """
            before = [1] + [r.uncovered_mass for r in run.rounds]
            erred = sum(mass * r.error for mass, r in zip(before, run.rounds))
            least_robust = min(r.robust_mass for r in run.rounds)
            most_error = max(r.error for r in run.rounds)
            print(risk, "≤", erred, "+", before[-1])
            print("least robust mass:", least_robust, " most error:", most_error)
            """,
            _promise,
            "fr.draw(run)",
        ),
    ),
    exercises=(
        Exercise(
            "Find what a round covers",
            """Give the points x from which the selective classifier says h(x), whatever the
            adversary does. Robustness to U is not enough.""",
            """
            def answer(h, U):
                return fr.robust_region(h, U)
            """,
            """
            def answer(h, U):
                return fr.robust_region(h, U.overlap())
            """,
            _judge_cover,
        ),
        Exercise(
            "Write the cascade",
            """The rounds gave the hypotheses `hs`. Give the label of the cascade at z, or
            `fr.ABSTAIN`. The function below takes a vote.""",
            """
            def answer(hs, U, z):
                return fr.majority([fr.selective(h, U) for h in hs])(z)
            """,
            """
            def answer(hs, U, z):
                said = [fr.selective(h, U)(z) for h in hs]
                return next((y for y in said if y is not fr.ABSTAIN), fr.ABSTAIN)
            """,
            _judge_cascade,
        ),
    ),
)
