"""The lesson on Robustify the Non-Robust (MHS20, Algorithm 1 and Theorem 3.1)."""

import finite_robust as fr
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, as_set, attacks_on, differs, tried
from finite_robust.lessons.script import LessonScript, Objects, StepScript


def _has_rounds(o: Objects) -> bool:
    return bool(o.U.image(o.S.support))


def _dropping(o: Objects) -> str:
    rounds, kept = len(o.run.rounds), len(set(o.run.kept))
    dropped = f"drops {rounds - kept} of them" if kept < rounds else "drops none"
    return f"Here the outer loop takes {plural(rounds, 'round')}, and the final vote {dropped}."


def _compression(o: Objects) -> str:
    kept = len({example for L in o.run.compression for example in L})
    return f"Here the sets L hold {kept} of the {plural(len(set(o.S)), 'different example')} of S."


def _guarantee(o: Objects) -> str:
    sizes = f"Here k = {o.run.compression_size} and m = {len(o.S):,}"
    if o.bound >= 1:
        return f"{sizes}, so the bound says nothing yet: it needs m well above k."
    return f"{sizes}. The bound applies if S was drawn independently from one distribution."


def _judge_inflation(o: Objects) -> Feedback:
    def fault(U: fr.Perturbation, S: fr.Sample) -> str:
        return differs(as_set(o.answer(U, S)), set(fr.inflate(U, S)))

    return tried(o.answer, fault)


def _judge_compression(o: Objects) -> Feedback:
    L = fr.Sample(o.X, o.answer)
    if len(L) > 2 or not set(L) <= set(o.S):
        return Feedback(False, "L must be at most two of the examples of S.", {"L": L, "S": o.S})
    h = o.rebuild(L)
    if fr.robust_risk(h, o.U, o.S):
        text = f"h is rebuilt from L, and has robust loss on S.\n{attacks_on(h, o.U, o.S)}"
        return Feedback(False, text, {"L": L, "h": h, "S": o.S})
    return Feedback(True, f"these two rebuild {h}, which has no robust loss on S.")


