"""Random choices that are written down, so that they can be played again with smaller values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random

_SMALL = 16


class Recording:
    """A seeded source of choices."""

    def __init__(self, seed: int) -> None:
        generator = Random(seed)
        self._uniform, self._bits = generator.random, generator.getrandbits
        self.tape: list[int] = []

    def below(self, bound: int) -> int:
        self.tape.append(choice := int(self._uniform() * bound))
        return choice

    def bits(self, count: int) -> int:
        self.tape.append(choice := self._bits(count))
        return choice


class Playback:
    """The choices of a tape, each cut down to what is asked for, and then zeros."""

    def __init__(self, tape: Sequence[int]) -> None:
        self._rest = iter(tape)
        self.tape: list[int] = []

    def below(self, bound: int) -> int:
        self.tape.append(choice := min(next(self._rest, 0), bound - 1))
        return choice

    def bits(self, count: int) -> int:
        self.tape.append(choice := next(self._rest, 0) % (1 << count))
        return choice


def shrink(tape: list[int], fails: Callable[[Playback], bool]) -> None:
    """Lower the choices one at a time, for as long as the instance still fails."""
    before = None
    while tape != before:
        before, place = tape, 0
        while place < len(tape):
            for lower in _lower(tape[place]):
                source = Playback([*tape[:place], lower, *tape[place + 1 :]])
                if fails(source):
                    tape = source.tape
                    break
            else:
                place += 1


def _lower(choice: int) -> Iterator[int]:
    """Each smaller number if they are few. Else the number with a run of its digits cleared."""
    if choice < _SMALL:
        yield from range(choice)
        return
    width = 1 << choice.bit_length().bit_length()
    while width := width // 2:
        runs = ((1 << width) - 1 << low for low in range(0, choice.bit_length(), width))
        yield from (choice & ~run for run in runs if choice & run)
    yield choice - 1
