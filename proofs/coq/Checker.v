(** The conditions of docs/certificates.md for a case without decisions, as a program. *)
From Coq Require Import QArith List Bool.
From Probity Require Import Fractions Chain Forms Certificate.
Import ListNotations.
Open Scope Q_scope.

Definition if_present {A} (item : option A) (test : A -> bool) : bool :=
  match item with Some a => test a | None => true end.

Definition is_absent {A} (item : option A) : bool := if_present item (fun _ => false).

Section Checker.
  Variable k : case.

  Notation c := (chain_of k).
  Notation every_state test := (forallb test (states c)).

  (** * Conditions 1 to 3 *)

  Definition check_rank (s : N) : bool :=
    match kind_of c s, ranks k s with
    | Chance, Some r =>
        existsb (fun e => match ranks k (target e) with Some lower => (lower <? r)%N | None => false end)
          (edges c s)
    | Chance, None => forallb (fun e => is_absent (ranks k (target e))) (edges c s)
    | _, Some r => (r =? 0)%N
    | _, None => false
    end.

  Definition check_ranks : bool :=
    (0 <? size c)%N &&
    every_state (fun s => forallb (fun e => (target e <? size c)%N) (edges c s) && check_rank s).

  (** * Conditions 5 to 7 *)

  Definition weight_of (e : edge) : Q := inject_Z (Zpos (weight e)).

  Definition average (s : N) (g : edge -> Q) : Q :=
    add_all (edges c s) (fun e => weight_of e * g e) / add_all (edges c s) weight_of.

  Definition check_table (x at_end : N -> Q) (at_discard : Q) (added : edge -> Q) : bool :=
    every_state (fun s =>
      Qeq_bool (x s)
        match kind_of c s, ranks k s with
        | End, _ => at_end s
        | Discard, _ => at_discard
        | Chance, None => 0
        | Chance, Some _ => average s (fun e => added e + x (target e))
        end).

  Definition check_lost : bool := check_table (lost k) (fun _ => 0) 1 (fun _ => 0).

  Definition increment_of (by_cell : table) (e : edge) : Q :=
    add_all (amounts e) (fun added => snd added * lookup by_cell (fst added)).

  Definition check_values (q : query) : bool :=
    let by_state := gather (endings q) in
    let by_cell := gather (factors q) in
    check_table (values q) (lookup by_state) 0 (fun e => increment_of by_cell e * (1 - lost k (target e))).

  Definition check_squares (q : query) : bool :=
    let by_state := gather (endings q) in
    let by_cell := gather (factors q) in
    check_table (squares q) (fun s => lookup by_state s * lookup by_state s) 0 (fun e =>
      let r := increment_of by_cell e in
      r * r * (1 - lost k (target e)) + inject_Z 2 * r * values q (target e)).

  (** * Condition 9 *)

  Definition outflow (x : N -> Q) (s : N) : list (N * Q) :=
    match kind_of c s, ranks k s with
    | Chance, Some _ =>
        let share := x s / add_all (edges c s) weight_of in
        map (fun e => (target e, share * weight_of e)) (edges c s)
    | _, _ => []
    end.

  Definition check_visits (x : N -> Q) : bool :=
    let arriving := gather ((0%N, 1) :: flat_map (outflow x) (states c)) in
    every_state (fun t => Qeq_bool (x t) (lookup arriving t)).

  (** * Conditions 4, 10 and 11 *)

  Definition check_endings (q : query) : bool :=
    forallb (fun '(s, _) => (s <? size c)%N && match kind_of c s with End => true | _ => false end)
      (endings q).

  Definition check_event (q : query) : bool :=
    let by_state := gather (endings q) in
    forallb (fun '(s, _) => Qeq_bool (lookup by_state s) 1) (endings q) &&
    match factors q with [] => true | _ => false end.

  Definition check_no_never : bool := every_state (fun s => negb (is_absent (ranks k s))).

  Definition if_kept (x : Q) : Q := x / (1 - lost k 0).

  Definition check_query (q : query) : bool :=
    let number_is := Qeq_bool (query_number q) in
    check_endings q &&
    match asks q, visits k with
    | Prob, Some x =>
        check_event q && number_is (if_kept (add_all (endings q) (fun '(s, f) => x s * f)))
    | Prob, None => check_event q && check_values q && number_is (if_kept (values q 0))
    | Expect, _ => check_no_never && check_values q && number_is (if_kept (values q 0))
    | Variance, _ =>
        check_no_never && check_values q && check_squares q &&
        number_is (if_kept (squares q 0) - if_kept (values q 0) * if_kept (values q 0))
    end.

  (** * Conditions 18 to 22 *)

  Definition calculate (o : operation) (x y : Q) : option Q :=
    match o with
    | Add => Some (x + y)
    | Subtract => Some (x - y)
    | Multiply => Some (x * y)
    | Divide => if negb (Qeq_bool y 0) then Some (x / y) else None
    end.

  Definition evaluate (earlier : table) (t : term) : option Q :=
    match t with
    | Constant x => Some x
    | Query j => if (j <? query_count k)%N then Some (query_number (query_at k j)) else None
    | Operation o a b =>
        match find earlier a, find earlier b with
        | Some x, Some y => calculate o x y
        | _, _ => None
        end
    end.

  (** A term that has no value is left out. *)
  Definition evaluate_terms : table :=
    fold_right (fun i earlier =>
        match evaluate earlier (term_at k i) with
        | Some x => store earlier i (Qred x)
        | None => earlier
        end)
      empty (below (term_count k)).

  Definition check_answer (by_term : table) (a : answer) : bool :=
    let x := answer_number a in
    match find by_term (answer_term a) with Some y => Qeq_bool x y | None => false end &&
    if_present (residue a) (fun '(m, r) => residue_test x m r) &&
    decimal_test x (ties_up a) (digits a) (places a) &&
    if_present (nearest_double a) (nearest_test x) &&
    if_present (float_and_bound a) (fun '(y, bound) => within_test x y bound).

  Definition check_answers : bool :=
    let by_term := evaluate_terms in
    forallb (fun i => negb (is_absent (find by_term i))) (below (term_count k)) &&
    forallb (check_answer by_term) (answers k).

  Definition check_case : bool :=
    check_ranks && check_lost && negb (Qeq_bool (lost k 0) 1) && if_present (visits k) check_visits &&
    forallb (fun j => check_query (query_at k j)) (below (query_count k)) && check_answers.
End Checker.
