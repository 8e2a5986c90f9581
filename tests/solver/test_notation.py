"""A value keeps the names that the claim gave it, so that its proof can speak in them."""

import pytest

from finite_robust.checking.solver.front.naming import term_of
from finite_robust.checking.solver.logic.terms import subterms
from tests.solver.snippets import claim_of, read

_MARKS = {"argument": "{}", "library": "fr.{}", "variable": "the {}", "function": "my {}"}


def shown(term):
    if term.op != "named":
        return str(term.tag) if term.op == "constant" else "…"
    name, arguments = _MARKS[term.tag.kind].format(term.tag.text), map(shown, term.args[1:])
    return f"{name}({', '.join(arguments)})" if term.args[1:] else name


@pytest.mark.parametrize(
    ("row", "name"),
    [
        *[(name, name) for name in ("R", "U", "h", "D", "S", "a", "eps", "H", "Rs")],
        ("R & Q", "fr.&(R, Q)"),
        ("~R", "fr.~(R)"),
        ("R == Q", "fr.==(R, Q)"),
        ("h == c", "fr.==(h, c)"),
        ("R >= Q", "fr.<=(Q, R)"),
        ("U <= W", "fr.<=(U, W)"),
        ("U @ W", "fr.@(U, W)"),
        ("U.box(R)", "fr.box(U, R)"),
        ("U.box({x for x in R})", "fr.box(U, …)"),
        ("D.support", "fr.support(D)"),
        ("D(a)", "fr.weight(D, a)"),
        ("P(a, 1)", "fr.weight(P, a, 1)"),
        ("[p for _, p in D.items()][0]", "fr.weight(D, …)"),
        ("h(a)", "fr.label(h, a)"),
        ("f(a) is fr.ABSTAIN", "fr.abstains(f)"),
        ("h.region(1)", "fr.region(h, 1)"),
        ("f.region(fr.ABSTAIN)", "fr.abstains(f)"),
        ("D.given(R).labeled(h)", "fr.labeled(fr.given(D, R), h)"),
        ("fr.majority([h, c, h])", "fr.majority(h, c, h)"),
        ("fr.risk(h, P)", "fr.risk(h, P)"),
        ("fr.uniform(X, R)", "fr.uniform(R)"),
        ("fr.erm(H)(S)", "fr.erm(H, S)"),
        ("fr.robust_erm(H, U)(S)", "fr.robust_erm(H, U, S)"),
        ("fr.robust_bayes_classifier(U, P)", "fr.robust_bayes_classifier(U, P)"),
        ("fr.robust_risks(H, U, P)[0]", "fr.robust_risk(H(…), U, P)"),
        ("len(R)", "fr.len(R)"),
        ("abs(eps)", "fr.abs(eps)"),
        ("max(eps, 1)", "fr.max(eps, 1)"),
        ("T = R | Q; T", "the T"),
        ("T = [x for x in R]; len(T)", "the T"),
        ("K = H; len(K)", "fr.len(the K)"),
        ("T, n = R | Q, 1; T", "the T"),
        ("(n := eps + 1)", "the n"),
        ("premise(R, eps)", "my premise(R, eps)"),
        ("n = 0\n  for x in R:\n      n += 1\n  return n", "the n"),
    ],
)
def test_it_is_shown_as_it_was_written(row, name):
    [(_, value)] = read(claim_of(row))[1]
    assert name in map(shown, subterms([term_of(value)]))


def test_an_induction_is_recorded_with_its_variables():
    row = """T = R
  for i, A in enumerate(Rs):
      fr.invariant(R <= T)
      fr.assume(A, "some")
      T |= A
  return T"""
    [loop] = read(claim_of(row))[0].inductions
    [T] = loop.variables
    assert (T.name, T.before.name, T.final.name) == ("T", "T before", "T at the end")
    assert (shown(T.initial), shown(T.next)) == ("the T", "fr.|(T before, Rs(…))")
    assert (shown(loop.invariant), loop.rounds.name) == ("fr.<=(R, T before)", "i before")
    assert (loop.guard.args, [each.name for each in loop.premises]) == ((loop.index,), ["some"])
