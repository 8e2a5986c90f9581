"""Everything shows itself: as text, in a notebook and in a paper."""

import pydoc
import re
import rlcompleter
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pandas as pd
import pytest

import finite_robust as fr
from tests.instances import refused

NAMES = ["a_b%&#", "<b>x</b>", "$\\alpha^{2}$", "it's\"~", "[1]", "β猫"]


def cells(thing):
    """The rows of the notebook view, which must be well formed."""
    root = ElementTree.fromstring(thing._repr_html_())
    assert {e.tag for e in root.iter()} <= {"div", "p", "table", "thead", "tbody", "tr", "th", "td"}
    return [[(cell.text or "").strip() for cell in row] for row in root.iter("tr")]


def everything_on(X):
    points = list(X)
    U, c = fr.identity(X), fr.Classifier(X, ["+-"[i % 2] for i in range(len(X))])
    wide = fr.Perturbation(dict.fromkeys(X, points[:2]), space=X)
    D, H = fr.uniform(X), fr.HypothesisClass(X, [c, ["+"] * len(X)])
    P = D.labeled(c)

    def is_robust(h: fr.Classifier, U: fr.Perturbation, P: fr.LabeledDistribution):
        return fr.at_most(fr.robust_risk(h, U, P), 0)

    runs = [
        fr.roboost(fr.scripted([c]), U, P, rounds=2),
        fr.alpha_boost(fr.erm(H), P),
        fr.learn_with_mistake_oracle(
            fr.Halving(H), fr.mistake_oracle(U), P, mistake_bound=2, streak=3, rng=0
        ),
        fr.robustify(fr.erm(H), U, P, rng=0),
    ]
    return [
        *(X, X.everything(), wide, c, D, P, H, P.sample(9, rng=0), fr.Sample(X, [])),
        *(fr.HypothesisClass(X), fr.attacks(c, wide, P), fr.robust_risks(H, wide, P)),
        fr.law(lambda rng: rng.choice(points)),
        fr.check(is_robust, over={"h": [c], "U": [wide], "P": [P]}),
        fr.table(wide, c, H, P, **{NAMES[0]: D, NAMES[1]: NAMES[2]}),
        *runs,
        *(run.rounds[0] for run in runs),
    ]


def test_everything_has_a_short_repr_a_notebook_view_and_latex_that_compiles(pdflatex):
    things = [*everything_on(fr.Space(NAMES)), fr.constructions.barely_is_not_enough(k=2)]
    for thing in things:
        assert len(repr(thing)) < 1000
        assert len(set(map(len, cells(thing)))) <= 1
    pdf = pdflatex("\n\n".join(rf"\noindent {thing.to_latex()}" for thing in things))
    assert "Overfull" not in pdf.with_suffix(".log").read_text(errors="replace")


def test_names_stay_text():
    X = fr.Space(NAMES)
    table = fr.table(**{"<i>&": fr.Classifier(X, NAMES[::-1])})
    assert cells(table) == [["point", "<i>&"], *map(list, zip(NAMES, NAMES[::-1], strict=True))]
    assert all(name in str(table) for name in NAMES)


def test_names_that_could_be_misread_keep_their_quotes():
    points = [1, "1", None, "None", "", " a", "a, b", "a\nb", "(1,)", (1,), "a"]
    names = [row[0] for row in cells(fr.uniform(fr.Space(points)))[1:]]
    assert names == [*map(repr, points[:-1]), "a"]


def test_a_label_cannot_break_a_row():
    table = fr.table(h=fr.Classifier(fr.line(2), ["a\nb", "\x1b[1m"]))
    assert str(table).splitlines()[2:] == [r"0        a\nb", r"1        \x1b[1m"]


def test_a_table_and_latex_drop_no_row_and_no_member_of_a_cell(pdflatex):
    X = fr.Space(f"p{i}" for i in range(130))
    U = fr.Perturbation({"p0": X}, space=X, missing="empty")
    table, law = fr.table(U=U), fr.law(lambda rng: rng.choice(list(X)))
    for text in (str(table), table._repr_html_(), table.to_latex(), U.to_latex()):
        assert re.findall(r"p\d+\b", text) == ["p0", *X, *list(X)[1:]]
    assert sorted(re.findall(r"p\d+\b", law.to_latex())) == sorted(X)
    wide = fr.table(H=fr.thresholds(fr.line(30))).to_latex()
    assert re.findall(r"H\{\[\}(\d+)", wide) == [str(i) for i in range(31)]
    log = pdflatex("\n\n".join([table.to_latex(), wide, law.to_latex()])).with_suffix(".log")
    assert "Overfull" not in log.read_text(errors="replace")


def test_a_verdict_in_latex_has_its_scope_its_counterexample_and_the_inequality():
    def is_light(D: fr.Distribution, note: str):
        return fr.at_most(D.mass([0]), 0)

    D = fr.Distribution.from_weights(fr.line(40), range(1, 41))
    latex = fr.check(is_light, over={"D": [D], "note": ["z" * 99]}).to_latex()
    assert all(str(D(x)) in latex for x in D)
    assert all(
        s in latex
        for s in [r"is\_light: refuted", "z" * 67 + r"\allowbreak{}" + "z" * 32, r"\not\leq"]
    )


