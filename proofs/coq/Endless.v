(** Bounds for a process with any number of states, each with finitely many successors. They hold
    for the first n steps of its runs, whatever n is, and so for any limit in n. *)
From Coq Require Import Reals List Bool Lra Psatz.
Import ListNotations.
Open Scope R_scope.

(** The mean of f under a list of probabilities and outcomes. *)
Fixpoint mean {A} (law : list (R * A)) (f : A -> R) : R :=
  match law with
  | [] => 0
  | (p, a) :: rest => p * f a + mean rest f
  end.

Definition is_law {A} (law : list (R * A)) : Prop :=
  (forall p a, In (p, a) law -> 0 <= p) /\ mean law (fun _ => 1) = 1.

Lemma mean_monotone {A} (law : list (R * A)) f g :
  is_law law -> (forall p a, In (p, a) law -> f a <= g a) -> mean law f <= mean law g.
Proof.
  intros [positive _]. induction law as [|[p a] rest IH]; simpl; intros below; [lra|].
  apply Rplus_le_compat; [apply Rmult_le_compat_l|apply IH]; eauto.
  - apply (positive p a); now left.
  - intros q b member. apply (positive q b); now right.
Qed.

Lemma mean_linear {A} (law : list (R * A)) f g a b c :
  mean law (fun x => a + b * f x + c * g x) =
  a * mean law (fun _ => 1) + b * mean law f + c * mean law g.
