(** The running bounds of [pb_float_add] and its kin: Theorem "running" of float-bounds.md. *)
From Coq Require Import Reals Lra Lia.
From Flocq Require Import Core Relative.
From Probity Require Import Binary64.
Open Scope R_scope.

(** A [pb_float] with a finite bound. *)
Record bounded := { value : R; bound : R }.

Definition encloses (a : bounded) (x : R) : Prop :=
  is_float (value a) /\ Rabs (value a - x) <= bound a.

Definition rounded (value inherited : R) (may_underflow : bool) : bounded :=
  let bound := add_up inherited (multiply_up (Rabs value) u) in
  let tiny := (may_underflow && Rle_bool (Rabs value) least_normal)%bool in
  {| value := value; bound := if tiny then add_up bound least_float else bound |}.

Definition float_add (a b : bounded) : bounded :=
  rounded (fl (value a + value b)) (add_up (bound a) (bound b)) false.

Definition float_subtract (a b : bounded) : bounded :=
  rounded (fl (value a - value b)) (add_up (bound a) (bound b)) false.

Definition float_multiply (a b : bounded) : bounded :=
  let largest := add_up (Rabs (value b)) (bound b) in
  let inherited := add_up (multiply_up (bound a) largest) (multiply_up (Rabs (value a)) (bound b)) in
  rounded (fl (value a * value b)) inherited (negb (either_zero (value a) (value b))).

Definition least_divisor (b : bounded) : R := next_down (fl (Rabs (value b) - bound b)).

Definition float_divide (a b : bounded) : bounded :=
  let largest := divide_up (Rabs (value a)) (Rabs (value b)) in
  let spread := add_up (bound a) (multiply_up largest (bound b)) in
  rounded (fl (value a / value b)) (divide_up spread (least_divisor b)) (negb (Req_bool (value a) 0)).

Lemma error_without_underflow x : no_underflow x -> Rabs (fl x - x) <= Rabs (fl x) * u.
Proof.
  intros [Hexact | Hnormal].
  - rewrite fl_exact, Rminus_diag_eq, Rabs_R0 by easy. pose proof u_small. pose proof (Rabs_pos x). nra.
  - rewrite Rmult_comm, <- u_is_half_a_gap. now apply relative_error_N_FLT_round.
Qed.

Lemma tiny_rounding x :
  Rabs x < least_normal -> Rabs (fl x) <= least_normal /\ Rabs (fl x - x) <= least_float.
Proof.
  intros Htiny. split.
  - apply abs_round_le_generic; try typeclasses eauto; [now apply generic_format_FLT_bpow | lra].
  - eapply Rle_trans; [apply error_le_ulp; typeclasses eauto|]. rewrite ulp_FLT_small; [now right | easy |].
    apply Rlt_le_trans with (1 := Htiny). now apply bpow_le.
Qed.

Lemma rounded_encloses unrounded x inherited may_underflow :
  Rabs (unrounded - x) <= inherited -> (may_underflow = false -> no_underflow unrounded) ->
  encloses (rounded (fl unrounded) inherited may_underflow) x.
Proof.
  intros Hinherited Hmarked. split; [apply fl_is_float|]. cbn [rounded value bound].
  pose proof (multiply_up_bounds (Rabs (fl unrounded)) u). set (own := multiply_up _ _) in *.
  pose proof (add_up_bounds inherited own). pose proof (add_up_bounds (add_up inherited own) least_float).
  assert (0 < least_float) by apply bpow_gt_0.
  replace (fl unrounded - x) with (fl unrounded - unrounded + (unrounded - x)) by ring.
  apply Rle_trans with (1 := Rabs_triang _ _).
  assert (no_underflow unrounded \/ may_underflow = true /\ Rabs unrounded < least_normal)
    as [Herror%error_without_underflow | [-> [Htiny Herror]%tiny_rounding]].
  { destruct may_underflow, (Rle_or_lt least_normal (Rabs unrounded)); unfold no_underflow in *; auto. }
  - destruct andb; lra.
  - rewrite Rle_bool_true by easy. cbn [andb]. pose proof u_small. pose proof (Rabs_pos (fl unrounded)). nra.
Qed.

Theorem running_add_sound a b x y : encloses a x -> encloses b y -> encloses (float_add a b) (x + y).
Proof.
  intros [Fa Ha] [Fb Hb]. apply rounded_encloses; [|auto using sum_never_underflows].
  apply Rle_trans with (2 := add_up_bounds _ _).
  replace (_ - _) with (value a - x + (value b - y)) by ring. now apply sum_bound.
Qed.

Theorem running_subtract_sound a b x y :
  encloses a x -> encloses b y -> encloses (float_subtract a b) (x - y).
Proof.
  intros Ha [Fb Hb]. apply (running_add_sound a {| value := - value b; bound := bound b |}); [easy|].
  split; cbn; [now apply generic_format_opp|]. rewrite <- Rabs_Ropp. now replace (- _) with (value b - y) by ring.
Qed.

Lemma zero_never_underflows x : x = 0 -> no_underflow x.
Proof. intros ->. left. apply generic_format_0. Qed.

Theorem running_multiply_sound a b x y :
  encloses a x -> encloses b y -> encloses (float_multiply a b) (x * y).
Proof.
  intros [_ Ha] [_ Hb]. apply rounded_encloses.
  - replace (_ - _) with ((value a - x) * y + value a * (value b - y)) by ring.
    apply Rle_trans with (2 := add_up_bounds _ _), sum_bound;
      apply Rle_trans with (2 := multiply_up_bounds _ _), product_bound; try lra.
    apply Rle_trans with (2 := add_up_bounds _ _).
    pose proof (Rabs_triang_inv y (value b)). rewrite Rabs_minus_sym in Hb. lra.
  - unfold either_zero. intros Hzero. apply zero_never_underflows.
    destruct (Req_bool_spec (value a) 0) as [->|], (Req_bool_spec (value b) 0) as [->|]; easy || ring.
Qed.

Theorem running_divide_sound a b x y :
  encloses a x -> encloses b y -> 0 < least_divisor b -> y <> 0 /\ encloses (float_divide a b) (x / y).
Proof.
  intros [_ Ha] [_ Hb] Hleast.
  assert (Hgap : least_divisor b <= Rabs (value b) - bound b) by apply downward.
  pose proof (Rabs_triang_inv (value b) y). pose proof (Rabs_pos (value b - y)).
  assert (Hy : y <> 0) by (intros ->; rewrite Rabs_R0 in *; lra).
  assert (Hvalue : value b <> 0) by (intros Hzero; rewrite Hzero, Rabs_R0 in *; lra).
  split; [easy|]. apply rounded_encloses.
  - replace (_ - _) with ((value a - x + value a / value b * (y - value b)) / y) by now field.
    unfold Rdiv at 1. rewrite Rabs_mult, Rabs_inv.
    apply Rle_trans with (2 := divide_up_bounds _ _), quotient_monotone; [|lra].
    split; [apply Rabs_pos|]. apply Rle_trans with (2 := add_up_bounds _ _), sum_bound; [easy|].
    apply Rle_trans with (2 := multiply_up_bounds _ _), product_bound; [|now rewrite Rabs_minus_sym].
    unfold Rdiv. rewrite Rabs_mult, Rabs_inv. apply divide_up_bounds.
  - intros Hzero. apply zero_never_underflows. destruct (Req_bool_spec (value a) 0) as [->|]; easy || lra.
Qed.
