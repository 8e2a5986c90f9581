import html
import json
import os
import re
import subprocess

import pytest

import finite_robust as fr
from proofs_check import catalog, cli
from proofs_check.mathematics import as_markup, as_plain
from proofs_check.page import as_html
from proofs_check.running import run
from proofs_check.statement import Part, holds, refuted

MARKUP = "<img src='//x'>&amp;"
NAMED = fr.Space([MARKUP, "$b_"])

# The report runs no script, so a page around it asks the browser what it made of the report.
PROBE = """<iframe src="report.html" width="WIDTH" height="800"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)];
  document.querySelector("pre").textContent = JSON.stringify({
    fetched: frames[0].performance.getEntriesByType("resource").map((entry) => entry.name),
    pictures: all("img").map((image) => image.naturalWidth),
    dead: all("a").filter((link) => !page.getElementById(link.hash.slice(1))).length,
    tops: Object.fromEntries(all("article").map((a) => [a.id, a.getBoundingClientRect().top])),
    texts: Object.fromEntries(all("article").map((a) => [a.id, a.textContent])),
    formulas: all("math").filter((math) => math.getBoundingClientRect().height).length,
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
};</script>"""


def is_whole(R):
    return not ~R


@fr.claim
def everything_is_whole(R: fr.Region):
    return is_whole(R)


@fr.claim
def the_union_is_whole(R: fr.Region):
    return is_whole(R | ~R)


def rendered(chromium, folder, width):
    (folder / "probe.html").write_text(PROBE.replace("WIDTH", str(width)))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [chromium, *flags, "--dump-dom", (folder / "probe.html").as_uri()]
    page = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1]))


def test_the_page_in_a_browser(chromium, tmp_path, monkeypatch):
    named = Part(everything_is_whole, over=lambda: {"R": [NAMED.nothing()]})
    statements = catalog.select(["bmsz22/eq-9", "bmsz22/lemma-5", "bmsz22/lemma-5/printed"])
    statements.append(refuted("mine/names", MARKUP, named, stands="<b>"))
    monkeypatch.setattr(catalog, "STATEMENTS", statements)
    assert cli.main(["--jobs", "1", "--html", str(tmp_path / "report.html")]) == 0
    seen, narrow = (rendered(chromium, tmp_path, width) for width in (1200, 390))
    assert not narrow["overflow"]
    assert narrow["formulas"] > 10
    assert (seen["fetched"], seen["dead"], seen["overflow"]) == ([], 0, False)
    assert len(seen["pictures"]) == 2
    assert all(seen["pictures"])
    tops = seen["tops"]
    assert tops["bmsz22/eq-9"] < tops["bmsz22/lemma-5"] == tops["bmsz22/lemma-5/printed"]
    assert seen["texts"]["mine/names"].count(MARKUP) == 2
    for text in (
        "proved",
        "every finite space",
        "Tightest instance",
        "Proof",
        "def eq_9(",
        "def misled(",
    ):
        assert text in seen["texts"]["bmsz22/eq-9"]


def test_a_surprise_is_marked():
    good = holds("p/s", "", Part(the_union_is_whole, everything_is_whole))
    bad = holds("p/s", "", Part(everything_is_whole, everything_is_whole))
    assert ["not as expected" in as_html([run(s)]) for s in (good, bad)] == [False, True]


def test_a_counterexample_of_numbers_has_no_picture():
    page = as_html([run(*catalog.select(["mhs20/lemma-3.3/printed"]))])
    assert ("m = 1" in page, "<img" in page) == (True, False)


def test_each_misprint_has_a_repair():
    holding = {s.id for s in catalog.STATEMENTS if s.expect == "holds"}
    repairs = {s.id: catalog.repair_of(s) for s in catalog.STATEMENTS}
    assert set(repairs.values()) == holding
    assert repairs["bmsz22/eq-11-step-i/printed"] == "bmsz22/eq-11"
    assert repairs["bmsz22/lemma-5/printed"] == "bmsz22/lemma-5"


@pytest.mark.parametrize("name", ["", "missing/report.html", "file/report.html"])
def test_a_file_that_cannot_be_written_is_refused_before_the_search(name, tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--html", str(tmp_path / name)])
    assert "cannot write" in capsys.readouterr().err


def test_the_page_opens_with_the_tally_and_the_substantive_findings():
    page = as_html([run(s) for s in catalog.select(["bmsz22/theorem-1/p", "mhs20/lemma-3.3/p"])])
    opening = page[: page.index('id="index"')]
    assert opening.index("1 substantive, 1 small") < opening.index("abort rule stops too early")
    assert "single example, the printed" not in opening


def test_mathematics_is_typeset_and_the_text_around_it_stays_text():
    text = "<b> if $x^{−2} < ln(y_t)$"
    assert as_plain(text) == "<b> if x^{−2} < ln(y_t)"
    markup = as_markup(text)
    assert markup.startswith("&lt;b&gt; if <span")
    assert all(piece in markup for piece in ("<msup><mi>x</mi>", "&lt;</mo>", ">ln<", "<msub>"))


@pytest.mark.parametrize("statement", catalog.STATEMENTS, ids=lambda statement: statement.id)
def test_every_formula_converts(statement):
    texts = [statement.says, statement.formally, statement.only, statement.stands]
    for text in texts + [part.checks for part in statement.parts]:
        assert not set("$\\") & set(as_markup(text))
