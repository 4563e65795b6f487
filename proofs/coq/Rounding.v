(** The integer algorithms of src/number/rounding.c and float.c round correctly, as Flocq defines
    it. A fraction is a numerator n and a positive denominator d. *)
From Coq Require Import ZArith Reals Lra Lia.
From Flocq Require Import Core.
From Probity Require Import Binary64.
Open Scope R_scope.

(** To the nearest integer. A tie goes away from 0, or else to the even one. *)
Definition nearest (ties_up : bool) : R -> Z := if ties_up then ZnearestA else ZnearestE.

#[export] Instance nearest_valid ties_up : Valid_rnd (nearest ties_up).
Proof. destruct ties_up; apply valid_rnd_N. Qed.

Lemma nearest_opposite ties_up x : nearest ties_up (- x) = (- nearest ties_up x)%Z.
Proof.
  destruct ties_up; cbn [nearest]; rewrite Znearest_opp; f_equal; unfold Znearest;
    destruct Rcompare; try easy.
  - now replace (negb _) with (0 <=? Zfloor x)%Z by lia.
  - rewrite Z.even_opp, Z.even_add. now destruct Z.even.
Qed.

(** * [pb_round_quotient] *)

Definition round_quotient (ties_up : bool) (n d : Z) : Z :=
  let whole := Z.quot n d in
  let away :=
    match (Z.abs (2 * Z.rem n d) ?= d)%Z with
    | Gt => true
    | Eq => (ties_up || Z.odd whole)%bool
    | Lt => false
    end in
  if away then (whole + Z.sgn n)%Z else whole.

Lemma round_quotient_opposite ties_up n d :
  (0 < d)%Z -> round_quotient ties_up (- n) d = (- round_quotient ties_up n d)%Z.
Proof.
  intros Hd. unfold round_quotient.
  rewrite Z.quot_opp_l, Z.rem_opp_l, Z.mul_opp_r, Z.abs_opp, Z.odd_opp, Z.sgn_opp by lia.
  destruct (_ ?= _)%Z, (ties_up || Z.odd (n ÷ d))%bool; lia.
Qed.

Lemma round_quotient_positive ties_up n d :
  (0 <= n)%Z -> (0 < d)%Z -> round_quotient ties_up n d = nearest ties_up (IZR n / IZR d).
Proof.
  intros Hn Hd. unfold round_quotient. rewrite Z.quot_div_nonneg, Z.rem_mod_nonneg by easy.
  pose proof (Z.mod_pos_bound n d Hd) as Hrest. pose proof (Z.div_pos n d Hn Hd) as Hwhole.
  pose proof (IZR_lt _ _ Hd) as Hd'. rewrite Z.abs_eq by lia. set (x := IZR n / IZR d).
  assert (Hfloor : Zfloor x = (n / d)%Z) by (apply Zfloor_div; lia).
  assert (Horder : Rcompare (x - IZR (n / d)) (/ 2) = (2 * (n mod d) ?= d)%Z).
  { rewrite <- (Rcompare_mult_r (2 * IZR d)), <- Rcompare_IZR by lra.
    rewrite Z.mod_eq, mult_IZR, minus_IZR, mult_IZR by lia. unfold x. f_equal; field; lra. }
  assert (Hceiling : (d <= 2 * (n mod d))%Z -> Zceil x = (n / d + Z.sgn n)%Z).
  { intros Hhalf. pose proof (Z.mod_le n d Hn Hd). rewrite Z.sgn_pos, Zceil_floor_neq, Hfloor; try lia.
    rewrite Hfloor. intros Heq. rewrite Rcompare_Lt in Horder by lra.
    symmetry in Horder. rewrite Z.compare_lt_iff in Horder. lia. }
  destruct ties_up; cbn [nearest orb]; unfold Znearest;
    rewrite Hfloor, Horder, ?Z.negb_even, ?(Zle_bool_true _ _ Hwhole);
    destruct (Z.compare_spec (2 * (n mod d)) d); rewrite ?Hceiling by lia; easy.
Qed.

Theorem round_quotient_correct ties_up n d :
  (0 < d)%Z -> round_quotient ties_up n d = nearest ties_up (IZR n / IZR d).
Proof.
  intros Hd. destruct (Z_le_gt_dec 0 n); [now apply round_quotient_positive|].
  apply Z.opp_inj. rewrite <- round_quotient_opposite, round_quotient_positive by lia.
  rewrite <- nearest_opposite, opp_IZR. f_equal. lra.
