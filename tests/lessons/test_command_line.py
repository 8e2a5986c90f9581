"""`python -m finite_robust`, in a pipe and on a pseudo-terminal."""

import io
import json
import os
import re
import sys
from subprocess import PIPE, Popen

import pexpect
import pytest

import finite_robust as fr
from finite_robust.lessons.cli import main
from finite_robust.lessons.stepping import step_through

WITHOUT_IPYTHON = (
    "import runpy, sys; sys.modules['IPython'] = None; "
    "runpy.run_module('finite_robust', run_name='__main__')"
)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_in_a_pipe_a_lesson_is_printed_whole(capsys):
    assert main(["demo", "overlap"]) == 0
    assert capsys.readouterr().out == f"{fr.demo('overlap')}\n"
    assert main(["demo"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(fr.demos())


def test_piped_code_is_run_until_its_first_error(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("X = fr.line(2)\nX\nfr.line(0)\nprint('late')"))
    assert main([]) == 1
    out, err = capsys.readouterr()
    assert out == "line(2)\n"
    assert re.search('"<stdin>", line 3.*InvalidInputError', err, re.DOTALL)


LEMMA = """\
def covers(U: fr.Perturbation, R: fr.Region):
    return all(x in U.diamond(R) for x in U.box(R) if U(x))

from finite_robust.checking.solver.source import syntax_of
print("source of", syntax_of(covers).name, "and", type(syntax_of(lambda U: U)).__name__)
print("it is", fr.check(covers, engine="solver").outcome)
"""


@pytest.mark.parametrize("first", ["", "from __future__ import annotations\n", "# \f\u2028\n"])
def test_the_solver_reads_a_claim_that_was_piped(first, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(first + LEMMA))
    assert main([]) == 0
    assert capsys.readouterr().out == "source of covers and Lambda\nit is proved\n"


def test_the_solver_reads_a_claim_that_was_typed_at_the_plain_prompt():
    with pexpect.spawn(sys.executable, ["-c", WITHOUT_IPYTHON], timeout=60) as terminal:
        for line in ["def covers(U): return False", "", *LEMMA.splitlines(), "exit()"]:
            terminal.expect(r">>> |\.\.\. ")
            terminal.sendline(line)
            if "syntax_of(covers)" in line:
                terminal.expect("source of covers and Lambda")
        assert b"it is proved" in terminal.before


def test_a_closed_pipe_and_a_console_with_only_ascii_are_no_error():
    command = [sys.executable, "-m", "finite_robust", "demo", "overlap"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    with Popen(command, stdout=PIPE, stderr=PIPE, env=ascii_only) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_saved_objects_are_taught_and_exported(capsys, tmp_path):
    fr.save("mine.json", U=fr.ball(fr.line(8), 2), W=fr.ball(fr.line(8), 3))
    assert main(["demo", "robust-risk", "--load", "mine.json"]) == 0
    out, err = capsys.readouterr()
    assert ("from 0 to 1/2" in out, "Left out W" in err) == (True, True)
    assert main(["demo", "robust-risk", "--load", "mine.json", "--export", "a.ipynb"]) == 0
    assert "0: [0, 1, 2]," in (tmp_path / "a.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["boost"], "no lesson 'boost'"),
        (["--export", "a.ipynb"], "name a lesson"),
        (["overlap", "--load", "absent.json"], "absent.json"),
        (["robust-risk", "--export", "absent/a.ipynb"], "absent"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(words, reason, capsys):
    assert main(["demo", *words]) == 2
    assert reason in capsys.readouterr().err


def test_the_keys_move_draw_and_export(capsys, monkeypatch, tmp_path):
    (tmp_path / "robust-risk.ipynb").write_text("notes")
    keys = ["b", "d", "", "2", "d", "d a.xyz", "d absent/a", "e", "99", "b", "4", "", "unread"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(keys)))
    step_through(fr.demo("robust-risk"))
    out = capsys.readouterr().out
    assert "".join(re.findall(r"\[(\d)/4\]", out)) == "000122222214"
    assert all(words in out for words in ("has no picture", "xyz", "absent", "a number  that step"))
    assert (tmp_path / "robust-risk-2.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "robust-risk-v2.ipynb").read_bytes())["nbformat"] == 4
    assert (tmp_path / "robust-risk.ipynb").read_text() == "notes"


@pytest.mark.parametrize(
    ("start", "prompt"),
    [(["-m", "finite_robust"], r"In \[\d+\]"), (["-c", WITHOUT_IPYTHON], ">>>")],
)
def test_on_a_terminal_one_can_play_twice_and_go_on(start, prompt, tmp_path):
    env = {**os.environ, "IPYTHONDIR": str(tmp_path), "IPY_TEST_SIMPLE_PROMPT": "1"}
    words = [*start, "demo", "robust-risk"]
    dialogue = [
        (r"\[0/4\]", "p"),
        (prompt, "print([fr.robust_risk(h, U, P) * n for n in [400]]); U = None"),
        (r"Fraction\(100, 1\)", "exit()"),
        (r"\[0/4\]", ""),
        (r"\[1/4\]", "p"),
        (prompt, "print(len(U.space) * 111 + error)"),
        ("888", "exit()"),
        (r"\[1/4\]", "x"),
        (r"x 1  Beat the adversary.*\[1/4\]", "x 1"),
        (prompt, "check(answer)"),
        ("less is possible", "exec(solution); check(answer)"),
        ("no classifier has less", "exit()"),
        (r"\[1/4\]", "q"),
    ]
    with pexpect.spawn(sys.executable, words, env=env, timeout=60) as terminal:
        for expected, typed in dialogue:
            terminal.expect(expected)
            terminal.sendline(typed)
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0
