"""The benchmarks run and compare answers. No test here depends on a time."""

import networkx as nx
import pytest

from benchmarks import cli, sweep
from benchmarks.cli import all_rows, main
from benchmarks.inputs import graph_files
from benchmarks.race import Race, Result, Row, WrongAnswerError, measure, verify


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    for name, directed in (("toy", False), ("arrows.directed", True)):
        G = nx.gnm_random_graph(300, 500, seed=0, directed=directed)
        nx.write_edgelist(G, folder / f"{name}.txt.gz", data=False)
    return folder


@pytest.mark.parametrize(
    "word",
    ["toy", "arrows", "cube-16/r1", "grid-1000/l1-r1", "dense/300-", "claim/exh"],
)
def test_our_answers_equal_the_rivals(folder, word):
    rows = [row for row in all_rows(graph_files(folder)) if word in row.name]
    assert rows
    for row in rows:
        verify(row)


def test_a_wrong_answer_is_never_timed():
    with pytest.raises(WrongAnswerError, match="broken"):
        measure(Row("broken", lambda rng: Race(lambda: 1, lambda: 2)), repeats=1)


def test_a_target_is_missed_by_time_or_by_memory():
    row = Row("row", lambda rng: Race(int, int), speedup=2, bytes_per_edge=12)
    assert Result(ours=1, rival=2, peak=0, bytes_per_edge=12).meets(row)
    assert not Result(ours=1, rival=1.9, peak=0, bytes_per_edge=12).meets(row)
    assert not Result(ours=1, rival=2, peak=0, bytes_per_edge=13).meets(row)


def test_a_target_in_seconds_ignores_the_rival():
    row = Row("row", lambda rng: Race(int, int), seconds=2)
    assert Result(ours=2, rival=0.1, peak=0, bytes_per_edge=None).meets(row)
    assert not Result(ours=3, rival=9, peak=0, bytes_per_edge=None).meets(row)


def test_the_report_has_a_line_per_row(folder, capsys):
    assert main(["memory/graph", "--graphs", str(folder), "--repeats", "1"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:-1]]
    assert names == ["row", "memory/graph/arrows", "memory/graph/toy"]


def test_without_graphs_their_rows_are_skipped_with_a_note(capsys):
    main(["--list"])
    printed = capsys.readouterr().out
    assert "/graph/" not in printed
    assert "--graphs" in printed


def test_a_row_whose_rival_is_not_installed_is_skipped_with_a_note(monkeypatch, capsys):
    monkeypatch.setattr(cli, "all_rows", lambda graphs: [Row("row", None, needs="no_such_rival")])
    main([])
    assert "skipped: it needs no_such_rival" in capsys.readouterr().out


def test_the_sweep_times_a_bound_at_three_sizes(capsys):
    sweep.main("bounds.sauer")
    assert capsys.readouterr().out.splitlines()[-1].count(" ms") == 3


def test_an_unknown_name_is_an_error(capsys):
    with pytest.raises(SystemExit):
        main(["regoin"])
    assert "regoin" in capsys.readouterr().err
