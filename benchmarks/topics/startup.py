"""`import finite_robust` against `import numpy`, each with the start of a new interpreter."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.race import Race, Row


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    race = Race(partial(_heavy_imports, "finite_robust"), partial(_heavy_imports, "numpy"))
    yield Row("import", lambda rng: race, 1 / 2)


def _heavy_imports(module: str) -> str:
    """The large libraries that importing the module loads."""
    heavy = {"hypothesis", "mpmath", "networkx", "numba", "numpy", "scipy"}
    code = f"import sys, {module}; print(sorted(sys.modules.keys() & {heavy}))"
    return subprocess.check_output([sys.executable, "-c", code], text=True)
