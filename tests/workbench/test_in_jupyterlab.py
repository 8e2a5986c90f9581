"""The widgets, clicked in a JupyterLab that the test serves to a headless Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import finite_robust as fr

CELL = """
import finite_robust as fr
X = fr.line(3)
U, h = fr.identity(X), fr.Classifier(X, "--+")
P = fr.uniform(X).labeled(h)

def no_harm(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution):
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.robust_risk(h, U, P) <= fr.risk(h, P)

learner = fr.scripted([fr.Classifier(X, g) for g in ["-++", "+-+", "++-"]])
run = fr.alpha_boost(learner, fr.Sample(X, enumerate("+++")))
display(fr.explore(no_harm, U=U, h=h, P=P), fr.explore(run))
"""
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture
def notebook(tmp_path, chromium):
    """The address of a notebook that holds the cell."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(book, tmp_path / "bench.ipynb")
    token, folders = secrets.token_hex(), ("CONFIG", "DATA", "RUNTIME")
    env = os.environ | {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in folders}
    env |= {"IPYTHONDIR": str(tmp_path), "PYTHONPATH": str(Path(fr.__file__).parents[1])}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with (
        open(tmp_path / "server.log", "w") as log,
        subprocess.Popen(
            command, cwd=tmp_path, env=env | {"JUPYTER_TOKEN": token}, stderr=log
        ) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not (found := [p for p in tmp_path.glob("RUNTIME/*.json") if p.stat().st_size]):
                running = server.poll() is None and time.monotonic() < deadline
                assert running, Path(log.name).read_text()
                time.sleep(0.1)
            port = json.loads(found[0].read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/bench.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page(notebook, chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1500, "height": 1500})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=30_000)
        page.goto(notebook)
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status == 'idle'")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.wait_for_selector(".finite-robust svg")
        yield page
        browser.close()


def test_a_counterexample_is_built_by_clicking_and_a_run_is_stepped_through(page):
    bench, player = (page.locator(".finite-robust").nth(k) for k in range(2))

    def click(*names):
        for name in names:
            bench.get_by_role("button", name=name, exact=True).click()

    expect(bench.locator(".status")).to_have_text("no_harm: holds")
    click("U: from 1")
    click("U: to 2")
    expect(bench.locator(".why")).to_contain_text("the attack 1 → 2 on (1, -1)")
    expect(bench.locator(".risks")).to_contain_text("robust_risk(h, U, P) = 1/3")
    bench.get_by_label("a click moves").fill("1/6")
    click("P: mass at (0, -1)", "P: mass at (1, -1)")
    expect(bench.locator(".risks")).to_contain_text("robust_risk(h, U, P) = 1/2")
    click("h: at 2")
    expect(bench.locator(".status")).to_have_text("no_harm: holds")
    click("undo", "add point", "point 0", "drop point", "Python")
    expect(bench.locator(".code")).to_contain_text("X = fr.Space([1, 2, 3])")
    click("shrink")
    expect(bench.locator(".code")).to_contain_text("X = fr.Space([1, 2])")
    click("U: from 1", "U: to 1")
    expect(bench.locator(".why")).to_contain_text("the premise 'reflexive' is not met")

    expect(player).to_contain_text("α-Boost, round 0")
    player.get_by_role("slider").press("End")
    expect(player).to_contain_text("α-Boost, round 2")
