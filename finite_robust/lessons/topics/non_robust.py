"""The lesson on Robustify the Non-Robust (MHS20, Algorithm 1 and Theorem 3.1)."""

from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Part, Script


def _has_rounds(o: Objects) -> bool:
    return bool(o.U.image(o.S.support))


def _dropping(o: Objects) -> str:
    rounds, kept = len(o.run.rounds), len(set(o.run.kept))
    dropped = f"drops {rounds - kept} of them" if kept < rounds else "drops none"
    return f"Here the outer loop takes {plural(rounds, 'round')}, and the final vote {dropped}."


def _guarantee(o: Objects) -> str:
    sizes = f"Here k = {o.run.compression_size} and m = {len(o.S):,}"
    if o.bound >= 1:
        return f"{sizes}, so the bound says nothing yet: it needs m well above k."
    return f"{sizes}. The bound applies if S was drawn independently from one distribution."


SCRIPT = Script(
    name="robustify",
    title="Robustify: robust learning from a learner that ignores the adversary",
    numbers={"seed": "seed = 0"},
    takes=("learner",),
    defaults={
        "X": "X = fr.line(20)",
        "U": "U = fr.ball(X, 1)",
        "S": """
            c = fr.Classifier(X, "------++++++++------")
            S = fr.uniform(X, fr.robust_region(c, U)).labeled(c).sample(1000, rng=0)
        """,
        "learner": 'learner = fr.worst_weak_learner(fr.intervals(X), error="1/3")',
    },
    derive=lambda own: recipes.realizable(own) | recipes.weak_learner(own),
    parts=(
        Part(
            "The instance",
            """The learner knows nothing of U. It promises only an error of at most 1/3 on the data
            that it gets. We want no robust loss on S, and a reason to trust that beyond S. This is
            Algorithm 1 of "Reducing Adversarially Robust Learning to Non-Robust PAC Learning", by
            Montasser, Hanneke and Srebro.""",
            "fr.table(U=U, S=S)",
        ),
        Part(
            "Inflate",
            """Replace each example (x, y) by all the (z, y) with z in U(x). A classifier has no
            robust loss on S exactly if it has no ordinary loss on this inflated set.""",
            """
            inflated = fr.inflate(U, S)
            fr.table(S=S, inflated=inflated)
            """,
            lambda o: (
                f"Here the distinct examples go from {len(list(o.S.items()))} to {len(o.inflated)}."
                if o.inflated
                else "Here every example has an empty U(x), so there is nothing to learn."
            ),
        ),
        Part(
            "Boost on the inflated set",
            """α-Boost on the inflated set gives a vote with no robust loss on S: this is
            ZeroRobustLoss. But it was trained on the perturbations of all of S, and a guarantee
            needs a few examples of S to determine it. The outer loop will see to that.""",
            """
            direct = fr.zero_robust_loss(learner, U, S, rng=seed)
            print(len(direct.rounds), "rounds give the vote", direct.predictor)
            print("robust risk on S:", fr.robust_risk(direct.predictor, U, S))
            """,
            picture="fr.draw(U, S, vote=direct.predictor)",
            when=_has_rounds,
        ),
        Part(
            "The outer loop",
            """Boost again, with ZeroRobustLoss as the weak learner. A round draws a few inflated
            points, projects them back to the examples L of S that they came from, and fits L
            robustly. It is tried again if that errs on over 1/3 of the weight. At the end the vote
            is sparsified: a round with 0 votes is dropped.""",
            """
            run = fr.robustify(learner, U, S, rng=seed)
            run
            """,
            _dropping,
            "fr.draw(run)",
            when=_has_rounds,
        ),
        Part(
            "Inside a round",
            """These are the draws of round 0, their projection L, and its hypothesis, which is
            itself a vote. It is right on all of U(x) for each example of L, and so on the
            draws.""",
            """
            first = run.rounds[0]
            fr.table(drawn=first.sample, L=first.projected, h0=first.hypothesis, S=S)
            """,
            lambda o: f"Here it errs on {o.first.error} of the inflated set.",
            "fr.draw(run, round=0)",
            when=_has_rounds,
        ),
        Part(
            "A few examples determine the vote",
            """Keep only the sets L of the rounds that vote. From them and a fixed seed, anyone with
            the learner and U can rebuild the predictor. That is a sample compression, of size k.
            With no robust loss on m independent examples, it bounds the robust risk on new ones
            with probability 1−δ (Lemma A.1 and Theorem 3.1).""",
            """
            again = [fr.zero_robust_loss(learner, U, L, rng=run.seed) for L in run.compression]
            rebuilt = fr.majority(inner.predictor for inner in again)
            bound = fr.bounds.robustify_risk(k=run.compression_size, m=len(S), delta="1/20")
            print("rebuilt:", rebuilt == run.predictor)
            print("robust risk on S:", fr.robust_risk(rebuilt, U, S))
            print(f"bound at δ = 1/20: about {float(bound):.3f}")
            for m in [10**4, 10**5]:
                later = fr.bounds.robustify_risk(k=run.compression_size, m=m, delta="1/20")
                print(f"the same k at m = {m:,} would give {float(later):.3f}")
            """,
            _guarantee,
            "fr.draw(U, S, vote=run.predictor)",
            when=_has_rounds,
        ),
    ),
)
