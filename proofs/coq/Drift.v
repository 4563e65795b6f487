(** How far a computation without subtraction drifts: Lemma "drift" of float-bounds.md. *)
From Coq Require Import Reals Lra Lia.
From Flocq Require Import Core.
From Probity Require Import Binary64.
Open Scope R_scope.

Definition rho := / (1 - u).

Lemma rho_inverse : rho * (1 - u) = 1.
Proof. pose proof u_small. unfold rho. field. lra. Qed.

Lemma rho_large : 1 + u <= rho.
Proof. pose proof u_small. pose proof rho_inverse. nra. Qed.

Lemma power_large n : 1 <= rho ^ n.
Proof. apply pow_R1_Rle. pose proof u_small. pose proof rho_large. lra. Qed.

Lemma power_monotone m n : (m <= n)%nat -> rho ^ m <= rho ^ n.
Proof. apply Rle_pow. rewrite <- (pow_1 rho). apply power_large. Qed.

(** * Factors that n roundings can make *)

Definition factor (n : nat) (theta : R) : Prop := 1 <= theta * rho ^ n /\ theta <= rho ^ n.

Lemma factor_positive n theta : factor n theta -> 0 < theta.
Proof. intros []. pose proof (power_large n). nra. Qed.

Lemma factor_size n theta : factor n theta -> Rabs theta <= rho ^ n.
Proof. intros H. rewrite Rabs_pos_eq; [apply H | left; now apply factor_positive with n]. Qed.

Lemma factor_product m n a b : factor m a -> factor n b -> factor (m + n) (a * b).
Proof.
  intros Ha Hb. pose proof (factor_positive _ _ Ha). pose proof (factor_positive _ _ Hb).
  destruct Ha, Hb. unfold factor. rewrite pow_add. split; nra.
Qed.

Lemma factor_inverse n theta : factor n theta -> factor n (/ theta).
Proof.
  intros H. pose proof (factor_positive _ _ H). destruct H.
  split; apply Rmult_le_reg_l with theta; try easy; field_simplify; lra.
Qed.

Lemma factor_of_rounding delta : Rabs delta <= u -> factor 1 (1 + delta).
Proof.
  intros H%Rabs_le_inv. pose proof u_small. pose proof rho_inverse. pose proof rho_large.
  unfold factor. rewrite pow_1. split; nra.
Qed.

(** The step that needs both terms to be non-negative. *)
Lemma factor_mean n s t a b :
  0 <= a -> 0 <= b -> factor n s -> factor n t ->
  exists theta, factor n theta /\ s * a + t * b = theta * (a + b).
Proof.
  intros Ha Hb [Hs Hs'] [Ht Ht']. destruct (Req_dec (a + b) 0).
  - exists s. split; [easy|]. replace a with 0 by lra. replace b with 0 by lra. ring.
  - exists ((s * a + t * b) / (a + b)). split; [|now field].
    split; apply Rmult_le_reg_l with (a + b); try lra; field_simplify; try easy; nra.
Qed.

(** * Drift, with rounding count n and underflow weight k *)

Definition drifts (n : nat) (k x computed : R) : Prop :=
  exists theta E, factor n theta /\ Rabs E <= rho ^ n * (k * eta) /\ computed = theta * x + E.

Lemma drift_weight_sign n k x computed : drifts n k x computed -> 0 <= k * eta.
Proof.
  intros (_ & E & _ & HE & _). pose proof (Rabs_pos E). pose proof (power_large n). nra.
Qed.

Lemma drift_exact x : drifts 0 0 x x.
Proof. exists 1, 0. unfold factor. rewrite Rabs_R0. cbn. lra. Qed.

Lemma drift_weaken m n k x computed : (m <= n)%nat -> drifts m k x computed -> drifts n k x computed.
Proof.
  intros Hn%power_monotone H. pose proof (drift_weight_sign _ _ _ _ H).
  destruct H as (theta & E & Htheta & HE & ->). pose proof (factor_positive _ _ Htheta).
  exists theta, E. destruct Htheta. repeat split; nra.
Qed.

Lemma drift_shift n k c x computed epsilon :
  drifts n k x computed -> Rabs epsilon <= c * eta -> drifts n (k + c) x (computed + epsilon).
Proof.
  intros (theta & E & Htheta & HE & ->) Hepsilon. exists theta, (E + epsilon).
  split; [easy|]. split; [|ring].
  pose proof (Rabs_triang E epsilon). pose proof (Rabs_pos epsilon). pose proof (power_large n). nra.
Qed.

Lemma drift_scale m n k x computed t :
  drifts m k x computed -> factor n t -> drifts (m + n) k x (computed * t).
Proof.
  intros (theta & E & Htheta & HE & ->) Ht. exists (theta * t), (E * t).
  split; [now apply factor_product|]. split; [|ring].
  pose proof (product_bound _ _ _ _ HE (factor_size _ _ Ht)). rewrite pow_add. lra.
