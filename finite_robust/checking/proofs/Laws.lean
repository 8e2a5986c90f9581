variable {α : Type} {f g : α → Rat} {a b c : Rat}

theorem instance_at (p : α → Prop) (x : α) : (∀ x, p x) → p x := fun h => h x

theorem witness [Nonempty α] (p : α → Prop) : ∃ x, p x → ∀ x, p x := by
  by_cases h : ∀ x, p x
  · exact ⟨Classical.ofNonempty, fun _ => h⟩
  · have ⟨x, hx⟩ := Classical.not_forall.mp h
    exact ⟨x, fun h => absurd h hx⟩

theorem mul_ite (p : Prop) : a * (if p then b else c) = if p then a * b else a * c := by split <;> rfl

theorem ite_mul (p : Prop) : (if p then b else c) * a = if p then b * a else c * a := by split <;> rfl

theorem square_nonneg (a : Rat) : 0 ≤ a * a := by
  by_cases h : 0 ≤ a
  · exact Rat.mul_nonneg h h
  · have := @Rat.mul_nonneg (-a) (-a); grind

theorem nonneg_times (a b : Rat) : 0 ≤ a ∧ 0 ≤ b → 0 ≤ a * b := fun h => Rat.mul_nonneg h.1 h.2

theorem positive_times (a b : Rat) : 0 < a ∧ 0 < b → 0 < a * b := fun h => Rat.mul_pos h.1 h.2

theorem signs_of_product (a b : Rat) :
    (0 < b → (0 ≤ a ↔ 0 ≤ a * b) ∧ (a ≤ 0 ↔ a * b ≤ 0)) ∧
    (b < 0 → (0 ≤ a ↔ a * b ≤ 0) ∧ (a ≤ 0 ↔ 0 ≤ a * b)) := by
  have below (a b : Rat) (h : 0 < b) : 0 ≤ a ↔ 0 ≤ a * b := by
    rw [← Rat.not_lt, ← Rat.not_lt, Rat.mul_neg_iff_of_pos_right h]
  have flip (a : Rat) : a ≤ 0 ↔ 0 ≤ -a := by grind only
  refine ⟨fun h => ⟨below a b h, ?_⟩, fun h => ?_⟩
  · rw [flip, flip, ← Rat.neg_mul, below _ b h]
  · have h : 0 < -b := by grind only
    rw [flip, flip, below a _ h, below (-a) _ h]
    simp [Rat.neg_mul, Rat.mul_neg]

theorem zero_times (a b : Rat) : a = 0 → a * b = 0 := by grind

theorem same_power {d : Rat} (h : a = b ∧ c = d) : power a c = power b d := h.1 ▸ h.2 ▸ rfl

theorem power_bounds (a n : Rat) :
    (n = 0 → power a n = 1) ∧ (0 ≤ a → 0 ≤ power a n ∧ (a ≤ 1 → power a n ≤ 1)) := by
  refine ⟨fun h => by simp [h, power, show Rat.floor 0 = 0 from rfl], fun h => ?_⟩
  unfold power
  induction n.floor.toNat with
  | zero => simp; grind
  | succ k ih =>
    have := Rat.mul_nonneg ih.1 h
    have := @Rat.mul_nonneg (a ^ k) (1 - a)
    rw [Rat.pow_succ]; grind

theorem power_next (a n m : Rat) : 0 ≤ n ∧ m = n + 1 → power a m = a * power a n := by
  intro ⟨h, e⟩
  have : 0 ≤ n.floor := Rat.le_floor_iff.mpr (by simpa using h)
  have : (n + 1).floor.toNat = n.floor.toNat + 1 := by
    rw [Rat.floor_add_one]; exact Int.toNat_add_nat this 1
  rw [e, power, this, Rat.pow_succ, power, Rat.mul_comm]

theorem same_inverse (h : a = b) : a⁻¹ = b⁻¹ := h ▸ rfl

theorem inverse_cancels (a : Rat) : a = 0 ∨ a * a⁻¹ = 1 := by grind

/-- Finitely many elements stand for all. -/
class Listed (α : Type) : Prop where
  listed : ∃ l : List α, ∀ a, a ∈ l
instance [Finite α] : Listed α := ⟨⟨_, Finite.complete⟩⟩
instance [Finite α] : Listed (Region α) := by
  have agree (l : List α) : ∃ rs : List (Region α), ∀ r : Region α, ∃ s ∈ rs, ∀ x ∈ l, s x = r x := by
    induction l with
    | nil => exact ⟨[fun _ => True], by simp⟩
    | cons a l ih =>
      have ⟨rs, h⟩ := ih
      let set (v : Prop) (s : Region α) : Region α := fun x => if x = a then v else s x
      refine ⟨rs.map (set True) ++ rs.map (set False), fun r => ?_⟩
      have ⟨s, hs, same⟩ := h r
      refine ⟨set (r a) s, ?_, by grind⟩
      by_cases v : r a <;> simp only [v, List.mem_append, List.mem_map]
      · exact .inl ⟨s, hs, rfl⟩
      · exact .inr ⟨s, hs, rfl⟩
  have ⟨rs, h⟩ := agree Finite.elements
  refine ⟨⟨rs, fun r => ?_⟩⟩
  have ⟨s, hs, same⟩ := h r
  exact (funext fun x => same x (Finite.complete x)) ▸ hs

