"""True lemmas are proved as they stand. Traps are not, nor is a lemma with one wrong edit."""

import ast
import copy
import inspect
import random
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.checking.solver.front import numbers
from finite_robust.checking.solver.logic.building import le
from tests.solver import lemmas, more_lemmas, other_habits
from tests.solver.random_claims import seeds
from tests.solver.verdicts import defined, failure, is_proved_alone

TRUE = lemmas.PROVE + more_lemmas.PROVE + other_habits.PROVE
_OPERATORS = {
    **{ast.LtE: [ast.Lt, ast.GtE, ast.Eq], ast.GtE: [ast.Gt, ast.LtE], ast.Lt: [ast.LtE]},
    **{ast.Gt: [ast.GtE], ast.Eq: [ast.NotEq, ast.LtE], ast.NotEq: [ast.Eq], ast.In: [ast.NotIn]},
    **{ast.NotIn: [ast.In], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is], ast.And: [ast.Or]},
    **{ast.Or: [ast.And], ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Div]},
    **{ast.Div: [ast.Mult], ast.BitOr: [ast.BitAnd], ast.BitAnd: [ast.BitOr]},
    ast.MatMult: [ast.BitOr],
}
_NAMES = [{"all", "any"}, {"min", "max", "sum"}, {"x", "z"}, {"dilate", "erode"}]


@pytest.mark.parametrize("f", TRUE)
def test_it_is_proved(f):
    assert fr.check(f, engine="solver").outcome == "proved"


@pytest.mark.parametrize("f", [f for f in lemmas.TRAPS if f is not lemmas.vacuous])
def test_a_trap_is_not_proved(f):
    assert failure(f, 1500)
    assert not is_proved_alone(f)


def test_premises_that_nothing_meets_are_no_proof():
    assert fr.check(lemmas.vacuous).outcome == "vacuous"


def test_the_best_constant_for_three_filtered_learners():
    def vote(
        h1: fr.Classifier,
        h2: fr.Classifier,
        h3: fr.Classifier,
        c: fr.Classifier,
        D: fr.Distribution,
    ):
        lemmas.schapire_three(h1, h2, h3, c, D, Fraction(1, 3))  # for its premises
        return fr.risk(fr.majority([h1, h2, h3]), D.labeled(c))

    best = fr.maximize(vote)
    assert (best.value, best.proved) == (Fraction(7, 27), True)


def _edits(node, alike):
    """What may stand in the node's place."""
    yield from (kind() for kind in _OPERATORS.get(type(node), ()))
    match node:
        case ast.Name(name, ast.Load()):
            others = sorted({other for names in alike if name in names for other in names} - {name})
            yield from (ast.Name(other, ast.Load()) for other in others)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, right]):
            yield from (left, right)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue() | ast.AugAssign():
            yield ast.Pass()


def mutants(f):
    """The text of the lemma, and of the helpers that it names, with one edit each."""
    names = [name for name in inspect.unwrap(f).__code__.co_names if name in f.__globals__]
    helpers = [
        g for g in map(f.__globals__.get, names) if getattr(g, "__module__", "") == f.__module__
    ]
    tree = ast.parse("".join(map(inspect.getsource, [*helpers, f])))
    tree.body[-1].decorator_list = []
    kinds = f.__annotations__
    alike = _NAMES + [{name for name in kinds if kinds[name] == kind} for kind in kinds.values()]
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent) if type(parent) is not ast.arg else ():
            for place, node in enumerate(value if type(value) is list else [value]):
                for edit in _edits(node, alike):
                    edited = copy.copy(value) if type(value) is list else [value]
                    edited[place] = edit
                    setattr(parent, field, edited if type(value) is list else edit)
                    yield ast.unparse(tree) + "\n"
                setattr(parent, field, value)


def wrongly_proved(f, texts):
    for text in texts:
        mutant = defined(text, f.__globals__)[f.__name__]
        if failure(mutant, 150) and is_proved_alone(mutant, 0.1):
            yield text


@pytest.mark.parametrize("f", TRUE)
def test_no_mutant_that_fails_is_proved(f):
    texts = list(mutants(f))
    random.Random(0).shuffle(texts)
    assert texts
    assert list(wrongly_proved(f, texts[: len(seeds(1))])) == []


def test_the_mutants_catch_a_strict_inequality_read_as_a_weak_one(monkeypatch):
    monkeypatch.setitem(numbers._TERMS, numbers.operator.lt, le)
    assert any(wrongly_proved(lemmas.union_of_threats, mutants(lemmas.union_of_threats)))
