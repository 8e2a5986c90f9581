"""The workbench at a prompt, and its page as the browser's events reach it."""

import json
import re
import sys
from fractions import Fraction
from html import unescape
from typing import Literal
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import finite_robust as fr
from finite_robust.workbench.bench_page import BenchPage

X = fr.line(3)
U, h = fr.identity(X), fr.Classifier(X, "--+")
P = fr.uniform(X).labeled(h)
WIDGET = "application/vnd.jupyter.widget-view+json"


def no_harm(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution):
    return fr.robust_risk(h, U, P) <= fr.risk(h, P)


def every_kind(
    X: fr.Space,
    f: fr.PartialClassifier,
    R: fr.Region,
    D: fr.Distribution,
    S: fr.Sample,
    H: fr.HypothesisClass,
    hs: list[fr.Classifier],
    x: fr.Point,
    eps: Fraction,
    m: Literal[2, 3],
):
    return x not in R or D(x) < eps


def click(page, *titles, **more):
    """Click the shapes that have these titles. Returns the refusal, if there is one."""
    for title in titles:
        svg = ElementTree.fromstring(re.match("<svg.*</svg>", page.body(True), re.S)[0])
        [node] = [shape.get("data-node") for shape in svg if shape.findtext("{*}title") == title]
        page.receive({"action": "click", "value": json.loads(node), **more})
    return refusal(page)


def refusal(page):
    return unescape("".join(re.findall('class="refusal">(.*?)<', page.body(True))))


def test_missing_arguments_start_plain_and_typed_ones_are_read():
    assert fr.explore(no_harm).instance == {"U": U, "h": h, "P": P}
    bench = fr.explore(every_kind, R=[0], eps=0.1, f="-⊥+")
    assert (bench.status, bench["eps"], bench["f"](1)) == ("fails", Fraction(1, 10), fr.ABSTAIN)
    bench["eps"] = "1/2"
    assert (bench.status, bench["R"].space) == ("holds", X)


def test_risks_follow_the_edits_with_no_claim():
    bench = fr.explore(h=h, U=U, P=P)
    bench["U"] = fr.ball(X, 1)
    assert bench.risks == {"risk(h, P)": 0, "robust_risk(h, U, P)": Fraction(2, 3)}
    assert (bench.status, bench.why) == (None, "")
    assert str(bench).endswith("robust_risk(h, U, P) = 2/3")


def test_the_python_rebuilds_the_instance():
    bench = fr.explore(every_kind)
    bench.add_point("it's")
    bench.drop_point(1)
    exec(bench.to_python(), names := {})
    assert {name: names[name] for name in bench.instance} == bench.instance


