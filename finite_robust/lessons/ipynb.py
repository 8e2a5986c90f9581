"""A lesson as the JSON of a Jupyter notebook."""

import base64
import json
import pickle
import platform
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import cloudpickle

import finite_robust as fr
from finite_robust.lessons.evaluation import IMPORTS
from finite_robust.lessons.script import Own
from finite_robust.storage import assignments

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_json(lesson: fr.Lesson, own: Own) -> str:
    """Format 4.5, with no outputs: they appear as the class runs the cells."""
    cells = [_prose(lesson.title, "# "), _code(IMPORTS), *map(_code, _own_source(own))]
    for step in lesson:
        cells += [_prose(step.title, f"## {step.number}. "), _prose(step.text), _code(step.code)]
        if step.reading:
            cells.append(_prose(step.reading))
        if step.figure() is not None:
            cells.append(_code(step.picture))
    for number, exercise in enumerate(lesson.exercises):
        check = f'fr.demo("{lesson.name}").exercises[{number}].check(answer)'
        cells += [_prose(exercise.title, "## Exercise: "), _prose(exercise.text)]
        cells.append(_code(f"{exercise.code}\n\n{check}"))
    numbered = [{"id": f"cell-{i}", "metadata": {}, **cell} for i, cell in enumerate(cells)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _prose(text: str, heading: str = "") -> dict[str, Any]:
    # Outside `code`, the stars and bars of mathematics must not be read as Markdown.
    escaped = re.sub(r"(`.+?`)|([*_<|~])", lambda match: match[1] or f"\\{match[2]}", text)
    return {"cell_type": "markdown", "source": heading + escaped}


def _code(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "execution_count": None, "outputs": [], "source": source.strip()}


def _own_source(own: Own) -> Iterator[str]:
    functions = {name: f for name, f in own.items() if callable(f) and not hasattr(f, "space")}
    if objects := {name: value for name, value in own.items() if name not in functions}:
        yield assignments(objects)
    for name, function in functions.items():
        yield _pickled(name, function)


def _pickled(name: str, function: object) -> str:
    try:
        encoded = base64.b64encode(cloudpickle.dumps(function)).decode()
    except (TypeError, pickle.PicklingError) as error:
        raise fr.InvalidInputError(f"the {name} cannot be put in a notebook: {error}") from error
    lines = "\n".join(f'    "{line}"' for line in textwrap.wrap(encoded, 88))
    return (
        f"# The {name}, pickled under Python {platform.python_version()}. To run it on another "
        "machine,\n# replace this cell with its source.\n"
        f"import base64, pickle\n\n{name} = pickle.loads(base64.b64decode(\n{lines}\n))"
    )
