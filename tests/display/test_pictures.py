"""What the pictures say, read back from their scenes and figures."""

import io
import itertools
import pickle
import subprocess
import sys
from fractions import Fraction

import matplotlib.figure
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import finite_robust as fr
from finite_robust.display.palette import BLUE, MEMBER, ORANGE
from finite_robust.display.pictures import scene_of
from finite_robust.display.run_charts import run_chart
from finite_robust.display.scene import ALARM, GRAY, Disc, Polyline, Raster, Text

X = fr.line(8)
U = fr.ball(X, 1)
c, h = fr.Classifier(X, "----++++"), fr.Classifier(X, "--++++++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(c)
ODD = ["$x_1$", r"50% & #\{", "<b>'\"~^", "$", "猫\n"]


def scene(*objects, round=None, names=None, **named):
    return scene_of(objects, named, round, names, None)


def texts(items):
    return [item.text for item in items if isinstance(item, Text)]


def nearest(places, place):
    return int(np.hypot(*(np.array(places) - place).T).argmin())


def read_graph(items, size):
    """The edges and the attacks between the two rows of discs, and the fills of the upper row."""
    discs = [item for item in items if isinstance(item, Disc)]
    upper, lower = [d.center for d in discs[:size]], [d.center for d in discs[size:]]
    paths = [
        p for p in items if isinstance(p, Polyline) and lower[0][1] < p.points[0][1] < upper[0][1]
    ]
    edges = {
        (nearest(upper, p.points[0]), nearest(lower, p.points[1]))
        for p in paths
        if p.stroke == GRAY
    }
    tails = [nearest(upper, p.points[0]) for p in paths if p.stroke == ALARM]
    tips = [nearest(lower, p.points[0]) for p in paths if p.fill == ALARM]
    return edges, set(zip(tails, tips, strict=True)), [d.fill for d in discs[:size]]


@st.composite
def instances(draw, voters=1):
    n = draw(st.integers(1, 6))
    space, points = fr.line(n), st.integers(0, n - 1)
    signs = st.lists(st.sampled_from([-1, 1]), min_size=n, max_size=n)
    targets = {x: sorted(draw(st.sets(points, max_size=3))) for x in range(n)}
    examples = draw(st.lists(st.tuples(points, st.sampled_from([-1, 1])), min_size=1, max_size=8))
    hs = [fr.Classifier(space, draw(signs)) for _ in range(voters)]
    return hs, fr.Perturbation(targets, space=space), fr.Sample(space, examples)


@given(instances())
@settings(max_examples=60)
def test_a_picture_shows_the_edges_labels_attacks_and_robust_points(instance):
    [h], U, S = instance
    items = scene(S, U, h)
    edges, arrows, fills = read_graph(items, len(U.space))
    assert edges == {(x, z) for x in U.space for z in U(x)}
    assert fills == [ORANGE if h(x) == 1 else BLUE for x in U.space]
    fooled = {(x, y): [z for z in U(x) if h(z) != y] for x, y in S}
    assert arrows == {(x, zs[0]) for (x, _), zs in fooled.items() if zs}
    columns = [item.center[0] for item in items if isinstance(item, Disc)]
    members = [t.place[0] for t in items if isinstance(t, Text) and t.text == "∈"]
    robust = [x for x in U.space if all(h(z) == h(x) for z in U(x))]
    assert members == pytest.approx([columns[x] for x in robust])


def test_the_order_of_the_arguments_does_not_matter():
    assert len({fr.to_tikz(*order) for order in itertools.permutations([h, U, P])}) == 1


def test_bars_are_in_proportion_to_the_masses():
    items = scene(fr.Distribution(fr.line(3), ["1/7", "2/7", "4/7"]))
    heights = [
        np.ptp(np.array(p.points)[:, 1]) for p in items if isinstance(p, Polyline) and p.fill
    ]
    assert np.allclose(heights / heights[0], [1, 2, 4])
    assert texts(items)[:3] == ["1/7", "2/7", "4/7"]


def test_a_grid_reads_as_its_array():
    items = scene(fr.Classifier(fr.grid(2, 3), np.array([[0, 1, 2], [3, 4, 5]])))
    glyphs = [t for t in items if isinstance(t, Text)][:6]
    assert texts(sorted(glyphs, key=lambda t: (-t.place[1], t.place[0]))) == list("012345")


def test_a_cloud_keeps_its_shape_and_marks_its_attacks():
    space = fr.point_cloud([[0, 0], [4, 0], [4, 1]])
    g = fr.Classifier(space, "--+")
    items = scene(g, fr.ball(space, 1, "l2"), fr.Sample(space, [(0, "+"), (1, "-")]))
    places = [t.place for t in items if isinstance(t, Text)][:3]
    moves = np.diff(places, axis=0)
    assert np.allclose(moves / moves[1, 1], [[4, 0], [0, 1]])
    assert moves[1, 1] > 0
    tip = next(p.points[0] for p in items if isinstance(p, Polyline) and p.fill == ALARM)
    ring = next(d.center for d in items if isinstance(d, Disc) and d.stroke == ALARM)
    assert (nearest(places, tip), ring) == (2, places[0])


@given(instances(voters=3))
@settings(max_examples=60)
def test_roboost_is_plotted_under_its_bound(instance):
    hs, U, S = instance
    run = fr.roboost(fr.scripted(hs), U, S, rounds=3)
    chart = run_chart(run, [])
    risks = [float(fr.robust_risk(fr.cascade(hs[: t + 1], U), U, S)) for t in chart.rounds]
    assert chart.curves["robust risk"] == risks
    assert all(risk <= bound for risk, bound in zip(risks, chart.bound[1], strict=True))


def test_the_bound_of_roboost_is_met_where_eq_11_is_tight():
    space = fr.line(6)
    V = fr.Perturbation(dict(enumerate([[0], [1, 2], [2], [3], [4], [3, 4, 5]])), space=space)
    D = fr.Distribution.from_weights(space, [8, 2, 1, 4, 1, 0])
    hs = [fr.Classifier(space, labels) for labels in ("010001", "000011")]
    run = fr.roboost(fr.scripted(hs), V, D.labeled(fr.Classifier(space, "000000")), rounds=2)
    chart = run_chart(run, [])
    assert chart.curves["robust risk"][-1] == chart.bound[1][-1] == 7 / 16


def three_votes(**options):
    space = fr.line(3)
    learner = fr.scripted([fr.Classifier(space, g) for g in ["-++", "+-+", "++-"]])
    return fr.alpha_boost(learner, fr.Sample(space, enumerate("+++")), **options)


def test_alpha_boost_is_plotted_with_the_total_weight_over_that_of_a_lost_example():
    chart, b = run_chart(three_votes(), []), 5 / 8
    assert chart.curves["loss of the vote"] == [1 / 3, 2 / 3, 0]
    hits = [(0, 1, 1), (1, 1, 2), (2, 2, 2)]
    bounds = [np.mean(b ** np.array(k)) / b ** (t / 2) for t, k in enumerate(hits, 1)]
    assert np.allclose(chart.bound[1], bounds)


def test_a_round_shows_its_own_weights_and_masses():
    assert texts(scene(three_votes(), round=1))[:5:2] == ["4/9", "5/18", "5/18"]
    run = fr.roboost(fr.scripted([h, c]), U, P, rounds=2)
    assert "robust mass 1/2, error 0, uncovered mass 1/2" in texts(scene(run, round=0))
    assert scene(run, round=-1) == scene(run, round=1) != scene(run, round=0)


def test_a_law_keeps_its_mass_when_it_is_cut():
    law = fr.law(lambda rng: rng.choice([f"r{k}" for k in range(20)] + ["r7"] * 20))
    said = texts(scene(law))
    assert (said[said.index("r7") + 1], said[-2:]) == ("21/40", ["(5 others)", "1/8"])


def test_the_samples_of_a_law_can_be_told_apart():
    said = texts(scene(fr.law(lambda rng: P.sample(2, rng=rng))))
    assert said[said.index("[(0, -1), (6, 1)]") + 1] == "1/8"


def test_a_histogram_adds_up_results_that_are_close():
    law = fr.law(lambda rng: rng.choice([*(Fraction(k, 10**6) for k in range(30)), 1]))
    bars = [p.points for p in scene(law) if isinstance(p, Polyline) and p.fill == BLUE]
    assert len(bars) == 2
    assert bars[0][2][1] / bars[1][2][1] == pytest.approx(30)


def no_harm(h: fr.Classifier, U: fr.Perturbation, P: fr.LabeledDistribution):
    return fr.at_most(fr.robust_risk(h, U, P), fr.risk(h, P))


def test_a_verdict_shows_its_counterexample_or_says_that_it_has_none():
    verdict = fr.check(no_harm, over={"h": [h], "U": [U], "P": [P]})
    items = scene(verdict)
    assert {"no_harm: refuted", "a counterexample, where the claim reads 1/4 ≤ 0"} <= {
        *texts(items)
    }
    assert read_graph(items, 8)[1] == {(1, 2)}
    holds = fr.check(no_harm, over={"h": [c], "U": [U], "P": [P]})
    assert "the tightest instance, where the claim reads 0 ≤ 0" in texts(scene(holds))
    with pytest.raises(fr.InvalidInputError, match="no counterexample"):
        fr.draw(fr.check(lambda n: n < 3, over={"n": [1, 2]}))
    assert "n = 3" in texts(scene(fr.check(lambda n: n < 3, over={"n": [3]})))


def odd_objects():
    V = fr.Perturbation({x: [x, ODD[0]] for x in ODD})
    g = fr.Classifier(V.space, ["$a", "$a", "_b%", "_b%", fr.ABSTAIN])
    return g, V, fr.Sample(V.space, [(ODD[2], "_b%"), (ODD[2], "$a")])


def test_only_names_are_latex():
    figure = fr.draw(
        *odd_objects(), names={"$": r"$\beta_1$"}, title=r"$\oops$", **{"$R$": odd_objects()[0]}
    )
    figure.savefig(io.BytesIO())
    math = {text.get_text(): text.get_parse_math() for text in figure.axes[0].texts}
    assert {*ODD[:3], r"$\oops$", "$R$", "[U+732B]↩"} <= set(math)
    assert [text for text in math if math[text]] == [r"$\beta_1$"]
    tikz = fr.to_tikz(*odd_objects(), names={"$": r"$\beta_1$"})
    assert r"{$\beta_1$}" in tikz
    assert "$x_1$" not in tikz


def test_points_that_print_alike_stay_apart():
    assert texts(scene(fr.Space([1, "1"])))[-2:] == ["1", "'1'"]
    assert texts(scene(fr.Space(["a", 1, "1"])))[-3] == "a"


def test_a_robust_region_names_its_perturbation_unless_that_is_the_usual_one():
    X = fr.line(3)
    h, U = fr.Classifier(X, "-++"), fr.ball(X, 1)
    assert "Rob(h) under V" in texts(scene(h, V=U))
    assert "Rob(h)" in texts(scene(h, U))


def every_kind():
    grid, cloud, L = fr.grid(4, 3), fr.point_cloud([[0, 0, 1], [0, 0, 2], [1, 2, 0]]), fr.line(12)
    V, S = fr.ball(L, 1), fr.Sample(L, [(1, "-"), (5, "+"), (9, "-")])
    weak = fr.worst_weak_learner(fr.intervals(L))
    online = fr.learn_with_mistake_oracle(
        fr.Halving(fr.thresholds(X)),
        fr.mistake_oracle(U),
        fr.Sample(X, [(0, "-"), (2, "-"), (5, "+")]),
        epsilon="1/10",
        delta="1/10",
        mistake_bound=4,
        rng=0,
    )
    runs = [
        fr.granular_roboost(fr.scripted([h]), [U, fr.identity(X)], P),
        fr.uroboost(fr.scripted([c, h]), U, P, P.marginal(), rounds=2),
        fr.robustify(weak, fr.sampling_oracle(V), S, m=20, rng=0),
        fr.alpha_boost(fr.scripted([c]), P, U=U),
        fr.selective_boost(fr.scripted([c]), U, P, beta=1, error=0, rounds=2),
        fr.agnostic_robustify(weak, V, S.with_example(4, "-"), rng=0),
        online,
    ]
    for run in runs:
        yield from (((run,), {}), ((run,), {"round": 0}), ((run.rounds[-1],), {}))
    for space in grid, cloud, fr.cube(3), fr.line(1), fr.line(200):
        g = fr.Classifier(space, [k % 3 for k in range(len(space))])
        yield (g, fr.ball(space, 1, "l1"), fr.uniform(space).labeled(g)), {}
    yield (online, P, U), {}
    yield odd_objects(), {"names": {"$": r"$x_1^+$"}, "title": "$ & #"}
    yield (fr.thresholds(L)[:2], L.nothing(), fr.Sample(L, []), [V, V]), {}
    yield (fr.maximize(lambda R: len(R), over={"R": [X.everything()]}),), {}
    yield ({"U": U, "beta": Fraction(1, 3)},), {}
    yield (fr.law(lambda rng: rng.choice([*ODD, h, Fraction(1, 3**200)])),), {}
    yield (fr.law(lambda rng: rng.choice(range(20))),), {}


def test_every_kind_is_drawn_inside_its_figure():
    for objects, options in every_kind():
        figure = fr.draw(*objects, **options)
        figure.draw_without_rendering()
        for text in figure.axes[0].texts:
            assert figure.bbox.count_contains(text.get_window_extent().corners()) == 4, text


def test_every_kind_compiles_and_fits_the_page(pdflatex):
    pictures = [fr.to_tikz(*objects, **options) for objects, options in every_kind()]
    pdf = pdflatex("\n\n".join(rf"\noindent{picture}" for picture in pictures))
    assert "Overfull" not in pdf.with_suffix(".log").read_text(errors="replace")


def test_type_shrinks_with_a_subplot():
    sizes = []
    for side in 8, 4:
        figure = matplotlib.figure.Figure()
        ax = figure.subplots(1, 2)[1]
        assert fr.draw(h, ax=ax) is figure
        figure.set_size_inches(side, side)
        figure.draw_without_rendering()
        sizes.append(ax.texts[0].get_fontsize())
    assert sizes[0] / sizes[1] == pytest.approx(2)


def test_a_notebook_shows_a_figure_once_and_a_terminal_on_request(monkeypatch):
    from matplotlib import pyplot

    held, shown = pyplot.get_fignums(), []
    figure = fr.draw(U)
    # The notebook shows a cell's value, and then again whatever pyplot holds.
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert pyplot.get_fignums() == held
    assert pickle.loads(pickle.dumps(figure))._repr_png_() == figure._repr_png_()
    monkeypatch.setattr(pyplot, "show", lambda: shown.append(pyplot.gcf()))
    figure.show()
    pyplot.close(figure)
    assert shown == [figure]


def test_tikz_needs_no_matplotlib():
    code = (
        "import sys, finite_robust as fr; fr.to_tikz(fr.ball(fr.line(3), 1)); print(*sys.modules)"
    )
    assert (
        "matplotlib" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


@pytest.mark.parametrize(
    ("space", "point", "pixel"),
    [(fr.grid(1000, 1000), (4, 999), [1, 249]), (fr.line(10**6), 500_000, [0, 240])],
)
def test_one_point_in_a_million_is_seen(space, point, pixel):
    [raster] = [item for item in scene(fr.Region(space, [point])) if isinstance(item, Raster)]
    assert np.argwhere(raster.pixels[..., 0] < 230).tolist() == [pixel]


def test_a_full_region_is_even_though_its_pixels_hold_unequally_many_points():
    [raster] = [item for item in scene(fr.line(1000).everything()) if isinstance(item, Raster)]
    assert (raster.pixels == MEMBER.fill).all()


def test_many_attacks_become_a_row_and_a_large_graph_is_left_out():
    space = fr.line(75_000)
    g = fr.Classifier(space, np.arange(75_000) % 2)
    said = texts(scene(g, fr.ball(space, 1), fr.uniform(space).labeled(g)))
    assert {"attacked", "U is too large to draw as a graph", "h on P: risk 0, robust risk 1"} <= {
        *said
    }


def test_what_cannot_be_legible_is_refused():
    noise = fr.Region(fr.grid(200, 200), np.random.default_rng(0).random((200, 200)) < 0.5)
    for thing in fr.ball(fr.line(75_000), 1), fr.cube(64), [h] * 100, noise:
        with pytest.raises(fr.TooLargeError):
            fr.to_tikz(thing)


@pytest.mark.parametrize(
    ("objects", "options", "message"),
    [
        ((), {}, "nothing to draw"),
        (({0, 1},), {}, "fr.Region"),
        ((h,), {"rounds": 0}, "cannot draw rounds=0"),
        ((h, fr.ball(fr.line(9), 1)), {}, "different spaces"),
        ((three_votes(), U), {"round": 0}, "different spaces"),
        ((fr.Classifier(X, "00001111"), P), {}, "negative label"),
        ((h,), {"round": 0}, "a round of a run"),
        ((three_votes(),), {"round": 3}, "no round 3"),
        ((three_votes(),), {"round": 0.5}, "round"),
        ((three_votes(), U), {}, "draw it alone"),
        ((three_votes(), three_votes()), {}, "one run"),
        ((fr.alpha_boost(fr.scripted([h]), fr.Sample(X, [])),), {}, "no round"),
        ((h,), {"names": {8: "x"}}, "8 is not a point"),
        ((h,), {"names": ["x"]}, "maps points"),
        ((h,), {"names": {0: 1}}, "must be text"),
        ((h,), {"names": {0: r"$\oops$"}}, "cannot typeset"),
        ((h,), {"title": 1}, "must be text"),
        ((h,), {"ax": [1]}, "one matplotlib Axes"),
    ],
)
def test_a_mistake_is_named(objects, options, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        fr.draw(*objects, **options)