theorem argmax_spec [Listed α] {ties : TieBreak α} (op) (p : α → Prop) (f : α → Rat) (e : op = argmax ties) :
    ∀ x, p x → p (op p f) ∧ f x ≤ f (op p f) := by
  subst e; intro x hx
  have best (l : List α) : ∃ a, p a ∧ ∀ b ∈ l, p b → f b ≤ f a := by
    induction l with
    | nil => exact ⟨x, hx, by simp⟩
    | cons c l ih =>
      have ⟨a, ha⟩ := ih
      by_cases p c ∧ f a ≤ f c
      · exact ⟨c, by grind⟩
      · exact ⟨a, by grind⟩
  have ⟨l, all⟩ := Listed.listed (α := α)
  have ⟨a, ha, top⟩ := best l
  have h := ties.picks (fun a => p a ∧ ∀ b, p b → f b ≤ f a) ⟨a, ha, fun b => top b (all b)⟩
  exact ⟨h.1, h.2 x hx⟩

theorem exists_iff (p : α → Prop) : (∃ x, p x) ↔ ¬ ∀ x, ¬ p x := by simp

theorem forall_point (p : α → Prop) (t : α) : (∀ x, ¬ x = t → p x) → ((∀ x, p x) ↔ p t) :=
  fun h => ⟨fun all => all t, fun here x => if e : x = t then e ▸ here else h x e⟩

theorem forall_constant [Nonempty α] (p : α → Prop) (q : Prop) :
    (∀ x, p x ↔ q) → ((∀ x, p x) ↔ q) := fun h => by simp [h]

theorem same_forall (p q : α → Prop) : (∀ x, p x ↔ q x) → ((∀ x, p x) ↔ ∀ x, q x) := forall_congr'

theorem same_extremum {β} (op : (α → Prop) → (α → Rat) → β) (p q : α → Prop) (f g : α → Rat) :
    (∀ x, (p x ↔ q x) ∧ f x = g x) → op p f = op q g := fun h => by
  rw [funext fun x => propext (h x).1, funext fun x => (h x).2]

theorem same_sum [Finite α] (f g : α → Rat) : (∀ x, f x = g x) → sum f = sum g := fun h => by rw [funext h]

theorem sum_add [Finite α] (hf : sum f = a) (hg : sum g = b) : ∑ x : α, (f x + g x) = a + b := by
  subst hf hg; unfold sum
  induction (Finite.elements : List α) <;> simp <;> grind

theorem sum_mul [Finite α] (c : Rat) (hf : sum f = a) : ∑ x : α, c * f x = c * a := by
  subst hf; unfold sum
  induction (Finite.elements : List α) <;> simp <;> grind

theorem sum_itself [Finite α] (f : α → Rat) : sum f = sum f := rfl

theorem sum_zero [Finite α] (_ : α → Rat) : ∑ x : α, 0 = 0 := by simpa using sum_mul (f := fun _ : α => 0) 0 rfl

theorem sum_point [Finite α] (t : α) (c : Rat) : ∑ x : α, (if x = t then c else 0) = c := by
  have h (l : List α) : l.Nodup → (l.map fun x => if x = t then c else 0).sum = if t ∈ l then c else 0 := by
    induction l <;> simp <;> grind
  simpa [sum, Finite.complete] using h _ Finite.distinct

theorem sum_le [Finite α] (hf : sum f = a) (hg : sum g = b) : (∀ x, f x ≤ g x) → a ≤ b := by
  subst hf hg; unfold sum; intro h
  induction (Finite.elements : List α) <;> simp <;> grind

theorem sum_nonneg [Finite α] {p : Prop} (hf : sum f = a) : (∀ x, p → 0 ≤ f x) → p → 0 ≤ a :=
  fun h hp => sum_le (sum_zero f) hf fun x => h x hp

theorem weighted_add [Finite α] {w : α → Rat} (hf : ∑ x : α, w x * f x = a)
    (hg : ∑ x : α, w x * g x = b) : ∑ x : α, w x * (f x + g x) = a + b := by
  simpa only [Rat.mul_add] using sum_add hf hg

theorem weighted_mul [Finite α] {w : α → Rat} (c : Rat) (hf : ∑ x : α, w x * f x = a) :
    ∑ x : α, w x * (c * f x) = c * a := by
  simpa only [← Rat.mul_assoc, Rat.mul_comm c] using sum_mul c hf

theorem weighted_nonneg [Finite α] {w : α → Rat} {p : Prop} (hw : ∀ x, 0 ≤ w x)
    (hf : ∑ x : α, w x * f x = a) (h : ∀ x, p → 0 < w x → 0 ≤ f x) : p → 0 ≤ a :=
  sum_nonneg hf fun x hp => if z : 0 < w x then Rat.mul_nonneg (hw x) (h x hp z) else by
    rw [Rat.le_antisymm (Rat.not_lt.mp z) (hw x), Rat.zero_mul]; exact Rat.le_refl

theorem sum_eq [Finite α] (hf : sum f = a) (hg : sum g = b) : (∀ x, f x = g x) → a = b :=
  fun h => hf ▸ hg ▸ same_sum f g h

theorem term_le_sum [Finite α] (f : α → Rat) : (∀ x, 0 ≤ f x) → ∀ x, f x ≤ sum f :=
  fun h t => sum_le (sum_point t (f t)) rfl (by grind)

theorem sum_le_term [Finite α] (f : α → Rat) : (∀ x, f x ≤ 0) → ∀ x, sum f ≤ f x :=
  fun h t => sum_le rfl (sum_point t (f t)) (by grind)
