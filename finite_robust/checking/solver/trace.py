"""One run of a claim on symbolic objects: the answers that it was given, and whether it strayed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from finite_robust.checking.solver.terms import MAX_TERMS, Term, Terms
from finite_robust.errors import BrokenPromiseError

Literal = tuple[Term, bool]

_MAX_QUESTIONS = 64


class Unsupported(BaseException):
    """The claim left the algebra. It is no `Exception`, so that claims do not catch it."""


class Trace:
    """Answers each question as `script` says, and with True once the script has run out."""

    def __init__(self, terms: Terms, script: Sequence[Literal]) -> None:
        self.terms = terms
        self.answers: dict[Term, bool] = {}
        self.obstacle = ""
        """Why this run says nothing. It is kept here, in case the claim swallows the exception."""
        self.over = False
        self._script = script

    def refuse(self, reason: str) -> NoReturn:
        if self.over:
            raise BrokenPromiseError(
                "this is a symbolic object that a claim kept from a check. A claim must not store "
                'its arguments; with engine="exhaustive" it sees only concrete ones'
            )
        self.obstacle = self.obstacle or reason
        raise Unsupported(reason)

    def ask(self, op: str, *args: Any) -> bool:
        """The truth of a formula on this path. A new question forks the trace."""
        question = self.terms.make(op, *args)
        if self.over:
            self.refuse("")
        if question not in self.answers:
            asked = len(self.answers)
            if asked >= _MAX_QUESTIONS or len(self.terms) > MAX_TERMS:
                self.refuse("it runs too long on symbolic objects")
            expected, answer = (
                self._script[asked] if asked < len(self._script) else (question, True)
            )
            if expected is not question:
                self.refuse("it does not do the same on each call")
            self.answers[question] = answer
        return self.answers[question]

    def close(self) -> None:
        if len(self.answers) < len(self._script):
            self.obstacle = self.obstacle or "it does not do the same on each call"
        self.over = True


class Opaque:
    """A symbolic value. Whatever is not spelled out for it ends the trace, and never guesses."""

    __slots__ = ()
    _trace: Trace
    _why = "it looks at single points, counts them or prints them"

    def _refuse(self, *args: Any) -> Any:
        self._trace.refuse(self._why)

    __getattr__ = __hash__ = __len__ = __iter__ = __contains__ = __index__ = _refuse
    __reduce_ex__ = __format__ = _refuse

    def __repr__(self) -> str:
        return "<symbolic>" if self._trace.over else self._refuse()

    __str__ = __repr__
