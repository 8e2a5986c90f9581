"""Pictures of an argument: why a claim fails, the lower bounds, and the steps of boosting."""

import re

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.display.construction_pictures import construction_board
from finite_robust.display.exhibits import exhibit_of
from finite_robust.display.pictures import scene_of
from finite_robust.display.run_charts import run_chart
from finite_robust.display.run_pictures import run_view
from finite_robust.display.scene import ALARM, HIGHLIGHT, Node, Polyline

C = fr.constructions
L = fr.line(12)
V, S = fr.ball(L, 1), fr.Sample(L, [(1, "-"), (2, "-"), (5, "+"), (6, "+"), (9, "-")])
WEAK = fr.worst_weak_learner(fr.intervals(L))


def nearest(scene, role, place):
    nodes = [item for item in scene if isinstance(item, Node) and item.role == role]
    centers = [np.add(node.box[:2], node.box[2:]) / 2 for node in nodes]
    return nodes[np.hypot(*(np.array(centers) - place).T).argmin()].point


def overlap(U: fr.Perturbation, h: fr.Classifier):
    return fr.robust_region(h, U) <= fr.robust_region(h, U.overlap())


def test_a_refuted_verdict_highlights_its_point_and_draws_the_path_on_the_edges_of_U():
    U = fr.Perturbation({"a": ["a", "z"], "z": ["z"], "b": ["z"]})
    verdict = fr.check(overlap, over={"U": [U], "h": [fr.Classifier(U.space, "++-")]})
    scene = scene_of([verdict], {})
    shafts = [p for p in scene if isinstance(p, Polyline) and p.stroke == ALARM][:2]
    ends = [(nearest(scene, "x", p.points[0]), nearest(scene, "z", p.points[1])) for p in shafts]
    assert (ends, [p.dashed for p in shafts]) == ([(0, 1), (2, 1)], [False, True])
    band = next(p for p in scene if isinstance(p, Polyline) and p.fill == HIGHLIGHT)
    assert nearest(scene, "x", np.mean(band.points, axis=0)) == 0


def test_points_numbers_and_abstentions_of_a_counterexample_are_drawn():
    def answers(f: fr.PartialClassifier, x: fr.Point, eps: float):
        return f(x) != fr.ABSTAIN or eps != 3

    f = fr.Classifier(fr.line(2), "+⊥")
    board = exhibit_of(fr.check(answers, over={"f": [f], "eps": [3]})).board()
    assert (board.rows, board.names) == ([("f", f)], {1: "x = 1"})
    assert "x = 1, eps = 3" in board.notes


CONSTRUCTIONS = [
    (C.barely_is_not_enough(3), ["$x_1^+$", "$z_2$", "$x_3^-$"]),
    (C.second_gadget(2), ["$x_1^+$", "$a_2$", "$b_1$"]),
    (C.proper_learning_fails(3), ["$x_9$", "$z_1^{1,2,3}$"]),
    (C.robust_loss_shatters(2), ["$x_1$", "$z_2^{1,2}$"]),
    (C.many_oracle_calls(3, rng=0), ["$x_0$", "$x_1$", "$z_6$"]),
    (C.many_learner_calls(epsilon="1/2", T=2, rng=0), ["$x_1^+$", "$G_1^-$"]),
    (C.many_learner_calls(epsilon="1/2", T=4, pairs=2, rng=0), ["$x_1^-$", "$G_1^+$"]),
]


@pytest.mark.parametrize(("construction", "names"), CONSTRUCTIONS)
def test_a_construction_has_the_papers_names_and_true_attacks(construction, names):
    board = construction_board(construction)
    assert set(names) <= set(board.names.values())
    last = board.all(fr.Classifier)[-1][1]
    assert board.arrows or isinstance(construction, C.LearnerGame)
    for arrow in board.arrows:
        x, z = map(board.space.point_at, arrow[:2])
        [y] = [y for point, y in board.all(fr.Data)[0][1] if point == x]
        assert z in construction.U(x)
        assert last(z) != y


def test_the_mistakes_of_the_learner_game_are_nested_stretches():
    board = construction_board(C.many_learner_calls(epsilon="1/2", T=3, pairs=2, rng=0))
    stretches = [np.flatnonzero(R.to_array()) for name, R in board.rows if "DIS" in name]
    assert [(s[0], s[-1], len(s)) for s in stretches] == [(49, 80, 32), (61, 68, 8), (64, 65, 2)]


