"""The random engine: Hypothesis draws instances, and shrinks a counterexample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from time import monotonic

import hypothesis
from hypothesis import configuration

from finite_robust.checking.drawing import instances
from finite_robust.checking.exhaustive import Stage
from finite_robust.checking.tally import Tally, Values, points_of
from finite_robust.progress import Progress

_SHRINK_SECONDS = 5.0


class _Refuted(Exception):  # noqa: N818
    """Tells Hypothesis to shrink this instance."""


class _Stop(BaseException):
    """Leaves Hypothesis at once: it catches only `Exception`."""


class Sampling:
    def __init__(self, tally: Tally, seed: int) -> None:
        self._tally = tally
        self._seed = seed
        self.tried = 0
        self.met = 0
        self.largest = 0
        """The most points of an instance that met the premises."""
        self.out_of_time = False

    def run(self, stages: Sequence[Stage], points: int, examples: int, deadline: float) -> bool:
        """Draw up to `examples` instances, and say whether one of them refutes the claim."""
        tally, found = self._tally, False
        errors: list[Exception] = []

        @hypothesis.seed(self._seed)
        @_settings(examples)
        @hypothesis.given(instances(stages, points))
        def attempt(values: Values) -> None:
            nonlocal deadline, found
            if monotonic() > deadline:
                self.out_of_time = True
                raise _Stop
            bar.advance()
            met = tally.met
            try:
                refuted = tally.refutes(values)
            except Exception as error:  # not a refutation, so Hypothesis must not see it
                errors.append(error)
                raise _Stop from None
            self.tried += 1
            if tally.met > met:
                self.met += 1
                self.largest = max(self.largest, points_of(values))
            if refuted:
                found, deadline = True, min(deadline, monotonic() + _SHRINK_SECONDS)
                raise _Refuted

        bar = Progress(f"{tally.claim.name}, random instances", None, "instances")
        with bar, _temporary_home(), suppress(_Refuted, _Stop):
            attempt()
        if errors:
            raise errors[0]
        return found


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
def _temporary_home() -> Iterator[None]:
    """Keep Hypothesis from leaving a folder in the user's working directory."""
    before = vars(configuration).get("__hypothesis_home_directory")  # it has no getter
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)
