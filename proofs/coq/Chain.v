(** Markov chains without decisions, and what their probabilities and expectations are: limits of
    sums over finite runs. Nothing here mentions a linear system. *)
From Coq Require Import Reals QArith List Lra Lia.
From Probity Require Import Sums.
Import ListNotations.
Open Scope R_scope.

Inductive kind := Chance | End | Discard.

(** [amounts] are pairs of a cell and what the edge adds to it. *)
Record edge := { target : N; weight : positive; amounts : list (N * Q) }.

(** The states are numbered from 0, which is the start. *)
Record chain := { size : N; kind_of : N -> kind; edges : N -> list edge }.

(** n - 1 down to 0. *)
Definition below (n : N) : list N := N.recursion [] cons n.

Definition states (c : chain) : list N := below (size c).

(** What a run earns on each edge, and in the state where it ends. *)
Record stakes := { increment : edge -> R; final : N -> R }.

Section Runs.
  Variable c : chain.

  Definition total (s : N) : R := sum (edges c s) (fun e => IZR (Zpos (weight e))).
  Definition probability (s : N) (e : edge) : R := IZR (Zpos (weight e)) / total s.

  (** The runs from s that stop within n steps. *)
  Fixpoint runs (n : nat) (s : N) : list (list edge) :=
    match kind_of c s, n with
    | Chance, O => []
    | Chance, S n => flat_map (fun e => map (cons e) (runs n (target e))) (edges c s)
    | _, _ => [[]]
    end.

  Fixpoint likelihood (s : N) (run : list edge) : R :=
    match run with
    | [] => 1
    | e :: rest => probability s e * likelihood (target e) rest
    end.

  Fixpoint last_state (s : N) (run : list edge) : N :=
    match run with
    | [] => s
    | e :: rest => last_state (target e) rest
    end.

  Definition score (pay : stakes) (s : N) (run : list edge) : R :=
    sum run (increment pay) + final pay (last_state s run).

  (** The probability of being discarded within n steps. *)
  Definition discarded (n : nat) (s : N) : R :=
    sum (runs n s) (fun run =>
      match kind_of c (last_state s run) with
      | Discard => likelihood s run
      | _ => 0
      end).

  (** The score to a power, weighted over the runs that reach an end within n steps. For the power
      0, it is their probability. *)
  Definition moment (pay : stakes) (power n : nat) (s : N) : R :=
    sum (runs n s) (fun run =>
      match kind_of c (last_state s run) with
      | End => likelihood s run * score pay s run ^ power
      | _ => 0
      end).

  (** x is the moment from the start, given that the run is not discarded. A run that never stops
      is not discarded, and adds nothing. *)
  Definition has_moment (pay : stakes) (power : nat) (x : R) : Prop :=
    exists lost whole,
      (fun n => discarded n 0) ~> lost /\ (fun n => moment pay power n 0) ~> whole /\
      lost <> 1 /\ x = whole / (1 - lost).

  Lemma moment_unique pay power x y : has_moment pay power x -> has_moment pay power y -> x = y.
  Proof.
    intros (d & v & Hd & Hv & _ & ->) (d' & v' & Hd' & Hv' & _ & ->).
    now rewrite (UL_sequence _ _ _ Hd Hd'), (UL_sequence _ _ _ Hv Hv').
  Qed.
End Runs.

Lemma in_below n i : In i (below n) <-> (i < n)%N.
Proof.
  unfold below. induction n as [|n IH] using N.peano_ind; [cbn; lia|].
  rewrite N.recursion_succ by (easy || solve_proper). cbn [In]. rewrite IH. lia.
Qed.

Lemma states_distinct c : NoDup (states c).
Proof.
  unfold states, below. induction (size c) as [|n IH] using N.peano_ind; [constructor|].
  rewrite N.recursion_succ by (easy || solve_proper). constructor; [|easy].
  rewrite (in_below n). lia.
Qed.
