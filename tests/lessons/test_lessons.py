"""Lessons as objects: their default instances, their code, their views and their refusals."""

import ast
import copy
import html
import pickle
from dataclasses import replace
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.lessons.evaluation import keep_source
from finite_robust.storage import assignments
from tests.test_imports import HEAVY, loaded_by

X = fr.line(8)
U, h = fr.ball(X, 1), fr.Classifier(X, "--++++++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))


def last_objects(name):
    return fr.demo(name)[-1].objects


def test_there_are_eight_lessons():
    names = "robust-risk overlap roboost alpha-boost robustify mistake-oracle lower-bounds"
    assert list(fr.demos()) == [*names.split(), "counterexamples"]


def test_the_first_lessons_show_an_accurate_classifier_that_is_attacked():
    o = last_objects("robust-risk")
    assert o["error"] == o["least"] == 0 < o["robust"]
    o = last_objects("overlap")
    assert o["Rob_V"] < o["Rob_U"]
    assert o["fooled"] == 0 < fr.robust_risk(o["h"], o["U"], o["P"])


def test_the_boosters_need_several_rounds():
    o = last_objects("roboost")
    assert len(o["run"].rounds) >= 3
    assert o["risk"] == 0 < o["alone"]
    o = last_objects("alpha-boost")
    assert 3 <= len(o["run"].rounds) <= 9
    assert all(fr.risk(g, o["S"]) for g in o["run"].votes)
    assert 1 < len(o["few"]) < len(o["votes"])


def test_robustify_takes_several_outer_rounds_and_compresses():
    run = last_objects("robustify")["run"]
    assert len(set(run.kept)) < len(run.rounds)
    assert run.compression_size < len(set(last_objects("robustify")["S"]))
    assert any(len(r.inner.votes) > 1 for r in run.rounds)
    assert last_objects("robustify")["bound"] < Fraction(1, 4)


def test_the_labels_zero_and_minus_one_may_be_spread_over_a_class():
    X = fr.line(2)
    zero, one, none = fr.Region(X, [0]), fr.Region(X, [1]), X.nothing()
    parts = {0: zero, -1: none, 1: one}, {0: none, -1: zero, 1: one}
    H = fr.HypothesisClass(X, map(fr.Classifier.from_regions, parts))
    lesson = fr.demo("lower-bounds", H=H, U=fr.identity(H.space), k=1, m=0)
    assert lesson[1].objects["risks"] == [(Fraction(1, 2) + Fraction(1, 3)) / 3]
    exec(assignments({"H": H, "h": H[0]}), names := {})  # as in its notebook
    assert (names["H"], fr.risk(names["h"], fr.Sample(X, [(0, -1)]))) == (H, 1)
    S = fr.Sample(X, [(0, 0), (1, -1)])
    assert "a robust risk of 0," in fr.demo("mistake-oracle", S=S)[3].reading


def test_the_online_learner_is_updated_several_times_and_can_fail():
    o = last_objects("mistake-oracle")
    assert o["run"].learner_calls >= 2
    assert 0 < o["failure"] <= o["delta"]


def test_the_constructions_are_as_the_sentences_say():
    o = last_objects("lower-bounds")
    assert o["risks"] == [Fraction(2, 3) ** m / 2 for m in range(4)]
    assert (o["exact"], o["chance"] > 0.99) == (o["risks"][3], True)
    assert (fr.vc_dimension(o["trap"].concepts), o["outside"]) == (1, 0)
    trap = o["trap"]
    assert {len(P.support) for P in trap.distributions} == {4}
    six = fr.uniform(trap.U.space, [("x", i) for i in range(6)]).labeled(trap.concepts[0])
    assert {len(fr.attacks(g, trap.U, six)) for g in trap.concepts} == {2}
    assert o["inside"] > Fraction(1, 4)
    game = o["game"]
    assert [len(fr.disagreement(g, game.target)) for g in game.hypotheses] == [8, 2, 0]
    assert fr.robust_risks(game.hypotheses, game.U, game.P) == [1, 1, 0]


def test_the_conjecture_survives_its_example_and_falls_as_the_sentences_say():
    o = last_objects("counterexamples")
    assert [o["bench"].status, o["verdict"].outcome, o["proof"].outcome] == [
        "holds",
        "refuted",
        "proved",
    ]
    assert sorted(map(len, map(o["verdict"].counterexample["U"], range(2)))) == [1, 2]
    assert [p.status for p in o["premises"].values()] == ["needed", "redundant"]


@pytest.mark.parametrize("name", fr.demos())
def test_typing_the_code_gives_the_output(name, capsys):
    names = {"fr": fr, "Fraction": Fraction}
    for step in fr.demo(name):
        file = keep_source(step.code)
        for statement in ast.parse(step.code).body:
            exec(compile(ast.Interactive([statement]), file, "single"), names)
        assert capsys.readouterr().out.rstrip("\n") == step.output != ""
        assert step.objects.keys() == names.keys() - {"fr", "Fraction", "__builtins__"}


@pytest.mark.parametrize("name", fr.demos())
def test_each_step_and_exercise_fits_80_by_24_with_the_prompt(name):
    lesson = fr.demo(name)
    for shown in (*lesson, *lesson.exercises):
        lines = repr(shown).splitlines()
        assert len(lines) + 2 <= 24, shown.title
        assert max(map(len, lines)) <= 80, shown.title
    assert "more line" not in str(lesson)
    pictures = [step.picture for step in lesson if step.picture]
    assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize("name", fr.demos())
def test_a_lesson_is_pickled_and_copied_at_any_step(name):
    lesson = fr.demo(name)
    step = pickle.loads(pickle.dumps(lesson[1]))
    assert (repr(step), step.objects["X"]) == (repr(lesson[1]), lesson[1].objects["X"])
    for again in pickle.loads(pickle.dumps(lesson)), copy.deepcopy(lesson), copy.copy(lesson):
        assert str(again) == str(lesson)
    exercise = pickle.loads(pickle.dumps(lesson.exercises[0]))
    assert not exercise.check(exercise.objects["answer"])


def test_a_copy_keeps_what_an_unseeded_learner_answered():
    answers = iter([h, h.flip(0)] * 9)
    lesson = fr.demo("roboost", U=U, P=P, learner=lambda data: next(answers), beta=1)
    again = pickle.loads(pickle.dumps(lesson))
    assert str(again) == str(lesson)
    assert again[0].objects["learner"](P) == next(answers)


def test_playing_with_the_objects_leaves_the_lesson_as_it_was():
    lesson = fr.demo("robust-risk")
    lesson[0].objects["U"] = None
    assert lesson[2].objects["robust"] == Fraction(1, 4)
    assert "robust" not in lesson[1].objects
    assert lesson[1:3] == [lesson[1], lesson[-3]]
    with pytest.raises(IndexError, match="0 to 4"):
        lesson[5]


def test_a_new_adversary_on_the_default_space_keeps_the_rest():
    o = fr.demo("robust-risk", U=fr.ball(X, 2))[-1].objects
    assert (o["h"], o["P"], o["robust"]) == (h, P, Fraction(1, 2))


def test_an_object_that_plays_no_part_is_named():
    assert fr.demo("alpha-boost", U=U, P=P)[0].text.endswith("does not use `U`.")
    assert fr.demo("roboost", U=U, P=P)[0].text.endswith("Given: `U`, `P`.")


def test_own_learners_numbers_distributions_and_claims():
    lesson = fr.demo("roboost", U=U, P=P, learner=fr.scripted([h]), beta=0.5, epsilon="1/2")
    assert len(lesson[2].result.rounds) == 3
    assert "did not keep the promise of robust mass 1/2 and error 1/8" in lesson[-1].reading
    trap = fr.constructions.proper_learning_fails(m=1)
    own = {"U": trap.U, "H": trap.concepts, "distributions": iter(trap.distributions)}
    assert "from 0 to 1/4" in fr.demo("lower-bounds", **own, m=1)[4].reading

    def symmetric(U: fr.Perturbation):
        return U.is_symmetric()

    assert "is false" in fr.demo("counterexamples", claim=symmetric)[-1].reading


def test_the_notebook_view_has_pictures_and_keeps_names_as_text():
    name = "<img src=x> $a$ `b`"
    lesson = fr.demo("robust-risk", h=fr.Classifier(fr.Space([name, 1]), [name, "b"]))
    page = lesson._repr_html_()
    assert name not in page
    assert html.escape(name) in page
    assert page.count("data:image/png") == 2
    assert page.count("<table") >= 3


def test_a_large_instance_has_short_steps():
    lesson = fr.demo("robust-risk", X=fr.line(128))
    assert all(len(repr(step).splitlines()) < 80 for step in lesson)
    assert len(lesson[0].output.splitlines()) > 128
    assert "90 more lines" in lesson[0]._repr_html_()
    assert len(fr.demo("alpha-boost", X=fr.line(128))[0].objects["S"]) <= 32


def test_a_picture_that_is_too_large_is_left_out():
    step = replace(fr.demo("overlap")[0], picture="fr.draw(fr.cube(23).nothing())")
    assert step.figure() is None
    assert "<img" not in step._repr_html_()


@pytest.mark.parametrize(
    ("name", "own", "reason"),
    [
        ("boost", {}, "no lesson 'boost': use robust-risk, overlap"),
        ("overlap", {"V": U}, "takes no 'V': give any of X, U"),
        ("overlap", {"U": h}, "U must be a Perturbation"),
        ("overlap", {"P": fr.uniform(X)}, "a distribution with no labels is D"),
        ("overlap", {"U": fr.ball(fr.line(3), 1), "h": h}, r"U.space is line\(3\) and h.space"),
        ("robustify", {"S": fr.Sample(X, [])}, "S is empty"),
        ("roboost", {"learner": h}, "learner must be a function"),
        ("roboost", {"beta": 2}, "beta must lie in"),
        ("lower-bounds", {"distributions": P}, "must list one or more"),
    ],
)
def test_bad_input_is_refused(name, own, reason):
    with pytest.raises(fr.InvalidInputError, match=reason):
        fr.demo(name, **own)


def test_a_missed_premise_is_reported_before_the_first_step_is_shown():
    with pytest.raises(fr.NotRealizableError, match="can both be perturbed to 3"):
        fr.demo("robustify", U=U, S=fr.Sample(X, [(2, "-"), (4, "+")]))
    with pytest.raises(fr.NotRealizableError, match="the least is 1/4"):
        fr.demo("mistake-oracle", U=U, P=P, H=fr.HypothesisClass(X, [h]))
    with pytest.raises(fr.NotRealizableError, match="the least is 1"):
        fr.demo("mistake-oracle", U=fr.ball(X, 8), H=fr.HypothesisClass(X, [h]))
    with pytest.raises(fr.BrokenPromiseError, match="in the lesson's line: run = fr.alpha_boost"):
        fr.demo("alpha-boost", S=fr.Sample(X, [(7, "-")]), learner=fr.scripted([h]))


def test_the_first_lesson_and_the_start_of_any_other_load_nothing_heavy():
    code = (
        "import finite_robust.lessons.cli\n"
        "str(fr.demo('robust-risk')), [repr(fr.demo(name)[0]) for name in fr.demos()]"
    )
    assert loaded_by(code) & {*HEAVY, "IPython"} == set()
