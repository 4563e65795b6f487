(** The tests of an answer's other forms, conditions 19 to 22 of docs/certificates.md. They only
    multiply and compare, so they share nothing with the algorithms that round. *)
From Coq Require Import ZArith Reals QArith Qabs Qreals Bool Lra Lia.
From Flocq Require Import Core.
From Probity Require Import Residues Binary64 Rounding Fractions.
Open Scope R_scope.

(** * Residues *)

Definition is_residue (a : Q) (m r : Z) : Prop :=
  (2 <= m)%Z /\ passes m r (Qnum (Qred a)) (Zpos (Qden (Qred a))).

Definition residue_test (a : Q) (m r : Z) : bool :=
  let lowest := Qred a in
  ((2 <=? m) && (0 <=? r) && (r <? m) && ((r * Zpos (Qden lowest) - Qnum lowest) mod m =? 0))%Z.

Lemma residue_test_sound a m r : residue_test a m r = true -> is_residue a m r.
Proof.
  unfold residue_test. rewrite !andb_true_iff, Z.eqb_eq. intros [Hrange H].
  repeat split; try apply Z.mod_divide; easy || lia.
Qed.

(** * Rounding to an integer *)

Definition rounding_test (ties_up : bool) (y : Q) (n : Z) : bool :=
  let error := Qabs (y - inject_Z n) in
  if Qeq_bool error (1 # 2)
  then if ties_up then Qle_bool (Qabs y) (inject_Z (Z.abs n)) else Z.even n
  else Qle_bool error (1 # 2).

Lemma nearest_of_tie ties_up n :
  nearest ties_up (IZR n + / 2) = if (if ties_up then 0 <=? n else Z.odd n)%Z then (n + 1)%Z else n.
Proof.
  assert (Hfloor : Zfloor (IZR n + / 2) = n) by (apply Zfloor_imp; rewrite plus_IZR; lra).
  assert (Hceiling : Zceil (IZR n + / 2) = (n + 1)%Z).
  { apply Zceil_imp. rewrite Z.add_simpl_r, plus_IZR. lra. }
  destruct ties_up; cbn [nearest]; unfold Znearest;
    now rewrite Hfloor, Hceiling, Rcompare_Eq, ?Z.negb_even by lra.
Qed.

Lemma winner_of_tie ties_up y n :
  Rabs (y - IZR n) = / 2 ->
  nearest ties_up y = n <-> if ties_up then Rabs y <= Rabs (IZR n) else Z.even n = true.
Proof.
  intros Htie.
  assert (y = IZR n + / 2 \/ y = IZR (n - 1) + / 2) as [-> | ->] by (rewrite minus_IZR; split_Rabs; lra);
    rewrite nearest_of_tie; clear Htie; destruct ties_up.
  - destruct (Z.leb_spec 0 n) as [H%IZR_le | H]; [|assert (IZR n <= -1) by (apply IZR_le; lia)];
      split; intros; try lia; split_Rabs; lra.
  - rewrite <- Z.negb_even. destruct Z.even; cbn; lia.
  - rewrite minus_IZR.
    destruct (Z.leb_spec 0 (n - 1));
      [assert (1 <= IZR n) by (apply IZR_le; lia) | assert (IZR n <= 0) by (apply IZR_le; lia)];
      split; intros; try lia; split_Rabs; lra.
  - rewrite Z.sub_1_r, Z.odd_pred. destruct Z.even; lia.
Qed.

Lemma rounding_test_correct ties_up y n : rounding_test ties_up y n = true <-> nearest ties_up (Q2R y) = n.
Proof.
  unfold rounding_test. assert (Hhalf : Q2R (1 # 2) = / 2) by (unfold Q2R; cbn; lra).
  pose proof (equal_in_reals (Qabs (y - inject_Z n)) (1 # 2)) as Htie.
  rewrite Hhalf in Htie. autorewrite with to_reals in Htie. destruct Qeq_bool.
  - rewrite winner_of_tie by now apply Htie. destruct ties_up; [|easy].
    rewrite below_in_reals. autorewrite with to_reals. now rewrite abs_IZR.
  - rewrite below_in_reals, Hhalf. autorewrite with to_reals. split.
    + intros [|Hequal]; [now apply nearest_unique | now apply Htie in Hequal].
    + intros <-. apply nearest_close.
Qed.

(** a × base^e. *)
Definition shift (base : radix) (a : Q) (e : Z) : Q :=
  inject_Z (shifted_numerator base (Qnum a) e) / inject_Z (shifted_denominator base (Zpos (Qden a)) e).

Lemma Q2R_shift base a e : Q2R (shift base a e) = Q2R a * bpow base e.
Proof. unfold shift. autorewrite with to_reals. now apply shifted_value. Qed.

(** * Decimals *)

Definition is_decimal (a : Q) (ties_up : bool) (digits places : Z) : Prop :=
  decimal digits places = round radix10 (FIX_exp (- places)) (nearest ties_up) (Q2R a).

Definition decimal_test (a : Q) (ties_up : bool) (digits places : Z) : bool :=
  rounding_test ties_up (shift radix10 a places) digits.

Theorem decimal_test_correct a ties_up digits places :
  decimal_test a ties_up digits places = true <-> is_decimal a ties_up digits places.
Proof.
  unfold decimal_test, is_decimal, round, scaled_mantissa, cexp, FIX_exp.
  rewrite rounding_test_correct, Q2R_shift, Z.opp_involutive. split; [now intros ->|].
  symmetry. now apply eq_F2R with radix10 (- places)%Z.
Qed.

(** * Doubles *)

Definition double := (Z * Z)%type.
Definition double_value (x : double) : R := IZR (fst x) * bpow radix2 (snd x).

Definition nearest_test (a : Q) (x : double) : bool :=
  let (m, e) := x in
  let y := shift radix2 a (- e) in
  (Z.abs m <? 2 ^ 53)%Z && (-1074 <=? e)%Z && rounding_test false y m &&
  ((e =? -1074)%Z || (2 ^ 52 <=? Z.abs m)%Z && Qle_bool (2 ^ 54 - 1 # 4) (Qabs y)).

Lemma fl_at_exponent y e :
  (-1074 <= e)%Z -> Rabs y < bpow radix2 53 -> e = (-1074)%Z \/ bpow radix2 52 <= Rabs y ->
  fl (y * bpow radix2 e) = IZR (nearest false y) * bpow radix2 e.
Proof.
  intros He Hsmall Hlarge. destruct (Req_dec y 0) as [-> | Hy].
  { now rewrite (Zrnd_IZR (nearest false)), Rmult_0_l, fl_zero. }
  unfold round, scaled_mantissa. replace (cexp _ _ _) with e.
  - now rewrite Rmult_assoc, <- bpow_plus, Z.add_opp_diag_r, Rmult_1_r.
  - unfold cexp, FLT_exp. rewrite mag_mult_bpow by easy. apply mag_le_bpow in Hsmall; [|easy].
    destruct Hlarge as [|H%(mag_ge_bpow _ _ 53)]; lia.
Qed.

(** Below a power of two the doubles lie twice as close. *)
Lemma fl_below_power y e m :
  (-1074 < e)%Z -> bpow radix2 52 - / 4 <= Rabs y < bpow radix2 52 -> Rabs (y - IZR m) <= / 4 ->
  fl (y * bpow radix2 e) = IZR m * bpow radix2 e.
Proof.
  intros He Hy Hm. replace (bpow radix2 e) with (2 * bpow radix2 (e - 1)).
  2: { change 2 with (bpow radix2 1). rewrite <- bpow_plus. f_equal. lia. }
  rewrite <- !Rmult_assoc, fl_at_exponent; [| lia | | right]; try (cbn in *; split_Rabs; lra).
  rewrite <- mult_IZR. do 2 f_equal.
  assert (Rabs (y * 2 - IZR (m * 2)) <= / 2) as [] by (rewrite mult_IZR; split_Rabs; lra).
  - now apply nearest_unique.
  - apply winner_of_tie; [easy|]. now rewrite Z.even_mul, orb_true_r.
Qed.

Theorem nearest_test_sound a x : nearest_test a x = true -> double_value x = fl (Q2R a).
Proof.
  destruct x as [m e]. unfold nearest_test, double_value. cbn [fst snd].
  rewrite !andb_true_iff, orb_true_iff, andb_true_iff, rounding_test_correct, below_in_reals, Q2R_absolute.
  replace (Q2R a) with (Q2R (shift radix2 a (- e)) * bpow radix2 e).
  2: { now rewrite Q2R_shift, Rmult_assoc, <- bpow_plus, Z.add_opp_diag_l, Rmult_1_r. }
  generalize (Q2R (shift radix2 a (- e))). intros y [[[Hshort He] Hm] Hnormal].
  pose proof (nearest_close false y) as Hclose. rewrite Hm in Hclose.
  assert (Hsize : Rabs y < bpow radix2 53).
  { assert (H : (Z.abs m <= 2 ^ 53 - 1)%Z) by lia. apply IZR_le in H. rewrite abs_IZR in H.
    cbn in *. split_Rabs; lra. }
  symmetry. destruct (Z.eq_dec e (-1074)), (Rle_or_lt (bpow radix2 52) (Rabs y));
    try (rewrite <- Hm; apply fl_at_exponent; auto; lia).
  destruct Hnormal as [|[Hlong Hquarter]]; [lia|].
  assert (Hpower : Z.abs m = (2 ^ 52)%Z).
  { enough (Z.abs m < 2 ^ 52 + 1)%Z by lia. apply lt_IZR. rewrite abs_IZR. cbn in *. split_Rabs; lra. }
  apply (f_equal IZR) in Hpower. rewrite abs_IZR in Hpower. unfold Q2R in Hquarter.
  apply fl_below_power; [lia | |]; cbn in *; split_Rabs; lra.
Qed.

Definition is_within (a : Q) (x bound : double) : Prop :=
  Rabs (double_value x - Q2R a) <= double_value bound.

Definition within_test (a : Q) (x bound : double) : bool :=
  let fraction (y : double) := shift radix2 (inject_Z (fst y)) (snd y) in
  Qle_bool (Qabs (fraction x - a)) (fraction bound).

Lemma within_test_sound a x bound : within_test a x bound = true -> is_within a x bound.
Proof.
  unfold within_test. now rewrite below_in_reals, Q2R_absolute, Q2R_minus, !Q2R_shift, !Q2R_integer.
Qed.
