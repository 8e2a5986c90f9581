"""Packages meet through declared names only."""

import ast
from collections import defaultdict
from pathlib import Path

import finite_robust as fr
from finite_robust.core.immutable import INNER
from finite_robust.kernels.interface import AnyRelation, AnyWeights, Bits

ROOT = Path(fr.__file__).parent


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def defined(tree):
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                yield name


def trespasses(sources):
    """Where a package reads or imports a private name that only other packages define."""
    trees = {Path(path): ast.parse(text) for path, text in sources.items()}
    owners = defaultdict(set)
    for path, tree in trees.items():
        for name in filter(is_private, defined(tree)):
            owners[name].add(path.parts[0].removesuffix(".py"))
    for path, tree in trees.items():
        package = path.parts[0].removesuffix(".py")
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(value=ast.Name(id="self" | "cls")):
                    pass  # a subclass, using what its parent left for it
                case ast.Attribute(attr=name) if owners[name] and package not in owners[name]:
                    yield f"{path}:{node.lineno} {name}"
                case ast.ImportFrom(module=str(module)) if module.startswith("finite_robust."):
                    names = (alias.name for alias in node.names if is_private(alias.name))
                    if module.split(".")[1] != package:
                        yield from (f"{path}:{node.lineno} {name}" for name in names)


def test_no_private_name_crosses_packages():
    sources = {path.relative_to(ROOT): path.read_text("utf-8") for path in ROOT.rglob("*.py")}
    assert list(trespasses(sources)) == []


def test_the_check_sees_a_trespass():
    sources = {
        "core/a.py": "class R:\n  _bits: int\nR()._bits",
        "learning/b.py": "R._bits\nfrom finite_robust.core.a import _new\nnumpy._other",
    }
    assert sorted(trespasses(sources)) == ["learning/b.py:1 _bits", "learning/b.py:2 _new"]


def test_every_representation_has_the_declared_methods():
    for X in map(fr.line, (3, 200, 5000)):
        U, D = fr.ball(X, 1), fr.uniform(X)
        assert isinstance(X.everything().bits, Bits)
        for V in (U, U.with_edge(0, 2), U.without_edge(0, 1), U.with_edge(0, 2).overlap()):
            assert isinstance(V.relation, AnyRelation)
        assert all(isinstance(d.weights[None], AnyWeights) for d in (D, D.move(0, 1)))


def test_each_inner_name_is_in_use_and_users_see_only_documented_ones():
    X = fr.line(2)
    h, D = fr.Classifier(X, "-+"), fr.uniform(X)
    objects = [X, X.nothing(), h, D, D.labeled(h), fr.Sample(X, []), fr.identity(X)]
    objects.append(fr.thresholds(X))
    every = [*objects, fr.cube(1), fr.point_cloud([0])]
    assert [name for name in INNER if not any(hasattr(value, name) for value in every)] == []
    for value in objects:
        shown = [name for name in dir(value) if name[0] != "_" and name != "space"]
        assert [name for name in shown if not getattr(type(value), name).__doc__] == []
