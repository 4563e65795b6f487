(** [pb_nearest_double] returns the nearest binary64, ties to even, subnormals included. *)
From Coq Require Import ZArith Reals Lra Lia.
From Flocq Require Import Core.
From Probity Require Import Binary64 Rounding.
Open Scope R_scope.

(** [fmpz_bits], for a positive integer. *)
Definition bits (n : Z) : Z := (Z.log2 n + 1)%Z.

(** [pb_last_place]. *)
Definition last_place (n d : Z) : Z :=
  let size := Z.abs n in
  let exponent := (bits size - bits d)%Z in
  if ((n =? 0) || (exponent <? -1021))%Z%bool then -1074
  else if (shifted_numerator radix2 size (- exponent) <? shifted_denominator radix2 d (- exponent))%Z
  then exponent - 1 - 52
  else exponent - 52.

(** [pb_nearest_double], as a significand and an exponent. *)
Definition nearest_double (n d : Z) : float radix2 :=
  let significand := round_shifted radix2 false (Z.abs n) d (- last_place n d) in
  Float radix2 (if (n <? 0)%Z then - significand else significand) (last_place n d).

Lemma bits_enclose n : (0 < n)%Z -> bpow radix2 (bits n - 1) <= IZR n < bpow radix2 (bits n).
Proof.
  intros Hn. unfold bits. pose proof (Z.log2_nonneg n). rewrite Z.add_simpl_r, <- !IZR_Zpower by lia.
  split; [apply IZR_le | apply IZR_lt]; now apply Z.log2_spec.
Qed.

Lemma quotient_encloses n d :
  (0 < n)%Z -> (0 < d)%Z ->
  bpow radix2 (bits n - bits d - 1) <= IZR n / IZR d < bpow radix2 (bits n - bits d + 1).
Proof.
  intros Hn Hd. pose proof (bits_enclose n Hn) as Hn'. pose proof (bits_enclose d Hd) as Hd'.
  apply IZR_lt in Hd. set (e := (bits n - bits d)%Z).
  replace (bits n - 1)%Z with (e - 1 + bits d)%Z in Hn' by lia.
  replace (bits n) with (e + 1 + (bits d - 1))%Z in Hn' by lia.
  rewrite (bpow_plus _ (e - 1)), (bpow_plus _ (e + 1)) in Hn'.
  pose proof (bpow_gt_0 radix2 (e - 1)). pose proof (bpow_gt_0 radix2 (e + 1)).
  assert (IZR n / IZR d * IZR d = IZR n) by (field; lra). split; nra.
Qed.

Lemma absolute_quotient n d : (0 < d)%Z -> Rabs (IZR n / IZR d) = IZR (Z.abs n) / IZR d.
Proof.
  intros Hd%IZR_lt. unfold Rdiv. rewrite abs_IZR, Rabs_mult. f_equal.
  now apply Rabs_pos_eq, Rlt_le, Rinv_0_lt_compat.
Qed.

Lemma shifted_comparison n d e :
  (0 < d)%Z ->
  (shifted_numerator radix2 n (- e) < shifted_denominator radix2 d (- e))%Z <->
  IZR n / IZR d < bpow radix2 e.
Proof.
  intros Hd. pose proof (shifted_value radix2 n d (- e) Hd) as Hvalue.
  pose proof (shifted_denominator_positive radix2 d (- e) Hd) as Hbottom%IZR_lt.
  set (top := shifted_numerator _ _ _) in *. set (bottom := shifted_denominator _ _ _) in *.
  pose proof (bpow_gt_0 radix2 e).
  assert (IZR n / IZR d * IZR bottom = IZR top * bpow radix2 e).
  { replace (IZR top) with (IZR top / IZR bottom * IZR bottom) by (field; lra).
    rewrite Hvalue, bpow_opp. apply IZR_lt in Hd. field. lra. }
  split; [intros Hless%IZR_lt | intros Hless; apply lt_IZR]; nra.
Qed.

Lemma last_place_correct n d :
  n <> 0%Z -> (0 < d)%Z -> last_place n d = cexp radix2 binary64 (IZR n / IZR d).
Proof.
  intros Hn Hd. unfold last_place, cexp, FLT_exp. rewrite (proj2 (Z.eqb_neq n 0) Hn). cbn [orb].
  assert (Hsize : (0 < Z.abs n)%Z) by lia. pose proof (quotient_encloses _ _ Hsize Hd) as Hrange.
  set (e := (bits (Z.abs n) - bits d)%Z) in *.
  destruct (Z.ltb_spec (shifted_numerator radix2 (Z.abs n) (- e)) (shifted_denominator radix2 d (- e)))
    as [Hless | Hmore%Z.le_ngt].
  - rewrite shifted_comparison in Hless by easy.
    rewrite (mag_unique radix2 _ e) by (rewrite absolute_quotient; easy).
    destruct (Z.ltb_spec e (-1021)); lia.
  - rewrite shifted_comparison in Hmore by easy.
    rewrite (mag_unique radix2 _ (e + 1)) by (rewrite absolute_quotient, Z.add_simpl_r; easy || lra).
    destruct (Z.ltb_spec e (-1021)); lia.
Qed.

Theorem nearest_double_correct n d : (0 < d)%Z -> F2R (nearest_double n d) = fl (IZR n / IZR d).
Proof.
  intros Hd. unfold nearest_double. rewrite round_shifted_correct by easy.
  destruct (Z.eq_dec n 0) as [-> | Hn].
  { unfold Rdiv. rewrite !Rmult_0_l, fl_zero, (Zrnd_IZR (nearest false)). apply F2R_0. }
  rewrite last_place_correct by easy. unfold round, scaled_mantissa. do 2 f_equal.
  destruct (Z.ltb_spec n 0).
  - rewrite Z.abs_neq, <- nearest_opposite, opp_IZR by lia. cbn [nearest]. f_equal. lra.
  - now rewrite Z.abs_eq.
Qed.