Proof. induction law as [|[p x] rest IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma mean_scaled {A} (law : list (R * A)) f a : mean law (fun x => a * f x) = a * mean law f.
Proof. induction law as [|[p x] rest IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma exp_monotone x y : x <= y -> exp x <= exp y.
Proof. intros [less| ->]; [left; now apply exp_increasing|lra]. Qed.

Lemma exp_below_parabola x : x <= 1 / 3 -> exp x <= 1 + x + x * x.
Proof.
  intros small. set (h := exp (- (x / 2))).
  assert (tangent : 1 - x / 2 <= h) by (pose proof (exp_ineq1_le (- (x / 2))); unfold h; lra).
  assert (inverse : exp x * (h * h) = 1).
  { unfold h. rewrite <- !exp_plus, <- exp_0. f_equal. lra. }
  assert (square : (1 - x / 2) * (1 - x / 2) <= h * h) by nra.
  assert (product : 1 <= (1 + x + x * x) * ((1 - x / 2) * (1 - x / 2))).
  { assert (0 <= x * x * (1 - 3 * x + x * x)) by (apply Rmult_le_pos; nra). lra. }
  assert (0 <= 1 + x + x * x) by nra.
  apply Rmult_le_reg_r with (h * h); [nra|]. rewrite inverse.
  apply Rle_trans with (1 := product). now apply Rmult_le_compat_l.
Qed.

(** The two conditions on the rate need only rational arithmetic. *)
Theorem exponential_drift {A} (law : list (R * A)) (u : A -> R) rate :
  is_law law -> 0 <= rate ->
  (forall p a, In (p, a) law -> rate * u a <= 1 / 3) ->
  rate * mean law (fun a => u a * u a) <= - mean law u ->
  mean law (fun a => exp (rate * u a)) <= 1.
Proof.
  intros lawful positive small drift.
  apply Rle_trans with (mean law (fun a => 1 + rate * u a + rate * rate * (u a * u a))).
  - apply mean_monotone; trivial. intros p a member.
    pose proof (exp_below_parabola _ (small p a member)). lra.
  - rewrite mean_linear, (proj2 lawful). nra.
Qed.

Section Process.
  Variable state : Type.
  Variable next : state -> list (R * state).
  Variable over : state -> bool.
  Hypothesis lawful : forall s, over s = false -> is_law (next s).

  (** The mean of what a run from s is worth where it halts, or after n steps. Each step before
      multiplies that by [factor] and adds [cost]. *)
  Fixpoint worth (halts : state -> bool) (cost factor : R) (f : state -> R) n s : R :=
    match n with
    | O => f s
    | S n => if halts s then f s else cost + factor * mean (next s) (worth halts cost factor f n)
    end.

  (** With a payoff that is 0 before the end, this sums over the runs that end within n steps. *)
  Definition value := worth over 0 1.

  (** The mean of t, and of factor ^ t, where t is the number of steps but at most n. *)
  Definition steps := worth over 1 1 (fun _ => 0).
  Definition power_of_steps factor := worth over 0 factor (fun _ => 1).

  Lemma worth_below cost factor f bound :
    0 <= factor -> (forall s, f s <= bound s) ->
    (forall s, over s = false -> cost + factor * mean (next s) bound <= bound s) ->
    forall n s, worth over cost factor f n s <= bound s.
  Proof.
    intros positive covers falls n. induction n as [|n IH]; intros s; simpl; trivial.
    destruct (over s) eqn:going; trivial.
    pose proof (mean_monotone _ _ _ (lawful s going) (fun _ a _ => IH a)).
    specialize (falls s going). nra.
  Qed.

  Theorem ranking_bounds_steps ranking :
    (forall s, 0 <= ranking s) ->
    (forall s, over s = false -> mean (next s) ranking <= ranking s - 1) ->
    forall n s, steps n s <= ranking s.
  Proof.
    intros natural falls. apply worth_below; [lra|trivial|].
    intros s going. specialize (falls s going). lra.
  Qed.

  (** [jump s t] is the most that the potential rises from s to t. *)
  Definition has_rate (potential : state -> R) (jump : state -> state -> R) rate : Prop :=
    0 <= rate /\
    forall s, over s = false ->
      let u t := jump s t + 1 / 2 in
      (forall p t, In (p, t) (next s) ->
         potential t <= potential s + jump s t /\ rate * u t <= 1 / 3) /\
      rate * mean (next s) (fun t => u t * u t) <= - mean (next s) u.

  Lemma exponential_falls potential jump rate s :
    has_rate potential jump rate -> over s = false ->
    exp (rate / 2) * mean (next s) (fun t => exp (rate * potential t)) <= exp (rate * potential s).
  Proof.
    intros [positive all] going. destruct (all s going) as [jumps drift].
    pose proof (exponential_drift _ (fun t => jump s t + 1 / 2) rate (lawful s going) positive
                  (fun p t member => proj2 (jumps p t member)) drift) as small.
    pose proof (exp_pos (rate * potential s)).
    apply Rle_trans with
      (exp (rate * potential s) * mean (next s) (fun t => exp (rate * (jump s t + 1 / 2))));
      [|simpl in small; nra].
    rewrite <- !mean_scaled. apply mean_monotone; [now apply lawful|]. intros p t member.
    rewrite <- !exp_plus. apply exp_monotone. destruct (jumps p t member) as [rise _]. nra.
  Qed.

  (** So the number of steps has all its moments. *)
  Theorem ranking_bounds_tail ranking jump rate :
    (forall s, 0 <= ranking s) -> has_rate ranking jump rate ->
    forall n s, power_of_steps (exp (rate / 2)) n s <= exp (rate * ranking s).
  Proof.
    intros natural drifts. apply worth_below; [left; apply exp_pos| |].
    - intros s. rewrite <- exp_0. apply exp_monotone, Rmult_le_pos; [apply drifts|trivial].
    - intros s going. pose proof (exponential_falls _ _ _ s drifts going). lra.
  Qed.

  Theorem barrier_bounds_chance (event : state -> bool) barrier jump rate :
    (forall s, event s = true -> 0 <= barrier s) -> has_rate barrier jump rate ->
    forall n s, value (fun s => if event s then 1 else 0) n s <= exp (rate * barrier s).
  Proof.
    intros natural drifts. apply worth_below; [lra| |].
    - intros s. destruct (event s) eqn:happens; [|left; apply exp_pos].
      rewrite <- exp_0. apply exp_monotone, Rmult_le_pos; [apply drifts|auto].
    - intros s going. pose proof (exponential_falls _ _ _ s drifts going).
      assert (1 <= exp (rate / 2)) by (rewrite <- exp_0; apply exp_monotone; destruct drifts; lra).
      pose proof (exp_pos (rate * barrier s)). nra.
  Qed.

  (** A prefix halts at the open states too, and takes a guess for each. *)
  Variable open : state -> bool.
  Definition prefix_value (payoff guess : state -> R) :=
    worth (fun s => open s || over s) 0 1 (fun s => if open s then guess s else payoff s).

  Theorem prefix_encloses payoff low high :
    (forall n s, open s = true -> low s <= value payoff n s <= high s) ->
    forall n s, prefix_value payoff low n s <= value payoff n s <= prefix_value payoff high n s.
  Proof.
    unfold prefix_value. intros guesses n.
    induction n as [|n IH]; intros s; destruct (open s) eqn:is_open.
    - specialize (guesses O s is_open). simpl in *. now rewrite is_open.
    - simpl. rewrite is_open. unfold value. simpl. lra.
    - specialize (guesses (S n) s is_open). simpl in *. now rewrite is_open.
    - unfold value in *. simpl. rewrite is_open. simpl. destruct (over s) eqn:going; [lra|].
      rewrite !Rplus_0_l, !Rmult_1_l.
      split; (apply mean_monotone; [now apply lawful|intros p t _; apply IH]).
  Qed.

  Lemma chance_is_proper payoff :
    (forall s, 0 <= payoff s <= 1) -> forall n s, 0 <= value payoff n s <= 1.
  Proof.
    unfold value. intros proper n. induction n as [|n IH]; intros s; simpl; trivial.
    destruct (over s) eqn:going; trivial. pose proof (lawful s going) as law.
    pose proof (mean_monotone _ _ (fun _ => 1) law (fun _ t _ => proj2 (IH t))) as high.
    assert (low : mean (next s) (fun _ => 0 * 1) <= mean (next s) (worth over 0 1 payoff n)).
    { apply mean_monotone; trivial. intros p t _. specialize (IH t). lra. }
    rewrite mean_scaled in low. rewrite (proj2 law) in high. lra.
  Qed.

  (** With nothing known of the open states, they count as all failures or as all successes. *)
  Theorem prefix_encloses_chance payoff :
    (forall s, 0 <= payoff s <= 1) ->
    forall n s, prefix_value payoff (fun _ => 0) n s <= value payoff n s
                <= prefix_value payoff (fun _ => 1) n s.
  Proof. intros proper. apply prefix_encloses. intros n s _. now apply chance_is_proper. Qed.
End Process.
