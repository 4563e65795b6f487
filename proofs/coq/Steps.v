(** The sums over runs, taken apart by the first step. *)
From Coq Require Import Reals List Lra Lia.
From Probity Require Import Sums Chain.
Import ListNotations.
Open Scope R_scope.

Section Steps.
  Variable c : chain.

  (** The mean of g over the edges of s. *)
  Definition mean (s : N) (g : edge -> R) : R := sum (edges c s) (fun e => probability c s e * g e).

  Lemma total_positive s e : In e (edges c s) -> 0 < total c s.
  Proof.
    intros He. apply Rlt_le_trans with (IZR (Zpos (weight e))); [now apply IZR_lt|].
    apply (term_below_sum _ (fun e => IZR (Zpos (weight e)))); [|easy]. intros. now apply IZR_le.
  Qed.

  Lemma probability_positive s e : In e (edges c s) -> 0 < probability c s e.
  Proof. intros H%total_positive. apply Rdiv_lt_0_compat; [now apply IZR_lt | easy]. Qed.

  Lemma mean_equal s f g : (forall e, In e (edges c s) -> f e = g e) -> mean s f = mean s g.
  Proof. intros H. apply sum_equal. now intros e ->%H. Qed.

  Lemma mean_monotone s f g : (forall e, In e (edges c s) -> f e <= g e) -> mean s f <= mean s g.
  Proof.
    intros H. apply sum_monotone. intros e He.
    apply Rmult_le_compat_l; auto using Rlt_le, probability_positive.
  Qed.

  Lemma mean_plus s f g : mean s (fun e => f e + g e) = mean s f + mean s g.
  Proof. unfold mean. rewrite <- sum_plus. apply sum_equal. intros. ring. Qed.

  Lemma mean_scale s k g : mean s (fun e => k * g e) = k * mean s g.
  Proof. unfold mean. rewrite <- sum_scale. apply sum_equal. intros. ring. Qed.

  Lemma mean_minus s f g : mean s (fun e => f e - g e) = mean s f - mean s g.
  Proof.
    rewrite (mean_equal s _ (fun e => f e + -1 * g e)), mean_plus, mean_scale; intros; ring.
  Qed.

  Lemma mean_constant s k : edges c s <> [] -> mean s (fun _ => k) = k.
  Proof.
    intros Hedges. assert (0 < total c s).
    { pose proof (total_positive s) as H. destruct (edges c s) as [|e]; [easy | apply (H e), in_eq]. }
    transitivity (k / total c s * total c s); [|field; lra].
    unfold total at 2. rewrite <- sum_scale. apply sum_equal. intros. unfold probability. lra.
  Qed.

  Lemma mean_absolute s g : Rabs (mean s g) <= mean s (fun e => Rabs (g e)).
  Proof.
    apply Rle_trans with (1 := sum_absolute _ _), Req_le, sum_equal. intros e He%probability_positive.
    rewrite Rabs_mult, Rabs_pos_eq; lra.
  Qed.

  Lemma limit_mean s f g :
    (forall e, In e (edges c s) -> (fun n => f n e) ~> g e) -> (fun n => mean s (f n)) ~> mean s g.
  Proof. intros H. apply limit_sum. auto using limit_scale. Qed.

  Lemma runs_stopped n s : kind_of c s <> Chance -> runs c n s = [[]].
  Proof. destruct n; cbn; now destruct kind_of. Qed.

  Lemma first_step n s f :
    kind_of c s = Chance ->
    sum (runs c (S n) s) f =
    sum (edges c s) (fun e => sum (runs c n (target e)) (fun run => f (e :: run))).
  Proof. intros H. cbn. rewrite H, sum_flat_map. apply sum_equal. intros. apply sum_map. Qed.

  Lemma discarded_step n s :
    kind_of c s = Chance -> discarded c (S n) s = mean s (fun e => discarded c n (target e)).
  Proof.
    intros H. unfold discarded. rewrite first_step by easy. apply sum_equal. intros e _.
    rewrite <- sum_scale. apply sum_equal. intros run _. cbn. destruct (kind_of c (last_state _ _)); ring.
  Qed.

  Variable pay : stakes.
  Notation m := (moment c pay).

  (** Expands (increment + the score of the rest) ^ power, run by run. *)
  Ltac expand_first_step :=
    intros; unfold moment; rewrite first_step by easy; apply sum_equal; intros e _;
    repeat (rewrite <- sum_plus || rewrite <- sum_scale); apply sum_equal; intros run _;
    unfold score; cbn; destruct (kind_of c (last_state _ _)); ring.

  Lemma ending_step n s : kind_of c s = Chance -> m 0 (S n) s = mean s (fun e => m 0 n (target e)).
  Proof. expand_first_step. Qed.

  Lemma value_step n s :
    kind_of c s = Chance ->
    m 1 (S n) s = mean s (fun e => increment pay e * m 0 n (target e) + m 1 n (target e)).
  Proof. expand_first_step. Qed.

  Lemma square_step n s :
    kind_of c s = Chance ->
    m 2 (S n) s =
    mean s (fun e =>
      increment pay e * increment pay e * m 0 n (target e) + 2 * increment pay e * m 1 n (target e) +
      m 2 n (target e)).
  Proof. expand_first_step. Qed.
End Steps.
