import pickle
from xml.etree import ElementTree

import pytest

from tests.proofs import lemmas
from tests.proofs.lemmas import proof_of


def words(claim):
    return " ".join(str(proof_of(claim)).split())


def test_the_lemmas_for_each_label_and_direction_are_one_equation():
    text = words(lemmas.boundary)
    assert "near = {x : ∃z ∈ U(x): h(z) ≠ h(x)}" in text
    assert "𝟙[∃z ∈ U(x): h(z) ≠ y] = 𝟙[h(x) ≠ y] + 𝟙[x ∈ near ∧ h(x) = y]" in text
    assert text.count("at every") == 1


def test_a_premise_that_is_not_needed_is_left_out_and_named():
    statement, proof = words(lemmas.boundary).split("Proof.")
    assert "reflexive" in statement
    assert "symmetric" not in statement
    assert "“symmetric”, which this proof does not need" in proof


def test_a_step_of_logic_names_its_premises():
    text = words(lemmas.smaller)
    assert "Rob_{U⁻¹(U)}(h) ⊆ Rob_U(h)" in text
    assert "From (A1), the claim follows by the definitions and logic alone." in text


def test_the_last_step_gives_the_multipliers():
    assert "(1) + (A1) + (A2) gives the claim" in words(lemmas.union_bound)
    assert "(1 − β) · (I1)" in words(lemmas.eq_10)


def test_an_induction_shows_its_invariant_and_its_round():
    text = words(lemmas.eq_10)
    assert "(I1) D(uncovered) ≤ (1 − β)^t" in text
    assert "uncovered′ = uncovered ∖ robust" in text


def test_members_of_a_class_keep_the_notation():
    text = words(lemmas.erm_is_close)
    assert "|err(h*; P) − err(h*; S)| ≤ ε" in text
    assert "Σ" not in text


def test_each_listed_value_is_a_case():
    assert "Case 2." in words(lemmas.conditioning)


def test_the_latex_compiles_with_no_package(pdflatex):
    pdflatex("\n".join(proof_of(claim).to_latex() for claim in lemmas.ALL))


@pytest.mark.parametrize("claim", lemmas.ALL)
def test_the_html_is_well_formed_and_names_stay_text(claim):
    page = ElementTree.fromstring(proof_of(claim)._repr_html_())
    assert page.find(".//math") is not None
    assert [each.text for each in page.iter("b")] == ["Lemma"]


def test_a_proof_that_was_printed_can_be_pickled():
    proof = proof_of(lemmas.eq_10)
    assert str(proof) == str(pickle.loads(pickle.dumps(proof)))
