"""Robust learning from an online learner and a mistake oracle (MHS20, Algorithm 3)."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, NoReturn

from finite_robust import bounds
from finite_robust.algorithms.mistake_oracle import (
    CheckedOracle,
    MistakeOracle as MistakeOracle,
    Oracle,
    mistake_oracle as mistake_oracle,
)
from finite_robust.algorithms.online_runs import (
    OnlineRound as OnlineRound,
    OnlineRun as OnlineRun,
    StopReason,
)
from finite_robust.algorithms.realizability import conflict, require_realizable
from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.chance.details import refuse, walking
from finite_robust.chance.outcomes import is_hashable
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.errors import BrokenPromiseError, InvalidInputError, NotRealizableError
from finite_robust.exact import Number, whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief, plural
from finite_robust.learning.online import OnlineLearner
from finite_robust.size_limits import within


def learn_with_mistake_oracle(
    learner: OnlineLearner,
    oracle: Oracle,
    data: Data,
    *,
    mistake_bound: int,
    epsilon: Number | None = None,
    delta: Number | None = None,
    streak: int | None = None,
    rng: Rng = None,
) -> OnlineRun:
    """Update an online learner on the oracle's attacks, until it survives L examples in a row.

    This is Algorithm 3 of MHS20. `learner` has `.predictor`, and `.update(x, y)`, which returns the
    next learner. `oracle(h, x, y)` returns a z in U(x) with h(z) ≠ y, or None. If the learner makes
    at most M = `mistake_bound` mistakes on a class that robustly realizes the data, then with
    L = ⌈ln(M/δ)/ε⌉ the robust risk is at most ε with probability 1−δ (Theorem 4.4). `streak` sets
    L in place of ε and δ. It costs at most M updates, and M·L draws and oracle calls.

    After M updates the predictor has no robust risk. The draws that are left, up to L, test that,
    and another mistake is an error. Under `law` a streak is one choice, and that error ends the
    law if it is possible at all. With `mistake_oracle(U)`, data that no classifier fits robustly
    is refused before the first draw, for one pass over U per label.

    >>> X = fr.line(8)
    >>> U, P = fr.ball(X, 1), fr.Sample(X, [(0, "-"), (3, "+")])
    >>> learner, oracle = fr.Halving(fr.thresholds(X)), fr.mistake_oracle(U)
    >>> def learn(rng):
    ...     return fr.learn_with_mistake_oracle(
    ...         learner, oracle, P, mistake_bound=3, epsilon="1/4", delta="1/2", rng=rng
    ...     )
    >>> print(learn(0).predictor, learn(0).streak)
    --++++++ 8
    >>> print(fr.law(lambda rng: fr.robust_risk(learn(rng).predictor, U, P)).mean())
    511/131072
    """
    start = _State(_Pupil(_read_learner(learner, expect(data, Data, "the data")), data))
    ask, chance = CheckedOracle(oracle, data.space), chance_from(rng)
    M = whole(mistake_bound, "mistake_bound")
    within("rounds", M + 1, "with this mistake bound, a run may take")
    L = _read_streak(M, epsilon, delta, streak)
    if isinstance(oracle, MistakeOracle):
        require_realizable(data, oracle.U)  # the draws might never show it
    with Progress("Mistake oracle", None, "draws") as progress:
        tester = _Tester(ask, data, chance, progress)

        def step(_: Chance, state: _State, t: int) -> tuple[_State, OnlineRound]:
            # The first M rounds cannot exhaust M·L draws. `law` knows only that each took one.
            spent = t if tester.collapsed else tester.draws
            latest = tester.test(state.pupil.h, min(L, M * L - spent))
            return _after(state, latest, M), latest

        end, trace = chance.iterate(step, start, M + 1, lambda state: state.over)
    if end.fault is not None:
        _blame(end.fault, trace.value, M, tester.collapsed)
    reason: StopReason = "mistakes" if end.calls == M else "streak"
    return OnlineRun(end.pupil.h, end.calls, reason, L, trace)


def _read_streak(M: int, epsilon: Number | None, delta: Number | None, streak: int | None) -> int:
    if streak is None and epsilon is not None and delta is not None:
        streak = bounds.streak_length(mistake_bound=M, epsilon=epsilon, delta=delta)
    elif streak is not None and epsilon is None and delta is None:
        streak = whole(streak, "streak", least=1)
    else:
        raise InvalidInputError("give either both epsilon= and delta=, or the length of a streak=")
    return within("rounds", streak, "a streak has")


def _read_learner(learner: Any, data: Data) -> OnlineLearner:
    if isinstance(learner, type) or not _is_online(learner):
        raise InvalidInputError(
            "an online learner has .predictor and .update(x, y), as fr.Halving(H) does, unlike "
            f"{brief(learner)}. It comes before the oracle and the data"
        )
    data.mass(data.space.everything())  # refuses an empty sample
    if isinstance(learner.predictor, Classifier):
        require_comparable(learner.predictor, data)
    return learner  # type: ignore[no-any-return]


def _is_online(learner: object) -> bool:
    return callable(getattr(learner, "update", None)) and "predictor" in dir(learner)


class _Pupil:
    """A learner with its predictor checked. `law` compares it by value, or else by what it saw."""

    def __init__(self, learner: OnlineLearner, data: Data, seen: tuple[Any, ...] = ()) -> None:
        self._learner, self._data, self._seen = learner, data, seen
        self.h = learner.predictor
        if not isinstance(self.h, Classifier) or self.h.space != data.space:
            raise BrokenPromiseError(
                f"the online learner's .predictor must be a Classifier on {brief(data.space)}, "
                f"and is {brief(self.h)}"
            )
        require_comparable(self.h, data)

    def told(self, z: Hashable, y: Hashable) -> _Pupil:
        try:
            learner = self._learner.update(z, y)
        except TypeError:
            require_arguments(self._learner.update, "the online learner's update", "x", "y")
            raise
        if not _is_online(learner):
            raise BrokenPromiseError(
                "the online learner's .update(x, y) must return the next learner, and returned "
                f"{brief(learner)}"
            )
        if walking.get() is not None and self._learner.predictor != self.h:
            refuse(
                BrokenPromiseError(
                    "the online learner's .update(x, y) changed it in place. fr.law goes back to "
                    "earlier learners, so it must return a new one"
                )
            )
        return _Pupil(learner, self._data, (*self._seen, (z, y)))

    def _key(self) -> tuple[object, object]:
        learner = self._learner
        by_value = type(learner).__eq__ is not object.__eq__ and is_hashable(learner)
        return self.h, learner if by_value else self._seen

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pupil) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self.h)

    def __repr__(self) -> str:
        return brief(self._learner)


class _Tester:
    """Draws examples, and asks the oracle about each, until it finds a mistake."""

    def __init__(self, ask: CheckedOracle, data: Data, chance: Chance, progress: Progress) -> None:
        self._ask, self._data, self._chance, self._progress = ask, data, chance, progress
        self._first_mistake = chance.reusable(self._search)
        self.collapsed = not chance.detail(0)._kept
        self.draws = 0

    def test(self, h: Classifier, most: int) -> OnlineRound:
        before = self.draws
        example, z = (most and self._first_mistake(h, most)) or (None, None)
        draws = self._chance.detail(self.draws - before, "the number of draws")
        return OnlineRound(h, example, z, draws)

    def _search(self, rng: Chance, h: Classifier, most: int) -> tuple[Any, Any] | None:
        if most > 1:
            # In halves, so that `law` explores about 2·log₂ L lengths and not L draws.
            half = most // 2
            return self._first_mistake(h, half) or self._first_mistake(h, most - half)
        x, y = rng.choice(self._data)
        self.draws += 1
        self._progress.advance()
        z = self._ask(h, x, y, rng)
        return None if z is None else ((x, y), z)


class _State(NamedTuple):
    """All that later rounds depend on, so that `law` can merge the runs that agree on it."""

    pupil: _Pupil
    calls: int = 0
    over: bool = False
    fault: str | None = None
    """Why the learner refused the last mistake. It is empty if that was one too many."""


def _after(state: _State, latest: OnlineRound, M: int) -> _State:
    if latest.example is None:
        return state._replace(over=True)
    if state.calls == M:
        return state._replace(over=True, fault="")
    try:
        return _State(state.pupil.told(latest.attack, latest.example[1]), state.calls + 1)
    except NotRealizableError as error:
        return state._replace(over=True, fault=str(error) or "the learner gave up")


def _blame(fault: str, rounds: Sequence[OnlineRound], M: int, collapsed: bool) -> NoReturn:
    """Raise the error of a run whose last mistake the learner could not take."""
    earlier: dict[Hashable, Any] = {}
    last = rounds[-1]
    where = f"{brief(last.attack)}, the oracle's attack on the example {brief(last.example)}"
    error: NotRealizableError | BrokenPromiseError
    if fault:
        error = NotRealizableError(f"the online learner cannot fit {where}: {fault}")
    else:
        error = BrokenPromiseError(
            f"the online learner made {plural(M + 1, 'mistake')}, and its mistake bound is {M}. "
            f"The last was at {where}. Either the bound is too small, or no member of the "
            "learner's class is robustly right on the data"
        )
    for r in rounds:
        other = earlier.setdefault(r.attack, r.example)
        if r.example is not None and other[1] != r.example[1]:
            error = conflict(r.attack, other, r.example)
    if collapsed and not fault:
        refuse(error)  # its probability depends on the draws that were left, which `law` dropped
    raise error
