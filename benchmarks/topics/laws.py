"""Exact laws of loops and of samples, against icepool and dyce."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row


def _streak(run: int, heads: int) -> int:
    return run + 1 if heads else 0


_LOOPS: dict[str, tuple[Callable[[int, Any], int], Sequence[int], int, list[int] | None]] = {
    "streak-50": (_streak, range(2), 50, None),
    "streak-200": (_streak, range(2), 200, None),
    "streak-600": (_streak, range(2), 600, None),
    "weighted-200": (_streak, range(2), 200, [1, 2]),
    "queue-300": (lambda size, change: max(0, size + change), range(-1, 2), 300, None),
    "dice-60": (lambda total, die: total + die, range(1, 7), 60, None),
}
"""A move from a state by an option, the options, the number of steps, and any weights."""


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for rival in ("icepool", "dyce"):
        for name, loop in _LOOPS.items():
            yield Row(f"law/{name}/{rival}", partial(_loop, rival, *loop), speedup=2, needs=rival)
        yield Row(f"law/new-states/reads-t/{rival}", partial(_timed, rival), speedup=2, needs=rival)
    yield Row("law/new-states/urn/icepool", _polya_urn, speedup=2, needs="icepool")
    for examples, m in ((6, 10), (6, 20), (4, 30), (9, 6)):
        erm = partial(_sample, lambda X: fr.erm(fr.thresholds(X)), examples, m)
        yield Row(f"law/erm-{examples}-m{m}", erm, speedup=1.5, needs="icepool")
    own = partial(_sample, lambda X: _memorize, 6, 10)
    yield Row("law/own-learner", own, speedup=1.5, needs="icepool")


def _agree(law: fr.Law[Any], die: Any) -> bool:
    total = sum(die.values())
    return law == {result: Fraction(count, total) for result, count in die.items()}


def _dice(rival: str) -> tuple[Any, Any]:
    """The rival's class of dice, and its way to get the law of f(a, b) from those of a and b."""
    if rival == "dyce":
        from dyce import H

        return H, H.apply
    from icepool import Die

    return Die, Die.map


def _loop(
    rival: str,
    move: Callable[[int, Any], int],
    options: Sequence[int],
    times: int,
    weights: list[int] | None,
    rng: np.random.Generator,
) -> Race:
    Die, apply = _dice(rival)

    def step(rng: fr.Chance, x: int, t: int) -> tuple[int, None]:
        return move(x, rng.choice(options, weights)), None

    def theirs() -> Any:
        state, die = Die({0: 1}), Die(dict(zip(options, weights or repeat(1), strict=False)))
        for _ in range(times):
            state = apply(state, move, die)
        return state

    return Race(partial(fr.law, lambda rng: rng.iterate(step, 0, times)[0]), theirs, _agree)


def _timed(rival: str, rng: np.random.Generator) -> Race:
    Die, apply = _dice(rival)

    def ours(rng: fr.Chance) -> int:
        return rng.iterate(lambda rng, x, t: (x + t * rng.coin(), None), 0, 40)[0]

    def theirs() -> Any:
        state = Die({0: 1})
        for t in range(40):
            state = apply(state, lambda x, gain: x + gain, Die({0: 1, t: 1}))
        return state

    return Race(partial(fr.law, ours), theirs, _agree)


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
