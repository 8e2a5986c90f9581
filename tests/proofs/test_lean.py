import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust.checking.proofs.lean.lean_file import complaints
from finite_robust.checking.solver.logic.building import not_
from tests.proofs import lemmas
from tests.proofs.lemmas import proof_of
from tests.solver.lemmas import schapire_three


def statement(claim):
    return " ".join(proof_of(claim).to_lean().split(f"theorem {claim.__name__} ")[1].split())


def test_the_statement_has_the_claims_names_and_all_its_premises():
    text = statement(lemmas.boundary)
    assert "(reflexive : isReflexive U) (symmetric : isSymmetric U)" in text
    assert ": robustRisk h U P = risk h P + " in text


def test_a_claim_that_holds_by_definition_is_still_stated():
    def unfolds(U: fr.Perturbation, A: fr.Region):
        return U.diamond(A) == ~U.box(~A)

    assert "same (diamond U A) (compl (box U (compl A)))" in statement(unfolds)


@pytest.mark.parametrize(
    "claim",
    [lemmas.eq_10, lemmas.erm_is_close, lemmas.conditioning, lemmas.awkward_names, schapire_three],
)
def test_lean_accepts(claim, lean):
    source = proof_of(claim).to_lean()
    assert not re.search(r"\b(sorry|axiom|import|native_decide)\b", source)
    assert complaints(source) == ""


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (lemmas.union_bound, "≤ 2 * eps", "≤ 3 / 2 * eps"),
        (lemmas.smaller, "isReflexive U)", "isReflexive (overlap U))"),
    ],
)
def test_lean_rejects_another_constant_or_premise(claim, old, new, lean):
    source = proof_of(claim).to_lean()
    assert proof_of(claim).verify(lean=True)
    assert old in source
    assert "error" in complaints(source.replace(old, new))


def test_an_axiom_or_a_gap_is_not_accepted(lean):
    assert complaints("axiom a : False\ntheorem t : False := a\n#print axioms t")
    assert complaints("theorem t : False := sorry\n#print axioms t")


def test_without_lean_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(fr.FiniteRobustError, match="elan"):
        proof_of(lemmas.smaller).verify(lean=True)


def test_a_step_that_cannot_be_written_is_named():
    proof = proof_of(lemmas.smaller)
    premise, denial, step = proof.arguments[-1].facts
    unfounded = replace(step, formula=not_(denial.formula), about=(denial.formula,))
    argument = proof.arguments[-1]._replace(facts=(premise, denial, unfounded))
    with pytest.raises(fr.FiniteRobustError, match=r"smaller.*Rob_\{U⁻¹\(U\)\}\(h\) ⊆ Rob_U\(h\)"):
        replace(proof, arguments=(argument,)).to_lean()


def quantities(U, h, c, P, D):
    attacked = fr.robust_risk(h, U, P)
    wrong = fr.risk(h, D.labeled(c))
    robust = D.mass(fr.robust_region(h, U.overlap()))
    cascaded = fr.robust_risk(fr.cascade([h, c], U), U, D.labeled(c))
    conditional = D.given(U.image(h.region(1)) | ~h.region(1)).mass(fr.disagreement(h, c))
    summed = sum(P(x, h(x)) * len(U(x)) for x in U.space if all(c(z) == h(z) for z in U(x)))
    return attacked, wrong, robust, cascaded, conditional, summed


NAMES = "attacked", "wrong", "robust", "cascaded", "conditional", "summed"
THREE_POINTS = """
inductive Point | p0 | p1 | p2 deriving DecidableEq
open Point
instance : Finite Point := ⟨[p0, p1, p2], by intro a; cases a <;> simp, by simp, p0⟩
theorem every (p : Point → Prop) : (∀ x, p x) ↔ p p0 ∧ p p1 ∧ p p2 :=
  ⟨fun h => ⟨h _, h _, h _⟩, fun h x => by cases x <;> simp [h]⟩
theorem one (p : Point → Prop) : (∃ x, p x) ↔ p p0 ∨ p p1 ∨ p p2 := by
  have := every fun x => ¬ p x; grind
theorem three_terms (f : Point → Rat) : sum f = f p0 + (f p1 + (f p2 + 0)) := rfl
"""


def in_lean(U, h, c, P, D):
    def table(value):
        return f"(fun x => match x with {' '.join(f'| p{x} => {value(x)}' for x in range(3))})"

    def region(R):
        return table(lambda x: x in R)

    def classifier(f):
        return f"⟨{region(f.region(-1))}, {region(f.region(1))}⟩"

    return {
        "U": table(lambda x: region(U(x))),
        "h": classifier(h),
        "c": classifier(c),
        "P": f"⟨{table(lambda x: Fraction(P(x, -1)))}, {table(lambda x: Fraction(P(x, 1)))}⟩",
        "D": f"⟨{table(lambda x: Fraction(D(x)))}⟩",
    }


def instance(seed):
    rng, X = random.Random(seed), fr.line(3)
    U = fr.Perturbation({x: {x, rng.randrange(3)} for x in X})
    h, c = (fr.Classifier(X, rng.choice(["--+", "-++", "+-+", "++-"])) for _ in range(2))
    examples = [(x, y) for x in X for y in (-1, 1)]
    P = fr.LabeledDistribution(X, {e: Fraction(2**i, 63) for i, e in enumerate(examples)})
    return U, h, c, P, fr.Distribution.from_weights(X, [1, 2, 4])


def test_the_definitions_have_pythons_values(lean):
    def all_defined(
        U: fr.Perturbation,
        h: fr.Classifier,
        c: fr.Classifier,
        P: fr.LabeledDistribution,
        D: fr.Distribution,
    ):
        fr.assume(D.mass(U.image(h.region(1)) | ~h.region(1)) > 0)
        total = sum(quantities(U, h, c, P, D))
        return total < total + 1

    source = proof_of(all_defined).to_lean().split("/-! ## The proof")[0]
    generated = source.split("## Definitions")[1]
    unfold = ", ".join(re.findall(r"^def ([^\s.]+) ", generated, re.MULTILINE))
    lines = []
    for seed in range(2):
        arguments = in_lean(*instance(seed))
        for name, value in zip(NAMES, quantities(*instance(seed)), strict=True):
            head = re.search(rf"^def {name} ([^=]*)=", generated, re.MULTILINE)[1]
            call = " ".join(arguments[each] for each in re.findall(r"\((\w+) :", head))
            lines.append(f"{name} (X := Point) {call} = {Fraction(value)}")
    lines[-1] += " + 1"
    tactic = f"simp [{unfold}, three_terms, every, one] <;> grind"
    source += THREE_POINTS + "".join(f"example : {line} := by {tactic}\n" for line in lines)
    failed = re.findall(r":(\d+):\d+: error", complaints(source))
    assert {*failed} == {str(source.count("\n"))}, "only the value that was changed is wrong"
