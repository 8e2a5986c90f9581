"""Exported notebooks, run in a Jupyter kernel."""

import threading

import nbformat
import pytest
from nbclient import NotebookClient

import finite_robust as fr


def own_lessons():
    X = fr.Space(['say "hi"\n', "$x_1$", ("t", 1), frozenset([2]), "\\'''\u2028"])
    points = list(X)
    U = fr.Perturbation({x: points[i + 1 : i + 2] for i, x in enumerate(points)}, space=X)
    c = fr.Classifier(X, ["cat", "cat", "<dog>", None, None])
    P = fr.Distribution.from_weights(X, [1, 2, 3, 0, 1]).labeled(c)
    best = fr.robust_bayes_classifier(U, P)
    return [
        fr.demo("roboost", U=U, P=P, learner=lambda data: best, epsilon=0.5),
        fr.demo("lower-bounds", X=X, distributions=[P, fr.uniform(X).labeled(c)], m=1, k=1),
    ]


def shown(cell):
    texts = (out.get("text") or out["data"]["text/plain"] for out in cell.outputs)
    return "".join(texts).rstrip("\n")


def test_every_notebook_runs_and_shows_what_its_lesson_does(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    lessons = [*map(fr.demo, fr.demos()), *own_lessons()]
    # One kernel runs them all, and forgets its variables between them.
    course, notebooks = nbformat.v4.new_notebook(), []
    for number, lesson in enumerate(lessons):
        lesson.to_notebook(path := tmp_path / f"{number}.ipynb")
        notebooks.append(nbformat.read(path, as_version=4))
        nbformat.validate(notebooks[-1])
        course.cells += [nbformat.v4.new_code_cell("%reset -f"), *notebooks[-1].cells]
    NotebookClient(course, kernel_name="python3", timeout=300).execute()
    for lesson, notebook in zip(lessons, notebooks, strict=True):
        cells = {cell.source: cell for cell in notebook.cells}
        for step in lesson:
            assert shown(cells[step.code]) == step.output
            if step.picture:
                [output] = cells[step.picture].outputs
                assert "image/png" in output["data"]
        attempts = notebook.cells[-3 * len(lesson.exercises) :][2::3]
        for cell, exercise in zip(attempts, lesson.exercises, strict=True):
            assert shown(cell) == repr(exercise.check(exercise.objects["answer"]))


def test_what_cannot_be_exported_is_refused_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "class.ipynb").write_text("notes")
    with pytest.raises(fr.InvalidInputError, match="cannot be written as Python source"):
        fr.demo("robust-risk", X=fr.Space([object()])).to_notebook(path)
    lock, weak = threading.Lock(), fr.demo("alpha-boost")[0].objects["learner"]
    with pytest.raises(fr.InvalidInputError, match="the learner cannot be put in a notebook"):
        fr.demo("alpha-boost", learner=lambda data: lock and weak(data)).to_notebook(path)
    assert path.read_text() == "notes"