SCRIPT = LessonScript(
    name="robustify",
    title="Robustify: robust learning from a learner that ignores the adversary",
    numbers={"seed": "seed = 0"},
    takes=("learner",),
    defaults={
        "X": "X = fr.line(32)",
        "U": "U = fr.ball(X, 1)",
        "S": """
            c = fr.Classifier(X, 10 * "-" + 12 * "+" + 10 * "-")
            S = fr.uniform(X, fr.robust_region(c, U)).labeled(c).sample(1000, rng=0)
        """,
        "learner": 'learner = fr.worst_weak_learner(fr.intervals(X), error="1/3")',
    },
    derive=lambda own: recipes.realizable(own) | recipes.weak_learner(own),
    parts=(
        StepScript(
            "The instance",
            """The learner knows nothing of U. It promises only an error of at most 1/3 on the data
            that it gets. We want no robust loss on S, and a reason to trust that beyond S. This is
            Algorithm 1 of "Reducing Adversarially Robust Learning to Non-Robust PAC Learning", by
            Montasser, Hanneke and Srebro.""",
            'print("examples:", len(S), " different ones:", len(set(S)))',
            picture="fr.draw(U, S)",
        ),
        StepScript(
            "Inflate",
            """Replace each example (x, y) by all the (z, y) with z in U(x). A classifier has no
            robust loss on S exactly if it has no ordinary loss on this inflated set.""",
            """
            inflated = fr.inflate(U, S)
            fr.table(S=S.support, inflated=inflated.support).T
            """,
            lambda o: (
                f"Here the inflated set has {plural(len(o.inflated), 'different example')}."
                if o.inflated
                else "Here every example has an empty U(x), so there is nothing to learn."
            ),
        ),
        StepScript(
            "Boost on the inflated set",
            """α-Boost on the inflated set gives a vote with no robust loss on S: this is
            ZeroRobustLoss. But it was trained on the perturbations of all of S, and a guarantee
            needs a few examples of S to determine it. The outer loop will see to that.""",
            """
            direct = fr.zero_robust_loss(learner, U, S, rng=seed)
            print(len(direct.rounds), "rounds give the vote", direct.predictor)
            print("robust risk on S:", fr.robust_risk(direct.predictor, U, S))
            """,
            picture="fr.draw(direct)",
            when=_has_rounds,
        ),
        StepScript(
            "The outer loop",
            """Boost again, with ZeroRobustLoss as the weak learner. A round draws a few inflated
            points, projects them back to the examples L of S that they came from, and fits L
            robustly. If that errs on over 1/3 of the weight, it tries again, and may draw more. At
            the end a few of the rounds are enough to fit S, and the others are dropped.""",
            """
            run = fr.robustify(learner, U, S, rng=seed)
            print("rounds:", len(run.rounds), " those that vote:", run.kept)
            print("vote:", run.predictor)
            print("robust risk on S:", fr.robust_risk(run.predictor, U, S))
            """,
            _dropping,
            "fr.draw(run)",
            when=_has_rounds,
        ),
        StepScript(
            "Inside a round",
            """These are the draws of round 0, their projection L, and its hypothesis, which is
            itself a vote. It is right on all of U(x) for each example of L, and so on the
            draws.""",
            """
            first = run.rounds[0]
            print("drawn:", first.sample)
            print("L:    ", first.projected)
            print("h0:   ", first.hypothesis)
            """,
            lambda o: f"Here it errs on {o.first.error} of the inflated set.",
            'fr.draw(run, view="inflation", round=0)',
            when=_has_rounds,
        ),
        StepScript(
            "A few examples determine the vote",
            """Keep only the sets L of the rounds that vote. From them and a fixed seed, anyone with
            the learner and U can rebuild the predictor. That is a sample compression. Its size k
            counts an example each time that it stands in a set L.""",
            """
            again = [
                fr.zero_robust_loss(learner, U, L, rng=run.seed).predictor
                for L in run.compression
            ]
            k = run.compression_size
            print("k =", k, " rebuilt:", fr.majority(again) == run.predictor)
            """,
            _compression,
            'fr.draw(run, view="compression")',
            when=_has_rounds,
        ),
        StepScript(
            "Why it generalizes",
            """There are only so many ways to pick k of m examples. So if k of them determine a
            predictor with no robust loss on all m, that is unlikely to be luck. With probability
            1−δ its robust risk is within the bound below (Lemma A.1 and Theorem 3.1).""",
            """
            bound = fr.bounds.robustify_risk(k=k, m=len(S), delta="1/20")
            print(f"bound at δ = 1/20: about {float(bound):.3f}")
            for m in [10**4, 10**5]:
                later = fr.bounds.robustify_risk(k=k, m=m, delta="1/20")
                print(f"the same k at m = {m:,} would give {float(later):.3f}")
            """,
            _guarantee,
            when=_has_rounds,
        ),
    ),
    exercises=(
        Exercise(
            "Write the inflated set",
            """Give the set of labeled points on which a classifier must be right, if it is to have
            no robust loss on S. The function below takes the labels from the wrong place.""",
            """
            def answer(U, S):
                reached = {z for x, y in S for z in U(x)}
                return {(z, y) for z, y in S if z in reached}
            """,
            """
            def answer(U, S):
                return {(z, y) for x, y in S for z in U(x)}
            """,
            _judge_inflation,
        ),
        Exercise(
            "Compress by hand",
            """`rebuild` gives the shortest interval that is robustly right on the positive examples
            of L. Pick two examples of S from which it rebuilds a classifier that has no robust loss
            on S.""",
            """
            X = fr.line(10)
            U = fr.ball(X, 1)
            S = fr.Sample(X, [(0, -1), (3, 1), (4, 1), (5, 1), (6, 1), (9, -1)])

            def rebuild(L):
                inside = [z for x, y in L if y == 1 for z in U(x)] or [-1]
                low, high = min(inside), max(inside)
                return fr.Classifier(X, lambda z: 1 if low <= z <= high else -1)

            answer = [(0, -1), (4, 1)]
            """,
            "answer = [(3, 1), (6, 1)]",
            _judge_compression,
        ),
    ),
)