def test_the_weights_cross_out_each_rounds_mistakes():
    run = fr.alpha_boost(WEAK, fr.inflate(V, S))
    board = run_view(run, "weights", [0, 1], [])
    for name, r in zip(["D₀", "D₁"], run.rounds, strict=False):
        assert dict(board.rows)[name] == r.weights
        assert board.mistakes[name] == {x for x, y in r.weights if r.hypothesis(x) != y}


def test_inflation_and_projection_join_the_examples_to_their_perturbations():
    run = fr.robustify(WEAK, V, S, rng=0)
    rows = dict(run_view(run, "inflation", 0, []).rows)
    assert set(rows["inflate"].edges) == {(x, z) for x, _ in S for z in V(x)}
    assert {z for z, _ in rows["project"].edges} == run.rounds[0].sample.support
    assert {x for _, x in rows["project"].edges} == run.rounds[0].projected.support
    used = dict(run_view(run, "compression", None, []).rows)["compression set"]
    assert used == {x for block in run.compression for x, _ in block}


def test_tikz_has_named_nodes_and_mathematics():
    tikz = fr.to_tikz(fr.alpha_boost(WEAK, fr.inflate(V, S)), V, round=0)
    assert {"D0-1", "votesofar-11", "U-x-0", "U-z-0"} <= set(re.findall(r"\] \((\S+)\) at", tikz))
    assert {"$D_{0}$", "$h_{0}(x)$", r"$z \in  U(x)$"} <= set(re.findall(r"\{(\$.*\$)\};", tikz))


def test_the_arguments_compile_and_are_drawn_inside_their_figures(pdflatex):
    run = fr.robustify(WEAK, V, S, rng=0)
    things = [(construction, {}) for construction, _ in CONSTRUCTIONS[::2]]
    things += [(run, {"view": view}) for view in ("inflation", "compression")]
    things += [(run, {"view": "weights", "round": 0}), (fr.check(overlap), {})]
    pdf = pdflatex("\n\n".join(rf"\noindent{fr.to_tikz(t, **options)}" for t, options in things))
    assert "Overfull" not in pdf.with_suffix(".log").read_text(errors="replace")
    for thing, options in things:
        figure = fr.draw(thing, **options)
        for text in figure.axes[0].texts:
            assert figure.bbox.count_contains(text.get_window_extent().corners()) == 4, text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"view": "compression"}, "no view 'compression'"),
        ({"round": "each"}, '"all"'),
        ({"round": []}, "from 1 to 40"),
        ({"round": [0, 99]}, "no round 99"),
    ],
)
def test_a_wrong_view_is_named(options, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        fr.draw(fr.alpha_boost(WEAK, fr.inflate(V, S)), **options)


def test_a_selective_vote_is_drawn_with_its_bound_only_if_the_promise_held():
    X = fr.line(8)
    U, P = fr.ball(X, 1), fr.uniform(X, [0, 1, 6, 7]).labeled(fr.Classifier(X, "----++++"))
    rates = {"beta": "3/4", "error": "1/4", "rounds": 2}
    kept = fr.scripted([fr.Classifier(X, h) for h in ("-----+++", "---+++++")])
    chart = run_chart(fr.selective_boost(kept, U, P, **rates), ())
    assert chart.bound[1] == pytest.approx([(15 / 16) ** 0.5, 15 / 16])
    broken = fr.selective_boost(lambda _: fr.Classifier(X, "+" * 8), U, P, **rates)
    assert run_chart(broken, ()).bound is None
    # A constant is robust everywhere, and wrong at 0 and 1.
    assert run_view(broken, "weights", 0, ()).mistakes == {"D₀": {0, 1}}


def test_an_agnostic_chart_gives_the_risk_on_all_the_data():
    run = fr.agnostic_robustify(WEAK, V, S.with_example(1, "+"), among=fr.intervals(L), rng=0)
    chart = run_chart(run, ())
    assert chart.title.startswith("Agnostic")
    assert chart.notes[0].startswith("robust risk 1/6 on all the data")
