(** Residues of fractions, modulo any m > 1: src/number/residue.c and src/crosscheck/comparison.c. *)
From Coq Require Import ZArith Znumtheory QArith Qcanon Lia.
Open Scope Z_scope.

(** * The test of [judge_residue] *)

Definition passes (m r numerator denominator : Z) : Prop :=
  0 <= r < m /\ (m | r * denominator - numerator).

(** A fraction in lowest terms that passes has a denominator prime to the modulus. *)
Lemma passing_denominator_is_unit m r n d : rel_prime n d -> passes m r n d -> rel_prime m d.
Proof.
  intros [a b Hone]%rel_prime_bezout [_ [k Hk]].
  apply bezout_rel_prime, (Bezout_intro _ _ _ (- a * k) (a * r + b)).
  replace n with (r * d - k * m) in Hone; lia.
Qed.

Theorem residue_test_unique m r r' n d :
  rel_prime n d -> passes m r n d -> passes m r' n d -> r = r'.
Proof.
  intros Hlowest Hr Hr'.
  assert (m | r - r') as [k Hk].
  { apply Gauss with d; [|now apply passing_denominator_is_unit with r n].
    replace (d * (r - r')) with (r * d - n - (r' * d - n)) by ring.
    apply Z.divide_sub_r; [apply Hr | apply Hr']. }
  destruct Hr as [Hr _], Hr' as [Hr' _]. assert (k = 0) by nia. lia.
Qed.

Lemma mod_differs m x : 0 < m -> exists k, x mod m = x + k * m.
Proof. exists (- (x / m)). rewrite Z.mod_eq; lia. Qed.

(** What [pb_reduce] returns, given an inverse of the denominator. *)
Theorem reduce_passes m n d inverse :
  0 < m -> (m | d * inverse - 1) -> passes m ((n mod m * inverse) mod m) n d.
Proof.
  intros Hm [k Hk]. split; [now apply Z.mod_pos_bound|].
  destruct (mod_differs m (n mod m * inverse) Hm) as [i ->], (mod_differs m n Hm) as [j ->].
  exists (n * k + j * inverse * d + i * d).
  assert (n * (d * inverse - 1) = n * (k * m)) by now rewrite Hk. lia.
Qed.

Theorem residue_test_solvable m n d :
  0 < m -> rel_prime n d -> (exists r, passes m r n d) <-> rel_prime m d.
Proof.
  intros Hm Hlowest. split.
  - intros [r Hr]. now apply passing_denominator_is_unit with r n.
  - intros [a b Hone]%rel_prime_bezout. eexists.
    apply reduce_passes with (inverse := b); [easy | exists (- a); lia].
Qed.

(** * Reduction respects the operations *)

(** r stands for q: some way to write q = n/d has d prime to m, and r d = n modulo m. *)
Definition stands_for (m r : Z) (q : Q) : Prop :=
  exists n d, (q * inject_Z d == inject_Z n)%Q /\ rel_prime m d /\ (m | r * d - n).

Lemma stands_for_integer m n : stands_for m n (inject_Z n).
Proof.
  exists n, 1. split; [ring|]. split; [apply rel_prime_sym, rel_prime_1 | exists 0; ring].
Qed.

Lemma stands_for_mod m r q : 0 < m -> stands_for m r q -> stands_for m (r mod m) q.
Proof.
  intros Hm (n & d & Hq & Hd & k & Hk). destruct (mod_differs m r Hm) as [j ->].
  exists n, d. do 2 (split; [easy|]). exists (k + j * d). lia.
Qed.

Lemma stands_for_sum m r s p q :
  stands_for m r p -> stands_for m s q -> stands_for m (r + s) (p + q).
Proof.
  intros (a & b & Hp & Hb & Hr) (c & d & Hq & Hd & Hs).
  exists (a * d + c * b), (b * d). split; [|split].
  - rewrite inject_Z_plus, !inject_Z_mult, <- Hp, <- Hq. ring.
  - now apply rel_prime_mult.
  - replace (_ - _) with ((r * b - a) * d + (s * d - c) * b) by ring.
    now apply Z.divide_add_r; apply Z.divide_mul_l.
Qed.

Lemma stands_for_product m r s p q :
  stands_for m r p -> stands_for m s q -> stands_for m (r * s) (p * q).
Proof.
  intros (a & b & Hp & Hb & Hr) (c & d & Hq & Hd & Hs).
  exists (a * c), (b * d). split; [|split].
  - rewrite !inject_Z_mult, <- Hp, <- Hq. ring.
  - now apply rel_prime_mult.
  - replace (_ - _) with ((r * b - a) * (s * d) + (s * d - c) * a) by ring.
    now apply Z.divide_add_r; apply Z.divide_mul_l.
Qed.

(** A fraction whose residue is a unit is not 0, and the inverses correspond. *)
Lemma stands_for_inverse m r inverse q :
  1 < m -> (m | r * inverse - 1) -> stands_for m r q -> ~ (q == 0)%Q /\ stands_for m inverse (/ q).
Proof.
  intros Hm [j Hj] (n & d & Hq & Hd & k & Hk).
  assert (Hcross : inverse * n - d = (j * d - inverse * k) * m).
  { replace n with (r * d - k * m) by lia.
    assert (d * (r * inverse - 1) = d * (j * m)) by now rewrite Hj. lia. }
  assert (Hn : rel_prime m n).
  { destruct (rel_prime_bezout _ _ Hd) as [a b Hone].
    apply bezout_rel_prime, (Bezout_intro _ _ _ (a - b * (j * d - inverse * k)) (b * inverse)).
    assert (b * (inverse * n - d) = b * ((j * d - inverse * k) * m)) by now rewrite Hcross. lia. }
  assert (Hnonzero : ~ (q == 0)%Q).
  { intros Hzero. rewrite Hzero in Hq. assert (n = 0) as -> by (unfold Qeq in Hq; cbn in Hq; lia).
    now apply (not_rel_prime_0 m), rel_prime_sym. }
  split; [easy|]. exists d, n. split; [rewrite <- Hq; now field|].
  split; [easy | eexists; apply Hcross].
Qed.

(** Whichever way the fraction was written on the way, its lowest terms pass the test. *)
Lemma stands_for_passes m r q :
  0 <= r < m -> stands_for m r q -> passes m r (Qnum (Qred q)) (Zpos (Qden (Qred q))).
Proof.
  intros Hr (n & d & Hq & Hd & Hdivides). split; [easy|].
  rewrite <- (Qred_correct q) in Hq. destruct (Qred q) as [a b]. unfold Qeq in Hq. cbn in *.
  apply Gauss with d; [|easy].
  replace (d * _) with ((r * d - n) * Zpos b) by lia. now apply Z.divide_mul_l.
Qed.

(** * Modular runs *)

(** A computation. A difference is a sum with a product by -1. *)
Inductive computation :=
| Integer (n : Z)
| Sum (a b : computation)
| Product (a b : computation)
| Inverse (a : computation).

Fixpoint exact (c : computation) : Q :=
  match c with
  | Integer n => inject_Z n
  | Sum a b => exact a + exact b
  | Product a b => exact a * exact b
  | Inverse a => / exact a
  end.

Fixpoint never_divides_by_zero (c : computation) : Prop :=
  match c with
  | Integer _ => True
  | Sum a b | Product a b => never_divides_by_zero a /\ never_divides_by_zero b
  | Inverse a => never_divides_by_zero a /\ ~ (exact a == 0)%Q
  end.

(** The run modulo m gives r. It may find inverses in any way, and has no result if it meets a
    zero divisor. *)
Inductive runs_to (m : Z) : computation -> Z -> Prop :=
| run_integer n : runs_to m (Integer n) (n mod m)
| run_sum a b r s : runs_to m a r -> runs_to m b s -> runs_to m (Sum a b) ((r + s) mod m)
| run_product a b r s : runs_to m a r -> runs_to m b s -> runs_to m (Product a b) ((r * s) mod m)
| run_inverse a r s : runs_to m a r -> (m | r * s - 1) -> runs_to m (Inverse a) (s mod m).

Lemma run_stands_for m c r :
  1 < m -> runs_to m c r -> never_divides_by_zero c /\ stands_for m r (exact c).
Proof.
  intros Hm Hrun. assert (Hpositive : 0 < m) by lia.
  induction Hrun as [n | a b r s _ [] _ [] | a b r s _ [] _ [] | a r s _ [] Hunit]; cbn.
  - auto using stands_for_mod, stands_for_integer.
  - auto using stands_for_mod, stands_for_sum.
  - auto using stands_for_mod, stands_for_product.
  - destruct (stands_for_inverse m r s (exact a)); auto using stands_for_mod.
Qed.

(** A run that meets no zero divisor gives the one residue that passes the test. *)
Theorem modular_run_agrees m c r :
  1 < m -> runs_to m c r ->
  let q := Qred (exact c) in
  never_divides_by_zero c /\ forall r', passes m r' (Qnum q) (Zpos (Qden q)) <-> r' = r.
Proof.
  intros Hm Hrun q. destruct (run_stands_for m c r Hm Hrun) as [Hdefined Hstands].
  assert (Hr : passes m r (Qnum q) (Zpos (Qden q))).
  { apply stands_for_passes; [|easy]. destruct Hrun; apply Z.mod_pos_bound; lia. }
  split; [easy|]. intros r'. split; [|now intros ->].
  intros Hr'. refine (residue_test_unique _ _ _ _ _ _ Hr' Hr).
  apply Zgcd_1_rel_prime, Qred_identity2, Qred_involutive.
Qed.