def test_a_claim_about_points_alone_keeps_its_space():
    def same(x: fr.Point, z: fr.Point):
        return x == z

    bench = fr.check(same).explore()
    bench.add_point()
    bench["z"] = 2
    assert (len(bench.space), bench.status) == (3, "fails")
    assert "z = 2" in bench.to_tikz()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda bench: bench.update(V=U), "no argument 'V', only U, h, P"),
        (lambda bench: bench["V"], "no argument 'V'"),
        (lambda bench: bench.update(U=h), "U must be"),
        (lambda bench: bench.update(U=fr.identity(fr.line(4))), "different spaces"),
        (lambda bench: bench.drop_point(7), "7 is not a point"),
        (lambda bench: bench.add_point(1), "a point already"),
        (lambda bench: bench.shrink(), "does not fail"),
        (lambda bench: bench.undo(), "no edit to undo"),
        (lambda _: fr.explore(U), "by name"),
        (lambda _: fr.explore(), "nothing to explore"),
        (lambda _: fr.explore(lambda U, n: True, U=U), "pass n="),
        (lambda _: fr.explore(no_harm, V=U), "no argument 'V'"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    bench = fr.explore(no_harm)
    with pytest.raises(fr.InvalidInputError, match=message):
        edit(bench)
    assert (bench.instance, bench.status) == ({"U": U, "h": h, "P": P}, "holds")


def test_clicks_edit_edges_labels_and_masses():
    page = BenchPage(bench := fr.explore(no_harm))
    click(page, "U: to 2", "U: from 0", "U: edge 1 → 1", "U: from 2", "U: to 2", "h: at 0")
    assert bench["U"] == fr.Perturbation({0: [0, 2], 1: [], 2: []}, space=X)
    assert str(bench["h"]) == "+-+"
    page.receive({"action": "step", "value": "0.25"})
    click(page, *["P: mass at (0, -1)", "P: mass at (1, 1)"] * 2)
    assert bench["P"] == P.move((0, -1), (1, 1))
    assert "no mass at (0, -1)" in click(page, "P: mass at (0, -1)", "P: mass at (1, 1)")


def test_clicks_edit_every_other_kind():
    page = BenchPage(bench := fr.explore(every_kind))
    page.receive({"action": "add member", "value": "H"})
    page.receive({"action": "add member", "value": "hs"})
    page.receive({"action": "point", "argument": "x", "value": "1"})
    page.receive({"action": "number", "argument": "eps", "value": "1/4"})
    click(page, "f: at 2", "R: at 1", "H[1]: at 0", "hs[1]: at 2", "D: mass at 0", "D: mass at 1")
    click(page, "S: mass at (0, -1)", "S: mass at (1, -1)", "S: mass at (2, 1)", shift=True)
    click(page, "S: mass at (0, 1)")
    shown = [str(bench[name]) for name in ("f", "R", "H", "S")]
    assert shown == ["--⊥", "{1}", "{--+, +--}", "[(0, 1)]"]
    assert ([*map(str, bench["hs"])], bench["D"](1)) == (["--+", "---"], Fraction(5, 12))
    assert bench.status == "fails"
    page.receive({"action": "number", "argument": "eps", "value": "half"})
    assert "half" in refusal(page)


def test_a_label_can_come_back_and_users_text_stays_text():
    space = fr.Space(["<b>", 'a"&'])
    page = BenchPage(bench := fr.explore(h=fr.Classifier(space, ["cat", "<i>"])))
    click(page, "h: at '<b>'", "h: at 'a\"&'")
    assert bench["h"] == fr.Classifier(space, ["<i>", "cat"])
    assert not re.search("<[bi]>", page.body(True) + page.controls())


def test_an_edit_in_a_cell_reaches_the_widget():
    bench = fr.explore(no_harm)
    shown, _ = DisplayFormatter().format(bench)
    assert {WIDGET, "text/html", "text/plain"} <= set(shown)
    bench["U"] = fr.ball(X, 1)
    assert "no_harm: fails" in bench._widget.body


def test_without_anywidget_a_notebook_gets_the_picture_and_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    run = fr.roboost(fr.scripted([h]), U, P, rounds=1)
    for thing in fr.explore(no_harm), fr.explore(run):
        shown, _ = DisplayFormatter().format(thing)
        assert WIDGET not in shown
        assert re.match("<svg.*pip install anywidget", shown["text/html"], re.S)
        assert "data-node" not in shown["text/html"]


def test_a_large_instance_is_shown_and_cannot_be_clicked():
    space = fr.line(1000)
    page = BenchPage(fr.explore(no_harm, U=fr.ball(space, 1)))
    assert "<image" in page.body(True)
    assert "data-node" not in page.body(True)


def test_a_player_steps_through_a_run():
    learner = fr.scripted([fr.Classifier(X, g) for g in ["-++", "+-+", "++-"]])
    player = fr.explore(fr.alpha_boost(learner, fr.Sample(X, enumerate("+++"))))
    player.round = -1
    assert "α-Boost, round 2" in player._repr_html_()
    said = {text.get_text() for text in player.film().axes[0].texts}
    assert {f"α-Boost, round {t}" for t in range(3)} <= said
    with pytest.raises(fr.InvalidInputError, match="no round 3"):
        player.round = 3


def test_a_label_that_the_claim_lacks_is_an_error_as_in_check():
    def nothing_negative(h):
        return not h.region(0)

    bench = fr.explore(nothing_negative, h=h)
    assert (bench.status, "0 is not a label" in bench.why) == ("raises", True)
    assert fr.explore(nothing_negative, h=fr.Classifier(X, [0, 1, 1])).status == "fails"


def test_floats_are_read_as_in_check():
    wrong_once = {"h": h.flip(0), "P": P}
    assert fr.explore(lambda h, P: fr.risk(h, P) in {0, 1 / 3}, **wrong_once).status == "holds"
    bench = fr.explore(lambda h, e=0.5: 1 - e == Fraction(3, 10), h=h)
    bench["e"] = 0.7
    assert bench.status == "holds"


def test_objects_without_names_are_refused():
    with pytest.raises(fr.InvalidInputError, match="a name"):
        fr.explore(no_harm, U, h, P)
