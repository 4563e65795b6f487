(** Binary64 arithmetic with subnormals and no largest number, and the lemmas "one rounding" and
    "upward" of float-bounds.md. *)
From Coq Require Import Reals Lra Lia.
From Flocq Require Import Core Relative Plus_error.
Open Scope R_scope.

Notation binary64 := (FLT_exp (-1074) 53).
Notation is_float := (generic_format radix2 binary64).
Notation fl := (round radix2 binary64 ZnearestE).

(** [nextafter] towards infinity, and towards 0 from a positive float. *)
Notation next_up := (succ radix2 binary64).
Notation next_down := (pred radix2 binary64).

#[export] Instance precision_positive : Prec_gt_0 53 := eq_refl.

Definition u := bpow radix2 (-53).
Definition least_float := bpow radix2 (-1074).
Definition least_normal := bpow radix2 (-1022).
Definition eta := least_float / 2.

Lemma u_small : 0 < u < 1 / 4.
Proof. unfold u. cbn. lra. Qed.

Lemma eta_positive : 0 < eta.
Proof. unfold eta, least_float. pose proof (bpow_gt_0 radix2 (-1074)). lra. Qed.

Lemma u_is_half_a_gap : / 2 * bpow radix2 (- (53) + 1) = u.
Proof. unfold u. cbn. lra. Qed.

Lemma fl_is_float x : is_float (fl x).
Proof. apply generic_format_round; typeclasses eauto. Qed.

Lemma fl_monotone x y : x <= y -> fl x <= fl y.
Proof. apply round_le; typeclasses eauto. Qed.

Lemma fl_exact x : is_float x -> fl x = x.
Proof. apply round_generic; typeclasses eauto. Qed.

Lemma fl_zero : fl 0 = 0.
Proof. apply fl_exact, generic_format_0. Qed.

(** * One rounding *)

(** Rounding x makes a relative error, and an absolute one of at most so many underflows. *)
Definition rounds_within (underflows x : R) : Prop :=
  exists delta epsilon,
    Rabs delta <= u /\ Rabs epsilon <= underflows * eta /\ fl x = x * (1 + delta) + epsilon.

Lemma any_rounding x : rounds_within 1 x.
Proof.
  destruct (error_N_FLT radix2 (-1074) 53 eq_refl (fun n => negb (Z.even n)) x)
    as (delta & epsilon & Hdelta & Hepsilon & _ & Hx).
  rewrite u_is_half_a_gap in Hdelta. exists delta, epsilon. unfold eta, least_float. lra.
Qed.

Lemma relative_rounding x delta : Rabs delta <= u -> fl x = x * (1 + delta) -> rounds_within 0 x.
Proof. exists delta, 0. rewrite Rabs_R0. lra. Qed.

(** The opposite of IEEE 754's underflow: the result is exact, or is not tiny. *)
Definition no_underflow (x : R) : Prop := is_float x \/ least_normal <= Rabs x.

Lemma rounding_without_underflow x : no_underflow x -> rounds_within 0 x.
Proof.
  intros [Hexact | Hnormal].
  - apply relative_rounding with 0; [rewrite Rabs_R0; left; apply u_small | rewrite fl_exact; lra || easy].
  - destruct (relative_error_N_FLT_ex radix2 (-1074) 53 eq_refl (fun n => negb (Z.even n)) x Hnormal)
      as (delta & Hdelta & Hx).
    rewrite u_is_half_a_gap in Hdelta. now apply relative_rounding with delta.
Qed.

Lemma sum_never_underflows x y : is_float x -> is_float y -> no_underflow (x + y).
Proof.
  intros Hx Hy. destruct (Rle_or_lt least_normal (Rabs (x + y))) as [|Htiny]; [now right | left].
  apply FLT_format_plus_small; try easy.
  apply Rle_trans with least_normal; [lra | now apply bpow_le].
Qed.

(** * Operations that round upward, as in src/number/float.c *)

Definition either_zero (a b : R) : bool := Req_bool a 0 || Req_bool b 0.
Definition add_up (a b : R) := if either_zero a b then a + b else next_up (fl (a + b)).
Definition multiply_up (a b : R) := if either_zero a b then 0 else next_up (fl (a * b)).
Definition divide_up (a b : R) := if Req_bool a 0 then 0 else next_up (fl (a / b)).

Lemma upward x : x <= next_up (fl x).
Proof. apply succ_round_ge_id; typeclasses eauto. Qed.

Lemma downward x : next_down (fl x) <= x.
Proof. apply pred_round_le_id; typeclasses eauto. Qed.

Lemma add_up_bounds a b : a + b <= add_up a b.
Proof. unfold add_up. destruct either_zero; [lra | apply upward]. Qed.

Lemma multiply_up_bounds a b : a * b <= multiply_up a b.
Proof.
  unfold multiply_up, either_zero.
  destruct (Req_bool_spec a 0) as [->|], (Req_bool_spec b 0) as [->|]; cbn [orb];
    apply upward || lra.
Qed.

Lemma divide_up_bounds a b : a / b <= divide_up a b.
Proof. unfold divide_up. destruct (Req_bool_spec a 0) as [->|]; [lra | apply upward]. Qed.

Lemma quotient_monotone a a' b b' : 0 <= a <= a' -> 0 < b' <= b -> a / b <= a' / b'.
Proof.
  intros Ha Hb. apply Rmult_le_compat; try lra.
  - left. apply Rinv_0_lt_compat. lra.
  - apply Rinv_le_contravar; lra.
Qed.

Lemma product_bound a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a * b) <= A * B.
Proof. intros. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos. Qed.

Lemma sum_bound a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a + b) <= A + B.
Proof. pose proof (Rabs_triang a b). lra. Qed.
