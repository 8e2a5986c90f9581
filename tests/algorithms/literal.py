"""α-Boost and the inflated set, slowly and literally, in the terms of tests/model.py."""

from fractions import Fraction

from tests import model


def normalized(weights):
    total = sum(weights.values())
    return {example: Fraction(weight) / total for example, weight in weights.items()}


def inflate(U, S):
    return {(z, y) for x, y in S for z in U[x]}


def weights_before(hypotheses, start, b, U=None):
    """Dₜ for each of the hypotheses, by the update of Step 20."""
    D = normalized(start)
    for h in hypotheses:
        yield D
        D = normalized({e: p * b if is_right(h, e, U) else p for e, p in D.items()})


def is_right(h, example, U=None):
    x, y = example
    return all(h[z] == y for z in ([x] if U is None else U[x]))


def is_done(until, hypotheses, examples, U=None):
    if until == "zero-loss":
        vote = model.majority(hypotheses)
        return all(is_right(vote, e, U) for e in examples)
    hits = (sum(is_right(h, e, U) for h in hypotheses) for e in examples)
    return until == "margin" and 9 * min(hits) >= 5 * len(hypotheses)
