(** The bound that [pb_float_a_priori] returns holds for every computation without subtraction. *)
From Coq Require Import Reals Lra Lia.
From Flocq Require Import Core.
From Probity Require Import Binary64 Drift.
Open Scope R_scope.

(** A value that is used twice appears twice. [Flushed] sets a subnormal to 0. *)
Inductive computation :=
| Exact (x : R)
| Rounded (may_underflow : bool) (x : R)
| Sum (a b : computation)
| Product (may_underflow : bool) (a b : computation)
| Quotient (may_underflow : bool) (a b : computation)
| Flushed (a : computation).

Fixpoint exact (c : computation) : R :=
  match c with
  | Exact x | Rounded _ x => x
  | Sum a b => exact a + exact b
  | Product _ a b => exact a * exact b
  | Quotient _ a b => exact a / exact b
  | Flushed a => exact a
  end.

Fixpoint computed (c : computation) : R :=
  match c with
  | Exact x => x
  | Rounded _ x => fl x
  | Sum a b => fl (computed a + computed b)
  | Product _ a b => fl (computed a * computed b)
  | Quotient _ a b => fl (computed a / computed b)
  | Flushed _ => 0
  end.

(** The two columns of the table in float-bounds.md. *)
Fixpoint count (c : computation) : nat :=
  match c with
  | Exact _ => 0
  | Rounded _ _ => 1
  | Sum a b => Nat.max (count a) (count b) + 1
  | Product _ a b | Quotient _ a b => count a + count b + 1
  | Flushed a => count a
  end.

Definition one_if (condition : bool) : R := if condition then 1 else 0.

Fixpoint weight (c : computation) : R :=
  match c with
  | Exact _ => 0
  | Rounded tiny _ => one_if tiny
  | Sum a b => weight a + weight b
  | Product tiny a b =>
      weight a * exact b + weight b * exact a + weight a * weight b * eta + one_if tiny
  | Quotient tiny a b => weight a / exact b + one_if tiny
  | Flushed a => weight a + bpow radix2 53
  end.

Definition is_marked (may_underflow : bool) (x : R) : Prop := may_underflow = true \/ no_underflow x.

(** Inputs are not negative, every underflow is marked, and no divisor depends on one. *)
Fixpoint admissible (c : computation) : Prop :=
  match c with
  | Exact x => 0 <= x /\ is_float x
  | Rounded tiny x => 0 <= x /\ is_marked tiny x
  | Sum a b => admissible a /\ admissible b
  | Product tiny a b => admissible a /\ admissible b /\ is_marked tiny (computed a * computed b)
  | Quotient tiny a b =>
      admissible a /\ admissible b /\ is_marked tiny (computed a / computed b) /\
      0 < exact b /\ weight b = 0
  | Flushed a => admissible a /\ Rabs (computed a) <= least_normal
  end.

Lemma marked_rounding tiny x : is_marked tiny x -> rounds_within (one_if tiny) x.
Proof.
  destruct tiny; intros [|]; easy || apply any_rounding || now apply rounding_without_underflow.
Qed.

Lemma computed_is_float c : admissible c -> is_float (computed c).
Proof. destruct c; cbn; intros; apply fl_is_float || apply generic_format_0 || easy. Qed.

Lemma exact_sign c : admissible c -> 0 <= exact c.
Proof.
  induction c; cbn; intros; try tauto.
  - apply Rplus_le_le_0_compat; tauto.
  - apply Rmult_le_pos; tauto.
  - apply Rle_mult_inv_pos; tauto.
Qed.

Lemma least_normal_in_underflows : least_normal = bpow radix2 53 * eta.
Proof.
  unfold least_normal, eta, least_float. change (-1022)%Z with (53 + (-1074 + -1))%Z.
  now rewrite !bpow_plus.
Qed.

