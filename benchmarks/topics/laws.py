"""Exact laws of loops and of samples, against icepool."""

import sys
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row

_MOVES: dict[str, tuple[Callable[[int, Any], int], Sequence[int], int]] = {
    "streak-200": (lambda run, heads: run + 1 if heads else 0, range(2), 200),
    "streak-600": (lambda run, heads: run + 1 if heads else 0, range(2), 600),
    "queue-300": (lambda size, change: max(0, size + change), range(-1, 2), 300),
    "dice-60": (lambda total, die: total + die, range(1, 7), 60),
}
"""A move from a state by a uniform option, the options, and the number of steps."""


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    if find_spec("icepool") is None:
        print("The rows on laws are skipped: they need icepool.", file=sys.stderr)
        return
    for name, loop in _MOVES.items():
        yield Row(f"law/{name}", partial(_loop, *loop), speedup=2)
    yield Row("law/streak-50", partial(_loop, *_MOVES["streak-200"][:2], 50), speedup=2)
    yield Row("law/weighted-200", partial(_loop, *_MOVES["streak-200"], weights=[1, 2]), speedup=2)
    yield Row("law/new-states/reads-t", _timed_loop, speedup=2)
    yield Row("law/new-states/urn", _polya_urn, speedup=2)
    for examples, m in ((6, 10), (6, 20), (4, 30), (9, 6)):
        erm = partial(_sample, lambda X: fr.erm(fr.thresholds(X)), examples, m)
        yield Row(f"law/erm-{examples}-m{m}", erm, speedup=1.5)
    yield Row("law/own-learner", partial(_sample, lambda X: _memorize, 6, 10), speedup=1.5)


def _agree(law: fr.Law[Any], die: Any) -> bool:
    return law == {result: Fraction(count, die.denominator()) for result, count in die.items()}


def _loop(
    move: Callable[[int, Any], int],
    options: Sequence[int],
    times: int,
    rng: np.random.Generator,
    weights: list[int] | None = None,
) -> Race:
    from icepool import Die

    def step(rng: fr.Chance, x: int, t: int) -> tuple[int, None]:
        return move(x, rng.choice(options, weights)), None

    def rival() -> Any:
        state, die = Die([0]), Die(options, times=weights or 1)
        for _ in range(times):
            state = state.map(move, die)
        return state

    return Race(partial(fr.law, lambda rng: rng.iterate(step, 0, times)[0]), rival, _agree)


def _timed_loop(rng: np.random.Generator) -> Race:
    from icepool import Die

    def ours(rng: fr.Chance) -> int:
        return rng.iterate(lambda rng, x, t: (x + t * rng.coin(), None), 0, 40)[0]

    def rival() -> Any:
        state = Die([0])
        for t in range(40):
            state = state.map(lambda x, gain: x + gain, Die([0, t]))
        return state

    return Race(partial(fr.law, ours), rival, _agree)


def _polya_urn(rng: np.random.Generator) -> Race:
    from icepool import Die

    def step(rng: fr.Chance, urn: tuple[int, int], t: int) -> tuple[tuple[int, int], None]:
        red, blue = urn
        return rng.choice([(red + 1, blue), (red, blue + 1)], urn), None

    def draw(red: int, blue: int) -> Any:
        return Die({(red + 1, blue): red, (red, blue + 1): blue})

    ours = partial(fr.law, lambda rng: rng.iterate(step, (1, 1), 40)[0])
    return Race(ours, partial(Die([(1, 1)]).map, draw, star=True, repeat=40), _agree)


def _memorize(S: fr.Sample) -> fr.Classifier:
    return fr.Classifier(S.space, lambda x: +1 if (x, +1) in S else -1)


def _sample(make: Callable[[fr.Space], Any], size: int, m: int, rng: np.random.Generator) -> Race:
    from icepool import Die

    X, weights = fr.line(size), rng.integers(1, 10, size).tolist()
    c = fr.Classifier(X, lambda x: +1 if 2 * x >= size else -1)
    P, learner = fr.Distribution.from_weights(X, weights).labeled(c), make(X)

    def rival() -> Any:
        samples = Die(dict(zip(P, weights, strict=True))).pool(m).expand()
        return samples.map(lambda S: fr.risk(learner(fr.Sample(X, S)), P), star=False)

    return Race(lambda: fr.law(lambda rng: fr.risk(learner(P.sample(m, rng)), P)), rival, _agree)