Qed.

(** * Scaling by a power of the base: [shift_point] and [scale] *)

Definition shifted_numerator (base : radix) (n places : Z) := (n * base ^ Z.max places 0)%Z.
Definition shifted_denominator (base : radix) (d places : Z) := (d * base ^ Z.max (- places) 0)%Z.

Lemma shifted_denominator_positive base d places :
  (0 < d)%Z -> (0 < shifted_denominator base d places)%Z.
Proof. intros. apply Z.mul_pos_pos, Zpower_gt_0; lia. Qed.

Lemma shifted_value base n d places :
  (0 < d)%Z ->
  IZR (shifted_numerator base n places) / IZR (shifted_denominator base d places) =
  IZR n / IZR d * bpow base places.
Proof.
  intros Hd%IZR_lt. unfold shifted_numerator, shifted_denominator.
  rewrite !mult_IZR, !IZR_Zpower by lia.
  replace (Z.max places 0) with (places + Z.max (- places) 0)%Z by lia. rewrite bpow_plus.
  pose proof (bpow_gt_0 base (Z.max (- places) 0)). field. lra.
Qed.

Definition round_shifted (base : radix) (ties_up : bool) (n d places : Z) : Z :=
  round_quotient ties_up (shifted_numerator base n places) (shifted_denominator base d places).

Lemma round_shifted_correct base ties_up n d places :
  (0 < d)%Z ->
  round_shifted base ties_up n d places = nearest ties_up (IZR n / IZR d * bpow base places).
Proof.
  intros Hd. unfold round_shifted.
  now rewrite round_quotient_correct, shifted_value by auto using shifted_denominator_positive.
Qed.

(** * Decimals *)

Definition radix10 := Build_radix 10 eq_refl.
Definition decimal (digits places : Z) : R := IZR digits * bpow radix10 (- places).

(** [pb_round_to_places]. *)
Definition round_to_places := round_shifted radix10.

Theorem round_to_places_correct ties_up n d places :
  (0 < d)%Z ->
  decimal (round_to_places ties_up n d places) places =
  round radix10 (FIX_exp (- places)) (nearest ties_up) (IZR n / IZR d).
Proof.
  intros Hd. unfold round_to_places, round, scaled_mantissa, cexp, FIX_exp.
  now rewrite round_shifted_correct, Z.opp_involutive.
Qed.

Lemma nearest_absolute ties_up x : Z.abs (nearest ties_up x) = nearest ties_up (Rabs x).
Proof.
  assert (Hsign : forall y, 0 <= y -> (0 <= nearest ties_up y)%Z).
  { intros y Hy. rewrite <- (Zrnd_IZR (nearest ties_up) 0). now apply Zrnd_le; [apply nearest_valid|]. }
  unfold Rabs. destruct Rcase_abs.
  - rewrite <- Z.abs_opp, <- nearest_opposite. apply Z.abs_eq, Hsign. lra.
  - apply Z.abs_eq, Hsign. lra.
Qed.

Lemma nearest_close ties_up x : Rabs (x - IZR (nearest ties_up x)) <= / 2.
Proof. destruct ties_up; apply Znearest_half. Qed.

Lemma nearest_unique ties_up x n : Rabs (x - IZR n) < / 2 -> nearest ties_up x = n.
Proof. destruct ties_up; apply Znearest_imp. Qed.

(** Where 9.96 becomes 10.0, a rounding to one place less gives the same number. *)
Lemma carry_keeps_value ties_up x places n :
  nearest ties_up (x * bpow radix10 places) = (10 * n)%Z ->
  nearest ties_up (x * bpow radix10 (places - 1)) = n.
Proof.
  intros Hn. pose proof (nearest_close ties_up (x * bpow radix10 places)) as Hclose%Rabs_le_inv.
  rewrite Hn, mult_IZR in Hclose. apply nearest_unique, Rabs_lt. unfold Z.sub. rewrite bpow_plus.
  change (bpow radix10 (- (1))) with (/ 10). lra.
Qed.

