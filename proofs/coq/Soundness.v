(** What the checker accepts is true. *)
From Coq Require Import Reals QArith Qreals List Bool Lra Lia.
From Probity Require Import Sums Fractions Chain Steps Ranking Values Forms Certificate Checker.
Import ListNotations.
Open Scope R_scope.

Ltac split_checks H := rewrite ?andb_true_iff, ?forallb_forall in H.

Section Soundness.
  Variable k : case.

  Notation c := (chain_of k).
  Notation rank := (ranks k).
  Notation real x := (fun s => Q2R (x s)).
  Notation d := (real (lost k)).

  (** * Each check implies its condition *)

  Lemma rank_checked s : check_rank k s = true -> well_ranked c rank s.
  Proof.
    unfold check_rank, well_ranked.
    destruct (kind_of c s), (rank s) as [r|]; try easy; try now intros ->%N.eqb_eq.
    - intros (e & He & H)%existsb_exists. exists e.
      destruct (rank (target e)) as [lower|]; [|easy]. exists lower. now rewrite <- N.ltb_lt.
    - rewrite forallb_forall. intros H e He%H. now destruct (rank (target e)).
  Qed.

  Lemma ranks_checked : check_ranks k = true -> is_ranked c rank.
  Proof.
    unfold check_ranks. intros H. split_checks H. destruct H as [Hstart H]. split.
    - now apply in_below, N.ltb_lt.
    - intros s e Hs%H He. split_checks Hs. now apply in_below, N.ltb_lt, Hs.
    - intros s Hs%H. split_checks Hs. now apply rank_checked.
  Qed.

  Lemma Q2R_total s : Q2R (add_all (edges c s) weight_of) = total c s.
  Proof. rewrite Q2R_add_all. apply sum_equal. intros. apply Q2R_integer. Qed.

  Lemma Q2R_average s g : Q2R (average k s g) = mean c s (real g).
  Proof.
    unfold average. rewrite Q2R_quotient, Q2R_total, Q2R_add_all. unfold Rdiv.
    rewrite Rmult_comm, <- sum_scale. apply sum_equal. intros.
    unfold weight_of, probability. autorewrite with to_reals. lra.
  Qed.

  Lemma table_checked x at_end at_discard added at_end' at_discard' added' :
    check_table k x at_end at_discard added = true ->
    (forall s, Q2R (at_end s) = at_end' s) -> Q2R at_discard = at_discard' ->
    (forall e, Q2R (added e) = added' e) ->
    solves c rank (real x) at_end' at_discard' added'.
  Proof.
    unfold check_table. rewrite forallb_forall. intros H Hend Hdiscard Hadded s ->%H%equal_in_reals.
    destruct (kind_of c s), (rank s); auto using Q2R_zero.
    rewrite Q2R_average. apply mean_equal. intros. now rewrite Q2R_plus, Hadded.
  Qed.

  Lemma Q2R_increment q e : Q2R (increment_of (gather (factors q)) e) = increment (stakes_of q) e.
  Proof.
    unfold increment_of. rewrite Q2R_add_all. apply sum_equal. intros. now rewrite Q2R_mult, Q2R_gather.
  Qed.

  Ltac by_table H :=
    apply table_checked with (1 := H); intros; cbv beta zeta; autorewrite with to_reals;
    now rewrite ?Q2R_gather, ?Q2R_increment.

  Lemma lost_checked : check_lost k = true -> solves_lost c rank d.
  Proof. intros H. by_table H. Qed.

  Lemma values_checked q :
    check_values k q = true -> solves_value c rank (stakes_of q) d (real (values q)).
  Proof. intros H. by_table H. Qed.

  Lemma squares_checked q :
    check_squares k q = true ->
    solves_square c rank (stakes_of q) d (real (values q)) (real (squares q)).
  Proof. intros H. by_table H. Qed.

  Lemma visits_checked x : check_visits k x = true -> solves_visits c rank (real x).
  Proof.
    unfold check_visits. rewrite forallb_forall. intros H t ->%H%equal_in_reals.
    rewrite Q2R_gather. unfold listed. cbn [sum fst snd]. rewrite Q2R_one, Rplus_comm, sum_flat_map.
    f_equal. apply sum_equal. intros s _. unfold outflow, is_live.
    destruct (kind_of c s), (rank s); try easy. unfold mean. rewrite sum_map, <- sum_scale.
    apply sum_equal. intros e _. cbn [fst snd]. rewrite Q2R_mult, Q2R_quotient, Q2R_total.
    unfold weight_of, probability. rewrite Q2R_integer. destruct (_ =? _)%N; cbn [one_if]; lra.
  Qed.

  Lemma event_checked q : check_event q = true -> is_event (stakes_of q).
  Proof.
    unfold check_event. intros H. split_checks H. destruct H as [Hones Hfactors]. split; cbn.
    - intros e. apply sum_zero. intros. destruct (factors q); [cbn; ring | easy].
    - intros s. destruct (listed_or_zero (endings q) s) as [([t f] & <- & H)%in_map_iff|]; [right | now left].
      apply Hones, equal_in_reals in H. now rewrite Q2R_gather, Q2R_one in H.
  Qed.

  Lemma no_never_checked : check_no_never k = true -> has_no_never c rank.
  Proof. unfold check_no_never. rewrite forallb_forall. intros H s Hs%H. now destruct (rank s). Qed.

  Lemma sum_over_endings q x :
    check_endings k q = true ->
    Q2R (add_all (endings q) (fun '(s, f) => x s * f)%Q) =
    sum (states c) (fun s => Q2R (x s) * match kind_of c s with End => final (stakes_of q) s | _ => 0 end).
  Proof.
    unfold check_endings. rewrite Q2R_add_all. cbn [final stakes_of].
    induction (endings q) as [|[t f] rest IH]; cbn [forallb sum].
    - symmetry. apply sum_zero. intros s _. destruct (kind_of c s); cbn; ring.
    - intros [[Ht%N.ltb_lt%in_below Hend]%andb_true_iff ->%IH]%andb_true_iff.
      rewrite Q2R_mult, <- (sum_at_state c (fun s => Q2R (x s) * Q2R f) t Ht), <- sum_plus.
      apply sum_equal. intros s _. unfold listed. cbn [sum fst snd].
      destruct (N.eqb_spec t s) as [->|], (kind_of c s); cbn [one_if]; easy || ring.
  Qed.

  (** * Queries *)

  Section Queries.
    Hypotheses (Hranked : is_ranked c rank) (Hlost : solves_lost c rank d).
    Hypothesis Hkept : Q2R (lost k 0) <> 1.
    Hypothesis Hvisits : if_present (visits k) (check_visits k) = true.

    Let Hstart := has_start _ _ Hranked.

    Lemma conditioned pay power x :
      (fun n => moment c pay power n 0) ~> Q2R x -> has_moment c pay power (Q2R (if_kept k x)).
    Proof.
      exists (Q2R (lost k 0)), (Q2R x). unfold if_kept. autorewrite with to_reals.
      split; [now apply (lost_is_true c rank Hranked d) | easy].
    Qed.

    Lemma ends_surely pay : has_no_never c rank -> has_moment c pay 0 1.
    Proof.
      intros Hnever. replace 1 with (Q2R (if_kept k (1 - lost k 0))).
      - apply conditioned. autorewrite with to_reals. now apply (runs_end c rank Hranked pay d).
      - unfold if_kept. autorewrite with to_reals. field. lra.
    Qed.

    Lemma first_moment q :
      check_values k q = true -> has_no_never c rank \/ has_no_increments (stakes_of q) ->
      has_moment c (stakes_of q) 1 (Q2R (if_kept k (values q 0))).
    Proof. intros H%values_checked Hcase. now apply conditioned, (value_is_true c rank Hranked _ _ _ Hlost H). Qed.

    Lemma query_checked q : check_query k q = true -> is_statistic c q (Q2R (query_number q)).
    Proof.
      unfold check_query, is_statistic. intros [Hendings H]%andb_true_iff.
      destruct (asks q); [destruct (visits k) as [x|] | |]; split_checks H;
        destruct H as [H ->%equal_in_reals].
      - apply event_checked in H. split; [easy|]. apply conditioned. rewrite sum_over_endings by easy.
        apply (visits_are_true c rank Hranked _ (real x)); [now apply visits_checked | exact (proj1 H)].
      - destruct H as [H%event_checked Hvalues]. split; [easy|].
        apply first_moment; [easy | right; exact (proj1 H)].
      - destruct H as [H%no_never_checked Hvalues]. auto using ends_surely, first_moment.
      - destruct H as [[H%no_never_checked Hvalues] Hsquares%squares_checked].
        split; [now apply ends_surely|]. rewrite Q2R_minus, Q2R_mult. do 2 eexists.
        split; [apply first_moment; auto|]. split; [apply conditioned | reflexivity].
        now apply (square_is_true c rank Hranked _ _ _ _ Hlost (values_checked q Hvalues) Hsquares).
    Qed.
  End Queries.

  (** * Answers *)

  Lemma calculated o x y z :
    calculate o x y = Some z -> Q2R z = operate o (Q2R x) (Q2R y) /\ (o = Divide -> Q2R y <> 0).
  Proof.
    destruct o; cbn [calculate operate]; [| | | destruct negb eqn:Hy; [|easy]];
      intros [= <-]; autorewrite with to_reals; try easy.
    apply unequal_in_reals in Hy. now rewrite Q2R_zero in Hy.
  Qed.

  Section Answers.
    Hypothesis Hqueries :
      forall j, (j < query_count k)%N -> is_statistic c (query_at k j) (Q2R (query_number (query_at k j))).

    Definition holds_values (by_term : table) : Prop :=
      forall i x, find by_term i = Some x -> denotes k i (Q2R x).

    Lemma evaluated earlier i x :
      holds_values earlier -> evaluate k earlier (term_at k i) = Some x -> denotes k i (Q2R x).
    Proof.
      intros Hearlier. destruct (term_at k i) as [y | j | o a b] eqn:Hterm; cbn [evaluate].
      - intros [= <-]. now apply denotes_constant.
      - destruct (N.ltb_spec j (query_count k)); intros [= <-]. eauto using denotes_query.
      - destruct (find earlier a) eqn:Ha, (find earlier b) eqn:Hb; try easy.
        intros [-> Hdivisor]%calculated. eauto using denotes_operation.
    Qed.

    Lemma terms_evaluated : holds_values (evaluate_terms k).
    Proof.
      unfold evaluate_terms. induction (below _) as [|j rest IH]; cbn [fold_right]; intros i x.
      - now rewrite find_empty.
      - destruct evaluate as [y|] eqn:Hy; [|apply IH]. rewrite find_store.
        destruct (N.eqb_spec j i) as [->|]; [|apply IH].
        intros [= <-]. rewrite Q2R_reduced. now apply evaluated with (1 := IH).
    Qed.

    Lemma answer_checked a : check_answer (evaluate_terms k) a = true -> answer_is_true k a.
    Proof.
      unfold check_answer. intros H. split_checks H.
      destruct H as [[[[Hterm Hresidue] Hdecimal] Hnearest] Hfloat]. split; [|split; [|split; [|split]]].
      - destruct find eqn:Hfound in Hterm; [|easy]. apply equal_in_reals in Hterm as ->.
        now apply terms_evaluated.
      - intros m r H. rewrite H in Hresidue. now apply residue_test_sound.
      - now apply decimal_test_correct.
      - intros y H. rewrite H in Hnearest. now apply nearest_test_sound.
      - intros y bound H. rewrite H in Hfloat. now apply within_test_sound.
    Qed.
  End Answers.

  Theorem checker_sound : check_case k = true -> case_is_true k.
  Proof.
    unfold check_case, check_answers. intros H. split_checks H.
    destruct H as [[[[[Hranked%ranks_checked Hlost%lost_checked] Hkept] Hvisits] Hqueries] [_ Hanswers]].
    rewrite unequal_in_reals, Q2R_one in Hkept.
    assert (forall j, (j < query_count k)%N ->
              is_statistic c (query_at k j) (Q2R (query_number (query_at k j)))).
    { intros j Hj%in_below. auto using query_checked. }
    split; auto using answer_checked.
  Qed.
End Soundness.
