"""Processor time and peak memory of every public function, on 8 points and on larger inputs.

python -m benchmarks.sweep [TEXT]    # the calls that contain TEXT
"""

import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import timeit
from typing import Any

from benchmarks.calls import SIZES, calls, inputs, prepared


def measure(call: str, make: dict[str, Callable[[], Any]]) -> tuple[float, int]:
    """The best of three times, the first of which may load or compile, and the peak in bytes."""
    seconds = min(timeit(prepared(call, make), timer=process_time, number=1) for _ in range(3))
    traced = prepared(call, make)
    tracemalloc.start()
    traced()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main(text: str = "") -> None:
    with TemporaryDirectory() as folder:
        for group, sizes in SIZES.items():
            makers = [inputs(n, Path(folder)) for n in sizes]
            print(f"\n{'points':<44}" + "".join(f"{n:>22,}" for n in sizes))
            for call in (call for call in calls(group) if text in call):
                results = (measure(call, make) for make in makers)
                cells = (f"{1e3 * t:9.2f} ms{peak / 1e6:7.1f} MB" for t, peak in results)
                print(f"{call[:43]:<44}" + "".join(cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
