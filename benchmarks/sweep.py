"""The processor time of every public function on a small input, a usual one and one ten times that.

python -m benchmarks.sweep [TEXT]    # the calls that contain TEXT

A line ends with the growth in time between the last two inputs, and the peak memory on the last.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import finite_robust as fr
from benchmarks.calls import SIZES, calls, inputs, prepared
from benchmarks.race import memory_of, seconds_of

Inputs = dict[str, Callable[[], Any]]
_SLOW = 0.3
"""A call that takes so many seconds is not timed a third time, and its memory is not traced."""
_STEEP, _NOTICED = 20, 0.01
"""A line is marked if it grows by this factor, to at least so many seconds."""


def best_time(call: str, make: Inputs) -> float:
    """The first run may load or compile."""
    best = min(seconds_of(prepared(call, make)) for _ in range(2))
    return best if best > _SLOW else min(best, seconds_of(prepared(call, make)))


def line(call: str, makers: list[Inputs]) -> str:
    text, times = f"{call[:51]:<52}", []
    for make in makers:
        try:
            times.append(best_time(call, make))
        except (fr.TooLargeError, fr.OutOfTimeError) as error:
            return f"{text}  {type(error).__name__}"
        text += f"{1e3 * times[-1]:9.2f} ms"
    if len(times) == 1:
        return text
    growth = times[-1] / times[-2]
    peak = "" if times[-1] > _SLOW else f"{memory_of(prepared(call, makers[-1]))[1] / 1e6:.1f} MB"
    mark = "steep" if growth > _STEEP and times[-1] > _NOTICED else ""
    return f"{text}{growth:7.1f}×{peak:>10}  {mark}".rstrip()


def main(text: str = "") -> None:
    with TemporaryDirectory() as folder:
        for group, sizes in SIZES.items():
            if chosen := [call for call in calls(group) if text in call]:
                makers = [inputs(n, Path(folder)) for n in sizes]
                print(f"\n{'n':<52}" + "".join(f"{n:>12,}" for n in sizes))
                for call in chosen:
                    print(line(call, makers), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
