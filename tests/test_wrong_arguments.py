"""Whatever stands in an argument's place, a public function answers or raises our own error."""

import ast
import copy
import inspect
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import finite_robust as fr
from benchmarks.calls import SIZES, calls, inputs, prepared

PLAIN = {
    "None": None,
    "minus_one": -1,
    "half": 2.5,
    "nan": float("nan"),
    "word": "cat",
    "empty": [],
    "numbers": [1, 0, 1],
    "ragged": [[0, 1], [None]],
    "mapping": {0: [1]},
    "a_set": {0, 1},
    "vector": np.arange(8),
    "square": np.eye(8),
    "graph": nx.path_graph(8),
    "nullary": lambda: 0,
}
OURS = ["X", "U", "h", "R", "D", "S", "H", "hs"]
PLAYERS = {"ask_for_each_point", "chase_mistakes", "read_the_thresholds"}
"""Strategies that a game calls, with arguments of its own making."""
CALLS = [call for group in SIZES for call in calls(group)]


def replaced(call):
    """The call with each argument replaced in turn, and with each two swapped."""
    tree = ast.parse(call, mode="eval")
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        places = [(node.args, i) for i in range(len(node.args))]
        places += [(vars(keyword), "value") for keyword in node.keywords]
        for holder, key in places:
            right = holder[key]
            for name in [*PLAIN, *OURS]:
                holder[key] = ast.Name(name)
                yield ast.unparse(tree)
            holder[key] = right
        for i, j in combinations(range(len(node.args)), 2):
            node.args[i], node.args[j] = node.args[j], node.args[i]
            yield ast.unparse(tree)
            node.args[i], node.args[j] = node.args[j], node.args[i]


def foreign_errors(variants, make):
    for variant in variants:
        try:
            prepared(variant, make)()
        except (fr.FiniteRobustError, FileNotFoundError):
            pass
        except Exception as error:
            yield f"{variant}: {error!r}"


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = {name: lambda value=value: copy.copy(value) for name, value in PLAIN.items()}
    return inputs(8, tmp_path) | plain


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_argument(call, make):
    prepared(call, make)()
    assert list(foreign_errors(replaced(call), make)) == []


def test_every_public_function_is_called():
    used = {name for call in CALLS for name in compile(call, "", "eval").co_names}
    public = {
        name
        for module in (fr, fr.bounds, fr.constructions)
        for name in module.__all__
        if inspect.isfunction(getattr(module, name))
    }
    assert public - used == PLAYERS


def test_a_foreign_error_is_noticed(make):
    assert list(foreign_errors(["len(half)", "line(half)"], make)) == [
        """len(half): TypeError("object of type 'float' has no len()")"""
    ]
