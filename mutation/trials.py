"""A pytest plugin: run the tests once as they are, and then in a fork for each mutant."""

import ast
import contextlib
import functools
import gc
import importlib
import os
import resource
import select
import signal
import subprocess
import time
import traceback
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import pytest
from tqdm import tqdm

from mutation.grafting import REACHED, Grafts, with_probes
from mutation.mutants import Mutant

_MORE_MEMORY = 2**31
_STALL = 90
"""Seconds on the clock after which a test that uses no CPU counts as hung."""
_OUTCOMES = {0: "survived", 10: "failed", -signal.SIGPROF: "timeout", -signal.SIGKILL: "timeout"}


class Trials:
    def __init__(
        self, seconds: Mapping[Mutant, float], record: Callable[[Mutant, str, str], None]
    ) -> None:
        """Each mutant gets about its `seconds` of tests. `record` hears its fate and last test."""
        self._mutants, self._record = seconds, record
        self._costs: dict[str, float] = {}
        self._reaching: dict[tuple[Path, int], set[str]] = defaultdict(set)
        self._catches: dict[object, Counter[str]] = defaultdict(Counter)
        self._in_fork = False

    def pytest_collection(self) -> None:
        import hypothesis  # pytest must be the first to import it

        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
        hypothesis.settings.register_profile("unshrunk", hypothesis.settings(), phases=phases)
        hypothesis.settings.load_profile("unshrunk")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        try:
            yield
        except pytest.skip.Exception:
            raise
        except BaseException:
            if self._in_fork:
                os._exit(10)  # a report of the failure would cost more than the test
            raise

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._in_fork and report.failed:
            os._exit(10)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str] | None:
        return ("", "", "") if self._in_fork else None

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._items = {item.nodeid: item for item in session.items}
        self._survey()
        if session.testsfailed:
            raise session.Failed("the tests must pass without a mutant")
        for thing in gc.get_objects():
            if type(thing) is functools._lru_cache_wrapper and _is_ours(thing):
                thing.cache_clear()
        gc.collect()  # or the prover would find formulas that the true code has normalized
        gc.freeze()
        tqdm.monitor_interval = 0  # its thread could hold a lock at a fork
        trusted: set[str] = set()
        for mutant in tqdm(self._mutants, unit="mutant", disable=None):
            tests = self._tests_for(mutant)
            outcome, last = self._try(mutant, mutant.source, tests) if tests else ("unreached", "")
            if outcome == "timeout":  # load can cause one, and seldom the same one twice
                outcome, last = self._try(mutant, mutant.source, tests[tests.index(last) :])
            if outcome in ("failed", "timeout"):
                if last not in trusted:
                    self._control(mutant, last)
                    trusted.add(last)
                self._catches[mutant.function][last] += 1
                self._catches[mutant.file, mutant.lines][last] += 1000
            self._record(mutant, outcome, last)
        return True

    def _survey(self) -> None:
        """Which tests reach each line, and what they cost. It also loads numba's kernels."""
        lines, reached = defaultdict(set), {}
        for mutant in self._mutants:
            lines[mutant.file].add(mutant.function.lineno)
        for file in lines:
            module = importlib.import_module(".".join(file.with_suffix("").parts))
            reached[file] = vars(module)[REACHED] = {}
        self._grafts = Grafts()
        for file in lines:
            self._grafts.apply(file, with_probes(ast.parse(file.read_bytes())), lines[file])
        for name, item in self._items.items():
            start = _cpu_time()
            _run(item)
            self._costs[name] = _cpu_time() - start
            for file, seen in reached.items():
                while seen:
                    self._reaching[file, seen.popitem()[0]].add(name)
        for file in lines:
            self._grafts.apply(file, ast.parse(file.read_bytes()), lines[file])

    def _tests_for(self, mutant: Mutant) -> list[str]:
        """Those that caught its neighbors come first, and then the quick ones.

        The more cases a test function has had, the quicker its next one must be.
        """
        names = set().union(*(self._reaching[mutant.file, line] for line in mutant.lines))
        cases, turn = Counter[str](), {}
        for name in sorted(names, key=lambda name: zlib.crc32(name.encode())):
            cases[family := name.partition("[")[0]] += 1
            turn[name] = self._costs[name] * cases[family] ** 0.5
        catches = self._catches[mutant.function] + self._catches[mutant.file, mutant.lines]
        return sorted(names, key=lambda name: turn[name] / (1 + 10 * catches[name]))

    def _control(self, mutant: Mutant, test: str) -> None:
        """A catch counts only if the same test passes in a fork with the true code grafted in."""
        outcome, _ = self._try(mutant, mutant.file.read_text(encoding="utf-8"), [test])
        if outcome != "survived":
            pytest.exit(f"{test} does not pass in a fork, even without a mutant")

    def _try(self, mutant: Mutant, source: str, tests: Sequence[str]) -> tuple[str, str]:
        reader, writer = os.pipe()
        if not (child := os.fork()):
            self._in_the_fork(mutant, source, tests, writer)
        os.close(writer)
        begun = 0
        while select.select([reader], [], [], _STALL)[0] and (news := os.read(reader, 4096)):
            begun += len(news)
        os.close(reader)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)  # the fork leads a group of its own
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not begun:
            pytest.exit(f"{mutant.name} could not be applied")
        return _OUTCOMES.get(code, "failed"), tests[begun - 1]

    def _in_the_fork(
        self, mutant: Mutant, source: str, tests: Sequence[str], pipe: int
    ) -> NoReturn:
        try:
            os.setpgrp()
            self._in_fork = True
            _limit_memory()
            self._grafts.apply(mutant.file, ast.parse(source), [mutant.function.lineno])
            for name in tests:
                os.write(pipe, b".")
                signal.setitimer(signal.ITIMER_PROF, 1 + 4 * self._costs[name])
                _run(self._items[name])
                if _cpu_time() > self._mutants[mutant]:
                    break
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        os._exit(11)


def _limit_memory() -> None:
    """Of this process alone: Lean reserves more addresses than that, and uses few of them."""
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (size + _MORE_MEMORY, limits[1]))
    restore = functools.partial(resource.setrlimit, resource.RLIMIT_AS, limits)
    start = functools.partialmethod(subprocess.Popen.__init__, preexec_fn=restore)
    subprocess.Popen.__init__ = start  # type: ignore[method-assign]


def _cpu_time() -> float:
    """With that of the programs that the tests have run."""
    return time.process_time() + os.times().children_user


def _is_ours(function: Any) -> bool:
    return str(function.__module__).startswith(("finite_robust", "proofs_check", "tests"))


def _run(item: pytest.Item) -> None:
    """Run a test so that it can run again: a doctest empties its names when it ends."""
    names = item.dtest.globs if isinstance(item, pytest.DoctestItem) else {}
    before = names.copy()
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
    names.update(before)
