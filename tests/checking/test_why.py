"""The reason that a claim gives on an instance."""

import functools
import importlib
import inspect
import itertools
import linecache
import pickle
import textwrap
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

import finite_robust as fr
from finite_robust.checking.why.reasons import reason_for

X = fr.line(3)
U, h = fr.identity(X).with_edge(1, 2), fr.Classifier(X, "--+")
P, R = fr.uniform(X).labeled(h), fr.Region(X, [0, 1])


def reason(function, **others):
    known = {"U": U, "h": h, "P": P, "R": R} | others
    claim = function if isinstance(function, fr.Claim) else fr.claim(function)
    return reason_for(claim, {name: known[name] for name in inspect.signature(function).parameters})


def at_a_bare_prompt(function):
    names = {"fr": fr}
    exec(compile(textwrap.dedent(inspect.getsource(function)), "<stdin>", "exec"), names)
    return names[function.__name__]


def overlap(U, h):
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.robust_region(h, U) <= fr.robust_region(h, U.overlap())


def stable(h, U, x):
    return all(h(z) == h(x) for z in U(x))


def test_an_inclusion_shows_its_sides_its_point_and_the_path():
    found = reason(overlap)
    assert str(found).splitlines() == [
        "fr.robust_region(h, U) <= fr.robust_region(h, U.overlap()) is false",
        "  fr.robust_region(h, U) = {0, 2}",
        "  fr.robust_region(h, U.overlap()) = {0}",
        "  2 is in fr.robust_region(h, U) and not in fr.robust_region(h, U.overlap())",
        "  the attack 2 → 2 ← 1: h(2) = 1 and h(1) = -1",
    ]
    assert (found.status, found.points, found.moves) == ("fails", (2,), ((U, (2, 2, 1)),))
    assert pickle.loads(pickle.dumps(found)) == found


def with_loops(U, h):
    for x in U.space:
        for z in U(x):
            if h(z) == h(x):
                continue
            return False
    return True


def with_variables(U, h, P):
    attacked: Fraction = fr.robust_risk(data=P, h=h, U=U)
    small = fr.at_most(attacked, fr.risk(h, P))
    return small  # noqa: RET504


def with_a_set(U, R):
    def dilate(A):
        return {x for x in U.space if any(z in A for z in U(x))}

    return dilate(~R) <= ~R


def with_a_generator(U):
    def sizes():
        for x in U.space:
            yield len(U(x))

    return max(sizes()) == 1


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        (lambda U, h: all(stable(h, U, x) for x in U.space), ["for x = 1:", "for z = 2 (1 → 2):"]),
        (lambda U, h: all([stable(h, U, x) for x in [1, 0]]), ["for x = 1:", "h(z) = 1"]),  # noqa: C419
        (lambda U, h: functools.partial(stable, h)(U.overlap(), 2), ["for z = 1 (2 → 2 ← 1):"]),
        (lambda U: not any(len(U(x)) > 1 for x in U.space), ["for x = 1:", "U(x) = {1, 2}"]),
        (lambda U: any(True for _ in U.space.nothing()), ["there is no case to try"]),
        (with_loops, ["for x = 1, z = 2 (1 → 2):", "h(z) == h(x) is false"]),
        (with_variables, ["attacked = 1/3", "the attack 1 → 2 on (1, -1): h(2) = 1"]),
        (with_a_set, ["1 is in dilate(~R) and not in ~R", "for z = 2 (1 → 2):"]),
        (with_a_generator, ["max(sizes()) = 2"]),
        (lambda U, R: U.box(R) >= R, ["1 is in R and not in U.box(R)", "1 → 2 leaves R"]),
        (lambda U, R: U.image(R) == R, ["1 → 2 starts in R"]),
        (lambda U, R: 1 not in U.diamond(~R) & R, ["1 → 2 reaches ~R"]),
        (lambda U, R: U(1).issubset(R), ["2 is in U(1) and not in R"]),
        (lambda U, /: U(1) == [1], ["2 is in U(1) and not in [1]"]),
        (lambda U: max(len(U(x)) for x in U.space) == 1, ["for x = 1:", "len(U(x)) = 2"]),
        (lambda U: U(1).isdisjoint(U(2)), ["2 is in both"]),
        (lambda U: U.overlap() <= U, ["2 → 2 ← 1 is in U.overlap() and not in U"]),
        (lambda U: U.is_reflexive() and U.is_symmetric(), ["1 → 2 is an edge, and 2 → 1 is not"]),
        (lambda U, h: fr.selective(h, U) == h, ["at 2, fr.selective(h, U)(2) = ⊥ and h(2) = 1"]),
        (lambda h, P: fr.risk(h.flip(0), P) == 0, ["the mistake on (0, -1): h.flip(0)(0) = 1"]),
        (lambda R: 0 < len(R) < len(~R), ["len(R) = 2", "len(~R) = 1"]),
        (lambda P: sum(p for (x, _), p in P.items() if x) == 1, ["1/3 for x = 2, _ = 1, p = 1/3"]),
        (lambda U, h: fr.claim(overlap)(U, h), ["fr.robust_region(h, U) = {0, 2}"]),
    ],
)
def test_the_reason_names(claim, said):
    found = reason(claim)
    assert found.status == "fails"
    assert set(said) <= {line.strip() for line in found.lines}, str(found)