def test_large_objects_are_summarized_and_say_so():
    X = fr.cube(20)
    U, D = fr.ball(X, 1), fr.uniform(X)
    for thing in [U, D, fr.all_classifiers(fr.line(20)), fr.table(U, D)]:
        assert len(cells(thing)) == 33
        assert "... 1,048,544 more" in thing._repr_html_()
        with pytest.raises(fr.TooLargeError, match="1,048,576 rows"):
            thing.to_latex()
    assert len(cells(fr.table(U, D, points=[(1,) * 20]))) == 2
    assert "2^64 points" in fr.cube(64)._repr_html_()


def test_a_table_keeps_the_limit_that_it_was_made_under():
    with fr.limits(rows=1001):
        table = fr.table(fr.uniform(fr.line(1001)))
    assert str(table).count("1/1001") == table.to_latex().count("1/1001") == 1001


def test_a_long_fraction_is_marked_at_a_glance_and_exact_in_a_table():
    p = Fraction(1, 3**60)
    D = fr.Distribution(fr.line(2), [p, 1 - p])
    assert cells(D)[1][1] == "≈2.35898248759e-29"
    assert cells(fr.table(D))[1][1] == str(p)


def test_a_table_on_its_side_has_every_cell_and_fits_the_screen():
    X = fr.line(50)
    table = fr.table(h=fr.Classifier(X, "-+" * 25), square=lambda x: x * x, n=50)
    *lines, last = repr(table.T).splitlines()
    assert (last, max(map(len, lines)) <= 80) == ("n = 50", True)
    rows = [[cell for line in lines[k::3] for cell in line.split()[1:]] for k in range(3)]
    assert rows == [[*map(str, X)], [*"-+" * 25], [str(x * x) for x in X]]
    assert repr(table.T.T) == repr(table)
    assert "2401" in table.T._repr_html_()
    assert "2401" in table.T.to_latex()
    assert "... 1,968 more" in repr(fr.table(fr.line(2000).everything()).T)


def test_wrong_tables_are_refused():
    h = fr.Classifier(fr.line(2), "+-")
    with refused("needs an object on a space"):
        fr.table(n=3)
    with refused("different spaces"):
        fr.table(h=h, D=fr.uniform(fr.Space([1, 0])))
    with refused("2 is not a point"):
        fr.table(h=h, points=[2])
    with pytest.raises(fr.TooLargeError, match="H counts as 2,048"):
        fr.table(H=fr.all_classifiers(fr.line(11)))


def test_a_table_takes_rows_in_order_a_series_and_a_dict_of_objects():
    X = fr.Space(["a", "b", "c"])
    h, w = fr.Classifier(X, "+--"), pd.Series({"c": 7, "a": 5})
    table = fr.table({"g": h}, w=w, points=["c", "a", "c"])
    assert cells(table) == [["point", "g", "w"], ["c", "-", "7"], ["a", "+", "5"]]
    with refused("the column f is called as f"):
        repr(fr.table(h, f=fr.robust_risk))


def test_the_label_one_reads_alike_in_all_columns():
    X = fr.line(2)
    ones, S = fr.Classifier(X, "11"), fr.Sample(X, [(0, 1)])
    assert cells(fr.table(ones, S, fr.Classifier(X, "10")))[1] == ["0", "1", "1 ×1", "1"]
    assert cells(fr.table(ones, S, fr.Classifier(X, "+-")))[1] == ["0", "+", "+ ×1", "+"]
    verdict = fr.check(lambda g, h: g == h, over={"g": [ones], "h": [fr.Classifier(X, "12")]})
    assert "+" not in repr(verdict)


def test_a_constant_member_follows_the_labels_of_its_class():
    H = fr.HypothesisClass(fr.line(2), [[1, 1], [0, 2]])
    assert "+" not in H._repr_html_()


def test_a_law_of_objects_shows_what_tells_them_apart():
    X = fr.Space([f"a point with the long name {i}" for i in range(9)])
    hs = [fr.Classifier(X, "+" * 8 + last) for last in "+-"]
    assert len(set(repr(fr.law(lambda rng: rng.choice(hs))).splitlines()[2:])) == 2


@pytest.mark.parametrize("module", ["bounds", "constructions", "strategies"])
def test_completion_on_a_public_module_shows_no_internals(module):
    assert dir(getattr(fr, module)) == sorted(getattr(fr, module).__all__)


def test_completion_and_help_show_the_public_interface():
    text = pydoc.plain(pydoc.render_doc(fr))  # this imports every module
    completed = rlcompleter.Completer({"fr": fr}).attr_matches("fr.")
    assert sorted(word[3:].rstrip("()") for word in completed) == dir(fr) == sorted(fr.__all__)
    described = set(re.findall(r"^    (?:class )?(\w+)(?:\(| = )", text.split("CLASSES")[1], re.M))
    assert set(dir(fr)) - described == {"bounds", "constructions", "strategies"}
    assert not {"Fraction", "Decimal", "Viewable"} & described


def test_a_repr_rebuilds_in_a_fresh_session():
    script = """
from fractions import Fraction
import finite_robust as fr
H = fr.thresholds(fr.Space([Fraction(1, 2), "b"]))
for thing in (H, fr.deepest_mistake_tree(H)):
    assert eval(repr(thing), vars(fr)) == thing
"""
    subprocess.run([sys.executable, "-c", script], check=True)
