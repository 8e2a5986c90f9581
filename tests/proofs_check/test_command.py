import json

import pytest

import finite_robust as fr
from proofs_check import catalog, cli
from proofs_check.statement import Part, holds, refuted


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
        (holds("p/s", "", Part(interrupted, false)), 130, "Interrupted after 0 of 1"),
    ],
)
def test_the_exit_code_says_whether_all_is_as_expected(statement, code, text, monkeypatch, capsys):
    monkeypatch.setattr(catalog, "STATEMENTS", (statement,))
    assert cli.main(["--jobs", "1"]) == code
    assert text in "".join(capsys.readouterr())


def test_json_rows_and_silence_in_a_pipe(capsys):
    assert cli.main(["bmsz22/double-radius/", "--json", "bmsz22/double-radius/printed"]) == 0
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
