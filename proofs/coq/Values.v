(** Tables that meet conditions 5 to 7 and 9 of docs/certificates.md hold the true values. *)
From Coq Require Import Reals List Lra Lia.
From Probity Require Import Sums Chain Steps Ranking.
Import ListNotations.
Open Scope R_scope.

Section Values.
  Variables (c : chain) (rank : ranking).
  Hypothesis Hranked : is_ranked c rank.

  Notation is_state s := (In s (states c)).

  (** A row of the table of conditions 5 to 7. *)
  Definition solves (x at_end : N -> R) (at_discard : R) (added : edge -> R) : Prop :=
    forall s, is_state s ->
      x s = match kind_of c s, rank s with
            | End, _ => at_end s
            | Discard, _ => at_discard
            | Chance, None => 0
            | Chance, Some _ => mean c s (fun e => added e + x (target e))
            end.

  Definition solves_lost (d : N -> R) := solves d (fun _ => 0) 1 (fun _ => 0).

  Definition solves_value pay (d v : N -> R) :=
    solves v (final pay) 0 (fun e => increment pay e * (1 - d (target e))).

  Definition solves_square pay (d v w : N -> R) :=
    solves w (fun s => final pay s * final pay s) 0 (fun e =>
      increment pay e * increment pay e * (1 - d (target e)) + 2 * increment pay e * v (target e)).

  Definition has_no_never : Prop := forall s, is_state s -> rank s <> None.
  Definition has_no_increments pay : Prop := forall e, increment pay e = 0.

  Lemma solves_live x at_end at_discard added s :
    solves x at_end at_discard added -> is_state s -> is_live c rank s = true ->
    x s = mean c s (fun e => added e + x (target e)).
  Proof. intros H Hs. rewrite (H s Hs). unfold is_live. now destruct kind_of, (rank s). Qed.

  Lemma runs_at_rest n s :
    is_state s -> is_live c rank s = false ->
    kind_of c s = Chance /\ rank s = None /\ runs c n s = [] \/
    kind_of c s <> Chance /\ runs c n s = [[]].
  Proof.
    intros Hs. unfold is_live. destruct (kind_of c s) eqn:Hkind.
    - destruct (rank s) eqn:Hrank; [easy|]. eauto using never_stops.
    - right. split; [|apply runs_stopped]; congruence.
    - right. split; [|apply runs_stopped]; congruence.
  Qed.

  Lemma moment_at_rest pay power n s :
    is_state s -> is_live c rank s = false ->
    moment c pay power n s = match kind_of c s with End => final pay s ^ power | _ => 0 end.
  Proof.
    intros Hs Hrest. unfold moment, score.
    destruct (runs_at_rest n s Hs Hrest) as [(-> & _ & ->) | [_ ->]]; cbn; [easy|].
    rewrite Rplus_0_l. destruct kind_of; ring.
  Qed.

  Theorem lost_is_true d : solves_lost d -> forall s, is_state s -> (fun n => discarded c n s) ~> d s.
  Proof.
    intros Hd. apply (solution_is_limit c rank Hranked _ d (fun _ _ => 0) (fun _ => 0)).
    - intros n s Hs Hrest. rewrite (Hd s Hs). unfold discarded.
      destruct (runs_at_rest n s Hs Hrest) as [(-> & -> & ->) | [Hkind ->]]; cbn; [easy|].
      destruct kind_of; easy || ring.
    - intros n s H%live_is_chance. rewrite discarded_step by easy. apply mean_equal. intros. ring.
    - intros s. apply solves_live with (1 := Hd).
    - intros. apply limit_constant.
  Qed.

  (** Without a `never` state, a run that is not discarded reaches an end. *)
  Theorem runs_end pay d :
    solves_lost d -> has_no_never -> forall s, is_state s -> (fun n => moment c pay 0 n s) ~> 1 - d s.
  Proof.
    intros Hd Hnever.
    apply (solution_is_limit c rank Hranked _ (fun s => 1 - d s) (fun _ _ => 0) (fun _ => 0)).
    - intros n s Hs Hrest. rewrite moment_at_rest, (Hd s Hs) by easy.
      specialize (Hnever s Hs). unfold is_live in Hrest. destruct kind_of, (rank s); easy || ring.
    - intros n s H%live_is_chance. rewrite ending_step by easy. apply mean_equal. intros. ring.
    - intros s Hs Hlive. rewrite (solves_live _ _ _ _ s Hd Hs Hlive), !mean_plus, mean_minus.
      rewrite !(live_mean_constant c rank) by easy. ring.
    - intros. apply limit_constant.
  Qed.

  Theorem value_is_true pay d v :
    solves_lost d -> solves_value pay d v -> has_no_never \/ has_no_increments pay ->
    forall s, is_state s -> (fun n => moment c pay 1 n s) ~> v s.
  Proof.
    intros Hd Hv Hcase. eapply (solution_is_limit c rank Hranked (moment c pay 1)).
    - intros n s Hs Hrest. rewrite moment_at_rest, (Hv s Hs) by easy.
      unfold is_live in Hrest. destruct kind_of, (rank s); easy || ring.
    - intros n s H%live_is_chance. now apply value_step.
    - intros s. apply solves_live with (1 := Hv).
    - intros e He. destruct Hcase as [Hnever | Hzero]; [now apply limit_scale, runs_end|].
      apply limit_equal with (1 := limit_constant 0); intros; cbn beta; rewrite Hzero; ring.
  Qed.

  Theorem square_is_true pay d v w :
    solves_lost d -> solves_value pay d v -> solves_square pay d v w -> has_no_never ->
    forall s, is_state s -> (fun n => moment c pay 2 n s) ~> w s.
  Proof.
    intros Hd Hv Hw Hnever. eapply (solution_is_limit c rank Hranked (moment c pay 2)).
    - intros n s Hs Hrest. rewrite moment_at_rest, (Hw s Hs) by easy.
      unfold is_live in Hrest. destruct kind_of, (rank s); easy || ring.
    - intros n s H%live_is_chance. now apply square_step.
    - intros s. apply solves_live with (1 := Hw).
    - intros e He. apply CV_plus; apply limit_scale; [now apply runs_end | apply value_is_true with d; auto].
  Qed.

  (** * Visits *)

  Definition one_if (condition : bool) : R := if condition then 1 else 0.

  Definition inflow (x : N -> R) (t : N) : R :=
    sum (states c) (fun s =>
      if is_live c rank s then x s * mean c s (fun e => one_if (target e =? t)%N) else 0).

  (** Condition 9. *)
  Definition solves_visits (x : N -> R) : Prop :=
    forall t, is_state t -> x t = inflow x t + one_if (0 =? t)%N.

  Lemma sum_at_state g s : is_state s -> sum (states c) (fun t => g t * one_if (s =? t)%N) = g s.
  Proof.
    intros Hs. rewrite (sum_single _ _ s (states_distinct c) Hs).
    - rewrite N.eqb_refl. cbn. ring.
    - intros t Ht. destruct (N.eqb_spec s t); [congruence | cbn; ring].
  Qed.

  Lemma weighted_inflow x g :
    sum (states c) (fun t => g t * inflow x t) =
    sum (states c) (fun s => if is_live c rank s then x s * mean c s (fun e => g (target e)) else 0).
  Proof.
    unfold inflow. erewrite sum_equal by (intros; symmetry; apply sum_scale).
    rewrite sum_swap. apply sum_equal. intros s Hs.
    destruct (is_live c rank s); [|apply sum_zero; intros; ring].
    rewrite (mean_equal c s (fun e => g (target e))
               (fun e => sum (states c) (fun t => g t * one_if (target e =? t)%N)))
      by (intros; rewrite sum_at_state; eauto using targets_exist).
    unfold mean at 2. erewrite (sum_equal (edges c s)) by (intros; symmetry; apply sum_scale).
    rewrite sum_swap, <- sum_scale. apply sum_equal. intros t _.
    fold (mean c s (fun e => g t * one_if (target e =? t)%N)). rewrite mean_scale. ring.
  Qed.

  (** Any function's value at the start is what it is expected to lose, summed over the visits. *)
  Lemma visits_telescope x g :
    solves_visits x ->
    g 0%N = sum (states c) (fun s =>
              x s * (g s - if is_live c rank s then mean c s (fun e => g (target e)) else 0)).
  Proof.
    intros Hx. apply Rplus_eq_reg_l with (sum (states c) (fun t => g t * inflow x t)).
    rewrite weighted_inflow at 2. rewrite <- (sum_at_state g 0) by apply Hranked.
    rewrite <- !sum_plus. apply sum_equal. intros s Hs.
    rewrite <- Rmult_plus_distr_l, <- Hx by easy. destruct (is_live c rank s); ring.
  Qed.

  Theorem visits_are_true pay x :
    solves_visits x -> has_no_increments pay ->
    (fun n => moment c pay 1 n 0) ~>
    sum (states c) (fun s => x s * match kind_of c s with End => final pay s | _ => 0 end).
  Proof.
    intros Hx Hzero. set (m := moment c pay 1).
    assert (Hstep : forall n s, is_live c rank s = true -> m (S n) s = mean c s (fun e => m n (target e))).
    { intros n s H%live_is_chance. unfold m. rewrite value_step by easy.
      apply mean_equal. intros. rewrite Hzero. ring. }
    assert (Hsettles : forall s, is_state s -> (fun n => m n s - m (S n) s) ~> 0).
    { apply (errors_vanish c rank Hranked _ (fun _ _ => 0)); [intros; apply limit_constant|].
      intros n s Hs. destruct (is_live c rank s) eqn:Hlive.
      - rewrite mean_minus, <- !Hstep by easy. ring.
      - unfold m. rewrite !moment_at_rest by easy. ring. }
    eapply limit_equal; [| intros n; symmetry; apply (visits_telescope x (m n) Hx) | reflexivity].
    apply limit_sum. intros s Hs. apply limit_scale. destruct (is_live c rank s) eqn:Hlive.
    - apply limit_equal with (1 := Hsettles s Hs); [intros; now rewrite Hstep|].
      now rewrite (live_is_chance c rank s).
    - eapply limit_equal; [apply limit_constant | intros n | reflexivity].
      unfold m. rewrite moment_at_rest by easy. destruct kind_of; ring.
  Qed.
End Values.
