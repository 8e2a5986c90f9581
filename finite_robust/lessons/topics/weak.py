"""The lesson on α-Boost and sparsification (MHS20, Lemmas 3.3 and 3.4)."""

from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.script import Objects, Part, Script


def _shrinking(o: Objects) -> str:
    if len(o.few) < len(o.votes):
        return f"Here a vote of {len(o.few)} does the work of {len(o.votes)}."
    return "Here no smaller vote was found, so the whole one is kept."


SCRIPT = Script(
    name="alpha-boost",
    title="α-Boost: a majority of weak hypotheses makes no mistake",
    numbers={"seed": "seed = 0"},
    takes=("learner",),
    defaults={
        "X": "X = fr.line(7)",
        "S": 'S = fr.Sample(X, enumerate("--+++--"))',
        "learner": 'learner = fr.worst_weak_learner(fr.intervals(X), error="1/3")',
    },
    derive=lambda own: recipes.data(own) | recipes.weak_learner(own),
    parts=(
        Part(
            "The instance",
            """A weak learner promises an error of at most 1/3, however the examples of S are
            weighted. α-Boost turns that into a vote that is right on all of S. There is no
            adversary yet. We follow "Reducing Adversarially Robust Learning to Non-Robust PAC
            Learning", by Montasser, Hanneke and Srebro.""",
            "fr.table(S=S)",
        ),
        Part(
            "Reweigh, and ask again",
            """After each round, the weight of every example that the learner got right is
            multiplied by 5/8, and the weights are scaled to sum to 1. So the weight moves toward
            the examples that were missed. This run stops at the first majority with no mistake.""",
            """
            run = fr.alpha_boost(learner, S, rng=seed)
            columns = {}
            for t, r in enumerate(run.rounds[:3]):
                columns |= {f"D{t}": r.weights, f"h{t}": r.hypothesis}
            fr.table(**columns)
            """,
            lambda o: f"Here the first hypothesis errs on {o.run.rounds[0].error} of the weight.",
            "fr.draw(run, round=min(1, len(run.rounds) - 1))",
        ),
        Part(
            "The vote",
            """The predictor gives a point the label that more than half of the hypotheses give it,
            and ⊥ if there is none. Each of them may be wrong on a third of its own round's weight,
            and yet the vote is right on every example.""",
            """
            print("vote:", run.predictor, " risk:", fr.risk(run.predictor, S))
            run
            """,
            lambda o: f"Here that took {plural(len(o.run.rounds), 'round')}.",
            "fr.draw(run)",
        ),
        Part(
            "A margin for every example",
            """Before scaling, a round multiplies the total weight by at most 1/3 + (2/3)(5/8) =
            3/4. An example that few rounds got right would soon outweigh that total. So after
            ⌈38 ln m⌉ rounds, or one if m = 1, each of the m examples has at least 5/9 of the votes.
            This is Lemma 3.3, with a rational multiplier in place of the paper's.""",
            """
            T = fr.bounds.alpha_boost_rounds(len(S))
            votes = fr.alpha_boost(learner, S, until="schedule", rounds=T, rng=seed).votes
            fewest = min(sum(g(x) == y for g in votes) for x, y in S)
            print(f"the worst example has {fewest} of {T} votes")
            Fraction(fewest, T) >= Fraction(5, 9)
            """,
        ),
        Part(
            "A few votes are enough",
            """With that margin, a random handful of the voters is likely to be right on every
            example too. For two labels, Lemma 3.4 bounds the handful by the voters' dual VC
            dimension, whatever the number of rounds. `sparsify` tries 1, 3, 7, ... voters.""",
            """
            few = fr.sparsify(votes, S, rng=seed)
            print(len(few), "of", len(votes), "voters; risk:", fr.risk(fr.majority(few), S))
            fr.table(**{f"g{i}": g for i, g in enumerate(few[:7])}, vote=fr.majority(few), S=S)
            """,
            _shrinking,
        ),
    ),
)
