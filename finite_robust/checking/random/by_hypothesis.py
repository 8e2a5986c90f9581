"""Instances with an argument from the user's own strategy, which only Hypothesis can draw."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis import configuration, strategies as st
from hypothesis.errors import InvalidArgument, Unsatisfiable

from finite_robust.errors import InvalidInputError

Values = tuple[Any, ...]
_DRAWN_BYTES = 256


@dataclass(frozen=True)
class Drawing:
    """Hypothesis as a source of choices."""

    draw: st.DrawFn

    def below(self, bound: int) -> int:
        return self.draw(st.integers(0, bound - 1))

    def bits(self, count: int) -> int:
        size = (count + 7) // 8
        if size > _DRAWN_BYTES:  # more than Hypothesis can hold, so it draws a seed
            return Random(self.bits(64)).getrandbits(count)
        drawn = self.draw(st.binary(min_size=size, max_size=size))
        return int.from_bytes(drawn, "little") % (1 << count)


class _Refuted(Exception):  # noqa: N818
    """Tells Hypothesis to shrink this instance."""


class _ClaimError(BaseException):
    """Carries an error past Hypothesis, which would take it for a refutation."""


def draw_and_shrink(
    instance: Callable[[Drawing], Values], refutes: Callable[[Values], bool], count: int, seed: int
) -> None:
    @st.composite
    def instances(draw: st.DrawFn) -> Values:
        return instance(Drawing(draw))

    @hypothesis.seed(seed)
    @_settings(count)
    @hypothesis.given(instances())
    def attempt(values: Values) -> None:
        try:
            refuted = refutes(values)
        except Exception as error:
            raise _ClaimError(error) from None
        if refuted:
            raise _Refuted

    try:
        with temporary_home(), suppress(_Refuted):
            attempt()
    except Unsatisfiable:
        raise InvalidInputError(
            "a strategy of the claim gave no value: it is empty, or filters out nearly everything"
        ) from None
    except InvalidArgument as error:
        raise InvalidInputError(f"a strategy of the claim is malformed: {error}") from None
    except _ClaimError as raised:
        raise raised.args[0] from raised.args[0].__cause__


def _settings(examples: int) -> hypothesis.settings:
    # Every setting is spelled out, so that the user's own profile changes nothing.
    return hypothesis.settings(
        max_examples=examples,
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


@contextmanager
def temporary_home() -> Iterator[None]:
    """Keep Hypothesis from leaving a folder in the user's working directory."""
    before = vars(configuration).get("__hypothesis_home_directory")  # it has no getter
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)
