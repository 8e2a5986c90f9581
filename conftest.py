"""Set-up for the tests, the doctests and the docs' examples."""

import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

import finite_robust

os.environ["MPLBACKEND"] = "Agg"
os.environ["FINITE_ROBUST_EFFORT"] = "short"
# To color its messages numba swaps sys.stdout, even while it compiles for a search that timed out.
os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("no_skips"):
        report.outcome, report.longrepr = "failed", f"skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _docstrings_know_fr(doctest_namespace):
    doctest_namespace["fr"] = finite_robust


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles the body of a document that loads TikZ alone, and returns the PDF's path."""
    program = _program("pdflatex")

    def compiled(body):
        source = tmp_path / "document.tex"
        source.write_text(
            "\\documentclass{article}\n\\usepackage{tikz}\n"
            f"\\begin{{document}}\n{body}\n\\end{{document}}\n",
            encoding="utf-8",
        )
        command = [program, "-interaction=nonstopmode", "-halt-on-error", source.name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
        return source.with_suffix(".pdf")

    return compiled


@pytest.fixture
def chromium():
    return _program("chromium")
