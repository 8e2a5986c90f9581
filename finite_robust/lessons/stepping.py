"""Stepping through a lesson at a terminal."""

from __future__ import annotations

from itertools import count
from pathlib import Path

from finite_robust.errors import FiniteRobustError
from finite_robust.lessons.lesson import Lesson
from finite_robust.lessons.shell import open_shell
from finite_robust.lessons.step import Step
from finite_robust.storage.files import read_path

_KEYS = "Enter next, b back, p play, d draw, x exercise, ? help, q quit"
_HELP = """\
Enter     the next step
b         the step before
a number  that step
p         a Python prompt with this step's objects
x [N]     list the exercises, or open a Python prompt for one
d [FILE]  save this step's picture
e [FILE]  save the lesson as a Jupyter notebook
q         quit"""


def step_through(lesson: Lesson) -> None:
    """Show one step at a time, until the user quits or goes past the last."""
    print(f"{lesson.title}\n\n{lesson[0]}\n")
    place: int | None = 0
    while place is not None and place < len(lesson):
        try:
            line = input(f"[{place}/{len(lesson) - 1}] {_KEYS}: ")
        except EOFError:
            print()
            return
        try:
            place = _obey(line, lesson, lesson[place])
        except (FiniteRobustError, OSError) as error:
            print(error)
        except KeyboardInterrupt:
            print("\nInterrupted.")


def _obey(line: str, lesson: Lesson, step: Step) -> int | None:
    """Carry out a command, and say which step is on the screen after it. None is the end."""
    command, _, argument = line.strip().partition(" ")
    match command.lower():
        case "" | "n" | "next":
            return _go(lesson, step.number + 1) if step.number + 1 < len(lesson) else None
        case "b" | "back":
            return _go(lesson, max(step.number - 1, 0))
        case digits if digits in map(str, range(len(lesson))):
            return _go(lesson, int(digits))
        case "q" | "quit" | "exit":
            return None
        case "p" | "play":
            names = ", ".join(["fr", "lesson", *step.objects])
            banner = f"You have {names}.\nCtrl-D goes back to the lesson, which stays as it was."
            open_shell({"lesson": lesson, **step.objects}, banner)
        case "x" | "exercise":
            _practice(lesson, argument.strip())
        case "d" | "draw":
            _draw(step, _path(argument, f"{lesson.name}-{step.number}", ".png"))
        case "e" | "export":
            lesson.to_notebook(path := _path(argument, lesson.name, ".ipynb"))
            print(f"Wrote {path}")
        case _:
            print(f"{lesson!r}\n\n{_HELP}")
    return step.number


def _go(lesson: Lesson, place: int) -> int:
    print(f"\n{lesson[place]}\n")
    return place


def _practice(lesson: Lesson, typed: str) -> None:
    exercises = {str(n): exercise for n, exercise in enumerate(lesson.exercises)}
    if (exercise := exercises.get(typed)) is None:
        print(*(f"x {n}  {exercise.title}" for n, exercise in exercises.items()), sep="\n")
        return
    banner = (
        f"\n{exercise}\n\nThat code has been run. Try check(answer), and mend the answer.\n"
        "print(solution) gives it away. Ctrl-D goes back to the lesson."
    )
    open_shell({**exercise.objects, "check": exercise.check, "solution": exercise.solution}, banner)


def _path(typed: str, stem: str, suffix: str) -> Path:
    """The file that the user named, or else one that does not exist yet."""
    if name := typed.strip():
        path = read_path(name)
        return path if path.suffix else Path(f"{path}{suffix}")
    paths = (Path(f"{stem}{f'-v{n}' if n > 1 else ''}{suffix}") for n in count(1))
    return next(path for path in paths if not path.exists())


def _draw(step: Step, path: Path) -> None:
    if (figure := step.figure()) is None:
        print("The instance is too large to draw." if step.picture else "This step has no picture.")
        return
    try:
        figure.savefig(path)
    except (ValueError, RuntimeError) as error:  # an unknown format, or one that needs TeX
        print(error)
    else:
        print(f"Wrote {path}")
