(** Finite sums over lists, and their limits. *)
From Coq Require Import Reals List Lra Lia.
Import ListNotations.
Open Scope R_scope.

Fixpoint sum {A} (items : list A) (f : A -> R) : R :=
  match items with
  | [] => 0
  | item :: rest => f item + sum rest f
  end.

Section Sums.
  Context {A : Type}.
  Implicit Types (items : list A) (f g : A -> R).

  Lemma sum_equal items f g : (forall a, In a items -> f a = g a) -> sum items f = sum items g.
  Proof. induction items; cbn; intros H; [easy|]. rewrite H, IHitems; auto. Qed.

  Lemma sum_monotone items f g : (forall a, In a items -> f a <= g a) -> sum items f <= sum items g.
  Proof. induction items; cbn; intros H; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_zero items f : (forall a, In a items -> f a = 0) -> sum items f = 0.
  Proof. induction items; cbn; intros H; [easy|]. rewrite H, IHitems; auto. ring. Qed.

  Lemma sum_plus items f g : sum items (fun a => f a + g a) = sum items f + sum items g.
  Proof. induction items; cbn; lra. Qed.

  Lemma sum_scale items c f : sum items (fun a => c * f a) = c * sum items f.
  Proof. induction items; cbn; [|rewrite IHitems]; ring. Qed.

  Lemma sum_append items others f : sum (items ++ others) f = sum items f + sum others f.
  Proof. induction items; cbn; lra. Qed.

  Lemma sum_sign items f : (forall a, In a items -> 0 <= f a) -> 0 <= sum items f.
  Proof. rewrite <- (sum_zero items (fun _ => 0)) at 1 by easy. apply sum_monotone. Qed.

  Lemma term_below_sum items f a :
    (forall a, In a items -> 0 <= f a) -> In a items -> f a <= sum items f.
  Proof.
    intros Hsign (before & after & ->)%in_split. rewrite sum_append. cbn.
    assert (0 <= sum before f /\ 0 <= sum after f); [|lra].
    split; apply sum_sign; auto using in_or_app, in_cons.
  Qed.

  Lemma sum_absolute items f : Rabs (sum items f) <= sum items (fun a => Rabs (f a)).
  Proof.
    induction items; cbn; [rewrite Rabs_R0; lra|]. pose proof (Rabs_triang (f a) (sum items f)). lra.
  Qed.

  Lemma sum_single items f a :
    NoDup items -> In a items -> (forall b, b <> a -> f b = 0) -> sum items f = f a.
  Proof.
    intros Hdistinct (before & after & ->)%in_split Hothers. apply NoDup_remove_2 in Hdistinct.
    rewrite sum_append. cbn. rewrite !sum_zero; [ring | |];
      intros b Hb; apply Hothers; intros ->; auto using in_or_app.
  Qed.

  Lemma positive_lower_bound items f :
    (forall a, In a items -> 0 < f a) -> exists c, 0 < c <= 1 /\ forall a, In a items -> c <= f a.
  Proof.
    induction items as [|first rest IH]; cbn; intros H; [exists 1; split; [lra | easy]|].
    destruct IH as (c & Hc & Hrest); [auto|]. exists (Rmin c (f first)).
    pose proof (Rmin_l c (f first)). split; [split; [apply Rmin_pos; [easy | auto] | lra]|].
    intros a [<- | Ha%Hrest]; [apply Rmin_r | lra].
  Qed.
End Sums.

Lemma sum_map {A B} (items : list A) (g : A -> B) f :
  sum (map g items) f = sum items (fun a => f (g a)).
Proof. induction items; cbn; lra. Qed.

Lemma sum_flat_map {A B} (items : list A) (g : A -> list B) f :
  sum (flat_map g items) f = sum items (fun a => sum (g a) f).
Proof. induction items; cbn; rewrite ?sum_append; lra. Qed.

Lemma sum_swap {A B} (rows : list A) (columns : list B) f :
  sum rows (fun a => sum columns (f a)) = sum columns (fun b => sum rows (fun a => f a b)).
Proof. induction rows; cbn; [now rewrite sum_zero | rewrite sum_plus; lra]. Qed.

(** * Limits *)

Notation "a ~> x" := (Un_cv a x) (at level 70).

Lemma limit_equal a b x y : a ~> x -> (forall n, a n = b n) -> x = y -> b ~> y.
Proof.
  intros Ha Hab <- epsilon [start H]%Ha. exists start. intros n. rewrite <- Hab. apply H.
Qed.

Lemma limit_constant x : (fun _ => x) ~> x.
Proof. intros epsilon H. exists O. intros. now rewrite R_dist_eq. Qed.

Lemma limit_scale c a x : a ~> x -> (fun n => c * a n) ~> c * x.
Proof. apply CV_mult, limit_constant. Qed.

Lemma limit_sum {A} (items : list A) f x :
  (forall a, In a items -> (fun n => f n a) ~> x a) -> (fun n => sum items (f n)) ~> sum items x.
Proof. induction items; cbn; intros H; [apply limit_constant | apply CV_plus; auto]. Qed.
