(** A case of a certificate without decisions, and what it is for it to be true. This file and
    Chain.v are the checker's specification. *)
From Coq Require Import Reals QArith List.
From Probity Require Import Binary64 Sums Fractions Chain Forms.
Open Scope R_scope.

Inductive statistic := Prob | Expect | Variance.

(** A table that the file lacks is never looked at. *)
Record query := {
  asks : statistic;
  query_number : Q;
  endings : list (N * Q);
  factors : list (N * Q);
  values : N -> Q;
  squares : N -> Q
}.

Inductive operation := Add | Subtract | Multiply | Divide.
Inductive term := Constant (x : Q) | Query (index : N) | Operation (o : operation) (a b : N).

Record answer := {
  answer_term : N;
  answer_number : Q;
  residue : option (Z * Z);
  ties_up : bool;
  digits : Z;
  places : Z;
  nearest_double : option double;
  float_and_bound : option (double * double)
}.

(** A missing `lost` table is 0 everywhere. *)
Record case := {
  chain_of : chain;
  ranks : N -> option N;
  lost : N -> Q;
  visits : option (N -> Q);
  query_count : N;
  query_at : N -> query;
  term_count : N;
  term_at : N -> term;
  answers : list answer
}.

(** * Truth. Nothing below looks at a rank or a table. *)

Definition stakes_of (q : query) : stakes := {|
  increment e := sum (amounts e) (fun added => Q2R (snd added) * listed (factors q) (fst added));
  final := listed (endings q)
|}.

(** The score is 1 in some states and otherwise 0, so its first moment is a probability. *)
Definition is_event (pay : stakes) : Prop :=
  (forall e, increment pay e = 0) /\ forall s, final pay s = 0 \/ final pay s = 1.

(** An expectation and a variance also need the runs that are kept to end with probability 1. *)
Definition is_statistic (c : chain) (q : query) (x : R) : Prop :=
  let moment_is := has_moment c (stakes_of q) in
  match asks q with
  | Prob => is_event (stakes_of q) /\ moment_is 1%nat x
  | Expect => moment_is 0%nat 1 /\ moment_is 1%nat x
  | Variance =>
      moment_is 0%nat 1 /\
      exists first second, moment_is 1%nat first /\ moment_is 2%nat second /\ x = second - first * first
  end.

Definition operate (o : operation) : R -> R -> R :=
  match o with Add => Rplus | Subtract => Rminus | Multiply => Rmult | Divide => Rdiv end.

Inductive denotes (k : case) (i : N) : R -> Prop :=
| denotes_constant x : term_at k i = Constant x -> denotes k i (Q2R x)
| denotes_query j x :
    term_at k i = Query j -> is_statistic (chain_of k) (query_at k j) x -> denotes k i x
| denotes_operation o a b x y :
    term_at k i = Operation o a b -> denotes k a x -> denotes k b y -> (o = Divide -> y <> 0) ->
    denotes k i (operate o x y).

Definition answer_is_true (k : case) (a : answer) : Prop :=
  let x := answer_number a in
  denotes k (answer_term a) (Q2R x) /\
  (forall m r, residue a = Some (m, r) -> is_residue x m r) /\
  is_decimal x (ties_up a) (digits a) (places a) /\
  (forall y, nearest_double a = Some y -> double_value y = fl (Q2R x)) /\
  (forall y bound, float_and_bound a = Some (y, bound) -> is_within x y bound).

Definition case_is_true (k : case) : Prop :=
  (forall j, (j < query_count k)%N ->
     is_statistic (chain_of k) (query_at k j) (Q2R (query_number (query_at k j)))) /\
  forall a, In a (answers k) -> answer_is_true k a.

(** * Only one number is true *)

Lemma statistic_unique c q x y : is_statistic c q x -> is_statistic c q y -> x = y.
Proof.
  unfold is_statistic. destruct (asks q); intros [_ Hx] [_ Hy]; eauto using moment_unique.
  destruct Hx as (m & s & Hm & Hs & ->), Hy as (m' & s' & Hm' & Hs' & ->).
  now rewrite (moment_unique _ _ _ _ _ Hm Hm'), (moment_unique _ _ _ _ _ Hs Hs').
Qed.

Theorem true_answer_unique k i x y : denotes k i x -> denotes k i y -> x = y.
Proof.
  intros Hx. revert y.
  induction Hx as [i x Hi | i j x Hi Hx | i o a b x y Hi _ IHa _ IHb _]; intros z Hz;
    destruct Hz as [? Hi' | ? ? Hi' | ? ? ? ? ? Hi']; rewrite Hi in Hi'; inversion Hi'; subst.
  - easy.
  - eauto using statistic_unique.
  - f_equal; auto.
Qed.
