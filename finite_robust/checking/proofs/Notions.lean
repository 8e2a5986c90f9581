set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option linter.unusedSectionVars false
set_option autoImplicit false
set_option maxRecDepth 10000
noncomputable section
namespace FiniteRobust

/-! ## Finite sums and maxima -/

/-- A type with finitely many elements, and at least one. -/
class Finite (α : Type) where
  elements : List α
  complete : ∀ a, a ∈ elements
  distinct : elements.Nodup
  some : α

instance {α} [Finite α] : Nonempty α := ⟨Finite.some⟩

abbrev Region (X : Type) := X → Prop
/-- `U x z` says that z ∈ U(x). -/
abbrev Perturbation (X : Type) := X → Region X

def sum {α} [Finite α] (f : α → Rat) : Rat := (Finite.elements.map f).sum
notation "∑ " x " : " α ", " f:67 => sum fun x : α => f

/-- The exponent is a whole number, and at least 0. -/
def power (a n : Rat) : Rat := a ^ n.floor.toNat

attribute [local instance high] Classical.propDecidable

/-- A rule that picks one element of each set that has one. -/
structure TieBreak (α : Type) where
  pick : (α → Prop) → α
  picks : ∀ p : α → Prop, (∃ a, p a) → p (pick p)

/-- An element with the largest key, among those that are allowed. -/
def argmax {α} (ties : TieBreak α) (allowed : α → Prop) (key : α → Rat) : α :=
  ties.pick fun a => allowed a ∧ ∀ b, allowed b → key b ≤ key a

def anyTieBreak {α} [Nonempty α] : TieBreak α := ⟨Classical.epsilon, fun _ => Classical.epsilon_spec⟩

def maximum {α} [Nonempty α] (allowed : α → Prop) (key : α → Rat) : Rat :=
  key (argmax anyTieBreak allowed key)