Section Significant.
  Variables (ties_up : bool) (n d digits : Z).
  Hypotheses (Hn : n <> 0%Z) (Hd : (0 < d)%Z) (Hdigits : (0 < digits)%Z).

  Let x := IZR n / IZR d.
  Let rounded := round_to_places ties_up n d.

  (** The places at which the fraction has so many significant digits. *)
  Let proper := (digits - mag radix10 x)%Z.

  Definition too_long (places : Z) : Prop := (10 ^ digits <= Z.abs (rounded places))%Z.

  Lemma size_of_rounded places :
    Z.abs (rounded places) = nearest ties_up (Rabs x * bpow radix10 places).
  Proof.
    unfold rounded, round_to_places. rewrite round_shifted_correct, nearest_absolute by easy.
    now rewrite Rabs_mult, (Rabs_pos_eq (bpow _ _)) by apply bpow_ge_0.
  Qed.

  Lemma nearest_power : nearest ties_up (bpow radix10 digits) = (10 ^ digits)%Z.
  Proof. rewrite <- IZR_Zpower by lia. apply Zrnd_IZR, nearest_valid. Qed.

  Lemma too_long_past_proper places : (proper < places)%Z -> too_long places.
  Proof.
    intros Hplaces. unfold too_long. rewrite size_of_rounded, <- nearest_power.
    apply Zrnd_le; [apply nearest_valid|].
    apply Rle_trans with (bpow radix10 (mag radix10 x - 1) * bpow radix10 places).
    - rewrite <- bpow_plus. apply bpow_le. lia.
    - apply Rmult_le_compat_r; [apply bpow_ge_0 | apply bpow_mag_le].
      apply Rmult_integral_contrapositive_currified, Rinv_neq_0_compat; apply IZR_neq; lia.
  Qed.

  Lemma too_long_at_proper :
    too_long proper -> rounded proper = (10 * rounded (proper - 1))%Z /\ ~ too_long (proper - 1).
  Proof.
    unfold too_long. intros Hlong.
    assert (Hshort : (Z.abs (rounded proper) <= 10 ^ digits)%Z).
    { rewrite size_of_rounded, <- nearest_power. apply Zrnd_le; [apply nearest_valid|].
      replace digits with (mag radix10 x + proper)%Z at 1 by lia. rewrite bpow_plus.
      apply Rmult_le_compat_r; [apply bpow_ge_0 | left; apply bpow_mag_gt]. }
    assert (Hpower : (10 ^ digits = 10 * 10 ^ (digits - 1))%Z).
    { rewrite <- Z.pow_succ_r by lia. f_equal. lia. }
    assert (exists tenth, rounded proper = 10 * tenth)%Z as [tenth Htenth].
    { exists (Z.sgn (rounded proper) * 10 ^ (digits - 1))%Z. lia. }
    replace (rounded (proper - 1)) with tenth; [lia|]. revert Htenth.
    unfold rounded, round_to_places. rewrite !round_shifted_correct by easy.
    symmetry. now apply carry_keeps_value.
  Qed.

  (** [pb_round_to_significant] starts with enough places, and drops one while the result is too
      long. *)
  Theorem round_to_significant_correct start places :
    (proper <= start)%Z -> (forall tried, (places < tried <= start)%Z -> too_long tried) ->
    ~ too_long places ->
    decimal (rounded places) places = round radix10 (FLX_exp digits) (nearest ties_up) x.
  Proof.
    intros Hstart Htried Hfits.
    transitivity (decimal (rounded proper) proper).
    - destruct (Z.lt_trichotomy places proper) as [Hbelow | [-> | Habove]];
        [| easy | now apply too_long_past_proper in Habove].
      destruct too_long_at_proper as [-> Hnext]; [apply Htried; lia|].
      assert (places = proper - 1)%Z as ->.
      { destruct (Z.eq_dec places (proper - 1)); [easy|]. destruct Hnext. apply Htried. lia. }
      unfold decimal. rewrite Z.opp_sub_distr, bpow_plus, mult_IZR.
      change (bpow radix10 1) with 10. ring.
    - unfold rounded. rewrite round_to_places_correct by easy.
      unfold round, scaled_mantissa, cexp, FIX_exp, FLX_exp. fold x.
      now replace (- proper)%Z with (mag radix10 x - digits)%Z by lia.
  Qed.
End Significant.

(** * Enclosures *)

(** [round_between]: in any format, if both ends round alike then so does all between them. *)
Theorem round_between_sound base format ties_up low x high :
  Valid_exp format -> low <= x <= high ->
  let rounding := round base format (nearest ties_up) in
  rounding low = rounding high -> rounding x = rounding low.
Proof.
  intros Hformat [Hlow Hhigh] rounding Hends.
  apply Rle_antisym; [rewrite Hends|]; apply round_le; auto using nearest_valid.
Qed.
