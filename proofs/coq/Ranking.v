(** A ranking makes iteration converge: whatever solves a chain's equations is their limit. *)
From Coq Require Import Reals List Lra Lia.
From Probity Require Import Sums Chain Steps.
Import ListNotations.
Open Scope R_scope.

(** [None] is the rank `never`. *)
Definition ranking := N -> option N.

Definition is_live (c : chain) (rank : ranking) (s : N) : bool :=
  match kind_of c s, rank s with
  | Chance, Some _ => true
  | _, _ => false
  end.

(** Conditions 1 to 3 of docs/certificates.md, for one state. *)
Definition well_ranked (c : chain) (rank : ranking) (s : N) : Prop :=
  match kind_of c s, rank s with
  | Chance, Some r => exists e lower, In e (edges c s) /\ rank (target e) = Some lower /\ (lower < r)%N
  | Chance, None => forall e, In e (edges c s) -> rank (target e) = None
  | _, r => r = Some 0%N
  end.

Record is_ranked (c : chain) (rank : ranking) : Prop := {
  has_start : In 0%N (states c);
  targets_exist : forall s e, In s (states c) -> In e (edges c s) -> In (target e) (states c);
  ranks_hold : forall s, In s (states c) -> well_ranked c rank s
}.

Section Ranking.
  Variables (c : chain) (rank : ranking).
  Hypothesis Hranked : is_ranked c rank.

  Notation is_state s := (In s (states c)).
  Notation live s := (is_live c rank s = true).

  Lemma live_is_chance s : live s -> kind_of c s = Chance.
  Proof. unfold is_live. now destruct kind_of. Qed.

  Lemma live_descends s :
    is_state s -> live s ->
    exists e r lower,
      In e (edges c s) /\ rank s = Some r /\ rank (target e) = Some lower /\ (lower < r)%N.
  Proof.
    intros H%(ranks_hold _ _ Hranked). unfold well_ranked, is_live in *.
    destruct kind_of, (rank s) as [r|]; try easy. destruct H as (e & lower & H). now exists e, r, lower.
  Qed.

  Lemma live_mean_constant s k : is_state s -> live s -> mean c s (fun _ => k) = k.
  Proof.
    intros Hs Hlive. apply mean_constant. destruct (live_descends s Hs Hlive) as (e & _ & _ & He & _).
    now destruct (edges c s).
  Qed.

  Lemma never_stops n s : is_state s -> rank s = None -> runs c n s = [].
  Proof.
    revert s. induction n as [|n IH]; intros s Hs Hnever; cbn;
      pose proof (ranks_hold _ _ Hranked s Hs) as H; unfold well_ranked in H; rewrite Hnever in H;
      destruct kind_of; try easy.
    apply incl_l_nil. intros run (e & He & Hrun)%in_flat_map.
    rewrite IH in Hrun; eauto using targets_exist.
  Qed.

  (** * A potential that shrinks at every step *)

  Lemma least_probability :
    exists p, 0 < p <= 1 /\ forall s e, is_state s -> In e (edges c s) -> p <= probability c s e.
  Proof.
    destruct (positive_lower_bound (flat_map (fun s => map (probability c s) (edges c s)) (states c)) id)
      as (p & Hp & Hleast).
    - intros p (s & _ & (e & <- & He)%in_map_iff)%in_flat_map. now apply probability_positive.
    - exists p. split; [easy|]. intros s e Hs He.
      apply (Hleast (probability c s e)), in_flat_map. eauto using in_map.
  Qed.

  (** (p/2)^rank at least doubles on average, through the edge to a lower rank alone. *)
  Lemma nearness_doubles :
    exists near : N -> R,
      (forall s, 0 < near s <= 1) /\
      forall s, is_state s -> live s -> 2 * near s <= mean c s (fun e => near (target e)).
  Proof.
    destruct least_probability as (p & Hp & Hleast).
    assert (Hpower : forall n, 0 < (p / 2) ^ n <= 1) by (induction n; cbn; nra).
    set (near s := match rank s with Some r => (p / 2) ^ N.to_nat r | None => 1 end).
    assert (Hnear : forall s, 0 < near s <= 1) by (intros s; unfold near; destruct (rank s); easy || lra).
    exists near. split; [easy|]. intros s Hs Hlive.
    destruct (live_descends s Hs Hlive) as (e & r & lower & He & Hr & Hlower & Hless).
    apply Rle_trans with (probability c s e * near (target e)).
    - unfold near. rewrite Hr, Hlower.
      replace (N.to_nat r) with (S (N.to_nat lower + N.to_nat (r - lower - 1))) by lia.
      cbn [pow]. rewrite pow_add. specialize (Hleast s e Hs He).
      pose proof (Hpower (N.to_nat lower)). pose proof (Hpower (N.to_nat (r - lower - 1))).
      apply Rle_trans with (p * (p / 2) ^ N.to_nat lower); [|nra].
      assert (0 < p * (p / 2) ^ N.to_nat lower) by nra. nra.
    - apply (term_below_sum _ (fun e => probability c s e * near (target e))); [|easy].
      intros other Hother%probability_positive. specialize (Hnear (target other)). nra.
  Qed.

  Lemma shrinking_potential :
    exists (height : N -> R) rate,
      0 <= rate < 1 /\ (forall s, 1 <= height s <= 2) /\
      forall s, is_state s -> live s -> mean c s (fun e => height (target e)) <= rate * height s.
  Proof.
    destruct nearness_doubles as (near & Hnear & Hdoubles).
    destruct (positive_lower_bound (states c) near) as (least & Hleast & Hbelow); [intros; apply Hnear|].
    exists (fun s => 2 - near s), (1 - least / 2). split; [lra|].
    split; intros s; specialize (Hnear s); [lra|]. intros Hs Hlive.
    rewrite mean_minus, live_mean_constant by easy.
    specialize (Hdoubles s Hs Hlive). specialize (Hbelow s Hs). nra.
  Qed.

  (** * Convergence *)

  Lemma uniformly_small (a : nat -> N -> R) (items : list N) epsilon :
    0 < epsilon -> (forall s, In s items -> (fun n => a n s) ~> 0) ->
    exists start, forall n s, (start <= n)%nat -> In s items -> Rabs (a n s) <= epsilon.
  Proof.
    intros Hepsilon. induction items as [|first rest IH]; intros H; [now exists O|].
    destruct IH as [start Hrest]; [auto using in_cons|].
    destruct (H first (in_eq _ _) epsilon Hepsilon) as [start' Hfirst].
    exists (Nat.max start start'). intros n s Hn [<- | Hs]; [|apply Hrest; easy || lia].
    rewrite <- (Rminus_0_r (a n first)). left. apply Hfirst. lia.
  Qed.

  (** An error that is averaged at every step, and disturbed less and less, vanishes. *)
  Lemma errors_vanish (error disturbance : nat -> N -> R) :
    (forall s, is_state s -> (fun n => disturbance n s) ~> 0) ->
    (forall n s, is_state s ->
       error (S n) s =
       if is_live c rank s then disturbance n s + mean c s (fun e => error n (target e)) else 0) ->
    forall s, is_state s -> (fun n => error n s) ~> 0.
  Proof.
    intros Hdisturbance Hstep s Hs epsilon Hepsilon.
    destruct shrinking_potential as (height & rate & Hrate & Hheight & Hshrinks).
    destruct (uniformly_small disturbance (states c) (epsilon / 4 * (1 - rate))) as [start Hsmall];
      [nra | easy |].
    set (initial := sum (states c) (fun s => Rabs (error start s))).
    assert (Hinitial : 0 <= initial) by (apply sum_sign; auto using Rabs_pos).
    assert (Hbound : forall k t, is_state t ->
              Rabs (error (k + start)%nat t) <= (epsilon / 4 + initial * rate ^ k) * height t).
    { induction k as [|k IH]; intros t Ht; specialize (Hheight t); cbn [pow Nat.add].
      - assert (Rabs (error start t) <= initial); [|nra].
        apply (term_below_sum _ (fun s => Rabs (error start s))); auto using Rabs_pos.
      - assert (0 <= initial * rate ^ k) by (apply Rmult_le_pos, pow_le; easy).
        rewrite Hstep by easy. destruct (is_live c rank t) eqn:Hlive.
        2: { rewrite Rabs_R0. apply Rmult_le_pos; nra. }
        assert (Hmean : Rabs (mean c t (fun e => error (k + start)%nat (target e))) <=
                        (epsilon / 4 + initial * rate ^ k) * (rate * height t)).
        { apply Rle_trans with (1 := mean_absolute _ _ _).
          eapply Rle_trans; [|apply Rmult_le_compat_l, Hshrinks; easy || lra].
          rewrite <- mean_scale. apply mean_monotone. eauto using targets_exist. }
        specialize (Hsmall (k + start)%nat t ltac:(lia) Ht).
        assert (0 <= epsilon / 4 * (1 - rate) * (height t - 1)) by (apply Rmult_le_pos; nra).
        apply Rle_trans with (1 := Rabs_triang _ _). lra. }
    destruct (pow_lt_1_zero rate) with (y := epsilon / 4 / (initial + 1)) as [wait Hwait];
      [rewrite Rabs_pos_eq; easy | apply Rdiv_lt_0_compat; lra |].
    exists (wait + start)%nat. intros n Hn. unfold R_dist. rewrite Rminus_0_r.
    replace n with (n - start + start)%nat by lia. apply Rle_lt_trans with (1 := Hbound _ s Hs).
    specialize (Hwait (n - start)%nat ltac:(lia)). specialize (Hheight s).
    pose proof (pow_le rate (n - start) (proj1 Hrate)). rewrite Rabs_pos_eq in Hwait by easy.
    apply (Rmult_lt_compat_r (initial + 1)) in Hwait; [|lra].
    replace (_ / _ * _) with (epsilon / 4) in Hwait by (field; lra).
    assert (0 <= initial * rate ^ (n - start)) by nra. nra.
  Qed.

  (** The iterates [a] tend to any solution [x], if what the edges add tends to its limit. *)
  Theorem solution_is_limit (a : nat -> N -> R) x (added : nat -> edge -> R) added_at_last :
    (forall n s, is_state s -> is_live c rank s = false -> a n s = x s) ->
    (forall n s, live s -> a (S n) s = mean c s (fun e => added n e + a n (target e))) ->
    (forall s, is_state s -> live s -> x s = mean c s (fun e => added_at_last e + x (target e))) ->
    (forall e, is_state (target e) -> (fun n => added n e) ~> added_at_last e) ->
    forall s, is_state s -> (fun n => a n s) ~> x s.
  Proof.
    intros Hrest Hstep Hsolves Hadded s Hs.
    enough (H : (fun n => a n s - x s) ~> 0).
    { apply limit_equal with (1 := CV_plus _ _ _ _ H (limit_constant (x s))); intros; ring. }
    apply (errors_vanish (fun n s => a n s - x s)
             (fun n s => mean c s (added n) - mean c s added_at_last)); [| |easy].
    - intros t Ht. rewrite <- (Rminus_diag_eq _ _ (eq_refl (mean c t added_at_last))).
      apply CV_minus, limit_constant. apply limit_mean. eauto using targets_exist.
    - intros n t Ht. destruct (is_live c rank t) eqn:Hlive; [|rewrite Hrest by easy; ring].
      rewrite Hstep, (Hsolves t), !mean_plus, mean_minus by easy. ring.
  Qed.
End Ranking.