Lemma computation_drifts c : admissible c -> drifts (count c) (weight c) (exact c) (computed c).
Proof.
  induction c as [x | tiny x | a IHa b IHb | tiny a IHa b IHb | tiny a IHa b IHb | a IHa];
    cbn [admissible count weight exact computed].
  - intros _. apply drift_exact.
  - intros [_ Hmarked]. rewrite <- (Rplus_0_l (one_if tiny)).
    apply (drift_round 0); auto using drift_exact, marked_rounding.
  - intros [Ha Hb]. rewrite <- (Rplus_0_r (weight a + weight b)).
    apply drift_round; [auto using drift_sum, exact_sign|].
    auto using rounding_without_underflow, sum_never_underflows, computed_is_float.
  - intros (Ha & Hb & Hmarked). auto 6 using drift_round, drift_product, exact_sign, marked_rounding.
  - intros (Ha & Hb & Hmarked & Hpositive & Hweight). rewrite Hweight in IHb.
    auto using drift_round, drift_quotient, marked_rounding.
  - intros [Ha Htiny]. rewrite <- (Rplus_opp_r (computed a)). apply drift_shift; [auto|].
    now rewrite Rabs_Ropp, <- least_normal_in_underflows.
Qed.

(** [pb_float_a_priori], operation for operation. [None] is the infinite bound. *)
Definition a_priori (value roundings underflows : R) : option R :=
  let drift := multiply_up roundings u in
  if Rle_bool drift (1 / 4) then
    let relative := divide_up drift (next_down (fl (1 - drift))) in
    Some (add_up (multiply_up relative (Rabs value)) (multiply_up underflows least_float))
  else None.

Lemma divisor_is_positive drift : drift <= 1 / 4 -> 0 < next_down (fl (1 - drift)).
Proof.
  intros Hdrift.
  assert (Hpower : forall e, (-1074 <= e)%Z -> is_float (bpow radix2 e))
    by now apply generic_format_FLT_bpow.
  apply Rlt_le_trans with (bpow radix2 (-2)); [apply bpow_gt_0|].
  apply pred_ge_gt; [typeclasses eauto | now apply Hpower | apply fl_is_float |].
  apply Rlt_le_trans with (bpow radix2 (-1)); [now apply bpow_lt|].
  rewrite <- (fl_exact (bpow radix2 (-1))) by now apply Hpower. apply fl_monotone. cbn. lra.
Qed.

(** For a drift that was counted in any way, such as by Theorem "cycle" of engine.md. *)
Theorem a_priori_of_drift n k x value roundings underflows bound :
  drifts n k x value -> INR n <= roundings -> k <= 9 / 8 * underflows ->
  a_priori value roundings underflows = Some bound -> Rabs (value - x) <= bound.
Proof.
  intros Hdrifts Hcount Hweight. unfold a_priori.
  pose proof (multiply_up_bounds roundings u). set (drift := multiply_up roundings u) in *.
  destruct (Rle_bool_spec drift (1 / 4)) as [Hsmall|]; [intros [= <-] | easy].
  pose proof u_small. pose proof (pos_INR n).
  apply Rle_trans with (drift / (1 - drift) * Rabs value + underflows * least_float).
  { apply drift_bounds_error with (1 := Hdrifts); nra. }
  apply Rle_trans with (2 := add_up_bounds _ _), Rplus_le_compat; [|apply multiply_up_bounds].
  apply Rle_trans with (2 := multiply_up_bounds _ _), Rmult_le_compat_r; [apply Rabs_pos|].
  apply Rle_trans with (2 := divide_up_bounds _ _), quotient_monotone; [nra|].
  split; [now apply divisor_is_positive | apply downward].
Qed.

Theorem a_priori_sound c roundings underflows bound :
  admissible c -> INR (count c) <= roundings -> weight c <= 9 / 8 * underflows ->
  a_priori (computed c) roundings underflows = Some bound ->
  Rabs (computed c - exact c) <= bound.
Proof. intros H%computation_drifts. now apply a_priori_of_drift. Qed.