Qed.

Lemma drift_round n k c x computed :
  drifts n k x computed -> rounds_within c computed -> drifts (n + 1) (k + c) x (fl computed).
Proof.
  intros H (delta & epsilon & Hdelta & Hepsilon & ->).
  auto using drift_shift, drift_scale, factor_of_rounding.
Qed.

Lemma drift_sum m n j k a b a' b' :
  0 <= a -> 0 <= b -> drifts m j a a' -> drifts n k b b' ->
  drifts (Nat.max m n) (j + k) (a + b) (a' + b').
Proof.
  intros Ha Hb H H'.
  apply (drift_weaken m (Nat.max m n)) in H as (s & E & Hs & HE & ->); [|lia].
  apply (drift_weaken n (Nat.max m n)) in H' as (t & F & Ht & HF & ->); [|lia].
  destruct (factor_mean _ s t a b Ha Hb Hs Ht) as (theta & Htheta & Hmean).
  exists theta, (E + F). pose proof (Rabs_triang E F). split; [easy | lra].
Qed.

Lemma drift_product m n j k a b a' b' :
  0 <= a -> 0 <= b -> drifts m j a a' -> drifts n k b b' ->
  drifts (m + n) (j * b + k * a + j * k * eta) (a * b) (a' * b').
Proof.
  intros Ha Hb (s & E & Hs & HE & ->) (t & F & Ht & HF & ->).
  exists (s * t), (E * t * b + F * s * a + E * F).
  split; [now apply factor_product|]. split; [|ring].
  apply factor_size in Hs, Ht. apply Rabs_pos_eq, Req_le in Ha, Hb.
  eapply Rle_trans; [repeat (eassumption || apply sum_bound || apply product_bound)|].
  rewrite pow_add. lra.
Qed.

Lemma drift_quotient m n j a b a' b' :
  0 < b -> drifts m j a a' -> drifts n 0 b b' -> drifts (m + n) (j / b) (a / b) (a' / b').
Proof.
  intros Hb (s & E & Hs & HE & ->) (t & F & Ht & HF%Rabs_le_inv & ->).
  replace F with 0 by lra. pose proof (factor_positive _ _ Ht). apply factor_inverse in Ht.
  exists (s * / t), (E * / t * / b). split; [now apply factor_product|]. split; [|field; lra].
  apply factor_size in Ht. apply Rinv_0_lt_compat, Rlt_le, Rabs_pos_eq, Req_le in Hb.
  eapply Rle_trans; [repeat (eassumption || apply product_bound)|].
  rewrite pow_add. lra.
Qed.

(** * From drift to an error bound *)

Lemma bernoulli n : rho ^ n * (1 - INR n * u) <= 1.
Proof.
  induction n as [|n IH]; [cbn; lra|]. rewrite S_INR. cbn [pow].
  pose proof u_small. pose proof rho_inverse. pose proof rho_large.
  pose proof (power_large n). pose proof (pos_INR n).
  assert (0 <= rho * u * (INR n * u)) by (repeat apply Rmult_le_pos; lra).
  assert (rho * (1 - (INR n + 1) * u) <= 1 - INR n * u) by nra. nra.
Qed.

(** Theorem "a priori" of float-bounds.md, where [drift] is any upper bound of n u. *)
Lemma drift_bounds_error n k x computed drift underflows :
  drifts n k x computed -> INR n * u <= drift <= 1 / 4 -> k <= 9 / 8 * underflows ->
  Rabs (computed - x) <= drift / (1 - drift) * Rabs computed + underflows * least_float.
Proof.
  intros H Hdrift Hk. pose proof (drift_weight_sign _ _ _ _ H) as Hsign.
  destruct H as (theta & E & Htheta & HE & Hcomputed).
  pose proof (factor_positive _ _ Htheta). apply factor_inverse in Htheta.
  pose proof (power_large n). pose proof (bernoulli n). pose proof eta_positive.
  assert (Hpower : rho ^ n * (1 - drift) <= 1) by nra.
  assert (Hgamma : rho ^ n - 1 <= drift / (1 - drift)).
  { apply Rmult_le_reg_r with (1 - drift); [lra|]. field_simplify; lra. }
  replace (computed - x) with ((1 - / theta) * computed + E * / theta) by (subst; field; lra).
  apply sum_bound.
  - apply product_bound; [|lra]. apply Rle_trans with (2 := Hgamma), Rabs_le.
    pose proof (factor_positive _ _ Htheta). destruct Htheta. split; nra.
  - apply Rle_trans with (1 := product_bound _ _ _ _ HE (factor_size _ _ Htheta)).
    assert (rho ^ n <= 4 / 3) by nra. assert (rho ^ n * rho ^ n <= 16 / 9) by nra.
    replace least_float with (2 * eta) by (unfold eta; field).
    apply Rle_trans with (16 / 9 * (k * eta)); nra.
Qed.
