import json
import os
import shutil
import sys
from dataclasses import replace

import pytest

import finite_robust as fr
from proofs_check import catalog, cli
from proofs_check.mathematics import as_plain
from proofs_check.report import as_text
from proofs_check.running import run
from proofs_check.statement import Part, holds, proved, refuted


@fr.claim
def true(k: bool):
    return fr.at_most(int(k), 1)


@fr.claim
def below_one(k: bool):
    return fr.at_most(int(k), 1 if k else "1/2")


@fr.claim
def false(k: bool):
    return k


@fr.claim
def vacuous(k: bool):
    fr.assume(False)


@fr.claim
def interrupted(k: bool):
    raise KeyboardInterrupt


@fr.claim
def below_three(k: bool, larger_k: int = 1):
    return fr.at_most(larger_k * k, 3)


@fr.claim
def raises(k: bool):
    return 1 / k > 0


@pytest.mark.parametrize(
    ("statement", "code", "text"),
    [
        (holds("p/s", "", Part(true, false)), 0, "tightest 1"),
        (
            holds("p/s", "", Part(true, false), Part(false, false)),
            1,
            "false should hold, and is refuted",
        ),
        (holds("p/s", "", Part(vacuous, false)), 1, "and is vacuous"),
        (holds("p/s", "", Part(true, false, probability=True)), 1, "and is numerically empty"),
        (holds("p/s", "", Part(below_one, false, probability=True)), 0, "unrefuted"),
        (holds("p/s", "", Part(true, true)), 1, "should fail as true"),
        (holds("p/s", "", Part(true, vacuous)), 1, "should fail as vacuous"),
        (
            refuted("p/s", "", Part(false), stands="the rest", weight="substantive"),
            0,
            "What stands: the rest",
        ),
        (refuted("p/s", "", Part(true), stands=""), 1, "NOT as expected: p/s"),
        (proved("p/s", "", Part(true, false)), 1, "should be proved, and is unrefuted"),
        (holds("p/s", "", Part(raises, false)), 1, "raised ZeroDivisionError"),
        (holds("p/s", "", Part(true, false), only="half"), 0, "Only half."),
        (
            holds("p/s", "", Part(below_three, fails_with={"larger_k": 4}), Part(true, false)),
            0,
            "tightest 0.33, 1",
        ),
        (holds("p/s", "", Part(below_three, fails_with={"larger_k": 2})), 1, "should fail with 2×"),
        (holds("p/s", "", Part(below_three, fails_with={"larger_k": 8})), 1, "still hold with 4×"),
        (holds("p/s", "", Part(interrupted, false)), 130, "Interrupted after 0 of 1"),
    ],
)
def test_the_exit_code_says_whether_all_is_as_expected(statement, code, text, monkeypatch, capsys):
    monkeypatch.setattr(catalog, "STATEMENTS", (statement,))
    assert cli.main(["--jobs", "1"]) == code
    assert text in "".join(capsys.readouterr())


def test_json_rows_and_silence_in_a_pipe(capsys):
    assert cli.main(["bmsz22/double-radius/p", "--json", "bmsz22/double-radius/printed"]) == 0
    out, err = capsys.readouterr()
    [row] = json.loads(out)
    assert list(row) == ["id", "expect", "outcome", "scope", "seconds"]
    assert (row["expect"], row["outcome"], err) == ("refuted", "refuted", "")


def test_an_id_selects_itself_and_anything_else_is_a_prefix():
    def ids(*patterns):
        return [statement.id for statement in catalog.select(patterns)]

    assert ids("bmsz22/eq-11") == ["bmsz22/eq-11"]
    assert ids("bmsz22/eq-1") == ["bmsz22/eq-10", "bmsz22/eq-11", "bmsz22/eq-11-step-i/printed"]
    assert len(set(ids())) == len(catalog.STATEMENTS)


@pytest.mark.parametrize("typed", ["bmsz22/lema-3", "lemma-3", "BMSZ22/Lemma3"])
def test_an_unknown_id_suggests_the_nearest(typed, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main([typed])
    assert "the nearest is bmsz22/lemma-3" in capsys.readouterr().err


def test_a_statement_that_holds_needs_a_twin():
    with pytest.raises(ValueError, match="broken twin"):
        holds("p/s", "", Part(true))


def test_every_statement_is_said_in_one_line_and_the_report_fits_80_columns():
    assert [s.id for s in catalog.STATEMENTS if not 0 < len(as_plain(s.says)) <= 69] == []
    result = run(holds("p/s", "", Part(true, false)))
    results = [
        replace(result, statement=replace(s, parts=result.statement.parts, expect="holds"))
        for s in catalog.STATEMENTS
    ]
    for verbose in (False, True):
        assert max(map(len, as_text(results, verbose=verbose).splitlines())) <= 80
    assert len(as_text(results).splitlines()) < 3 * len(results)


def test_an_id_shows_the_counterexample_and_the_tally_comes_last(monkeypatch, capsys):
    small = refuted("p/small", "", Part(false), stands="")
    monkeypatch.setattr(
        catalog, "STATEMENTS", (small, replace(small, id="p/large", weight="substantive"))
    )
    for arguments, shown in [([], False), (["p/"], True), (["--verbose"], True)]:
        assert cli.main(["--jobs", "1", *arguments]) == 0
        out = capsys.readouterr().out
        assert ("k = False" in out) == shown
        assert out.index("p/large") < out.index("p/small")
        assert out.endswith("2 refuted    false as printed: 1 substantive, 1 small\n")
        assert "\x1b" not in out


def test_a_terminal_gets_color():
    pexpect = pytest.importorskip("pexpect")
    env = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    command = ["-m", "proofs_check", "mhs20/lemma-3.3/printed"]
    terminal = pexpect.spawn(sys.executable, command, env=env | {"TERM": "xterm"}, timeout=120)
    assert b"33mrefuted" in terminal.read()
    terminal.close()


def test_at_least_twenty_statements_must_be_proved():
    demanding = [s for s in catalog.STATEMENTS if all(p.proved or p.illustrates for p in s.parts)]
    assert len(demanding) >= 20


@pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not installed")
def test_lean_marks_the_rows_that_it_checks(capsys):
    assert cli.main(["--lean", "bmsz22/eq-9"]) == 0
    assert "3 labels, Lean ✓" in capsys.readouterr().out


def test_a_proof_that_lean_rejects_fails_the_report(monkeypatch):
    [statement] = catalog.select(["bmsz22/eq-9"])
    unasked = run(statement)
    monkeypatch.setattr(type(unasked.verdicts[0].proof), "verify", lambda *_, **__: False)
    rejected = run(statement, lean=True)
    assert (unasked.as_expected, rejected.as_expected) == (True, False)
    assert "Lean ✓" not in as_text([unasked, rejected])


def test_lean_must_be_on_the_path(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--lean"])
    assert "install Lean 4" in capsys.readouterr().err
