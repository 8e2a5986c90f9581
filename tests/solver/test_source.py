"""The solver reads the code that runs, whatever the file says by now."""

import ast
import doctest
import linecache
import runpy
import sys
from types import SimpleNamespace

import pytest

import finite_robust as fr
from finite_robust.checking.solver.source import syntax_of
from tests.solver.verdicts import defined, is_proved_alone

_FILE = "import finite_robust as fr\ndef f(R: fr.Region):\n    return {}\n"


@pytest.mark.parametrize(
    ("running", "saved"),
    [
        ("all(x not in R for x in R)", "all(x in R for x in R)"),
        ("len(R) >= 1", "len(R) >= 0"),
        ("R <= ~R", "R <= R"),
        ("len(R) * 1.0 / 3 * 3 == len(R) + 1", "len(R) * 1 / 3 * 3 == len(R) + 1"),
        ("R <= ~R", "R <= ("),
    ],
)
def test_a_file_that_was_edited_after_its_import(running, saved, tmp_path):
    path = tmp_path / "claim.py"
    path.write_text(_FILE.format(running))
    f = runpy.run_path(str(path))["f"]
    assert ast.unparse(syntax_of(f).body[0].value) == ast.unparse(ast.parse(running))
    path.write_text(_FILE.format(saved))
    linecache.checkcache(str(path))
    assert syntax_of(f) is None
    assert not is_proved_alone(f)


def test_a_comment_that_was_added_since_costs_no_proof(tmp_path):
    path = tmp_path / "claim.py"
    path.write_text(_FILE.format("all(x in R for x in R)"))
    f = runpy.run_path(str(path))["f"]
    path.write_text(_FILE.format("all(x in R for x in R)  # of course"))
    linecache.checkcache(str(path))
    assert is_proved_alone(f)


@pytest.mark.parametrize(
    "lambdas",
    [
        ["lambda a: a + 1", "lambda a: a + 2", "lambda a: a + 1.0", "lambda b: b + 1"],
        ["lambda: 1", "lambda: True", "lambda: None"],
        ["lambda a: lambda a: a", "lambda a: a", "lambda a: [a for a in a]"],
        ["lambda a=lambda a: a: -a", "lambda a: a if a else -a"],
    ],
)
def test_lambdas_on_one_line_are_told_apart(lambdas):
    functions = defined(f"functions = [{', '.join(lambdas)}]\n", {})["functions"]
    found = [node and ast.dump(node) for node in map(syntax_of, functions)]
    assert found == [ast.dump(ast.parse(text, mode="eval").body) for text in lambdas]


def test_a_lambda_inside_a_lambda():
    outer = defined("f = lambda a: lambda b: a - b\n", {})["f"]
    assert ast.unparse(syntax_of(outer(1))) == "lambda b: a - b"


def test_two_definitions_of_one_name():
    scope = defined("def f(): return 1\nfirst = f\ndef f(): return 2\n", {})
    bodies = [ast.unparse(syntax_of(scope[name]).body[0]) for name in ("first", "f")]
    assert bodies == ["return 1", "return 2"]


def test_a_doctest_has_its_source():
    text = """
    >>> def inside(x, R): return any(x == z for z in R)
    >>> def f(R: fr.Region): return all(inside(x, R) for x in R)
    >>> fr.check(f, engine="solver").outcome
    'proved'
    """
    test = doctest.DocTestParser().get_doctest(text, {"fr": fr}, "a lesson", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, 3)


@pytest.mark.parametrize(
    "text",
    [
        "def f(a):\n    return [a,\n\t1\n]",
        "@(lambda g: g)\n@(lambda g: g)\ndef f(a):\n    return (\n    a\n)",
    ],
)
def test_a_prompt_keeps_its_source_for_the_arrow_keys(text, monkeypatch):
    typed = ["def f(a): return 0", *text.splitlines(), "def f(a): return 2", "f(", ")"]
    history = SimpleNamespace(
        get_current_history_length=lambda: len(typed), get_history_item=lambda i: typed[i - 1]
    )
    scope = {}
    exec(compile(text, "<stdin>", "exec"), scope)
    monkeypatch.delitem(linecache.cache, "<stdin>", raising=False)  # a piped script leaves one
    monkeypatch.setitem(sys.modules, "readline", None)
    assert syntax_of(scope["f"]) is None
    monkeypatch.setitem(sys.modules, "readline", history)
    assert ast.dump(syntax_of(scope["f"])) == ast.dump(ast.parse(text).body[0])