def test_a_premise_is_explained_too():
    found = reason(overlap, U=U.without_edge(0, 0))
    assert (found.status, found.points) == ("unmet", (0,))
    assert found.lines[::2] == ("the premise 'reflexive' is not met", "    0 is not in U(0)")


def test_an_error_is_neither_true_nor_false():
    assert reason(lambda h: 1 / len(h.region(fr.ABSTAIN)) > 0).status == "raises"
    assert "`return` missing" in str(reason(lambda h: None))


def test_each_part_is_evaluated_once_so_an_iterator_shows_its_true_values():
    def decreasing(R):
        points = iter(R)
        return next(points) > next(points)

    assert reason(decreasing).lines[1:] == ("  next(points) = 0", "  next(points) = 1")


def test_a_set_is_shown_as_it_was_when_it_was_compared():
    def emptied(U, R):
        found = {1}
        inside = found <= U.box(R)
        found.clear()
        return inside

    assert "    1 is in found and not in U.box(R)" in reason(emptied).lines


def test_a_claim_that_changes_its_mind_is_not_explained_by_its_second_answer():
    answers = itertools.count()
    found = reason(lambda R: next(answers) > 0)
    assert found.status == "fails"
    assert "is true" not in str(found)


def test_with_no_source_the_calls_are_shown():
    found, typed = reason(at_a_bare_prompt(overlap)), reason(overlap)
    assert [line[2:] for line in found.lines[-5:]] == list(typed.lines)
    assert found.moves == typed.moves
    assert "the attack 1 → 2" in str(reason(at_a_bare_prompt(with_risks)))


def with_risks(U, h, P):
    return all(fr.robust_risk(g, U, P) <= fr.risk(g, P) for g in [h])


def test_a_file_that_has_changed_is_not_quoted(tmp_path, monkeypatch):
    file = tmp_path / "changing_claim.py"
    file.write_text("def claim(U, R):\n    return R <= U.box(R)\n")
    monkeypatch.syspath_prepend(tmp_path)
    claim = importlib.import_module("changing_claim").claim
    file.write_text("def claim(U, R):\n    return R <= U.diamond(~R)\n")
    linecache.checkcache()
    assert "  R <= U.box(R) is false" in reason(claim).lines


@given(st.data())
@settings(max_examples=60)
def test_the_marks_are_true_of_the_instance(data):
    V = data.draw(fr.strategies.perturbations(X))
    g = data.draw(fr.strategies.classifiers(X))
    found = reason(lambda U, h: all(stable(h, U.overlap(), x) for x in X), U=V, h=g)
    broken = [(x, z, w) for x in X for z in V(x) for w in X if z in V(w) and g(w) != g(x)]
    assert found.status == ("fails" if broken else "holds")
    assert len(found.moves) == bool(broken)
    assert all(move.U == V and move.path in broken for move in found.moves)


def test_a_set_of_floats_is_followed():
    def never_a_third(h: fr.Classifier, S: fr.Sample):
        return fr.risk(h, S) not in {0.1, 1 / 3}

    assert "not in {0.1, 1 / 3} is false\n  fr.risk(h, S) = 1/3" in fr.check(never_a_third).why
