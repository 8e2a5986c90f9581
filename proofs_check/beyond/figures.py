"""The picture and the table of docs/open-questions.md: python -m proofs_check.beyond.figures PNG"""

import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np

import finite_robust as fr
from proofs_check.beyond.selective_vote import risk_after

_TENTH = Fraction(1, 10)
_GRID = 12


def least_error(k: int, beta: Fraction) -> Fraction:
    """The least ε at which guessing is (β, ε, 1/10)-barely robust on a D_s, from one example.

    It tries the first twelve rates of guessing, in hundredths, that are robust enough.
    """

    def passes(guess: Fraction, wrong: int) -> bool:
        rates = {"guess": guess, "beta": beta, "epsilon": Fraction(wrong, k)}
        return fr.constructions.constant_guesser_failure(k=k, m=1, **rates) <= _TENTH

    guesses = [Fraction(n, 100) for n in range(101)]
    first = bisect_left(guesses, True, key=lambda guess: passes(guess, k))
    wrong = min(
        bisect_left(range(k), True, key=lambda wrong: passes(guess, wrong))
        for guess in guesses[first : first + 12]
    )
    return Fraction(wrong, k)


def draw(path: str) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure(figsize=(7, 4.4), layout="constrained")).subplots()
    axes.fill_between([0, 1], [0, 0.25], color="#9ecae1", label="the paper boosts: ε < β/4")
    axes.fill_between([0, 1], [0, 0.25], [0, 0.5], color="#deebf7", label="the vote too: ε < β/2")
    axes.fill_between([0, 1], [0, 0.5], 0.65, color="#fdebdc", label="no booster: ε > β/2")
    betas = [Fraction(n, 10) for n in range(1, 11)]
    for k, style in [(20, ":"), (100, "--"), (1000, "-")]:
        errors = [float(least_error(k, beta)) for beta in betas]
        axes.plot([*map(float, betas)], errors, style, color="#a63603", label=f"guessing, k = {k}")
    tried = [(beta, Fraction(n, 20)) for beta in betas for n in range(1, 10) if n < 10 * beta]
    boosted = np.array([at for at in tried if risk_after(100, *at) == 0], float)
    axes.plot(*boosted.T, "o", color="#08519c", ms=4, label="a run reached risk 0", clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 0.65), xlabel="robust mass β", ylabel="natural error ε")
    axes.legend(loc="upper left", fontsize=9)
    figure.savefig(path, dpi=110)


def worst_on_a_grid(
    learner: Callable[[fr.Sample], fr.Classifier], H: fr.HypothesisClass, U: fr.Perturbation, m: int
) -> Fraction:
    """The greatest expected robust risk on a realizable distribution whose masses are twelfths."""
    worst = 0
    for c in H:
        examples = [(x, c(x)) for x in fr.robust_region(c, U)]
        places = range(len(examples))
        draws = combinations_with_replacement(places, _GRID)
        weights = np.array([np.bincount(drawn, minlength=len(examples)) for drawn in draws])
        risks = np.zeros(len(weights), int)
        for drawn in combinations_with_replacement(places, m):
            h = learner(fr.Sample(H.space, [examples[n] for n in drawn]))
            wrong = [fr.robust_risk(h, U, fr.Sample(H.space, [e])) == 1 for e in examples]
            orders = factorial(m) // prod(map(factorial, Counter(drawn).values()))
            risks += orders * weights[:, drawn].prod(axis=1) * (weights @ wrong)
        worst = max(worst, int(risks.max()))
    return Fraction(worst, _GRID ** (m + 1))


def table(m: int = 3) -> Iterator[str]:
    """Rows of Markdown."""
    three, five, gadget = fr.line(3), fr.line(5), fr.constructions.barely_is_not_enough(2)
    classes = {
        "thresholds on 3 points": (fr.thresholds(three), fr.identity(three)),
        "singletons on 3 points": (
            fr.HypothesisClass(three, ["+--", "-+-", "--+"]),
            fr.identity(three),
        ),
        "thresholds on 5 points, radius 1": (fr.thresholds(five), fr.ball(five, 1)),
        "intervals on 5 points, radius 1": (fr.intervals(five), fr.ball(five, 1)),
        "the gadget, k = 2": (gadget.concepts, gadget.U),
    }
    for name, (H, U) in classes.items():
        yield f"| {name} | {' | '.join(f'{float(risk):.3f}' for risk in _risks(H, U, m))} |"


def _risks(H: fr.HypothesisClass, U: fr.Perturbation, m: int) -> list[Fraction]:
    def robustified(S: fr.Sample) -> fr.Classifier:
        return fr.robustify(fr.erm(H), U, S, rng=0).predictor

    best = [fr.minimax_robust_risk(H, U, m, among=among).lower for among in (None, H)]
    return [*best, *(worst_on_a_grid(A, H, U, m) for A in (fr.robust_erm(H, U), robustified))]


if __name__ == "__main__":
    print(*table(), sep="\n")
    draw(sys.argv[1])
