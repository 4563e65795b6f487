(** Arithmetic on fractions that a program can run, and what it means in the reals. *)
From Coq Require Import Reals QArith Qabs Qreals List FMapPositive Lra Lia.
From Probity Require Import Sums.
Open Scope R_scope.

Lemma Q2R_integer n : Q2R (inject_Z n) = IZR n.
Proof. unfold Q2R. cbn. lra. Qed.

Lemma Q2R_zero : Q2R 0 = 0.
Proof. apply Q2R_integer. Qed.

Lemma Q2R_one : Q2R 1 = 1.
Proof. apply Q2R_integer. Qed.

Lemma Q2R_reduced q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma Q2R_absolute q : Q2R (Qabs q) = Rabs (Q2R q).
Proof.
  apply Qabs_case; intros H%Qle_Rle; rewrite Q2R_zero in H.
  - now rewrite Rabs_pos_eq.
  - now rewrite Q2R_opp, Rabs_left1.
Qed.

(** Both sides are 0 for a divisor of 0. *)
Lemma Q2R_quotient p q : Q2R (p / q) = Q2R p / Q2R q.
Proof.
  destruct (Qeq_dec q 0) as [Hzero|]; [|now apply Q2R_div].
  unfold Qdiv, Rdiv. rewrite Q2R_mult, Hzero, Q2R_zero, Rinv_0. f_equal. apply Q2R_zero.
Qed.

#[export] Hint Rewrite Q2R_integer Q2R_zero Q2R_one Q2R_reduced Q2R_absolute Q2R_quotient
  Q2R_plus Q2R_minus Q2R_mult : to_reals.

Lemma equal_in_reals p q : Qeq_bool p q = true <-> Q2R p = Q2R q.
Proof. rewrite Qeq_bool_iff. split; [apply Qeq_eqR | apply eqR_Qeq]. Qed.

Lemma below_in_reals p q : Qle_bool p q = true <-> Q2R p <= Q2R q.
Proof. rewrite Qle_bool_iff. split; [apply Qle_Rle | apply Rle_Qle]. Qed.

Lemma unequal_in_reals p q : negb (Qeq_bool p q) = true <-> Q2R p <> Q2R q.
Proof. rewrite <- equal_in_reals. now destruct Qeq_bool. Qed.

Definition add_all {A} (items : list A) (f : A -> Q) : Q :=
  fold_left (fun so_far item => Qred (so_far + f item)) items 0%Q.

Lemma Q2R_add_all {A} (items : list A) f : Q2R (add_all items f) = sum items (fun a => Q2R (f a)).
Proof.
  rewrite <- (Rplus_0_l (sum _ _)), <- Q2R_zero. unfold add_all. generalize 0%Q.
  induction items; intros start; cbn [fold_left sum]; rewrite ?IHitems; autorewrite with to_reals; lra.
Qed.

(** * Tables by index *)

Definition table := PositiveMap.t Q.
Definition empty : table := PositiveMap.empty Q.
Definition find (t : table) (i : N) : option Q := PositiveMap.find (N.succ_pos i) t.
Definition store (t : table) (i : N) (x : Q) : table := PositiveMap.add (N.succ_pos i) x t.

Lemma find_empty i : find empty i = None.
Proof. apply PositiveMap.gempty. Qed.

Lemma find_store t i x j : find (store t i x) j = if (i =? j)%N then Some x else find t j.
Proof.
  destruct (N.eqb_spec i j) as [->|]; [apply PositiveMap.gss | apply PositiveMap.gso].
  intros H%(f_equal Npos). rewrite !N.succ_pos_spec in H. lia.
Qed.

Definition lookup (t : table) (i : N) : Q := match find t i with Some x => x | None => 0 end.

(** The sum of the numbers that are listed for index i. *)
Definition listed (entries : list (N * Q)) (i : N) : R :=
  sum entries (fun entry => if (fst entry =? i)%N then Q2R (snd entry) else 0).

Definition gather (entries : list (N * Q)) : table :=
  fold_left (fun t '(i, x) => store t i (Qred (lookup t i + x))) entries empty.

Lemma Q2R_gather entries i : Q2R (lookup (gather entries) i) = listed entries i.
Proof.
  transitivity (Q2R (lookup empty i) + listed entries i).
  2: { unfold lookup. rewrite find_empty, Q2R_zero. ring. }
  unfold gather, listed. generalize empty.
  induction entries as [|[j x] rest IH]; intros t; cbn [fold_left sum fst snd]; [ring|].
  rewrite IH. unfold lookup at 1. rewrite find_store. fold (lookup t i).
  destruct (N.eqb_spec j i) as [->|]; [|fold (lookup t i)]; autorewrite with to_reals; ring.
Qed.

Lemma listed_or_zero entries i : In i (map fst entries) \/ listed entries i = 0.
Proof.
  destruct (in_dec N.eq_dec i (map fst entries)) as [|Habsent]; [now left | right].
  apply sum_zero. intros entry H%(in_map fst). destruct (N.eqb_spec (fst entry) i); congruence.
Qed.
