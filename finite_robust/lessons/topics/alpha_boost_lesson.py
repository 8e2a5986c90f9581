"""The lesson on α-Boost and sparsification (MHS20, Lemmas 3.3 and 3.4)."""

import finite_robust as fr
from finite_robust.core.arguments import read_collection
from finite_robust.formatting.text import plural
from finite_robust.lessons import recipes
from finite_robust.lessons.exercise import Exercise, Feedback, differs, tried
from finite_robust.lessons.script import LessonScript, Objects, StepScript


def _shrinking(o: Objects) -> str:
    if len(o.few) < len(o.votes):
        return f"Here a vote of {len(o.few)} does the work of {len(o.votes)}."
    return "Here no smaller vote was found, so the whole one is kept."


def _judge_update(o: Objects) -> Feedback:
    def fault(D: fr.LabeledDistribution, h: fr.Classifier) -> str:
        weights = {(x, y): mass * (5 if h(x) == y else 8) for (x, y), mass in D.items()}
        given = o.answer(D, h)
        right = fr.LabeledDistribution.from_weights(D.space, weights)
        return differs(
            dict(given.items()) if hasattr(given, "items") else given, dict(right.items())
        )

    return tried(o.answer, fault)


def _judge_vote(o: Objects) -> Feedback:
    voters = [fr.Classifier(o.X, h) for h in read_collection(o.answer, "the answer")]
    if len(voters) != 3:
        return Feedback(False, f"it has {plural(len(voters), 'voter')}, and needs 3.")
    if others := [h for h in voters if h not in fr.intervals(o.X)]:
        return Feedback(False, "h is not an interval.", {"h": others[0]})
    vote = fr.majority(voters)
    if wrong := {x for x, y in o.S if vote(x) != y}:
        return Feedback(
            False, f"the vote is wrong on {wrong}.", {"h": voters, "vote": vote, "S": o.S}
        )
    return Feedback(True, "the vote is right on every example, and is itself no interval.")


SCRIPT = LessonScript(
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
        StepScript(
            "The instance",
            """A weak learner promises an error of at most 1/3, however the examples of S are
            weighted. α-Boost turns that into a vote that is right on all of S. There is no
            adversary yet. We follow "Reducing Adversarially Robust Learning to Non-Robust PAC
            Learning", by Montasser, Hanneke and Srebro.""",
            "fr.table(S=S).T",
        ),
        StepScript(
            "Reweigh, and ask again",
            """After each round, the weight of every example that the learner got right is
            multiplied by 5/8, and the weights are scaled to sum to 1. So the weight moves toward
            the examples that were missed. This run stops at the first majority with no mistake.""",
            """
            run = fr.alpha_boost(learner, S, rng=seed)
            two = run.rounds[:2]
            fr.table(D=[r.weights for r in two], h=[r.hypothesis for r in two])
            """,
            lambda o: f"Here the first hypothesis errs on {o.run.rounds[0].error} of the weight.",
            'fr.draw(run, view="weights")',
        ),
        StepScript(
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
        StepScript(
            "A margin for every example",
            """Before scaling, a round multiplies the total weight by at most 1/3 + (2/3)(5/8) =
            3/4. An example that few rounds got right would soon outweigh that total. So after
            ⌈38 ln m⌉ rounds, or one if m = 1, each of the m examples has at least 5/9 of the votes.
            This is Lemma 3.3, with a rational multiplier in place of the paper's.""",
            """
            T = fr.bounds.alpha_boost_rounds(len(S))
            long = fr.alpha_boost(learner, S, until="schedule", rounds=T, rng=seed)
            votes = long.votes
            fewest = min(sum(g(x) == y for g in votes) for x, y in S)
            print(f"the worst example has {fewest} of {T} votes")
            Fraction(fewest, T) >= Fraction(5, 9)
            """,
        ),
        StepScript(
            "A few votes are enough",
            """With that margin, a random handful of the voters is likely to be right on every
            example too. For two labels, Lemma 3.4 bounds the handful by the voters' dual VC
            dimension, whatever the number of rounds. `sparsify` tries 1, 3, 7, ... voters.""",
            """
            few = fr.sparsify(votes, S, rng=seed)
            vote = fr.majority(few)
            print(len(few), "of", len(votes), "voters; risk:", fr.risk(vote, S))
            fr.table(few=few[:7], vote=vote, S=S).T
            """,
            _shrinking,
        ),
    ),
    exercises=(
        Exercise(
            "Write the update",
            """A round had the weights D and the hypothesis h. Give the weights of the next round,
            as a dict from examples to fractions. The function below has two faults.""",
            """
            def answer(D, h):
                return {(x, y): D(x, y) * Fraction(5, 8) for x, y in D}
            """,
            """
            def answer(D, h):
                new = {(x, y): D(x, y) * (5 if h(x) == y else 8) for x, y in D}
                return {e: weight / sum(new.values()) for e, weight in new.items()}
            """,
            _judge_update,
        ),
        Exercise(
            "Boost by hand",
            """An interval says + on one run of points, and − elsewhere. None is right on all of S.
            Find three whose majority is.""",
            """
            X = fr.line(7)
            S = fr.Sample(X, enumerate("-++--+-"))
            answer = ["-++----", "-----+-", "---++--"]
            """,
            'answer = ["-++----", "-----+-", "-+++++-"]',
            _judge_vote,
        ),
    ),
)
